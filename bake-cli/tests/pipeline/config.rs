//! The config, and the commands that write and bake it.

use std::fs;

use navbake_scenes::{Model, Node};

use crate::project::{DRONE, Project, assert_has};

#[test]
fn a_mistake_gives_its_line_and_the_fix() {
    let project = Project::new(DRONE, &[]);
    for (rest, message) in [
        ("voxelsize = 0.1", ":3: unknown key \"voxelsize\"; did you mean \"voxel_size\"?"),
        ("voxel_size = '10cm'", ":3: voxel_size must be a number of metres"),
        ("voxel_size = 0,1", "write a number as 0.5"),
        ("door = ['[']", ":3: the door glob"),
        ("map = './house.glb'", ":1: the map ./house.glb would replace the scene"),
        ("[[rule]]", "a rule starts with [[level.rule]]"),
        ("[[level.rule]]\nfrom = 'a'", ":3: this rule has no goal"),
        ("[[level.rule]]\nfrom = [1, 2, 3, 4]", ":4: from must be [x, y, z]"),
        ("[[level.rule]]\nfrom = 'a'\nto = 'b'\nagent = 'x'", ":6: there is no agent \"x\""),
        ("[agents.a]\nradius = 0.1\nheight = 2", ":3: a walker needs both height and step"),
    ] {
        project.write("navbake.toml", format!("[[level]]\nscene = 'house.glb'\n{rest}\n"));
        assert_has(&project.run(&["bake"], 2)[1], message);
    }
}

#[test]
fn init_writes_a_config_that_passes_and_never_overwrites() {
    let (project, config) = (Project::new(DRONE, &[]), "sub dir/nav.toml");
    let init = [
        "init",
        "house.glb",
        "--config",
        config,
        "--flyer",
        "a \"b\":0.15",
        "--walker",
        "guard:0.25:1.8:0.3",
    ];
    assert_has(&project.run(&init, 0)[0], "navbake bake --config 'sub dir/nav.toml'");
    let text = fs::read_to_string(project.path(config)).unwrap();
    assert_has(&text, "\nvoxel_size = 0.04\n");
    project.run(&["bake", "--config", config], 0);
    assert_has(&project.run(&["check", "--config", config], 0)[0], "3 checks passed");
    project.run(&init[..4], 2);
    assert_eq!(fs::read_to_string(project.path(config)).unwrap(), text);
}

#[test]
fn a_current_map_is_left_alone_and_a_damaged_one_is_rebuilt() {
    let project = Project::new(DRONE, &[]);
    let is_written = || project.json(&["bake"], 0)["levels"][0]["written"] == true;
    assert!(is_written() && !is_written());
    let good = fs::read(project.path("house.navmap")).unwrap();
    project.write("house.navmap", &good[..good.len() / 2]);
    assert_eq!(project.failures(&[])[0]["kind"], "damaged");
    assert!(is_written() && fs::read(project.path("house.navmap")).unwrap() == good);
    assert_has(&project.run(&["bake", "--voxel-size", "0.2"], 2)[1], "need a SCENE");
}

#[test]
fn a_bad_level_does_not_stop_the_others() {
    let project = Project::new(DRONE, &[]);
    project.write("navbake.toml", "[[level]]\nscene = 'gone.glb'\n[[level]]\nscene = 'house.glb'\n");
    assert_has(&project.run(&["bake"], 2)[1], "navbake.toml:1: gone.glb");
    assert_has(&project.run(&["check"], 2)[0], "ok    house.navmap is up to date");
    project.run(&["check", "--level", "house"], 0);
}

#[test]
fn the_voxel_size_that_a_narrow_door_asks_for_does() {
    let project = Project::new(DRONE, &[]);
    let warnings = |size| {
        project
            .run(&["bake", "house.glb", "-o", "big.navmap", "--flyer", "big:0.35", "--voxel-size", size], 0)
            [1]
        .clone()
    };
    assert_has(
        &warnings("0.25"),
        "too narrow for agent \"big\" at voxel size 0.25 m; a voxel size of 0.1 m would do",
    );
    assert_eq!(warnings("0.1"), "");
}

