//! What is just within a limit is found all along its ledge, and what is just beyond is not.

use glam::DVec3;

use super::kit::{
    CLIMB, DROP, HALF, JUMP, Seen, checked, checked_on, gap, ledge, longest_bare_stretch, of_kind, reaches,
    set_limits, spacing,
};
use crate::kit::shapes::{cuboid, prism, quad, slab, tagged, turned_box};
use crate::kit::yards::any_turn;
use crate::kit::{Case, Level, for_seeds};
use crate::oracle::Role;

#[track_caller]
fn assert_all_along(case: &Case, leaps: &[Seen]) {
    let bare = longest_bare_stretch(leaps);
    assert!(bare <= 2.5 * spacing(case), "{bare:.2} m of the ledge has none of {leaps:.2?}");
}

#[test]
fn a_ledge_is_dropped_from_and_climbed_within_the_limits() {
    for_seeds(36, |case| {
        let height = case.draw("height", case.body.step + 0.06, 4.0);
        let parts = ledge(case, height);
        for (drop, climb) in [(height, height - 0.03), (height - 0.03, height)] {
            set_limits(case, drop, climb, 0.0);
            let level = Level::bake(case, &parts);
            let leaps = checked(case, &level);
            let kind = if drop > climb { DROP } else { CLIMB };
            assert!(leaps.iter().all(|leap| leap.id == kind), "{leaps:.2?}");
            assert_all_along(case, &leaps);
            let (top, foot) = ([-1.5, height, 0.0], [2.5, 0.0, 0.0]);
            assert_eq!(reaches(&level, top, foot, &["drop", "climb"]), kind == DROP);
            assert_eq!(reaches(&level, foot, top, &["drop", "climb"]), kind == CLIMB);
        }
    });
}

#[test]
fn a_gap_is_jumped_within_the_limit() {
    for_seeds(48, |case| {
        let width = case.draw("width", 2.0 * case.body.radius + 0.05, 4.0);
        let climb = if case.flip("climbs") { 1.2 } else { 0.0 };
        let most = case.body.step.max(climb);
        let rise = case.draw("rise", -most, most);
        for (jump, rise, is_within) in
            [(width + 0.1, rise, true), (width - 0.03, rise, false), (width + 0.1, most + 0.03, false)]
        {
            set_limits(case, 0.0, climb, jump);
            let jumps = of_kind(&checked(case, &Level::bake(case, &gap(width, rise))), JUMP);
            let (there, back): (Vec<_>, Vec<_>) = jumps.iter().partition(|leap| leap.from.x < leap.to.x);
            if is_within {
                assert_all_along(case, &there);
                assert_all_along(case, &back);
            } else {
                assert!(jumps.is_empty(), "{jumps:.2?}");
            }
        }
    });
}

#[test]
fn no_drop_or_climb_crosses_a_gap() {
    for_seeds(12, |case| {
        set_limits(case, 4.0, 4.0, 0.0);
        let (width, fall) = (case.draw("width", 1.3, 3.0), case.draw("fall", 1.0, 3.5));
        let leaps = checked(case, &Level::bake(case, &gap(width, -fall)));
        assert!(leaps.is_empty(), "{leaps:.2?}");
    });
}

#[test]
fn lava_is_jumped_and_never_landed_on() {
    for_seeds(18, |case| {
        let width = case.draw("width", 1.5, 3.0);
        let surface = if case.flip("flush") { 0.0 } else { -case.draw("depth", 0.05, 1.5) };
        let mut parts = gap(width, 0.0);
        parts.push(tagged(Role::NoFloor, slab([0.0, width], surface, [-HALF, HALF])));
        set_limits(case, 3.0, 2.0, width + 0.15);
        let leaps = checked(case, &Level::bake(case, &parts));
        assert!(
            leaps.iter().all(|leap| leap.id == JUMP && (leap.to.x - leap.from.x).abs() > width),
            "{leaps:.2?}"
        );
        assert_all_along(case, &leaps);
        set_limits(case, 3.0, 2.0, width - 0.03);
        assert_eq!(checked(case, &Level::bake(case, &parts)).len(), 0);
    });
}

