//! One level of the search, for one batch of tiles.
//!
//! The next ball is the old one and the images of its parts that changed last. Each tile pulls
//! those from its neighbours, so no two threads write to one place. Masks do much of the work: the
//! image of a full chunk is full, and a full chunk needs nothing more. The masks are settled some
//! way ahead, which leaves a list of steps, each of which can fetch the data of the next.

use std::cell::RefCell;
use std::slice;

use fearless_simd::{Simd, dispatch};

use super::batch::{Batch, Edge, Target};
use super::cache::{Prefetch, finish_saving, save};
use super::index::Chunk;
use super::kernel::Sum;
use super::region::Region;
use super::routes::TABLES;
use super::state::{State, Totals};
use super::store::Store;
use super::tile::{Extent, Tile};

/// How many steps are planned before they are carried out.
const STEPS: usize = 256;

/// What every thread reads during a level.
pub struct Level<'a> {
    pub number: u32,
    pub extent: &'a Extent,
    pub store: &'a Store,
    pub states: &'a [State],
    pub ghosts: &'a [Tile<'a>],
    pub counted: Option<&'a Region>,
}

/// A piece of work on the partial chunks of one tile or hub.
#[derive(Clone, Copy)]
struct Step {
    /// A hub's chunks are written by an earlier step, so a reference cannot be taken yet.
    packed: *const Chunk,
    partial: u64,
    /// The chunks of the sum that the step works on.
    chunks: u64,
    action: Action,
}

#[derive(Clone, Copy)]
enum Action {
    /// Adds their image to the sum.
    Add { route: u8 },
    /// Fills them, which are a hub's, from the sum.
    Pack,
    /// Makes a tile's next state from them and the sum.
    Merge { tile: u16 },
}

/// A thread's buffers.
struct Scratch {
    sum: Sum,
    buffer: [Chunk; 56],
    steps: Vec<Step>,
    /// The full and the partial chunks of the hub in each slot.
    hubs: Vec<(u64, u64)>,
    hub_chunks: Vec<Chunk>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> =
        const { RefCell::new(Scratch { sum: Sum::EMPTY, buffer: [Chunk::EMPTY; 56], steps: Vec::new(), hubs: Vec::new(), hub_chunks: Vec::new() }) };
}

