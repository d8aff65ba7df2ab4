//! The map's doors and props, bound by name to the level's nodes.

use std::collections::{BTreeMap, HashMap, HashSet};

use godot::prelude::*;
use navbake_runtime::{BakedObstacle, DoorState, ObstacleId, ObstacleKind, Pose};

use super::anchor::Anchor;
use super::door::{Hinge, Leaf};
use super::matching::{Candidates, SAME_PLACE, is_namesake};
use crate::engine::{Frame, NodeRef, aabb, pose_of, report, rigid};
use crate::simulation::{EntryKey, Simulation, door_named};

enum Part {
    Leaf(Leaf),
    /// Has the baked pose as seen from the node.
    Prop(Transform3D),
}

struct Binding {
    node: NodeRef<Node3D>,
    id: ObstacleId,
    key: EntryKey,
    part: Part,
}

#[derive(Default)]
pub struct Bindings {
    by_name: BTreeMap<String, Binding>,
    /// The names of those whose nodes are gone. They stay destroyed until a level has them again.
    destroyed: HashSet<String>,
    /// The doors whose nodes have left the tree. One may come back standing open, so its closed pose is kept.
    parked: HashMap<InstanceId, Leaf>,
    anchor: Anchor,
    has_sought_anchor: bool,
    /// Whether one that was destroyed may have a node again, which cannot wait for the world's chores.
    pub is_search_due: bool,
    /// The doors that have opened or closed since the world last asked.
    pub events: Vec<(String, bool)>,
}

fn transform_of(pose: Pose) -> Transform3D {
    let [x, y, z, w] = pose.rotation;
    let rotation = Quaternion::new(x, y, z, w);
    let basis =
        if rotation.length() > 0.0 { Basis::from_quaternion(rotation.normalized()) } else { Basis::IDENTITY };
    Transform3D::new(basis, Vector3::from_array(pose.position))
}

fn is_in_place(transform: Transform3D, baked: &BakedObstacle) -> bool {
    transform.origin.distance_to(Vector3::from_array(baked.pose.position)) < SAME_PLACE
}

fn part_for(node: &Gd<Node3D>, baked: &BakedObstacle, frame: &Frame) -> Part {
    let transform = frame.map_transform(node);
    if baked.kind != ObstacleKind::Prop {
        let hinge = Hinge::of(node).unwrap_or_else(|problem| {
            report(node, problem);
            None
        });
        return Part::Leaf(Leaf::new(transform, hinge));
    }
    // Bakes differ in the rotation that they give a mirrored node.
    let is_mirrored = transform.basis.determinant() < 0.0;
    Part::Prop(if is_mirrored && is_in_place(transform, baked) {
        rigid(transform).affine_inverse() * transform_of(baked.pose)
    } else {
        Transform3D::IDENTITY
    })
}

impl Bindings {
    /// Binds a new map. A door that was bound keeps its node and its closed pose, since it may stand open.
    pub fn change_map(&mut self, level: Option<Gd<Node>>, simulation: &mut Simulation) {
        let old = std::mem::take(&mut self.by_name);
        let anchor = std::mem::take(&mut self.anchor);
        self.has_sought_anchor = false;
        let frame = simulation.frame;
        let Some(map) = simulation.world.as_ref().map(|world| world.map().clone()) else { return };
        for (name, binding) in old {
            let baked = map.obstacle(&name).and_then(|id| map.obstacle_info(id));
            let (Some(node), Part::Leaf(mut leaf)) = (binding.node.get(), binding.part) else { continue };
            if !node.is_inside_tree() {
                self.parked.insert(node.instance_id(), leaf);
            } else if let Some(baked) = baked.filter(|baked| baked.kind != ObstacleKind::Prop) {
                leaf.shift(anchor.frame_for(&node, &frame).change_to(&frame));
                if is_in_place(leaf.closed, &baked) {
                    self.insert(&node, &baked, Part::Leaf(leaf), simulation);
                }
            }
        }
        let destroyed = std::mem::take(&mut self.destroyed);
        if let Some(level) = level {
            self.bind(level, simulation);
        }
        for baked in map.obstacles() {
            if destroyed.contains(baked.name) && !self.by_name.contains_key(baked.name) {
                let key = simulation.ledger.adopt(None, baked.id, baked.pose);
                simulation.ledger.remove(key);
                self.destroyed.insert(baked.name.into());
            }
        }
    }

