//! Sorts a node's mesh and shapes into those that count for its group and those that do not.

use super::document::Document;
use super::groups::Group;
use super::hierarchy::Hierarchy;
use super::pieces::{Form, Piece};
use super::roles::Role;
use super::tags::{Tag, TagFamily};

pub struct Sorter<'a> {
    document: &'a Document,
    hierarchy: &'a Hierarchy<'a>,
    roles: &'a [Role],
    /// For each node visited, what it hands down.
    states: Vec<State>,
    /// The shapes under each group that is a volume.
    shapes_of_volumes: Vec<(usize, Piece)>,
}

#[derive(Clone, Copy, Default)]
struct State {
    is_in_trigger: bool,
    /// A glob says that its meshes are colliders.
    is_picked: bool,
}

#[derive(Default)]
pub struct Sorted {
    pub pieces: Vec<Piece>,
    /// A mesh that nothing collides with, though it has no tag to say so.
    pub intangible: Option<Piece>,
}

impl<'a> Sorter<'a> {
    pub fn new(document: &'a Document, hierarchy: &'a Hierarchy<'a>, roles: &'a [Role]) -> Self {
        let states = vec![State::default(); roles.len()];
        Self { document, hierarchy, roles, states, shapes_of_volumes: Vec::new() }
    }

    /// Parents come first. `owner` is the tagged group that the node belongs to, with its index.
    pub fn sort(&mut self, node: usize, owner: Option<(usize, &Group)>, is_picked: bool) -> Sorted {
        let role = &self.roles[node];
        let outer = self.hierarchy.parent(node).map(|parent| self.states[parent]).unwrap_or_default();
        // A tag says that a thing is in the way, even if it is a trigger, as an automatic door may be.
        let is_tagged = owner.is_some_and(|(_, group)| group.root == node && !group.is_implied);
        let state = State {
            is_in_trigger: !is_tagged && !is_picked && role.is_trigger.unwrap_or(outer.is_in_trigger),
            is_picked: is_picked || outer.is_picked,
        };
        self.states[node] = state;

        let piece = |form: &Form, is_collider| Piece { node, form: form.clone(), is_collider, follows: None };
        let mesh = |is_collider| self.document.nodes[node].mesh.map(|_| piece(&Form::Own, is_collider));
        if let Some((index, group)) = owner.filter(|(_, group)| !group.is_solid()) {
            if group.tag.is_some_and(Tag::is_volume) {
                let shapes = role.trigger.iter().chain(&role.collider);
                self.shapes_of_volumes.extend(shapes.take(1).map(|form| (index, piece(form, false))));
            }
            return Sorted { pieces: Vec::from_iter(mesh(false)), intangible: None };
        }
        let mut sorted = Sorted::default();
        if state.is_in_trigger || (role.is_navmesh && !is_tagged) {
            sorted.intangible = mesh(false);
        } else if !role.collider_replaces_mesh {
            sorted.pieces.extend(mesh(state.is_picked));
        }
        sorted.pieces.extend(role.collider.iter().map(|form| piece(form, true)));
        sorted
    }

    /// A volume without a mesh has the shapes of its triggers and colliders.
    pub fn fill_volumes(self, groups: &mut [Group]) {
        let mut shapes = self.shapes_of_volumes;
        shapes.retain(|(volume, _)| groups[*volume].pieces.is_empty());
        for (volume, shape) in shapes {
            groups[volume].pieces.push(shape);
        }
    }
}
