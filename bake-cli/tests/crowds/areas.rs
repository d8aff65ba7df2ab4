//! Pilots and crowds that have costs.

use glam::Vec3;
use navbake_runtime::PilotState::*;
use navbake_runtime::{
    AgentId, BotOptions, Costs, Field, FieldRequest, Metric, Motion, PathfindingObstacle, PilotOptions, World,
};

use crate::kit::{Run, Stage, Trip, plain, two_rooms};

/// A box of paint, from the floor up past every bot.
#[derive(Clone, Copy)]
struct Paint {
    min: [f32; 2],
    max: [f32; 2],
}

impl Paint {
    fn on(world: &mut World, area: &str, min: [f32; 2], max: [f32; 2]) -> Self {
        let shape = PathfindingObstacle::cuboid([max[0] - min[0], 40.0, max[1] - min[1]]);
        world.paint(area, shape.at([min[0].midpoint(max[0]), 10.0, min[1].midpoint(max[1])])).unwrap();
        Self { min, max }
    }

    /// Negative outside.
    fn depth(self, Vec3 { x, z, .. }: Vec3) -> f32 {
        (x - self.min[0]).min(self.max[0] - x).min(z - self.min[1]).min(self.max[1] - z)
    }
}

fn costs() -> Costs {
    Costs::new().cost("Mud", 8.0).unwrap().cost("Road", 0.2).unwrap().forbid("Lava")
}

fn wary(agent: AgentId) -> BotOptions {
    let mut pilot = PilotOptions::default();
    pilot.costs = costs();
    BotOptions::new(agent).speed(2.5).pilot(pilot)
}

/// The walker and the flyer, each with a height to move at.
fn agents(stage: &Stage) -> [(AgentId, f32); 2] {
    [(stage.walker, 0.0), (stage.flyer, 1.5)]
}

fn trip(stage: &Stage, (agent, y): (AgentId, f32), from: [f32; 2], to: [f32; 2]) -> Trip {
    let mut trip = Trip::new(stage, agent, Vec3::new(from[0], y, from[1]), Vec3::new(to[0], y, to[1]));
    trip.pilot.options.costs = costs();
    trip
}

/// The metres that a body goes in some paint, and in all, until it has arrived.
#[track_caller]
fn metres_in(trip: &mut Trip, paint: Paint) -> [f32; 2] {
    let mut metres = [0.0; 2];
    for _ in 0..30 * 60 {
        let before = trip.body.position;
        if trip.tick().state == Arrived {
            return metres;
        }
        let step = trip.body.position.distance(before);
        metres[0] += if paint.depth(trip.body.position) > 0.0 { step } else { 0.0 };
        metres[1] += step;
    }
    panic!("{:?} at {}", trip.steer(), trip.body.position);
}

#[test]
fn a_pilot_goes_round_mud_and_lava_to_a_target_in_sight_and_one_without_costs_goes_through() {
    let stage = plain(10.0);
    for agent in agents(&stage) {
        for area in ["Mud", "Lava", "Grass"] {
            let mut trip = trip(&stage, agent, [-7.0, 0.5], [7.0, 0.0]);
            let paint = Paint::on(&mut trip.world, area, [-3.0, -3.0], [3.0, 3.0]);
            let [inside, all] = metres_in(&mut trip, paint);
            assert!(
                if area == "Grass" { inside > 5.9 } else { inside == 0.0 && all < 17.0 },
                "{area}: {inside} of {all}"
            );
        }
    }
}

#[test]
fn a_pilot_keeps_to_a_road_and_returns_to_it_when_it_is_knocked_off() {
    let stage = plain(10.0);
    for agent in agents(&stage) {
        let mut trip = trip(&stage, agent, [-9.0, 2.0], [9.0, 2.0]);
        let road = Paint::on(&mut trip.world, "Road", [-10.0, -1.0], [10.0, 0.0]);
        while trip.body.position.x < -5.0 {
            assert_ne!(trip.tick().state, Direct);
        }
        assert!(road.depth(trip.body.position) > -0.3, "{}", trip.body.position);
        trip.body.position.z = 1.5;
        let verge = Paint { min: [-10.0, -1.2], max: [10.0, 0.2] };
        let [inside, all] = metres_in(&mut trip, verge);
        assert!(inside > 9.0, "{inside} of {all}");
    }
}

