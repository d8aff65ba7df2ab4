//! The `bot` and `tick` requests of `navbake run`.

use glam::Vec3;
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::run::Conversation;

/// Both in the yard, with nothing between them.
const WEST: [f32; 3] = [1.0, -0.15, 11.0];
const EAST: [f32; 3] = [7.0, -0.15, 11.0];

fn on_foot() -> (Folder, Conversation) {
    let folder = Folder::baked();
    folder.navbake("bake house.glb -o house.navmap --voxel-size 0.1 --walker guard:0.25:1.7:0.3").exits(0);
    let run = Conversation::start(&folder);
    (folder, run)
}

fn vector(value: &Value) -> Vec3 {
    serde_json::from_value::<[f32; 3]>(value.clone()).unwrap().into()
}

/// The bots after this many seconds.
fn after(run: &mut Conversation, seconds: f32) -> Value {
    run.ask(json!({"op": "tick", "seconds": 0.05, "count": (seconds * 20.0).round() as u32}))["bots"].take()
}

#[track_caller]
fn assert_near(bot: &Value, place: [f32; 3], metres: f32) {
    assert!(vector(&bot["at"]).distance(place.into()) <= metres, "{bot}");
}

#[test]
fn a_bot_speeds_up_arrives_and_keeps_the_keys_that_are_not_given() {
    let (_folder, mut run) = on_foot();
    run.change(json!({"op": "bot", "id": "a", "at": WEST, "target": EAST, "speed": 1, "acceleration": 2}));
    let answer = run.ask(json!({"op": "tick", "seconds": 0.05}));
    assert_eq!((&answer["time"], &answer["bots"][0]["id"]), (&json!(0.05), &json!("a")));
    assert!(vector(&answer["bots"][0]["velocity"]).length() < 0.11);
    assert!(vector(&after(&mut run, 2.0)[0]["velocity"]).distance(Vec3::X) < 0.05);

    run.change(json!({"op": "bot", "id": "a", "speed": 2}));
    let speed = vector(&after(&mut run, 0.25)[0]["velocity"]).length();
    assert!((speed - 1.5).abs() < 0.05, "{speed}");
    let bots = after(&mut run, 6.0);
    assert_eq!(bots[0]["state"], "arrived");
    assert_near(&bots[0], EAST, 0.3);

    run.change(json!({"op": "bot", "id": "a", "at": WEST, "target": null}));
    let bots = after(&mut run, 1.0);
    assert_eq!(bots[0]["state"], "idle");
    assert_near(&bots[0], WEST, 0.05);
    run.change(json!({"op": "remove", "id": "a"}));
    assert_eq!(run.ask(json!({"op": "tick", "seconds": 1, "count": 0})), json!({"bots": [], "time": 9.3}));
    run.exits(0);
}

#[test]
fn a_bot_names_the_door_that_it_waits_at_and_a_tick_can_open_it() {
    let (_folder, mut run) = on_foot();
    run.change(json!({"op": "bot", "id": "a", "at": "Spawn", "target": "HallSpot", "may_open": ["Front"]}));
    let bots = after(&mut run, 10.0);
    assert_eq!([&bots[0]["state"], &bots[0]["door"]], ["at_door", "Front"]);
    let answer = run.ask(json!({"op": "tick", "seconds": 0.05, "count": 200, "open_doors": true}));
    assert_eq!(answer["bots"][0]["state"], "arrived");
    assert!(run.reaches("Spawn", "HallSpot"));
}

#[test]
fn a_bot_chases_a_body_that_the_crowd_does_not_steer() {
    let (_folder, mut run) = on_foot();
    run.change(
        json!({"op": "bot", "id": "player", "at": [3, -0.15, 11], "motion": "unsteered", "velocity": [1, 0, 0]}),
    );
    run.change(json!({"op": "bot", "id": "dog", "at": WEST, "target": {"bot": "player"}, "speed": 3}));
    let bots = after(&mut run, 4.0);
    assert_eq!([&bots[0]["id"], &bots[1]["id"]], ["player", "dog"]);
    assert_near(&bots[0], EAST, 0.001);
    assert_near(&bots[1], EAST, 1.2);
    run.change(json!({"op": "batch", "changes": [{"op": "remove", "id": "player"}]}));
    assert_eq!(after(&mut run, 0.1)[0]["state"], "idle");
}

