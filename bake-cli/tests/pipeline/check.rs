//! What `check` finds, and whom it blames.

use navbake_formats::Compression;
use navbake_runtime::Map;
use navbake_runtime::internals::tables_of;
use navbake_scenes::{Model, Node, house};

use crate::project::{DRONE, GUARD, Project, TO_KITCHEN, assert_has, blocked_kitchen};

const IN_MEMORY: &[&str] = &["--in-memory"];

#[test]
fn a_map_is_missing_then_current_then_stale() {
    let project = Project::new(DRONE, &[]);
    assert_eq!(project.failures(&[])[0]["kind"], "missing");
    assert!(!project.path("house.navmap").exists());
    project.run(&["bake"], 0);
    project.export(&house().nodes().iter().rev().cloned().collect());
    project.run(&["check"], 0);
    let mut model = house();
    model.move_to("Sofa", [7.3, 0.0, 3.0]);
    model.remove("Bath");
    model.add(Node::cuboid("Box", [8.0, 0.0, 6.0], [8.3, 0.3, 6.3]));
    project.export(&model);
    assert_eq!(
        project.failures(&[])[0]["message"],
        "house.navmap is stale: Bath removed, Box added, Sofa moved"
    );
}

#[test]
fn a_map_of_format_1_is_stale_only_if_it_has_walkers() {
    for (agent, exit_code) in [(DRONE, 0), (GUARD, 1)] {
        let project = Project::new(agent, &[]);
        project.run(&["bake"], 0);
        // The same nodes and settings, under the old version.
        let mut tables = tables_of(&Map::open(project.path("house.navmap")).unwrap()).clone();
        tables.grid.facets = Default::default();
        let mut file = std::io::Cursor::new(Vec::new());
        tables.write(Compression::None, &mut file).unwrap();
        drop(tables);
        let mut bytes = file.into_inner();
        bytes[8] = 1;
        crate::frame::reseal(&mut bytes);
        project.write("house.navmap", bytes);
        let [report, _] = project.run(&["check"], exit_code);
        assert_eq!(report.contains("is stale: its walkers are of format 1"), exit_code == 1, "{report}");
        project.run(&["bake"], 0);
        project.run(&["check"], 0);
    }
}

#[test]
fn nofloor_is_a_flag_and_a_key_and_makes_a_map_stale() {
    let project = Project::new(GUARD, &[]);
    let info = project.json(&["info", "house.glb", "--nofloor", "Sofa"], 0);
    assert_eq!(info["tags"]["nofloor"], serde_json::json!(["Sofa"]));
    project.run(&["bake"], 0);
    let config = std::fs::read_to_string(project.path("navbake.toml")).unwrap();
    project.write("navbake.toml", format!("nofloor = 'Sofa'\n{config}"));
    assert_has(&project.failures(&[])[0]["message"].to_string(), "stale: Sofa");
    project.run(&["bake"], 0);
    let flags = "bake house.glb -o full.navmap --voxel-size 0.1 --walker bot:0.25:1.8:0.3 --nofloor Sofa";
    project.run(&Vec::from_iter(flags.split(' ')), 0);
    let [rebaked, full] =
        ["house.navmap", "full.navmap"].map(|name| std::fs::read(project.path(name)).unwrap());
    assert!(rebaked == full);
}

#[test]
fn the_fridge_is_blamed_and_not_the_wall() {
    for agent in [DRONE, GUARD] {
        let project = Project::new(agent, &[TO_KITCHEN]);
        project.run(&["check", "--in-memory"], 0);
        project.export(&blocked_kitchen());
        let failure = &project.failures(IN_MEMORY)[0];
        assert_eq!(failure["blockers"][0]["name"], "Fridge", "{failure}");
        assert_has(&failure["candidates"].to_string(), "name");
    }
}

#[test]
fn only_the_closed_doors_in_the_way_are_named() {
    let project = Project::new(
        DRONE,
        &[&format!("{TO_KITCHEN}\nclose = 'KitchenDoor'"), "from = 'Spawn'\nto = 'Kitchen'"],
    );
    let failures = project.failures(IN_MEMORY);
    let names = |index: usize| {
        Vec::from_iter(failures[index]["blockers"].as_array().unwrap().iter().map(|one| &one["name"]))
    };
    assert_eq!(names(0), ["KitchenDoor"]);
    assert_eq!(names(1), ["Front", "KitchenDoor"]);
}

