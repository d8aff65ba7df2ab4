//! What the command first shows of real levels.

use std::process::Command;

use navbake_runtime::{Map, World};
use serde_json::Value;

use crate::data;

fn navbake(folder: &tempfile::TempDir, arguments: &[&str]) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_navbake"));
    let output = command.current_dir(folder).args(arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// What is wrong with the first cut of a level's plan and page.
fn faults(file: &str, flags: &[&str]) -> Vec<String> {
    let (folder, scene) = (tempfile::tempdir().unwrap(), data::path(&format!("levels/{file}")));
    navbake(&folder, &[&["bake", scene.to_str().unwrap(), "-o", "a.navmap"], flags].concat());
    let map = Map::from_bytes(std::fs::read(folder.path().join("a.navmap")).unwrap()).unwrap();
    let (world, [x, y, z]) = (World::new(&map), map.main_point(Default::default()).unwrap());
    let is_outdoors = map.sector_info(world.sector_at([x, y, z]).unwrap()).unwrap().outdoors;
    let mut faults = Vec::new();
    for output in ["a.png", "a.html"] {
        let view = navbake(&folder, &["view", "a.navmap", "-o", output]);
        let [cut, cube] = ["height", "voxel_size"].map(|key| view[key].as_f64().unwrap() as f32);
        // The point hovers 1.2 m over its floor, or two voxels. Outdoors, a page may start over the hills.
        let is_over_floor = cut > y - 1.2_f32.max(2.0 * cube) - cube;
        let is_near = cut < y + 2.5 + 2.0 * cube || output == "a.html" && is_outdoors;
        let mut between =
            (0..).map(|step| y + step as f32 * map.voxel_size()).take_while(|&at| at < cut - cube);
        let is_in_sight = between.all(|at| world.is_free(Default::default(), [x, at, z]));
        if !(is_over_floor && is_near && is_in_sight) {
            faults.push(format!("{file} {flags:?}: {output} is cut at {cut}, and play is at {y}"));
        }
    }
    faults
}

#[test]
#[ignore = "needs the corpus"]
fn the_first_cut_shows_the_storey_of_the_main_point() {
    let (expected, mut all) = (data::json("levels/expected.json"), Vec::new());
    for (file, facts) in expected["files"].as_object().unwrap() {
        let scale = facts["metres_per_unit_assumed"].as_f64().unwrap_or(1.0);
        all.extend(faults(file, &["--scale", &scale.to_string()]));
    }
    for voxel_size in ["0.2", "0.25"] {
        all.extend(faults("zdm2.glb", &["--voxel-size", voxel_size]));
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
#[ignore = "needs the corpus"]
fn the_bottom_of_the_box_around_zdm2_is_no_storey() {
    let folder = tempfile::tempdir().unwrap();
    navbake(&folder, &["bake", data::path("levels/zdm2.glb").to_str().unwrap(), "-o", "a.navmap"]);
    navbake(&folder, &["view", "a.navmap", "-o", "a.html"]);
    let page = std::fs::read_to_string(folder.path().join("a.html")).unwrap();
    let (_, rest) = page.split_once(r#"id="data">"#).unwrap();
    let data: Value = serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
    assert!(data["storeys"][0].as_f64().unwrap() > -7.5, "{}", data["storeys"]);
}
