//! Asking for memory before it is needed.
//!
//! A thousand peers do not fit the processor's cache, and the kernel's socket code runs between any two uses of one.
//! Fetching the next peer while this one is served hides most of that wait.

#![allow(unsafe_code)]

/// More than this at once would only push out what is in use.
#[cfg(target_arch = "x86_64")]
const MAX_BYTES: usize = 4096;

/// Starts to load `value` into the cache. It has no effect on any result.
#[inline]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of_val(value).min(MAX_BYTES)).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let line = std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset);
        // SAFETY: every x86-64 processor has the instruction, and it never faults or changes memory.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line) }
    }
}
