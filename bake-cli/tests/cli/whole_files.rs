//! Whatever happens to a bake, its output is a whole map.

use std::io::Write;
use std::process::Stdio;

use navbake_cli::output::{Kind, replace};
use serde_json::json;

use crate::folder::Folder;
use crate::run::Conversation;

#[test]
fn a_failed_bake_leaves_the_old_map() {
    let folder = Folder::baked();
    let (old, scene) = (folder.read("house.navmap"), folder.read("house.glb"));
    folder.navbake("bake house.glb --voxel-size 0.0001").refuses("--voxel-size");
    folder.write("house.glb", &scene[..scene.len() / 2]);
    folder.navbake("bake house.glb").refuses("house.glb");
    assert!(folder.read("house.navmap") == old);
    assert_eq!(folder.names(), ["house.glb", "house.navmap"]);
}

/// A limit on file size stops the bake partway through its write: by a signal, or as a full disk does.
#[cfg(unix)]
fn bake_under_a_file_size_limit(folder: &Folder, prelude: &str) -> crate::folder::Outcome {
    folder.navbake_after(&format!("{prelude} ulimit -f 16"), "bake house.glb --voxel-size 0.2")
}

#[test]
#[cfg(unix)]
fn a_full_disk_leaves_the_old_map_and_no_draft() {
    let folder = Folder::baked();
    let old = folder.read("house.navmap");
    bake_under_a_file_size_limit(&folder, "trap '' XFSZ;").refuses("house.navmap");
    assert!(folder.read("house.navmap") == old);
    assert_eq!(folder.names(), ["house.glb", "house.navmap"]);
}

#[test]
#[cfg(unix)]
fn a_bake_that_is_killed_while_it_writes_leaves_the_old_map() {
    let folder = Folder::baked();
    let old = folder.read("house.navmap");
    for _ in 0..3 {
        assert_eq!(bake_under_a_file_size_limit(&folder, "").code, None);
        assert!(folder.read("house.navmap") == old);
        assert_eq!(folder.names().len(), 3, "each bake clears away the last one's draft");
    }
    folder.navbake("bake house.glb --voxel-size 0.2").exits(0);
    assert_eq!(folder.names(), ["house.glb", "house.navcache", "house.navmap"]);
}

#[test]
fn a_bake_leaves_alone_a_draft_that_is_being_written() {
    let folder = Folder::new();
    folder.write(".navbake-new.draft", "");
    folder.write(".navbake-notes", "not a draft");
    let slow_write = replace(&folder.path("house.navmap"), Kind::Map, |file| {
        file.write_all(&[7; 1 << 17])?;
        folder.navbake("bake house.glb --voxel-size 0.2").exits(0);
        Ok(())
    });
    slow_write.unwrap();
    assert!(folder.read("house.navmap") == [7; 1 << 17]);
    assert_eq!(
        folder.names(),
        [".navbake-new.draft", ".navbake-notes", "house.glb", "house.navcache", "house.navmap"]
    );
}

#[test]
#[cfg(unix)]
fn a_full_disk_leaves_no_part_of_a_first_map() {
    let folder = Folder::new();
    for flags in ["", "--compress"] {
        let bake = format!("bake house.glb --voxel-size 0.2 {flags}");
        folder.navbake_after("trap '' XFSZ; ulimit -f 16", &bake).refuses("File too large");
        assert_eq!(folder.names(), ["house.glb"]);
    }
}

#[test]
#[cfg(unix)]
fn a_running_server_keeps_its_map_through_a_rebake() {
    let folder = Folder::baked();
    let [mut server, mut witness] = [(); 2].map(|()| Conversation::start(&folder));
    let trip = json!({"op": "path", "from": "Spawn", "to": "LandingSpot", "may_open": ["*"]});
    let before = witness.ask(trip.clone());
    assert_eq!(before["status"], "found");
    assert!(!server.reaches("Spawn", "HallSpot"));
    // Far shorter than the old file, so that reading it through the old mapping would fault.
    folder.navbake("bake house.glb --voxel-size 0.5 --flyer wasp:0").exits(0);
    assert_eq!(server.ask(trip), before);
    server.change(json!({"op": "remove", "id": "Front"}));
    assert!(server.reaches("Spawn", "HallSpot"));
    assert_eq!(folder.navbake("info house.navmap --json").json(0)["agents"][0]["name"], "wasp");
    [server, witness].into_iter().for_each(|run| run.exits(0));
}

#[test]
fn bakes_to_one_output_at_once_leave_one_of_their_maps() {
    let folder = Folder::new();
    let start = |name| {
        folder
            .command(&format!("bake house.glb --voxel-size 0.2 --flyer {name}:0.2"))
            .stdout(Stdio::null())
            .spawn()
    };
    for mut bake in ["a", "b", "c"].map(|name| start(name).unwrap()) {
        assert!(bake.wait().unwrap().success());
    }
    assert_eq!(folder.navbake("info house.navmap --json").json(0)["agents"].as_array().unwrap().len(), 1);
    assert_eq!(folder.names(), ["house.glb", "house.navcache", "house.navmap"]);
}
