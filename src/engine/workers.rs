//! The threads of a search, and the pages that they take and give back.

use std::collections::VecDeque;
use std::sync::Mutex;

use rayon::prelude::*;

use super::batch::READERSHIPS;
use super::graph::Size;
use super::index::Chunk;
use super::paging::{Demand, Pager, Transfers};
use super::pool::{Page, Pool};
use super::room::{PAGES_A_WORKER, Room, pages_for};
use super::scratch::ScratchFile;
use super::tiling::Tiling;
use super::waiters::{QUEUE_DEPTH, Waiters};
use super::work::Worker;
use crate::control::Control;
use crate::error::{Result, too_large};
use crate::setting::Setting::Memory;

/// From this size on, what one level writes has left the caches before the next level reads it.
const STREAMING_BYTES: usize = 8 << 20;

pub struct Workers {
    pub pool: Pool,
    pub streams: bool,
    size: Size,
    /// The most bytes that the frames may take, in any room.
    ceiling: u128,
    /// How many threads may wait for the disk.
    queue_depth: usize,
    workers: Vec<Worker>,
    /// The pages of the ball, in the order in which they can go back.
    current: VecDeque<Page>,
    /// Those of the ball before it, if it is kept.
    previous: VecDeque<Page>,
    /// Those of the next ball that the workers have handed over.
    next: Vec<Page>,
}

/// One pass over some batches.
pub struct Pass<'a> {
    /// The most chunks that it writes.
    pub chunks: usize,
    /// What one batch needs.
    pub demand: &'a (dyn Fn(usize) -> Demand + Sync),
    /// The first batch that is left for a later pass of this level, if pages are to go back once
    /// their last reader is done.
    pub gives_back_before: Option<usize>,
}

/// The batches that are still to be done, and the pages that they are still to read.
struct Queue<'a, J> {
    jobs: &'a mut (dyn Iterator<Item = (usize, J)> + Send),
    /// Every batch before this one has been handed out, or is not to be done.
    handed_out: usize,
    /// The batch that each worker has, or `usize::MAX`.
    at_work: Vec<usize>,
    pages: Option<&'a mut VecDeque<Page>>,
}

type Work<'a, J> = &'a (dyn Fn(J, &Pool, &mut Worker) -> Result<()> + Sync);

impl Workers {
    /// Has a worker for each thread, as far as the `least` room that it will be left with allows.
    pub fn new(tiling: &Tiling, room: Room, least: Room, control: &Control) -> Self {
        let workers = least.workers(control.threads().min(tiling.batches.len())).max(1);
        let (size, page) = (tiling.size, tiling.switches.page);
        let ghosts = tiling.halo.as_ref().map_or(0, |halo| halo.ghosts());
        let pages_of = |tiles: usize| pages_for(tiles * tiling.extent.len(), page, size);
        let pages = 2 * pages_of(tiling.len()) + pages_of(ghosts) + 1 + PAGES_A_WORKER * workers;
        let is_large =
            2 * tiling.len() * tiling.extent.len() * size_of::<Chunk>() >= STREAMING_BYTES;
        // Padding would take a tile of an odd number of chunks past its share of a page.
        let can_stream = tiling.extent.len().is_multiple_of(2);
        let scratch = ScratchFile::new(room.enough(), tiling.switches.fault, control);
        let ceiling =
            tiling.switches.frames.map_or(u128::MAX, |it| (it * page * size_of::<Chunk>()) as u128);
        Self {
            pool: Pool::new(pages, page, room.for_frames(workers).min(ceiling), scratch),
            ceiling,
            queue_depth: control.idle_threads(QUEUE_DEPTH),
            streams: can_stream && tiling.switches.streaming.unwrap_or(is_large),
            size,
            workers: (0..workers).map(|_| Worker::new()).collect(),
            current: VecDeque::new(),
            previous: VecDeque::new(),
            next: Vec::new(),
        }
    }

    /// Keeps to another room from now on. It is called between levels.
    pub fn resize(&mut self, room: Room) -> Result<()> {
        self.pool.resize(room.for_frames(self.workers.len()).min(self.ceiling))
    }

    /// Gives back the pages of the ball before this one.
    pub fn forget_previous(&mut self) {
        // SAFETY: the pool is borrowed mutably, and the states of that ball are about to be written over.
        unsafe { self.pool.give_back(self.previous.drain(..)) };
    }

    /// Gives back every page.
    pub fn forget_all(&mut self) {
        self.workers.iter_mut().for_each(|worker| worker.writers = Default::default());
        self.current.clear();
        self.previous.clear();
        self.next.clear();
        self.pool.clear();
    }

    /// The same, and throws away whatever the workers were in the middle of.
    pub fn abandon_level(&mut self) {
        self.forget_all();
        self.workers.fill_with(Worker::new);
    }

    /// Makes the pages that the workers have written those of the ball.
    pub fn finish_level(&mut self) {
        let mut pages = std::mem::take(&mut self.next);
        let writers = self.workers.iter_mut().flat_map(|worker| &mut worker.writers);
        pages.extend(writers.flat_map(|writer| writer.finish()));
        pages.sort_unstable_by_key(|page| page.last_reader);
        self.previous = std::mem::replace(&mut self.current, pages.into());
    }

