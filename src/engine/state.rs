//! What a search knows of its tiles, apart from the bits of their partial chunks.

use std::ops::AddAssign;

use bytemuck::{Pod, Zeroable};

use super::pool::Pool;
use super::tile::Tile;

/// One tile of a ball. The default is an empty one.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct State {
    pub full: u64,
    pub partial: u64,
    /// The chunks that the last level changed.
    pub changed: u64,
    /// Two numbers in one word, so that a state is half a cache line.
    start_and_count: u64,
}

impl State {
    #[inline(always)]
    pub fn new(full: u64, partial: u64, changed: u64, start: usize, count: u16) -> Self {
        Self { full, partial, changed, start_and_count: (start as u64) << 16 | u64::from(count) }
    }

    /// The place in the pool of its first partial chunk.
    #[inline(always)]
    pub fn start(&self) -> usize {
        (self.start_and_count >> 16) as usize
    }

    /// How many of the counted vertices it has.
    #[inline(always)]
    pub fn count(&self) -> u16 {
        self.start_and_count as u16
    }

    /// # Safety
    ///
    /// Its chunks were written to this pool, and their page is in memory while the result lives.
    #[inline(always)]
    pub unsafe fn tile<'a>(&self, pool: &'a Pool) -> Tile<'a> {
        // SAFETY: a state's place and mask are those of chunks that a writer has kept.
        let packed = unsafe { pool.read(self.start(), self.partial.count_ones() as usize) };
        Tile::new(self.full, self.partial, packed)
    }
}

/// Sums over tiles.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Totals {
    /// Tiles that the last level changed.
    pub changed: u64,
    /// Full chunks.
    pub full: u64,
    /// Partial chunks.
    pub partial: u64,
    /// Counted vertices.
    pub count: u64,
}

impl Totals {
    #[inline(always)]
    pub fn of(states: &[State]) -> Self {
        let mut totals = Self::default();
        for state in states {
            totals.changed += u64::from(state.changed != 0);
            totals.full += u64::from(state.full.count_ones());
            totals.partial += u64::from(state.partial.count_ones());
            totals.count += u64::from(state.count());
        }
        totals
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.changed += other.changed;
        self.full += other.full;
        self.partial += other.partial;
        self.count += other.count;
    }
}
