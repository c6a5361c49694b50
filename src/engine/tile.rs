//! A set of the orders in one tile. Chunks that are empty or full take no space.

use std::sync::OnceLock;

use super::index::{Address, Chunk, LOW, ones};

/// The most chunks that a tile has.
pub const CHUNKS: usize = 56;
/// How many tiles are worth another thread's while, in a pass that does little to each.
pub const GRAIN: usize = 256;

/// The part of a tile that so many labels use.
pub struct Extent {
    /// The chunks that exist.
    pub chunks: u64,
    /// A full chunk.
    pub full: Chunk,
    /// How many orders a full chunk has.
    pub orders_per_chunk: u32,
}

impl Extent {
    pub fn of(labels: usize) -> &'static Self {
        static EXTENTS: [OnceLock<Extent>; LOW + 1] = [const { OnceLock::new() }; LOW + 1];
        EXTENTS[labels.min(LOW)].get_or_init(|| Self::new(labels))
    }

    fn new(labels: usize) -> Self {
        let stands_still = |label: usize, place: usize| label < labels || place == label;
        let exists = |chunk: &usize| {
            chunk / 8 != chunk % 8 && stands_still(7, chunk / 8) && stands_still(6, chunk % 8)
        };
        let full = Chunk::of(|order| {
            order.iter().enumerate().all(|(place, &label)| stands_still(label.into(), place))
        });
        let chunks = (0..64).filter(exists).map(|chunk| 1 << chunk).sum();
        Self { chunks, full, orders_per_chunk: full.count() }
    }

    /// How many chunks a tile has room for.
    #[inline]
    pub fn len(&self) -> usize {
        self.chunks.count_ones() as usize
    }

    /// The most room that these `chunks` of a tile take in a page, where they may be padded.
    #[inline]
    pub fn padded(&self, chunks: u64) -> usize {
        (chunks.count_ones().next_multiple_of(2) as usize).min(self.len())
    }

    /// How many of them come before `chunk`.
    #[inline]
    pub fn rank(&self, chunk: usize) -> usize {
        rank(self.chunks, chunk)
    }

    /// How many orders a tile has room for.
    pub fn orders(&self) -> u32 {
        self.chunks.count_ones() * self.orders_per_chunk
    }

    /// The set of all of them.
    pub fn everything(&self) -> Tile<'static> {
        Tile::new(self.chunks, 0, &[])
    }
}

/// How many ones `mask` has below `place`.
#[inline(always)]
pub fn rank(mask: u64, place: usize) -> usize {
    (mask & ((1 << place) - 1)).count_ones() as usize
}

/// A borrowed set of orders.
#[derive(Clone, Copy, Default)]
pub struct Tile<'a> {
    full: u64,
    partial: u64,
    /// Exactly one chunk for each one in `partial`, in order. The kernel relies on the length.
    packed: &'a [Chunk],
}

impl<'a> Tile<'a> {
    #[inline(always)]
    pub fn new(full: u64, partial: u64, packed: &'a [Chunk]) -> Self {
        debug_assert_eq!(full & partial, 0);
        Self { full, partial, packed: &packed[..partial.count_ones() as usize] }
    }

    /// The chunks that hold all their orders.
    #[inline(always)]
    pub fn full(&self) -> u64 {
        self.full
    }

    /// The chunks that hold some of them.
    #[inline(always)]
    pub fn partial(&self) -> u64 {
        self.partial
    }

    /// The partial chunks, in order.
    #[inline(always)]
    pub fn packed(&self) -> &'a [Chunk] {
        self.packed
    }

    #[inline(always)]
    pub fn chunk(&self, chunk: usize, extent: &'a Extent) -> &'a Chunk {
        if self.partial >> chunk & 1 == 1 {
            &self.packed[rank(self.partial, chunk)]
        } else if self.full >> chunk & 1 == 1 {
            &extent.full
        } else {
            &Chunk::EMPTY
        }
    }

    #[inline(always)]
    pub fn contains(&self, address: Address, extent: &'a Extent) -> bool {
        self.chunk(address.chunk, extent).contains(address.bit)
    }

    /// How many orders it has.
    #[inline(always)]
    pub fn count(&self, extent: &Extent) -> u32 {
        let mut count = self.full.count_ones() * extent.orders_per_chunk;
        for chunk in self.packed {
            count += chunk.count();
        }
        count
    }

    /// How many of its orders are in `other` too.
    #[inline(always)]
    pub fn count_in(&self, other: Tile, extent: &Extent) -> u16 {
        let both_full = self.full & other.full;
        let mut count = both_full.count_ones() * extent.orders_per_chunk;
        for chunk in ones((self.full | self.partial) & (other.full | other.partial) & !both_full) {
            count += (*self.chunk(chunk, extent) & *other.chunk(chunk, extent)).count();
        }
        count as u16
    }

    /// Each chunk that has orders which `other` lacks, with those orders.
    #[inline]
    pub fn minus(self, other: Self, extent: &'a Extent) -> impl Iterator<Item = (usize, Chunk)> {
        ones((self.full | self.partial) & !other.full).filter_map(move |chunk| {
            let orders = self.chunk(chunk, extent).without(other.chunk(chunk, extent));
            (orders != Chunk::EMPTY).then_some((chunk, orders))
        })
    }
}

/// The masks of a tile whose partial chunks are being appended to a list.
#[derive(Clone, Copy, Default)]
pub struct Masks {
    pub full: u64,
    pub partial: u64,
}

impl Masks {
    /// Takes in a chunk, which comes after all those so far.
    #[inline(always)]
    pub fn push(&mut self, chunk: usize, orders: Chunk, extent: &Extent, packed: &mut Vec<Chunk>) {
        debug_assert_eq!((self.full | self.partial) >> chunk, 0);
        if orders == extent.full {
            self.full |= 1 << chunk;
        } else if orders != Chunk::EMPTY {
            self.partial |= 1 << chunk;
            packed.push(orders);
        }
    }

    /// The tile, given a list that starts with its partial chunks.
    #[inline(always)]
    pub fn with<'a>(&self, packed: &'a [Chunk]) -> Tile<'a> {
        Tile::new(self.full, self.partial, packed)
    }
}
