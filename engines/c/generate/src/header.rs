//! The header. cbindgen puts all types before all functions, so it is run on each chapter by itself.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use cbindgen::{Builder, Config};
use regex::Regex;

const START: &str = r#"
// This file is generated: run `cargo run -p navbake-c-generate`.

#ifndef NAVBAKE_H
#define NAVBAKE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
"#;

const END: &str = "
#ifdef __cplusplus
}
#endif

#endif
";

pub fn of(source: &Path, chapters: &[&str], bake_chapters: &[&str]) -> anyhow::Result<String> {
    let all = |files: &[&str]| -> anyhow::Result<String> {
        files.iter().map(|file| chapter(&source.join(file)).with_context(|| format!("in {file}"))).collect()
    };
    let rules = first_comment(&fs::read_to_string(source.join("lib.rs"))?);
    let (runtime, bake) = (all(chapters)?, all(bake_chapters)?);
    Ok(format!("{rules}{START}{runtime}\n#ifndef NAVBAKE_NO_BAKE\n{bake}\n#endif\n{END}"))
}

fn first_comment(rust: &str) -> String {
    rust.lines().map_while(|line| line.strip_prefix("//!")).map(|text| format!("//{text}\n")).collect()
}

fn chapter(file: &Path) -> anyhow::Result<String> {
    let rust = fs::read_to_string(file)?;
    let functions = rust.matches("#[unsafe(no_mangle)]").count();
    ensure!(rust.matches("/// Threads: ").count() == functions, "each function must have a line on threads");

    let mut config = Config::from_file(concat!(env!("CARGO_MANIFEST_DIR"), "/cbindgen.toml"))
        .map_err(anyhow::Error::msg)?;
    let types = Regex::new(r"(?m)^pub (?:struct|enum|type) (Nb\w+)")?;
    config.export.include = types.captures_iter(&rust).map(|found| found[1].to_owned()).collect();
    let mut code = Vec::new();
    Builder::new().with_config(config).with_src(file).generate()?.write(&mut code);
    let rule = format!("// {}\n", "=".repeat(117));
    Ok(format!("\n{rule}{}{rule}\n{}\n", first_comment(&rust), tidy(str::from_utf8(&code)?)?.trim()))
}

/// Patterns in what cbindgen writes, and how the header has them.
const REWRITES: [(&str, &str); 5] = [
    // An enum's type is a plain integer in every version of C and C++, since a later library can give new values.
    (r"(?s)enum (\w+)\n#if.*?\n \{(.*?)\};\n#if.*?#endif[^\n]*", "typedef int32_t $1;\nenum {$2};"),
    ("NB_RESULT_", "NB_"),
    (r"(#define NB_AUTO) (\S+)", "$1 (${2}F)"),
    (r"struct (Nb\w+ [^{])", "$1"),
    (r"(?m)^    // Set by the init function.\n", ""),
];

fn tidy(code: &str) -> anyhow::Result<String> {
    let mut code = code.to_owned();
    for (pattern, replacement) in REWRITES {
        code = Regex::new(pattern)?.replace_all(&code, replacement).into_owned();
    }
    Ok(code)
}
