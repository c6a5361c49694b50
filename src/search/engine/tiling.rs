//! The graph of tiles: the order in which they are stored, who owns them, and their neighbours.

use std::ops::Range;

use rayon::prelude::*;

use super::batch::{Batch, Edge, Target};
use super::halo::Halo;
use super::index::{Address, Chunk, LOW, MAX_LABELS, Order};
use super::routes;
use super::tile::Extent;
use crate::control::Control;
use crate::error::{Result, too_large};
use crate::graph::Swap;

/// How many tiles are worth another thread's while, in a pass that does little to each.
pub const GRAIN: usize = 256;

/// A move of a [`SwapGraph`].
#[derive(Clone, Copy)]
pub struct Arrow {
    /// The shape that it leads to.
    pub shape: usize,
    /// What it does to the order.
    pub swap: Swap,
    /// The moves from a vertex that share this mark lead to vertices that are all neighbours of
    /// each other. They are listed together.
    pub clique: u16,
}

/// An undirected graph of shapes, whose edges rearrange an order of the labels.
pub trait SwapGraph: Sync {
    /// How large it is.
    fn size(&self) -> Size;
    /// Appends each move from `shape`. No two lead to the same shape, and none to `shape` itself.
    fn moves(&self, shape: usize, moves: &mut Vec<Arrow>);
    /// For each place of `shape`, which slot of the puzzle it is, with the slots that change least
    /// often numbered first. This affects speed alone.
    fn slots(&self, shape: usize) -> [u8; MAX_LABELS];
}

/// The size of a [`SwapGraph`]. The counts saturate.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub labels: usize,
    pub shapes: u128,
    /// The edges, counted from both ends.
    pub moves: u128,
}

impl Size {
    fn in_tiles(&self, count: u128) -> u128 {
        (LOW as u128 + 1..=self.labels as u128).fold(count, u128::saturating_mul)
    }

    pub fn tiles(&self) -> u128 {
        self.in_tiles(self.shapes)
    }

    /// Refuses a graph whose tiles cannot be numbered, however much memory there is.
    pub fn check(&self) -> Result<()> {
        if self.labels > MAX_LABELS || self.tiles() > i32::MAX as u128 {
            too_large!(
                "the search is past the limits of {MAX_LABELS} named wagons and {} tiles, which no --memory lifts",
                i32::MAX
            );
        }
        Ok(())
    }

    /// The bytes of one rank's [`Tiling`]. Each rank knows where every tile is.
    pub fn tiling_bytes(&self, ranks: usize) -> u128 {
        let edges = self.in_tiles(self.moves).saturating_mul(size_of::<Edge>() as u128);
        (edges / ranks as u128).saturating_add(self.tiles().saturating_mul(24))
    }

    /// The bytes of one rank's part of a set that has `copies` of each tile, and `extra` beside each.
    pub(super) fn set_bytes(&self, copies: usize, extra: usize, ranks: usize) -> u128 {
        let tile = copies * (Extent::of(self.labels).len() * size_of::<Chunk>() + extra);
        self.tiles().div_ceil(ranks as u128).saturating_mul(tile as u128)
    }
}

/// What all searches of one graph share. A rank counts its own tiles from 0, in storage order.
pub struct Tiling {
    pub(super) labels: usize,
    pub(super) tiles_per_shape: usize,
    pub(super) extent: &'static Extent,
    /// The [`Address::tile`] of each of this rank's tiles.
    pub(super) numbers: Vec<u32>,
    /// Where each [`Address::tile`] is in the storage order of all ranks together.
    stored_at: Vec<u32>,
    own: Range<usize>,
    pub(super) batches: Vec<Batch>,
    pub(super) halo: Halo,
}

