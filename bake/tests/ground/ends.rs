//! Heights of the floor, and where the ends of a path go.

use std::f64::consts::PI;

use glam::{DVec3, Vec3Swizzles};
use navbake_runtime::{AgentId, Reading};

use crate::kit::scenes::{ramp, room_floor};
use crate::kit::shapes::{cuboid, quad, slab};
use crate::kit::{Case, Level, for_seeds, in_plan, yards};
use crate::oracle::{Line, ON_FLOOR, Part};

/// `feet` are on the real floor, with room around them.
#[track_caller]
fn assert_stands(level: &Level, feet: DVec3) {
    let (agent, point) = (AgentId::default(), level.point(feet));
    assert!(level.world.is_free(agent, point), "{feet:.3} is not free");
    for lift in [0.0, 0.3, 1.2] {
        let floor = level.world.floor(AgentId::default(), level.point(feet + DVec3::Y * lift));
        let is_right = floor.is_some_and(|floor| f64::from(floor - point[1]).abs() <= ON_FLOOR);
        assert!(is_right, "the floor from {lift} m over {feet:.3} is {floor:?}, not {}", point[1]);
    }
    let nearest = level.world.nearest_free(agent, point, 1.0).map(|at| level.local(at));
    assert!(nearest.is_some_and(|at| at.distance(feet) <= ON_FLOOR), "{feet:.3} moves to {nearest:.3?}");
}

#[test]
fn feet_on_a_ramp_are_free_and_the_floor_is_under_them() {
    for_seeds(12, |case| {
        let degrees = case.draw("degrees", 1.0, case.body.slope - 2.0);
        let gradient = degrees.to_radians().tan();
        let course = ramp(degrees, 3.0 * gradient, 4.0);
        let level = Level::bake(case, &course.parts);
        let field = level.field(course.from);
        for _ in 0..50 {
            let x = case.between(-2.0, 5.0);
            let feet = DVec3::new(x, x.clamp(0.0, 3.0) * gradient, case.between(-1.0, 1.0));
            assert_stands(&level, feet);
            let reading = field.at(&level.world, level.point(feet));
            assert!(reading.distance().is_some(), "{reading:?} at {feet:.3}");
        }
    });
}

#[test]
fn feet_on_terrain_are_free_and_the_floor_is_under_them() {
    for_seeds(6, |case| {
        let parts = yards::terrain(case);
        // Bare, since a point at the edge of a low rock may have either height.
        let level = Level::bake(case, &parts[..1]);
        let mut places = Vec::new();
        for _ in 0..300 {
            let at = level.placement.to_world(yards::anywhere(case).extend(0.0).xzy());
            let feet = at.with_y(level.oracle.height(at.xz(), f64::MAX).unwrap());
            if level.oracle.is_roomy(feet) {
                places.push(level.placement.to_local(feet));
            }
        }
        assert!(places.len() > 20, "only {} places have room", places.len());
        let field = level.field(places[0]);
        for feet in places {
            assert_stands(&level, feet);
            assert_ne!(field.at(&level.world, level.point(feet)), Reading::Blocked, "at {feet:.3}");
        }
    });
}

#[test]
fn the_floor_is_that_of_the_storey_and_there_is_none_over_a_void() {
    for_seeds(6, |case| {
        let storey = case.draw("storey", 2.5, 3.5);
        let parts = [slab([0.0, 4.0], 0.0, [0.0, 4.0]), slab([0.0, 8.0], storey, [0.0, 4.0])];
        let level = Level::bake(case, &parts);
        assert_stands(&level, DVec3::new(2.0, 0.0, 2.0));
        assert_stands(&level, DVec3::new(2.0, storey, 2.0));
        assert_eq!(level.world.floor(AgentId::default(), level.point([6.0, 1.0, 2.0])), None);
        let from_the_sky = level.world.floor(AgentId::default(), level.point([2.0, 500.0, 2.0])).unwrap();
        assert!((f64::from(from_the_sky) - case.placement.offset.y - storey).abs() <= ON_FLOOR);
        assert!(!level.world.is_free(AgentId::default(), level.point([6.0, 0.0, 2.0])));
    });
}

#[test]
fn an_end_that_has_sunk_by_up_to_a_step_comes_up() {
    for_seeds(18, |case| {
        let (top, thickness) = (case.draw("deck", 2.1, 3.2), case.draw("thickness", 0.05, 1.0));
        let deck = if case.flip("a sheet") {
            quad([0.0, 5.0], [top; 2], [0.0, 8.0])
        } else {
            cuboid([0.0, top - thickness, 0.0], [5.0, top, 8.0])
        };
        let level = Level::bake(case, &[room_floor(), deck]);
        let (sunk, other) = (DVec3::new(2.0, top, 2.0), DVec3::new(3.0, top, 6.0));
        for depth in [0.02, case.between(0.02, case.body.step - 0.02), case.body.step - 0.02] {
            let given = sunk - DVec3::Y * case.note("depth", depth);
            let start = level.assert_found(&level.trip(given, other))[0];
            let goal = level.assert_found(&level.trip(other, given)).pop().unwrap();
            let nearest = level.world.nearest_free(AgentId::default(), level.point(given), 1.0).unwrap();
            for end in [start, goal, level.local(nearest)] {
                assert!(end.distance(sunk) <= ON_FLOOR, "{given:.3} goes to {end:.3}");
            }
        }
    });
}

