//! How much memory a ball has for its partial chunks and its workers, and how much it needs.

use super::batch::{HUB_CHUNKS, READERSHIPS};
use super::graph::Size;
use super::index::Chunk;
use super::scratch::Enough;
use super::tile::Extent;
use super::work::Worker;

/// How many chunks a page has: those of 16 whole tiles. It is a whole number of a disk's blocks.
pub const PAGE: usize = 896;
/// A worker has a page open for each readership, and may have left as many of the last level half empty.
pub const PAGES_A_WORKER: usize = 2 * READERSHIPS;
/// A whole room has the memory for so many workers.
const WORKERS: u128 = 4;
/// What a level that does not fit notes of the pages that it will fetch, for each tile. And what each
/// batch takes beside its edges, which counts only where the batches are cut down.
const PLAN_BYTES_A_TILE: u128 = 16;
const BYTES_A_BATCH: u128 = 512;

/// The memory of one rank.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub size: Size,
    pub ranks: usize,
    pub bytes: u128,
    /// A memory for the whole job, with which the room would be [whole](Self::whole).
    pub enough: u128,
}

impl Room {
    /// The bytes of a *copy* of the graph, in which every chunk is partial, on all ranks.
    pub fn copy(size: Size) -> u128 {
        size.chunks() * size_of::<Chunk>() as u128
    }

    /// The bytes in which any two levels fit, so that the disk is never used.
    pub fn whole(size: Size, ranks: usize) -> u128 {
        let pages = 2 * pages_for(size.chunks().div_ceil(ranks as u128) as usize, PAGE, size) + 2;
        let workers = WORKERS * (worker_bytes(size) + page_bytes(PAGES_A_WORKER));
        // The end of a slab is lost to its pages.
        page_bytes(pages) * 33 / 32 + workers
    }

    /// The fewest bytes in which a ball grows, however slowly.
    pub fn least(size: Size, ranks: usize) -> u128 {
        let pages = 2 * PAGES_A_WORKER + smallest_batch(size, ranks) * frames_a_tile(size);
        // Ranks need as much again for their messages.
        let pool = page_bytes(pages) * ranks.min(2) as u128;
        Self::whole(size, ranks).min(pool + worker_bytes(size) + plan_bytes(size, ranks))
    }

    pub fn is_whole(&self) -> bool {
        self.bytes >= Self::whole(self.size, self.ranks)
    }

    /// The same, less so many bytes.
    #[must_use]
    pub fn less(self, bytes: u128) -> Self {
        Self { bytes: self.bytes.saturating_sub(bytes), ..self }
    }

    /// How many of so many `threads` it has the memory for.
    pub(super) fn workers(&self, threads: usize) -> usize {
        let each = worker_bytes(self.size) + page_bytes(PAGES_A_WORKER);
        let affordable = match self.bytes.checked_sub(Self::whole(self.size, self.ranks)) {
            Some(spare) => WORKERS + spare / each,
            None => 1 + self.bytes / 8 / each,
        };
        affordable.min(threads as u128) as usize
    }

    /// The bytes that so many `workers` leave for frames.
    pub fn for_frames(&self, workers: usize) -> u128 {
        let plan = if self.is_whole() { 0 } else { plan_bytes(self.size, self.ranks) };
        self.bytes.saturating_sub(plan + workers as u128 * worker_bytes(self.size))
    }

    /// The most tiles that a batch may have: a power of two.
    pub(super) fn largest_batch(&self, threads: usize) -> usize {
        if self.is_whole() {
            return usize::MAX;
        }
        let workers = self.workers(threads);
        let frames = (self.for_frames(workers) / page_bytes(1)) as usize;
        let sure = frames.saturating_sub(PAGES_A_WORKER * workers) / frames_a_tile(self.size);
        // The neighbours of 32 tiles or more were never seen to have a third as many pages as they
        // could. And each thread should have a batch of each part.
        let batch = if sure < 16 { sure } else { (4 * sure / workers.max(2)).max(16) };
        1 << batch.max(smallest_batch(self.size, self.ranks)).ilog2()
    }

    pub fn enough(&self) -> Enough {
        Enough { memory: self.enough, disk: Self::whole(self.size, self.ranks) }
    }
}

/// The most pages, of `page` chunks, that one writer fills with so many `chunks`. A page loses less
/// than a tile at its end.
pub fn pages_for(chunks: usize, page: usize, size: Size) -> usize {
    chunks.div_ceil(page + 1 - Extent::of(size.labels).len())
}

fn page_bytes(pages: usize) -> u128 {
    pages as u128 * (PAGE * size_of::<Chunk>()) as u128
}

fn worker_bytes(size: Size) -> u128 {
    let hubs = size.chunks().min(HUB_CHUNKS as u128) * size_of::<Chunk>() as u128;
    hubs + size_of::<Worker>() as u128
}

/// A tile takes a frame for itself, one for each neighbour and one for its next state, at worst.
fn frames_a_tile(size: Size) -> usize {
    size.degree() + 2
}

/// Smaller batches need fewer frames, but are more. At this size the two cost about the same.
fn smallest_batch(size: Size, ranks: usize) -> usize {
    let tiles = size.tiles().div_ceil(ranks as u128);
    let square = tiles * BYTES_A_BATCH / page_bytes(frames_a_tile(size));
    (square.isqrt() as usize).next_power_of_two().max(4)
}

fn plan_bytes(size: Size, ranks: usize) -> u128 {
    let tiles = size.tiles().div_ceil(ranks as u128);
    tiles * PLAN_BYTES_A_TILE + tiles / smallest_batch(size, ranks) as u128 * BYTES_A_BATCH
}
