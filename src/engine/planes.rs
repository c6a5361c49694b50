//! Every distance of one search, in five bits a vertex.
//!
//! Let g be the cyclic Gray code of five bits, in which g(d) and g(d + 1) differ in one place. After
//! level d, each partial chunk of the ball is XORed into the bit plane of that place. A vertex at
//! distance t, in a chunk that is full from level e, is thus toggled at the levels t to e − 1, and
//! ends with the code g(t) XOR g(e). That gives t modulo 32. Most chunks are partial for fewer than
//! 32 levels, and then it gives t itself.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::ball::BitBall;
use super::graph::Size;
use super::index::{Address, Chunk, ones};
use super::pool::Zeroed;
use super::tile::Extent;
use super::tiling::{GRAIN, Tiling};
use crate::error::Result;

const PLANES: usize = 5;
/// The planes hold distances modulo this.
pub const PERIOD: usize = 1 << PLANES;

/// The distances from the sources of one search, in one process.
pub struct Planes {
    tiling: Arc<Tiling>,
    /// The words of a chunk that hold any order.
    words: Range<usize>,
    /// A record for each chunk: its [`Span`], and then those words of each plane.
    records: Zeroed<u64>,
    /// How many levels have been recorded.
    levels: usize,
}

/// What the planes say of one vertex.
pub enum Reading {
    Distance(usize),
    Unreached,
    /// Its chunk was partial for too long to tell more than this: if the vertex was reached at
    /// all, its distance has this remainder modulo [`PERIOD`].
    Remainder(usize),
}

/// The levels for which a chunk was partial. Each is stored plus one, so that zero means never.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Span {
    touched: u32,
    filled: u32,
}

fn gray(level: usize) -> usize {
    let level = level % PERIOD;
    level ^ level >> 1
}

/// The place in which the codes of this level and the next differ.
fn plane_after(level: usize) -> usize {
    (gray(level) ^ gray(level + 1)).trailing_zeros() as usize
}

fn words_in_use(extent: &Extent) -> Range<usize> {
    let unused = extent.full.0.iter().take_while(|&&word| word == 0).count();
    unused..extent.full.0.len()
}

impl Planes {
    /// The bytes that the planes of a graph take.
    pub fn bytes(size: Size) -> u128 {
        let extent = Extent::of(size.labels);
        let record = 8 * (1 + PLANES * words_in_use(extent).len());
        size.tiles().saturating_mul((extent.len() * record) as u128)
    }

    pub fn new(tiling: Arc<Tiling>) -> Result<Self> {
        let words = words_in_use(tiling.extent);
        let record = 1 + PLANES * words.len();
        let records = Zeroed::new(tiling.len() * tiling.extent.len() * record)?;
        Ok(Self { tiling, words, records, levels: 0 })
    }

    fn record_len(&self) -> usize {
        1 + PLANES * self.words.len()
    }

    /// Takes in the next level. It is called once for each radius of the ball, from 0.
    pub fn record(&mut self, ball: &BitBall) {
        let level = self.levels;
        assert_eq!(level, ball.radius());
        let plane = plane_after(level);
        let (extent, words, record_len) = (self.tiling.extent, &self.words, self.record_len());
        let tiles = self.records.par_chunks_mut(extent.len() * record_len).with_min_len(GRAIN);
        tiles.enumerate().for_each(|(number, records)| {
            let tile = ball.tile(number);
            let mut packed = tile.packed().iter();
            for chunk in ones(tile.partial() | ball.state(number).changed) {
                let record = &mut records[extent.rank(chunk) * record_len..][..record_len];
                let (span, planes) = record.split_first_mut().expect("a record has its span");
                let span: &mut Span = bytemuck::cast_mut(span);
                if span.touched == 0 {
                    span.touched = level as u32 + 1;
                }
                if tile.full() >> chunk & 1 == 1 {
                    span.filled = level as u32 + 1;
                    continue;
                }
                let Chunk(orders) = packed.next().expect("a partial chunk is stored");
                let plane = &mut planes[plane * words.len()..][..words.len()];
                for (word, orders) in plane.iter_mut().zip(&orders[words.clone()]) {
                    *word ^= orders;
                }
            }
        });
        self.levels += 1;
    }

    /// The span of a vertex's chunk, and a reader of its bit in any plane.
    #[inline]
    fn find(&self, address: Address) -> (Span, impl Fn(usize) -> usize) {
        let extent = self.tiling.extent;
        let tile = self.tiling.find(address.tile).expect("one process has every tile");
        let start = (tile * extent.len() + extent.rank(address.chunk)) * self.record_len();
        let records: &[u64] = &self.records;
        let word = start + 1 + address.bit / 64 - self.words.start;
        let bit = move |plane| records[word + plane * self.words.len()] >> (address.bit % 64) & 1;
        (bytemuck::cast(records[start]), move |plane| bit(plane) as usize)
    }

    /// The first level at which a chunk was no longer toggled.
    fn end(&self, span: Span) -> usize {
        if span.filled == 0 { self.levels } else { span.filled as usize - 1 }
    }

    /// The distance of a vertex that has a neighbour at the distance `beside`. The codes of the
    /// three that it can have differ in two planes, so only those are read.
    #[inline]
    pub fn read_beside(&self, address: Address, beside: usize) -> usize {
        let (span, bit) = self.find(address);
        let if_level = gray(beside) ^ gray(self.end(span));
        let differs = |plane: usize| bit(plane) ^ (if_level >> plane & 1);
        beside + differs(plane_after(beside)) - differs(plane_after(beside + PERIOD - 1))
    }

    /// What is known of a vertex, once the last level has been recorded.
    #[inline]
    pub fn read(&self, address: Address) -> Reading {
        let (span, bit) = self.find(address);
        let code: usize = (0..PLANES).map(|plane| bit(plane) << plane).sum();
        if span.touched == 0 {
            return Reading::Unreached;
        }
        let end = self.end(span);
        // Each bit of a number is the XOR of that bit of its Gray code and all the higher ones.
        let mut remainder = code ^ gray(end);
        for shift in [1, 2, 4] {
            remainder ^= remainder >> shift;
        }
        if end - (span.touched as usize - 1) >= PERIOD {
            return Reading::Remainder(remainder);
        }
        match end - (end + PERIOD - remainder) % PERIOD {
            distance if distance < self.levels => Reading::Distance(distance),
            _ => Reading::Unreached,
        }
    }
}
