//! One level of the search, for one batch of tiles.
//!
//! The next ball is the old one and the images of its parts that changed last. Each tile pulls
//! those from its neighbours, so no two threads write to one place. Masks do much of the work: the
//! image of a full chunk is full, and a full chunk needs nothing more. The masks of a whole batch
//! are settled first, which leaves a list of jobs whose data can be fetched ahead.

use fearless_simd::Simd;

use super::batch::Batch;
use super::index::ones;
use super::kernel::{Prefetch, Sum};
use super::region::Region;
use super::routes::{Route, TABLES};
use super::store::Store;
use super::tile::{Extent, Tile};

/// What a search knows of a tile, apart from the bits of its partial chunks.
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

/// What every thread reads during a level.
pub struct Level<'a> {
    pub number: u32,
    pub extent: &'a Extent,
    pub store: &'a Store,
    pub states: &'a [State],
    pub ghosts: &'a [Tile<'a>],
    pub counted: Option<&'a Region>,
}

/// One neighbour's contribution to a tile.
struct Job<'a> {
    source: Tile<'a>,
    route: &'a Route,
    wanted: u64,
}

/// A tile that may change.
struct Task {
    /// Which of the batch's tiles it is.
    tile: usize,
    /// Where its jobs end.
    end: usize,
    /// Its chunks that are full, or have a full neighbour.
    full: u64,
    /// Its other chunks that will not be empty.
    open: u64,
}

/// A thread's buffers.
pub struct Scratch<'a> {
    sum: Sum,
    jobs: Vec<Job<'a>>,
    tasks: Vec<Task>,
}

impl Default for Scratch<'_> {
    fn default() -> Self {
        Self { sum: Sum::EMPTY, jobs: Vec::new(), tasks: Vec::new() }
    }
}

impl<'a> Level<'a> {
    /// Grows the tiles from `first` on, and puts their new states in `next`.
    ///
    /// # Safety
    ///
    /// No other call for the same tiles runs at the same time.
    #[inline(always)]
    pub unsafe fn grow<S: Simd>(
        &self,
        simd: S,
        first: usize,
        batch: &Batch,
        next: &mut [State],
        scratch: &mut Scratch<'a>,
    ) -> Totals {
        self.plan(first, batch, next, scratch);
        let Scratch { sum, jobs, tasks } = scratch;
        let networks = &TABLES.networks;
        let mut done = 0;
        for task in tasks {
            let (tile, state) = (first + task.tile, &mut next[task.tile]);
            let old = state.tile(tile, self.store);
            for (index, job) in jobs[..task.end].iter().enumerate().skip(done) {
                let ahead = if index + 1 < task.end { jobs[index + 1].source } else { old };
                // SAFETY: `plan` took `wanted` from the image of the source's partial chunks.
                unsafe {
                    sum.add(
                        simd,
                        job.source,
                        job.route,
                        networks,
                        job.wanted,
                        Prefetch::of(ahead.packed),
                    )
                };
            }
            done = task.end;
            let ahead = jobs.get(done).map_or(old, |job| job.source);
            // SAFETY: everyone reads the side that `self.states` names, and this is the other one.
            let slot = unsafe { self.store.write(tile, !state.side) };
            let merged =
                sum.merge(simd, old, task.open, self.extent, slot, Prefetch::of(ahead.packed));
            let changed = merged.changed | task.full & !state.full;
            if changed != 0 {
                let (full, partial) = (task.full | merged.filled, task.open & !merged.filled);
                *state = State {
                    full,
                    partial,
                    changed,
                    level: self.number,
                    count: 0,
                    side: !state.side,
                };
                if let Some(counted) = self.counted {
                    state.count =
                        count_common(state.tile(tile, self.store), counted.tile(tile), self.extent);
                }
            }
        }
        Totals::of(next)
    }

    #[inline(always)]
    fn plan(
        &self,
        first: usize,
        batch: &Batch,
        next: &mut [State],
        Scratch { jobs, tasks, .. }: &mut Scratch<'a>,
    ) {
        let routes = &TABLES.routes[..];
        jobs.clear();
        tasks.clear();
        for (tile, (next, state)) in next.iter_mut().zip(&self.states[first..]).enumerate() {
            *next = State { changed: 0, ..*state };
            if state.full == self.extent.chunks {
                continue;
            }
            let (start, mut full, mut open) = (jobs.len(), state.full, 0);
            for edge in batch.edges_of(tile) {
                let neighbour = edge.tile as usize;
                let (source, changed) = match self.states.get(neighbour) {
                    Some(State { changed: 0, .. }) => continue,
                    Some(state) => (state.tile(neighbour, self.store), state.changed),
                    None => (self.ghosts[neighbour - self.states.len()], u64::MAX),
                };
                let route = &routes[usize::from(edge.route)];
                let wanted = route.image(source.partial & changed);
                full |= route.image(source.full);
                open |= wanted;
                if wanted & !full != 0 {
                    jobs.push(Job { source, route, wanted });
                }
            }
            for job in &mut jobs[start..] {
                job.wanted &= !full;
            }
            if (full | open) & !state.full != 0 {
                tasks.push(Task {
                    tile,
                    end: jobs.len(),
                    full,
                    open: (open | state.partial) & !full,
                });
            }
        }
    }
}

/// How many orders two sets have in common.
#[inline(always)]
pub fn count_common(tile: Tile, other: Tile, extent: &Extent) -> u16 {
    if other.full == extent.chunks {
        return tile.count(extent) as u16;
    }
    let mut count = 0;
    for chunk in ones((tile.full | tile.partial) & (other.full | other.partial)) {
        count += tile.chunk(chunk, extent).zip(other.chunk(chunk, extent), |a, b| a & b).count();
    }
    count as u16
}
