//! The first half of growing a tile: what its masks settle, and the steps that are left.
//!
//! The image of a full chunk is full, a full chunk needs nothing more, and a chunk that the last
//! level left alone has nothing new to tell. So masks do much of the work. They are settled some way
//! ahead, which leaves a list of steps, each of which can fetch the data of the next.

use std::ops::Range;

use super::index::Chunk;
use super::pool::address;
use super::routes::Route;
use super::sources::Sources;
use super::state::State;
use super::tile::{Extent, Masks};

/// A piece of work on the partial chunks of one tile or hub.
#[derive(Clone, Copy)]
pub struct Step {
    /// Those chunks. A hub's are written by an earlier step, so a reference cannot be taken yet.
    pub packed: *const Chunk,
    /// Which they are.
    pub partial: u64,
    /// The chunks of the sum that the step works on.
    pub chunks: u64,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub enum Action {
    /// Adds their image to the sum. `chunks` lies within the image of `partial`.
    Add { route: u8 },
    /// Fills them, which are a hub's, from the sum.
    Pack,
    /// Makes the next state of this tile of the batch from them and the sum.
    Merge { tile: u16, readership: u8 },
    /// Copies them, which have no news, since their page is to be given back.
    Copy { tile: u16, readership: u8 },
}

/// Lists the steps for the tiles and hubs of one batch.
pub struct Steps<'a> {
    pub extent: &'a Extent,
    pub routes: &'a [Route],
    pub sources: Sources<'a>,
    pub list: Vec<Step>,
}

impl Steps<'_> {
    /// Lists the steps that make a hub of the news along `edges`.
    #[inline(always)]
    pub fn hub(&mut self, hub: usize, edges: Range<usize>) {
        let Masks { full, partial } = self.gather(0, edges);
        let packed = self.sources.set_hub(hub, full, partial, self.extent.len());
        if partial != 0 {
            self.list.push(Step { packed, partial, chunks: partial, action: Action::Pack });
        }
    }

    /// Lists the steps that grow a tile of the batch. Returns its state as far as the masks show it.
    /// If there are no steps, that is its next state.
    #[inline(always)]
    pub fn tile(&mut self, tile: u16, readership: u8, old: State, edges: Range<usize>) -> State {
        let mut next = old;
        next.changed = 0;
        if old.full == self.extent.chunks {
            return next;
        }
        let news = self.gather(old.full, edges);
        next.full = news.full;
        next.changed = news.full & !old.full;
        let chunks = (news.partial | old.partial) & !news.full;
        let action = match news.partial | next.changed {
            0 if old.partial == 0 => return next,
            0 => Action::Copy { tile, readership },
            _ => Action::Merge { tile, readership },
        };
        let packed = address(self.sources.pages, old.start());
        self.list.push(Step { packed, partial: old.partial, chunks, action });
        next
    }

    /// Lists a step for each edge that has news for a chunk that will not be full anyway. Returns
    /// the chunks that are `full` or become so, and the others that the steps add to.
    #[inline(always)]
    fn gather(&mut self, mut full: u64, edges: Range<usize>) -> Masks {
        let first_step = self.list.len();
        let mut open = 0;
        for index in edges {
            self.sources.prefetch_state(index);
            let edge = self.sources.edges[index];
            let source = self.sources.state(edge);
            if source.changed == 0 {
                continue;
            }
            let route = &self.routes[usize::from(edge.route)];
            let chunks = route.image(source.partial & source.changed);
            full |= route.image(source.full);
            open |= chunks;
            if chunks & !full != 0 {
                let packed = self.sources.chunks(edge, source);
                let action = Action::Add { route: edge.route };
                self.list.push(Step { packed, partial: source.partial, chunks, action });
            }
        }
        for step in &mut self.list[first_step..] {
            step.chunks &= !full;
        }
        Masks { full, partial: open & !full }
    }
}
