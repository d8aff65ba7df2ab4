//! Makes every choice that the options leave open.

use glam::IVec3;
use navbake_core::assemble::GRID_HEIGHT;
use navbake_core::grid::{Layout, Span};
use navbake_core::kernels::{Ball, Body, MAX_RADIUS};
use navbake_formats::append;
use navbake_formats::records::{self, LeapLimits, Settings};

use super::agents::{agents_of, bodies_of, round_sizes, step_warning};
use super::automatic::{automatic_size, coarseness_warning};
use super::limits::Limits;
use super::ranges::check_ranges;
use crate::input::{AgentSpec, BakeOptions, Level, Source};
use crate::report::{BakeError, Warning};
use crate::work::Tasks;

/// The largest half doorway, in voxels. Rooms grow back by two more, within the blocks next to their own.
const MAX_HALF_DOORWAY: f64 = MAX_RADIUS as f64 - 2.0;
/// In metres. With larger voxels, a wall cannot be told from a slope.
const LARGEST_FLOOR_PLAN_VOXEL: f64 = 0.6;

/// Options that were checked, with every choice made.
pub struct Plan {
    pub settings: Settings,
    pub layout: Layout,
    pub agents: Vec<AgentSpec>,
    /// One for each agent.
    pub bodies: Vec<Body>,
    /// Its radius is half a doorway.
    pub doorway: Ball,
    /// The finer voxel sizes that a warning may advise, coarsest first.
    pub finer_sizes: Vec<f64>,
    pub warnings: Vec<Warning>,
}

impl Plan {
    pub fn new(level: &Level, options: &BakeOptions, tasks: &Tasks) -> Result<Self, BakeError> {
        check_ranges(options)?;
        let size = match level.source {
            Source::Meshes { scale } => {
                let mut plan = Self::for_meshes(level, options, tasks)?;
                plan.settings.scale = scale;
                return Ok(plan);
            }
            Source::Voxels { size, .. } => size,
            Source::Grid { size: [width, depth], .. } => [width, GRID_HEIGHT as u32, depth],
        };
        Self::with_grid(1.0, Span::new(IVec3::ZERO, size.map(|side| side as i32).into()), Vec::new(), options)
    }

    fn for_meshes(level: &Level, options: &BakeOptions, tasks: &Tasks) -> Result<Self, BakeError> {
        let limits = Limits::of(level, options, tasks)?;
        let Limits { survey, corners, agents, .. } = &limits;
        let automatic = || automatic_size(survey.area, *corners, agents, |size| limits.fits(size));
        let size = options.voxel_size.unwrap_or_else(automatic);
        let bounds = limits.bounds_at(size);
        if let Some(excess) = survey.excess(bounds, size) {
            let voxel_size = round_sizes().find(|&larger| larger > size && limits.can_bake(larger));
            return Err(BakeError::TooLarge { excess, cause: survey.cause_of_excess(), voxel_size });
        }
        let mut plan = Self::with_grid(size, bounds, limits.finer_than(size), options)?;
        plan.warnings.extend(survey.warning(size));
        if options.voxel_size.is_none() {
            let of_agent = |agent| coarseness_warning(agent, agents, size, &plan.finer_sizes);
            plan.warnings.extend(agents.iter().filter_map(of_agent));
        }
        Ok(plan)
    }

    fn with_grid(
        voxel_size: f64,
        bounds: Span,
        finer_sizes: Vec<f64>,
        options: &BakeOptions,
    ) -> Result<Self, BakeError> {
        let agents = agents_of(options);
        let bodies = bodies_of(&agents, voxel_size)?;
        // A solid just outside the bounds can still take space within them.
        let extent = bounds.grown(bodies.iter().map(Body::influence_range).max().unwrap_or(0));
        let settings = Settings {
            voxel_size,
            scale: 1.0,
            bounds: bounds.corners(),
            extent: extent.corners(),
            doorway: stored_doorway(options),
            sector_size: options.sector_size,
            ..Settings::default()
        };
        let layout = Layout::new(&settings).ok_or(BakeError::MarginTooLarge)?;
        let mut warnings: Vec<_> = agents
            .iter()
            .zip(&bodies)
            .filter_map(|(agent, body)| step_warning(agent, body, &finer_sizes))
            .collect();
        let half_doorway = layout.length_in_voxels(options.doorway) / 2.0;
        if half_doorway > MAX_HALF_DOORWAY && options.doorway != BakeOptions::DEFAULT_DOORWAY {
            warnings.push(Warning::DoorwayTooWide { widest: 2.0 * MAX_HALF_DOORWAY * voxel_size });
        }
        let doorway = Ball::new(half_doorway.clamp(1.0, MAX_HALF_DOORWAY)).expect("the radius was clamped");
        Ok(Self { settings, layout, agents, bodies, doorway, finer_sizes, warnings })
    }

    /// The doorway in metres, if the user has set it.
    pub fn fixed_doorway(&self) -> Option<f32> {
        Some(self.settings.doorway).filter(|&metres| metres != BakeOptions::DEFAULT_DOORWAY)
    }

    /// Whether the voxels are fine enough to find rooms by their floors.
    pub fn has_floor_plan(&self) -> bool {
        self.settings.voxel_size <= LARGEST_FLOOR_PLAN_VOXEL
    }

    pub fn has_walkers(&self) -> bool {
        self.agents.iter().any(|agent| agent.height.is_some())
    }

    /// How far from a solid voxel any layer can differ from empty space.
    pub fn spread(&self) -> i32 {
        self.bodies.iter().map(Body::spread).fold(self.doorway.half_width(), i32::max)
    }

    /// The agents as a map stores them. Their names come first in its `text`.
    pub fn agent_records(&self, text: &mut Vec<u8>) -> Vec<records::Agent> {
        self.agents.iter().map(|agent| agent.record(append(text, agent.name.as_bytes()))).collect()
    }

    /// How far each agent leaps, as a map stores it. It is empty if none does.
    pub fn leap_limits(&self) -> Vec<LeapLimits> {
        let limits_of = |agent: &AgentSpec| match *agent {
            AgentSpec { height: Some(_), drop, climb, jump, .. } => LeapLimits { drop, climb, jump },
            _ => LeapLimits::default(),
        };
        let limits: Vec<_> = self.agents.iter().map(limits_of).collect();
        if limits.iter().all(|own| *own == LeapLimits::default()) { Vec::new() } else { limits }
    }
}

/// In a map, the default stands for a doorway that was not set. One that was set to it is the next `f32`.
fn stored_doorway(options: &BakeOptions) -> f32 {
    match options.fixed_doorway() {
        Some(BakeOptions::DEFAULT_DOORWAY) => BakeOptions::DEFAULT_DOORWAY.next_up(),
        _ => options.doorway,
    }
}
