//! The rarer forms that the glTF specification allows.

use std::fs;

use base64::Engine;
use navbake_cli::import::{ImportOptions, Level, read_level};
use serde_json::json;

use crate::builder::*;

#[test]
fn integers_may_be_decimals_and_the_last_of_two_keys_wins() {
    let text = Gltf::wall().embedded();
    for (from, to) in [
        ("\"count\": 3", "\"count\": 3.0"),
        ("\"count\": 3", "\"count\": 0.3e1"),
        ("\"mesh\": 0", "\"mesh\": -0.0"),
        ("5126", "5.126E+3"),
        ("\"mesh\": 0", "\"mesh\": 7, \"mesh\": 0"),
        ("\"nodes\"", "\"nodes\": [], \"\\u006eodes\""),
    ] {
        assert!(text.contains(from));
        assert_eq!(read(text.replace(from, to).as_bytes()).unwrap(), Gltf::wall().scene(), "{to}");
    }
    let fraction = read(text.replace("\"count\": 3", "\"count\": 3.5").as_bytes());
    assert_says(&fraction.unwrap_err().to_string(), &["3.5", "line"]);

    let mut door = Gltf::with_nodes(json!([{"mesh": 0, "extras": {"nav": "door", "open_angle": 90.0}}]));
    let expected = door.scene();
    door.json["nodes"][0]["mesh"] = json!(0.0);
    assert_eq!(door.scene(), expected);
}

#[test]
fn unknown_chunks_are_passed_over() {
    let with_length = |mut bytes: Vec<u8>| {
        let length = (bytes.len() as u32).to_le_bytes();
        bytes[8..12].copy_from_slice(&length);
        bytes
    };
    let extra = b"\x04\0\0\0XTRAdata";
    let after_binary = [&Gltf::wall().glb()[..], extra].concat();
    let mut text = Gltf::wall().embedded().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let after_json =
        [&b"glTF\x02\0\0\0...."[..], &(text.len() as u32).to_le_bytes(), b"JSON", &text, extra].concat();
    for bytes in [after_binary, after_json] {
        assert_eq!(read(&with_length(bytes)).unwrap(), Gltf::wall().scene());
    }
}

#[test]
fn a_data_uri_has_many_forms() {
    let gltf = Gltf::wall();
    let base64 = base64::engine::general_purpose::STANDARD.encode(&gltf.buffer);
    let escaped = |bytes: &[u8]| bytes.iter().map(|byte| format!("%{byte:02X}")).collect::<String>();
    for uri in [
        format!("DATA:application/gltf-buffer;BASE64,{base64}"),
        format!(" data:application/octet-stream;name=a;base64,{}\r\n{} ", &base64[..9], &base64[9..]),
        format!("data:application/gltf-buffer;base64,{}", escaped(base64.as_bytes())),
        format!("data:application/octet-stream,{}", escaped(&gltf.buffer)),
    ] {
        assert_eq!(read(gltf.text(&uri).as_bytes()).unwrap(), gltf.scene(), "{uri}");
    }
}

#[test]
fn so_has_a_path() {
    let (gltf, folder) = (Gltf::wall(), tempfile::tempdir().unwrap());
    fs::create_dir(folder.path().join("my data")).unwrap();
    fs::write(folder.path().join("my data/é.bin"), &gltf.buffer).unwrap();
    let path = folder.path().join("level.gltf");
    for uri in ["my%20data/%C3%A9.bin", "my data\\é.bin", "./absent/../my data/é.bin", " my data/é.bin\n"]
    {
        fs::write(&path, gltf.text(uri)).unwrap();
        assert_eq!(
            read_level(&path, &ImportOptions::default()).unwrap(),
            Level::Scene(gltf.scene()),
            "{uri}"
        );
    }
}

#[test]
fn extensions_that_leave_geometry_alone_may_be_required() {
    let mut gltf = Gltf::wall();
    gltf.json["extensionsRequired"] = json!([
        "GODOT_single_root",
        "KHR_audio_emitter",
        "KHR_interactivity",
        "MSFT_lod",
        "OMI_physics_joint"
    ]);
    assert_eq!(gltf.scene(), Gltf::wall().scene());
}
