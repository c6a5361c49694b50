//! The graph of tiles: the order in which they are stored, and their neighbours.

use std::ops::Range;
use std::sync::atomic::AtomicU8;

use rayon::prelude::*;

use super::batch::{Batch, Batches, READ_LATER, Workspace};
use super::graph::{Size, SwapGraph};
use super::halo::{self, Halo};
use super::index::{Address, LOW, MAX_LABELS, Order};
use super::room::Room;
use super::switches::Switches;
use super::tile::{CHUNKS, Extent, GRAIN};
use crate::control::Control;
use crate::error::Result;

/// What all searches of one graph share.
///
/// A tile has a *number*, which is its [`Address::tile`], and a *place* in the storage order. Each
/// rank owns a stretch of that order, and counts its tiles from 0. One process owns them all.
pub struct Tiling {
    pub(super) size: Size,
    pub(super) extent: &'static Extent,
    pub switches: Switches,
    /// The number of each own tile.
    pub(super) numbers: Vec<u32>,
    /// The place of each tile, by its number.
    stored_at: Vec<u32>,
    own: Range<usize>,
    /// How many tiles make a batch.
    pub(super) batch: usize,
    pub(super) batches: Vec<Batch>,
    pub(super) halo: Option<Halo>,
}

impl Tiling {
    /// The most bytes that one rank's tiling takes. Each rank knows where every tile is.
    pub fn bytes(size: Size, ranks: usize) -> u128 {
        let edges = size.moves * size.tiles_per_shape();
        let own = (Batch::bytes(size.tiles(), edges) + 5 * size.tiles()).div_ceil(ranks as u128);
        // The keys that sort the tiles are gone before a ball is made, and one process's is larger.
        let keys = if ranks > 1 { size_of::<Key>() as u128 * size.tiles() } else { 0 };
        own + 4 * size.tiles() + keys
    }

    /// Larger batches hold more whole cliques, and smaller ones spread better over the threads.
    fn usual_batch(tiles: usize, extent: &Extent) -> usize {
        let most = 1024 * (CHUNKS / extent.len()).min(4);
        (tiles / 64).next_power_of_two().clamp(32, most.next_power_of_two())
    }

    /// **Collective.** The batches are small enough for the least `room` that a ball will have.
    pub fn new(
        graph: &impl SwapGraph,
        switches: Switches,
        room: Room,
        control: &Control,
    ) -> Result<Self> {
        let (size, cluster) = (graph.size(), control.cluster());
        let extent = Extent::of(size.labels);
        let keys = storage_order(graph, control)?;
        let mut stored_at = vec![0; keys.len()];
        for (place, key) in (0..).zip(&keys) {
            stored_at[key.number() as usize] = place;
        }
        let own = halo::stretch(keys.len(), cluster);
        let numbers: Vec<_> = keys[own.clone()].iter().map(|key| key.number()).collect();
        drop(keys);

        // Ranks work in step, so the one with least room decides.
        let rounds = cluster.gather(vec![halo::rounds(room)])?.into_iter().fold(1, usize::max);
        let usual = Self::usual_batch(stored_at.len().div_ceil(cluster.size() * rounds), extent);
        let largest = cluster.gather(vec![room.largest_batch(control.threads())])?;
        let batch = largest.into_iter().fold(switches.batch.unwrap_or(usual), usize::min);
        assert!(batch.is_power_of_two());

        let mut readerships: Vec<_> = numbers.iter().map(|_| AtomicU8::new(0)).collect();
        let maker = Batches {
            graph,
            stored_at: &stored_at,
            own: own.clone(),
            size: batch,
            has_hubs: switches.hubs,
            may_spill: !room.is_whole(),
            readerships: &readerships,
        };
        let make = |space: &mut Workspace, (index, numbers)| {
            control.check().map(|()| maker.make(index, numbers, space))
        };
        let batches = numbers.par_chunks(batch).enumerate().map_init(Workspace::default, make);
        let mut batches = batches.collect::<Result<Vec<_>>>()?;
        let halo = Halo::connect(&mut batches, batch, stored_at.len(), rounds, cluster)?;
        note_readers(&mut batches, batch, &mut readerships, halo.as_ref());
        Ok(Self { size, extent, switches, numbers, stored_at, own, batch, batches, halo })
    }

