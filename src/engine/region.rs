//! Sets of vertices that are described in bulk: the sources of a search, and the starts it counts.
//!
//! Within a tile, a pattern comes down to pinning some of the low labels to places. Few different
//! lists of pins occur, so each is turned into bits once and shared by all the tiles that have it.

use std::sync::{LazyLock, Mutex};

use foldhash::HashMap;
use rayon::prelude::*;

use super::graph::Size;
use super::index::{Chunk, LOW, Order, ones};
use super::tile::{Extent, GRAIN, Masks, Tile};
use super::tiling::Tiling;
use crate::control::Control;
use crate::error::Result;

/// For each place of the low labels, a mask of those that may stand there.
pub type Pins = [u8; LOW];

/// The pins that every order has.
pub const FREE: Pins = [u8::MAX; LOW];

/// A set of vertices, as far as it lies in this rank's tiles.
pub struct Region {
    /// For each tile, its entry in the palette.
    colours: Vec<u32>,
    palette: Vec<(Masks, Vec<Chunk>)>,
    bytes: u128,
}

const NOTHING: u32 = 0;
const EVERYTHING: u32 = 1;

/// `AT[place][label]`: the orders of six labels that have this label at this place.
static AT: LazyLock<[[Chunk; 6]; 6]> = LazyLock::new(|| {
    let mut at = [[Chunk::EMPTY; 6]; 6];
    for bit in Extent::of(6).full.bits() {
        for (place, &label) in Order::in_chunk(bit).iter().enumerate() {
            at[place][usize::from(label)].insert(bit);
        }
    }
    at
});

impl Region {
    /// The bytes that a region of so many patterns takes, in one of so many equal `shares` of a
    /// graph, unless the patterns have very many ways to match.
    pub fn usual_bytes(size: Size, shares: usize, patterns: usize) -> u128 {
        let tiles = size.tiles().div_ceil(shares as u128);
        let colours = tiles.min(64 * patterns as u128);
        tiles * size_of::<u32>() as u128 + colours * colour_bytes(Extent::of(size.labels))
    }

    /// The union, in each tile, of what `describe` lists when it is given the tile's shape and its
    /// order in which the low labels ascend. `in_use` is how many bytes the job needs besides.
    pub fn new(
        tiling: &Tiling,
        in_use: u128,
        control: &Control,
        describe: impl Fn(usize, &[u8], &mut Vec<Pins>) + Sync,
    ) -> Result<Self> {
        let mut colours = vec![NOTHING; tiling.len()];
        let known = HashMap::from_iter([(vec![], NOTHING), (vec![FREE], EVERYTHING)]);
        let known = Mutex::new((known, size_of_val(&colours[..]) as u128));
        let colour_of = |pins: &Vec<Pins>| -> Result<u32> {
            if pins.is_empty() {
                return Ok(NOTHING);
            }
            if pins.contains(&FREE) {
                return Ok(EVERYTHING);
            }
            let (known, bytes) = &mut *known.lock().expect("no thread panics");
            if let Some(&colour) = known.get(pins) {
                return Ok(colour);
            }
            *bytes += colour_bytes(tiling.extent) + size_of_val(&pins[..]) as u128;
            control.check_memory(in_use + *bytes, "the search, with these patterns,")?;
            let colour = known.len() as u32;
            known.insert(pins.clone(), colour);
            Ok(colour)
        };
        colours.par_chunks_mut(GRAIN).enumerate().try_for_each(|(share, colours)| {
            let mut pins = Vec::new();
            for (tile, colour) in (share * GRAIN..).zip(colours) {
                let (shape, order) = tiling.first_in(tile);
                pins.clear();
                describe(shape, &order, &mut pins);
                *colour = colour_of(&pins)?;
            }
            control.check()
        })?;

        let (known, bytes) = known.into_inner().expect("no thread panics");
        let mut lists: Vec<_> = known.into_iter().collect();
        lists.sort_unstable_by_key(|&(_, colour)| colour);
        let lists = lists.par_iter().with_min_len(16);
        let palette = lists.map(|(pins, _)| control.check().map(|()| paint(pins, tiling.extent)));
        Ok(Self { colours, palette: palette.collect::<Result<_>>()?, bytes })
    }

    /// How many bytes it takes.
    pub fn bytes(&self) -> u128 {
        self.bytes
    }

    #[inline(always)]
    pub(super) fn tile(&self, tile: usize) -> Tile<'_> {
        let (masks, packed) = &self.palette[self.colours[tile] as usize];
        masks.with(packed)
    }

    /// Whether it may have vertices in a tile.
    #[inline]
    pub(super) fn meets(&self, tile: usize) -> bool {
        self.colours[tile] != NOTHING
    }

    /// How many vertices it has in this rank's tiles.
    pub(super) fn count(&self, extent: &Extent) -> u64 {
        self.sum(|tile| tile.count(extent).into())
    }

    /// How many partial chunks it has in them.
    pub(super) fn partial_chunks(&self) -> u64 {
        self.sum(|tile| tile.packed().len() as u64)
    }

    fn sum(&self, measure: impl Fn(Tile) -> u64) -> u64 {
        let measures = self.palette.iter().map(|(masks, packed)| measure(masks.with(packed)));
        let measures: Vec<_> = measures.collect();
        self.colours.iter().map(|&colour| measures[colour as usize]).sum()
    }
}

fn colour_bytes(extent: &Extent) -> u128 {
    (128 + extent.len() * size_of::<Chunk>()) as u128
}

/// The orders of a tile that have any of these pins.
fn paint(list: &[Pins], extent: &Extent) -> (Masks, Vec<Chunk>) {
    let (mut masks, mut packed) = (Masks::default(), Vec::new());
    for chunk in ones(extent.chunks) {
        let (seven, six) = (chunk / 8, chunk % 8);
        let mut union = Chunk::EMPTY;
        for pins in list.iter().filter(|pins| pins[seven] >> 7 & pins[six] >> 6 & 1 == 1) {
            let mut orders = extent.full;
            let other_places = (0..LOW).filter(|&place| place != seven && place != six);
            for (at, place) in AT.iter().zip(other_places) {
                let labels = u64::from(pins[place]) & 0b11_1111;
                if labels != 0b11_1111 {
                    orders = orders & ones(labels).fold(Chunk::EMPTY, |any, label| any | at[label]);
                }
            }
            union = union | orders;
        }
        masks.push(chunk, union, extent, &mut packed);
    }
    packed.shrink_to_fit();
    (masks, packed)
}
