//! Stairs, ramps and kerbs.

use crate::kit::scenes::{Flight, Treads, kerb, pole_spiral, ramp, rough_ramp};
use crate::kit::{Case, for_seeds};
use crate::oracle::Body;

fn any_flight(case: &mut Case, treads: Treads, rise: f64) -> Flight {
    let riser = case.length(0.12, case.body.step);
    let flight = Flight {
        treads,
        riser,
        tread: case.length(0.2, 0.35),
        count: (rise / riser) as u32,
        width: case.passage() + case.length(0.0, 0.4),
        has_walls: case.random.bool(),
    };
    case.note("stairs", flight)
}

#[test]
fn solid_stairs_are_climbed() {
    for_seeds(18, |case| drop(any_flight(case, Treads::Solid, 2.5).straight().assert_walked(case)));
}

#[test]
fn open_stairs_are_climbed() {
    for_seeds(18, |case| drop(any_flight(case, Treads::Open, 3.0).straight().assert_walked(case)));
}

#[test]
fn nosed_stairs_are_climbed() {
    for_seeds(18, |case| drop(any_flight(case, Treads::Nosed, 2.5).straight().assert_walked(case)));
}

#[test]
fn spiral_stairs_are_climbed() {
    for_seeds(12, |case| {
        let flight = any_flight(case, Treads::Open, 4.5);
        // A spiral meets the grid at every angle.
        let width = case.note("spiral width", flight.width.max(2.0 * (case.body.radius + 3.5 * case.voxel)));
        Flight { width, ..flight }.spiral(case).assert_walked(case);
    });
}

#[test]
fn a_spiral_whose_treads_taper_to_a_pole_is_climbed() {
    for_seeds(12, |case| {
        case.body = Body { radius: 0.3, height: 1.8, step: 0.4, slope: 45.0 };
        let (outer, degrees) = (case.draw("outer", 1.1, 1.2), case.draw("degrees", 22.5, 30.0));
        pole_spiral(outer, degrees, case.draw("riser", 0.17, 0.22)).assert_walked(case);
    });
}

#[test]
fn a_cliff_of_shallow_ledges_is_not_climbed() {
    for_seeds(12, |case| {
        let (riser, tread) = (case.body.step - 0.02, case.draw("tread", 0.03, 0.09));
        let cliff = Flight { treads: Treads::Solid, riser, tread, count: 8, width: 4.0, has_walls: false };
        cliff.straight().assert_cut_off(case);
    });
}

#[test]
fn stairs_with_risers_over_the_step_are_not_climbed() {
    for_seeds(6, |case| {
        let flight =
            Flight { riser: case.body.step + 0.05, count: 3, ..any_flight(case, Treads::Solid, 2.5) };
        flight.straight().assert_cut_off(case);
    });
}

#[test]
fn ramps_two_degrees_under_the_limit_are_climbed() {
    for_seeds(18, |case| {
        let width = case.draw("width", case.passage(), 4.0);
        ramp(case.body.slope - 2.0, 2.5, width).assert_walked(case);
    });
}

#[test]
fn ramps_three_degrees_over_the_limit_are_not_climbed() {
    for_seeds(18, |case| {
        let over = if case.random.u8(..3) == 0 { case.between(3.0, 25.0) } else { 3.0 };
        let degrees = case.note("degrees", case.body.slope + over);
        ramp(degrees, 2.5, 4.0).assert_cut_off(case);
    });
}

#[test]
fn rough_ramps_three_degrees_over_the_limit_are_not_climbed() {
    for_seeds(18, |case| {
        let (mesh, bump) = (case.draw("mesh", 0.1, 0.5), case.draw("bump", 0.01, 0.03));
        let degrees = case.body.slope + 3.0;
        rough_ramp(case, degrees, 3.0, mesh, bump).assert_cut_off(case);
    });
}

#[test]
fn a_kerb_two_centimetres_under_the_step_passes() {
    for_seeds(18, |case| drop(kerb(case.body.step - 0.02).assert_walked(case)));
}

#[test]
fn a_kerb_five_centimetres_over_the_step_does_not_pass() {
    for_seeds(18, |case| kerb(case.body.step + 0.05).assert_cut_off(case));
}
