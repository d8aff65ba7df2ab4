//! A baked level, shared and read-only.

mod areas;
mod baked_graphs;
mod catalog;
mod clusters;
mod from_grid;
mod main_region;
mod mark;
mod open;
mod pose;
mod sectors;
mod traversal;
mod upgrade;

use std::{fmt, sync::Arc};

use navbake_core::grid::Layout;
use navbake_core::kernels::Body;
use navbake_core::tables::{CheckedTables, Directory, Rooms};
use navbake_formats::{LoadError, MapTables};

pub use areas::BakedArea;
pub use catalog::{Agent, AgentId, BakedObstacle, Marker, ObstacleId, ObstacleKind, Walker};
pub use clusters::{Cluster, End, Gates, RegionGraph, region_of};
pub use from_grid::GridError;
pub use main_region::{MainRegion, MainSource};
pub use mark::{Mark, digest};
pub use open::OpenOptions;
pub use pose::Pose;
pub use sectors::{Opening, Sector, SectorId};
pub use traversal::{Traversal, TraversalId, traversal_record};

use crate::memo::Memo;

/// A baked level. It never changes; a [`World`](crate::World) holds what happens to it in play.
///
/// Clones share one mapping, and any number of threads can use it.
#[derive(Clone)]
pub struct Map(Arc<Shared>);

struct Shared {
    checked: CheckedTables,
    /// What every world on the map starts from.
    start: Memo,
    graphs: baked_graphs::BakedGraphs,
}

/// The map of some tables, of any format version.
pub fn map_from_tables(tables: MapTables) -> Result<Map, LoadError> {
    let checked = upgrade::upgraded(CheckedTables::new(tables)?)?;
    Ok(Map(Arc::new(Shared { checked, start: Memo::default(), graphs: Default::default() })))
}

/// The tables behind a map.
pub fn tables_of(map: &Map) -> &MapTables {
    map.tables()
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
        &self.0.checked.tables
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        &self.0.checked.layout
    }

    #[inline]
    pub(crate) fn directory(&self) -> Directory<'_> {
        self.0.checked.directory()
    }

    pub(crate) fn rooms(&self) -> Rooms<'_> {
        self.0.checked.rooms()
    }

    pub(crate) fn has_walkers(&self) -> bool {
        self.0.checked.has_walkers()
    }

    #[inline]
    pub(crate) fn bodies(&self) -> &[Body] {
        &self.0.checked.bodies
    }

    /// A name from the text table. A damaged one reads as empty.
    pub(crate) fn text(&self, run: [u32; 2]) -> &str {
        str::from_utf8(self.tables().scene.text.run(run)).unwrap_or_default()
    }

    pub(crate) fn start(&self) -> &Memo {
        &self.0.start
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