impl Level<'_> {
    /// Grows the tiles from `first` on, and puts their new states in `next`.
    ///
    /// # Safety
    ///
    /// No other call for the same tiles runs at the same time.
    pub unsafe fn grow(
        &self,
        vectors: fearless_simd::Level,
        first: usize,
        batch: &Batch,
        next: &mut [State],
    ) -> Totals {
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.hubs.resize(batch.hubs, (0, 0));
            let chunks = scratch.hub_chunks.len().max(batch.hubs * self.extent.len());
            scratch.hub_chunks.resize(chunks, Chunk::EMPTY);
            dispatch!(vectors, simd => {
                let mut lists = batch.lists().peekable();
                while lists.peek().is_some() {
                    for (target, edges) in &mut lists {
                        self.plan(first, target, edges, next, scratch);
                        if scratch.steps.len() >= STEPS {
                            break;
                        }
                    }
                    // SAFETY: the caller has these tiles to itself.
                    unsafe { self.carry_out(simd, first, next, scratch) };
                }
                finish_saving();
                Totals::of(next)
            })
        })
    }

    /// Lists the steps that gather `edges` into `target`. Leaves a tile's state with the chunks
    /// that its masks alone show to be full.
    #[inline(always)]
    fn plan(
        &self,
        first: usize,
        target: Target,
        edges: &[Edge],
        next: &mut [State],
        scratch: &mut Scratch,
    ) {
        let Scratch { steps, hubs, hub_chunks, .. } = scratch;
        let (hub_chunks, slot) = (hub_chunks.as_mut_ptr(), self.extent.len());
        let hub_chunks = |hub: usize| hub_chunks.wrapping_add(hub * slot).cast_const();
        let old = match target {
            Target::Tile(tile) => {
                next[usize::from(tile)] =
                    State { changed: 0, ..self.states[first + usize::from(tile)] };
                next[usize::from(tile)]
            }
            Target::Hub(_) => State::default(),
        };
        if old.full == self.extent.chunks {
            return;
        }
        let (start, mut full, mut open) = (steps.len(), old.full, 0);
        for edge in edges {
            let index = edge.tile as usize;
            let (packed, source_full, partial, changed) = if edge.is_hub {
                let (full, partial) = hubs[index];
                (hub_chunks(index), full, partial, full | partial)
            } else if let Some(state) = self.states.get(index) {
                (
                    self.store.start(index, state.side).cast_const(),
                    state.full,
                    state.partial,
                    state.changed,
                )
            } else {
                let ghost = self.ghosts[index - self.states.len()];
                (ghost.packed.as_ptr(), ghost.full, ghost.partial, ghost.full | ghost.partial)
            };
            if changed != 0 {
                let route = &TABLES.routes[usize::from(edge.route)];
                let chunks = route.image(partial & changed);
                full |= route.image(source_full);
                open |= chunks;
                if chunks & !full != 0 {
                    steps.push(Step {
                        packed,
                        partial,
                        chunks,
                        action: Action::Add { route: edge.route },
                    });
                }
            }
        }
        for step in &mut steps[start..] {
            step.chunks &= !full;
        }
        let chunks = (open | old.partial) & !full;
        match target {
            Target::Hub(hub) => {
                hubs[usize::from(hub)] = (full, chunks);
                if chunks != 0 {
                    steps.push(Step {
                        packed: hub_chunks(hub.into()),
                        partial: chunks,
                        chunks,
                        action: Action::Pack,
                    });
                }
            }
            Target::Tile(tile) if (full | open) & !old.full != 0 => {
                next[usize::from(tile)].full = full;
                let packed = self.store.start(first + usize::from(tile), old.side);
                steps.push(Step {
                    packed,
                    partial: old.partial,
                    chunks,
                    action: Action::Merge { tile },
                });
            }
            Target::Tile(_) => {}
        }
    }

    /// # Safety
    ///
    /// The steps are those that `plan` listed, for tiles that no other thread is growing.
    #[inline(always)]
    unsafe fn carry_out<S: Simd>(
        &self,
        simd: S,
        first: usize,
        next: &mut [State],
        scratch: &mut Scratch,
    ) {
        let (Scratch { sum, steps, buffer, .. }, tables) = (scratch, &*TABLES);
        for (index, step) in steps.iter().enumerate() {
            let ahead = Prefetch(steps.get(index + 1).unwrap_or(step).packed);
            let len = step.partial.count_ones() as usize;
            // SAFETY: a slot of the last ball, a ghost, or a hub that has been packed by now. None
            // of them is written before this step is over.
            let packed = || unsafe { slice::from_raw_parts(step.packed, len) };
            let source = || Tile { full: 0, partial: step.partial, packed: packed() };
            match step.action {
                // SAFETY: `plan` took the chunks from the image of the source's partial ones.
                Action::Add { route } => unsafe {
                    sum.add(
                        simd,
                        source(),
                        &tables.routes[usize::from(route)],
                        &tables.networks,
                        step.chunks,
                        ahead,
                    )
                },
                // SAFETY: the slot is this thread's, and its last hub has no users left.
                Action::Pack => sum.pack(
                    step.chunks,
                    unsafe { slice::from_raw_parts_mut(step.packed.cast_mut(), len) },
                    ahead,
                ),
                Action::Merge { tile } => {
                    let (state, tile) = (&mut next[usize::from(tile)], first + usize::from(tile));
                    let merged = sum.merge(simd, source(), step.chunks, self.extent, buffer, ahead);
                    let changed = merged.changed | state.full & !self.states[tile].full;
                    if changed != 0 {
                        let (full, partial) =
                            (state.full | merged.filled, step.chunks & !merged.filled);
                        let new = Tile {
                            full,
                            partial,
                            packed: &buffer[..partial.count_ones() as usize],
                        };
                        // SAFETY: everyone reads the side that `self.states` names, and this is the other.
                        let slot = unsafe { self.store.write(tile, !state.side) };
                        save(simd, buffer, new.packed.len(), slot, self.store.is_large());
                        let count = match self.counted {
                            Some(counted) => new.count_in(counted.tile(tile), self.extent),
                            None => 0,
                        };
                        *state = State {
                            full,
                            partial,
                            changed,
                            level: self.number,
                            count,
                            side: !state.side,
                        };
                    }
                }
            }
        }
        steps.clear();
    }
}
