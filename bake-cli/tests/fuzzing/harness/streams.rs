//! The plainest valid Draco and meshopt streams, for one triangle.

use serde_json::json;

use crate::builder::{Gltf, LEAF, U16, float_bytes};

/// Sequential, with raw indices and raw floats.
pub fn draco_wall() -> Gltf {
    let (version, mesh, counts, indices) = ([2, 2], [1, 0, 0, 0], [1, 3], [1, 0, 1, 2]);
    let (attributes, positions) = ([1, 1, 0, 9, 3, 0, 0, 0], float_bytes(LEAF.as_flattened()));
    let mut gltf = Gltf::wall();
    let view =
        gltf.view(&[&b"DRACO"[..], &version, &mesh, &counts, &indices, &attributes, &positions].concat());
    gltf.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    gltf.primitive()["indices"] =
        gltf.push("accessors", json!({"componentType": U16, "type": "SCALAR", "count": 3})).into();
    gltf.primitive()["extensions"] =
        json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}});
    gltf
}

/// `index_mode` is `TRIANGLES` or `INDICES`.
pub fn meshopt_wall(index_mode: &str) -> Gltf {
    let mut gltf = Gltf::wall();
    gltf.primitive()["indices"] = gltf.accessor(&[0; 6], U16, "SCALAR", 3).into();
    let table = [0, 0x76, 0x87, 0x56, 0x67, 0x78, 0xa9, 0x86, 0x65, 0x89, 0x68, 0x98, 0x01, 0x69, 0, 0];
    let indices = match index_mode {
        "TRIANGLES" => [&[0xe1, 0xf0], &table[..]].concat(),
        _ => vec![0xd1, 0, 4, 4, 0, 0, 0, 0],
    };
    let streams = [(meshopt_vertices(), 12, "ATTRIBUTES"), (indices, 2, index_mode)];
    for (view, (stream, stride, mode)) in streams.into_iter().enumerate() {
        let stored = gltf.view(&stream);
        let mut extension = gltf.json["bufferViews"][stored].clone();
        let shape = json!({"byteStride": stride, "count": 3, "mode": mode, "filter": "NONE"});
        extension.as_object_mut().unwrap().extend(shape.as_object().unwrap().clone());
        gltf.json["bufferViews"][view]["extensions"] = json!({"EXT_meshopt_compression": extension});
    }
    gltf
}

/// Each byte of a vertex is one group of sixteen whole deltas, from a first vertex of zeros.
fn meshopt_vertices() -> Vec<u8> {
    let (vertices, mut stream) = (float_bytes(LEAF.as_flattened()), vec![0xa0]);
    for byte in 0..12 {
        let (mut group, mut last) = ([0; 16], 0);
        for (slot, vertex) in group.iter_mut().zip(vertices.chunks(12)) {
            let delta = vertex[byte].wrapping_sub(std::mem::replace(&mut last, vertex[byte])) as i8;
            *slot = (delta << 1 ^ delta >> 7) as u8;
        }
        stream.push(3);
        stream.extend(group);
    }
    stream.extend([0; 32]);
    stream
}
