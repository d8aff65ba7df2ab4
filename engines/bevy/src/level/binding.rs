//! Finds the entity of each baked door and prop, and notices when one has gone.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use navbake_runtime::{ObstacleId, ObstacleKind};

use super::catalog::{Catalog, Thing};
use super::door::NavDoor;
use super::leaf::NavLeaf;
use super::nodes::{Binding, Bound, LevelNodes, NavProp, Node};
use super::resolver::{Resolver, Worlds, find_door, find_prop};
use crate::scene::Extras;
use crate::world::{Frame, Hierarchy, Loaded, NavWorld};

/// A node this near to where a thing was exported is that thing, in metres.
const SAME_PLACE: f32 = 0.02;

type Unbound = (Without<NavDoor>, Without<NavProp>);

#[derive(SystemParam)]
pub(crate) struct Binder<'w, 's> {
    doors: Query<'w, 's, (Entity, &'static mut NavDoor), Allow<Disabled>>,
    props: Query<'w, 's, (Entity, &'static mut NavProp), Allow<Disabled>>,
    named: Query<'w, 's, (Entity, &'static Name), Unbound>,
    newly_named: Query<'w, 's, (Entity, &'static Name), (Changed<Name>, Unbound)>,
    alive: Query<'w, 's, (), Allow<Disabled>>,
    hierarchy: Hierarchy<'w, 's>,
    extras: Extras<'w, 's>,
    commands: Commands<'w, 's>,
}

pub(crate) fn bind_nodes(mut worlds: Worlds, mut binder: Binder) {
    let mut has_new_map = false;
    for (_, nav, mut level) in &mut worlds {
        if let Some(loaded) = nav.loaded.as_ref().filter(|loaded| loaded.map_stamp != level.map) {
            binder.start_over(loaded, &mut level);
            has_new_map = true;
        }
    }
    binder.resolve_names(&mut worlds);
    for (world, nav, mut level) in &mut worlds {
        let NavWorld { loaded: Some(loaded), frame, .. } = nav.into_inner() else { continue };
        let gone = binder.take_gone(&mut level);
        let matches = binder.find_matches(world, (loaded, frame), &level, has_new_map);
        binder.bind_matches(world, &mut level, matches);
        // A scene that is reloaded has new nodes by now. One that is unloaded takes its doors' parents along.
        for (id, node) in gone {
            let went_alone = node.parent.is_none_or(|parent| binder.alive.contains(parent));
            if went_alone && !node.is_stand_in && level.node(id).is_none() {
                destroy(loaded, id);
            }
        }
        if std::mem::take(&mut level.lacks_nodes) {
            binder.add_stand_ins(world, loaded, &mut level);
        }
    }
}

/// With the area on its ground, if it has one.
fn destroy(loaded: &mut Loaded, id: ObstacleId) {
    let map = loaded.map.map();
    let ground = map.obstacle_info(id).and_then(|prop| map.area(prop.name)).filter(|area| area.is_floor);
    for id in ground.map(|area| area.id).into_iter().chain([id]) {
        // The game may have removed it already.
        _ = loaded.edit().remove(id);
    }
}

/// A node that may be a baked thing.
struct Match {
    entity: Entity,
    id: ObstacleId,
    name: String,
    is_door: bool,
    /// The least is the best: nearest, then highest, since a mesh often has the name of its node.
    rank: (u32, usize),
}

impl Binder<'_, '_> {
    fn start_over(&mut self, loaded: &Loaded, level: &mut LevelNodes) {
        let map = loaded.map.map();
        // The others claim their places anew, so one that went with its scene does not pass for destroyed.
        level.nodes.retain(|_, node| node.is_stand_in);
        for (_, node) in level.nodes.extract_if(.., |&id, _| map.obstacle_info(id).is_none()) {
            self.commands.entity(node.entity).try_despawn();
        }
        level.map = loaded.map_stamp;
        level.catalog = Catalog::of(map);
        level.lacks_nodes = true;
    }

    /// Binds the doors and props that the game has added, and all of them after a reload.
    fn resolve_names(&mut self, worlds: &mut Worlds) {
        let mut resolver = Resolver { worlds, hierarchy: &self.hierarchy, commands: &mut self.commands };
        for (entity, mut door) in &mut self.doors {
            if !resolver.holds(&door.binding) {
                let NavDoor { name, binding, .. } = door.bypass_change_detection();
                resolver.resolve::<NavDoor>(("NavDoor", entity), binding, |map| find_door(map, name));
            }
        }
        for (entity, mut prop) in &mut self.props {
            if !resolver.holds(&prop.binding) {
                let name = prop.name().to_owned();
                let binding = &mut prop.bypass_change_detection().binding;
                resolver.resolve::<NavProp>(("NavProp", entity), binding, |map| find_prop(map, &name));
            }
        }
    }

    fn take_gone(&self, level: &mut LevelNodes) -> Vec<(ObstacleId, Node)> {
        let is_gone = |entity| !self.doors.contains(entity) && !self.props.contains(entity);
        let gone: Vec<_> = level.nodes.extract_if(.., |_, node| is_gone(node.entity)).collect();
        level.lacks_nodes |= !gone.is_empty();
        gone
    }

    fn find_matches(
        &self,
        world: Entity,
        (loaded, frame): (&Loaded, &Frame),
        level: &LevelNodes,
        looks_at_all: bool,
    ) -> Vec<Match> {
        let mut matches = Vec::new();
        let mut look_at = |(entity, name): (Entity, &Name)| {
            let things = level.catalog.namesakes(name);
            if things.is_empty() || self.hierarchy.world_of(entity).ok().flatten() != Some(world) {
                return;
            }
            let position = frame.to_map.transform_point3(self.hierarchy.global(entity).translation.into());
            let is_member = self.hierarchy.named_world(entity).is_some();
            let is_vacant = |thing: &&Thing| level.nodes.get(&thing.id).is_none_or(|node| node.is_stand_in);
            for thing in things.iter().filter(is_vacant) {
                let distance = position.distance(thing.position);
                // Physics may have moved it before the map came. Then only its name tells.
                let has_moved = is_member && loaded.world.pose(thing.id).is_some() && thing.is_named(name);
                if distance <= SAME_PLACE || has_moved {
                    let rank = ((distance / SAME_PLACE) as u32, self.hierarchy.lineage(entity).count());
                    matches.push(Match {
                        entity,
                        id: thing.id,
                        name: thing.name.clone(),
                        is_door: thing.is_door,
                        rank,
                    });
                }
            }
        };
        if looks_at_all {
            self.named.iter().for_each(&mut look_at);
        } else {
            self.newly_named.iter().for_each(&mut look_at);
        }
        matches
    }

    fn bind_matches(&mut self, world: Entity, level: &mut LevelNodes, mut matches: Vec<Match>) {
        matches.sort_by_key(|found| found.rank);
        let mut taken = EntityHashSet::new();
        for Match { entity, id, name, is_door, .. } in matches {
            if level.nodes.get(&id).is_some_and(|node| !node.is_stand_in) || !taken.insert(entity) {
                continue;
            }
            let binding = Binding::automatic(Bound { world, map: level.map, id });
            let node = Node { entity, parent: self.hierarchy.parent(entity), is_stand_in: false };
            let stand_in = level.nodes.insert(id, node).map(|node| node.entity);
            if !is_door {
                let mut prop = NavProp::new(name);
                prop.binding = binding;
                self.commands.entity(entity).try_insert(prop);
                continue;
            }
            let mut door = NavDoor::new(name);
            door.binding = binding;
            if let Some((stand_in, before)) = stand_in.and_then(|entity| self.doors.get(entity).ok()) {
                door.take_over_from(before);
                self.commands.entity(stand_in).try_despawn();
            }
            self.commands.entity(entity).try_insert(door);
            if let Some(leaf) = NavLeaf::of_node(entity, &self.extras, &self.hierarchy) {
                self.commands.entity(entity).try_insert_if_new(leaf);
            }
        }
    }

    /// So that a server, which spawns no scene, works its doors as a client does.
    fn add_stand_ins(&mut self, world: Entity, loaded: &Loaded, level: &mut LevelNodes) {
        for baked in loaded.map.map().obstacles().filter(|baked| baked.kind != ObstacleKind::Prop) {
            level.nodes.entry(baked.id).or_insert_with(|| {
                let mut door = NavDoor::new(baked.name);
                door.binding = Binding::automatic(Bound { world, map: level.map, id: baked.id });
                let entity = self.commands.spawn((door, ChildOf(world))).id();
                Node { entity, parent: Some(world), is_stand_in: true }
            });
        }
    }
}
