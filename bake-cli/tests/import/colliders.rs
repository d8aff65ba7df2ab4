//! Physics colliders and triggers.

use std::collections::HashSet;

use glam::{DAffine3, DQuat, DVec3, Vec3};
use navbake_cli::import::{ImportOptions, Problem};
use navbake_cli::scene::{ObstacleKind, Scene, Triangle, bounds_of};
use serde_json::{Value, json};

use crate::builder::*;

const KHR: &str = "KHR_physics_rigid_bodies";
const OMI: &str = "OMI_physics_body";

fn omi(role: &str) -> Value {
    json!({OMI: {role: {"shape": 0}}})
}

fn body(kind: &str) -> Value {
    json!({OMI: {"motion": {"type": kind}}})
}

/// Shape 0 is this one, in every list that a draft has.
fn with_shape(nodes: Value, shape: Value) -> Gltf {
    let mut gltf = Gltf::with_nodes(nodes);
    let list = json!({"shapes": [shape]});
    gltf.json["extensions"] = json!({"OMI_physics_shape": list, "KHR_implicit_shapes": list, "OMI_collider": {"colliders": [shape]}});
    gltf
}

fn with_cube(nodes: Value) -> Gltf {
    with_shape(nodes, json!({"type": "box", "box": {"size": [2, 2, 2]}}))
}

fn colliders_only(gltf: &Gltf) -> Scene {
    gltf.read_with(&ImportOptions { colliders_only: true, ..ImportOptions::default() }).unwrap()
}

fn corners(triangle: &Triangle) -> [DVec3; 3] {
    triangle.map(|corner| Vec3::from(corner).as_dvec3())
}

#[track_caller]
fn assert_bounds(triangles: &[Triangle], expected: [[f32; 3]; 2]) {
    let found = bounds_of(triangles).unwrap();
    let is_near = (0..2).all(|end| Vec3::from(found[end]).abs_diff_eq(expected[end].into(), 1e-4));
    assert!(is_near, "{found:?} is not {expected:?}");
}

/// Each face must lie at least as far out as the shape does in its direction, and no corner much farther.
#[track_caller]
fn assert_encloses(triangles: &[Triangle], support: impl Fn(DVec3) -> f64, slack: f64) {
    let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges: HashSet<_> = edges.map(|edge| edge.map(|corner| corner.map(f32::to_bits))).collect();
    assert!(!edges.is_empty() && edges.iter().all(|&[a, b]| edges.contains(&[b, a])), "it is not closed");
    for [a, b, c] in triangles.iter().map(corners) {
        let normal = (b - a).cross(c - a);
        if normal.length() > 1e-4 {
            let gap = a.dot(normal.normalize()) - support(normal.normalize());
            assert!((-1e-3..slack).contains(&gap), "a face is {gap} m outside the shape");
        }
    }
}

fn random_vector(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| random.f64() * 2.0 - 1.0))
}

