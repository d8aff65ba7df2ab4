//! Fields with costs and traversals, cover, and a flyer's room, through `run`.

use serde_json::{Value, json};

use crate::folder::point;
use crate::run::answers;
use crate::{assert_has, baked, holding};

/// `base` with more keys.
fn with(base: &Value, more: Value) -> Value {
    let mut request = base.clone();
    request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    request
}

#[test]
fn a_field_heeds_costs() {
    let field = json!({"op": "field", "sources": ["Spawn"], "at": [[7, 0, 6], "Bench"], "metric": "metres"});
    let keys = [
        json!({}),
        json!({"costs": {"Pond": 1.2}}),
        json!({"costs": {"Pond": null}}),
        json!({"costs": {"Pond": 0.001}, "metric": "steps"}),
        json!({"costs": {"Pond": 0}}),
    ];
    let answers = answers(&baked(), &keys.map(|keys| with(&field, keys)), 2);
    let to_bench = |index: usize| answers[index]["distances"][1].as_f64().unwrap();
    assert!((to_bench(1) - to_bench(0) - 0.8).abs() < 0.1 && to_bench(2) > to_bench(0) + 2.0, "{answers:?}");
    assert_eq!(answers[2]["readings"], json!(["blocked", "distance"]));
    assert!(to_bench(3).fract() > 0.0, "{}", answers[3]);
    assert_has(answers[4]["error"].as_str().unwrap(), "\"Pond\"");
}

#[test]
fn a_fields_route_names_its_traversals() {
    let field = json!({"op": "field", "metric": "metres", "sources": ["Bench"], "at": ["Lookout"], "route_to": "Lookout"});
    let keys = [
        json!({"may_use": ["ladder"]}),
        json!({"may_use": ["ladder"], "outward": true}),
        json!({"may_use": ["drop"]}),
    ];
    let answers = answers(&baked(), &keys.map(|keys| with(&field, keys)), 0);
    assert_eq!(answers[0]["readings"], json!(["cut_off"]));
    for (answer, kind, way) in [(&answers[1], "ladder", 1), (&answers[2], "drop", -1)] {
        let [taken] = &answer["traversals"].as_array().unwrap()[..] else { panic!("{answer}") };
        let height = |index: i64| point(&answer["route"][index as usize])[1].round();
        let start = taken["point"].as_i64().unwrap();
        assert_eq!(taken["kind"], kind);
        assert_eq!((height(start + way) - height(start)) as i64, 2 * way, "{answer}");
    }
}

#[test]
fn cover_lies_behind_the_terrace() {
    let cover = json!({"op": "cover", "from": "Bench", "threat": [19.5, 1.6, 11.5], "within": 8});
    let keys =
        [json!({}), json!({"count": 2, "spacing": 0.3}), json!({"within": 1}), json!({"from": [99, 0, 0]})];
    let answers = answers(&baked(), &keys.map(|keys| with(&cover, keys)), 2);
    let points = answers[0]["points"].as_array().unwrap();
    assert!(!points.is_empty() && points.len() == answers[0]["distances"].as_array().unwrap().len());
    for [x, _, z] in points.iter().map(point) {
        // The edge of the shadow runs from the threat through the terrace's corner.
        assert!(x < 14.0 && z < 5.0 - (14.0 - x) * 6.5 / 5.5, "{}", answers[0]);
    }
    assert_eq!(answers[1]["points"].as_array().unwrap().len(), 2);
    assert_eq!(answers[2]["points"], json!([]));
    assert_has(answers[3]["error"].as_str().unwrap(), "outside the map");
}

#[test]
fn a_flyer_keeps_its_height_and_its_distance() {
    let folder = holding(&navbake_scenes::garden());
    folder.navbake("bake garden.glb --voxel-size 0.1 --flyer drone:0.2").exits(0);
    let path = json!({"op": "path", "from": [13.6, 0.4, 0.5], "to": [13.6, 0.4, 11.5]});
    let keys = [
        json!({}),
        json!({"preferred_height": 1.5}),
        json!({"wall_distance": 1.5}),
        json!({"wall_distance": -1}),
    ];
    let answers = answers(&folder, &keys.map(|keys| with(&path, keys)), 2);
    let points = |index: usize| answers[index]["points"].as_array().unwrap().iter().map(point);
    assert_eq!(points(0).count(), 2);
    assert!(points(1).any(|at| at[1] > 1.3) && points(2).any(|at| at[0] < 12.9), "{answers:?}");
    assert!(answers[3]["error"].is_string());
    let flags = "path garden.navmap --from 13.6,0.4,0.5 --to 13.6,0.4,11.5 --json --preferred-height 1.5";
    let by_flag: Value = serde_json::from_str(folder.navbake(flags).exits(0)).unwrap();
    assert_eq!(by_flag["points"], answers[1]["points"]);
}
