//! Pilots and crowds that take ladders, teleports and drops.

use std::collections::HashMap;

use glam::Vec3;
use navbake_cli::import::ImportOptions;
use navbake_runtime::PilotState::*;
use navbake_runtime::{
    Area, Bot, BotId, BotOptions, Field, FieldRequest, Metric, Motion, PilotOptions, Traversal, TraversalId,
    Traversals, World,
};

use crate::kit::{Run, Stage, TICK, Trip, catwalk, decks, plain, real_level, terrace};
use crate::shapes::cuboid;

const FOOT: Vec3 = Vec3::new(-0.5, 0.0, 0.0);
const TOP: Vec3 = Vec3::new(0.5, 3.0, 0.0);

fn ladder(world: &mut World) -> TraversalId {
    world.add_traversal(Traversal::new("ladder", FOOT.into(), TOP.into()).both_ways(true)).unwrap()
}

fn nimble(stage: &Stage) -> BotOptions {
    let mut pilot = PilotOptions::default();
    pilot.may_use = Traversals::all();
    BotOptions::new(stage.walker).speed(2.5).pilot(pilot)
}

/// A pilot under the terrace that is sent onto it.
fn climber(stage: &Stage) -> (Trip, TraversalId) {
    let mut trip = Trip::new(stage, stage.walker, Vec3::new(-6.0, 0.0, 3.0), Vec3::new(6.0, 3.0, 2.0));
    trip.pilot.options.may_use = Traversals::only(["ladder"]);
    let id = ladder(&mut trip.world);
    (trip, id)
}

#[track_caller]
fn go_to_traversal(trip: &mut Trip) -> (TraversalId, Vec3) {
    for _ in 0..15 * 60 {
        if let AtTraversal { traversal, end, .. } = trip.tick().state {
            return (traversal, end.into());
        }
    }
    panic!("{:?} at {}", trip.steer(), trip.body.position);
}

/// A game that carries its bots straight over, at 3 m/s.
#[derive(Default)]
struct Carrier {
    /// Where it has put those that it carries.
    riders: HashMap<BotId, Vec3>,
    most_at_once: usize,
    landings: u32,
}

impl Carrier {
    fn step(&mut self, run: &mut Run) {
        run.step();
        self.carry(run);
    }

    fn carry(&mut self, run: &mut Run) {
        for bot in Vec::from_iter(run.crowd.bots()) {
            let AtTraversal { end, .. } = bot.state else {
                self.landings += u32::from(self.riders.remove(&bot.id).is_some());
                continue;
            };
            let at = self.riders.entry(bot.id).or_insert(bot.position.into());
            *at = at.move_towards(end.into(), 3.0 * TICK);
            run.crowd.place(bot.id, at.to_array(), bot.velocity).unwrap();
        }
        self.most_at_once = self.most_at_once.max(self.riders.len());
    }

    #[track_caller]
    fn assert_all_arrive(&mut self, run: &mut Run, seconds: f32) {
        self.step(run);
        while run.crowd.bots().any(|bot| !matches!(bot.state, Arrived | Idle)) {
            let late = || run.crowd.bots().filter(|bot| bot.state != Arrived).map(|bot| format!("{bot:.2?}"));
            assert!(run.seconds < seconds, "{:#?}", Vec::from_iter(late()));
            self.step(run);
        }
        assert!(run.nearest >= 0.95, "two came within {} of their radii", run.nearest);
    }
}

fn send_both_ways(run: &mut Run, options: &BotOptions, each_way: usize) {
    for index in 0..each_way {
        let z = index as f32 - 4.5;
        run.send(options.clone(), Vec3::new(-4.0, 0.0, z), Vec3::new(8.0, 3.0, z));
        run.send(options.clone(), Vec3::new(4.0, 3.0, z), Vec3::new(-8.0, 0.0, z));
    }
}

#[test]
fn a_pilot_stops_at_a_ladder_waits_while_it_is_carried_and_goes_on() {
    let (mut trip, id) = climber(&terrace());
    let (traversal, end) = go_to_traversal(&mut trip);
    assert!(traversal == id && end.distance(TOP) < 0.15 && trip.body.position.distance(FOOT) < 0.3);
    // The game is slow to start, and pauses half way.
    let steerings = Vec::from_iter((0..200).map(|_| trip.tick()));
    assert!(steerings.iter().all(|steering| matches!(steering.state, AtTraversal { .. })));
    assert!(!steerings[60].is_stalled && steerings[199].is_stalled);
    for (to, pause) in [(FOOT + 1.5 * Vec3::Y, 120), (FOOT + 3.0 * Vec3::Y, 0), (end, 0)] {
        let mut ticks = pause;
        while trip.body.position != to || ticks > 0 {
            assert!(matches!(trip.steer().state, AtTraversal { .. }), "at {}", trip.body.position);
            ticks -= i32::from(trip.body.position == to);
            trip.body.position = trip.body.position.move_towards(to, 0.02);
        }
    }
    trip.go_until(Arrived, 4.0);
}

