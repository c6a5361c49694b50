//! Splitting text into cells.
//!
//! A CSV library takes every quotation mark at the start of a cell to open a quotation. People
//! also type them as ditto marks and around words, and two of those would swallow all the rows
//! between them. Here a mark that cannot open a well-formed cell is text.

use csv::ByteRecord;

/// No fewer separators than this make a line inside a quotation look like a row.
const FEWEST_IN_A_ROW: usize = 4;

pub(super) fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// The first line of `text`, and what follows its line break.
pub(super) fn first_line(text: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = text.split_at(text.iter().position(ends_line).unwrap_or(text.len()));
    (line, rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default())
}

/// How the lines under one header are split.
#[derive(Clone, Copy)]
pub(super) struct Splitter {
    pub separator: u8,
    /// How many cells the header has.
    pub width: usize,
}

impl Splitter {
    /// The cells of the row with which `text` starts, and what follows its line break.
    pub fn row(self, mut text: &[u8]) -> (ByteRecord, &[u8]) {
        let mut cells = ByteRecord::with_capacity(first_line(text).0.len(), self.width);
        loop {
            if let Some((cell, rest)) = self.quoted(text) {
                cells.push_field(&cell);
                text = rest;
            } else {
                let end = text.iter().position(|byte| self.ends_cell(byte)).unwrap_or(text.len());
                cells.push_field(&text[..end]);
                text = &text[end..];
            }
            match text.split_first() {
                Some((byte, rest)) if !ends_line(byte) => text = rest,
                _ => return (cells, first_line(text).1),
            }
        }
    }

    fn ends_cell(self, byte: &u8) -> bool {
        *byte == self.separator || ends_line(byte)
    }

    /// The quoted cell with which `text` starts, if it does, and what follows the cell.
    fn quoted(self, text: &[u8]) -> Option<(Vec<u8>, &[u8])> {
        let mut rest = skip_spaces(text).strip_prefix(b"\"")?;
        let mut cell = Vec::new();
        loop {
            let mark = rest.iter().position(|&byte| byte == b'"')?;
            cell.extend(&rest[..mark]);
            rest = &rest[mark + 1..];
            let Some(after_doubled_mark) = rest.strip_prefix(b"\"") else { break };
            cell.push(b'"');
            rest = after_doubled_mark;
        }
        let rest = skip_spaces(rest);
        let is_closed = rest.first().is_none_or(|byte| self.ends_cell(byte));
        (is_closed && !self.swallows_cells(&cell)).then_some((cell, rest))
    }

    /// Whether what lies between two marks is other cells: each mark stands alone in a cell of its
    /// own, or there is a row between them.
    fn swallows_cells(self, between: &[u8]) -> bool {
        let separators = |text: &[u8]| text.iter().filter(|&&byte| byte == self.separator).count();
        let mut visible = between.iter().filter(|&&byte| byte != b' ');
        let ends = [visible.clone().next(), visible.next_back()];
        let stand_alone = ends.iter().all(|end| end.is_some_and(|byte| self.ends_cell(byte)));
        let in_a_row = FEWEST_IN_A_ROW.max(self.width / 2);
        (stand_alone && separators(between) > 0)
            || between.split(ends_line).skip(1).any(|line| separators(line) >= in_a_row)
    }
}

fn skip_spaces(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&byte| byte == b' ').count()..]
}
