//! What a line of a script can ask.

use std::num::NonZeroU32;
use std::path::PathBuf;

use serde::Deserialize;

use super::lookup::Point;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields, expecting = "an object with an \"op\"")]
pub enum Request {
    Path(PathQuery),
    Clear { id: String },
    Sight { from: Point, to: Point, agent: Option<String> },
    Ray { from: Point, to: Point },
    Free { at: Point, agent: Option<String> },
    Nearest { at: Point, agent: Option<String>, within: Option<Length> },
    Floor { at: Point, agent: Option<String> },
    Slide { from: Point, to: Point, agent: Option<String> },
    Wall { at: Point, agent: Option<String>, within: Option<Length> },
    Reachable(Trip),
    Sector { at: Point },
    Neighbours { sector: String, agent: Option<String> },
    Route(Trip),
    Random(RandomQuery),
    WouldCut(CutQuery),
    Field(FieldQuery),
    Add(Placing),
    Carve(Placing),
    Move { id: String, position: Option<Point>, rotation: Option<[f32; 4]> },
    Remove { id: String },
    Door { name: String, open: bool },
    Batch { changes: Vec<Request> },
    Save { file: PathBuf },
    Restore { file: PathBuf },
}

/// Metres, 0 or more.
#[derive(Deserialize, Clone, Copy, Default)]
#[serde(try_from = "f32")]
pub struct Length(pub f32);

impl TryFrom<f32> for Length {
    type Error = String;

    fn try_from(metres: f32) -> Result<Self, String> {
        (0.0..f32::INFINITY)
            .contains(&metres)
            .then_some(Self(metres))
            .ok_or(format!("a length must be 0 or more, not {metres}"))
    }
}

/// What every question about getting from one point to another has.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trip {
    pub from: Point,
    pub to: Point,
    pub agent: Option<String>,
    #[serde(default)]
    pub may_open: Vec<String>,
    pub snap: Option<Length>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PathQuery {
    #[serde(flatten)]
    pub trip: Trip,
    /// Keeps the path for `clear`.
    pub id: Option<String>,
    pub slice: Option<NonZeroU32>,
    pub max_nodes: Option<u32>,
    #[serde(default)]
    pub closest: bool,
    #[serde(default)]
    pub corners: bool,
    #[serde(default)]
    pub back_off: Length,
    #[serde(default)]
    pub turn_radius: Length,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FieldQuery {
    pub sources: Vec<Point>,
    pub at: Vec<Point>,
    pub metric: Metric,
    pub limit: Option<Length>,
    pub agent: Option<String>,
    /// 4 or 8.
    pub neighbours: Option<u32>,
    #[serde(default)]
    pub may_open: Vec<String>,
    /// Asks for the way from the nearest source to this point.
    pub route_to: Option<Point>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Steps,
    #[serde(alias = "meters")]
    Metres,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CutQuery {
    #[serde(flatten)]
    pub trip: Trip,
    #[serde(flatten)]
    pub shape: Shapes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placing {
    pub id: String,
    #[serde(flatten)]
    pub shape: Shapes,
}

/// Exactly one must be given.
#[derive(Deserialize)]
pub struct Shapes {
    #[serde(rename = "box")]
    pub cuboid: Option<Cuboid>,
    pub sphere: Option<Sphere>,
    pub capsule: Option<Capsule>,
    pub mesh: Option<Mesh>,
    pub copy: Option<Copied>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cuboid {
    pub center: Point,
    pub size: [f32; 3],
    pub rotation: Option<[f32; 4]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sphere {
    pub center: Point,
    pub radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Capsule {
    pub center: Point,
    pub radius: f32,
    pub length: f32,
    pub rotation: Option<[f32; 4]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mesh {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub position: Option<Point>,
    pub rotation: Option<[f32; 4]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Copied {
    pub of: String,
    pub position: Option<Point>,
    pub rotation: Option<[f32; 4]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RandomQuery {
    pub from: Point,
    pub agent: Option<String>,
    #[serde(default)]
    pub may_open: Vec<String>,
    pub within: Option<Length>,
    pub sector: Option<String>,
    pub seed: u64,
}