#[test]
fn a_pilot_recovers_when_it_is_put_down_elsewhere_or_sent_elsewhere() {
    let stage = terrace();
    let (mut trip, _) = climber(&stage);
    go_to_traversal(&mut trip);
    trip.body.position = Vec3::new(-5.0, 0.0, -4.0);
    trip.go_until(Following, 1.0);
    go_to_traversal(&mut trip);
    trip.body.position = Vec3::new(3.0, 3.0, -4.0);
    trip.go_until(Arrived, 4.0);

    let (mut trip, _) = climber(&stage);
    go_to_traversal(&mut trip);
    trip.pilot.set_target([-5.0, 0.0, 0.0]);
    trip.go_until(Arrived, 3.0);
}

#[test]
fn a_pilot_takes_the_stairs_when_its_ladder_is_switched_off() {
    let stage = decks(0.0);
    for waits_there in [false, true] {
        let mut trip = Trip::new(&stage, stage.walker, Vec3::new(5.0, 0.0, -8.0), Vec3::new(5.0, 3.0, 0.0));
        trip.pilot.options.may_use = Traversals::all();
        let id =
            trip.world.add_traversal(Traversal::new("ladder", [5.0, 0.0, -4.5], [5.0, 3.0, -3.5])).unwrap();
        trip.go_until(Following, 1.0);
        assert!(trip.pilot.waypoints().iter().any(|waypoint| waypoint.traversal == Some(id)));
        if waits_there {
            go_to_traversal(&mut trip);
        }
        trip.world.switch_traversal(id, false).unwrap();
        let later = trip.go_until(Arrived, 20.0).split_off(40);
        assert!(later.iter().all(|steering| !matches!(steering.state, AtTraversal { .. })));
    }
}

#[test]
fn a_pilot_takes_a_teleport_to_a_target_in_sight_only_if_that_is_cheaper() {
    let stage = plain(10.0);
    for (agent, y) in [(stage.walker, 0.0), (stage.flyer, 2.0)] {
        for cost in [0.0, 15.0] {
            let mut trip = Trip::new(&stage, agent, Vec3::new(-8.0, y, 0.0), Vec3::new(8.0, y, 0.0));
            trip.pilot.options.may_use = Traversals::all();
            let teleport = Traversal::new("teleport", [-8.0, y, 2.0], [8.0, y, 2.0]).cost(cost);
            trip.world.add_traversal(teleport).unwrap();
            if cost == 0.0 {
                trip.body.position = go_to_traversal(&mut trip).1;
            }
            trip.go_until(Arrived, if cost == 0.0 { 1.5 } else { 7.0 });
        }
    }
}

#[test]
fn ten_bots_each_way_take_a_ladder_one_at_a_time() {
    let stage = terrace();
    for motion in [Motion::Crowd, Motion::Physics] {
        let (mut run, mut carrier) = (Run::new(&stage), Carrier::default());
        ladder(&mut run.world);
        send_both_ways(&mut run, &nimble(&stage).motion(motion), 10);
        carrier.assert_all_arrive(&mut run, 100.0);
        assert_eq!((carrier.most_at_once, carrier.landings), (1, 20));
    }
}

#[test]
fn bots_wait_outside_a_catwalk_that_ends_in_a_ladder() {
    let stage = catwalk();
    let (mut run, mut carrier) = (Run::new(&stage), Carrier::default());
    let ladder = Traversal::new("ladder", [-4.5, 0.0, 0.0], [-3.5, 3.0, 0.0]).both_ways(true);
    run.world.add_traversal(ladder).unwrap();
    for z in [-3.0, -1.5, 0.0, 1.5, 3.0] {
        run.send(nimble(&stage), Vec3::new(-7.0, 0.0, z), Vec3::new(8.0, 3.0, z));
        run.send(nimble(&stage), Vec3::new(4.0, 3.0, z), Vec3::new(-9.0, 0.0, z));
    }
    carrier.assert_all_arrive(&mut run, 120.0);
    assert_eq!((carrier.most_at_once, carrier.landings), (1, 10));
}

