//! Hints about the caches. They affect speed alone, and do nothing where the processor lacks them.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m256i, _MM_HINT_T0, _mm_prefetch, _mm_sfence, _mm256_stream_si256};

use fearless_simd::Simd;

use super::index::Chunk;

/// Chunks that will be needed soon. They are only ever hinted at, so the end need not be known.
#[derive(Clone, Copy)]
pub struct Prefetch(pub *const Chunk);

impl Prefetch {
    #[inline(always)]
    pub fn next(&mut self) {
        #[cfg(target_arch = "x86_64")]
        for offset in [0, 48] {
            // SAFETY: every x86-64 has the instruction, and it cannot fault on any address.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(self.0.wrapping_byte_add(offset).cast()) };
        }
        self.0 = self.0.wrapping_add(1);
    }
}

/// Copies the first `len` chunks of `buffer` to `slot`, and perhaps more. With `bypass`, the slot
/// is not fetched first, and no other thread may read it until [`finish_saving`] has been called.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn save<S: Simd>(simd: S, buffer: &[Chunk], len: usize, slot: &mut [Chunk], bypass: bool) {
    #[cfg(target_arch = "x86_64")]
    if bypass && simd.level().as_avx2().is_some() {
        let (from, to): (&[[__m256i; 2]], &mut [[__m256i; 2]]) =
            (bytemuck::cast_slice(buffer), bytemuck::cast_slice_mut(slot));
        // Only whole cache lines go straight to memory.
        for ([low, high], line) in from.iter().zip(to).take((3 * len).div_ceil(2)) {
            // SAFETY: the processor has AVX, and a reference is aligned.
            unsafe {
                _mm256_stream_si256(&mut line[0], *low);
                _mm256_stream_si256(&mut line[1], *high);
            }
        }
        return;
    }
    slot[..len].copy_from_slice(&buffer[..len]);
}

/// Makes what this thread has saved visible before anything that it writes later.
#[inline(always)]
pub fn finish_saving() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction.
    unsafe {
        _mm_sfence();
    }
}
