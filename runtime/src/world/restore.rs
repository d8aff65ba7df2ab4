//! Brings a saved world back.

use std::sync::Arc;

use navbake_core::kernels::Mesh;
use navbake_core::tables::BAKED_KEY;
use navbake_formats::records::{SavedArea, SavedShape, saved_states, traversal_flags};
use navbake_formats::{LoadError, SaveTables};
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::MAX_WEIGHT;
use super::obstacle::Shape;
use super::placing::CheckedChange;
use super::save::{CAPSULE, COPY, CUBOID, MESH};
use super::traversals::Entry;
use super::{PathfindingObstacle, Role, World};
use crate::map::{Map, ObstacleId, Pose, Traversal, TraversalId};
use crate::space::ObstacleState;

/// A world brought back by [`World::restore`].
#[derive(Debug, Clone)]
#[non_exhaustive]
#[must_use]
pub struct Restored {
    /// Every change that still applies. Their handles are as they were.
    pub world: World,
    /// The names of baked obstacles, areas and traversals that the save changes or copies, but that this map no longer has, or
    /// has with another tag. Sorted.
    pub missing: Vec<String>,
    /// The handles of shapes that could not be placed: copies of the missing, and shapes now too large.
    pub dropped: Vec<ObstacleId>,
}

impl World {
    /// Brings back a saved world on `map`, which may have been rebaked since. A save from any earlier
    /// release opens.
    pub fn restore(map: &Map, save: &[u8]) -> Result<Restored, LoadError> {
        let tables = SaveTables::read(save)?;
        check_runs(&tables)?;
        // Handles count up from here, and must never run into those of leaps and baked things.
        let next_handle = tables
            .world
            .first()
            .map(|world| world.next_handle)
            .filter(|&next| next < TraversalId::MOST_NUMBERS);
        let next_handle = next_handle.ok_or(LoadError::damaged("world", "is missing or out of range"))?;
        let world = Self { next_handle, ..Self::new(map) };
        let mut restored = Restored { world, missing: Vec::new(), dropped: Vec::new() };
        let mut changes = Vec::new();
        let mut meshes = Meshes::default();
        for saved in tables.states.iter() {
            changes.extend(restored.check_state(name(&tables, saved.name)?, saved.state));
        }
        for saved in tables.shapes.iter() {
            let role = if saved.carved == 0 { Role::Solid } else { Role::Hole };
            changes.extend(restored.check_shape(&tables, saved, role, &mut meshes)?);
        }
        for saved in tables.areas.iter() {
            changes.extend(restored.check_area(&tables, saved, &mut meshes)?);
        }
        restored.add_traversals(&tables)?;
        if let Some(weight) = restored.world.excess_weight(&changes) {
            return Err(LoadError::too_large("blocks under the world's shapes", weight, MAX_WEIGHT));
        }
        restored.world.carry_out(changes);
        restored.missing.sort_unstable();
        restored.missing.dedup();
        Ok(restored)
    }
}

/// Each run is copied out, so runs that overlap could make gigabytes of a small save.
fn check_runs(tables: &SaveTables) -> Result<(), LoadError> {
    let shapes = || tables.shapes.iter().chain(tables.areas.iter().map(|area| &area.shape));
    let sources = |kind| shapes().filter(move |shape| shape.kind == kind).map(|shape| shape.source);
    let names = tables.states.iter().map(|state| state.name).chain(sources(COPY));
    let names = names.chain(tables.areas.iter().map(|area| area.area));
    let text: u64 = names.map(|run| tables.text.run(run).len() as u64).sum();
    let meshes: FxHashSet<_> = sources(MESH).collect();
    let triangles: u64 = meshes.into_iter().map(|run| tables.triangles.run(run).len() as u64).sum();
    if text > tables.text.len() as u64
        || triangles > tables.triangles.len() as u64
        || !Traversal::fit_their_tables(&tables.traversals, &tables.text, &tables.names)
    {
        return Err(LoadError::damaged("a name or a mesh", "overlaps another"));
    }
    Ok(())
}

/// The meshes that were read so far, for all the shapes that use one to share it.
#[derive(Default)]
struct Meshes {
    saved: FxHashMap<[u32; 2], Arc<Mesh>>,
    baked: FxHashMap<ObstacleId, Option<Shape>>,
}

fn name(tables: &SaveTables, run: [u32; 2]) -> Result<&str, LoadError> {
    str::from_utf8(tables.text.run(run)).map_err(|_| LoadError::damaged("text", "is not UTF-8"))
}