#[test]
fn a_body_with_physics_gets_a_velocity_and_is_not_moved() {
    let (_folder, mut run) = on_foot();
    run.change(json!({"op": "bot", "id": "a", "at": WEST, "target": EAST, "motion": "physics"}));
    let bots = after(&mut run, 0.5);
    assert_near(&bots[0], WEST, 0.0);
    assert!(vector(&bots[0]["velocity"]).x > 0.1);
}

#[test]
fn a_field_closes_in_on_a_crate_only_if_asked() {
    let (_folder, mut run) = on_foot();
    run.change(json!({"op": "add", "id": "box", "box": {"center": [7, 0.75, 11], "size": [2, 1.5, 2]}}));
    let mut field = json!({"op": "field", "sources": [[6.8, 1.5, 11]], "at": [WEST], "metric": "metres"});
    assert_eq!(run.ask(field.clone())["readings"][0], "cut_off");
    field["close_in"] = true.into();
    let distance = run.ask(field.clone())["distances"][0].as_f64().unwrap();
    assert!((4.4..4.8).contains(&distance), "{distance}");
    field["close_in_distance"] = 0.5.into();
    assert_eq!(run.ask(field)["readings"][0], "cut_off");
}

#[test]
fn a_bad_line_names_its_fault_and_changes_nothing() {
    let (_folder, mut run) = on_foot();
    run.change(json!({"op": "bot", "id": "scout", "at": WEST, "target": EAST}));
    let before = after(&mut run, 0.0);
    let ball = json!({"center": EAST, "radius": 0.2});
    let lines = [
        (json!({"op": "bot", "id": "scuot", "speed": 2}), "did you mean \"scout\""),
        (json!({"op": "bot", "id": "b", "at": EAST, "speed": -1}), "speed"),
        (json!({"op": "bot", "id": "b", "at": EAST, "target": [1e30, 0, 0]}), "target"),
        (json!({"op": "bot", "id": "scout", "at": EAST, "speed": 0, "velocity": [1e30, 0, 0]}), "velocity"),
        (json!({"op": "bot", "id": "scout", "at": EAST, "target": "Nowhere"}), "no marker"),
        (json!({"op": "bot", "id": "scout", "target": {"field": "horde"}}), "horde"),
        (json!({"op": "bot", "id": "scout", "target": {"bot": "scout"}}), "itself"),
        (json!({"op": "bot", "id": "scout", "target": {"bots": "b"}}), "a target is"),
        (json!({"op": "bot", "id": "scout", "priority": "top"}), "high"),
        (json!({"op": "bot", "id": "scout", "sped": 2}), "sped"),
        (json!({"op": "bot", "id": "Crate", "at": EAST}), "in use"),
        (json!({"op": "add", "id": "scout", "sphere": ball}), "in use"),
        (json!({"op": "field", "id": "scout", "sources": [EAST], "metric": "steps"}), "in use"),
        (json!({"op": "move", "id": "scout", "position": EAST}), "`bot`"),
        (
            json!({"op": "batch", "changes": [{"op": "remove", "id": "scout"}, {"op": "remove", "id": "x"}]}),
            "\"x\"",
        ),
        (json!({"op": "tick", "seconds": 0}), "seconds"),
        (json!({"op": "tick", "seconds": 50}), "count"),
        (json!({"op": "tick", "seconds": 0.05, "count": 1_000_000}), "count"),
    ];
    for (line, cause) in lines {
        let answer = run.ask(line);
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(cause)), "{cause}: {answer}");
        assert_eq!(after(&mut run, 0.0), before);
    }
    assert_near(&after(&mut run, 8.0)[0], EAST, 0.3);
    run.exits(2);
}

