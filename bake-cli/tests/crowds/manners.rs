//! Making way, gathering, fields, and bodies of every kind together.

use fastrand::Rng;
use glam::Vec3;
use navbake_runtime::{
    Area, BotOptions, Doors, Field, FieldRequest, Metric, Motion, PathfindingObstacle, PilotState, Priority,
    Target,
};

use crate::kit::{Colliders, RADIUS, Run, Stage, TICK, decks, house, plain, seeds, two_rooms};
use crate::meetings::both_ways;
use crate::shapes::{between, cuboid};

fn rows(count: usize, per_row: usize) -> impl Iterator<Item = (f32, f32)> {
    (0..count).map(move |index| {
        ((index / per_row) as f32 * 0.8, ((index % per_row) as f32 - per_row as f32 / 2.0) * 0.8)
    })
}

#[track_caller]
fn assert_comes_to_rest(run: &mut Run) {
    run.wait(5.0);
    let moves = run.moves;
    run.wait(5.0);
    assert_eq!(run.moves, moves, "some still move");
}

#[test]
fn three_hundred_with_one_target_stand_around_it() {
    let stage = plain(26.0);
    for (agent, height, farthest) in [(stage.walker, 0.0, 9.0), (stage.flyer, 9.0, 5.0)] {
        let (mut run, target) = (Run::new(&stage), Vec3::Y * height);
        for (x, z) in rows(300, 20) {
            run.send(BotOptions::new(agent), Vec3::new(12.0 + x, height, z), target);
        }
        run.assert_all_arrive(90.0, "one target");
        assert_comes_to_rest(&mut run);
        let offsets: Vec<_> = run.crowd.bots().map(|bot| Vec3::from(bot.position) - target).collect();
        let widest = offsets.iter().map(|offset| offset.length()).fold(0.0, f32::max);
        let behind = offsets.iter().filter(|offset| offset.x < 0.0).count();
        assert!(widest < farthest && behind > 60, "within {widest} m, and {behind} on the far side");
    }
}

#[test]
fn an_idle_bot_makes_way_in_a_door_and_a_corridor_and_stays_put_in_the_open() {
    for (length, x, is_in_the_way) in [(0.2, 0.0, true), (10.0, -3.0, true), (0.2, 3.5, false)] {
        let stage = two_rooms(length, 2.1, 0.0);
        let mut run = Run::new(&stage);
        let idle = run.add(BotOptions::new(stage.walker), Vec3::X * x);
        run.send(BotOptions::new(stage.walker), Vec3::X * -8.0, Vec3::X * 8.0);
        run.assert_all_arrive(25.0, "past an idle bot");
        let moved = run.position(idle).distance(Vec3::X * x);
        assert_eq!(moved > 0.1, is_in_the_way, "it moved {moved} m from {x}");
        assert_comes_to_rest(&mut run);
    }
}

/// Counts how often a bot turns back on the way that it has been going.
#[derive(Clone, Default)]
struct Reversals {
    way: Vec3,
    count: u32,
}

impl Reversals {
    fn note(&mut self, velocity: [f32; 3]) {
        let velocity = Vec3::from(velocity);
        if velocity.length() > 0.1 && velocity.dot(self.way) <= 0.0 {
            self.count += u32::from(self.way != Vec3::ZERO);
            self.way = velocity;
        }
    }
}

#[test]
fn one_that_has_arrived_by_a_door_lets_a_whole_stream_pass_before_it_goes_back() {
    let (stage, mut reversals) = (two_rooms(0.2, 2.1, 0.0), 0);
    let homes =
        [(0.5, 0.3), (0.5, 0.7), (0.8, 0.5), (1.0, 1.0), (0.5, 1.2), (1.5, 0.8), (-0.5, 0.5), (0.6, -0.3)];
    for (x, z) in homes {
        let (mut run, home, mut own) = (Run::new(&stage), Vec3::new(x, 0.0, z), Reversals::default());
        let bot = run.send(BotOptions::new(stage.walker), home, home);
        for (x, z) in rows(8, 4) {
            run.send(
                BotOptions::new(stage.walker),
                Vec3::new(-4.0 - x, 0.0, z),
                Vec3::new(2.5 + z, 0.0, 5.0 - x),
            );
        }
        while run.seconds < 40.0 {
            run.step();
            own.note(run.bot(bot).velocity);
        }
        run.assert_all_arrive(1.0, "past one that has arrived");
        assert!(run.position(bot).distance(home) < 0.3);
        reversals += own.count as usize;
    }
    assert!(reversals <= 4 * homes.len(), "{reversals}");
}

