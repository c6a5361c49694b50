//! The parts of a graph, and how far each vertex is from one.
//!
//! Fix a track. A *part* is the positions that have given wagons, one or two, at its closed end. The
//! search of a part gives those wagons the largest labels. Whether a vertex is in the part then
//! depends on its tile alone, and so does its distance from the part, which is its tile's *ring*.

use std::collections::VecDeque;

use itertools::Itertools;

use super::graph::Graph;
use crate::engine::Order;

/// The rings around the parts of one track.
pub struct Funnel {
    pub track: usize,
    /// How many wagons a part fixes.
    pub fixed: usize,
    wagons: usize,
    /// By the shape and then the places of the fixed wagons, as the digits of one number.
    rings: Vec<u16>,
    /// For each shape, the fewest moves to one that has `fixed` wagons on the track. A shape for
    /// which this is not 0 is *short*: its positions are in no part.
    pub shortfalls: Vec<u16>,
}

impl Funnel {
    /// The bytes that a funnel takes, with so many shapes.
    pub fn bytes(shapes: u128, wagons: usize, fixed: usize) -> u128 {
        shapes * wagons.pow(fixed as u32) as u128 * (size_of::<u16>() + size_of::<usize>()) as u128
    }

    /// Finds the rings by a small search, in which only the fixed wagons are told apart.
    pub fn new(graph: &Graph, track: usize, fixed: usize) -> Self {
        let shapes = &graph.space.shapes;
        let wagons = graph.size().labels;
        let per_shape = wagons.pow(fixed as u32);
        let mut rings = vec![u16::MAX; shapes.len() * per_shape];
        let mut queue = VecDeque::new();
        for shape in (0..shapes.len()).filter(|&it| usize::from(shapes.lengths(it)[track]) >= fixed)
        {
            let place = |height| shapes.places(shape).position(|berth| berth == (track, height));
            let index =
                (0..fixed).filter_map(place).fold(shape, |index, place| index * wagons + place);
            rings[index] = 0;
            queue.push_back(index);
        }
        while let Some(index) = queue.pop_front() {
            for arrow in graph.space.arrows(index / per_shape) {
                let mut next = arrow.shape as usize;
                for digit in (0..fixed as u32).rev() {
                    next = next * wagons + arrow.swap.image(index / wagons.pow(digit) % wagons);
                }
                if rings[next] == u16::MAX {
                    rings[next] = rings[index] + 1;
                    queue.push_back(next);
                }
            }
        }
        let shortfalls =
            rings.chunks(per_shape).map(|rings| *rings.iter().min().expect("a place")).collect();
        // In a disconnected graph some tiles have no way to the part. They make one more ring.
        let outermost =
            rings.iter().filter(|&&ring| ring != u16::MAX).max().map_or(0, |ring| ring + 1);
        rings.iter_mut().for_each(|ring| *ring = outermost.min(*ring));
        Self { track, fixed, wagons, rings, shortfalls }
    }

    /// The ring of a vertex whose largest label is to be at the closed end, and the next upon it.
    pub fn ring(&self, shape: usize, order: &[u8]) -> u16 {
        let mut index = shape;
        for label in (self.wagons - self.fixed..self.wagons).rev() {
            let place = order.iter().position(|&found| usize::from(found) == label);
            index = index * self.wagons + place.expect("every label has a place");
        }
        self.rings[index]
    }

    /// For each label that the search of a part uses, the label that the wagon has otherwise.
    pub fn usual_labels(&self, part: &[u8]) -> Order {
        let others = (0..self.wagons as u8).filter(|label| !part.contains(label));
        others.chain(part.iter().rev().copied()).collect()
    }
}

/// Each part, as the labels of its fixed wagons from the closed end.
pub fn parts(wagons: usize, fixed: usize) -> Vec<Vec<u8>> {
    (0..wagons as u8).permutations(fixed).collect()
}
