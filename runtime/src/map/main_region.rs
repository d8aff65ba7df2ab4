//! Where each agent plays.

use super::{AgentId, Map};

/// The connected space in which an agent plays, as the level was exported and with its doors open.
///
/// The agent's other free space is cut off from that: closed rooms, roofs, the tops of walls.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MainRegion<'a> {
    /// A point of it at which the agent fits, in metres. A walker's is on the floor.
    pub point: [f32; 3],
    /// What made it the main one.
    pub source: MainSource<'a>,
    /// The floor that the agent stands on or flies over in it, in square metres. Estimated from a sample.
    pub floor_area: f32,
    /// That as a share, from 0 to 1, of all the floor on which the agent fits, less roofs and pockets.
    ///
    /// `None` if the sample held no floor.
    pub floor_share: Option<f32>,
}

/// What made a region the [main one](MainRegion).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MainSource<'a> {
    /// The bake judged by the level's shape.
    Found,
    /// The bake was given a point to start from.
    Point,
    /// Play starts at the marker with this name.
    Marker(&'a str),
}

impl Map {
    /// The region in which an agent plays.
    ///
    /// `None` if the agent fits nowhere, and for a map of format 1 or one [made from a grid](Self::from_grid).
    pub fn main_region(&self, agent: AgentId) -> Option<MainRegion<'_>> {
        let record =
            self.tables().play.main_regions.get(agent.index()).filter(|record| record.exists != 0)?;
        let source =
            match self.tables().scene.starts.get(record.start as usize).map(|start| self.text(start.name)) {
                None => MainSource::Found,
                Some("") => MainSource::Point,
                Some(name) => MainSource::Marker(name),
            };
        let [reached, all] = record.floor;
        let floor_share = (all > 0.0).then(|| reached / all);
        Some(MainRegion { point: record.position, source, floor_area: reached, floor_share })
    }

    /// The point of the agent's [main region](Self::main_region): somewhere to spawn, or to test reach from.
    pub fn main_point(&self, agent: AgentId) -> Option<[f32; 3]> {
        self.main_region(agent).map(|region| region.point)
    }
}