#[test]
fn those_in_a_queue_mostly_stand_still() {
    let (stage, mut reversals, mut seconds) = (two_rooms(0.2, 2.1, 0.0), 0, 0.0);
    for seed in seeds(20) {
        let (mut run, mut each) =
            (both_ways(&stage, stage.walker, 0.2, 10, seed), vec![Reversals::default(); 20]);
        while run.seconds < 30.0 {
            run.step();
            for (bot, own) in run.crowd.bots().zip(&mut each) {
                if bot.state == PilotState::Queuing {
                    own.note(bot.velocity);
                    seconds += TICK;
                } else {
                    own.way = Vec3::ZERO;
                }
            }
        }
        reversals += each.iter().map(|own| own.count).sum::<u32>();
    }
    assert!(seconds / reversals as f32 > 10.0, "{reversals} in {seconds} s");
}

#[test]
fn two_that_start_face_to_face_in_a_dead_end_both_arrive() {
    let stage = two_rooms(10.0, 2.1, 0.0);
    let mut run = Run::new(&stage);
    run.world.add(PathfindingObstacle::cuboid([0.5, 3.0, 2.0]).at([5.0, 1.5, 0.0])).unwrap();
    run.send(BotOptions::new(stage.walker), Vec3::X * 3.0, Vec3::new(-10.0, 0.0, 3.0));
    run.send(BotOptions::new(stage.walker), Vec3::X * 1.0, Vec3::X * 4.2);
    run.assert_all_arrive(45.0, "a dead end");
    assert!(
        run.crowd
            .bots()
            .map(|bot| bot.position[0])
            .zip([-10.0, 4.2])
            .all(|(x, target)| (x - target).abs() < 0.3)
    );
}

#[test]
fn the_higher_priority_goes_first_and_swerves_less() {
    let (corridor, open) = (two_rooms(10.0, 2.1, 0.0), plain(9.0));
    for side in [-1.0, 1.0] {
        for stage in [&corridor, &open] {
            let (mut run, end) = (Run::new(stage), Vec3::X * 7.5 * side);
            let low = run.send(BotOptions::new(stage.walker), -end, end);
            let high = run.send(BotOptions::new(stage.walker).priority(Priority::High), end, -end);
            let (mut aside, mut has_queued) = ([0.0_f32; 2], false);
            while run.bot(high).state != PilotState::Arrived {
                run.step();
                aside = [aside[0].max(run.position(low).z.abs()), aside[1].max(run.position(high).z.abs())];
                has_queued |= run.bot(low).state == PilotState::Queuing;
                assert!(run.seconds < 13.0 && run.bot(high).state != PilotState::Queuing);
            }
            assert!(
                if std::ptr::eq(stage, &open) { aside[0] > 2.0 * aside[1] } else { has_queued },
                "{aside:?}"
            );
            run.assert_all_arrive(20.0, "priorities");
        }
    }
}

