//! The open poses of doors and windows.

use navbake_cli::import::ImportOptions;
use navbake_cli::scene::Triangle;
use serde_json::{Value, json};

use crate::builder::*;

const NO_TURN: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
const SWUNG_LEAF: Triangle = [[0.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 2.0, 0.0]];

fn door(extras: Value) -> Gltf {
    Gltf::with_nodes(json!([{"name": "Front-door", "mesh": 0, "extras": extras}]))
}

#[track_caller]
fn open(gltf: &Gltf) -> Vec<Triangle> {
    gltf.scene().obstacles.remove(0).open
}

#[test]
fn a_door_with_no_open_pose_is_gone() {
    assert!(open(&door(json!({}))).is_empty());
}

#[test]
fn an_angle_swings_the_door_about_its_origin() {
    for angle in [json!(90), json!(-270.0), json!(" 90 ")] {
        let mut gltf = door(json!({"open_angle": angle}));
        gltf.json["nodes"][0]["translation"] = json!([5, 0, 0]);
        assert_eq!(open(&gltf), [moved(SWUNG_LEAF, [5.0, 0.0, 0.0])]);
        assert_eq!(gltf.scene().obstacles[0].part.triangles, [moved(LEAF, [5.0, 0.0, 0.0])]);
    }
    assert_near(&open(&door(json!({"open_angle": 30}))), &[[LEAF[0], [0.75_f32.sqrt(), 0.0, -0.5], LEAF[2]]]);
}

#[test]
fn a_hatch_swings_about_its_own_y_axis() {
    let mut gltf = door(json!({"open_angle": 90}));
    gltf.json["nodes"][0]["matrix"] = json!([1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1]);
    assert_near(&open(&gltf), &[[[0.0; 3], [0.0, 1.0, 0.0], [0.0, 0.0, 2.0]]]);
}

#[test]
fn an_unevenly_scaled_leaf_keeps_its_width() {
    let mut gltf = door(json!({"open_angle": 90}));
    gltf.json["nodes"][0]["scale"] = json!([3, 1, 0.05]);
    assert_near(&open(&gltf), &[[LEAF[0], [0.0, 0.0, -3.0], LEAF[2]]]);
}

#[test]
fn a_mirrored_door_opens_as_the_mirror_image() {
    let mut gltf = door(json!({"open_angle": 90, "open_offset": [1, 2, 3]}));
    let [a, b, c] = open(&gltf)[0];
    for scale in [[-1.0, 1.0, 1.0], [1.0, -1.0, 1.0], [1.0, 1.0, -1.0]] {
        gltf.json["nodes"][0]["scale"] = json!(scale);
        assert_near(
            &open(&gltf),
            &[[a, c, b].map(|corner| std::array::from_fn(|axis| corner[axis] * scale[axis]))],
        );
    }
}

#[test]
fn an_offset_is_in_metres_along_the_door_s_axes() {
    for offset in [json!([3, 0, 0]), json!("3, 0, 0"), json!("(3.0,0,0)")] {
        let mut gltf = door(json!({"open_offset": offset}));
        gltf.json["nodes"][0]["rotation"] = json!(QUARTER_TURN);
        gltf.json["nodes"][0]["scale"] = json!([100, 100, 100]);
        let scene = gltf.read_with(&ImportOptions { scale: 0.01, ..ImportOptions::default() }).unwrap();
        assert_near(&scene.obstacles[0].open, &[moved(SWUNG_LEAF, [0.0, 0.0, -3.0])]);
    }
}

#[test]
fn children_swing_with_the_door() {
    let mut gltf = door(json!({"open_angle": 90}));
    gltf.json["nodes"][0]["children"] =
        json!([gltf.push("nodes", json!({"mesh": 0, "translation": [1, 0, 0]}))]);
    assert_eq!(open(&gltf), [moved(SWUNG_LEAF, [0.0, 0.0, -1.0]), SWUNG_LEAF]);
}

#[test]
fn properties_may_be_on_the_mesh_and_beat_an_animation() {
    let mut gltf = door(json!({}));
    gltf.animate("Lift", 0, "translation", &[[0.0; 3], [0.0, 2.0, 0.0]]);
    assert_eq!(open(&gltf), [moved(LEAF, [0.0, 2.0, 0.0])]);
    gltf.json["meshes"][0]["extras"] = json!({"open_angle": 90});
    assert_eq!(open(&gltf), [SWUNG_LEAF]);
}

