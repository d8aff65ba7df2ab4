//! Route followers and NPCs keep to a field's costs, and wait at its traversals.

use glam::Vec3;
use navbake_runtime::{Npc, NpcAction, NpcOptions, RouteFollower, RouteProgress, Temper};

use crate::fields::{divide, field_around, request_for, with_ladders};
use crate::yard::{Yard, for_yards};

#[test]
fn a_follower_waits_at_a_traversal_until_it_is_carried_over() {
    for_yards([1, 1], |yard| {
        let ladder = divide(yard);
        let id = yard.add_traversal(ladder);
        let (mut at, goal) = (yard.at(1.05, 8.05), yard.at(10.05, 8.05));
        let request = request_for(&with_ladders());
        let mut follower = RouteFollower::new();
        // This field's route leads up the ladder towards its source, so it cannot be followed outward.
        assert!(!follower.go_to(&yard.world, &field_around(yard, &request, goal), at.into()));

        assert!(follower.go_to(&yard.world, &field_around(yard, &request.outward(true), at), goal.into()));
        let mut waited = 0;
        for frame in 0.. {
            assert!(frame < 1000);
            // Any change has the rest of the route checked again.
            let fog = yard.paint("Fog", Yard::block([7.0, 2.0], [9.0, 4.0]));
            yard.world.remove(fog).unwrap();
            match follower.steer(&yard.world, at.into(), 0.05) {
                RouteProgress::Toward { point, .. } => at = at.move_towards(point.into(), 0.5),
                RouteProgress::AtTraversal { traversal, landing, .. } => {
                    assert!(traversal == id && at.distance(yard.at(4.05, 3.05)) < 0.06, "{at}");
                    waited += 1;
                    at = if waited == 3 { landing.into() } else { at };
                }
                RouteProgress::Arrived => break,
                other => panic!("{other:?} at {at}"),
            }
        }
        assert!(waited == 3 && at.distance(goal) < 0.1, "{waited}, {at}");
    });
}

#[test]
fn a_follower_is_blocked_by_lava_and_by_a_traversal_that_is_switched_off() {
    for_yards([1, 1], |yard| {
        let ladder = divide(yard);
        let id = yard.add_traversal(ladder);
        let (start, goal) = (yard.at(1.05, 8.05), yard.at(10.05, 8.05));
        let field = field_around(yard, &request_for(&with_ladders()).outward(true), start);
        let mut follower = RouteFollower::new();
        assert!(follower.go_to(&yard.world, &field, goal.into()));
        let is_blocked =
            |yard: &Yard| follower.clone().steer(&yard.world, start.into(), 0.05) == RouteProgress::Blocked;
        for (area, [west, east]) in [("Mud", [7.0, 13.0]), ("Lava", [7.0, 13.0]), ("Lava", [-1.0, 5.0])] {
            let strip = yard.paint(area, Yard::block([west, 5.0], [east, 6.0]));
            assert_eq!(is_blocked(yard), area == "Lava");
            yard.world.remove(strip).unwrap();
        }
        assert!(!is_blocked(yard));
        yard.world.switch_traversal(id, false).unwrap();
        assert!(is_blocked(yard));
    });
}

#[test]
fn a_chaser_goes_round_mud_and_attacks_only_once_it_is_over_a_free_traversal() {
    for_yards([1, 0], |yard| {
        let ladder = divide(yard).cost(0.0);
        let id = yard.add_traversal(ladder);
        let mud = Yard::block([3.0, 5.0], [5.8, 8.0]);
        yard.paint("Mud", mud);
        let player = yard.at(8.55, 3.05);
        let field = field_around(yard, &request_for(&with_ladders()), player);
        for mut options in [NpcOptions::in_metres(Temper::Hostile), NpcOptions::new(Temper::Hostile)] {
            options.notice_distance = 1000.0;
            let mut npc = Npc::new(options, yard.at(4.05, 10.05).into(), 1);
            let mut crossings = 0;
            for frame in 0.. {
                assert!(frame < 1000 && mud.distance(npc.position().into()) > 0.0);
                match npc.update(&yard.world, &field, player.into(), 0.05) {
                    NpcAction::AtTraversal { traversal, landing, .. } => {
                        assert!(traversal == id && yard.at(4.05, 3.05).distance(npc.position().into()) < 0.1);
                        npc.set_position(landing);
                        crossings += 1;
                    }
                    NpcAction::Attacking { .. } => break,
                    _ => {}
                }
            }
            assert_eq!(crossings, 1);
        }
    });
}

#[test]
fn nobody_strolls_or_flees_into_lava() {
    for_yards([1, 0], |yard| {
        let lava = Yard::block([6.0, -1.0], [8.0, 30.0]);
        yard.paint("Lava", lava);
        let player = yard.at(2.05, 5.05);
        let field = field_around(yard, &request_for(&with_ladders()), player);
        for temper in [Temper::Friendly, Temper::Timid] {
            let mut npc = Npc::new(NpcOptions::in_metres(temper), yard.at(5.05, 5.05).into(), 1);
            let mut nearest = f32::MAX;
            for _ in 0..2000 {
                npc.update(&yard.world, &field, player.into(), 0.1);
                nearest = nearest.min(lava.distance(Vec3::from(npc.position())));
            }
            assert!((0.0..0.5).contains(&nearest), "{nearest}");
        }
    });
}
