//! The last straight line that a sight test found clear. A bot that stays on it needs no other.

use glam::DVec3;
use navbake_core::grid::MARGIN;

use super::{Stance, measured};
use crate::query::Recheck;
use crate::space::OpenSpace;
use crate::world::{Revision, World};

#[derive(Debug, Default)]
pub struct KnownLine {
    /// In voxels. A walker's line is straight in plan, and follows the floor.
    pub ends: Option<[DVec3; 2]>,
    revision: Revision,
    /// Whether the next question gets a sight test, wherever the bot is.
    pub is_in_doubt: bool,
}

/// The share of the way along a segment at which it is nearest to a point.
#[inline]
pub fn share_nearest(space: &OpenSpace, [from, to]: [DVec3; 2], point: DVec3) -> f64 {
    let along = measured(space, to - from);
    ((point - from).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

/// Whether a point is within `slack` of a segment, give or take rounding.
#[inline]
pub fn is_beside(space: &OpenSpace, ends: [DVec3; 2], point: DVec3, slack: f64) -> bool {
    let nearest = ends[0].lerp(ends[1], share_nearest(space, ends, point));
    measured(space, point - nearest).length_squared() <= (slack + MARGIN) * (slack + MARGIN)
}

impl KnownLine {
    /// Forgets the line if the world has changed near it.
    #[inline]
    pub fn refresh(&mut self, world: &World, space: &OpenSpace) {
        let recheck = Recheck::catching_up(world, &mut self.revision);
        if !recheck.is_needed() {
            return;
        }
        if let Some(ends) = self.ends
            && !recheck.is_untouched(space, ends)
        {
            self.ends = None;
        }
    }

    pub fn holds(&self, space: &OpenSpace, point: DVec3, slack: f64) -> bool {
        self.ends.is_some_and(|ends| is_beside(space, ends, point, slack))
    }

    /// Whether the bot is beside it, and it ends at `to`.
    #[inline]
    pub fn leads_to(&self, stance: &Stance, to: DVec3) -> bool {
        !self.is_in_doubt
            && self.ends.is_some_and(|[_, end]| end == to)
            && self.holds(stance.space, stance.at, stance.slack)
    }

    /// A sight test, which is skipped from beside the line to its end. A clear one becomes the line.
    #[inline]
    pub fn sees(&mut self, stance: &Stance, to: DVec3) -> bool {
        if self.leads_to(stance, to) {
            return true;
        }
        let is_clear = stance.shares_box_with(to) || stance.space.sees(stance.at, to);
        if is_clear {
            self.ends = Some([stance.at, to]);
            self.is_in_doubt = false;
        }
        is_clear
    }
}
