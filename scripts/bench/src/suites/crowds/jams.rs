//! Whether every bot arrives where crowds jam, and how near two of them come.

use anyhow::Result;
use glam::Vec3;
use navbake_runtime::World;

use super::Choice;
use super::manners::Manners;
use super::ours::{Ours, open_air};
use super::scenes::{Layout, Trips};
use crate::movers::{Movers, TICK};
use crate::peers::dodgy::{DodgyFlyers, DodgyWalkers};
use crate::peers::recast::{DetourCrowd, Input, Pursuit, Query, Sampling, SoloMesh};
use crate::report::{percentile, row, table};
use crate::suites::walkers::bakes::bake;
use crate::suites::walkers::grounds::{VOXEL_SIZE, WALKER};

/// A bot has arrived once it has been this many metres from its goal.
const ARRIVED: f32 = 0.5;
/// The most failed seeds that a row lists.
const LISTED: usize = 5;

struct Jam {
    name: &'static str,
    layout: Layout,
    bots: usize,
    seeds: u64,
    seconds: f32,
}

const JAMS: [Jam; 4] = [
    Jam { name: "door", layout: Layout::Passage(0.2), bots: 20, seeds: 100, seconds: 45.0 },
    Jam { name: "corridor", layout: Layout::Passage(10.0), bots: 10, seeds: 20, seconds: 120.0 },
    Jam { name: "circle", layout: Layout::Circle, bots: 100, seeds: 5, seconds: 120.0 },
    Jam { name: "sphere", layout: Layout::Sphere, bots: 100, seeds: 5, seconds: 120.0 },
];

pub fn run(choice: &Choice) -> Result<()> {
    let jams: Vec<_> = JAMS.iter().filter(|jam| choice.has(jam.name)).collect();
    if !jams.is_empty() {
        table(
            "Crowds: jams",
            "Scene | Library | Seeds in which all arrive | Bots that arrive | Last arrival, median s | Worst s | \
             Nearest two | Jerks a minute | First seeds that fail",
        );
    }
    for jam in jams {
        if jam.layout.is_on_foot() { jam.compare_walkers(choice)? } else { jam.compare_flyers(choice)? }
    }
    Ok(())
}

impl Jam {
    fn compare_walkers(&self, choice: &Choice) -> Result<()> {
        let triangles = self.layout.triangles();
        let world = World::new(&bake(&triangles)?);
        self.report("navbake", choice, |starts| Ours::new(&world, starts))?;
        if !choice.has_peers {
            return Ok(());
        }
        let mesh = SoloMesh::build(&Input::new(&triangles, WALKER, VOXEL_SIZE as f32))?;
        self.report("DetourCrowd", choice, |starts| {
            DetourCrowd::new(&mesh, WALKER.height, starts, Sampling::High, Pursuit::Request)
        })?;
        self.report("dodgy_2d", choice, |starts| {
            Ok(DodgyWalkers::new(Query::new(&mesh)?, &self.layout.walls(), starts))
        })
    }

    fn compare_flyers(&self, choice: &Choice) -> Result<()> {
        let world = open_air(Layout::SPHERE_SIZE)?;
        self.report("navbake", choice, |starts| Ours::new(&world, starts))?;
        if choice.has_peers {
            self.report("dodgy_3d", choice, |starts| Ok(DodgyFlyers::new(starts)))?;
        }
        Ok(())
    }

    fn report<M: Movers>(
        &self,
        library: &str,
        choice: &Choice,
        new: impl Fn(&[Vec3]) -> Result<M>,
    ) -> Result<()> {
        let seeds = choice.seed.map_or(0..self.seeds, |seed| seed..seed + 1);
        let mut manners = Manners::new(self.layout.is_on_foot());
        let (mut arrived, mut times, mut failed) = (0, Vec::new(), Vec::new());
        for seed in seeds {
            let trips = self.layout.trips(self.bots, seed);
            let (count, seconds) = self.play(&mut new(&trips.starts)?, &trips, &mut manners);
            arrived += count;
            if count == self.bots { times.push(f64::from(seconds)) } else { failed.push(seed.to_string()) }
        }
        let runs = times.len() + failed.len();
        let [median, worst] = [0.5, 1.0].map(|share| {
            if times.is_empty() { "-".into() } else { format!("{:.1}", percentile(&times, share)) }
        });
        failed.truncate(LISTED);
        row!(
            "{}, {} bots, {} s | {library} | {} of {runs} | {:.1}% | {median} | {worst} | {:.1}% | {:.2} | {}",
            self.name,
            self.bots,
            self.seconds,
            times.len(),
            100.0 * arrived as f64 / (runs * self.bots) as f64,
            manners.nearest_percent(),
            manners.jerks_a_minute(),
            failed.join(" ")
        );
        Ok(())
    }

    /// Until all have arrived or time is up. Returns how many have, and the seconds.
    fn play(&self, movers: &mut dyn Movers, trips: &Trips, manners: &mut Manners) -> (usize, f32) {
        for (bot, &goal) in trips.goals.iter().enumerate() {
            movers.set_target(bot, goal);
        }
        manners.begin(movers, self.bots);
        let mut under_way: Vec<_> = (0..self.bots).collect();
        let mut ticks = 0;
        while !under_way.is_empty() && ticks < (self.seconds / TICK).round() as u32 {
            movers.tick();
            manners.watch(movers);
            under_way
                .retain(|&bot| manners.flat(manners.positions[bot] - trips.goals[bot]).length() > ARRIVED);
            ticks += 1;
        }
        (self.bots - under_way.len(), ticks as f32 * TICK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A peer that was set up wrongly would fail with nobody in its way too.
    #[test]
    fn the_peers_get_through_a_door_and_a_corridor_one_way() -> Result<()> {
        for jam in &JAMS[..2] {
            let jam = Jam { bots: 3, ..*jam };
            let mesh = SoloMesh::build(&Input::new(&jam.layout.triangles(), WALKER, VOXEL_SIZE as f32))?;
            let mut trips = jam.layout.trips(6, 1);
            trips.starts.truncate(3);
            trips.goals.truncate(3);
            let mut detour =
                DetourCrowd::new(&mesh, WALKER.height, &trips.starts, Sampling::High, Pursuit::Drag)?;
            let mut dodgy = DodgyWalkers::new(Query::new(&mesh)?, &jam.layout.walls(), &trips.starts);
            for peer in [&mut detour as &mut dyn Movers, &mut dodgy] {
                assert_eq!(jam.play(peer, &trips, &mut Manners::new(true)).0, 3, "{}", jam.name);
            }
        }
        Ok(())
    }
}
