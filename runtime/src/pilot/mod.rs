//! Steers one bot to a target that may move, in a world that may change.
//!
//! Each tick it takes the first of these that applies:
//!
//! 1. At a traversal, it waits until its [`Crossing`] is over.
//! 2. Out of free space, it backs out. In a forbidden area, the way out stands in for its target.
//! 3. If it sees the target, and no other way can be cheaper, it goes straight there.
//! 4. If the target is sealed away in the bot's own sector, it gives up.
//! 5. It follows its [`Route`] if it has one, and asks for another if need be.
//!
//! Most ticks cost almost nothing, because three things are remembered: the [`Goal`] (whether the target can
//! be reached), the [`Planner`]'s last request, and the [`KnownLine`].

mod areas;
mod changes;
mod corners;
mod crossing;
mod direct;
mod draping;
mod goal;
mod line;
mod planner;
mod progress;
mod refuge;
mod rejoining;
mod route;
mod stance;
mod steering;
mod thrift;

use glam::{DVec3, Vec3};

use self::areas::Flight;
use self::crossing::Crossing;
pub use self::crossing::Passage;
use self::draping::DrapedLeg;
use self::goal::Goal;
use self::line::KnownLine;
use self::planner::Planner;
pub use self::progress::Progress;
pub use self::route::MOST_POINTS;
use self::route::{NextLeg, Route, ShutDoor};
pub use self::stance::{Stance, measured};
pub use self::steering::{PilotOptions, PilotState, Steering};
use crate::map::AgentId;
use crate::query::Status;
use crate::scheduler::Scheduler;
use crate::space::{Costs, Doors, OpenSpace, Traversals, Waypoint};
use crate::world::World;

/// On a path, it looks for its target once in this many ticks, and for a corner to cut as often.
const LOOK_TICKS: u32 = 8;
/// It asks for a new path once in this many ticks without progress.
const RETRY_TICKS: f32 = 90.0;
/// It then keeps to that path for so many ticks.
const WARY_TICKS: u32 = 32;

/// Tells one bot which way to go, tick by tick. The game moves the bot.
///
/// It goes straight while it sees its target, and otherwise follows a path from a [`Scheduler`]. It asks
/// again when the path is blocked or the target has moved enough, and keeps moving meanwhile. The direction it
/// gives is clear in the world as it is at that call. Dropping it cancels its request.
#[derive(Debug)]
pub struct Pilot {
    /// Can be changed at any time. Other doors, costs or traversals, another node limit or `close_in` make it plan anew.
    pub options: PilotOptions,
    agent: AgentId,
    target: Option<Vec3>,
    goal: Option<Goal>,
    planner: Planner,
    route: Route,
    line: KnownLine,
    ticks: u32,
    /// How many of those one steering counts as.
    ticks_each: u32,
    /// For how many more it keeps to its path, whatever it sees.
    wary_ticks: u32,
    /// Whether it went straight for the target in the last tick.
    saw_target: bool,
    /// The doors, the node limit and the `close_in` that `goal` and `planner` hold for.
    planned_with: (Doors, u32, bool),
    /// And the costs and the traversals.
    planned_by: (Costs, Traversals),
    has_arrived: bool,
    flight: Option<Flight>,
    crossing: Option<Crossing>,
    /// Only [`Self::update`] uses these three. A crowd knows the floor and the time itself.
    last_position: Option<Vec3>,
    draped: DrapedLeg,
    progress: Progress,
}

impl Pilot {
    /// An idle pilot with the default options.
    pub fn new(agent: AgentId) -> Self {
        Self {
            options: PilotOptions::default(),
            agent,
            target: None,
            goal: None,
            planner: Planner::default(),
            route: Route::new(),
            line: KnownLine::default(),
            ticks: 0,
            ticks_each: 1,
            wary_ticks: 0,
            saw_target: false,
            planned_with: Default::default(),
            planned_by: Default::default(),
            has_arrived: false,
            flight: None,
            crossing: None,
            last_position: None,
            draped: DrapedLeg::default(),
            progress: Progress::default(),
        }
    }

    /// Sets or moves the target. Calling this every tick is cheap.
    pub fn set_target(&mut self, target: [f32; 3]) {
        self.target = Some(target.into());
    }

