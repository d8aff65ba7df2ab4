//! The README's Rust is part of an example, and so is compiled with it.

/// Cargo names the README, which a package holds in another place than the repository does.
const README: &str = include_str!(concat!("../", env!("CARGO_PKG_README")));
const EXAMPLE: &str = include_str!("../examples/quick_start.rs");

#[test]
fn the_readme_shows_only_code_that_compiles() {
    let words = |code: &str| code.split_whitespace().collect::<String>();
    let blocks: Vec<_> =
        README.split("```rust").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        assert!(words(EXAMPLE).contains(&words(block)), "copy this into examples/quick_start.rs:{block}");
    }
}
