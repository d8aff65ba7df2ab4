//! Scripts and tracks.

use glam::DVec3;
use serde::Deserialize;
use serde_json::{Value, json};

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

#[test]
fn a_scripts_bots_are_played_where_run_has_them() {
    let folder = Folder::baked();
    let mut script = vec![
        json!({"op": "door", "name": "*", "open": true}),
        json!({"op": "bot", "id": "a", "at": "Spawn", "target": "KitchenSpot", "radius": 0.4}),
        json!({"op": "bot", "id": "b", "at": "KitchenSpot", "target": "Spawn"}),
    ];
    script.extend(vec![json!({"op": "tick", "seconds": 0.05}); 200]);
    script.push(json!({"op": "remove", "id": "b"}));
    folder.write("a.jsonl", script.iter().map(|line| format!("{line}\n")).collect::<String>());
    folder.write("b.jsonl", r#"{"bot":"recorded","time":0,"at":[0,1,11]}"#);
    let tracks = &page(&folder, "house.navmap --script a.jsonl --tracks b.jsonl")["tracks"];
    assert_eq!([&tracks[0]["bot"], &tracks[1]["bot"], &tracks[2]["bot"]], ["a", "b", "recorded"]);
    assert_eq!(tracks[0]["radius"], 0.4);
    assert_eq!([&tracks[0]["vanishes"], &tracks[1]["vanishes"]], [false, true]);

    let output = folder.command("run house.navmap a.jsonl").output().unwrap().stdout;
    let answers: Vec<Value> = serde_json::Deserializer::from_slice(&output).into_iter().flatten().collect();
    for bot in 0..2 {
        let times = Vec::<f64>::deserialize(&tracks[bot]["times"]).unwrap();
        let points = Vec::<[f64; 3]>::deserialize(&tracks[bot]["points"]).unwrap();
        assert!(times.len() < 120, "straight stretches need no samples");
        for answer in &answers[3..203] {
            let time = answer["time"].as_f64().unwrap();
            let next = times.partition_point(|&sample| sample < time);
            let share = (time - times[next - 1]) / (times[next] - times[next - 1]);
            let played = DVec3::from(points[next - 1]).lerp(points[next].into(), share);
            let real = DVec3::from(<[f64; 3]>::deserialize(&answer["bots"][bot]["at"]).unwrap());
            assert!(played.abs_diff_eq(real, 0.0021), "{played} {real}");
        }
    }
}