#[test]
fn every_shape_is_enclosed_however_it_is_scaled_or_mirrored() {
    type Support = fn(DVec3) -> f64;
    let shapes: [(Value, Support); 5] = [
        (json!({"type": "box", "box": {"size": [1, 2, 3]}}), |to| to.abs().dot(DVec3::new(0.5, 1.0, 1.5))),
        (json!({"type": "sphere", "sphere": {"radius": 1.5}}), |to| 1.5 * to.length()),
        (json!({"type": "capsule", "capsule": {"height": 3, "radiusBottom": 1, "radiusTop": 0.2}}), |to| {
            (to.length() - 1.5 * to.y).max(0.2 * to.length() + 1.5 * to.y)
        }),
        (json!({"type": "cylinder", "cylinder": {"height": 2, "radiusBottom": 1, "radiusTop": 1}}), |to| {
            to.x.hypot(to.z) + to.y.abs()
        }),
        (json!({"type": "cylinder", "cylinder": {"height": 2, "radiusBottom": 1, "radiusTop": 0}}), |to| {
            (to.x.hypot(to.z) - to.y).max(to.y)
        }),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (shape, support) in shapes {
        for extensions in [omi("collider"), json!({KHR: {"collider": {"geometry": {"shape": 0}}}})] {
            for _ in 0..6 {
                let scale = random_vector(&mut random).map(|along| along + along.signum());
                let rotation = DQuat::from_scaled_axis(3.0 * random_vector(&mut random));
                let to_world = DAffine3::from_scale_rotation_translation(scale, rotation, DVec3::X);
                let nodes = json!([
                    {"rotation": rotation.to_array(), "translation": [1, 0, 0], "children": [1]},
                    {"name": "Rock", "scale": scale.to_array(), "extensions": extensions},
                ]);
                let scene = with_shape(nodes, shape.clone()).scene();
                assert!(scene.markers.is_empty());
                let in_world = |to: DVec3| support(to_world.matrix3.transpose() * to) + to.x;
                assert_encloses(&scene.statics[0].triangles, in_world, 0.012);
            }
        }
    }
}

#[test]
fn each_draft_has_its_own_defaults_and_measure_of_a_capsule() {
    let khr = json!({KHR: {"collider": {"geometry": {"shape": 0}}}});
    let godot = json!({"type": "capsule", "capsule": {"radius": 0.5, "height": 3}});
    let cases = [
        (&khr, json!({"type": "capsule"}), [0.25, 0.5]),
        (&khr, json!({"type": "cylinder"}), [0.25, 0.25]),
        (&json!({KHR: {"collider": {"shape": 0}}}), json!({"type": "sphere"}), [0.5, 0.5]),
        (&omi("collider"), json!({"type": "capsule"}), [0.5, 1.0]),
        (&omi("collider"), json!({"type": "cylinder"}), [0.5, 1.0]),
        (&omi("collider"), json!({"type": "box"}), [0.5, 0.5]),
        (&omi("collider"), godot.clone(), [0.5, 1.5]),
        (&json!({"OMI_physics_shape": {"shape": 0.0}}), godot, [0.5, 1.5]),
        (&json!({"OMI_collider": {"collider": 0}}), json!({"type": "capsule", "height": 4}), [0.5, 2.0]),
        (&json!({"OMI_collider": {"type": "box", "size": [4, 6, 4]}}), json!({}), [2.0, 3.0]),
    ];
    for (extensions, shape, [out, up]) in cases {
        let scene = with_shape(json!([{"extensions": extensions}]), shape).scene();
        assert_bounds(&scene.statics[0].triangles, [[-out, -up, -out], [out, up, out]]);
    }
}

#[test]
fn a_convex_collider_is_the_hull_of_its_mesh() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        // On a coarse lattice, many points share a plane, a line or a place.
        let steps = [2, 4, 1000][seed as usize % 3];
        let mut point = || [(); 3].map(|()| random.u32(..=steps) as f32 / steps as f32);
        let cloud: Vec<Triangle> = (0..40).map(|_| [point(), point(), point()]).collect();
        let nodes = json!([{"extensions": omi("collider")}]);
        let mut gltf = with_shape(nodes, json!({"type": "convex", "convex": {"mesh": 1}}));
        gltf.mesh(&cloud);
        let support =
            |to: DVec3| cloud.iter().flat_map(corners).map(|at| at.dot(to)).fold(f64::MIN, f64::max);
        assert_encloses(&gltf.scene().statics[0].triangles, support, 1e-3);
    }
}

#[test]
fn the_hull_of_a_flat_frame_is_a_sheet() {
    let mut gltf = Gltf::with_nodes(json!([{"name": "Frame-convcol", "mesh": 1}]));
    gltf.mesh(&[LEAF, moved(LEAF, [3.0, 0.0, 0.0])]);
    assert_eq!((solid_area(&gltf.scene()), gltf.scene().measure().surface_area), (7.0, 2.0));
}

#[test]
fn a_mesh_collider_stands_in_its_node_s_space() {
    let khr = |geometry| json!({KHR: {"collider": {"geometry": geometry}}});
    let trimesh = json!({"type": "trimesh", "trimesh": {"mesh": 0}});
    for (extensions, offset) in [
        (omi("collider"), 5.0),
        (khr(json!({"mesh": 0})), 5.0),
        (khr(json!({"node": 1})), 6.0),
        (khr(json!({"node": 1, "convexHull": true})), 6.0),
    ] {
        let nodes = json!([
            {"name": "Wall", "translation": [5, 0, 0], "extensions": extensions},
            {"translation": [0, 50, 0], "children": [2]},
            {"mesh": 0, "translation": [1, 0, 0]},
        ]);
        let mut gltf = with_shape(nodes, trimesh.clone());
        gltf.json["scenes"] = json!([{"nodes": [0]}]);
        let scene = gltf.scene();
        assert_eq!(solid_area(&scene), 1.0);
        assert_bounds(&scene.statics[0].triangles, [[offset, 0.0, 0.0], [offset + 1.0, 2.0, 0.0]]);
    }
    let own = json!([{"mesh": 0, "translation": [5, 0, 0], "extensions": khr(json!({"node": 0}))}]);
    assert_eq!(colliders_only(&Gltf::with_nodes(own)).statics[0].triangles, [moved(LEAF, [5.0, 0.0, 0.0])]);
}

