//! Bodies that the game's physics moves, and knocks about, while doors swing and walls go up.

use std::collections::VecDeque;

use fastrand::Rng;
use glam::{Quat, Vec3};
use navbake_cli::import::ImportOptions;
use navbake_cli::scene::ObstacleKind;
use navbake_runtime::{
    AgentId, Area, BotId, BotOptions, Crowd, Motion, ObstacleId, PathRequest, PathfindingObstacle, Pilot,
    PilotState, Scheduler, World,
};

use crate::data;
use crate::kit::{Body, Colliders, Stage, decks, for_each_real_level, house, real_level, seeds};
use crate::shapes::{between, turned_box};

const TICK: f32 = 1.0 / 30.0;
const SPEED: f32 = 3.0;
const ACCELERATION: f32 = 8.0;
/// A body is knocked about this often, and a fall this soon after is not its own fault. In seconds.
const KNOCKS: [f32; 2] = [10.0, 2.0];

/// Who tells the bodies where to go.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Driver {
    /// A pilot each. The bodies then pass through each other.
    Pilots,
    Crowd,
}

struct Runner {
    body: Body,
    start: Vec3,
    target: Vec3,
    pilot: Pilot,
    bot: BotId,
    state: PilotState,
    knocked_at: f32,
    has_arrived: bool,
}

struct Door {
    id: ObstacleId,
    centre: Vec3,
    /// The colliders of its leaf, closed and open.
    groups: [usize; 2],
}

struct Match {
    world: World,
    colliders: Colliders,
    doors: Vec<Door>,
    walls: VecDeque<(ObstacleId, usize)>,
    runners: Vec<Runner>,
    crowd: Crowd,
    scheduler: Scheduler,
    random: Rng,
    agent: AgentId,
    driver: Driver,
    seconds: f32,
    falls: Vec<Vec3>,
}

impl Match {
    fn new(stage: &Stage, agent: AgentId, driver: Driver, seed: u64) -> Self {
        let (mut world, mut colliders, mut doors) = (stage.world(), Colliders::default(), Vec::new());
        colliders.add(stage.scene.statics.iter().flat_map(|part| &part.triangles));
        for obstacle in &stage.scene.obstacles {
            let closed = colliders.add(&obstacle.part.triangles);
            if obstacle.kind == ObstacleKind::Door {
                let id = stage.map.obstacle(&obstacle.part.name).unwrap();
                let [low, high] = stage.map.obstacle_info(id).unwrap().bounds.map(Vec3::from);
                doors.push(Door {
                    id,
                    centre: low.midpoint(high),
                    groups: [closed, colliders.add(&obstacle.open)],
                });
                colliders.is_solid[closed] = false;
                world.open(id).unwrap();
            }
        }
        Self {
            world,
            colliders,
            doors,
            walls: VecDeque::new(),
            runners: Vec::new(),
            crowd: Crowd::new(),
            scheduler: Scheduler::new(),
            random: Rng::with_seed(seed),
            agent,
            driver,
            seconds: 0.0,
            falls: Vec::new(),
        }
    }

    /// Adds bodies at random places within `range` of `home`. No two start or end at the same place.
    fn fill(&mut self, home: [f32; 3], range: f32, count: usize) {
        let info = self.world.map().agents().nth(self.agent.index()).unwrap();
        let (radius, walks) = (info.radius, info.walker.is_some());
        while self.runners.len() < count {
            let [start, target] = [(); 2].map(|()| {
                Vec3::from(
                    self.world
                        .random_point(self.agent, home, Area::Within(range), self.random.u64(..))
                        .unwrap(),
                )
            });
            if self
                .runners
                .iter()
                .any(|other| other.start.distance(start) < 1.0 || other.target.distance(target) < 1.0)
            {
                continue;
            }
            let options =
                BotOptions::new(self.agent).motion(Motion::Physics).speed(SPEED).acceleration(ACCELERATION);
            let (bot, mut pilot) =
                (self.crowd.add(&self.world, options, start.into()).unwrap(), Pilot::new(self.agent));
            self.crowd.set_target(bot, target.to_array()).unwrap();
            pilot.set_target(target.into());
            let body = Body::new(start, radius, walks);
            self.runners.push(Runner {
                body,
                start,
                target,
                pilot,
                bot,
                state: PilotState::Idle,
                knocked_at: -KNOCKS[1],
                has_arrived: false,
            });
        }
    }

