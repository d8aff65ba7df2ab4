//! Compares the entities that have shapes with what their worlds have of them.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use navbake_runtime::{Change, ObstacleId, PathfindingObstacle, World};

use super::components::{NavArea, NavHole, NavObstacle, NavShape};
use super::form::{Forms, Placement};
use super::table::{Asked, Entry, Key, PlacedShapes, Role};
use crate::error::{Refusal, Strays};
use crate::level::NavProp;
use crate::world::{Hierarchy, NavBudget, NavWorld};

#[derive(SystemParam)]
pub(crate) struct Shapes<'w, 's> {
    obstacles: Query<'w, 's, (Entity, &'static NavObstacle)>,
    holes: Query<'w, 's, (Entity, &'static NavHole)>,
    areas: Query<'w, 's, (Entity, &'static NavArea)>,
    props: Query<'w, 's, (Entity, &'static NavProp)>,
    #[cfg(feature = "mesh")]
    mesh_events: Option<MessageReader<'w, 's, bevy_asset::AssetEvent<bevy_mesh::Mesh>>>,
}

/// What an entity wants to be in its world.
#[derive(Clone, Copy)]
enum Wish<'a> {
    /// With the name of its area, if it has one.
    Shape(&'a NavShape, &'a str),
    Baked(ObstacleId),
}

impl Shapes<'_, '_> {
    fn wishes(&self) -> impl Iterator<Item = (Key, Wish<'_>)> {
        let obstacles =
            self.obstacles.iter().map(|(entity, it)| ((entity, Role::Obstacle), Wish::Shape(&it.0, "")));
        let holes = self.holes.iter().map(|(entity, it)| ((entity, Role::Hole), Wish::Shape(&it.0, "")));
        let areas =
            self.areas.iter().map(|(entity, it)| ((entity, Role::Area), Wish::Shape(&it.shape, &it.name)));
        let props = self
            .props
            .iter()
            .filter_map(|(entity, it)| Some(((entity, Role::Prop), Wish::Baked(it.binding.to?.id))));
        obstacles.chain(holes).chain(areas).chain(props)
    }
}

type Worlds<'w, 's> = Query<'w, 's, (&'static mut NavWorld, &'static mut PlacedShapes, &'static NavBudget)>;

pub(crate) fn sync_shapes(
    mut worlds: Worlds,
    #[cfg_attr(not(feature = "mesh"), expect(unused_mut))] mut shapes: Shapes,
    forms: Forms,
    hierarchy: Hierarchy,
    mut strays: Local<Strays>,
) {
    for (mut nav, mut table, _) in &mut worlds {
        if let Some(loaded) = &mut nav.loaded {
            table.keep_up(loaded, &hierarchy);
        }
    }
    #[cfg(feature = "mesh")]
    forget_changed_meshes(&mut shapes, &mut worlds);
    for (key @ (entity, role), wish) in shapes.wishes() {
        let describe = || hierarchy.describe(role.component(), entity);
        let world = strays.check(entity, hierarchy.world_of(entity), describe);
        let Some((nav, table, _)) = world.and_then(|world| worlds.get_mut(world).ok()) else { continue };
        let Some(loaded) = nav.loaded.as_ref().filter(|_| !table.is_busy()) else { continue };
        let PlacedShapes { entries, edits, .. } = table.into_inner();
        let entry = entries.entry(key).or_default();
        entry.is_present = true;
        let mut comparison = Comparison { key, entry, edits, world: &loaded.world, forms: &forms };
        let placement = Placement::of(nav.frame.to_map * hierarchy.global(entity));
        if let Err(error) = placement.and_then(|placement| comparison.make(wish, placement)) {
            entry.complaint.log(&describe(), &error);
        }
    }
    strays.end_tick();
    for (mut nav, mut table, budget) in &mut worlds {
        let Some(loaded) = &mut nav.loaded else { continue };
        if !table.is_busy() {
            table.remove_the_absent();
        }
        table.carry_out(loaded, budget.change_blocks, &hierarchy);
    }
}

#[cfg(feature = "mesh")]
fn forget_changed_meshes(shapes: &mut Shapes, worlds: &mut Worlds) {
    let events = shapes.mesh_events.iter_mut().flat_map(|events| events.read());
    for event in events.filter(|event| matches!(event, bevy_asset::AssetEvent::Modified { .. })) {
        for (_, mut table, _) in &mut *worlds {
            for entry in table.entries.values_mut() {
                entry.asked.take_if(
                    |asked| matches!(&asked.shape, Some(NavShape::Mesh(mesh)) if event.is_modified(mesh)),
                );
            }
        }
    }
}

/// Finds the edits that one entity needs.
struct Comparison<'a, 'w, 's> {
    key: Key,
    entry: &'a mut Entry,
    edits: &'a mut Vec<(Key, Change)>,
    world: &'a World,
    forms: &'a Forms<'w, 's>,
}

impl Comparison<'_, '_, '_> {
    fn make(&mut self, wish: Wish, placement: Placement) -> Result<(), Refusal> {
        let (shape, area) = match wish {
            Wish::Shape(shape, area) => (Some(shape), area),
            Wish::Baked(id) if self.world.pose(id).is_some() => return self.move_baked(id, placement),
            Wish::Baked(_) => (None, ""),
        };
        let asked = self.entry.asked.as_ref().filter(|asked| {
            asked.shape.as_ref() == shape
                && asked.area == area
                && asked.placement.is_stretched_like(&placement)
        });
        match (asked, self.entry.id) {
            (Some(_), Some(id)) if self.world.pose(id).is_some() => {
                self.move_if_needed(id, placement);
                return Ok(());
            }
            (Some(refused), None) if placement.is_at(refused.placement.pose, self.voxel_size()) => {
                return Ok(());
            }
            _ => {}
        }
        let role = self.key.1;
        let made = match wish {
            Wish::Shape(shape, _) => self.forms.make(shape, placement.stretch, role == Role::Hole),
            // Its node has come back, with a scene that was spawned anew. An area cannot be copied.
            Wish::Baked(id) => Ok(PathfindingObstacle::copy_of(self.world.map(), id).ok()),
        };
        let Some(made) = made.transpose() else { return Ok(()) };
        self.entry.asked = Some(Asked { shape: shape.cloned(), area: area.to_owned(), placement });
        self.edits.extend(self.entry.id.take().map(|old| (self.key, Change::Remove(old))));
        let made = placement.put(made?);
        let change = match role {
            Role::Obstacle | Role::Prop => Change::Add(made),
            Role::Hole => Change::Carve(made),
            Role::Area => Change::Paint(area.to_owned(), made),
        };
        self.edits.push((self.key, change));
        Ok(())
    }

    /// With the area on its ground, if it has one.
    fn move_baked(&mut self, id: ObstacleId, placement: Placement) -> Result<(), Refusal> {
        let map = self.world.map();
        if self.move_if_needed(id, placement)
            && let Some(ground) = map.obstacle_info(id).and_then(|prop| map.area(prop.name))
            && ground.is_floor
        {
            self.move_if_needed(ground.id, placement);
        }
        // A rebake has brought back the prop that this was a copy of.
        self.edits.extend(self.entry.id.take().map(|copy| (self.key, Change::Remove(copy))));
        Ok(())
    }

    fn move_if_needed(&mut self, id: ObstacleId, placement: Placement) -> bool {
        let is_needed = self.world.pose(id).is_some_and(|pose| !placement.is_at(pose, self.voxel_size()));
        if is_needed {
            self.edits.push((self.key, Change::Move(id, placement.pose)));
        }
        is_needed
    }

    fn voxel_size(&self) -> f32 {
        self.world.map().voxel_size()
    }
}