#[test]
fn a_bot_that_stands_on_the_landing_makes_way_and_one_that_is_never_carried_loses_its_turn() {
    let stage = terrace();
    let (mut run, mut carrier) = (Run::new(&stage), Carrier::default());
    ladder(&mut run.world);
    run.add(nimble(&stage), TOP);
    let first = run.send(nimble(&stage), Vec3::new(-2.0, 0.0, 0.0), Vec3::new(8.0, 3.0, 0.0));
    run.wait(6.0);
    assert!(
        matches!(run.bot(first), Bot { state: AtTraversal { .. }, is_stalled: true, .. }),
        "{:?}",
        run.bot(first)
    );
    let second = run.send(nimble(&stage), Vec3::new(-4.0, 0.0, 3.0), Vec3::new(8.0, 3.0, 3.0));
    while !matches!(run.bot(second).state, AtTraversal { .. }) {
        assert!(run.seconds < 20.0, "{:#?}", Vec::from_iter(run.crowd.bots()));
        run.step();
    }
    assert_eq!(run.bot(first).state, Queuing);
    carrier.assert_all_arrive(&mut run, 40.0);
}

#[test]
fn a_queue_breaks_up_when_its_ladder_is_switched_off_and_forms_again() {
    let stage = terrace();
    let (mut run, mut carrier) = (Run::new(&stage), Carrier::default());
    let id = ladder(&mut run.world);
    send_both_ways(&mut run, &nimble(&stage), 4);
    while carrier.landings < 2 || !carrier.riders.values().any(|at| (1.0..2.0).contains(&at.y)) {
        assert!(run.seconds < 30.0);
        carrier.step(&mut run);
    }
    run.world.switch_traversal(id, false).unwrap();
    for _ in 0..300 {
        carrier.step(&mut run);
    }
    // The one that was on it got off at the far end.
    assert_eq!((carrier.landings, carrier.riders.len()), (3, 0));
    run.world.switch_traversal(id, true).unwrap();
    carrier.assert_all_arrive(&mut run, 80.0);
    assert_eq!(carrier.landings, 8);
}

#[test]
fn bots_on_a_field_take_its_traversals() {
    let stage = terrace();
    for (agent, y) in [(stage.walker, 0.0), (stage.flyer, 1.0)] {
        let (mut run, mut carrier, mut field) = (Run::new(&stage), Carrier::default(), Field::new());
        let teleport = Traversal::new("teleport", [-6.0, y, 0.0], [3.0, 3.0 + y, 0.0]).cost(0.0);
        run.world.add_traversal(teleport).unwrap();
        let request = FieldRequest::new(agent, Metric::Metres).may_use(Traversals::all());
        field.run(&run.world, &request, &[[8.0, 3.0 + y, 0.0]]).unwrap();
        let field = run.crowd.add_field(field);
        for index in 0..5 {
            let bot = run.add(BotOptions::new(agent).speed(2.5), Vec3::new(-9.0, y, index as f32 - 2.0));
            run.crowd.set_target(bot, field).unwrap();
        }
        // A teleport takes no time.
        while run.seconds < 30.0 {
            for bot in Vec::from_iter(run.crowd.bots()) {
                if let AtTraversal { end, .. } = bot.state {
                    carrier.riders.insert(bot.id, end.into());
                }
            }
            carrier.carry(&mut run);
            run.step();
        }
        carrier.assert_all_arrive(&mut run, 31.0);
        assert_eq!(carrier.landings, 5);
    }
}

#[test]
fn any_number_of_threads_gives_the_same_queues() {
    let stage = terrace();
    let ends = [0, 3].map(|count| {
        let (mut run, mut carrier) = (Run::new(&stage), Carrier::default());
        for z in [-6.0, -2.0, 2.0, 6.0] {
            let ladder = Traversal::new("ladder", FOOT.with_z(z).into(), TOP.with_z(z).into());
            run.world.add_traversal(ladder.both_ways(true)).unwrap();
        }
        for index in 0..140 {
            let (x, z) = (3.0 + (index / 28) as f32, (index / 2 % 14) as f32 - 6.5);
            let ends = [Vec3::new(-x, 0.0, z), Vec3::new(x, 3.0, z)];
            run.send(nimble(&stage), ends[index % 2], ends[1 - index % 2]);
        }
        for _ in 0..600 {
            run.crowd.tick_on(&run.world, TICK, |work| {
                std::thread::scope(|threads| {
                    for _ in 0..count {
                        threads.spawn(work);
                    }
                });
            });
            carrier.carry(&mut run);
        }
        assert!(carrier.landings >= 16, "{}", carrier.landings);
        Vec::from_iter(run.crowd.bots())
    });
    assert!(ends[0] == ends[1]);
}

