//! A list of problems as a CSV table, and the same table with its answers.

use std::fmt::Display;
use std::io::{Read, Write};
use std::path::Path;

use foldhash::HashMap;
use itertools::Itertools;

use super::list_layouts::Layouts;
use super::problems::{Problems, Verdict};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::puzzle::{Description, Layout, Pattern};
use crate::setting::Setting;
use crate::sheet::{Line, Sheet, io_error};

/// A table in memory takes at most this many bytes for each byte of its file,
const BYTES_A_BYTE: u128 = 8;
/// and this many for each line, and each cell.
const BYTES_A_LINE: u128 = 400;
const BYTES_A_CELL: u128 = 24;

/// A table with the column `from`, and perhaps `to`, as a spreadsheet saves it. `start` and `goal`
/// stand for those where they are missing. A row may give its own layout, in the columns `wagons`,
/// `headshunt`, and `sidings` or `piles`, or a sweep's `puzzle` and `capacities`.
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
        let has = |heading| Sheet::has_header(&text, &[heading]);
        let from = if !has("from") && has("start") { "start" } else { "from" };
        let sheet = Sheet::parse(&text, &[from]).map_err(within)?;
        let from = sheet.column(from).map_err(within)?;
        let to = sheet.find("to").transpose().or_else(|| sheet.find("goal").transpose());
        let to = to.transpose().map_err(within)?;
        Ok(Self { sheet, from, to, name, bytes })
    }

    /// What a user should know of how the rows are read beside the `given` layout: which wagons a
    /// start has named, and whether a row's own layout differs.
    pub fn remarks(&self, given: impl Into<Description>) -> Result<Vec<String>> {
        Ok(self.layouts(&given.into())?.1)
    }

    /// Each row's layout, and the remarks.
    fn layouts(&self, given: &Description) -> Result<(Vec<Layout>, Vec<String>)> {
        let read = || {
            let mut layouts = Layouts::new(&self.sheet, self.from, given)?;
            let each =
                self.sheet.rows().iter().map(|row| layouts.of(row)).collect::<Result<_>>()?;
            Ok((each, layouts.remarks))
        };
        read().map_err(|error: Error| error.within(&self.name))
    }

    /// Writes the table again with the columns `shortest`, `plan` and, if asked to `count` them,
    /// `plans`. What a row leaves out is as the `given` layout or [`Description`] has it. A row with
    /// no `to` has these `goals`, which are patterns or their texts, or if there are none the default
    /// goal. A bad row is refused before any is written.
    ///
    /// The new cells are empty where there is no plan. Where the search did not finish, `shortest`
    /// has `>=` and the bound that was proved, and [`Problems::solve`] says what is returned.
    /// `watch` sees each row's line and verdict.
    pub fn solve(
        &self,
        given: impl Into<Description>,
        goals: &[impl Display],
        count: bool,
        control: &Control,
        mut out: impl Write,
        mut watch: impl FnMut(usize, &Verdict),
    ) -> Result<()> {
        let rows = self.sheet.rows();
        let (layouts, _) = self.layouts(&given.into())?;
        let needed: u128 = layouts.iter().map(Problems::memory_needed).sum();
        control.check_memory(self.bytes + needed, "this list")?;
        let mut problems = Problems::new(layouts.first().unwrap_or(&Layout::classic()));
        let mut usual_goals = HashMap::default();
        for (row, layout) in rows.iter().zip(&layouts) {
            let in_list = |error: Error| error.within(&self.name);
            let own_goal = self.goal(row, layout).map_err(in_list)?;
            if own_goal.is_none() && !usual_goals.contains_key(layout) {
                let place = format!("{}: line {}: {}", self.name, row.number(), Setting::To);
                usual_goals
                    .insert(layout, read_goals(layout, goals).map_err(|it| it.within(place))?);
            }
            let goals = if own_goal.is_some() { own_goal.as_slice() } else { &usual_goals[layout] };
            let start = layout.start(&row.text(self.from), goals);
            let start = start.map_err(|error| in_list(self.sheet.blame(row, self.from, error)))?;
            problems.push_on(layout, &start, goals)?;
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

    /// The row's own goal, if it has one.
    fn goal(&self, row: &Line, layout: &Layout) -> Result<Option<Pattern>> {
        let Some(to) = self.to.filter(|&to| !row.text(to).is_empty()) else { return Ok(None) };
        layout.pattern(&row.text(to)).map(Some).map_err(|error| self.sheet.blame(row, to, error))
    }
}

fn read_goals(layout: &Layout, goals: &[impl Display]) -> Result<Vec<Pattern>> {
    if goals.is_empty() {
        return Ok(vec![layout.default_goal()]);
    }
    goals.iter().map(|goal| layout.pattern(&goal.to_string())).try_collect()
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
