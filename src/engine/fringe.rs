//! What a ball still lacks when it has nearly covered its component.

use rayon::prelude::*;

use super::ball::BitBall;
use super::graph::Size;
use super::index::{Address, Chunk, ones};
use super::piece::Piece;
use super::reader::Reader;
use super::region::Region;
use super::switches::natively;
use super::tile::{Extent, Masks, Tile, rank};
use super::tiling::Tiling;
use super::zeroed::Zeroed;
use crate::control::Control;
use crate::error::Result;

/// A set of vertices that takes memory only for the tiles that it meets. It needs no tiling, since
/// it finds them by their numbers.
pub struct Fringe {
    tiles_per_shape: usize,
    extent: &'static Extent,
    /// For each 64 numbers, the tiles that have any vertex, and how many such come before.
    groups: Vec<(u64, usize)>,
    /// The masks of each of those, and where its partial chunks start.
    tiles: Vec<(Masks, usize)>,
    packed: Zeroed<Chunk>,
}

/// A stretch of a fringe's chunks that is being filled, and the tiles so far.
struct Filling<'a> {
    packed: &'a mut [Chunk],
    /// Where the stretch starts, and how much of it is filled.
    start: usize,
    len: usize,
    /// Each tile's number, its masks, and where its partial chunks start.
    tiles: Vec<(usize, Masks, usize)>,
}

impl Filling<'_> {
    /// Adds a chunk that is not empty. Those of a tile come together, and ascend.
    #[inline(always)]
    fn push(&mut self, number: usize, chunk: usize, orders: Chunk, extent: &Extent) {
        if self.tiles.last().is_none_or(|&(last, ..)| last != number) {
            self.tiles.push((number, Masks::default(), self.start + self.len));
        }
        let (_, masks, _) = self.tiles.last_mut().expect("the tile is there");
        if orders == extent.full {
            masks.full |= 1 << chunk;
        } else {
            masks.partial |= 1 << chunk;
            self.packed[self.len] = orders;
            self.len += 1;
        }
    }
}

impl BitBall {
    /// **Collective.** How many partial chunks a component has. No region stands for a connected graph.
    pub fn ragged_chunks(&self, component: Option<&Region>, control: &Control) -> Result<u64> {
        control.cluster().sum(component.map_or(0, Region::partial_chunks))
    }

    /// The vertices of this rank's tiles that are in the `component` and not in the ball.
    pub fn fringe(&self, component: Option<&Region>, control: &Control) -> Result<Fringe> {
        let Tiling { size, extent, batch, numbers, .. } = &*self.tiling;
        let whole = |tile| component.map_or(extent.everything(), |it| it.tile(tile));
        let tiles_of = |index: usize| index * batch..numbers.len().min((index + 1) * batch);
        // A chunk can be partial only if it is so in the ball or in the component.
        let ragged =
            |tile| (self.state(tile).partial | whole(tile).partial()).count_ones() as usize;
        let lens: Vec<usize> = match component {
            None => self.summaries.iter().map(|it| it.totals.partial as usize).collect(),
            Some(_) => {
                let batches = (0..self.summaries.len()).into_par_iter();
                batches.map(|index| tiles_of(index).map(ragged).sum()).collect()
            }
        };
        let mut packed = Zeroed::new(lens.iter().sum())?;
        let (mut unfilled, mut start) = (&mut packed[..], 0);
        let mut fillings = Vec::new();
        for len in lens {
            let packed = unfilled.split_off_mut(..len).expect("they were counted");
            fillings.push(Filling { packed, start, len: 0, tiles: Vec::new() });
            start += len;
        }
        let fill = |reader: &mut Reader, (index, filling): (usize, &mut Filling)| {
            natively(
                #[inline(always)]
                || {
                    for tile in tiles_of(index) {
                        let (with, without) = (whole(tile), reader.tile(tile)?);
                        for chunk in ones((with.full() | with.partial()) & !without.full()) {
                            let orders =
                                with.chunk(chunk, extent).without(without.chunk(chunk, extent));
                            if orders != Chunk::EMPTY {
                                filling.push(numbers[tile] as usize, chunk, orders, extent);
                            }
                        }
                    }
                    control.check()
                },
            )
        };
        fillings.par_iter_mut().enumerate().try_for_each_init(|| self.reader(), fill)?;
        let tiles: Vec<_> = fillings.into_iter().map(|filling| filling.tiles).collect();
        Ok(Fringe::new(*size, &tiles, packed))
    }
}

