//! What a row says of its layout, and how two answers to one question are held together.

use std::cmp::Reverse;
use std::fmt::Display;

use num_bigint::BigUint;

use crate::analysis::{Record, Status};
use crate::search::{ByShape, Mean};
use crate::sheet::Decimal;

/// The decimal places of a mean that no spreadsheet has shortened.
const PLACES: usize = 6;

/// The computed cells of a row. Each field is the column of that name, and is `None` or empty
/// where the cell is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// In a table of diameters.
    Graph(Graph),
    /// In a table of worst cases.
    WorstCase(WorstCase),
}

/// What is known of a layout's whole graph.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    /// The vertices.
    pub positions: Option<BigUint>,
    /// The edges.
    pub edges: Option<BigUint>,
    /// The components.
    pub components: Option<BigUint>,
    /// The exact diameter of a connected graph.
    pub diameter: Option<usize>,
    /// The exact diameter of a component.
    pub component_diameter: Option<usize>,
    /// The longest distance found.
    pub diameter_at_least: Option<usize>,
    /// Two positions that are so far apart.
    pub witnesses: [String; 2],
    /// The least eccentricity of a position.
    pub radius: Option<usize>,
    /// The mean distance between two positions of one component, with the places that are known.
    pub mean_distance: Option<Decimal>,
}

/// How hard it is to get from a set of starts to a set of goals.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WorstCase {
    /// The starts, as they were typed.
    pub from: String,
    /// The goals, as they were typed.
    pub to: String,
    /// How many starts there are.
    pub starts: Option<BigUint>,
    /// How many of them can reach no goal.
    pub unreachable: Option<BigUint>,
    /// The most moves that one of the others needs.
    pub worst: Option<usize>,
    /// The mean of their moves, with the places that are known.
    pub mean: Option<Decimal>,
    /// A start that needs the most.
    pub hardest: String,
}

pub(crate) fn decimal(mean: Mean) -> Decimal {
    mean.to_string().parse().expect("a mean is written as a number")
}

/// A mean that has all its places.
fn in_full(mean: &Option<Decimal>) -> Option<&Decimal> {
    mean.as_ref().filter(|mean| mean.places() == PLACES)
}

fn differ<T: PartialEq + Display>(field: &str, a: Option<&T>, b: Option<&T>) -> Option<String> {
    let (a, b) = (a?, b?);
    (a != b).then(|| format!("{field} is {a} and {b}"))
}

/// Of two means, that which has all its places, or else more of them.
fn finer(a: Option<Decimal>, b: Option<Decimal>) -> Option<Decimal> {
    std::cmp::max_by_key(b, a, |mean| (in_full(mean).is_some(), mean.as_ref().map(Decimal::places)))
}

impl Graph {
    pub(crate) fn new(record: Record) -> Self {
        let longest = record.longest.as_ref();
        let by_shape = record.by_shape.as_ref();
        let witness = |end: usize| longest.map(|(_, ends)| record.layout.show(&ends[end]));
        Self {
            diameter: record.diameter(),
            component_diameter: record.component_diameter(),
            diameter_at_least: longest.map(|&(moves, _)| moves),
            witnesses: [0, 1].map(|end| witness(end).unwrap_or_default()),
            radius: by_shape.map(|by_shape| by_shape.radius),
            mean_distance: by_shape.and_then(ByShape::mean_distance).map(decimal),
            positions: record.positions,
            edges: record.edges,
            components: record.components,
        }
    }

    /// Whether the graph is connected, as computed.
    pub fn connected(&self) -> Option<bool> {
        self.components.as_ref().map(|components| *components == BigUint::from(1_u8))
    }

    pub(crate) fn is_counted(&self) -> bool {
        self.positions.is_some() && self.edges.is_some() && self.components.is_some()
    }

    /// Whether the radius and the mean distance are known. Where no move can be made there is no
    /// mean to know.
    pub(crate) fn is_known_by_shape(&self) -> bool {
        self.radius.is_some_and(|radius| radius == 0 || in_full(&self.mean_distance).is_some())
    }

    fn is_coherent(&self, status: Status, has_alike: bool) -> bool {
        let exact = self.diameter_at_least.filter(|_| status == Status::Exact);
        // With alike wagons, the radius and the diameter may be those of different components.
        let may_differ = has_alike && self.connected() != Some(true);
        exact.is_some() == (status == Status::Exact)
            && self.component_diameter == exact
            && self.diameter == exact.filter(|_| self.connected() == Some(true))
            && self.radius.zip(exact).is_none_or(|(r, d)| r <= d && (d <= 2 * r || may_differ))
    }

