//! What a ball has: counts of its vertices and chunks.

use rayon::prelude::*;

use super::ball::BitBall;
use super::index::Address;
use super::state::Totals;
use super::tiling::GRAIN;
use crate::control::Control;
use crate::error::Result;

impl BitBall {
    /// How many of the counted vertices it has.
    pub fn count(&self) -> u64 {
        self.totals.count
    }

    /// **Collective.** How many vertices are counted, inside it or not.
    pub fn countable(&self, control: &Control) -> Result<u64> {
        match &self.counted {
            Some(counted) => control.cluster().sum(counted.count(self.tiling.extent)),
            None => Ok(self.tiling.size.vertices() as u64),
        }
    }

    /// Roughly what part of the graph it covers.
    pub fn coverage(&self) -> f64 {
        let covered = self.totals.full as f64 + self.totals.partial as f64 / 2.0;
        covered / self.tiling.size.chunks() as f64
    }

    /// How many partial chunks it has.
    pub fn partial_chunks(&self) -> u64 {
        self.totals.partial
    }

    /// How many of them this rank has in the rings up to `ring`.
    pub fn partial_chunks_within(&self, ring: usize) -> u64 {
        let end = self.tiling.tiles_within(ring);
        let whole_batches = end / self.tiling.batch;
        let mut totals = Totals::default();
        self.summaries[..whole_batches].iter().for_each(|summary| totals += summary.totals);
        let rest = whole_batches * self.tiling.batch..end;
        totals.partial + rest.map(|tile| self.tile(tile).packed().len() as u64).sum::<u64>()
    }

    /// At most how many tiles have any of them.
    pub fn ragged_tiles(&self) -> u64 {
        let batch = self.tiling.batch as u64;
        self.summaries.iter().map(|summary| summary.totals.partial.min(batch)).sum()
    }

    /// **Collective.** How many of the counted vertices of ring 0 it has in each group of shapes.
    pub fn counts_by(
        &self,
        group_of: &[u32],
        groups: usize,
        control: &Control,
    ) -> Result<Vec<u64>> {
        let tiles_per_shape = self.tiling.size.tiles_per_shape() as u32;
        let numbers = &self.tiling.numbers[..self.tiling.tiles_within(0)];
        let shares = numbers.par_chunks(64 * GRAIN + groups).enumerate().map(|(share, numbers)| {
            let mut counts = vec![0; groups];
            for (tile, number) in (share * (64 * GRAIN + groups)..).zip(numbers) {
                let group = group_of[(number / tiles_per_shape) as usize];
                counts[group as usize] += u64::from(self.state(tile).count());
            }
            counts
        });
        let add = |mut sums: Vec<u64>, counts: Vec<u64>| {
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
            sums
        };
        control.cluster().sums(shares.reduce(|| vec![0; groups], add))
    }

    /// Whether it has a vertex, in a search that one process does alone.
    #[inline]
    pub fn contains(&self, address: Address) -> bool {
        let tile = self.tiling.find(address.tile).expect("one process has every tile");
        self.tile(tile).contains(address, self.tiling.extent)
    }
}
