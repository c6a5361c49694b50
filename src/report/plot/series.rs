//! From the rows of tables to the points of a plot.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Plot;
use crate::analysis::Status;
use crate::error::{Result, bad_input, too_large};
use crate::puzzle::Puzzle;
use crate::sweep::{Row, Table};

/// The most lines in one plot. Each has a look of its own.
pub const MAX_LINES: usize = 30;
/// The greatest value that is drawn.
const MAX_VALUE: f64 = 1e300;

/// The largest value at one x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Along the bottom.
    pub x: f64,
    /// Up the side.
    pub y: f64,
    /// False if `y` is only a lower bound, because some search at this x was not finished.
    pub exact: bool,
}

/// One line of a plot.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Its entry in the legend.
    pub label: String,
    /// Its points, from left to right.
    pub points: Vec<Point>,
    pub(super) puzzles: BTreeSet<Puzzle>,
}

pub(super) fn column_is(heading: &str, name: &str) -> bool {
    heading.trim().to_lowercase() == name.trim().to_lowercase()
}

/// The columns that a plot reads, by their numbers in one table.
struct Reader<'a> {
    headings: Vec<String>,
    sheet: crate::sheet::Sheet,
    table: &'a Table,
    name: &'a str,
    x: usize,
    y: usize,
    /// `None` stands for the table's name.
    by: Vec<Option<usize>>,
    conditions: Vec<(usize, &'a str)>,
}

impl<'a> Reader<'a> {
    fn new(plot: &'a Plot, name: &'a str, table: &'a Table) -> Result<Self> {
        let sheet = table.to_sheet();
        let headings =
            (0..sheet.headings().len()).map(|c| sheet.heading(c).into_owned()).collect_vec();
        let column = |flag: &str, name: &str| match headings
            .iter()
            .position(|own| column_is(own, name))
        {
            Some(column) => Ok(column),
            None => bad_input!("{flag}: there is no column {name:?}, only {}", headings.join(", ")),
        };
        let by =
            |name: &String| (!column_is(name, "table")).then(|| column("--by", name)).transpose();
        let condition = |text: &'a String| match text.split_once('=') {
            Some((name, value)) => Ok((column("--where", name)?, value)),
            None => bad_input!("--where: {text:?} is not a column and a value, such as s=3"),
        };
        Ok(Self {
            x: column("--x", &plot.x)?,
            y: column("--y", &plot.y)?,
            by: plot.by.iter().map(by).try_collect()?,
            conditions: plot.conditions.iter().map(condition).try_collect()?,
            headings,
            sheet,
            table,
            name,
        })
    }

    fn cell(&self, row: &Row, column: usize) -> String {
        match row.cell(&self.headings[column]) {
            cell if column < crate::analysis::FIELDS.len() => cell,
            _ => {
                let line = self.table.rows().position(|own| std::ptr::eq(own, row));
                self.sheet.rows()[line.expect("a row of the table")].text(column).into()
            }
        }
    }

    fn admits(&self, row: &Row) -> bool {
        self.conditions.iter().all(|&(column, value)| column_is(&self.cell(row, column), value))
    }

    fn number(&self, flag: &str, row: &Row, column: usize) -> Result<Option<f64>> {
        let (cell, layout) = (self.cell(row, column), row.layout());
        match cell.trim().parse::<f64>() {
            _ if cell.trim().is_empty() => Ok(None),
            // Adding 0 makes −0 the same x as 0.
            Ok(number) if number.abs() <= MAX_VALUE => Ok(Some(number + 0.0)),
            Ok(number) if number.is_infinite() || number.abs() > MAX_VALUE => {
                too_large!("{flag}: the value for {layout} is past the limit of {MAX_VALUE:e}")
            }
            _ => bad_input!(
                "{flag}: {cell:?}, in the row of {layout}, is not a number such as 12 or 1.5"
            ),
        }
    }

    /// A row's y, and whether its search left it open. An open row may have no value at all.
    fn height(&self, plot: &Plot, row: &Row) -> Result<(Option<f64>, bool)> {
        let unfinished = matches!(row.status(), Status::TimedOut | Status::TooLarge);
        let at_least = row.diameter_at_least().map(|moves| moves as f64);
        let y_is = |name| column_is(&plot.y, name);
        Ok(if unfinished && y_is("diameter") {
            (at_least.filter(|_| row.connected() == Some(true)), row.connected() != Some(false))
        } else if unfinished && (y_is("component_diameter") || y_is("diameter_at_least")) {
            (at_least, true)
        } else {
            let y = self.number("--y", row, self.y)?;
            (
                y,
                unfinished
                    && y.is_none()
                    && ["positions", "edges", "components"].into_iter().any(y_is),
            )
        })
    }

    /// A row's values of `by`, each in a form that sorts numbers as numbers and tables as given.
    fn line(&self, row: &Row, order: usize) -> Vec<(Vec<u64>, String)> {
        let value = |column: &Option<usize>| match column {
            None => (vec![order as u64], self.name.to_owned()),
            Some(column) => {
                let cell = self.cell(row, *column);
                (
                    cell.split_whitespace().map_while(|word| word.parse().ok()).collect(),
                    cell.trim().to_owned(),
                )
            }
        };
        self.by.iter().map(value).collect()
    }
}

