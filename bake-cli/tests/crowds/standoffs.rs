//! Bots that want the same place, or each other's, come to rest.

use fastrand::Rng;
use glam::Vec3;
use navbake_cli::import::ImportOptions;
use navbake_runtime::{Area, BotId, BotOptions, Doors, Motion, PathfindingObstacle, PilotState, Priority};

use crate::kit::{RADIUS, Run, Stage, house, plain, real_level, seeds, two_rooms};
use crate::shapes::{between, cuboid};

/// Runs for so many seconds, in the last ten of which nobody may move. Each pair is a follower and its leader.
#[track_caller]
fn assert_rests(run: &mut Run, seconds: f32, pairs: &[(BotId, BotId)]) {
    let (end, mut moves) = (run.seconds + seconds, run.moves);
    while run.seconds < end {
        for &(follower, leader) in pairs {
            run.crowd.set_target(follower, run.bot(leader).position).unwrap();
        }
        run.step();
        if run.seconds < end - 10.0 {
            moves = run.moves;
        }
    }
    assert_eq!(run.moves, moves, "some still move: {:.2?}", Vec::from_iter(run.crowd.bots()));
    assert!(run.nearest >= 0.95, "two came within {} of their radii", run.nearest);
}

fn count(run: &Run, is_counted: impl Fn(PilotState) -> bool) -> usize {
    run.crowd.bots().filter(|bot| is_counted(bot.state)).count()
}

#[test]
fn a_leader_and_its_followers_come_to_rest_and_it_can_leave_through_them() {
    let stage = plain(9.0);
    for (agent, height) in [(stage.walker, 0.0), (stage.flyer, 4.0)] {
        for (followers, priority) in
            [(1, Priority::Normal), (2, Priority::Normal), (2, Priority::High), (8, Priority::Normal)]
        {
            let mut run = Run::new(&stage);
            let leader = run.add(BotOptions::new(agent).priority(priority), Vec3::Y * height);
            let pairs = Vec::from_iter((0..followers).map(|index| {
                (run.add(BotOptions::new(agent), Vec3::new(-2.0, height, index as f32 - 1.0)), leader)
            }));
            for target in [Vec3::new(3.0, height, 0.0), Vec3::new(-5.0, height, 0.0)] {
                run.crowd.set_target(leader, target.to_array()).unwrap();
                assert_rests(&mut run, 40.0, &pairs);
                assert_eq!(count(&run, |state| state == PilotState::Arrived), followers + 1);
                assert!(run.position(leader).distance(target) < 0.3, "{:?}", run.bot(leader));
                assert!(run.crowd.bots().all(|bot| target.distance(bot.position.into()) < 3.0));
            }
        }
    }
}

#[test]
fn two_that_follow_each_other_meet_and_stand() {
    let stage = plain(9.0);
    let mut run = Run::new(&stage);
    let [one, other] =
        [Vec3::ZERO, Vec3::new(-5.0, 0.0, 1.0)].map(|at| run.add(BotOptions::new(stage.walker), at));
    assert_rests(&mut run, 15.0, &[(one, other), (other, one)]);
    assert!(run.position(one).distance(run.position(other)) < 1.0);
}

#[test]
fn one_holds_the_place_at_a_shut_door_and_the_rest_stand_behind_it() {
    let stage = house();
    let front = stage.map.obstacle("Front").unwrap();
    for bots in [2, 3, 6] {
        let (mut run, mut options) = (Run::new(&stage), BotOptions::new(stage.walker));
        options.pilot.doors = Doors::all();
        for index in 0..bots {
            let from = Vec3::new(3.0 + index as f32, 0.0, 12.0);
            run.send(options.clone(), from, stage.map.marker("HallSpot").unwrap().into());
        }
        let mut holders = Vec::new();
        while run.seconds < 10.0 {
            run.step();
            let is_at_door = |bot: BotId| matches!(run.bot(bot).state, PilotState::AtDoor { .. });
            assert!(
                holders.iter().all(|&bot| is_at_door(bot)),
                "one has left the door after {} s",
                run.seconds
            );
            holders = run.crowd.bots().map(|bot| bot.id).filter(|&bot| is_at_door(bot)).collect();
        }
        assert_rests(&mut run, 10.0, &[]);
        let at_door = count(&run, |state| matches!(state, PilotState::AtDoor { .. }));
        assert!(at_door >= 1 && at_door + count(&run, |state| state == PilotState::Queuing) == bots);
        run.world.open(front).unwrap();
        run.assert_all_arrive(30.0, "once the door is open");
    }
}

