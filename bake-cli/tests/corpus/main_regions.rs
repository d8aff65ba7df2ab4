//! The main regions of real levels, as they are and with their faces spoilt.

use navbake_cli::bake::{AgentSpec, BakeOptions, Progress, bake};
use navbake_cli::import::{ImportOptions, Level};
use navbake_cli::scene::Triangle;
use navbake_runtime::{Map, PathRequest, World};

use crate::data;

/// Where a level is played. These are model-labelled, from floor plans and markers.
struct Label {
    file: &'static str,
    /// On the floor, in metres. The main region must hold one of them: the duplex has two flats.
    played: &'static [[f32; 3]],
    /// The main point must lie in this box, which leaves out the roofs and the surroundings.
    within: [[f32; 3]; 2],
    /// The height of the level's people, in metres.
    stature: f32,
}

const LABELS: [Label; 9] = [
    Label {
        file: "dive-level.glb",
        played: &[[-50.0, -4.6, -10.0]],
        within: [[-60.0, -7.4, -36.0], [47.0, 2.0, 52.0]],
        stature: 1.8,
    },
    Label {
        file: "dungeon-warkarma.glb",
        played: &[[21.0, -2.0, -63.0]],
        within: [[-20.0, -4.0, -90.0], [31.0, 1.0, -22.0]],
        stature: 1.8,
    },
    Label {
        file: "duplex.glb",
        played: &[[2.8, 0.02, 15.0], [6.0, 0.02, 2.8]],
        within: [[0.4, 0.0, 0.4], [8.4, 5.0, 17.4]],
        stature: 1.8,
    },
    Label {
        file: "godot-living-room.glb",
        played: &[[1.1, 1.0, 1.5]],
        within: [[-5.0, 0.0, -2.5], [5.0, 3.0, 12.0]],
        stature: 1.8,
    },
    Label {
        file: "littlest-tokyo.glb",
        played: &[[-300.0, -200.0, 0.0]],
        within: [[-360.0, -205.0, -302.0], [186.0, -150.0, 251.0]],
        stature: 36.0,
    },
    Label {
        file: "recast-nav_test.glb",
        played: &[[-3.0, 0.27, 1.5]],
        within: [[-5.8, -0.3, -9.3], [5.4, 2.0, 6.3]],
        stature: 0.4,
    },
    Label {
        file: "red-city.glb",
        played: &[[681.0, -93.7, 102.8]],
        within: [[-1000.0, -171.0, -2100.0], [2450.0, 60.0, 2100.0]],
        stature: 10.0,
    },
    Label {
        file: "truck-town/town_model.gltf",
        played: &[[-30.0, 0.0, -70.0]],
        within: [[-111.0, -5.0, -111.0], [111.0, 15.0, 111.0]],
        stature: 1.8,
    },
    Label {
        file: "zdm2.glb",
        played: &[[-1.0, -2.0, 15.0]],
        within: [[-30.0, -7.5, -27.0], [40.0, 5.0, 27.0]],
        stature: 1.8,
    },
];

/// A change to every triangle, and what it does to a point.
struct Spoiling {
    name: &'static str,
    triangles: fn(Triangle) -> Vec<Triangle>,
    point: fn([f32; 3]) -> [f32; 3],
}

fn mirrored([x, y, z]: [f32; 3]) -> [f32; 3] {
    [-x, y, z]
}

const AS_IT_IS: Spoiling =
    Spoiling { name: "as it is", triangles: |triangle| vec![triangle], point: |point| point };
const SPOILINGS: [Spoiling; 4] = [
    Spoiling { name: "flipped", triangles: |[a, b, c]| vec![[a, c, b]], ..AS_IT_IS },
    Spoiling { name: "double-sided", triangles: |[a, b, c]| vec![[a, b, c], [a, c, b]], ..AS_IT_IS },
    Spoiling { name: "mirrored", triangles: |[a, b, c]| vec![[a, c, b].map(mirrored)], point: mirrored },
    Spoiling {
        name: "flipped at random",
        triangles: |[a, b, c]| {
            let is_flipped = xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&[a, b, c])).is_multiple_of(2);
            vec![if is_flipped { [a, c, b] } else { [a, b, c] }]
        },
        ..AS_IT_IS
    },
];

/// The level in metres, and its listed voxel size.
fn load(label: &Label, spoiling: &Spoiling) -> (Level, f64) {
    let facts = &data::json("levels/expected.json")["files"][label.file];
    let scale = facts["metres_per_unit_assumed"].as_f64().unwrap_or(1.0);
    let mut level =
        data::level(&format!("levels/{}", label.file), &ImportOptions { scale, ..Default::default() });
    let Level::Scene(scene) = &mut level else { panic!("the levels are glTF scenes") };
    for part in &mut scene.statics {
        part.triangles = part.triangles.iter().copied().flat_map(spoiling.triangles).collect();
    }
    for marker in &mut scene.markers {
        marker.position = (spoiling.point)(marker.position);
    }
    (level, facts["suggested_voxel_size_units"].as_f64().unwrap() * scale)
}

fn faults(label: &Label, spoiling: &Spoiling, map: &Map) -> Vec<String> {
    let (world, mut faults) = (World::new(map), Vec::new());
    for agent in map.agents() {
        let main = map.main_point(agent.id).unwrap();
        let reaches = |&[x, y, z]: &[f32; 3]| {
            let above = (spoiling.point)([x, y + label.stature / 2.0, z]);
            let played = world.nearest_free(agent.id, above, label.stature + 4.0 * map.voxel_size());
            played.is_some_and(|played| world.is_reachable(&PathRequest::new(agent.id, main, played)))
        };
        let (at, [min, max]) = ((spoiling.point)(main), label.within);
        let is_within = (0..3).all(|axis| (min[axis]..=max[axis]).contains(&at[axis]));
        if !world.is_free(agent.id, main) || !is_within || !label.played.iter().any(reaches) {
            faults.push(format!(
                "{}, {}, at {} m: {} plays at {at:?}",
                label.file,
                spoiling.name,
                map.voxel_size(),
                agent.name
            ));
        }
    }
    faults
}

/// Bakes each level in each way, with the options for its listed voxel size and its people.
fn try_all(spoilings: &[Spoiling], options: impl Fn(f64, f32) -> BakeOptions) {
    let mut all = Vec::new();
    for label in &LABELS {
        for spoiling in spoilings {
            let (level, voxel_size) = load(label, spoiling);
            let baked = bake(&level, &options(voxel_size, label.stature), &Progress::hidden()).unwrap();
            all.extend(faults(label, spoiling, &baked.map));
        }
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

fn with_agents(voxel_size: f64, stature: f32) -> BakeOptions {
    let walker = AgentSpec::walker("walker", stature / 7.0, stature, stature / 4.0);
    BakeOptions::new().voxel_size(voxel_size).agent(AgentSpec::flyer("flyer", stature / 9.0)).agent(walker)
}

#[test]
#[ignore = "needs the corpus"]
fn the_main_region_is_the_played_one_by_default() {
    try_all(&[AS_IT_IS], |_, _| BakeOptions::new());
}

#[test]
#[ignore = "needs the corpus"]
fn the_main_region_is_the_played_one_at_the_listed_voxel_sizes() {
    try_all(&[AS_IT_IS], with_agents);
}

#[test]
#[ignore = "needs the corpus"]
fn the_main_region_is_the_played_one_whichever_way_the_faces_point() {
    try_all(&SPOILINGS, with_agents);
}