#[test]
fn the_nearest_free_point_beside_a_wall_is_on_the_floor() {
    for_seeds(12, |case| {
        let (height, thickness) = (case.draw("height", 1.6, 3.0), case.draw("thickness", 0.1, 2.0));
        let level =
            Level::bake(case, &[room_floor(), cuboid([3.0, 0.0, 0.0], [3.0 + thickness, height, 8.0])]);
        for _ in 0..10 {
            let off = case.between(0.02, case.body.radius);
            let given = DVec3::new(3.0 - off, 0.0, case.between(2.0, 6.0));
            let nearest = level.world.nearest_free(AgentId::default(), level.point(given), 5.0).unwrap();
            let at = level.local(nearest);
            let farthest = case.body.radius - off + case.spare() + 0.01;
            assert!(at.x < 3.0 && at.distance(given) <= farthest, "{given:.3} goes to {at:.3}");
            assert!(level.world.is_free(AgentId::default(), nearest), "{at:.3} is not free");
            level.assert_legal(&[level.placement.to_world(at)], Line::Draped);
        }
    });
}

/// A bed or a table from 3 to 6 along x and z that is too high to step onto, and the height of its top.
fn furnished(case: &mut Case) -> (Level, f64) {
    let top = case.draw("top", case.body.step + 0.1, 1.0);
    let mut parts: Vec<Part> = vec![room_floor()];
    if case.flip("a table") {
        parts.push(cuboid([3.0, top - 0.04, 3.0], [6.0, top, 6.0]));
        let legs = [[3.1, 3.1], [3.1, 5.8], [5.8, 3.1], [5.8, 5.8]];
        parts.extend(legs.map(|[x, z]| cuboid([x, 0.0, z], [x + 0.1, top - 0.04, z + 0.1])));
    } else {
        parts.push(cuboid([3.0, 0.0, 3.0], [6.0, top, 6.0]));
    }
    (Level::bake(case, &parts), top)
}

#[test]
fn a_goal_over_a_bed_or_a_table_goes_to_the_floor_beside_it() {
    for_seeds(12, |case| {
        let (level, top) = furnished(case);
        let goal = DVec3::new(3.0 + case.draw("inward", 0.0, 0.9), case.draw("goal height", top, 1.6), 4.5);
        let end = level.assert_found(&level.trip([1.0, 0.0, 1.0], goal).snap(2.5)).pop().unwrap();
        let farthest = goal.x - 3.0 + case.body.radius + case.spare() + 0.01;
        assert!(end.y.abs() <= ON_FLOOR && end.xz().distance(goal.xz()) <= farthest, "it ends at {end:.3}");
    });
}

#[test]
fn fine_voxels_do_not_shorten_the_way_off_a_bed() {
    for_seeds(3, |case| {
        case.body.radius = 0.3;
        case.body.step = 0.4;
        case.use_voxels_of(0.04);
        let level = Level::bake(case, &[room_floor(), cuboid([3.0, 0.0, 3.0], [4.1, 0.55, 5.0])]);
        let end = level.assert_found(&level.trip([1.0, 0.0, 1.0], [3.55, 0.55, 4.0])).pop().unwrap();
        assert!(end.y.abs() <= ON_FLOOR, "it ends at {end:.3}");
    });
}

#[test]
fn a_goal_stays_on_a_bed_if_the_floor_is_too_far_or_the_start_is_there_too() {
    for_seeds(6, |case| {
        let (level, top) = furnished(case);
        level.assert_cut_off([1.0, 0.0, 1.0], [4.5, top, 4.5]);
        let end = level.assert_found(&level.trip([5.0, top, 5.0], [4.0, 1.6, 4.0]).snap(2.5)).pop().unwrap();
        assert!(end.distance(DVec3::new(4.0, top, 4.0)) <= ON_FLOOR, "it ends at {end:.3}");
    });
}

/// Such an end is in line with the portal across the doorway, and rounding can put it on the wrong side of that.
#[test]
fn an_end_snapped_against_a_wall_turns_at_the_near_side_of_a_doorway() {
    let mut shifts = (0..9).cycle();
    for_seeds(9, |case| {
        // The edge of the ground comes to lie on a border of chunks, which is always a portal.
        let shift = f64::from(shifts.next().unwrap()) * case.voxel;
        case.body.radius = 0.3;
        for (border, heading) in [(51.2, 0.0), (-51.2, 0.0), (51.2, PI), (-51.2, PI)] {
            case.placement.heading = heading;
            case.placement.offset = DVec3::new(1.0, 0.0, border - (3.0 - shift) * heading.cos());
            let walls = [[0.0, 2.5], [5.5, 8.0]].map(|[from, to]| cuboid([from, 0.0, 3.0], [to, 3.0, 5.0]));
            let level = Level::bake(case, &[vec![room_floor()], walls.into()].concat());
            let length = |from, to| in_plan(&level.assert_found(&level.trip(from, to)));
            for x in [1.0, 7.0] {
                let (by_wall, in_the_open, goal) = ([x, 0.0, 2.95], [x, 0.0, 2.0], [x, 0.0, 6.5]);
                let most = length(in_the_open, goal) + case.spare();
                for metres in [length(by_wall, goal), length(goal, by_wall)] {
                    assert!(metres <= most, "{metres} m, and at most {most} m from farther away");
                }
            }
        }
    });
}
