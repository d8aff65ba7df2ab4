//! `bake`, `info` and `path`.

use navbake_scenes::garden;
use serde_json::{Value, json};

use crate::folder::{names, point};
use crate::{BAKE, assert_has, baked, holding};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn info_lists_areas_and_traversals() {
    let folder = baked();
    let info = folder.navbake("info garden.navmap --json").json(0);
    assert_eq!(names(&info["areas"]), ["Pond", "Road"]);
    assert_eq!((&info["areas"][1]["node"], &info["areas"][1]["floor"]), (&json!("Path"), &json!(true)));
    assert_eq!(names(&info["traversals"]), ["Ladder", "Ladder.001"]);
    assert_eq!(point(&info["traversals"][0]["to"]), [14.6, 2.0, 2.5]);
    assert_eq!(info["agents"][0]["drop"], 2.5);
    let found = info["found_traversals"].as_array().unwrap();
    assert!(
        !found.is_empty()
            && found
                .iter()
                .all(|leap| leap["kind"] == "drop" && point(&leap["from"])[1] > point(&leap["to"])[1])
    );

    let text = folder.navbake("info garden.navmap");
    for part in [
        "Road: the ground on Path",
        "Ladder: ladder from 13.4,0,2.5 to 14.6,2,2.5, for guard",
        &format!("guard: {} drops", found.len()),
    ] {
        assert_has(text.exits(0), part);
    }
    let tags = &folder.navbake("info garden.glb --json").json(0)["tags"];
    assert_eq!(
        [&tags["navarea"], &tags["area"], &tags["traversal"]],
        [&json!(["Pond"]), &json!(["Path"]), &json!(["Ladder", "Ladder.001"])]
    );
}

#[test]
fn a_path_weighs_and_avoids_areas() {
    let folder = baked();
    let path = |flags: &str| {
        folder.navbake(&format!("path garden.navmap --from Spawn --to Bench --json {flags}")).json(0)
    };
    let straight = path("");
    assert!((number(&straight["length"]) - 10.0).abs() < 0.01 && straight["cost"] == straight["length"]);
    // The pond is 4 m across, and the way round it is two slants of 3 by 3 m and its side.
    let round = 4.0 + 2.0 * 18f64.sqrt();
    let wading = path("--cost Pond:1.25");
    assert!((number(&wading["cost"]) - 11.0).abs() < 0.2, "{wading}");
    for flags in ["--avoid Pond", "--cost Pond:5", "--avoid Pond --cost Pond:0.5"] {
        assert!((number(&path(flags)["length"]) - round).abs() < 0.5, "{flags}");
    }
    let by_road = path("--cost Road:0.05 --cost Pond:5");
    assert!(by_road["points"].as_array().unwrap().iter().any(|corner| point(corner)[2] > 9.8), "{by_road}");
}

#[test]
fn a_path_takes_only_the_traversals_that_it_may_use() {
    let folder = baked();
    let path = |ends: &str, flags: &str| folder.navbake(&format!("path garden.navmap {ends} {flags}"));
    let (up, down) = ("--from Spawn --to Lookout", "--from Lookout --to Spawn");
    assert_has(path(up, "--may-use drop").exits(1), "a traversal that it may not use");
    path(down, "--may-use ladder").exits(1);
    assert_has(path(up, "--may-use Ladder").exits(0), "13.4,0,2.5  take Ladder");
    for (ends, flags, name, kind) in
        [(up, "--may-use ladder", "Ladder", "ladder"), (down, "--may-use *", "drop", "drop")]
    {
        let answer = path(ends, &format!("{flags} --json")).json(0);
        let [taken] = &answer["traversals"].as_array().unwrap()[..] else { panic!("{answer}") };
        assert_eq!([&taken["name"], &taken["kind"]], [name, kind]);
        let [start, end] =
            [0, 1].map(|next| point(&answer["points"][taken["point"].as_u64().unwrap() as usize + next]));
        assert!(((start[1] - end[1]).abs() - 2.0).abs() < 0.05, "{answer}");
    }
}

#[test]
fn a_misspelt_name_is_refused_with_those_that_exist() {
    let folder = baked();
    for command in ["path garden.navmap", "view garden.navmap -o plan.png"] {
        let with = |flags: &str| folder.navbake(&format!("{command} --from Spawn --to Bench {flags}"));
        with("--avoid pond").refuses("did you mean \"Pond\"?");
        with("--cost Lava:3").refuses("the choices are \"Pond\", \"Road\"");
        with("--cost Pond").refuses("such as Mud:3");
        with("--cost Pond:-1").refuses("must be from 0.001");
        with("--may-use drpo").refuses("did you mean \"drop\"?");
        let not_baked = with("--may-use jump");
        not_baked.exits(0);
        assert_has(&not_baked.stderr, "bake it with a walker that has a jump");
    }
    folder.navbake("bake garden.glb --drop 2").refuses("--walker");
    folder.navbake(&format!("{BAKE} --jump -1")).refuses("jump must be from 0 to 100");
}

#[test]
fn the_bake_warns_of_an_end_that_nobody_can_stand_at() {
    let mut model = garden();
    model.move_to("Ladder-navto.001", [22.0, 0.0, 9.0]);
    let outcome = holding(&model).navbake(BAKE);
    outcome.exits(0);
    assert_has(&outcome.stderr, "traversal \"Ladder.001\": none of its agents can stand at 22.00,0.00,9.00");
}
