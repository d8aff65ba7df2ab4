//! A map's tables, with the grid and the bodies that their settings describe.

use navbake_formats::{LoadError, MapTables};

use super::{BakedLayer, Directory, Layer, Rooms};
use crate::grid::Layout;
use crate::kernels::Body;

/// Tables whose settings and agents are in range.
///
/// Only what has a fixed size is checked, so that a map opens in constant time. Every other lookup checks
/// its own indices.
pub struct CheckedTables {
    pub tables: MapTables,
    pub layout: Layout,
    /// One for each agent.
    pub bodies: Vec<Body>,
}

impl CheckedTables {
    pub fn new(tables: MapTables) -> Result<Self, LoadError> {
        let layout = tables.scene.settings.first().and_then(Layout::new);
        let layout = layout.ok_or(LoadError::damaged("settings", "are missing or out of range"))?;
        let body_of = |agent| {
            let mut body = Body::new(agent, layout.voxel_size)?;
            if let Some(gait) = &mut body.gait {
                gait.is_lenient = tables.version == 1;
            }
            Some(body)
        };
        let bodies: Option<Vec<_>> = tables.scene.agents.iter().map(body_of).collect();
        match bodies {
            Some(bodies)
                if !bodies.is_empty() && [tables.agents.len(), tables.meshes.len()] == [bodies.len(); 2] =>
            {
                Ok(Self { tables, layout, bodies })
            }
            _ => Err(LoadError::damaged("agents", "are missing or out of range")),
        }
    }

    #[inline]
    pub fn directory(&self) -> Directory<'_> {
        Directory::new(&self.layout, &self.tables.grid)
    }

    pub fn has_walkers(&self) -> bool {
        self.bodies.iter().any(|body| body.gait.is_some())
    }

    /// The space outside the static geometry, labelled with sectors.
    #[inline]
    pub fn rooms(&self) -> Rooms<'_> {
        Rooms::new(self.directory(), &self.tables)
    }

    /// The free space of the agent with this index, as baked.
    #[inline]
    pub fn free_space(&self, agent: usize) -> BakedLayer<'_> {
        BakedLayer { directory: self.directory(), layer: Layer::new(&self.tables.agents[agent]) }
    }
}
