//! A copy of a ball, which is small when nearly every chunk is empty or full.

use std::sync::Arc;

use rayon::prelude::*;

use super::ball::Ball;
use super::index::{Address, Chunk, ones};
use super::tile::Tile;
use super::tiling::{GRAIN, Size, Tiling};
use crate::cluster::Cluster;
use crate::error::Result;

/// This rank's part of a ball, as it was at one radius.
pub struct Snapshot {
    tiling: Arc<Tiling>,
    parts: Vec<Copied>,
}

struct Copied {
    tiles: Vec<Masks>,
    packed: Vec<Chunk>,
}

/// A tile's full chunks, its partial ones, and where those start in `packed`.
type Masks = (u64, u64, usize);

/// Whether a snapshot has a vertex.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Question {
    snapshot: u32,
    tile: u32,
    chunk: u16,
    bit: u16,
}

impl Question {
    #[inline]
    pub fn new(snapshot: usize, Address { tile, chunk, bit }: Address) -> Self {
        Self { snapshot: snapshot as u32, tile: tile as u32, chunk: chunk as u16, bit: bit as u16 }
    }

    #[inline]
    fn address(&self) -> Address {
        Address { tile: self.tile as usize, chunk: self.chunk.into(), bit: self.bit.into() }
    }
}

impl Ball {
    /// What part of the chunks that are not empty is partial.
    pub fn raggedness(&self) -> f64 {
        self.totals.partial as f64 / (self.totals.partial + self.totals.full) as f64
    }

    /// The bytes that a snapshot would take, on all ranks together.
    pub fn snapshot_bytes(&self) -> u64 {
        (self.tiling.all_tiles() * size_of::<Masks>()) as u64
            + self.totals.partial * size_of::<Chunk>() as u64
    }

    pub fn snapshot(&self) -> Snapshot {
        let parts = self.tiling.numbers.par_chunks(GRAIN).enumerate().map(|(number, part)| {
            let tiles = (number * GRAIN..number * GRAIN + part.len()).map(|tile| self.tile(tile));
            let mut packed = Vec::with_capacity(tiles.clone().map(|tile| tile.packed.len()).sum());
            let tiles = tiles.map(|tile| {
                packed.extend_from_slice(tile.packed);
                (tile.full, tile.partial, packed.len() - tile.packed.len())
            });
            Copied { tiles: tiles.collect(), packed }
        });
        Snapshot { tiling: self.tiling.clone(), parts: parts.collect() }
    }
}

impl Snapshot {
    /// The most bytes that a snapshot can take.
    pub fn most_bytes(size: Size) -> u128 {
        size.set_bytes(1, size_of::<Masks>(), 1)
    }

    #[inline]
    fn tile(&self, tile: usize) -> Tile<'_> {
        let part = &self.parts[tile / GRAIN];
        let (full, partial, start) = part.tiles[tile % GRAIN];
        Tile { full, partial, packed: &part.packed[start..] }
    }

    /// For each question, whether that one of the `snapshots` has that vertex, on whichever rank.
    pub fn contain(
        snapshots: &[&Self],
        questions: &[Question],
        cluster: &Cluster,
    ) -> Result<impl Iterator<Item = bool> + use<>> {
        let tiling = &snapshots[0].tiling;
        let answer = |question: &Question| {
            let (snapshot, address) = (snapshots[question.snapshot as usize], question.address());
            tiling
                .find(address)
                .is_some_and(|tile| snapshot.tile(tile).contains(address, tiling.extent))
        };
        Ok(cluster
            .ask(questions, |question| tiling.owner(question.address()), answer)?
            .into_iter()
            .map(|answer| answer != 0))
    }

    /// This rank's vertices that an `earlier` snapshot lacks, in the tiles that pass `test`, which
    /// is given a tile's [`Address::tile`] and its shape.
    pub fn beyond(
        &self,
        earlier: &Self,
        test: impl Fn(usize, usize) -> bool + Sync + Send,
    ) -> impl ParallelIterator<Item = Address> {
        let (extent, tiles_per_shape) = (self.tiling.extent, self.tiling.tiles_per_shape);
        let tiles = self.tiling.numbers.par_iter().enumerate().with_min_len(GRAIN);
        tiles.flat_map_iter(move |(tile, &number)| {
            let (with, without, tile) = (self.tile(tile), earlier.tile(tile), number as usize);
            let chunks = (with.full | with.partial) & !without.full;
            ones(if chunks != 0 && test(tile, tile / tiles_per_shape) { chunks } else { 0 })
                .flat_map(move |chunk| {
                    let orders =
                        with.chunk(chunk, extent).zip(without.chunk(chunk, extent), |a, b| a & !b);
                    orders.bits().map(move |bit| Address { tile, chunk, bit })
                })
        })
    }
}
