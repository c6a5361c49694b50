//! One layout's row of a table.

use std::borrow::Cow;
use std::cmp::Reverse;

use csv::StringRecord;
use itertools::Itertools;
use num_bigint::BigUint;

use super::cell;
use crate::analysis::{FIELDS, Record, Status};
use crate::error::{Error, Result, bad_input};
use crate::graph::{Counts, factorial};
use crate::puzzle::{Layout, Puzzle};
use crate::theory::{self, Findings};

/// The columns that can outgrow a spreadsheet's numbers.
const COUNTS: [&str; 3] = ["positions", "edges", "components"];
const DISTANCES: [&str; 3] = ["diameter", "component_diameter", "diameter_at_least"];
const WITNESSES: [&str; 2] = ["witness_from", "witness_to"];

/// What a table says of one layout, whose sidings or piles ascend.
///
/// The cells are kept as text, so that a count that a spreadsheet has rounded stays rounded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    layout: Layout,
    status: Status,
    cells: StringRecord,
    /// The cells of the user's own columns, byte for byte. Those past the end are empty.
    pub(super) notes: Vec<Vec<u8>>,
}

fn place(field: &str) -> usize {
    FIELDS.iter().position(|&name| name == field).expect("one of the FIELDS")
}

impl Row {
    /// The row of a record whose layout has ascending sidings and unnamed wagons.
    pub(super) fn new(record: &Record) -> Self {
        let cells = record.values().iter().map(ToString::to_string).collect();
        Self { layout: record.layout.clone(), status: record.status, cells, notes: Vec::new() }
    }

    /// The layout.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// How much is known.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The cells of the [`FIELDS`], in their order.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter()
    }

    /// The cell of a field, which is empty for null. Panics unless it is one of the [`FIELDS`].
    pub fn cell(&self, field: &str) -> &str {
        &self.cells[place(field)]
    }

    /// The value of one of the numeric [`FIELDS`], if it is known and has not been rounded.
    pub fn count(&self, field: &str) -> Option<BigUint> {
        self.cell(field).parse().ok()
    }

    /// Whether the graph is connected, as computed.
    pub fn connected(&self) -> Option<bool> {
        self.cell("components").parse().ok().map(|components: f64| components == 1.0)
    }

    /// The exact diameter of a connected graph.
    pub fn diameter(&self) -> Option<usize> {
        self.cell("diameter").parse().ok()
    }

    /// The exact diameter of a component.
    pub fn component_diameter(&self) -> Option<usize> {
        self.cell("component_diameter").parse().ok()
    }

    /// The longest distance found.
    pub fn diameter_at_least(&self) -> Option<usize> {
        self.cell("diameter_at_least").parse().ok()
    }

    /// How this row contradicts Theorem 1, Lemma 2 or a bound, if it does.
    pub fn contradiction(&self) -> Option<String> {
        let findings = Findings {
            connected: self.connected(),
            diameter_at_least: self
                .diameter_at_least()
                .max(self.component_diameter())
                .max(self.diameter()),
            diameter: self.diameter(),
        };
        theory::contradiction(&self.layout, findings)
    }

    /// Whether the row's distances fit each other and its status, as they do until it is edited.
    pub(super) fn is_coherent(&self) -> bool {
        let exact = self.diameter_at_least().filter(|_| self.status == Status::Exact);
        exact.is_some() == (self.status == Status::Exact)
            && self.component_diameter() == exact
            && self.diameter() == exact.filter(|_| self.connected() == Some(true))
    }

    /// Whether a spreadsheet has rounded one of the counts.
    pub fn is_rounded(&self) -> bool {
        COUNTS.iter().any(|field| self.cell(field).contains('E'))
    }

    /// Whether the positions, edges and components are all there, and none is rounded.
    pub(super) fn is_counted(&self) -> bool {
        COUNTS.iter().all(|field| cell::is_exact(self.cell(field)))
    }

    /// The row of a layout of which nothing has been computed.
    pub(super) fn blank(layout: &Layout, status: Status) -> Self {
        Self::new(&Record { status, ..Record::blank(layout) })
    }

    /// The row of another layout that has the same graph.
    pub(super) fn for_twin(&self, twin: &Layout) -> Self {
        Self::blank(twin, self.status).with(|field| is_computed(field).then(|| self.cell(field)))
    }

    /// Replaces the cells for which `cell` has a text.
    fn with<T: AsRef<str>>(self, mut cell: impl FnMut(&str) -> Option<T>) -> Self {
        let mut cells = StringRecord::with_capacity(2 * self.cells.as_slice().len(), FIELDS.len());
        for (field, old) in FIELDS.iter().zip(&self.cells) {
            cells.push_field(cell(field).as_ref().map_or(old, T::as_ref));
        }
        Self { cells, ..self }
    }

    /// How two rows for one layout differ, if both cannot be true. Witnesses may differ.
    pub(super) fn disagreement(&self, other: &Self) -> Option<String> {
        let differ = |field: &&str| !cell::agree(self.cell(field), other.cell(field));
        if let Some(field) = COUNTS.into_iter().chain(DISTANCES.into_iter().take(2)).find(differ) {
            return Some(format!("{field} is {} and {}", self.cell(field), other.cell(field)));
        }
        let exact = self.component_diameter().or(other.component_diameter())?;
        let longest = self.diameter_at_least().max(other.diameter_at_least())?;
        (longest > exact).then(|| format!("the diameter is {exact} and at least {longest}"))
    }

    /// The better of two rows for one layout, with any count or note that only the other has.
    /// Which of them is `self` matters only to the order of differing notes.
    pub(super) fn best(mut self, mut other: Self) -> Self {
        let notes = std::mem::take(&mut self.notes).into_iter();
        let notes = notes.zip_longest(other.notes.drain(..)).map(|two| two.reduce(both)).collect();
        fn rank(row: &Row) -> impl Ord {
            let witnesses = WITNESSES.map(|field| row.cell(field));
            (row.status, row.diameter_at_least(), !witnesses.contains(&""), Reverse(witnesses))
        }
        let (best, rest) = if rank(&self) >= rank(&other) { (self, other) } else { (other, self) };
        let precision =
            |cell: &str| (cell::is_exact(cell), if cell::is_exact(cell) { 0 } else { cell.len() });
        let finer = |field: &str| precision(rest.cell(field)) > precision(best.cell(field));
        let finer = COUNTS.into_iter().filter(|field| finer(field)).collect_vec();
        Self { notes, ..best }.with(|field| finer.contains(&field).then(|| rest.cell(field)))
    }

    /// Reads the trimmed cells of the [`FIELDS`]. What the paper predicts is worked out afresh.
    pub(super) fn read(cells: &[&str], point: char) -> Result<Self> {
        let status = read_status(cells[place("status")])?;
        let layout = read_layout(cells, point)?;
        let computed = |field: &str| {
            let text = cells[place(field)];
            if COUNTS.contains(&field) {
                let count = cell::number(text, point)?;
                let rounded =
                    cell::if_cut_short(&count).filter(|_| !is_whole(&layout, field, &count));
                Ok(rounded.map_or(count, Cow::from))
            } else if DISTANCES.contains(&field) && !text.is_empty() {
                Ok(read_small(text, point)?.to_string().into())
            } else {
                Ok::<_, Error>(Cow::from(text))
            }
        };
        let mut fault = Ok(());
        let row = Self::blank(&layout, status).with(|field| {
            let cell = is_computed(field).then(|| computed(field))?;
            cell.map_err(|error| fault = Err(error.within(field))).ok()
        });
        fault.map(|()| row)
    }
}

