//! Joins libFuzzer to the harness that the seeded tests use too.

#[path = "../../bake-cli/tests/fuzzing/harness/mod.rs"]
pub mod harness;

use fastrand::Rng;
use harness::Target;
use harness::borrowed::*;

/// Keeps all work on the fuzzer's thread, so that an input always gives the same coverage.
pub fn stay_on_this_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// Mixes the target's seeds and mutations with libFuzzer's own, so that no corpus is needed to start.
pub fn mutate<T: Target>(buffer: &mut [u8], length: usize, most: usize, seed: u32) -> usize {
    let (mut rng, mut input) = (Rng::with_seed(seed.into()), buffer[..length].to_vec());
    match rng.u8(..32) {
        choice if choice == 0 || length < 24 => input = T::seed(&mut rng),
        ..10 => return libfuzzer_sys::fuzzer_mutate(buffer, length, most),
        _ => T::mutate(&mut input, &mut rng),
    }
    input.truncate(most);
    buffer[..input.len()].copy_from_slice(&input);
    input.len()
}

/// Makes a binary the fuzzer of one target.
#[macro_export]
macro_rules! fuzz {
    ($target:ident) => {
        use $crate::harness::{Target, $target};

        libfuzzer_sys::fuzz_target!(init: $crate::stay_on_this_thread(), |input: &[u8]| {
            $target::run(input);
        });
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
            $crate::mutate::<$target>(buffer, length, most, seed)
        });
    };
}