#[test]
fn a_narrow_door_asks_for_no_size_that_another_agent_is_too_large_for() {
    let project = Project::new(DRONE, &[]);
    for command in ["info", "bake"] {
        let agents = ["--flyer", "big:0.35", "--flyer", "airship:6"];
        let [_, warnings] =
            project.run(&[&[command, "house.glb", "--voxel-size", "0.25"], &agents[..]].concat(), 0);
        assert_has(
            &warnings,
            "agent \"big\" at voxel size 0.25 m, and voxels that are sure to do are past the limits",
        );
        assert!(!warnings.contains("0.1 m would do"), "{warnings}");
    }
}

#[test]
fn a_level_in_centimetres_is_told_to_be_scaled_and_not_to_take_voxels_past_the_limits() {
    let project = Project::new(DRONE, &[]);
    project.export(&Model::from_iter([Node::cuboid("Floor", [0.0, -20.0, 0.0], [6000.0, 0.0, 6000.0])]));
    let info = ["info", "house.glb", "--walker", "guard:0.3:1.8:0.4"];
    let [_, warnings] = project.run(&info, 0);
    assert_has(&warnings, "pass --scale 0.01");
    assert_has(&warnings, "bake a part of it with --bounds");
    assert!(!warnings.contains("to 0.04"), "{warnings}");
    for advice in [["--scale", "0.01"], ["--bounds", "0,-1,0,40,5,40"]] {
        assert_eq!(project.run(&[&info[..], &advice].concat(), 0)[1], "");
    }
}

#[test]
fn naming_a_configured_scene_warns_and_gives_the_command_that_uses_the_config() {
    let project = Project::new(DRONE, &[]);
    let map = || fs::read(project.path("house.navmap")).unwrap();
    project.run(&["bake"], 0);
    let configured = map();
    let [_, warning] = project.run(&["bake", "house.glb"], 0);
    assert_has(&warning, "warning: navbake.toml was not used");
    assert_has(&warning, "house.navmap was baked without its settings; to use it, run `navbake bake`");
    let plain = map();
    assert!(plain != configured);
    assert_has(project.json(&["bake", "./house.glb"], 0)["warnings"][0].as_str().unwrap(), "was not used");

    // Another file, and the config's own settings, take nothing from it.
    assert_eq!(project.run(&["bake", "house.glb", "-o", "other.navmap"], 0)[1], "");
    assert_eq!(project.run(&["bake", "house.glb", "--voxel-size", "0.1", "--flyer", "bot:0.15"], 0)[1], "");
    assert!(map() == configured);

    project.write("navbake.toml", "[[level");
    assert_eq!(project.run(&["bake", "house.glb"], 0)[1], "");
    assert!(map() == plain);
}

#[test]
fn an_unused_config_is_found_above_the_scene_and_its_command_bakes_that_level() {
    let project = Project::new(DRONE, &[]);
    fs::create_dir_all(project.path("game/levels")).unwrap();
    fs::rename(project.path("house.glb"), project.path("game/levels/my house.glb")).unwrap();
    let levels =
        "[[level]]\nscene = 'gone.glb'\n[[level]]\nscene = 'levels/my house.glb'\nmap = 'built.navmap'";
    project.write("game/navbake.toml", levels);
    let [_, warning] = project.run(&["bake", "game/levels/my house.glb"], 0);
    assert_has(&warning, "built.navmap was not baked");
    let command = shlex::split(warning.split('`').nth(1).unwrap()).unwrap();
    project.run(&Vec::from_iter(command[1..].iter().map(String::as_str)), 0);
    assert!(project.path("game/built.navmap").exists());
}

#[test]
fn info_tells_the_tags_and_about_the_size() {
    let project = Project::new(DRONE, &[]);
    let (info, baked) = (project.json(&["info", "house.glb"], 0), project.json(&["bake", "house.glb"], 0));
    assert_eq!(info["tags"]["obstacle"], serde_json::json!(["Barrel", "Chair", "Crate"]));
    assert_eq!(info["bake"]["solid_voxels"], baked["solid_voxels"]);
    let ratio = info["bake"]["estimated_bytes"].as_f64().unwrap() / baked["bytes"].as_f64().unwrap();
    assert!((0.5..2.0).contains(&ratio), "{ratio}");
}
