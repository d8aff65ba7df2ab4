//! The oracle itself, on lines whose verdict is plain. Nothing is baked here.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::kit::scenes::{
    Course, Flight, Treads, beam, boards, doorway, far_bridge, kerb, landings, ramp, room_floor, walkway,
};
use crate::kit::shapes::{cuboid, quad, tagged};
use crate::kit::{for_seeds, oracle_of, yards};
use crate::oracle::Fault::{self, *};
use crate::oracle::{Body, Columns, Hole, Line, Oracle, Part, Role};

const BODY: Body = Body { radius: 0.4, height: 1.8, step: 0.3, slope: 45.0 };

/// At several headings and offsets.
#[track_caller]
fn assert_verdict(parts: &[Part], line: Line, points: &[[f64; 3]], fault: Option<Fault>) {
    let caller = std::panic::Location::caller();
    for_seeds(6, |case| {
        case.body = BODY;
        let points: Vec<_> = points.iter().map(|&at| case.placement.to_world(at.into())).collect();
        let breach = oracle_of(case, parts, &[]).judge(&points, line).err();
        assert_eq!(breach.as_ref().map(|breach| breach.fault), fault, "{breach:?} at {caller}");
    });
}

#[track_caller]
fn legal(parts: &[Part], points: &[[f64; 3]]) {
    assert_verdict(parts, Line::Corners, points, None);
}

#[track_caller]
fn illegal(parts: &[Part], points: &[[f64; 3]], fault: Fault) {
    assert_verdict(parts, Line::Corners, points, Some(fault));
}

#[test]
fn walls_and_ceilings() {
    let past = |z| [[1.0, 0.0, z], [7.0, 0.0, z]];
    for [bottom, top] in [[0.0, 3.0], [0.0, 0.36], [1.75, 2.0]] {
        let parts = [room_floor(), cuboid([3.0, bottom, 0.0], [5.0, top, 4.0])];
        legal(&parts, &past(4.4));
        illegal(&parts, &past(4.38), NearAWall);
        illegal(&parts, &[[4.0, 0.0, 2.0]], Blocked);
    }
    for [bottom, top] in [[0.0, 0.29], [1.81, 2.0]] {
        legal(&[room_floor(), cuboid([3.0, bottom, 0.0], [5.0, top, 4.0])], &past(4.05));
    }
    let through = [[-1.5, 0.0, 0.0], [1.5, 0.0, 0.0]];
    legal(&doorway(0.81, 1.81, 0.06).parts, &through);
    illegal(&doorway(0.76, 1.81, 0.06).parts, &through, NearAWall);
}

#[test]
fn stairs_ramps_and_kerbs() {
    for treads in [Treads::Solid, Treads::Open, Treads::Nosed] {
        let flight = Flight { treads, riser: 0.3, tread: 0.2, count: 9, width: 0.82, has_walls: true };
        let (parts, up) = (flight.straight().parts, [[-1.0, 0.0, 0.0], [3.0, 3.0, 0.0]]);
        legal(&parts, &up);
        legal(&parts, &[up[1], up[0]]);
        let draped = [up[0], [-0.2, 0.0, 0.0], [0.0, 0.3, 0.0], [1.8, 3.0, 0.0], up[1]];
        assert_verdict(&parts, Line::Draped, &draped, None);
        assert_verdict(&parts, Line::Draped, &[up[0], [-0.2, 0.0, 0.0], up[1]], Some(UnderTheFloor));
        assert_verdict(&parts, Line::Draped, &up, Some(OverTheFloor));
    }
    legal(&ramp(43.0, 2.0, 3.0).parts, &[[-1.0, 0.0, 0.0], [3.5, 2.0, 0.0]]);
    illegal(&ramp(48.0, 2.0, 3.0).parts, &[[-1.0, 0.0, 0.0], [3.5, 2.0, 0.0]], NearAWall);
    legal(&kerb(0.28).parts, &[[-1.0, 0.0, 0.0], [1.0, 0.28, 0.0]]);
    illegal(&kerb(0.35).parts, &[[-1.0, 0.0, 0.0], [1.0, 0.35, 0.0]], NearAWall);
    illegal(&kerb(0.35).parts, &[[1.0, 0.35, 0.0], [-1.0, 0.0, 0.0]], NearADrop);
}

#[test]
fn the_middle_of_a_spiral_is_legal_and_has_room() {
    for_seeds(12, |case| {
        let (riser, tread) = (case.draw("riser", 0.12, case.body.step), case.draw("tread", 0.2, 0.35));
        let (count, width) = ((4.5 / riser) as u32, 2.0 * case.body.radius + 0.7);
        let course =
            Flight { treads: Treads::Open, riser, tread, count, width, has_walls: true }.spiral(case);
        // After the ground and the newel, treads and walls alternate.
        let radius = DVec3::from(course.from).length();
        let mut points = Vec::new();
        for tread in course.parts[2..].iter().step_by(2).take(count as usize + 1) {
            let corners = tread.triangles.as_flattened();
            let top = corners.iter().map(|at| at.y).fold(0.0, f64::max);
            points.push((corners.iter().sum::<DVec3>().with_y(0.0).normalize() * radius).with_y(top));
        }
        let points: Vec<_> = points.into_iter().map(|at| case.placement.to_world(at)).collect();
        case.body.radius += 0.3;
        case.body.height += 0.2;
        let oracle = oracle_of(case, &course.parts, &[]);
        oracle.judge(&points, Line::Corners).unwrap();
        for end in [course.from, course.to] {
            oracle.judge(&[case.placement.to_world(end.into())], Line::Corners).unwrap();
        }
    });
}