#[test]
fn a_face_that_leans_is_dropped_down() {
    for_seeds(24, |case| {
        case.body.slope = 35.0;
        let height = case.draw("height", 1.2, 3.0);
        let out = case.draw("out", 0.1, 0.9 * height.min(case.body.height));
        let face =
            |y, x| [[-3.0, -HALF], [-3.0, HALF], [x, HALF], [x, -HALF]].map(|[x, z]| DVec3::new(x, y, z));
        let parts = [prism(&face(0.0, out), &face(height, 0.0)), slab([out, 6.0], 0.0, [-HALF, HALF])];
        set_limits(case, height + 0.1, 0.0, 0.0);
        assert_all_along(case, &checked_on(case, &Level::bake(case, &parts), 0.2));
    });
}

#[test]
fn no_drop_passes_a_terrace() {
    for_seeds(18, |case| {
        let depth = case.draw("depth", 2.0 * case.body.radius + 0.7, 2.0);
        let parts = [
            cuboid([-3.0, 0.0, -HALF], [0.0, 3.5, HALF]),
            cuboid([0.0, 0.0, -HALF], [depth, 2.2, HALF]),
            slab([depth, 6.0], 0.0, [-HALF, HALF]),
        ];
        set_limits(case, 4.0, 0.0, 0.0);
        let leaps = checked(case, &Level::bake(case, &parts));
        assert_all_along(case, &leaps);
        assert!(leaps.iter().all(|leap| leap.from.y - leap.to.y < 3.0), "{leaps:.2?}");
    });
}

#[test]
fn other_voxels_and_thin_walkers_leap_too() {
    for_seeds(18, |case| {
        let voxel = case.random.choice([0.05, 0.1, 0.2]).unwrap();
        case.use_voxels_of(voxel);
        if case.flip("thin") {
            case.body.radius = 0.0;
        }
        set_limits(case, 2.0, 2.0, 2.0 + voxel);
        let mut parts = gap(2.0, 0.0);
        parts.push(cuboid([5.0, -0.2, -HALF], [8.0, 1.5, HALF]));
        let level = Level::bake(case, &parts);
        checked(case, &level);
        let (near, top) = ([-1.5, 0.0, 0.0], [6.5, 1.5, 0.0]);
        assert!(
            reaches(&level, near, top, &["jump", "climb"]) && reaches(&level, top, near, &["jump", "drop"])
        );
    });
}

#[test]
fn the_end_of_a_ramp_is_dropped_from() {
    for_seeds(24, |case| {
        let steepest = (case.body.slope.min(40.0) - 3.0).to_radians().tan();
        let gradient = case.between(-steepest, steepest);
        let gradient = case.note("gradient", gradient);
        let parts = [
            quad([-2.0, 0.0], [3.0 - 2.0 * gradient, 3.0], [-HALF, HALF]),
            slab([0.0, 4.0], 0.0, [-HALF, HALF]),
        ];
        set_limits(case, 4.5, 0.0, 0.0);
        let uneven = gradient.abs() * (case.body.radius + 0.45);
        assert_all_along(case, &checked_on(case, &Level::bake(case, &parts), uneven));
    });
}

#[test]
fn a_small_crate_is_a_way_up_a_high_ledge() {
    for_seeds(36, |case| {
        let (side, z) = (case.passage() + 0.1, case.draw("z", -2.0, 2.0));
        let mut parts =
            vec![cuboid([-3.0, 0.0, -HALF], [0.0, 2.2, HALF]), slab([0.0, 5.0], 0.0, [-HALF, HALF])];
        parts.push(cuboid([0.0, 0.0, z], [side, 1.1, z + side]));
        set_limits(case, 1.2, 1.2, 0.0);
        let level = Level::bake(case, &parts);
        checked(case, &level);
        let (top, foot) = ([-1.5, 2.2, 0.0], [3.5, 0.0, 0.0]);
        assert!(reaches(&level, foot, top, &["climb"]) && reaches(&level, top, foot, &["drop"]));
    });
}

#[test]
fn stepping_stones_are_jumped_along() {
    for_seeds(36, |case| {
        let mut parts = gap(11.5, 0.0);
        let mut z = case.draw("z", -2.0, 2.0);
        for x in [2.25, 5.75, 9.25] {
            let side = 2.0 * case.body.radius + 0.7;
            parts.push(turned_box(DVec3::new(x, -1.0, z), DVec3::new(side, 2.0, side), any_turn(case)));
            z += case.draw("aside", -0.8, 0.8);
        }
        set_limits(case, 0.0, 0.0, 2.8);
        let level = Level::bake(case, &parts);
        checked(case, &level);
        let (near, far) = ([-1.5, 0.0, 0.0], [13.0, 0.0, 0.0]);
        assert!(reaches(&level, near, far, &["jump"]) && reaches(&level, far, near, &["jump"]));
    });
}