#[test]
fn an_unreadable_opening_is_refused() {
    door(json!({"open_angle": "wide"})).assert_refused(&["Front-door", "open_angle", "degrees"]);
    door(json!({"open_angle": "NaN"})).assert_refused(&["open_angle"]);
    door(json!({"open_offset": 1.5})).assert_refused(&["open_offset is 1.5", "[x, y, z]"]);
}

#[test]
fn a_cubic_spline_ends_on_its_last_value_not_its_last_tangent() {
    let mut gltf = door(json!({}));
    let tangent = [9.0; 4];
    gltf.animate("Swing", 0, "rotation", &[tangent, NO_TURN, tangent, tangent, QUARTER_TURN, tangent]);
    gltf.json["animations"][0]["samplers"][0]["interpolation"] = "CUBICSPLINE".into();
    assert_near(&open(&gltf), &[SWUNG_LEAF]);
}

#[test]
fn the_opening_animation_is_chosen_among_several() {
    let mut gltf = door(json!({}));
    gltf.animate("Close", 0, "rotation", &[QUARTER_TURN, NO_TURN]);
    gltf.animate("Swing", 0, "rotation", &[NO_TURN, QUARTER_TURN]);
    assert_near(&open(&gltf), &[SWUNG_LEAF]);
    gltf.animate("WideOpen", 0, "rotation", &[NO_TURN, [0.0, 1.0, 0.0, 0.0]]);
    assert_near(&open(&gltf), &[[LEAF[0], [-1.0, 0.0, 0.0], LEAF[2]]]);
}

#[test]
fn two_leaves_with_an_animation_each_both_open() {
    let mut gltf =
        Gltf::with_nodes(json!([{"name": "Lift-door", "children": [1, 2]}, {"mesh": 0}, {"mesh": 0}]));
    gltf.animate("Left", 1, "translation", &[[0.0; 3], [-1.0, 0.0, 0.0]]);
    gltf.animate("Right", 2, "translation", &[[0.0; 3], [1.0, 0.0, 0.0]]);
    assert_eq!(open(&gltf), [moved(LEAF, [-1.0, 0.0, 0.0]), moved(LEAF, [1.0, 0.0, 0.0])]);
}

#[test]
fn an_animated_hinge_opens_the_door_but_an_animated_ship_does_not() {
    let mut gltf = Gltf::with_nodes(json!([{"children": [1]}, {"name": "Front-door", "mesh": 0}]));
    gltf.animate("Swing", 0, "rotation", &[NO_TURN, QUARTER_TURN]);
    assert_near(&open(&gltf), &[SWUNG_LEAF]);
    gltf.json["nodes"][0]["mesh"] = 0.into();
    assert!(open(&gltf).is_empty());
}

#[test]
fn joints_and_morph_targets_open_doors() {
    let mut skinned = Gltf::with_nodes(json!([{"name": "Front-door", "mesh": 0, "skin": 0}, {}, {}]));
    skinned.skin([1, 2], [[0.0, 1.0]; 3]);
    skinned.animate("Swing", 2, "rotation", &[NO_TURN, QUARTER_TURN]);
    assert_near(&open(&skinned), &[SWUNG_LEAF]);

    let mut morphed = door(json!({}));
    morphed.primitive()["targets"] = json!([{"POSITION": morphed.floats(&[[0.0, 2.0, 0.0]; 3])}]);
    morphed.animate("Roll", 0, "weights", &[[0.0], [1.0]]);
    assert_eq!(open(&morphed), [moved(LEAF, [0.0, 2.0, 0.0])]);
}

#[test]
fn an_animation_that_ends_closed_is_reported() {
    let mut gltf = door(json!({}));
    gltf.animate("Loop", 0, "rotation", &[NO_TURN, QUARTER_TURN, NO_TURN]);
    assert_eq!(open(&gltf), [LEAF]);
    assert_one_warning(&gltf.scene(), &["Front-door", "never opens"]);
}
