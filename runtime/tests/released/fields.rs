//! Fields, and the characters that read them. Only add to this file.

use navbake_runtime::*;

use crate::{Point, is};

const _: fn() -> Field = Field::new;
const _: fn(&mut Field, &World, &FieldRequest, &[Point]) -> Result<(), FieldError> = Field::run;
const _: fn(&mut Field, &World, &FieldRequest, &[Point]) -> Result<(), FieldError> = Field::start;
const _: fn(&mut Field, &World, u32) -> bool = Field::advance;
const _: fn(&Field) -> bool = Field::is_complete;
const _: fn(&Field, &World) -> bool = Field::is_stale;
const _: fn(&Field) -> usize = Field::visited;
const _: fn(&Field, &World, Point) -> Reading = Field::at;
const _: fn(&Field, &World, Point) -> Option<Point> = Field::toward;
const _: fn(&Field, &World, Point) -> Option<Point> = Field::away;
const _: fn(&Field, &World, Point, &mut Vec<Point>) -> bool = Field::route;

const _: fn(AgentId, Metric) -> FieldRequest = FieldRequest::new;
const _: fn(FieldRequest, f32) -> FieldRequest = FieldRequest::limit;
const _: fn(FieldRequest, bool) -> FieldRequest = FieldRequest::diagonals;
const _: fn(FieldRequest, Doors) -> FieldRequest = FieldRequest::doors;
const _: fn(Reading) -> Option<f32> = Reading::distance;

const _: fn() -> RouteFollower = RouteFollower::new;
const _: fn(&mut RouteFollower, &World, &Field, Point) -> bool = RouteFollower::go_to;
const _: fn(&mut RouteFollower) = RouteFollower::stop;
const _: fn(&RouteFollower) -> &[Point] = RouteFollower::remaining;
const _: fn(&mut RouteFollower, &World, Point, f32) -> RouteProgress = RouteFollower::steer;

const _: fn(NpcOptions, Point, u64) -> Npc = Npc::new;
const _: fn(&Npc) -> Point = Npc::position;
const _: fn(&mut Npc, Point) = Npc::set_position;
const _: fn(&mut Npc, &World, &Field, Point, f32) -> NpcAction = Npc::update;
const _: fn(Temper) -> NpcOptions = NpcOptions::new;
const _: fn(u32, u64) -> Wander = Wander::new;
const _: fn(&mut Wander, &World, &Field, Point) -> Option<Point> = Wander::next;
const _: fn() -> Cooldown = Cooldown::new;
const _: fn(&mut Cooldown, f32, bool, f32) -> bool = Cooldown::tick;

const _: &[Metric] = &[Metric::Steps, Metric::Metres];
const _: fn(f32) -> Reading = Reading::Distance;
const _: &[Reading] = &[Reading::Blocked, Reading::BeyondLimit, Reading::CutOff, Reading::Pending];
const _: &[FieldError] = &[FieldError::UnknownAgent, FieldError::NoCells, FieldError::InvalidLimit];
const _: &[RouteProgress] = &[RouteProgress::Idle, RouteProgress::Arrived, RouteProgress::Blocked];
const _: &[Temper] = &[Temper::Friendly, Temper::Hostile, Temper::Timid];
const _: &[NpcAction] = &[NpcAction::Standing, NpcAction::Wandering, NpcAction::Chasing, NpcAction::Fleeing];

fn answers(error: FieldError, progress: RouteProgress, action: NpcAction) {
    if let FieldError::SourceOutOfBounds { index, .. } | FieldError::SourceBlocked { index, .. } = error {
        is::<usize>(index);
    }
    if let RouteProgress::Toward { point, .. } = progress {
        is::<Point>(point);
    }
    if let NpcAction::Attacking { direction, .. } = action {
        is::<Point>(direction);
    }
}

#[test]
fn the_defaults_hold() {
    let request = FieldRequest::new(AgentId::default(), Metric::Steps);
    assert_eq!((request.agent, request.metric), (AgentId::default(), Metric::Steps));
    assert_eq!((request.limit, request.diagonals, request.doors), (None::<f32>, true, Doors::none()));
    let options: NpcOptions = Npc::new(NpcOptions::new(Temper::default()), [0.0; 3], 0).options;
    assert_eq!((options.temper, options.speed, options.wander_range), (Temper::Friendly, 1.5_f32, 14_u32));
    assert_eq!((options.notice_distance, options.attack_distance), (5_f32, 2_f32));
    assert_eq!(options.attack_interval, 0.5_f32);
}

#[test]
fn a_cooldown_takes_the_time_passed_first_and_its_interval_last() {
    let mut cooldown = Cooldown::new();
    assert_eq!([(); 4].map(|()| cooldown.tick(1.0, true, 3.0)), [true, false, false, true]);
}

const _: fn(&Field, &World, Point) -> Option<FieldStep> = Field::step;
const _: fn(&Field, &World, Point, &mut Vec<Waypoint>) -> bool = Field::waypoints;
const _: fn(FieldRequest, Costs) -> FieldRequest = FieldRequest::costs;
const _: fn(FieldRequest, Traversals) -> FieldRequest = FieldRequest::may_use;
const _: [fn(FieldRequest, bool) -> FieldRequest; 2] = [FieldRequest::outward, FieldRequest::close_in];
const _: fn(FieldRequest, f32) -> FieldRequest = FieldRequest::close_in_distance;
const _: FieldError = FieldError::InvalidCloseInDistance;

const _: fn(Temper) -> NpcOptions = NpcOptions::in_metres;
const _: fn(&Npc) -> Point = Npc::home;
const _: fn(&mut Npc, Point) = Npc::set_home;
const _: fn(Point, f32, u64) -> Roam = Roam::new;
const _: fn(&mut Roam, &World, AgentId, Point) -> Option<Point> = Roam::next;

fn traversals(step: FieldStep, progress: RouteProgress, action: NpcAction) {
    is::<(Point, Option<TraversalId>, Point)>((step.point, step.traversal, step.landing));
    if let RouteProgress::AtTraversal { traversal, landing, .. } = progress {
        is::<(TraversalId, Point)>((traversal, landing));
    }
    if let NpcAction::AtTraversal { traversal, landing, .. } = action {
        is::<(TraversalId, Point)>((traversal, landing));
    }
}

#[test]
fn a_field_flows_inward_and_heeds_no_area_or_traversal_by_default() {
    let FieldRequest { costs, may_use, outward, close_in, close_in_distance, .. } =
        FieldRequest::new(AgentId::default(), Metric::Metres);
    assert_eq!((costs, may_use), (Costs::new(), Traversals::none()));
    assert_eq!((outward, close_in, close_in_distance), (false, false, 5_f32));
}

#[test]
fn a_character_in_metres_roams_and_one_on_a_grid_does_not() {
    let habits = |NpcOptions { is_in_metres, roam_radius, rest, .. }| (is_in_metres, roam_radius, rest);
    let options = NpcOptions::in_metres(Temper::Timid);
    assert_eq!((options.temper, options.notice_distance, options.attack_distance), (Temper::Timid, 8.0, 1.5));
    assert_eq!(habits(options), (true, Some(6_f32), 3_f32));
    assert_eq!(habits(NpcOptions::new(Temper::Timid)), (false, None, 3.0));
    let Roam { home, radius, .. } = Roam::new([1.0; 3], 2.0, 3);
    assert_eq!((home, radius), ([1_f32; 3], 2_f32));
}
