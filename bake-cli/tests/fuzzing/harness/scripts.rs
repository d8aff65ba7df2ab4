//! Scripts for `navbake run`, on the house.

use std::path::Path;

use fastrand::Rng;
use navbake_cli::session::Session;
use serde_json::{Value, json};

use super::Target;
use super::mutate::{mutate_bytes, mutate_json};
use super::specimens::{SPECIMENS, TETRAHEDRON};
use crate::seeds::Draw;

const WORDS: &str = "Spawn HallSpot KitchenSpot LandingSpot Front KitchenWindow Crate Barrel * a b é flyer0 walker \
    steps metres add carve remove move path route reachable snap within slice max_nodes limit floor slide wall corners 1,2 \
    bot tick field target motion unsteered physics priority high close_in \
    traversal switch area costs may_use to_any Pond Grass Fire Ladder Pad drop ladder both_ways cost agents ";
const MOST_LINES: usize = 16;

pub struct Scripts;

impl Target for Scripts {
    fn seed(rng: &mut Rng) -> Vec<u8> {
        [(); 3].map(|()| request(rng).to_string()).join("\n").into()
    }

    fn mutate(input: &mut Vec<u8>, rng: &mut Rng) {
        let mut lines: Vec<_> = input.split(|&byte| byte == b'\n').take(MOST_LINES).map(Vec::from).collect();
        let at = rng.usize(..lines.len());
        match (rng.u8(..8), serde_json::from_slice(&lines[at])) {
            (0, _) => lines.insert(at, request(rng).to_string().into()),
            (1, _) => drop(lines.remove(at)),
            (2, _) => mutate_bytes(&mut lines[at], rng),
            (_, Ok(mut line)) => {
                mutate_json(&mut line, &Vec::from_iter(WORDS.split(' ')), rng);
                lines[at] = line.to_string().into();
            }
            (_, Err(_)) => lines[at] = request(rng).to_string().into(),
        }
        *input = lines.join(&b'\n');
    }

    fn run(input: &[u8]) -> bool {
        let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::new(&SPECIMENS[0].map));
        let mut is_accepted = true;
        for (number, line) in (1..).zip(input.split(|&byte| byte == b'\n').take(MOST_LINES)) {
            let before = session.world.save().unwrap();
            let Some(answer) = session.answer(number, &confined(line, folder.path())) else { continue };
            assert!(answer["micros"].is_number());
            if answer.get("error").is_some() {
                assert!(session.world.save().unwrap() == before, "{answer} changed the world");
                is_accepted = false;
            }
        }
        is_accepted
    }
}

/// The line, with any file that it names swapped for one in `folder`.
fn confined(line: &[u8], folder: &Path) -> Vec<u8> {
    let text = String::from_utf8_lossy(line);
    match serde_json::from_str(text.trim_start_matches('\u{feff}').trim()) {
        Ok(Value::Object(mut request)) if request.contains_key("file") => {
            let name = if request["file"] == "b" { "b" } else { "a" };
            request["file"] = folder.join(name).to_str().into();
            Value::Object(request).to_string().into()
        }
        // Serde reads the keys of a request from an array too, by position.
        Ok(Value::Array(_)) => b"[]".into(),
        _ => line.into(),
    }
}