#[test]
fn they_go_round_a_player_and_surround_one_that_they_chase() {
    let stage = plain(9.0);
    let mut run = Run::new(&stage);
    let player = run.add(BotOptions::new(stage.walker).motion(Motion::Unsteered).radius(0.5), Vec3::X * 4.0);
    let bots: Vec<_> = rows(6, 3)
        .map(|(x, z)| {
            run.send(BotOptions::new(stage.walker), Vec3::new(x - 7.0, 0.0, z), Vec3::new(x + 6.0, 0.0, z))
        })
        .collect();
    while run.seconds < 8.0 {
        run.crowd.place(player, [4.0 - run.seconds, 0.0, 0.0], [-1.0, 0.0, 0.0]).unwrap();
        run.step();
    }
    let at = run.position(player);
    run.crowd.place(player, at.into(), [0.0; 3]).unwrap();
    run.assert_all_arrive(10.0, "past a player");
    for &bot in &bots {
        run.crowd.set_target(bot, at.to_array()).unwrap();
    }
    run.assert_all_arrive(20.0, "at a player");
    assert!(run.position(player) == at && bots.iter().all(|&bot| run.position(bot).distance(at) < 1.9));
    assert_comes_to_rest(&mut run);
}

#[test]
fn walkers_and_flyers_of_any_size_and_speed_mix() {
    let stage = plain(12.0);
    for seed in seeds(5) {
        let (mut random, mut run) = (Rng::with_seed(seed), Run::new(&stage));
        for index in 0..40 {
            let (sine, cosine) = (index as f32 * std::f32::consts::TAU / 40.0).sin_cos();
            let (agent, height) = if index % 3 == 0 { (stage.flyer, 1.2) } else { (stage.walker, 0.0) };
            let radius = if index % 10 == 1 { 0.85 } else { between(&mut random, 0.1, 0.5) };
            let options = BotOptions::new(agent).radius(radius).speed(between(&mut random, 1.0, 4.0));
            let out = Vec3::new(cosine, 0.0, sine) * 10.0;
            run.send(options, out.with_y(height), (-out).with_y(height));
        }
        run.assert_all_arrive(60.0, &format!("seed {seed}"));
    }
}

#[test]
fn a_walker_pays_no_heed_to_one_on_another_storey() {
    let stage = decks(0.0);
    let mut run = Run::new(&stage);
    let below = run.send(BotOptions::new(stage.walker), Vec3::new(4.0, 0.0, -3.0), Vec3::new(8.0, 0.0, -3.0));
    run.send(BotOptions::new(stage.walker), Vec3::new(8.0, 3.0, -3.0), Vec3::new(4.0, 3.0, -3.0));
    run.assert_all_arrive(3.5, "storeys");
    assert!((run.position(below).z + 3.0).abs() < 0.01);
}

#[test]
fn a_throng_pushes_nobody_into_a_wall_or_off_a_ledge() {
    let stage = decks(20.0);
    let mut colliders = Colliders::default();
    colliders.add(&stage.scene.statics[0].triangles);
    for seed in seeds(3) {
        let (mut random, mut run) = (Rng::with_seed(seed), Run::new(&stage));
        for (x, z) in rows(20, 5) {
            let home = stage.at(4.5 + x, 3.0, z);
            let away = run
                .world
                .random_point(stage.walker, home.into(), Area::Within(16.0), random.u64(..))
                .unwrap();
            run.send(BotOptions::new(stage.walker), home, away.into());
            run.send(BotOptions::new(stage.walker), home * Vec3::new(-1.0, 1.0, -1.0), home);
        }
        while run.seconds < 60.0 {
            run.step();
            for feet in run.crowd.bots().map(|bot| Vec3::from(bot.position)) {
                let floor = run.world.floor(stage.walker, feet.into()).unwrap();
                assert!(
                    (floor - feet.y).abs() < 0.01 && colliders.support(feet, RADIUS).is_some(),
                    "{feet} over {floor}"
                );
                assert!(colliders.clearance(feet + Vec3::Y) > 0.98 * RADIUS, "{feet} is in a wall");
            }
        }
        run.assert_all_settle(60.0, &format!("seed {seed}"));
        // Two cannot pass on the plank, so one can stand between another and its target there.
        for bot in run.crowd.bots().filter(|bot| bot.is_stalled) {
            let Target::Point(target) = bot.target else { panic!("{bot:?}") };
            let target = stage.turn.inverse() * Vec3::from(target);
            assert!(target.x.abs() < 3.0 && target.y > 2.9, "seed {seed}: {bot:?}");
        }
    }
}

