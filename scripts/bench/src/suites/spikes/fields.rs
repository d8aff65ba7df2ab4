//! Fields of 15 m where the free space is finely cut.

use anyhow::Result;
use navbake_runtime::{AgentId, Field, FieldRequest, Metric, PathRequest, Search, Status, World};
use navbake_scenes::{forest, ground_height, rocky_hills};

use super::trials::{Peer, each, heading};
use crate::levels::{baked, level_of, options};
use crate::report::{mean, percentile, timed};
use crate::suites::walkers::bakes::bake;

const SIDE: f32 = 100.0;
const LIMIT: f32 = 15.0;
const SOURCES: usize = 10;
const READINGS: usize = 200;

fn request() -> FieldRequest {
    FieldRequest::new(AgentId::default(), Metric::Metres).limit(LIMIT)
}

/// Free points whose fields lie wholly in the level. `height` gives that of a point as seen from above.
fn sources(world: &World, height: impl Fn(f32, f32) -> f32) -> Vec<[f32; 3]> {
    let mut random = fastrand::Rng::with_seed(1);
    let point = || {
        let [x, z] = [(); 2].map(|()| LIMIT + random.f32() * (SIDE - 2.0 * LIMIT));
        let free = world.nearest_free(AgentId::default(), [x, height(x, z), z], 0.2);
        // Not in the hollow of a crown or a rock.
        let leads_away =
            |to| world.is_reachable(&PathRequest::new(AgentId::default(), free.unwrap_or(to), to).snap(5.0));
        free.filter(|_| leads_away([1.0, height(1.0, 1.0), 1.0]))
    };
    std::iter::repeat_with(point).flatten().take(SOURCES).collect()
}

fn first_visits(world: &World, sources: &[[f32; 3]]) -> Result<Vec<f64>> {
    each(sources, |&source| {
        let mut field = Field::new();
        let (outcome, seconds) = timed(|| field.run(world, &request(), &[source]));
        Ok(outcome.map(|()| seconds)?)
    })
}

pub fn on_hills(peer: Peer) -> Result<()> {
    let world = World::new(&bake(&rocky_hills(SIDE, 1).triangles())?);
    heading("A walker on hills");
    let sources = sources(&world, |x, z| ground_height(1, x, z));
    peer.report("A 15 m field, at its first visit", &first_visits(&world, &sources)?);
    Ok(())
}

pub fn in_forest(peer: Peer) -> Result<()> {
    let world = World::new(&baked(&level_of(&forest(SIDE, 500, 1))?, &options(0.1, 0.3))?);
    heading("A flyer in a forest of 500 trees");
    let sources = sources(&world, |x, _| 1.0 + x % 5.0);
    peer.report("A 15 m field", &first_visits(&world, &sources)?);

    let (mut field, mut search, mut random) = (Field::new(), Search::new(), fastrand::Rng::with_seed(2));
    let (mut seconds, mut ratios) = (Vec::new(), Vec::new());
    for &source in &sources {
        field.run(&world, &request(), &[source])?;
        let near = || source.map(|at| at + (random.f32() - 0.5) * LIMIT);
        // Points are snapped from afar, so that many lie against a crown, where the boxes are smallest.
        let free =
            std::iter::repeat_with(near).filter_map(|at| world.nearest_free(AgentId::default(), at, 1.0));
        let points = Vec::from_iter(free.take(READINGS));
        seconds.extend(each(&points, |&point| Ok(timed(|| field.at(&world, point)).1))?);
        for point in points {
            if let Some(distance) = field.at(&world, point).distance()
                && search.run(&world, &PathRequest::new(AgentId::default(), source, point)) == Status::Found
            {
                ratios.push(f64::from(distance / search.path().length()));
            }
        }
    }
    peer.report("1,000 readings of it", &Vec::from_iter(seconds.iter().map(|seconds| seconds * 1e3)));
    let [most, worst] = [0.99, 1.0].map(|share| percentile(&ratios, share));
    println!(
        "\n{} readings over the lengths of paths: mean {:.4}, 99th percentile {most:.3}, worst {worst:.3}.",
        ratios.len(),
        mean(&ratios)
    );
    Ok(())
}
