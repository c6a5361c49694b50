//! The threads of a search, and the pages that they take and give back.

use std::collections::VecDeque;
use std::sync::Mutex;

use rayon::prelude::*;

use super::batch::HUB_CHUNKS;
use super::graph::Size;
use super::index::Chunk;
use super::pool::{Page, Pool};
use super::tile::Extent;
use super::tiling::Tiling;
use super::work::Worker;
use crate::control::Control;
use crate::error::Result;

/// A page has room for so many whole tiles, so the end that is left unused is a small part of it.
const TILES_A_PAGE: usize = 16;
/// A worker has two pages open, and may have left two of the last level half empty.
const PAGES_A_WORKER: usize = 4;
/// A room always has the memory for so many workers.
const WORKERS: usize = 4;
/// From this size on, what one level writes has left the caches before the next level reads it.
const STREAMING_BYTES: usize = 8 << 20;

/// How much memory a ball has for the partial chunks of two levels in a row.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    size: Size,
    /// It holds so many tiles, however many partial chunks they have.
    tiles: usize,
}

impl Room {
    /// Room for any ball, on each of so many ranks.
    pub fn whole(size: Size, ranks: usize) -> Self {
        Self::for_tiles(size, 2 * (size.tiles() as usize).div_ceil(ranks))
    }

    /// Room for so many tiles in which every chunk is partial.
    pub fn for_tiles(size: Size, tiles: usize) -> Self {
        Self { size, tiles }
    }

    /// The bytes of one such tile.
    pub fn tile_bytes(size: Size) -> usize {
        Extent::of(size.labels).len() * size_of::<Chunk>()
    }

    /// How many partial chunks surely fit, however they are spread over the tiles. A page loses
    /// less than a tile at its end, and a tile that is streamed may be padded by a chunk.
    pub fn chunks(&self, tiles_in_use: u64) -> u64 {
        let pages = self.tiles / TILES_A_PAGE;
        let chunks = pages * (TILES_A_PAGE - 1) * Extent::of(self.size.labels).len();
        (chunks as u64).saturating_sub(tiles_in_use)
    }

    /// The bytes that it takes, with those of the first few workers.
    pub fn bytes(&self) -> u128 {
        let pages = self.tiles.div_ceil(self.tiles_a_page());
        (pages * self.page_bytes() + WORKERS * self.worker_bytes()) as u128
    }

    /// Tiles of few chunks come many to a page, so that pages are seldom turned.
    fn tiles_a_page(&self) -> usize {
        if Extent::of(self.size.labels).len() > 1 { TILES_A_PAGE } else { 16 * TILES_A_PAGE }
    }

    fn page_bytes(&self) -> usize {
        self.tiles_a_page() * Self::tile_bytes(self.size)
    }

    fn worker_bytes(&self) -> usize {
        let hubs = (HUB_CHUNKS * size_of::<Chunk>()).min(self.tiles * Self::tile_bytes(self.size));
        PAGES_A_WORKER * self.page_bytes() + hubs + size_of::<Worker>()
    }
}

pub struct Crew {
    pub pool: Pool,
    pub streams: bool,
    workers: Vec<Worker>,
    /// The pages of the ball, in the order in which they can go back.
    current: VecDeque<Page>,
    /// Those of the ball before it, if it is kept.
    previous: VecDeque<Page>,
}

/// The batches that are still to be done, and the pages that they are still to read.
struct Queue<'a, I> {
    jobs: I,
    /// Every batch before this one has been handed out, or is not to be done.
    handed_out: usize,
    /// The batch that each worker has, or `usize::MAX`.
    at_work: Vec<usize>,
    pages: Option<&'a mut VecDeque<Page>>,
}

