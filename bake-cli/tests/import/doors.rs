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

#[test]
fn one_animation_is_taken_whole() {
    let mut gltf = door(json!({}));
    gltf.json["nodes"][0]["children"] = json!([gltf.push("nodes", json!({"mesh": 0}))]);
    gltf.animate("Break", 0, "translation", &[[0.0; 3], [0.0, -9.0, 0.0]]);
    gltf.animate("Swing", 0, "rotation", &[NO_TURN, QUARTER_TURN]);
    assert_eq!(open(&gltf), [moved(LEAF, [0.0, -9.0, 0.0]); 2]);
    assert_one_warning(&gltf.scene(), &["Front-door", "several animations", "Break"]);
    gltf.json["animations"][1]["name"] = "Open".into();
    gltf.animate("Shatter", 1, "scale", &[[1.0; 3], [5.0; 3]]);
    assert_near(&open(&gltf), &[SWUNG_LEAF; 2]);
    assert!(gltf.scene().warnings.is_empty());
}

#[test]
fn a_pointer_drives_a_node_as_a_channel_does() {
    for (path, expected) in [("translation", 2.0), ("weights", 4.0), ("weights/0", 4.0)] {
        let mut gltf = door(json!({}));
        gltf.primitive()["targets"] = json!([{"POSITION": gltf.floats(&[[0.0, 4.0, 0.0]; 3])}]);
        match path {
            "translation" => gltf.animate("Lift", 0, path, &[[0.0; 3], [0.0, 2.0, 0.0]]),
            _ => gltf.animate("Roll", 0, path, &[[0.0], [1.0]]),
        };
        let pointer = json!({"KHR_animation_pointer": {"pointer": format!("/nodes/0/{path}")}});
        gltf.json["animations"][0]["channels"][0]["target"] =
            json!({"path": "pointer", "extensions": pointer});
        assert_eq!(open(&gltf), [moved(LEAF, [0.0, expected, 0.0])], "{path}");
    }
}

#[test]
fn a_door_that_was_exported_open_or_ajar_is_closed_by_its_animation() {
    let (opens, closes) = ([NO_TURN, QUARTER_TURN], [QUARTER_TURN, NO_TURN]);
    type NamedTurns<'a> = (&'a str, &'a [[f32; 4]]);
    let sets: [&[NamedTurns]; 4] = [
        &[("Open", &opens)],
        &[("DoorClose", &closes)],
        &[("door_shut", &closes), ("door_open", &opens)],
        &[("Closed", &[NO_TURN]), ("Opened", &[QUARTER_TURN])],
    ];
    for animations in sets {
        for exported in [NO_TURN, [0.0, 0.3, 0.0, 0.9], QUARTER_TURN] {
            let mut gltf = door(json!({}));
            gltf.json["nodes"][0]["rotation"] = json!(exported);
            for (name, keys) in animations {
                gltf.animate(name, 0, "rotation", keys);
            }
            let scene = gltf.scene();
            assert_near(&scene.obstacles[0].part.triangles, &[LEAF]);
            assert_near(&scene.obstacles[0].open, &[SWUNG_LEAF]);
            assert_eq!(scene.obstacles[0].rotation, NO_TURN);
            assert_eq!(scene.warnings.len(), usize::from(exported != NO_TURN), "{:?}", scene.warnings);
        }
    }
}

#[test]
fn an_animation_whose_name_tells_nothing_is_trusted_to_open() {
    for name in ["ClosetAction", "ClosedGateAction", "ShutterAction"] {
        let mut gltf = door(json!({}));
        gltf.animate(name, 0, "rotation", &[NO_TURN, QUARTER_TURN]);
        assert_near(&open(&gltf), &[SWUNG_LEAF]);
        assert!(gltf.scene().warnings.is_empty());
        gltf.json["nodes"][0]["rotation"] = json!([0.0, 0.3, 0.0, 0.9]);
        assert_one_warning(&gltf.scene(), &["Front-door", "ajar"]);
    }
}

#[test]
fn an_angle_in_radians_is_put_right_or_warned_of() {
    for angle in [json!(std::f64::consts::FRAC_PI_2), json!("1.57")] {
        let gltf = door(json!({"open_angle": angle}));
        assert_eq!(open(&gltf), [SWUNG_LEAF]);
        assert_one_warning(&gltf.scene(), &["Front-door", "radians", "as 90"]);
    }
    let ajar = door(json!({"open_angle": -2}));
    assert!(open(&ajar)[0][1][0] > 0.99);
    assert_one_warning(&ajar.scene(), &["Front-door", "only -2.00 degrees", "as -115"]);
}

#[test]
fn a_hinge_takes_a_knob_along_but_a_wall_makes_it_a_ship() {
    let mut gltf = Gltf::with_nodes(json!([
        {"name": "Hinge", "children": [1, 2]},
        {"name": "Front-door", "mesh": 0},
        {"name": "Knob", "mesh": 0, "translation": [1, 1, 0], "scale": [0.125, 0.125, 0.125]},
    ]));
    gltf.animate("Swing", 0, "rotation", &[NO_TURN, QUARTER_TURN]);
    let scene = gltf.scene();
    assert!(scene.statics.is_empty() && scene.warnings.is_empty());
    let mut swung = scene.obstacles[0].open.clone();
    swung.sort_by(|a, b| a[0][1].total_cmp(&b[0][1]));
    assert_near(&swung, &[SWUNG_LEAF, [[0.0, 1.0, -1.0], [0.0, 1.0, -1.125], [0.0, 1.25, -1.0]]]);
    gltf.json["nodes"][2]["scale"] = json!([9, 2, 1]);
    assert!(open(&gltf).is_empty());
    assert_one_warning(&gltf.scene(), &["Front-door", "gone when open", "Hinge"]);
}

#[test]
fn a_prefab_s_door_is_named_after_each_copy_and_keeps_its_own_name_too() {
    let leaf = json!({"name": "Leaf-door", "mesh": 0, "extras": {"open_angle": 90}});
    let mut gltf = Gltf::with_nodes(json!([
        {"name": "Front-door", "children": [1]}, leaf,
        {"name": "Back-door", "children": [3], "translation": [5, 0, 0]}, leaf,
    ]));
    let scene = gltf.scene();
    let aliases = Vec::from_iter(scene.obstacles.iter().map(|door| door.alias.as_deref()));
    assert_eq!(
        (obstacle_names(&scene), aliases),
        (vec!["Back", "Front"], vec![Some("Leaf#2"), Some("Leaf")])
    );
    assert_eq!((&scene.obstacles[1].open[..], scene.warnings.len()), (&[SWUNG_LEAF][..], 0));
    gltf.push("nodes", json!({"name": "Back-obstacle", "mesh": 0}));
    assert_eq!(obstacle_names(&gltf.scene()), ["Back", "Front", "Leaf#2"]);
}