impl Fringe {
    /// The most bytes that a fringe takes, if it meets so many tiles and has so many partial chunks.
    pub fn bytes(size: Size, tiles: u64, partial: u64) -> u64 {
        let groups = size.tiles().div_ceil(64) as usize * size_of::<(u64, usize)>();
        let tile = size_of::<(Masks, usize)>();
        groups as u64 + tiles * tile as u64 + partial * size_of::<Chunk>() as u64
    }

    /// The bytes that it takes besides while it is being made.
    pub fn bytes_to_make(tiles: u64) -> u64 {
        tiles * 2 * size_of::<(usize, Masks, usize)>() as u64
    }

    /// Puts the tiles of some fillings in the order of their numbers.
    fn new(size: Size, fillings: &[Vec<(usize, Masks, usize)>], packed: Zeroed<Chunk>) -> Self {
        let mut groups = vec![(0_u64, 0); size.tiles().div_ceil(64) as usize];
        for &(number, ..) in fillings.iter().flatten() {
            groups[number / 64].0 |= 1 << (number % 64);
        }
        let mut count = 0;
        for (present, before) in &mut groups {
            *before = count;
            count += present.count_ones() as usize;
        }
        let mut tiles = vec![(Masks::default(), 0); count];
        for &(number, masks, start) in fillings.iter().flatten() {
            let (present, before) = groups[number / 64];
            tiles[before + rank(present, number % 64)] = (masks, start);
        }
        let (tiles_per_shape, extent) = (size.tiles_per_shape() as usize, Extent::of(size.labels));
        Self { tiles_per_shape, extent, groups, tiles, packed }
    }

    /// The union of `pieces`, which ascend, and take no more than so many `bytes` as a fringe.
    pub fn of(size: Size, bytes: u64, pieces: impl Iterator<Item = Result<Piece>>) -> Result<Self> {
        let mut packed = Zeroed::new(bytes as usize / size_of::<Chunk>())?;
        let mut filling = Filling { packed: &mut packed, start: 0, len: 0, tiles: Vec::new() };
        for piece in pieces {
            let piece = piece?;
            let (chunk, orders) = piece.chunk();
            filling.push(piece.tile(), chunk, orders, Extent::of(size.labels));
        }
        let tiles = filling.tiles;
        Ok(Self::new(size, &[tiles], packed))
    }

    #[inline(always)]
    fn tile(&self, number: usize) -> Option<Tile<'_>> {
        let (present, before) = self.groups[number / 64];
        if present >> (number % 64) & 1 == 0 {
            return None;
        }
        let (masks, start) = &self.tiles[before + rank(present, number % 64)];
        Some(masks.with(&self.packed[*start..]))
    }

    #[inline(always)]
    pub fn contains(&self, address: Address) -> bool {
        self.tile(address.tile).is_some_and(|tile| tile.contains(address, self.extent))
    }

    #[inline(always)]
    fn tiles(&self, shape: usize) -> impl Iterator<Item = (usize, Tile<'_>)> {
        let numbers = shape * self.tiles_per_shape..(shape + 1) * self.tiles_per_shape;
        numbers.filter_map(
            #[inline(always)]
            |number| Some((number, self.tile(number)?)),
        )
    }

    /// How many vertices it has in a shape.
    pub fn count(&self, shape: usize) -> u64 {
        natively(
            #[inline(always)]
            || {
                let mut count = 0;
                for (_, tile) in self.tiles(shape) {
                    count += u64::from(tile.count(self.extent));
                }
                count
            },
        )
    }

    /// Its vertices in a shape, in ascending pieces.
    pub fn pieces(&self, shape: usize) -> impl Iterator<Item = Piece> {
        self.tiles(shape).flat_map(move |(number, tile)| {
            let chunks = ones(tile.full() | tile.partial());
            chunks.map(move |chunk| Piece::new(number, chunk, *tile.chunk(chunk, self.extent)))
        })
    }

    /// Visits the same one by one, while `visit` returns true. Says whether it always did.
    #[inline(always)]
    pub fn all(&self, shape: usize, mut visit: impl FnMut(Address) -> bool) -> bool {
        for (number, tile) in self.tiles(shape) {
            for chunk in ones(tile.full() | tile.partial()) {
                let orders = tile.chunk(chunk, self.extent);
                let in_use =
                    (0..12).fold(0, |mask, word| mask | u64::from(orders.0[word] != 0) << word);
                for word in ones(in_use) {
                    for bit in ones(orders.0[word]) {
                        if !visit(Address { tile: number, chunk, bit: 64 * word + bit }) {
                            return false;
                        }
                    }
                }
            }
        }
        true
    }
}
