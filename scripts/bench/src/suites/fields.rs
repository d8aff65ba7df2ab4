//! Distance fields on the 2D maps, against `pathfinding`.

use anyhow::{Result, bail, ensure};
use navbake_cli::import::{GridMap, Level};
use navbake_runtime::{AgentId, Field, FieldRequest, Map, Metric, World};

use crate::levels::Data;
use crate::peers::grid_search::FlatGrid;
use crate::report::{best_of, row, table, timed};

const MAPS: [&str; 4] = ["den520d", "brc202d", "16room_000", "maze512-8-0"];
const LIMIT: u32 = 15;
const RUNS: usize = 7;

/// A metric, a limit, and the number of sources that are timed, one field for each.
const KINDS: [(&str, Metric, Option<u32>, usize); 3] = [
    ("15 steps", Metric::Steps, Some(LIMIT), 1000),
    ("Whole map, steps", Metric::Steps, None, 4),
    ("Whole map, metres", Metric::Metres, None, 4),
];

pub fn run(data: &Data) -> Result<()> {
    let grids = MAPS.iter().map(|name| grid(data, name)).collect::<Result<Vec<_>>>()?;
    table(
        "Distance fields",
        "Field | Map | Cells | navbake | pathfinding | Ratio | navbake, on ground it has not seen",
    );
    for (title, metric, limit, count) in KINDS {
        for (name, grid) in MAPS.iter().zip(&grids) {
            let mut request = FieldRequest::new(AgentId::default(), metric);
            request.limit = limit.map(|limit| limit as f32);
            row!("{title} | {name} | {}", compare(grid, &request, &sources(grid, count))?);
        }
    }
    table("A 15-step field on a larger map", "Map | As it is | Repeated 10 by 10 times | Ratio");
    MAPS.iter().zip(&grids).try_for_each(|(name, grid)| scale(name, grid))
}

fn grid(data: &Data, name: &str) -> Result<GridMap> {
    match data.level(&format!("grids/{name}.map"))? {
        Level::Grid(grid) => Ok(grid),
        _ => bail!("{name} is not a 2D map"),
    }
}

/// The grid, repeated this often along each side.
fn world(grid: &GridMap, copies: u32) -> Result<World> {
    let is_blocked = |x, z| grid.blocked[(z % grid.height * grid.width + x % grid.width) as usize];
    Ok(World::new(&Map::from_grid([grid.width * copies, grid.height * copies], 1.0, is_blocked)?))
}

/// Free cells, spread evenly over the map.
fn sources(grid: &GridMap, count: usize) -> Vec<[u32; 2]> {
    let free: Vec<_> =
        (0..).zip(&grid.blocked).filter(|(_, blocked)| !**blocked).map(|(cell, _)| cell).collect();
    let cells = (0..count).map(|index| free[(2 * index + 1) * free.len() / (2 * count)]);
    cells.map(|cell: u32| [cell % grid.width, cell / grid.width]).collect()
}

fn centre([x, z]: [u32; 2]) -> [f32; 3] {
    [x as f32 + 0.5, 0.0, z as f32 + 0.5]
}

fn compute(field: &mut Field, world: &World, request: &FieldRequest, source: [u32; 2]) -> usize {
    field.run(world, request, &[centre(source)]).is_ok().into()
}

/// The mean seconds that each of two searches takes from a source.
///
/// They take turns, and each small batch counts at its best, so a busy machine favours neither.
fn race(sources: &[[u32; 2]], searches: [&mut dyn FnMut([u32; 2]) -> usize; 2]) -> [f64; 2] {
    let (batches, mut searches) = (sources.chunks(sources.len().div_ceil(50)), searches);
    let mut best = [(); 2].map(|()| vec![f64::INFINITY; batches.len()]);
    for side in (0..2 * RUNS).map(|run| run % 2) {
        for (best, batch) in best[side].iter_mut().zip(batches.clone()) {
            *best = best.min(timed(|| batch.iter().map(|&source| searches[side](source)).sum::<usize>()).1);
        }
    }
    best.map(|best| best.iter().sum::<f64>() / sources.len() as f64)
}

fn compare(grid: &GridMap, request: &FieldRequest, sources: &[[u32; 2]]) -> Result<String> {
    let (world, peer) = (world(grid, 1)?, FlatGrid::new(grid.width, grid.height, &grid.blocked));
    let mut search = |source: [u32; 2]| match request.metric {
        Metric::Steps => peer.breadth_first(source, request.limit.map(|limit| limit as u32)).cells,
        _ => peer.dijkstra_all(source).cells,
    };
    let (mut field, mut cells) = (Field::new(), 0);
    for source in sources {
        field.run(&world, request, &[centre(*source)])?;
        ensure!(field.visited() == search(*source), "the fields from {source:?} cover different cells");
        cells += field.visited();
    }
    let [ours, theirs] =
        race(sources, [&mut |source| compute(&mut field, &world, request, source), &mut search]);
    let few: Vec<_> = sources.iter().step_by(sources.len().min(20)).collect();
    let fresh =
        |&&source: &&[u32; 2]| best_of(3, || timed(|| compute(&mut Field::new(), &world, request, source)).1);
    let cold = few.iter().map(fresh).sum::<f64>() / few.len() as f64;
    let [ours_us, theirs_us, cold_us] = [ours, theirs, cold].map(|seconds| seconds * 1e6);
    let (cells, ratio) = (cells / sources.len(), theirs / ours);
    Ok(format!("{cells} | {ours_us:.2} µs | {theirs_us:.1} µs | {ratio:.1}x | {cold_us:.0} µs"))
}

fn scale(name: &str, grid: &GridMap) -> Result<()> {
    let request = FieldRequest::new(AgentId::default(), Metric::Steps).limit(LIMIT as f32);
    let (worlds, sources) = ([world(grid, 1)?, world(grid, 10)?], sources(grid, 1000));
    let [mut small, mut large] = worlds.each_ref().map(|world| {
        let (mut field, request) = (Field::new(), &request);
        move |source| compute(&mut field, world, request, source)
    });
    let best = race(&sources, [&mut small, &mut large]);
    row!("{name} | {:.2} µs | {:.2} µs | {:.2}", best[0] * 1e6, best[1] * 1e6, best[1] / best[0]);
    Ok(())
}
