//! The one step that imports a CSV table, as a spreadsheet or a person has saved it.
//!
//! The table may be in UTF-8 or UTF-16, with any line ends, and with commas, semicolons or tabs
//! between its cells. It may have a title, empty rows and ditto marks. It may have been sorted
//! together with its header, or be several tables joined end to end.
//!
//! ```
//! use inglenook::sheet::Sheet;
//! let saved = "My timings\r\n\r\nWagons;Seconds\r\n8;0,25\r\n;\r\n9;1.204,5\r\n";
//! let sheet = Sheet::parse(saved.as_bytes(), &["wagons", "seconds"])?;
//! let (seconds, last) = (sheet.column("seconds")?, &sheet.rows()[1]);
//! assert_eq!((last.number(), sheet.real(last, seconds)?), (6, Some(1204.5)));
//! # Ok::<(), inglenook::Error>(())
//! ```

mod cells;
mod import;
mod number;
mod select;

use std::borrow::Cow;
use std::io;
use std::path::Path;

use csv::ByteRecord;
use itertools::Itertools;

use crate::error::{Error, Result, bad_input};
pub use number::Decimal;
use number::Marks;

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A table with any columns.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// Byte for byte, like every cell, so that text in any encoding is written back unharmed.
    headings: Vec<Vec<u8>>,
    rows: Vec<Line>,
    titles: Vec<Vec<u8>>,
    has_byte_order_mark: bool,
    /// For each column, the decimal mark that its numbers show, if any does.
    points: Vec<Option<char>>,
}

/// One row of a [`Sheet`]. Its cells are numbered from 0, as the headings are.
#[derive(Clone, Debug)]
pub struct Line {
    number: usize,
    cells: ByteRecord,
    /// The columns that hold a ditto mark, each with the text for which it stands.
    dittos: Vec<(usize, String)>,
    separator: u8,
    is_ended: bool,
}

impl Line {
    /// The line of the file on which the row starts, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// What a cell says: its text without the spaces around it, or that above a ditto mark.
    pub fn text(&self, column: usize) -> Cow<'_, str> {
        match self.dittos.iter().find(|(place, _)| *place == column) {
            Some((_, above)) => above.into(),
            None => trimmed(self.bytes(column)),
        }
    }

    /// A cell as it was typed, for writing it back.
    pub fn bytes(&self, column: usize) -> &[u8] {
        self.cells.get(column).unwrap_or_default()
    }

    /// The [`text`](Self::text) of a cell, unless it is empty, or has what R or a spreadsheet writes
    /// for no value.
    pub fn value(&self, column: usize) -> Option<Cow<'_, str>> {
        let words = ["", "NA", "N/A", "#N/A", "NaN", "null", "None", "-"];
        Some(self.text(column)).filter(|text| !words.iter().any(|it| text.eq_ignore_ascii_case(it)))
    }

    /// Whether a line break follows the row. Only the last can lack one.
    pub(crate) fn is_ended(&self) -> bool {
        self.is_ended
    }
}

