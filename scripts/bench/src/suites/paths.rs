//! The Warframe queries, against the A* of `pathfinding`.

use anyhow::{Context, Result, bail, ensure};
use navbake_cli::bake::BakeOptions;
use navbake_cli::import::Level;
use navbake_runtime::{AgentId, PathRequest, Search, Status, World};

use crate::levels::{Data, baked};
use crate::peers::voxel_astar::VoxelGrid;
use crate::report::{best_of, mean, percentile, row, table, timed};

const MAPS: [&str; 3] = ["DA1", "EB1", "BC1"];
const QUERIES: usize = 1000;

pub struct Query {
    from: [u32; 3],
    to: [u32; 3],
    optimum: f64,
}

impl Query {
    pub fn request(&self) -> PathRequest {
        let centre = |voxel: [u32; 3]| voxel.map(|at| at as f32 + 0.5);
        PathRequest::new(AgentId::default(), centre(self.from), centre(self.to)).max_nodes(u32::MAX)
    }
}

pub struct Warframe {
    pub name: &'static str,
    pub world: World,
    peer: VoxelGrid,
    pub queries: Vec<Query>,
}

pub fn warframe(data: &Data) -> Result<Vec<Warframe>> {
    let load = |name| {
        let level = data.level(&format!("warframe/{name}.3dmap"))?;
        let Level::Voxels(voxels) = &level else { bail!("{name} is not a voxel map") };
        let text = std::fs::read_to_string(data.path(&format!("warframe/{name}.3dmap.3dscen")))?;
        let queries = text.lines().skip(2).take(QUERIES).map(parse_query).collect::<Result<_>>()?;
        let world = World::new(&baked(&level, &BakeOptions::default())?);
        Ok(Warframe { name, world, peer: VoxelGrid::new(voxels.size, &voxels.blocked), queries })
    };
    MAPS.into_iter().map(load).collect()
}

fn parse_query(line: &str) -> Result<Query> {
    let numbers = line.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let &[x, y, z, u, v, w, optimum] = numbers.first_chunk().context("a query has too few numbers")?;
    Ok(Query { from: [x, y, z].map(|at| at as u32), to: [u, v, w].map(|at| at as u32), optimum })
}

/// The peer's seconds and length over the optimum, for each query.
pub fn peer_runs(maps: &[Warframe], weight: f32) -> (Vec<f64>, Vec<f64>) {
    let queries = maps.iter().flat_map(|map| map.queries.iter().map(move |query| (map, query)));
    let runs = queries.map(|(map, query)| {
        let mut length = None;
        let seconds = best_of(2, || timed(|| length = map.peer.path(query.from, query.to, weight)).1);
        (seconds, length.map_or(f64::NAN, |length| length / query.optimum))
    });
    runs.unzip()
}

#[derive(Default)]
struct Runs {
    seconds: Vec<f64>,
    lengths: Vec<f64>,
    nodes: Vec<f64>,
    frames: Vec<f64>,
    waypoints: Vec<f64>,
}

/// Whole passes are repeated, so that no query finds its own data in the cache.
fn our_runs(map: &Warframe, runs: &mut Runs) -> Result<()> {
    let (mut search, mut seconds) = (Search::new(), vec![f64::INFINITY; map.queries.len()]);
    for _ in 0..2 {
        for (query, best) in map.queries.iter().zip(&mut seconds) {
            *best = best.min(timed(|| search.run(&map.world, &query.request())).1);
        }
    }
    runs.seconds.extend(seconds);
    for query in &map.queries {
        search.start(&query.request());
        let frames = 1
            + (0..)
                .take_while(|_| search.advance(&map.world, Search::DEFAULT_STEP) == Status::Searching)
                .count();
        ensure!(search.status() == Status::Found, "a query on {} was not found", map.name);
        runs.frames.push(frames as f64);
        runs.lengths.push(f64::from(search.path().length()) / query.optimum);
        runs.nodes.push(search.expanded().into());
        runs.waypoints.push(search.path().waypoints().len() as f64);
    }
    Ok(())
}

pub fn run(data: &Data) -> Result<()> {
    let (maps, mut runs) = (warframe(data)?, Runs::default());
    maps.iter().try_for_each(|map| our_runs(map, &mut runs))?;
    let ours = mean(&runs.seconds);
    let title = format!("Paths on {}, the first {QUERIES} queries of each", MAPS.join(", "));
    table(&title, "Search | Mean time | navbake is faster by | 99th percentile | Length / listed optimum");
    let slowest = percentile(&runs.seconds, 0.99);
    row!(
        "navbake, with smoothing | {:.1} µs | | {:.0} µs | {:.4}",
        ours * 1e6,
        slowest * 1e6,
        mean(&runs.lengths)
    );
    for weight in [1.1, 1.5] {
        let (seconds, lengths) = peer_runs(&maps, weight);
        let (theirs, slowest) = (mean(&seconds), percentile(&seconds, 0.99) * 1e6);
        row!(
            "pathfinding A*, weight {weight} | {:.0} µs | {:.1}x | {slowest:.0} µs | {:.4}",
            theirs * 1e6,
            theirs / ours,
            mean(&lengths)
        );
    }
    let tail: Vec<f64> = runs.seconds.iter().copied().filter(|&seconds| seconds >= slowest).collect();
    table("The same queries in detail", "Measure | Result");
    row!("99th percentile / mean | {:.1}x", slowest / ours);
    row!("Mean of the slowest 1% / mean | {:.1}x", mean(&tail) / ours);
    let lengths = runs.lengths.chunks(QUERIES).map(|map| format!("{:.3}", mean(map)));
    row!("Length / listed optimum, map by map | {}", lengths.collect::<Vec<_>>().join(", "));
    row!("Nodes expanded, mean | {:.0}", mean(&runs.nodes));
    row!("Waypoints, mean | {:.1}", mean(&runs.waypoints));
    row!("Frames at {} nodes a frame, median | {}", Search::DEFAULT_STEP, percentile(&runs.frames, 0.5));
    Ok(())
}