#[test]
fn a_pilot_seeks_a_new_path_when_paint_blocks_its_own_or_makes_it_dearer() {
    let stage = plain(10.0);
    for agent in agents(&stage) {
        for (area, has_corner) in [("Mud", false), ("Mud", true), ("Lava", false), ("Lava", true)] {
            let mut trip = trip(&stage, agent, [-9.0, 0.0], [9.0, 0.0]);
            if has_corner {
                Paint::on(&mut trip.world, "Lava", [-5.0, -0.5], [-4.0, 4.0]);
            }
            for _ in 0..30 {
                _ = trip.tick();
            }
            let paint = Paint::on(&mut trip.world, area, [1.0, -2.5], [5.0, 2.5]);
            assert_eq!(metres_in(&mut trip, paint)[0], 0.0, "{area} {has_corner}");
        }
    }
}

#[test]
fn a_pilot_deep_in_a_fire_takes_the_short_way_out_and_goes_on() {
    let stage = plain(10.0);
    for agent in agents(&stage) {
        // The nearest edge is 4 m behind it.
        let mut trip = trip(&stage, agent, [-4.0, 0.0], [9.0, 0.0]);
        let fire = Paint::on(&mut trip.world, "Lava", [-8.0, -7.0], [7.0, 7.0]);
        assert_eq!(trip.tick().state, Fleeing);
        let [inside, _] = metres_in(&mut trip, fire);
        assert!((3.9..4.6).contains(&inside), "{inside}");
    }
}

#[test]
fn idle_bots_leave_a_burning_room_by_its_door_and_are_stuck_while_all_burns() {
    let stage = two_rooms(1.0, 2.2, 0.0);
    for (agent, y) in agents(&stage) {
        let mut run = Run::new(&stage);
        let bots = [-5.0, -3.0, 4.0].map(|z| run.add(wary(agent), Vec3::new(-1.5, y, z)));
        let all = run.world.paint("Lava", PathfindingObstacle::cuboid([60.0; 3])).unwrap();
        run.wait(1.0);
        assert!(bots.iter().all(|&bot| run.bot(bot).state == Stuck));
        let fire = Paint::on(&mut run.world, "Lava", [-12.0, -8.0], [2.0, 8.0]);
        run.world.remove(all).unwrap();
        run.wait(14.0);
        for bot in bots {
            assert!(run.bot(bot).state == Idle && fire.depth(run.position(bot)) < 0.0, "{:?}", run.bot(bot));
        }
    }
}

#[test]
fn two_streams_share_a_bridge_over_lava_and_nobody_is_pushed_in() {
    let stage = plain(10.0);
    for (motion, width) in [(Motion::Crowd, 0.5), (Motion::Crowd, 1.6), (Motion::Physics, 1.6)] {
        let mut run = Run::new(&stage);
        let lakes = [[-11.0, -width / 2.0], [width / 2.0, 11.0]]
            .map(|[low, high]| Paint::on(&mut run.world, "Lava", [-2.0, low], [2.0, high]));
        for index in 0..16 {
            let (side, z) = ([-1.0, 1.0][index % 2], (index / 2) as f32 - 3.5);
            run.send(
                wary(stage.walker).motion(motion),
                Vec3::new(5.0 * side, 0.0, z),
                Vec3::new(-8.0 * side, 0.0, z),
            );
        }
        while run.crowd.bots().any(|bot| bot.state != Arrived) {
            run.step();
            for bot in run.crowd.bots() {
                assert!(
                    lakes.iter().all(|lake| lake.depth(bot.position.into()) <= 0.0),
                    "{motion:?} {bot:?}"
                );
                assert!(run.seconds < 90.0 || bot.state == Arrived, "{motion:?} {width} {bot:?}");
            }
        }
        assert!(run.nearest >= 0.95, "{}", run.nearest);
    }
}

