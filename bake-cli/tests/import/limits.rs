//! A small file that declares something huge is refused without taking the memory.

use serde_json::json;

use crate::builder::*;

#[test]
fn triangles_are_counted_after_instancing() {
    let mut gltf = Gltf::with_nodes(json!([{"name": "Forest", "mesh": 0}, {"name": "Hut", "mesh": 0}]));
    let zeros = gltf.push("accessors", json!({"componentType": F32, "type": "VEC3", "count": 100_000_000}));
    gltf.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": zeros}}});
    gltf.assert_refused(&["Forest", "100000001 triangles after instancing"]);
}

#[test]
fn triangles_are_counted_for_every_node_that_shares_a_mesh() {
    let mut gltf = Gltf::with_nodes(vec![json!({"mesh": 0}); 2000].into());
    gltf.primitive()["indices"] = gltf.accessor(&vec![0; 4 * 300_000], U32, "SCALAR", 300_000).into();
    gltf.assert_refused(&["200000000 triangles"]);
}

#[test]
fn huge_accessors_and_buffers_are_refused() {
    let mut gltf = Gltf::wall();
    gltf.json["accessors"][0]["count"] = u64::MAX.into();
    gltf.assert_refused(&["Wall", "elements in one accessor"]);
    gltf.json["accessors"][0]["count"] = 299_999_999.into();
    gltf.assert_refused(&["Wall", "runs past the end"]);
    gltf.json["buffers"] = json!([{"byteLength": u64::MAX}, {"byteLength": u64::MAX}]);
    gltf.assert_refused(&["bytes of buffers"]);
}

#[test]
fn huge_decompressed_sizes_are_refused() {
    for (count, cause) in [(u32::MAX, "bytes of decompressed data"), (300_000_000, "too short to hold")] {
        let mut gltf = Gltf::wall();
        let stream =
            json!({"buffer": 0, "byteLength": 36, "byteStride": 12, "count": count, "mode": "ATTRIBUTES"});
        gltf.json["bufferViews"][0]["extensions"] = json!({"KHR_meshopt_compression": stream});
        gltf.assert_refused(&[cause]);
    }
}

#[test]
fn nodes_nest_a_thousand_deep() {
    let chain = |depth| {
        let links = (1..depth).map(|child| json!({"children": [child], "translation": [1, 0, 0]}));
        Gltf::with_nodes(links.chain([json!({"name": "Tip", "mesh": 0})]).collect())
    };
    assert_eq!(chain(1000).scene().statics[0].triangles, [moved(LEAF, [999.0, 0.0, 0.0])]);
    chain(1001).assert_refused(&["Tip", "1001 levels of nodes"]);
}

#[test]
fn a_missing_buffer_file_is_not_taken_for_a_small_level() {
    let mut gltf = Gltf::wall();
    gltf.json["accessors"][0]["count"] = 30_000_000.into();
    gltf.json["buffers"] = json!([{"byteLength": 360_000_000, "uri": "absent.bin"}]);
    gltf.assert_refused(&["absent.bin is missing"]);
}

#[test]
fn huge_names_are_refused() {
    Gltf::with_nodes(json!([{"name": "x".repeat(4097)}])).assert_refused(&["4097 bytes in a node's name"]);
}
