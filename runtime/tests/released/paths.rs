//! Searches and paths. Only add to this file.

use navbake_runtime::*;

use crate::{Point, is};

const _: fn() -> Search = Search::new;
const _: fn(&mut Search, &World, &PathRequest) -> Status = Search::run;
const _: fn(&mut Search, &PathRequest) = Search::start;
const _: fn(&mut Search, &World, u32) -> Status = Search::advance;
const _: fn(&mut Search) = Search::cancel;
const _: fn(&Search) -> Status = Search::status;
const _: fn(&Search) -> &Path = Search::path;
const _: fn(&Search) -> u32 = Search::expanded;

const _: fn(AgentId, Point, Point) -> PathRequest = PathRequest::new;
const _: fn(PathRequest, Doors) -> PathRequest = PathRequest::doors;
const _: fn(PathRequest, u32) -> PathRequest = PathRequest::max_nodes;
const _: fn(PathRequest, bool) -> PathRequest = PathRequest::closest;
const _: fn(PathRequest, bool) -> PathRequest = PathRequest::corners;
const _: fn(PathRequest, f32) -> PathRequest = PathRequest::snap;
const _: fn(PathRequest, f32) -> PathRequest = PathRequest::back_off;
const _: fn(PathRequest, f32) -> PathRequest = PathRequest::turn_radius;

const _: fn(&Path) -> &[Waypoint] = Path::waypoints;
const _: fn(&Path) -> f32 = Path::length;
const _: fn(&Path) -> bool = Path::is_partial;
const _: fn(&Path) -> bool = Path::meets_swing;
const _: fn(&Path) -> f32 = Path::start_snapped;
const _: fn(&Path) -> f32 = Path::goal_snapped;

const _: &[Status] = &[
    Status::Idle,
    Status::Searching,
    Status::Found,
    Status::Unreachable,
    Status::OutOfBudget,
    Status::StartBlocked,
    Status::GoalBlocked,
    Status::OutOfBounds,
    Status::UnknownAgent,
];

fn waypoint(waypoint: Waypoint) {
    is::<(Point, Option<ObstacleId>)>((waypoint.position, waypoint.door));
}

#[test]
fn the_defaults_hold() {
    let request = PathRequest::new(AgentId::default(), [1.0; 3], [2.0; 3]);
    assert_eq!((request.agent, request.from, request.to), (AgentId::default(), [1_f32; 3], [2_f32; 3]));
    assert_eq!((request.doors, request.max_nodes, request.closest), (Doors::none(), 10_000_u32, false));
    assert_eq!((request.snap, request.back_off, request.turn_radius), (None::<f32>, 0_f32, 0_f32));
    assert_eq!((Search::DEFAULT_STEP, Status::default()), (75_u32, Status::Idle));
}

#[test]
fn a_path_follows_the_floor_by_default() {
    assert!(!PathRequest::new(AgentId::default(), [1.0; 3], [2.0; 3]).corners);
}

const _: fn(AgentId, Point, &[Point]) -> PathRequest = PathRequest::to_any;
const _: fn(PathRequest, Costs) -> PathRequest = PathRequest::costs;
const _: fn(PathRequest, Traversals) -> PathRequest = PathRequest::may_use;
const _: fn(PathRequest, bool) -> PathRequest = PathRequest::shortest;
const _: fn(PathRequest, f32) -> PathRequest = PathRequest::preferred_height;
const _: fn(PathRequest, f32) -> PathRequest = PathRequest::wall_distance;
const _: fn(&Path) -> f32 = Path::cost;
const _: fn(&Path) -> usize = Path::goal;

#[test]
fn a_path_heeds_no_area_and_takes_no_traversal_by_default() {
    let PathRequest { costs, may_use, shortest, preferred_height, wall_distance, .. } =
        PathRequest::new(AgentId::default(), [1.0; 3], [2.0; 3]);
    assert_eq!((costs, may_use), (Costs::new(), Traversals::none()));
    assert_eq!((shortest, preferred_height, wall_distance), (false, 0_f32, 0_f32));
}