    /// The target, as it was set.
    pub fn target(&self) -> Option<[f32; 3]> {
        self.target.map(Vec3::into)
    }

    /// Forgets the target and cancels any request.
    pub fn stop(&mut self, scheduler: &mut Scheduler) {
        self.clear_target();
        self.crossing = None;
        self.send(scheduler);
    }

    /// The waypoints still ahead. Empty unless it is following a path. A walker's are only its corners.
    pub fn waypoints(&self) -> &[Waypoint] {
        self.route.ahead()
    }

    /// The way to go from `position`. Call it once a tick, always with the same scheduler.
    pub fn update(&mut self, world: &World, scheduler: &mut Scheduler, position: [f32; 3]) -> Steering {
        let position = Vec3::from(position);
        let moved = position - self.last_position.replace(position).unwrap_or(position);
        if self.target.is_none() && self.options.costs.is_empty() {
            self.progress = Progress::default();
            return Steering::hover(PilotState::Idle, position);
        }
        let stuck = Steering::hover(PilotState::Stuck, position);
        let Some(space) = &world.space(self.agent) else { return stuck };
        let (costs, may_use) = (&self.options.costs.clone(), &self.options.may_use.clone());
        let priced = &space.filtered(space.filter.with_costs(costs));
        if let Some(crossing) = self.cross(world, priced, position, 1.0) {
            let (state, rested) = (crossing.passage.state(), crossing.rested);
            let is_stalled = rested > self.options.stall_ticks as f32;
            return Steering { is_stalled, ..Steering::hover(state, position) };
        }
        self.line.refresh(world, priced);
        let Some(at) = self.free_point(world, space, position) else { return stuck };
        let pace = space.layout.length_in_voxels(moved.length());
        let stance = Stance {
            world,
            space,
            costs,
            may_use,
            position,
            at,
            free_box: None,
            pace,
            slack: 0.0,
            shortfall: 0.0,
        };

        self.collect(scheduler);
        let mut steering = self.steer(&stance);
        if matches!(steering.state, PilotState::AtTraversal { .. }) {
            self.board();
        }
        self.send(scheduler);
        if steering.distance > 0.0 && steering.state != PilotState::Escaping {
            self.draped.apply(&stance, &mut steering);
        }
        let enough = (f64::from(space.radius().max(2)) / 2.0 * space.layout.voxel_size) as f32;
        self.progress.note(moved, 1.0, steering.heading.into(), enough);
        if self.progress.is_retry_due(RETRY_TICKS) {
            self.plan_anew();
        }
        steering.is_stalled = self.progress.waited > self.options.stall_ticks as f32;
        steering
    }

    /// Where the bot counts as being.
    fn free_point(&mut self, world: &World, space: &OpenSpace, position: Vec3) -> Option<DVec3> {
        let point = space.layout.to_voxels(position.into());
        if space.gait().is_none() && self.line.holds(space, point, 0.0) {
            return Some(point);
        }
        let at = Stance::nearest_spot(world, space, position)?.point;
        if let Some(gait) = space.gait() {
            // A walker's line is known only in plan, and the walker may have fallen to the storey under it.
            let is_level = |[start, end]: [DVec3; 2]| {
                let height = start.lerp(end, line::share_nearest(space, [start, end], at)).y;
                (at.y - height).abs() < f64::from(gait.height) / 2.0
            };
            self.line.is_in_doubt |= !self.line.ends.is_some_and(is_level);
        }
        Some(at)
    }
}

/// The parts of [`Pilot::update`], for a crowd. Only `send` and `collect` need the scheduler.
impl Pilot {
    /// One that steers ten times a second, which each count as two ticks. `index` spreads the occasional work of
    /// many over those.
    pub(crate) fn in_crowd(agent: AgentId, options: PilotOptions, index: u32) -> Self {
        Self { options, ticks: index.wrapping_mul(2), ticks_each: 2, ..Self::new(agent) }
    }

    pub(crate) fn clear_target(&mut self) {
        self.target = None;
        self.goal = None;
        self.saw_target = false;
        self.forget_plan();
    }

    /// Has the way ahead tested again, since the bot has run into something or was carried off.
    pub(crate) fn doubt(&mut self) {
        self.line.is_in_doubt = true;
    }

