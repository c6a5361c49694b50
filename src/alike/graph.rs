//! The vertices, and for each swap a table of what it does to every word.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use num_traits::ToPrimitive;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::hubs::{Hubs, IDENTITY, Link, each_hub};
use super::words::{Colour, Words};
use crate::control::Control;
use crate::error::{Error, Result, too_large};
use crate::graph::{Counts, Shapes, Swap, arrangements, factorial};
use crate::puzzle::{Layout, Pattern, Position, Wagon};

/// The number of a shape, times the number of words, plus the number of a word.
pub type Vertex = u32;

/// The most moves between shapes that are listed.
const MAX_SHAPE_MOVES: usize = 100_000_000;
/// The bytes that a link takes, with its reverse, and with room for their lists to grow.
const BYTES_A_LINK: usize = 4 * size_of::<Link>();
/// The bytes that the lists of a shape or a swap take beside their items, here and in a search.
const BYTES_A_LIST: usize = 160;

/// The graph of a layout whose wagons are told apart only by their colours.
pub struct Graph {
    pub shapes: Shapes,
    pub words: Words,
    pub hubs: Hubs,
    /// The wagons of each colour.
    wagons: Vec<Vec<Wagon>>,
    /// For each swap but the identity, the image of each word.
    tables: Vec<Vec<u32>>,
}

/// How large a graph is.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub vertices: usize,
    pub hubs: usize,
    /// The pairs of a hub and one of its members.
    pub links: usize,
    /// The entries of the tables of all the swaps.
    pub entries: usize,
    /// The bytes that the graph takes.
    pub bytes: usize,
}

impl Size {
    /// For the graph with `sizes[c]` wagons of colour c. It lists only the shapes.
    pub fn of(layout: &Layout, sizes: &[usize], control: &Control) -> Result<Self> {
        let shapes = Shapes::count(layout)?;
        let vertices = arrangements(sizes) * shapes;
        let Some(vertices) = vertices.to_u32().map(|vertices| vertices as usize) else {
            too_large!(
                "the graph of alike wagons has {vertices} positions, and the limit is {}",
                Vertex::MAX
            );
        };
        let moves = Counts::of(layout)?.edges / factorial(layout.wagons());
        if moves > MAX_SHAPE_MOVES.into() {
            too_large!("the shapes have {moves} moves, and the limit is {MAX_SHAPE_MOVES}");
        }
        let (mut hubs, mut links, mut swaps) = (0, 0, HashSet::new());
        each_hub(&Shapes::new(layout)?, control, |members| {
            hubs += 1;
            links += members.len();
            swaps.extend(members.iter().flat_map(|&(_, swap)| [swap, swap.inverse()]));
        })?;
        let words = vertices / shapes;
        let entries = swaps.len() * words;
        let bytes = shapes * layout.tracks() * size_of::<u16>()
            + (shapes + hubs + swaps.len()) * BYTES_A_LIST
            + links * BYTES_A_LINK
            + Words::bytes(sizes)
            + entries * size_of::<u32>();
        Ok(Self { vertices, hubs: hubs * words, links: links * words, entries, bytes })
    }
}

impl Graph {
    /// The graph with `wagons[c]` for the wagons of colour c. It must have a [`Size`].
    pub fn new(layout: &Layout, wagons: Vec<Vec<Wagon>>, control: &Control) -> Result<Self> {
        let shapes = Shapes::new(layout)?;
        let words = Words::new(&wagons.iter().map(Vec::len).collect_vec());
        let hubs = Hubs::new(&shapes, control)?;
        let swaps = hubs.swaps.iter().copied().collect_vec();
        let tables = swaps.into_par_iter().map(|swap| {
            control.check()?;
            if swap == Swap::IDENTITY {
                return Ok(Vec::new());
            }
            let mut places = (0..layout.wagons()).rev().collect_vec();
            swap.apply(&mut places);
            Ok(words.map_backwards(|word| words.number(places.iter().map(|&place| word[place]))))
        });
        let tables = tables.collect::<Result<_>>()?;
        Ok(Self { shapes, words, hubs, wagons, tables })
    }

    pub fn layout(&self) -> &Layout {
        self.shapes.layout()
    }

    pub fn shapes(&self) -> &Shapes {
        &self.shapes
    }

    /// How many vertices there are.
    pub fn len(&self) -> usize {
        self.shapes.len() * self.words.len()
    }

    /// How many hubs there are.
    pub fn hubs(&self) -> usize {
        self.hubs.members.len() * self.words.len()
    }

    /// The image of each word under a swap, unless that is the identity.
    #[inline]
    pub fn table(&self, swap: u32) -> Option<&[u32]> {
        (swap != IDENTITY).then(|| &self.tables[swap as usize][..])
    }

    pub fn vertex(&self, shape: usize, word: u32) -> Vertex {
        (shape * self.words.len()) as Vertex + word
    }

