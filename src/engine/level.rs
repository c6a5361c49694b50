//! One level of the search, for one batch of tiles.
//!
//! The next ball is the old one and the images of the chunks that changed last. Each tile pulls
//! those from its neighbours, so no two threads write to one place. [`Steps`] settles the masks, and
//! this file takes the steps that it lists.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::slice;

use super::batch::{Batch, Source, Target};
use super::cache::{Prefetch, finish_streaming};
use super::index::Chunk;
use super::kernel::{Lanes, with_lanes};
use super::pool::page_of;
use super::routes::ROUTES;
use super::sources::Sources;
use super::state::{State, Totals};
use super::steps::{Action, Step, Steps};
use super::tile::Tile;
use super::work::{Job, Level, Worker};
use super::writing::Merge;
use crate::error::Result;

/// How many steps are listed before they are taken.
const STEPS: usize = 256;
/// The chunks of a step are asked for so many steps before they are read.
const STEPS_AHEAD: usize = 2;

/// The pages that a batch of these `tiles` reads: its own and, if it has news, those of its
/// neighbours whose partial chunks have changed.
pub fn reads(states: &[State], tiles: Range<usize>, batch: &Batch, has_news: bool) -> Vec<u32> {
    let own = states[tiles].iter().filter(|state| state.partial != 0);
    let edges = if has_news { &batch.edges[..] } else { &[] };
    let others = edges.iter().filter_map(|edge| match edge.source() {
        Source::Tile(tile) => Some(&states[tile]).filter(|it| it.partial & it.changed != 0),
        Source::Hub(_) => None,
    });
    let mut pages = Vec::new();
    // Most pages come up again at once, and are then found here.
    let mut recent = [u32::MAX; 256];
    for page in own.chain(others).map(|state| page_of(state.start())) {
        if std::mem::replace(&mut recent[page as usize % 256], page) != page {
            pages.push(page);
        }
    }
    pages.sort_unstable();
    pages.dedup();
    pages.shrink_to_fit();
    pages
}