    fn disagreement(&self, other: &Self) -> Option<String> {
        let exceeded = || {
            let exact = self.component_diameter.or(other.component_diameter)?;
            let longest = self.diameter_at_least.max(other.diameter_at_least)?;
            (longest > exact).then(|| format!("the diameter is {exact} and at least {longest}"))
        };
        let components = [self, other].map(|graph| graph.component_diameter.as_ref());
        differ("positions", self.positions.as_ref(), other.positions.as_ref())
            .or(differ("edges", self.edges.as_ref(), other.edges.as_ref()))
            .or(differ("components", self.components.as_ref(), other.components.as_ref()))
            .or(differ("diameter", self.diameter.as_ref(), other.diameter.as_ref()))
            .or(differ("component_diameter", components[0], components[1]))
            .or(differ("radius", self.radius.as_ref(), other.radius.as_ref()))
            .or(differ(
                "mean_distance",
                in_full(&self.mean_distance),
                in_full(&other.mean_distance),
            ))
            .or_else(exceeded)
    }

    fn completed_by(self, other: Self) -> Self {
        Self {
            positions: self.positions.or(other.positions),
            edges: self.edges.or(other.edges),
            components: self.components.or(other.components),
            radius: self.radius.or(other.radius),
            mean_distance: finer(self.mean_distance, other.mean_distance),
            ..self
        }
    }
}

impl WorstCase {
    /// Whether no cell is missing or shortened. Where no start can be solved there is no worst.
    pub(crate) fn is_complete(&self) -> bool {
        self.starts.is_some()
            && self.unreachable.is_some()
            && (self.unreachable == self.starts
                || self.worst.is_some() && in_full(&self.mean).is_some())
    }

    fn is_coherent(&self, status: Status) -> bool {
        let is_solvable = match (&self.starts, &self.unreachable) {
            (Some(starts), Some(unreachable)) if unreachable > starts => return false,
            (Some(starts), Some(unreachable)) => unreachable < starts,
            _ => self.worst.is_some(),
        };
        let mean = self.mean.as_ref().map_or(0.0, Decimal::to_f64);
        self.worst.is_some() == (status == Status::Exact && is_solvable)
            && mean <= self.worst.unwrap_or(0) as f64
    }

    fn disagreement(&self, other: &Self) -> Option<String> {
        differ("starts", self.starts.as_ref(), other.starts.as_ref())
            .or(differ("unreachable", self.unreachable.as_ref(), other.unreachable.as_ref()))
            .or(differ("worst", self.worst.as_ref(), other.worst.as_ref()))
            .or(differ("mean", in_full(&self.mean), in_full(&other.mean)))
    }

    fn completed_by(self, other: Self) -> Self {
        Self {
            starts: self.starts.or(other.starts),
            unreachable: self.unreachable.or(other.unreachable),
            worst: self.worst.or(other.worst),
            mean: finer(self.mean, other.mean),
            ..self
        }
    }
}

impl Answer {
    /// Whether the cells fit each other and the row's status, as they do until it is edited.
    pub(crate) fn is_coherent(&self, status: Status, has_alike: bool) -> bool {
        match self {
            Self::Graph(graph) => graph.is_coherent(status, has_alike),
            Self::WorstCase(case) => case.is_coherent(status),
        }
    }

    /// How two answers to one question differ, if both cannot be true. Examples may differ.
    pub(crate) fn disagreement(&self, other: &Self) -> Option<String> {
        match (self, other) {
            (Self::Graph(own), Self::Graph(other)) => own.disagreement(other),
            (Self::WorstCase(own), Self::WorstCase(other)) => own.disagreement(other),
            _ => None,
        }
    }

    /// Greater for the answer to prefer, of two with one status. Ties are broken by the examples,
    /// so that the order in which rows meet does not matter.
    pub(crate) fn merit(&self) -> impl Ord {
        let (moves, examples) = match self {
            Self::Graph(graph) => (graph.diameter_at_least, graph.witnesses.each_ref()),
            Self::WorstCase(case) => (case.worst, [&case.hardest; 2]),
        };
        (moves, examples.iter().all(|example| !example.is_empty()), Reverse(examples))
    }

    /// This answer, with the values that only `other` has.
    pub(crate) fn completed_by(self, other: Self) -> Self {
        match (self, other) {
            (Self::Graph(own), Self::Graph(other)) => Self::Graph(own.completed_by(other)),
            (Self::WorstCase(own), Self::WorstCase(other)) => {
                Self::WorstCase(own.completed_by(other))
            }
            (own, _) => own,
        }
    }
}