impl Tiling {
    /// The graph's size has passed [`Size::check`].
    pub fn new(graph: &impl SwapGraph, control: &Control) -> Result<Self> {
        let size = graph.size();
        let in_order = storage_order(graph, size, control)?;
        let mut stored_at = vec![0; in_order.len()];
        (0..).zip(&in_order).for_each(|(place, &number)| stored_at[number as usize] = place);
        let mut halo = Halo::new(in_order.len(), control.cluster());
        let own = halo.own();
        let numbers = in_order[own.clone()].to_vec();
        let batches = numbers.par_chunks(halo.batch).map(|numbers| {
            control.check()?;
            Ok(batch(graph, size.labels, numbers, &stored_at))
        });
        let mut batches = batches.collect::<Result<Vec<_>>>()?;
        halo.connect(&mut batches);
        batches
            .par_iter_mut()
            .enumerate()
            .for_each(|(number, batch)| *batch = batch.with_hubs((number * halo.batch) as u32));
        Ok(Self {
            labels: size.labels,
            tiles_per_shape: size.in_tiles(1) as usize,
            extent: Extent::of(size.labels),
            numbers,
            stored_at,
            own,
            batches,
            halo,
        })
    }

    /// How many tiles this rank owns.
    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The most that this rank's messages take at one time.
    pub fn buffer_bytes(&self) -> u128 {
        self.halo.buffer_bytes(self.extent.len())
    }

    /// How many tiles all ranks own together.
    pub(super) fn all_tiles(&self) -> usize {
        self.stored_at.len()
    }

    /// The rank that holds `address`.
    pub(super) fn owner(&self, address: Address) -> usize {
        self.halo.owner(self.stored_at[address.tile] as usize)
    }

    /// Which of this rank's tiles holds `address`, if one does.
    #[inline]
    pub(super) fn find(&self, address: Address) -> Option<usize> {
        let place = self.stored_at[address.tile] as usize;
        self.own.contains(&place).then(|| place - self.own.start)
    }

    /// The shape of one of this rank's tiles, and its order in which the low labels ascend.
    pub(super) fn first_in(&self, tile: usize) -> (usize, Order) {
        Address::first_in(self.numbers[tile] as usize).vertex(self.labels)
    }
}

/// Sorts the tiles by the slots of their high labels, the least lively slot first. Most moves leave
/// those wagons alone, so most neighbours are stored close by.
fn storage_order(graph: &impl SwapGraph, size: Size, control: &Control) -> Result<Vec<u32>> {
    let keys = (0..size.tiles() as u32).into_par_iter().with_min_len(GRAIN).map(|number| {
        if size.labels <= LOW {
            return (0, number);
        }
        let (shape, order) = Address::first_in(number as usize).vertex(size.labels);
        let mut high = [u16::MAX; MAX_LABELS - LOW];
        for (&label, slot) in
            order.iter().zip(graph.slots(shape)).filter(|&(&label, _)| usize::from(label) >= LOW)
        {
            high[usize::from(label) - LOW] = u16::from(slot) << 4 | u16::from(label);
        }
        high.sort_unstable();
        (high[..5].iter().fold(0_u64, |key, &slot| key << 12 | u64::from(slot & 0xfff)), number)
    });
    let mut keys: Vec<_> = keys.collect();
    control.check()?;
    keys.par_sort_unstable();
    Ok(keys.into_iter().map(|(_, number)| number).collect())
}

fn batch(graph: &impl SwapGraph, labels: usize, numbers: &[u32], stored_at: &[u32]) -> Batch {
    let (mut batch, mut moves) = (Batch::default(), Vec::new());
    for (tile, &number) in (0..).zip(numbers) {
        let (mut shape, mut digits) = (number as usize, [0; MAX_LABELS]);
        for (label, digit) in digits.iter_mut().enumerate().take(labels).skip(LOW) {
            (shape, *digit) = (shape / (label + 1), shape % (label + 1));
        }
        graph.moves(shape, &mut moves);
        batch.edges.extend(moves.drain(..).map(|Arrow { shape, swap, clique }| {
            let (number, swap) =
                (LOW..labels).rev().fold((shape, swap), |(number, swap), label| {
                    let (digit, rest) = swap.peel(digits[label]);
                    (number * (label + 1) + digit, rest)
                });
            Edge {
                tile: stored_at[number],
                route: routes::number(swap.inverse()),
                is_hub: false,
                clique,
            }
        }));
        batch.close(Target::Tile(tile));
    }
    batch
}
