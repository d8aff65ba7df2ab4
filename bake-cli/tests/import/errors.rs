//! Each refusal names the file, the node and the cause.

use std::fs;

use navbake_cli::import::{ImportOptions, Problem, read_level};
use serde_json::{Value, json};

use crate::builder::*;

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";

/// Writes `files` to a new folder, and returns why the first is refused.
#[track_caller]
fn refusal(files: &[(&str, &[u8])]) -> String {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    read_level(&folder.path().join(files[0].0), &ImportOptions::default()).unwrap_err().to_string()
}

#[test]
fn other_files_are_recognised() {
    let cases: [(&str, &[u8], &[&str]); 13] = [
        ("level.glb", LFS_POINTER, &["git lfs pull"]),
        ("level.3dmap", LFS_POINTER, &["git lfs pull"]),
        ("level.glb", b"", &["empty"]),
        ("level.FBX", b"anything", &["FBX", "export it as glTF"]),
        ("level.glb", b"Kaydara FBX Binary  \0", &["FBX"]),
        ("level.obj", b"anything", &["OBJ"]),
        ("level.gltf", b"# cube\nv 0 0 0\n", &["OBJ"]),
        ("level.blend", b"anything", &["Blender file"]),
        ("level.navmap", b"anything", &["baked map"]),
        ("level.glb", b"\x89PNG", &["not a glTF file"]),
        ("package.json", b"{\"name\": 1}", &["not a glTF file"]),
        ("level.gltf", b"{\n\"nodes\": [\n<<<<<<< HEAD", &["JSON is not valid", "line 3"]),
        ("level.gltf", br#"{"nodes": {}, "asset": {"version": "1.0"}}"#, &["needs glTF 1.0"]),
    ];
    for (name, bytes, phrases) in cases {
        assert_says(&refusal(&[(name, bytes)]), &[&[name], phrases].concat());
    }
}

#[test]
fn a_missing_file_or_a_folder_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().join("absent.glb"), folder.path().to_owned()] {
        let error = read_level(&path, &ImportOptions::default()).unwrap_err();
        assert!(matches!(error.problem, Problem::Unreadable(_)), "{error}");
        assert_eq!(error.file, Some(path));
    }
}

#[test]
fn a_bad_buffer_file_is_named() {
    let with_uri = |uri| refusal(&[("level.gltf", Gltf::wall().text(uri).as_bytes())]);
    assert_says(&with_uri("walls.bin"), &["level.gltf", "Wall", "walls.bin is missing", "copy it"]);
    assert_says(&with_uri("caf%E9.bin"), &["caf%E9.bin", "UTF-8"]);
    assert_says(&with_uri("assets://walls.bin"), &["not a relative path"]);
    assert_says(&with_uri("data:;base64,???"), &["base64 of buffer 0"]);

    let text = Gltf::wall().text("walls.bin");
    let with_bytes = |bytes| refusal(&[("level.gltf", text.as_bytes()), ("walls.bin", bytes)]);
    assert_says(&with_bytes(LFS_POINTER), &["walls.bin", "git lfs pull"]);
    assert_says(&with_bytes(b"short"), &["walls.bin", "has 5 bytes", "expects 36"]);
}

#[test]
fn every_truncation_of_a_glb_is_refused() {
    let bytes = Gltf::wall().glb();
    for length in 0..bytes.len() {
        assert!(read(&bytes[..length]).is_err(), "{length} bytes");
    }
}

#[test]
fn newer_versions_and_unknown_required_extensions_are_refused() {
    let mut gltf = Gltf::wall();
    gltf.json["asset"]["version"] = "2.1".into();
    gltf.json["extensionsUsed"] = json!(["ACME_displacement"]);
    assert_eq!(gltf.scene(), Gltf::wall().scene());
    gltf.json["extensionsRequired"] = json!(["ACME_displacement"]);
    gltf.assert_refused(&["ACME_displacement"]);
    gltf.json["asset"]["minVersion"] = "2.1".into();
    gltf.assert_refused(&["needs glTF 2.1"]);
}

#[test]
fn a_fault_in_a_mesh_blames_its_node() {
    let cases: [(&str, &str, Value, &str); 13] = [
        ("/nodes/0", "mesh", json!(9), "mesh 9 does not exist"),
        ("/nodes/0", "skin", json!(9), "skin 9 does not exist"),
        ("/nodes/0", "children", json!([9]), "child node 9 does not exist"),
        ("/nodes/0", "scale", json!([1e300, 1, 1]), "too large"),
        ("/meshes/0/primitives/0", "mode", json!(9), "unknown mode"),
        ("/meshes/0/primitives/0/attributes", "POSITION", json!(9), "accessor 9 does not exist"),
        ("/accessors/0", "count", json!(6), "accessor 0 (POSITION) runs past the end of buffer view 0"),
        ("/accessors/0", "byteOffset", json!(u64::MAX), "runs past the end"),
        ("/accessors/0", "type", json!("VEC2"), "3 components"),
        ("/accessors/0", "componentType", json!(1), "unknown component type"),
        ("/accessors/0", "bufferView", json!(null), "hold no data"),
        ("/bufferViews/0", "byteLength", json!(40), "past the end of buffer 0"),
        ("/bufferViews/0", "byteStride", json!(4), "a stride of 4"),
    ];
    for (object, key, value, cause) in cases {
        let mut gltf = Gltf::wall();
        gltf.json.pointer_mut(object).unwrap()[key] = value;
        gltf.assert_refused(&["node \"Wall\"", cause]);
    }
}