#[test]
fn bots_follow_a_field_that_is_kept_fresh_and_can_be_replaced() {
    let (_folder, mut run) = on_foot();
    let field =
        |source: Value| json!({"op": "field", "id": "horde", "sources": [source], "metric": "metres"});
    run.ask(field(json!("HallSpot")));
    run.change(json!({"op": "bot", "id": "a", "at": WEST, "target": {"field": "horde"}}));
    assert_near(&after(&mut run, 1.0)[0], WEST, 0.05);
    run.change(json!({"op": "door", "name": "Front", "open": true}));
    let at = after(&mut run, 20.0)[0]["at"].take();
    assert_eq!(run.ask(json!({"op": "sector", "at": (vector(&at) + Vec3::Y).to_array()}))["sector"], "Hall");

    run.ask(field(json!(EAST)));
    assert!(run.ask(field(json!([900, 0, 0]))).get("error").is_some());
    assert_near(&after(&mut run, 20.0)[0], EAST, 0.4);
    run.change(json!({"op": "remove", "id": "horde"}));
    assert_eq!(after(&mut run, 0.1)[0]["state"], "idle");
}

#[test]
fn a_bot_goes_under_a_target_in_the_air_only_if_it_closes_in() {
    let (_folder, mut run) = on_foot();
    run.change(json!({"op": "bot", "id": "a", "at": WEST, "target": [7, 3.5, 11]}));
    let state = after(&mut run, 8.0)[0]["state"].take();
    assert!(state == "cut_off" || state == "gave_up", "{state}");
    run.change(json!({"op": "bot", "id": "a", "close_in": true}));
    let bots = after(&mut run, 8.0);
    assert_eq!(bots[0]["state"], "cut_off");
    assert_near(&bots[0], EAST, 0.3);
    run.change(json!({"op": "bot", "id": "a", "target": [7, 2.4, 11]}));
    assert_eq!(after(&mut run, 2.0)[0]["state"], "arrived");
}

#[test]
fn a_tick_carries_a_bot_over_a_traversal_in_the_time_that_it_costs() {
    let (_folder, mut run) = on_foot();
    let (from, to) = ([1.5, -0.15, 11.0], [6.5, -0.15, 11.0]);
    run.change(json!({"op": "traversal", "id": "Wire", "kind": "zip", "from": from, "to": to, "cost": 2}));
    run.change(json!({"op": "bot", "id": "a", "at": WEST, "target": EAST, "speed": 1, "may_use": ["zip"]}));
    let states = Vec::from_iter((0..100).map(|_| after(&mut run, 0.05)[0].take()));
    let carried = Vec::from_iter(states.iter().filter(|bot| bot["state"] == "at_traversal"));
    assert!((39..=42).contains(&carried.len()), "{}", carried.len());
    let traversal = &carried[20]["traversal"];
    assert_eq!([&traversal["name"], &traversal["kind"]], ["Wire", "zip"]);
    assert!(vector(&traversal["end"]).distance(to.into()) < 0.1);
    assert_near(carried[20], [4.0, -0.15, 11.0], 0.3);
    assert_eq!(states[99]["state"], "arrived");
}

#[test]
fn a_bot_flees_from_an_area_that_its_costs_forbid() {
    let (_folder, mut run) = on_foot();
    run.change(json!({"op": "bot", "id": "a", "at": [4, -0.15, 11], "costs": {"Fire": null}}));
    run.change(
        json!({"op": "add", "id": "f", "area": "Fire", "sphere": {"center": [4, 0, 11], "radius": 1.2}}),
    );
    assert_eq!(after(&mut run, 0.3)[0]["state"], "fleeing");
    let bots = after(&mut run, 3.0);
    assert_eq!(bots[0]["state"], "idle");
    assert!((1.2..1.9).contains(&vector(&bots[0]["at"]).distance([4.0, -0.15, 11.0].into())), "{bots}");
}
