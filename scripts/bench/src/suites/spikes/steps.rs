//! The steps of searches that get the usual budget at a time.

use anyhow::Result;
use navbake_runtime::{AgentId, PathRequest, Search, Status, World};
use navbake_scenes::{forest, ground_height, rocky_hills};

use super::trials::{Peer, heading};
use crate::levels::{baked, level_of, options};
use crate::report::timed;
use crate::suites::routes::across_the_building;
use crate::suites::walkers::bakes::bake;

const RUNS: usize = 3;
const TRIPS: usize = 60;
/// As far as an end can be moved at 0.1 m.
const WIDEST_SNAP: f32 = 12.8;

/// The least seconds of each step. A search takes the same steps each time.
fn steps(world: &World, requests: &[PathRequest]) -> Vec<f64> {
    let (mut search, mut least) = (Search::new(), Vec::<f64>::new());
    for _ in 0..RUNS {
        let mut seconds = Vec::new();
        for request in requests {
            search.start(request);
            while search.status() == Status::Searching {
                seconds.push(timed(|| search.advance(world, Search::DEFAULT_STEP)).1);
            }
        }
        least.resize(seconds.len(), f64::INFINITY);
        least.iter_mut().zip(seconds).for_each(|(least, seconds)| *least = least.min(seconds));
    }
    least
}

/// From side to side of a level. `height` gives that of an end as seen from above.
fn trips(side: f32, height: impl Fn(f32, f32) -> f32) -> Vec<PathRequest> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut end = |share: f32| {
        let [x, z] = [share * side, random.f32() * side];
        [x, height(x, z), z]
    };
    Vec::from_iter((0..TRIPS).map(|_| PathRequest::new(AgentId::default(), end(0.05), end(0.95))))
}

fn snapped_widely(requests: Vec<PathRequest>) -> Vec<PathRequest> {
    requests.into_iter().map(|request| request.snap(WIDEST_SNAP)).collect()
}

pub fn run(peer: Peer) -> Result<()> {
    heading("One step of 75 nodes");
    let (world, requests) = across_the_building()?;
    peer.report("A flight across 2,000 rooms", &steps(&world, &requests));
    let in_walls = requests.iter().take(TRIPS).map(|request| {
        let sunk = |[x, y, z]: [f32; 3]| [x, y - 1.45, z];
        PathRequest::new(request.agent, sunk(request.from), sunk(request.to))
    });
    peer.report(
        "The same from its floors, with `snap` 12.8",
        &steps(&world, &snapped_widely(in_walls.collect())),
    );

    let world = World::new(&baked(&level_of(&forest(100.0, 500, 1))?, &options(0.1, 0.3))?);
    let requests = snapped_widely(trips(100.0, |_, z| 1.0 + z % 5.0));
    peer.report("A flight through the forest, with `snap` 12.8", &steps(&world, &requests));

    let world = World::new(&bake(&rocky_hills(200.0, 1).triangles())?);
    peer.report("A walk over 200 m of hills", &steps(&world, &trips(200.0, |x, z| ground_height(1, x, z))));
    let requests = snapped_widely(trips(200.0, |x, z| ground_height(1, x, z) - 2.0));
    peer.report("The same from under the ground, with `snap` 12.8", &steps(&world, &requests));
    Ok(())
}