    /// Looks for the nodes of those that have none yet.
    pub fn bind(&mut self, level: Gd<Node>, simulation: &mut Simulation) {
        let Some(world) = simulation.world.clone() else { return };
        let frame = simulation.frame;
        if !std::mem::replace(&mut self.has_sought_anchor, true) {
            self.anchor = Anchor::find(level.clone(), &frame, aabb(world.map().bounds()));
        }
        let is_known = |name| self.by_name.contains_key(name) || self.destroyed.contains(name);
        let unbound: Vec<_> = world.map().obstacles().filter(|baked| !is_known(baked.name)).collect();
        if unbound.is_empty() {
            return;
        }
        let mut candidates = self.candidates(level.clone(), &frame);
        let count = self.by_name.len();
        for baked in unbound {
            let Some(mut node) = candidates.take(&baked) else { continue };
            let frame = self.anchor.frame_for(&node, &frame);
            let parked = self.parked.remove(&node.instance_id());
            let mut part = match parked
                .filter(|leaf| baked.kind != ObstacleKind::Prop && is_in_place(leaf.closed, &baked))
            {
                Some(leaf) => Part::Leaf(leaf),
                None => part_for(&node, &baked, &frame),
            };
            if let Part::Leaf(leaf) = &mut part {
                if leaf.is_open() {
                    switch(baked.name, baked.id, true, simulation, &mut self.events);
                } else if world.door_state(baked.id) == Some(DoorState::Open) {
                    leaf.set_open(&mut node, &frame, true, 0.0);
                }
            }
            self.insert(&node, &baked, part, simulation);
        }
        // The level may have come later than the map.
        if self.by_name.len() > count && self.anchor.is_lost() {
            self.anchor = Anchor::find(level, &frame, aabb(world.map().bounds()));
        }
    }

    /// Hears of a node that has entered the tree.
    pub fn notice(&mut self, node: Gd<Node>) {
        if !self.is_search_due && !self.destroyed.is_empty() {
            self.is_search_due = node.try_cast().is_ok_and(|node| is_namesake(&node, self.destroyed.iter()));
        }
    }

    /// Whether the level has a node again for one that was destroyed. A door's must be in its doorway.
    pub fn has_comeback(&self, level: Gd<Node>, simulation: &Simulation) -> bool {
        let Some(world) = simulation.world.as_ref().filter(|_| !self.destroyed.is_empty()) else {
            return false;
        };
        let mut candidates = self.candidates(level, &simulation.frame);
        world.map().obstacles().filter(|baked| self.destroyed.contains(baked.name)).any(|baked| {
            candidates.take(&baked).is_some_and(|node| {
                let parked = self.parked.get(&node.instance_id());
                let closed = parked.map_or_else(|| simulation.frame.map_transform(&node), |leaf| leaf.closed);
                baked.kind == ObstacleKind::Prop || is_in_place(closed, &baked)
            })
        })
    }

    pub fn has_level_moved(&self, frame: &Frame) -> bool {
        self.anchor.has_moved(frame)
    }

    fn candidates(&self, level: Gd<Node>, frame: &Frame) -> Candidates {
        let nodes = self.by_name.values().filter_map(|binding| binding.node.get());
        let taken: HashSet<_> = nodes.map(|node| node.instance_id()).collect();
        Candidates::under(level, frame, |node| taken.contains(&node))
    }

