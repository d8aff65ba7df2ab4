//! Picks vector instructions at run time, so that one binary runs on any CPU.

use std::sync::atomic::{AtomicU8, Ordering};

/// One of the next three. Short kernels ask so often that the answer is kept.
static INSTRUCTIONS: AtomicU8 = AtomicU8::new(UNKNOWN);
const UNKNOWN: u8 = 0;
const PORTABLE: u8 = 1;
#[cfg(target_arch = "x86_64")]
const AVX2: u8 = 2;

/// Keeps this process to the instructions that every CPU of its kind has. Results do not change.
pub fn use_portable_instructions(portable: bool) {
    INSTRUCTIONS.store(if portable { PORTABLE } else { UNKNOWN }, Ordering::Relaxed);
}

/// Runs `kernel` compiled for the best instructions that this CPU has.
///
/// That applies only to the code inlined into it: mark the closure and its hot callees `#[inline(always)]`.
#[inline]
pub fn vectorized<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[allow(unsafe_code)]
        // SAFETY: `detect` has found each feature that `with_avx2` enables.
        return unsafe { with_avx2(kernel) };
    }
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn has_avx2() -> bool {
    match INSTRUCTIONS.load(Ordering::Relaxed) {
        UNKNOWN => detect(),
        known => known == AVX2,
    }
}

#[cfg(target_arch = "x86_64")]
#[cold]
fn detect() -> bool {
    let found = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt");
    let best = if found { AVX2 } else { PORTABLE };
    // A wish for portable instructions that came meanwhile stands.
    _ = INSTRUCTIONS.compare_exchange(UNKNOWN, best, Ordering::Relaxed, Ordering::Relaxed);
    found
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}
