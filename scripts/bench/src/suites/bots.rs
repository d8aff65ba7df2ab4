//! A thousand bots in the large building, while the world changes.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use glam::Vec3;
use navbake_runtime::{
    AgentId, Area, DoorState, ObstacleId, PathfindingObstacle, Pilot, PilotState, Scheduler, Steering, World,
};
use navbake_scenes::Building;

use crate::levels::{Data, open_building};
use crate::report::{mean, percentile, row, table, timed};

const BOTS: usize = 1000;
const TICKS: usize = 60 * 60;
const TARGET_TICKS: usize = 5 * 60;
const CHANGE_TICKS: usize = 6;
/// In metres per tick.
const SPEED: f32 = 6.0 / 60.0;
/// Nodes per tick.
const BUDGET: u32 = 3000;

struct Bot {
    position: [f32; 3],
    pilot: Pilot,
    /// Its last steering, and where its path then ended.
    last: Option<(Steering, [f32; 3])>,
    waited: u32,
}

struct Game {
    world: World,
    scheduler: Scheduler,
    bots: Vec<Bot>,
    random: fastrand::Rng,
    crates: VecDeque<ObstacleId>,
    closed: VecDeque<ObstacleId>,
}

#[derive(Default)]
struct Tally {
    ticks: Vec<f64>,
    busy: Vec<bool>,
    waits: Vec<f64>,
    steps: u64,
    collisions: u64,
    setbacks: u64,
}

impl Game {
    fn new(building: &Building, world: &World) -> Self {
        let bot = |index: usize| Bot {
            position: building.rooms[index * building.rooms.len() / BOTS].centre,
            pilot: Pilot::new(AgentId::default()),
            last: None,
            waited: 0,
        };
        let (scheduler, crates, closed) = Default::default();
        Self {
            world: world.clone(),
            scheduler,
            bots: (0..BOTS).map(bot).collect(),
            random: fastrand::Rng::with_seed(1),
            crates,
            closed,
        }
    }

    /// Closes or opens a door, or adds or removes a crate. Up to twenty of each are in the way at a time.
    fn change(&mut self, building: &Building, turn: usize) -> Result<()> {
        match (turn % 4, turn >= 80) {
            (1, true) => self.closed.pop_front().map_or(Ok(()), |door| self.world.open(door))?,
            (3, true) => self.crates.pop_front().map_or(Ok(()), |oldest| self.world.remove(oldest))?,
            (0 | 1, _) => {
                let door = self
                    .random
                    .choice(&building.doors)
                    .and_then(|door| self.world.map().obstacle(&door.name));
                if let Some(door) = door.filter(|&door| self.world.door_state(door) == Some(DoorState::Open))
                {
                    self.world.close(door)?;
                    self.closed.push_back(door);
                }
            }
            _ => {
                // Right in some bot's way.
                let bot = &self.bots[self.random.usize(..BOTS)];
                let site =
                    bot.pilot.waypoints().get(1).map_or(building.rooms[turn].centre, |ahead| ahead.position);
                self.crates.push_back(self.world.add(PathfindingObstacle::cuboid([1.0; 3]).at(site))?);
            }
        }
        Ok(())
    }

    /// A free point in a room up to 50 m away, whether or not it can be reached.
    fn new_target(&mut self, building: &Building, from: [f32; 3]) -> [f32; 3] {
        loop {
            let room = building.rooms[self.random.usize(..building.rooms.len())].centre;
            if Vec3::from(room).distance(from.into()) < 49.0 {
                return self
                    .world
                    .random_point(AgentId::default(), room, Area::Within(1.0), self.random.u64(..))
                    .unwrap_or(room);
            }
        }
    }

    /// Everything that navigation costs in one tick. Returns the nodes spent.
    fn navigate(&mut self, building: &Building, tick: usize, steerings: &mut Vec<Steering>) -> Result<u32> {
        if tick.is_multiple_of(CHANGE_TICKS) {
            self.change(building, tick / CHANGE_TICKS)?;
        }
        steerings.clear();
        steerings.extend(
            self.bots.iter_mut().map(|bot| bot.pilot.update(&self.world, &mut self.scheduler, bot.position)),
        );
        Ok(self.scheduler.tick(&self.world, BUDGET))
    }

