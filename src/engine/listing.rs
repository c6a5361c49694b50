//! Lists of a ball's counted vertices, in storage order, which is the same for any threads and ranks.

use std::ops::ControlFlow;

use itertools::Itertools;
use rayon::prelude::*;

use super::ball::{BitBall, Newest};
use super::index::Address;
use super::piece::{Piece, pieces};
use super::tile::{GRAIN, Tile};
use crate::control::Control;
use crate::error::Result;

/// The most chunks that one rank passes to the others at a time.
const PARCEL: usize = 1 << 14;

/// How many tiles are looked through at a time.
const STRETCH: usize = 1 << 15;

impl BitBall {
    /// **Collective.** Visits the vertices that the last level added, as far as it knows them.
    pub fn list_newest(
        &self,
        control: &Control,
        mut visit: impl FnMut(Address) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        if let (Newest::First(count), 1..) = (self.newest, self.radius()) {
            let own = self.summaries.iter().flat_map(|summary| &summary.sample).take(count);
            let sample = control.cluster().gather(own.copied().collect())?;
            for address in sample.into_iter().flat_map(Piece::addresses).take(count) {
                if visit(address)?.is_break() {
                    break;
                }
            }
            return Ok(());
        }
        let has_grown = |tile| self.state(tile).changed != 0 && self.state(tile).count() > 0;
        let (mut now, mut before) = (self.reader(), self.reader_before());
        let newest = self.tiles(has_grown).map(|tile| {
            let before = before.as_mut().map_or(Ok(Tile::default()), |it| it.tile(tile))?;
            Ok(pieces(&self.tiling, tile, now.tile(tile)?, before, self.counted.as_ref()).collect())
        });
        list(newest, control, visit)
    }

    /// **Collective.** Visits the vertices outside the ball.
    pub fn list_outside(
        &self,
        control: &Control,
        visit: impl FnMut(Address) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let everything = self.tiling.extent.everything();
        let has_gaps = |tile| self.state(tile).full != everything.full();
        let mut reader = self.reader();
        let outside = self.tiles(has_gaps).map(|tile| {
            let inside = reader.tile(tile)?;
            Ok(pieces(&self.tiling, tile, everything, inside, self.counted.as_ref()).collect())
        });
        list(outside, control, visit)
    }

    /// The tiles that pass `test` and have counted vertices. Most have nothing to list, and all
    /// the threads help to pass over those.
    fn tiles(&self, test: impl Fn(usize) -> bool + Sync) -> impl Iterator<Item = usize> {
        let is_counted = |tile| self.counted.as_ref().is_none_or(|counted| counted.meets(tile));
        (0..self.tiling.len()).step_by(STRETCH).flat_map(move |first| {
            let stretch = (first..self.tiling.len().min(first + STRETCH)).into_par_iter();
            let passed = stretch.with_min_len(4 * GRAIN).filter(|&it| test(it) && is_counted(it));
            passed.collect::<Vec<_>>()
        })
    }
}

/// **Collective.** Shows every rank the pieces of the `tiles` of all, one rank's after another's.
fn list(
    tiles: impl Iterator<Item = Result<Vec<Piece>>>,
    control: &Control,
    mut visit: impl FnMut(Address) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let cluster = control.cluster();
    let mut pieces = tiles.flatten_ok();
    for speaker in 0..cluster.size() {
        // Parcels start small, since many callers want only the first few vertices.
        let mut size = 16;
        loop {
            let own = if speaker == cluster.rank() { size } else { 0 };
            let parcel = cluster.gather(pieces.by_ref().take(own).collect::<Result<_>>()?)?;
            for piece in &parcel {
                control.check()?;
                for address in piece.addresses() {
                    if visit(address)?.is_break() {
                        return Ok(());
                    }
                }
            }
            if parcel.len() < size {
                break;
            }
            size = PARCEL.min(2 * size);
        }
    }
    Ok(())
}
