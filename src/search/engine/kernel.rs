//! The vector code, written once for every instruction set.
//!
//! A tile grows in two steps: [`Sum::add`] ORs the image of each neighbour into a buffer that stays
//! in the first-level cache, and [`Sum::merge`] packs that and the old tile into the new one. Both
//! ask for a chunk of the data that comes next for each chunk that they finish.

use bytemuck::{cast_mut, cast_ref};
use fearless_simd::{Bytes, Simd, SimdBase, SimdCombine, SimdMask, u8x16, u8x32, u16x16};

use super::index::{Chunk, ones};
use super::routes::{Network, Route};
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
        let factors = std::hint::black_box([17, 5, 3]);
        let factors = [
            u16x16::splat(simd, factors[0]),
            u16x16::splat(simd, factors[1]),
            u16x16::splat(simd, factors[2]),
        ];
        for to in ones(wanted & route.permuted) {
            ahead.next();
            let [from, network] = route.sources[to];
            self.or(
                simd,
                to,
                permute(simd, packed(from), &networks[usize::from(network) % 64], factors),
            );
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
fn permute<S: Simd>(simd: S, chunk: &Chunk, network: &Network, factors: Vectors<S>) -> Vectors<S> {
    let mut image = [u16x16::splat(simd, 0); 3];
    for (pair, [bytes, masks @ ..]) in network.stages.iter().enumerate() {
        let blocks = block(simd, chunk, network.blocks[2 * pair]).combine(block(
            simd,
            chunk,
            network.blocks[2 * pair + 1],
        ));
        let mut x = u16x16::from_bytes(
            blocks.swizzle_dyn_within_blocks(u8x32::load_array_ref(simd, bytes)),
        );
        for (stage, distance) in [4, 2, 1].into_iter().enumerate() {
            // The factor is 1 + 2^distance, which copies each difference to its partner's place.
            let differences = (x ^ (x >> distance)) & vector(simd, &masks[stage]);
            x ^= differences * factors[stage];
        }
        image[pair] = x;
    }
    image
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
fn store<S: Simd>(vectors: Vectors<S>, chunk: &mut Chunk) {
    let parts: &mut [[u16; 16]; 3] = cast_mut(chunk);
    for (vector, part) in vectors.into_iter().zip(parts) {
        vector.store_array(part);
    }
}

#[inline(always)]
fn equal<S: Simd>(simd: S, [a, b, c]: Vectors<S>, [x, y, z]: Vectors<S>) -> bool {
    ((a ^ x) | (b ^ y) | (c ^ z)).simd_eq(u16x16::splat(simd, 0)).all_true()
}

/// Chunks that will be needed soon. They are only ever hinted at, so the end need not be known.
#[derive(Clone, Copy)]
pub struct Prefetch(*const Chunk);

impl Prefetch {
    #[inline(always)]
    pub fn of(chunks: &[Chunk]) -> Self {
        Self(chunks.as_ptr())
    }

    #[inline(always)]
    fn next(&mut self) {
        #[cfg(target_arch = "x86_64")]
        for offset in [0, 48] {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: every x86-64 has the instruction, and it cannot fault on any address.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(self.0.wrapping_byte_add(offset).cast()) };
        }
        self.0 = self.0.wrapping_add(1);
    }
}
