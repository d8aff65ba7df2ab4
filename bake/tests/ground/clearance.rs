//! The radius and the height, against walls, ceilings, banks, drops and what bears nobody.

use navbake_runtime::AgentId;

use crate::kit::scenes::{Course, doorway, kerb, landings, room_floor, walkway};
use crate::kit::shapes::{cuboid, prism, quad, slab, tagged};
use crate::kit::{Level, for_seeds, in_plan};
use crate::oracle::{Part, Role};

#[test]
fn an_opening_with_room_to_spare_passes() {
    for_seeds(12, |case| {
        let thickness = case.draw("thickness", 0.06, 1.0);
        doorway(case.passage(), case.body.height + 2.0 * case.voxel, thickness).assert_walked(case);
    });
}

#[test]
fn an_opening_that_is_too_narrow_or_too_low_does_not_pass() {
    for_seeds(6, |case| {
        let thickness = case.draw("thickness", 0.06, 1.0);
        doorway(2.0 * case.body.radius - 0.01, 3.0, thickness).assert_cut_off(case);
        doorway(3.0, case.body.height - 0.04, thickness).assert_cut_off(case);
    });
}

#[test]
fn headroom_counts_from_the_floor_under_the_ceiling() {
    for_seeds(6, |case| {
        let (rise, height) = (case.body.step - 0.02, case.body.height);
        let under = |headroom: f64| kerb(rise).with([cuboid([0.0, rise + headroom, -2.2], [0.4, 3.5, 2.2])]);
        under(height + 2.0 * case.voxel).assert_walked(case);
        under(height - 0.04).assert_cut_off(case);
    });
}

/// The straight way grazes the side of the thing at z = 4, so the path must bend by just its radius.
fn assert_goes_around(thing: impl Fn(f64, f64) -> Part) {
    for_seeds(6, |case| {
        let parts = vec![room_floor(), thing(case.body.step, case.body.height)];
        let points = Course { parts, from: [1.0, 0.0, 4.0], to: [7.0, 0.0, 4.0] }.assert_walked(case);
        let widest = points.iter().map(|at| at.z - 4.0).fold(0.0, f64::max);
        assert!(widest <= case.body.radius + case.spare() + case.voxel, "it swings out by {widest:.3} m");
    });
}

#[test]
fn a_walker_keeps_its_radius_from_a_wall() {
    assert_goes_around(|_, _| cuboid([3.9, 0.0, 0.0], [4.0, 3.0, 4.0]));
}

#[test]
fn a_walker_keeps_its_radius_from_a_block_just_over_its_step() {
    assert_goes_around(|step, _| cuboid([3.0, 0.0, 0.0], [5.0, step + 0.05, 4.0]));
}

#[test]
fn a_walker_keeps_its_radius_from_a_beam_at_its_brow() {
    assert_goes_around(|_, height| cuboid([3.8, height - 0.04, 0.0], [4.2, height + 0.2, 4.0]));
}

#[test]
fn a_walker_keeps_its_radius_from_a_steep_bank() {
    assert_goes_around(|_, _| {
        let face = |y, inset: f64| {
            let (near, far) = (3.0 + inset, 5.0 - inset);
            [[near, y, 0.0], [far, y, 0.0], [far, y, 4.0 - inset], [near, y, 4.0 - inset]].map(Into::into)
        };
        prism(&face(0.0, 0.0), &face(2.5, 0.7))
    });
}

#[test]
fn a_walker_keeps_its_radius_from_a_drop() {
    for_seeds(12, |case| {
        let mut course = walkway();
        if case.flip("ground below") {
            let depth = case.draw("depth", case.body.step + 0.05, 3.0);
            course.parts.push(slab([0.0, 10.0], -depth, [0.0, 10.0]));
        }
        course.assert_walked(case);
    });
}

#[test]
fn a_low_kerb_alongside_costs_no_radius() {
    for_seeds(6, |case| {
        let parts = vec![room_floor(), cuboid([3.0, 0.0, 0.0], [5.0, case.body.step - 0.02, 3.95])];
        let points = Course { parts, from: [1.0, 0.0, 4.0], to: [7.0, 0.0, 4.0] }.assert_walked(case);
        assert!(in_plan(&points) < 6.005, "it bends: {points:.3?}");
    });
}

#[test]
fn a_nofloor_mesh_bears_nobody() {
    for_seeds(6, |case| {
        let y = case.draw("height", -0.2, 0.2);
        let mut course =
            landings(3.0, 0.0).with([tagged(Role::NoFloor, quad([0.0, 3.0], [y; 2], [-2.0, 2.0]))]);
        if case.flip("a bed under the water") {
            course.parts.push(slab([0.0, 3.0], y - 0.15, [-2.0, 2.0]));
        }
        let level = Level::bake(case, &course.parts);
        level.assert_cut_off(course.from, course.to);
        assert!(!level.world.is_free(Default::default(), level.point([1.5, y, 0.0])));
        assert_eq!(level.world.floor(AgentId::default(), level.point([1.5, y + 0.5, 0.0])), None);
    });
}

#[test]
fn a_nofloor_mesh_is_solid() {
    assert_goes_around(|_, _| tagged(Role::NoFloor, cuboid([3.9, 0.0, 0.0], [4.0, 3.0, 4.0])));
}

#[test]
fn a_bridge_over_a_nofloor_mesh_bears() {
    for_seeds(6, |case| {
        let y = case.draw("height", -0.5, -0.1);
        let water = tagged(Role::NoFloor, quad([0.0, 3.0], [y; 2], [-2.0, 2.0]));
        landings(3.0, 0.0).with([water, quad([0.0, 3.0], [0.0; 2], [-1.0, 1.0])]).assert_walked(case);
    });
}
