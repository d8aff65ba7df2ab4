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
    ("Whole map, steps", Metric::Steps, None, 8),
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

/// The mean seconds of one field.
fn time_fields(field: &mut Field, world: &World, request: &FieldRequest, sources: &[[u32; 2]]) -> f64 {
    let all =
        || sources.iter().filter(|&&source| field.run(world, request, &[centre(source)]).is_ok()).count();
    timed(all).1 / sources.len() as f64
}

fn compare(grid: &GridMap, request: &FieldRequest, sources: &[[u32; 2]]) -> Result<String> {
    let (world, peer) = (world(grid, 1)?, FlatGrid::new(grid.width, grid.height, &grid.blocked));
    let search = |&source: &[u32; 2]| match request.metric {
        Metric::Steps => peer.breadth_first(source, request.limit.map(|limit| limit as u32)).cells,
        _ => peer.dijkstra_all(source).cells,
    };
    let (mut field, mut cells) = (Field::new(), 0);
    for source in sources {
        field.run(&world, request, &[centre(*source)])?;
        ensure!(field.visited() == search(source), "the fields from {source:?} cover different cells");
        cells += field.visited();
    }
    let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
    // Taking turns spreads any disturbance over both.
    for _ in 0..RUNS {
        ours = ours.min(time_fields(&mut field, &world, request, sources));
        theirs = theirs.min(timed(|| sources.iter().map(search).sum::<usize>()).1 / sources.len() as f64);
    }
    let fresh = |source| time_fields(&mut Field::new(), &world, request, source);
    let cold = best_of(2, || sources.chunks(1).map(fresh).sum::<f64>() / sources.len() as f64);
    let [ours_us, theirs_us, cold_us] = [ours, theirs, cold].map(|seconds| seconds * 1e6);
    let (cells, ratio) = (cells / sources.len(), theirs / ours);
    Ok(format!("{cells} | {ours_us:.2} µs | {theirs_us:.1} µs | {ratio:.1}x | {cold_us:.0} µs"))
}

fn scale(name: &str, grid: &GridMap) -> Result<()> {
    let request = FieldRequest::new(AgentId::default(), Metric::Steps).limit(LIMIT as f32);
    let (worlds, sources) = ([world(grid, 1)?, world(grid, 10)?], sources(grid, 1000));
    let (mut fields, mut best) = ([Field::new(), Field::new()], [f64::INFINITY; 2]);
    for size in (0..6 * RUNS).map(|run| run % 2) {
        best[size] = best[size].min(time_fields(&mut fields[size], &worlds[size], &request, &sources));
    }
    row!("{name} | {:.2} µs | {:.2} µs | {:.2}", best[0] * 1e6, best[1] * 1e6, best[1] / best[0]);
    Ok(())
}