#[test]
#[ignore = "needs the outside data"]
fn one_that_is_wedged_while_it_makes_way_finds_a_path_out() {
    let options = ImportOptions::default();
    let stage = real_level("recast-nav_test", &options, 0.04, RADIUS);
    // On a ramp with a bend, and in a corner.
    let cases = [
        [([0.58, 2.39, -1.99], [-2.76, 0.57, -0.28]), ([-2.99, 0.27, 2.02], [2.09, 2.39, -2.44])],
        [([-3.51, 0.27, 4.65], [-0.05, 0.27, 5.32]), ([-0.16, 3.79, 2.66], [3.37, 0.27, 1.55])],
        [([-1.34, 1.93, -1.67], [-1.34, 1.93, -1.67]), ([-3.42, 0.27, -0.1], [0.4, 3.79, 2.41])],
    ];
    for trips in cases {
        let mut run = Run::new(&stage);
        let bots =
            trips.map(|(from, to)| (run.send(BotOptions::new(stage.walker), from.into(), to.into()), to));
        assert_rests(&mut run, 70.0, &[]);
        for (bot, to) in bots {
            assert!(run.position(bot).distance(to.into()) < 0.5, "{:?}", run.bot(bot));
        }
    }
}

#[test]
#[ignore = "needs the outside data"]
fn two_that_swap_places_on_a_cramped_level_come_to_rest() {
    let stage = real_level("recast-nav_test", &ImportOptions::default(), 0.04, RADIUS);
    let (mut pairs, mut stalled) = (0, 0);
    for seed in seeds(600) {
        let mut run = Run::new(&stage);
        let [one, other] = [0, 1].map(|end| {
            let point =
                run.world.random_point(stage.walker, [-3.0, 0.3, 2.0], Area::Within(30.0), 2 * seed + end);
            Vec3::from(point.unwrap())
        });
        if one.distance(other) > 1.0 {
            run.send(BotOptions::new(stage.walker), one, other);
            run.send(BotOptions::new(stage.walker), other, one);
            stalled += run.assert_all_settle(120.0, &format!("seed {seed}"));
            pairs += 1;
        }
    }
    // Some targets lie in a passage that the other bot must pass.
    assert!(stalled * 100 <= pairs, "{stalled} of {pairs} pairs");
}

#[test]
fn any_with_targets_in_one_corridor_come_to_rest_and_with_one_target_all_arrive() {
    let stage = two_rooms(10.0, 2.1, 0.0);
    for seed in seeds(60) {
        let (mut run, mut random) = (Run::new(&stage), Rng::with_seed(seed));
        let shared = (seed % 4 == 3).then_some(between(&mut random, -5.0, 5.0));
        for index in 0..2 + seed % 5 {
            let from = Vec3::new(if random.bool() { 7.0 } else { -7.0 }, 0.0, index as f32 - 3.0);
            let to = Vec3::X * shared.unwrap_or_else(|| between(&mut random, -5.0, 5.0));
            run.send(BotOptions::new(stage.walker), from, to);
        }
        let stalled = run.assert_all_settle(240.0, &format!("seed {seed}"));
        assert!(stalled < run.crowd.len() && (shared.is_none() || stalled == 0), "seed {seed}: {stalled}");
    }
}

#[test]
fn a_leader_is_not_driven_on_by_one_that_keeps_just_behind_it_or_follows_it_into_a_corridor() {
    let stage = two_rooms(10.0, 2.1, 0.0);
    for (target, offset) in [(Vec3::ZERO, 0.0), (Vec3::X * 9.0, 0.0), (Vec3::X * 9.0, -0.3)] {
        let mut run = Run::new(&stage);
        let leader = run.send(BotOptions::new(stage.walker), Vec3::X * -7.0, target);
        let followers = [-1.0, 0.0, 1.0]
            .map(|z| run.add(BotOptions::new(stage.walker).speed(2.0), Vec3::new(-9.0, 0.0, z)));
        while run.seconds < 40.0 {
            for follower in followers {
                run.crowd.set_target(follower, (run.position(leader) + Vec3::X * offset).to_array()).unwrap();
            }
            run.step();
        }
        assert_rests(&mut run, 10.0, &[]);
        assert_eq!(count(&run, |state| state == PilotState::Arrived), 4);
        assert!(run.position(leader).distance(target) < 0.3, "{:?}", run.bot(leader));
    }
}

#[test]
fn of_two_that_cannot_swap_in_a_corridor_one_gives_in_until_the_other_leaves() {
    let stage = two_rooms(10.0, 2.1, 0.0);
    let mut run = Run::new(&stage);
    let mut bots = [-1.0, 1.0]
        .map(|side| run.send(BotOptions::new(stage.walker), Vec3::X * 3.0 * side, Vec3::X * -2.0 * side));
    while !run.crowd.bots().any(|bot| bot.is_stalled) {
        assert!(run.seconds < 30.0, "neither says that it is stalled");
        run.step();
    }
    assert_eq!(run.assert_all_settle(60.0, "a swap"), 1);
    bots.sort_by_key(|&bot| run.bot(bot).is_stalled);
    let [winner, loser] = bots.map(|bot| run.bot(bot));
    assert_eq!((winner.state, winner.is_stalled), (PilotState::Arrived, false));
    assert_eq!((loser.state, loser.is_stalled), (PilotState::Queuing, true));

    run.crowd.remove(winner.id).unwrap();
    run.assert_all_arrive(10.0, "once the other has left");
    assert!(!run.bot(loser.id).is_stalled);
}

