//! Errors and warnings in the engine's log, each under the name of its node.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Display;

use godot::prelude::*;

fn label(node: &Node) -> String {
    if node.is_inside_tree() { node.get_path().to_string() } else { node.get_class().to_string() }
}

pub fn report(node: &Node, problem: impl Display) {
    godot_error!("{}: {problem}", label(node));
}

pub fn warn(node: &Node, problem: impl Display) {
    godot_warn!("{}: {problem}", label(node));
}

/// Logs each warning once, however many nodes or ticks give it.
#[derive(Default)]
pub struct Cautions(RefCell<HashSet<String>>);

impl Cautions {
    pub fn give(&self, node: &Node, warning: &str) {
        if self.0.borrow_mut().insert(warning.into()) {
            warn(node, warning);
        }
    }
}

/// Logs a fault that comes back in every tick only once.
#[derive(Default)]
pub struct Complaint(Option<String>);

impl Complaint {
    pub fn note(&mut self, node: &Node, outcome: Result<(), String>) {
        let problem = outcome.err();
        if problem != self.0 {
            if let Some(problem) = &problem {
                report(node, problem);
            }
            self.0 = problem;
        }
    }
}
