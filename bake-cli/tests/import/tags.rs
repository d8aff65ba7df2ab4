//! The three ways to tag a node, markers, and warnings about slips.

use navbake_cli::import::ImportOptions;
use navbake_cli::scene::{Marker, ObstacleKind, Scene};
use serde_json::{Value, json};

use crate::builder::*;

fn with_extras(extras: Value) -> Scene {
    scene_of(json!([{"name": "Thing", "mesh": 0, "extras": extras}]))
}

fn named(name: &str) -> Scene {
    scene_of(json!([{"name": name, "mesh": 0}]))
}

fn with_globs(gltf: &Gltf, globs: &[(&str, &str)]) -> Scene {
    let list = |tag| globs.iter().filter(|glob| glob.0 == tag).map(|glob| glob.1.to_owned()).collect();
    let (ignore, obstacle, door, window) = (list("ignore"), list("obstacle"), list("door"), list("window"));
    gltf.read_with(&ImportOptions {
        scale: 1.0,
        ignore,
        obstacle,
        door,
        window,
        nofloor: list("nofloor"),
        ..ImportOptions::default()
    })
    .unwrap()
}

#[test]
fn each_tag_has_its_list() {
    assert_eq!(named("A-obstacle").obstacles[0].kind, ObstacleKind::Prop);
    assert_eq!(named("A-door").obstacles[0].kind, ObstacleKind::Door);
    assert_eq!(named("A-window").obstacles[0].kind, ObstacleKind::Window);
    assert_eq!(names(&named("A-sector").sectors), ["A"]);
    assert_eq!(names(&named("A-bounds").bounds), ["A"]);
    assert_eq!(names(&named("A-ignore").ignored), ["A"]);
    assert_eq!(marker_names(&named("A-marker")), ["A"]);
}

#[test]
fn extras_suffixes_and_globs_are_equal() {
    for tag in ["obstacle", "door", "window", "sector", "bounds", "ignore", "marker"] {
        let expected = with_extras(json!({"nav": tag}));
        assert!(expected.statics.is_empty() && expected.warnings.is_empty(), "{tag}");
        assert_eq!(with_extras(json!({"nav": format!(" {} ", tag.to_uppercase())})), expected);
        assert_eq!(named(&format!("Thing-{tag}")), expected);
        assert_eq!(named(&format!("Thing-{}.001", tag.to_uppercase())), expected);

        let mut gltf = Gltf::with_nodes(json!([{"name": "Thing", "mesh": 0}]));
        if ["obstacle", "door", "window", "ignore"].contains(&tag) {
            assert_eq!(with_globs(&gltf, &[(tag, "Th?n*")]), expected);
        }
        gltf.json["meshes"][0]["extras"] = json!({"nav": tag});
        assert_eq!(gltf.scene(), expected);
    }
}

#[test]
fn the_obstacle_flag_is_read_in_every_form() {
    for yes in [json!(true), json!(1), json!(1.0), json!("True"), json!("1")] {
        assert_eq!(with_extras(json!({"PathfindingObstacle": yes})), named("Thing-obstacle"));
    }
    for no in [json!(false), json!(0), json!("false"), json!("0"), json!(null)] {
        assert_eq!(with_extras(json!({"PathfindingObstacle": no})), named("Thing"));
    }
    assert_eq!(with_extras(json!({"PathfindingObstacle": true, "nav": "door"})), named("Thing-door"));
}

#[test]
fn a_node_overrides_its_mesh() {
    let mut gltf = Gltf::with_nodes(json!([
        {"name": "Loose", "mesh": 0},
        {"name": "Fixed", "mesh": 0, "extras": {"PathfindingObstacle": 0}},
    ]));
    gltf.json["meshes"][0]["extras"] = json!({"PathfindingObstacle": 1});
    assert_eq!(obstacle_names(&gltf.scene()), ["Loose"]);
    assert_eq!(names(&gltf.scene().statics), ["Fixed"]);
}