#[test]
fn bots_on_a_field_go_by_its_costs() {
    let stage = plain(10.0);
    for (agent, y) in agents(&stage) {
        for area in ["Mud", "Lava"] {
            let (mut run, mut field) = (Run::new(&stage), Field::new());
            let paint = Paint::on(&mut run.world, area, [-2.0, -3.0], [2.0, 3.0]);
            field
                .run(&run.world, &FieldRequest::new(agent, Metric::Metres).costs(costs()), &[[7.0, y, 0.0]])
                .unwrap();
            let field = run.crowd.add_field(field);
            for z in [-1.5, 1.0] {
                let bot = run.add(BotOptions::new(agent).speed(2.5), Vec3::new(-6.0, y, z));
                run.crowd.set_target(bot, field).unwrap();
            }
            for _ in 0..240 {
                run.step();
                assert!(run.crowd.bots().all(|bot| paint.depth(bot.position.into()) < 0.15), "{area}");
            }
            run.assert_all_arrive(1.0, area);
        }
    }
}

#[test]
fn a_ring_of_bots_crosses_between_round_fires() {
    let stage = plain(10.0);
    for (agent, y) in agents(&stage) {
        let mut run = Run::new(&stage);
        let fires = [[-2.0, -2.0], [2.2, -1.5], [0.0, 2.4]].map(|[x, z]| Vec3::new(x, y, z));
        for fire in fires {
            run.world.paint("Lava", PathfindingObstacle::sphere(1.5).at(fire.into())).unwrap();
        }
        for index in 0..24 {
            let (sine, cosine) = (index as f32 * 15.0).to_radians().sin_cos();
            let out = Vec3::new(cosine, 0.0, sine) * 7.0;
            run.send(wary(agent), out.with_y(y), (-out).with_y(y));
        }
        while run.crowd.bots().any(|bot| bot.state != Arrived) {
            run.step();
            for bot in run.crowd.bots() {
                let is_clear = fires.iter().all(|fire| fire.distance(bot.position.into()) >= 1.45);
                assert!(is_clear && bot.state != Fleeing, "{bot:?}");
                assert!(run.seconds < 60.0 || bot.state == Arrived, "{bot:?}");
            }
        }
    }
}

#[test]
fn nobody_arrives_across_a_strip_of_lava_or_dodges_a_runner_into_it() {
    let stage = plain(12.0);
    let mut run = Run::new(&stage);
    let lava = Paint::on(&mut run.world, "Lava", [-0.5, -3.0], [0.0, 3.0]);
    run.send(wary(stage.walker), Vec3::X * 0.1, Vec3::X * 0.1);
    for index in 0..11 {
        let from = Vec3::new(-0.7 - (index / 4) as f32, 0.0, 1.2 - 0.8 * (index % 4) as f32);
        run.send(wary(stage.walker), from, Vec3::X * 0.1);
    }
    let player = run.add(BotOptions::new(stage.walker).motion(Motion::Unsteered), Vec3::Z * -11.0);
    while run.seconds < 60.0 {
        if (30.0..35.0).contains(&run.seconds) {
            run.crowd.place(player, [0.6, 0.0, 4.0 * (run.seconds - 32.5)], [0.0, 0.0, 4.0]).unwrap();
        }
        run.step();
        for bot in run.crowd.bots() {
            let at = Vec3::from(bot.position);
            assert!(lava.depth(at) < 0.05, "{bot:.2?}");
            assert!(bot.state != Arrived || at.x > -0.5, "{bot:.2?}");
        }
    }
    assert_eq!(run.crowd.bots().filter(|bot| bot.state == Arrived).count(), 12);
}
