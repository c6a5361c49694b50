//! What a ball still lacks when it has nearly covered its component.

use rayon::prelude::*;

use super::ball::BitBall;
use super::graph::Size;
use super::index::{Address, Chunk, ones};
use super::piece::Piece;
use super::region::Region;
use super::switches::natively;
use super::tile::{Extent, Masks, Tile, rank};
use crate::control::Control;
use crate::error::Result;

/// How many tiles make a group.
const GROUP: usize = 64;

/// A set of vertices that takes memory only for the tiles that it meets. It needs no tiling, since
/// its tiles are in the order of their numbers.
pub struct Fringe {
    tiles_per_shape: usize,
    extent: &'static Extent,
    groups: Vec<Group>,
}

#[derive(Default)]
struct Group {
    /// The tiles that have any vertex.
    present: u64,
    /// The masks of each of those, and where its partial chunks start.
    tiles: Box<[(Masks, usize)]>,
    packed: Box<[Chunk]>,
}

/// A group that is being filled, chunk after chunk.
#[derive(Default)]
struct Filling {
    present: u64,
    tiles: Vec<(Masks, usize)>,
    packed: Vec<Chunk>,
}

impl Filling {
    #[inline(always)]
    fn push(&mut self, number: usize, chunk: usize, orders: Chunk, extent: &Extent) {
        if self.present >> (number % GROUP) == 0 {
            self.present |= 1 << (number % GROUP);
            self.tiles.push((Masks::default(), self.packed.len()));
        }
        let (masks, _) = self.tiles.last_mut().expect("the tile is present");
        masks.push(chunk, orders, extent, &mut self.packed);
    }

    #[inline(always)]
    fn push_difference(&mut self, number: usize, with: Tile, without: Tile, extent: &Extent) {
        for chunk in ones((with.full() | with.partial()) & !without.full()) {
            let orders = with.chunk(chunk, extent).without(without.chunk(chunk, extent));
            if orders != Chunk::EMPTY {
                self.push(number, chunk, orders, extent);
            }
        }
    }

    fn finish(&mut self) -> Group {
        let group = Group {
            present: std::mem::take(&mut self.present),
            tiles: self.tiles[..].into(),
            packed: self.packed[..].into(),
        };
        self.tiles.clear();
        self.packed.clear();
        group
    }
}

impl BitBall {
    /// **Collective.** How many vertices of ring 0 a component has, and how many partial chunks.
    /// No region stands for a connected graph.
    pub fn measure(&self, component: Option<&Region>, control: &Control) -> Result<(u64, u64)> {
        let extent = self.tiling.extent;
        let (vertices, partial) = match component {
            Some(region) => (region.count(extent), region.partial_chunks()),
            None => (self.tiling.tiles_within(0) as u64 * u64::from(extent.orders()), 0),
        };
        Ok((control.cluster().sum(vertices)?, control.cluster().sum(partial)?))
    }

    /// The vertices of ring 0 that are in the `component` and not in the ball, in this rank's tiles.
    pub fn fringe(&self, component: Option<&Region>) -> Fringe {
        let (size, extent) = (self.tiling.size, self.tiling.extent);
        let tiles = size.tiles() as usize;
        let inner = self.tiling.tiles_within(0);
        let groups = (0..tiles.div_ceil(GROUP)).into_par_iter();
        let groups = groups.map_init(Filling::default, |filling, group| {
            let numbers = group * GROUP..tiles.min((group + 1) * GROUP);
            natively(
                #[inline(always)]
                || {
                    for number in numbers {
                        if let Some(tile) = self.tiling.find(number).filter(|&tile| tile < inner) {
                            let whole = component.map_or(extent.everything(), |it| it.tile(tile));
                            filling.push_difference(number, whole, self.tile(tile), extent);
                        }
                    }
                },
            );
            filling.finish()
        });
        Fringe {
            tiles_per_shape: size.tiles_per_shape() as usize,
            extent,
            groups: groups.collect(),
        }
    }
}

impl Fringe {
    /// The most bytes that a fringe takes, if it meets so many tiles and has so many partial chunks.
    pub fn bytes(size: Size, tiles: u64, partial: u64) -> u64 {
        let groups = (size.tiles() as usize).div_ceil(GROUP) * size_of::<Group>();
        let tile = size_of::<(Masks, usize)>() + 1;
        groups as u64 + tiles * tile as u64 + partial * size_of::<Chunk>() as u64
    }

    /// The union of `pieces`, which ascend.
    pub fn of(size: Size, pieces: impl Iterator<Item = Piece>) -> Self {
        let extent = Extent::of(size.labels);
        let mut groups = Vec::new();
        groups.resize_with((size.tiles() as usize).div_ceil(GROUP), Group::default);
        let mut filling = Filling::default();
        let mut pieces = pieces.peekable();
        while let Some(piece) = pieces.next() {
            let (chunk, orders) = piece.chunk();
            filling.push(piece.tile(), chunk, orders, extent);
            let group = piece.tile() / GROUP;
            if pieces.peek().is_none_or(|next| next.tile() / GROUP != group) {
                groups[group] = filling.finish();
            }
        }
        Self { tiles_per_shape: size.tiles_per_shape() as usize, extent, groups }
    }

    #[inline(always)]
    fn tile(&self, number: usize) -> Option<Tile<'_>> {
        let group = &self.groups[number / GROUP];
        if group.present >> (number % GROUP) & 1 == 0 {
            return None;
        }
        let (masks, start) = &group.tiles[rank(group.present, number % GROUP)];
        Some(masks.with(&group.packed[*start..]))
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
