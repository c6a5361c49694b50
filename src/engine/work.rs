//! What the work on one level has to hand: shared, for each thread, and for each batch.

use super::batch::{Batch, READERSHIPS};
use super::index::{Block, Chunk};
use super::kernel::Sum;
use super::piece::Piece;
use super::pool::{Pool, Writer};
use super::region::Region;
use super::state::State;
use super::tile::CHUNKS;
use super::tiling::Tiling;

/// What every thread reads during a level.
pub struct Level<'a> {
    pub tiling: &'a Tiling,
    /// The ball as the last level left it, and the pool of its partial chunks.
    pub states: &'a [State],
    pub pool: &'a Pool,
    /// The same ball as a block for each tile, if it keeps those.
    pub blocks: &'a [Block],
    /// The vertices that are counted, unless all are.
    pub counted: Option<&'a Region>,
    /// How many chunks of new counted vertices each batch notes.
    pub sample: usize,
    /// Whether new chunks are written past the caches.
    pub streams: bool,
}

/// What one thread needs to grow batches.
pub struct Worker {
    pub sum: Sum,
    /// Where a tile is put together before it is streamed.
    pub buffer: [Chunk; CHUNKS],
    pub hubs: Vec<State>,
    pub hub_chunks: Vec<Chunk>,
    /// One for each readership.
    pub writers: [Writer; READERSHIPS],
}

/// One batch in one level.
pub struct Job<'a> {
    pub batch: &'a Batch,
    /// The batch's first tile.
    pub first: usize,
    /// Where its tiles' next states go, and their next blocks.
    pub next: &'a mut [State],
    pub next_blocks: &'a mut [Block],
    /// Whether any tile that it reads has changed.
    pub has_news: bool,
    /// The first chunks of new counted vertices.
    pub sample: Vec<Piece>,
}

impl Worker {
    pub fn new() -> Self {
        Self {
            sum: Sum::new(),
            buffer: [Chunk::EMPTY; CHUNKS],
            hubs: Vec::new(),
            hub_chunks: Vec::new(),
            writers: Default::default(),
        }
    }
}
