//! A bot at a traversal: it waits there, and the game carries it over. All that a pilot learns of that is where
//! the body is.

use glam::Vec3;

use super::line::KnownLine;
use super::{Pilot, PilotOptions, PilotState, Progress, Stance};
use crate::map::TraversalId;
use crate::space::OpenSpace;
use crate::world::World;

/// A body has left the start once it is this many radii from it.
const LEFT: f32 = 2.0;
/// One that rests between the ends for so many ticks was put down there: in free space, and out of it, where it
/// may only have paused on a ladder.
const PUT_DOWN_TICKS: [f32; 2] = [30.0, 600.0];
/// One that has not left gives the traversal up once its target has moved by this share of the way to it.
const ABANDON_SHARE: f32 = 0.5;

/// One way over a traversal. In metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Passage {
    pub id: TraversalId,
    pub ends: [Vec3; 2],
}

impl Passage {
    pub fn state(self) -> PilotState {
        PilotState::AtTraversal { traversal: self.id, end: self.ends[1].into() }
    }
}

#[derive(Debug)]
pub struct Crossing {
    pub passage: Passage,
    /// Whether the body is away from the start.
    pub has_left: bool,
    /// The ticks for which it has stayed at `resting_at`.
    pub rested: f32,
    resting_at: Vec3,
    /// How far it last was from the end.
    gap: f32,
    /// The pilot's, when it began.
    target: Option<Vec3>,
}

#[derive(PartialEq)]
enum Outcome {
    GoesOn,
    Landed,
    /// The bot is somewhere else, or has no more use for the traversal.
    Abandoned,
}

impl Crossing {
    fn new(passage: Passage, target: Option<Vec3>) -> Self {
        let resting_at = passage.ends[0];
        Self { passage, has_left: false, rested: 0.0, resting_at, gap: f32::INFINITY, target }
    }

    /// Notes where the body is, `ticks` later. `space` has the bot's costs.
    fn watch(&mut self, world: &World, space: &OpenSpace, position: Vec3, ticks: f32) -> Outcome {
        let (Passage { id, ends: [start, end] }, voxel) = (self.passage, space.layout.voxel_size as f32);
        let radius = space.radius().max(1) as f32 * voxel;
        let gap = position.distance(end);
        // A body that is still coming nearer is left to finish its move.
        let has_stopped = gap <= voxel / 8.0 || gap >= std::mem::replace(&mut self.gap, gap);
        if has_stopped && gap <= LEFT * radius && gap <= position.distance(start) {
            return Outcome::Landed;
        }
        self.rested += ticks;
        if position.distance(self.resting_at) > voxel / 2.0 {
            self.resting_at = position;
            self.rested = 0.0;
        }
        self.has_left = position.distance(start) > LEFT * radius;
        let is_over = if self.has_left {
            let plain = || space.filtered(Default::default());
            self.rested > PUT_DOWN_TICKS[1]
                || (self.rested > PUT_DOWN_TICKS[0] && is_by_free_space(world, &plain(), position))
        } else {
            !self.is_lifting_off() && world.hop_between(space, id, [start.into(), end.into()]).is_none()
        };
        if is_over { Outcome::Abandoned } else { Outcome::GoesOn }
    }

    /// Whether it is still at the start, and its target is gone or far from where it was.
    fn is_needless(&self, options: &PilotOptions, target: Option<Vec3>) -> bool {
        let has_moved = |(before, now): (Vec3, Vec3)| {
            let way = self.passage.ends[0].distance(now);
            before.distance(now) > options.replan_distance.max(ABANDON_SHARE * way)
        };
        !self.has_left
            && !self.is_lifting_off()
            && self.target != target
            && self.target.zip(target).is_none_or(has_moved)
    }

    /// Whether it is near the start, but has just moved. The game may have begun to carry it.
    fn is_lifting_off(&self) -> bool {
        self.rested < PUT_DOWN_TICKS[0] && self.resting_at != self.passage.ends[0]
    }
}

/// Whether a body is in free space, or only leans out of it.
fn is_by_free_space(world: &World, space: &OpenSpace, position: Vec3) -> bool {
    let is_near = |moved: f64| moved <= f64::from(space.radius().max(1));
    Stance::nearest_spot(world, space, position).is_some_and(|spot| is_near(spot.moved))
}

impl Pilot {
    /// Commits it to the traversal that it has stopped at.
    pub(crate) fn board(&mut self) {
        self.crossing = self.route.passage().map(|passage| Crossing::new(passage, self.target));
        // That path would start on this side.
        if self.planner.is_waiting() {
            self.planner.forget();
        }
    }

    /// Takes that back.
    pub(crate) fn step_back(&mut self) {
        self.crossing = None;
    }

    pub(crate) fn crossing(&self) -> Option<&Crossing> {
        self.crossing.as_ref()
    }

    /// Counts the time that it waits to be carried from now.
    pub(crate) fn restart_wait(&mut self) {
        if let Some(crossing) = &mut self.crossing {
            crossing.rested = 0.0;
        }
    }

    /// Follows a body that has boarded, `ticks` later. `None` once that is over. `space` has its costs.
    #[inline]
    pub(crate) fn cross(
        &mut self,
        world: &World,
        space: &OpenSpace,
        position: Vec3,
        ticks: f32,
    ) -> Option<&Crossing> {
        let crossing = self.crossing.as_mut()?;
        // One that flees may leave by a traversal that starts in the forbidden area.
        let space = &if self.flight.is_some() { space.filtered(space.filter.neutral()) } else { *space };
        let outcome = crossing.watch(world, space, position, ticks);
        if outcome == Outcome::GoesOn && !crossing.is_needless(&self.options, self.target) {
            return self.crossing.as_ref();
        }
        if outcome == Outcome::Landed && self.route.passage() == Some(crossing.passage) {
            self.route.land();
        } else {
            self.forget_plan();
        }
        // What can be reached from here may differ.
        self.goal = None;
        self.crossing = None;
        self.line = KnownLine::default();
        self.progress = Progress::default();
        self.last_position = Some(position);
        None
    }
}
