//! Planks, cables and gaps.

use crate::kit::scenes::{beam, boards, landings};
use crate::kit::{VOXEL, for_seeds};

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
fn a_gap_over_twice_the_radius_is_not_crossed() {
    for (voxel, seeds) in [(0.1, 18), (0.05, 3)] {
        for_seeds(seeds, |case| {
            case.use_voxels_of(voxel);
            let gap = case.note("gap", 2.0 * case.body.radius + 0.01);
            landings(gap, 0.0).assert_cut_off(case);
        });
    }
}
