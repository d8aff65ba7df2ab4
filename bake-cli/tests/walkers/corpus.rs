//! Outside data, in the folder that `NAVBAKE_DATA` names. Run with `--ignored`.

use std::path::{Path, PathBuf};

use navbake_cli::bake::{AgentSpec, BakeOptions, Progress, bake};
use navbake_cli::import::{ImportOptions, Level, read_level};
use navbake_runtime::{AgentId, Field, FieldRequest, Metric, Search, Status, World};
use rayon::prelude::*;

use crate::oracle::assert_clear;
use crate::paths::points;
use crate::scenes::trip;

fn data(file: &str) -> PathBuf {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data");
    std::env::var_os("NAVBAKE_DATA").map_or(beside, PathBuf::from).join(file)
}

#[test]
#[ignore = "needs the outside data"]
fn fields_in_metres_match_every_listed_optimum() {
    for name in ["den520d", "brc202d", "16room_000", "maze512-8-0"] {
        let level = read_level(&data(&format!("grids/{name}.map")), &ImportOptions::default()).unwrap();
        let world = World::new(&bake(&level, &BakeOptions::default(), &Progress::hidden()).unwrap().map);
        let queries = std::fs::read_to_string(data(&format!("grids/{name}.map.scen"))).unwrap();
        let queries: Vec<_> = queries.lines().skip(1).filter(|line| !line.is_empty()).collect();
        assert!(queries.len() > 500);
        queries.par_iter().for_each_init(Field::new, |field, line| {
            let numbers: Vec<f32> =
                line.split_whitespace().skip(4).map(|word| word.parse().unwrap()).collect();
            let ([from, to], optimum) =
                ([0, 2].map(|at| [numbers[at] + 0.5, 0.0, numbers[at + 1] + 0.5]), numbers[4]);
            field
                .run(
                    &world,
                    &FieldRequest::new(AgentId::default(), Metric::Metres).limit(optimum + 1.0),
                    &[from],
                )
                .unwrap();
            let reading = field.at(&world, to);
            assert!(
                reading.distance().is_some_and(|ours| (ours - optimum).abs() <= 0.01),
                "{line}: {reading:?}"
            );
        });
    }
}

#[test]
#[ignore = "needs the outside data"]
fn a_walker_gets_upstairs_in_the_duplex_only_with_the_doors_open() {
    let rooms: serde_json::Value =
        std::fs::read_to_string(data("levels/duplex.rooms.json")).unwrap().parse().unwrap();
    let door =
        rooms["doors"].as_array().unwrap().iter().map(|door| door["node_name"].as_str().unwrap().into());
    let level =
        read_level(&data("levels/duplex.glb"), &ImportOptions { door: door.collect(), ..Default::default() })
            .unwrap();
    let agent = AgentSpec::walker("walker", 0.2, 1.7, 0.25);
    let options = BakeOptions::new().voxel_size(0.05).agent(agent.clone());
    let map = bake(&level, &options, &Progress::hidden()).unwrap().map;
    let (mut world, mut search, walk) =
        (World::new(&map), Search::new(), trip([7.29, 0.02, 13.2], [6.53, 3.12, 3.27]));
    assert_eq!(search.run(&world, &walk), Status::Unreachable);
    map.obstacles().for_each(|door| world.open(door.id).unwrap());
    assert_eq!(search.run(&world, &walk), Status::Found);
    let Level::Scene(scene) = level else { panic!("the duplex is a scene") };
    let triangles: Vec<_> = scene.statics.into_iter().flat_map(|part| part.triangles).collect();
    assert_clear(&points(&search), &triangles, &agent);
}