#[test]
fn a_bot_keeps_to_its_speed_its_acceleration_and_its_turn_rate() {
    let stage = plain(9.0);
    let mut run = Run::new(&stage);
    let options = BotOptions::new(stage.walker).speed(3.0).acceleration(2.0).turn_rate(90.0);
    let bot = run.add(options, Vec3::ZERO);
    for target in [[0.0, 0.0, -7.0], [1.0, 0.0, -7.0], [-6.0, 0.0, 6.0]] {
        run.crowd.set_target(bot, target).unwrap();
        for _ in 0..240 {
            let before = run.bot(bot);
            run.step();
            let (velocity, facing) = (Vec3::from(run.bot(bot).velocity), Vec3::from(run.bot(bot).facing));
            assert!(velocity.length() < 3.001 && velocity.distance(before.velocity.into()) < 2.01 * TICK);
            assert!(facing.angle_between(before.facing.into()).to_degrees() < 91.0 * TICK);
        }
        assert!(
            run.bot(bot).state == PilotState::Arrived && run.position(bot).distance(target.into()) <= 0.25
        );
    }
}

#[test]
fn bots_follow_a_shared_field_with_no_search() {
    let stage = decks(20.0);
    for agent in [stage.walker, stage.flyer] {
        let mut run = Run::new(&stage);
        run.crowd.options.budget = Some(0);
        let field = run.crowd.add_field(Field::new());
        for (x, z) in rows(20, 5) {
            let bot = run.add(BotOptions::new(agent), stage.at(4.0 + x, 0.5, z - 2.0));
            run.crowd.set_target(bot, field).unwrap();
        }
        run.wait(0.5);
        assert!(run.crowd.bots().all(|bot| bot.state == PilotState::Waiting));
        for source in [stage.at(-6.0, 3.5, -1.0), stage.at(-5.0, 0.5, -6.0)] {
            let request = FieldRequest::new(agent, Metric::Metres);
            run.crowd.field_mut(field).unwrap().run(&run.world, &request, &[source.into()]).unwrap();
            run.wait(1.0);
            run.assert_all_arrive(80.0, "a field");
            assert!(
                run.crowd.bots().all(|bot| source.distance(bot.position.into()) < 3.2),
                "{:?}",
                Vec::from_iter(run.crowd.bots())
            );
        }
        run.crowd.remove_field(field).unwrap();
        run.wait(0.5);
        assert!(run.crowd.bots().all(|bot| bot.state == PilotState::Idle));
    }
}

#[test]
fn a_bot_on_a_field_waits_at_a_door_that_it_may_open() {
    let stage = house();
    let front = stage.map.obstacle("Front").unwrap();
    let [from, to] = ["Spawn", "HallSpot"].map(|marker| stage.map.marker(marker).unwrap());
    for agent in [stage.walker, stage.flyer] {
        let (mut run, mut field, mut options) = (Run::new(&stage), Field::new(), BotOptions::new(agent));
        field.run(&run.world, &FieldRequest::new(agent, Metric::Metres).doors(Doors::all()), &[to]).unwrap();
        options.pilot.doors = Doors::all();
        let (bot, field) = (run.add(options, from.into()), run.crowd.add_field(field));
        run.crowd.set_target(bot, field).unwrap();
        run.wait(10.0);
        assert_comes_to_rest(&mut run);
        let state = run.bot(bot).state;
        assert!(matches!(state, PilotState::AtDoor { door, .. } if door == front), "{:?}", run.bot(bot));
        run.world.open(front).unwrap();
        run.assert_all_arrive(10.0, "through the door");
        assert!((run.position(bot) - Vec3::from(to)).with_y(0.0).length() < 0.5);
    }
}

