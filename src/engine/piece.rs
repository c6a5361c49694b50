//! Some vertices of one chunk: the form in which they leave the engine.

use bytemuck::{Pod, Zeroable};

use super::index::{Address, Chunk};
use super::region::Region;
use super::tile::Tile;
use super::tiling::Tiling;

/// Pieces sort by their tiles' numbers, and then by their chunks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Piece {
    /// The tile's number.
    tile: u32,
    chunk: u32,
    orders: [u64; 12],
}

impl Piece {
    #[inline]
    pub(super) fn new(tile: usize, chunk: usize, orders: Chunk) -> Self {
        Self { tile: tile as u32, chunk: chunk as u32, orders: orders.0 }
    }

    /// The piece of some vertices that share a chunk, if there are any.
    pub fn of(mut vertices: impl Iterator<Item = Address>) -> Option<Self> {
        let first = vertices.next()?;
        let mut orders = Chunk::EMPTY;
        orders.insert(first.bit);
        vertices.for_each(|vertex| orders.insert(vertex.bit));
        Some(Self::new(first.tile, first.chunk, orders))
    }

    /// The number of its tile.
    #[inline]
    pub fn tile(&self) -> usize {
        self.tile as usize
    }

    #[inline]
    pub(super) fn chunk(&self) -> (usize, Chunk) {
        (self.chunk as usize, Chunk(self.orders))
    }

    /// How many vertices it has.
    #[inline]
    pub fn len(&self) -> u32 {
        Chunk(self.orders).count()
    }

    #[inline]
    pub fn addresses(self) -> impl Iterator<Item = Address> {
        let (tile, chunk) = (self.tile as usize, self.chunk as usize);
        Chunk(self.orders).bits().map(move |bit| Address { tile, chunk, bit })
    }
}

/// The vertices of one of this rank's tiles that are in `with`, are not in `without`, and are counted.
pub fn pieces<'a>(
    tiling: &'a Tiling,
    tile: usize,
    with: Tile<'a>,
    without: Tile<'a>,
    counted: Option<&'a Region>,
) -> impl Iterator<Item = Piece> {
    let extent = tiling.extent;
    let counted = counted.map_or(extent.everything(), |counted| counted.tile(tile));
    with.minus(without, extent).filter_map(move |(chunk, orders)| {
        let orders = orders & *counted.chunk(chunk, extent);
        (orders != Chunk::EMPTY).then(|| Piece::new(tiling.numbers[tile] as usize, chunk, orders))
    })
}
