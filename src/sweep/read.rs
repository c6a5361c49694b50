//! Reading a table, as a sweep left it or as a spreadsheet saved it.

use std::io::Read;
use std::path::Path;

use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;

use super::row::{Row, read_status};
use super::table::{Table, io_error};
use crate::analysis::FIELDS;
use crate::error::{Error, Result, bad_input};

/// How many lines may stand above the header.
const MAX_TITLE_LINES: usize = 100;

/// Turns UTF-16 into UTF-8, by its byte order mark. Other bytes pass as they are, so that a note
/// in any encoding is written back unharmed.
pub(super) fn decode(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut text = Vec::with_capacity(bytes.len());
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.utf8_passthru(true).strip_bom(true).build(bytes).read_to_end(&mut text)?;
    Ok(text)
}

fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// The number of the line on which a byte stands.
pub(super) fn line_at(text: &[u8], byte: usize) -> usize {
    1 + (0..byte.min(text.len()))
        .filter(|&i| ends_line(&text[i]) && !text[i..].starts_with(b"\r\n"))
        .count()
}

fn reader(text: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text)
}

fn is_heading(cell: &[u8], field: &str) -> bool {
    String::from_utf8_lossy(cell).trim().replace(' ', "_").eq_ignore_ascii_case(field)
}

/// Where the header starts, and its delimiter: the line and the delimiter that give every field.
fn find_header(text: &[u8]) -> Result<(usize, u8)> {
    let (mut start, mut fewest_missing) = (0, FIELDS.to_vec());
    for line in text.split_inclusive(ends_line).take(2 * MAX_TITLE_LINES) {
        for delimiter in *b",;\t" {
            let cells = reader(line, delimiter).byte_records().flatten().next().unwrap_or_default();
            let mut missing = FIELDS.to_vec();
            missing.retain(|field| !cells.iter().any(|cell| is_heading(cell, field)));
            if missing.is_empty() {
                return Ok((start, delimiter));
            }
            fewest_missing = std::cmp::min_by_key(fewest_missing, missing, Vec::len);
        }
        start += line.len();
    }
    if text.contains(&0) {
        bad_input!("this is not a sweep table: it is not text; save it as CSV, in UTF-8");
    }
    bad_input!("this is not a sweep table: it has no column {}", fewest_missing.join(", "))
}

/// Which cell of a line holds what.
struct Columns {
    fields: Vec<usize>,
    notes: Vec<usize>,
    /// The decimal mark.
    point: char,
}

impl Columns {
    fn new(header: &ByteRecord, delimiter: u8) -> Result<Self> {
        let place = |field: &str| match header
            .iter()
            .positions(|cell| is_heading(cell, field))
            .exactly_one()
        {
            Ok(place) => Ok(place),
            Err(_) => bad_input!("the header must have exactly one column {field}"),
        };
        let fields: Vec<usize> = FIELDS.into_iter().map(place).try_collect()?;
        let notes = (0..header.len()).filter(|place| !fields.contains(place)).collect();
        Ok(Self { fields, notes, point: if delimiter == b';' { ',' } else { '.' } })
    }

    fn row(&self, line: &ByteRecord) -> Result<Row> {
        let width = self.fields.len() + self.notes.len();
        if line.iter().skip(width).any(|cell| !cell.trim_ascii().is_empty()) {
            bad_input!("it has {} cells, and the header has {width}", line.len());
        }
        let cell = |&place: &usize| line.get(place).unwrap_or_default();
        let texts =
            self.fields.iter().map(|place| String::from_utf8_lossy(cell(place))).collect_vec();
        // R writes NA for an empty cell.
        let texts =
            texts.iter().map(|text| text.trim()).map(|text| if text == "NA" { "" } else { text });
        let mut row = Row::read(&texts.collect_vec(), self.point)?;
        row.notes = self.notes.iter().map(|place| cell(place).to_vec()).collect();
        Ok(row)
    }

    /// Whether a last line with no line break is the start of a row that a sweep was writing.
    /// The status comes last, so a row that has one is whole. A power cut can leave zero bytes.
    fn is_torn(&self, line: &ByteRecord) -> bool {
        let cell = |place: usize| String::from_utf8_lossy(line.get(place).unwrap_or_default());
        let starts = |puzzle: &&str| puzzle.starts_with(cell(0).trim_end_matches('\0'));
        self.fields.iter().copied().eq(0..FIELDS.len())
            && line.len() <= FIELDS.len()
            && ["inglenook", "cards"].iter().any(starts)
            && read_status(&cell(FIELDS.len() - 1)).is_err()
    }
}

impl Table {
    /// Reads a table's file.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::file(path))?;
        Self::parse(&bytes).map_err(|error| error.within(path.display()))
    }

    /// Reads the bytes of a table's file. An empty file is an empty table.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        let mut table = Self::default();
        if FIELDS.join(",").as_bytes().starts_with(text.trim_ascii()) {
            return Ok(table);
        }
        let (start, delimiter) = find_header(&text)?;
        let titles = String::from_utf8_lossy(&text[..start]);
        let titles =
            titles.split(['\r', '\n']).map(|title| title.trim_matches([',', ';', '\t', ' ']));
        table.left_out.extend(
            titles.filter(|title| !title.is_empty()).map(|title| format!("the title {title:?}")),
        );

        let mut lines = reader(&text[start..], delimiter);
        let (mut header, mut line) = (ByteRecord::new(), ByteRecord::new());
        lines.read_byte_record(&mut header).map_err(io_error)?;
        let columns = Columns::new(&header, delimiter)?;
        let mut rows = Vec::new();
        while lines.read_byte_record(&mut line).map_err(io_error)? {
            // Tables that were joined end to end repeat their header.
            if line == header || line.as_slice().trim_ascii().is_empty() {
                continue;
            }
            let [from, to] = [line.position().unwrap_or(lines.position()), lines.position()]
                .map(|position| start + position.byte() as usize);
            let from = from + text[from..].iter().take_while(|byte| ends_line(byte)).count();
            let place = || format!("line {}", line_at(&text, from));
            match columns.row(&line) {
                Ok(_) if swallows_rows(&line, &text[from..to]) => {
                    bad_input!("{}: a quotation mark is never closed", place())
                }
                Ok(row) => rows.push(row),
                Err(_) if !text[from..].iter().any(ends_line) && columns.is_torn(&line) => {
                    table.left_out.push(format!("{}, which is torn", place()));
                }
                Err(error) => return Err(error.within(place())),
            }
        }

        // A spreadsheet may pad its lines with columns that have neither a heading nor a cell.
        let headings = columns.notes.iter().map(|&place| header[place].to_vec()).collect_vec();
        let in_use = |note: usize| rows.iter().any(|row| !row.notes[note].trim_ascii().is_empty());
        let kept = headings
            .iter()
            .enumerate()
            .map(|(note, heading)| !heading.trim_ascii().is_empty() || in_use(note))
            .collect_vec();
        let keep = |cells: Vec<_>| {
            cells.into_iter().zip(&kept).filter(|pair| *pair.1).map(|pair| pair.0).collect()
        };
        table.note_columns = keep(headings);
        for mut row in rows {
            row.notes = keep(row.notes);
            table.insert(row);
        }
        Ok(table)
    }
}

/// The csv crate reads an unclosed quotation to the end of the file, and calls it one cell.
fn swallows_rows(line: &ByteRecord, raw: &[u8]) -> bool {
    line.as_slice().iter().any(ends_line)
        && raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
}
