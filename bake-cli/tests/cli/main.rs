//! The real binary in a fresh folder: the names, keys and exit codes that pipelines script against.

#[allow(dead_code, reason = "the importer's tests use all of it")]
#[path = "../import/builder.rs"]
mod builder;
mod folder;
#[allow(dead_code, reason = "the flight tests use all of it")]
#[path = "../flight/frame.rs"]
mod frame;
#[path = "../../../bake/tests/api/level.rs"]
mod game_level;
#[cfg(unix)]
mod shell;

mod bake;
mod cache;
mod crowd;
mod info;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod others_files;
mod path;
mod run;
mod whole_files;