    fn insert(&mut self, node: &Gd<Node3D>, baked: &BakedObstacle, part: Part, simulation: &mut Simulation) {
        let key = simulation.ledger.adopt(Some(node.instance_id()), baked.id, baked.pose);
        self.by_name
            .insert(baked.name.into(), Binding { node: NodeRef::to(Some(node)), id: baked.id, key, part });
    }

    pub fn node(&self, name: &str) -> Option<Gd<Node3D>> {
        self.by_name.get(name)?.node.in_tree()
    }

    pub fn closed_poses(&self, frame: &Frame) -> HashMap<InstanceId, Transform3D> {
        let closed = |binding: &Binding| match &binding.part {
            Part::Leaf(leaf) => {
                let node = binding.node.get()?;
                Some((node.instance_id(), self.anchor.frame_for(&node, frame).change_to(frame) * leaf.closed))
            }
            Part::Prop(_) => None,
        };
        let parked = self.parked.iter().map(|(&node, leaf)| (node, leaf.closed));
        self.by_name.values().filter_map(closed).chain(parked).collect()
    }

    pub fn set_open(
        &mut self,
        name: &str,
        is_open: bool,
        seconds: f32,
        simulation: &mut Simulation,
    ) -> Result<(), String> {
        let map = simulation.world.as_ref().ok_or("It has no map.")?.map();
        let id = door_named(map, name)?;
        let name = map.obstacle_info(id).map_or(name, |door| door.name).to_owned();
        let mut is_in_place = true;
        if let Some(Binding { node, part: Part::Leaf(leaf), .. }) = self.by_name.get_mut(&name)
            && let Some(mut node) = node.in_tree()
        {
            let frame = self.anchor.frame_for(&node, &simulation.frame);
            is_in_place = leaf.set_open(&mut node, &frame, is_open, seconds);
        }
        if is_in_place || !is_open {
            switch(&name, id, is_open, simulation, &mut self.events);
        }
        Ok(())
    }

    /// Tells the map what the game has done to the nodes.
    pub fn follow(&mut self, simulation: &mut Simulation, seconds: f32) {
        self.release_the_absent(simulation);
        let frame = simulation.frame;
        for (name, binding) in &mut self.by_name {
            let Some(mut node) = binding.node.in_tree() else { continue };
            let frame = self.anchor.frame_for(&node, &frame);
            match &mut binding.part {
                Part::Prop(offset) => simulation
                    .ledger
                    .move_to(binding.key, pose_of(rigid(frame.map_transform(&node)) * *offset)),
                Part::Leaf(leaf) => {
                    if let Some(is_open) = leaf.tick(&mut node, &frame, seconds) {
                        switch(name, binding.id, is_open, simulation, &mut self.events);
                    }
                }
            }
        }
    }

    /// Destroys those whose nodes were freed or taken out of the tree.
    fn release_the_absent(&mut self, simulation: &mut Simulation) {
        self.parked.retain(|node, _| node.lookup_validity());
        for (name, binding) in self.by_name.extract_if(.., |_, binding| binding.node.in_tree().is_none()) {
            simulation.ledger.remove(binding.key);
            self.destroyed.insert(name);
            self.is_search_due = true;
            if let (Some(node), Part::Leaf(leaf)) = (binding.node.get(), binding.part) {
                self.parked.insert(node.instance_id(), leaf);
            }
        }
    }
}

/// A door that is destroyed stays so.
fn switch(
    name: &str,
    id: ObstacleId,
    is_open: bool,
    simulation: &mut Simulation,
    events: &mut Vec<(String, bool)>,
) {
    let Some(world) = &mut simulation.world else { return };
    let outcome = match world.door_state(id) {
        Some(DoorState::Closed) if is_open => world.open(id),
        Some(DoorState::Open) if !is_open => world.close(id),
        _ => return,
    };
    match outcome {
        Ok(()) => events.push((name.into(), is_open)),
        Err(error) => godot_error!("Cannot move the door {name}: {error}"),
    }
    simulation.revision += 1;
}
