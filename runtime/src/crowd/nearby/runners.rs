//! Warns bots of the fast bodies that the crowd does not steer.
//!
//! A bot looks only as far as its own speed calls for. A player who runs crosses that distance before the bot
//! can step aside, so each such body marks the bots that lie in its lane.

use super::{Bearing, Grid, Presence, Role, Shape};

/// A bot is warned this many seconds before a runner gets to it.
pub const WARNING: f32 = 1.5;
/// The lane is this many times the sum of the two radii to each side.
const LANE_WIDTH: f32 = 1.5;

#[derive(Default)]
pub struct Runners {
    /// For each slot, the runner that gets to it first and in how many seconds. Empty if nobody runs.
    first: Vec<Option<(u32, f32)>>,
}

impl Runners {
    pub fn warn(&mut self, grid: &Grid, presences: &[Presence]) {
        self.first.clear();
        self.first.reserve(presences.len());
        for (runner, index) in presences.iter().zip(0..).filter(|(body, _)| body.role == Role::Unsteered) {
            let (along, speed) = runner.velocity.normalize_and_length();
            if speed == 0.0 {
                continue;
            }
            self.first.resize(presences.len(), None);
            let (shape, half) = (&runner.shape, speed * WARNING / 2.0);
            let middle = Shape { position: shape.position + along * half, ..*shape };
            grid.visit(&middle, half + LANE_WIDTH * shape.radius, |other, slot| {
                let Some(offset) = shape.offset_to(other) else { return };
                let (seconds, first) = (offset.dot(along) / speed, &mut self.first[slot as usize]);
                let aside = offset.reject_from_normalized(along).length();
                if seconds > 0.0
                    && aside < LANE_WIDTH * (shape.radius + other.radius)
                    && first.is_none_or(|(_, earlier)| seconds < earlier)
                {
                    *first = Some((index, seconds));
                }
            });
        }
    }

    /// Adds the runner that comes at a bot to its neighbours.
    #[inline]
    pub fn add_to(&self, found: &mut Vec<Bearing>, presences: &[Presence], own: (&Shape, u32)) {
        if let Some(&Some((runner, _))) = self.first.get(own.1 as usize)
            && found.iter().all(|other| other.index != runner)
        {
            found.extend(Bearing::of(own, &presences[runner as usize].shape, runner));
        }
    }
}
