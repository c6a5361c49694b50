//! A list of problems as a CSV table, and the same table with its answers.

use std::io::{Read, Write};
use std::path::Path;

use super::problems::{Problems, Verdict};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::puzzle::{Layout, Pattern};
use crate::sheet::{Line, Sheet, io_error};

/// A table in memory takes at most so many bytes for each byte of its file,
const BYTES_A_BYTE: u128 = 8;
/// and so many for each line, and each cell.
const BYTES_A_LINE: u128 = 400;
const BYTES_A_CELL: u128 = 24;

/// A table with the column `from`, and perhaps `to`, as a spreadsheet saves it.
///
/// ```
/// use inglenook::{Control, plan::List, puzzle::Layout};
/// let tower = Layout::cards(3, &[3, 2, 1])?;
/// let (saved, control) = ("Item;From;To\n1;123||;132||\n", Control::default());
/// let list = List::read(saved.as_bytes(), "items.csv".as_ref(), &control)?;
/// let mut out = Vec::new();
/// list.solve(&tower, &[tower.default_goal()], false, &control, &mut out, |_, _| {})?;
/// assert_eq!(out, b"Item,From,To,shortest,plan\n1,123||,132||,4,0>1 0>2 1>0 2>0\n");
/// # Ok::<(), inglenook::Error>(())
/// ```
pub struct List {
    sheet: Sheet,
    from: usize,
    to: Option<usize>,
    name: String,
    bytes: u128,
}

impl List {
    /// Reads a file or a stream, which messages call `name`.
    pub fn read(source: impl Read, name: &Path, control: &Control) -> Result<Self> {
        let mut text = Vec::new();
        let most = control.memory() / BYTES_A_BYTE as u64;
        source.take(most + 1).read_to_end(&mut text).map_err(Error::file(name))?;
        let count = |marks: &[u8]| text.iter().filter(|byte| marks.contains(byte)).count() as u128;
        let bytes = BYTES_A_BYTE * text.len() as u128
            + BYTES_A_LINE * count(b"\n").max(count(b"\r"))
            + BYTES_A_CELL * count(b",;\t");
        let job = if text.len() as u64 > most { "the start of this list" } else { "this list" };
        control.check_memory(bytes, job)?;
        let name = name.display().to_string();
        let within = |error: Error| error.within(&name);
        let sheet = Sheet::parse(&text, &["from"]).map_err(within)?;
        let from = sheet.column("from").map_err(within)?;
        let to = sheet.find("to").map_err(within)?;
        Ok(Self { sheet, from, to, name, bytes })
    }

    /// Where the first start is, for a message, and its text.
    pub fn first_start(&self) -> Option<(String, String)> {
        let row = self.sheet.rows().first()?;
        let place =
            format!("{}: line {}: {}", self.name, row.number(), self.sheet.heading(self.from));
        Some((place, row.text(self.from).into()))
    }

    /// Writes the table again with the columns `shortest`, `plan` and, if asked to `count` them,
    /// `plans`. A row with no `to` has these `goals`. A bad row is refused before any is written.
    ///
    /// The new cells are empty where there is no plan. Where the search did not finish, `shortest`
    /// has `>=` and the bound that was proved, and [`Problems::solve`] says what is returned.
    /// `watch` sees each row's line and verdict.
    pub fn solve(
        &self,
        layout: &Layout,
        goals: &[Pattern],
        count: bool,
        control: &Control,
        mut out: impl Write,
        mut watch: impl FnMut(usize, &Verdict),
    ) -> Result<()> {
        let rows = self.sheet.rows();
        control
            .check_memory(self.bytes + Problems::memory_needed(layout, rows.len()), "this list")?;
        let mut problems = Problems::new(layout);
        for row in rows {
            self.add(row, layout, goals, &mut problems)
                .map_err(|error| error.within(&self.name))?;
        }

        if self.sheet.has_byte_order_mark() {
            out.write_all("\u{feff}".as_bytes())?;
        }
        let mut table = csv::Writer::from_writer(out);
        let added = &["shortest", "plan", "plans"][..if count { 3 } else { 2 }];
        let headings = self.sheet.headings();
        let header =
            headings.iter().map(Vec::as_slice).chain(added.iter().map(|name| name.as_bytes()));
        table.write_record(header).map_err(io_error)?;
        let control = control.clone().with_memory(control.memory() - self.bytes as u64);
        let solved = problems.solve(count, &control, |number, verdict| {
            watch(rows[number].number(), &verdict);
            let answers = cells(verdict);
            let answers = answers.iter().take(added.len()).map(String::as_bytes);
            let kept = (0..headings.len()).map(|column| rows[number].bytes(column));
            Ok(table.write_record(kept.chain(answers)).map_err(io_error)?)
        });
        table.flush()?;
        solved
    }

    fn add(
        &self,
        row: &Line,
        layout: &Layout,
        goals: &[Pattern],
        problems: &mut Problems,
    ) -> Result<()> {
        let blame = |column| move |error| self.sheet.blame(row, column, error);
        let own_goal = match self.to.filter(|&to| !row.text(to).is_empty()) {
            Some(to) => Some([layout.pattern(&row.text(to)).map_err(blame(to))?]),
            None => None,
        };
        let goals = own_goal.as_ref().map_or(goals, |own| own);
        let start = layout.start(&row.text(self.from), goals).map_err(blame(self.from))?;
        problems.push(&start, goals)
    }
}

/// `shortest`, `plan` and `plans`.
fn cells(verdict: Verdict) -> [String; 3] {
    match verdict {
        Verdict::Solved { plan, plans } => {
            let plans = plans.map(|plans| plans.to_string()).unwrap_or_default();
            [plan.moves().len().to_string(), plan.to_string(), plans]
        }
        Verdict::Impossible => Default::default(),
        Verdict::Unsettled { at_least } => [format!(">={at_least}"), String::new(), String::new()],
    }
}
