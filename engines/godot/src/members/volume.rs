//! What obstacles and areas share: a shape in a world that follows its node.

use godot::prelude::*;
use navbake_runtime::PathfindingObstacle;

use super::membership::Membership;
use crate::engine::{pose_of, rigid};
use crate::geometry::{Harvester, Triangle, shape_triangles, transformed};
use crate::simulation::{Effect, EntryKey};
use crate::world::FOLLOWERS;

pub const NO_SHAPE: &str =
    "It has no shape. Set one, or put it under a node that has collision shapes or meshes.";
/// A smaller change of scale is rounding.
const LEAST_STRETCH: f32 = 0.001;

/// What the world's shape was made from.
struct Placed {
    key: EntryKey,
    effect: Effect,
    /// What is left of the node's basis without its rotation.
    stretch: Basis,
}

#[derive(Default)]
pub struct Volume {
    pub membership: Membership,
    placed: Option<Placed>,
    shape: Option<Gd<Resource>>,
    /// Whether the last look found no triangles.
    is_empty: bool,
}

impl Volume {
    pub fn enter(node: &mut Node3D) {
        node.add_to_group(FOLLOWERS);
        node.set_physics_process_internal(true);
    }

    pub fn shape(&self) -> Option<Gd<Resource>> {
        self.shape.clone()
    }

    /// `refresh` is called whenever the shape is edited.
    pub fn set_shape(&mut self, shape: Option<Gd<Resource>>, refresh: &Callable) {
        if let Some(old) = &mut self.shape {
            old.disconnect("changed", refresh);
        }
        self.shape = shape;
        if let Some(new) = &mut self.shape {
            new.connect("changed", refresh);
        }
        self.withdraw();
    }

    /// Takes the shape out of the world. If `follow` puts it back within the tick, no agent sees a gap.
    pub fn withdraw(&mut self) {
        if let (Some(placed), Some(simulation)) = (self.placed.take(), self.membership.simulation()) {
            simulation.borrow_mut().ledger.remove(placed.key);
        }
    }

    pub fn leave(&mut self) {
        self.withdraw();
        self.membership.leave();
    }

    /// With no `effect`, the node is switched off.
    pub fn follow(&mut self, node: &Gd<Node3D>, effect: Option<Effect>) {
        if !node.is_inside_tree() {
            return;
        }
        if self.membership.is_lapsed() {
            self.withdraw();
            self.membership.join(node, node.get_global_position());
        }
        let outcome = self.place(node, effect);
        self.membership.note(node, outcome);
    }

    pub fn has_shape(&self, node: &Gd<Node3D>) -> bool {
        self.placed.is_some() || !node.is_inside_tree() || !self.triangles(node, Basis::IDENTITY).is_empty()
    }

    fn place(&mut self, node: &Gd<Node3D>, effect: Option<Effect>) -> Result<(), String> {
        let (Some(effect), Some(simulation)) = (effect, self.membership.simulation()) else {
            self.withdraw();
            return Ok(());
        };
        let transform = simulation.borrow().frame.map_transform(node);
        if !transform.is_finite() {
            return Err("Its transform is not a number.".into());
        }
        let stretch = rigid(transform).basis.transposed() * transform.basis;
        let is_alike = |placed: &&Placed| {
            let mut rows = placed.stretch.rows.into_iter().zip(stretch.rows);
            placed.effect == effect && rows.all(|(old, new)| old.distance_to(new) < LEAST_STRETCH)
        };
        if let Some(placed) = self.placed.as_ref().filter(is_alike) {
            simulation.borrow_mut().ledger.move_to(placed.key, pose_of(transform));
            return Ok(());
        }
        self.withdraw();
        let triangles = self.triangles(node, stretch);
        // CSG has its mesh only at the end of the frame in which it was added.
        let was_empty = std::mem::replace(&mut self.is_empty, triangles.is_empty());
        if self.is_empty {
            return if was_empty { Err(NO_SHAPE.into()) } else { Ok(()) };
        }
        let indices: Vec<_> =
            (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        let shape = PathfindingObstacle::mesh(triangles.as_flattened(), &indices)
            .map_err(|error| error.to_string())?;
        let key =
            simulation.borrow_mut().ledger.add(node.instance_id(), effect.clone(), shape, pose_of(transform));
        self.placed = Some(Placed { key, effect, stretch });
        Ok(())
    }

    /// Relative to the node's position and rotation.
    fn triangles(&self, node: &Gd<Node3D>, stretch: Basis) -> Vec<Triangle> {
        match &self.shape {
            Some(shape) => transformed(
                &shape_triangles(shape).unwrap_or_default(),
                Transform3D::new(stretch, Vector3::ZERO),
            )
            .collect(),
            None => parent_triangles(node),
        }
    }
}

/// The colliders of the parent and all under it, or else their meshes.
fn parent_triangles(node: &Gd<Node3D>) -> Vec<Triangle> {
    let to_local = rigid(node.get_global_transform()).affine_inverse();
    let mut harvester = Harvester::default();
    let (mut colliding, mut drawn) = (Vec::new(), Vec::new());
    // The parent of a node at the top of a scene is the whole level.
    let mut pending = Vec::from_iter(
        node.get_parent().filter(|parent| !parent.is_class("NavbakeWorld3D") && parent.is_class("Node3D")),
    );
    let parent = pending.first().cloned();
    while let Some(next) = pending.pop() {
        let is_trigger = next.is_class("Area3D") && parent.as_ref() != Some(&next);
        if is_trigger || next.is_class("NavbakeWorld3D") {
            continue;
        }
        pending.extend(next.get_children().iter_shared());
        if let Ok(part) = next.try_cast::<Node3D>() {
            let transform = to_local * part.get_global_transform();
            colliding.extend(harvester.colliding(&part, transform, u32::MAX));
            drawn.extend(harvester.drawn(&part, transform));
        }
    }
    if colliding.is_empty() { drawn } else { colliding }
}
