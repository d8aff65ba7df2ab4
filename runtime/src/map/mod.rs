//! A baked level, shared and read-only.

mod catalog;
mod from_grid;
mod open;
mod sectors;

use std::{fmt, sync::Arc};

use navbake_formats::{LoadError, MapTables};

pub(crate) use catalog::BAKED;
pub use catalog::{Agent, AgentId, BakedObstacle, Marker, ObstacleId, ObstacleKind, Walker, name_key};
pub use from_grid::{GRID_HEIGHT, GridError, grid_solids};
pub use open::OpenOptions;
pub use sectors::{Opening, Sector, SectorId};

use crate::grid::directory::{Directory, Layer};
use crate::grid::layout::Layout;
use crate::kernels::body::Body;

/// A baked level. It never changes; a [`World`](crate::World) holds what happens to it in play.
///
/// Clones share one mapping, and any number of threads can use it.
#[derive(Clone)]
pub struct Map(Arc<Baked>);

struct Baked {
    tables: MapTables,
    layout: Layout,
    /// The same, for walkers.
    lifted: Layout,
    /// One for each agent.
    bodies: Vec<Body>,
}

/// Wraps tables. Only what has a fixed size is checked here; every other lookup checks its own indices.
pub fn map_from_tables(tables: MapTables) -> Result<Map, LoadError> {
    let layout = tables.scene.settings.first().and_then(Layout::new);
    let layout = layout.ok_or(LoadError::damaged("settings", "are missing or out of range"))?;
    let bodies = tables.scene.agents.iter().map(|agent| Body::new(agent, layout.voxel_size));
    let bodies = bodies.collect::<Option<Vec<_>>>().filter(|bodies| bodies.len() == tables.agents.len());
    let bodies = bodies.filter(|bodies| !bodies.is_empty());
    let bodies = bodies.ok_or(LoadError::damaged("agents", "are missing or out of range"))?;
    Ok(Map(Arc::new(Baked { tables, layout, lifted: layout.lifted(), bodies })))
}

/// The tables behind a map.
pub fn tables_of(map: &Map) -> &MapTables {
    map.tables()
}

/// The number of voxels that the static geometry touches.
pub fn solid_voxels_of(map: &Map) -> u64 {
    map.tables().scene.settings[0].solid_voxels
}

/// The grid of a map.
pub fn directory_of(map: &Map) -> Directory<'_> {
    map.directory()
}

impl Map {
    /// The version of the file format that the map was stored in.
    pub fn format_version(&self) -> u32 {
        self.tables().version
    }

    /// The edge of a voxel, in metres.
    pub fn voxel_size(&self) -> f32 {
        self.layout().voxel_size as f32
    }

    /// The least and the greatest corner of the space that agents can use, in metres.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.layout().span_to_metres(self.layout().bounds)
    }

    #[inline]
    pub(crate) fn tables(&self) -> &MapTables {
        &self.0.tables
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        &self.0.layout
    }

    #[inline]
    pub(crate) fn directory(&self) -> Directory<'_> {
        Directory::new(&self.0.layout, &self.0.tables.grid)
    }

    pub(crate) fn rooms(&self) -> Layer<'_> {
        Layer::new(&self.tables().rooms)
    }

    /// The grid in which an agent's points are given. The agent must be one of the map's.
    #[inline]
    pub(crate) fn layout_for(&self, agent: AgentId) -> &Layout {
        if self.0.bodies[agent.index()].gait.is_some() { &self.0.lifted } else { &self.0.layout }
    }

    #[inline]
    pub(crate) fn bodies(&self) -> &[Body] {
        &self.0.bodies
    }

    /// A name from the text table. A damaged one reads as empty.
    pub(crate) fn text(&self, run: [u32; 2]) -> &str {
        str::from_utf8(self.tables().scene.text.run(run)).unwrap_or_default()
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_struct("Map");
        map.field("voxel_size", &self.voxel_size()).field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
