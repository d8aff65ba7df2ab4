//! The fuzzers' targets from fixed seeds: damaged input is refused or used, with no panic and no hang.
//!
//! `NAVBAKE_SEED_FACTOR=50` tries fifty times as many. `fuzz/` runs the same harness under libFuzzer.

mod harness;

use std::fs;
use std::path::Path;

use fastrand::Rng;
use harness::borrowed::*;
use harness::{Arguments, BenchmarkMaps, Maps, OldMaps, Saves, Scenes, Scripts, Target};
use seeds::{Outcomes, for_seeds};
use serde_json::Value;

/// Mutations that were all refused, or all harmless, would test little.
#[track_caller]
fn survives<T: Target>(tries: u32, seed: impl Fn(&mut Rng) -> Vec<u8>) {
    let mut accepted = Outcomes::default();
    for_seeds(tries.into(), |rng| {
        let mut input = seed(rng);
        (0..rng.u8(1..4)).for_each(|_| T::mutate(&mut input, rng));
        accepted.note(T::run(&input));
    });
    accepted.assert_both(tries / 25);
}

#[test]
fn damaged_maps() {
    survives::<Maps>(1500, Maps::seed);
}

#[test]
fn damaged_maps_of_format_1() {
    survives::<OldMaps>(600, OldMaps::seed);
}

#[test]
fn damaged_saves() {
    survives::<Saves>(600, Saves::seed);
}

#[test]
fn damaged_scenes() {
    survives::<Scenes>(10_000, Scenes::seed);
}

#[test]
fn damaged_benchmark_maps() {
    survives::<BenchmarkMaps>(4000, BenchmarkMaps::seed);
}

#[test]
fn damaged_scripts() {
    survives::<Scripts>(1500, Scripts::seed);
}

#[test]
fn hostile_arguments() {
    for_seeds(500, |rng| assert!(Arguments::run(&Arguments::seed(rng))));
}

#[test]
fn scenes_and_benchmark_maps_are_sound_before_the_damage() {
    for_seeds(50, |rng| {
        assert!(Scenes::run(&Scenes::seed(rng)) && BenchmarkMaps::run(&BenchmarkMaps::seed(rng)))
    });
}

#[test]
#[ignore = "needs the corpus"]
fn damaged_draco_and_meshopt_streams_of_real_encoders() {
    let files = [
        "khronos/Box/glTF-Draco/Box.gltf",
        "gltf-transform/DracoSparseMesh.gltf",
        "gltf-transform/BoxMeshopt.gltf",
        "khronos/MeshoptCubeTest/glTF-Meshopt/MeshoptCubeTest.gltf",
    ];
    let data = std::env::var_os("NAVBAKE_DATA").unwrap_or("../shared/data".into());
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(data);
    for path in files.map(|file| data.join("gltf").join(file)) {
        let mut json: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let uri = json["buffers"][0]["uri"].take();
        let buffer = fs::read(path.with_file_name(uri.as_str().unwrap())).unwrap();
        survives::<Scenes>(2000, |rng| {
            let mut gltf = builder::Gltf { json: json.clone(), buffer: buffer.clone() };
            gltf.buffer[rng.usize(..buffer.len())] = rng.u8(..);
            gltf.glb()
        });
    }
}