    /// Seeks a path from where the bot is, since its way gets it no farther. For a while it cuts no corner of
    /// that path, or it would take the same way again.
    pub(crate) fn plan_anew(&mut self) {
        self.doubt();
        self.planner.reopen();
        self.route.demote();
        self.wary_ticks = WARY_TICKS;
    }

    /// Makes the last of some points its target, and follows them there without a search if it can. The first
    /// is where the bot is. With a `passage` after them, the target is the end of that. Returns how far away
    /// the target is, in metres.
    pub(crate) fn adopt(&mut self, plain: &Stance, points: &[Vec3], passage: Option<Passage>) -> f32 {
        let Some(end) = passage.map(|passage| passage.ends[1]).or(points.last().copied()) else { return 0.0 };
        let space = &plain.priced_space();
        let stance = &plain.within(space);
        self.heed_options(stance);
        self.target = Some(end);
        self.saw_target = false;
        let goal = *self.goal.insert(Goal::survey(stance, &self.options, end, None));
        self.planner.forget();
        if self.route.begin_through(stance, points, passage) {
            self.planner.do_without(stance, &goal, self.ticks);
        }
        stance.position.distance(end)
    }

    /// Its target, or the closest place to one that is cut off.
    #[inline]
    pub(crate) fn destination(&self) -> Option<Vec3> {
        if self.goal.as_ref()?.reachable.is_some() { self.target } else { self.planner.end() }
    }

    /// The points that it means to pass, in metres, as far as the start of its next traversal.
    pub(crate) fn way(&self) -> impl Iterator<Item = Vec3> {
        let in_sight = self.goal.filter(|_| self.saw_target).and_then(|goal| goal.reachable);
        let ahead = self.route.ahead();
        let count = ahead.iter().position(|point| point.traversal.is_some()).map_or(ahead.len(), |at| at + 1);
        ahead[..count].iter().map(|waypoint| waypoint.position.into()).chain(in_sight)
    }

    /// The door that it will have to wait at, for a bot at `position`.
    #[inline]
    pub(crate) fn shut_door(&self, world: &World, position: Vec3) -> Option<ShutDoor> {
        self.route.shut_door(world, position)
    }

    /// The next traversal of its path.
    pub(crate) fn passage(&self) -> Option<Passage> {
        self.route.passage()
    }

    /// Whether it knows how far it has left to go.
    #[inline]
    pub(crate) fn knows_its_way(&self) -> bool {
        self.saw_target || self.route.is_sound()
    }

    pub(crate) fn is_fleeing(&self) -> bool {
        self.flight.is_some()
    }

    #[inline]
    pub(crate) fn needs_scheduler(&self) -> bool {
        self.planner.needs_scheduler()
    }

    pub(crate) fn send(&mut self, scheduler: &mut Scheduler) {
        self.planner.send(scheduler, &self.options);
    }

    pub(crate) fn collect(&mut self, scheduler: &mut Scheduler) {
        let status = self.planner.collect(scheduler, &self.options, &mut self.route);
        // The search knows better than an old look at the target.
        match status {
            Some(Status::Unreachable) => _ = self.goal.take_if(|goal| goal.reachable.is_some()),
            Some(Status::Found) => _ = self.goal.take_if(|goal| goal.reachable.is_none()),
            _ => {}
        }
    }

    /// The way to go. A walker's is straight to its next corner, whatever the floor does. `stance` is in the
    /// plain free space.
    #[inline]
    pub(crate) fn steer(&mut self, stance: &Stance) -> Steering {
        self.ticks = self.ticks.wrapping_add(self.ticks_each);
        self.wary_ticks = self.wary_ticks.saturating_sub(self.ticks_each);
        if stance.is_among_areas() {
            let steering = self.steer_among_areas(stance);
            self.has_arrived = steering.state == PilotState::Arrived;
            return steering;
        }
        self.flight = None;
        self.steer_to(stance, self.target)
    }

