//! Other people's files, from the folder named by `NAVBAKE_DATA`.

use std::fs;
use std::path::{Path, PathBuf};

use navbake_cli::import::{ImportOptions, Level, Problem, read_level};
use navbake_cli::scene::Measure;
use serde_json::Value;

pub fn data_folder(name: &str) -> PathBuf {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let data = std::env::var_os("NAVBAKE_DATA").unwrap_or("../shared/data".into());
    let folder = workspace.join(data).join(name);
    assert!(folder.is_dir(), "{} is missing; set NAVBAKE_DATA to the corpus", folder.display());
    folder
}

fn assert_matches(file: &str, found: Measure, expected: &Value) {
    assert_eq!(Some(found.triangles), expected["triangles"].as_u64(), "triangles of {file}");
    let area = expected["surface_area"].as_f64().unwrap();
    assert!((found.surface_area - area).abs() <= area * 1e-5, "area of {file}: {found:?}, not {area}");
    let Some(bounds) = found.bounds else {
        return assert!(expected["bbox"].is_null(), "bounds of {file}");
    };
    let size = bounds.as_flattened().iter().fold(0.0, |size, number| number.abs().max(size));
    for (corner, key) in bounds.iter().zip(["min", "max"]) {
        let expected: [f32; 3] = serde_json::from_value(expected["bbox"][key].clone()).unwrap();
        let is_close = corner.iter().zip(expected).all(|(a, b)| (a - b).abs() <= size * 1e-5);
        assert!(is_close, "{key} of {file}: {corner:?}, not {expected:?}");
    }
}

/// Returns how many files were checked.
fn check_folder(name: &str) -> usize {
    let folder = data_folder(name);
    let listing: Value = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let files = listing["files"].as_object().unwrap();
    for (file, expected) in files {
        let level = read_level(&folder.join(file), &ImportOptions::default());
        if file.ends_with("Compatibility_04.gltf") {
            assert_eq!(level.unwrap_err().problem, Problem::Version("2.1".into()));
        } else if file.ends_with("Compatibility_05.gltf") {
            assert!(matches!(level.unwrap_err().problem, Problem::RequiredExtension(_)));
        } else {
            let Level::Scene(scene) = level.unwrap_or_else(|error| panic!("{error}")) else {
                panic!("{file} is no scene")
            };
            assert_matches(file, scene.measure(), expected);
            let false_alarm = scene.warnings.iter().find(|warning| !warning.contains("scenes"));
            assert_eq!(false_alarm, None, "{file}");
        }
    }
    files.len()
}

fn read_all(folder: &str, extension: &str) -> Vec<Level> {
    let paths = fs::read_dir(data_folder(folder)).unwrap().map(|entry| entry.unwrap().path());
    let maps = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    maps.map(|path| read_level(&path, &ImportOptions::default()).unwrap()).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_way_to_store_geometry_measures_as_expected() {
    assert!(check_folder("gltf") >= 116);
}

#[test]
#[ignore = "needs the corpus"]
fn real_levels_measure_as_expected() {
    assert!(check_folder("levels") >= 9);
}

#[test]
#[ignore = "needs the corpus"]
fn benchmark_maps_are_read() {
    let (voxels, grids) = (read_all("warframe", "3dmap"), read_all("grids", "map"));
    assert_eq!((voxels.len(), grids.len()), (6, 4));
    assert!(voxels.iter().all(|level| matches!(level, Level::Voxels(map) if !map.blocked.is_empty())));
    for level in grids {
        let Level::Grid(map) = level else { panic!("not a grid") };
        assert_eq!(map.blocked.len(), (map.width * map.height) as usize);
    }
}