#[test]
fn chasers_give_up_on_a_player_on_a_crate_or_stand_around_it_if_they_close_in() {
    let stage = Stage::of(
        &[cuboid([-9.0, -0.2, -9.0], [9.0, 0.0, 9.0]), cuboid([-1.5, 0.0, -1.5], [1.5, 1.6, 1.5])],
        0.0,
    );
    let (mut run, mut options) = (Run::new(&stage), BotOptions::new(stage.walker));
    let player = Vec3::new(0.2, 1.6, 0.0);
    let bots: Vec<_> =
        rows(8, 4).map(|(x, z)| run.send(options.clone(), Vec3::new(6.0 + x, 0.0, z), player)).collect();
    // Those in another tile of the outdoors first approach.
    run.wait(10.0);
    assert_comes_to_rest(&mut run);
    assert!(run.crowd.bots().all(|bot| matches!(bot.state, PilotState::GaveUp | PilotState::CutOff)));
    assert!(run.bot(bots[7]).state == PilotState::GaveUp && run.position(bots[7]).x > 6.0);

    options.pilot.close_in = true;
    for bot in bots {
        run.crowd.set_bot_options(&run.world, bot, options.clone()).unwrap();
    }
    run.wait(15.0);
    assert_comes_to_rest(&mut run);
    for bot in run.crowd.bots() {
        assert!(bot.state == PilotState::CutOff && Vec3::from(bot.position).length() < 4.0, "{bot:?}");
    }
}

#[test]
fn bots_added_on_one_spot_part_and_one_under_a_crate_gets_out() {
    let stage = plain(9.0);
    let mut run = Run::new(&stage);
    let bots = [(); 20].map(|()| run.add(BotOptions::new(stage.walker), Vec3::ZERO));
    run.wait(6.0);
    run.nearest = f32::INFINITY;
    run.step();
    assert!(run.nearest > 0.95, "{}", run.nearest);
    for &bot in &bots[1..] {
        run.crowd.remove(bot).unwrap();
    }
    let under = run.position(bots[0]) + Vec3::new(0.1, 1.0, 0.0);
    run.world.add(PathfindingObstacle::cuboid([1.0, 2.0, 1.0]).at(under.into())).unwrap();
    run.wait(2.0);
    assert_eq!((run.bot(bots[0]).state, run.position(bots[0]).y), (PilotState::Idle, 0.0));
}

#[test]
fn one_that_a_player_shuts_in_says_that_it_is_stalled() {
    let stage = two_rooms(0.2, 2.1, 0.0);
    let mut run = Run::new(&stage);
    let player = run.add(BotOptions::new(stage.walker).motion(Motion::Unsteered), Vec3::ZERO);
    let bot = run.send(BotOptions::new(stage.walker), Vec3::X * -3.0, Vec3::X * 3.0);
    run.wait(2.0);
    assert!(!run.bot(bot).is_stalled);
    assert_comes_to_rest(&mut run);
    assert!(run.bot(bot).is_stalled);
    run.crowd.remove(player).unwrap();
    run.assert_all_arrive(5.0, "let through");
    assert!(!run.bot(bot).is_stalled);
}

#[test]
fn a_bot_that_closes_in_arrives_once_it_is_put_over_the_wall() {
    let floor = cuboid([-10.0, -0.2, -10.0], [10.0, 0.0, 10.0]);
    let stage = Stage::of(&[floor, cuboid([-0.1, 0.0, -10.5], [0.1, 3.0, 10.5])], 0.0);
    for seconds in [0.2, 0.5, 1.0, 6.0] {
        let (mut run, mut options) = (Run::new(&stage), BotOptions::new(stage.walker));
        options.pilot.close_in = true;
        let bot = run.send(options, Vec3::new(-5.0, 0.0, 0.0), Vec3::new(5.0, 0.0, 0.0));
        run.wait(seconds);
        run.crowd.place(bot, [5.0, 0.0, 8.0], run.bot(bot).velocity).unwrap();
        run.assert_all_arrive(15.0, "from over the wall");
    }
}