    /// The numbers of a vertex's shape and word.
    pub fn split(&self, vertex: Vertex) -> (usize, u32) {
        let words = self.words.len() as u32;
        ((vertex / words) as usize, vertex % words)
    }

    /// One of the positions that a vertex stands for.
    pub fn position(&self, vertex: Vertex) -> Position {
        let (shape, word) = self.split(vertex);
        let mut order = Vec::new();
        self.fill(self.words.word(word), &mut Vec::new(), &mut order);
        self.shapes.join(shape, &order)
    }

    /// Makes `order` an order of wagons with the colours of `word`. `used` is room to count them in.
    fn fill(
        &self,
        word: impl IntoIterator<Item = Colour>,
        used: &mut Vec<usize>,
        order: &mut Vec<Wagon>,
    ) {
        used.clear();
        used.resize(self.wagons.len(), 0);
        order.clear();
        for colour in word.into_iter().map(usize::from) {
            order.push(self.wagons[colour][used[colour]]);
            used[colour] += 1;
        }
    }

    /// Whether each vertex matches one of `patterns`, which must not tell wagons of one colour apart.
    pub fn matching(&self, patterns: &[Pattern], control: &Control) -> Result<Vec<bool>> {
        // A word matches in all the shapes that fit the same patterns, or in none, if the tracks on
        // which those name wagons take the same places of it.
        let all_places = (0..self.layout().wagons() as u16).collect_vec();
        let deciding = |shape: usize| {
            let lengths = self.shapes.lengths(shape);
            let fitting = patterns.iter().positions(|it| it.allows(lengths)).collect_vec();
            let is_named = |track: usize| {
                let mut words = fitting.iter().flat_map(|&it| &patterns[it].stacks()[track]);
                words.any(|word| !word.is_wildcard())
            };
            let tracks = self.shapes.locate(shape, &all_places).map(|(track, _)| track);
            let mut start = 0;
            let mut stretches = Vec::new();
            for (len, track) in tracks.dedup_with_count() {
                stretches.extend(is_named(track).then_some((track, start, len)));
                start += len;
            }
            (fitting, stretches)
        };
        let keys: Vec<_> = (0..self.shapes.len()).into_par_iter().map(deciding).collect();
        let examples: HashMap<_, _> = keys.iter().zip(0..).collect();
        let words = examples.into_par_iter().map(|(key @ (fitting, _), shape)| {
            let fitting = fitting.iter().map(|&it| &patterns[it]).collect_vec();
            control.check().map(|()| (key, self.matching_in(shape, &fitting)))
        });
        let words: HashMap<_, _> = words.collect::<Result<_>>()?;
        Ok(keys.iter().flat_map(|key| &words[key]).copied().collect())
    }

    /// Whether each word of a shape matches one of the `patterns`, which that shape fits.
    fn matching_in(&self, shape: usize, patterns: &[&Pattern]) -> Vec<bool> {
        if patterns.is_empty() || patterns.iter().any(|pattern| pattern.named().next().is_none()) {
            return vec![!patterns.is_empty(); self.words.len()];
        }
        let (mut position, mut used, mut order) = (self.layout().sorted(), Vec::new(), Vec::new());
        self.words.map_backwards(|word| {
            self.fill(word.iter().rev().copied(), &mut used, &mut order);
            self.shapes.join_into(shape, &order, &mut position);
            patterns.iter().any(|pattern| pattern.matches(&position))
        })
    }

    /// The vertices of each component, ascending. The loop group says that there are `count`.
    pub fn components(&self, count: usize, control: &Control) -> Result<Vec<Vec<Vertex>>> {
        let mut vertices = (0..self.len() as Vertex).collect_vec();
        if count == 1 {
            // The first search checks this, since it must reach every vertex.
            return Ok(vec![vertices]);
        }
        let mut sets = UnionFind::new(self.len());
        for members in &self.hubs.members {
            control.check()?;
            for (link, word) in members[1..].iter().cartesian_product(0..self.words.len() as u32) {
                let image = self.table(link.there).map_or(word, |table| table[word as usize]);
                let first = self.vertex(members[0].shape as usize, word);
                sets.union(first, self.vertex(link.shape as usize, image));
            }
        }
        let labels = sets.into_labeling();
        let label = |vertex: &Vertex| labels[*vertex as usize];
        vertices.par_sort_unstable_by_key(|vertex| (label(vertex), *vertex));
        let components =
            vertices.chunk_by(|a, b| label(a) == label(b)).map(<[_]>::to_vec).collect_vec();
        self.ensure(components.len() == count, || {
            format!("there are {} components, where the loop group gives {count}", components.len())
        })?;
        Ok(components)
    }

    /// Fails with an internal error, unless something `holds`.
    pub fn ensure(&self, holds: bool, fault: impl FnOnce() -> String) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::Internal(format!("{}: {}", self.layout(), fault()))) }
    }
}
