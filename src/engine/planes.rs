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
use super::cache::{Prefetch, prefetch};
use super::graph::Size;
use super::index::{Address, Chunk, ones};
use super::switches::natively;
use super::tile::{Extent, GRAIN};
use super::tiling::Tiling;
use super::zeroed::Zeroed;
use crate::error::Result;

const PLANES: usize = 5;
/// The planes hold distances modulo this.
pub const PERIOD: usize = 1 << PLANES;
/// A chunk and its record are asked for so many chunks before they are read.
const TOGGLES_AHEAD: usize = 16;

/// The distances from the sources of one search, in one process.
pub struct Planes {
    tiling: Arc<Tiling>,
    /// The words of a chunk that hold any order.
    words: Range<usize>,
    /// A span for each chunk.
    spans: Zeroed<Span>,
    /// A record for each chunk: those words of each plane.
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
        let chunk = size_of::<Span>() + PLANES * words_in_use(extent).len() * size_of::<u64>();
        size.tiles().saturating_mul((extent.len() * chunk) as u128)
    }

    pub fn new(tiling: Arc<Tiling>) -> Result<Self> {
        let words = words_in_use(tiling.extent);
        let chunks = tiling.len() * tiling.extent.len();
        let (spans, records) = (Zeroed::new(chunks)?, Zeroed::new(chunks * PLANES * words.len())?);
        Ok(Self { tiling, words, spans, records, levels: 0 })
    }

    /// Takes in the next level. It is called once for each radius of the ball, from 0. The ball
    /// must have no scratch space.
    pub fn record(&mut self, ball: &BitBall) {
        assert_eq!(self.levels, ball.radius());
        let chunks = GRAIN * self.tiling.extent.len();
        let words = &self.words;
        let records = self.records.par_chunks_mut(chunks * PLANES * words.len());
        let stretches = self.spans.par_chunks_mut(chunks).zip(records).enumerate();
        stretches.for_each_init(Vec::new, |toggles, (stretch, (spans, records))| {
            natively(
                #[inline(always)]
                || {
                    list_toggles(ball, stretch * GRAIN, spans, toggles);
                    toggle(toggles, plane_after(ball.radius()), words, records);
                },
            );
        });
        self.levels += 1;
    }

    /// The span of a vertex's chunk, and the word of each plane that has its bit.
    #[inline(always)]
    fn find(&self, address: Address) -> (&Span, [&u64; PLANES]) {
        let (extent, words) = (self.tiling.extent, self.words.len());
        let tile = self.tiling.find(address.tile).expect("one process has every tile");
        let chunk = tile * extent.len() + extent.rank(address.chunk);
        let first = chunk * PLANES * words + address.bit / 64 - self.words.start;
        let record = &self.records[first..=first + (PLANES - 1) * words];
        (&self.spans[chunk], std::array::from_fn(|plane| &record[plane * words]))
    }

    /// Asks the cache for what is known of a vertex.
    #[inline(always)]
    pub fn prefetch(&self, address: Address) {
        let (span, words) = self.find(address);
        prefetch(span);
        words.into_iter().for_each(|word| prefetch(word));
    }

    /// The first level at which a chunk was no longer toggled.
    fn end(&self, span: Span) -> usize {
        if span.filled == 0 { self.levels } else { span.filled as usize - 1 }
    }

    /// The distance of a vertex that has a neighbour at the distance `beside`. The codes of the
    /// three that it can have differ in two planes, so only those are read.
    #[inline(always)]
    pub fn read_beside(&self, address: Address, beside: usize) -> usize {
        let (&span, words) = self.find(address);
        let bit = |plane: usize| (words[plane] >> (address.bit % 64) & 1) as usize;
        let if_level = gray(beside) ^ gray(self.end(span));
        let differs = |plane: usize| bit(plane) ^ (if_level >> plane & 1);
        beside + differs(plane_after(beside)) - differs(plane_after(beside + PERIOD - 1))
    }

    /// What is known of a vertex, once the last level has been recorded.
    #[inline(always)]
    pub fn read(&self, address: Address) -> Reading {
        let (&span, words) = self.find(address);
        let bit = |plane: usize| (words[plane] >> (address.bit % 64) & 1) as usize;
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

/// Brings up to date the `spans` of some tiles, from the `first` on. Lists their partial chunks,
/// each with its place among the spans.
#[inline(always)]
fn list_toggles<'a>(
    ball: &'a BitBall,
    first: usize,
    spans: &mut [Span],
    toggles: &mut Vec<(usize, &'a Chunk)>,
) {
    let (extent, mark) = (ball.tiling.extent, ball.radius() as u32 + 1);
    toggles.clear();
    for (index, spans) in spans.chunks_mut(extent.len()).enumerate() {
        let (tile, changed) = (ball.present_tile(first + index), ball.state(first + index).changed);
        for chunk in ones(changed) {
            let span = &mut spans[extent.rank(chunk)];
            span.touched = if span.touched == 0 { mark } else { span.touched };
            span.filled = if tile.full() >> chunk & 1 == 1 { mark } else { 0 };
        }
        for (chunk, orders) in ones(tile.partial()).zip(tile.packed()) {
            toggles.push((index * extent.len() + extent.rank(chunk), orders));
        }
    }
}

/// XORs those chunks into one plane of their records.
#[inline(always)]
fn toggle(toggles: &[(usize, &Chunk)], plane: usize, words: &Range<usize>, records: &mut [u64]) {
    let start = |chunk: usize| (chunk * PLANES + plane) * words.len();
    for (index, &(chunk, Chunk(orders))) in toggles.iter().enumerate() {
        if let Some(&(later, orders)) = toggles.get(index + TOGGLES_AHEAD) {
            Prefetch::from(std::ptr::from_ref(orders)).next();
            Prefetch::from(records.as_ptr().wrapping_add(start(later)).cast::<Chunk>()).next();
        }
        let plane = &mut records[start(chunk)..][..words.len()];
        for (word, orders) in plane.iter_mut().zip(&orders[words.clone()]) {
            *word ^= orders;
        }
    }
}
