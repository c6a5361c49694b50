//! A chunk in three vectors of 256 bits, on any instruction set.
//!
//! A shuffle picks two blocks for each vector, moves the bytes within each block, and turns the
//! bits within each byte. No instruction turns each byte by its own amount, so two multiplications
//! do it, in words of 16 bits. Take the byte 1000 0001, with a turn of 3:
//!
//! ```text
//! its even bits, times −2³     −0000 0000 0000 1000     three places to the left
//! its odd bits, times −2⁵      −0001 0000 0000 0000     three to the right are five to the left
//! their sum, times −257         0001 1000 0000 1000     modulo 2¹⁶
//! ```
//!
//! Times 257 adds the low half of a word to the high half. That wraps round the bits that were
//! shifted out, and leaves the turned byte, 0001 1000, in the high half. The signs are there only
//! because the first factor is a signed byte, which can be −2⁷ but not 2⁷.

use std::sync::LazyLock;

use bytemuck::{cast, cast_ref};
use fearless_simd::{
    Bytes, Simd, SimdBase, SimdCombine, SimdInt, SimdMask, SimdSplit, u8x16, u8x32, u16x16,
};

use super::Lanes;
use crate::engine::index::{Block, Chunk};
use crate::engine::routes::{SHUFFLES, Shuffle};

static NETWORKS: LazyLock<[Network; SHUFFLES]> = LazyLock::new(|| Shuffle::table(Network::new));

/// A [`Shuffle`], laid out for these vectors.
#[repr(C, align(32))]
struct Network {
    /// For each vector: how its even bytes are made, and its odd bytes.
    words: [[Words; 2]; 3],
    /// For the last block alone: its even bytes in one half of a vector, and its odd in the other.
    last_block: Words,
    /// For each block, the offset of the block that it comes from: a multiple of 16 below 96.
    offsets: [u8; 6],
}

/// How 16 bytes are made, each in a word. A word has an entry for the even bits and one for the odd.
#[derive(Clone, Copy, Default)]
struct Words {
    sources: [u8; 32],
    factors: [u8; 32],
}

impl Network {
    fn new(shuffle: Shuffle) -> Self {
        let mut words = [[Words::default(); 2]; 3];
        for byte in 0..96 {
            let Words { sources, factors } = &mut words[byte / 32][byte % 2];
            let entry = byte % 32 / 2 * 2;
            let turn = u32::from(shuffle.turns[byte]);
            sources[entry..entry + 2].fill(shuffle.sources[byte] % 16);
            factors[entry] = 1_u8.rotate_left(turn).wrapping_neg();
            factors[entry + 1] = 1_u8.rotate_right(turn).wrapping_neg();
        }
        let offsets = std::array::from_fn(|block| shuffle.sources[16 * block] / 16 * 16);
        assert!(offsets.iter().all(|&offset| offset < 96));
        let [even, odd] = words[2];
        let upper_halves = |even, odd| {
            let [[_, even], [_, odd]]: [[[u8; 16]; 2]; 2] = cast([even, odd]);
            cast([even, odd])
        };
        let last_block = Words {
            sources: upper_halves(even.sources, odd.sources),
            factors: upper_halves(even.factors, odd.factors),
        };
        Self { words, last_block, offsets }
    }
}

#[derive(Clone, Copy)]
pub struct Narrow<S: Simd> {
    simd: S,
    networks: &'static [Network; SHUFFLES],
    minus_257: u16x16<S>,
    zero: u16x16<S>,
}

