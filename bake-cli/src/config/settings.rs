//! The keys that stand for the flags of `navbake bake`.

use std::num::NonZeroUsize;

use navbake_core::grid::VOXEL_SIZES;
use navbake_formats::MapTables;
use serde::Deserialize;

use super::rules::{Place, read_place};
use super::table::{Mistake, Table};
use crate::bake::{AgentSpec, BakeOptions, Start};
use crate::import::{ImportOptions, check_globs};

pub const KEYS: &[&str] = &[
    "voxel_size",
    "scale",
    "bounds",
    "agents",
    "colliders_only",
    "collider",
    "ignore",
    "obstacle",
    "door",
    "window",
    "nofloor",
    "navarea",
    "area",
    "navfrom",
    "navto",
    "navstart",
    "start",
    "doorway",
    "sector_size",
    "compress",
    "jobs",
];

const WALKER_KEYS: &[&str] = &["height", "step", "slope", "cell_width", "drop", "climb", "jump"];

/// How one level is read, baked and written.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    pub import: ImportOptions,
    pub bake: BakeOptions,
    pub compress: bool,
    pub jobs: Option<NonZeroUsize>,
}

impl Settings {
    /// Each key that the table has replaces the value here.
    pub(super) fn overridden_by(mut self, table: &Table) -> Result<Self, Mistake> {
        read_import(table, &mut self.import)?;
        read_bake(table, &mut self.bake)?;
        self.compress = table.get("compress", "true or false")?.unwrap_or(self.compress);
        self.jobs = table.get("jobs", "a number of threads, 1 or more")?.or(self.jobs);
        Ok(self)
    }
}

fn read_import(table: &Table, options: &mut ImportOptions) -> Result<(), Mistake> {
    let is_scale = |&scale: &f64| scale > 0.0 && scale.is_finite();
    options.scale =
        table.checked("scale", "metres per scene unit, above 0", is_scale)?.unwrap_or(options.scale);
    options.colliders_only = table.get("colliders_only", "true or false")?.unwrap_or(options.colliders_only);
    type List = fn(&mut ImportOptions) -> &mut Vec<String>;
    let lists: [(&str, List); 11] = [
        ("collider", |options| &mut options.collider),
        ("ignore", |options| &mut options.ignore),
        ("obstacle", |options| &mut options.obstacle),
        ("door", |options| &mut options.door),
        ("window", |options| &mut options.window),
        ("nofloor", |options| &mut options.nofloor),
        ("navarea", |options| &mut options.navarea),
        ("area", |options| &mut options.area),
        ("navfrom", |options| &mut options.navfrom),
        ("navto", |options| &mut options.navto),
        ("navstart", |options| &mut options.navstart),
    ];
    for (key, list) in lists {
        if let Some(globs) = table.names(key)? {
            *list(options) = globs;
            check_globs(options).map_err(|problem| table.mistake_at(key, problem.to_string()))?;
        }
    }
    Ok(())
}

/// As the flag has them, or as two points.
#[derive(Deserialize, Clone, Copy)]
#[serde(untagged)]
enum Bounds {
    Flat([f64; 6]),
    Corners([[f64; 3]; 2]),
}

impl Bounds {
    fn corners(self) -> [[f64; 3]; 2] {
        match self {
            Self::Flat([x, y, z, u, v, w]) => [[x, y, z], [u, v, w]],
            Self::Corners(corners) => corners,
        }
    }

    fn is_valid(&self) -> bool {
        let [min, max] = self.corners();
        min.into_iter().zip(max).all(|(min, max)| min < max && (max - min).is_finite())
    }
}

fn read_bake(table: &Table, options: &mut BakeOptions) -> Result<(), Mistake> {
    let size =
        table.checked("voxel_size", "a number of metres, such as 0.1", |size| VOXEL_SIZES.contains(size))?;
    options.voxel_size = size.or(options.voxel_size);
    let expected = "a least corner and then a greater one, [[x, y, z], [x, y, z]]";
    options.bounds =
        table.checked("bounds", expected, Bounds::is_valid)?.map(Bounds::corners).or(options.bounds);
    if let Some(metres) = table.length("doorway")? {
        *options = options.clone().doorway(metres);
    }
    options.sector_size = table.length("sector_size")?.unwrap_or(options.sector_size);
    match read_place(table, "start")? {
        Some(Place::At(point)) => options.start = Some(Start::Point(point)),
        Some(Place::Named(name)) => options.start = Some(Start::Marker(name)),
        Some(Place::Main) | None => {}
    }
    if let Some(agents) = table.table("agents", "[agents.NAME]")? {
        options.agents = read_agents(&agents)?;
    }
    Ok(())
}

fn read_agents(table: &Table) -> Result<Vec<AgentSpec>, Mistake> {
    let mut agents = Vec::new();
    for name in table.keys() {
        if name.is_empty() || agents.len() == MapTables::MAX_AGENTS {
            let message =
                format!("each agent needs a name, and a map holds at most {}", MapTables::MAX_AGENTS);
            return Err(table.mistake_at(name, message));
        }
        if let Some(agent) = table.table(name, "[agents.NAME]")? {
            agents.push(read_agent(name, &agent)?);
        }
    }
    Ok(agents)
}

fn read_agent(name: &str, table: &Table) -> Result<AgentSpec, Mistake> {
    table.allow(&[&["radius"], WALKER_KEYS])?;
    let distance =
        |key| table.checked(key, "a number of metres, 0 or more", |at| (0.0..f32::INFINITY).contains(at));
    let radius = distance("radius")?;
    let radius =
        radius.ok_or_else(|| table.mistake(format!("agent {name:?} has no radius; add radius = 0.3")))?;
    let mut walker = match (table.length("height")?, distance("step")?) {
        (Some(height), Some(step)) if step <= height / 2.0 => AgentSpec::walker(name, radius, height, step),
        (Some(_), Some(_)) => return Err(table.mistake_at("step", "step must be at most half of height")),
        _ if WALKER_KEYS.iter().any(|key| table.has(key)) => {
            return Err(
                table.mistake(format!("a walker needs both height and step; give agent {name:?} both"))
            );
        }
        _ => return Ok(AgentSpec::flyer(name, radius)),
    };
    let slope = table.checked("slope", "degrees, from 0 to 90", |slope| (0.0..=90.0).contains(slope))?;
    let cell_width = table
        .checked("cell_width", "a whole number of voxels, from 1 to 64", |width| (1..=64).contains(width))?;
    walker.slope = slope.unwrap_or(walker.slope);
    walker.cell_width = cell_width.unwrap_or(walker.cell_width);
    for (key, limit) in [("drop", &mut walker.drop), ("climb", &mut walker.climb), ("jump", &mut walker.jump)]
    {
        let given = table
            .checked(key, "a number of metres, from 0 to 100", |metres| (0.0..=100.0).contains(metres))?;
        *limit = given.unwrap_or(*limit);
    }
    Ok(walker)
}
