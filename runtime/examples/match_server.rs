//! A headless server: several matches on one mapped level, each on its own thread.
//!
//! ```text
//! navbake bake fixtures/house.glb -o house.navmap --flyer drone:0.3
//! cargo run --release --example match_server -- house.navmap [tracks.jsonl]
//! ```
//!
//! Bots patrol and chase each other at 60 Hz while doors swing and walls are built and destroyed. The
//! first match's tracks can be played back with `navbake view house.navmap --tracks tracks.jsonl`.

use std::collections::VecDeque;
use std::error::Error;
use std::fmt::Write;
use std::time::{Duration, Instant};

use navbake_runtime::{
    AgentId, Area, DoorState, Doors, Map, ObstacleId, ObstacleKind, PathRequest, PathfindingObstacle, Pilot,
    PilotState, Priority, Scheduler, World, WorldError,
};

const MATCHES: u64 = 4;
const BOTS: usize = 24;
const TICKS_PER_SECOND: u32 = 60;
const SECONDS: u32 = 30;
/// In metres per tick.
const SPEED: f32 = 3.0 / TICKS_PER_SECOND as f32;
/// Nodes per tick, for all the bots of a match.
const BUDGET: u32 = 600;

struct Bot {
    position: [f32; 3],
    pilot: Pilot,
    /// The bot that it chases. The others patrol.
    prey: Option<usize>,
}

struct Match {
    world: World,
    scheduler: Scheduler,
    agent: AgentId,
    bots: Vec<Bot>,
    doors: Vec<ObstacleId>,
    walls: VecDeque<ObstacleId>,
    random: fastrand::Rng,
    report: Report,
}

#[derive(Default)]
struct Report {
    arrivals: u32,
    doors_opened: u32,
    walls_built: u32,
    walls_refused: u32,
    /// Steps that met a solid. This stays 0.
    collisions: u32,
    slowest_tick: Duration,
    tracks: String,
}

