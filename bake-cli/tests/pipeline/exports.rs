//! Levels as other tools export them, from the file to a path.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::builder::Gltf;
use crate::project::{DRONE, Project, assert_has};

/// Bakes for a drone, and returns the warnings.
fn bake(project: &Project, scene: &str, flags: &[&str]) -> Value {
    let args = ["bake", scene, "-o", "level.navmap", "--voxel-size=0.1", "--flyer=drone:0.2"];
    project.json(&[&args, flags].concat(), 0)["warnings"].take()
}

/// Whether the drone gets from A to B.
fn passes(project: &Project, flags: &[&str]) -> bool {
    let args = ["path", "level.navmap", "--from=A", "--to=B"];
    let output = project.command(&[&args, flags].concat()).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&output.stderr));
    output.status.success()
}

/// A corridor from A to B. Each node with mesh 0 is a wall across it, and the first is a collider beside it.
fn corridor(nodes: &[Value]) -> Project {
    let mut all = vec![
        json!({"name": "Side-col", "mesh": 0, "translation": [3, 0, 0]}),
        json!({"name": "Level-bounds", "mesh": 1}),
        json!({"name": "A", "translation": [0.3, 0.3, -1.5]}),
        json!({"name": "B", "translation": [0.3, 0.3, 1.5]}),
    ];
    all.extend_from_slice(nodes);
    let mut gltf = Gltf::with_nodes(all.into());
    gltf.mesh(&[[[0.1, 0.1, -2.0], [0.5, 0.5, 2.0], [0.1, 0.5, 2.0]]]);
    let project = Project::new(DRONE, &[]);
    project.write("level.glb", gltf.glb());
    project
}

#[test]
fn colliders_alone_are_a_flag_and_a_key_whose_change_makes_a_map_stale() {
    let project = corridor(&[json!({"name": "Curtain", "mesh": 0})]);
    bake(&project, "level.glb", &[]);
    assert!(!passes(&project, &[]));
    fs::remove_file(project.path("navbake.toml")).unwrap();
    project.run(&["init", "level.glb", "--voxel-size=0.1", "--colliders-only", "--collider=Side*"], 0);
    project.run(&["bake"], 0);
    assert!(passes(&project, &[]));
    project.run(&["check"], 0);
    let config = fs::read_to_string(project.path("navbake.toml")).unwrap();
    project.write("navbake.toml", config.replace("colliders_only = true", "colliders_only = false"));
    assert_has(&project.run(&["check"], 1)[0], "is stale: Curtain added");
}

#[test]
fn the_recipes_pick_unreal_s_colliders_and_the_finest_level_of_detail() {
    for (name, flags, is_open) in [
        ("UCX_Wall_01", &["--colliders-only", "--collider=U{CX,BX,SP,CP}_*"][..], false),
        ("Wall", &["--colliders-only", "--collider=U{CX,BX,SP,CP}_*"], true),
        ("Arch_LOD0", &["--ignore=*_LOD[1-9]*"], false),
        ("Arch_LOD2.001", &["--ignore=*_LOD[1-9]*"], true),
    ] {
        let project = corridor(&[json!({"name": name, "mesh": 0})]);
        bake(&project, "level.glb", flags);
        assert_eq!(passes(&project, &[]), is_open, "{name}");
    }
}

#[test]
fn a_prefab_s_door_answers_to_both_names() {
    let project =
        corridor(&[json!({"name": "Front-door", "children": [5]}), json!({"name": "Leaf-door", "mesh": 0})]);
    bake(&project, "level.glb", &[]);
    assert!(!passes(&project, &[]));
    assert!(passes(&project, &["--open=Front"]) && passes(&project, &["--open=Leaf"]));
}