fn is_computed(field: &str) -> bool {
    COUNTS.contains(&field) || DISTANCES.contains(&field) || WITNESSES.contains(&field)
}

/// Keeps each of two notes, once.
fn both(a: Vec<u8>, b: Vec<u8>) -> Vec<u8> {
    let parts = |note: &[u8]| {
        note.split(|&byte| byte == b';').map(|part| part.trim_ascii().to_vec()).collect_vec()
    };
    let holds = |long: &[u8], short: &[u8]| {
        parts(short).iter().all(|part| part.is_empty() || parts(long).contains(part))
    };
    match (holds(&a, &b), holds(&b, &a)) {
        (true, _) if !a.is_empty() => a,
        (_, true) => b,
        _ => [a, b].join(&b"; "[..]),
    }
}

/// Multiples of w! end in many zeros, and so do counts that a spreadsheet has cut short. This
/// tells them apart: positions and edges are quick to count again, and components divide w!.
fn is_whole(layout: &Layout, field: &str, digits: &str) -> bool {
    digits.parse().is_ok_and(|count: BigUint| match field {
        "components" => factorial(layout.wagons()) % count == BigUint::ZERO,
        "edges" => Counts::of(layout).is_ok_and(|counts| counts.edges == count),
        _ => Counts::of(layout).is_ok_and(|counts| counts.positions == count),
    })
}

fn read_small(text: &str, point: char) -> Result<usize> {
    match cell::number(text, point)?.parse() {
        Ok(number) => Ok(number),
        Err(_) if text.is_empty() => bad_input!("the cell is empty"),
        Err(_) => bad_input!("{text:?} is not an exact whole number"),
    }
}

pub(super) fn read_status(text: &str) -> Result<Status> {
    match Status::ALL.into_iter().find(|status| status.word().eq_ignore_ascii_case(text)) {
        Some(status) => Ok(status),
        None => bad_input!("status: {text:?} is not exact, timed_out, too_large or counted"),
    }
}

fn read_layout(cells: &[&str], point: char) -> Result<Layout> {
    let text = |field: &str| cells[place(field)];
    let small =
        |field: &str, text: &str| read_small(text, point).map_err(|error| error.within(field));
    let (puzzle, headshunt) = match (&*text("puzzle").to_lowercase(), text("headshunt")) {
        ("inglenook", headshunt) => (Puzzle::Inglenook, Some(small("headshunt", headshunt))),
        ("cards", "") => (Puzzle::Cards, None),
        ("cards", headshunt) => bad_input!("headshunt: cards have none, but it is {headshunt:?}"),
        _ => bad_input!("puzzle: {:?} is not inglenook or cards", text("puzzle")),
    };
    let sidings = text("capacities").split_whitespace().map(|word| small("capacities", word));
    let capacities = headshunt.into_iter().chain(sidings).try_collect()?;
    let layout = Layout::new(puzzle, small("wagons", text("wagons"))?, capacities)
        .map_err(|cause| Error::BadInput(format!("the row is no puzzle: {cause}")))?;
    if !layout.sidings().is_sorted() {
        bad_input!("capacities: {:?} do not ascend", text("capacities"));
    }
    if small("s", text("s"))? != layout.tracks() - 1 {
        bad_input!("s: it is {}, but the capacities are {:?}", text("s"), text("capacities"));
    }
    Ok(layout)
}