impl Crew {
    /// Has a worker for each thread, as far as the `spare` bytes allow.
    pub fn new(tiling: &Tiling, room: Room, spare: u128, control: &Control) -> Result<Self> {
        let affordable = WORKERS as u128 + spare / room.worker_bytes() as u128;
        let workers = affordable.min(control.threads().min(tiling.batches.len()) as u128).max(1);
        let workers: Vec<_> = (0..workers).map(|_| Worker::new()).collect();
        let ghosts = tiling.halo.as_ref().map_or(0, |halo| halo.ghosts() + room.tiles_a_page());
        let pages =
            (room.tiles + ghosts).div_ceil(room.tiles_a_page()) + PAGES_A_WORKER * workers.len();
        let is_large = pages * room.page_bytes() >= STREAMING_BYTES;
        // Padding would take a tile of an odd number of chunks past its share of a page.
        let can_stream = tiling.extent.len().is_multiple_of(2);
        Ok(Self {
            pool: Pool::new(pages, room.tiles_a_page() * tiling.extent.len())?,
            streams: can_stream && tiling.switches.streaming.unwrap_or(is_large),
            workers,
            current: VecDeque::new(),
            previous: VecDeque::new(),
        })
    }

    /// Gives back the pages of the ball before this one, and with `all` this one's too.
    pub fn forget(&mut self, all: bool) {
        self.pool.give_back(self.previous.drain(..));
        if all {
            self.pool.give_back(self.current.drain(..));
        }
    }

    /// Does `work` on each of the `jobs`, which come with the numbers of their batches, ascending.
    /// With `gives_back`, a page of the ball goes back once its last reader is done. So the work on
    /// a batch may read only the tiles that its edges name, and its own.
    pub fn run<J: Send>(
        &mut self,
        jobs: impl Iterator<Item = (usize, J)> + Send,
        gives_back: bool,
        work: impl Fn(J, &Pool, &mut Worker) -> Result<()> + Sync,
    ) -> Result<()> {
        let Self { pool, workers, current, .. } = self;
        let at_work = vec![usize::MAX; workers.len()];
        let queue = Mutex::new(Queue {
            jobs,
            handed_out: 0,
            at_work,
            pages: gives_back.then_some(current),
        });
        workers.par_iter_mut().with_max_len(1).enumerate().try_for_each(|(number, worker)| {
            loop {
                let job = queue.lock().expect("no thread panics").next(number, pool);
                let Some(job) = job else { return Ok(()) };
                work(job, pool, worker)?;
            }
        })
    }

    /// Makes the pages that the workers have written those of the ball.
    pub fn finish_level(&mut self) {
        let mut pages = self.written();
        pages.sort_unstable_by_key(|page| page.last_reader);
        self.previous = std::mem::replace(&mut self.current, pages.into());
    }

    /// Throws away what the workers have written, and whatever they were in the middle of.
    pub fn abandon_level(&mut self) {
        let pages = self.written();
        self.pool.give_back(pages);
        self.workers.fill_with(Worker::new);
    }

    fn written(&mut self) -> Vec<Page> {
        let writers = self.workers.iter_mut().flat_map(|worker| &mut worker.writers);
        writers.flat_map(|writer| writer.finish()).collect()
    }
}

impl<J, I: Iterator<Item = (usize, J)>> Queue<'_, I> {
    /// The next job for a worker that has finished its last.
    fn next(&mut self, worker: usize, pool: &Pool) -> Option<J> {
        let Some((batch, job)) = self.jobs.next() else {
            self.at_work[worker] = usize::MAX;
            return None;
        };
        assert!(self.handed_out <= batch, "batches ascend");
        self.handed_out = batch + 1;
        self.at_work[worker] = batch;
        if let Some(pages) = &mut self.pages {
            // Batches are handed out in order, so all before the earliest at work are done.
            let earliest = self.at_work.iter().fold(batch, |earliest, &other| earliest.min(other));
            let unread = pages.partition_point(|page| (page.last_reader as usize) < earliest);
            pool.give_back(pages.drain(..unread));
        }
        Some(job)
    }
}
