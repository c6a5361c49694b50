//! Lists of a ball's vertices, in storage order, which is the same for any threads and ranks.

use std::ops::ControlFlow;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::ball::Ball;
use super::index::{Address, Chunk, ones};
use super::tile::Tile;
use super::tiling::GRAIN;
use crate::control::Control;
use crate::error::Result;

/// The most chunks that one rank passes to the others at a time.
const PARCEL: usize = 1 << 14;

/// How many tiles are looked through at a time.
const STRETCH: usize = 1 << 15;

/// Some vertices of one chunk.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Piece {
    tile: u32,
    chunk: u32,
    orders: [u64; 12],
}

impl Ball {
    /// Visits the vertices that the last level added, or only the counted ones if it counts.
    pub fn list_newest(
        &self,
        control: &Control,
        visit: impl FnMut(Address) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let difference = |tile| {
            let (changed, before) = self.change(tile);
            (changed, self.tile(tile), before)
        };
        self.list(difference, control, visit)
    }

    /// Visits the vertices outside the ball, or only the counted ones if it counts.
    pub fn list_outside(
        &self,
        control: &Control,
        visit: impl FnMut(Address) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let everything = Tile { full: self.tiling.extent.chunks, ..Tile::default() };
        self.list(
            |tile| (everything.full & !self.tile(tile).full, everything, self.tile(tile)),
            control,
            visit,
        )
    }

    /// `difference` gives for each tile the chunks to look at, a set, and a set to leave out.
    fn list<'a>(
        &'a self,
        difference: impl Fn(usize) -> (u64, Tile<'a>, Tile<'a>) + Sync,
        control: &Control,
        mut visit: impl FnMut(Address) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (cluster, extent) = (control.cluster(), self.tiling.extent);
        // Most tiles have nothing to list, and all the threads help to pass over those.
        let tiles = (0..self.tiling.len()).step_by(STRETCH).flat_map(|first| {
            let stretch = (first..self.tiling.len().min(first + STRETCH))
                .into_par_iter()
                .with_min_len(4 * GRAIN);
            stretch.filter(|&tile| difference(tile).0 != 0).collect::<Vec<_>>()
        });
        let mut pieces = tiles.flat_map(|tile| {
            let number = self.tiling.numbers[tile];
            let (chunks, with, without) = difference(tile);
            let counted = self.counted.as_ref().map_or(with, |counted| counted.tile(tile));
            ones(chunks & (counted.full | counted.partial)).filter_map(move |chunk| {
                let orders =
                    with.chunk(chunk, extent).zip(without.chunk(chunk, extent), |a, b| a & !b);
                let orders = orders.zip(counted.chunk(chunk, extent), |a, b| a & b);
                (orders != Chunk::EMPTY).then_some(Piece {
                    tile: number,
                    chunk: chunk as u32,
                    orders: orders.0,
                })
            })
        });
        for speaker in 0..cluster.size() {
            // Parcels start small, since many callers want only the first few vertices.
            for size in std::iter::successors(Some(16), |size| Some(PARCEL.min(2 * size))) {
                let own = if speaker == cluster.rank() { size } else { 0 };
                let parcel = cluster.gather(pieces.by_ref().take(own).collect())?;
                for piece in &parcel {
                    control.check()?;
                    for bit in Chunk(piece.orders).bits() {
                        if visit(Address {
                            tile: piece.tile as usize,
                            chunk: piece.chunk as usize,
                            bit,
                        })?
                        .is_break()
                        {
                            return Ok(());
                        }
                    }
                }
                if parcel.len() < size {
                    break;
                }
            }
        }
        Ok(())
    }
}
