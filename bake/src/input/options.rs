//! The settings of a bake.

use navbake_formats::records;

/// The settings of a bake. Lengths are in metres. The bake refuses a value that is out of range.
///
/// The grid's own lengths are `f64`, so that `0.1` here and in the `navbake` command are the same number.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct BakeOptions {
    /// The edge of a voxel, from 0.000001 to 1,000,000. `None` picks one to suit the scene and its walkers.
    pub voxel_size: Option<f64>,
    /// The least and the greatest corner of the space to bake.
    ///
    /// `None` takes the box around the scene's bounds nodes, or else the scene and room to fly around it.
    pub bounds: Option<[[f64; 3]; 2]>,
    /// At most 32, each with a name of its own. With none, the map gets one flyer, `default`, of radius 0.
    pub agents: Vec<AgentSpec>,
    /// Openings up to this width separate rooms. Above 0.
    ///
    /// Until it is [set](Self::doorway()), wider ones do too where they are narrow for the rooms beside them.
    pub doorway: f32,
    /// Open space is cut into sectors about this wide. Above 0.
    pub sector_size: f32,
    /// Where play starts, which decides each agent's [main region](navbake_runtime::Map::main_region).
    ///
    /// `None` takes the scene's [start nodes](crate::Node::start). Without those, the bake judges by the level.
    pub start: Option<Start>,
    is_doorway_set: bool,
}

/// Where play starts.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// A point in the air or on a floor, in metres.
    Point([f32; 3]),
    /// The marker with this name.
    Marker(String),
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            voxel_size: None,
            bounds: None,
            agents: Vec::new(),
            doorway: Self::DEFAULT_DOORWAY,
            sector_size: Self::DEFAULT_SECTOR_SIZE,
            start: None,
            is_doorway_set: false,
        }
    }
}

impl BakeOptions {
    /// The default of `doorway`.
    pub const DEFAULT_DOORWAY: f32 = 1.2;
    /// The default of `sector_size`.
    pub const DEFAULT_SECTOR_SIZE: f32 = 24.0;

    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the edge of a voxel.
    pub fn voxel_size(self, metres: f64) -> Self {
        Self { voxel_size: Some(metres), ..self }
    }

    /// Sets the least and the greatest corner of the space to bake.
    pub fn bounds(self, corners: [[f64; 3]; 2]) -> Self {
        Self { bounds: Some(corners), ..self }
    }

    /// Adds an agent.
    pub fn agent(mut self, agent: AgentSpec) -> Self {
        self.agents.push(agent);
        self
    }

    /// Sets the widest opening that separates rooms.
    pub fn doorway(self, metres: f32) -> Self {
        Self { doorway: metres, is_doorway_set: true, ..self }
    }

    /// The doorway, if it was set by [`doorway`](Self::doorway()) or is not the default. No part of the API.
    #[doc(hidden)]
    pub fn fixed_doorway(&self) -> Option<f32> {
        (self.is_doorway_set || self.doorway != Self::DEFAULT_DOORWAY).then_some(self.doorway)
    }

    /// Sets the width of the sectors in open space.
    pub fn sector_size(self, metres: f32) -> Self {
        Self { sector_size: metres, ..self }
    }

    /// Sets where play starts.
    pub fn start(self, start: Start) -> Self {
        Self { start: Some(start), ..self }
    }
}

/// One kind of agent to bake free space for. Lengths are in metres.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct AgentSpec {
    /// What [`Map::agent`](navbake_runtime::Map::agent) finds it by. Not empty.
    pub name: String,
    /// How far it keeps from every solid. 0 or more.
    pub radius: f32,
    /// A walker's height, above 0. `None` for a flyer, which has no use for the fields below.
    pub height: Option<f32>,
    /// The highest stair step that it takes, from 0 to half its height.
    pub step: f32,
    /// The steepest ground that it walks on, from 0 to 90 degrees.
    pub slope: f32,
    /// The width of its walkable cells, which fields count, from 1 to 64 voxels.
    pub cell_width: u32,
    /// The deepest drop off a ledge to look for. By default 0: none.
    pub drop: f32,
    /// The highest ledge to climb onto to look for. By default 0: none.
    pub climb: f32,
    /// The widest gap to jump to look for, from edge to edge. By default 0: none.
    pub jump: f32,
}

impl AgentSpec {
    /// The default of `slope`.
    pub const DEFAULT_SLOPE: f32 = 45.0;

    /// A ball that moves freely.
    pub fn flyer(name: &str, radius: f32) -> Self {
        Self {
            name: name.to_owned(),
            radius,
            height: None,
            step: 0.0,
            slope: Self::DEFAULT_SLOPE,
            cell_width: 1,
            drop: 0.0,
            climb: 0.0,
            jump: 0.0,
        }
    }

    /// A cylinder that keeps to the ground.
    pub fn walker(name: &str, radius: f32, height: f32, step: f32) -> Self {
        Self { height: Some(height), step, ..Self::flyer(name, radius) }
    }

    /// Sets how far it keeps from every solid.
    pub fn radius(self, metres: f32) -> Self {
        Self { radius: metres, ..self }
    }

    /// Sets the steepest ground that a walker walks on.
    pub fn slope(self, degrees: f32) -> Self {
        Self { slope: degrees, ..self }
    }

    /// Sets the width of a walker's walkable cells.
    pub fn cell_width(self, voxels: u32) -> Self {
        Self { cell_width: voxels, ..self }
    }

    /// Has the bake find the ledges that a walker can drop off, by up to this far.
    pub fn drop(self, metres: f32) -> Self {
        Self { drop: metres, ..self }
    }

    /// Has the bake find the ledges that a walker can climb onto, up to this high.
    pub fn climb(self, metres: f32) -> Self {
        Self { climb: metres, ..self }
    }

    /// Has the bake find the gaps that a walker can jump, up to this wide from edge to edge.
    pub fn jump(self, metres: f32) -> Self {
        Self { jump: metres, ..self }
    }

    /// As a map stores it, with its name at this run of the text table.
    pub(crate) fn record(&self, name: [u32; 2]) -> records::Agent {
        let flyer = records::Agent { name, radius: self.radius, ..Default::default() };
        let Some(height) = self.height else { return flyer };
        records::Agent { height, step: self.step, slope: self.slope, cell: self.cell_width, ..flyer }
    }
}
