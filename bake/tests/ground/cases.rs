//! Faults that users of navigation systems report, each with the body and the sizes of the report.

use glam::{DVec2, DVec3, Vec3Swizzles};
use navbake_runtime::AgentId;

use crate::kit::scenes::{Flight, Treads, boards, far_bridge, ramp, room_floor, walkway};
use crate::kit::shapes::{cuboid, quad, tagged};
use crate::kit::{Case, Level, for_seeds};
use crate::oracle::{Body, ON_FLOOR, Role};

const USUAL: [f64; 3] = [0.3, 1.8, 0.4];

fn with_body([radius, height, step]: [f64; 3], mut test: impl FnMut(&mut Case)) {
    for_seeds(5, |case| {
        case.body = Body { radius, height, step, slope: 45.0 };
        test(case);
    });
}

fn flight(riser: f64, tread: f64) -> Flight {
    Flight { treads: Treads::Solid, riser, tread, count: 13, width: 2.0, has_walls: false }
}

#[test]
fn house_stairs() {
    with_body([0.25, 1.7, 0.3], |case| drop(flight(0.17, 0.28).straight().assert_walked(case)));
}

#[test]
fn stairs_for_a_wide_walker() {
    with_body([0.5, 1.5, 0.25], |case| drop(flight(0.15, 0.3).straight().assert_walked(case)));
}

#[test]
fn a_ramp_of_40_degrees() {
    with_body([0.3, 1.8, 0.3], |case| drop(ramp(40.0, 3.0, 3.0).assert_walked(case)));
}

#[test]
fn a_cliff_in_coarse_voxels() {
    with_body([0.25, 1.8, 0.75], |case| {
        case.voxel = 0.25;
        ramp(70.0, 6.0, 3.0).assert_cut_off(case);
    });
}

#[test]
fn the_corner_of_a_walkway() {
    with_body([0.5, 1.8, 0.4], |case| {
        let points = walkway().assert_walked(case);
        let turn = DVec2::new(8.35, 1.65);
        let passes_near = |pair: &[DVec3]| {
            let (from, along) = (pair[0].xz(), (pair[1] - pair[0]).xz());
            let share = ((turn - from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            turn.distance(from + along * share) <= case.spare()
        };
        assert!(points.windows(2).any(passes_near), "{points:.3?}");
    });
}

#[test]
fn a_cable_beside_a_bridge() {
    with_body(USUAL, |case| {
        let points = far_bridge().with([cuboid([0.0, -0.01, 0.995], [6.0, 0.0, 1.005])]).assert_walked(case);
        assert!(points.iter().any(|at| at.z > 5.0), "{points:.3?}");
    });
}

#[test]
fn a_lake_beside_a_bridge() {
    with_body(USUAL, |case| {
        let lake = tagged(Role::NoFloor, quad([0.0, 6.0], [-0.1; 2], [-1.0, 5.0]));
        let points = far_bridge().with([lake]).assert_walked(case);
        assert!(points.iter().any(|at| at.z > 5.0), "{points:.3?}");
    });
}

#[test]
fn planks_in_fine_voxels() {
    with_body(USUAL, |case| {
        case.voxel = 0.05;
        boards(8, 0.23, 0.08).assert_walked(case);
    });
}

#[test]
fn feet_sunk_into_a_deck() {
    with_body(USUAL, |case| {
        let level = Level::bake(case, &[room_floor(), quad([0.0, 6.0], [2.11; 2], [0.0, 8.0])]);
        let points = level.assert_found(&level.trip([3.0, 2.09, 3.0], [1.5, 2.11, 7.0]));
        assert!(points.iter().all(|at| (at.y - 2.11).abs() <= ON_FLOOR), "{points:.3?}");
    });
}

#[test]
fn a_point_beside_a_wall() {
    with_body(USUAL, |case| {
        let level = Level::bake(case, &[room_floor(), cuboid([3.0, 0.0, 0.0], [3.2, 3.0, 8.0])]);
        let nearest = level.world.nearest_free(AgentId::default(), level.point([2.75, 0.0, 4.0]), 5.0);
        let at = level.local(nearest.unwrap());
        let is_near = at.distance(DVec3::new(2.7, 0.0, 4.0)) <= case.spare() + 0.01;
        assert!(is_near && at.x <= 2.705 && at.y.abs() <= ON_FLOOR, "{at:.3}");
    });
}

#[test]
fn a_goal_at_eye_level_beside_a_bed() {
    with_body(USUAL, |case| {
        let level = Level::bake(case, &[room_floor(), cuboid([3.0, 0.0, 3.0], [5.0, 0.55, 5.0])]);
        let end = level.assert_found(&level.trip([1.0, 0.0, 1.0], [2.95, 1.6, 4.0])).pop().unwrap();
        assert!(end.y.abs() <= ON_FLOOR && end.distance(DVec3::new(2.7, 0.0, 4.0)) < 0.4, "{end:.3}");
    });
}
