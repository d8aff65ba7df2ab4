//! A node's tie to its world.

use godot::classes::node::ProcessThreadGroup;
use godot::prelude::*;

use crate::engine::{Complaint, Frame, NodeRef, is_editor, refresh_warnings, strings};
use crate::simulation::Shared;
use crate::world::{NavbakeWorld3D, find_world};

#[derive(Default)]
pub struct Membership {
    /// What the node's `world` property says.
    pub chosen: NodeRef<NavbakeWorld3D>,
    joined: NodeRef<NavbakeWorld3D>,
    simulation: Option<Shared>,
    complaint: Complaint,
    shown_warnings: PackedStringArray,
}

impl Membership {
    /// The simulation, at the place where its world is now. The game may have moved that since its tick.
    pub fn simulation(&self) -> Option<Shared> {
        let shared = self.simulation.clone()?;
        if let (Some(world), Ok(mut simulation)) = (self.world(), shared.try_borrow_mut()) {
            simulation.frame = Frame::of(world.upcast_ref());
        }
        Some(shared)
    }

    pub fn world(&self) -> Option<Gd<NavbakeWorld3D>> {
        self.joined.in_tree()
    }

    /// Whether the node has no world, or one that has left the tree.
    pub fn is_lapsed(&self) -> bool {
        self.world().is_none()
    }

    /// The node must first have taken its things out of the old world.
    pub fn join(&mut self, node: &Node, position: Vector3) {
        if is_on_sub_thread(node) {
            return;
        }
        let world = find_world(node, &self.chosen, position);
        self.joined = NodeRef::to(world.as_ref());
        self.simulation = world.map(|world| world.bind().simulation());
    }

    pub fn leave(&mut self) {
        self.joined = NodeRef::default();
        self.simulation = None;
    }

    /// Logs a fault once. In the editor, the node's warnings tell of it instead.
    pub fn note(&mut self, node: &Node, outcome: Result<(), String>) {
        if !is_editor() {
            let threaded = "It works only on the main thread. Set its process thread group to Main Thread.";
            let is_refused = self.simulation.is_none() && is_on_sub_thread(node);
            self.complaint.note(node, if is_refused { Err(threaded.into()) } else { outcome });
        }
    }

    pub fn show_warnings(&mut self, mut node: Gd<Node>, warnings: PackedStringArray) {
        refresh_warnings(&mut node, &mut self.shown_warnings, warnings);
    }
}

fn is_on_sub_thread(node: &Node) -> bool {
    match node.get_process_thread_group() {
        ProcessThreadGroup::INHERIT => node.get_parent().is_some_and(|parent| is_on_sub_thread(&parent)),
        group => group == ProcessThreadGroup::SUB_THREAD,
    }
}

/// The warnings of those conditions that hold.
pub fn warnings<const N: usize>(checks: [(bool, &str); N]) -> PackedStringArray {
    strings(checks.into_iter().filter_map(|(holds, warning)| holds.then_some(warning)))
}
