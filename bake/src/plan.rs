//! Settles the voxel size, the bounds and the agents before anything large is allocated.

use glam::{DVec3, IVec3};
use navbake_core::grid::{BLOCK_SHIFT, Layout, Span, VOXEL_SIZES};
use navbake_core::kernels::{Ball, Body, MAX_CELL, MAX_HEIGHT, MAX_RADIUS, MAX_STEP};
use navbake_formats::MapTables;
use navbake_formats::records::Settings;

use super::limits::{self, Survey};
use super::{AgentSpec, BakeError, BakeOptions};
use crate::scene::Scene;

/// Options that were checked, with every choice made.
pub struct Plan {
    pub settings: Settings,
    pub layout: Layout,
    pub agents: Vec<AgentSpec>,
    /// One for each agent.
    pub bodies: Vec<Body>,
    /// Half a doorway.
    pub doorway: Ball,
    pub warnings: Vec<String>,
}

/// The largest half doorway, in voxels. Rooms grow back by two more, within the blocks next to their own.
const MAX_HALF_DOORWAY: f64 = MAX_RADIUS as f64 - 2.0;
/// An automatic voxel size gives at most about this many solid voxels.
const AUTOMATIC_VOXELS: f64 = 8e6;

impl Plan {
    pub fn for_scene(scene: &Scene, options: &BakeOptions) -> Result<Self, BakeError> {
        let agents = checked(options)?;
        let given =
            options.bounds.map(|corners| corners.map(DVec3::from)).or_else(|| limits::tagged_bounds(scene));
        let survey = Survey::of(scene, given);
        let corners = given.or(survey.corners).ok_or(BakeError::EmptyScene)?;
        let radius = agents.iter().map(|agent| f64::from(agent.radius)).fold(0.0, f64::max);
        let bounds_at = |size: f64| match given {
            Some(corners) => to_voxels(corners, size),
            None => room_around(corners, size, radius),
        };
        let fits = |size: f64| {
            agents.iter().all(|agent| body(agent, size).is_ok())
                && survey.excess(bounds_at(size), size).is_none()
        };
        let size = options.voxel_size.unwrap_or_else(|| automatic_size(&survey, corners, fits));
        if let Some(excess) = survey.excess(bounds_at(size), size) {
            let enough = round_sizes().find(|&larger| larger > size && fits(larger));
            return Err(BakeError::TooLarge { excess, advice: survey.advice(enough) });
        }
        let mut plan = Self::new(size, bounds_at(size), agents, options)?;
        plan.settings.scale = scene.scale.unwrap_or(1.0);
        plan.warnings.extend(survey.warnings(size));
        Ok(plan)
    }

    /// For a map that comes as voxels of one metre.
    pub fn for_voxels(size: [u32; 3], options: &BakeOptions) -> Result<Self, BakeError> {
        if options.voxel_size.is_some_and(|size| size != 1.0) {
            return Err(BakeError::FixedByFormat("--voxel-size"));
        }
        if options.bounds.is_some() {
            return Err(BakeError::FixedByFormat("--bounds"));
        }
        Self::new(
            1.0,
            Span::new(IVec3::ZERO, size.map(|side| side as i32).into()),
            checked(options)?,
            options,
        )
    }

    fn new(
        voxel_size: f64,
        bounds: Span,
        agents: Vec<AgentSpec>,
        options: &BakeOptions,
    ) -> Result<Self, BakeError> {
        let bodies = agents.iter().map(|agent| body(agent, voxel_size)).collect::<Result<Vec<_>, _>>()?;
        let extent = bounds.grown(bodies.iter().map(Body::influence_range).max().unwrap_or(0));
        let BakeOptions { doorway, sector_size, .. } = *options;
        let (bounds, extent) = (bounds.corners(), extent.corners());
        let settings =
            Settings { voxel_size, scale: 1.0, bounds, extent, doorway, sector_size, ..Settings::default() };
        let layout = Layout::new(&settings).ok_or_else(|| BakeError::TooLarge {
            excess: "the grid is past the limits".into(),
            advice: "give a smaller level".into(),
        })?;
        let half_doorway = layout.length_in_voxels(doorway) / 2.0;
        let mut warnings: Vec<_> =
            agents.iter().zip(&bodies).filter_map(|(agent, body)| step_warning(agent, body)).collect();
        if half_doorway > MAX_HALF_DOORWAY && doorway != BakeOptions::DEFAULT_DOORWAY {
            let widest = 2.0 * MAX_HALF_DOORWAY * voxel_size;
            warnings.push(format!("at this voxel size the widest doorway is {widest:.2} m; using that"));
        }
        let doorway = Ball::new(half_doorway.clamp(1.0, MAX_HALF_DOORWAY)).expect("the radius was clamped");
        Ok(Self { settings, layout, agents, bodies, doorway, warnings })
    }

    /// How far from itself a solid voxel can change any layer. For a tall walker that is over a block.
    pub fn reach(&self) -> i32 {
        self.bodies.iter().map(Body::influence_range).fold(self.doorway.half_width(), i32::max)
    }

    /// How far from a solid voxel any layer can differ from empty space.
    pub fn spread(&self) -> i32 {
        self.bodies.iter().map(Body::spread).fold(self.doorway.half_width(), i32::max)
    }
}

