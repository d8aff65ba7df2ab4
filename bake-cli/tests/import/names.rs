//! Names are unique, and no more depend on the order of nodes than anything else does.

use navbake_cli::scene::ObstacleKind;
use serde_json::{Value, json};

use crate::builder::*;

fn nodes_named(names: &[&str]) -> Value {
    names
        .iter()
        .enumerate()
        .map(|(x, name)| json!({"name": name, "mesh": 0, "translation": [x, 0, 0]}))
        .collect()
}

#[test]
fn a_copy_number_stays_where_it_tells_things_apart() {
    let all =
        ["Front-door.001", "Front-door", "Back-door.003", "Back-sector", "Box.002-obstacle", "Wall.001"];
    let scene = scene_of(nodes_named(&all));
    assert_eq!(obstacle_names(&scene), ["Back", "Box.002", "Front", "Front.001"]);
    assert_eq!(scene.obstacles[3].position, [0.0; 3]);
    assert_eq!(names(&scene.statics), ["Wall.001"]);
}

#[test]
fn namesakes_are_numbered_by_position_around_names_in_use() {
    let scene = scene_of(nodes_named(&["Rock", "Rock#2", "Rock", "Rock"]));
    let places =
        Vec::from_iter(scene.statics.iter().map(|part| (part.name.as_str(), part.triangles[0][0][0])));
    assert_eq!(places, [("Rock", 0.0), ("Rock#2", 1.0), ("Rock#3", 2.0), ("Rock#4", 3.0)]);
}

#[test]
fn a_door_keeps_a_name_that_it_shares_with_a_prop() {
    let scene = scene_of(nodes_named(&["Shed-obstacle", "Shed-door"]));
    assert_eq!(obstacle_names(&scene), ["Shed", "Shed#2"]);
    assert_eq!(scene.obstacles[0].kind, ObstacleKind::Door);
}

#[test]
fn an_unnamed_node_is_named_after_its_mesh_or_an_ancestor() {
    let mut gltf = Gltf::with_nodes(json!([
        {"name": "House", "children": [1]},
        {"children": [2, 3]},
        {"mesh": 0},
        {"name": "", "mesh": 1},
        {"mesh": 0},
    ]));
    let roof = gltf.mesh(&[LEAF]);
    gltf.json["meshes"][roof]["name"] = "Roof".into();
    assert_eq!(names(&gltf.scene().statics), ["House", "Roof", "unnamed"]);
}

/// Up to 40 nodes with few names and places between them, so that many tie.
fn random_tree(random: &mut fastrand::Rng) -> Vec<Value> {
    const NAMES: [&str; 9] =
        ["", "A", "A#2", "A-door", "A-door.001", "A-window", "A-sector", "A-ignore", "A-dor"];
    let mut nodes: Vec<Value> = Vec::new();
    for index in 0..random.usize(1..40) {
        let mut node =
            json!({"name": random.choice(NAMES), "translation": [random.u8(..2), 0, 0], "children": []});
        node["mesh"] = random.choice([Some(0), Some(0), None]).flatten().into();
        node["extras"] = json!({"open_angle": random.choice([None, Some(30), Some(90)])});
        if index > 0 && random.bool() {
            nodes[random.usize(..index)]["children"].as_array_mut().unwrap().push(index.into());
        }
        nodes.push(node);
    }
    nodes
}

fn shuffled(nodes: &[Value], random: &mut fastrand::Rng) -> Vec<Value> {
    let mut new_places = Vec::from_iter(0..nodes.len());
    random.shuffle(&mut new_places);
    let mut result = nodes.to_vec();
    for (node, &place) in nodes.iter().zip(&new_places) {
        result[place] = node.clone();
        let children = result[place]["children"].as_array_mut().unwrap();
        children.iter_mut().for_each(|child| *child = new_places[child.as_u64().unwrap() as usize].into());
        random.shuffle(children);
    }
    result
}

#[test]
fn reordering_nodes_changes_nothing() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let nodes = random_tree(&mut random);
        let scene = scene_of(shuffled(&nodes, &mut random).into());
        assert_eq!(scene, scene_of(nodes.into()), "seed {seed}");
        let parts = [&scene.statics, &scene.sectors, &scene.ignored].map(|parts| names(parts));
        for list in parts.into_iter().chain([obstacle_names(&scene), marker_names(&scene)]) {
            assert!(list.is_sorted_by(|a, b| a < b), "seed {seed}: {list:?}");
        }
    }
}
