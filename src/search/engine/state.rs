//! What a search knows of its tiles, apart from the bits of their partial chunks.

use super::store::Store;
use super::tile::Tile;

/// One tile of a ball.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct State {
    pub full: u64,
    pub partial: u64,
    /// The chunks that the last level changed.
    pub changed: u64,
    /// The last level that changed any.
    pub level: u32,
    /// How many of the counted vertices it has.
    pub count: u16,
    /// Which of its two slots holds the partial chunks.
    pub side: bool,
}

impl State {
    #[inline(always)]
    pub fn tile<'a>(&self, tile: usize, store: &'a Store) -> Tile<'a> {
        Tile {
            full: self.full,
            partial: self.partial,
            packed: store.read(tile, self.side, self.partial.count_ones() as usize),
        }
    }
}

/// Sums over tiles.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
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
            totals.count += u64::from(state.count);
        }
        totals
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            changed: self.changed + other.changed,
            full: self.full + other.full,
            partial: self.partial + other.partial,
            count: self.count + other.count,
        }
    }
}
