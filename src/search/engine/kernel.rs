//! The vector code, written once for every instruction set.
//!
//! A tile grows in two steps: [`Sum::add`] ORs the image of each neighbour into a buffer that stays
//! in the first-level cache, and [`Sum::merge`] packs that and the old tile into the new one. Both
//! ask for a chunk of the data that comes next for each chunk that they finish.

use bytemuck::{cast, cast_ref};
use fearless_simd::{Bytes, Simd, SimdBase, SimdCombine, SimdInt, SimdMask, u8x16, u8x32, u16x16};

use super::cache::Prefetch;
use super::index::{Chunk, ones};
use super::routes::{self, Network, Route};
use super::tile::{Extent, Tile};

type Vectors<S> = [u16x16<S>; 3];

/// The union of the images of a tile's neighbours. It is empty between tiles.
pub struct Sum([Chunk; 64]);

/// The masks of a merged tile.
#[derive(Clone, Copy)]
pub struct Merged {
    /// The chunks that the merge filled.
    pub filled: u64,
    /// The chunks that it changed.
    pub changed: u64,
}

impl Sum {
    pub const EMPTY: Self = Self([Chunk::EMPTY; 64]);

    /// Adds the chunks `wanted` of the image of `source` along `route`.
    ///
    /// # Safety
    ///
    /// `wanted` is within `route.image(source.partial)`, and `source.packed` holds those chunks.
    #[inline(always)]
    pub unsafe fn add<S: Simd>(
        &mut self,
        simd: S,
        source: Tile,
        route: &Route,
        networks: &[Network; 64],
        wanted: u64,
        mut ahead: Prefetch,
    ) {
        // SAFETY: `from` is a partial chunk, so its rank is less than the number of those.
        let packed =
            |from: u8| unsafe { source.packed.get_unchecked(source.rank(usize::from(from) % 64)) };
        for to in ones(wanted & !route.permuted) {
            ahead.next();
            self.or(simd, to, load(simd, packed(route.sources[to][0])));
        }
        // Hidden from the compiler, which would make three instructions of one multiplication.
        let fold = u16x16::splat(simd, std::hint::black_box(257_u16.wrapping_neg()));
        for to in ones(wanted & route.permuted) {
            ahead.next();
            let [from, network] = route.sources[to];
            self.or(
                simd,
                to,
                permute(simd, packed(from), &networks[usize::from(network) % 64], fold),
            );
        }
    }

    /// Moves the chunks `open`, which are all that were added to, to the front of `packed`.
    #[inline(always)]
    pub fn pack(&mut self, open: u64, packed: &mut [Chunk], mut ahead: Prefetch) {
        for (chunk, packed) in ones(open).zip(packed) {
            ahead.next();
            *packed = std::mem::take(&mut self.0[chunk]);
        }
    }

    #[inline(always)]
    fn or<S: Simd>(&mut self, simd: S, to: usize, [x, y, z]: Vectors<S>) {
        let [a, b, c] = load(simd, &self.0[to]);
        store([a | x, b | y, c | z], &mut self.0[to]);
    }

    /// Packs the union of the sum and `old`, in the chunks `open`, into `new`, leaving out those
    /// that come out full. `open` covers every chunk that was added to.
    #[inline(always)]
    pub fn merge<S: Simd>(
        &mut self,
        simd: S,
        old: Tile,
        open: u64,
        extent: &Extent,
        new: &mut [Chunk],
        mut ahead: Prefetch,
    ) -> Merged {
        let (full, zero) = (load(simd, &extent.full), u16x16::splat(simd, 0));
        let (mut filled, mut changed, mut kept) = (0, 0, 0);
        for chunk in ones(open) {
            ahead.next();
            let stored = old.packed.as_ptr().wrapping_add(old.rank(chunk));
            let before = std::hint::select_unpredictable(
                old.partial >> chunk & 1 == 1,
                stored,
                &Chunk::EMPTY,
            );
            // SAFETY: either the empty chunk, or a partial one, whose rank is within `packed`.
            let before = load(simd, unsafe { &*before });
            let sum = load(simd, &self.0[chunk]);
            let after = [before[0] | sum[0], before[1] | sum[1], before[2] | sum[2]];
            store([zero; 3], &mut self.0[chunk]);
            store(after, &mut new[kept]);
            let is_full = equal(simd, after, full);
            kept += usize::from(!is_full);
            filled |= u64::from(is_full) << chunk;
            changed |= u64::from(!equal(simd, after, before)) << chunk;
        }
        Merged { filled, changed }
    }
}