#[test]
fn bad_vertices_and_indices_are_refused() {
    for number in [f32::NAN, f32::INFINITY] {
        let mut gltf = Gltf::with_nodes(json!([{"mesh": 0}, {"mesh": 1}]));
        gltf.mesh(&[moved(LEAF, [0.0, number, 0.0])]);
        gltf.assert_refused(&["node 1:", "NaN"]);
    }
    let mut gltf = Gltf::wall();
    gltf.primitive()["indices"] = gltf.indices(&[0, 1, 3]).into();
    gltf.assert_refused(&["Wall", "vertex index 3 is out of range for 3 vertices"]);
    gltf.primitive()["indices"] = gltf.floats(&[[0.0], [1.0], [2.0]]).into();
    gltf.assert_refused(&["Wall", "not unsigned integers"]);
    gltf.primitive()["indices"] = gltf.accessor(&[0, 1, 2], I8, "SCALAR", 3).into();
    gltf.assert_refused(&["Wall", "not unsigned integers"]);
}

#[test]
fn bad_sparse_indices_are_refused() {
    for indices in [[0, 3], [1, 0], [1, 1]] {
        let mut gltf = Gltf::wall();
        let indices = json!({"bufferView": gltf.view(&indices), "componentType": U8});
        gltf.json["accessors"][0]["sparse"] =
            json!({"count": 2, "indices": indices, "values": {"bufferView": 0}});
        gltf.assert_refused(&["Wall", "sparse indices"]);
    }
}

#[test]
fn arrays_that_do_not_fit_together_are_refused() {
    let mut morphed = Gltf::wall();
    morphed.primitive()["targets"] = json!([{"POSITION": morphed.floats(&[[0.0; 3]; 2])}]);
    morphed.assert_refused(&["Wall", "covers 2 of 3 vertices"]);

    let mut instanced = Gltf::wall();
    let attributes = json!({"TRANSLATION": 0, "SCALE": instanced.floats(&[[1.0; 3]])});
    instanced.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    instanced.assert_refused(&["Wall", "differ in length"]);

    let mut skinned = Gltf::with_nodes(json!([{"name": "Flag", "mesh": 0, "skin": 0}, {}]));
    skinned.skin([1, 9], [[0.5, 0.5]; 3]);
    skinned.assert_refused(&["Flag", "joint node 9 does not exist"]);
    skinned.json["skins"][0]["joints"] = json!([1]);
    skinned.assert_refused(&["Flag", "joint 1 does not exist"]);
}

#[test]
fn damaged_compressed_data_is_refused() {
    let mut draco = Gltf::wall();
    draco.primitive()["extensions"] =
        json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}});
    draco.assert_refused(&["Wall", "Draco data cannot be decoded"]);

    let mut meshopt = Gltf::wall();
    let stream = json!({"buffer": 0, "byteLength": 36, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"});
    meshopt.json["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": stream});
    meshopt.assert_refused(&["Wall", "meshopt data of buffer view 0 cannot be decoded"]);
}

#[test]
fn nodes_that_form_no_tree_are_refused() {
    let cycle = json!([{"name": "Leaf"}, {"name": "Loop", "children": [0, 1]}]);
    Gltf::with_nodes(cycle).assert_refused(&["Loop", "cycle"]);
    let two_parents = json!([{"children": [2]}, {"children": [2]}, {"name": "Shared"}]);
    Gltf::with_nodes(two_parents).assert_refused(&["Shared", "more than once"]);
    let mut gltf = Gltf::wall();
    gltf.json["scenes"] = json!([{"nodes": [9]}]);
    gltf.assert_refused(&["root node 9 does not exist"]);
}

#[test]
fn bad_options_are_refused() {
    for scale in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let error = Gltf::wall().read_with(&ImportOptions { scale, ..ImportOptions::default() }).unwrap_err();
        assert!(matches!(error.problem, Problem::Scale(_)), "{error}");
    }
    let options = ImportOptions { door: vec!["Door[".into()], ..ImportOptions::default() };
    assert_says(&Gltf::wall().read_with(&options).unwrap_err().to_string(), &["door glob \"Door[\""]);
}