    fn is_anyone_within(&self, point: Vec3, metres: f32) -> bool {
        self.runners.iter().any(|runner| runner.body.position.distance(point) < metres)
    }

    fn set_door(&mut self, index: usize, is_open: bool) {
        let Door { id, groups: [closed, open], .. } = self.doors[index];
        if is_open { self.world.open(id) } else { self.world.close(id) }.unwrap();
        self.colliders.is_solid[closed] = !is_open;
        self.colliders.is_solid[open] = is_open;
    }

    /// Swings a door, and puts up a wall in somebody's way. Neither hits a body.
    fn change(&mut self) {
        if !self.doors.is_empty() {
            let index = self.random.usize(..self.doors.len());
            if !self.is_anyone_within(self.doors[index].centre, 1.8) {
                self.set_door(index, self.colliders.is_solid[self.doors[index].groups[0]]);
            }
        }
        let body = &self.runners[self.random.usize(..self.runners.len())].body;
        let centre = body.position + body.velocity.normalize_or_zero() * 3.0 + Vec3::Y * 0.5;
        if !self.is_anyone_within(centre, 2.2) {
            let (size, turn) =
                (Vec3::new(2.0, 2.5, 0.3), Quat::from_rotation_y(between(&mut self.random, 0.0, 3.0)));
            let wall = PathfindingObstacle::cuboid(size.into()).at(centre.into()).rotated(turn.into());
            self.walls.push_back((
                self.world.add(wall).unwrap(),
                self.colliders.add(&turned_box(centre, size, turn)),
            ));
        }
        self.keep_walls(6);
    }

    fn keep_walls(&mut self, count: usize) {
        while self.walls.len() > count {
            let (id, group) = self.walls.pop_front().unwrap();
            self.world.remove(id).unwrap();
            self.colliders.is_solid[group] = false;
        }
    }

    fn tick(&mut self, is_rough: bool) {
        self.seconds += TICK;
        if self.driver == Driver::Crowd {
            for runner in &self.runners {
                self.crowd
                    .place(runner.bot, runner.body.position.into(), runner.body.velocity.into())
                    .unwrap();
            }
            self.crowd.tick(&self.world, TICK);
        }
        self.scheduler.tick(&self.world, 2000);
        for index in 0..self.runners.len() {
            let (others, [runner, ..]) = self.runners.split_at_mut(index) else { unreachable!() };
            let wish = if self.driver == Driver::Crowd {
                for other in others {
                    runner.body.collide(&mut other.body);
                }
                let bot = self.crowd.bot(runner.bot).unwrap();
                runner.state = bot.state;
                bot.velocity
            } else {
                let steering =
                    runner.pilot.update(&self.world, &mut self.scheduler, runner.body.position.into());
                runner.state = steering.state;
                steering.velocity(SPEED, ACCELERATION)
            };
            if is_rough && self.random.f32() < TICK / KNOCKS[0] {
                let knock = Vec3::from_array([(); 3].map(|()| between(&mut self.random, -1.0, 1.0)));
                runner.body.velocity +=
                    if runner.body.walks { knock.with_y(0.0) } else { knock }.normalize() * 4.0;
                runner.knocked_at = self.seconds;
            }
            runner.body.drive(&self.colliders, wish.into(), ACCELERATION, TICK);
            runner.has_arrived =
                runner.state == PilotState::Arrived && runner.body.position.distance(runner.target) < 0.9;
            self.judge_fall(index);
        }
    }

