//! `navbake run`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::folder::{Folder, point};

/// Each request waits for its answer, so an answer that is not flushed at once stops the test.
pub struct Conversation {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Conversation {
    pub fn start(folder: &Folder) -> Self {
        let mut child = folder
            .command("run house.navmap -")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self { answers: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// The answer, without the `micros` that each must have.
    #[track_caller]
    pub fn ask(&mut self, request: Value) -> Value {
        writeln!(self.child.stdin.as_ref().unwrap(), "{request}").unwrap();
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        let mut answer: Value = serde_json::from_str(&line).unwrap();
        assert!(
            answer.as_object_mut().unwrap().remove("micros").is_some_and(|micros| micros.is_number()),
            "{line}"
        );
        answer
    }

    #[track_caller]
    pub fn change(&mut self, request: Value) {
        assert_eq!(self.ask(request), json!({}));
    }

    fn is_free(&mut self, at: [f32; 3]) -> bool {
        self.ask(json!({"op": "free", "at": at}))["free"].as_bool().unwrap()
    }

    pub fn reaches(&mut self, from: &str, to: &str) -> bool {
        self.ask(json!({"op": "reachable", "from": from, "to": to}))["reachable"].as_bool().unwrap()
    }

    #[track_caller]
    pub fn exits(mut self, code: i32) {
        drop(self.child.stdin.take());
        assert_eq!(self.child.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn queries_follow_a_door() {
    let folder = Folder::baked();
    let mut run = Conversation::start(&folder);
    for open in [false, true, false] {
        run.change(json!({"op": "door", "name": "Front", "open": open}));
        assert_eq!(
            run.ask(json!({"op": "sight", "from": [5, 1, 9], "to": [5, 1, 7.2]})),
            json!({"clear": open})
        );
        assert_eq!(run.reaches("Spawn", "HallSpot"), open);
        let path = run.ask(json!({"op": "path", "from": "Spawn", "to": "HallSpot", "agent": "drone"}));
        assert_eq!(path["status"], if open { "found" } else { "unreachable" });
    }
    run.exits(0);
}

#[test]
fn a_path_is_the_same_sliced_and_from_the_path_command() {
    let folder = Folder::baked();
    let (mut run, whole) = (
        Conversation::start(&folder),
        folder.navbake("path house.navmap --from LivingRoomSpot --to LandingSpot --json").json(0),
    );
    for slice in [json!(1), json!(75), Value::Null] {
        let sliced =
            run.ask(json!({"op": "path", "from": "LivingRoomSpot", "to": "LandingSpot", "slice": slice}));
        for key in ["status", "points", "length", "expanded"] {
            assert_eq!(sliced.get(key).unwrap(), &whole[key]);
        }
    }
    let short = run.ask(json!({"op": "path", "from": "LivingRoomSpot", "to": "LandingSpot", "max_nodes": 2}));
    assert_eq!((&short["status"], &short["partial"]), (&json!("out_of_budget"), &json!(true)));
    run.exits(0);
}

#[test]
fn every_shape_is_added_moved_and_removed() {
    let (folder, [here, there]) = (Folder::baked(), [[3.0, 2.0, 11.5], [6.0, 2.0, 11.5]]);
    let mut run = Conversation::start(&folder);
    for (kind, shape) in [
        ("box", json!({"center": here, "size": [1, 1, 1]})),
        ("box", json!({"center": here, "size": [1, 1, 1], "rotation": [0, 0.38, 0, 0.92]})),
        ("sphere", json!({"center": here, "radius": 0.5})),
        ("capsule", json!({"center": here, "radius": 0.3, "length": 1})),
        (
            "mesh",
            json!({"position": here, "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "triangles": [[0, 1, 2]]}),
        ),
        ("copy", json!({"of": "Crate", "position": here})),
    ] {
        run.change(json!({"op": "add", "id": "thing", kind: shape}));
        assert_eq!([run.is_free(here), run.is_free(there)], [false, true], "{kind}");
        run.change(json!({"op": "move", "id": "thing", "position": there}));
        assert_eq!(run.ask(json!({"op": "ray", "from": here, "to": there}))["hit"]["obstacle"], "thing");
        run.change(json!({"op": "remove", "id": "thing"}));
        assert!(run.is_free(here) && run.is_free(there), "{kind}");
    }
    assert!(!run.is_free([9.0, 0.5, 11.0]));
    run.change(json!({"op": "remove", "id": "Crate"}));
    assert!(run.is_free([9.0, 0.5, 11.0]));
    run.exits(0);
}

#[test]
fn sectors_neighbours_routes_and_places() {
    let folder = Folder::baked();
    let mut run = Conversation::start(&folder);
    assert_eq!(run.ask(json!({"op": "sector", "at": "KitchenSpot"})), json!({"sector": "Kitchen"}));
    assert_eq!(run.ask(json!({"op": "sector", "at": [0, -500, 0]})), json!({"sector": null}));
    assert_eq!(
        run.ask(json!({"op": "neighbours", "sector": "Hall"}))["sectors"],
        json!(["Landing", "LivingRoom"])
    );
    let route =
        run.ask(json!({"op": "route", "from": "KitchenSpot", "to": "LandingSpot", "may_open": ["*"]}));
    assert_eq!(route, json!({"sectors": ["Kitchen", "Hall", "Landing"], "doors": ["KitchenDoor"]}));
    let random = run.ask(json!({"op": "random", "from": "HallSpot", "sector": "Landing", "seed": 3}));
    assert_eq!(run.ask(json!({"op": "sector", "at": random["point"]}))["sector"], "Landing");
    let nearest = run.ask(json!({"op": "nearest", "at": [4.4, 0, 4]}));
    assert!((0.2..0.4).contains(&point(&nearest["point"])[1]), "{nearest}");
    assert_eq!(run.ask(json!({"op": "ray", "from": "Spawn", "to": [5, 9, 12.5]})), json!({"hit": null}));
    run.exits(0);
}

#[test]
fn a_wall_is_foreseen_to_cut_and_then_makes_a_path_stale() {
    let (folder, wall) = (Folder::baked(), json!({"center": [6.5, 1.2, 7.15], "size": [0.2, 2.5, 1.6]}));
    let mut run = Conversation::start(&folder);
    run.ask(json!({"op": "path", "id": "errand", "from": "HallSpot", "to": "LivingRoomSpot"}));
    for (to, cuts) in [("LivingRoomSpot", true), ("LandingSpot", false)] {
        assert_eq!(
            run.ask(json!({"op": "would_cut", "from": "HallSpot", "to": to, "box": wall})),
            json!({"cuts": cuts})
        );
    }
    assert_eq!(run.ask(json!({"op": "clear", "id": "errand"})), json!({"clear": true}));
    run.change(json!({"op": "add", "id": "wall", "box": wall}));
    assert_eq!(run.ask(json!({"op": "clear", "id": "errand"})), json!({"clear": false}));
    run.exits(0);
}

#[test]
fn a_save_carries_a_batch_and_its_ids_to_another_run() {
    let folder = Folder::baked();
    let mut run = Conversation::start(&folder);
    let blast = json!({"op": "carve", "id": "blast", "sphere": {"center": [3.5, 1.2, 1.1], "radius": 0.8}});
    run.change(json!({"op": "batch", "changes": [blast, {"op": "door", "name": "Front", "open": true}]}));
    assert_eq!(run.ask(json!({"op": "save", "file": "game.save"}))["bytes"], folder.read("game.save").len());
    run.exits(0);

    let mut run = Conversation::start(&folder);
    assert_eq!(run.ask(json!({"op": "restore", "file": "game.save"})), json!({"missing": [], "dropped": []}));
    assert!(run.reaches("Spawn", "VaultSpot"));
    run.change(json!({"op": "remove", "id": "blast"}));
    assert!(!run.reaches("Spawn", "VaultSpot"));
    run.exits(0);
}

#[test]
fn a_bad_request_is_answered_changes_nothing_and_makes_the_exit_code_2() {
    let (folder, ball) = (Folder::baked(), json!({"center": "Spawn", "radius": 1}));
    let (mut run, open) =
        (Conversation::start(&folder), json!({"op": "door", "name": "Front", "open": true}));
    for (request, words) in [
        (json!({"op": "fly"}), "fly"),
        (json!({"from": "Spawn"}), "op"),
        (json!({"op": "path", "from": "Spawn"}), "to"),
        (json!({"op": "path", "from": "Spawn", "to": [1, 2]}), "[x, y, z]"),
        (json!({"op": "path", "from": "Spawn", "to": "Spawn", "slise": 3}), "slise"),
        (json!({"op": "path", "from": "Spawn", "to": "Spawn", "slice": 0}), "0"),
        (json!({"op": "sight", "from": "Spawn", "to": "Spawn", "agent": "bat"}), "bat"),
        (json!({"op": "door", "name": "Frnot", "open": true}), "Front"),
        (json!({"op": "remove", "id": "nothing"}), "nothing"),
        (json!({"op": "add", "id": "Crate", "sphere": ball}), "Crate"),
        (json!({"op": "add", "id": "ball"}), "box"),
        (json!({"op": "add", "id": "ball", "sphere": ball, "colour": 1}), "colour"),
        (json!({"op": "add", "id": "ball", "sphere": {"center": [1e39, 0, 0], "radius": 1}}), "finite"),
        (
            json!({"op": "batch", "changes": [open, {"op": "move", "id": "Front", "position": "Spawn"}]}),
            "moved",
        ),
        (json!({"op": "save", "file": "house.navmap"}), "house.navmap"),
        (json!({"op": "restore", "file": "house.glb"}), "house.glb"),
    ] {
        let answer = run.ask(request.clone());
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(words)), "{request}: {answer}");
    }
    assert!(run.is_free([5.0, 1.05, 12.5]) && !run.reaches("Spawn", "HallSpot"));
    run.exits(2);
}

#[test]
fn a_script_file_gets_one_answer_for_each_line_that_is_not_blank() {
    let (folder, good) = (Folder::baked(), br#"{"op":"sector","at":"HallSpot"}"#.as_slice());
    let deep = "[".repeat(100_000);
    folder.write(
        "script",
        [b"\xef\xbb\xbf", good, b"\r\n\n{oops\n\xff\xfe\n", deep.as_bytes(), b"\n", good].concat(),
    );
    let outcome = folder.navbake("run house.navmap script");
    let answers = outcome.exits(2).lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(
        Vec::from_iter(answers.map(|answer| answer["error"].is_string())),
        [false, true, true, true, false]
    );
    folder.navbake("run house.navmap missing.jsonl").refuses("missing.jsonl");
    assert_eq!(folder.navbake("run house.navmap -").exits(0), "");
}
