//! glTF files, through the importer and a small bake.

use fastrand::Rng;
use navbake_cli::bake::{AgentSpec, BakeError, Progress, bake, preview};
use navbake_cli::import::Level;
use navbake_cli::scene::Scene;
use serde_json::{Value, json};

use super::Target;
use super::mutate::{mutate_bytes, mutate_json};
use super::streams::{draco_wall, meshopt_wall};
use crate::build::options;
use crate::builder::{F32, Gltf, I16, QUARTER_TURN, U8, read};
use crate::seeds::Draw;

const WORDS: &str = "SCALAR VEC3 VEC4 MAT4 scale rotation translation weights CUBICSPLINE é-door.1 -dör Wall-ignore \
    Box-obstacle Room-sector All-bounds Spot-marker door window nav ATTRIBUTES TRIANGLES INDICES OCTAHEDRAL \
    QUATERNION EXPONENTIAL COLOR mesh skin mode indices byteStride byteOffset bufferView scene open_angle \
    PathfindingObstacle ROTATION JOINTS_1 \
    Mud-navarea.001 Up-navfrom Up-navto.001 Up area from to kind cost agents both_ways \
    Floor-col Wall-colonly Rock-convcolonly Barrel-rigid Gone-noimp UCX_Floor_01 UBX_Floor Ice-nofloor Here-navstart \
    box sphere capsule cylinder plane convex trimesh dynamic trigger collider geometry shape node convexHull \
    isTrigger radius height size motion ";

pub struct Scenes;

impl Target for Scenes {
    fn seed(rng: &mut Rng) -> Vec<u8> {
        match rng.u8(..11) {
            0 => draco_wall().glb(),
            1 => meshopt_wall(rng.pick(&["TRIANGLES", "INDICES"])).glb(),
            2 => tagged_file().embedded().into(),
            3 => tagged_file().glb(),
            4..7 => physics_file(rng).glb(),
            _ => rich_file().glb(),
        }
    }

    fn mutate(input: &mut Vec<u8>, rng: &mut Rng) {
        let (Some(mut json), buffer) = split(input) else { return mutate_bytes(input, rng) };
        let mut buffer = buffer.to_vec();
        match rng.u8(..6) {
            0 => return mutate_bytes(input, rng),
            1 => mutate_bytes(&mut buffer, rng),
            _ => mutate_json(&mut json, &Vec::from_iter(WORDS.split(' ')), rng),
        }
        *input = if json.is_object() { Gltf { json, buffer }.glb() } else { json.to_string().into() };
    }

    fn run(input: &[u8]) -> bool {
        let Some(Ok(scene)) = (!may_name_a_file(input)).then(|| read(input)) else { return false };
        assert_finite(&scene);
        let triangles = scene.measure().triangles;
        let level = Level::Scene(scene);
        if let Err(BakeError::Refused(error)) = preview(&level, &Default::default(), |_, _| ()) {
            let is_invalid = matches!(error, navbake_bake::BakeError::InvalidNode { .. });
            assert!(!is_invalid, "the importer gave a node that the bake refuses: {error}");
        }
        if triangles < 100 {
            let mut options = options(0.25, Some([[0.0; 3], [4.0; 3]]), &[0.2]);
            options.agents.push(AgentSpec::walker("walker", 0.2, 1.0, 0.3).drop(2.0).climb(1.0).jump(1.0));
            _ = bake(&level, &options, &Progress::hidden());
        }
        true
    }
}

/// The JSON, if it is valid, and the binary chunk.
fn split(bytes: &[u8]) -> (Option<Value>, &[u8]) {
    let (text, rest) = match bytes.strip_prefix(b"glTF").and_then(<[u8]>::split_first_chunk::<16>) {
        Some((header, rest)) => {
            let length = u32::from_le_bytes(header.as_chunks().0[2]);
            rest.split_at(rest.len().min(length as usize))
        }
        None => (bytes, &[][..]),
    };
    (serde_json::from_slice(text).ok(), rest.get(8..).unwrap_or_default())
}

/// A made-up URI must not send the importer to the files of whoever runs this.
fn may_name_a_file(bytes: &[u8]) -> bool {
    let is_inline = |buffer: &Value| {
        buffer.is_object() && buffer["uri"].as_str().is_none_or(|uri| uri.starts_with("data:"))
    };
    match split(bytes).0 {
        Some(json) => !json["buffers"].as_array().into_iter().flatten().all(is_inline),
        None => [&b"buffers"[..], b"\\u"].iter().any(|key| bytes.windows(key.len()).any(|it| it == *key)),
    }
}

fn assert_finite(scene: &Scene) {
    let open = scene.obstacles.iter().map(|obstacle| &obstacle.open);
    let meshes = scene.parts().map(|part| &part.triangles).chain(open);
    let poses =
        scene.obstacles.iter().flat_map(|obstacle| obstacle.position.iter().chain(&obstacle.rotation));
    let points = scene.markers.iter().flat_map(|marker| &marker.position);
    assert!(meshes.flatten().flatten().flatten().chain(poses).chain(points).all(|number| number.is_finite()));
}

