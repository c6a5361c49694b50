//! What a ball has: counts of its vertices and chunks.

use rayon::prelude::*;

use super::ball::BitBall;
use super::index::{Address, ones};
use super::reader::Reader;
use super::tile::GRAIN;
use super::tiling::Tiling;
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

    /// **Collective.** How many of the counted vertices it has in each group of shapes.
    pub fn counts_by(
        &self,
        group_of: &[u32],
        groups: usize,
        control: &Control,
    ) -> Result<Vec<u64>> {
        let tiles_per_shape = self.tiling.size.tiles_per_shape() as u32;
        let numbers = &self.tiling.numbers;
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

    /// **Collective.** Whether it has each of these vertices.
    pub fn contains(&self, vertices: &[Address], control: &Control) -> Result<Vec<bool>> {
        let has = |reader: &mut Reader, &address: &Address| match self.tiling.find(address.tile) {
            Some(tile) => Ok(reader.tile(tile)?.contains(address, self.tiling.extent).into()),
            None => Ok(0),
        };
        let own = vertices.par_iter().with_min_len(64).map_init(|| self.reader(), has);
        let owners = control.cluster().sums(own.collect::<Result<_>>()?)?;
        Ok(owners.into_iter().map(|owners| owners > 0).collect())
    }

    /// So many random vertices of this rank's, from chunks that the last level changed, if it
    /// changed any.
    pub fn sample_changed(&self, count: usize, random: &mut fastrand::Rng) -> Vec<Address> {
        let Tiling { batch: size, numbers, extent, .. } = &*self.tiling;
        let batches = (0..self.summaries.len()).filter(|&it| self.summaries[it].totals.changed > 0);
        let (batches, bits): (Vec<_>, Vec<_>) = (batches.collect(), extent.full.bits().collect());
        let mut pick = || {
            let first = random.choice(&batches)? * size;
            let end = numbers.len().min(first + size);
            let start = random.usize(first..end);
            let tile = (start..end).chain(first..start).find(|&it| self.state(it).changed != 0)?;
            let changed = self.state(tile).changed;
            let chunk = ones(changed).nth(random.u32(..changed.count_ones()) as usize)?;
            Some(Address { tile: numbers[tile] as usize, chunk, bit: *random.choice(&bits)? })
        };
        (0..count).filter_map(|_| pick()).collect()
    }
}
