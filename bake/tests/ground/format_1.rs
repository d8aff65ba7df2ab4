//! A map of format 1 has only voxels, and must still keep the ways that a real body could take.

use navbake_runtime::{Search, Status};

use crate::kit::scenes::{Course, Flight, Treads, beam, pole_spiral, ramp};
use crate::kit::shapes::cuboid;
use crate::kit::{Case, Level, for_seeds};
use crate::oracle::Body;

#[track_caller]
fn assert_kept(case: &Case, course: &Course) {
    let level = Level::bake(case, &course.parts).in_format_1();
    assert_eq!(Search::new().run(&level.world, &level.trip(course.from, course.to).snap(0.3)), Status::Found);
}

#[test]
fn stairs_ramps_and_planks_are_kept() {
    for_seeds(6, |case| {
        let (riser, tread) = (case.draw("riser", 0.12, case.body.step), case.draw("tread", 0.2, 0.35));
        let width = case.passage();
        let flight = Flight { treads: Treads::Solid, riser, tread, count: 8, width, has_walls: true };
        assert_kept(case, &flight.straight());
        assert_kept(case, &ramp(case.body.slope - 2.0, 2.5, width));
        assert_kept(case, &beam(case.body.radius + 0.01, 0.05));
    });
}

#[test]
fn a_ledge_along_a_wall_is_kept() {
    for_seeds(12, |case| {
        // Format 1 itself kept this much from a wall.
        let half = (case.body.radius + case.spare()) / 2.0;
        assert_kept(case, &beam(2.0 * half, 0.05).with([cuboid([0.0, 0.0, half], [3.0, 3.0, half + 0.2])]));
    });
}

#[test]
fn a_narrow_spiral_is_kept() {
    for_seeds(12, |case| {
        case.body = Body { radius: 0.3, height: 1.8, step: 0.4, slope: 45.0 };
        let (degrees, riser) = (case.draw("degrees", 22.5, 30.0), case.draw("riser", 0.17, 0.22));
        assert_kept(case, &pole_spiral(1.0, degrees, riser));
    });
}
