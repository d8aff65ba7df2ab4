//! Steers one bot to a target that may move, in a world that may change.
//!
//! Each tick it takes the first of these that applies:
//!
//! 1. Out of free space, it backs out.
//! 2. If it sees the target, it flies straight.
//! 3. If the target is sealed away in the bot's own sector, it gives up.
//! 4. It follows its [`Route`] if it has one, and asks for another if need be.
//!
//! Most ticks cost almost nothing, because three things are remembered: the [`Goal`] (whether the target can
//! be reached), the [`Plan`] (what was last asked, and what came of it) and the [`KnownLine`].

use glam::{DVec3, Vec3};
use navbake_core::grid::voxel_of;

use super::route::{Bot, KnownLine, NextLeg, Route};
use super::{PilotOptions, PilotState, Scheduler, Steering, Ticket};
use crate::map::AgentId;
use crate::query::{PathRequest, Snap, Status, default_snap};
use crate::space::{Doors, OpenSpace, Waypoint};
use crate::world::{Revision, World};

/// On a path, it looks for its target once in this many ticks.
const LOOK_TICKS: u32 = 8;
/// With nowhere to go, it asks again at most once in this many ticks, and only after a change.
const RETRY_TICKS: u32 = 60;
/// A bot this many voxels out of its free space has only grazed it, and need not back out first.
const GRAZE: f64 = 0.5;
/// It looks for a way out of a solid this many times as far as the ends of a path are snapped.
const ESCAPE_SNAPS: f64 = 4.0;
/// It asks for a new path once the target has moved by this share of the way to it.
const REPLAN_SHARE: f32 = 0.1;
/// It also drops the path and the request that it has, once the target has moved by this share.
const ABANDON_SHARE: f32 = 0.5;

/// Tells one bot which way to fly, tick by tick. The game moves the bot.
///
/// It flies straight while it sees its target, and otherwise follows a path from a [`Scheduler`]. It asks
/// again when the path is blocked or the target has moved enough. The direction it gives is clear in the
/// world as it is at that call.
#[derive(Debug)]
pub struct Pilot {
    /// Can be changed at any time. Other doors or another node limit make it plan anew.
    pub options: PilotOptions,
    agent: AgentId,
    target: Option<[f32; 3]>,
    /// What is known of the target, from when it or the world last changed.
    goal: Option<Goal>,
    ticket: Option<Ticket>,
    /// The last request.
    plan: Option<Plan>,
    route: Route,
    line: KnownLine,
    last_position: Option<[f32; 3]>,
    ticks: u32,
    /// Whether it flew straight in the last tick.
    saw_target: bool,
    /// The doors and node limit that `goal` and `plan` hold for.
    planned_with: (Doors, u32),
}

/// Whether the target could be reached when that was last looked into. That takes snapping, but no search.
#[derive(Debug, Clone, Copy)]
struct Goal {
    target: [f32; 3],
    /// Where the bot was.
    from: [f32; 3],
    revision: Revision,
    /// The sector that the target is in or nearest to, if it is cut off.
    sector: Option<u32>,
    /// The free point at or near the target, if the bot can get there.
    reachable: Option<[f32; 3]>,
}

/// The last request for a path, and what came of it. It decides when asking again is worthwhile.
#[derive(Debug, Clone, Copy)]
struct Plan {
    target: [f32; 3],
    was_reachable: bool,
    revision: Revision,
    /// When it was made.
    tick: u32,
    /// Where its path ends.
    end: [f32; 3],
    /// How near to the target a partial path has led so far.
    nearest: f32,
    /// Whether asking again would give nothing better.
    is_exhausted: bool,
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    Vec3::from(a).distance(b.into())
}

fn sector_near(world: &World, position: [f32; 3]) -> Option<u32> {
    let layout = world.map().layout();
    let point = layout.to_voxels(position);
    if layout.holds(point) { world.map().sector_near(voxel_of(point)) } else { None }
}

impl Pilot {
    /// An idle pilot with the default options.
    pub fn new(agent: AgentId) -> Self {
        Self {
            options: PilotOptions::default(),
            agent,
            target: None,
            goal: None,
            ticket: None,
            plan: None,
            route: Route::default(),
            line: KnownLine::default(),
            last_position: None,
            ticks: 0,
            saw_target: false,
            planned_with: Default::default(),
        }
    }

    /// Sets or moves the target. Calling this every tick is cheap.
    pub fn set_target(&mut self, target: [f32; 3]) {
        self.target = Some(target);
    }

    /// The target, as it was set.
    pub fn target(&self) -> Option<[f32; 3]> {
        self.target
    }

    /// Forgets the target and cancels any request. Call this before dropping a pilot.
    pub fn stop(&mut self, scheduler: &mut Scheduler) {
        self.forget_plan(scheduler);
        self.target = None;
        self.goal = None;
    }

    /// The waypoints still ahead. Empty unless it is following a path.
    pub fn waypoints(&self) -> &[Waypoint] {
        self.route.ahead()
    }

