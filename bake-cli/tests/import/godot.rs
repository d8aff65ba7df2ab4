//! Godot's name suffixes, alone and with ours.

use navbake_cli::scene::{ObstacleKind, Scene};
use serde_json::json;

use crate::builder::*;

/// Two leaves with a gap between them, which their hull fills.
fn scene_named(name: &str) -> Scene {
    let mut gltf = Gltf::with_nodes(json!([{"name": name, "mesh": 1}]));
    gltf.mesh(&[LEAF, moved(LEAF, [3.0, 0.0, 0.0])]);
    gltf.scene()
}

fn spellings(word: &str) -> Vec<String> {
    let endings = ["-?", "_?", "$?", "-?.001", "_?_002", "-?2", "-? ", ".?", "$? (old)"];
    let both_cases = [word.to_owned(), word.to_uppercase()];
    both_cases
        .iter()
        .flat_map(|word| endings.map(|ending| format!("Thing{}", ending.replace('?', word))))
        .collect()
}

#[test]
fn each_suffix_counts_in_each_spelling() {
    // The area of the static geometry, and the number of props.
    let meanings = [
        (&["noimp", "navmesh", "occonly"][..], (0.0, 0)),
        (&["col", "colonly", "occ", "vehicle", "wheel"], (2.0, 0)),
        (&["convcol", "convcolonly"], (7.0, 0)),
        (&["rigid"], (0.0, 1)),
    ];
    for (words, expected) in meanings {
        for name in words.iter().flat_map(|word| spellings(word)) {
            let scene = scene_named(&name);
            assert!(scene.warnings.is_empty(), "{name}: {:?}", scene.warnings);
            let statics = Scene { statics: scene.statics, ..Scene::default() };
            assert_eq!((solid_area(&statics), scene.obstacles.len()), expected, "{name}");
        }
    }
    for name in ["noimp", "Thingnoimp", "Thing noimp", "Thing-noimport", "Thing-noimp-old", "Protocol"] {
        assert_eq!(names(&scene_named(name).statics), [name]);
    }
}

#[test]
fn suffixes_combine_with_ours_in_either_order() {
    for (word, area) in
        [("col", 2.0), ("colonly", 2.0), ("convcol", 7.0), ("convcolonly", 7.0), ("rigid", 7.0)]
    {
        for pattern in
            ["Front-door-?", "Front-door_?.001", "Front-DOOR$?_001", "Front-?-door", "Front_?-door.001"]
        {
            let name = pattern.replace('?', word);
            let scene = scene_named(&name);
            assert_eq!(obstacle_names(&scene), ["Front"], "{name}");
            assert_eq!((scene.obstacles[0].kind, solid_area(&scene)), (ObstacleKind::Door, area), "{name}");
        }
    }
    assert_eq!(scene_named("Front-col-door").obstacles[0].alias.as_deref(), Some("Front-col"));
    assert_eq!(obstacle_names(&scene_named("Front-door-occ")), ["Front"]);
    assert_eq!(obstacle_names(&scene_named("Water_wheel-obstacle")), ["Water_wheel"]);
    assert_one_warning(&scene_named("Front-dor-col"), &["did you mean", "-door"]);
}

#[test]
fn what_is_not_imported_takes_its_children_along_but_can_be_a_volume() {
    let scene = scene_of(json!([
        {"name": "Guides-noimp", "children": [1, 2, 3, 4]},
        {"name": "Ruler", "mesh": 0},
        {"name": "Note"},
        {"name": "Old-door", "mesh": 0},
        {"name": "Hall-sector", "mesh": 0},
        {"name": "Mud-noimp-navarea", "mesh": 0},
        {"name": "Den-sector-noimp", "mesh": 0},
        {"name": "Ground-navmesh", "mesh": 0, "children": [8]},
        {"name": "Rock", "mesh": 0},
    ]));
    assert_eq!((names(&scene.statics), names(&scene.sectors)), (vec!["Rock"], vec!["Den", "Hall"]));
    assert_eq!(scene.areas[0].area, "Mud");
    assert!(scene.obstacles.is_empty() && scene.markers.is_empty());
    assert_one_warning(&scene, &["Old-door", "left out"]);
}

#[test]
fn a_mesh_s_name_can_make_a_collider_and_the_root_s_name_means_nothing() {
    let mut gltf =
        Gltf::with_nodes(json!([{"name": "Level-noimp", "children": [1]}, {"name": "Arch", "mesh": 1}]));
    gltf.mesh(&[LEAF, moved(LEAF, [3.0, 0.0, 0.0])]);
    gltf.json["meshes"][1]["name"] = "Arch-convcol".into();
    gltf.json["extensionsUsed"] = json!(["GODOT_single_root"]);
    let scene = gltf.scene();
    assert_eq!((names(&scene.statics), solid_area(&scene)), (vec!["Arch"], 7.0));
}

#[test]
fn a_door_and_its_collider_side_by_side_are_one_door() {
    let mut gltf = Gltf::with_nodes(json!([
        {"name": "Front-door", "mesh": 0},
        {"name": "Front-door-colonly", "mesh": 0, "translation": [0, 0, 1]},
    ]));
    gltf.animate("Lift", 0, "translation", &[[0.0; 3], [0.0, 3.0, 0.0]]);
    let scene = gltf.scene();
    assert_eq!(obstacle_names(&scene), ["Front"]);
    assert_eq!(scene.obstacles[0].open, [moved(LEAF, [0.0, 3.0, 0.0]), moved(LEAF, [0.0, 3.0, 1.0])]);
}
