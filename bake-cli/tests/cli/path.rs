//! `navbake path`.

use glam::DVec3;
use serde_json::json;

use crate::folder::{Folder, names, point};

#[test]
fn a_found_path_has_points_a_length_and_a_count_of_nodes() {
    let folder = Folder::baked();
    let answer = folder.navbake("path house.navmap --from -2,1,-1 --to Spawn --json").json(0);
    let points: Vec<_> = answer["points"].as_array().unwrap().iter().map(point).collect();
    assert_eq!(
        (&answer["status"], points[0], points[points.len() - 1]),
        (&json!("found"), [-2.0, 1.0, -1.0], [5.0, 1.05, 12.5])
    );
    let length: f64 = points.windows(2).map(|pair| DVec3::from(pair[0]).distance(pair[1].into())).sum();
    assert!((answer["length"].as_f64().unwrap() - length).abs() < 1e-3);
    assert!(points.len() > 2 && answer["expanded"].as_u64() > Some(0));
    let text = folder.navbake("path house.navmap --from Spawn --to -.5,1,-1");
    assert!(text.exits(0).starts_with("found") && text.stderr.is_empty());
}

#[test]
fn every_negative_answer_has_its_status_and_exits_1() {
    let folder = Folder::baked();
    for (arguments, status) in [
        ("--from HallSpot --to VaultSpot", "unreachable"),
        ("--from HallSpot --to LandingSpot --max-nodes 1", "out_of_budget"),
        ("--from 9,0.35,11 --to Spawn --snap 0.1", "start_blocked"),
        ("--from Spawn --to 9,0.35,11 --snap 0.1", "goal_blocked"),
        ("--from Spawn --to 0,-500,0", "out_of_bounds"),
        ("--from 1e300,0,0 --to Spawn", "out_of_bounds"),
    ] {
        assert_eq!(
            folder.navbake(&format!("path house.navmap {arguments} --json")).json(1)["status"],
            status
        );
        assert!(folder.navbake(&format!("path house.navmap {arguments}")).exits(1).starts_with(status));
    }
}

#[test]
fn doors_open_and_close() {
    let folder = Folder::baked();
    let path = |flags: &str| {
        folder.navbake(&format!("path house.navmap --from Spawn --to KitchenSpot --json {flags}"))
    };
    assert_eq!(path("--open Front").json(1)["expanded"], 0);
    path("--open Front --open KitchenDoor").exits(0);
    path("--open KitchenWindow").exits(0);
    path("--open *").exits(0);
    path("--open * --close KitchenDoor").exits(1);
    assert_eq!(names(&path("--may-open *").json(0)["doors"]), ["Front", "KitchenDoor"]);
    assert_eq!(path("--closest").json(1)["partial"], true);
}

#[test]
fn a_door_that_is_kept_closed_may_still_be_opened_on_the_way() {
    let folder = Folder::baked();
    let flags = "--from Spawn --to HallSpot --open * --close Front --may-open Front --json";
    assert_eq!(names(&folder.navbake(&format!("path house.navmap {flags}")).json(0)["doors"]), ["Front"]);
}

#[test]
fn an_end_on_the_floor_is_snapped_and_the_answer_says_so() {
    let folder = Folder::baked();
    let answer = folder.navbake("path house.navmap --from 4.4,0,4 --to HallSpot --json").json(0);
    assert!(point(&answer["points"][0])[1] > 0.2 && answer["start_snapped"].as_f64() > Some(0.2), "{answer}");
    assert!(folder.navbake("path house.navmap --from 4.4,0,4 --to HallSpot").exits(0).contains("snapped"));
}

#[test]
fn easing_adds_points() {
    let folder = Folder::baked();
    let count = |flags: &str| {
        let answer =
            folder.navbake(&format!("path house.navmap --from 5,1,-1.5 --to -2,1,9 --json {flags}")).json(0);
        answer["points"].as_array().unwrap().len()
    };
    assert!(count("--back-off 0.5") > count("") && count("--turn-radius 1") > count(""));
}

#[test]
fn with_several_agents_one_must_be_named() {
    let folder = Folder::new();
    folder.navbake("bake house.glb --voxel-size 0.1 --flyer wasp:0.1 --flyer blimp:0.58").exits(0);
    let path = |flags: &str| {
        folder.navbake(&format!("path house.navmap --from HallSpot --to LivingRoomSpot {flags}"))
    };
    path("").refuses("wasp");
    path("--agent wsap").refuses("wasp");
    path("--agent wasp").exits(0);
    path("--agent blimp").exits(1);
}

#[test]
fn a_wrong_name_or_number_is_refused_with_the_right_one() {
    let folder = Folder::baked();
    for (arguments, words) in [
        ("--from Spwan --to HallSpot", "Spawn"),
        ("--from 1,2 --to HallSpot", "X,Y,Z"),
        ("--from NaN,0,0 --to HallSpot", "X,Y,Z"),
        ("--from Spawn --to HallSpot --open Frnot", "Front"),
        ("--from Spawn --to HallSpot --close Crate", "Crate"),
        ("--from Spawn --to HallSpot --turn-radius inf", "--turn-radius"),
        ("--from Spawn", "--to"),
    ] {
        folder.navbake(&format!("path house.navmap {arguments}")).refuses(words);
    }
}
