//! The tiles that ranks need from each other.
//!
//! Each rank owns one stretch of the storage order, so most moves stay within a rank. A level is
//! done in rounds, to keep the buffers small. In each, a rank grows one window of its tiles, after
//! receiving a *ghost* of each foreign neighbour of that window that has changed. A process that
//! works alone has one round and no ghosts.

use std::ops::Range;

use rayon::prelude::*;

use super::batch::{Batch, Edge};
use super::index::{Chunk, ones};
use super::tile::Tile;
use crate::cluster::Cluster;
use crate::error::Result;

/// How many rounds a level takes on several ranks.
const ROUNDS: usize = 32;

pub struct Halo {
    cluster: Cluster,
    tiles: usize,
    /// How many tiles a rank owns, the last ones excepted.
    share: usize,
    /// How many of them make a batch.
    pub batch: usize,
    /// How many of them it grows in one round: a whole number of batches.
    pub window: usize,
    pub rounds: Vec<Round>,
}

#[derive(Clone, Default)]
pub struct Round {
    /// For each rank, the tiles of this one that it needs, in storage order.
    exports: Vec<Vec<u32>>,
    /// The foreign tiles that this rank needs, in storage order.
    ghosts: Vec<u32>,
}

impl Halo {
    pub fn new(tiles: usize, cluster: &Cluster) -> Self {
        let share = tiles.div_ceil(cluster.size());
        let rounds = if cluster.size() == 1 { 1 } else { ROUNDS };
        let batch = Batch::size(share / rounds);
        let window = share.div_ceil(rounds).next_multiple_of(batch);
        let round = Round { exports: vec![Vec::new(); cluster.size()], ghosts: Vec::new() };
        Self {
            cluster: cluster.clone(),
            tiles,
            share,
            batch,
            window,
            rounds: vec![round; share.div_ceil(window)],
        }
    }

    /// This rank's stretch of the storage order.
    pub fn own(&self) -> Range<usize> {
        let start = |rank: usize| (rank * self.share).min(self.tiles);
        start(self.cluster.rank())..start(self.cluster.rank() + 1)
    }

    /// The rank that owns a place in the storage order.
    pub fn owner(&self, place: usize) -> usize {
        place / self.share
    }

    /// Takes edges that give places in the storage order, and points them at own tiles and ghosts.
    /// The graph is undirected, so a rank can tell from its own edges what the others need.
    pub fn connect(&mut self, batches: &mut [Batch]) {
        if self.cluster.size() == 1 {
            return;
        }
        let own = self.own();
        let foreign = |edge: &Edge| !own.contains(&(edge.tile as usize));
        let crossings = batches.par_iter().enumerate().flat_map_iter(|(number, batch)| {
            let edges = (number * self.batch..)
                .zip(batch.lists())
                .flat_map(|(tile, (_, edges))| edges.iter().map(move |edge| (tile as u32, edge)));
            edges.filter(|(_, edge)| foreign(edge)).map(|(tile, edge)| (tile, edge.tile as usize))
        });
        let exports: Vec<_> = crossings
            .map(|(tile, other)| (other % self.share / self.window, self.owner(other), tile))
            .collect();
        for (round, rank, tile) in exports {
            let list = &mut self.rounds[round].exports[rank];
            if list.last() != Some(&tile) {
                list.push(tile);
            }
        }
        batches.par_chunks_mut(self.window / self.batch).zip(&mut self.rounds).for_each(
            |(batches, round)| {
                round.ghosts = batches
                    .iter()
                    .flat_map(|batch| &batch.edges)
                    .filter(|edge| foreign(edge))
                    .map(|edge| edge.tile)
                    .collect();
                round.ghosts.sort_unstable();
                round.ghosts.dedup();
                for edge in batches.iter_mut().flat_map(|batch| &mut batch.edges) {
                    edge.tile = match round.ghosts.binary_search(&edge.tile) {
                        Ok(ghost) => (own.len() + ghost) as u32,
                        Err(_) => edge.tile - own.start as u32,
                    };
                }
            },
        );
    }

    /// The most that the messages of one round can take, with tiles of `slot` chunks.
    pub fn buffer_bytes(&self, slot: usize) -> u128 {
        let tiles = |round: &Round| {
            round.ghosts.len() + 2 * round.exports.iter().map(Vec::len).sum::<usize>()
        };
        (self.rounds.iter().map(tiles).max().unwrap_or(0) * (slot + 1) * size_of::<Chunk>()) as u128
    }

    /// Trades the ghosts of a round. `news` gives a tile, and the mask of its chunks that changed.
    /// A tile travels as a header, followed by those of its partial chunks that changed.
    pub fn trade<'a>(
        &self,
        round: &Round,
        news: impl Fn(usize) -> (Tile<'a>, u64) + Sync,
    ) -> Result<Vec<Vec<Chunk>>> {
        let first = self.own().start as u64;
        let pack = |tiles: &[u32]| {
            let mut message = Vec::new();
            for &number in tiles {
                let (tile, changed) = news(number as usize);
                if changed != 0 {
                    let mut header = Chunk::EMPTY;
                    header.0[..3].copy_from_slice(&[
                        first + u64::from(number),
                        tile.full,
                        tile.partial & changed,
                    ]);
                    message.push(header);
                    message.extend(
                        ones(tile.partial & changed).map(|chunk| tile.packed[tile.rank(chunk)]),
                    );
                }
            }
            message
        };
        let messages: Vec<_> = round
            .exports
            .iter()
            .map(|tiles| tiles.par_chunks(self.batch).map(pack).collect::<Vec<_>>().concat())
            .collect();
        self.cluster.exchange(&messages)
    }
}

impl Round {
    /// The ghosts in `messages`. One that did not change is empty.
    pub fn ghosts<'a>(&self, messages: &'a [Vec<Chunk>]) -> Vec<Tile<'a>> {
        let mut ghosts = vec![Tile::default(); self.ghosts.len()];
        for mut message in messages.iter().map(Vec::as_slice) {
            while let [Chunk([place, full, partial, ..]), rest @ ..] = message {
                let packed;
                (packed, message) = rest.split_at(partial.count_ones() as usize);
                let ghost = self
                    .ghosts
                    .binary_search(&(*place as u32))
                    .expect("a rank sends only what is needed");
                ghosts[ghost] = Tile { full: *full, partial: *partial, packed };
            }
        }
        ghosts
    }
}
