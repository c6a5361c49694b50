//! The last step of growing a tile: its partial chunks go to a page of the next ball.

use super::cache::Prefetch;
use super::kernel::Lanes;
use super::piece::{Piece, pieces};
use super::state::State;
use super::tile::Tile;
use super::work::{Job, Level, Worker};
use crate::error::Result;

impl Level<'_> {
    /// Two chunks are three cache lines, and only whole lines are streamed.
    #[inline(always)]
    fn padded(&self, chunks: u64) -> usize {
        let len = chunks.count_ones() as usize;
        if self.streams { len + len % 2 } else { len }
    }

    /// Writes the partial chunks of a tile that has no news to a page.
    ///
    /// # Safety
    ///
    /// As for [`Level::grow`].
    #[inline(always)]
    pub(super) unsafe fn copy<L: Lanes>(
        &self,
        lanes: L,
        tile: usize,
        readership: u8,
        old: Tile,
        job: &mut Job,
        worker: &mut Worker,
    ) -> Result<()> {
        let writer = &mut worker.writers[usize::from(readership)];
        let len = self.padded(old.partial());
        let next = job.next[tile];
        // SAFETY: the writer is this pool's.
        let room = unsafe { writer.room(self.pool, len, job.batch.last_reader(readership))? };
        if self.streams {
            // SAFETY: the tile was padded in the same way when it was written.
            lanes.stream(unsafe { self.pool.read(next.start(), len) }, room);
        } else {
            room.copy_from_slice(old.packed());
        }
        job.next[tile] = State::new(next.full, next.partial, 0, writer.keep(len), next.count());
        Ok(())
    }

    /// Writes a tile's partial chunks to a page, and completes its next state.
    ///
    /// # Safety
    ///
    /// As for [`Level::grow`].
    #[inline(always)]
    pub(super) unsafe fn merge<L: Lanes>(
        &self,
        lanes: L,
        Merge { tile, readership, old, open }: Merge,
        ahead: Prefetch,
        job: &mut Job,
        worker: &mut Worker,
    ) -> Result<()> {
        let extent = self.tiling.extent;
        let writer = &mut worker.writers[usize::from(readership)];
        let last_reader = job.batch.last_reader(readership);
        // SAFETY: the writer is this pool's.
        let room = unsafe { writer.room(self.pool, self.padded(open), last_reader)? };
        let packed = if self.streams { &mut worker.buffer[..] } else { &mut *room };
        let merged = worker.sum.merge(lanes, old, open, extent, packed, ahead);

        let by_masks = job.next[tile];
        let new = Tile::new(by_masks.full | merged.filled, open & !merged.filled, packed);
        let changed = by_masks.changed | merged.changed;
        let count = match self.counted {
            None => (by_masks.full.count_ones() * extent.orders_per_chunk + merged.orders) as u16,
            Some(_) if changed == 0 => by_masks.count(),
            Some(counted) => new.count_in(counted.tile(job.first + tile), extent),
        };
        if job.sample.len() < self.sample && count > by_masks.count() {
            let old = Tile::new(self.states[job.first + tile].full, old.partial(), old.packed());
            self.note_sample(job.first + tile, new, old, &mut job.sample);
        }

        let (full, partial) = (new.full(), new.partial());
        let len = self.padded(partial);
        if self.streams {
            lanes.stream(&worker.buffer[..len], &mut room[..len]);
        }
        job.next[tile] = State::new(full, partial, changed, writer.keep(len), count);
        Ok(())
    }

    #[cold]
    fn note_sample(&self, tile: usize, new: Tile, old: Tile, sample: &mut Vec<Piece>) {
        let wanted = self.sample - sample.len();
        sample.extend(pieces(self.tiling, tile, new, old, self.counted).take(wanted));
    }
}

/// A tile of the batch, its partial chunks so far, and the chunks that are to be merged.
pub struct Merge<'a> {
    pub tile: usize,
    pub readership: u8,
    pub old: Tile<'a>,
    pub open: u64,
}
