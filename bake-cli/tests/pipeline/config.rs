//! The config, and the commands that write and bake it.

use std::fs;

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
    let warnings =
        |size| project.run(&["bake", "house.glb", "--flyer", "big:0.35", "--voxel-size", size], 0)[1].clone();
    assert_has(
        &warnings("0.25"),
        "too narrow for agent \"big\" at voxel size 0.25 m; a voxel size of 0.1 m would do",
    );
    assert_eq!(warnings("0.1"), "");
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
