//! What the edges of a batch read: the tiles of the last ball, and the batch's own hubs.

use std::ops::Range;

use super::batch::Edge;
use super::cache::{Prefetch, prefetch};
use super::index::Chunk;
use super::state::State;

/// The state of an edge's source is asked for so many edges before it is read.
const EDGES_AHEAD: usize = 48;

pub struct Sources<'a> {
    pub edges: &'a [Edge],
    /// The state of each tile, and where the chunks of their pool start.
    pub tiles: &'a [State],
    pub pool: *const Chunk,
    /// The state of each hub, in which all chunks count as changed, and where their chunks start.
    /// Each hub has room for a whole tile.
    pub hubs: &'a mut [State],
    pub hub_chunks: *mut Chunk,
}

impl Sources<'_> {
    /// The state of the source of an edge, and where its partial chunks are.
    #[inline(always)]
    pub fn of(&self, edge: Edge) -> (&State, *const Chunk) {
        let (states, number) = edge.choose(self.tiles, self.hubs);
        let (chunks, _) = edge.choose(self.pool, self.hub_chunks.cast_const());
        let state = &states[number];
        (state, chunks.wrapping_add(state.start()))
    }

    /// Whether the source of any of these edges has changed.
    #[inline(always)]
    pub fn have_news(&self, edges: Range<usize>) -> bool {
        let mut changed = 0;
        for &edge in &self.edges[edges] {
            changed |= self.of(edge).0.changed;
        }
        changed != 0
    }

    /// Asks the cache for the state that an edge some way after the one with this `index` reads.
    #[inline(always)]
    pub fn prefetch_state(&self, index: usize) {
        if let Some(later) = self.edges.get(index + EDGES_AHEAD) {
            prefetch(self.tiles.as_ptr().wrapping_add(later.tile_or_first()));
        }
    }

    /// The same for the first partial chunk of a nearer edge, whose state has come by now.
    #[inline(always)]
    pub fn prefetch_chunk(&self, index: usize) {
        if let Some(later) = self.edges.get(index + EDGES_AHEAD / 2) {
            Prefetch::from(self.pool.wrapping_add(self.tiles[later.tile_or_first()].start()))
                .next();
        }
    }

    /// Gives a hub these masks. Returns where its partial chunks are to be written.
    #[inline(always)]
    pub fn set_hub(&mut self, hub: usize, full: u64, partial: u64, room: usize) -> *mut Chunk {
        self.hubs[hub] = State::new(full, partial, full | partial, hub * room, 0);
        self.hub_chunks.wrapping_add(hub * room)
    }
}
