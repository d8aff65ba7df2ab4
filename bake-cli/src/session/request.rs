//! What a line of a script can ask.

use std::num::NonZeroU32;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer};

use super::lookup::Point;
use super::permits::CostTable;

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
    Cover(CoverQuery),
    Bot(BotKeys),
    Tick(Ticks),
    Add(Placing),
    Carve(Placing),
    Traversal(TraversalKeys),
    Switch { id: String, on: bool },
    Move(Moving),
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
    pub to: Option<Point>,
    /// In place of `to`.
    pub to_any: Option<Vec<Point>>,
    pub agent: Option<String>,
    #[serde(default)]
    pub may_open: Vec<String>,
    #[serde(default)]
    pub costs: CostTable,
    #[serde(default)]
    pub may_use: Vec<String>,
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
    pub shortest: bool,
    #[serde(default)]
    pub back_off: Length,
    #[serde(default)]
    pub turn_radius: Length,
    #[serde(default)]
    pub preferred_height: Length,
    #[serde(default)]
    pub wall_distance: Length,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FieldQuery {
    /// Keeps the field for bots to follow.
    pub id: Option<String>,
    pub sources: Vec<Point>,
    #[serde(default)]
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
    #[serde(default)]
    pub close_in: bool,
    pub close_in_distance: Option<Length>,
    #[serde(default)]
    pub costs: CostTable,
    #[serde(default)]
    pub may_use: Vec<String>,
    #[serde(default)]
    pub outward: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CoverQuery {
    pub from: Point,
    /// Its eye.
    pub threat: Point,
    pub within: Length,
    pub count: Option<usize>,
    pub spacing: Option<Length>,
    pub height: Option<Length>,
    pub agent: Option<String>,
    #[serde(default)]
    pub may_open: Vec<String>,
    #[serde(default)]
    pub costs: CostTable,
    #[serde(default)]
    pub may_use: Vec<String>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Steps,
    #[serde(alias = "meters")]
    Metres,
}

/// A key that is left out keeps its value.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BotKeys {
    pub id: String,
    pub at: Option<Point>,
    pub velocity: Option<[f32; 3]>,
    /// Null takes the target away.
    #[serde(default, deserialize_with = "given")]
    pub target: Option<Option<BotTarget>>,
    pub agent: Option<String>,
    pub motion: Option<Motion>,
    pub speed: Option<f32>,
    pub acceleration: Option<f32>,
    pub turn_rate: Option<f32>,
    pub radius: Option<f32>,
    pub priority: Option<Priority>,
    pub may_open: Option<Vec<String>>,
    pub costs: Option<CostTable>,
    pub may_use: Option<Vec<String>>,
    pub close_in: Option<bool>,
    pub arrive_distance: Option<Length>,
    pub max_nodes: Option<u32>,
}

/// Tells a key that is null from one that is left out.
fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(value: D) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = r#"a target is [x, y, z], a marker's name, {"bot": ID}, {"field": ID} or null"#
)]
pub enum BotTarget {
    Point(Point),
    Bot { bot: String },
    Field { field: String },
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Motion {
    Crowd,
    Physics,
    Unsteered,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Low,
    Normal,
    High,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ticks {
    /// Of each.
    pub seconds: f64,
    pub count: Option<u32>,
    /// The nodes that searches share in each.
    pub budget: Option<u32>,
    /// Opens each door that a bot waits at.
    #[serde(default)]
    pub open_doors: bool,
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
    /// Makes the shape a part of this area, and not solid.
    pub area: Option<String>,
    #[serde(flatten)]
    pub shape: Shapes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TraversalKeys {
    /// Also its name.
    pub id: String,
    /// By default the id.
    pub kind: Option<String>,
    pub from: Point,
    pub to: Point,
    pub cost: Option<Length>,
    #[serde(default)]
    pub both_ways: bool,
    #[serde(default)]
    pub agents: Vec<String>,
}

/// A shape has a position and a rotation, and a traversal has ends. What is left out stays.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Moving {
    pub id: String,
    pub position: Option<Point>,
    pub rotation: Option<[f32; 4]>,
    pub from: Option<Point>,
    pub to: Option<Point>,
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
    #[serde(default)]
    pub costs: CostTable,
    #[serde(default)]
    pub may_use: Vec<String>,
    pub within: Option<Length>,
    pub sector: Option<String>,
    pub seed: u64,
}
