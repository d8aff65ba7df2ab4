//! `navbake bake`.

use navbake_scenes::Node;
use serde_json::json;

use crate::folder::{Folder, Outcome, names, point};

#[test]
fn with_no_flags_it_picks_a_voxel_size_says_which_and_logs_no_progress() {
    let folder = Folder::new();
    let outcome = folder.navbake("bake house.glb");
    let info = folder.navbake("info house.navmap --json").json(0);
    assert!(outcome.exits(0).contains(&format!("voxel size {} m", info["voxel_size"])), "{outcome:?}");
    assert!(outcome.stderr.is_empty() && !outcome.stdout.contains(['\r', '\x1b']), "{outcome:?}");
    assert_eq!((names(&info["agents"]), info["agents"][0]["radius"].as_f64()), (vec!["default"], Some(0.0)));
    assert_eq!(folder.names(), ["house.glb", "house.navcache", "house.navmap"]);
    folder.navbake("path house.navmap --from Spawn --to 5,1,-1.5").exits(0);
}

#[test]
fn json_gives_the_counts_and_the_seconds() {
    let folder = Folder::new();
    let summary = folder.navbake("bake house.glb -o maps/out.navmap --voxel-size 0.2 --json").json(0);
    assert_eq!(summary["bytes"], folder.read("maps/out.navmap").len());
    assert_eq!(
        summary["solid_voxels"],
        folder.navbake("info maps/out.navmap --json").json(0)["solid_voxels"]
    );
    assert!(summary["solid_voxels"].as_u64() > Some(0) && summary["blocks_rebuilt"].as_u64() > Some(0));
    let [import, voxelize, total] =
        ["import", "voxelize", "total"].map(|stage| summary["seconds"][stage].as_f64().unwrap());
    assert!(import + voxelize <= total);
}

#[test]
fn the_bytes_do_not_depend_on_threads_instructions_or_the_folder() {
    let bake = |jobs: u8, portable: &str| {
        let folder = Folder::new();
        let mut command = folder.command(&format!("bake --flyer a:0.3 --flyer b:0 --jobs {jobs}"));
        Outcome::of(command.arg(folder.path("house.glb")).env("NAVBAKE_PORTABLE", portable)).exits(0);
        folder.read("house.navmap")
    };
    let bytes = bake(1, "0");
    assert!(bytes == bake(7, "0") && bytes == bake(2, "1"));
}

#[test]
fn a_compressed_map_is_smaller_and_answers_the_same() {
    let folder = Folder::baked();
    folder.navbake("bake house.glb -o small.navmap --voxel-size 0.1 --flyer drone:0.2 --compress").exits(0);
    assert!(folder.read("small.navmap").len() * 2 < folder.read("house.navmap").len());
    let path = |map| folder.navbake(&format!("path {map} --from HallSpot --to LandingSpot --json")).json(0);
    assert_eq!(path("small.navmap"), path("house.navmap"));
}

#[test]
fn given_bounds_may_be_negative_and_round_outward_to_voxels() {
    let folder = Folder::new();
    folder.write_scene("empty.glb", []);
    folder.navbake("bake empty.glb").refuses("--bounds");
    folder.navbake("bake empty.glb --voxel-size 0.1 --bounds -2.04,-0.3,-1,0.3,1.01,-0.7").exits(0);
    let bounds = &folder.navbake("info empty.navmap --json").json(0)["bounds"];
    assert_eq!([point(&bounds["min"]), point(&bounds["max"])], [[-2.1, -0.3, -1.0], [0.3, 1.1, -0.7]]);
}

#[test]
fn scale_is_metres_per_unit_and_other_lengths_stay_metres() {
    let folder = Folder::new();
    for (name, unit) in [("metres.glb", 1.0), ("quarters.glb", 4.0)] {
        folder.write_scene(
            name,
            [Node::cuboid("Box", [0.0; 3], [2.0 * unit; 3]), Node::marker("Spot", [unit; 3])],
        );
    }
    folder.navbake("bake metres.glb --voxel-size 0.1 --flyer a:0.3").exits(0);
    folder.navbake("bake quarters.glb --voxel-size 0.1 --flyer a:0.3 --scale 0.25").exits(0);
    let [metres, quarters] =
        ["metres", "quarters"].map(|map| folder.navbake(&format!("info {map}.navmap --json")).json(0));
    for key in ["voxel_size", "bounds", "solid_voxels", "agents", "markers", "sectors"] {
        assert_eq!(metres.get(key).unwrap(), &quarters[key]);
    }
}

#[test]
fn globs_tag_nodes() {
    let (folder, nodes) = (Folder::new(), ["Floor", "Bush1", "Bush2", "Gate", "Pane", "Cart"]);
    let cube = |(name, x): (&str, u8)| Node::cuboid(name, [0.0; 3], [0.5; 3]).at([x.into(), 0.25, 0.0]);
    folder.write_scene("yard.glb", nodes.into_iter().zip(0..).map(cube));
    folder
        .navbake("bake yard.glb --voxel-size 0.1 --ignore Bush* --door Gate --window P?ne --obstacle Cart")
        .exits(0);
    let info = folder.navbake("info yard.navmap --json").json(0);
    assert_eq!((names(&info["doors"]), names(&info["obstacles"])), (vec!["Gate", "Pane"], vec!["Cart"]));
    let through_bushes =
        folder.navbake("path yard.navmap --from 0.8,0.5,0.25 --to 2.8,0.5,0.25 --json").json(0);
    assert_eq!(through_bushes["length"].as_f64(), Some(2.0));
}

