//! Rules with costs and traversals, and the rule against traps.

use navbake_scenes::{Model, garden};
use serde_json::{Value, json};

use crate::folder::{Folder, point};
use crate::{assert_has, holding};

const NO_TRAPS: &str = "from = 'Spawn'\nexpect = 'no_traps'";

fn project(model: &Model, rule: &str) -> Folder {
    let folder = holding(model);
    let guard = "radius = 0.25\nheight = 1.8\nstep = 0.3\ndrop = 2.5";
    let level = format!("[[level]]\nscene = 'garden.glb'\n[[level.rule]]\n{rule}");
    folder.write("navbake.toml", format!("voxel_size = 0.1\n[agents.guard]\n{guard}\n{level}"));
    folder
}

fn failures_of(folder: &Folder, flags: &str) -> Vec<Value> {
    let outcome = folder.navbake(&format!("check --json {flags}"));
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let checks = report["levels"][0]["checks"].as_array().unwrap();
    let failures: Vec<_> =
        checks.iter().flat_map(|check| check["failures"].as_array().unwrap().clone()).collect();
    outcome.exits(i32::from(!failures.is_empty()));
    failures
}

fn failures(model: &Model, rule: &str) -> Vec<Value> {
    failures_of(&project(model, rule), "--in-memory")
}

#[track_caller]
fn only_failure(model: &Model, rule: &str) -> Value {
    let mut failures = failures(model, rule);
    assert_eq!(failures.len(), 1, "{failures:#?}");
    failures.remove(0)
}

fn without_pit_ladder() -> Model {
    let mut model = garden();
    model.remove("Ladder-navfrom.001");
    model.remove("Ladder-navto.001");
    model
}

#[test]
fn a_trap_names_the_drop_that_leads_in() {
    assert_eq!(failures(&garden(), NO_TRAPS), [] as [Value; 0]);
    let trap = only_failure(&without_pit_ladder(), NO_TRAPS);
    assert_eq!([&trap["kind"], &trap["name"]], ["trap", "drop"]);
    let [x, y, z] = point(&trap["position"]);
    assert!((15.0..18.0).contains(&x) && (y + 1.5).abs() < 0.05 && (7.5..10.5).contains(&z), "{trap}");
    assert_eq!(failures(&without_pit_ladder(), &format!("{NO_TRAPS}\nto = 'Pit'")), [] as [Value; 0]);
}

#[test]
fn a_trap_names_the_tagged_traversal_that_leads_in() {
    let trap = only_failure(&garden(), &format!("{NO_TRAPS}\nmay_use = ['ladder']"));
    assert_has(
        trap["message"].as_str().unwrap(),
        "the traversal Ladder from (13.4, 0.0, 2.5) to (14.6, 2.0, 2.5)",
    );
    assert_has(&trap["details"].to_string(), "starts on Lawn and ends on Terrace");
}

#[test]
fn a_lost_route_blames_the_forbidden_area_or_the_missing_traversal() {
    let mut flooded = garden();
    flooded.node_mut("Pond-navarea").unwrap().scale = [1.0, 1.0, 3.0];
    for rule in ["avoid = ['Pond', 'Road']", "costs = { Pond = inf, Road = inf }"] {
        let rule = format!("from = 'Spawn'\nto = 'Bench'\n{rule}");
        assert_eq!(failures(&garden(), &rule), [] as [Value; 0]);
        assert_eq!(only_failure(&flooded, &rule)["areas"], json!(["Pond"]));
    }
    let lost = only_failure(&garden(), "from = 'Spawn'\nto = 'Lookout'\nmay_use = 'drop'").to_string();
    assert_has(&lost, r#"if may_use had \"ladder\""#);
    assert_has(&lost, "a way in the other direction");
    let detour =
        only_failure(&garden(), "from = 'Spawn'\nto = 'Bench'\nmax_length = 11\ncosts = { Pond = 9 }");
    assert_eq!(detour["kind"], "too_long");
}

#[test]
fn a_leak_names_its_traversal() {
    let sealed = "from = 'Spawn'\nto = 'Lookout'\nexpect = 'sealed'";
    assert_eq!(failures(&garden(), &format!("{sealed}\nmay_use = 'drop'")), [] as [Value; 0]);
    assert_eq!(only_failure(&garden(), &format!("{sealed}\nmay_use = '*'"))["traversal"], "Ladder");
}

#[test]
fn a_misspelt_name_or_a_bad_key_never_passes() {
    let route = "from = 'Spawn'\nto = 'Bench'";
    for (key, words) in [
        ("avoid = 'Pnod'", "\"Pond\""),
        ("costs = { road = 2 }", "\"Road\""),
        ("may_use = 'lader'", "adder\""),
        ("may_use = 'jump'", "has a jump"),
    ] {
        let failure = only_failure(&garden(), &format!("{route}\n{key}"));
        assert_eq!(failure["kind"], "unknown_name");
        assert_has(failure["message"].as_str().unwrap(), words);
    }
    let refused = [
        (format!("{route}\ncosts = {{ Pond = 0 }}"), "navbake.toml:12: the cost of the area \"Pond\""),
        (format!("{route}\ncosts = ['Pond']"), "such as { Mud = 3, Lava = inf }"),
        (format!("{route}\ndrop = 2"), "[agents.NAME]"),
        (format!("{NO_TRAPS}\nmay_use = []"), "there is no trap"),
        (format!("{NO_TRAPS}\nmax_length = 3"), "remove max_length"),
    ];
    for (rule, words) in refused {
        project(&garden(), &rule).navbake("check").refuses(words);
    }
}

#[test]
fn a_changed_area_traversal_or_drop_makes_the_map_stale() {
    let folder = project(&garden(), "from = 'Spawn'\nto = 'Bench'");
    folder.navbake("bake").exits(0);
    assert_eq!(failures_of(&folder, ""), [] as [Value; 0]);
    let with = |name: &str, key: &str, value: Value| {
        let mut model = garden();
        let node = model.remove(name);
        model.add(node.extra(key, value));
        model
    };
    for (model, cause) in [
        (with("Path", "area", "Gravel".into()), "area Path changed"),
        (with("Pond-navarea", "area", "Lava".into()), "area Pond changed"),
        (with("Ladder-navto", "both_ways", true.into()), "traversal Ladder changed"),
    ] {
        folder.write("garden.glb", model.to_glb());
        assert_has(folder.navbake("check").exits(1), cause);
    }
    folder.write("garden.glb", garden().to_glb());
    let config = String::from_utf8(folder.read("navbake.toml")).unwrap();
    folder.write("navbake.toml", config.replace("drop = 2.5", "drop = 1.75"));
    assert_has(folder.navbake("check").exits(1), "drop 1.75 m");
}

#[test]
fn init_keeps_the_new_flags() {
    let folder = holding(&garden());
    let flags = "--walker guard:0.25:1.8:0.3 --drop 2 --climb 1 --jump 1.5 --navarea Terr* --area Grass:Lawn --navfrom Bench --navto Pit";
    folder.navbake(&format!("init garden.glb --voxel-size 0.1 {flags}")).exits(0);
    folder.navbake("bake").exits(0);
    folder.navbake(&format!("bake garden.glb -o flags.navmap --voxel-size 0.1 {flags}")).exits(0);
    assert!(folder.read("garden.navmap") == folder.read("flags.navmap"));
}