impl Match {
    fn new(map: &Map, seed: u64) -> Result<Self, &'static str> {
        let (world, agent, mut random) =
            (World::new(map), AgentId::default(), fastrand::Rng::with_seed(seed));
        let spawn = map
            .marker("Spawn")
            .or_else(|| Some(map.sectors().next()?.inside))
            .ok_or("the map has no free space")?;
        let mut bots = Vec::new();
        for index in 0..BOTS {
            let position = world
                .random_point(agent, spawn, Area::Within(3.0), random.u64(..))
                .ok_or("no room to spawn")?;
            let (mut pilot, prey) = (Pilot::new(agent), (index % 4 == 3).then(|| index - 1));
            pilot.options.doors = Doors::all();
            pilot.options.turn_radius = 0.5;
            pilot.options.priority = if prey.is_some() { Priority::High } else { Priority::Normal };
            bots.push(Bot { position, pilot, prey });
        }
        let doors =
            map.obstacles().filter(|door| door.kind != ObstacleKind::Prop).map(|door| door.id).collect();
        let (scheduler, walls, report) = Default::default();
        Ok(Self { world, scheduler, agent, bots, doors, walls, random, report })
    }

    fn play(mut self) -> Result<Report, WorldError> {
        for tick in 0..SECONDS * TICKS_PER_SECOND {
            let start = Instant::now();
            match tick % TICKS_PER_SECOND {
                0 => self.swing_a_door()?,
                30 => self.build_a_wall()?,
                _ => {}
            }
            (0..BOTS).try_for_each(|bot| self.fly(bot))?;
            self.scheduler.tick(&self.world, BUDGET);
            self.report.slowest_tick = self.report.slowest_tick.max(start.elapsed());
            if tick % 6 == 0 {
                self.record(tick as f32 / TICKS_PER_SECOND as f32);
            }
        }
        Ok(self.report)
    }

    fn fly(&mut self, index: usize) -> Result<(), WorldError> {
        let prey = self.bots[index].prey.map(|prey| self.bots[prey].position);
        let Bot { position, pilot, .. } = &mut self.bots[index];
        prey.into_iter().for_each(|prey| pilot.set_target(prey));
        let steering = pilot.update(&self.world, &mut self.scheduler, *position);
        let next = steering.advance(SPEED);
        // A bot that a door or a wall came down on starts inside it.
        let hit = self.world.ray_cast(*position, next).filter(|hit| hit.distance > 0.0);
        self.report.collisions += u32::from(hit.is_some());
        *position = next;
        match steering.state {
            PilotState::AtDoor { door, .. } => {
                self.report.doors_opened += 1;
                self.world.open(door)?;
            }
            PilotState::Idle | PilotState::Arrived | PilotState::CutOff | PilotState::GaveUp
                if prey.is_none() =>
            {
                self.report.arrivals += u32::from(steering.state == PilotState::Arrived);
                let rooms = self.world.map().sectors().filter(|sector| !sector.outdoors).collect::<Vec<_>>();
                let area = self.random.choice(rooms).map_or(Area::Within(20.0), |room| Area::Sector(room.id));
                let spot = self.world.random_point_through(
                    self.agent,
                    &pilot.options.doors,
                    next,
                    area,
                    self.random.u64(..),
                );
                spot.into_iter().for_each(|spot| pilot.set_target(spot));
            }
            _ => {}
        }
        Ok(())
    }

    fn swing_a_door(&mut self) -> Result<(), WorldError> {
        match self.random.choice(&self.doors).map(|&door| (door, self.world.door_state(door))) {
            Some((door, Some(DoorState::Closed))) => self.world.open(door),
            Some((door, Some(DoorState::Open))) => self.world.close(door),
            _ => Ok(()),
        }
    }

    /// Builds near a bot, unless that would shut it in. The oldest wall is destroyed.
    fn build_a_wall(&mut self) -> Result<(), WorldError> {
        let [builder, other] = [(); 2].map(|()| self.bots[self.random.usize(..BOTS)].position);
        let Some(site) = self.world.random_point(self.agent, builder, Area::Within(3.0), self.random.u64(..))
        else {
            return Ok(());
        };
        let wall = PathfindingObstacle::cuboid([2.0, 2.5, 0.2]).at(site).rotated([
            0.0,
            self.random.f32() * 2.0 - 1.0,
            0.0,
            1.0,
        ]);
        if self.world.would_cut(&wall, &PathRequest::new(self.agent, builder, other).doors(Doors::all()))? {
            self.report.walls_refused += 1;
            return Ok(());
        }
        self.walls.push_back(self.world.add(wall)?);
        self.report.walls_built += 1;
        self.walls
            .drain(..self.walls.len().saturating_sub(5))
            .try_for_each(|oldest| self.world.remove(oldest))
    }

    fn record(&mut self, time: f32) {
        for (index, bot) in self.bots.iter().enumerate() {
            let _ = writeln!(
                self.report.tracks,
                r#"{{"bot":"bot {index}","time":{time},"at":{:?}}}"#,
                bot.position
            );
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args_os().skip(1);
    let map = Map::open(args.next().ok_or("usage: match_server MAP [TRACKS]")?)
        .map_err(|error| error.to_string())?;
    let matches = (0..MATCHES).map(|seed| Match::new(&map, seed)).collect::<Result<Vec<_>, _>>()?;
    let threads: Vec<_> = matches.into_iter().map(|game| std::thread::spawn(|| game.play())).collect();
    for (number, thread) in (1..).zip(threads) {
        let report = thread.join().map_err(|_| "a match panicked")??;
        let Report { arrivals, doors_opened, walls_built, walls_refused, collisions, slowest_tick, .. } =
            report;
        println!(
            "match {number}: {arrivals} arrivals, {doors_opened} doors opened by bots, {walls_built} walls built, \
             {walls_refused} refused, {collisions} collisions, slowest tick {slowest_tick:.1?}"
        );
        if let Some(file) = args.next().filter(|_| number == 1) {
            std::fs::write(file, report.tracks)?;
        }
        if collisions > 0 {
            return Err("a bot flew into something solid".into());
        }
    }
    Ok(())
}
