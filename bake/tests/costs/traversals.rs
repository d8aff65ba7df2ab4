//! What traversals do, one scene at a time.

use navbake_runtime::{
    AgentId, Area, PathRequest, Search, Status, Traversal, TraversalId, Traversals, World, WorldError,
};

use crate::yard::{Rules, Yard, for_yards};

/// A wall across the yard, and a lift over it from west to east.
fn divide(yard: &mut Yard) -> (TraversalId, PathRequest) {
    yard.add_wall(Yard::block([5.0, -1.0], [6.0, 30.0]));
    let lift =
        Traversal::new("lift", yard.at(4.0, 2.0).into(), yard.at(7.0, 2.0).into()).name("North").cost(7.0);
    (yard.add_traversal(lift), Rules::default().trip(yard.at(1.0, 2.0), yard.at(11.0, 2.0)))
}

#[test]
fn one_is_used_only_by_its_kind_or_name_and_only_its_own_way() {
    for_yards([1, 1], |yard| {
        let (lift, request) = divide(yard);
        assert!(yard.find(&request).is_none());
        assert!(yard.find(&request.clone().may_use(Traversals::only(["ladder", "drop"]))).is_none());
        for allowed in [Traversals::all(), Traversals::only(["lift"]), Traversals::only(["North"])] {
            let path = yard.find(&request.clone().may_use(allowed.clone())).unwrap();
            let named = path.waypoints().iter().map(|waypoint| (waypoint.position[0], waypoint.traversal));
            assert_eq!(Vec::from_iter(named), [(1.0, None), (4.0, Some(lift)), (7.0, None), (11.0, None)]);
            assert!((path.cost() - 14.0).abs() < 0.01);
            assert!(
                yard.find(&PathRequest::new(request.agent, request.to, request.from).may_use(allowed))
                    .is_none()
            );
        }
    });
}

#[test]
fn a_path_is_stale_while_its_traversal_is_off_blocked_or_gone() {
    for_yards([1, 1], |yard| {
        let (lift, request) = divide(yard);
        let request = request.may_use(Traversals::all());
        let path = yard.find(&request).unwrap();
        yard.world.switch_traversal(lift, false).unwrap();
        assert!(!yard.world.is_path_clear(&path) && yard.find(&request).is_none());
        let restored = World::restore(yard.world.map(), &yard.world.save().unwrap()).unwrap().world;
        assert!(!restored.is_traversal_on(lift) && restored.traversal(lift) == yard.world.traversal(lift));

        yard.world.switch_traversal(lift, true).unwrap();
        assert!(yard.world.is_path_clear(&path));
        let rubble = yard.add_wall(Yard::block([6.0, -1.0], [9.0, 5.0]));
        assert!(!yard.world.is_path_clear(&path) && yard.find(&request).is_none());
        yard.world.remove(rubble).unwrap();
        assert!(yard.world.is_path_clear(&path));

        yard.world.remove_traversal(lift).unwrap();
        assert!(!yard.world.is_path_clear(&path) && yard.find(&request).is_none());
        assert!(matches!(yard.world.remove_traversal(lift), Err(WorldError::StaleTraversal { .. })));
    });
}

#[test]
fn a_path_can_start_and_end_at_a_traversal() {
    for_yards([1, 1], |yard| {
        let (lift, _) = divide(yard);
        let request =
            Rules { may_use: vec!["lift"], ..Rules::default() }.trip(yard.at(4.0, 2.0), yard.at(7.0, 2.0));
        let path = yard.find(&request).unwrap();
        assert_eq!(
            Vec::from_iter(path.waypoints().iter().map(|waypoint| waypoint.traversal)),
            [Some(lift), None]
        );
    });
}

#[test]
fn one_leads_over_a_forbidden_area_but_not_into_it() {
    for_yards([1, 1], |yard| {
        let lava = yard.paint("Lava", Yard::block([5.0, -1.0], [6.0, 30.0]));
        yard.add_traversal(Traversal::new("zip", yard.at(4.0, 2.0).into(), yard.at(7.0, 2.0).into()));
        let rules = Rules { factors: vec![("Lava", f32::INFINITY)], may_use: vec!["zip"] };
        let request = rules.trip(yard.at(1.0, 2.0), yard.at(11.0, 2.0));
        assert!((yard.find(&request).unwrap().cost() - 10.0).abs() < 0.01);
        yard.world.move_to(lava, [7.0, 3.0, 14.5]).unwrap();
        assert!(yard.find(&request).is_none());
    });
}

#[test]
fn random_points_and_the_closest_place_lie_beyond_one_too() {
    for_yards([1, 1], |yard| {
        let (_, request) = divide(yard);
        yard.add_wall(Yard::block([9.0, -1.0], [9.5, 30.0]));
        let request = request.may_use(Traversals::all());
        let points =
            (0..60).map(|seed| yard.world.random_point_for(&request, Area::Within(20.0), seed).unwrap()[0]);
        assert!((6.0..9.0).contains(&points.fold(0.0, f32::max)));
        let mut search = Search::new();
        assert_eq!(search.run(&yard.world, &request.closest(true)), Status::Unreachable);
        assert!((8.4..8.7).contains(&search.path().waypoints().last().unwrap().position[0]));
    });
}

#[test]
fn goals_that_are_of_no_use_are_passed_over() {
    for_yards([1, 1], |yard| {
        let (_, request) = divide(yard);
        let status = |goals: &[[f32; 3]]| {
            let mut search = Search::new();
            (
                search.run(&yard.world, &PathRequest::to_any(AgentId::default(), request.from, goals)),
                search.path().goal(),
            )
        };
        let (outside, far) = ([f32::NAN; 3], yard.at(1.0, 11.0).into());
        assert_eq!(status(&[outside, request.to, far]), (Status::Found, 2));
        assert_eq!(status(&[outside, request.to]).0, Status::Unreachable);
        assert_eq!(status(&[outside]).0, Status::OutOfBounds);
        assert_eq!(status(&[]).0, Status::GoalBlocked);
    });
}

#[test]
fn bad_traversals_are_refused() {
    for_yards([1, 0], |yard| {
        let good = Traversal::new("lift", [1.0; 3], [2.0; 3]);
        for bad in [
            good.clone().cost(-1.0),
            good.clone().cost(1e38),
            good.clone().cost(f32::NAN),
            Traversal::new("lift", [f32::NAN; 3], [0.0; 3]),
        ] {
            assert_eq!(yard.world.add_traversal(bad), Err(WorldError::InvalidTraversal));
        }
        assert!(yard.world.add_traversal(good.agent("ghost")).unwrap_err().to_string().contains("\"ghost\""));
        assert_eq!(yard.world.traversals().len(), 0);
    });
}