#[test]
fn children_belong_to_their_tagged_ancestor_unless_tagged_themselves() {
    let scene = scene_of(json!([
        {"name": "Front-door", "children": [1, 3, 4]},
        {"name": "Leaf", "mesh": 0, "children": [2]},
        {"name": "Handle", "mesh": 0, "translation": [1, 0, 0]},
        {"name": "Wreath-ignore", "mesh": 0},
        {"name": "CatFlap-door", "mesh": 0},
    ]));
    assert_eq!(obstacle_names(&scene), ["CatFlap", "Front"]);
    assert_eq!(scene.obstacles[1].part.triangles, [LEAF, moved(LEAF, [1.0, 0.0, 0.0])]);
    assert_eq!(names(&scene.ignored), ["Wreath"]);
    assert!(scene.statics.is_empty() && scene.warnings.is_empty());
}

#[test]
fn a_glob_that_matches_a_door_and_its_parts_makes_one_door() {
    let gltf = Gltf::with_nodes(json!([
        {"name": "Door", "mesh": 0, "children": [1, 2]},
        {"name": "Door handle", "mesh": 0},
        {"name": "Door shadow-ignore", "mesh": 0},
    ]));
    let scene = with_globs(&gltf, &[("door", "Door*")]);
    assert_eq!(obstacle_names(&scene), ["Door"]);
    assert_eq!(scene.obstacles[0].part.triangles.len(), 2);
    assert_eq!(names(&scene.ignored), ["Door shadow"]);
}

#[test]
fn an_ignore_glob_beats_every_tag() {
    let gltf = Gltf::with_nodes(json!([{"name": "Gate [2]", "mesh": 0, "extras": {"nav": "door"}}]));
    let scene = with_globs(&gltf, &[("ignore", "Gate [2]"), ("door", "*")]);
    assert_eq!(names(&scene.ignored), ["Gate [2]"]);
    assert!(scene.warnings.is_empty());
}

#[test]
fn an_obstacle_has_its_node_s_place_without_the_scale() {
    for scale in [[2, 3, 4], [-2, 3, 4], [2, 3, 0]] {
        let scene = scene_of(json!([
            {"children": [1], "translation": [1, 2, 3], "rotation": QUARTER_TURN},
            {"name": "Crate-obstacle", "mesh": 0, "scale": scale},
        ]));
        assert_eq!(scene.obstacles[0].position, [1.0, 2.0, 3.0]);
        assert_eq!(scene.obstacles[0].rotation, QUARTER_TURN);
    }
}

