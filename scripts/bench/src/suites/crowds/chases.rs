//! Bots that chase moving targets: where they start, and where each target is in each tick.

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use glam::Vec3;
use navbake_runtime::{AgentId, PathRequest, World};

use crate::movers::{RADIUS, TICK};
use crate::peers::recast::{Query, SoloMesh};
use crate::suites::walkers::grounds::WALKER;
use crate::suites::walkers::trips::plan_area;

pub const BOTS: usize = 1000;
pub const TICKS: usize = 400;
const TARGETS: usize = 100;
/// In metres a second. Faster than the bots, so that the chase goes on.
const TARGET_SPEED: f32 = 2.0;
/// Of the box that the flyers and their targets are in, in metres.
pub const AIR: Vec3 = Vec3::new(40.0, 10.0, 40.0);
/// How many points are tried for one that is of use.
const TRIES: usize = 10_000;

pub struct Chase {
    pub is_on_foot: bool,
    pub starts: Vec<Vec3>,
    /// For each target, its place in each tick.
    tracks: Vec<Vec<Vec3>>,
}

impl Chase {
    /// Each run of bots has a target.
    pub fn target(&self, bot: usize, tick: usize) -> Vec3 {
        self.tracks[bot / (BOTS / TARGETS)][tick]
    }

    /// The same chase at each of these offsets.
    pub fn repeated(&self, offsets: &[Vec3]) -> Self {
        let (mut starts, mut tracks) = (Vec::new(), Vec::new());
        for offset in offsets {
            let moved = |points: &Vec<Vec3>| points.iter().map(|point| point + offset).collect::<Vec<_>>();
            starts.extend(moved(&self.starts));
            tracks.extend(self.tracks.iter().map(moved));
        }
        Self { is_on_foot: self.is_on_foot, starts, tracks }
    }

    /// Targets fly straight from one random point to the next.
    pub fn in_air() -> Result<Self> {
        let mut random = Rng::with_seed(1);
        let mut any = || Vec3::new(random.f32(), random.f32(), random.f32()) * AIR;
        let mut tracks = Vec::new();
        for _ in 0..TARGETS {
            let mut track = vec![any()];
            while track.len() < TICKS {
                extend(&mut track, any(), |point, _| point);
            }
            tracks.push(track);
        }
        Ok(Self { is_on_foot: false, starts: spaced(|| Ok(any()))?, tracks })
    }

    /// Targets walk Detour's paths between random points that both sides can get to from `played_at`.
    pub fn on_foot(world: &World, mesh: &SoloMesh, played_at: [f32; 3]) -> Result<Self> {
        let mut query = Query::new(mesh)?;
        let island = mesh.island(query.polygon_at(played_at).context("Detour has no floor there")?);
        let largest = island.iter().map(plan_area).fold(0.0, f32::max);
        let mut random = Rng::with_seed(1);
        let mut any = |query: &mut Query| {
            for _ in 0..TRIES {
                let triangle @ [a, b, c] = island[random.usize(..island.len())];
                if random.f32() * largest > plan_area(&triangle) {
                    continue;
                }
                let point = a.lerp(b.lerp(c, random.f32()), random.f32().sqrt());
                let point = on_floor(world, point, point).to_array();
                let trip = PathRequest::new(AgentId::default(), played_at, point);
                if query.run(played_at, point)
                    && world.is_free(trip.agent, point)
                    && world.is_reachable(&trip)
                {
                    return Ok(Vec3::from(point));
                }
            }
            bail!("the two sides share no floor")
        };
        let mut tracks = Vec::new();
        for _ in 0..TARGETS {
            let mut from = any(&mut query)?;
            let mut track = vec![from];
            while track.len() < TICKS {
                let to = any(&mut query)?;
                ensure!(query.run(from.into(), to.into()), "Detour finds no path within its island");
                for &corner in query.corners() {
                    extend(&mut track, corner.into(), |point, before| on_floor(world, point, before));
                }
                from = to;
            }
            tracks.push(track);
        }
        Ok(Self { is_on_foot: true, starts: spaced(|| any(&mut query))?, tracks })
    }
}

/// A point put on the floor that lies within a step over `near`, or under it.
fn on_floor(world: &World, point: Vec3, near: Vec3) -> Vec3 {
    let height = world.floor(AgentId::default(), point.with_y(near.y + WALKER.step).into());
    point.with_y(height.filter(|height| near.y - height < WALKER.height).unwrap_or(near.y))
}

/// Adds the ticks of a straight move. `settle` is given each point and the one before it.
fn extend(track: &mut Vec<Vec3>, to: Vec3, settle: impl Fn(Vec3, Vec3) -> Vec3) {
    let from = track[track.len() - 1];
    let ticks = (from.distance(to) / (TARGET_SPEED * TICK)).ceil() as usize;
    for tick in 1..=ticks {
        track.push(settle(from.lerp(to, tick as f32 / ticks as f32), track[track.len() - 1]));
    }
}

/// A start for each bot, none touching another.
fn spaced(mut any: impl FnMut() -> Result<Vec3>) -> Result<Vec<Vec3>> {
    let mut starts: Vec<Vec3> = Vec::new();
    for _ in 0..TRIES {
        let point = any()?;
        if starts.iter().all(|other| other.distance(point) > 2.5 * RADIUS) {
            starts.push(point);
        }
        if starts.len() == BOTS {
            return Ok(starts);
        }
    }
    bail!("the level has no room for {BOTS} bots")
}