impl Sheet {
    /// Reads a file, as [`parse`](Self::parse) reads its bytes.
    pub fn read(path: &Path, columns: &[&str]) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::file(path))?;
        Self::parse(&bytes, columns).map_err(|error| error.within(path.display()))
    }

    /// Imports a table. Its header is the line that names all of `columns`, of which there must
    /// be one at least. A line above a header is a row if it has numbers or positions in those
    /// columns, and is otherwise a title.
    pub fn parse(bytes: &[u8], columns: &[&str]) -> Result<Self> {
        let text = decode(bytes);
        let mut sheet = import::import(&text, columns)?;
        sheet.has_byte_order_mark = *text != *bytes;
        Ok(sheet)
    }

    /// Whether some line of a file names all of `columns`.
    pub(crate) fn has_header(bytes: &[u8], columns: &[&str]) -> bool {
        import::first_header(&decode(bytes), columns).is_some()
    }

    /// The table with these headings and rows, numbered as if it had been read from a file.
    pub fn new<R>(headings: Vec<Vec<u8>>, rows: impl IntoIterator<Item = R>) -> Self
    where
        R: IntoIterator<Item: AsRef<[u8]>>,
    {
        let line = |(cells, number): (R, usize)| Line {
            number,
            cells: cells.into_iter().collect(),
            dittos: Vec::new(),
            separator: b',',
            is_ended: true,
        };
        let rows = rows.into_iter().zip(2..).map(line).collect();
        let mut sheet = Self { headings, rows, ..Self::default() };
        sheet.read_down_the_columns();
        sheet
    }

    /// The headings, as they were typed.
    pub fn headings(&self) -> &[Vec<u8>] {
        &self.headings
    }

    /// The heading of one column, as text.
    pub fn heading(&self, column: usize) -> Cow<'_, str> {
        trimmed(&self.headings[column])
    }

    /// The rows that are not empty, in the order of the file.
    pub fn rows(&self) -> &[Line] {
        &self.rows
    }

    /// The lines above a header that are not rows, as they were typed.
    pub fn titles(&self) -> &[Vec<u8>] {
        &self.titles
    }

    /// Whether the file began with the mark by which a spreadsheet knows its encoding.
    pub(crate) fn has_byte_order_mark(&self) -> bool {
        self.has_byte_order_mark
    }

    /// The column of this name, if there is one. Two of them are an error.
    pub fn find(&self, name: &str) -> Result<Option<usize>> {
        let columns = self.headings.iter().positions(|heading| is_heading(heading, name));
        match columns.at_most_one() {
            Ok(column) => Ok(column),
            Err(_) => bad_input!("the header must have only one column {name}"),
        }
    }

    /// The column that a variable of a formula stands for: that of its name, or for w the wagons,
    /// and for h the headshunt.
    pub(crate) fn variable(&self, name: &str) -> Result<Option<usize>> {
        match (self.find(name)?, &*name.trim().to_lowercase()) {
            (None, "w") => self.find("wagons"),
            (None, "h") => self.find("headshunt"),
            (column, _) => Ok(column),
        }
    }

    /// The column of this name, which must be there.
    pub fn column(&self, name: &str) -> Result<usize> {
        match self.find(name)? {
            Some(column) => Ok(column),
            None => bad_input!("{}", no_column(&[name], &self.headings)),
        }
    }

    /// Says of an error that it was found in this cell.
    pub(crate) fn blame(&self, row: &Line, column: usize, error: Error) -> Error {
        error.within(format_args!("line {}: {}", row.number, self.heading(column)))
    }

    /// The number in a cell, with all its digits, or `None` if the value is missing.
    pub fn decimal(&self, row: &Line, column: usize) -> Result<Option<Decimal>> {
        self.number(row, column, Decimal::parse)
    }

    /// The same as a float, which is infinite if the number is past their range.
    pub fn real(&self, row: &Line, column: usize) -> Result<Option<f64>> {
        Ok(self.decimal(row, column)?.map(|number| number.to_f64()))
    }

    /// The number in a cell that is known to hold a count, so that `1.234` is no fraction.
    pub fn count(&self, row: &Line, column: usize) -> Result<Option<Decimal>> {
        self.number(row, column, Decimal::parse_count)
    }

    fn number(
        &self,
        row: &Line,
        column: usize,
        parse: fn(&str, Marks) -> Result<Decimal>,
    ) -> Result<Option<Decimal>> {
        let Some(text) = row.value(column) else { return Ok(None) };
        let marks = Marks { shown: self.points[column], separator: row.separator };
        parse(&text, marks).map(Some).map_err(|error| self.blame(row, column, error))
    }

    /// Finds what each ditto mark stands for, and the decimal mark of each column.
    fn read_down_the_columns(&mut self) {
        self.points = vec![None; self.headings.len()];
        // For each column, the last row with a text of its own.
        let mut last_typed: Vec<Option<usize>> = vec![None; self.headings.len()];
        for place in 0..self.rows.len() {
            let mut dittos = Vec::new();
            for (column, cell) in self.rows[place].cells.iter().enumerate() {
                if is_only(cell, &["\"", "”", "〃"]) {
                    let above = last_typed[column].map(|row| self.rows[row].text(column));
                    dittos.push((column, above.unwrap_or_default().into_owned()));
                } else if !is_blank(cell) {
                    last_typed[column] = Some(place);
                    if self.points[column].is_none() && cell.iter().any(|it| b".,".contains(it)) {
                        self.points[column] = number::point_shown(&trimmed(cell));
                    }
                }
            }
            self.rows[place].dittos = dittos;
        }
    }
}

/// Whether a cell has only one of these marks. Most start with a letter or a digit, and have not.
fn is_only(cell: &[u8], marks: &[&str]) -> bool {
    !cell.first().is_some_and(u8::is_ascii_alphanumeric) && marks.contains(&&*trimmed(cell))
}

fn is_blank(cell: &[u8]) -> bool {
    is_only(cell, &[""])
}

/// Whether a heading is `name`, in any case, and with or without spaces for its underscores.
pub(crate) fn is_heading(heading: &[u8], name: &str) -> bool {
    fn plain(text: &str) -> impl Iterator<Item = char> {
        text.chars().flat_map(char::to_lowercase).map(|c| if c == ' ' { '_' } else { c })
    }
    plain(&trimmed(heading)).eq(plain(name.trim()))
}

/// Where each of `others` is among `headings`, which gain those that they lack. Headings may
/// repeat, or be empty: the nth of a name in one list is the nth in the other.
pub(crate) fn place_headings(
    headings: &mut Vec<Vec<u8>>,
    others: impl IntoIterator<Item: AsRef<[u8]>>,
) -> Vec<usize> {
    let mut places = Vec::new();
    for other in others {
        let name = trimmed(other.as_ref());
        let is_free = |place: &usize| !places.contains(place);
        let place = headings.iter().positions(|own| is_heading(own, &name)).find(is_free);
        places.push(place.unwrap_or(headings.len()));
        if place.is_none() {
            headings.push(other.as_ref().to_vec());
        }
    }
    places
}

fn no_column(names: &[&str], headings: &[Vec<u8>]) -> String {
    let names = names.iter().map(|name| format!("{name:?}")).join(" or ");
    let headings = headings.iter().map(|heading| trimmed(heading)).join(", ");
    format!("there is no column {names}, only {headings}")
}

fn trimmed(cell: &[u8]) -> Cow<'_, str> {
    match String::from_utf8_lossy(cell) {
        Cow::Borrowed(text) => text.trim().into(),
        Cow::Owned(text) => text.trim().to_owned().into(),
    }
}

/// The text after any byte order mark. UTF-16 becomes UTF-8, and other bytes pass as they are.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => String::from_utf16le_lossy(rest).into_bytes().into(),
        [0xfe, 0xff, rest @ ..] => String::from_utf16be_lossy(rest).into_bytes().into(),
        _ => bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).into(),
    }
}

/// Unlike csv's own conversion, this keeps the kind, by which a closed pipe is known.
pub(crate) fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
