//! The real binary, in a fresh directory.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const HOUSE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/house.glb");

/// The exit code, each line of standard output as JSON, and standard error. Spaces separate `words`.
pub fn navbake(folder: &Path, command: &str, file: &str, words: &str) -> (i32, Vec<Value>, String) {
    let mut process = Command::new(env!("CARGO_BIN_EXE_navbake"));
    let output = process.current_dir(folder).args([command, file]).args(words.split(' ')).output().unwrap();
    let lines = String::from_utf8(output.stdout).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    (output.status.code().unwrap(), lines, String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn assert_near(found: &Value, wanted: [f64; 3]) {
    let is_near = (0..3).all(|axis| (found[axis].as_f64().unwrap() - wanted[axis]).abs() < 0.005);
    assert!(is_near, "{found} is not {wanted:?}");
}

#[test]
fn a_script_asks_for_floors_slides_walls_and_corners() {
    let folder = TempDir::new().unwrap();
    let script = [
        json!({ "op": "floor", "at": "Spawn" }),
        json!({ "op": "floor", "at": [500, 0, 0] }),
        json!({ "op": "slide", "from": "Spawn", "to": [5.5, 9, 12] }),
        json!({ "op": "add", "id": "a", "box": { "center": [5, 1, 11], "size": [4, 3, 0.3] } }),
        json!({ "op": "slide", "from": "Spawn", "to": [5.5, 0, 10] }),
        json!({ "op": "wall", "at": [5, 0, 11.7], "within": 1 }),
        json!({ "op": "wall", "at": [5, 0, 11.7], "within": 0.1 }),
        json!({ "op": "path", "from": "Spawn", "to": "LandingSpot", "may_open": ["*"] }),
        json!({ "op": "path", "from": "Spawn", "to": "LandingSpot", "may_open": ["*"], "corners": true }),
        json!({ "op": "wall", "at": "Spawn", "within": -1 }),
    ];
    std::fs::write(folder.path().join("script"), script.map(|line| format!("{line}\n")).concat()).unwrap();
    let flags = "-o map --json --voxel-size 0.1 --walker guard:0.3:1.7:0.3";
    assert_eq!(navbake(folder.path(), "bake", HOUSE, flags).0, 0);
    let (code, answers, _) = navbake(folder.path(), "run", "map", "script");
    assert!((answers[0]["height"].as_f64().unwrap() + 0.13).abs() < 0.005 && answers[1]["height"].is_null());
    assert_near(&answers[2]["point"], [5.5, -0.13, 12.0]);
    assert_near(&answers[4]["point"], [5.5, -0.13, 11.5]);
    assert_near(&answers[5]["normal"], [0.0, 0.0, 1.0]);
    assert!((answers[5]["distance"].as_f64().unwrap() - 0.2).abs() < 0.005);
    assert!(answers[6]["distance"].is_null() && answers[6]["normal"].is_null());
    let [draped, corners] = [7, 8].map(|line| answers[line]["points"].as_array().unwrap().len());
    assert!((3..draped).contains(&corners));
    assert!(code == 2 && answers[9]["error"].as_str().unwrap().contains("0 or more"));
}

#[test]
fn a_walker_climbs_to_the_bedroom_once_the_doors_are_open() {
    let folder = TempDir::new().unwrap();
    let run = |command, file, words: &str| navbake(folder.path(), command, file, words);
    assert_eq!(
        run(
            "bake",
            HOUSE,
            "-o map --json --flyer bat:0.1 --walker guard:0.25:1.7:0.3 --slope 40 --cell-width 2"
        )
        .0,
        0
    );
    let guard = json!({ "name": "guard", "radius": 0.25, "height": 1.7, "step": 0.3, "slope": 40.0, "cell_size": 0.08 });
    let mut listed = run("info", "map", "--json").1[0]["agents"][1].clone();
    listed.as_object_mut().unwrap().retain(|key, _| !key.starts_with("main"));
    assert_eq!(listed, guard);
    let walk = |to, more| run("path", "map", &format!("--json --agent guard --from Spawn --to {to}{more}"));
    let (code, answers, _) = walk("MainBedroomSpot", " --open *");
    let points = answers[0]["points"].as_array().unwrap();
    assert_eq!(code, 0);
    assert_near(&points[0], [5.0, -0.13, 12.5]);
    assert_near(&points[points.len() - 1], [1.5, 2.7, 6.6]);
    let corners = walk("MainBedroomSpot", " --open * --corners").1;
    assert!((3..points.len()).contains(&corners[0]["points"].as_array().unwrap().len()));
    assert_eq!(walk("MainBedroomSpot", " --may-open *").1[0]["doors"].as_array().unwrap().len(), 2);
    for (code, answers, _) in [walk("MainBedroomSpot", ""), walk("VaultSpot", " --open *")] {
        assert_eq!(
            (code, &answers[0]["status"], &answers[0]["expanded"]),
            (1, &json!("unreachable"), &json!(0))
        );
    }
}

#[test]
fn bad_walkers_are_refused_with_the_reason() {
    let folder = TempDir::new().unwrap();
    for (flags, reason) in [
        ("--walker guard:0.3:1.8", "a height and a step"),
        ("--walker guard:0.3:0:0", "height must be"),
        ("--walker guard:0.3:1.8:1", "half its height"),
        ("--walker guard:0.3:1.8:NaN", "step must be"),
        ("--walker guard:0.3:1.8:0.3 --slope 91", "0 to 90"),
        ("--walker guard:0.3:1.8:0.3 --cell-width 0", "1 to 64"),
        ("--walker giant:0.3:30:0.3 --voxel-size 0.1", "height of 300 voxels"),
        ("--slope 30", "--walker"),
    ] {
        let (code, _, errors) = navbake(folder.path(), "bake", HOUSE, &format!("-o map {flags}"));
        assert!(code == 2 && errors.contains(reason), "{flags}: {errors}");
    }
}

#[test]
fn a_2d_map_answers_fields_and_paths_with_any_walker() {
    let folder = TempDir::new().unwrap();
    let field = |more: Value| {
        let at = [[0.5, 0.0, 2.5], [2.5, 0.0, 0.5], [1.5, 0.0, 1.5], [4.5, 0.0, 0.5], [3.5, 0.0, 2.5]];
        let mut request = json!({ "op": "field", "sources": [[0.5, 0, 0.5]], "at": at, "metric": "steps" });
        request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        format!("{request}\n")
    };
    let script = [
        field(json!({ "route_to": [1.5, 0, 1.5] })),
        field(json!({ "neighbours": 4, "limit": 2 })),
        field(json!({ "metric": "metres" })),
        field(json!({ "neighbours": 6 })),
        json!({ "op": "path", "from": [0.5, 0, 0.5], "to": [0.5, 0, 2.5] }).to_string(),
    ];
    std::fs::write(folder.path().join("script"), script.concat()).unwrap();
    std::fs::write(folder.path().join("a.map"), "type octile\nheight 3\nwidth 5\nmap\n..@@.\n..@@@\n....@\n")
        .unwrap();
    for flags in ["--json", "--json --walker own:0:1:0"] {
        assert_eq!(navbake(folder.path(), "bake", "a.map", flags).0, 0);
        let (code, answers, _) = navbake(folder.path(), "run", "a.navmap", "script");
        assert_eq!(answers[0]["distances"], json!([2, null, 1, null, 4]));
        assert_eq!(answers[0]["route"], json!([[0.5, 0.0, 0.5], [1.5, 0.0, 1.5]]));
        assert_eq!(
            answers[1]["readings"],
            json!(["distance", "blocked", "distance", "cut_off", "beyond_limit"])
        );
        assert!((answers[2]["distances"][4].as_f64().unwrap() - 4.414).abs() < 1e-3);
        assert!(code == 2 && answers[3]["error"].as_str().unwrap().contains("4 or 8"));
        assert_eq!(answers[4]["points"], json!([[0.5, 0.0, 0.5], [0.5, 0.0, 2.5]]));
    }
}
