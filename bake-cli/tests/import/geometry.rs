//! The ways to store and place triangles.

use std::fs;

use navbake_cli::import::{ImportOptions, Level, read_level};
use navbake_cli::scene::{Measure, Triangle};
use serde_json::json;

use crate::builder::*;

#[track_caller]
fn triangles(gltf: &Gltf) -> Vec<Triangle> {
    gltf.scene().statics.into_iter().flat_map(|part| part.triangles).collect()
}

#[test]
fn every_container_gives_the_same_scene() {
    let gltf = Gltf::wall();
    assert_eq!(triangles(&gltf), [LEAF]);
    assert_eq!(read(gltf.embedded().as_bytes()).unwrap(), gltf.scene());
    let from_windows = format!("\u{feff}{}", gltf.embedded().replace('\n', "\r\n"));
    assert_eq!(read(from_windows.as_bytes()).unwrap(), gltf.scene());

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Level ♥.GLTF");
    fs::write(folder.path().join("café 100%.bin"), &gltf.buffer).unwrap();
    for uri in ["caf%C3%A9%20100%25.bin", "./café 100%.bin"] {
        fs::write(&path, gltf.text(uri)).unwrap();
        assert_eq!(read_level(&path, &ImportOptions::default()).unwrap(), Level::Scene(gltf.scene()));
    }
}

#[test]
fn a_nested_mirrored_node_equals_its_flattened_copy() {
    let nested = scene_of(json!([
        {"children": [1], "translation": [10, 0, 0], "rotation": [0, 1, 0, 0]},
        {"children": [2], "matrix": [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 3, 0, 1]},
        {"name": "Wall", "mesh": 0, "scale": [1, -1, 1]},
    ]));
    let mut flat = Gltf::with_nodes(json!([{"name": "Wall", "mesh": 1}]));
    flat.mesh(&[[[10.0, 3.0, 0.0], [10.0, 1.0, 0.0], [8.0, 3.0, 0.0]]]);
    assert_eq!(nested, flat.scene());
}

#[test]
fn instances_equal_their_flattened_copy() {
    // Enough for several tasks, whose ends fall within a copy.
    let offsets: Vec<_> = (0..3000).map(|copy| [copy as f32, 0.0, 0.0]).collect();
    let mesh = [0.0, 1.0, 2.0].map(|z| moved(LEAF, [0.0, 0.0, z]));
    let mut instanced = Gltf::with_nodes(json!([{"name": "Fence", "mesh": 1, "translation": [0, 5, 0]}]));
    instanced.mesh(&mesh);
    let attributes = json!({"TRANSLATION": instanced.floats(&offsets)});
    instanced.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});

    let mut flat = Gltf::with_nodes(json!([{"name": "Fence", "mesh": 1}]));
    flat.mesh(&Vec::from_iter(offsets.iter().flat_map(|&[x, ..]| mesh.map(|t| moved(t, [x, 5.0, 0.0])))));
    assert_eq!(instanced.scene(), flat.scene());
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| instanced.scene()), flat.scene());
    }
}

#[test]
fn instances_turn_and_mirror() {
    let mut gltf = Gltf::wall();
    let attributes =
        json!({"ROTATION": gltf.floats(&[QUARTER_TURN]), "SCALE": gltf.floats(&[[-3.0, 1.0, 1.0]])});
    gltf.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    assert_near(&triangles(&gltf), &[[LEAF[0], LEAF[2], [0.0, 0.0, 3.0]]]);
}

#[test]
fn transforms_are_rounded_once() {
    let scene = scene_of(json!([
        {"children": [1], "translation": [-6_000_000.0, 0, 0]},
        {"mesh": 0, "translation": [6_000_000.125, 0, 0]},
    ]));
    assert_eq!(scene.statics[0].triangles, [moved(LEAF, [0.125, 0.0, 0.0])]);
}

#[test]
fn scale_applies_to_meshes_and_markers() {
    let gltf = Gltf::with_nodes(json!([{"mesh": 0}, {"name": "Spawn", "translation": [100, 200, 300]}]));
    let scene = gltf.read_with(&ImportOptions { scale: 0.01, ..ImportOptions::default() }).unwrap();
    assert_eq!(scene.statics[0].triangles, [[[0.0; 3], [0.01, 0.0, 0.0], [0.0, 0.02, 0.0]]]);
    assert_eq!(scene.markers[0].position, [1.0, 2.0, 3.0]);
}

