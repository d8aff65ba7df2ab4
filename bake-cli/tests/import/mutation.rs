//! Damaged files give an error or a sound result, and never a panic.

use std::fs;

use fastrand::Rng;
use navbake_cli::import::{read_grid_map, read_voxel_map};
use serde_json::{Value, json};

use crate::builder::*;
use crate::corpus::data_folder;
use crate::moving_ai::{GRID, VOXELS};

/// Uses every feature that has no compressed stream.
fn rich_file() -> Gltf {
    let mut gltf = Gltf::with_nodes(json!([
        {"name": "Root", "children": [1, 2, 3, 4, 5], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]},
        {"name": "Flag-window", "mesh": 0, "skin": 0, "weights": [0.5]},
        {"name": "Front-door", "mesh": 0, "scale": [1, 1, 1], "extras": {"open_angle": 45, "open_offset": [1, 0, 0]}},
        {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": 0}}}},
        {"name": "Bone", "rotation": QUARTER_TURN},
        {"name": "Spawn", "translation": [1, 2, 3]},
    ]));
    gltf.json["scenes"] = json!([{"nodes": [0]}]);
    gltf.json["bufferViews"][0]["byteStride"] = 12.into();
    gltf.skin([4, 0], [[0.5, 0.5]; 3]);
    gltf.json["skins"][0]["inverseBindMatrices"] = gltf.floats(&[[1.0; 16]; 2]).into();
    gltf.primitive()["mode"] = 5.into();
    gltf.primitive()["indices"] = gltf.indices(&[0, 1, 2, 2, 1, 0]).into();
    let indices = json!({"bufferView": gltf.view(&[0, 2]), "componentType": U8});
    let sparse = json!({"count": 2, "indices": indices, "values": {"bufferView": 0}});
    let offsets =
        gltf.push("accessors", json!({"componentType": F32, "type": "VEC3", "count": 3, "sparse": sparse}));
    gltf.primitive()["targets"] = json!([{"POSITION": offsets}]);
    gltf.animate("Wave", 4, "rotation", &[[0.0, 1.0, 0.0, 0.0]]);
    gltf.animate("Roll", 1, "weights", &[[0.0], [1.0]]);
    gltf
}

/// Replaces one value somewhere within `value`, mostly with one that still parses.
fn mutate_json(value: &mut Value, random: &mut Rng) {
    let children: Vec<&mut Value> = match value {
        Value::Array(items) if random.u8(..20) > 0 => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(child) = random.choice(children) {
        return mutate_json(child, random);
    }
    *value = match value {
        Value::String(_) => random.choice(["SCALAR", "VEC3", "MAT4", "scale", "é-door.1", "-dör", ""]).into(),
        Value::Array(_) => json!([]),
        _ if random.u8(..4) > 0 => random.u8(..9).into(),
        _ => random
            .choice([
                json!(null),
                json!(-1),
                json!(1e308),
                json!(U16),
                json!(F32),
                json!(u32::MAX),
                json!(u64::MAX),
            ])
            .into(),
    };
}

fn mutate_bytes(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let place = random.usize(..bytes.len());
        bytes[place] = if random.bool() { random.u8(..) } else { random.digit(10) as u8 };
    }
    bytes
}

/// Returns whether the file was accepted.
fn is_read_soundly(bytes: &[u8]) -> bool {
    let Ok(scene) = read(bytes) else { return false };
    let open = scene.obstacles.iter().map(|obstacle| &obstacle.open);
    let meshes = scene.parts().map(|part| &part.triangles).chain(open);
    let poses =
        scene.obstacles.iter().flat_map(|obstacle| obstacle.position.iter().chain(&obstacle.rotation));
    let points = scene.markers.iter().flat_map(|marker| &marker.position);
    assert!(meshes.flatten().flatten().flatten().chain(poses).chain(points).all(|number| number.is_finite()));
    true
}

/// Mutations that were all refused, or all harmless, would test little.
#[track_caller]
fn assert_mixed_outcomes(tries: u64, is_accepted: impl Fn(&mut Rng) -> bool) {
    let accepted = (0..tries).filter(|&seed| is_accepted(&mut Rng::with_seed(seed))).count() as u64;
    assert!((tries / 100..tries * 99 / 100).contains(&accepted), "{accepted} of {tries} were accepted");
}

#[test]
fn mutated_documents() {
    let original = rich_file();
    assert!(is_read_soundly(&original.glb()));
    assert_mixed_outcomes(10_000, |random| {
        let mut gltf = original.clone();
        (0..random.usize(1..4)).for_each(|_| mutate_json(&mut gltf.json, random));
        is_read_soundly(&gltf.glb())
    });
}

#[test]
fn mutated_bytes() {
    let original = rich_file().glb();
    assert_mixed_outcomes(10_000, |random| is_read_soundly(&mutate_bytes(&original, random)));
}

#[test]
fn mutated_benchmark_maps() {
    assert_mixed_outcomes(2000, |random| read_voxel_map(&mutate_bytes(VOXELS.as_bytes(), random)).is_ok());
    assert_mixed_outcomes(2000, |random| {
        let map = read_grid_map(&mutate_bytes(GRID.as_bytes(), random));
        map.inspect(|map| assert_eq!(map.blocked.len(), (map.width * map.height) as usize)).is_ok()
    });
}

#[test]
#[ignore = "needs the corpus"]
fn mutated_draco_and_meshopt_streams() {
    let files = [
        "khronos/Box/glTF-Draco/Box.gltf",
        "gltf-transform/DracoSparseMesh.gltf",
        "gltf-transform/BoxMeshopt.gltf",
        "khronos/MeshoptCubeTest/glTF-Meshopt/MeshoptCubeTest.gltf",
    ];
    for path in files.map(|file| data_folder("gltf").join(file)) {
        let mut json: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let uri = json["buffers"][0]["uri"].take();
        let buffer = fs::read(path.with_file_name(uri.as_str().unwrap())).unwrap();
        assert_mixed_outcomes(2000, |random| {
            let mut gltf = Gltf { json: json.clone(), buffer: mutate_bytes(&buffer, random) };
            if random.bool() {
                mutate_json(&mut gltf.json["bufferViews"], random);
            }
            is_read_soundly(&gltf.glb())
        });
    }
}
