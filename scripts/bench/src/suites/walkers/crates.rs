//! Moving a crate about the floor, against DetourTileCache.

use anyhow::Result;
use glam::Vec3;
use navbake_runtime::{AgentId, PathRequest, PathfindingObstacle, World};

use super::trips::Trip;
use crate::peers::recast::TileCache;
use crate::report::{mean, timed};

const SIDE: f32 = 1.0;
const PLACES: usize = 100;
/// After each move to a new place, the crate is pushed by this much.
const PUSH: Vec3 = Vec3::new(0.1, 0.0, 0.0);
const ROUNDS: usize = 5;

/// Mean seconds.
pub struct Cost {
    pub moved: f64,
    pub pushed: f64,
}

pub struct Crates {
    pub ours: Cost,
    pub tile_cache: Cost,
}

/// Our time includes a question of reachability, so that no work can be put off until after it.
pub fn measure(world: &World, cache: &mut TileCache, trips: &[Trip]) -> Result<Crates> {
    let places = trips[1..].iter().take(PLACES).map(|trip| Vec3::from(trip.from) + SIDE / 2.0 * Vec3::Y);
    let centres: Vec<_> = places.flat_map(|place| [place, place + PUSH]).collect();
    let question = PathRequest::new(AgentId::default(), trips[0].from, trips[0].to);
    let mut world = world.clone();
    let obstacle = world.add(PathfindingObstacle::cuboid([SIDE; 3]))?;

    let mut ours = vec![f64::INFINITY; centres.len()];
    let mut theirs = ours.clone();
    for _ in 0..ROUNDS {
        for (&centre, least) in centres.iter().zip(&mut ours) {
            let (outcome, seconds) = timed(|| {
                world.move_to(obstacle, centre.to_array())?;
                anyhow::Ok(world.is_reachable(&question))
            });
            outcome?;
            *least = least.min(seconds);
        }
        for (&centre, least) in centres.iter().zip(&mut theirs) {
            let (outcome, seconds) = timed(|| cache.move_crate(centre, SIDE));
            outcome?;
            *least = least.min(seconds);
        }
    }
    Ok(Crates { ours: cost(&ours), tile_cache: cost(&theirs) })
}

/// Moves and pushes alternate.
fn cost(seconds: &[f64]) -> Cost {
    let every_other = |first: usize| mean(&seconds[first..].iter().step_by(2).copied().collect::<Vec<_>>());
    Cost { moved: every_other(0), pushed: every_other(1) }
}
