//! Looks up the name in a `NavDoor` or a `NavProp`.

use bevy_ecs::prelude::*;
use navbake_runtime::{Map, ObstacleId, ObstacleKind};

use super::nodes::{Binding, Bound, LevelNodes, Node};
use crate::error::{NavError, Refusal};
use crate::world::{Hierarchy, NavWorld};

pub(super) type Worlds<'w, 's> = Query<'w, 's, (Entity, &'static mut NavWorld, &'static mut LevelNodes)>;

pub(super) struct Resolver<'a, 'w, 's, 'v, 'r> {
    pub worlds: &'a mut Worlds<'v, 'r>,
    pub hierarchy: &'a Hierarchy<'w, 's>,
    pub commands: &'a mut Commands<'w, 's>,
}

impl Resolver<'_, '_, '_, '_, '_> {
    pub fn holds(&self, binding: &Binding) -> bool {
        binding.to.is_some_and(|to| self.worlds.get(to.world).is_ok_and(|(.., level)| level.map == to.map))
    }

    pub fn resolve<C: Component>(
        &mut self,
        (component, entity): (&str, Entity),
        binding: &mut Binding,
        find: impl Fn(&Map) -> Result<ObstacleId, Refusal>,
    ) {
        binding.to = self.claim(entity, find).unwrap_or_else(|error| {
            if binding.is_automatic {
                // The map was baked anew without it, which is no mistake of the game's.
                self.commands.entity(entity).try_remove::<C>();
            } else {
                binding.complaint.log(&self.hierarchy.describe(component, entity), &error);
            }
            None
        });
    }

    fn claim(
        &mut self,
        entity: Entity,
        find: impl Fn(&Map) -> Result<ObstacleId, Refusal>,
    ) -> Result<Option<Bound>, Refusal> {
        let world = self.hierarchy.world_of(entity)?.and_then(|world| self.worlds.get_mut(world).ok());
        let Some((world, nav, mut level)) = world else { return Ok(None) };
        let Some(loaded) = &nav.loaded else { return Ok(None) };
        let id = find(loaded.map.map())?;
        let node = Node { entity, parent: self.hierarchy.parent(entity), is_stand_in: false };
        let holder = level.nodes.entry(id).or_insert(node);
        if holder.is_stand_in && holder.entity != entity {
            self.commands.entity(holder.entity).try_despawn();
            *holder = node;
        }
        Ok(Some(Bound { world, map: level.map, id }))
    }
}

pub(super) fn find_door(map: &Map, name: &str) -> Result<ObstacleId, Refusal> {
    let baked = map.obstacle(name).and_then(|id| map.obstacle_info(id));
    let door = baked.filter(|baked| baked.kind != ObstacleKind::Prop);
    door.map(|door| door.id).ok_or_else(|| NavError::UnknownDoor(name.to_owned()).into())
}

pub(super) fn find_prop(map: &Map, name: &str) -> Result<ObstacleId, Refusal> {
    let baked = map.obstacle(name).and_then(|id| map.obstacle_info(id));
    let prop = baked.filter(|baked| baked.kind == ObstacleKind::Prop).map(|prop| prop.id);
    prop.or(map.area(name).map(|area| area.id)).ok_or_else(|| Refusal::UnknownProp(name.to_owned()))
}