impl Level<'_> {
    /// Grows the tiles of a batch.
    ///
    /// # Safety
    ///
    /// - The pages that [`reads`] lists are in memory until this call has returned.
    /// - The worker's writers are used with no other pool.
    /// - `streams` is as it was when those chunks were written, for it pads them.
    pub unsafe fn grow(&self, job: &mut Job, worker: &mut Worker) -> Result<Totals> {
        if !self.blocks.is_empty() {
            // SAFETY: it has the same conditions.
            return unsafe { self.grow_blocks(job, worker) };
        }
        let extent = self.tiling.extent;
        let mut hubs = std::mem::take(&mut worker.hubs);
        hubs.resize(hubs.len().max(job.batch.hubs), State::default());
        worker.hub_chunks.resize(hubs.len() * extent.len(), Chunk::EMPTY);
        let sources = Sources {
            edges: &job.batch.edges,
            tiles: self.states,
            pages: self.pool.addresses(),
            hubs: &mut hubs,
            hub_page: [worker.hub_chunks.as_mut_ptr().into()],
        };
        let vectors = self.tiling.switches.vectors;
        // SAFETY: they have the same conditions, and `hub_chunks` has room for every hub.
        let totals = unsafe {
            if extent.len() == 1 {
                with_lanes!(vectors, lanes => self.grow_chunks(lanes, sources, job, worker))
            } else {
                with_lanes!(vectors, lanes => self.grow_tiles(lanes, sources, job, worker))
            }
        };
        finish_streaming();
        worker.hubs = hubs;
        totals
    }

    /// Grows the tiles of the batch, where each is a single chunk. Masks then save nothing, so it
    /// lists no steps, and takes the images of all the neighbours that have changed.
    ///
    /// # Safety
    ///
    /// As for [`grow`](Self::grow). Only `sources` has the worker's hubs.
    #[inline(always)]
    unsafe fn grow_chunks<L: Lanes>(
        &self,
        lanes: L,
        mut sources: Sources,
        job: &mut Job,
        worker: &mut Worker,
    ) -> Result<Totals> {
        let extent = self.tiling.extent;
        let (routes, chunk) = (&ROUTES[..], extent.chunks.trailing_zeros() as usize);
        let mut lists = job.batch.lists();
        let mut tile = 0;
        while tile < job.next.len() {
            let (target, edges) = lists.next().expect("each tile has a list");
            let old = self.states[job.first + tile];
            let is_wanted = matches!(target, Target::Hub(_)) || old.full == 0;
            let has_news = is_wanted && job.has_news && sources.have_news(edges.clone());
            let mut news = lanes.zero();
            for index in if has_news { edges } else { 0..0 } {
                sources.prefetch_state(index);
                sources.prefetch_chunk(index);
                let edge = sources.edges[index];
                let source = sources.state(edge);
                let packed = sources.chunks(edge, source);
                let unstored = select_unpredictable(source.full != 0, &extent.full, &Chunk::EMPTY);
                let orders =
                    select_unpredictable(source.partial & source.changed != 0, packed, unstored);
                let shuffle = routes[usize::from(edge.route)].origins[chunk].shuffle;
                // SAFETY: a changed chunk is on a page that the batch reads, or in a hub that has been written.
                news = lanes.or(news, lanes.shuffle(unsafe { &*orders }, shuffle));
            }
            match target {
                Target::Hub(hub) => {
                    let partial = if has_news { extent.chunks } else { 0 };
                    // SAFETY: the hub is this thread's, and its last user has been served.
                    lanes.store(news, unsafe { &mut *sources.set_hub(hub.into(), 0, partial, 1) });
                }
                Target::Tile { readership } => {
                    job.next[tile] = old;
                    job.next[tile].changed = 0;
                    if has_news || old.partial != 0 {
                        worker.sum.or(lanes, chunk, news);
                        // SAFETY: the batch reads the pages of its own tiles.
                        let old = unsafe { old.tile(self.pool) };
                        let merge = Merge { tile, readership, old, open: extent.chunks };
                        // SAFETY: the worker's writers are this pool's.
                        unsafe {
                            self.merge(lanes, merge, old.packed().as_ptr().into(), job, worker)?
                        };
                    }
                    tile += 1;
                }
            }
        }
        Ok(Totals::of(job.next))
    }

    /// Grows the tiles of the batch, some steps at a time.
    ///
    /// # Safety
    ///
    /// As for [`grow`](Self::grow). Only `sources` has the worker's hubs.
    #[inline(always)]
    unsafe fn grow_tiles<L: Lanes>(
        &self,
        lanes: L,
        sources: Sources,
        job: &mut Job,
        worker: &mut Worker,
    ) -> Result<Totals> {
        let list = Vec::with_capacity(2 * STEPS);
        let steps = &mut Steps { extent: self.tiling.extent, routes: &ROUTES, sources, list };
        let mut lists = job.batch.lists();
        let mut tile = 0;
        while tile < job.next.len() {
            while tile < job.next.len() && steps.list.len() < STEPS {
                let (target, edges) = lists.next().expect("each tile has a list");
                let edges = if job.has_news { edges } else { 0..0 };
                match target {
                    Target::Hub(hub) => steps.hub(hub.into(), edges),
                    Target::Tile { readership } => {
                        let old = self.states[job.first + tile];
                        job.next[tile] = steps.tile(tile as u16, readership, old, edges);
                        tile += 1;
                    }
                }
            }
            for (index, step) in steps.list.iter().enumerate() {
                let ahead = steps.list.get(index + STEPS_AHEAD).unwrap_or(step).packed.into();
                // SAFETY: the steps are taken in the order in which they were listed.
                unsafe { self.take(lanes, step, steps, ahead, job, worker)? };
            }
            steps.list.clear();
        }
        Ok(Totals::of(job.next))
    }

    /// # Safety
    ///
    /// As for [`grow`](Self::grow). `steps` listed this step, and all before it have been taken.
    #[inline(always)]
    unsafe fn take<L: Lanes>(
        &self,
        lanes: L,
        step: &Step,
        steps: &Steps,
        ahead: Prefetch,
        job: &mut Job,
        worker: &mut Worker,
    ) -> Result<()> {
        let len = step.partial.count_ones() as usize;
        debug_assert!(len <= self.tiling.extent.len());
        // SAFETY: these are chunks of the last ball, or of a hub that an earlier step has packed.
        // Nothing writes to either before this step is over.
        let source =
            || Tile::new(0, step.partial, unsafe { slice::from_raw_parts(step.packed, len) });
        match step.action {
            Action::Add { route } => {
                let route = &steps.routes[usize::from(route)];
                // SAFETY: the chunks of such a step lie within the image of its partial ones.
                unsafe { worker.sum.add(lanes, source(), route, step.chunks, ahead) };
            }
            Action::Pack => {
                // SAFETY: the hub is this thread's, and its last user has been served.
                let hub = unsafe { slice::from_raw_parts_mut(step.packed.cast_mut(), len) };
                worker.sum.pack(lanes, step.chunks, hub, ahead);
            }
            Action::Merge { tile, readership } => {
                let merge =
                    Merge { tile: tile.into(), readership, old: source(), open: step.chunks };
                // SAFETY: the worker's writers are this pool's.
                unsafe { self.merge(lanes, merge, ahead, job, worker)? };
            }
            Action::Copy { tile, readership } => {
                // SAFETY: the worker's writers are this pool's.
                unsafe { self.copy(lanes, tile.into(), readership, source(), job, worker)? };
            }
        }
        Ok(())
    }
}