#[test]
#[ignore = "needs the outside data"]
fn bots_take_the_drops_and_climbs_of_a_real_level() {
    let stage = real_level("zdm2", &ImportOptions::default(), 0.1, 0.3).with_leaps();
    let (mut run, mut carrier) = (Run::new(&stage), Carrier::default());
    let leaps = run.world.leaps(stage.walker);
    let drops = Vec::from_iter(leaps.iter().filter(|leap| leap.id == TraversalId::DROP));
    for (seed, drop) in drops.iter().step_by(drops.len() / 24).enumerate() {
        let near = |end| run.world.random_point(stage.walker, end, Area::Within(3.0), seed as u64);
        let (from, to) = (near(drop.from).unwrap(), near(drop.to).unwrap());
        let is_taken = run.crowd.bots().any(|bot| Vec3::from(bot.position).distance(from.into()) < 1.0);
        if !is_taken {
            run.send(nimble(&stage), from.into(), to.into());
        }
    }
    carrier.assert_all_arrive(&mut run, 60.0);
    assert!(carrier.landings >= 10, "{}", carrier.landings);
}

#[test]
fn those_with_one_target_at_the_top_of_a_ladder_or_a_ledge_all_go_up() {
    for (height, x) in [(3.0, 0.5), (3.0, 1.2), (3.0, 2.5), (1.0, 0.5), (1.0, 1.2)] {
        let parts =
            [cuboid([-10.0, -0.2, -8.0], [0.0, 0.0, 8.0]), cuboid([0.0, 0.0, -8.0], [10.0, height, 8.0])];
        let stage = Stage::of(&[&parts[..], &[cuboid([-10.0, 7.0, -8.0], [10.0, 7.1, 8.0])]].concat(), 0.0);
        let (mut run, mut carrier) = (Run::new(&stage), Carrier::default());
        run.world.add_traversal(Traversal::new("ladder", FOOT.into(), [0.5, height, 0.0])).unwrap();
        for index in 0..10 {
            run.send(nimble(&stage), Vec3::new(-4.0, 0.0, index as f32 - 4.5), Vec3::new(x, height, 0.0));
        }
        carrier.assert_all_arrive(&mut run, 70.0);
        assert_eq!(carrier.landings, 10, "{x} m past a rise of {height} m");
        assert_eq!(run.assert_all_settle(15.0, "at the top"), 0);
    }
}

#[test]
fn followers_climb_after_their_leader() {
    let stage = terrace();
    for target in [Vec3::new(6.0, 3.0, 2.0), TOP + Vec3::X] {
        let (mut run, mut carrier) = (Run::new(&stage), Carrier::default());
        ladder(&mut run.world);
        let leader = run.send(nimble(&stage), Vec3::X * -4.0, target);
        let followers = [-1.5, -0.5, 0.5, 1.5].map(|z| run.add(nimble(&stage), Vec3::new(-5.0, 0.0, z)));
        while run.seconds < 40.0 {
            for follower in followers {
                run.crowd.set_target(follower, run.bot(leader).position).unwrap();
            }
            carrier.step(&mut run);
        }
        assert_eq!((carrier.landings, run.assert_all_settle(10.0, "at the top")), (5, 0));
        assert!(run.position(leader).distance(target) < 0.9, "{:?}", run.bot(leader));
    }
}

#[test]
fn guards_at_both_ends_of_a_ladder_let_others_pass_and_go_back() {
    let stage = terrace();
    let (mut run, mut carrier) = (Run::new(&stage), Carrier::default());
    ladder(&mut run.world);
    let guards = [FOOT, TOP].map(|post| (run.send(nimble(&stage), post, post), post));
    send_both_ways(&mut run, &nimble(&stage), 5);
    carrier.assert_all_arrive(&mut run, 70.0);
    assert_eq!(carrier.landings, 10);
    assert!(guards.iter().all(|&(guard, post)| run.position(guard).distance(post) < 0.3));
}

#[test]
fn a_queue_outlasts_a_player_on_the_landing_and_the_removal_of_a_climber() {
    let stage = terrace();
    let (mut run, mut carrier) = (Run::new(&stage), Carrier::default());
    ladder(&mut run.world);
    let player = run.add(nimble(&stage).motion(Motion::Unsteered), TOP);
    for z in [-1.0, 0.0, 1.0] {
        run.send(nimble(&stage), Vec3::new(-4.0, 0.0, z), Vec3::new(8.0, 3.0, z));
    }
    let mut stalled_ticks = 0;
    while run.seconds < 30.0 {
        carrier.step(&mut run);
        stalled_ticks += u32::from(run.seconds > 20.0 && run.crowd.bots().any(|bot| bot.is_stalled));
    }
    assert_eq!(carrier.most_at_once, 0);
    assert!(stalled_ticks as f32 * TICK > 9.9, "stalled for {stalled_ticks} ticks");
    run.crowd.remove(player).unwrap();
    let climber = loop {
        assert!(run.seconds < 40.0, "nobody climbs");
        carrier.step(&mut run);
        if let Some(bot) = run.crowd.bots().find(|bot| bot.position[1] > 1.5) {
            break bot.id;
        }
    };
    run.crowd.remove(climber).unwrap();
    carrier.assert_all_arrive(&mut run, 55.0);
    assert_eq!(carrier.landings, 2);
}
