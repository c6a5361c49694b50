//! A chunk in a vector of 512 bits and one of 256, on AVX-512.
//!
//! One instruction picks any bytes from the whole chunk. Another rearranges the bits of those bytes
//! that a mask selects, all in the same way. A turn of t is made of the turns of 4, 2 and 1, in that
//! order, for the ones of t. So three of those instructions turn each byte by its own amount.

use std::arch::x86_64::*;
use std::sync::LazyLock;

use bytemuck::{cast_mut, cast_ref};
use fearless_simd::Avx512;

use super::Lanes;
use crate::engine::index::Chunk;
use crate::engine::routes::{SHUFFLES, Shuffle};

static NETWORKS: LazyLock<[Network; SHUFFLES]> = LazyLock::new(|| Shuffle::table(Network::new));

/// The turns that make all the others.
const TURNS: [u8; 3] = [4, 2, 1];

/// A [`Shuffle`], laid out for these vectors.
#[repr(C, align(64))]
struct Network {
    sources: [[u8; 64]; 2],
    /// For each of the [`TURNS`], the bytes of each vector that take it.
    takers: [[u64; 2]; 3],
}

impl Network {
    fn new(shuffle: Shuffle) -> Self {
        let mut network = Self { sources: [[0; 64]; 2], takers: [[0; 2]; 3] };
        for byte in 0..96 {
            network.sources[byte / 64][byte % 64] = shuffle.sources[byte];
            for (takers, turn) in network.takers.iter_mut().zip(TURNS) {
                takers[byte / 64] |= u64::from(shuffle.turns[byte] & turn != 0) << (byte % 64);
            }
        }
        network
    }
}

/// A turn as a matrix over GF(2), whose byte 7 − i selects the bit that becomes bit i.
const fn matrix(turn: u8) -> i64 {
    let mut matrix = 0;
    let mut from = 0;
    while from < 8 {
        let to = if from % 2 == 0 { from + turn } else { from + 8 - turn } % 8;
        matrix |= 1 << (8 * (7 - to) + from);
        from += 1;
    }
    matrix
}

/// A value of this type proves that the processor has AVX-512 with VBMI, VPOPCNTDQ and GFNI.
#[derive(Clone, Copy)]
pub struct Wide {
    _proof: Avx512,
    networks: &'static [Network; SHUFFLES],
    zero: (__m512i, __m256i),
}

impl Wide {
    #[inline(always)]
    pub fn new(proof: Avx512) -> Self {
        // Hidden from the compiler, which would clear a chunk with a store across two cache lines.
        // SAFETY: the processor has the instructions.
        let zero =
            std::hint::black_box(unsafe { (_mm512_setzero_si512(), _mm256_setzero_si256()) });
        Self { _proof: proof, networks: &NETWORKS, zero }
    }
}

impl Lanes for Wide {
    type Bits = (__m512i, __m256i);
    type Tally = (__m512i, __m256i);

    #[inline(always)]
    fn zero(self) -> Self::Bits {
        self.zero
    }

    #[inline(always)]
    fn load(self, chunk: &Chunk) -> Self::Bits {
        let [.., tail]: &[__m256i; 3] = cast_ref(chunk);
        // SAFETY: the processor has the instruction, and a chunk has more than 64 bytes.
        (unsafe { _mm512_loadu_si512(std::ptr::from_ref(chunk).cast()) }, *tail)
    }

    #[inline(always)]
    fn store(self, (head, tail): Self::Bits, chunk: &mut Chunk) {
        // SAFETY: the processor has the instruction, and a chunk has more than 64 bytes.
        unsafe { _mm512_storeu_si512(std::ptr::from_mut(chunk).cast(), head) };
        cast_mut::<_, [__m256i; 3]>(chunk)[2] = tail;
    }

    #[inline(always)]
    fn or(self, a: Self::Bits, b: Self::Bits) -> Self::Bits {
        // SAFETY: the processor has the instructions.
        unsafe { (_mm512_or_si512(a.0, b.0), _mm256_or_si256(a.1, b.1)) }
    }

    #[inline(always)]
    fn equal(self, a: Self::Bits, b: Self::Bits) -> bool {
        // SAFETY: the processor has the instructions.
        unsafe {
            let tail = _mm512_zextsi256_si512(_mm256_xor_si256(a.1, b.1));
            let difference = _mm512_or_si512(_mm512_xor_si512(a.0, b.0), tail);
            _mm512_test_epi32_mask(difference, difference) == 0
        }
    }

    #[inline(always)]
    fn shuffle(self, chunk: &Chunk, number: u8) -> Self::Bits {
        let network = &self.networks[usize::from(number) % SHUFFLES];
        let (head, tail) = self.load(chunk);
        // SAFETY: the processor has the instructions, and each list of sources has 64 bytes.
        unsafe {
            let tail = _mm512_zextsi256_si512(tail);
            let mut image = [head; 2];
            for (vector, image) in image.iter_mut().enumerate() {
                let sources = _mm512_loadu_si512(network.sources[vector].as_ptr().cast());
                *image = _mm512_permutex2var_epi8(head, sources, tail);
                let matrices = const { [matrix(TURNS[0]), matrix(TURNS[1]), matrix(TURNS[2])] };
                for (takers, matrix) in network.takers.iter().zip(matrices) {
                    let (takers, matrix) = (takers[vector], _mm512_set1_epi64(matrix));
                    *image =
                        _mm512_mask_gf2p8affine_epi64_epi8::<0>(*image, takers, *image, matrix);
                }
            }
            (image[0], _mm512_castsi512_si256(image[1]))
        }
    }

    #[inline(always)]
    fn no_ones(self) -> Self::Tally {
        self.zero
    }

    #[inline(always)]
    fn add_ones(self, tally: Self::Tally, bits: Self::Bits) -> Self::Tally {
        // SAFETY: the processor has the instructions.
        unsafe {
            let head = _mm512_add_epi64(tally.0, _mm512_popcnt_epi64(bits.0));
            (head, _mm256_add_epi64(tally.1, _mm256_popcnt_epi64(bits.1)))
        }
    }

    #[inline(always)]
    fn total(self, (head, tail): Self::Tally) -> u32 {
        // SAFETY: the processor has the instructions.
        unsafe {
            _mm512_reduce_add_epi64(_mm512_add_epi64(head, _mm512_zextsi256_si512(tail))) as u32
        }
    }

    #[inline(always)]
    fn stream(self, from: &[Chunk], to: &mut [Chunk]) {
        assert!(from.len() == to.len() && to.as_ptr().addr().is_multiple_of(64));
        let lines = size_of_val(from) / 64;
        let (from, to) = (from.as_ptr().cast::<__m512i>(), to.as_mut_ptr().cast::<__m512i>());
        for line in 0..lines {
            // SAFETY: the processor has the instructions, both slices have so many lines, and the
            // target is aligned.
            unsafe { _mm512_stream_si512(to.add(line), _mm512_loadu_si512(from.add(line))) };
        }
    }
}