/// Uses every feature that has no compressed stream.
fn rich_file() -> Gltf {
    let mut gltf = Gltf::with_nodes(json!([
        {"name": "Root", "children": [1, 2, 3, 4, 5], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]},
        {"name": "Flag-window", "mesh": 0, "skin": 0, "weights": [0.5]},
        {"name": "Front-door", "mesh": 0, "scale": [1, 1, 1], "extras": {"open_angle": 45, "open_offset": [1, 0, 0]}},
        {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": 0}}}},
        {"name": "Bone", "rotation": QUARTER_TURN},
        {"name": "Spawn", "translation": [1, 2, 3]},
    ]));
    gltf.json["scenes"] = json!([{"nodes": [0]}]);
    gltf.json["bufferViews"][0]["byteStride"] = 12.into();
    gltf.skin([4, 0], [[0.5, 0.5]; 3]);
    gltf.json["skins"][0]["inverseBindMatrices"] = gltf.floats(&[[1.0; 16]; 2]).into();
    gltf.primitive()["mode"] = 5.into();
    gltf.primitive()["indices"] = gltf.indices(&[0, 1, 2, 2, 1, 0]).into();
    let indices = json!({"bufferView": gltf.view(&[0, 2]), "componentType": U8});
    let sparse = json!({"count": 2, "indices": indices, "values": {"bufferView": 0}});
    let offsets =
        gltf.push("accessors", json!({"componentType": F32, "type": "VEC3", "count": 3, "sparse": sparse}));
    gltf.primitive()["targets"] = json!([{"POSITION": offsets}]);
    gltf.animate("Wave", 4, "rotation", &[[0.0, 1.0, 0.0, 0.0]]);
    gltf.animate("Roll", 1, "weights", &[[0.0], [1.0]]);
    gltf
}

/// Every tag, on a quantized closed mesh.
fn tagged_file() -> Gltf {
    let mut gltf = Gltf::with_nodes(json!([
        {"name": "Floor", "mesh": 0, "scale": [9.0, 1.0, 1.0]},
        {"name": "Crate", "mesh": 1, "translation": [1.0, 0.5, 1.0], "extras": {"PathfindingObstacle": true}},
        {"name": "Room-sector", "mesh": 1, "scale": [3.0, 3.0, 3.0]},
        {"name": "All", "mesh": 1, "scale": [4.0, 4.0, 4.0], "extras": {"nav": "bounds"}},
        {"name": "Gate-door.001", "mesh": 1, "children": [5], "rotation": QUARTER_TURN},
        {"name": "Wreath-ignore", "mesh": 0},
        {"name": "Mud-navarea", "mesh": 1, "scale": [2.0, 1.0, 2.0]},
        {"name": "Road", "mesh": 1, "extras": {"area": "Road"}},
        {"name": "Up-navfrom", "translation": [1.0, 0.0, 1.0], "extras": {"kind": "lift", "agents": ["walker"]}},
        {"name": "Up", "translation": [2.0, 2.0, 2.0], "extras": {"nav": "to", "both_ways": true, "cost": 2.0}},
    ]));
    let corners = [[0, 0, 0], [i16::MAX, 0, 0], [0, i16::MAX, 0], [0, 0, i16::MAX]];
    let positions = gltf.accessor(bytemuck::cast_slice(&corners), I16, "VEC3", 4);
    gltf.json["accessors"][positions]["normalized"] = true.into();
    let indices = gltf.indices(&[0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3]);
    gltf.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}, "indices": indices}]}));
    gltf.animate("Open", 4, "translation", &[[0.0; 3], [2.0, 0.0, 1.0]]);
    gltf
}

/// The tagged file, with colliders by name and by one of the physics extensions.
fn physics_file(rng: &mut Rng) -> Gltf {
    let mut gltf = tagged_file();
    let shapes = json!([
        {"type": "box", "box": {"size": [1.0, 2.0, 0.5]}},
        {"type": "sphere", "sphere": {"radius": 0.4}},
        {"type": "capsule", "capsule": {"height": 1.0, "radiusTop": 0.2, "radiusBottom": 0.3}},
        {"type": "cylinder", "cylinder": {"height": 1.0, "radius": 0.3}},
        {"type": "plane", "plane": {"sizeX": 3.0}},
        {"type": "convex", "convex": {"mesh": 1}},
        {"type": "trimesh", "trimesh": {"mesh": 1}},
    ]);
    let [first, second] = [(); 2].map(|()| rng.usize(..7));
    let (name, list, bodies) = match rng.u8(..3) {
        0 => (
            "KHR_physics_rigid_bodies",
            json!({"KHR_implicit_shapes": {"shapes": shapes}}),
            json!([
                {"collider": {"geometry": {"shape": first}}, "motion": {"isKinematic": false}},
                {"trigger": {"geometry": {"shape": second}}},
                {"collider": {"geometry": {"node": 4, "convexHull": true}}},
            ]),
        ),
        1 => (
            "OMI_physics_body",
            json!({"OMI_physics_shape": {"shapes": shapes}}),
            json!([
                {"collider": {"shape": first}, "motion": {"type": "dynamic"}},
                {"trigger": {"shape": second}},
                {"motion": {"type": "static"}},
            ]),
        ),
        _ => (
            "OMI_collider",
            json!({"OMI_collider": {"colliders": shapes}}),
            json!([{"collider": first}, {"type": "box", "isTrigger": true}, {"collider": second}]),
        ),
    };
    gltf.json["extensions"] = list;
    let mut nodes =
        vec![json!({"name": "UCX_Floor_01", "mesh": 1}), json!({"name": "Rock-convcolonly", "mesh": 1})];
    for (index, node) in ["Barrel", "Fire-navarea", "Pillar"].into_iter().enumerate() {
        nodes
            .push(json!({"name": node, "translation": [2.0, 1.0, 2.0], "extensions": {name: bodies[index]}}));
    }
    for node in nodes {
        gltf.push("nodes", node);
    }
    gltf
}
