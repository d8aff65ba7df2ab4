//! Checks what the generators promise, using only their triangles.

use std::collections::HashSet;
use std::process::Command;
use std::sync::Arc;

use glam::Vec3;
use navbake_scenes::{
    Mesh, Model, Node, Point, Triangle, building, garden, ground_height, house, open_world, rocky_hills,
};
use serde_json::{Value, json};

fn document(model: &Model) -> Value {
    let glb = model.to_glb();
    let word = |at: usize| u32::from_le_bytes(glb[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!(word(8), glb.len());
    serde_json::from_slice(&glb[20..20 + word(12)]).unwrap()
}

fn bounds(triangles: &[Triangle]) -> (Vec3, Vec3) {
    let corners = triangles.as_flattened().iter().map(|&corner| Vec3::from(corner));
    corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), corner| (min.min(corner), max.max(corner)))
}

/// Whether no triangle's bounding box comes within `reach` of a point on every axis.
fn is_clear(triangles: &[Triangle], point: Point, reach: f32) -> bool {
    let point = Vec3::from(point);
    triangles
        .chunks(1)
        .map(bounds)
        .all(|(min, max)| (point.clamp(min, max) - point).abs().max_element() > reach)
}

fn triangles_of(model: &Model, keep: impl Fn(&Node) -> bool) -> Vec<Triangle> {
    model.nodes().iter().filter(|node| keep(node)).flat_map(Node::triangles).collect()
}

fn opened(door: &Node) -> Node {
    let [_, sin, _, cos] = door.rotation;
    let open_angle = door.extras["open_angle"].as_f64().unwrap() as f32;
    door.clone().turned(2.0 * sin.atan2(cos).to_degrees() + open_angle)
}

#[test]
fn the_committed_house_is_current() {
    assert!(
        house().to_glb() == include_bytes!("../../../fixtures/house.glb"),
        "run: cargo run -p navbake-scenes -- house fixtures/house.glb"
    );
}

#[test]
fn the_committed_garden_is_current() {
    assert!(
        garden().to_glb() == include_bytes!("../../../fixtures/garden.glb"),
        "run: cargo run -p navbake-scenes -- garden fixtures/garden.glb"
    );
}

#[test]
fn the_markers_of_the_house_are_in_clear_air() {
    let house = house();
    let triangles = house.triangles();
    let markers: Vec<&Node> = house.nodes().iter().filter(|node| node.mesh.is_none()).collect();
    assert_eq!(markers.len(), 9);
    for marker in markers {
        assert!(is_clear(&triangles, marker.translation, 0.6), "{}", marker.name);
    }
}

#[test]
fn shapes_are_closed_and_face_outward() {
    let volume = |mesh: Mesh| {
        let cone = |[a, b, c]: [Vec3; 3]| a.dot(b.cross(c)) / 6.0;
        mesh.triangles().map(|triangle| cone(triangle.map(|corner| Vec3::from(corner) + 1.0))).sum::<f32>()
    };
    let outline = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
    for mesh in [
        Mesh::cuboid([0.0; 3], [1.0, 2.0, 3.0]),
        Mesh::prism(&outline, [0.0, 0.0, 3.0]),
        Mesh::prism(&outline, [0.0, 0.0, -3.0]),
        Mesh::lathe(&[[1.0, 0.0], [1.0, 3.0]], 4),
    ] {
        assert!((volume(mesh) - 6.0).abs() < 1e-4);
    }
}

#[test]
fn a_shared_mesh_is_written_once() {
    let mesh = Arc::new(Mesh::cuboid([0.0; 3], [1.0; 3]));
    let model = Model::from_iter([Node::new("A", mesh.clone()), Node::new("B", mesh)]);
    assert_eq!(document(&model)["meshes"].as_array().unwrap().len(), 1);
    assert_eq!(model.triangle_count(), 24);
}

