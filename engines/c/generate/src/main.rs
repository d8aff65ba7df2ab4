//! Writes `include/navbake.h` and `csharp/Navbake.g.cs` from the Rust source.
//!
//! `cargo run -p navbake-c-generate [FOLDER]` puts them under FOLDER, by default `engines/c`.

mod header;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::anyhow;

/// The source files, in the order of the manual. A type comes before its first use.
const CHAPTERS: [&str; 21] = [
    "results.rs",
    "values.rs",
    "ids.rs",
    "axes.rs",
    "api/maps.rs",
    "api/catalog.rs",
    "api/worlds.rs",
    "api/obstacles.rs",
    "api/changes.rs",
    "api/batches.rs",
    "api/traversals.rs",
    "api/filters.rs",
    "api/queries.rs",
    "api/paths.rs",
    "api/searches.rs",
    "api/reach.rs",
    "api/cover.rs",
    "api/crowds.rs",
    "api/ticks.rs",
    "api/fields.rs",
    "api/debug.rs",
];

/// Those of the `bake` feature.
const BAKE_CHAPTERS: [&str; 2] = ["api/scenes.rs", "api/baking.rs"];

fn main() -> anyhow::Result<()> {
    let engine = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let source = engine.join("src");
    let folder = std::env::args_os().nth(1).map_or(engine, PathBuf::from);

    fs::create_dir_all(folder.join("include"))?;
    fs::write(folder.join("include/navbake.h"), header::of(&source, &CHAPTERS, &BAKE_CHAPTERS)?)?;
    write_csharp(&source, &folder.join("csharp/Navbake.g.cs"))
}

fn write_csharp(source: &Path, file: &Path) -> anyhow::Result<()> {
    let chapters = CHAPTERS.iter().chain(&BAKE_CHAPTERS);
    chapters
        .fold(csbindgen::Builder::new(), |builder, chapter| builder.input_extern_file(source.join(chapter)))
        .csharp_namespace("Navbake")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("navbake")
        // There Unity links plug-ins statically.
        .csharp_dll_name_if("(UNITY_IOS || UNITY_TVOS || UNITY_WEBGL) && !UNITY_EDITOR", "__Internal")
        // IL2CPP takes callbacks as delegates.
        .csharp_use_function_pointer(false)
        .generate_csharp_file(file)
        .map_err(|error| anyhow!("cannot write {}: {error}", file.display()))
}
