//! When a pilot asks for a path.
//!
//! Deciding that needs no scheduler, so the pilots of a crowd can do it on any thread. What they decide waits
//! here until [`Planner::send`].

use glam::Vec3;

use super::goal::{Goal, request_for};
use super::route::Route;
use super::{PilotOptions, Stance};
use crate::query::{PathRequest, Status};
use crate::scheduler::{Claim, Scheduler};
use crate::world::Revision;

/// With nowhere to go, it asks again at most once in this many ticks, and only after a change.
const RETRY_TICKS: u32 = 60;
/// It asks for a new path once the target has moved by this share of the way to it.
const REPLAN_SHARE: f32 = 0.1;
/// It also drops the request that it has made, once the target has moved by this share.
const ABANDON_SHARE: f32 = 0.5;

#[derive(Debug, Default)]
pub struct Planner {
    plan: Option<Plan>,
    /// The one before, if it was for the same target.
    renewed: Option<Plan>,
    /// A request that the scheduler has yet to get.
    unsent: Option<PathRequest>,
    /// One that it has. That is not wanted any more if it does not wait, or another waits to be sent.
    sent: Option<Claim>,
}

/// The last request for a path, and what came of it. It decides when asking again is worthwhile.
#[derive(Debug, Clone, Copy)]
struct Plan {
    target: Vec3,
    was_reachable: bool,
    revision: Revision,
    /// When it was made.
    tick: u32,
    /// Where its path ends.
    end: Vec3,
    /// How near to the target a partial path has led so far.
    nearest: f32,
    is_answered: bool,
    /// Whether asking again would give nothing better.
    is_exhausted: bool,
}

impl Planner {
    /// Whether it waits for a path.
    pub fn is_waiting(&self) -> bool {
        self.plan.is_some_and(|plan| !plan.is_answered)
    }

    /// Where the last path ends, or the bot was when it asked for one that has not come.
    pub fn end(&self) -> Option<Vec3> {
        self.plan.map(|plan| plan.end)
    }

    /// Whether it has anything to send or to collect.
    #[inline]
    pub fn needs_scheduler(&self) -> bool {
        self.unsent.is_some() || self.sent.is_some()
    }

    #[inline]
    pub fn forget(&mut self) {
        self.plan = None;
        self.renewed = None;
        self.unsent = None;
    }

    /// Drops a request for another path to the same target, since the last one serves again. The answer would
    /// start from where the bot was when it asked, and lead it back there.
    pub fn withdraw_renewal(&mut self) {
        if self.is_waiting() && self.renewed.is_some() {
            self.plan = self.renewed.take();
            self.unsent = None;
        }
    }

    /// Notes that the last path is of no use, so that another is worth asking for.
    pub fn reopen(&mut self) {
        if let Some(plan) = &mut self.plan {
            plan.is_exhausted = false;
        }
    }

    /// Whether the target has moved far, or has been cut off or freed. One that only drifts must not cancel
    /// every request before it ends.
    pub fn is_outdated(&self, stance: &Stance, options: &PilotOptions, goal: &Goal) -> bool {
        self.plan.is_some_and(|plan| {
            plan.was_reachable != goal.reachable.is_some()
                || plan.has_moved(stance, options, goal, ABANDON_SHARE)
        })
    }

    /// Asks for a path if the target has moved, or if the route is no good and asking could give a better one.
    #[inline]
    pub fn ask_if_needed(
        &mut self,
        stance: &Stance,
        options: &PilotOptions,
        goal: &Goal,
        route: &Route,
        tick: u32,
    ) {
        let now = stance.world.history.now;
        let mut renewed = None;
        if let Some(plan) = &self.plan {
            if !plan.is_answered {
                return;
            }
            if !plan.has_moved(stance, options, goal, REPLAN_SHARE) {
                if route.is_sound() {
                    return;
                }
                let is_displaced = plan.end.distance(stance.position) > options.replan_distance;
                let is_changed = plan.revision != now || plan.target != goal.aim || is_displaced;
                if plan.is_exhausted && !(is_changed && tick.wrapping_sub(plan.tick) >= RETRY_TICKS) {
                    return;
                }
                renewed = Some(*plan);
            }
        }
        let nearest = renewed.map_or(f32::INFINITY, |plan| plan.nearest);
        self.renewed = renewed;
        self.unsent = Some(request_for(stance, options, goal.aim));
        self.plan = Some(Plan { nearest, ..Plan::new(stance, goal, tick) });
    }

    /// Notes that the pilot has a route to its goal from elsewhere.
    pub fn do_without(&mut self, stance: &Stance, goal: &Goal, tick: u32) {
        self.plan = Some(Plan { is_answered: true, ..Plan::new(stance, goal, tick) });
    }

    /// Makes and cancels the requests that were decided on.
    pub fn send(&mut self, scheduler: &mut Scheduler, options: &PilotOptions) {
        if (!self.is_waiting() || self.unsent.is_some())
            && let Some(claim) = self.sent.take()
        {
            scheduler.cancel(claim.into_ticket());
        }
        if let Some(request) = self.unsent.take() {
            self.sent = Some(scheduler.claim(&request, options.priority));
        }
    }

    /// Puts the answer to its request into `route`, if that has come, and returns how the search ended.
    pub fn collect(
        &mut self,
        scheduler: &mut Scheduler,
        options: &PilotOptions,
        route: &mut Route,
    ) -> Option<Status> {
        let plan = self.plan.as_mut()?;
        let status = scheduler.poll(self.sent.as_ref()?.ticket(), &mut route.path);
        if status == Status::Searching {
            return None;
        }
        self.sent.take()?.into_ticket();
        plan.is_answered = true;
        route.begin();
        let mut gap = f32::INFINITY;
        if let Some(end) = route.ahead().last() {
            plan.end = end.position.into();
            gap = plan.end.distance(plan.target);
        }
        // A search that ran out of nodes is worth repeating from its end, as long as each gets nearer.
        if status == Status::OutOfBudget && gap < plan.nearest - options.replan_distance {
            plan.nearest = gap;
        } else if status != Status::Found {
            plan.is_exhausted = true;
        }
        Some(status)
    }
}

impl Plan {
    fn new(stance: &Stance, goal: &Goal, tick: u32) -> Self {
        Self {
            target: goal.aim,
            was_reachable: goal.reachable.is_some(),
            revision: stance.world.history.now,
            tick,
            end: stance.position,
            nearest: f32::INFINITY,
            is_answered: false,
            is_exhausted: false,
        }
    }

    /// Whether the target has since moved by this share of the way to it.
    #[inline]
    fn has_moved(&self, stance: &Stance, options: &PilotOptions, goal: &Goal, share: f32) -> bool {
        self.target != goal.aim
            && self.target.distance(goal.aim)
                > options.replan_distance.max(share * stance.position.distance(goal.aim))
    }
}
