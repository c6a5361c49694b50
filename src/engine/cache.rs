//! Hints about the caches, which affect speed alone, and the fence that streamed writes need.
//! Each does nothing where the processor lacks it.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch, _mm_sfence};

use super::index::Chunk;

/// Chunks that will be needed soon. They are only ever hinted at, so the end need not be known.
#[derive(Clone, Copy)]
pub struct Prefetch(*const Chunk);

impl From<*const Chunk> for Prefetch {
    #[inline(always)]
    fn from(first: *const Chunk) -> Self {
        Self(first)
    }
}

impl Prefetch {
    #[inline(always)]
    pub fn next(&mut self) {
        prefetch(self.0);
        prefetch(self.0.wrapping_byte_add(48));
        self.0 = self.0.wrapping_add(1);
    }
}

/// Makes what this thread has streamed visible before anything that it writes later.
#[inline(always)]
pub fn finish_streaming() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction.
    unsafe {
        _mm_sfence();
    }
}

/// Asks for the cache line at any address.
#[inline(always)]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), expect(unused_variables))]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it cannot fault on any address.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every 64-bit Arm has the instruction, and it cannot fault on any address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
