//! The flags that say how a scene is read and baked.

use crate::bake::{AgentSpec, BakeOptions, Start};
use crate::import::ImportOptions;
use crate::text::numbers;

#[derive(clap::Args, Debug, Clone, Default)]
pub struct SceneFlags {
    /// The edge of a voxel in metres [default: chosen to suit the scene and its walkers]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    voxel_size: Option<f64>,
    /// Metres per scene unit, such as 0.01 for centimetres [default: 1]
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    scale: Option<f64>,
    /// The least and greatest corner to bake [default: the scene and room to fly around it]
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<6>)]
    bounds: Option<[f64; 6]>,
    /// A flying agent; repeat for more [default: default:0]
    #[arg(long, value_name = "NAME:RADIUS", value_parser = flyer)]
    flyer: Vec<AgentSpec>,
    /// A walking agent, in metres; repeat for more
    #[arg(long, value_name = "NAME:RADIUS:HEIGHT:STEP", value_parser = walker)]
    walker: Vec<AgentSpec>,
    /// The steepest ground that each --walker walks on [default: 45]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, requires = "walker")]
    slope: Option<f32>,
    /// The width of each --walker's cells, which distance fields count [default: 1]
    #[arg(long, value_name = "VOXELS", requires = "walker")]
    cell_width: Option<u32>,
    /// Find the ledges that each --walker can drop off, by up to this far [default: 0]
    #[arg(long, value_name = "M", allow_hyphen_values = true, requires = "walker")]
    drop: Option<f32>,
    /// Find the ledges that each --walker can climb onto, up to this high [default: 0]
    #[arg(long, value_name = "M", allow_hyphen_values = true, requires = "walker")]
    climb: Option<f32>,
    /// Find the gaps that each --walker can jump, up to this wide from edge to edge [default: 0]
    #[arg(long, value_name = "M", allow_hyphen_values = true, requires = "walker")]
    jump: Option<f32>,
    /// Leave out the nodes with these names
    #[arg(long, value_name = "GLOB")]
    ignore: Vec<String>,
    /// Bake the physics colliders, and leave out the meshes that are only drawn
    #[arg(long)]
    colliders_only: bool,
    /// Count these meshes as colliders, as in 'UCX_*'
    #[arg(long, value_name = "GLOB")]
    collider: Vec<String>,
    /// Make these nodes props, which can move in play
    #[arg(long, value_name = "GLOB")]
    obstacle: Vec<String>,
    /// Make these nodes doors
    #[arg(long, value_name = "GLOB")]
    door: Vec<String>,
    /// Make these nodes windows
    #[arg(long, value_name = "GLOB")]
    window: Vec<String>,
    /// Keep walkers from standing on these nodes, which stay solid
    #[arg(long, value_name = "GLOB")]
    nofloor: Vec<String>,
    /// Make these nodes volumes of the areas that they are named for
    #[arg(long, value_name = "GLOB")]
    navarea: Vec<String>,
    /// Make the ground on these nodes belong to an area
    #[arg(long, value_name = "AREA:GLOB")]
    area: Vec<String>,
    /// Make these empties the starts of traversals, as in '*_bottom'
    #[arg(long, value_name = "GLOB")]
    navfrom: Vec<String>,
    /// Make these empties their ends, as in '*_top'
    #[arg(long, value_name = "GLOB")]
    navto: Vec<String>,
    /// Make these markers places where play starts
    #[arg(long, value_name = "GLOB")]
    navstart: Vec<String>,
    /// Where play starts: X,Y,Z or a marker's name [default: the navstart markers, or found from the level]
    #[arg(long, value_name = "P", allow_hyphen_values = true, value_parser = start)]
    start: Option<Start>,
    /// Only openings up to this wide separate rooms [default: 1.2, and wider ones between larger rooms]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    doorway: Option<f32>,
    /// Open space is cut into sectors up to this wide [default: 24]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    sector_size: Option<f32>,
}

impl SceneFlags {
    pub fn import_options(&self) -> ImportOptions {
        let Self { ignore, obstacle, door, window, nofloor, navarea, area, navfrom, navto, navstart, .. } =
            self.clone();
        ImportOptions {
            scale: self.scale.unwrap_or(1.0),
            ignore,
            obstacle,
            door,
            window,
            nofloor,
            navarea,
            area,
            navfrom,
            navto,
            navstart,
            collider: self.collider.clone(),
            colliders_only: self.colliders_only,
        }
    }

    pub fn bake_options(&self) -> BakeOptions {
        let mut options =
            BakeOptions::new().sector_size(self.sector_size.unwrap_or(BakeOptions::DEFAULT_SECTOR_SIZE));
        if let Some(metres) = self.doorway {
            options = options.doorway(metres);
        }
        options.voxel_size = self.voxel_size;
        options.bounds = self.bounds.map(|[x, y, z, u, v, w]| [[x, y, z], [u, v, w]]);
        options.start = self.start.clone();
        options.agents = self.flyer.clone();
        for walker in &self.walker {
            let slope = self.slope.unwrap_or(walker.slope);
            let cell_width = self.cell_width.unwrap_or(walker.cell_width);
            let [drop, climb, jump] = [self.drop, self.climb, self.jump].map(Option::unwrap_or_default);
            options
                .agents
                .push(walker.clone().slope(slope).cell_width(cell_width).drop(drop).climb(climb).jump(jump));
        }
        options
    }
}

fn start(text: &str) -> Result<Start, &'static str> {
    match numbers::<3>(text) {
        Ok(point) => Ok(Start::Point(point.map(|at| at as f32))),
        Err(_) if text.is_empty() => Err("expected X,Y,Z or a marker's name"),
        Err(_) => Ok(Start::Marker(text.to_owned())),
    }
}

fn walker(text: &str) -> Result<AgentSpec, &'static str> {
    let parts = text.split_once(':').and_then(|(name, rest)| {
        let lengths: Vec<f32> =
            rest.split(':').map(|part| part.trim().parse().ok()).collect::<Option<_>>()?;
        Some((name, lengths.try_into().ok()?))
    });
    parts
        .map(|(name, [radius, height, step]): (_, [f32; 3])| {
            AgentSpec::walker(name.trim(), radius, height, step)
        })
        .ok_or("expected a name, then a radius, a height and a step in metres, such as guard:0.3:1.8:0.4")
}

fn flyer(text: &str) -> Result<AgentSpec, &'static str> {
    let parts = text.split_once(':').and_then(|(name, radius)| Some((name, radius.trim().parse().ok()?)));
    parts
        .map(|(name, radius)| AgentSpec::flyer(name.trim(), radius))
        .ok_or("expected a name and a radius in metres, such as drone:0.3")
}
