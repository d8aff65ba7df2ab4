//! The shape of an agent, in voxels.

use glam::IVec3;
use navbake_formats::records;

use super::ball::Ball;
use crate::grid::Span;
use crate::ground::Gait;

/// What solids take space from.
#[derive(Debug, Clone)]
pub struct Body {
    /// A flyer's shape. Of a walker, only its radius counts.
    pub ball: Ball,
    /// `None` for a flyer.
    pub gait: Option<Gait>,
}

impl Body {
    /// `None` if a measure is out of range.
    pub fn new(agent: &records::Agent, voxel_size: f64) -> Option<Self> {
        let ball = Ball::new(f64::from(agent.radius) * voxel_size.recip())?;
        let gait = if agent.height == 0.0 { None } else { Some(Gait::new(agent, voxel_size)?) };
        Some(Self { ball, gait })
    }

    /// How far below and how far above itself, on each axis, a solid voxel changes the free space.
    #[inline]
    fn influence(&self) -> [IVec3; 2] {
        match &self.gait {
            None => [IVec3::splat(self.ball.half_width()); 2],
            Some(gait) => gait.influence(),
        }
    }

    /// The farthest that a solid voxel changes the free space, along any axis.
    #[inline]
    pub fn influence_range(&self) -> i32 {
        let [below, above] = self.influence();
        below.max(above).max_element()
    }

    /// The farthest from a solid voxel that the free space differs from that of an empty block.
    pub fn spread(&self) -> i32 {
        self.gait.map_or(self.ball.half_width(), |gait| gait.band)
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