#[test]
fn each_instance_has_a_collider_of_its_own() {
    for (mut node, triangles) in
        [(json!({"extensions": omi("collider")}), 24), (json!({"name": "Post-convcol"}), 2)]
    {
        node["mesh"] = 0.into();
        let mut gltf = with_cube(json!([node]));
        let places = gltf.floats(&[[0.0; 3], [0.0, 0.0, 9.0]]);
        gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"] =
            json!({"attributes": {"TRANSLATION": places}});
        let found = colliders_only(&gltf).statics.remove(0).triangles;
        assert_eq!(found.len(), triangles);
        assert_eq!(
            found.iter().filter(|triangle| triangle.iter().all(|at| at[2] > 7.0)).count(),
            triangles / 2
        );
    }
}

#[test]
fn an_endless_plane_reaches_past_the_level() {
    let nodes = json!([
        {"name": "Ground", "translation": [0, -1, 0], "extensions": {KHR: {"collider": {"geometry": {"shape": 0}}}}},
        {"name": "Wall", "mesh": 0, "translation": [30, 0, 0]},
    ]);
    let scene = with_shape(nodes, json!({"type": "plane", "plane": {"sizeZ": 10}})).scene();
    assert_bounds(&scene.statics[0].triangles, [[-2.0, -1.0, -5.0], [33.0, -1.0, 5.0]]);
}

#[test]
fn triggers_are_not_solid() {
    let early = json!({"OMI_collider": {"collider": 0}});
    for (outer, inner) in [
        (json!({OMI: {"trigger": {}}}), omi("trigger")),
        (json!({KHR: {"trigger": {"nodes": [1]}}}), json!({KHR: {"trigger": {"geometry": {"shape": 0}}}})),
        (json!({OMI: {"type": "trigger"}}), early),
    ] {
        let scene = with_cube(json!([
            {"name": "Alarm", "children": [1, 2, 3], "extensions": outer},
            {"name": "Shape", "extensions": inner},
            {"name": "Glow", "mesh": 0},
            {"name": "Post", "extensions": omi("collider")},
        ]))
        .scene();
        assert_eq!((names(&scene.statics).len(), names(&scene.ignored)), (1, vec!["Glow"]));
        assert_eq!(scene.statics[0].triangles.len(), 12);
        assert!(scene.markers.is_empty() && scene.warnings.is_empty());
    }
    let flagged = json!([{"mesh": 0, "extensions": {"OMI_collider": {"type": "box", "isTrigger": true}}}]);
    assert!(scene_of(flagged).statics.is_empty());
    let goal = with_cube(json!([{"name": "Goal", "extensions": omi("trigger")}])).scene();
    assert_eq!(marker_names(&goal), ["Goal"]);
}

#[test]
fn a_trigger_can_be_a_volume_and_leaves_its_door_solid() {
    let scene = with_cube(json!([
        {"name": "Mud-navarea", "children": [1], "extensions": {OMI: {"trigger": {}}}},
        {"name": "Shape", "extensions": omi("trigger")},
        {"name": "Lift-door", "children": [3, 4], "extensions": {OMI: {"trigger": {}}}},
        {"name": "Leaf", "mesh": 0},
        {"name": "Sensor", "mesh": 0, "extensions": omi("trigger")},
    ]))
    .scene();
    assert_bounds(&scene.areas[0].part.triangles, [[-1.0; 3], [1.0; 3]]);
    assert_eq!(scene.obstacles[0].part.triangles, [LEAF]);
}

#[test]
fn the_shapes_of_a_body_open_with_the_door_that_it_draws() {
    for kind in ["static", "kinematic", "dynamic"] {
        for animated in [0, 1] {
            let mut gltf = with_cube(json!([
                {"name": "Body", "children": [1, 2], "extensions": body(kind)},
                {"name": "Front-door", "mesh": 0},
                {"name": "Shape", "extensions": omi("collider")},
            ]));
            gltf.animate("Slide", animated, "translation", &[[0.0; 3], [5.0, 0.0, 0.0]]);
            let scene = colliders_only(&gltf);
            assert!(scene.statics.is_empty() && scene.warnings.is_empty(), "{:?}", scene.warnings);
            assert_eq!(obstacle_names(&scene), ["Front"]);
            assert_bounds(&scene.obstacles[0].open, [[4.0, -1.0, -1.0], [6.0, 1.0, 1.0]]);
        }
    }
}

