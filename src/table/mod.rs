//! A sweep's table: the best row for each question, in order, in memory and on disk.

mod answer;
mod columns;
mod file;
mod forecasts;
mod read;
mod row;
mod sets;
mod shared;

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};
use std::io::Write;

use itertools::Itertools;
use serde_json::{Map, Value};

pub(crate) use self::answer::decimal;
pub use self::answer::{Answer, Graph, WorstCase};
use self::columns::BY_SHAPE_FIELDS;
pub(crate) use self::columns::{Columns, Holds, columns_holding};
pub use self::columns::{Kind, LAYOUT_FIELDS};
pub use self::file::TableFile;
pub(crate) use self::forecasts::Forecasts;
pub(crate) use self::read::memory_of_rows;
pub use self::row::Row;
use self::row::RowId;
use self::row::layout_cell;
pub(crate) use self::row::{coloured, row_id};
pub(crate) use self::sets::Sets;
use crate::error::{Result, bad_input};
use crate::puzzle::Layout;
use crate::sheet::{self, BYTE_ORDER_MARK, Sheet, io_error, is_heading};

/// The rows of a sweep, with the title and any columns that the user has added.
///
/// ```
/// use inglenook::sweep::{Experiment, Table};
/// let run = |text| Experiment::parse(text)?.run(&Default::default());
/// let mut table = run("wagons = '2..3' \n no-diameter = true")?;
/// table.merge(run("wagons = '3..4'")?)?;
/// let mut csv = Vec::new();
/// table.write(&mut csv)?;
/// let statuses: Vec<_> = Table::parse(&csv)?.rows().map(|row| row.status().word()).collect();
/// assert_eq!(statuses, ["counted", "exact", "exact"]);
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// An empty file has none yet, and may become a table of either kind.
    columns: Option<Columns>,
    /// The headings of the user's columns, byte for byte.
    note_columns: Vec<Vec<u8>>,
    titles: Vec<Vec<u8>>,
    has_byte_order_mark: bool,
    left_out: Vec<String>,
    rows: BTreeMap<RowId, Row>,
    disagreements: Vec<String>,
}

/// Where a sweep puts its rows: a [`Table`] in memory, or a [`TableFile`].
pub trait Store {
    /// The rows so far.
    fn table(&self) -> &Table;
    /// Keeps some more. A sweep calls this at its start and often afterwards, even with none.
    fn add(&mut self, rows: Table) -> Result<()>;
    /// Makes the rows so far safe from a power cut, since the work behind one is to be deleted.
    fn sync(&mut self) -> Result<()> {
        Ok(())
    }
}

impl Store for Table {
    fn table(&self) -> &Table {
        self
    }

    fn add(&mut self, rows: Table) -> Result<()> {
        self.merge(rows)
    }
}

impl Table {
    pub(crate) fn new(columns: Columns, rows: impl IntoIterator<Item = Row>) -> Self {
        let mut table = Self { columns: Some(columns), ..Self::default() };
        rows.into_iter().for_each(|row| table.insert(row));
        table
    }

    /// All the rows and columns of tables of one kind. It has no title.
    pub fn union(tables: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut union = Self::default();
        for table in tables {
            union.merge(table)?;
        }
        Ok(union)
    }

