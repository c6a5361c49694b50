//! The two kinds of table, and their columns.

use std::fmt;

use crate::analysis::FIELDS;

/// The columns that name a layout, with which every table starts.
pub const LAYOUT_FIELDS: [&str; 5] = ["puzzle", "wagons", "s", "headshunt", "capacities"];
/// What follows them in a table of worst cases.
const WORST_CASE_FIELDS: [&str; 8] =
    ["from", "to", "starts", "unreachable", "worst", "mean", "hardest", "status"];
/// What a table of diameters gains from a search of every shape.
pub(super) const BY_SHAPE_FIELDS: [&str; 2] = ["radius", "mean_distance"];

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
pub(super) struct Columns {
    pub kind: Kind,
    pub by_shape: bool,
}

impl Columns {
    pub fn fields(self) -> Vec<&'static str> {
        match self.kind {
            Kind::Diameters if self.by_shape => [&FIELDS[..], &BY_SHAPE_FIELDS].concat(),
            Kind::Diameters => FIELDS.to_vec(),
            Kind::WorstCases => [&LAYOUT_FIELDS[..], &WORST_CASE_FIELDS].concat(),
        }
    }
}
