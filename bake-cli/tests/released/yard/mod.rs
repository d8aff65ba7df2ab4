//! What came with format 2, called on its frozen files. Only add to the files in this folder.

use std::path::Path;

use serde_json::Value;

use crate::{call, fits};

const FILES: [&str; 9] = [
    "runtime/tests/released/format_1/house.navmap",
    "runtime/tests/released/format_2/changes.jsonl",
    "runtime/tests/released/format_2/yard.gltf",
    "runtime/tests/released/format_2/yard.navmap",
    "runtime/tests/released/format_2/yard-zstd.navmap",
    "runtime/tests/released/format_2/yard.navsave",
    "runtime/tests/released/format_2/yard.navsave.ids.json",
    "bake-cli/tests/released/yard/failing.toml",
    "bake-cli/tests/released/yard/navbake.toml",
];

#[test]
fn every_call_on_the_yard_still_works() {
    let (folder, root) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    for file in FILES.map(|file| root.join(file)) {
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
