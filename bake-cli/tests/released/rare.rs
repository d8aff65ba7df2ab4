//! Keys and kinds that only an unusual level brings out. Only add to this file.

use std::fs;
use std::path::Path;

use navbake_scenes::{Model, Node};
use serde_json::{Value, json};

use crate::{call, fits};

fn assert_answers(folder: &Path, arguments: &str, exit: i32, shape: &Value) {
    let output = call(folder, arguments, &[]);
    assert_eq!(output.status.code(), Some(exit), "{arguments}: {output:?}");
    let found = serde_json::from_slice(&output.stdout).unwrap();
    assert!(fits(shape, &found), "{arguments}\nwanted {shape}\nfound {found}");
}

fn with_failure(failure: &Value) -> Value {
    json!({"levels": [{"checks": [{"failures": [failure]}]}]})
}

#[test]
fn over_fifty_traps_have_a_total() {
    let mut model = Model::from_iter([
        Node::cuboid("Quay", [0.0, -0.2, 0.0], [160.0, 0.0, 2.0]),
        Node::marker("Spawn", [1.0, 0.0, 1.0]),
    ]);
    for (number, x) in (0..52u8).map(|number| (number, 3.0 * f32::from(number))) {
        model.extend([
            Node::cuboid(format!("Raft{number}"), [x, -0.2, 4.0], [x + 2.0, 0.0, 6.0]),
            Node::marker(format!("Slide{number}-navfrom"), [x + 1.0, 0.0, 1.0]),
            Node::marker(format!("Slide{number}-navto"), [x + 1.0, 0.0, 5.0]),
        ]);
    }
    let folder = tempfile::tempdir().unwrap();
    let config = "voxel_size = 0.2\nagents.guard = { radius = 0.25, height = 1.8, step = 0.3 }\n\
                  [[level]]\nscene = 'quay.glb'\nrule = [{ from = 'Spawn', expect = 'no_traps' }]";
    fs::write(folder.path().join("navbake.toml"), config).unwrap();
    fs::write(folder.path().join("quay.glb"), model.to_glb()).unwrap();
    let shape = with_failure(&json!({"kind": "=trap", "message": "text", "total": "number"}));
    assert_answers(folder.path(), "check --in-memory --json", 1, &shape);
}

#[test]
fn a_room_with_another_name_is_renamed() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["Study", "Office"] {
        let model = Model::from_iter([
            Node::cuboid("Floor", [0.0, -0.2, 0.0], [4.0, 0.0, 4.0]),
            Node::cuboid(format!("{name}-sector"), [0.0; 3], [4.0, 2.5, 4.0]),
        ]);
        fs::write(folder.path().join(format!("{name}.glb")), model.to_glb()).unwrap();
        assert_answers(folder.path(), &format!("bake {name}.glb --json"), 0, &json!({"map": "text"}));
    }
    let shape = json!({"differences": [{"kind": "=room_renamed", "names": ["=Office"]}]});
    assert_answers(folder.path(), "diff Study.navmap Office.navmap --json", 1, &shape);
}

#[test]
fn a_level_that_cannot_be_checked_fails_with_an_error() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("navbake.toml"), "[[level]]\nscene = 'missing.glb'").unwrap();
    let shape = with_failure(&json!({"kind": "=error", "message": "text", "details": []}));
    assert_answers(folder.path(), "check --json", 2, &shape);
}
