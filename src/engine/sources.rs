//! What the edges of a batch read: the tiles of the last ball, and the batch's own hubs.

use std::ops::Range;
use std::sync::atomic::AtomicPtr;

use super::batch::Edge;
use super::cache::{Prefetch, prefetch};
use super::index::Chunk;
use super::pool::address;
use super::state::State;

/// The state of an edge's source is asked for so many edges before it is read.
const EDGES_AHEAD: usize = 48;

pub struct Sources<'a> {
    pub edges: &'a [Edge],
    /// The state of each tile, and the address of each page.
    pub tiles: &'a [State],
    pub pages: &'a [AtomicPtr<Chunk>],
    /// The state of each hub, in which all chunks count as changed, and the address of their
    /// chunks, which are like one page. Each hub has room for a whole tile.
    pub hubs: &'a mut [State],
    pub hub_page: [AtomicPtr<Chunk>; 1],
}

impl Sources<'_> {
    /// The state of the source of an edge.
    #[inline(always)]
    pub fn state(&self, edge: Edge) -> &State {
        let (states, number) = edge.choose(self.tiles, self.hubs);
        &states[number]
    }

    /// Where the partial chunks are, of the source that has this `state`.
    #[inline(always)]
    pub fn chunks(&self, edge: Edge, state: &State) -> *const Chunk {
        address(edge.choose(self.pages, &self.hub_page).0, state.start())
    }

    /// Whether the source of any of these edges has changed.
    #[inline(always)]
    pub fn have_news(&self, edges: Range<usize>) -> bool {
        let mut changed = 0;
        for &edge in &self.edges[edges] {
            changed |= self.state(edge).changed;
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
            Prefetch::from(address(self.pages, self.tiles[later.tile_or_first()].start())).next();
        }
    }

    /// Gives a hub these masks. Returns where its partial chunks are to be written.
    #[inline(always)]
    pub fn set_hub(&mut self, hub: usize, full: u64, partial: u64, room: usize) -> *mut Chunk {
        self.hubs[hub] = State::new(full, partial, full | partial, hub * room, 0);
        self.hub_page[0].get_mut().wrapping_add(hub * room)
    }
}
