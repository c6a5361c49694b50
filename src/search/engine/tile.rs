//! A set of the orders in one tile. Chunks that are empty or full take no space.

use std::sync::LazyLock;

use super::index::{Address, Chunk, LOW, ones};

/// The part of a tile that so many labels use.
pub struct Extent {
    /// The chunks that exist.
    pub chunks: u64,
    /// A full chunk.
    pub full: Chunk,
}

impl Extent {
    pub fn of(labels: usize) -> &'static Self {
        static EXTENTS: [LazyLock<Extent>; LOW + 1] = {
            macro_rules! each { ($($labels:literal)*) => { [$(LazyLock::new(|| Extent::new($labels))),*] } }
            each!(0 1 2 3 4 5 6 7 8)
        };
        &EXTENTS[labels.min(LOW)]
    }

    fn new(labels: usize) -> Self {
        let stands_still = |label: usize, place: usize| label < labels || place == label;
        let exists = |chunk: &usize| {
            chunk / 8 != chunk % 8 && stands_still(7, chunk / 8) && stands_still(6, chunk % 8)
        };
        Self {
            chunks: (0..64).filter(exists).map(|chunk| 1 << chunk).sum(),
            full: Chunk::of(|order| {
                order.iter().enumerate().all(|(place, &label)| stands_still(label.into(), place))
            }),
        }
    }

    /// How many of its chunks come before `chunk`.
    #[inline]
    pub fn rank(&self, chunk: usize) -> usize {
        (self.chunks & ((1 << chunk) - 1)).count_ones() as usize
    }

    /// How many chunks a tile has room for.
    pub fn len(&self) -> usize {
        self.chunks.count_ones() as usize
    }
}

/// A borrowed set of orders.
#[derive(Clone, Copy, Default)]
pub struct Tile<'a> {
    /// The chunks that hold all their orders.
    pub full: u64,
    /// The chunks that hold some of them.
    pub partial: u64,
    /// The partial chunks, in order, with no gaps.
    pub packed: &'a [Chunk],
}

impl<'a> Tile<'a> {
    /// Where a partial chunk is in `packed`.
    #[inline(always)]
    pub fn rank(&self, chunk: usize) -> usize {
        (self.partial & ((1 << chunk) - 1)).count_ones() as usize
    }

    #[inline(always)]
    pub fn chunk(&self, chunk: usize, extent: &'a Extent) -> &'a Chunk {
        if self.partial >> chunk & 1 == 1 {
            &self.packed[self.rank(chunk)]
        } else if self.full >> chunk & 1 == 1 {
            &extent.full
        } else {
            &Chunk::EMPTY
        }
    }

    #[inline]
    pub fn contains(&self, address: Address, extent: &'a Extent) -> bool {
        self.chunk(address.chunk, extent).contains(address.bit)
    }

    /// How many orders there are.
    #[inline(always)]
    pub fn count(&self, extent: &Extent) -> u32 {
        let mut count = self.full.count_ones() * extent.full.count();
        for chunk in self.packed {
            count += chunk.count();
        }
        count
    }

    /// How many of them are in `other` too.
    #[inline(always)]
    pub fn count_in(&self, other: Tile, extent: &Extent) -> u16 {
        if other.full == extent.chunks {
            return self.count(extent) as u16;
        }
        let mut count = 0;
        for chunk in ones((self.full | self.partial) & (other.full | other.partial)) {
            count +=
                self.chunk(chunk, extent).zip(other.chunk(chunk, extent), |a, b| a & b).count();
        }
        count as u16
    }
}
