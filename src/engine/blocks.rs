//! One level of the search, where there are at most five labels.
//!
//! A tile is then a single block, which is smaller than its state. So the ball keeps every block in
//! a plain list as well. That list stays in the caches, and a tile takes the images of all its
//! neighbours in less time than it would take to ask which of them have changed.

use fearless_simd::Simd;

use super::batch::{Edge, Target};
use super::graph::Size;
use super::index::{Block, Chunk};
use super::kernel::Lanes;
use super::kernel::narrow::Narrow;
use super::state::Totals;
use super::work::{Job, Level, Worker};
use super::writing::Merge;
use crate::error::Result;

/// Whether a ball keeps such a list. Ranks trade chunks, and so do without it.
pub fn has_blocks(size: Size, ranks: usize) -> bool {
    size.labels <= 5 && ranks == 1
}

impl Level<'_> {
    /// Grows the tiles of a batch.
    ///
    /// # Safety
    ///
    /// As for [`grow`](Self::grow).
    pub(super) unsafe fn grow_blocks(&self, job: &mut Job, worker: &mut Worker) -> Result<Totals> {
        let vectors = self.tiling.switches.vectors;
        #[cfg(target_arch = "x86_64")]
        let vectors = vectors.as_avx2().map_or(vectors, Simd::level);
        // SAFETY: it has the same conditions.
        fearless_simd::dispatch!(vectors, simd => unsafe {
            self.grow_blocks_on(Narrow::new(simd), job, worker)
        })
    }

    /// # Safety
    ///
    /// As for [`grow`](Self::grow).
    #[inline(always)]
    unsafe fn grow_blocks_on<S: Simd>(
        &self,
        lanes: Narrow<S>,
        job: &mut Job,
        worker: &mut Worker,
    ) -> Result<Totals> {
        let (batch, open) = (job.batch, self.tiling.extent.chunks);
        let mut hubs = vec![0; batch.hubs];
        let mut tile = 0;
        for (target, edges) in batch.lists() {
            let edges = if job.has_news { &batch.edges[edges] } else { &[] };
            let readership = match target {
                Target::Tile { readership } => readership,
                Target::Hub(hub) => {
                    hubs[usize::from(hub)] = self.gather(lanes, edges, &hubs);
                    continue;
                }
            };
            let (old, before) = (self.states[job.first + tile], self.blocks[job.first + tile]);
            let news = if old.full == 0 { self.gather(lanes, edges, &hubs) } else { 0 };
            job.next_blocks[tile] = before | news;
            job.next[tile] = old;
            job.next[tile].changed = 0;
            if news != 0 || old.partial != 0 {
                let news = lanes.load(&Chunk::with_last_block(news));
                worker.sum.or(lanes, open.trailing_zeros() as usize, news);
                // SAFETY: the batch reads the pages of its own tiles, and the writers are this pool's.
                unsafe {
                    let old = old.tile(self.pool);
                    let ahead = old.packed().as_ptr().wrapping_add(4).into();
                    self.merge(lanes, Merge { tile, readership, old, open }, ahead, job, worker)?;
                }
            }
            tile += 1;
        }
        Ok(Totals::of(job.next))
    }

    /// The union of the images along some edges. A swap of five places has the same number as a
    /// route and as a shuffle.
    #[inline(always)]
    fn gather<S: Simd>(&self, lanes: Narrow<S>, edges: &[Edge], hubs: &[Block]) -> Block {
        lanes.union(edges.iter().map(
            #[inline(always)]
            |edge| {
                let (list, number) = edge.choose(self.blocks, hubs);
                (&list[number], edge.route)
            },
        ))
    }
}
