//! The lists of neighbours of the tiles that one thread grows in one go.

/// How many tiles make one task for a thread.
pub const BATCH: usize = 64;

/// A neighbour of a tile.
#[derive(Clone, Copy)]
pub struct Edge {
    /// One of this rank's tiles or, past their end, a ghost of another rank's.
    pub tile: u32,
    /// The number of the swap that brings the neighbour's orders here.
    pub route: u8,
}

/// The edges of up to [`BATCH`] tiles.
pub struct Batch {
    /// Where each tile's edges start, and where the last one's end.
    pub starts: Vec<u32>,
    pub edges: Vec<Edge>,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn edges_of(&self, tile: usize) -> &[Edge] {
        &self.edges[self.starts[tile] as usize..self.starts[tile + 1] as usize]
    }
}
