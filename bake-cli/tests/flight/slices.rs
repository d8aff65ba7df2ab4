//! Searches that get a small budget at a time, while the world changes.

use navbake_bake::{AgentSpec, BakeOptions};
use navbake_runtime::{
    AgentId, Path, PathRequest, PathfindingObstacle, Priority, Scheduler, Search, Status, World,
};

use crate::build::{bake, cuboid, pierced, scene_of};
use crate::checks::{find, request};
use crate::pitfalls::world_of;

/// Runs a search one node at a time, with `between` before each step. Returns the number of steps.
fn steps(
    world: &mut World,
    search: &mut Search,
    trip: &PathRequest,
    mut between: impl FnMut(&mut World, u32),
) -> u32 {
    search.start(trip);
    let mut has_ended = |&step: &u32| {
        between(world, step);
        search.advance(world, 1) != Status::Searching
    };
    (1..1_000_000).find(&mut has_ended).expect("it does not end")
}

/// A field of posts, 60 m long. In it stands a closed block, out of which no end can be snapped.
fn posts(agent: AgentSpec) -> World {
    let mut triangles = cuboid([-10.0, -0.2, -10.0], [50.0, 0.0, 10.0]);
    triangles.extend(cuboid([-0.2, 0.0, -0.2], [0.2, 3.0, 0.2]));
    for index in 0..400 {
        let [x, z] = [index % 20, index / 20].map(|count| count as f32 - 9.7);
        triangles.extend(cuboid([x, 0.0, z], [x + 0.1, 1.0 + (index % 3) as f32, z + 0.1]));
    }
    World::new(&bake(&scene_of(triangles), &BakeOptions::new().voxel_size(0.1).agent(agent)))
}

fn agents() -> [AgentSpec; 2] {
    [AgentSpec::flyer("drone", 0.2), AgentSpec::walker("soldier", 0.2, 1.8, 0.4)]
}

fn out_of_the_block() -> PathRequest {
    request(AgentId::default(), [0.0, 1.5, 0.0], [20.0, 0.0, 0.0]).snap(12.8)
}

#[test]
fn a_wide_snap_stops_at_the_budget_and_gives_the_same_answer() {
    for agent in agents() {
        let (mut world, mut search) = (posts(agent), Search::new());
        let whole = find(&world, &out_of_the_block());
        assert_eq!(whole.0, Status::StartBlocked);
        // One that ran to its end at once would say so at its first step, and leave its debt unpaid.
        assert!(steps(&mut world, &mut search, &out_of_the_block(), |_, _| {}) > 500);
        assert_eq!((search.status(), search.path()), (whole.0, &whole.1));
    }
}

#[test]
fn a_long_straight_walk_and_its_draping_stop_at_the_budget() {
    let floor = cuboid([0.0, -0.2, 0.0], [200.0, 0.0, 4.0]);
    let options = BakeOptions::new().voxel_size(0.1).agent(AgentSpec::walker("soldier", 0.2, 1.8, 0.4));
    let (mut world, mut search) = (World::new(&bake(&scene_of(floor), &options)), Search::new());
    let mut steps_for = |metres: f32, corners: bool| {
        let trip = request(AgentId::default(), [1.0, 0.0, 2.0], [metres, 0.0, 2.0]).corners(corners);
        let count = steps(&mut world, &mut search, &trip, |_, _| {});
        assert_eq!(search.status(), Status::Found);
        count
    };
    let [short, long, draped] = [steps_for(20.0, true), steps_for(199.0, true), steps_for(199.0, false)];
    assert!(long > 2 * short && draped > long + 10, "{short}, {long} and {draped} steps");
}

#[test]
fn a_wide_snap_is_not_slowed_by_far_changes_and_ends_despite_near_ones() {
    for agent in agents() {
        let (mut world, mut search) = (posts(agent), Search::new());
        let still = steps(&mut world, &mut search, &out_of_the_block(), |_, _| {});
        let id = world.add(PathfindingObstacle::cuboid([0.3; 3]).at([48.0, 0.2, 0.0])).unwrap();
        let [far, near] = [48.0, 5.0].map(|x| {
            steps(&mut world, &mut search, &out_of_the_block(), |world, step| {
                if step % 50 == 1 {
                    world.move_to(id, [x, 0.2, (step % 7) as f32]).unwrap();
                }
            })
        });
        assert_eq!((far, search.status()), (still, Status::StartBlocked));
        assert!(near < 2 * still, "{still} steps became {near}");
    }
}

#[test]
fn a_scheduler_pays_for_what_a_search_did_beyond_its_last_budget() {
    let (world, mut scheduler) = (posts(AgentSpec::flyer("drone", 0.2)), Scheduler::new());
    // Each ends in one step, for more than one node's worth of work.
    let trip = out_of_the_block().snap(0.5);
    let mut spent = |budget| {
        let tickets = [(); 20].map(|()| scheduler.request(&trip, Priority::Normal));
        let spent: u32 =
            std::iter::repeat_with(|| scheduler.tick(&world, budget)).take_while(|&spent| spent > 0).sum();
        assert!(
            tickets
                .iter()
                .all(|&ticket| scheduler.poll(ticket, &mut Path::default()) == Status::StartBlocked)
        );
        spent
    };
    let (at_once, node_by_node) = (spent(u32::MAX), spent(1));
    assert!(at_once > 40 && node_by_node >= at_once, "{at_once} nodes cost {node_by_node} one by one");
}

#[test]
fn a_search_whose_two_ways_are_blocked_in_turn_ends_with_a_clear_part() {
    let mut triangles =
        pierced([[0.0, -4.0, -4.0], [0.2, 4.0, 0.0]], 0, [[0.0, -0.5, -3.0], [0.0, 0.5, -2.0]]);
    triangles.extend(pierced([[0.0, -4.0, 0.0], [0.2, 4.0, 4.0]], 0, [[0.0, -0.5, 2.0], [0.0, 0.5, 3.0]]));
    triangles.extend(cuboid([-2.0, -4.0, -1.0], [-1.8, 4.0, 1.0]));
    let (mut world, mut search) = (world_of(&triangles, 3.9, &[0.1]), Search::new());
    let mut side = 2.5;
    let plug = world.add(PathfindingObstacle::cuboid([0.4, 1.4, 1.4]).at([0.1, 0.0, side])).unwrap();
    search.start(&request(AgentId::default(), [-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]));
    let mut has_moved = false;
    let has_ended = (0..100_000).any(|_| {
        // Once in each attempt, the plug moves to the window that was open when that began.
        if !std::mem::replace(&mut has_moved, search.expanded() > 0) && has_moved {
            side = -side;
            world.move_to(plug, [0.1, 0.0, side]).unwrap();
        }
        search.advance(&world, 1) != Status::Searching
    });
    assert!(has_ended);
    assert_eq!(search.status(), Status::OutOfBudget);
    let path = search.path();
    assert!(path.is_partial() && world.is_path_clear(path), "{path:?}");
    assert!(path.waypoints().iter().all(|waypoint| waypoint.position[0] < 0.0));
}