    #[inline]
    fn steer_to(&mut self, stance: &Stance, target: Option<Vec3>) -> Steering {
        self.heed_options(stance);
        let Some(target) = target else { return Steering::hover(PilotState::Idle, stance.position) };
        self.line.refresh(stance.world, stance.space);
        if let Some(way_out) = stance.escape() {
            return way_out;
        }
        if self.route.cut_if_blocked(stance) {
            self.planner.reopen();
        }
        let (goal, is_news) = self.survey(stance, target);
        if let Some(steering) = self.go_direct(stance, &goal, target, is_news) {
            self.forget_plan();
            return steering;
        }
        // It is in the target's room and still cannot get there, so there is nothing to approach.
        if goal.sector.is_some() && goal.sector == stance.sector() {
            self.forget_plan();
            return Steering::hover(PilotState::GaveUp, stance.position);
        }
        if is_news && self.planner.is_outdated(stance, &self.options, &goal) {
            self.planner.forget();
            self.route.demote();
        }
        let steering = self.follow(stance, &goal);
        self.planner.ask_if_needed(stance, &self.options, &goal, &self.route, self.ticks);
        steering.unwrap_or_else(|| Steering::hover(self.resting_state(&goal), stance.position))
    }

    #[inline]
    fn heed_options(&mut self, stance: &Stance) {
        if (&self.planned_by.0, &self.planned_by.1) != (stance.costs, stance.may_use) {
            self.planned_by = (stance.costs.clone(), stance.may_use.clone());
            self.line = KnownLine::default();
            self.saw_target = false;
            self.goal = None;
            self.forget_plan();
        }
        let PilotOptions { ref doors, max_nodes, close_in, .. } = self.options;
        if (&self.planned_with.0, self.planned_with.1, self.planned_with.2) != (doors, max_nodes, close_in) {
            self.planned_with = (doors.clone(), max_nodes, close_in);
            self.goal = None;
            self.forget_plan();
        }
    }

    /// The goal, and whether it was looked at anew.
    #[inline]
    fn survey(&mut self, stance: &Stance, target: Vec3) -> (Goal, bool) {
        let is_on_its_way = self.knows_its_way();
        if let Some(goal) = self.goal
            && goal.holds(stance, &self.options, target, self.ticks, is_on_its_way)
        {
            return (goal, false);
        }
        (*self.goal.insert(Goal::survey(stance, &self.options, target, self.goal)), true)
    }

    /// The way along the route. `None` without one, and if it has ended or is lost, which drops it.
    #[inline]
    fn follow(&mut self, stance: &Stance, goal: &Goal) -> Option<Steering> {
        if !self.route.is_active() {
            return None;
        }
        // Corners that were eased on purpose are not cut.
        let is_taut = !(self.options.back_off > 0.0 || self.options.turn_radius > 0.0);
        let looks_ahead = is_taut && self.wary_ticks == 0 && self.ticks % LOOK_TICKS == LOOK_TICKS / 2;
        let arrive_distance = stance.space.layout.length_in_voxels(self.options.arrive_distance);
        let near = arrive_distance.max(stance.space.radius().max(1).into());
        let was_sound = self.route.is_sound();
        let leg = self.route.leg(stance, &mut self.line, near, looks_ahead);
        if matches!(leg, NextLeg::Lost) || (was_sound && !self.route.is_sound()) {
            self.planner.reopen();
        } else if !was_sound && self.route.is_sound() {
            self.planner.withdraw_renewal();
        }
        let state = if goal.is_within_reach() { PilotState::Following } else { PilotState::Approaching };
        match leg {
            NextLeg::To(point, rest) => Some(stance.steer(state, point, rest.length, rest.braking_room)),
            NextLeg::Door(door) => Some(Steering::hover(PilotState::AtDoor { door }, stance.position)),
            NextLeg::Traversal(passage) => Some(Steering::hover(passage.state(), stance.position)),
            NextLeg::Lost | NextLeg::End => {
                self.route.abandon();
                None
            }
        }
    }

    fn resting_state(&self, goal: &Goal) -> PilotState {
        match (self.planner.is_waiting(), goal.reachable) {
            (true, _) => PilotState::Waiting,
            (false, Some(_)) => PilotState::GaveUp,
            (false, None) => PilotState::CutOff,
        }
    }

    #[inline]
    fn forget_plan(&mut self) {
        self.planner.forget();
        self.route.abandon();
    }
}