#[test]
fn heights_of_points() {
    let parts = ramp(45.0, 2.0, 3.0).parts;
    for (x, floor) in [(-1.0, 0.0), (1.0, 1.0)] {
        legal(&parts, &[[x, floor + 0.025, 0.0]]);
        illegal(&parts, &[[x, floor + 0.04, 0.0]], PointOffTheFloor);
        illegal(&parts, &[[x, floor - 0.04, 0.0]], PointOffTheFloor);
    }
    legal(&kerb(0.2).parts, &[[-0.1, 0.2, 0.0]]);
    illegal(&kerb(0.2).parts, &[[-0.2, 0.2, 0.0]], PointOffTheFloor);
    illegal(&kerb(0.2).parts, &[[-0.1, 0.1, 0.0]], PointOffTheFloor);
}

#[test]
fn drops_planks_and_gaps() {
    let turning_at = |x, z| [[1.0, 0.0, 1.0], [x, 0.0, z], [9.0, 0.0, 9.0]];
    legal(&walkway().parts, &turning_at(8.4, 1.6));
    illegal(&walkway().parts, &turning_at(8.15, 1.85), NearADrop);
    illegal(&walkway().parts, &[[4.0, 0.0, 1.7]], NearADrop);
    illegal(&walkway().parts, &[[4.0, 0.0, 2.1]], OverADrop);
    let across = |z| [[-1.5, 0.0, z], [4.5, 0.0, z]];
    legal(&beam(0.42, 0.05).parts, &across(0.0));
    illegal(&beam(0.42, 0.05).parts, &across(0.18), NearADrop);
    illegal(&beam(0.01, 0.01).parts, &across(0.0), NearADrop);
    legal(&boards(6, 0.15, 0.3).parts, &across(0.0));
    legal(&landings(0.39, 0.0).parts, &[[-1.5, 0.0, -1.0], [0.2, 0.0, 0.0], [1.5, 0.0, 1.0]]);
    illegal(&landings(0.81, 0.0).parts, &[[-1.5, 0.0, 0.0], [2.0, 0.0, 0.0]], NearADrop);
}

#[test]
fn what_bears_nobody() {
    let (lake, course) = (quad([0.0, 6.0], [-0.1; 2], [-1.0, 5.0]), far_bridge());
    let straight = [course.from, course.to];
    legal(&far_bridge().with([lake.clone()]).parts, &straight);
    illegal(&course.with([tagged(Role::NoFloor, lake)]).parts, &straight, NearADrop);
}

#[test]
fn holes_and_distances() {
    let parts = [room_floor(), cuboid([3.9, 0.0, 0.0], [4.1, 3.0, 5.0])];
    let (from, to) = (DVec3::new(1.0, 0.0, 1.0), DVec3::new(7.0, 0.0, 1.0));
    let shortest = |holes: &[Hole]| {
        let reached = Oracle::new(Columns::new(&parts, holes), BODY, 0.1).distances(from);
        reached.iter().find(|(at, _)| at.distance(to) < 0.01).map(|&(_, metres)| metres)
    };
    let hole =
        |centre: [f64; 3], size: [f64; 3]| Hole { centre: centre.into(), size: size.into(), axis: DVec2::X };
    // Two tangents of 4.88 m, two arcs of 0.82 m around the wall's end, and its thickness.
    assert!((11.5..12.1).contains(&shortest(&[]).unwrap()), "{:?}", shortest(&[]));
    assert_eq!(shortest(&[hole([4.0, 1.3, 1.0], [1.0, 2.4, 1.8])]), Some(6.0));
    assert_eq!(shortest(&[hole([4.0, 0.0, 6.5], [1.0, 1.0, 3.2])]), None);
}

#[test]
fn a_place_with_room_to_spare_is_legal() {
    let (mut roomy, mut illegal) = (0, 0);
    for_seeds(6, |case| {
        let parts = if case.flip("terrain") { yards::terrain(case) } else { yards::clutter(case) };
        let oracle = oracle_of(case, &parts, &[]);
        for _ in 0..200 {
            let at = yards::anywhere(case).extend(0.0).xzy();
            let at = case.placement.to_world(at);
            let feet = at.with_y(oracle.height(at.xz(), f64::MAX).unwrap());
            let verdict = oracle.judge(&[feet], Line::Draped);
            if oracle.is_roomy(feet) {
                assert!(verdict.is_ok(), "{verdict:?}");
                roomy += 1;
            }
            illegal += u32::from(verdict.is_err());
        }
    });
    assert!(roomy > 200 && illegal > 50, "{roomy} places have room, and {illegal} are illegal");
}

#[test]
fn every_course_that_must_pass_has_a_legal_line_for_any_body() {
    for_seeds(12, |case| {
        let Body { radius, height, step, slope } = case.body;
        let (riser, tread) = (case.draw("riser", 0.12, step), case.draw("tread", 0.2, 0.35));
        let (width, has_walls) = (case.passage(), case.flip("walls"));
        let flight = |treads| Flight { treads, riser, tread, count: (2.5 / riser) as u32, width, has_walls };
        let courses = [
            flight(Treads::Solid).straight(),
            flight(Treads::Open).straight(),
            flight(Treads::Nosed).straight(),
            ramp(slope - 2.0, 2.5, width),
            doorway(width, height + 0.2, 0.5),
            beam(radius + 0.01, 0.05),
            boards(4, 0.1, radius - 0.01),
        ];
        for (index, Course { parts, from, to }) in courses.into_iter().enumerate() {
            let mouths = [[-radius - 0.05, 0.0, 0.0], [to[0] - 1.45 + radius, to[1], 0.0]];
            let points = [from, mouths[0], mouths[1], to].map(|at| case.placement.to_world(at.into()));
            let verdict = oracle_of(case, &parts, &[]).judge(&points, Line::Corners);
            assert!(verdict.is_ok(), "{verdict:?} on course {index}");
        }
    });
}
