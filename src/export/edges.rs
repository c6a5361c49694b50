//! The list of a graph's edges, formatted on all threads and written in order.
//!
//! One move from one shape makes an edge for each order of the names, and their rows differ in
//! nothing else.

use std::io::Write;

use itertools::Itertools;
use rayon::prelude::*;

use crate::control::Control;
use crate::error::Result;
use crate::graph::{Shapes, Swap, next_arrangement};
use crate::parallel::OrderedWriter;
use crate::puzzle::{Layout, Wagon};

/// A block of rows has every order of the names of the last places, which are at most this many.
const ROWS_A_BLOCK: usize = 720;
/// About how much text is formatted at a time.
const BATCH_BYTES: usize = 2 << 20;

/// The rows of one move, in which the names of the first places are fixed.
struct Block {
    shape: usize,
    next: usize,
    swap: Swap,
    /// The names of its first row, each as the first wagon that has it.
    first: Vec<Wagon>,
}

/// So many bytes are copied at once, which is far quicker than a slice of any length.
const WORD: usize = 8;

/// Text that is most often short.
struct Snippet {
    /// Its first bytes, padded. The next snippet is written over the padding.
    first: [u8; WORD],
    rest: Vec<u8>,
    bytes: usize,
}

/// How one end of an edge is written, as [`Layout::show`] writes it.
struct Model {
    /// Each wagon in turn: the bars just before it, and its place in the edge's first end.
    wagons: Vec<(Snippet, usize)>,
    last_bars: Snippet,
    /// What takes the place of the last space.
    ending: u8,
}

/// What all the blocks of a layout share.
struct Edges {
    shapes: Shapes,
    names: Vec<Snippet>,
    /// How many places have one name throughout a block.
    head: usize,
    block_bytes: usize,
}

/// The most last places whose orders fit into a block, and at most how many orders they have.
fn tail(layout: &Layout) -> (usize, usize) {
    let colours = layout.colours().len();
    let (mut places, mut orders) = (0, 1);
    while places < layout.wagons() && orders * colours.min(places + 1) <= ROWS_A_BLOCK {
        places += 1;
        orders *= colours.min(places);
    }
    (places, orders)
}

/// The most text that a block has.
fn block_bytes(layout: &Layout) -> usize {
    let names = (0..layout.wagons() as Wagon).map(|wagon| Snippet::name(layout, wagon).bytes);
    let position = names.sum::<usize>() + 2 * (layout.tracks() - 1);
    2 * position * tail(layout).1
}

/// The bytes that [`write_edges`] needs.
pub fn memory_needed(layout: &Layout) -> Result<u128> {
    let shapes = Shapes::count(layout)? * layout.tracks() * size_of::<u16>();
    // There are two batches, and each block of a small layout has as much again to keep as its text.
    Ok((shapes + 4 * (BATCH_BYTES + block_bytes(layout))) as u128)
}

/// Writes each edge once. No name can hold a comma or a quote, so no cell needs quoting.
pub fn write_edges(layout: &Layout, control: &Control, out: &mut dyn Write) -> Result<()> {
    let edges = Edges::new(layout)?;
    writeln!(out, "from,to")?;
    let mut write = |text: &Vec<u8>| Ok(out.write_all(text)?);
    let mut writer = OrderedWriter::new(control, &mut write);
    for batch in &edges.blocks().chunks(BATCH_BYTES.div_ceil(edges.block_bytes)) {
        let batch = batch.collect_vec();
        writer.add(|| batch.par_iter().map(|block| edges.text(block)).collect())?;
    }
    writer.finish()
}

impl Edges {
    fn new(layout: &Layout) -> Result<Self> {
        let wagons = layout.wagons();
        Ok(Self {
            shapes: Shapes::new(layout)?,
            names: (0..wagons as Wagon).map(|wagon| Snippet::name(layout, wagon)).collect(),
            head: wagons - tail(layout).0,
            block_bytes: block_bytes(layout),
        })
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        let layout = self.shapes.layout();
        let sorted = (0..layout.wagons() as Wagon).map(|it| layout.kind(it)).sorted().collect_vec();
        // The last row of a block has its tail reversed, and the next block begins just after it.
        let firsts = std::iter::successors(Some(sorted), |first| {
            let mut next = first.clone();
            next[self.head..].reverse();
            next_arrangement(&mut next, |&name| name).then_some(next)
        });
        (0..self.shapes.len()).flat_map(move |shape| {
            // Every move changes the shape, so each edge is met once on its way up.
            let moves = self.shapes.moves(shape).into_iter().filter(move |&(next, _)| next > shape);
            let blocks = moves.cartesian_product(firsts.clone());
            blocks.map(move |((next, swap), first)| Block { shape, next, swap, first })
        })
    }

    /// The position of a shape that has at each place the wagon from the place `order[place]`.
    fn model(&self, shape: usize, order: &[usize], ending: u8) -> Model {
        let layout = self.shapes.layout();
        let as_written =
            self.shapes.places(shape).zip(order).sorted_by_key(|&((track, height), _)| {
                (
                    track,
                    if layout.written_from_open_end(track) { usize::MAX - height } else { height },
                )
            });
        let mut wagons = Vec::with_capacity(order.len());
        let mut last_track = 0;
        for ((track, _), &place) in as_written {
            wagons.push((Snippet::bars(track - last_track), place));
            last_track = track;
        }
        Model { wagons, last_bars: Snippet::bars(layout.tracks() - 1 - last_track), ending }
    }

    fn text(&self, block: &Block) -> Vec<u8> {
        let mut order = (0..self.names.len()).collect_vec();
        let from = self.model(block.shape, &order, b',');
        block.swap.apply(&mut order);
        let to = self.model(block.next, &order, b'\n');

        let mut row = block.first.clone();
        let mut text = vec![0; self.block_bytes + WORD];
        let mut end = 0;
        loop {
            let name = |place: usize| &self.names[usize::from(row[place])];
            end = from.write(name, &mut text, end);
            end = to.write(name, &mut text, end);
            if !next_arrangement(&mut row[self.head..], |&name| name) {
                break;
            }
        }
        text.truncate(end);
        text
    }
}

impl Model {
    /// Writes the position at `end`, and returns the new end.
    fn write<'a>(
        &self,
        name: impl Fn(usize) -> &'a Snippet,
        text: &mut [u8],
        mut end: usize,
    ) -> usize {
        for (bars, place) in &self.wagons {
            end = bars.write(text, end);
            end = name(*place).write(text, end);
        }
        end = self.last_bars.write(text, end);
        text[end - 1] = self.ending;
        end
    }
}

impl Snippet {
    fn new(mut text: Vec<u8>) -> Self {
        let bytes = text.len();
        let mut first = [0; WORD];
        for (padded, byte) in first.iter_mut().zip(text.drain(..bytes.min(WORD))) {
            *padded = byte;
        }
        Self { first, rest: text, bytes }
    }

    fn name(layout: &Layout, wagon: Wagon) -> Self {
        Self::new(format!("{} ", layout.name(wagon)).into())
    }

    fn bars(count: usize) -> Self {
        Self::new(b"| ".repeat(count))
    }

    /// Writes the snippet at `end`, and returns the new end.
    #[inline]
    fn write(&self, text: &mut [u8], end: usize) -> usize {
        text[end..end + WORD].copy_from_slice(&self.first);
        if self.bytes > WORD {
            text[end + WORD..end + self.bytes].copy_from_slice(&self.rest);
        }
        end + self.bytes
    }
}
