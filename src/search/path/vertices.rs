//! Two ways to hold the positions of a sphere, and to find their neighbours.

use std::{hash::Hash, sync::OnceLock};

use itertools::Itertools;

use super::goals::Goals;
use crate::graph::Shapes;
use crate::puzzle::{Layout, Position, Wagon};

/// A layout's graph, on [blurred](Goals::blur) positions.
pub trait Vertices: Sync {
    type Node: Clone + Eq + Hash + Sync;

    fn node(&self, position: &Position) -> Self::Node;

    fn position(&self, node: &Self::Node) -> Position;

    /// As [`Shapes::split`], into a buffer.
    fn split(&self, shapes: &Shapes, node: &Self::Node, order: &mut Vec<Wagon>) -> usize;

    /// Visits the neighbours, always in the same order.
    fn each_neighbour(&self, node: &Self::Node, visit: impl FnMut(Self::Node));

    /// How many neighbours there are. The count may stop once they are far too many to visit.
    fn degree(&self, node: &Self::Node) -> usize;

    /// The time and the memory that one neighbour takes, as a multiple of a packed one's.
    fn cost(&self) -> usize;
}

/// Whole positions, moved by the rules. It serves any layout.
pub struct Plain<'a>(pub &'a Layout);

impl Vertices for Plain<'_> {
    type Node = Position;

    fn node(&self, position: &Position) -> Position {
        position.clone()
    }

    fn position(&self, node: &Position) -> Position {
        node.clone()
    }

    fn split(&self, shapes: &Shapes, node: &Position, order: &mut Vec<Wagon>) -> usize {
        let shape;
        (shape, *order) = shapes.split(node);
        shape
    }

    fn each_neighbour(&self, node: &Position, visit: impl FnMut(Position)) {
        self.0.neighbours(node).map(|(_, next)| next).for_each(visit);
    }

    fn degree(&self, node: &Position) -> usize {
        self.0.moves(node).take(100_000).count()
    }

    fn cost(&self) -> usize {
        4 + 2 * self.0.tracks() + self.0.wagons() / 16
    }
}

/// A position in one integer: its shape in the top 16 bits, and a digit for each place of its
/// order below. A move is then two shifts.
pub struct Packed {
    shapes: Shapes,
    /// The wagon that each digit stands for, ascending.
    wagons: Vec<Wagon>,
    digit_bits: usize,
    /// The moves of each shape, worked out when a search first gets there.
    moves: Vec<OnceLock<Vec<PackedMove>>>,
}

const ORDER_BITS: usize = 112;
/// Listing the moves of a shape takes up to the cube of the number of tracks.
const MOST_TRACKS: usize = 12;

/// A swap, as masks of its two runs and of the digits that stay.
struct PackedMove {
    shape: u128,
    stay: u128,
    first: u128,
    second: u128,
    first_bits: u32,
    second_bits: u32,
}

impl Packed {
    /// None if the positions do not fit.
    pub fn new(goals: &Goals) -> Option<Self> {
        let (layout, wagons) = (goals.layout(), goals.told_apart());
        let digit_bits = wagons.len().next_power_of_two().ilog2() as usize;
        if layout.wagons() * digit_bits > ORDER_BITS || layout.tracks() > MOST_TRACKS {
            return None;
        }
        let count = Shapes::count(layout).ok().filter(|&count| count <= 1 << 16)?;
        let moves = (0..count).map(|_| OnceLock::new()).collect();
        Some(Self { shapes: Shapes::new(layout).ok()?, wagons, digit_bits, moves })
    }

    /// The bits of these places.
    fn mask(&self, first: usize, places: usize) -> u128 {
        ((1 << (places * self.digit_bits)) - 1) << (first * self.digit_bits)
    }

    fn moves(&self, node: u128) -> &[PackedMove] {
        let shape = (node >> ORDER_BITS) as usize;
        self.moves[shape].get_or_init(|| {
            let moves = self.shapes.moves(shape).into_iter().map(|(next, swap)| {
                let (p, a, b) = swap.runs();
                PackedMove {
                    shape: (next as u128) << ORDER_BITS,
                    stay: self.mask(0, self.shapes.layout().wagons()) & !self.mask(p, a + b),
                    first: self.mask(p, a),
                    second: self.mask(p + a, b),
                    first_bits: (a * self.digit_bits) as u32,
                    second_bits: (b * self.digit_bits) as u32,
                }
            });
            moves.collect_vec()
        })
    }
}

impl Vertices for Packed {
    type Node = u128;

    fn node(&self, position: &Position) -> u128 {
        let (shape, order) = self.shapes.split(position);
        let digit = |wagon| self.wagons.binary_search(wagon).expect("a blurred position") as u128;
        let digits = order.iter().rfold(0, |rest, wagon| rest << self.digit_bits | digit(wagon));
        (shape as u128) << ORDER_BITS | digits
    }

    fn position(&self, node: &u128) -> Position {
        let mut order = Vec::new();
        let shape = self.split(&self.shapes, node, &mut order);
        self.shapes.join(shape, &order)
    }

    fn split(&self, shapes: &Shapes, &node: &u128, order: &mut Vec<Wagon>) -> usize {
        let digit = |place| (node >> (place * self.digit_bits) & self.mask(0, 1)) as usize;
        order.clear();
        order.extend((0..shapes.layout().wagons()).map(|place| self.wagons[digit(place)]));
        (node >> ORDER_BITS) as usize
    }

    fn each_neighbour(&self, &node: &u128, mut visit: impl FnMut(u128)) {
        for step in self.moves(node) {
            let (first, second) = (node & step.first, node & step.second);
            let swapped = first << step.second_bits | second >> step.first_bits;
            visit(step.shape | node & step.stay | swapped);
        }
    }

    fn degree(&self, &node: &u128) -> usize {
        self.moves(node).len()
    }

    fn cost(&self) -> usize {
        1
    }
}