    /// The way to fly from `position`. Call it once a tick, always with the same scheduler.
    pub fn update(&mut self, world: &World, scheduler: &mut Scheduler, position: [f32; 3]) -> Steering {
        self.ticks = self.ticks.wrapping_add(1);
        let pace = self.last_position.replace(position).map_or(0.0, |last| distance(last, position));
        let Some(target) = self.target else { return Steering::hover(PilotState::Idle, position) };
        let Some(space) = &world.space(self.agent) else {
            return Steering::hover(PilotState::Stuck, position);
        };
        if (&self.planned_with.0, self.planned_with.1) != (&self.options.doors, self.options.max_nodes) {
            self.planned_with = (self.options.doors.clone(), self.options.max_nodes);
            self.goal = None;
            self.forget_plan(scheduler);
        }
        self.line.refresh(world, space);
        let at = match self.free_point(world, space, scheduler, position) {
            Ok(at) => at,
            Err(way_out) => return way_out,
        };
        let bot = Bot { space, at, pace: space.layout.length_in_voxels(pace) };
        let (goal, is_news) = self.survey(world, scheduler, position, target);
        if let Some(steering) = self.fly_direct(&bot, position, goal, is_news) {
            self.forget_plan(scheduler);
            return steering;
        }
        // It is in the target's room and still cannot get there, so there is nothing to approach.
        if goal.sector.is_some() && goal.sector == world.map().baked_sector(voxel_of(at)) {
            self.forget_plan(scheduler);
            return Steering::hover(PilotState::GaveUp, position);
        }
        self.drop_outdated_plan(scheduler, position, goal);
        self.collect(scheduler);
        let steering = self.follow(world, &bot, position, goal);
        self.ask_if_needed(world, scheduler, position, goal);
        steering.unwrap_or_else(|| Steering::hover(self.resting_state(goal), position))
    }

    /// Where the bot counts as being, or how it gets back into free space.
    fn free_point(
        &self,
        world: &World,
        space: &OpenSpace,
        scheduler: &mut Scheduler,
        position: [f32; 3],
    ) -> Result<DVec3, Steering> {
        let point = space.layout.to_voxels(position);
        // Snapping would put a walker that is between two stairs down on the lower one.
        if self.line.holds(point) || (space.gait().is_some() && space.fits(point)) {
            return Ok(point);
        }
        let snap =
            Snap { space, solids: &world.solids(), position, within: ESCAPE_SNAPS * default_snap(space) };
        match scheduler.placer.snapper.nearest(snap) {
            Some(spot) if spot.moved == 0.0 || (spot.moved < GRAZE && space.radius() > 0) => Ok(spot.point),
            Some(spot) => Err(Steering::towards(PilotState::Escaping, position, spot.position, 0.0)),
            None => Err(Steering::hover(PilotState::Stuck, position)),
        }
    }

    /// The goal, and whether it was looked at anew.
    fn survey(
        &mut self,
        world: &World,
        scheduler: &mut Scheduler,
        position: [f32; 3],
        target: [f32; 3],
    ) -> (Goal, bool) {
        // While it is on its way, a change that matters shows as a blocked line.
        let is_on_its_way =
            |goal: &Goal| goal.reachable.is_some() && (self.route.is_active() || self.saw_target);
        let is_unmoved = |goal: &Goal| self.route.is_active() || distance(goal.from, position) == 0.0;
        let is_current = |goal: &Goal| {
            goal.target == target
                && (is_on_its_way(goal) || (goal.revision == world.history.now && is_unmoved(goal)))
        };
        if let Some(goal) = self.goal.filter(is_current) {
            return (goal, false);
        }
        let ends = scheduler.placer.ends(world, &self.request(position, target));
        scheduler.placer.release();
        let reachable =
            ends.ok().filter(|ends| ends.connected).and_then(|ends| ends.goal.ok()).map(|spot| spot.position);
        let known = self.goal.filter(|goal| goal.target == target).and_then(|goal| goal.sector);
        let sector = if reachable.is_some() { None } else { known.or_else(|| sector_near(world, target)) };
        let goal = Goal { target, from: position, revision: world.history.now, sector, reachable };
        self.goal = Some(goal);
        (goal, true)
    }

    /// The straight way to the target, if it is in sight. `is_news` tells that the goal was just renewed.
    fn fly_direct(&mut self, bot: &Bot, position: [f32; 3], goal: Goal, is_news: bool) -> Option<Steering> {
        let looks =
            is_news || self.saw_target || !self.route.is_active() || self.ticks.is_multiple_of(LOOK_TICKS);
        self.saw_target = false;
        let point = goal.reachable?;
        if !looks || !self.line.sees(bot.space, bot.at, bot.space.layout.to_voxels(point)) {
            return None;
        }
        self.saw_target = true;
        if distance(position, point) <= self.options.arrive_distance.max(0.0) {
            Some(Steering::hover(PilotState::Arrived, position))
        } else {
            Some(Steering::towards(PilotState::Direct, position, point, 0.0))
        }
    }