    /// The same of borrowed tables. One table is its own union, and is not copied.
    pub(crate) fn union_of<'a>(tables: &[&'a Self]) -> Result<Cow<'a, Self>> {
        match tables {
            [only] => Ok(Cow::Borrowed(only)),
            _ => Self::union(tables.iter().copied().cloned()).map(Cow::Owned),
        }
    }

    /// What its rows tell.
    pub fn kind(&self) -> Kind {
        self.columns.unwrap_or_default().kind
    }

    /// The rows, sorted.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &Row> + Clone {
        self.rows.values()
    }

    /// In a table of diameters, the row of a layout whose sidings or piles ascend.
    pub fn get(&self, layout: &Layout) -> Option<&Row> {
        self.find(layout, None)
    }

    /// The same in a table of worst cases, with the sets as they were typed.
    pub fn worst_case(&self, layout: &Layout, from: &str, to: &str) -> Option<&Row> {
        self.find(layout, Some(&Sets::new(from, to)))
    }

    pub(crate) fn find(&self, layout: &Layout, sets: Option<&Sets>) -> Option<&Row> {
        self.rows.get(&row_id(layout, sets))
    }

    /// The lines above the header, as they were typed.
    pub fn titles(&self) -> &[Vec<u8>] {
        &self.titles
    }

    /// What of the file is not in the table: a last line that a sweep did not finish writing.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    /// Each time that two rows for one question met and could not both be true.
    pub fn disagreements(&self) -> &[String] {
        &self.disagreements
    }

    /// The rows whose cells do not fit each other or their status. No sweep writes such a row.
    pub fn incoherent(&self) -> impl Iterator<Item = &Row> {
        self.rows().filter(|row| !row.is_coherent())
    }

    /// Why some of its rows cannot be true: its disagreements, and its incoherent rows.
    pub fn faults(&self) -> Vec<String> {
        let blame =
            |row| format!("the row of {row} disagrees with itself; delete it and sweep again");
        self.disagreements.iter().cloned().chain(self.incoherent().map(blame)).collect()
    }

    /// Each row that goes against Theorem 1, Lemma 2 or a bound, and how.
    pub fn contradictions(&self) -> Vec<String> {
        self.rows().filter_map(|row| Some(format!("{row}: {}", row.contradiction()?))).collect()
    }

    /// Adds a row. Of two for one question, the better stays.
    fn insert(&mut self, row: Row) {
        let (id, old) = match self.rows.entry(row.id()) {
            Entry::Vacant(place) => {
                place.insert(row);
                return;
            }
            Entry::Occupied(place) => place.remove_entry(),
        };
        if let Some(difference) = old.answer().disagreement(row.answer()) {
            self.disagreements.push(format!("two rows for {row} disagree: {difference}"));
        }
        self.rows.insert(id, old.best(row));
    }

    /// Adds the rows and the columns of another table of the same kind. Of two rows for one
    /// question, the better stays, with the notes of both.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        self.columns = self.columns_with(&other)?;
        let places = sheet::place_headings(&mut self.note_columns, &other.note_columns);
        self.left_out.extend(other.left_out);
        self.disagreements.extend(other.disagreements);
        for mut row in other.rows.into_values() {
            let mut notes = vec![Vec::new(); self.note_columns.len()];
            for (note, &place) in row.notes.into_iter().zip(&places) {
                notes[place] = note;
            }
            row.notes = notes;
            self.insert(row);
        }
        Ok(())
    }

    /// The columns that the two tables have between them.
    fn columns_with(&self, other: &Self) -> Result<Option<Columns>> {
        let (Some(own), Some(others)) = (self.columns, other.columns) else {
            return Ok(self.columns.or(other.columns));
        };
        if own.kind != others.kind {
            bad_input!(
                "a table of {} cannot take rows of {}; give them a file of their own",
                own.kind,
                others.kind
            );
        }
        let by_shape = own.by_shape || others.by_shape;
        let is_taken = |field: &&str| {
            let mut notes = self.note_columns.iter().chain(&other.note_columns);
            notes.any(|heading| is_heading(heading, field))
        };
        if by_shape && let Some(field) = BY_SHAPE_FIELDS.into_iter().find(is_taken) {
            bad_input!("a column of your own is called {field}, like a computed one; rename it");
        }
        Ok(Some(Columns { by_shape, ..own }))
    }

    /// Becomes the table that the user has made of it, and keeps the rows that are not in that.
    /// Titles, columns and notes are as the user left them.
    fn adopt(&mut self, mut edited: Self) -> Result<()> {
        let by_shape = self.columns_with(&edited)?;
        if let Some(first) = edited.disagreements.first() {
            bad_input!("{first}");
        }
        for (id, row) in &edited.rows {
            let own = self.rows.get(id).map(Row::answer);
            if let Some(difference) = own.and_then(|own| own.disagreement(row.answer())) {
                bad_input!("the row of {row} has been changed: {difference}");
            }
        }
        edited.columns = by_shape;
        let places = sheet::place_headings(&mut self.note_columns, &edited.note_columns);
        for (id, mut row) in std::mem::take(&mut self.rows) {
            let note = |&place: &usize| row.notes.get(place).cloned().unwrap_or_default();
            let is_edited = edited.rows.contains_key(&id);
            row.notes = if is_edited { Vec::new() } else { places.iter().map(note).collect() };
            edited.insert(row);
        }
        edited.disagreements = std::mem::take(&mut self.disagreements);
        *self = edited;
        Ok(())
    }

    fn headings(&self) -> Vec<Vec<u8>> {
        let fields = self.columns.unwrap_or_default().fields();
        fields.into_iter().map(Vec::from).chain(self.note_columns.clone()).collect()
    }

    /// The cells of each of `rows`, under this table's headings. Computed cells that are not
    /// `wanted` are left empty.
    fn lines<'a>(
        &self,
        rows: impl Iterator<Item = &'a Row>,
        wanted: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Vec<Cow<'a, [u8]>>> {
        let fields = self.columns.unwrap_or_default().fields();
        let fields = fields.into_iter().map(|field| wanted(field).then_some(field)).collect_vec();
        let width = fields.len() + self.note_columns.len();
        rows.map(move |row| {
            let cell = |field: &Option<&str>| field.map(|it| row.cell(it)).unwrap_or_default();
            let cells = fields.iter().map(|field| cell(field).into_bytes().into());
            let notes = row.notes.iter().map(Cow::from);
            cells.chain(notes).pad_using(width, |_| Cow::default()).collect()
        })
    }

    /// The table as text under headings, with a line for each of its [`rows`](Self::rows).
    pub fn to_sheet(&self) -> Sheet {
        self.excerpt(|_| true)
    }

    /// The rows that meet every [condition](Sheet::select).
    pub fn select(&self, conditions: &[String]) -> Result<Vec<&Row>> {
        let rows = self.rows().collect_vec();
        Ok(self.to_sheet().select(conditions)?.into_iter().map(|place| rows[place]).collect())
    }

    /// The table as a sheet, with the computed columns that are not `wanted` left empty.
    pub(crate) fn excerpt(&self, wanted: impl Fn(&str) -> bool) -> Sheet {
        Sheet::new(self.headings(), self.lines(self.rows(), wanted))
    }

    /// A list with an object for each row, whose keys are the headings. An empty cell is null, and
    /// the user's cells are text.
    pub fn to_json(&self) -> Value {
        let fields = self.columns.unwrap_or_default().fields();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let object = |row: &Row| {
            let mut object: Map<_, _> =
                fields.iter().map(|&field| (field.into(), row.json(field))).collect();
            for (column, heading) in self.note_columns.iter().enumerate() {
                let note = row.notes.get(column).filter(|note| !note.is_empty());
                object.entry(text(heading)).or_insert(note.map(|note| text(note)).into());
            }
            Value::Object(object)
        };
        self.rows().map(object).collect()
    }

    /// Writes the table as CSV.
    pub fn write(&self, mut out: impl Write) -> Result<()> {
        if self.has_byte_order_mark {
            out.write_all(BYTE_ORDER_MARK)?;
        }
        for title in &self.titles {
            out.write_all(&[title, &b"\n"[..]].concat())?;
        }
        let mut header = csv::Writer::from_writer(&mut out);
        header.write_record(self.headings()).map_err(io_error)?;
        header.flush()?;
        drop(header);
        self.write_rows(self.rows(), out)
    }

    /// Writes rows as they would stand in this table.
    fn write_rows<'a>(&self, rows: impl Iterator<Item = &'a Row>, out: impl Write) -> Result<()> {
        let mut out = csv::Writer::from_writer(out);
        for line in self.lines(rows, |_| true) {
            out.write_record(line).map_err(io_error)?;
        }
        Ok(out.flush()?)
    }
}
