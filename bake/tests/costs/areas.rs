//! What areas do, one scene at a time.

use glam::Vec3;
use navbake_runtime::{AgentId, Area, Change, Costs, PathfindingObstacle, Search, Status, WorldError};

use crate::model::Shape;
use crate::yard::{Mover, Rules, Yard, for_yards};

fn pricing(area: &'static str, factor: f32) -> Rules {
    Rules { factors: vec![(area, factor)], ..Rules::default() }
}

fn across(yard: &mut Yard, area: &'static str, [west, east]: [f32; 2]) -> navbake_runtime::ObstacleId {
    yard.paint(area, Yard::block([west, -1.0], [east, 30.0]))
}

#[test]
fn a_metre_costs_its_factor_and_the_dearest_listed_area_counts() {
    for_yards([1, 1], |yard| {
        across(yard, "Mud", [3.0, 7.0]);
        across(yard, "Road", [5.0, 9.0]);
        across(yard, "Fog", [0.0, 11.0]);
        let rules = Rules { factors: vec![("Mud", 3.0), ("Road", 0.5)], ..Rules::default() };
        let path = yard.find(&rules.trip(yard.at(1.0, 6.0), yard.at(11.0, 6.0))).unwrap();
        assert!((path.cost() - (2.0 + 4.0 * 3.0 + 2.0 * 0.5 + 2.0)).abs() < 0.02, "{}", path.cost());
        assert_eq!(path.waypoints().len(), 2);
    });
}

#[test]
fn a_forbidden_strip_cuts_off_by_proof_until_it_is_moved() {
    for_yards([1, 1], |yard| {
        let lava = across(yard, "Lava", [5.0, 5.2]);
        let (from, to) = (yard.at(1.0, 6.0), yard.at(11.0, 6.0));
        let request = pricing("Lava", f32::INFINITY).trip(from, to);
        assert_eq!(Search::new().run(&yard.world, &request), Status::Unreachable);
        assert!(yard.find(&request).is_none());
        assert!(yard.find(&pricing("Lava", 1000.0).trip(from, to)).is_some());

        let mut search = Search::new();
        assert_eq!(search.run(&yard.world, &request.clone().closest(true)), Status::Unreachable);
        let end = search.path().waypoints().last().unwrap().position;
        assert!((4.8..5.0).contains(&end[0]), "{end:?}");
        for seed in 0..50 {
            let point = yard.world.random_point_for(&request, Area::Within(20.0), seed).unwrap();
            assert!(point[0] < 5.0, "{point:?}");
        }
        yard.world.move_to(lava, [11.8, 3.0, 14.5]).unwrap();
        assert!(yard.find(&request).is_some());
    });
}

#[test]
fn paint_makes_stale_only_the_paths_that_forbid_it() {
    for_yards([1, 1], |yard| {
        let all = [Rules::default(), pricing("Fire", 4.0), pricing("Fire", f32::INFINITY)];
        let paths = all.map(|rules| yard.find(&rules.trip(yard.at(1.0, 6.0), yard.at(11.0, 6.0))).unwrap());
        let fire = yard.paint("Fire", Yard::block([5.0, 1.0], [7.0, 3.0]));
        assert!(paths.iter().all(|path| yard.world.is_path_clear(path)));
        yard.world.move_to(fire, [6.0, 3.0, 6.0]).unwrap();
        assert_eq!(paths.each_ref().map(|path| yard.world.is_path_clear(path)), [true, true, false]);
        let costs = paths.each_ref().map(|path| yard.world.path_cost(path).map(f32::round));
        assert_eq!(costs, [Some(10.0), Some(16.0), None]);
        yard.world.remove(fire).unwrap();
        assert!(paths.iter().all(|path| yard.world.is_path_clear(path)));
    });
}

#[test]
fn a_sliced_search_goes_round_what_was_forbidden_under_way() {
    for_yards([1, 1], |yard| {
        yard.add_wall(Yard::block([3.0, 3.0], [3.5, 9.0]));
        let rules = pricing("Fire", f32::INFINITY);
        let mut search = Search::new();
        search.start(&rules.trip(yard.at(1.0, 6.0), yard.at(11.0, 6.0)));
        assert_eq!(search.advance(&yard.world, 1), Status::Searching);
        yard.paint("Fire", Yard::block([6.0, 1.0], [7.0, 11.0]));
        while search.advance(&yard.world, 1) == Status::Searching {}
        assert_eq!(search.status(), Status::Found);
        crate::oracle::judge(&yard.model(&rules), search.path());
    });
}

