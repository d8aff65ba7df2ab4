//! Where play starts: the tag, the flag and the key, and what the commands say of the main region.

#[allow(dead_code, reason = "the pipeline tests use the rest")]
#[path = "pipeline/project.rs"]
mod project;

use navbake_scenes::{Model, Node, garden, house};
use serde_json::{Value, json};

use crate::project::{DRONE, GUARD, Project, assert_has};

const IN_VAULT: [f32; 3] = [1.0, 0.0, 1.0];

fn house_with(node: Node) -> Model {
    let mut model = house();
    model.add(node);
    model
}

/// Bakes the house with these flags, and gives what `info` says of its one agent.
fn agent_of(project: &Project, flags: &[&str]) -> Value {
    let summary = project.json(&[&["bake", "house.glb", "--voxel-size", "0.2"], flags].concat(), 0);
    let info = project.json(&["info", "house.navmap"], 0);
    assert_eq!(summary["agents"], info["agents"]);
    info["agents"][0].clone()
}

fn reaches(project: &Project, agent: &Value, goal: &str) -> bool {
    let from = format!("--from={}", agent["main"].to_string().trim_matches(['[', ']']));
    let mut path = project.command(&["path", "house.navmap", &from, "--to", goal, "--may-open", "*"]);
    path.output().unwrap().status.success()
}

#[test]
fn the_house_is_played_in_its_rooms_and_yard_and_the_summary_says_so() {
    for agent in [DRONE, GUARD, "radius = 0.6"] {
        let project = Project::new(agent, &[]);
        let [summary, _] = project.run(&["bake"], 0);
        assert_has(&summary, "main region of bot: ");
        assert_has(&summary, "(found automatically), reaching about ");
        assert_has(&project.run(&["info", "house.navmap"], 0)[0], "main regions (1)\n  bot: ");
        let agent = &project.json(&["info", "house.navmap"], 0)["agents"][0];
        assert!(reaches(&project, agent, "Spawn"), "{agent}");
        assert!((-0.16..4.5).contains(&agent["main"][1].as_f64().unwrap()), "{agent}");
        assert!(agent["main_floor_share"].as_f64().unwrap() > 0.6, "{agent}");
    }
}

#[test]
fn a_suffix_a_property_a_glob_and_the_flag_all_move_the_start() {
    let project = Project::new(DRONE, &[]);
    let plain = || Node::marker("Thief", IN_VAULT);
    for (node, flags, marker) in [
        (Node::marker("Thief-navstart.001", IN_VAULT), &[][..], json!("Thief")),
        (plain().extra("nav", "start"), &[], json!("Thief")),
        (plain(), &["--navstart", "Th*"], json!("Thief")),
        (Node::marker("Thief-marker", IN_VAULT), &["--navstart", "Th*"], json!("Thief")),
        (plain(), &["--start", "Thief"], json!("Thief")),
        (Node::marker("Owner-navstart", [5.0, 1.0, 12.0]), &["--start", "1,0,1"], Value::Null),
    ] {
        project.export(&house_with(node));
        let agent = agent_of(&project, flags);
        assert_eq!(agent["main_marker"], marker);
        assert!(reaches(&project, &agent, "VaultSpot"), "{flags:?}: {agent}");
    }
}

#[test]
fn a_start_that_cannot_be_used_is_named() {
    let project = Project::new(DRONE, &[]);
    assert_has(&project.run(&["bake", "house.glb", "--start", "Spwan"], 2)[1], "--start is \"Spwan\"");
    let [_, warnings] = project.run(&["bake", "house.glb", "--voxel-size", "0.2", "--start", "-90,1,1"], 0);
    assert_has(&warnings, "fits nowhere near the start at -90.00,1.00,1.00");
}

#[test]
fn a_map_is_stale_when_its_start_has_changed() {
    let project = Project::new(DRONE, &[]);
    let mut before = "automatic".to_owned();
    project.run(&["bake"], 0);
    for (key, after) in
        [("start = [1, 1, 1]", "[1.0, 1.0, 1.0]"), ("navstart = ['Spawn']", "\"Spawn\""), ("", "automatic")]
    {
        let level = format!("[agents.bot]\n{DRONE}\n[[level]]\nscene = 'house.glb'\n{key}");
        project.write("navbake.toml", format!("voxel_size = 0.1\n{level}"));
        assert_eq!(
            project.failures(&[])[0]["settings"],
            json!([format!("start changed from {before} to {after}")])
        );
        project.run(&["bake"], 0);
        project.run(&["check"], 0);
        before = after.to_owned();
    }
}

#[test]
fn a_rule_with_no_start_begins_in_the_main_region() {
    let project = Project::new(GUARD, &[]);
    let level = "[[level]]\nscene = 'house.glb'\n[[level.rule]]\nexpect = 'no_traps'";
    project.write("navbake.toml", format!("voxel_size = 0.1\n[agents.guard]\n{GUARD}\ndrop = 2.5\n{level}"));
    let mut model = garden();
    project.export(&model);
    project.run(&["check", "--in-memory"], 0);
    model.remove("Ladder-navfrom.001");
    model.remove("Ladder-navto.001");
    project.export(&model);
    let failures = project.failures(&["--in-memory"]);
    assert_has(failures[0]["message"].as_str().unwrap(), "no way back to the main region");
}

#[test]
fn the_garden_is_played_on_its_lawn_at_every_voxel_size() {
    let project = Project::new(GUARD, &[]);
    project.export(&garden());
    for size in [None, Some("0.03"), Some("0.05"), Some("0.08"), Some("0.1"), Some("0.2")] {
        let mut bake = vec!["bake", "house.glb", "--walker", "guard:0.3:1.8:0.4"];
        bake.extend(size.iter().flat_map(|size| ["--voxel-size", size]));
        let agent = &project.json(&bake, 0)["agents"][0];
        assert!(reaches(&project, agent, "Spawn"), "{size:?}: {agent}");
        assert!(agent["main_floor_share"].as_f64().unwrap() > 0.75, "{size:?}: {agent}");
    }
}

#[test]
fn a_map_of_format_1_gets_a_guess() {
    let project = Project::new(DRONE, &[]);
    project.write("house.navmap", include_bytes!("../../runtime/tests/released/format_1/house.navmap"));
    assert_has(&project.run(&["info", "house.navmap"], 0)[0], "(a guess; the map stores none)");
    let info = project.json(&["info", "house.navmap"], 0);
    let map = navbake_runtime::Map::open(project.path("house.navmap")).unwrap();
    let world = navbake_runtime::World::new(&map);
    for (agent, listed) in map.agents().zip(info["agents"].as_array().unwrap()) {
        assert_eq!((map.main_point(agent.id), &listed["main_source"]), (None, &json!("guessed")));
        assert!(world.is_free(agent.id, serde_json::from_value(listed["main"].clone()).unwrap()));
    }
}

#[test]
fn the_summary_says_when_the_main_region_reaches_no_room() {
    let project = Project::new(DRONE, &[]);
    let summary = |start: &str| {
        let [summary, _] = project.run(&["bake", "house.glb", "--voxel-size", "0.2", "--start", start], 0);
        summary
    };
    assert!(!summary("Spawn").contains("none of"));
    let mut model = house();
    model.add(Node::cuboid("Island", [-9.0, -0.2, 0.0], [-5.0, 0.0, 4.0]));
    project.export(&model);
    let flags = ["bake", "house.glb", "--voxel-size", "0.2", "--walker", "man:0.3:1.8:0.4", "--start=-7,0,2"];
    assert_has(&project.run(&flags, 0)[0], "; it reaches none of the level's ");
}