impl Restored {
    /// The change that gives a baked obstacle its saved state. If there is none, the name is noted as missing.
    fn check_state(&mut self, name: &str, state: u32) -> Option<CheckedChange> {
        let change = match self.world.map.obstacle(name) {
            _ if state == saved_states::AREA_GONE => {
                self.world.map.area(name).and_then(|area| self.world.check_removal(area.id).ok())
            }
            _ if [saved_states::TRAVERSAL_OFF, saved_states::TRAVERSAL_GONE].contains(&state) => {
                self.set_traversal_state(name, state);
                return None;
            }
            Some(id) if state == ObstacleState::Open as u32 => {
                self.world.check_door(id, ObstacleState::Open).ok()
            }
            Some(id) if state == ObstacleState::Gone as u32 => self.world.check_removal(id).ok(),
            _ => None,
        };
        if change.is_none() {
            self.missing.push(name.to_owned());
        }
        change
    }

    fn set_traversal_state(&mut self, name: &str, state: u32) {
        let done = self.world.map.traversal(name).and_then(|id| match state {
            saved_states::TRAVERSAL_OFF => self.world.switch_traversal(id, false).ok(),
            _ => self.world.remove_traversal(id).ok(),
        });
        if done.is_none() {
            self.missing.push(name.to_owned());
        }
    }

    /// One may list an agent that this map no longer has. It then serves the others.
    fn add_traversals(&mut self, tables: &SaveTables) -> Result<(), LoadError> {
        for record in tables.traversals.iter() {
            let traversal = Traversal::read(record, &tables.text, &tables.names);
            if !traversal.is_valid() || TraversalId(record.key).number() >= self.world.next_handle {
                return Err(LoadError::damaged("traversals", "are out of range"));
            }
            let entry =
                Entry { traversal: Arc::new(traversal), is_on: record.flags & traversal_flags::OFF == 0 };
            self.world.set_traversal(TraversalId(record.key), Some(entry));
        }
        Ok(())
    }

    /// The change that paints a saved area, or moves a baked one.
    fn check_area(
        &mut self,
        tables: &SaveTables,
        SavedArea { shape, area }: &SavedArea,
        meshes: &mut Meshes,
    ) -> Result<Option<CheckedChange>, LoadError> {
        if shape.handle & BAKED_KEY == 0 {
            let role = Role::Area { name: name(tables, *area)?.into(), is_floor: false };
            return self.check_shape(tables, shape, role, meshes);
        }
        let (node, pose) = (name(tables, shape.source)?, Pose::new(shape.position, shape.rotation));
        let moved = self.world.map.area(node).and_then(|baked| self.world.check_move(baked.id, pose).ok());
        if moved.is_none() {
            self.missing.push(node.to_owned());
            self.dropped.push(ObstacleId::from_bits(shape.handle));
        }
        Ok(moved)
    }

    /// The change that places a saved shape. If there is none, its handle is noted as dropped.
    fn check_shape(
        &mut self,
        tables: &SaveTables,
        saved: &SavedShape,
        role: Role,
        meshes: &mut Meshes,
    ) -> Result<Option<CheckedChange>, LoadError> {
        let world = &self.world;
        let id = ObstacleId::from_bits(saved.handle);
        let shape = match saved.kind {
            CUBOID => Some(Shape::Cuboid(saved.size)),
            CAPSULE => Some(Shape::Capsule { radius: saved.size[0], length: saved.size[1] }),
            MESH => {
                let read = || Arc::new(Mesh::new(tables.triangles.run(saved.source).to_vec()));
                Some(Shape::Mesh(meshes.saved.entry(saved.source).or_insert_with(read).clone()))
            }
            COPY => {
                let name = name(tables, saved.source)?;
                let copy = world.map.obstacle(name).and_then(|id| {
                    let read = || PathfindingObstacle::copy_of(&world.map, id).ok().map(|copy| copy.shape);
                    meshes.baked.entry(id).or_insert_with(read).clone()
                });
                if copy.is_none() {
                    self.missing.push(name.to_owned());
                }
                copy
            }
            _ => return Err(LoadError::damaged("shapes", "has an unknown kind")),
        };
        let pose = Pose { position: saved.position, rotation: saved.rotation };
        let change = match shape {
            // A baked prop that was moved keeps its own handle.
            Some(Shape::Baked { name, .. }) if id.0 & BAKED_KEY != 0 => {
                let moved = world.check_move(id, pose).ok();
                if moved.is_none() {
                    self.missing.push(name.to_string());
                }
                moved
            }
            Some(shape) if id.0 < world.next_handle => {
                world.check_placing(id, PathfindingObstacle { shape, pose }, role).ok()
            }
            _ => None,
        };
        if change.is_none() {
            self.dropped.push(id);
        }
        Ok(change)
    }
}
