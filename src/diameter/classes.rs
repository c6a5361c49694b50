//! Shapes that differ only by exchanging equal sidings or piles, and so lie alike in the graph.

use std::sync::OnceLock;

use itertools::Itertools;

use crate::engine::MAX_LABELS;
use crate::exhaustive::space::Space;
use crate::graph::Shapes;
use crate::puzzle::{Layout, Puzzle};

/// The classes of shapes, and the graph that the moves make of them.
pub struct Classes {
    /// The tracks, in groups whose members can be exchanged.
    groups: Vec<Vec<usize>>,
    /// The class of each shape.
    pub of_shape: Vec<u32>,
    /// The shapes of each class. The first, its *leader*, has ascending lengths in each group.
    pub members: Vec<Vec<usize>>,
    neighbours: Vec<Vec<usize>>,
    /// The distances from each class, once they have been asked for.
    distances: Vec<OnceLock<Vec<u16>>>,
}

/// The tracks, in groups whose members can be exchanged.
pub fn equal_tracks(layout: &Layout) -> Vec<Vec<usize>> {
    let kind =
        |&track: &usize| (layout.puzzle() == Puzzle::Inglenook && track == 0, layout.room(track));
    let tracks = (0..layout.tracks()).sorted_by_key(kind).collect_vec();
    tracks.chunk_by(|a, b| kind(a) == kind(b)).map(<[_]>::to_vec).collect()
}

impl Classes {
    /// How many classes a layout of at most [`MAX_LABELS`] wagons has. A group of n tracks with
    /// room for r contributes the Gaussian binomial ∏ (1 − x^(r + i)) / (1 − x^i), i = 1..n.
    pub fn count(layout: &Layout) -> u128 {
        let w = layout.wagons();
        let mut series = [0_u128; MAX_LABELS + 1];
        series[0] = 1;
        for group in equal_tracks(layout) {
            for i in 1..=group.len() {
                let power = layout.room(group[0]) + i;
                (i..=w).for_each(|n| series[n] += series[n - i]);
                (power..=w).rev().for_each(|n| series[n] -= series[n - power]);
            }
        }
        series[w]
    }

    pub fn new(space: &Space) -> Self {
        let shapes = &space.shapes;
        let groups = equal_tracks(shapes.layout());
        let mut of_shape: Vec<u32> = Vec::with_capacity(shapes.len());
        let mut members: Vec<Vec<usize>> = Vec::new();
        // A leader is the first of its class in lexicographic order.
        for shape in 0..shapes.len() {
            let mut lengths = shapes.lengths(shape).to_vec();
            for group in &groups {
                let ascending = group.iter().map(|&track| lengths[track]).sorted();
                group.iter().zip(ascending).for_each(|(&track, length)| lengths[track] = length);
            }
            let leader = shapes.number(lengths.into_iter().map(usize::from));
            if leader == shape {
                of_shape.push(members.len() as u32);
                members.push(Vec::new());
            } else {
                of_shape.push(of_shape[leader]);
            }
            members[of_shape[shape] as usize].push(shape);
        }
        let neighbours = members.iter().map(|members| {
            let arrows = space.arrows(members[0]).iter();
            arrows.map(|arrow| of_shape[arrow.shape as usize] as usize).sorted().dedup().collect()
        });
        let distances = vec![OnceLock::new(); members.len()];
        Self { groups, neighbours: neighbours.collect(), distances, of_shape, members }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    pub fn of(&self, shape: usize) -> usize {
        self.of_shape[shape] as usize
    }

    pub fn leader(&self, class: usize) -> usize {
        self.members[class][0]
    }

    /// The fewest moves from a shape of each class to some shape of `class`. Any shape can be
    /// reached from any other, by moving wagons from tracks that have too many.
    pub fn distances(&self, class: usize) -> &[u16] {
        self.distances[class].get_or_init(|| {
            let mut distances = vec![u16::MAX; self.len()];
            distances[class] = 0;
            let mut queue = Vec::with_capacity(self.len());
            queue.push(class);
            for next in 0..self.len() {
                let class = queue[next];
                for &neighbour in &self.neighbours[class] {
                    if distances[neighbour] == u16::MAX {
                        distances[neighbour] = distances[class] + 1;
                        queue.push(neighbour);
                    }
                }
            }
            distances
        })
    }

    /// An exchange of equal tracks that turns one shape into another of its class: for each track,
    /// the track whose wagons it takes.
    pub fn exchange(&self, shapes: &Shapes, from: usize, to: usize) -> Vec<u16> {
        let mut sources = vec![0; shapes.layout().tracks()];
        for group in &self.groups {
            let by_length =
                |shape| group.iter().sorted_by_key(move |&&it| shapes.lengths(shape)[it]);
            for (&source, &track) in by_length(from).zip(by_length(to)) {
                sources[track] = source as u16;
            }
        }
        sources
    }
}
