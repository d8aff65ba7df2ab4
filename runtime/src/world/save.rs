//! Saves how a world differs from its map.

use navbake_core::tables::BAKED_KEY;
use navbake_formats::records::{
    SavedArea, SavedShape, SavedState, SavedWorld, Triangle, saved_states, traversal_flags,
};
use navbake_formats::{SaveTables, append};
use rustc_hash::FxHashMap;

use super::obstacle::Shape;
use super::{PathfindingObstacle, Role, World};
use crate::map::{ObstacleId, Pose, TraversalId, traversal_record};
use crate::space::ObstacleState;
use crate::state_hash::StateHasher;

// The values of `SavedShape::kind`.
pub const CUBOID: u32 = 0;
pub const CAPSULE: u32 = 1;
pub const MESH: u32 = 2;
pub const COPY: u32 = 3;

/// Why a world could not be saved.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The meshes added to it take more than 2 GiB.
    #[error("the world's meshes take more than 2 GiB")]
    TooLarge,
}

impl World {
    /// The world's changes as bytes, for a save game or a late joiner. Equal worlds give equal bytes.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        self.save_tables().to_bytes().map_err(|_| SaveError::TooLarge)
    }

    /// A hash of the world, for machines that play in lockstep to compare. It is the same on every platform.
    ///
    /// It covers what [`Self::save`] holds, so not the map, and costs about as much. A world that is restored on the
    /// same map has the hash of the one that was saved. The number can change from release to release.
    pub fn state_hash(&self) -> u64 {
        let SaveTables { world, text, states, shapes, triangles, areas, traversals, names } =
            self.save_tables();
        let mut hasher = StateHasher::default();
        hasher.add_records(&world).add_records(&text).add_records(&states).add_records(&shapes);
        hasher.add_records(&triangles).add_records(&areas).add_records(&traversals).add_records(&names);
        hasher.finish()
    }

    #[allow(clippy::disallowed_methods, reason = "sorted")]
    fn save_tables(&self) -> SaveTables {
        let mut pools = Pools::default();
        let changed = self
            .map
            .obstacles()
            .zip(self.states.iter())
            .filter(|&(_, &state)| state != ObstacleState::Exported);
        let states =
            changed.map(|(baked, &state)| SavedState { name: pools.text(baked.name), state: state as u32 });
        let mut states: Vec<_> = states.collect();
        states.extend(self.other_states().map(|(name, state)| SavedState { name: pools.text(&name), state }));
        let mut placed = Vec::from_iter(self.placed.iter());
        placed.sort_unstable_by_key(|&(id, _)| id);
        let (mut shapes, mut areas) = (Vec::new(), Vec::new());
        for (&id, placed) in placed {
            let Role::Area { name, .. } = &placed.role else {
                shapes.push(pools.shape(id, &placed.obstacle, placed.role == Role::Hole));
                continue;
            };
            let is_as_baked = id.0 & BAKED_KEY != 0
                && matches!(placed.obstacle.shape, Shape::Baked { exported, .. } if exported == placed.obstacle.pose);
            if !is_as_baked {
                areas.push(SavedArea {
                    shape: pools.shape(id, &placed.obstacle, false),
                    area: pools.text(name),
                });
            }
        }
        let (mut traversals, mut names) = (Vec::new(), Vec::new());
        for (id, entry) in self.traversals.range(..TraversalId(BAKED_KEY)) {
            let mut record = traversal_record(&entry.traversal, id.0, &mut pools.text, &mut names);
            record.flags |= if entry.is_on { 0 } else { traversal_flags::OFF };
            traversals.push(record);
        }
        SaveTables {
            world: vec![SavedWorld { next_handle: self.next_handle }].into(),
            states: states.into(),
            shapes: shapes.into(),
            areas: areas.into(),
            traversals: traversals.into(),
            names: names.into(),
            text: pools.text.into(),
            triangles: pools.triangles.into(),
        }
    }

    /// The names of the baked areas and traversals that are gone or off, each with one of [`saved_states`].
    fn other_states(&self) -> impl Iterator<Item = (String, u32)> {
        let areas = self.map.areas().filter(|area| !self.placed.contains_key(&area.id));
        let traversals =
            self.map.traversals().into_iter().filter_map(|(id, baked)| match self.traversals.get(&id) {
                None => Some((baked.name, saved_states::TRAVERSAL_GONE)),
                Some(entry) => (!entry.is_on).then_some((baked.name, saved_states::TRAVERSAL_OFF)),
            });
        areas.map(|area| (area.name.to_owned(), saved_states::AREA_GONE)).chain(traversals)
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