impl Plot {
    /// The lines that are drawn, apart from bounds and curves.
    pub fn series(&self, tables: &[(&str, &Table)]) -> Result<Vec<Series>> {
        let tables: Vec<(&str, Cow<Table>)> = if tables.len() == 1
            || self.by.iter().any(|name| column_is(name, "table"))
        {
            tables.iter().map(|&(name, table)| (name, Cow::Borrowed(table))).collect()
        } else {
            vec![("", Cow::Owned(Table::union(tables.iter().map(|&(_, table)| table.clone()))?))]
        };
        let mut lines: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (order, (name, table)) in tables.iter().enumerate() {
            let reader = Reader::new(self, name, table)?;
            for row in table.rows().filter(|row| reader.admits(row)) {
                if let Some(x) = reader.number("--x", row, reader.x)? {
                    let (y, open) = reader.height(self, row)?;
                    let y = y.filter(|&y| y > 0.0 || !self.log_y);
                    lines.entry(reader.line(row, order)).or_default().push((
                        x,
                        y,
                        open,
                        row.layout().puzzle(),
                    ));
                }
            }
        }
        let series = lines.into_iter().map(|(values, mut rows)| {
            rows.sort_by(|a, b| a.0.total_cmp(&b.0));
            let points = rows.chunk_by(|a, b| a.0 == b.0).filter_map(|rows| {
                let y = rows.iter().filter_map(|row| row.1).reduce(f64::max)?;
                Some(Point { x: rows[0].0, y, exact: !rows.iter().any(|row| row.2) })
            });
            let puzzles = rows.iter().filter(|row| row.1.is_some()).map(|row| row.3).collect();
            Series { label: self.label(values), points: points.collect(), puzzles }
        });
        let series = series.filter(|series| !series.points.is_empty()).collect_vec();
        match series.len() {
            0 => bad_input!(
                "there is nothing to plot: no row {}has a value for both {} and {}",
                if self.conditions.is_empty() { "" } else { "that --where keeps " },
                self.x,
                self.y
            ),
            1..=MAX_LINES => Ok(series),
            lines => too_large!(
                "--by: {lines} lines are more than the limit of {MAX_LINES}; --where keeps fewer"
            ),
        }
    }

    fn label(&self, values: Vec<(Vec<u64>, String)>) -> String {
        let part = |(name, (_, value)): (&String, (_, String))| match &*value {
            "" => format!("no {name}"),
            _ if column_is(name, "table") || column_is(name, "puzzle") => value,
            _ => format!("{name} = {value}"),
        };
        match self.by[..] {
            [] => format!("largest {}", self.y.replace('_', " ")),
            _ => self.by.iter().zip(values).map(part).join(", "),
        }
    }
}