/// A box of a room with a slit 0.55 m wide, which takes up four whole voxels.
fn slit() -> Model {
    Model::from_iter([
        Node::cuboid("Bounds-bounds", [0.0; 3], [6.0, 2.0, 3.0]),
        Node::cuboid("Left", [2.95, -1.0, -1.0], [3.05, 3.0, 1.05]),
        Node::cuboid("Right", [2.95, -1.0, 1.55], [3.05, 3.0, 5.0]),
    ])
}

#[test]
fn the_largest_radius_passes_and_a_larger_one_does_not() {
    let with_radius = |radius: f64| {
        let project = Project::new(&format!("radius = {radius}"), &["from = [1, 1, 1]\nto = [5, 1, 1]"]);
        project.export(&slit());
        project
    };
    let largest = with_radius(0.5).failures(IN_MEMORY)[0]["largest_radius"].as_f64().unwrap();
    with_radius(largest).run(&["check", "--in-memory"], 0);
    with_radius(largest + 0.01).run(&["check", "--in-memory"], 1);
}

#[test]
fn a_walker_that_starts_on_a_table_is_told_so() {
    let project = Project::new(GUARD, &["from = [0, 1.5, 0]\nto = [3, 0, 0]"]);
    let floor = Node::cuboid("Floor", [-5.0, -0.2, -5.0], [5.0, 0.0, 5.0]);
    project.export(&Model::from_iter([floor, Node::cuboid("Table", [-1.0, 0.7, -1.0], [1.0, 0.8, 1.0])]));
    assert_has(&project.failures(IN_MEMORY)[0]["details"].to_string(), "the start is on Table");
}

#[test]
fn a_leak_is_placed_at_the_open_window() {
    let project = Project::new(
        DRONE,
        &["from = 'Spawn'\nto = 'KitchenSpot'\nexpect = 'sealed'\nopen = 'KitchenWindow'"],
    );
    let failure = &project.failures(IN_MEMORY)[0];
    assert_eq!(failure["door"], "KitchenWindow");
    assert!((failure["position"][2].as_f64().unwrap() - 7.9).abs() < 0.3, "{failure}");
    assert!(failure["path"].as_array().unwrap().len() >= 2);
}

#[test]
fn every_failure_is_reported() {
    let rules = [
        &format!("{TO_KITCHEN}\nmax_length = 5"),
        "max_bytes = 100",
        "from = 'Spawn'\nto_every = 'sector'\nopen = '*'",
        "from = 'Spwan'\nto = [0, 900, 0]",
        "from = 'Spawn'\nto = 'HallSpot'\nopen = 'Frnt'",
    ];
    let failures = Project::new(DRONE, &rules).failures(IN_MEMORY);
    let kinds = Vec::from_iter(failures.iter().map(|failure| &failure["kind"]));
    assert_eq!(
        kinds,
        ["too_long", "too_large", "unreachable", "unknown_name", "out_of_bounds", "unknown_name"]
    );
    assert_eq!(failures[2]["goals"][0], "Vault");
}

#[test]
fn a_buried_marker_fails_even_a_sealed_rule_but_one_on_the_floor_does_not() {
    let project = Project::new(DRONE, &["from = 'Spawn'\nto = 'KitchenSpot'\nexpect = 'sealed'"]);
    let mut model = house();
    for (at, node) in [([2.95, 1.0, 2.6], "Fridge"), ([9.0, 0.35, 11.0], "Crate")] {
        model.move_to("KitchenSpot", at);
        project.export(&model);
        assert_eq!(project.failures(IN_MEMORY)[0]["node"], node);
    }
    model.move_to("KitchenSpot", [2.0, 0.0, 4.0]);
    project.export(&model);
    project.run(&["check", "--in-memory"], 0);
}

#[test]
fn cells_too_wide_for_a_door_are_warned_of() {
    let warnings = |width: &str| {
        let [_, warnings] = Project::new(&format!("{GUARD}\ncell_width = {width}"), &[]).run(&["bake"], 0);
        warnings
    };
    let wide = warnings("8");
    assert_has(&wide, "too narrow for the fields of agent \"bot\" at cell width 8");
    let advice = wide.split("a cell width of ").nth(1).and_then(|rest| rest.split(' ').next()).unwrap();
    assert!(!warnings(advice).contains("too narrow"));
}

#[test]
fn the_fixtures_keep_their_rules() {
    let config = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/navbake.toml");
    let [out, warnings] = Project::new(DRONE, &[]).run(&["check", "--in-memory", "--config", config], 0);
    assert_has(&out, "12 checks passed in 3 levels");
    assert_eq!(warnings, "");
}
