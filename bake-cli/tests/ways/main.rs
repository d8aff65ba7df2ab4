//! Areas and traversals through the real binary, on the garden.

#[allow(dead_code, reason = "the command's tests use all of it")]
#[path = "../cli/folder.rs"]
mod folder;

mod check;
mod diff;
mod fields;
mod path;
mod run;
mod view;

use std::sync::LazyLock;

use folder::Folder;
use navbake_scenes::{Model, garden};

const BAKE: &str = "bake garden.glb --voxel-size 0.1 --walker guard:0.25:1.8:0.3 --drop 2.5";

/// Holds `garden.glb` and `garden.navmap`, for one walker, `guard`.
fn baked() -> Folder {
    static MAP: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let folder = holding(&garden());
        let outcome = folder.navbake(BAKE);
        assert_eq!((outcome.code, &*outcome.stderr), (Some(0), ""));
        folder.read("garden.navmap")
    });
    let folder = holding(&garden());
    folder.write("garden.navmap", &*MAP);
    folder
}

fn holding(model: &Model) -> Folder {
    let folder = Folder::new();
    folder.write("garden.glb", model.to_glb());
    folder
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
