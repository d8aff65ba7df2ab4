use fastrand::Rng;
use glam::Vec3;
use navbake_cli::bake::AgentSpec;
use navbake_runtime::{
    AgentId, Field, FieldError, FieldRequest, Metric, PathfindingObstacle, Reading, RouteFollower,
    RouteProgress, Search, Status,
};

use crate::scenes::*;

fn metres() -> FieldRequest {
    FieldRequest::new(AgentId::default(), Metric::Metres)
}

#[test]
fn a_flyers_field_gives_clear_flights_about_as_short_as_a_search() {
    let (mut random, agent) = (Rng::with_seed(6), AgentId::default());
    let (mut field, mut search, mut route, mut totals) = (Field::new(), Search::new(), Vec::new(), [0.0; 2]);
    for _ in 0..4 {
        let world = world(&clutter(&mut random), AgentSpec::flyer("bat", 0.2), 0.1);
        let mut any =
            || [(-6.0, 6.0), (-0.9, 2.5), (-6.0, 6.0)].map(|(low, high)| between(&mut random, low, high));
        let points: Vec<_> =
            std::iter::repeat_with(&mut any).filter(|&at| world.is_free(agent, at)).take(100).collect();
        let target = *points.iter().find(|at| at[1] > 0.0).unwrap();
        field.run(&world, &metres(), &[target]).unwrap();
        for &from in &points {
            if search.run(&world, &trip(from, target)) != Status::Found {
                assert_eq!(field.at(&world, from), Reading::CutOff);
                continue;
            }
            let distance = field.at(&world, from).distance().unwrap();
            assert!(
                field.route(&world, from, &mut route) && (route[0], route[route.len() - 1]) == (target, from)
            );
            assert!(route.windows(2).all(|pair| world.line_of_sight(agent, pair[0], pair[1])));
            let length: f32 = route.windows(2).map(|pair| Vec3::from(pair[0]).distance(pair[1].into())).sum();
            assert!((length - distance).abs() < 1e-3);
            let hops = std::iter::successors(Some(from), |&at| field.toward(&world, at));
            assert_eq!(hops.take(100).last(), Some(target));
            totals = [totals[0] + distance, totals[1] + search.path().length()];
        }
    }
    assert!(totals[0] < 1.05 * totals[1], "{totals:?}");
}

#[test]
fn a_flyers_field_has_sources_a_limit_a_budget_and_goes_stale() {
    let (mut world, mut field) = (world(&floor(), AgentSpec::flyer("bat", 0.2), 0.05), Field::new());
    let sources = [[-5.0, 1.0, -5.0], [-4.9, 1.0, -5.0]];
    assert_eq!(
        field.run(&world, &FieldRequest::new(AgentId::default(), Metric::Steps), &sources),
        Err(FieldError::NoCells)
    );
    field.start(&world, &metres().limit(2.0), &sources).unwrap();
    assert!(!field.advance(&world, 1) && field.visited() == 1);
    while !field.advance(&world, 1) {}
    assert!((field.at(&world, [-3.9, 1.0, -5.0]).distance().unwrap() - 1.0).abs() < 1e-4);
    assert_eq!(
        [[0.0, 1.0, 0.0], [0.0; 3]].map(|at| field.at(&world, at)),
        [Reading::BeyondLimit, Reading::Blocked]
    );
    world.add(PathfindingObstacle::sphere(0.3).at([5.0, 1.0, 5.0])).unwrap();
    assert!(!field.is_stale(&world));
    world.add(PathfindingObstacle::sphere(0.3).at([-4.0, 1.0, -4.0])).unwrap();
    assert!(field.is_stale(&world));
}

#[test]
fn a_follower_flies_a_vertical_leg() {
    let world = world(&floor(), AgentSpec::flyer("bat", 0.2), 0.1);
    let (mut field, mut follower) = (Field::new(), RouteFollower::new());
    let (mut at, goal) = (Vec3::new(1.0, 1.0, 1.0), Vec3::new(1.0, 9.0, 1.0));
    field.run(&world, &metres(), &[at.into()]).unwrap();
    assert!(follower.go_to(&world, &field, goal.into()));
    for _ in 0..200 {
        let RouteProgress::Toward { point, .. } = follower.steer(&world, at.into(), 0.1) else { break };
        at = at.move_towards(point.into(), 0.05);
    }
    assert!(at.distance(goal) <= 0.1 && follower.remaining().is_empty(), "{at}");
}

#[test]
fn a_follower_does_not_fly_through_a_floor_to_the_source_of_an_old_field() {
    let shelf = cuboid([-3.0, 3.0, -3.0], [3.0, 3.1, 3.0]);
    let world = world(&[floor(), shelf].concat(), AgentSpec::flyer("bat", 0.2), 0.1);
    let (mut field, mut follower) = (Field::new(), RouteFollower::new());
    field.run(&world, &metres(), &[[0.0, 1.0, 0.0]]).unwrap();
    assert!(follower.go_to(&world, &field, [2.0, 1.0, 0.0]));
    assert_eq!(follower.steer(&world, [0.0, 5.0, 0.0], 0.1), RouteProgress::Blocked);
}