#[test]
fn a_voxel_benchmark_map_keeps_its_own_grid() {
    let folder = Folder::new();
    folder.write("tiny.3dmap", "voxel 3 2 1\n1 0 0\n");
    assert_eq!(folder.navbake("bake tiny.3dmap --json").json(0)["solid_voxels"], json!(1));
    let info = folder.navbake("info tiny.navmap --json").json(0);
    assert_eq!((info["voxel_size"].as_f64(), point(&info["bounds"]["max"])), (Some(1.0), [3.0, 2.0, 1.0]));
    let path = folder.navbake("path tiny.navmap --from 0.5,0.5,0.5 --to 2.5,0.5,0.5 --json").json(0);
    assert!((2.4..2.7).contains(&path["length"].as_f64().unwrap()), "{path}");
    folder.navbake("bake tiny.3dmap --voxel-size 0.5").refuses("--voxel-size");
}

#[test]
fn a_bad_flag_is_refused_by_name_and_writes_nothing() {
    let folder = Folder::new();
    for (flags, words) in [
        ("--voxel-size 0", "--voxel-size"),
        ("--voxel-size -1", "--voxel-size"),
        ("--voxel-size NaN", "--voxel-size"),
        ("--voxel-size 0.0001", "--voxel-size"),
        ("--scale -1", "scale"),
        ("--scale 1e30", "scale"),
        ("--bounds 0,0,0,1,1", "--bounds"),
        ("--bounds 0,0,0,1,-1,1", "--bounds"),
        ("--bounds -1e30,0,0,1e30,1,1 --voxel-size 0.1", "--bounds"),
        ("--flyer drone", "--flyer"),
        ("--flyer drone:-1", "radius"),
        ("--flyer drone:inf", "radius"),
        ("--flyer blimp:9 --voxel-size 0.1", "blimp"),
        ("--flyer twin:0.1 --flyer twin:0.2", "twin"),
        ("--doorway -1", "--doorway"),
        ("--ignore [", "["),
        ("--jobs 0", "--jobs"),
        ("--voxelsize 1", "--voxel-size"),
        ("-o house.glb", "-o"),
    ] {
        folder.navbake(&format!("bake house.glb {flags}")).refuses(words);
    }
    assert_eq!(folder.names(), ["house.glb"]);
}

#[test]
fn a_scene_that_cannot_be_baked_is_refused_with_what_to_do() {
    let folder = Folder::new();
    folder.navbake("bake missing.glb").refuses("missing.glb");
    folder.write("pointer.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n");
    folder.navbake("bake pointer.glb").refuses("git lfs");
    let room = Node::cuboid("Room", [0.0; 3], [5.0; 3]);
    folder.write_scene("stray.glb", [room, Node::cuboid("Teapot", [0.0; 3], [1.0; 3]).at([9e4; 3])]);
    folder.navbake("bake stray.glb --voxel-size 0.1").refuses("Teapot");
    folder.navbake("bake stray.glb --voxel-size 0.1 --ignore Teapot").exits(0);
}

#[test]
fn a_warning_goes_to_standard_error_and_leaves_the_json_whole() {
    let (folder, room) = (Folder::new(), Node::cuboid("Room", [0.0; 3], [5.0; 3]));
    folder
        .write_scene("stray.glb", [room, Node::cuboid("Teapot", [0.0; 3], [1.0; 3]).at([2000.0, 0.0, 0.0])]);
    let outcome = folder.navbake("bake stray.glb --voxel-size 0.1 --json");
    assert!(
        outcome.json(0)["bytes"].as_u64() < Some(2 << 20) && outcome.stderr.contains("Teapot"),
        "{outcome:?}"
    );
}

#[test]
fn bounds_that_miss_the_scene_get_a_warning() {
    let folder = Folder::new();
    for (bounds, misses) in [("100,0,0,104,4,4", true), ("0,0,0,4,4,4", false)] {
        let outcome = folder.navbake(&format!("bake house.glb --voxel-size 0.2 --bounds {bounds}"));
        outcome.exits(0);
        assert_eq!(outcome.stderr.contains("none of the scene's static geometry"), misses, "{outcome:?}");
    }
}

#[test]
fn a_compressed_map_of_many_pieces_has_the_same_bytes_on_any_threads() {
    let folder = Folder::new();
    folder.write("hills.glb", navbake_scenes::rocky_hills(200.0, 1).to_glb());
    let bake = |jobs: u32| {
        let flags = "--voxel-size 0.1 --doorway 0.1 --force --compress";
        folder.navbake(&format!("bake hills.glb {flags} --jobs {jobs}")).exits(0);
        folder.read("hills.navmap")
    };
    let alone = bake(1);
    let map = navbake_runtime::Map::from_bytes(alone.clone()).unwrap();
    let boxes = size_of_val(&*navbake_runtime::internals::tables_of(&map).agents[0].groups);
    assert!(boxes > 4 << 20, "one thread packs all of {boxes} bytes");
    assert!(alone == bake(3));
}

#[test]
fn a_scale_that_was_given_is_not_advised_again() {
    let folder = Folder::new();
    folder.write_scene("a.glb", [navbake_scenes::Node::cuboid("Town", [0.0; 3], [4e5, 6e4, 3e5])]);
    let advice = "4000 m across; if that is too large, lower --scale";
    let answer = folder.navbake("bake a.glb --scale 0.01 --voxel-size 50 --json").json(0);
    assert!(answer["warnings"].to_string().contains(advice), "{answer}");
    folder.navbake("bake a.glb --scale 0.01 --voxel-size 0.1").refuses(advice);
}