#[test]
fn a_point_may_be_typed_as_reports_print_it() {
    let project = corridor(&[]);
    let rule = "[[level]]\nscene = 'level.glb'\n[[level.rule]]\nfrom = '(0.3, 0.3, -1)'\nto = '[0.3,0.3,1]'";
    project.write("navbake.toml", format!("voxel_size = 0.1\n{rule}"));
    project.run(&["check", "--in-memory"], 0);
    bake(&project, "level.glb", &["--bounds", "[(0, 0, -2), (1, 1, 2)]", "--start", "(0.3, 0.3, 1)"]);
    let path =
        |from, to| project.json(&["path", "level.navmap", "--from", from, "--to", to], 0)["points"].take();
    assert_eq!(path("(0.3,0.3,-1)", " [0.3, 0.3, 1] "), path("0.3,0.3,-1", "0.3,0.3,1"));
    project.write("script.jsonl", r#"{"op":"free","at":"(0.3, 0.3, 1.0)"}"#);
    assert_has(&project.run(&["run", "level.navmap", "script.jsonl"], 0)[0], r#""free":true"#);
    assert_has(
        &project.run(&["path", "level.navmap", "--from", "(1,2,3", "--to", "B"], 2)[1],
        "three numbers",
    );
}

#[test]
#[ignore = "needs the corpus"]
fn the_exports_of_blender_and_godot_give_the_right_maps() {
    let data = std::env::var_os("NAVBAKE_DATA").unwrap_or("../shared/data".into());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(data).join("exports");
    let listing: Value = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let files = listing["files"].as_object().unwrap();
    assert!(files.len() >= 14);
    let project = Project::new(DRONE, &[]);
    for (file, expected) in files {
        let warnings = bake(&project, folder.join(file).to_str().unwrap(), &[]);
        assert!(warnings == json!([]) || expected["or_warning"] == true, "{file}: {warnings}");
        assert_eq!(passes(&project, &[]), expected["closed"], "{file}, closed");
        assert_eq!(passes(&project, &["--open=*"]), expected["open"], "{file}, open");
        let (doors, leaf): (&[&str], _) = match file.as_str() {
            "blender-instanced-doors.glb" => (&["Front", "Leaf#2"], [1.4, 1.0, -0.8]),
            "animation-pointer.gltf" => (&["Front"], [2.0, 1.0, -2.5]),
            _ if file.starts_with("blender") => (&["Front"], [1.4, 1.0, -0.8]),
            _ => continue,
        };
        for door in doors {
            let requests =
                [json!({"op": "door", "name": door, "open": true}), json!({"op": "free", "at": leaf})];
            project.write("script.jsonl", requests.map(|request| request.to_string()).join("\n"));
            let answers = &project.run(&["run", "level.navmap", "script.jsonl"], 0)[0];
            assert!(
                answers.contains(r#""free":false"#),
                "{file}: the open leaf of {door} is not at {leaf:?}"
            );
        }
    }
}

#[test]
#[cfg(unix)]
fn the_advised_layout_works_in_a_game_s_workspace() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let page = fs::read_to_string(repository.join("docs/pipeline.md")).unwrap();
    let mut samples = page.split("```toml").filter_map(|rest| rest.split("```").next());
    let advice = samples.find(|sample| sample.contains("[workspace]")).unwrap();
    let project = Project::new(DRONE, &[]);
    fs::create_dir(project.path("tools")).unwrap();
    std::os::unix::fs::symlink(repository, project.path("tools/navbake")).unwrap();
    let loads = |advice: &str| {
        let game = "[package]\nname = 'game'\nedition = '2024'\n[lib]\npath = 'game.rs'";
        project.write("Cargo.toml", format!("{game}{advice}"));
        let mut cargo = std::process::Command::new(env!("CARGO"));
        cargo.args(["metadata", "--no-deps", "--offline", "--manifest-path"]).arg(project.path("Cargo.toml"));
        cargo.output().unwrap().status.success()
    };
    assert!(loads(advice));
    assert!(!loads(&advice.replace("exclude", "# exclude")));
}