#[test]
fn named_empty_leaves_are_markers() {
    let mut gltf = Gltf::with_nodes(json!([
        {"name": "Group", "children": [1], "translation": [1, 0, 0]},
        {"name": "Spawn", "translation": [0, 2, 0]},
        {"name": "Camera", "camera": 0},
        {"name": "Lamp", "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"name": "Bone"},
        {"name": ""},
        {"name": "Junk-ignore", "children": [7]},
        {"name": "Socket"},
    ]));
    gltf.push("skins", json!({"joints": [4]}));
    assert_eq!(
        gltf.scene().markers,
        [Marker { name: "Spawn".into(), position: [1.0, 2.0, 0.0], is_start: false }]
    );
    gltf.json["nodes"][2]["extras"] = json!({"nav": "marker"});
    assert_eq!(marker_names(&gltf.scene()), ["Camera", "Spawn"]);
}

#[test]
fn misspelt_suffixes_are_reported() {
    let slips = [
        ("Front-dor", "door"),
        ("Front-Dooor.002", "door"),
        ("Front-door (1)", "door"),
        ("Bay-windwo", "window"),
        ("Crate-obsticle", "obstacle"),
        ("Level-bound", "bounds"),
        ("Fog-ignored", "ignore"),
    ];
    for (name, meant) in slips {
        assert_one_warning(&named(name), &[name, &format!("\"-{meant}\"")]);
    }
}

#[test]
fn ordinary_names_and_properties_raise_no_alarm() {
    let words =
        "Wall-floor Front_door Door Back-doorway House-windows Fish-market Up-vector Tower-doom Wall- -";
    for name in words.split(' ') {
        assert_eq!((names(&named(name).statics), named(name).warnings.len()), (vec![name], 0));
    }
    for extras in [json!({"nav": "", "wav": "creak", "open": 1}), json!([1]), json!("door")] {
        assert_eq!(with_extras(extras), named("Thing"));
    }
}

#[test]
fn misspelt_properties_are_reported() {
    assert_one_warning(&with_extras(json!({"nav": "dorr"})), &["Thing", "did you mean \"door\""]);
    assert_one_warning(&with_extras(json!({"nav": true})), &["the tags are obstacle, door"]);
    assert_one_warning(&with_extras(json!({"Nav": "door"})), &["did you mean \"nav\""]);
    assert_one_warning(&with_extras(json!({"pathfinding_obstacle": 1})), &["\"PathfindingObstacle\""]);
    assert_one_warning(&with_extras(json!({"PathfindingObstacle": "maybe"})), &["neither true nor false"]);
    assert_one_warning(&with_extras(json!({"nav": "door", "openAngle": 90})), &["\"open_angle\""]);
    assert_one_warning(&with_extras(json!({"open_angle": 90})), &["tagged door or window"]);
}

#[test]
fn a_glob_that_matches_nothing_is_reported() {
    let scene = with_globs(&Gltf::wall(), &[("door", "wall"), ("ignore", "W*")]);
    assert_one_warning(&scene, &["door glob \"wall\"", "matches no node"]);
}

#[test]
fn a_tag_without_triangles_is_reported_and_left_out() {
    let scene = scene_of(json!([{"name": "Hall-sector"}, {"name": "Helper-ignore"}]));
    assert_one_warning(&scene, &["Hall-sector", "no triangles"]);
    assert!(scene.sectors.is_empty() && scene.markers.is_empty());
}

#[test]
fn nofloor_is_static_geometry_however_it_is_given() {
    let expected = named("Thing-nofloor");
    assert_eq!(expected, Scene { nofloor: ["Thing".into()].into(), ..named("Thing") });
    assert_eq!(with_extras(json!({"nav": "nofloor"})), expected);
    let plain = Gltf::with_nodes(json!([{"name": "Thing", "mesh": 0}]));
    assert_eq!(with_globs(&plain, &[("nofloor", "Th*")]), expected);
    assert_one_warning(&named("Thing-no_floor"), &["-nofloor"]);
}

#[test]
fn nofloor_is_handed_down_and_renames_nothing() {
    let lake = |name: &str| {
        scene_of(json!([
            {"name": name, "children": [1, 2, 3, 4]},
            {"name": "Water", "mesh": 0},
            {"name": "Water", "mesh": 0, "translation": [9, 0, 0]},
            {"name": "Boat-obstacle", "mesh": 0},
            {"name": "Buoy"},
            {"name": "Water", "mesh": 0, "translation": [5, 0, 0]},
        ]))
    };
    let nofloor = ["Water".into(), "Water#3".into()].into();
    assert_eq!(lake("Lake-nofloor"), Scene { nofloor, ..lake("Lake") });
}

#[test]
fn nofloor_takes_nothing_out_of_another_tag() {
    let gltf = Gltf::with_nodes(json!([
        {"name": "Cart-obstacle", "children": [1]},
        {"name": "Roof", "mesh": 0},
        {"name": "Far-ignore", "children": [3]},
        {"name": "Roof", "mesh": 0},
        {"name": "RoofSpot"},
        {"name": "RoofTile", "mesh": 0, "extras": {"PathfindingObstacle": true}},
    ]));
    assert_eq!(with_globs(&gltf, &[("nofloor", "Roof*")]), gltf.scene());

    let trap =
        scene_of(json!([{"name": "Trap-obstacle", "children": [1]}, {"name": "Spikes-nofloor", "mesh": 0}]));
    assert_eq!(obstacle_names(&trap), ["Trap"]);
    assert_one_warning(&trap, &["Spikes", "only for static geometry"]);
}
