//! What one row says of the value that is asked for.
//!
//! This goes by the names of the columns, so it also serves a table that was cut from a sweep's.

use itertools::Itertools;

use crate::analysis::Status;
use crate::error::{Result, bad_input};
use crate::formula::{Formula, Number, Rounding};
use crate::sheet::{Decimal, Line, Sheet, is_heading};
use crate::table::{Holds, columns_holding};

/// The columns that are read besides the one that is asked for.
const BESIDES: [&str; 3] = ["status", "components", "diameter_at_least"];

/// The places that a formula's value is given, unless it is whole or tiny.
const PLACES: usize = 6;

/// A cell's number, or the value of a formula.
#[derive(Clone, Debug)]
pub struct Value {
    pub number: Number,
    cell: Option<Decimal>,
}

impl Value {
    fn of_cell(cell: Decimal) -> Self {
        Self { number: cell.to_number(), cell: Some(cell) }
    }

    /// It has `places` decimal places. If those are not given, a cell keeps its digits.
    pub fn text(&self, places: Option<usize>, rounding: Rounding) -> String {
        let places = match (&self.cell, places) {
            (Some(cell), _) if places.is_none() || !self.number.is_exact() => {
                return cell.to_string();
            }
            (_, Some(places)) => places,
            _ if self.number.to_whole().is_some() => 0,
            // A tiny value still shows three digits.
            _ => PLACES.max((2.0 - self.number.to_f64().abs().log10().floor()).min(99.0) as usize),
        };
        Decimal::rounded(&self.number, places, rounding).to_string()
    }
}

pub enum Reading {
    Exact(Value),
    AtLeast(Value),
    /// There may be a value, of any size.
    Unknown,
    /// A disconnected graph has no diameter.
    Disconnected,
    Blank,
}

/// Reads a column of a sheet, or a formula in its columns.
pub enum Measure<'a> {
    Column(Column<'a>),
    /// With the column of each of its variables.
    Formula(Formula, Vec<Column<'a>>),
}

impl<'a> Measure<'a> {
    /// A column's name beats a formula.
    pub fn new(sheet: &'a Sheet, text: &str) -> Result<Self> {
        let no_column = match sheet.column(text) {
            Ok(column) => return Column::new(sheet, column).map(Self::Column),
            Err(error) => error,
        };
        let is_name = |name: &str| !matches!(sheet.variable(name), Ok(None));
        let formula = match Formula::parse_with(text, &is_name, "a column") {
            Ok(formula) if formula.variables().is_empty() => return Err(no_column),
            Ok(formula) => formula,
            Err(cause) if text.contains(|c| "+-*/^(".contains(c)) => {
                bad_input!("{no_column}; {cause}")
            }
            Err(_) => return Err(no_column),
        };
        let column = |name| Column::new(sheet, sheet.variable(name)?.expect("it is a name"));
        let columns = formula.variables().into_iter().map(column).try_collect()?;
        Ok(Self::Formula(formula, columns))
    }

    /// Whether the reading of `text` may depend on the cells of a column.
    pub fn may_read(text: &str, column: &str) -> bool {
        let plain = text.to_lowercase().replace(' ', "_");
        plain.contains(column) || BESIDES.contains(&column)
    }

    pub fn read(&self, row: &Line) -> Result<Reading> {
        let (formula, columns) = match self {
            Self::Column(column) => return column.read(row),
            Self::Formula(formula, columns) => (formula, columns),
        };
        let (mut known, mut bounded, mut is_unknown) = (Vec::new(), Vec::new(), false);
        for (name, column) in formula.variables().into_iter().zip(columns) {
            match column.read(row)? {
                Reading::Exact(value) => known.push((name, value.number)),
                Reading::AtLeast(value) => {
                    known.push((name, value.number));
                    bounded.push(name);
                }
                Reading::Unknown => is_unknown = true,
                no_value => return Ok(no_value),
            }
        }
        let values = |name: &str| Some(known.iter().find(|(own, _)| *own == name)?.1.clone());
        Ok(match formula.value(&values).map(|number| Value { number, cell: None }) {
            None if bounded.is_empty() && !is_unknown => Reading::Blank,
            Some(Value { number: Number::Float(value), .. }) if value.is_infinite() => {
                Reading::Unknown
            }
            Some(value) if bounded.is_empty() => Reading::Exact(value),
            Some(value) if formula.never_falls(&bounded, &values) => Reading::AtLeast(value),
            _ => Reading::Unknown,
        })
    }
}

/// Reads one column of a sheet.
pub struct Column<'a> {
    sheet: &'a Sheet,
    column: usize,
    status: Option<usize>,
    components: Option<usize>,
    /// The column with a lower bound on this one.
    at_least: Option<usize>,
    is_diameter: bool,
    is_searched: bool,
    is_always_defined: bool,
}

impl<'a> Column<'a> {
    fn new(sheet: &'a Sheet, column: usize) -> Result<Self> {
        let heading = &sheet.headings()[column];
        let is_one_of = |names: &[&str]| names.iter().any(|own| is_heading(heading, own));
        let has_a_bound = is_one_of(&["diameter", "component_diameter"]);
        let [status, components, at_least] = BESIDES.map(|name| sheet.find(name));
        Ok(Self {
            sheet,
            column,
            status: status?,
            components: components?,
            at_least: at_least?.filter(|_| has_a_bound),
            is_diameter: is_one_of(&["diameter"]),
            is_searched: is_one_of(
                &columns_holding(&[Holds::Distance, Holds::Moves]).collect_vec(),
            ),
            is_always_defined: is_one_of(
                &columns_holding(&[Holds::Count, Holds::Distance]).collect_vec(),
            ),
        })
    }

    fn number(&self, row: &Line, column: Option<usize>) -> Result<Option<Value>> {
        let Some(column) = column else { return Ok(None) };
        Ok(self.sheet.decimal(row, column)?.map(Value::of_cell))
    }

    fn status(&self, row: &Line) -> Option<Status> {
        let word = row.text(self.status?);
        Status::ALL.into_iter().find(|status| word.eq_ignore_ascii_case(status.word()))
    }

    fn read(&self, row: &Line) -> Result<Reading> {
        if let Some(bound) = row.text(self.column).strip_prefix('≥') {
            let bound =
                bound.trim().parse().map_err(|error| self.sheet.blame(row, self.column, error));
            return bound.map(Value::of_cell).map(Reading::AtLeast);
        }
        let status = self.status(row);
        let is_open = self.is_searched && status.is_some_and(|status| status != Status::Exact);
        if let Some(value) = self.number(row, Some(self.column))? {
            return Ok(if is_open { Reading::AtLeast(value) } else { Reading::Exact(value) });
        }
        let mut bound = self.number(row, self.at_least)?;
        if self.is_diameter {
            let connected =
                self.number(row, self.components)?.map(|count| count.number == 1.into());
            match (connected, status) {
                (Some(false), _) | (None, Some(Status::Exact)) => return Ok(Reading::Disconnected),
                // The bound may be that of one component among several.
                (None, _) => bound = None,
                (Some(true), _) => {}
            }
        }
        Ok(match bound {
            Some(bound) => Reading::AtLeast(bound),
            None if is_open || self.is_always_defined => Reading::Unknown,
            None => Reading::Blank,
        })
    }
}
