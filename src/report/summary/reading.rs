//! What one row says of the value that is asked for.
//!
//! This goes by the names of the columns, so it also serves a table that was cut from a sweep's.

use crate::analysis::Status;
use crate::error::Result;
use crate::sheet::{Decimal, Line, Sheet, is_heading};

/// The columns that are read besides the one that is asked for.
pub const BESIDES: [&str; 3] = ["status", "components", "diameter_at_least"];
/// The columns that every connected layout has a value for, whether or not a row gives it.
const ALWAYS_DEFINED: [&str; 10] = [
    "diameter",
    "positions",
    "edges",
    "components",
    "component_diameter",
    "diameter_at_least",
    "radius",
    "mean_distance",
    "starts",
    "unreachable",
];
/// The columns that only a finished search settles.
const SEARCHED: [&str; 7] = [
    "diameter",
    "component_diameter",
    "diameter_at_least",
    "radius",
    "mean_distance",
    "worst",
    "mean",
];

pub enum Reading {
    Exact(Decimal),
    AtLeast(Decimal),
    /// There may be a value, of any size.
    Unknown,
    /// A disconnected graph has no diameter.
    Disconnected,
    Blank,
}

/// Reads one column of a sheet.
pub struct Reader<'a> {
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

impl<'a> Reader<'a> {
    pub fn new(sheet: &'a Sheet, name: &str) -> Result<Self> {
        let is_one_of = |names: &[&str]| names.iter().any(|own| is_heading(name.as_bytes(), own));
        let has_a_bound = is_one_of(&["diameter", "component_diameter"]);
        let [status, components, at_least] = BESIDES.map(|name| sheet.find(name));
        Ok(Self {
            sheet,
            column: sheet.column(name)?,
            status: status?,
            components: components?,
            at_least: at_least?.filter(|_| has_a_bound),
            is_diameter: is_one_of(&["diameter"]),
            is_searched: is_one_of(&SEARCHED),
            is_always_defined: is_one_of(&ALWAYS_DEFINED),
        })
    }

    fn number(&self, row: &Line, column: Option<usize>) -> Result<Option<Decimal>> {
        column.map_or(Ok(None), |column| self.sheet.decimal(row, column))
    }

    fn status(&self, row: &Line) -> Option<Status> {
        let word = row.text(self.status?);
        Status::ALL.into_iter().find(|status| word.eq_ignore_ascii_case(status.word()))
    }

    pub fn read(&self, row: &Line) -> Result<Reading> {
        if let Some(bound) = row.text(self.column).strip_prefix('≥') {
            let bound =
                bound.trim().parse().map_err(|error| self.sheet.blame(row, self.column, error));
            return bound.map(Reading::AtLeast);
        }
        let status = self.status(row);
        let is_open = self.is_searched && status.is_some_and(|status| status != Status::Exact);
        if let Some(value) = self.number(row, Some(self.column))? {
            return Ok(if is_open { Reading::AtLeast(value) } else { Reading::Exact(value) });
        }
        let mut bound = self.number(row, self.at_least)?;
        if self.is_diameter {
            let connected = self.number(row, self.components)?.map(|count| count.to_f64() == 1.0);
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
