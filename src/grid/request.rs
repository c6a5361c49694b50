//! What a grid asks of each of its layouts.

use std::sync::Arc;

use crate::analysis::Status;
use crate::table::{Answer, Columns, Graph, Kind, Row, Sets};

/// What a row is to say. Of the first three, each takes in those before it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Request {
    Counts,
    Diameter,
    ByShape,
    WorstCase(Arc<Sets>),
}

impl Request {
    pub fn sets(&self) -> Option<&Sets> {
        match self {
            Self::WorstCase(sets) => Some(sets),
            _ => None,
        }
    }

    pub fn columns(&self) -> Columns {
        let kind = if self.sets().is_some() { Kind::WorstCases } else { Kind::Diameters };
        Columns { kind, by_shape: *self == Self::ByShape }
    }

    /// Whether `row` has all that the searches for this request would find.
    pub fn is_searched_in(&self, row: &Row) -> bool {
        let is_exact = row.status() == Status::Exact;
        match (self, row.answer()) {
            (Self::Counts, _) => true,
            (Self::Diameter, Answer::Graph(graph)) => is_exact && graph.diameter_at_least.is_some(),
            (Self::ByShape, Answer::Graph(graph)) => is_exact && graph.is_known_by_shape(),
            (Self::WorstCase(_), Answer::WorstCase(case)) => is_exact && case.is_complete(),
            _ => false,
        }
    }

    pub fn is_answered_in(&self, row: &Row) -> bool {
        self.is_searched_in(row) && row.graph().is_none_or(Graph::is_counted)
    }
}
