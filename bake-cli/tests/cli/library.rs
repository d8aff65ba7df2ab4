//! The command and `navbake-bake` give the same bytes for the same level.

use navbake_bake::Tag;
use serde_json::json;

use crate::builder::Gltf;
use crate::folder::Folder;
use crate::game_level::{CUBES, DOOR_SLIDE, INDICES, MARKERS, VERTICES, bytes_of, scene, terrain};

/// The level of the library's tests, as a designer would export it.
fn exported() -> Gltf {
    let mut gltf = Gltf::with_nodes(json!([]));
    let corners = INDICES.map(|index| VERTICES[index as usize]);
    let cube = gltf.mesh(corners.as_chunks().0);
    let mut nodes = vec![json!({"name": "Terrain", "mesh": gltf.mesh(&terrain())})];
    for (name, tag, transform) in CUBES {
        let suffix = if tag == Tag::Static { String::new() } else { format!("-{tag:?}").to_lowercase() };
        let mut node =
            json!({"name": format!("{name}{suffix}"), "mesh": cube, "matrix": transform.as_flattened()});
        if tag == Tag::Door {
            node["extras"] = json!({"open_offset": DOOR_SLIDE});
        }
        nodes.push(node);
    }
    nodes.extend(
        MARKERS.map(|(name, position)| json!({"name": format!("{name}-marker"), "translation": position})),
    );
    gltf.json["nodes"] = nodes.into();
    gltf
}

#[test]
fn a_level_bakes_to_the_same_bytes_from_a_file_and_from_meshes() {
    let folder = Folder::new();
    folder.write("level.glb", exported().glb());
    folder.navbake("bake level.glb --voxel-size 0.1 --flyer drone:0.2 --walker guard:0.25:1.7:0.3").exits(0);
    assert!(folder.read("level.navmap") == bytes_of(&scene()));
}
