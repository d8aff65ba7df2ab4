//! Paths are within 5% of the oracle's, and are found wherever it finds one.

use glam::Vec3;
use navbake_runtime::{AgentId, Path, PathRequest, Search, Status, World};

use crate::oracle::{Oracle, VOXEL, judge};
use crate::yard::{Mover, Rules, Yard, for_yards};

/// What a way may cost more for lying on a grid, in metres.
const ROUNDING: f32 = 0.1;

fn furnish(yard: &mut Yard, [walls, areas, traversals]: [u32; 3]) {
    (0..walls).for_each(|_| yard.add_random_wall());
    (0..areas).for_each(|_| yard.paint_at_random());
    (0..traversals).for_each(|_| yard.add_random_traversal());
}

/// Tries requests from one start, each with this many goals.
fn assert_cheapest(yard: &mut Yard, goals_each: usize) {
    let rules = yard.random_rules();
    let model = yard.model(&rules);
    let mut oracle = Oracle::new(&model);
    let Some(start) = yard.open_point(&oracle) else { return };
    oracle.spread(&model, start);
    for _ in 0..20 {
        let goals: Vec<Vec3> = (0..goals_each).filter_map(|_| yard.open_point(&oracle)).collect();
        let points: Vec<[f32; 3]> = goals.iter().map(|&goal| goal.into()).collect();
        let request = rules.apply(PathRequest::to_any(AgentId::default(), start.into(), &points));
        let cheapest = goals.iter().map(|&goal| oracle.cost(goal)).fold(f32::INFINITY, f32::min);
        let Some(path) = yard.find(&request) else {
            assert!(cheapest.is_infinite(), "no path from {start} to {goals:?} under {rules:?}");
            continue;
        };
        let told = format!("from {start} to {goals:?} under {rules:?}, by {:.2?}", points_of(&path));
        let ends = [path.waypoints()[0], path.waypoints()[path.waypoints().len() - 1]];
        assert!(start.distance(ends[0].position.into()) < 0.01, "{told}");
        assert!(goals[path.goal()].distance(ends[1].position.into()) < 0.01, "{told}");
        let [least, most] = judge(&model, &path);
        assert!(
            (0.98 * least - ROUNDING..=1.02 * most + ROUNDING).contains(&path.cost()),
            "{least} to {most}, not {}, {told}",
            path.cost()
        );
        let cost_now = yard.world.path_cost(&path).unwrap();
        assert!(
            (cost_now - path.cost()).abs() <= 0.01 * cost_now + 0.01,
            "{cost_now}, not {}, {told}",
            path.cost()
        );
        // Around an end in a dear area, a voxel more or less costs much.
        let at_end = |point: &[f32; 3]| match model.rates((*point).into()) {
            [_, most] if most.is_finite() && yard.mover == Mover::Walker => VOXEL * (most - 1.0).max(0.0),
            _ => 0.0,
        };
        let hop_ends = path.waypoints().windows(2).filter(|pair| pair[0].traversal.is_some()).flatten();
        let at_ends: f32 = ends.iter().chain(hop_ends).map(|end| at_end(&end.position)).sum();
        assert!(
            path.cost() <= 1.05 * cheapest + ROUNDING + at_ends,
            "{} against {cheapest}, {told}",
            path.cost()
        );
    }
}

fn points_of(path: &Path) -> Vec<[f32; 3]> {
    path.waypoints().iter().map(|waypoint| waypoint.position).collect()
}

#[test]
fn among_areas() {
    for_yards([24, 8], |yard| {
        furnish(yard, [3, 6, 0]);
        assert_cheapest(yard, 1);
    });
}

#[test]
fn over_traversals() {
    for_yards([12, 4], |yard| {
        furnish(yard, [8, 0, 6]);
        assert_cheapest(yard, 1);
    });
}

#[test]
fn to_any_of_many_goals() {
    for_yards([12, 4], |yard| {
        furnish(yard, [5, 4, 2]);
        assert_cheapest(yard, 5);
    });
}

#[test]
fn after_random_changes() {
    for_yards([6, 2], |yard| {
        furnish(yard, [4, 5, 4]);
        for _ in 0..3 {
            (0..5).for_each(|_| yard.change_at_random());
            assert_cheapest(yard, 1);
        }
    });
}

fn answer(world: &World, request: &PathRequest, slice: u32) -> (Status, Path, u32) {
    let mut search = Search::new();
    search.start(request);
    while search.advance(world, slice) == Status::Searching {}
    (search.status(), search.path().clone(), search.path().cost().to_bits())
}

#[test]
fn slices_and_saves_change_no_answer() {
    for_yards([8, 6], |yard| {
        furnish(yard, [4, 5, 4]);
        (0..12).for_each(|_| yard.change_at_random());
        let saved = yard.world.save().unwrap();
        let restored = World::restore(yard.world.map(), &saved).unwrap();
        assert!(restored.missing.is_empty() && restored.dropped.is_empty());
        assert_eq!(restored.world.save().unwrap(), saved);
        for _ in 0..10 {
            let request = yard.random_rules().trip(yard.random_point(), yard.random_point()).closest(true);
            let whole = answer(&yard.world, &request, u32::MAX);
            assert_eq!(answer(&yard.world, &request, 1), whole);
            assert_eq!(answer(&restored.world, &request, 75), whole);
        }
    });
}

#[test]
fn a_request_that_uses_none_of_it_gets_the_path_that_it_got_before() {
    for_yards([6, 6], |yard| {
        furnish(yard, [5, 0, 0]);
        let before = yard.world.clone();
        furnish(yard, [0, 6, 4]);
        for _ in 0..20 {
            let request = Rules::default().trip(yard.random_point(), yard.random_point());
            assert_eq!(answer(&yard.world, &request, u32::MAX), answer(&before, &request, u32::MAX));
        }
    });
}

#[test]
fn a_search_that_runs_out_of_nodes_gives_a_clear_part_of_the_way() {
    let mut partial = 0;
    for_yards([6, 6], |yard| {
        furnish(yard, [5, 5, 4]);
        for limit in 0..40 {
            let rules = yard.random_rules();
            let request = rules.trip(yard.random_point(), yard.random_point()).max_nodes(limit);
            let mut search = Search::new();
            if search.run(&yard.world, &request) == Status::OutOfBudget {
                partial += 1;
                assert!(search.path().is_partial() && search.expanded() <= limit);
                assert!(yard.world.path_cost(search.path()).is_some(), "{request:?} {:?}", search.path());
                judge(&yard.model(&rules), search.path());
            }
        }
    });
    assert!(partial > 100, "only {partial} ran out");
}