#[test]
fn nested_nodes_are_moved_and_removed_by_name() {
    let mut model = Model::new();
    model.add(Node::group("Shelf").at([0.0, 2.0, 0.0]).child(Node::cuboid("Box", [0.0; 3], [1.0; 3])));
    model.move_to("Box", [0.1, 0.0, 0.0]);
    assert_eq!(bounds(&model.triangles()).0, Vec3::new(0.1, 2.0, 0.0));
    assert_eq!(document(&model)["nodes"][0]["translation"], json!([0.1, 0.0, 0.0]));

    assert_eq!(model.remove("Box").name, "Box");
    assert!(model.node("Box").is_none());
    assert!(document(&model).get("buffers").is_none());
}

#[test]
fn a_building_has_the_rooms_asked_for_and_furnishes_each() {
    for (count, storeys) in [(1, 1), (7, 1), (13, 3), (200, 4), (2000, 4)] {
        let building = building(count, 1);
        assert_eq!(building.rooms.len(), count as usize);
        assert_eq!(building.rooms.chunk_by(|a, b| a.min[1] == b.min[1]).count(), storeys);
        let names: HashSet<&str> = building.model.nodes().iter().map(|node| node.name.as_str()).collect();
        assert_eq!(names.len(), building.model.nodes().len());
        let from_each_shell = building.model.nodes().split(|node| node.name.ends_with("Shell")).skip(1);
        for (room, nodes) in building.rooms.iter().zip(from_each_shell) {
            let pieces = nodes.iter().filter(|node| node.name.starts_with(&room.name) && node.mesh.is_some());
            assert!((3..=6).contains(&pieces.count()), "{}", room.name);
        }
    }
}

#[test]
fn open_doors_leave_doorways_and_room_centres_clear() {
    let building = building(200, 2);
    let mut triangles = triangles_of(&building.model, |node| !node.name.starts_with("Door"));
    assert!((80..160).contains(&building.doors.len()));
    for door in &building.doors {
        let leaf = building.model.node(&door.name).unwrap();
        let (min, max) = bounds(&leaf.triangles());
        assert!(min.midpoint(max).abs_diff_eq(door.centre.into(), 1e-3), "{} fills its doorway", door.name);
        let open = opened(leaf).triangles();
        let (min, max) = bounds(&open);
        assert!(is_clear(&triangles, min.midpoint(max).into(), 0.1), "{} swings free", door.name);
        triangles.extend(open);
    }
    for door in &building.doors {
        assert!(is_clear(&triangles, door.centre, 0.55), "{}", door.name);
    }
    for room in &building.rooms {
        assert!(is_clear(&triangles, room.centre, 0.6), "{}", room.name);
    }
}

#[test]
fn the_seed_decides_the_bytes() {
    let generators: [fn(u64) -> Model; 3] =
        [|seed| building(20, seed).model, |seed| open_world(100.0, seed), |seed| rocky_hills(100.0, seed)];
    for generate in generators {
        assert!(generate(1).to_glb() == generate(1).to_glb());
        assert!(generate(1).to_glb() != generate(2).to_glb());
    }
}

#[test]
fn the_open_world_has_ten_million_triangles_to_four_square_kilometres() {
    let tenth = open_world(632.0, 1);
    assert!((950_000..1_100_000).contains(&tenth.triangle_count()));
}

#[test]
fn the_terrain_follows_ground_height() {
    let ground = triangles_of(&open_world(200.0, 3), |node| node.name.starts_with("Ground"));
    let (min, max) = bounds(&ground);
    assert!(min.with_y(0.0) == Vec3::ZERO && max.with_y(200.0).abs_diff_eq(Vec3::splat(200.0), 1e-3));
    for triangle in ground {
        let middle = triangle.map(Vec3::from).iter().sum::<Vec3>() / 3.0;
        assert!((middle.y - ground_height(3, middle.x, middle.z)).abs() < 0.02);
    }
}

#[test]
fn the_command_explains_bad_arguments() {
    for (arguments, expected) in
        [(&["castle"][..], "usage:"), (&["building", "0", "out.glb"], "ROOMS must be")]
    {
        let output = Command::new(env!("CARGO_BIN_EXE_navbake-scenes")).args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(expected));
    }
}
