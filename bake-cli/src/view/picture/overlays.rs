//! What is drawn over a world.

use std::collections::BTreeMap;

use navbake_runtime::{Map, ObstacleId, World};
use serde::Serialize;

use super::Field;
use super::path_command::PathCommand;
use crate::view::voxels::Point;

/// Everything that is not part of the world itself.
#[derive(Default)]
pub struct Overlays {
    pub routes: Vec<Route>,
    pub fields: Vec<Field>,
    pub tracks: Vec<Track>,
    pub findings: Vec<Finding>,
    /// The worlds that findings are about, other than the one that is drawn.
    pub setups: Vec<Setup>,
    /// What to call the obstacles that were added in play.
    pub names: BTreeMap<ObstacleId, String>,
}

/// A path that was asked for, found or not.
#[derive(Debug, Clone, Serialize)]
pub struct Route {
    pub label: String,
    /// The index of the agent that goes.
    pub agent: usize,
    /// As in the answer of `navbake path`.
    pub status: String,
    pub ends: [Point; 2],
    pub points: Vec<Point>,
    pub length: f32,
}

impl Route {
    /// Its outcome, and whose it is if the map has several agents.
    pub fn caption(&self, map: &Map) -> String {
        match map.agents().nth(self.agent).filter(|_| map.agents().len() > 1) {
            Some(agent) => format!("{} ({})", self.outcome(), agent.name),
            None => self.outcome(),
        }
    }

    /// Its label, and its length or why there is none.
    pub fn outcome(&self) -> String {
        match self.status.as_str() {
            "found" => format!("{}: {:.1} m", self.label, self.length),
            status => format!("{}: {}", self.label, status.replace('_', " ")),
        }
    }
}

/// Where one bot was, in order of time.
#[derive(Debug, Clone, Default)]
pub struct Track {
    pub bot: String,
    /// In seconds, one for each point.
    pub times: Vec<f64>,
    pub points: Vec<Point>,
    /// In metres. 0 if it is not known.
    pub radius: f32,
    /// Whether the bot is gone after its last point.
    pub vanishes: bool,
}

/// A failure of a check, or a difference between two maps.
#[derive(Debug, Clone, Default)]
pub struct Finding {
    pub message: String,
    /// The rule that failed, if any.
    pub source: String,
    pub details: Vec<String>,
    /// None if it has no place. The first is the one to look at.
    pub marks: Vec<Mark>,
    /// The index of the agent that it is about.
    pub agent: Option<usize>,
    /// The index of its setup, unless it is about the world that is drawn.
    pub setup: Option<usize>,
    /// Shows it again on the command line.
    pub command: Option<PathCommand>,
}

/// The level with doors opened and props removed as a rule has them.
pub struct Setup {
    pub world: World,
    pub command: PathCommand,
}

/// Something that a finding points at. Its points are joined by a line.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Mark {
    pub label: String,
    pub kind: MarkKind,
    pub points: Vec<[f32; 3]>,
    /// The least and the greatest corner of each box.
    pub boxes: Vec<[[f32; 3]; 2]>,
}

/// Why something is marked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkKind {
    /// It is in the way.
    Blocker,
    /// A way out of what should be sealed.
    Leak,
    /// It differs between two maps.
    Changed,
    /// Where a way is too narrow.
    Narrow,
    /// The ends of a route.
    Start,
    Goal,
    /// Any other place of interest.
    Place,
}
