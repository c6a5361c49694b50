//! The distances between all pairs of positions.

use num_bigint::BigUint;

use super::mean::Mean;
use crate::graph::{Shapes, factorial};

/// What a search from every shape shows. All of it is taken within components.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ByShape {
    /// The least eccentricity.
    pub radius: usize,
    /// Entry d counts the ordered pairs of positions that are d moves apart.
    pub pairs: Vec<BigUint>,
    /// Every shape, in lexicographic order.
    pub shapes: Vec<Eccentricity>,
}

/// How far the graph reaches from any position of one shape. With alike wagons positions differ, and
/// this is for one with the greatest eccentricity, and of those the most antipodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Eccentricity {
    /// The number of wagons on each track.
    pub shape: Vec<usize>,
    /// The distance of the farthest positions.
    pub eccentricity: usize,
    /// How many of those there are.
    pub antipodes: u64,
}

impl ByShape {
    /// `levels` counts the positions at each distance from one position of a shape.
    pub(crate) fn new<'a>(shapes: &Shapes, levels: impl Fn(usize) -> &'a [u64]) -> Self {
        let mut sums: Vec<u128> = Vec::new();
        let mut list = Vec::new();
        for shape in 0..shapes.len() {
            let levels = levels(shape);
            sums.resize(sums.len().max(levels.len()), 0);
            sums.iter_mut().zip(levels).for_each(|(sum, &level)| *sum += u128::from(level));
            list.push(Eccentricity {
                shape: shapes.lengths(shape).iter().map(|&length| length.into()).collect(),
                eccentricity: levels.len() - 1,
                antipodes: levels[levels.len() - 1],
            });
        }
        let orders = factorial(shapes.layout().wagons());
        Self {
            radius: list.iter().map(|shape| shape.eccentricity).min().expect("there is a shape"),
            pairs: sums.into_iter().map(|sum| &orders * sum).collect(),
            shapes: list,
        }
    }

    /// The mean distance between two different positions of one component, if it has two.
    pub fn mean_distance(&self) -> Option<Mean> {
        let mut apart = self.pairs.clone();
        apart[0] = BigUint::ZERO;
        Mean::of(&apart)
    }
}
