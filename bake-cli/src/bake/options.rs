//! What to bake.

use navbake_formats::records;

/// The settings of one bake. Lengths are in metres.
#[derive(Debug, Clone, PartialEq)]
pub struct BakeOptions {
    /// `None` picks one to suit the scene.
    pub voxel_size: Option<f64>,
    /// The least and greatest corner. `None` takes the scene's `bounds` nodes, or else the whole scene.
    pub bounds: Option<[[f64; 3]; 2]>,
    /// None gives one flyer, `default`, of radius 0.
    pub agents: Vec<AgentSpec>,
    /// Openings up to this width separate rooms.
    pub doorway: f32,
    /// Open space is cut into sectors about this wide.
    pub sector_size: f32,
}

impl BakeOptions {
    pub const DEFAULT_DOORWAY: f32 = 1.2;
    pub const DEFAULT_SECTOR_SIZE: f32 = 24.0;
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            voxel_size: None,
            bounds: None,
            agents: Vec::new(),
            doorway: Self::DEFAULT_DOORWAY,
            sector_size: Self::DEFAULT_SECTOR_SIZE,
        }
    }
}

/// One kind of agent.
#[derive(Debug, Clone, PartialEq)]
pub struct AgentSpec {
    pub name: String,
    pub radius: f32,
    /// `None` for a flyer, which has no use for the rest.
    pub height: Option<f32>,
    /// The highest step that it takes.
    pub step: f32,
    /// The steepest ground that it walks on, in degrees.
    pub slope: f32,
    /// The width of its cells, in voxels.
    pub cell_width: u32,
}

impl AgentSpec {
    pub const DEFAULT_SLOPE: f32 = 45.0;

    pub fn flyer(name: &str, radius: f32) -> Self {
        Self {
            name: name.to_owned(),
            radius,
            height: None,
            step: 0.0,
            slope: Self::DEFAULT_SLOPE,
            cell_width: 1,
        }
    }

    pub fn walker(name: &str, radius: f32, height: f32, step: f32) -> Self {
        Self { height: Some(height), step, ..Self::flyer(name, radius) }
    }

    /// As a map stores it, with its name at this run of the text table.
    pub fn record(&self, name: [u32; 2]) -> records::Agent {
        let Self { radius, step, slope, cell_width: cell, .. } = *self;
        match self.height {
            Some(height) => records::Agent { name, radius, height, step, slope, cell },
            None => records::Agent { name, radius, ..Default::default() },
        }
    }
}
