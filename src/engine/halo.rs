//! The tiles that ranks need from each other. A process that works alone needs none of this.
//!
//! Each rank owns one stretch of the storage order, so most moves stay within a rank. A level is
//! done in rounds, to keep the messages small. In each, a rank grows some of its batches, after
//! receiving a *ghost* of each foreign tile that they read. The ghosts' states follow those of its
//! own tiles, so the level treats them like any others.

use std::ops::Range;

use rayon::prelude::*;

use super::batch::{Batch, Edge, Source};
use super::index::{Chunk, ones};
use super::pool::{Page, Pool, Writer};
use super::reader::Reader;
use super::room::Room;
use super::state::State;
use super::tile::{Extent, GRAIN, rank};
use crate::cluster::Cluster;
use crate::error::Result;

/// How many rounds a level takes, where the memory is ample.
const ROUNDS: usize = 32;

/// This rank's stretch of the storage order of so many tiles.
pub fn stretch(tiles: usize, cluster: &Cluster) -> Range<usize> {
    let start = |rank: usize| (rank * tiles.div_ceil(cluster.size())).min(tiles);
    start(cluster.rank())..start(cluster.rank() + 1)
}

/// How many rounds keep the messages to a small part of a room.
pub fn rounds(room: Room) -> usize {
    let shortage = Room::whole(room.size, room.ranks).div_ceil(2 * room.bytes.max(1));
    if room.ranks == 1 { 1 } else { ROUNDS * shortage as usize }
}

pub struct Halo {
    rounds: Vec<Round>,
}

pub struct Round {
    batches: Range<usize>,
    /// For each rank, the tiles of this one that it needs, in the order of its ghosts.
    exports: Vec<Vec<u32>>,
    /// For each rank, how many of this one's ghosts are its tiles.
    imports: Vec<usize>,
}

impl Halo {
    /// **Collective.** Takes edges that give places in the storage order of so many `tiles`, and
    /// points them at own tiles and ghosts. A batch has `size` tiles.
    pub fn connect(
        batches: &mut [Batch],
        size: usize,
        tiles: usize,
        rounds: usize,
        cluster: &Cluster,
    ) -> Result<Option<Self>> {
        if cluster.size() == 1 {
            return Ok(None);
        }
        let own = stretch(tiles, cluster);
        let share = tiles.div_ceil(cluster.size());
        let per_round = share.div_ceil(size).div_ceil(rounds);
        let mut rounds = Vec::new();
        for first in (0..share.div_ceil(size)).step_by(per_round) {
            let round = first.min(batches.len())..(first + per_round).min(batches.len());
            let ghosts = point_at_ghosts(&mut batches[round.clone()], &own);
            let mut requests = vec![Vec::new(); cluster.size()];
            for place in ghosts {
                requests[place / share].push((place % share) as u32);
            }
            let imports = requests.iter().map(Vec::len).collect();
            rounds.push(Round { batches: round, exports: cluster.exchange(&requests)?, imports });
        }
        Ok(Some(Self { rounds }))
    }

    pub fn rounds(&self) -> impl Iterator<Item = &Round> {
        self.rounds.iter()
    }

    /// The tiles of this rank that others read.
    pub fn exports(&self) -> impl Iterator<Item = usize> {
        self.rounds().flat_map(|round| round.exports.iter().flatten()).map(|&tile| tile as usize)
    }

    /// The most ghosts that one round has.
    pub fn ghosts(&self) -> usize {
        self.rounds().map(Round::ghosts).max().unwrap_or(0)
    }

    /// The most bytes that the messages of one round take. What is sent is copied once.
    pub fn bytes(&self, extent: &Extent) -> u128 {
        let exports = self.rounds().map(|round| round.exports.iter().map(Vec::len).sum::<usize>());
        let tiles = self.ghosts() + 2 * exports.max().unwrap_or(0);
        (tiles * (extent.len() + 1) * size_of::<Chunk>()) as u128
    }
}

/// Renumbers the sources of the edges. Returns the places of the ghosts, ascending.
fn point_at_ghosts(batches: &mut [Batch], own: &Range<usize>) -> Vec<usize> {
    let mut ghosts = Vec::new();
    for edge in batches.iter().flat_map(|batch| &batch.edges) {
        match edge.source() {
            Source::Tile(place) if !own.contains(&place) => ghosts.push(place),
            _ => {}
        }
    }
    ghosts.par_sort_unstable();
    ghosts.dedup();
    batches.par_iter_mut().flat_map_iter(|batch| &mut batch.edges).for_each(|edge| {
        if let Source::Tile(place) = edge.source() {
            let tile = match ghosts.binary_search(&place) {
                Ok(ghost) => own.len() + ghost,
                Err(_) => place - own.start,
            };
            *edge = Edge::new(Source::Tile(tile), edge.route);
        }
    });
    ghosts
}

impl Round {
    /// The batches that this rank grows in it.
    pub fn batches(&self) -> Range<usize> {
        self.batches.clone()
    }

    /// How many ghosts it has.
    pub fn ghosts(&self) -> usize {
        self.imports.iter().sum()
    }

    /// **Collective.** Sends the `own` tiles that others need, and fills in the `ghosts`. Returns
    /// their pages. A tile travels only if it has changed: as a header, and then those of its
    /// partial chunks that have changed.
    ///
    /// # Safety
    ///
    /// The own tiles that others need have their partial chunks in `pool`, which nothing else uses
    /// meanwhile.
    pub unsafe fn trade(
        &self,
        own: &[State],
        ghosts: &mut [State],
        pool: &Pool,
        cluster: &Cluster,
    ) -> Result<Vec<Page>> {
        let pack = |(share, tiles): (usize, &[u32])| {
            // SAFETY: no page moves or goes back before the messages are made.
            let mut reader = unsafe { Reader::new(own, pool) };
            let mut parcel = Vec::new();
            for (index, &tile) in (share * GRAIN..).zip(tiles) {
                let state = &own[tile as usize];
                let news = state.partial & state.changed;
                if state.changed != 0 {
                    let mut header = Chunk::EMPTY;
                    header.0[..3].copy_from_slice(&[index as u64, state.full, news]);
                    parcel.push(header);
                }
                if news != 0 {
                    let packed = reader.tile(tile as usize)?.packed();
                    parcel.extend(ones(news).map(|chunk| packed[rank(state.partial, chunk)]));
                }
            }
            Ok(parcel)
        };
        let message = |tiles: &Vec<u32>| {
            let parcels = tiles.par_chunks(GRAIN).enumerate().map(pack);
            Ok(parcels.collect::<Result<Vec<_>>>()?.concat())
        };
        let outgoing = self.exports.iter().map(message).collect::<Result<Vec<_>>>()?;
        let messages = cluster.exchange(&outgoing)?;

        ghosts.fill(State::default());
        let mut writer = Writer::default();
        let mut first = 0;
        for (message, imports) in messages.iter().zip(&self.imports) {
            let mut message = &message[..];
            while let [Chunk([index, full, partial, ..]), rest @ ..] = message {
                let packed;
                (packed, message) = rest.split_at(partial.count_ones() as usize);
                // SAFETY: the writer is new, and the pages go back only when the round is over.
                unsafe { writer.room(pool, packed.len(), 0)? }.copy_from_slice(packed);
                let start = writer.keep(packed.len());
                ghosts[first + *index as usize] =
                    State::new(*full, *partial, full | partial, start, 0);
            }
            first += imports;
        }
        Ok(writer.finish())
    }
}
