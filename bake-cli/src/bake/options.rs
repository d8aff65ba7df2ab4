//! What to bake.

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
}

impl AgentSpec {
    pub fn flyer(name: &str, radius: f32) -> Self {
        Self { name: name.to_owned(), radius }
    }
}