#[test]
fn a_bot_with_no_arrive_distance_arrives() {
    let stage = plain(9.0);
    for (agent, height) in [(stage.walker, 0.0), (stage.flyer, 4.0)] {
        let (mut run, mut options) = (Run::new(&stage), BotOptions::new(agent));
        options.pilot.arrive_distance = 0.0;
        let target = Vec3::new(3.0, height, 0.0);
        let bot = run.send(options, Vec3::Y * height, target);
        assert_rests(&mut run, 15.0, &[]);
        assert_eq!(run.bot(bot).state, PilotState::Arrived);
        assert!(run.position(bot).distance(target) < 0.02);
    }
}

#[test]
fn those_with_one_target_just_past_a_door_all_go_through() {
    let stage = two_rooms(0.2, 2.1, 0.0);
    let mut run = Run::new(&stage);
    for index in 0..30 {
        let from = Vec3::new(-3.0 - (index / 6) as f32, 0.0, (index % 6) as f32 - 2.5);
        run.send(BotOptions::new(stage.walker), from, Vec3::X);
    }
    assert_rests(&mut run, 90.0, &[]);
    assert_eq!(count(&run, |state| state == PilotState::Arrived), 30);
    let outside = run.crowd.bots().filter(|bot| bot.position[0] < -0.1).count();
    assert_eq!(outside, 0);
}

#[test]
fn nobody_arrives_on_the_far_side_of_a_thin_wall() {
    let floor = cuboid([-9.0, -0.2, -9.0], [9.0, 0.0, 9.0]);
    let stage = Stage::of(&[floor, cuboid([0.02, 0.0, -2.0], [0.07, 3.0, 2.0])], 0.0);
    for (bots, has_player) in [(1, false), (1, true), (4, false), (12, false), (12, true)] {
        for target in [Vec3::X * 0.15, Vec3::X * 0.45, Vec3::new(0.45, 0.0, 1.6)] {
            let mut run = Run::new(&stage);
            if has_player {
                run.add(BotOptions::new(stage.walker).motion(Motion::Unsteered), target.with_x(0.45));
            }
            for index in 0..bots {
                let from = Vec3::new(-0.4 - (index / 4) as f32, 0.0, 1.2 - 0.8 * (index % 4) as f32);
                run.send(BotOptions::new(stage.walker), from, target);
            }
            while run.seconds < 40.0 {
                run.step();
                for bot in run.crowd.bots().filter(|bot| bot.state == PilotState::Arrived) {
                    assert!(bot.position[0] > 0.0 || bot.position[2].abs() > 2.0, "of {bots}: {bot:.2?}");
                }
            }
            assert_eq!(count(&run, |state| state == PilotState::Arrived), bots, "at {target}");
        }
    }
}

#[test]
fn one_that_stands_is_out_of_the_way_before_a_runner_gets_there() {
    let stage = plain(14.0);
    for (agent, height) in [(stage.walker, 0.0), (stage.flyer, 4.0)] {
        for (speed, aside) in [(2.0, 0.0), (5.0, 0.0), (5.0, 0.3), (8.0, -0.1), (12.0, 0.0)] {
            let (mut run, home) = (Run::new(&stage), Vec3::new(6.0, height, aside));
            let player = run.add(BotOptions::new(agent).motion(Motion::Unsteered), Vec3::X * -13.0);
            run.add(BotOptions::new(agent), home - Vec3::X * 4.0);
            let guard = run.send(BotOptions::new(agent), home, home);
            let bystander = run.add(BotOptions::new(agent), home + Vec3::new(2.0, 0.0, 1.5));
            while run.position(player).x < 12.0 {
                run.crowd
                    .place(player, [run.seconds * speed - 13.0, height, 0.0], [speed, 0.0, 0.0])
                    .unwrap();
                run.step();
            }
            assert!(run.nearest >= 0.95, "at {speed} m/s, within {} of their radii", run.nearest);
            run.wait(5.0);
            assert!(run.position(guard).distance(home) < 0.3);
            assert!(run.position(bystander).distance(home + Vec3::new(2.0, 0.0, 1.5)) < 0.01);
        }
    }
}

#[test]
fn one_that_gets_only_to_the_foot_of_a_crate_has_not_arrived() {
    let stage = plain(9.0);
    for (width, height, state) in [
        (0.4, 1.0, PilotState::CutOff),
        (1.0, 1.0, PilotState::CutOff),
        (1.0, 0.6, PilotState::CutOff),
        (1.0, 0.3, PilotState::Arrived),
    ] {
        let mut run = Run::new(&stage);
        let shape = PathfindingObstacle::cuboid([width, height, width]);
        let obstacle = run.world.add(shape.at([0.0, height / 2.0, 0.0])).unwrap();
        let bot = run.send(BotOptions::new(stage.walker), Vec3::X * 4.0, Vec3::Y * height);
        assert_rests(&mut run, 20.0, &[]);
        assert_eq!(run.bot(bot).state, state, "{width} m wide and {height} m high");
        assert!(run.position(bot).length() < 1.3);
        run.world.remove(obstacle).unwrap();
        run.assert_all_arrive(5.0, "once the crate is gone");
        assert!(run.position(bot).length() < 0.3);
    }
}