/// Each length of an agent, with its name and its limit in voxels.
fn measures(agent: &AgentSpec) -> impl Iterator<Item = (&'static str, f64, i32)> {
    let walking = agent.height.map(|height| [("height", height, MAX_HEIGHT), ("step", agent.step, MAX_STEP)]);
    let all = [("radius", agent.radius, MAX_RADIUS)].into_iter().chain(walking.into_iter().flatten());
    all.map(|(name, metres, limit)| (name, metres.into(), limit))
}

fn body(agent: &AgentSpec, voxel_size: f64) -> Result<Body, BakeError> {
    let body_at = |size| Body::new(&agent.record([0; 2]), size);
    body_at(voxel_size).ok_or_else(|| {
        let share = |&(_, metres, limit): &(_, f64, i32)| metres / f64::from(limit);
        let worst = measures(agent).max_by(|a, b| share(a).total_cmp(&share(b)));
        let (measure, metres, limit) = worst.expect("every agent has a radius");
        let size = round_sizes().find(|&size| body_at(size).is_some()).unwrap_or(f64::MAX);
        let voxels = (metres / voxel_size - 1e-3).ceil();
        BakeError::AgentTooLarge { name: agent.name.clone(), measure, voxels, limit, size }
    })
}

fn step_warning(agent: &AgentSpec, body: &Body) -> Option<String> {
    body.gait.filter(|gait| gait.step == 0 && agent.step > 0.0).map(|_| {
        let name = &agent.name;
        format!("the step of {name:?} is less than a voxel, so it climbs nothing; lower --voxel-size")
    })
}

/// Checks each value, and returns the agents.
fn checked(options: &BakeOptions) -> Result<Vec<AgentSpec>, BakeError> {
    let require = |ok: bool, flag, expected, found: &dyn std::fmt::Debug| match ok {
        true => Ok(()),
        false => Err(BakeError::BadValue { flag, expected, found: format!("{found:?}") }),
    };
    if let Some(size) = options.voxel_size {
        require(VOXEL_SIZES.contains(&size), "--voxel-size", "from 0.000001 to 1000000 metres", &size)?;
    }
    if let Some([min, max]) = options.bounds.map(|corners| corners.map(DVec3::from)) {
        let ok = min.is_finite() && max.is_finite() && min.cmplt(max).all();
        require(ok, "--bounds", "a least corner and then a greater one", &[min.to_array(), max.to_array()])?;
    }
    for (flag, length) in [("--doorway", options.doorway), ("--sector-size", options.sector_size)] {
        require(length > 0.0 && length.is_finite(), flag, "a positive length", &length)?;
    }
    for (index, AgentSpec { name, radius, height, step, slope, cell_width }) in
        options.agents.iter().enumerate()
    {
        require((0.0..f32::INFINITY).contains(radius), "an agent's radius", "0 or more", radius)?;
        if let Some(height) = height {
            require(*height > 0.0 && height.is_finite(), "a walker's height", "a positive length", height)?;
            require(
                (0.0..=height / 2.0).contains(step),
                "a walker's step",
                "from 0 to half its height",
                step,
            )?;
            require((0.0..=90.0).contains(slope), "a walker's slope", "from 0 to 90 degrees", slope)?;
            let ok = (1..=MAX_CELL).contains(cell_width);
            require(ok, "a walker's cell width", "from 1 to 64 voxels", cell_width)?;
        }
        require(!name.is_empty(), "an agent's name", "some text", name)?;
        if options.agents[..index].iter().any(|other| other.name == *name) {
            return Err(BakeError::DuplicateAgent(name.clone()));
        }
    }
    match options.agents.len() {
        0 => Ok(vec![AgentSpec::flyer("default", 0.0)]),
        found if found > MapTables::MAX_AGENTS => {
            Err(BakeError::TooManyAgents { found, limit: MapTables::MAX_AGENTS })
        }
        _ => Ok(options.agents.clone()),
    }
}

/// 0.001, 0.0025, 0.005, 0.01 and so on.
fn round_sizes() -> impl Iterator<Item = f64> {
    (0..9).flat_map(|power| [10, 25, 50].map(|digits| (digits * 10u64.pow(power)) as f64 / 1e4))
}

/// 0.1 m suits most levels. Small scenes get finer voxels and large ones coarser.
fn automatic_size(survey: &Survey, [min, max]: [DVec3; 2], fits: impl Fn(f64) -> bool) -> f64 {
    let finest = ((max - min).max_element() / 64.0).min(0.1);
    let suits = |&size: &f64| size >= finest && survey.area / (size * size) <= AUTOMATIC_VOXELS && fits(size);
    round_sizes().find(suits).unwrap_or(0.1)
}

/// Rounds outwards, except that 0.3 / 0.1 counts as 3.
fn to_voxels([min, max]: [DVec3; 2], size: f64) -> Span {
    let (min, max) = (min / size, max / size);
    let slack = |corner: DVec3| corner.abs() * f64::from(f32::EPSILON);
    let min = (min + slack(min)).floor();
    Span::from_corners([min, (max - slack(max)).ceil().max(min + 1.0)].map(|corner| corner.as_ivec3().into()))
}

fn room_around([min, max]: [DVec3; 2], size: f64, radius: f64) -> Span {
    let room = 2.0 * radius + 2.0f64.clamp(8.0 * size, 64.0 * size);
    let voxels = to_voxels([min - room, max + room], size);
    if voxels.is_empty() { voxels } else { voxels.blocks().scaled(BLOCK_SHIFT) }
}
