//! Telling a file's headers, titles and rows apart.

use csv::ByteRecord;
use itertools::Itertools;

use super::cells::{Splitter, ends_line, first_line};
use super::{
    BYTE_ORDER_MARK, Line, Sheet, is_blank, is_heading, no_column, number, place_headings, trimmed,
};
use crate::error::{Result, bad_input};

const SEPARATORS: [u8; 3] = *b",;\t";

/// A line that names all the columns that are looked for.
pub(super) struct Header {
    splitter: Splitter,
    headings: ByteRecord,
    /// Where those columns are.
    sought: Vec<usize>,
}

impl Header {
    /// The header with which `text` starts, if it does, and what follows it.
    fn at<'a>(text: &'a [u8], columns: &[&str]) -> Option<(Self, &'a [u8])> {
        // Most lines are rows, and need not be split to see that.
        let word = columns.first()?.trim().split(|c: char| !c.is_ascii_alphabetic()).next()?;
        let is_word = |part: &[u8]| part.eq_ignore_ascii_case(word.as_bytes());
        if !word.is_empty() && !first_line(text).0.windows(word.len()).any(is_word) {
            return None;
        }
        let headers = SEPARATORS.into_iter().filter_map(|separator| {
            let (headings, rest) = Splitter { separator, width: 0 }.row(text);
            let place = |name: &&str| headings.iter().position(|cell| is_heading(cell, name));
            let sought = columns.iter().map(place).collect::<Option<_>>()?;
            let splitter = Splitter { separator, width: headings.len() };
            Some((Self { splitter, headings, sought }, rest))
        });
        // One column fits every separator. The last, the tab, leaves commas in its cells alone.
        headers.max_by_key(|(header, _)| header.splitter.width)
    }

    /// Whether a third of the cells that are looked for hold a number or a position.
    fn is_row(&self, cells: &ByteRecord) -> bool {
        let is_value = |place: &&usize| {
            let text = trimmed(cells.get(**place).unwrap_or_default());
            number::is_number(&text) || text.contains('|') || text.starts_with("[[")
        };
        let enough = self.sought.len().div_ceil(3);
        self.sought.iter().filter(is_value).take(enough).count() == enough
    }
}

/// The text from the start of each line on.
fn line_starts(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(Some(text), |text| Some(first_line(text).1))
        .take_while(|text| !text.is_empty())
        .map(without_mark)
}

/// Tables that were joined end to end may each have begun with a byte order mark.
fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

pub(super) fn first_header(text: &[u8], columns: &[&str]) -> Option<Header> {
    line_starts(text).find_map(|text| Some(Header::at(text, columns)?.0))
}

/// Why no line is the header, judged by the one that comes nearest.
fn why_no_header(text: &[u8], columns: &[&str]) -> String {
    const LINES_TRIED: usize = 100;
    if text.contains(&0) {
        return "this is not text; save it as CSV, in UTF-8".into();
    }
    if text.trim_ascii().is_empty() {
        return "the file is empty".into();
    }
    let missing = |cells: &ByteRecord| {
        let is_missing = |name: &&str| !cells.iter().any(|cell| is_heading(cell, name));
        columns.iter().copied().filter(is_missing).collect_vec()
    };
    let nearest = line_starts(text)
        .take(LINES_TRIED)
        .cartesian_product(SEPARATORS)
        .map(|(text, separator)| Splitter { separator, width: 0 }.row(first_line(text).0).0)
        .min_by_key(|cells| (missing(cells).len(), std::cmp::Reverse(cells.len())))
        .unwrap_or_default();
    no_column(&missing(&nearest), &nearest.iter().map(Vec::from).collect_vec())
}

pub(super) fn import(text: &[u8], columns: &[&str]) -> Result<Sheet> {
    let Some(mut header) = first_header(text, columns) else {
        bad_input!("{}", why_no_header(text, columns))
    };
    let mut sheet = Sheet::default();
    let mut places = place_headings(&mut sheet.headings, &header.headings);
    let mut is_under_a_header = false;
    // The lines since the last sure row, as typed. They are titles if a header comes next.
    let mut doubtful: Vec<(&[u8], Line)> = Vec::new();
    let mut rest = text;
    let mut number = 1;
    while !rest.is_empty() {
        let start = without_mark(rest);
        if let Some((next, after)) = Header::at(start, columns) {
            for (typed, _) in doubtful.drain(..) {
                sheet.add_title(typed);
            }
            header = next;
            places = place_headings(&mut sheet.headings, &header.headings);
            is_under_a_header = true;
            rest = after;
        } else {
            let (cells, after) = header.splitter.row(start);
            let typed = &start[..start.len() - after.len()];
            let is_row = header.is_row(&cells);
            let is_ended = typed.last().is_some_and(ends_line);
            let separator = header.splitter.separator;
            let line = Line { number, cells, dittos: Vec::new(), separator, is_ended };
            if is_row {
                for (_, line) in doubtful.drain(..) {
                    sheet.add_row(line, &places)?;
                }
                sheet.add_row(line, &places)?;
            } else if is_under_a_header {
                doubtful.push((typed, line));
            } else {
                sheet.add_title(typed);
            }
            rest = after;
        }
        number += line_starts(&start[..start.len() - rest.len()]).count();
    }
    for (_, line) in doubtful {
        sheet.add_row(line, &places)?;
    }
    sheet.drop_padding();
    sheet.read_down_the_columns();
    Ok(sheet)
}

impl Sheet {
    fn add_title(&mut self, typed: &[u8]) {
        let is_padding = |byte: &u8| SEPARATORS.contains(byte) || b" \"\r\n".contains(byte);
        // Excel's `sep=;` speaks of the form of the file, and is no text of the user's.
        let is_hint = typed.starts_with(b"sep=") && first_line(typed).0.len() == "sep=;".len();
        if !typed.iter().all(is_padding) && !is_hint {
            self.titles.push(typed.trim_ascii_end().to_vec());
        }
    }

    /// Adds a line whose cells belong in the columns `places`.
    fn add_row(&mut self, mut line: Line, places: &[usize]) -> Result<()> {
        if line.cells.iter().all(is_blank) {
            return Ok(());
        }
        if !line.cells.iter().skip(places.len()).all(is_blank) {
            bad_input!(
                "line {}: it has {} cells, and the header has {}; give each column a heading, and put a text with commas in quotation marks",
                line.number,
                line.cells.len(),
                places.len()
            );
        }
        line.cells.truncate(places.len());
        if !places.iter().copied().eq(0..places.len()) {
            let mut cells = vec![&[][..]; self.headings.len()];
            for (cell, &place) in line.cells.iter().zip(places) {
                cells[place] = cell;
            }
            line.cells = cells.into_iter().collect();
        }
        self.rows.push(line);
        Ok(())
    }

    /// A spreadsheet may pad its lines with columns that have neither a heading nor a cell.
    fn drop_padding(&mut self) {
        let is_used = |&column: &usize| {
            !is_blank(&self.headings[column])
                || self.rows.iter().any(|row| !is_blank(row.bytes(column)))
        };
        let used = (0..self.headings.len()).filter(is_used).collect_vec();
        if used.len() < self.headings.len() {
            self.headings = used.iter().map(|&column| self.headings[column].clone()).collect();
            for row in &mut self.rows {
                row.cells = used.iter().map(|&column| row.bytes(column)).collect();
            }
        }
    }
}