    /// Does `work` on each of the `jobs`, which come with the numbers of their batches, ascending.
    /// The pages of a batch's demand are in memory while it is worked on.
    ///
    /// # Safety
    ///
    /// The work on a batch reads no page of the ball that its demand leaves out, and none whose
    /// `last_reader` is an earlier batch.
    pub unsafe fn run<J: Send>(
        &mut self,
        mut jobs: impl Iterator<Item = (usize, J)> + Send,
        pass: Pass,
        work: impl Fn(J, &Pool, &mut Worker) -> Result<()> + Sync,
    ) -> Result<()> {
        let frames = frames_for(pass.chunks, self.workers.len(), &self.pool, self.size);
        let is_whole = self.pool.frames() == self.pool.addresses().len();
        if !(self.pool.is_present() && (is_whole || self.pool.vacant() >= frames)) {
            // SAFETY: the work reads only the pages of its demand.
            return unsafe { self.run_in_parts(jobs.collect(), pass, &work) };
        }
        let pages = pass.gives_back_before.map(|_| &mut self.current);
        // SAFETY: the work reads no page after its last reader.
        unsafe { share(&mut self.workers, &mut jobs, pages, &self.pool, &work) }
    }

    /// # Safety
    ///
    /// The work on a batch reads no page of the ball that its demand leaves out.
    unsafe fn run_in_parts<J: Send>(
        &mut self,
        jobs: Vec<(usize, J)>,
        pass: Pass,
        work: Work<J>,
    ) -> Result<()> {
        let Self { pool, workers, size, queue_depth, current, next, .. } = self;
        let (pool, threads) = (&*pool, workers.len());
        let batches: Vec<_> = jobs.iter().map(|&(batch, _)| batch).collect();
        let demands: Vec<_> = batches.into_par_iter().map(pass.demand).collect();
        let is_spent = |page: &Page| {
            pass.gives_back_before.is_some_and(|end| (page.last_reader as usize) < end)
        };

        let mut is_read = vec![false; pool.addresses().len()];
        demands.iter().flat_map(|it| &it.reads).for_each(|&page| is_read[page as usize] = true);
        let (old, unread): (Vec<_>, Vec<_>) =
            current.drain(..).partition(|page| is_read[page.number() as usize] || !is_spent(page));
        // SAFETY: no demand of this pass has these pages, and no later pass has a reader of theirs.
        unsafe { pool.give_back(unread) };
        let mut pager = Pager::new(demands, old.into_iter(), pool);
        next.drain(..).for_each(|page| pager.add_new(page, pool));

        let mut jobs = jobs.into_iter();
        let mut running = 0..0;
        std::thread::scope(|scope| {
            let mut waiters = Waiters::new(scope, pool, *queue_depth);
            while !running.is_empty() || pager.has_more_after(&running) {
                let frames_for = |chunks| frames_for(chunks, threads, pool, *size);
                let (part, transfers) = match pager.plan(&running, threads, frames_for, pool) {
                    Some(plan) => plan,
                    // The next part must wait until it has the memory to itself.
                    None if !running.is_empty() => (running.end..running.end, Transfers::default()),
                    None => {
                        too_large!("the search cannot hold all that one step reads; raise {Memory}")
                    }
                };
                let mut jobs = jobs.by_ref().take(running.len());
                // SAFETY: no page goes back meanwhile, and the pager evicts none that this part reads.
                unsafe {
                    waiters.during(transfers, || share(workers, &mut jobs, None, pool, work))?
                };
                // SAFETY: the demands that have these pages are done, and so is every transfer.
                unsafe { pool.give_back(pager.finish(running, is_spent, pool)) };
                for writer in workers.iter_mut().flat_map(|worker| &mut worker.writers) {
                    writer.filled().for_each(|page| pager.add_new(page, pool));
                }
                running = part;
            }
            Ok(())
        })?;
        (*current, *next) = pager.into_pages();
        Ok(())
    }
}

/// The most frames that so many `workers` take for so many `chunks`.
fn frames_for(chunks: usize, workers: usize, pool: &Pool, size: Size) -> usize {
    pages_for(chunks, pool.page(), size) + READERSHIPS * workers
}

/// Hands out the `jobs` in order. Each of the `pages` goes back once its last reader is done.
///
/// # Safety
///
/// The work on a batch reads none of the `pages` whose `last_reader` is an earlier batch.
unsafe fn share<J: Send>(
    workers: &mut [Worker],
    jobs: &mut (dyn Iterator<Item = (usize, J)> + Send),
    pages: Option<&mut VecDeque<Page>>,
    pool: &Pool,
    work: Work<J>,
) -> Result<()> {
    let at_work = vec![usize::MAX; workers.len()];
    let queue = Mutex::new(Queue { jobs, handed_out: 0, at_work, pages });
    workers.par_iter_mut().with_max_len(1).enumerate().try_for_each(|(number, worker)| {
        loop {
            let mut queue = queue.lock().expect("no thread panics");
            let Some(job) = queue.next(number) else { return Ok(()) };
            // SAFETY: all the readers of these pages are done.
            unsafe { pool.give_back(queue.spent()) };
            drop(queue);
            work(job, pool, worker)?;
        }
    })
}

impl<J> Queue<'_, J> {
    /// The next job for a worker that has finished its last.
    fn next(&mut self, worker: usize) -> Option<J> {
        self.at_work[worker] = usize::MAX;
        let (batch, job) = self.jobs.next()?;
        assert!(self.handed_out <= batch, "batches ascend");
        self.handed_out = batch + 1;
        self.at_work[worker] = batch;
        Some(job)
    }

    /// The pages whose last readers are done. Batches are handed out in order, so that is all
    /// before the earliest at work.
    fn spent(&mut self) -> impl Iterator<Item = Page> {
        let earliest = self.at_work.iter().copied().fold(self.handed_out, usize::min);
        self.pages.iter_mut().flat_map(move |pages| {
            pages.drain(..pages.partition_point(|page| (page.last_reader as usize) < earliest))
        })
    }
}
