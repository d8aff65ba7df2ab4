//! Areas, and the pairs of nodes that make traversals.

use navbake_cli::import::ImportOptions;
use navbake_cli::scene::Scene;
use navbake_runtime::Traversal;
use serde_json::{Value, json};

use crate::builder::*;

fn end(name: &str, x: f32) -> Value {
    json!({"name": name, "translation": [x, 0, 0]})
}

/// The name and the kind of each, and where along X it starts and ends.
fn ways(scene: &Scene) -> Vec<(&str, &str, f32, f32)> {
    scene.traversals.iter().map(|way| (&*way.name, &*way.kind, way.from[0], way.to[0])).collect()
}

fn volumes(scene: &Scene) -> Vec<(&str, &str)> {
    scene.areas.iter().map(|volume| (&*volume.part.name, &*volume.area)).collect()
}

fn list(glob: &str) -> Vec<String> {
    vec![glob.to_owned()]
}

#[test]
fn a_volume_is_tagged_by_suffix_property_or_glob() {
    let expected =
        scene_of(json!([{"name": "Mud-navarea", "mesh": 0}, {"name": "Mud-NavArea.001", "mesh": 0}]));
    assert_eq!(volumes(&expected), [("Mud", "Mud"), ("Mud.001", "Mud")]);
    assert!(expected.statics.is_empty() && expected.warnings.is_empty());
    let nodes = |extras: Value| {
        Gltf::with_nodes(
            ["Mud", "Mud.001"].map(|name| json!({"name": name, "mesh": 0, "extras": extras})).into(),
        )
    };
    assert_eq!(nodes(json!({"nav": "area"})).scene(), expected);
    assert_eq!(
        nodes(json!({})).read_with(&ImportOptions { navarea: list("Mud*"), ..Default::default() }).unwrap(),
        expected
    );
    assert_eq!(
        volumes(&nodes(json!({"nav": "area", "area": "Bog"})).scene()),
        [("Mud", "Bog"), ("Mud.001", "Bog")]
    );
}

#[test]
fn ordinary_names_and_properties_mean_what_they_did() {
    let scene = scene_of(json!([
        {"name": "Play-area", "mesh": 0, "extras": {"area": 12.5, "cost": "dear", "kind": 3, "agent": "Smith"}},
        {"name": "Lean-to", "mesh": 0},
        {"name": "Where-from"},
    ]));
    assert_eq!(
        (names(&scene.statics), marker_names(&scene)),
        (vec!["Lean-to", "Play-area"], vec!["Where-from"])
    );
    assert!(scene.grounds().next().is_none() && scene.warnings.is_empty(), "{:?}", scene.warnings);
    assert_one_warning(&scene_of(json!([{"name": "Mud-navaera", "mesh": 0}])), &["-navarea"]);
}

#[test]
fn the_area_of_the_ground_is_handed_down() {
    let gltf = Gltf::with_nodes(json!([
        {"name": "Town", "children": [1, 2, 3, 4, 5], "extras": {"area": "Road"}},
        {"name": "Road", "mesh": 0},
        {"name": "Verge", "mesh": 0, "extras": {"area": ""}},
        {"name": "Cart-obstacle", "mesh": 0},
        {"name": "Ditch", "mesh": 0},
        {"name": "Road-navarea", "mesh": 0},
    ]));
    let scene = gltf.read_with(&ImportOptions { area: list("Mud:Dit*"), ..Default::default() }).unwrap();
    assert_eq!(Vec::from_iter(scene.grounds()), [("Ditch", "Mud"), ("Road", "Road"), ("Cart", "Road")]);
    assert_eq!(volumes(&scene), [("Road#2", "Road")]);
    let error = gltf.read_with(&ImportOptions { area: list("Dit*"), ..Default::default() }).unwrap_err();
    assert_says(&error.to_string(), &["AREA:GLOB", "navarea"]);
    let roof = scene_of(json!([{"name": "Roof-nofloor", "mesh": 0, "extras": {"area": "Road"}}]));
    assert_one_warning(&roof, &["Roof", "no walker stands"]);
}

