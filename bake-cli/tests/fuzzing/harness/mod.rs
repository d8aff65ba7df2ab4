//! What the fuzzers in `fuzz/` and their seeded versions here feed to each parser, and what they check.

mod benchmark_maps;
mod containers;
mod gltf;
mod mutate;
mod player;
mod scripts;
mod specimens;
mod streams;

/// Borrowed from the other tests. They expect to be at the root of the crate.
#[allow(dead_code, reason = "each is used in full by the tests that it is borrowed from")]
#[path = "../.."]
pub mod borrowed {
    #[path = "flight/build.rs"]
    pub mod build;
    #[path = "import/builder.rs"]
    pub mod builder;
    #[path = "flight/frame.rs"]
    pub mod frame;
    #[path = "flight/levels.rs"]
    pub mod levels;
    #[path = "flight/seeds.rs"]
    pub mod seeds;
}

use fastrand::Rng;

pub use benchmark_maps::BenchmarkMaps;
pub use containers::{Arguments, Maps, OldMaps, Saves};
pub use gltf::Scenes;
pub use scripts::Scripts;

/// One kind of input.
pub trait Target {
    /// An input to start from.
    fn seed(rng: &mut Rng) -> Vec<u8>;

    /// Changes an input a little, in a way that mostly gets past the first checks.
    fn mutate(input: &mut Vec<u8>, rng: &mut Rng);

    /// Returns whether the input was accepted. Panics on a finding.
    fn run(input: &[u8]) -> bool;
}
