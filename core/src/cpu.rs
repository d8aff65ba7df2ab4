//! Picks vector instructions at run time, so that one binary runs on any CPU.

use std::sync::atomic::{AtomicBool, Ordering};

static PORTABLE_ONLY: AtomicBool = AtomicBool::new(false);

/// Keeps this process to the instructions that every CPU of its kind has. Results do not change.
pub fn use_portable_instructions(portable: bool) {
    PORTABLE_ONLY.store(portable, Ordering::Relaxed);
}

/// Runs `kernel` compiled for the best instructions that this CPU has.
///
/// That applies only to the code inlined into it: mark the closure and its hot callees `#[inline(always)]`.
#[inline]
pub fn vectorized<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[allow(unsafe_code)]
        // SAFETY: `has_avx2` has just found each feature that `with_avx2` enables.
        return unsafe { with_avx2(kernel) };
    }
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
        && !PORTABLE_ONLY.load(Ordering::Relaxed)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}
