//! The shape of an agent, in voxels.

use glam::IVec3;
use navbake_formats::records;

use super::ball::Ball;
use super::slope::{SLOPE_RISE, SLOPE_RUN, squared_tangent};
use crate::grid::{MARGIN, Span};

/// The tallest walker, in voxels.
pub const MAX_HEIGHT: i32 = 256;
/// The highest step, in voxels: three of them then fit in one word.
pub const MAX_STEP: i32 = 20;
/// The widest square of a walker's lattice, in voxels.
pub const MAX_CELL: u32 = 64;

/// What solids take space from.
#[derive(Debug, Clone)]
pub struct Body {
    /// A flyer's ball, or one disc of a walker's cylinder.
    pub ball: Ball,
    /// `None` for a flyer.
    pub gait: Option<Gait>,
}

/// How a walker meets the ground.
#[derive(Debug, Clone, Copy)]
pub struct Gait {
    /// The most that the floor rises or falls from one column to the next.
    pub step: i32,
    /// How many voxels of a column the walker can touch, with its feet anywhere in the lowest.
    pub height: i32,
    /// The width of a square of its lattice.
    pub cell: i32,
    /// The square of the steepest gradient. `None` for no limit.
    pub steepest: Option<f64>,
}

impl Body {
    /// `None` if a measure is out of range.
    pub fn new(agent: &records::Agent, voxel_size: f64) -> Option<Self> {
        let voxels = |metres: f32| f64::from(metres) * voxel_size.recip();
        if agent.height == 0.0 {
            return Some(Self { ball: Ball::new(voxels(agent.radius))?, gait: None });
        }
        // As for the radius, the margin of surfaces pays for 0.3 / 0.1 being a hair off 3.
        let height = (voxels(agent.height) - MARGIN / 2.0).ceil();
        let step = (voxels(agent.step) + MARGIN / 2.0).floor();
        let valid = (0.0..=MAX_HEIGHT.into()).contains(&height)
            && (0.0..=MAX_STEP.into()).contains(&step)
            && (0.0..=agent.height / 2.0).contains(&agent.step)
            && (0.0..=90.0).contains(&agent.slope)
            && (1..=MAX_CELL).contains(&agent.cell);
        if !valid {
            return None;
        }
        let gait = Gait {
            step: step as i32,
            height: height as i32 + 1,
            cell: agent.cell as i32,
            steepest: (agent.slope < 90.0).then(|| squared_tangent(agent.slope.into())),
        };
        Some(Self { ball: Ball::new(voxels(agent.radius))?.flattened(), gait: Some(gait) })
    }

    /// How far below and how far above itself, on each axis, a solid voxel changes the free space.
    #[inline]
    fn influence(&self) -> [IVec3; 2] {
        let radius = self.ball.half_width();
        let Some(gait) = self.gait else { return [IVec3::splat(radius); 2] };
        let around = IVec3::splat(radius.max(SLOPE_RUN));
        [around.with_y(gait.height.max(SLOPE_RISE + 1)), around.with_y(gait.step + SLOPE_RISE + 1)]
    }

    /// The farthest that a solid voxel changes the free space, along any axis.
    #[inline]
    pub fn influence_range(&self) -> i32 {
        let [below, above] = self.influence();
        below.max(above).max_element()
    }

    /// The farthest from a solid voxel that the free space differs from that of an empty block.
    pub fn spread(&self) -> i32 {
        self.gait.map_or(self.ball.half_width(), |gait| gait.step + 1)
    }

    /// The free space that these solid voxels can change.
    #[inline]
    pub fn affected_by(&self, solids: Span) -> Span {
        let [below, above] = self.influence();
        Span::new(solids.min - below, solids.max + above)
    }

    /// The solid voxels that can change this free space.
    #[inline]
    pub fn affecting(&self, free: Span) -> Span {
        let [below, above] = self.influence();
        Span::new(free.min - above, free.max + below)
    }
}
