//! Errors and warnings in the engine's log, each under the name of its node.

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
