//! A table in memory: the best row for each layout, in order.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use itertools::Itertools;

use super::Row;
use crate::analysis::FIELDS;
use crate::error::Result;
use crate::puzzle::{Layout, Puzzle};
pub(super) use crate::sheet::io_error;

/// Rows are sorted by their first five columns, with inglenooks before cards.
pub(super) type Key = (Puzzle, usize, usize, Vec<usize>);

pub(super) fn key(layout: &Layout) -> Key {
    (layout.puzzle(), layout.wagons(), layout.tracks(), layout.capacities().to_vec())
}

/// The rows of a sweep, with any columns that the user has added.
///
/// ```
/// use inglenook::sweep::{Experiment, Table};
/// let run = |text| Experiment::parse(text)?.run(&Default::default());
/// let mut table = run("wagons = '2..3' \n no-diameter = true")?;
/// table.merge(run("wagons = '3..4'")?);
/// let mut csv = Vec::new();
/// table.write(&mut csv)?;
/// let statuses: Vec<_> = Table::parse(&csv)?.rows().map(|row| row.status().word()).collect();
/// assert_eq!(statuses, ["counted", "exact", "exact"]);
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Table {
    rows: BTreeMap<Key, Row>,
    /// The headings of the user's columns, byte for byte.
    pub(super) note_columns: Vec<Vec<u8>>,
    pub(super) left_out: Vec<String>,
    disagreements: Vec<String>,
}

impl Table {
    /// The rows, sorted.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &Row> + Clone {
        self.rows.values()
    }

    /// The row of a layout whose sidings or piles ascend.
    pub fn get(&self, layout: &Layout) -> Option<&Row> {
        self.rows.get(&key(layout))
    }

    /// The headings of all the columns: the [`FIELDS`], and then the user's.
    pub fn columns(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let notes = self.note_columns.iter().map(|heading| String::from_utf8_lossy(heading));
        FIELDS.into_iter().map(Cow::from).chain(notes)
    }

    /// A row's cell in one of the [`columns`](Self::columns), by its number from 0.
    pub fn cell<'a>(&self, row: &'a Row, column: usize) -> Cow<'a, str> {
        match column.checked_sub(FIELDS.len()) {
            None => row.cell(FIELDS[column]).into(),
            Some(note) => String::from_utf8_lossy(row.notes.get(note).map_or(&[], Vec::as_slice)),
        }
    }

    /// The lines of the file that were no part of the table: a title, or a torn last line.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    /// Each time that two rows for one layout met and could not both be true.
    pub fn disagreements(&self) -> &[String] {
        &self.disagreements
    }

    /// The rows whose distances do not fit each other or their status. No sweep writes such a row.
    pub fn incoherent(&self) -> impl Iterator<Item = &Row> {
        self.rows().filter(|row| !row.is_coherent())
    }

    /// Each layout whose row goes against Theorem 1, Lemma 2 or a bound, and how.
    pub fn contradictions(&self) -> Vec<String> {
        self.rows()
            .filter_map(|row| Some(format!("{}: {}", row.layout(), row.contradiction()?)))
            .collect()
    }

    /// Adds a row. Of two for one layout, the better stays.
    pub(super) fn insert(&mut self, mut row: Row) {
        let key = key(row.layout());
        if let Some(old) = self.rows.remove(&key) {
            if let Some(difference) = old.disagreement(&row) {
                self.disagreements
                    .push(format!("two rows for {} disagree: {difference}", row.layout()));
            }
            row = old.best(row);
        }
        self.rows.insert(key, row);
    }

    /// Adds the rows and the columns of another table. Of two rows for a layout, the better stays.
    pub fn merge(&mut self, other: Self) {
        // Headings may repeat, or be empty: the n-th of a name in one table is the n-th in the other.
        let mut places = Vec::new();
        for heading in other.note_columns {
            let same = self.note_columns.iter().positions(|own| *own == heading);
            let place = { same }.find(|place| !places.contains(place));
            places.push(place.unwrap_or(self.note_columns.len()));
            self.note_columns.extend(place.is_none().then_some(heading));
        }
        self.left_out.extend(other.left_out);
        self.disagreements.extend(other.disagreements);
        for mut row in other.rows.into_values() {
            let notes =
                std::mem::replace(&mut row.notes, vec![Vec::new(); self.note_columns.len()]);
            notes.into_iter().zip(&places).for_each(|(note, &place)| row.notes[place] = note);
            self.insert(row);
        }
    }

    /// The table without the user's columns.
    pub(super) fn without_notes(mut self) -> Self {
        self.note_columns.clear();
        self.rows.values_mut().for_each(|row| row.notes.clear());
        self
    }

    /// Writes the table as CSV.
    pub fn write(&self, out: impl Write) -> Result<()> {
        let mut out = csv::Writer::from_writer(out);
        let notes = self.note_columns.iter().map(Vec::as_slice);
        out.write_record(FIELDS.map(str::as_bytes).into_iter().chain(notes)).map_err(io_error)?;
        Ok(self.write_rows(self.rows(), out)?)
    }

    pub(super) fn write_rows<'a>(
        &self,
        rows: impl IntoIterator<Item = &'a Row>,
        mut out: csv::Writer<impl Write>,
    ) -> io::Result<()> {
        for row in rows {
            let notes =
                row.notes.iter().map(Vec::as_slice).pad_using(self.note_columns.len(), |_| &[]);
            out.write_record(row.cells().map(str::as_bytes).chain(notes)).map_err(io_error)?;
        }
        out.flush()
    }
}

impl FromIterator<Self> for Table {
    /// The union of tables.
    fn from_iter<I: IntoIterator<Item = Self>>(tables: I) -> Self {
        let mut tables = tables.into_iter();
        let mut union = tables.next().unwrap_or_default();
        tables.for_each(|table| union.merge(table));
        union
    }
}
