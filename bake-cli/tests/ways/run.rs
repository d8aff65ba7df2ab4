//! The requests of `run` that have to do with areas and traversals.

use navbake_scenes::{Node, forest, garden};
use serde_json::{Value, json};

use crate::folder::{Folder, point};
use crate::{BAKE, assert_has, baked, holding};

pub fn answers(folder: &Folder, requests: &[Value], code: i32) -> Vec<Value> {
    folder.write("script.jsonl", requests.iter().map(|request| format!("{request}\n")).collect::<String>());
    let outcome = folder.navbake("run garden.navmap script.jsonl");
    outcome.exits(code).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// What `probe` answers at first, and after each change.
fn reachable_after(folder: &Folder, probe: &Value, changes: &[Value]) -> Vec<bool> {
    let mut requests = vec![probe.clone()];
    requests.extend(changes.iter().flat_map(|change| [change.clone(), probe.clone()]));
    answers(folder, &requests, 0).iter().filter_map(|answer| answer["reachable"].as_bool()).collect()
}

#[test]
fn areas_are_painted_moved_saved_and_removed() {
    let probe =
        json!({"op": "reachable", "from": "Spawn", "to": "Bench", "costs": {"Fire": null, "Pond": null}});
    let steps = [
        (
            json!({"op": "add", "id": "fire", "area": "Fire", "box": {"center": [4, 0, 6], "size": [1, 1, 14]}}),
            false,
        ),
        (json!({"op": "save", "file": "burning"}), false),
        (json!({"op": "move", "id": "fire", "position": [4, 0, -5]}), true),
        (json!({"op": "restore", "file": "burning"}), false),
        (json!({"op": "remove", "id": "fire"}), true),
        (json!({"op": "move", "id": "Pond", "position": "Bench"}), false),
        (json!({"op": "remove", "id": "Pond"}), true),
    ];
    let (changes, expected): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
    assert_eq!(reachable_after(&baked(), &probe, &changes), [vec![true], expected].concat());
}

#[test]
fn traversals_are_added_switched_moved_saved_and_removed() {
    let probe = json!({"op": "reachable", "from": "Lookout", "to": "Spawn", "may_use": ["teleport"]});
    let steps = [
        (json!({"op": "traversal", "id": "t", "kind": "teleport", "from": "Bench", "to": "Lookout"}), false),
        (json!({"op": "move", "id": "t", "from": "Lookout", "to": "Bench"}), true),
        (json!({"op": "switch", "id": "t", "on": false}), false),
        (json!({"op": "move", "id": "t", "position": [17, 2.5, 2.5]}), false),
        (json!({"op": "save", "file": "off"}), false),
        (json!({"op": "remove", "id": "t"}), false),
        (
            json!({"op": "traversal", "id": "t", "kind": "teleport", "from": "Bench", "to": "Lookout", "both_ways": true}),
            true,
        ),
        (json!({"op": "restore", "file": "off"}), false),
        (json!({"op": "switch", "id": "t", "on": true}), true),
        (
            json!({"op": "batch", "changes": [{"op": "remove", "id": "t"}, {"op": "remove", "id": "Ladder"}]}),
            false,
        ),
    ];
    let (changes, expected): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
    assert_eq!(reachable_after(&baked(), &probe, &changes), [vec![false], expected].concat());
}

#[test]
fn the_cheapest_goal_wins_and_is_named() {
    let goals = json!(["Lookout", [1, 0, 1], [12, 0, 11], [99, 0, 0]]);
    let requests = [
        json!({"op": "path", "from": "Bench", "to_any": goals}),
        json!({"op": "traversal", "id": "t", "kind": "teleport", "from": "Bench", "to": "Lookout", "cost": 1.5}),
        json!({"op": "path", "from": "Bench", "to_any": goals, "may_use": ["t"]}),
        json!({"op": "path", "from": "Bench", "to_any": ["Lookout"]}),
    ];
    let [walked, _, beamed, cut_off] = &answers(&baked(), &requests, 0)[..] else { panic!() };
    assert_eq!([&walked["goal"], &beamed["goal"], &cut_off["goal"]], [&json!(2), &json!(0), &Value::Null]);
    assert_eq!(walked["traversals"], json!([]));
    assert_eq!(beamed["traversals"], json!([{"name": "t", "kind": "teleport", "point": 0}]));
    assert!((beamed["cost"].as_f64().unwrap() - 1.5).abs() < 0.01, "{beamed}");
}

#[test]
fn random_points_keep_out_of_forbidden_areas() {
    let is_in_pond = |answer: &Value| {
        let [x, _, z] = point(&answer["point"]);
        (5.0..9.0).contains(&x) && (3.0..9.0).contains(&z)
    };
    let folder = baked();
    for (costs, is_wet) in [(json!({}), true), (json!({"Pond": null}), false)] {
        let requests: Vec<_> = (0..40)
            .map(|seed| json!({"op": "random", "from": [4, 0, 6], "within": 4, "seed": seed, "costs": costs}))
            .collect();
        assert_eq!(answers(&folder, &requests, 0).iter().any(is_in_pond), is_wet);
    }
}

#[test]
fn the_ground_on_a_prop_moves_with_it() {
    let mut model = garden();
    model.add(
        Node::cuboid("Raft-obstacle", [-0.5, 0.0, -14.0], [0.5, 0.1, 14.0])
            .at([30.0, 0.0, 6.0])
            .extra("area", "Wood"),
    );
    let folder = holding(&model);
    folder.navbake(BAKE).exits(0);
    let probe = json!({"op": "reachable", "from": "Spawn", "to": "Bench", "costs": {"Wood": null}});
    let changes =
        [json!({"op": "move", "id": "Raft", "position": [4, 0, 6]}), json!({"op": "remove", "id": "Raft"})];
    assert_eq!(reachable_after(&folder, &probe, &changes), [true, false, true]);
}

#[test]
fn a_bad_request_says_why_and_changes_nothing() {
    let teleport = json!({"op": "traversal", "id": "t", "from": "Spawn", "to": "Lookout"});
    let cases = [
        (json!({"op": "path", "from": "Spawn", "to": "Bench", "costs": {"Pond": 0}}), "must be from 0.001"),
        (json!({"op": "path", "from": "Spawn", "to": "Bench", "to_any": ["Pit"]}), "either `to` or `to_any`"),
        (json!({"op": "path", "from": "Spawn", "to_any": []}), "at least one goal"),
        (json!({"op": "path", "from": "Spawn"}), "`to`"),
        (
            json!({"op": "carve", "id": "c", "area": "Mud", "sphere": {"center": "Spawn", "radius": 1}}),
            "no `area`",
        ),
        (json!({"op": "traversal", "id": "Ladder", "from": "Spawn", "to": "Pit"}), "is in use"),
        (
            json!({"op": "traversal", "id": "u", "from": "Spawn", "to": "Pit", "agents": ["cat"]}),
            "no agent named",
        ),
        (json!({"op": "switch", "id": "Lader", "on": false}), "did you mean \"Ladder\"?"),
        (json!({"op": "move", "id": "Ladder", "rotation": [0, 1, 0, 0]}), "no rotation"),
        (
            json!({"op": "batch", "changes": [teleport, {"op": "add", "id": "a", "area": "", "sphere": {"center": "Spawn", "radius": 1}}]}),
            "needs a name",
        ),
    ];
    let mut requests: Vec<_> = cases.iter().map(|(request, _)| request.clone()).collect();
    requests.push(
        json!({"op": "reachable", "from": "Spawn", "to": "Lookout", "may_use": ["t"], "costs": {"Later": 2}}),
    );
    let answers = answers(&baked(), &requests, 2);
    for (answer, (_, words)) in answers.iter().zip(&cases) {
        assert_has(answer["error"].as_str().unwrap_or_default(), words);
    }
    assert_eq!(answers[cases.len()]["reachable"], false);
}

#[test]
fn shortest_gives_no_longer_flight_and_often_a_shorter_one() {
    let folder = holding(&forest(14.0, 20, 1));
    folder.navbake("bake garden.glb --voxel-size 0.1 --flyer drone:0.2").exits(0);
    let mut random = fastrand::Rng::with_seed(1);
    let mut end = || [14.0, 6.0, 14.0].map(|most| random.f32() * most);
    let trips = [(); 100].map(|()| [end(), end()]);
    let [plain, shortest] = [false, true].map(|shortest| {
        let path =
            |[from, to]: [[f32; 3]; 2]| json!({"op": "path", "from": from, "to": to, "shortest": shortest});
        answers(&folder, &trips.map(path), 0)
    });
    let length = |answer: &Value| answer["length"].as_f64().unwrap_or(0.0);
    let savings =
        Vec::from_iter(plain.iter().zip(&shortest).map(|(plain, shortest)| length(plain) - length(shortest)));
    assert!(savings.iter().all(|&saving| saving > -0.01), "{savings:?}");
    let index = savings.iter().position(|&saving| saving > 0.01).expect("none is shorter");

    let [from, to] = trips[index].map(|[x, y, z]| format!("{x},{y},{z}"));
    let outcome = folder.navbake(&format!("path garden.navmap --from {from} --to {to} --shortest --json"));
    let by_flag: Value = serde_json::from_str(outcome.exits(0)).unwrap();
    assert_eq!(by_flag["points"], shortest[index]["points"]);
}

#[test]
fn a_route_that_is_null_says_why() {
    let route =
        |to: Value, may_use: &[&str]| json!({"op": "route", "from": "Spawn", "to": to, "may_use": may_use});
    let (requests, reasons): (Vec<_>, Vec<_>) = [
        (route(json!("Bench"), &["*"]), None),
        (route(json!("Lookout"), &["*"]), Some("needs_traversal")),
        (route(json!("Lookout"), &["drop"]), Some("unreachable")),
        (route(json!("Lookout"), &[]), Some("unreachable")),
        (route(json!([900, 0, 0]), &["*"]), Some("out_of_bounds")),
    ]
    .into_iter()
    .unzip();
    let answers = answers(&baked(), &requests, 0);
    assert_eq!(Vec::from_iter(answers.iter().map(|answer| answer["reason"].as_str())), reasons);
    assert!(answers.iter().all(|answer| answer["sectors"].is_null() != answer["reason"].is_null()));
}
