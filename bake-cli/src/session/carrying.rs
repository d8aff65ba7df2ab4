//! Carries a script's bots over traversals, as a game's animations would.

use glam::Vec3;
use navbake_runtime::{Bot, PilotState, TraversalId, World};

/// A jump's top is this share of its length above its higher end.
const JUMP_RISE: f32 = 0.125;

/// One bot's way over one traversal.
pub struct Carry {
    traversal: TraversalId,
    ends: [Vec3; 2],
    /// The seconds that it takes, and those that have passed.
    duration: f32,
    elapsed: f32,
    /// Where the bot was last put.
    position: Vec3,
}

impl Carry {
    /// Where a bot is to be put after `seconds`, if it is at a traversal. `carry` is kept from tick to tick.
    ///
    /// A traversal takes as long as it would to go as many metres as it costs.
    pub fn advance(
        carry: &mut Option<Self>,
        world: &World,
        bot: &Bot,
        speed: f32,
        seconds: f32,
    ) -> Option<Vec3> {
        let PilotState::AtTraversal { traversal, end, .. } = bot.state else {
            *carry = None;
            return None;
        };
        let (position, end) = (Vec3::from(bot.position), Vec3::from(end));
        carry.take_if(|carry| (carry.traversal, carry.ends[1]) != (traversal, end));
        let carry = carry.get_or_insert_with(|| {
            let cost = world.traversal(traversal).and_then(|tagged| tagged.cost);
            let duration = cost.unwrap_or(position.distance(end)) / speed;
            Self { traversal, ends: [position, end], duration, elapsed: 0.0, position }
        });
        // The script has put it somewhere else.
        if position != carry.position {
            return None;
        }
        carry.elapsed += seconds;
        carry.position =
            if carry.elapsed < carry.duration { carry.point_at(carry.elapsed / carry.duration) } else { end };
        Some(carry.position)
    }

    /// A drop, a climb or a jump follows the arc that is known to be clear. Any other goes straight.
    fn point_at(&self, share: f32) -> Vec3 {
        let [start, end] = self.ends;
        if ![TraversalId::DROP, TraversalId::CLIMB, TraversalId::JUMP].contains(&self.traversal) {
            return start.lerp(end, share);
        }
        let top = start.y.max(end.y);
        let (rise, run, fall) = (top - start.y, (end - start).with_y(0.0).length(), top - end.y);
        let gone = share * (rise + run + fall);
        if gone <= rise {
            return start + Vec3::Y * gone;
        }
        if gone >= rise + run {
            return end.with_y(top - (gone - rise - run));
        }
        let across = (gone - rise) / run;
        let hump = if self.traversal == TraversalId::JUMP { JUMP_RISE * run } else { 0.0 };
        start.lerp(end, across).with_y(top + 4.0 * hump * across * (1.0 - across))
    }
}
