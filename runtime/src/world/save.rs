//! Saves how a world differs from its map, and restores it.

use std::sync::Arc;

use navbake_core::kernels::Mesh;
use navbake_core::tables::BAKED_KEY;
use navbake_formats::records::{SavedShape, SavedState, SavedWorld, Triangle};
use navbake_formats::{LoadError, SaveTables, append};
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::MAX_WEIGHT;
use super::obstacle::Shape;
use super::update::CheckedChange;
use super::{PathfindingObstacle, World};
use crate::map::{Map, ObstacleId, Pose};
use crate::space::ObstacleState;

// The values of `SavedShape::kind`.
const CUBOID: u32 = 0;
const CAPSULE: u32 = 1;
const MESH: u32 = 2;
const COPY: u32 = 3;

/// Why a world could not be saved.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The meshes added to it take more than 2 GiB.
    #[error("the world's meshes take more than 2 GiB")]
    TooLarge,
}

/// A world brought back by [`World::restore`].
#[derive(Debug, Clone)]
#[non_exhaustive]
#[must_use]
pub struct Restored {
    /// Every change that still applies. Their handles are as they were.
    pub world: World,
    /// The names of baked obstacles that the save changes or copies, but that this map no longer has, or
    /// has with another tag. Sorted.
    pub missing: Vec<String>,
    /// The handles of shapes that could not be placed: copies of the missing, and shapes now too large.
    pub dropped: Vec<ObstacleId>,
}

impl World {
    /// The world's changes as bytes, for a save game or a late joiner. Equal worlds give equal bytes.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        let mut pools = Pools::default();
        let changed = self
            .map
            .obstacles()
            .zip(self.states.iter())
            .filter(|&(_, &state)| state != ObstacleState::Exported);
        let states =
            changed.map(|(baked, &state)| SavedState { name: pools.text(baked.name), state: state as u32 });
        let states = states.collect();
        let mut placed = Vec::from_iter(&self.placed);
        placed.sort_unstable_by_key(|&(id, _)| id);
        let shapes = placed.into_iter().map(|(id, placed)| pools.shape(*id, &placed.obstacle, placed.carved));
        let tables = SaveTables {
            world: vec![SavedWorld { next_handle: self.next_handle }].into(),
            states,
            shapes: shapes.collect(),
            text: pools.text.into(),
            triangles: pools.triangles.into(),
        };
        tables.to_bytes().map_err(|_| SaveError::TooLarge)
    }

    /// Brings back a saved world on `map`, which may have been rebaked since. A save from any earlier
    /// release opens.
    pub fn restore(map: &Map, save: &[u8]) -> Result<Restored, LoadError> {
        let tables = SaveTables::read(save)?;
        check_runs(&tables)?;
        // Handles count up from here, and must never run into those of baked obstacles.
        let next_handle =
            tables.world.first().map(|world| world.next_handle).filter(|&next| next < BAKED_KEY / 2);
        let next_handle = next_handle.ok_or(LoadError::damaged("world", "is missing or out of range"))?;
        let world = Self { next_handle, ..Self::new(map) };
        let mut restored = Restored { world, missing: Vec::new(), dropped: Vec::new() };
        let mut changes = Vec::new();
        let mut meshes = Meshes::default();
        for saved in tables.states.iter() {
            changes.extend(restored.check_state(name(&tables, saved.name)?, saved.state));
        }
        for saved in tables.shapes.iter() {
            changes.extend(restored.check_shape(&tables, saved, &mut meshes)?);
        }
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
    let sources =
        |kind| tables.shapes.iter().filter(move |shape| shape.kind == kind).map(|shape| shape.source);
    let names = tables.states.iter().map(|state| state.name).chain(sources(COPY));
    let text: u64 = names.map(|run| tables.text.run(run).len() as u64).sum();
    let meshes: FxHashSet<_> = sources(MESH).collect();
    let triangles: u64 = meshes.into_iter().map(|run| tables.triangles.run(run).len() as u64).sum();
    if text > tables.text.len() as u64 || triangles > tables.triangles.len() as u64 {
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

    /// The change that places a saved shape. If there is none, its handle is noted as dropped.
    fn check_shape(
        &mut self,
        tables: &SaveTables,
        saved: &SavedShape,
        meshes: &mut Meshes,
    ) -> Result<Option<CheckedChange>, LoadError> {
        let world = &self.world;
        let id = ObstacleId(saved.handle);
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
                world.check_placing(id, PathfindingObstacle { shape, pose }, saved.carved != 0).ok()
            }
            _ => None,
        };
        if change.is_none() {
            self.dropped.push(id);
        }
        Ok(change)
    }
}

/// The tables that records point into.
#[derive(Default)]
struct Pools<'a> {
    text: Vec<u8>,
    triangles: Vec<Triangle>,
    /// A wall that players built a thousand times is stored once.
    meshes: FxHashMap<&'a [u8], [u32; 2]>,
}

impl<'a> Pools<'a> {
    fn text(&mut self, text: &str) -> [u32; 2] {
        append(&mut self.text, text.as_bytes())
    }

    fn shape(&mut self, id: ObstacleId, obstacle: &'a PathfindingObstacle, carved: bool) -> SavedShape {
        let (kind, size, source) = match &obstacle.shape {
            Shape::Cuboid(size) => (CUBOID, *size, [0; 2]),
            Shape::Capsule { radius, length } => (CAPSULE, [*radius, *length, 0.0], [0; 2]),
            Shape::Mesh(mesh) => {
                let run = self.meshes.entry(bytemuck::cast_slice(&mesh.triangles));
                (MESH, [0.0; 3], *run.or_insert_with(|| append(&mut self.triangles, &mesh.triangles)))
            }
            Shape::Baked { name, .. } => (COPY, [0.0; 3], self.text(name)),
        };
        let Pose { position, rotation } = obstacle.pose;
        SavedShape { handle: id.0, kind, carved: carved.into(), size, position, rotation, source }
    }
}
