//! Whatever is in the way of the body leaves no leap.

use navbake_runtime::AgentId;

use super::kit::{HALF, JUMP, checked, checked_on, gap, ledge, of_kind, set_limits};
use crate::kit::shapes::{cuboid, tagged};
use crate::kit::yards::{clutter, terrain};
use crate::kit::{Level, for_seeds};
use crate::oracle::{Part, Role};

/// Something that runs along the whole ledge, and on past its ends.
fn along(x: [f64; 2], y: [f64; 2]) -> Part {
    cuboid([x[0], y[0], -HALF - 2.0], [x[1], y[1], HALF + 2.0])
}

#[test]
fn nothing_is_dropped_or_climbed_through() {
    for_seeds(12, |case| {
        set_limits(case, 3.0, 3.0, 0.0);
        let (body, top) = (case.body, 2.5);
        let rail = top + case.draw("rail", body.step + 0.05, 1.2);
        let beam = top + case.draw("beam", 1.0, body.height - 0.02);
        let out = case.draw("out", 0.1, 2.0 * body.radius - 0.02);
        for (name, part) in [
            ("a rail", along([-0.03, 0.0], [rail - 0.03, rail])),
            ("a pane", tagged(Role::Door, along([-0.02, 0.0], [top, top + 2.0]))),
            ("a beam", along([out, out + 0.03], [beam, beam + 0.03])),
            ("a wall", along([out, out + 0.03], [0.0, 6.0])),
            ("an awning", tagged(Role::NoFloor, along([0.0, 5.0], [2.2, 2.25]))),
        ] {
            let parts = [
                cuboid([-3.0, 0.0, -HALF], [0.0, top, HALF]),
                cuboid([0.0, -0.2, -HALF], [5.0, 0.0, HALF]),
                part,
            ];
            let leaps = checked(case, &Level::bake(case, &parts));
            assert!(leaps.is_empty(), "{name} leaves {leaps:.2?}");
        }
    });
}

#[test]
fn nothing_is_jumped_through() {
    for_seeds(12, |case| {
        set_limits(case, 0.0, 0.0, 3.0);
        let (body, width) = (case.body, 2.5);
        let rail = case.draw("rail", body.step + 0.05, 1.2);
        for (name, part) in [
            ("a rail", along([width, width + 0.03], [rail - 0.03, rail])),
            ("a pane", tagged(Role::Door, along([1.2, 1.22], [0.0, 3.0]))),
            ("a ceiling", along([-3.0, 6.0], [body.height + 0.3, body.height + 0.35])),
            ("a wire", along([1.2, 1.21], [1.2, 1.21])),
        ] {
            let leaps = checked(case, &Level::bake(case, &[gap(width, 0.0), vec![part]].concat()));
            assert!(leaps.is_empty(), "{name} leaves {leaps:.2?}");
        }
        let roof = along([-3.0, 6.0], [body.height + 0.75, body.height + 0.8]);
        assert!(
            !of_kind(&checked(case, &Level::bake(case, &[gap(width, 0.0), vec![roof]].concat())), JUMP)
                .is_empty()
        );
    });
}

#[test]
fn a_break_in_a_railing_is_found() {
    for_seeds(24, |case| {
        set_limits(case, 3.0, 0.0, 0.0);
        let mut parts = ledge(case, 2.5);
        let (start, width) = (case.draw("start", -2.0, 1.0), case.passage() + 0.1);
        for z in [[-HALF, start], [start + width, HALF]] {
            parts.push(cuboid([-0.05, 2.5, z[0]], [0.0, 3.6, z[1]]));
        }
        let leaps = checked(case, &Level::bake(case, &parts));
        assert!(leaps.iter().any(|leap| leap.to.x > 0.0 && (start..start + width).contains(&leap.from.z)));
    });
}

#[test]
fn a_break_in_a_railing_is_jumped_through_both_ways() {
    for_seeds(24, |case| {
        set_limits(case, 0.0, 0.0, 2.5);
        let mut parts = gap(2.0, 0.0);
        let (start, width) = (case.draw("start", -2.0, 1.0), case.passage() + 0.1);
        for z in [[-HALF, start], [start + width, HALF]] {
            parts.push(cuboid([-0.05, 0.0, z[0]], [0.0, 1.1, z[1]]));
        }
        let leaps = checked(case, &Level::bake(case, &parts));
        assert!(
            leaps.iter().any(|leap| leap.to.x > 0.0) && leaps.iter().any(|leap| leap.to.x < 0.0),
            "{leaps:.2?}"
        );
    });
}

#[test]
fn a_pane_counts_until_it_is_destroyed() {
    for_seeds(6, |case| {
        set_limits(case, 0.0, 0.0, 3.0);
        let pane = tagged(Role::Door, along([1.2, 1.22], [0.0, 3.0]));
        let mut world = Level::bake(case, &[gap(2.5, 0.0), vec![pane]].concat()).world;
        let pane = world.map().obstacles().next().unwrap().id;
        world.open(pane).unwrap();
        assert_eq!(world.leaps(AgentId::default()), []);
        world.remove(pane).unwrap();
        assert_eq!(
            world.leaps(AgentId::default()),
            Level::bake(case, &gap(2.5, 0.0)).world.leaps(AgentId::default())
        );
    });
}

#[test]
fn every_arc_in_a_yard_is_clear() {
    let mut count = 0;
    for_seeds(24, |case| {
        set_limits(case, 3.0, 1.5, 2.5);
        let parts = if case.flip("terrain") { terrain(case) } else { clutter(case) };
        let uneven = case.body.slope.to_radians().tan() * (case.body.radius + 0.2);
        count += checked_on(case, &Level::bake(case, &parts), uneven).len();
    });
    assert!(count > 200, "only {count} leaps were judged");
}
