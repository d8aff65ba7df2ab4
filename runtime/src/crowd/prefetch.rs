//! Asks the processor for memory before it is needed.
//!
//! A large crowd does not fit the nearest caches, and a decision reads a dozen lines of its bot one after the
//! other. Asked for together, and a few bots early, they cost no wait.

/// In bytes.
#[cfg(target_arch = "x86_64")]
const CACHE_LINE: usize = 64;

/// Fetches the first `bytes` of a value.
#[cfg(target_arch = "x86_64")]
#[inline]
pub fn prefetch<T>(value: &T, bytes: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    let start = std::ptr::from_ref(value).cast::<i8>();
    for offset in (0..bytes).step_by(CACHE_LINE) {
        // SAFETY: every x86-64 processor has SSE, and a prefetch is a hint that no address can make fault.
        #[allow(unsafe_code)]
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset));
        }
    }
}

/// Stable Rust has no such hint for other processors.
#[cfg(not(target_arch = "x86_64"))]
#[inline]
pub fn prefetch<T>(_: &T, _: usize) {}
