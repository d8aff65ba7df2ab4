//! The real program on small workspaces with planted faults.

use std::fs;
use std::process::Command;

const HOLDS: &str = "The layers hold\n";

/// What it prints for a workspace of these files.
fn run(files: &[(String, String)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_layers")).current_dir(&folder).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap().replace('\\', "/");
    assert_eq!(
        output.status.code(),
        Some(i32::from(text != HOLDS)),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    text
}

/// For a runtime with these files in `src`.
fn sources(sources: &[(&str, &str)]) -> String {
    let mut files = vec![
        ("Cargo.toml".into(), "workspace.members = ['r']".into()),
        ("r/Cargo.toml".into(), "package.name = 'navbake-runtime'".into()),
    ];
    files.extend(sources.iter().map(|(name, text)| (format!("r/src/{name}"), (*text).to_owned())));
    run(&files)
}

/// `high` uses `low`, which has this code besides.
fn with_low(code: &str) -> String {
    sources(&[
        ("lib.rs", "mod high; mod low; pub use high::{Top, Top as Peak}; pub use low::Base;"),
        ("high/mod.rs", "mod top; pub use self::top::*;"),
        (
            "high/top.rs",
            "use crate::low::Base; pub struct Top; impl Base { fn cast(&self, _: u8) {} fn len(&self) {} }",
        ),
        ("low/mod.rs", &format!("pub struct Base;\n{code}")),
    ])
}

#[test]
fn a_ring_is_printed_with_the_place_of_each_edge() {
    let printed = sources(&[
        ("lib.rs", "mod a; mod b; mod c; mod d;"),
        ("a.rs", "use crate::b::B; pub struct A;"),
        ("b/mod.rs", "mod inner; pub struct B;"),
        ("b/inner.rs", "\n\nfn f() { super::super::c::g(); }"),
        ("c.rs", "pub fn g() {}\ntype T = Vec<crate::a::A>;"),
        ("d.rs", "use crate::a::A;"),
    ]);
    let expected = "a ring in navbake-runtime: a.rs -> b -> c.rs -> a.rs
  a.rs -> b
    r/src/a.rs:1: crate::b::B
  b -> c.rs
    r/src/b/inner.rs:3: super::super::c::g
  c.rs -> a.rs
    r/src/c.rs:2: crate::a::A
";
    assert_eq!(printed, expected);
}

#[test]
fn no_spelling_hides_a_ring() {
    for code in [
        "use crate::high::Top;",
        "use crate::Top;",
        "use super::{Base as _, Peak};",
        "use crate::high::{self as up};",
        "use crate::*; fn f(_: Top) {}",
        "fn f() { use crate::Top; }",
        "fn f() { println!(\"{:?}\", crate::Top); }",
        "macro_rules! m { () => { $crate::Peak } }",
        "mod inner { fn f(_: self::super::super::Top) {} }",
        "#[cfg(not(test))] use crate::Top;",
        "fn f(base: Base) { base.cast(1); }",
        "fn f(base: Base) { assert!(base.cast(1)); }",
        "fn f() { Base::len(&Base); }",
        "impl Base { fn f() { Self::cast(&Base, 1); } }",
    ] {
        let printed = with_low(code);
        assert!(
            printed.contains("high -> low -> high") && printed.contains("low/mod.rs:2:"),
            "{code}: {printed}"
        );
    }
}

#[test]
fn what_is_no_dependency_makes_no_ring() {
    for code in [
        "use crate::Base as Again;",
        "/// See [`crate::Top`].\npub(super) fn f() -> &'static str { \"crate::Top\" }",
        "#[cfg(test)] use crate::Top;",
        "#[cfg(test)] mod missing;",
        "#[cfg(all(test, unix))] mod tests { use crate::Top; }",
        "impl Base { #[cfg(test)] fn f(_: crate::Top) {} }",
        "fn f(high: u8) -> u8 { high }",
        "fn f(list: Vec<u8>) { list.len(); }",
        "fn f(pointer: *const u8) { pointer.cast(); }",
        "struct Die; impl Die { fn cast(&self, _: u8) { self.cast(1) } }",
    ] {
        assert_eq!(with_low(code), HOLDS, "{code}");
    }
}

#[test]
fn a_subfolder_is_a_node_of_its_own() {
    for parent in ["a/mod.rs", "a.rs"] {
        let with_inner = |code| {
            let a = "mod inner; mod own; pub struct A; fn f() { inner::g(); own::g(); }";
            sources(&[
                ("lib.rs", "mod a;"),
                (parent, a),
                ("a/own.rs", "use super::A;"),
                ("a/inner/mod.rs", code),
            ])
        };
        assert_eq!(with_inner("pub fn g() {}"), HOLDS);
        assert!(with_inner("pub fn g(_: super::A) {}").contains("a -> a/inner -> a"));
    }
}

#[test]
fn the_code_of_the_crate_root_counts() {
    let with_root = |code| sources(&[("lib.rs", code), ("a.rs", "pub fn f(_: crate::Shared) {}")]);
    assert_eq!(with_root("mod a; pub use a::f; pub struct Shared;"), HOLDS);
    assert!(
        with_root("mod a; pub use a::f; pub struct Shared; fn g() { f(Shared) }").contains("a.rs -> lib.rs")
    );
}

#[test]
fn the_runtime_starts_no_threads() {
    assert!(
        sources(&[("lib.rs", "use std::{fmt, thread};")]).contains("lib.rs:1: the runtime starts no threads")
    );
}

#[test]
fn the_manifests_keep_the_order_of_the_crates() {
    let with = |changed: &str, lines: &str| {
        let root = "workspace.members = ['core', 'runtime', 'bake', 'cli', 'tool']
            workspace.dependencies.scenes = { package = 'gltf' }";
        let mut files = vec![("Cargo.toml".to_owned(), root.to_owned())];
        for name in ["core", "runtime", "bake", "cli", "tool"] {
            let usual = if name == "tool" { "package.publish = false" } else { "" };
            let rest = if name == changed { lines } else { usual };
            files.push((format!("{name}/Cargo.toml"), format!("package.name = 'navbake-{name}'\n{rest}")));
            files.push((format!("{name}/src/lib.rs"), String::new()));
        }
        run(&files)
    };
    for (name, lines, fault) in [
        ("runtime", "dependencies.navbake-core = '1'\ndev-dependencies.navbake-bake = '1'", HOLDS),
        ("bake", "dependencies.rayon = { optional = true }", HOLDS),
        ("cli", "dependencies.clap = '4'", HOLDS),
        ("runtime", "dependencies.navbake-bake = '1'", "navbake-runtime must not use navbake-bake"),
        ("cli", "build-dependencies.navbake-tool = '1'", "navbake-cli must not use navbake-tool"),
        ("core", "target.'cfg(unix)'.dependencies.rayon = '1'", "navbake-core must not link rayon"),
        ("runtime", "dependencies.scenes.workspace = true", "navbake-runtime must not link gltf"),
        ("bake", "dependencies.bar = { package = 'indicatif' }", "navbake-bake must not link indicatif"),
        ("bake", "dependencies.rayon = '1'", "must build without rayon"),
        ("tool", "", "navbake-tool has no place"),
    ] {
        let printed = with(name, lines);
        assert!(printed.contains(fault), "{lines}: {printed}");
    }
}
