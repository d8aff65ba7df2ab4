//! The real binary in a fresh folder: the names, keys and exit codes that pipelines script against.

mod folder;

mod bake;
mod info;
mod path;
mod run;
mod whole_files;