fn request(rng: &mut Rng) -> Value {
    let [from, to] = [(); 2].map(|()| match rng.bool() {
        true => json!(rng.pick(&SPECIMENS[0].spots)),
        false => json!(rng.pick(&["Spawn", "HallSpot", "KitchenSpot", "LandingSpot"])),
    });
    let (agent, id) = (rng.pick(&["flyer0", "walker"]), rng.pick(&["a", "b"]));
    let sector = rng.choice(SPECIMENS[0].map.sectors()).unwrap().name;
    let (doors, turn) = (rng.pick(&[json!([]), json!(["*"]), json!(["Front"])]), [0.0, 0.6, 0.0, 0.8]);
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let shapes = [
        ("box", json!({"center": to, "size": [1.0, 2.0, 1.0], "rotation": turn})),
        ("sphere", json!({"center": to, "radius": 0.8})),
        ("capsule", json!({"center": to, "radius": 0.5, "length": 1.0, "rotation": turn})),
        ("mesh", json!({"vertices": corners, "triangles": TETRAHEDRON, "position": to})),
        ("copy", json!({"of": "Crate", "position": to, "rotation": turn})),
    ];
    let (kind, shape) = rng.pick(&shapes);
    let costs =
        rng.pick(&[json!({}), json!({"Fire": null, "Pond": 3.0}), json!({"Grass": 0.5, "Pond": null})]);
    let may_use = rng.pick(&[json!([]), json!(["*"]), json!(["drop", "Ladder", id])]);
    let changes = [
        json!({"op": "add", "id": id, "area": "Fire", kind: shape}),
        json!({"op": "traversal", "id": id, "kind": "lift", "from": from, "to": to, "cost": 2.0,
            "both_ways": rng.bool(), "agents": [agent]}),
        json!({"op": "switch", "id": rng.pick(&["Ladder", id]), "on": rng.bool()}),
        json!({"op": "move", "id": rng.pick(&["Ladder", id]), "from": from, "to": to}),
        json!({"op": rng.pick(&["add", "carve"]), "id": id, kind: shape}),
        json!({"op": "move", "id": rng.pick(&["Crate", "Pond", id]), "position": to, "rotation": turn}),
        json!({"op": "remove", "id": rng.pick(&["Barrel", "Front", "Pond", "Pad", id])}),
        json!({"op": "door", "name": rng.pick(&["Front", "*"]), "open": rng.bool()}),
    ];
    let others = json!([
        {"op": "path", "from": from, "to": to, "agent": agent, "may_open": doors, "id": id, "slice": 9},
        {"op": "path", "from": from, "to": to, "agent": agent, "closest": true, "max_nodes": 500,
            "snap": 1.0, "back_off": 0.2, "turn_radius": 0.4},
        {"op": "path", "from": from, "to": to, "agent": agent, "may_open": doors, "corners": true},
        {"op": "path", "from": from, "to": to, "agent": agent, "costs": costs, "may_use": may_use, "id": id},
        {"op": rng.pick(&["path", "reachable", "route"]), "from": from, "to_any": [to, "Spawn"], "agent": agent,
            "costs": costs, "may_use": may_use},
        {"op": "floor", "at": to, "agent": agent},
        {"op": "slide", "from": from, "to": to, "agent": agent},
        {"op": "wall", "at": to, "agent": agent, "within": 2.0},
        {"op": "clear", "id": id},
        {"op": "sight", "from": from, "to": to, "agent": agent},
        {"op": "ray", "from": from, "to": to},
        {"op": "free", "at": to, "agent": agent},
        {"op": "nearest", "at": to, "agent": agent, "within": 2.0},
        {"op": rng.pick(&["reachable", "route"]), "from": from, "to": to, "agent": agent, "may_open": doors},
        {"op": "sector", "at": to},
        {"op": "neighbours", "sector": sector, "agent": agent},
        {"op": "random", "from": from, "agent": agent, "within": 3.0, "seed": 1, "costs": costs, "may_use": may_use},
        {"op": "random", "from": from, "agent": agent, "sector": sector, "may_open": doors, "seed": 2},
        {"op": "would_cut", "from": from, "to": to, "agent": agent, kind: shape},
        {"op": "field", "sources": [from], "at": [to], "metric": rng.pick(&["steps", "metres"]), "limit": 9.0,
            "agent": agent, "neighbours": 4, "may_open": doors, "route_to": to},
        {"op": "field", "id": "f", "sources": [from], "metric": "metres", "agent": agent, "limit": 9.0,
            "close_in": true, "close_in_distance": 2.0},
        {"op": "bot", "id": id, "at": from, "target": to, "agent": agent, "speed": 1.4, "acceleration": 8.0,
            "turn_rate": 360.0, "radius": 0.3, "may_open": doors, "close_in": true},
        {"op": "bot", "id": id, "at": from, "target": to, "agent": agent, "may_use": ["*"],
            "costs": {"Mud": 3.0, "Lava": null}},
        {"op": "bot", "id": id, "at": from, "agent": agent, "velocity": [1.0, 0.0, 0.0],
            "target": rng.pick(&[json!({"field": "f"}), json!({"bot": "a"}), json!(null)]),
            "motion": rng.pick(&["crowd", "physics", "unsteered"])},
        {"op": "tick", "seconds": 0.05, "count": 20, "open_doors": true},
        {"op": "batch", "changes": [rng.pick(&changes), rng.pick(&changes)]},
        {"op": "save", "file": id},
        {"op": "restore", "file": id},
    ]);
    if rng.u8(..3) == 0 { rng.pick(&changes) } else { rng.pick(others.as_array().unwrap()) }
}
