//! `navbake info`, and the command line as a whole.

use navbake_scenes::Node;
use serde_json::{Value, json};

use crate::folder::{Folder, names, point};

#[test]
fn help_and_version_succeed_and_bad_usage_does_not() {
    let folder = Folder::new();
    for command in ["bake", "info", "path", "run"] {
        assert!(folder.navbake("--help").exits(0).contains(command));
        assert!(folder.navbake(&format!("{command} --help")).exits(0).contains("Usage"));
    }
    assert!(folder.navbake("--version").exits(0).contains(env!("CARGO_PKG_VERSION")));
    folder.navbake("").refuses("Usage");
    folder.navbake("bakke").refuses("bake");
}

#[test]
fn a_scene_gives_its_triangles_bounds_and_area() {
    let folder = Folder::new();
    folder.write_scene("box.glb", [Node::cuboid("Box-ignore", [-1.0, 0.0, 0.0], [1.0, 1.0, 3.0])]);
    let info = folder.navbake("info box.glb --json").json(0);
    assert_eq!((&info["triangles"], info["surface_area"].as_f64()), (&json!(12), Some(22.0)));
    assert_eq!(
        [point(&info["bounds"]["min"]), point(&info["bounds"]["max"])],
        [[-1.0, 0.0, 0.0], [1.0, 1.0, 3.0]]
    );
    assert!(folder.navbake("info box.glb").exits(0).contains("12"));
    folder.write_scene("empty.glb", []);
    assert_eq!(folder.navbake("info empty.glb --json").json(0).get("bounds"), Some(&Value::Null));
}

#[test]
fn a_map_gives_its_agents_doors_markers_sectors_and_links() {
    let folder = Folder::baked();
    let info = folder.navbake("info house.navmap --json").json(0);
    assert_eq!((&info["format_version"], &info["voxel_size"]), (&json!(2), &json!(0.1)));
    assert_eq!(names(&info["agents"]), ["drone"]);
    assert!(names(&info["doors"]).contains(&"Front") && names(&info["markers"]).contains(&"Spawn"));
    let (sectors, links) = (names(&info["sectors"]), info["links"].as_array().unwrap());
    let vault = &info["sectors"][sectors.iter().position(|&name| name == "Vault").unwrap()];
    assert!((8.0..14.5).contains(&vault["volume"].as_f64().unwrap()), "{vault}");
    for link in links {
        let sides: [String; 2] = serde_json::from_value(link["sectors"].clone()).unwrap();
        assert!(sides[0] != sides[1] && sides.iter().all(|side| sectors.contains(&side.as_str())), "{link}");
    }
    let kitchen = links.iter().find(|link| link["door"] == "KitchenDoor").unwrap();
    assert!((point(&kitchen["position"])[2] - 5.55).abs() < 0.2, "{kitchen}");
    assert!(links.iter().any(|link| link.get("door") == Some(&Value::Null)));
    assert!(folder.navbake("info house.navmap").exits(0).contains("KitchenDoor"));
}

#[test]
fn every_command_refuses_a_map_that_is_missing_damaged_or_foreign() {
    let folder = Folder::baked();
    let mut bytes = folder.read("house.navmap");
    folder.write("short.navmap", &bytes[..bytes.len() / 2]);
    folder.write("foreign.navmap", folder.read("house.glb"));
    folder.write("empty.navmap", "");
    bytes[5000] ^= 1;
    folder.write("flipped.navmap", bytes);
    for map in ["missing", "short", "foreign", "empty", "flipped"].map(|name| format!("{name}.navmap")) {
        for command in
            [format!("info {map}"), format!("path {map} --from 0,0,0 --to 1,1,1"), format!("run {map} -")]
        {
            folder.navbake(&command).refuses(&map);
        }
    }
}
