//! Planks, cables and gaps.

use crate::kit::scenes::{Flight, Treads, beam, boards, boards_of_width, landings, ramp};
use crate::kit::shapes::slab;
use crate::kit::{Level, VOXEL, for_seeds};
use crate::oracle::Body;

#[test]
fn a_plank_just_wider_than_the_radius_is_taken_down_the_middle() {
    for_seeds(18, |case| {
        let width = case.draw("width", case.body.radius + 0.01, case.body.radius + 0.1);
        let points = beam(width, 0.05).assert_walked(case);
        for x in [0.75, 1.5, 2.25] {
            let pair = points.windows(2).find(|pair| pair[0].x <= x && x < pair[1].x).unwrap();
            let at = pair[0].lerp(pair[1], (x - pair[0].x) / (pair[1].x - pair[0].x));
            assert!(at.z.abs() <= 1.5 * VOXEL, "{at:.3} is off the middle");
        }
    });
}

#[test]
fn a_plank_that_leans_on_a_ledge_is_climbed() {
    for_seeds(18, |case| {
        let width = case.draw("width", case.body.radius + 0.01, case.passage());
        let degrees = case.draw("degrees", 10.0, case.body.slope.min(35.0) - 2.0);
        let run = 2.0 / degrees.to_radians().tan();
        ramp(degrees, 2.0, width).with([slab([0.0, run], 0.0, [-2.0, 2.0])]).assert_walked(case);
    });
}

#[test]
fn narrow_stairs_without_rails_are_climbed() {
    for_seeds(18, |case| {
        case.body = Body { radius: 0.3, height: 1.8, step: 0.4, slope: 45.0 };
        let width = case.draw("width", case.body.radius + 0.1, case.passage());
        let (riser, tread) = (case.draw("riser", 0.15, 0.19), case.draw("tread", 0.25, 0.3));
        let treads = if case.flip("open") { Treads::Open } else { Treads::Solid };
        Flight { treads, riser, tread, count: 10, width, has_walls: false }.straight().assert_walked(case);
    });
}

#[test]
fn steep_stairs_without_rails_need_two_voxels_more_than_the_body() {
    for_seeds(18, |case| {
        let width = case.draw("width", 2.0 * (case.body.radius + VOXEL), case.passage());
        let (riser, tread) = (case.draw("riser", 0.15, case.body.step), case.draw("tread", 0.2, 0.3));
        let treads = if case.flip("open") { Treads::Open } else { Treads::Solid };
        Flight { treads, riser, tread, count: 10, width, has_walls: false }.straight().assert_walked(case);
    });
}

#[test]
fn no_width_between_a_plank_and_a_bridge_is_lost() {
    for_seeds(18, |case| {
        let width = case.draw("width", case.body.radius + 0.1, case.passage());
        beam(width, 0.05).assert_walked(case);
    });
}

#[test]
fn a_cable_bears_nobody() {
    for_seeds(18, |case| {
        let thickness = case.draw("thickness", 0.01, 0.03);
        beam(thickness, thickness).assert_cut_off(case);
    });
}

#[test]
fn a_cable_bears_nobody_in_coarse_voxels() {
    for_seeds(12, |case| {
        case.use_voxels_of(0.25);
        beam(0.01, 0.01).assert_cut_off(case);
    });
}

#[test]
fn a_gap_narrower_than_the_radius_is_crossed_at_any_voxel_size() {
    for (voxel, seeds) in [(0.1, 12), (0.05, 6), (0.025, 3)] {
        for_seeds(seeds, |case| {
            case.use_voxels_of(voxel);
            let gap = case.draw("gap", 0.5 * case.body.radius, case.body.radius - 0.01);
            landings(gap, 0.0).assert_walked(case);
        });
    }
}

#[test]
fn boards_narrower_than_the_radius_make_a_bridge_at_any_voxel_size() {
    for (voxel, seeds) in [(0.1, 6), (0.05, 3), (0.025, 2)] {
        for_seeds(seeds, |case| {
            case.use_voxels_of(voxel);
            let (board, gap) =
                (case.draw("board", 0.1, 0.19), case.draw("gap", 0.03, case.body.radius - 0.01));
            boards(4, board, gap).assert_walked(case);
        });
    }
}

#[test]
fn a_narrow_bridge_of_boards_holds_at_any_voxel_size() {
    for (voxel, seeds) in [(0.1, 12), (0.05, 12), (0.03, 6)] {
        for_seeds(seeds, |case| {
            case.use_voxels_of(voxel);
            let gap = case.draw("gap", 0.05, case.body.radius - 0.01);
            let width = case.draw("width", case.body.radius + 0.1, case.passage());
            boards_of_width(6, 0.15, gap, width).assert_walked(case);
        });
    }
}

#[test]
fn a_bridge_of_boards_is_as_wide_as_a_solid_one() {
    for_seeds(12, |case| {
        case.body.radius = case.length(0.4, 0.5);
        let gap = case.draw("gap", 0.3, case.body.radius - 0.01);
        let level = Level::bake(case, &boards(4, 0.15, gap).parts);
        for side in [-1.0, 1.0] {
            // Gaps are bridged along x and z, which leaves a notch at each end of an oblique one.
            let notch = gap * (2.0 * case.placement.heading).sin().abs();
            let z = side * (1.0 - case.body.radius - case.spare() - notch).max(0.0);
            let on_board = level.point([3.0 * gap + 2.5 * 0.15, 0.0, z]);
            assert!(level.world.is_free(Default::default(), on_board), "{z:.3} is not free");
        }
    });
}

#[test]
fn a_gap_over_twice_the_radius_is_not_crossed() {
    for (voxel, seeds) in [(0.1, 18), (0.05, 3)] {
        for_seeds(seeds, |case| {
            case.use_voxels_of(voxel);
            let gap = case.note("gap", 2.0 * case.body.radius + 0.01);
            landings(gap, 0.0).assert_cut_off(case);
        });
    }
}
