//! Shapes that differ only by exchanging equal sidings or piles, and so lie alike in the graph.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::graph::Shapes;
use crate::puzzle::{Layout, Puzzle};
use crate::search::engine::{MAX_LABELS, Order};
use crate::search::space::Space;

/// A shape, and the label at each of its places.
pub type Vertex = (usize, Order);

/// The classes of shapes, and the graph that the moves make of them.
pub struct Classes<'a> {
    shapes: &'a Shapes,
    /// The tracks, in groups whose members can be exchanged.
    groups: Vec<Vec<usize>>,
    /// The class of each shape.
    of: Vec<u32>,
    /// For each class, its shape in which the lengths ascend within each group.
    pub leaders: Vec<usize>,
    pub neighbours: Vec<Vec<usize>>,
}

/// A symmetry of the graph: it exchanges equal tracks and renames the wagons.
pub struct Symmetry {
    /// Which track each track comes from, unless all stay where they are.
    tracks: Option<Vec<u16>>,
    labels: Order,
}

fn groups(layout: &Layout) -> Vec<Vec<usize>> {
    let kind =
        |&track: &usize| (layout.puzzle() == Puzzle::Inglenook && track == 0, layout.room(track));
    let tracks = (0..layout.tracks()).sorted_by_key(kind).collect_vec();
    tracks.chunk_by(|a, b| kind(a) == kind(b)).map(<[_]>::to_vec).collect()
}

impl<'a> Classes<'a> {
    /// How many classes a layout of at most [`MAX_LABELS`] wagons has. A group of n tracks with
    /// room for r contributes the Gaussian binomial ∏ (1 − x^(r + i)) / (1 − x^i), i = 1..n.
    pub fn count(layout: &Layout) -> u128 {
        let (w, mut series) = (layout.wagons(), [0_u128; MAX_LABELS + 1]);
        series[0] = 1;
        for group in groups(layout) {
            for i in 1..=group.len() {
                let power = layout.room(group[0]) + i;
                (i..=w).for_each(|n| series[n] += series[n - i]);
                (power..=w).rev().for_each(|n| series[n] -= series[n - power]);
            }
        }
        series[w]
    }

    pub fn new(space: &'a Space) -> Self {
        let shapes = &space.shapes;
        let mut classes = Self {
            shapes,
            groups: groups(shapes.layout()),
            of: Vec::new(),
            leaders: Vec::new(),
            neighbours: Vec::new(),
        };
        // A leader is the first of its class in lexicographic order.
        for shape in 0..shapes.len() {
            let leader =
                classes.sorting(shape).map_or(shape, |tracks| classes.exchange(shape, &tracks));
            classes.of.push(if leader == shape {
                classes.leaders.len() as u32
            } else {
                classes.of[leader]
            });
            classes.leaders.extend((leader == shape).then_some(shape));
        }
        let neighbours = |&leader| {
            space.neighbours(leader).map(|shape| classes.of(shape)).sorted().dedup().collect()
        };
        classes.neighbours = classes.leaders.iter().map(neighbours).collect();
        classes
    }

    pub fn len(&self) -> usize {
        self.leaders.len()
    }

    #[inline]
    pub fn of(&self, shape: usize) -> usize {
        self.of[shape] as usize
    }

    /// How much a class has its wagons crowded together on few tracks.
    pub fn crowding(&self, class: usize) -> usize {
        self.shapes
            .lengths(self.leaders[class])
            .iter()
            .map(|&length| usize::from(length).pow(2))
            .sum()
    }

    /// The fewest moves from a shape of each class to some shape of `class`. Any shape can be
    /// reached from any other, by moving wagons from tracks that have too many.
    pub fn distances(&self, class: usize) -> Vec<u16> {
        let (mut distances, mut queue) = (vec![u16::MAX; self.len()], VecDeque::from([class]));
        distances[class] = 0;
        while let Some(class) = queue.pop_front() {
            for &next in &self.neighbours[class] {
                if distances[next] == u16::MAX {
                    distances[next] = distances[class] + 1;
                    queue.push_back(next);
                }
            }
        }
        distances
    }

    /// The symmetry that takes `vertex` to the standard vertex of its class: the leader, with the
    /// labels in ascending order.
    pub fn standardise(&self, vertex: Vertex) -> Symmetry {
        let keep_labels = Symmetry {
            tracks: self.sorting(vertex.0),
            labels: (0..vertex.1.len() as u8).collect(),
        };
        Symmetry { labels: invert(&self.apply(&keep_labels, vertex).1), ..keep_labels }
    }

    /// The standard vertex of a class, with so many labels.
    pub fn standard(&self, class: usize) -> Vertex {
        (self.leaders[class], (0..self.shapes.layout().wagons() as u8).collect())
    }

    #[inline]
    pub fn apply(&self, symmetry: &Symmetry, (shape, mut order): Vertex) -> Vertex {
        order.iter_mut().for_each(|label| *label = symmetry.labels[usize::from(*label)]);
        let Some(tracks) = &symmetry.tracks else { return (shape, order) };
        let image = self.exchange(shape, tracks);
        (image, self.shapes.exchanged(shape, tracks, &order))
    }

    /// Which track each should take its wagons from to make `shape` a leader, unless it is one.
    fn sorting(&self, shape: usize) -> Option<Vec<u16>> {
        let length = |&track: &usize| self.shapes.lengths(shape)[track];
        if self.groups.iter().all(|group| group.iter().is_sorted_by_key(length)) {
            return None;
        }
        let mut tracks = vec![0; self.shapes.layout().tracks()];
        for group in &self.groups {
            group
                .iter()
                .zip(group.iter().copied().sorted_by_key(length))
                .for_each(|(&to, from)| tracks[to] = from as u16);
        }
        Some(tracks)
    }

    fn exchange(&self, shape: usize, tracks: &[u16]) -> usize {
        let lengths = self.shapes.lengths(shape);
        self.shapes.number(tracks.iter().map(|&from| lengths[usize::from(from)].into()))
    }
}

impl Symmetry {
    pub fn inverse(&self) -> Self {
        let tracks = self.tracks.as_ref().map(|tracks| {
            (0..tracks.len() as u16).sorted_by_key(|&to| tracks[usize::from(to)]).collect()
        });
        Self { tracks, labels: invert(&self.labels) }
    }
}

/// The place of each label.
pub fn invert(order: &Order) -> Order {
    let mut places = *order;
    (0..).zip(order.iter()).for_each(|(place, &label)| places[usize::from(label)] = place);
    places
}