#[test]
fn shapes_are_named_after_what_they_belong_to() {
    let shape = json!({"name": "CollisionShape3D", "extensions": omi("collider")});
    let gltf = with_cube(json!([
        {"name": "Limit", "children": [1], "extensions": body("static")}, shape,
        {"name": "Street", "mesh": 0, "children": [3], "extras": {"area": "Road"}},
        {"name": "StaticBody3D", "children": [4], "extensions": body("static")}, shape,
        {"name": "Crate", "children": [6, 7, 8], "extensions": body("dynamic")}, shape, shape, {"mesh": 0},
    ]));
    let scene = colliders_only(&gltf);
    assert_eq!(names(&scene.statics), ["Limit", "Street"]);
    assert_eq!(Vec::from_iter(scene.grounds()), [("Street", "Road")]);
    let prop = &scene.obstacles[0];
    assert_eq!(
        (prop.part.name.as_str(), prop.kind, prop.part.triangles.len()),
        ("Crate", ObstacleKind::Prop, 24)
    );
    assert_eq!(gltf.scene().obstacles[0].part.triangles.len(), 25);
}

#[test]
fn colliders_alone_leave_out_what_is_only_drawn_and_not_tagged() {
    let all = ["Wall", "UCX_Wall_01", "Floor-col", "Front-door", "Water-nofloor"];
    let gltf = Gltf::with_nodes(all.map(|name| json!({"name": name, "mesh": 0})).into());
    let options =
        ImportOptions { colliders_only: true, collider: vec!["UCX_*".into()], ..ImportOptions::default() };
    let scene = gltf.read_with(&options).unwrap();
    assert_eq!(names(&scene.statics), ["Floor-col", "UCX_Wall_01", "Water"]);
    assert_eq!((obstacle_names(&scene), names(&scene.ignored)), (vec!["Front"], vec!["Wall"]));
    assert!(scene.warnings.is_empty());
    assert_eq!(Gltf::wall().read_with(&options).unwrap_err().problem, Problem::NoColliders);
}

#[test]
fn faulty_shapes_are_named() {
    let node = json!([{"name": "Rock", "extensions": omi("collider")}]);
    for (shape, cause) in [
        (json!({}), "has no type"),
        (json!({"type": "box", "box": {"size": [1, 2]}}), "not three lengths"),
        (json!({"type": "sphere", "sphere": {"radius": -1}}), "-1 for a length"),
        (json!({"type": "convex"}), "has no mesh"),
        (json!({"type": "trimesh", "trimesh": {"mesh": 9}}), "mesh 9 does not exist"),
    ] {
        with_shape(node.clone(), shape).assert_refused(&["Rock", cause]);
    }
    Gltf::with_nodes(node.clone()).assert_refused(&["Rock", "physics shape 0 does not exist"]);
    assert_one_warning(&with_shape(node, json!({"type": "torus"})).scene(), &["Rock", "torus"]);
}

#[test]
fn a_mesh_s_tag_holds_for_the_collider_beside_it() {
    let shape = |name| json!({"name": name, "extensions": omi("collider")});
    let mut gltf = with_cube(json!([
        {"name": "Terrain", "children": [1, 2, 3, 4], "extensions": body("static")},
        {"name": "RoadMesh", "mesh": 0}, shape("Road_collider"),
        {"name": "SeaMesh-ignore", "mesh": 0}, shape("SeaCollisionShape3D"),
    ]));
    let scene = gltf.scene();
    assert_eq!(
        (names(&scene.statics), solid_area(&scene), scene.warnings.len()),
        (vec!["RoadMesh"], 25.0, 0)
    );

    gltf.json["nodes"][3]["name"] = "Front-door".into();
    assert_one_warning(&gltf.scene(), &["Terrain", "stay behind", "Front-door"]);

    gltf.json["nodes"][1]["name"] = "Bush-ignore".into();
    gltf.json["nodes"][3]["name"] = "Fern-ignore".into();
    assert!(gltf.scene().statics.is_empty());
    assert_one_warning(&gltf.scene(), &["Terrain", "left out"]);
}
