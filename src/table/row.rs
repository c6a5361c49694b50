//! One row of a table.

use std::fmt::{self, Display};

use itertools::Itertools;
use num_bigint::BigUint;
use serde_json::Value;

use super::answer::{Answer, Graph};
use super::columns::{Holds, columns_holding};
use super::sets::Sets;
use crate::analysis::Status;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Puzzle};
use crate::theory::{self, Findings};

/// What tells rows apart, and sorts them: the first five columns, and then the sets. Rows with
/// colours come after all the others.
pub(crate) type RowId =
    ((bool, Puzzle, Option<usize>), usize, usize, Vec<usize>, Option<Box<Sets>>);

pub(crate) fn row_id(layout: &Layout, sets: Option<&Sets>) -> RowId {
    let sets = sets.map(|sets| Box::new(sets.caseless()));
    let colours = colours(layout);
    let puzzle = (colours.is_some(), layout.puzzle(), colours);
    (puzzle, layout.wagons(), layout.tracks(), layout.capacities().to_vec(), sets)
}

/// The layout of a row with this number of `colours`. With one for each wagon it is the plain row's.
pub(crate) fn coloured(layout: Layout, colours: usize) -> Result<Layout> {
    if colours < layout.wagons() { layout.with_colours(colours) } else { Ok(layout) }
}

fn colours(layout: &Layout) -> Option<usize> {
    layout.has_alike().then(|| layout.colours().len())
}

/// What a table says of one layout, whose sidings or piles ascend. It displays as its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    layout: Layout,
    status: Status,
    answer: Answer,
    /// The cells of the user's own columns, byte for byte. Those past the end are empty.
    pub(crate) notes: Vec<Vec<u8>>,
    pub(crate) misquotation: Option<String>,
}

impl Row {
    pub(crate) fn new(layout: Layout, status: Status, answer: Answer) -> Self {
        Self { layout, status, answer, notes: Vec::new(), misquotation: None }
    }

    /// The layout.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// How much is known.
    pub fn status(&self) -> Status {
        self.status
    }

    /// What is known.
    pub fn answer(&self) -> &Answer {
        &self.answer
    }

    /// How the row's file misquoted the paper, in `predicted_connected` or `upper_bound`. The row
    /// itself has those cells worked out afresh.
    pub(crate) fn misquotation(&self) -> Option<&str> {
        self.misquotation.as_deref()
    }

    pub(crate) fn graph(&self) -> Option<&Graph> {
        match &self.answer {
            Answer::Graph(graph) => Some(graph),
            Answer::WorstCase(_) => None,
        }
    }

    pub(crate) fn sets(&self) -> Option<Sets> {
        match &self.answer {
            Answer::Graph(_) => None,
            Answer::WorstCase(case) => Some(Sets::new(&case.from, &case.to)),
        }
    }

    pub(crate) fn id(&self) -> RowId {
        row_id(&self.layout, self.sets().as_ref())
    }

    /// The starts and the goals of a worst case, on the row's layout.
    pub fn patterns(&self) -> Option<Result<[Pattern; 2]>> {
        self.sets().map(|sets| sets.on(&self.layout))
    }