impl<S: Simd> Narrow<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        // Hidden from the compiler, which would make three instructions of one multiplication.
        let minus_257 = u16x16::splat(simd, std::hint::black_box(257_u16.wrapping_neg()));
        Self { simd, networks: &NETWORKS, minus_257, zero: u16x16::splat(simd, 0) }
    }

    #[inline(always)]
    fn vector(self, bytes: &[u8; 32]) -> u16x16<S> {
        u16x16::from_bytes(u8x32::load_array_ref(self.simd, bytes))
    }

    /// The block of `chunk` that becomes block `to` of its image.
    #[inline(always)]
    fn block(self, chunk: &Chunk, network: &Network, to: usize) -> u8x16<S> {
        let offset = usize::from(network.offsets[to]);
        debug_assert!(offset + 16 <= size_of::<Chunk>());
        // SAFETY: `Network::new` makes only offsets of the six blocks of a chunk.
        let block = unsafe { &*std::ptr::from_ref(chunk).byte_add(offset).cast() };
        u8x16::load_array_ref(self.simd, block)
    }

    /// Makes 16 bytes, each in the high half of a word.
    #[inline(always)]
    fn turn(self, blocks: u8x32<S>, words: &Words) -> u16x16<S> {
        let sources = u8x32::load_array_ref(self.simd, &words.sources);
        let twice = u16x16::from_bytes(blocks.swizzle_dyn_within_blocks(sources));
        self.multiply_halves(twice & 0xaa55, self.vector(&words.factors)) * self.minus_257
    }

    /// The union of the images of some blocks, each under a shuffle of five places.
    #[inline(always)]
    pub fn union<'a>(self, images: impl Iterator<Item = (&'a Block, u8)>) -> Block {
        let mut words = self.zero;
        for (block, number) in images {
            let block = u8x16::load_array_ref(self.simd, cast_ref(block));
            let network = &self.networks[usize::from(number) % SHUFFLES];
            words |= self.turn(block.combine(block), &network.last_block);
        }
        let (even, odd) = words.split();
        cast((even >> 8 | odd & 0xff00).to_array())
    }

    /// Multiplies unsigned bytes by signed ones, and adds the two products in each word. The sum
    /// must fit a signed word.
    #[inline(always)]
    fn multiply_halves(self, unsigned: u16x16<S>, signed: u16x16<S>) -> u16x16<S> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.simd.level().as_avx2() {
            use std::arch::x86_64::{__m256i, _mm256_maddubs_epi16};
            fearless_simd::kernel!(
                #[inline(always)]
                fn in_one_instruction(_avx2: Avx2, a: __m256i, b: __m256i) -> __m256i {
                    _mm256_maddubs_epi16(a, b)
                }
            );
            let sums = in_one_instruction(avx2, cast(unsigned.to_array()), cast(signed.to_array()));
            return u16x16::load_array(self.simd, cast(sums));
        }
        let high = |words: u16x16<S>| (words.cast_signed() >> 8).cast_unsigned();
        (unsigned & 0xff) * high(signed << 8) + (unsigned >> 8) * high(signed)
    }
}

impl<S: Simd> Lanes for Narrow<S> {
    type Bits = [u16x16<S>; 3];
    type Tally = u16x16<S>;

    #[inline(always)]
    fn zero(self) -> Self::Bits {
        [self.zero; 3]
    }

    #[inline(always)]
    fn load(self, chunk: &Chunk) -> Self::Bits {
        let [x, y, z]: &[[u8; 32]; 3] = cast_ref(chunk);
        [self.vector(x), self.vector(y), self.vector(z)]
    }

    #[inline(always)]
    fn store(self, [x, y, z]: Self::Bits, chunk: &mut Chunk) {
        *chunk = cast([x.to_array(), y.to_array(), z.to_array()]);
    }

    #[inline(always)]
    fn or(self, [a, b, c]: Self::Bits, [x, y, z]: Self::Bits) -> Self::Bits {
        [a | x, b | y, c | z]
    }

    #[inline(always)]
    fn equal(self, [a, b, c]: Self::Bits, [x, y, z]: Self::Bits) -> bool {
        ((a ^ x) | (b ^ y) | (c ^ z)).simd_eq(u16x16::splat(self.simd, 0)).all_true()
    }

    #[inline(always)]
    fn shuffle(self, chunk: &Chunk, number: u8) -> Self::Bits {
        let network = &self.networks[usize::from(number) % SHUFFLES];
        let mut image = [u16x16::splat(self.simd, 0); 3];
        for (vector, [even, odd]) in network.words.iter().enumerate() {
            let first = self.block(chunk, network, 2 * vector);
            let blocks = first.combine(self.block(chunk, network, 2 * vector + 1));
            image[vector] = self.turn(blocks, even) >> 8 | self.turn(blocks, odd) & 0xff00;
        }
        image
    }

    #[inline(always)]
    fn no_ones(self) -> Self::Tally {
        self.zero
    }

    #[inline(always)]
    fn add_ones(self, tally: Self::Tally, [x, y, z]: Self::Bits) -> Self::Tally {
        // A full adder leaves two vectors to count in place of three.
        let (twos, odd) = (x & y | z & (x ^ y), x ^ y ^ z);
        let twos = twos.count_ones();
        tally + odd.count_ones() + twos + twos
    }

    #[inline(always)]
    fn total(self, tally: Self::Tally) -> u32 {
        tally.reduce_sum().into()
    }

    #[inline(always)]
    fn stream(self, from: &[Chunk], to: &mut [Chunk]) {
        #[cfg(target_arch = "x86_64")]
        if self.simd.level().as_avx2().is_some() {
            use std::arch::x86_64::{__m256i, _mm256_stream_si256};
            let to: &mut [__m256i] = bytemuck::cast_slice_mut(to);
            for (&from, to) in bytemuck::cast_slice(from).iter().zip(to) {
                // SAFETY: the processor has AVX, and a reference is aligned.
                unsafe { _mm256_stream_si256(to, from) };
            }
            return;
        }
        to.copy_from_slice(from);
    }
}