#[test]
fn strips_and_fans_are_triangles_but_points_and_lines_are_not() {
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let mut gltf = Gltf::wall();
    gltf.primitive()["attributes"]["POSITION"] = gltf.floats(&[a, b, c, d]).into();
    gltf.primitive()["mode"] = 5.into();
    assert_eq!(triangles(&gltf), [[a, b, c], [b, d, c]]);
    gltf.primitive()["mode"] = 6.into();
    gltf.primitive()["indices"] = gltf.indices(&[0, 1, 3, 2]).into();
    assert_eq!(triangles(&gltf), [[b, d, a], [d, c, a]]);
    for mode in 0..4 {
        gltf.primitive()["mode"] = mode.into();
        assert_eq!(gltf.scene().measure(), Measure::default());
    }
}

#[test]
fn quantized_and_interleaved_positions_are_read() {
    let mut gltf = Gltf::wall();
    let vertices: [i16; 12] = [0, 0, 0, 99, 32767, 0, 0, 99, 0, -32768, 0, 99];
    let positions = gltf.accessor(&vertices.map(i16::to_le_bytes).concat(), I16, "VEC3", 3);
    gltf.json["bufferViews"][positions]["byteStride"] = 8.into();
    gltf.primitive()["attributes"]["POSITION"] = positions.into();
    assert_eq!(triangles(&gltf), [[[0.0; 3], [32767.0, 0.0, 0.0], [0.0, -32768.0, 0.0]]]);
    gltf.json["accessors"][positions]["normalized"] = true.into();
    assert_eq!(triangles(&gltf), [[[0.0; 3], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]]]);
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut gltf = Gltf::wall();
    gltf.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": gltf.view(&[2]), "componentType": U8},
        "values": {"bufferView": gltf.view(&float_bytes(&[7.0, 8.0, 9.0]))},
    });
    assert_eq!(triangles(&gltf), [[LEAF[0], LEAF[1], [7.0, 8.0, 9.0]]]);
    gltf.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(triangles(&gltf), [[[0.0; 3], [0.0; 3], [7.0, 8.0, 9.0]]]);
}

#[test]
fn meshopt_indices_are_decoded_without_the_fallback_buffer() {
    let mut gltf = Gltf::wall();
    // An index sequence: its header, the zigzag steps +2, -1 and -1, and its tail.
    let stream = [0xd1, 8, 2, 2, 0, 0, 0, 0];
    let indices = gltf.accessor(&stream, U16, "SCALAR", 3);
    let mut compressed = gltf.json["bufferViews"][indices].take();
    (compressed["mode"], compressed["count"], compressed["byteStride"]) =
        ("INDICES".into(), 3.into(), 2.into());
    gltf.json["bufferViews"][indices] =
        json!({"buffer": 1, "byteLength": 6, "extensions": {"EXT_meshopt_compression": compressed}});
    gltf.json["buffers"] = json!([{"byteLength": gltf.buffer.len()}, {"byteLength": 6, "uri": "absent.bin"}]);
    gltf.primitive()["indices"] = indices.into();
    assert_eq!(triangles(&gltf), [[LEAF[2], LEAF[1], LEAF[0]]]);
}

