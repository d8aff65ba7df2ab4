//! Whatever happens to a bake, its output is a whole map.

use std::process::Stdio;

use crate::folder::Folder;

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
    let script = format!("{prelude} ulimit -c 0; ulimit -f 16; exec \"$0\" bake house.glb --voxel-size 0.2");
    let mut shell = std::process::Command::new("sh");
    crate::folder::Outcome::of(shell.current_dir(folder.path(".")).args([
        "-c",
        &script,
        crate::folder::NAVBAKE,
    ]))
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
    assert_ne!(bake_under_a_file_size_limit(&folder, "").code, Some(0));
    assert!(folder.read("house.navmap") == old);
    folder.navbake("bake house.glb --voxel-size 0.2").exits(0);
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
    assert_eq!(folder.names(), ["house.glb", "house.navmap"]);
}
