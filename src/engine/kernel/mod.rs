//! The inner loops, written once for every instruction set.
//!
//! A tile grows like this, in a buffer that stays in the first-level cache:
//!
//! ```text
//! for each neighbour:                                    Sum::add
//!     for each wanted chunk:
//!         sum[chunk] |= shuffle(neighbour[origin(chunk)])
//! for each open chunk:                                   Sum::merge
//!     after = old[chunk] | sum[chunk]
//!     append it to the new tile, unless it is full
//! ```
//!
//! [`Lanes`] says how a chunk is held in registers: in three vectors of 256 bits on any processor
//! ([`narrow`]), or in one and a half of 512 bits ([`wide`]). Each loop asks the cache for a chunk
//! of the data that comes next for each chunk that it finishes.

pub mod narrow;
#[cfg(target_arch = "x86_64")]
pub mod wide;

use super::cache::Prefetch;
use super::index::{Chunk, ones};
use super::routes::Route;
use super::tile::{Extent, Tile, rank};

/// The operations on a chunk that the loops are made of.
pub trait Lanes: Copy {
    /// A chunk in registers.
    type Bits: Copy;
    /// A running count of the ones of up to a tile.
    type Tally: Copy;

    fn zero(self) -> Self::Bits;
    fn load(self, chunk: &Chunk) -> Self::Bits;
    fn store(self, bits: Self::Bits, chunk: &mut Chunk);
    fn or(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    fn equal(self, a: Self::Bits, b: Self::Bits) -> bool;
    /// The image of `chunk` under the [`Shuffle`](super::routes::Shuffle) with this number.
    fn shuffle(self, chunk: &Chunk, number: u8) -> Self::Bits;

    fn no_ones(self) -> Self::Tally;
    fn add_ones(self, tally: Self::Tally, bits: Self::Bits) -> Self::Tally;
    fn total(self, tally: Self::Tally) -> u32;

    /// Copies an even number of chunks between slices that start on a cache line, if it can without
    /// fetching the target. No other thread may read that until `cache::finish_streaming` is called.
    fn stream(self, from: &[Chunk], to: &mut [Chunk]);
}

/// Compiles `$body` for each instruction set, and runs it with the best [`Lanes`] of `$vectors`.
macro_rules! with_lanes {
    ($vectors:expr, $lanes:ident => $body:expr) => {
        match $vectors {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512(avx512) => fearless_simd::Simd::vectorize(
                avx512,
                #[inline(always)]
                || {
                    let $lanes = $crate::engine::kernel::wide::Wide::new(avx512);
                    $body
                },
            ),
            vectors => fearless_simd::dispatch!(vectors, simd => {
                let $lanes = $crate::engine::kernel::narrow::Narrow::new(simd);
                $body
            }),
        }
    };
}
pub(super) use with_lanes;

/// A chunk that starts on a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned(Chunk);

/// The union of the images of a tile's neighbours. It is empty between tiles.
pub struct Sum([Aligned; 64]);

/// What a merge found.
#[derive(Clone, Copy)]
pub struct Merged {
    /// The chunks that it filled.
    pub filled: u64,
    /// The chunks that it changed.
    pub changed: u64,
    /// How many orders the open chunks now have.
    pub orders: u32,
}

impl Sum {
    pub fn new() -> Self {
        Self([Aligned(Chunk::EMPTY); 64])
    }

    /// Adds the chunks `wanted` of the image of `source` along `route`.
    ///
    /// # Safety
    ///
    /// `wanted` lies within `route.image(source.partial())`.
    #[inline(always)]
    pub unsafe fn add<L: Lanes>(
        &mut self,
        lanes: L,
        source: Tile,
        route: &Route,
        wanted: u64,
        mut ahead: Prefetch,
    ) {
        let origin = |to: usize| {
            let from = usize::from(route.origins[to].chunk) % 64;
            debug_assert!(source.partial() >> from & 1 == 1);
            // SAFETY: `from` is a partial chunk, and a tile stores all of those.
            unsafe { source.packed().get_unchecked(rank(source.partial(), from)) }
        };
        for to in ones(wanted & !route.shuffled) {
            ahead.next();
            self.or(lanes, to, lanes.load(origin(to)));
        }
        for to in ones(wanted & route.shuffled) {
            ahead.next();
            self.or(lanes, to, lanes.shuffle(origin(to), route.origins[to].shuffle));
        }
    }

    /// Adds `bits` to one chunk.
    #[inline(always)]
    pub fn or<L: Lanes>(&mut self, lanes: L, chunk: usize, bits: L::Bits) {
        let Aligned(sum) = &mut self.0[chunk];
        lanes.store(lanes.or(lanes.load(sum), bits), sum);
    }

    #[inline(always)]
    fn take<L: Lanes>(&mut self, lanes: L, chunk: usize) -> L::Bits {
        let Aligned(sum) = &mut self.0[chunk];
        let bits = lanes.load(sum);
        lanes.store(lanes.zero(), sum);
        bits
    }

    /// Moves the chunks `open`, which cover all that were added to, to the front of `packed`.
    #[inline(always)]
    pub fn pack<L: Lanes>(
        &mut self,
        lanes: L,
        open: u64,
        packed: &mut [Chunk],
        mut ahead: Prefetch,
    ) {
        for (chunk, packed) in ones(open).zip(packed) {
            ahead.next();
            lanes.store(self.take(lanes, chunk), packed);
        }
    }

    /// Packs the union of the sum and `old`, in the chunks `open`, into `new`, and leaves out those
    /// that come out full. `open` covers all that were added to.
    #[inline(always)]
    pub fn merge<L: Lanes>(
        &mut self,
        lanes: L,
        old: Tile,
        open: u64,
        extent: &Extent,
        new: &mut [Chunk],
        mut ahead: Prefetch,
    ) -> Merged {
        let full = lanes.load(&extent.full);
        let mut merged = Merged { filled: 0, changed: 0, orders: 0 };
        let mut tally = lanes.no_ones();
        let mut kept = 0;
        for chunk in ones(open) {
            ahead.next();
            let is_stored = old.partial() >> chunk & 1 == 1;
            let place = rank(old.partial(), chunk);
            debug_assert!(!is_stored || place < old.packed().len());
            let stored = old.packed().as_ptr().wrapping_add(place);
            let before = std::hint::select_unpredictable(is_stored, stored, &Chunk::EMPTY);
            // SAFETY: this is the empty chunk or a partial one, and a tile stores all of those.
            let before = lanes.load(unsafe { &*before });
            let after = lanes.or(before, self.take(lanes, chunk));

            // A full chunk is written too, and then written over.
            lanes.store(after, &mut new[kept]);
            tally = lanes.add_ones(tally, after);
            let is_full = lanes.equal(after, full);
            kept += usize::from(!is_full);
            merged.filled |= u64::from(is_full) << chunk;
            merged.changed |= u64::from(!lanes.equal(after, before)) << chunk;
        }
        merged.orders = lanes.total(tally);
        merged
    }
}
