//! No leap repeats another, and none is hardly shorter than a walk.

use navbake_runtime::{Search, Status};

use super::kit::{DROP, JUMP, Seen, checked, checked_on, of_kind, reaches, set_limits, spacing};
use crate::kit::shapes::{cuboid, quad, slab};
use crate::kit::yards::{clutter, terrain};
use crate::kit::{Level, for_seeds, in_plan};

/// The length in plan of the path between two points, with the doors shut.
fn walk(level: &Level, from: glam::DVec3, to: glam::DVec3) -> f64 {
    let mut search = Search::new();
    if search.run(&level.world, &level.trip(from, to).snap(0.05).corners(true)) != Status::Found {
        return f64::INFINITY;
    }
    in_plan(&Vec::from_iter(search.path().waypoints().iter().map(|at| level.local(at.position))))
}

#[test]
fn the_leaps_of_a_yard_differ_and_save_walking() {
    for_seeds(24, |case| {
        set_limits(case, 3.0, 1.5, 2.5);
        let parts = if case.flip("terrain") { terrain(case) } else { clutter(case) };
        let parts: Vec<_> = parts.into_iter().filter(|part| part.role != crate::oracle::Role::Door).collect();
        let level = Level::bake(case, &parts);
        let leaps = checked_on(case, &level, 2.0);
        let near = 0.47;
        let is_near = |a, b| glam::DVec3::distance(a, b) < near && walk(&level, a, b) < 1.3 * near;
        for (index, leap) in leaps.iter().enumerate() {
            let walked = walk(&level, leap.from, leap.to);
            assert!(
                walked > 1.25 * leap.length_in_plan() + 1.0,
                "a walk of {walked:.2} m does for {leap:.2?}"
            );
            let is_alike = |other: &&Seen| {
                other.id == leap.id && is_near(other.from, leap.from) && is_near(other.to, leap.to)
            };
            let twin = leaps[..index].iter().find(is_alike);
            assert!(twin.is_none(), "{leap:.2?} repeats {twin:.2?}");
        }
    });
}

#[test]
fn a_long_ledge_has_about_one_drop_a_metre() {
    for_seeds(12, |case| {
        set_limits(case, 3.0, 0.0, 0.0);
        let parts = [cuboid([-2.0, 0.0, -20.0], [0.0, 2.0, 20.0]), slab([0.0, 3.0], 0.0, [-20.0, 20.0])];
        let mut places =
            Vec::from_iter(checked(case, &Level::bake(case, &parts)).iter().map(|leap| leap.from.z));
        places.sort_by(f64::total_cmp);
        assert!(places[0] < -18.0 && places[places.len() - 1] > 18.0);
        for pair in places.windows(2) {
            let apart = pair[1] - pair[0];
            assert!((0.3..=2.5 * spacing(case)).contains(&apart), "drops at {pair:.2?}");
        }
    });
}

#[test]
fn a_small_pit_is_walked_round() {
    for_seeds(12, |case| {
        set_limits(case, 0.0, 0.0, 3.0);
        let half = case.draw("half", 0.55, 0.7);
        let parts = [
            slab([-4.0, -half], 0.0, [-4.0, 4.0]),
            slab([half, 4.0], 0.0, [-4.0, 4.0]),
            slab([-half, half], 0.0, [-4.0, -half]),
            slab([-half, half], 0.0, [half, 4.0]),
        ];
        let jumps = of_kind(&checked(case, &Level::bake(case, &parts)), JUMP);
        assert!(jumps.is_empty(), "{jumps:.2?}");
    });
}

#[test]
fn the_side_of_a_ramp_is_dropped_from_only_far_from_its_foot() {
    for_seeds(12, |case| {
        set_limits(case, 3.0, 0.0, 0.0);
        let parts = [quad([0.0, 8.0], [0.0, 2.8], [-1.5, 1.5]), slab([-3.0, 11.0], 0.0, [-4.0, 4.0])];
        let drops = of_kind(&checked_on(case, &Level::bake(case, &parts), 0.2), DROP);
        let start_of_side = case.body.step / 0.35;
        assert!(drops.iter().all(|leap| leap.from.x > start_of_side + 0.5), "{drops:.2?}");
        for side in [-1.0, 1.0] {
            assert!(drops.iter().any(|leap| leap.to.z * side > 1.5 && (4.5..7.0).contains(&leap.from.x)));
        }
    });
}

#[test]
fn a_drop_into_each_of_two_pens_is_kept() {
    for_seeds(24, |case| {
        set_limits(case, 3.0, 0.0, 0.0);
        let (z, width) = (case.draw("z", -0.5, 0.5), case.passage() + 0.05);
        let mut parts = vec![cuboid([-3.0, 0.0, -4.0], [0.0, 2.5, 4.0]), slab([0.0, 4.0], 0.0, [-4.0, 4.0])];
        for fence in [z - width - 0.02, z, z + width + 0.02] {
            parts.push(cuboid([0.0, 0.0, fence - 0.01], [4.0, 1.5, fence + 0.01]));
        }
        let level = Level::bake(case, &parts);
        checked(case, &level);
        for side in [-0.5, 0.5] {
            assert!(reaches(&level, [-1.5, 2.5, 0.0], [2.0, 0.0, z + side * width], &["drop"]));
        }
    });
}
