//! What a map's file stores, whatever happens in play.

use navbake_core::grid::Layout;
use navbake_core::tables::{BakedLayer, Directory, Layer, Rooms};
use navbake_formats::MapTables;
use navbake_runtime::internals::tables_of;
use navbake_runtime::{AgentId, Map};

/// The grid of a map.
pub fn layout_of(map: &Map) -> Layout {
    Layout::new(&tables_of(map).scene.settings[0]).expect("opening a map checks its settings")
}

/// The number of voxels that the static geometry touches.
pub fn solid_voxels_of(map: &Map) -> u64 {
    tables_of(map).scene.settings[0].solid_voxels
}

/// The baked layers of a map.
pub struct Stored<'a> {
    pub layout: Layout,
    tables: &'a MapTables,
}

impl<'a> Stored<'a> {
    pub fn new(map: &'a Map) -> Self {
        Self { layout: layout_of(map), tables: tables_of(map) }
    }

    /// The space between the static solids, by sector.
    pub fn rooms(&self) -> Rooms<'_> {
        Rooms::new(self.directory(), self.tables)
    }

    /// The agent must be one of the map's.
    pub fn free_space(&self, agent: AgentId) -> BakedLayer<'_> {
        BakedLayer { directory: self.directory(), layer: Layer::new(&self.tables.agents[agent.index()]) }
    }

    fn directory(&self) -> Directory<'_> {
        Directory::new(&self.layout, &self.tables.grid)
    }
}
