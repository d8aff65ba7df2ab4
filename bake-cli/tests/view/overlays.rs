//! Scripts and tracks.

use serde_json::json;

use crate::folder::{Folder, names};
use crate::{overlay, page};

#[test]
fn a_script_saves_and_restores_without_writing_files() {
    let folder = Folder::baked();
    let script = r#"{"op":"add","id":"cart","box":{"center":[2,0.5,11],"size":[1,1,1]}}
        {"op":"save","file":"shut.save"}
        {"op":"door","name":"Front","open":true}
        {"op":"remove","id":"cart"}
        {"op":"path","from":"Spawn","to":"HallSpot"}
        {"op":"restore","file":"shut.save"}
        {"op":"path","from":"Spawn","to":"HallSpot"}"#;
    folder.write("a.jsonl", script);
    let data = page(&folder, "house.navmap --script a.jsonl");
    assert_eq!([&data["routes"][0]["found"], &data["routes"][1]["found"]], [true, false]);
    assert!(names(&data["things"]).contains(&"cart"));
    assert_eq!(folder.names(), ["a.jsonl", "house.glb", "house.navmap", "page.html"]);
}

#[test]
fn a_script_can_restore_a_save_from_disk() {
    let folder = Folder::baked();
    let add = r#"{"op":"add","id":"ball","sphere":{"center":[2,0.5,11],"radius":0.5}}"#;
    folder.write("a.jsonl", [add, r#"{"op":"save","file":"a.save"}"#].join("\n"));
    folder.navbake("run house.navmap a.jsonl").exits(0);
    folder.write("b.jsonl", r#"{"op":"restore","file":"a.save"}"#);
    assert!(names(&page(&folder, "house.navmap --script b.jsonl")["things"]).contains(&"ball"));
}

#[test]
fn samples_are_grouped_by_bot_and_sorted_by_time() {
    let folder = Folder::baked();
    let samples = r#"{"bot":"b","time":2,"at":[2,1,11],"health":9}
        {"bot":"a","time":0,"at":[0,1,11]}
        {"bot":"b","time":1,"at":[1,1,11]}"#;
    folder.write("a.jsonl", samples);
    let tracks = &page(&folder, "house.navmap --tracks a.jsonl")["tracks"];
    assert_eq!([&tracks[0]["bot"], &tracks[1]["bot"]], ["a", "b"]);
    assert_eq!(tracks[1]["points"], json!([[1.0, 1.0, 11.0], [2.0, 1.0, 11.0]]));
}

#[test]
fn a_bad_line_is_named() {
    let folder = Folder::baked();
    for line in [r#"{"op":"save"}"#, "not JSON"] {
        folder.write("a.jsonl", format!("\n{line}\n"));
        folder.navbake("view house.navmap -o a.html --script a.jsonl").refuses("line 2");
        folder.navbake("view house.navmap -o a.html --tracks a.jsonl").refuses("line 2");
    }
}

#[test]
fn a_walkers_floors_and_fields_lie_on_the_solid_voxels() {
    let folder = Folder::baked();
    folder.navbake("bake house.glb -o guard.navmap --voxel-size 0.1 --walker guard:0.25:1.7:0.3").exits(0);
    // Only the bedroom's floor is in these bounds. It is at 2.7 m, and its voxels end at 2.8 m.
    let flags = "--agent guard --field MainBedroomSpot --bounds 1.3,2,6.4,1.7,4,6.8";
    let overlay = overlay(&folder, &format!("guard.navmap {flags}"));
    let item = |list: &str, index: &serde_json::Value| &overlay[list][index.as_u64().unwrap() as usize];
    for name in ["Behind closed doors", "Distance from MainBedroomSpot"] {
        let nodes = overlay["nodes"].as_array().unwrap();
        let node = nodes.iter().find(|node| node["name"].as_str().unwrap().contains(name)).expect(name);
        for primitive in item("meshes", &node["mesh"])["primitives"].as_array().unwrap() {
            let positions = item("accessors", &primitive["attributes"]["POSITION"]);
            let heights = ["min", "max"].map(|end| positions[end][1].as_f64().unwrap());
            assert!(heights.iter().all(|height| (2.79..2.85).contains(height)), "{name}: {heights:?}");
        }
    }
}
