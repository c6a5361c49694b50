//! What the engine is given to search.

use super::index::{LOW, MAX_LABELS};
use super::tile::Extent;
use crate::error::{Result, too_large};
use crate::graph::Swap;

/// A move of a [`SwapGraph`].
#[derive(Clone, Copy)]
pub struct Arrow {
    /// The shape that it leads to.
    pub shape: u32,
    /// What it does to the order.
    pub swap: Swap,
    /// The moves from a vertex that share this mark lead to vertices that are all neighbours of
    /// each other. With the vertex itself they make a *clique*.
    pub clique: u16,
    /// The mark that the same clique has at the far end.
    pub clique_there: u16,
}

/// An undirected graph of shapes, whose edges rearrange an order of the labels. Each move must have
/// its reverse, or the distances are wrong. The safety of memory does not rest on that.
pub trait SwapGraph: Sync {
    /// How large it is.
    fn size(&self) -> Size;

    /// Appends the moves from `shape` in the cliques that are `wanted`, one clique after another.
    /// No two lead to the same shape, and none to `shape` itself.
    fn moves(&self, shape: usize, wanted: impl Fn(u16) -> bool, moves: &mut Vec<Arrow>);

    /// For each place of `shape`, a number that says where in the puzzle it is, and is smaller
    /// where fewer moves disturb it. This affects speed alone.
    fn berths(&self, shape: usize) -> [u16; MAX_LABELS];
}

/// The size of a [`SwapGraph`]. The counts saturate.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub labels: usize,
    pub shapes: u128,
    /// The edges between shapes, counted from both ends.
    pub moves: u128,
}

impl Size {
    /// One tile for each way to place the labels from 8 up.
    pub fn tiles_per_shape(&self) -> u128 {
        (LOW as u128 + 1..=self.labels as u128).fold(1, u128::saturating_mul)
    }

    /// The mean number of moves from a shape, rounded up.
    pub fn degree(&self) -> usize {
        self.moves.div_ceil(self.shapes) as usize
    }

    pub fn tiles(&self) -> u128 {
        self.shapes.saturating_mul(self.tiles_per_shape())
    }

    pub fn chunks(&self) -> u128 {
        self.tiles().saturating_mul(Extent::of(self.labels).len() as u128)
    }

    pub fn vertices(&self) -> u128 {
        self.tiles().saturating_mul(Extent::of(self.labels).orders().into())
    }

    /// Refuses a graph whose tiles cannot be numbered. The other methods of the engine take a size
    /// that has passed.
    pub fn check(&self) -> Result<()> {
        if self.labels > MAX_LABELS {
            too_large!("a search is limited to {MAX_LABELS} named wagons, whatever the memory");
        }
        if self.tiles() > i32::MAX as u128 {
            too_large!("the search has too many positions to number, whatever the memory");
        }
        Ok(())
    }
}
