//! Sets of vertices that are described in bulk: the sources of a search, and the starts it counts.
//!
//! Within a tile, a pattern comes down to pinning some of the low labels to places. Few different
//! lists of pins occur, so each is turned into bits once and shared by all the tiles that have it.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use rayon::prelude::*;

use super::index::{Chunk, LOW, ones};
use super::tile::{Extent, Tile};
use super::tiling::{GRAIN, Tiling};
use crate::control::Control;
use crate::error::Result;

/// For each low label, its place among the low labels, unless it is free to take any.
pub type Pins = [Option<u8>; LOW];

/// A set of vertices, as far as it lies in this rank's tiles.
pub struct Region {
    /// For each tile, its entry in the palette.
    colours: Vec<u32>,
    palette: Vec<Painted>,
    bytes: u128,
}

struct Painted {
    full: u64,
    partial: u64,
    packed: Vec<Chunk>,
}

const NOTHING: u32 = 0;
const EVERYTHING: u32 = 1;

/// `AT[label][place]`: the orders of six labels that have this label at this place.
static AT: LazyLock<[[Chunk; 6]; 6]> = LazyLock::new(|| {
    std::array::from_fn(|label| {
        std::array::from_fn(|place| Chunk::of(|order| usize::from(order[place]) == label))
    })
});

impl Region {
    /// The union, in each tile, of what `describe` lists when it is given the tile's shape and
    /// one of its orders. `in_use` is how many bytes the job holds besides.
    pub fn new(
        tiling: &Tiling,
        in_use: u128,
        control: &Control,
        describe: impl Fn(usize, &[u8], &mut Vec<Pins>) + Sync,
    ) -> Result<Self> {
        let free = Pins::default();
        let known = HashMap::from([(vec![], NOTHING), (vec![free], EVERYTHING)]);
        let known = Mutex::new((known, 4 * tiling.len() as u128));
        let colour = |pins: &mut Vec<Pins>, tile| -> Result<u32> {
            let (shape, order) = tiling.first_in(tile);
            pins.clear();
            describe(shape, &order, pins);
            if pins.is_empty() || pins.contains(&free) {
                return Ok(if pins.is_empty() { NOTHING } else { EVERYTHING });
            }
            let (known, bytes) = &mut *known.lock().expect("no thread panics");
            if let Some(&colour) = known.get(pins) {
                return Ok(colour);
            }
            *bytes +=
                (128 + size_of_val(&pins[..]) + tiling.extent.len() * size_of::<Chunk>()) as u128;
            control.check_memory(in_use + *bytes, "the search, with these patterns,")?;
            let colour = known.len() as u32;
            known.insert(pins.clone(), colour);
            Ok(colour)
        };
        let mut colours = vec![NOTHING; tiling.len()];
        colours.par_chunks_mut(GRAIN).enumerate().try_for_each(|(part, colours)| {
            let mut pins = Vec::new();
            for (tile, slot) in (part * GRAIN..).zip(colours) {
                *slot = colour(&mut pins, tile)?;
            }
            control.check()
        })?;
        let (known, bytes) = known.into_inner().expect("no thread panics");
        let mut lists: Vec<_> = known.into_iter().collect();
        lists.sort_unstable_by_key(|&(_, colour)| colour);
        let palette = lists
            .par_iter()
            .with_min_len(16)
            .map(|(pins, _)| control.check().map(|()| paint(pins, tiling.extent)));
        Ok(Self { colours, palette: palette.collect::<Result<_>>()?, bytes })
    }

    /// How many bytes it takes.
    pub fn bytes(&self) -> u128 {
        self.bytes
    }

    #[inline(always)]
    pub(super) fn tile(&self, tile: usize) -> Tile<'_> {
        let painted = &self.palette[self.colours[tile] as usize];
        Tile { full: painted.full, partial: painted.partial, packed: &painted.packed }
    }

    /// How many vertices it has in this rank's tiles.
    pub(super) fn count(&self, extent: &Extent) -> u64 {
        (0..self.colours.len())
            .into_par_iter()
            .with_min_len(GRAIN)
            .map(|tile| u64::from(self.tile(tile).count(extent)))
            .sum()
    }
}

fn paint(list: &[Pins], extent: &Extent) -> Painted {
    let mut painted = Painted { full: 0, partial: 0, packed: Vec::new() };
    for chunk in ones(extent.chunks) {
        let (seven, six) = ((chunk / 8) as u8, (chunk % 8) as u8);
        let here = list.iter().filter(|pins| {
            pins[7].is_none_or(|place| place == seven)
                && pins[6].is_none_or(|place| place == six)
                && pins[..6].iter().flatten().all(|place| ![seven, six].contains(place))
        });
        let orders = here.map(|pins| {
            let pinned =
                pins[..6].iter().enumerate().filter_map(|(label, &place)| Some((label, place?)));
            pinned.fold(extent.full, |orders, (label, place)| {
                let place = place - u8::from(place > seven) - u8::from(place > six);
                orders.zip(&AT[label][usize::from(place)], |a, b| a & b)
            })
        });
        match orders.fold(Chunk::EMPTY, |union, orders| union.zip(&orders, |a, b| a | b)) {
            Chunk::EMPTY => {}
            orders if orders == extent.full => painted.full |= 1 << chunk,
            orders => {
                painted.partial |= 1 << chunk;
                painted.packed.push(orders);
            }
        }
    }
    painted
}