/// Moves whole blocks, then bytes within blocks, then bits within bytes.
#[inline(always)]
fn permute<S: Simd>(simd: S, chunk: &Chunk, network: &Network, fold: u16x16<S>) -> Vectors<S> {
    let mut image = [u16x16::splat(simd, 0); 3];
    for (pair, [even, odd]) in network.bytes.iter().enumerate() {
        let first = block(simd, chunk, network.blocks[2 * pair]);
        let blocks = first.combine(block(simd, chunk, network.blocks[2 * pair + 1]));
        image[pair] = turn(simd, blocks, even, fold) >> 8 | turn(simd, blocks, odd, fold) & 0xff00;
    }
    image
}

/// Makes 16 bytes, each in the high half of a word. The word starts with the source's even bits in
/// one half and its odd bits in the other. One multiplication shifts both and adds them, and one
/// by `fold`, which is −257, wraps the shifts round into turns.
#[inline(always)]
fn turn<S: Simd>(simd: S, blocks: u8x32<S>, bytes: &routes::Bytes, fold: u16x16<S>) -> u16x16<S> {
    let twice = blocks.swizzle_dyn_within_blocks(u8x32::load_array_ref(simd, &bytes.sources));
    multiply_halves(simd, u16x16::from_bytes(twice) & 0xaa55, vector(simd, &bytes.turns)) * fold
}

/// Multiplies unsigned bytes by signed ones, and adds the two products in each word. The sum
/// must fit a signed word.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn multiply_halves<S: Simd>(simd: S, unsigned: u16x16<S>, signed: u16x16<S>) -> u16x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        use std::arch::x86_64::{__m256i, _mm256_maddubs_epi16};
        fearless_simd::kernel!(
            #[inline(always)]
            fn in_one_instruction(_avx2: Avx2, a: __m256i, b: __m256i) -> __m256i {
                _mm256_maddubs_epi16(a, b)
            }
        );
        return u16x16::load_array(
            simd,
            cast(in_one_instruction(avx2, cast(unsigned.to_array()), cast(signed.to_array()))),
        );
    }
    let high = |words: u16x16<S>| (words.cast_signed() >> 8).cast_unsigned();
    (unsigned & 0xff) * high(signed << 8) + (unsigned >> 8) * high(signed)
}

#[inline(always)]
fn block<S: Simd>(simd: S, chunk: &Chunk, offset: u8) -> u8x16<S> {
    // SAFETY: a network's offsets are those of the six 16-byte blocks of a chunk.
    u8x16::load_array_ref(simd, unsafe {
        &*std::ptr::from_ref(chunk).byte_add(offset.into()).cast()
    })
}

#[inline(always)]
fn vector<S: Simd>(simd: S, bytes: &[u8; 32]) -> u16x16<S> {
    u16x16::from_bytes(u8x32::load_array_ref(simd, bytes))
}

#[inline(always)]
fn load<S: Simd>(simd: S, chunk: &Chunk) -> Vectors<S> {
    let [x, y, z]: &[[u8; 32]; 3] = cast_ref(chunk);
    [vector(simd, x), vector(simd, y), vector(simd, z)]
}

#[inline(always)]
fn store<S: Simd>([x, y, z]: Vectors<S>, chunk: &mut Chunk) {
    *chunk = cast([x.to_array(), y.to_array(), z.to_array()]);
}

#[inline(always)]
fn equal<S: Simd>(simd: S, [a, b, c]: Vectors<S>, [x, y, z]: Vectors<S>) -> bool {
    ((a ^ x) | (b ^ y) | (c ^ z)).simd_eq(u16x16::splat(simd, 0)).all_true()
}
