//! The two kinds of table, and their columns.

use std::fmt;

use self::Holds::{Bound, Count, Distance, Moves, Plain, Text};

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holds {
    /// A word, a position or a pattern.
    Text,
    /// A number, a list or a flag that comes with the layout.
    Plain,
    /// A count, which every layout has.
    Count,
    /// Moves that only a finished search settles, and that every connected layout has.
    Distance,
    /// The same, but there are none if no start can be solved.
    Moves,
    /// Moves that the paper promises.
    Bound,
}

type Group = &'static [(&'static str, Holds)];

const LAYOUT: Group = &[
    ("puzzle", Text),
    ("wagons", Plain),
    ("s", Plain),
    ("headshunt", Plain),
    ("capacities", Plain),
];
const GRAPH: Group = &[
    ("positions", Count),
    ("edges", Count),
    ("components", Count),
    ("predicted_connected", Plain),
    ("diameter", Distance),
    ("component_diameter", Distance),
    ("diameter_at_least", Distance),
    ("upper_bound", Bound),
    ("witness_from", Text),
    ("witness_to", Text),
];
const WORST_CASE: Group = &[
    ("from", Text),
    ("to", Text),
    ("starts", Count),
    ("unreachable", Count),
    ("worst", Moves),
    ("mean", Moves),
    ("hardest", Text),
];
const STATUS: Group = &[("status", Text)];
const BY_SHAPE: Group = &[("radius", Distance), ("mean_distance", Distance)];

/// The columns that name a layout, with which every table starts.
pub const LAYOUT_FIELDS: [&str; 5] =
    [LAYOUT[0].0, LAYOUT[1].0, LAYOUT[2].0, LAYOUT[3].0, LAYOUT[4].0];
/// What a table of diameters gains from a search of every shape.
pub(crate) const BY_SHAPE_FIELDS: [&str; 2] = [BY_SHAPE[0].0, BY_SHAPE[1].0];

/// The names of all the columns that hold one of `kinds`.
pub(crate) fn columns_holding(kinds: &[Holds]) -> impl Iterator<Item = &'static str> {
    let all = [LAYOUT, GRAPH, WORST_CASE, STATUS, BY_SHAPE].into_iter().flatten();
    all.filter(|(_, holds)| kinds.contains(holds)).map(|&(name, _)| name)
}

/// What the rows of a table tell of their layouts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// The counts and the diameter of the whole graph.
    #[default]
    Diameters,
    /// The most moves that it takes from a set of starts to a set of goals.
    WorstCases,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Diameters => "diameters",
            Self::WorstCases => "worst cases",
        })
    }
}

/// The columns of a table, apart from the user's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Columns {
    pub kind: Kind,
    pub by_shape: bool,
}

impl Columns {
    pub fn fields(self) -> Vec<&'static str> {
        let groups: &[Group] = match self.kind {
            Kind::Diameters if self.by_shape => &[LAYOUT, GRAPH, STATUS, BY_SHAPE],
            Kind::Diameters => &[LAYOUT, GRAPH, STATUS],
            Kind::WorstCases => &[LAYOUT, WORST_CASE, STATUS],
        };
        groups.iter().copied().flatten().map(|&(name, _)| name).collect()
    }
}
