//! What is drawn over a world.

use std::collections::BTreeMap;

use navbake_runtime::ObstacleId;
use serde::Serialize;

use super::Field;
use crate::view::voxels::Point;

/// Everything that is not part of the world itself.
#[derive(Default)]
pub struct Overlays {
    pub routes: Vec<Route>,
    pub fields: Vec<Field>,
    pub tracks: Vec<Track>,
    pub marks: Vec<Mark>,
    /// What to call the obstacles that were added in play.
    pub names: BTreeMap<ObstacleId, String>,
}

/// A path that was asked for, found or not.
#[derive(Debug, Clone, Serialize)]
pub struct Route {
    pub label: String,
    /// As in the answer of `navbake path`.
    pub status: String,
    pub ends: [Point; 2],
    pub points: Vec<Point>,
    pub length: f32,
}

impl Route {
    /// Its label, and its length or why there is none.
    pub fn caption(&self) -> String {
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

/// Something that a report points at. Its points are joined by a line.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Mark {
    pub label: String,
    pub kind: MarkKind,
    pub points: Vec<[f32; 3]>,
    /// The least and the greatest corner of each box.
    pub boxes: Vec<[[f32; 3]; 2]>,
}

impl Mark {
    /// The marks of several findings, each once. One mark of each finding is labelled with its message.
    pub fn explained<'a>(findings: impl IntoIterator<Item = (&'a str, &'a [Self])>) -> Vec<Self> {
        let mut all = Vec::new();
        for (message, marks) in findings {
            let lead = marks.iter().position(|mark| mark.label == message).unwrap_or(0);
            for (index, mut mark) in marks.iter().cloned().enumerate() {
                if index == lead {
                    mark.label = message.into();
                }
                if !all.contains(&mark) {
                    all.push(mark);
                }
            }
        }
        all
    }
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
    /// Any other place of interest.
    Place,
}