#[test]
fn ends_pair_up_by_name_and_copy_number() {
    let scene = scene_of(json!([
        end("Ladder-navto.001", 4.0),
        end("Ladder-navfrom", 1.0),
        end("Ladder-navfrom.001", 3.0),
        end("Ladder-navto", 2.0),
        end("Lift-navfrom.007", 5.0),
        end("Lift-navto.007", 6.0),
    ]));
    assert_eq!(
        ways(&scene),
        [("Ladder", "Ladder", 1.0, 2.0), ("Ladder.001", "Ladder", 3.0, 4.0), ("Lift", "Lift", 5.0, 6.0)]
    );
    assert!(scene.markers.is_empty() && scene.warnings.is_empty());
}

#[test]
fn ends_are_tagged_by_property_or_glob_too() {
    let expected = scene_of(json!([end("Zip-navfrom", 1.0), end("Zip-navto", 2.0)]));
    let tagged = |name, x, tag| json!({"name": name, "translation": [x, 0, 0], "extras": {"nav": tag}});
    for second in ["Zip", "Zip.001"] {
        assert_eq!(scene_of(json!([tagged("Zip", 1.0, "from"), tagged(second, 2.0, "to")])), expected);
    }
    for (names, globs) in [
        (["Zip_top", "Zip_foot"], ["*_top", "*_foot"]),
        (["From Zip", "To Zip"], ["From*", "To*"]),
        (["Zip", "Pad"], ["Zip", "Pad"]),
    ] {
        let options = ImportOptions { navfrom: list(globs[0]), navto: list(globs[1]), ..Default::default() };
        let gltf = Gltf::with_nodes(json!([end(names[0], 1.0), end(names[1], 2.0)]));
        assert_eq!(gltf.read_with(&options).unwrap(), expected, "{globs:?}");
    }
}

#[test]
fn the_copies_of_a_prefab_pair_up_within_their_parents() {
    let scene = scene_of(json!([
        {"name": "Tower", "children": [2, 3], "translation": [10, 0, 0]},
        {"name": "Tower", "children": [4]},
        end("Rope-navfrom", 1.0), end("Rope-navto", 2.0),
        {"name": "Rope-navfrom", "children": [5]}, end("Rope-navto", 3.0),
    ]));
    assert_eq!(ways(&scene), [("Rope", "Rope", 0.0, 3.0), ("Rope#2", "Rope", 11.0, 12.0)]);
}

#[test]
fn an_end_without_its_partner_is_named() {
    let pair = [end("Ladder-navfrom", 1.0), end("Ladder-navto", 2.0)];
    let with = |more: &[Value]| Gltf::with_nodes([&pair, more].concat().into());
    with(&[end("Ladder-navfrom.001", 3.0)])
        .assert_refused(&["\"Ladder-navfrom.001\"", "\"Ladder-navto.001\""]);
    with(&[end("Lift-navto", 3.0)]).assert_refused(&["\"Lift-navto\"", "\"Lift-navfrom\""]);
    with(&[end("Ladder-navfrom.001", 3.0), end("Ladder-navto.002", 3.0)])
        .assert_refused(&["Ladder-navfrom.001"]);
    with(&pair).assert_refused(&["several ends", "\"Ladder\""]);
}

#[test]
fn either_end_has_the_properties() {
    let with = |start: Value, end: Value| {
        Gltf::with_nodes(
            json!([{"name": "Up-navfrom", "extras": start}, {"name": "Up-navto", "extras": end}]),
        )
    };
    let expected =
        Traversal::new("lift", [0.0; 3], [0.0; 3]).name("Up").both_ways(true).cost(2.5).agent("a").agent("b");
    let typed = with(json!({"kind": "lift", "both_ways": true}), json!({"cost": 2.5, "agents": ["a", "b"]}));
    let as_text = with(json!({"kind": " lift", "both_ways": 1, "cost": "2.5", "agents": "a, b"}), json!({}));
    assert_eq!([typed, as_text].map(|gltf| gltf.scene().traversals), [[expected.clone()], [expected]]);
    assert_one_warning(&with(json!({"cost": 1}), json!({"cost": 2})).scene(), &["\"Up\"", "differ in cost"]);
    assert_one_warning(&with(json!({"bothways": true}), json!({})).scene(), &["did you mean \"both_ways\""]);
    for (key, value) in [
        ("cost", json!(-1)),
        ("cost", json!(1e60)),
        ("kind", json!("")),
        ("both_ways", json!("maybe")),
        ("agents", json!([1])),
    ] {
        with(json!({}), json!({key: value})).assert_refused(&["Up-navto", key, "must be"]);
    }
}
