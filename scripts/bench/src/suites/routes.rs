//! Long and hidden goals: what the coarse graphs save, and how short the paths are.

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use navbake_cli::import::Level;
use navbake_runtime::internals::without_coarse_graphs;
use navbake_runtime::{AgentId, PathRequest, Search, Status, World};

use super::paths::{Query, warframe};
use crate::levels::{Data, baked, open_building, options};
use crate::report::{mean, percentile, row, table, timed};

struct Runs {
    seconds: f64,
    nodes: Vec<f64>,
    lengths: Vec<f64>,
}

fn search_all(world: &World, requests: impl Iterator<Item = PathRequest>) -> Result<Runs> {
    let (mut search, mut runs) =
        (Search::new(), Runs { seconds: 0.0, nodes: Vec::new(), lengths: Vec::new() });
    for request in requests {
        let (status, seconds) = timed(|| search.run(world, &request));
        ensure!(status == Status::Found, "{request:?} came to {status:?}");
        runs.seconds += seconds;
        runs.nodes.push(search.expanded().into());
        runs.lengths.push(search.path().length().into());
    }
    runs.seconds /= runs.nodes.len() as f64;
    Ok(runs)
}

fn compare(name: &str, world: &World, requests: &[PathRequest]) -> Result<()> {
    let coarse = search_all(world, requests.iter().cloned())?;
    let flat = search_all(world, requests.iter().cloned().map(without_coarse_graphs))?;
    let ratios: Vec<f64> =
        coarse.lengths.iter().zip(&flat.lengths).map(|(coarse, flat)| coarse / flat).collect();
    row!(
        "{name} | {:.0} µs | {:.0} | {:.0} | {:.0} µs | {:.0} | {:.1}x | {:.3}",
        coarse.seconds * 1e6,
        mean(&coarse.nodes),
        percentile(&coarse.nodes, 0.99),
        flat.seconds * 1e6,
        mean(&flat.nodes),
        flat.seconds / coarse.seconds,
        mean(&ratios)
    );
    Ok(())
}

/// Prints how near a plain path comes to one that is asked to be the shortest, and what that takes.
fn compare_with_shortest(name: &str, trips: &[(&World, &[PathRequest])]) -> Result<()> {
    let (mut ratios, mut slower) = (Vec::new(), Vec::new());
    for &(world, requests) in trips {
        let plain = search_all(world, requests.iter().cloned())?;
        let shortest = search_all(world, requests.iter().map(|request| request.clone().shortest(true)))?;
        ratios.extend(plain.lengths.iter().zip(&shortest.lengths).map(|(plain, shortest)| plain / shortest));
        slower.push(shortest.seconds / plain.seconds);
    }
    let [middle, high, worst] = [0.5, 0.99, 1.0].map(|share| percentile(&ratios, share));
    row!("{name} | {middle:.3} | {high:.3} | {worst:.3} | {:.0}x", mean(&slower));
    Ok(())
}

fn request(from: [f32; 3], to: [f32; 3]) -> PathRequest {
    PathRequest::new(AgentId::default(), from, to).max_nodes(u32::MAX)
}

/// Rooms at least half the building's width apart.
pub fn across_the_building() -> Result<(World, Vec<PathRequest>)> {
    let ((building, world), mut random) = (open_building(2000)?, fastrand::Rng::with_seed(1));
    let xs = || building.rooms.iter().map(|room| room.centre[0]);
    let width = xs().fold(f32::MIN, f32::max) - xs().fold(f32::MAX, f32::min);
    let pairs = std::iter::repeat_with(|| {
        [(); 2].map(|()| building.rooms[random.usize(..building.rooms.len())].centre)
    });
    let far = pairs.filter(|&[from, to]| Vec3::from(from).distance(to.into()) > width / 2.0);
    Ok((world, far.take(200).map(|[from, to]| request(from, to)).collect()))
}

/// Ends are the free points nearest to points spread evenly over the surfaces.
fn near_surfaces(data: &Data) -> Result<(World, Vec<PathRequest>)> {
    let (scene, mut random) = (data.scene("littlest-tokyo")?, fastrand::Rng::with_seed(1));
    let triangles: Vec<_> = scene
        .statics
        .iter()
        .flat_map(|part| &part.triangles)
        .map(|corners| corners.map(Vec3::from))
        .collect();
    let areas = triangles.iter().scan(0.0, |sum, &[a, b, c]| {
        *sum += f64::from((b - a).cross(c - a).length());
        Some(*sum)
    });
    let areas: Vec<f64> = areas.collect();
    let world = World::new(&baked(&Level::Scene(scene), &options(1.84, 1.84))?);
    let mut end = || {
        let wanted = random.f64() * areas[areas.len() - 1];
        let ([a, b, c], [u, v]) =
            (triangles[areas.partition_point(|&sum| sum < wanted)], [random.f32().sqrt(), random.f32()]);
        world.nearest_free(AgentId::default(), a.lerp(b.lerp(c, v), u).into(), 4.0 * 1.84)
    };
    let requests = std::iter::repeat_with(|| Some(request(end()?, end()?))).flatten();
    let requests = requests.filter(|request| world.is_reachable(request)).take(500).collect();
    Ok((world, requests))
}

/// Both ways between a point outside the nearer of a hall's two doors, and a point inside.
fn into_the_hall(data: &Data) -> Result<(World, [PathRequest; 2])> {
    let map = baked(&data.level("cases/hall.gltf")?, &options(0.1, 0.3))?;
    let (outside, inside) = map.marker("A").zip(map.marker("B")).context("the hall lacks its markers")?;
    Ok((World::new(&map), [request(outside, inside), request(inside, outside)]))
}

pub fn run(data: &Data) -> Result<()> {
    let columns = "Queries | Mean time | Mean nodes | 99th percentile | Boxes alone: time | Nodes | Faster by | Length / boxes alone";
    table("Long routes", columns);
    let levels = [
        ("Across 2,000 rooms", across_the_building()?),
        ("littlest-tokyo, near surfaces", near_surfaces(data)?),
    ];
    for (name, (world, requests)) in &levels {
        compare(name, world, requests)?;
    }
    table(
        "Plain flights against `shortest`",
        "Queries | Median | 99th percentile | Worst | `shortest` takes longer by",
    );
    for (name, (world, requests)) in &levels {
        compare_with_shortest(name, &[(world, requests)])?;
    }
    let (hall, requests) = into_the_hall(data)?;
    compare_with_shortest("A hall with two doors", &[(&hall, &requests)])?;
    let maps = warframe(data)?;
    let requests =
        Vec::from_iter(maps.iter().map(|map| Vec::from_iter(map.queries.iter().map(Query::request))));
    let trips = Vec::from_iter(maps.iter().zip(&requests).map(|(map, requests)| (&map.world, &requests[..])));
    compare_with_shortest("Warframe", &trips)
}
