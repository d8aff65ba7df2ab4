//! Tells at which voxel sizes a level can be baked.

use glam::DVec3;
use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_core::kernels::{MAX_OBSTACLE_BLOCKS, MAX_RADIUS};

use super::agents::{agents_of, holds_all};
use super::automatic::graded_sizes;
use super::survey::{Corners, Survey, corners_of, tagged_bounds};
use crate::input::{AgentSpec, BakeOptions, Level};
use crate::report::BakeError;
use crate::work::Tasks;

/// The most blocks that the box around one sector volume may overlap.
pub const MAX_SECTOR_BLOCKS: u64 = 1 << 20;

/// A level of meshes with its bounds and agents, at no voxel size yet.
pub struct Limits<'a> {
    level: &'a Level<'a>,
    pub survey: Survey<'a>,
    /// The given bounds, or else the box around the level.
    pub corners: Corners,
    has_bounds: bool,
    pub agents: Vec<AgentSpec>,
}

impl<'a> Limits<'a> {
    pub fn of(level: &'a Level<'a>, options: &BakeOptions, tasks: &Tasks) -> Result<Self, BakeError> {
        let given = options.bounds.map(|corners| corners.map(DVec3::from)).or_else(|| tagged_bounds(level));
        let survey = Survey::of(level, given, tasks)?;
        let corners = given.or(survey.corners).ok_or(BakeError::EmptyScene)?;
        Ok(Self { level, survey, corners, has_bounds: given.is_some(), agents: agents_of(options) })
    }

    pub fn bounds_at(&self, size: f64) -> Span {
        if self.has_bounds {
            return to_voxels(self.corners, size);
        }
        let radius = self.agents.iter().map(|agent| f64::from(agent.radius)).fold(0.0, f64::max);
        with_room_to_fly(self.corners, size, radius)
    }

    /// Whether the agents and the grid are within their limits.
    pub fn fits(&self, size: f64) -> bool {
        holds_all(&self.agents, size) && self.survey.excess(self.bounds_at(size), size).is_none()
    }

    /// Whether each tagged node is within its limit too, so that the size can be advised.
    pub fn can_bake(&self, size: f64) -> bool {
        let Level { obstacles, areas, sectors, .. } = self.level;
        let poses = obstacles.iter().flat_map(|obstacle| [&obstacle.closed, &obstacle.open]);
        let volumes = areas.iter().filter(|area| !area.is_floor).map(|area| &area.part);
        let blocks = |[min, max]: Corners| {
            let extent = self.bounds_at(size).grown(MAX_RADIUS);
            Span::around(min / size, max / size).intersection(extent).blocks().volume()
        };
        self.fits(size)
            && poses.chain(volumes).filter_map(corners_of).all(|node| blocks(node) <= MAX_OBSTACLE_BLOCKS)
            && sectors.iter().filter_map(corners_of).all(|node| blocks(node) <= MAX_SECTOR_BLOCKS)
    }

    /// The sizes under this one that can be advised, coarsest first.
    pub fn finer_than(&self, size: f64) -> Vec<f64> {
        let finer = graded_sizes().rev().filter(|&finer| finer < size);
        finer.take_while(|&finer| self.can_bake(finer)).collect()
    }
}

/// Rounds outwards, except that 0.3 / 0.1 counts as 3.
fn to_voxels([min, max]: Corners, size: f64) -> Span {
    let (min, max) = (min / size, max / size);
    let slack = |corner: DVec3| corner.abs() * f64::from(f32::EPSILON);
    let min = (min + slack(min)).floor();
    let max = (max - slack(max)).ceil().max(min + 1.0);
    Span::from_corners([min, max].map(|corner| corner.as_ivec3().into()))
}

/// Adds the width of the largest agent and 2 m on each side, and rounds outwards to whole blocks.
fn with_room_to_fly([min, max]: Corners, size: f64, radius: f64) -> Span {
    // With unusual voxels, 2 m would be next to nothing or most of the grid.
    let room = 2.0 * radius + 2.0f64.clamp(8.0 * size, 64.0 * size);
    let voxels = to_voxels([min - room, max + room], size);
    if voxels.is_empty() { voxels } else { voxels.blocks().scaled(BLOCK_SHIFT) }
}