    /// Takes up the answer to its request, if that has come.
    fn collect(&mut self, scheduler: &mut Scheduler) {
        let Some(ticket) = self.ticket else { return };
        let status = scheduler.poll(ticket, &mut self.route.path);
        if status == Status::Searching {
            return;
        }
        let Some(plan) = &mut self.plan else { return };
        self.ticket = None;
        self.route.begin();
        let mut gap = f32::INFINITY;
        if let Some(end) = self.route.ahead().last() {
            plan.end = end.position;
            gap = distance(end.position, plan.target);
        }
        // A search that ran out of nodes is worth repeating from its end, as long as each gets nearer.
        if status == Status::OutOfBudget && gap < plan.nearest - self.options.replan_distance {
            plan.nearest = gap;
        } else if status != Status::Found {
            plan.is_exhausted = true;
        }
    }

    /// The way along the route. `None` without one, and if it has ended or is blocked, which drops it.
    fn follow(&mut self, world: &World, bot: &Bot, position: [f32; 3], goal: Goal) -> Option<Steering> {
        if !self.route.is_active() {
            return None;
        }
        let leg = if self.route.is_still_clear(world, bot.space) {
            self.route.leg(world, bot, |point| self.line.sees(bot.space, bot.at, point))
        } else {
            NextLeg::Lost
        };
        let state = if goal.reachable.is_some() { PilotState::Following } else { PilotState::Approaching };
        match leg {
            NextLeg::To(point, beyond) => return Some(Steering::towards(state, position, point, beyond)),
            NextLeg::Door(door) => return Some(Steering::hover(PilotState::AtDoor { door }, position)),
            NextLeg::Lost => {
                if let Some(plan) = &mut self.plan {
                    plan.is_exhausted = false;
                }
            }
            NextLeg::End => {}
        }
        self.route.abandon();
        None
    }

    /// Whether the target has moved, since the last request, by this share of the way to it.
    fn has_moved(&self, position: [f32; 3], goal: Goal, share: f32) -> bool {
        let enough = self.options.replan_distance.max(share * distance(position, goal.target));
        self.plan.is_none_or(|plan| distance(plan.target, goal.target) > enough)
    }

    /// Drops a plan whose target has moved far, or has been cut off or freed. One that only drifts must not
    /// cancel every request before it ends.
    fn drop_outdated_plan(&mut self, scheduler: &mut Scheduler, position: [f32; 3], goal: Goal) {
        let has_turned = self.plan.is_some_and(|plan| plan.was_reachable != goal.reachable.is_some());
        if has_turned || self.has_moved(position, goal, ABANDON_SHARE) {
            self.forget_plan(scheduler);
        }
    }

    /// Asks for a path if the target has moved, or if it has no route and asking could give one.
    fn ask_if_needed(&mut self, world: &World, scheduler: &mut Scheduler, position: [f32; 3], goal: Goal) {
        let has_moved = self.has_moved(position, goal, REPLAN_SHARE);
        let may_retry = |plan: Plan| {
            let is_displaced = distance(plan.end, position) > self.options.replan_distance;
            let is_changed = plan.revision != world.history.now || plan.target != goal.target || is_displaced;
            !plan.is_exhausted || (is_changed && self.ticks.wrapping_sub(plan.tick) >= RETRY_TICKS)
        };
        let needs_route = !self.route.is_active() && self.plan.is_none_or(may_retry);
        if self.ticket.is_some() || !(has_moved || needs_route) {
            return;
        }
        self.ticket = Some(scheduler.request(&self.request(position, goal.target), self.options.priority));
        let nearest = match self.plan {
            Some(plan) if !has_moved => plan.nearest,
            _ => f32::INFINITY,
        };
        self.plan = Some(Plan {
            target: goal.target,
            was_reachable: goal.reachable.is_some(),
            revision: world.history.now,
            tick: self.ticks,
            end: position,
            nearest,
            is_exhausted: false,
        });
    }

    fn resting_state(&self, goal: Goal) -> PilotState {
        match (self.ticket, goal.reachable) {
            (Some(_), _) => PilotState::Waiting,
            (None, Some(_)) => PilotState::GaveUp,
            (None, None) => PilotState::CutOff,
        }
    }

    fn request(&self, from: [f32; 3], to: [f32; 3]) -> PathRequest {
        let PilotOptions { doors, max_nodes, back_off, turn_radius, .. } = self.options.clone();
        PathRequest {
            doors,
            max_nodes,
            back_off,
            turn_radius,
            closest: true,
            ..PathRequest::new(self.agent, from, to)
        }
    }

    fn forget_plan(&mut self, scheduler: &mut Scheduler) {
        if let Some(ticket) = self.ticket.take() {
            scheduler.cancel(ticket);
        }
        self.route.abandon();
        self.plan = None;
    }
}