    /// A body that has fallen, or was knocked to where no way leads back from, starts again.
    fn judge_fall(&mut self, index: usize) {
        let runner = &mut self.runners[index];
        let since_knock = self.seconds - runner.knocked_at;
        let has_fallen = runner.body.dropped > 0.5;
        if has_fallen && since_knock > KNOCKS[1] {
            self.falls.push(runner.body.position);
        }
        let is_thrown_out = || {
            let way_back = PathRequest::new(self.agent, runner.body.position.into(), runner.start.into());
            !self.world.is_reachable(&way_back.doors(navbake_runtime::Doors::all()))
        };
        if has_fallen || ((1.0..1.0 + TICK).contains(&since_knock) && is_thrown_out()) {
            runner.body = Body::new(runner.start, runner.body.radius, runner.body.walks);
        }
    }

    /// Half a minute of rough play, and then calm until all have arrived or time is up. Returns those who are late.
    fn play(&mut self, seconds: f32) -> Vec<String> {
        for tick in 0..(30.0 / TICK) as u32 {
            if tick % 15 == 0 {
                self.change();
            }
            self.tick(true);
        }
        self.keep_walls(0);
        for index in 0..self.doors.len() {
            self.set_door(index, true);
        }
        while self.seconds < seconds && self.runners.iter().any(|runner| !runner.has_arrived) {
            self.tick(false);
        }
        let late = self.runners.iter().filter(|runner| !runner.has_arrived);
        late.map(|runner| {
            format!(
                "{:?} at {:.2} for {:.2} {:.2?}",
                runner.state,
                runner.body.position,
                runner.target,
                self.crowd.waypoints(runner.bot).first()
            )
        })
        .collect()
    }
}

/// At least 99% arrive, of walkers and of flyers and with either driver, and none falls unless it was knocked.
fn assert_arrive(name: &str, stage: &Stage, home: [f32; 3], range: f32, count: usize, matches: u64) {
    let mut faults = Vec::new();
    for (kind, agent) in [("walkers", stage.walker), ("flyers", stage.flyer)] {
        for driver in [Driver::Pilots, Driver::Crowd] {
            let (mut late, mut falls, mut total, mut longest) = (Vec::new(), Vec::new(), 0, 0.0_f32);
            for seed in seeds(matches) {
                let mut game = Match::new(stage, agent, driver, seed);
                game.fill(Vec3::from(home).with_y(home[1] + 1.0).into(), range, count);
                late.extend(game.play(150.0).into_iter().map(|late| format!("seed {seed}: {late}")));
                falls.append(&mut game.falls);
                total += count;
                longest = longest.max(game.seconds);
            }
            let what = format!("{name}, {kind}, {driver:?}");
            println!(
                "{what}: {} of {total} arrive within {longest:.0} s, {} fall {late:#?}",
                total - late.len(),
                falls.len()
            );
            if late.len() * 100 > total || !falls.is_empty() {
                faults.push(format!("{what}: late {}, falls {falls:.2?}", late.len()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn they_arrive_in_the_house() {
    assert_arrive("house", &house(), [5.0, 0.0, 5.0], 7.0, 20, 3);
}

#[test]
fn they_arrive_over_stairs_and_a_plank() {
    assert_arrive("decks", &decks(20.0), [0.0, 3.0, 0.0], 9.0, 30, 3);
}

#[test]
#[ignore = "needs the outside data"]
fn they_arrive_on_real_levels() {
    for_each_real_level(|name, stage, home| assert_arrive(name, stage, home, 50.0, 200, 1));
}

#[test]
#[ignore = "needs the outside data"]
fn they_arrive_in_the_duplex() {
    let rooms = data::json("levels/duplex.rooms.json");
    let door =
        rooms["doors"].as_array().unwrap().iter().map(|door| door["node_name"].as_str().unwrap().into());
    let stage =
        real_level("duplex", &ImportOptions { door: door.collect(), ..ImportOptions::default() }, 0.05, 0.2);
    assert_arrive("duplex", &stage, [7.29, 0.02, 13.2], 12.0, 20, 5);
}