    /// The text of a cell. It is empty if the value is unknown, or the row has no such column.
    pub fn cell(&self, field: &str) -> String {
        fn text(value: Option<impl Display>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        use Answer::{Graph, WorstCase};
        match (field, &self.answer) {
            ("status", _) => self.status.word().into(),
            ("positions", Graph(graph)) => text(graph.positions.as_ref()),
            ("edges", Graph(graph)) => text(graph.edges.as_ref()),
            ("components", Graph(graph)) => text(graph.components.as_ref()),
            ("predicted_connected", Graph(_)) => text(theory::prediction(&self.layout)),
            ("diameter", Graph(graph)) => text(graph.diameter),
            ("component_diameter", Graph(graph)) => text(graph.component_diameter),
            ("diameter_at_least", Graph(graph)) => text(graph.diameter_at_least),
            ("upper_bound", Graph(_)) => text(theory::upper_bound(&self.layout)),
            ("witness_from", Graph(graph)) => graph.witnesses[0].clone(),
            ("witness_to", Graph(graph)) => graph.witnesses[1].clone(),
            ("radius", Graph(graph)) => text(graph.radius),
            ("mean_distance", Graph(graph)) => text(graph.mean_distance.as_ref()),
            ("from", WorstCase(case)) => case.from.clone(),
            ("to", WorstCase(case)) => case.to.clone(),
            ("starts", WorstCase(case)) => text(case.starts.as_ref()),
            ("unreachable", WorstCase(case)) => text(case.unreachable.as_ref()),
            ("worst", WorstCase(case)) => text(case.worst),
            ("mean", WorstCase(case)) => text(case.mean.as_ref()),
            ("hardest", WorstCase(case)) => case.hardest.clone(),
            _ => layout_cell(&self.layout, field),
        }
    }

    pub(crate) fn json(&self, field: &str) -> Value {
        let cell = self.cell(field);
        match field {
            _ if cell.is_empty() => Value::Null,
            "capacities" => self.layout.sidings().into(),
            _ if columns_holding(&[Holds::Text]).any(|name| name == field) => cell.into(),
            _ => cell.parse().expect("a number, true and false are written as in JSON"),
        }
    }

    /// The whole number in a cell, if it has one.
    pub fn count(&self, field: &str) -> Option<BigUint> {
        self.cell(field).parse().ok()
    }

    /// Whether the graph is connected, as computed.
    pub fn connected(&self) -> Option<bool> {
        self.graph()?.connected()
    }

    /// The exact diameter of a connected graph.
    pub fn diameter(&self) -> Option<usize> {
        self.graph()?.diameter
    }

    /// The exact diameter of a component.
    pub fn component_diameter(&self) -> Option<usize> {
        self.graph()?.component_diameter
    }

    /// The longest distance found in the whole graph.
    pub fn diameter_at_least(&self) -> Option<usize> {
        self.graph()?.diameter_at_least
    }

    /// How this row contradicts Theorem 1, Lemma 2 or a bound, if it does.
    pub fn contradiction(&self) -> Option<String> {
        match &self.answer {
            Answer::Graph(graph) => {
                let longest = graph.diameter_at_least.max(graph.component_diameter);
                let findings = Findings {
                    connected: graph.connected(),
                    diameter_at_least: longest.max(graph.diameter),
                    diameter: graph.diameter,
                };
                theory::contradiction(&self.layout, findings)
            }
            Answer::WorstCase(case) => {
                let [starts, goals] = self.patterns()?.ok()?;
                let findings = theory::WorstCaseFindings {
                    always_solvable: case.unreachable.as_ref().map(|n| *n == BigUint::ZERO),
                    worst: case.worst,
                };
                theory::worst_case_contradiction(&self.layout, &starts, &goals, findings)
            }
        }
    }

    pub(crate) fn is_coherent(&self) -> bool {
        self.answer.is_coherent(self.status, self.layout.has_alike())
    }

    /// The row of another layout that has the same graph.
    pub(crate) fn for_twin(&self, twin: &Layout) -> Self {
        Self::new(twin.clone(), self.status, self.answer.clone())
    }

    /// The better of two rows with one id, with any value or note that only the other has.
    /// Which of them is `self` matters only to the order of differing notes.
    pub(crate) fn best(self, other: Self) -> Self {
        let is_better = (self.status, self.answer.merit()) >= (other.status, other.answer.merit());
        let answer = if is_better {
            self.answer.completed_by(other.answer)
        } else {
            other.answer.completed_by(self.answer)
        };
        let notes = self.notes.into_iter().zip_longest(other.notes);
        Self {
            layout: self.layout,
            status: self.status.max(other.status),
            answer,
            notes: notes.map(|notes| notes.reduce(both)).collect(),
            misquotation: self.misquotation.or(other.misquotation),
        }
    }
}

impl Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.layout.fmt(out)?;
        if let Some(colours) = colours(&self.layout) {
            write!(out, " --colours {colours}")?;
        }
        match &self.answer {
            Answer::Graph(_) => Ok(()),
            Answer::WorstCase(case) => write!(out, ", from {} to {}", case.from, case.to),
        }
    }
}

/// The text under one of the [`LAYOUT_FIELDS`](super::LAYOUT_FIELDS), and nothing under any other.
pub(crate) fn layout_cell(layout: &Layout, field: &str) -> String {
    match field {
        "puzzle" => match colours(layout) {
            Some(colours) => format!("{}:{colours}", layout.puzzle()),
            None => layout.puzzle().to_string(),
        },
        "wagons" => layout.wagons().to_string(),
        "s" => (layout.tracks() - 1).to_string(),
        "headshunt" => layout.headshunt().iter().join(""),
        "capacities" => layout.sidings().iter().join(" "),
        _ => String::new(),
    }
}

/// Keeps each of two notes, once.
fn both(a: Vec<u8>, b: Vec<u8>) -> Vec<u8> {
    fn parts(note: &[u8]) -> impl Iterator<Item = &[u8]> {
        note.split(|&byte| byte == b';').map(<[u8]>::trim_ascii).filter(|part| !part.is_empty())
    }
    let holds = |long: &[u8], short: &[u8]| parts(short).all(|part| parts(long).contains(&part));
    if !a.is_empty() && holds(&a, &b) {
        a
    } else if holds(&b, &a) {
        b
    } else {
        [a, b].join(&b"; "[..])
    }
}