    /// How many tiles this rank owns.
    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The most bytes that this rank's messages take at one time.
    pub fn message_bytes(&self) -> u128 {
        self.halo.as_ref().map_or(0, |halo| halo.bytes(self.extent))
    }

    /// Which of this rank's tiles has this number, if one has.
    #[inline]
    pub(super) fn find(&self, number: usize) -> Option<usize> {
        let place = self.stored_at[number] as usize;
        self.own.contains(&place).then(|| place - self.own.start)
    }

    /// Whether this rank has the tile with this number.
    #[inline]
    pub fn owns(&self, number: usize) -> bool {
        self.find(number).is_some()
    }

    /// The shape of one of this rank's tiles, and its order in which the low labels ascend.
    pub(super) fn first_in(&self, tile: usize) -> (usize, Order) {
        Address::first_in(self.numbers[tile] as usize).vertex(self.size.labels)
    }
}

/// Tells each batch, of `size` tiles, who reads it. That comes from the very edges that are followed,
/// so no page goes back before its last reader, whatever the graph is.
fn note_readers(
    batches: &mut [Batch],
    size: usize,
    readerships: &mut [AtomicU8],
    halo: Option<&Halo>,
) {
    // One more batch stands for the other ranks.
    let count = batches.len();
    let mut last_readers = vec![0; count + 1];
    for (reader, batch) in (0..).zip(&*batches) {
        batch.neighbours.iter().for_each(|&read| last_readers[read as usize] = reader);
    }
    for tile in halo.into_iter().flat_map(Halo::exports) {
        *readerships[tile].get_mut() |= READ_LATER;
        last_readers[tile / size] = count as u32;
    }
    let each = batches.par_iter_mut().zip(readerships.par_chunks(size)).zip(last_readers);
    each.with_min_len(16).for_each(|((batch, readerships), last_reader)| {
        batch.last_readers[1] = batch.last_readers[0].max(last_reader);
        batch.set_readerships(readerships);
    });
}

/// What a tile is sorted by: the berths of its labels, and then its number.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u128);

impl Key {
    fn new(berths: u64, number: u32) -> Self {
        Self(u128::from(berths) << 32 | u128::from(number))
    }

    fn number(self) -> u32 {
        self.0 as u32
    }
}

/// Sorts the tiles by where their high labels stand, the stillest berth first. Most moves leave
/// those wagons alone, so most neighbours are stored close by. Where there are no high labels, the
/// berths that the low ones take between them serve.
fn storage_order(graph: &impl SwapGraph, control: &Control) -> Result<Vec<Key>> {
    let size = graph.size();
    let key = |number: u32| {
        let (shape, order) = Address::first_in(number as usize).vertex(size.labels);
        let mut taken = [u16::MAX; MAX_LABELS];
        let mut len = 0;
        for (&label, berth) in order.iter().zip(graph.berths(shape)) {
            if size.labels <= LOW {
                taken[len] = berth.min(0xfff);
                len += 1;
            } else if let Some(high) = usize::from(label).checked_sub(LOW) {
                taken[len] = berth.min(0x1ff) << 3 | high as u16;
                len += 1;
            }
        }
        taken[..len].sort_unstable();
        let berths = taken[..5].iter().fold(0, |key, &berth| key << 12 | u64::from(berth & 0xfff));
        Key::new(berths, number)
    };
    let mut keys = vec![Key::default(); size.tiles() as usize];
    keys.par_chunks_mut(GRAIN).enumerate().try_for_each(|(share, keys)| {
        for (number, entry) in ((share * GRAIN) as u32..).zip(keys) {
            *entry = key(number);
        }
        control.check()
    })?;
    keys.par_sort_unstable();
    Ok(keys)
}