#[test]
fn a_walker_is_in_what_touches_it_from_feet_to_head() {
    for (heights, is_cut_off) in
        [([-0.5, 0.03], true), ([1.2, 1.5], true), ([2.1, 2.8], false), ([-2.0, -0.25], false)]
    {
        let mut yard = Yard::new(Mover::Walker, 0);
        yard.paint("Gas", Shape::between([5.0, heights[0], -1.0], [6.0, heights[1], 30.0]));
        let request = pricing("Gas", f32::INFINITY).trip(yard.at(1.0, 6.0), yard.at(11.0, 6.0));
        assert_eq!(yard.find(&request).is_none(), is_cut_off, "{heights:?}");
    }
}

#[test]
fn a_bridge_leads_over_a_forbidden_pool() {
    let mut yard = Yard::new(Mover::Walker, 0);
    yard.paint("Lava", Shape::between([5.0, -0.5, -1.0], [8.0, 0.05, 30.0]));
    let request = pricing("Lava", f32::INFINITY).trip(yard.at(1.0, 6.0), yard.at(11.0, 6.0));
    assert!(yard.find(&request).is_none());
    yard.add_wall(Shape::between([4.0, 0.2, 9.0], [9.0, 0.3, 11.0]));
    let path = yard.find(&request).unwrap();
    let mut over_pool =
        path.waypoints().iter().filter(|waypoint| (4.5..8.5).contains(&waypoint.position[0])).peekable();
    assert!(over_pool.peek().is_some() && over_pool.all(|waypoint| waypoint.position[2] > 8.85), "{path:?}");
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    for factor in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(Costs::new().cost("Mud", factor).unwrap_err().to_string().contains("\"Mud\""));
    }
    let mut yard = Yard::new(Mover::Walker, 0);
    let ball = PathfindingObstacle::sphere(1.0).at(Vec3::splat(1.0).into());
    let batch = [Change::Paint("Mud".into(), ball.clone()), Change::Paint(String::new(), ball)];
    assert_eq!(yard.world.apply(batch), Err(WorldError::InvalidAreaName));
    assert_eq!(yard.world.paint("Mud", PathfindingObstacle::sphere(-1.0)), Err(WorldError::InvalidShape));
    assert!(yard.world.areas().is_empty());
    assert!(yard.world.is_free(AgentId::default(), [1.0, 0.0, 1.0]));
}

#[test]
fn a_moving_fire_leaves_nothing_behind() {
    for_yards([1, 1], |yard| {
        yard.add_random_wall();
        let request = pricing("Fire", 5.0).trip(yard.at(1.0, 6.0), yard.at(11.0, 6.0));
        let before = yard.find(&request);
        let fire = yard.world.paint("Fire", PathfindingObstacle::sphere(1.5)).unwrap();
        for _ in 0..30 {
            let place: [f32; 3] = yard.random_point().into();
            yard.world.move_to(fire, place).unwrap();
            assert_eq!(yard.find(&request).is_some(), before.is_some());
        }
        yard.world.remove(fire).unwrap();
        assert_eq!(yard.find(&request), before);
        assert!(yard.world.areas().is_empty());
    });
}

#[test]
fn easing_a_corner_does_not_swing_into_a_dear_area() {
    for_yards([1, 1], |yard| {
        // A lane that turns left between two fields of mud.
        for [least, greatest] in
            [[[-1.0, 3.0], [8.0, 30.0]], [[-1.0, -1.0], [30.0, 2.6]], [[8.4, -1.0], [30.0, 30.0]]]
        {
            yard.paint("Mud", Yard::block(least, greatest));
        }
        let request = pricing("Mud", 100.0).trip(yard.at(1.0, 2.8), yard.at(8.2, 11.0));
        let sharp = yard.find(&request).unwrap().cost();
        for eased in [request.clone().back_off(2.0), request.turn_radius(3.0)] {
            let cost = yard.find(&eased).unwrap().cost();
            assert!(sharp < 16.0 && cost < 1.05 * sharp, "{cost} against {sharp}");
        }
    });
}
