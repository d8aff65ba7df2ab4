//! The command as a script written against a release uses it: flags, config keys, exit codes and JSON keys.
//!
//! NEVER CHANGE OR REMOVE A LINE OF THE FILES BESIDE THIS ONE. Only add to them. Each line of `calls.jsonl` is
//! one call, and its `answers` are the shapes of the lines that it prints. A later release may print more.

mod rare;
mod yard;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

/// Whether `found` has every key of `shape`, with a value of the type that is named there.
///
/// An array's shapes must each fit one of its elements, and a string after `=` must be matched exactly.
fn fits(shape: &Value, found: &Value) -> bool {
    match (shape, found) {
        (Value::Object(shape), Value::Object(found)) => {
            shape.iter().all(|(key, shape)| found.get(key).is_some_and(|found| fits(shape, found)))
        }
        (Value::Array(shapes), Value::Array(found)) => {
            shapes.iter().all(|shape| found.iter().any(|found| fits(shape, found)))
        }
        (Value::String(shape), Value::String(found)) => {
            shape == "text" || shape.strip_prefix('=') == Some(found)
        }
        (Value::String(shape), Value::Number(_)) => shape == "number",
        (Value::String(shape), Value::Bool(_)) => shape == "bool",
        (shape, found) => shape.is_null() && found.is_null(),
    }
}

fn call(folder: &Path, arguments: &str, input: &[Value]) -> std::process::Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_navbake"));
    command.current_dir(folder).args(arguments.split(' '));
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut script = child.stdin.take().unwrap();
    input.iter().for_each(|line| writeln!(script, "{line}").unwrap());
    drop(script);
    child.wait_with_output().unwrap()
}

#[test]
fn every_released_call_still_works() {
    let (folder, root) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let stored = ["house.navmap", "house-zstd.navmap", "house.navsave", "house.navsave.ids.json"]
        .map(|name| format!("runtime/tests/released/format_1/{name}"));
    let own = ["navbake.toml", "script.jsonl", "tracks.jsonl"]
        .map(|name| format!("bake-cli/tests/released/{name}"));
    let scenes = ["house", "workshop"].map(|name| format!("fixtures/{name}.glb"));
    for file in stored.iter().chain(&own).chain(&scenes).map(|file| root.join(file)) {
        std::fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
    }
    for line in include_str!("calls.jsonl").lines() {
        let wanted: Value = serde_json::from_str(line).unwrap();
        let list = |key| wanted[key].as_array().map_or(&[][..], Vec::as_slice);
        let arguments = wanted["call"].as_str().unwrap();
        let output = call(folder.path(), arguments, list("input"));
        assert_eq!(output.status.code().map(i64::from), wanted["exit"].as_i64(), "{arguments}: {output:?}");
        let mut lines = str::from_utf8(&output.stdout).unwrap().lines();
        for shape in list("answers") {
            let found = serde_json::from_str(lines.next().expect(arguments)).unwrap();
            assert!(fits(shape, &found), "{arguments}\nwanted {shape}\nfound {found}");
        }
    }
}

#[test]
fn a_missing_key_or_another_type_does_not_fit() {
    let shape = serde_json::json!({"status": "=found", "doors": [{"point": "number"}]});
    let fit = |text: &str| fits(&shape, &serde_json::from_str(text).unwrap());
    assert!(fit(r#"{"status": "found", "doors": [{"point": 1, "new": 2}], "new": 3}"#));
    assert!(!fit(r#"{"status": "lost", "doors": [{"point": 1}]}"#));
    assert!(!fit(r#"{"status": "found", "doors": [{"point": "1"}]}"#));
    assert!(!fit(r#"{"status": "found"}"#));
}