    fn play(mut self, building: &Building) -> Result<Tally> {
        let (mut tally, mut steerings) = (Tally::default(), Vec::new());
        for tick in 0..TICKS {
            for index in (0..BOTS).filter(|index| index * TARGET_TICKS / BOTS == tick % TARGET_TICKS) {
                let target = self.new_target(building, self.bots[index].position);
                self.bots[index].pilot.set_target(target);
                self.bots[index].last = None;
            }
            let (spent, seconds) = timed(|| self.navigate(building, tick, &mut steerings));
            tally.ticks.push(seconds);
            tally.busy.push(spent? > 0);
            self.bots
                .iter_mut()
                .zip(&steerings)
                .for_each(|(bot, &steering)| bot.fly(&self.world, steering, &mut tally));
        }
        Ok(tally)
    }
}

impl Bot {
    fn fly(&mut self, world: &World, steering: Steering, tally: &mut Tally) {
        let next = steering.advance(SPEED);
        if steering.state == PilotState::Waiting {
            self.waited += 1;
        } else if self.waited > 0 {
            tally.waits.push(std::mem::take(&mut self.waited).into());
        }
        let is_underway =
            |steering: &Steering| matches!(steering.state, PilotState::Following | PilotState::Direct);
        // The way to a new target may be longer than what was left of the way to the old.
        let end = self.pilot.waypoints().last().map_or(steering.point, |end| end.position);
        if let Some((last, last_end)) = self.last.replace((steering, end)) {
            let is_same_way = is_underway(&last) && is_underway(&steering) && end == last_end;
            tally.setbacks += u64::from(is_same_way && steering.remaining >= last.remaining);
        }
        // A bot that a crate was dropped on is inside it before it moves.
        let is_buried = world.ray_cast(self.position, self.position).is_some();
        tally.collisions += u64::from(!is_buried && world.ray_cast(self.position, next).is_some());
        tally.steps += u64::from(next != self.position);
        self.position = next;
    }
}

pub fn run(_: &Data) -> Result<()> {
    let (building, world) = open_building(2000)?;
    let mut tally = Game::new(&building, &world).play(&building)?;
    // The game is deterministic, so each tick's least time is that tick's own cost.
    for _ in 0..2 {
        let again = Game::new(&building, &world).play(&building)?;
        ensure!((again.steps, &again.waits) == (tally.steps, &tally.waits), "the same game went differently");
        tally.ticks.iter_mut().zip(again.ticks).for_each(|(least, seconds)| *least = least.min(seconds));
    }
    let busy: Vec<f64> =
        tally.ticks.iter().zip(&tally.busy).filter_map(|(&seconds, &busy)| busy.then_some(seconds)).collect();
    let (median, slow) = (percentile(&busy, 0.5), percentile(&tally.ticks, 0.99));
    table(&format!("{BOTS} bots in 2,000 rooms for 60 s, at {BUDGET} nodes a tick"), "Measure | Result");
    row!("Median busy tick | {:.2} ms", median * 1e3);
    row!(
        "99th-percentile tick | {:.2} ms, {:.1}% of a 60 Hz frame, {:.1}x the median",
        slow * 1e3,
        slow * 6e3,
        slow / median
    );
    row!("Slowest tick | {:.2} ms", percentile(&tally.ticks, 1.0) * 1e3);
    let [wait, long_wait] = [0.5, 0.99].map(|share| percentile(&tally.waits, share));
    row!(
        "Ticks waited for a path, of {} paths | median {wait}, mean {:.1}, 99th percentile {long_wait}",
        tally.waits.len(),
        mean(&tally.waits)
    );
    row!("Steps that met a solid, of {} | {}", tally.steps, tally.collisions);
    row!("Steps that brought a bot no nearer along its path | {}", tally.setbacks);
    ensure!(tally.collisions + tally.setbacks == 0, "a bot broke a promise");
    Ok(())
}
