//! From triangles in memory to something that answers queries, on one thread.

use std::time::{Duration, Instant};

use anyhow::Result;
use navbake_bake::{AgentSpec, Bake, BakeOptions, Compression, Mesh, Node, Scene, Tag, to_bytes};
use navbake_runtime::Map;
use navbake_scenes::Triangle;

use super::grounds::{VOXEL_SIZE, WALKER};
use crate::levels::on_threads;
use crate::peers::recast::{Input, SoloMesh};
use crate::report::timed;

const MOST_ROUNDS: usize = 5;
/// No round starts after this. A long bake averages out its own disturbances.
const PATIENCE: Duration = Duration::from_secs(4);

pub struct Cost {
    pub seconds: f64,
    pub bytes: usize,
}

pub struct Bakes {
    pub ours: Cost,
    pub recast: Cost,
}

pub fn bake(triangles: &[Triangle]) -> Result<Map> {
    let mut scene = Scene::new();
    scene.add(Node::new("Level", Tag::Static, Mesh::from_triangles(triangles)));
    let walker = AgentSpec::walker("walker", WALKER.radius, WALKER.height, WALKER.step).slope(WALKER.slope);
    let options = BakeOptions::new().voxel_size(VOXEL_SIZE).agent(walker);
    Ok(Bake::new(&scene, &options).run()?.map)
}

pub fn measure(triangles: &[Triangle], input: &Input) -> Result<(Map, SoloMesh, Bakes)> {
    let start = Instant::now();
    let (mut ours, mut theirs, mut rounds) = (f64::INFINITY, f64::INFINITY, 0);
    loop {
        let (map, our_seconds) = on_threads(1, || timed(|| bake(triangles)))?;
        let (mesh, their_seconds) = timed(|| SoloMesh::build(input));
        let (map, mesh) = (map?, mesh?);
        ours = ours.min(our_seconds);
        theirs = theirs.min(their_seconds);
        rounds += 1;
        if rounds == MOST_ROUNDS || start.elapsed() > PATIENCE {
            let ours = Cost { seconds: ours, bytes: to_bytes(&map, Compression::None)?.len() };
            let recast = Cost { seconds: theirs, bytes: mesh.bytes };
            return Ok((map, mesh, Bakes { ours, recast }));
        }
    }
}