#[test]
fn morph_weights_come_from_the_node_else_the_mesh() {
    let mut gltf =
        Gltf::with_nodes(json!([{"name": "A", "mesh": 0}, {"name": "B", "mesh": 0, "weights": [0, 1]}]));
    gltf.primitive()["targets"] = json!([{}, {"POSITION": gltf.floats(&[[0.0, 0.0, 4.0]; 3])}]);
    gltf.json["meshes"][0]["weights"] = json!([1, 0.5]);
    assert_eq!(triangles(&gltf), [moved(LEAF, [0.0, 0.0, 2.0]), moved(LEAF, [0.0, 0.0, 4.0])]);
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node() {
    let mut gltf = Gltf::with_nodes(json!([
        {"mesh": 0, "skin": 0, "translation": [100, 0, 0]},
        {"translation": [0, 0, 2]},
        {"translation": [0, 0, 6]},
    ]));
    gltf.skin([1, 2], [[0.0, 0.0], [0.25, 0.25], [0.0, 1.0]]);
    assert_eq!(triangles(&gltf), [[[0.0, 0.0, 2.0], [1.0, 0.0, 4.0], [0.0, 2.0, 6.0]]]);
    let inverse_binds =
        [-2.0, -6.0].map(|z| glam::Mat4::from_translation([0.0, 0.0, z].into()).to_cols_array());
    gltf.json["skins"][0]["inverseBindMatrices"] = gltf.floats(&inverse_binds).into();
    assert_eq!(triangles(&gltf), [LEAF]);
}

#[test]
fn only_the_default_scene_is_read() {
    let mut gltf = Gltf::with_nodes(json!([{"name": "A", "mesh": 0}, {"name": "B", "mesh": 0}]));
    gltf.json["scenes"] = json!([{"nodes": [0]}, {"name": "Night", "nodes": [1, 1]}, {}]);
    assert_eq!(names(&gltf.scene().statics), ["A"]);
    gltf.json["scene"] = 1.into();
    assert_eq!(names(&gltf.scene().statics), ["B"]);
    assert_one_warning(&gltf.scene(), &["3 scenes", "Night"]);
    gltf.json["scene"] = 2.into();
    assert_eq!(gltf.scene().measure(), Measure::default());
}

#[test]
fn materials_and_textures_do_not_matter() {
    let mut gltf = Gltf::wall();
    gltf.primitive()["material"] = 7.into();
    gltf.primitive()["attributes"]["TEXCOORD_0"] = 99.into();
    gltf.json["materials"] = json!([{"alphaMode": 3}]);
    gltf.json["images"] = json!([{"uri": "absent.webp"}]);
    gltf.json["extensionsRequired"] =
        json!(["KHR_materials_unlit", "EXT_texture_webp", "KHR_lights_punctual"]);
    assert_eq!(gltf.scene(), Gltf::wall().scene());
}

#[test]
fn splitting_a_mesh_by_material_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in [10, 2000] {
        // Few places, so that many triangles share a centre.
        let mut all: Vec<Triangle> =
            (0..count).map(|_| LEAF.map(|corner| corner.map(|_| random.u8(..3).into()))).collect();
        let mut whole = Gltf::with_nodes(json!([{"name": "Wall", "mesh": 1}]));
        let mut split = whole.clone();
        whole.mesh(&all);
        random.shuffle(&mut all);
        let runs = all.chunks(count / 3);
        let primitives = Vec::from_iter(
            runs.map(|run| json!({"attributes": {"POSITION": split.floats(run.as_flattened())}})),
        );
        split.push("meshes", json!({"primitives": primitives}));
        assert_eq!(whole.scene(), split.scene());
        assert_eq!(whole.scene().measure().triangles, count as u64);
    }
}

#[test]
fn skipped_triangles_are_reported() {
    let mut gltf = Gltf::wall();
    gltf.primitive()["indices"] = gltf.indices(&[0, 1, 2, 0]).into();
    assert_eq!(triangles(&gltf), [LEAF]);
    assert_one_warning(&gltf.scene(), &["Wall", "fewer than three corners"]);
    gltf.primitive()["attributes"] = json!({});
    assert_one_warning(&gltf.scene(), &["Wall", "without positions"]);
}

#[test]
fn the_measure_counts_every_tag_once() {
    let suffixes = ["", "-door", "-window", "-obstacle", "-sector", "-bounds", "-ignore", "-marker"];
    let node = |(z, suffix)| json!({"name": format!("A{suffix}"), "mesh": 0, "translation": [0, 0, z]});
    let mut gltf = Gltf::with_nodes(suffixes.iter().enumerate().map(node).collect());
    gltf.json["nodes"][1]["extras"] = json!({"open_offset": [50, 0, 0]});
    let expected = Measure { triangles: 8, bounds: Some([[0.0; 3], [1.0, 2.0, 7.0]]), surface_area: 8.0 };
    assert_eq!(gltf.scene().measure(), expected);
}
