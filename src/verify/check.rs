//! How the checks of one row end, and the verdict that they add up to.

use std::fmt::{self, Display};

use crate::error::{Error, Result};
use crate::puzzle::{Layout, Position};
use crate::search::Mean;
use crate::sheet::Decimal;
use crate::table::Row;

/// What the second route says of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// Every value in the row was found again.
    Confirmed,
    /// One of them is not true.
    Wrong,
    /// Nothing was found wrong, but a check is past a limit of size or memory.
    TooLarge,
}

/// A verdict, with its grounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The verdict.
    pub verdict: Verdict,
    /// What is wrong, or else each check that was made and by which route, and any that was not.
    pub detail: String,
    /// The numbers that were found again, each under the name of its column. A wrong row has none.
    pub values: Vec<(&'static str, String)>,
}

/// Why a check did not pass.
pub enum Failure {
    Wrong(String),
    Unfinished(Error),
}

/// A check that passes says what it has shown, unless the row gave it nothing to check.
pub type Check = Result<Option<String>, Failure>;

/// Returns [`Failure::Wrong`] with a formatted message.
macro_rules! wrong {
    ($($message:tt)*) => { return Err($crate::verify::check::Failure::Wrong(format!($($message)*))) };
}

pub(super) use wrong;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Unfinished(error)
    }
}

impl Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Confirmed => "confirmed",
            Self::Wrong => "wrong",
            Self::TooLarge => "too_large",
        })
    }
}

/// A check, with the name of its subject, and the columns that it confirms if it passes.
pub type Subject<'a> = (&'a str, &'a [&'static str], &'a dyn Fn() -> Check);

impl Finding {
    pub(super) fn wrong(detail: String) -> Self {
        Self { verdict: Verdict::Wrong, detail, values: Vec::new() }
    }
}

/// Makes the checks in turn, until one finds a fault. One that is too large does not stop the
/// rest, since they may still find one.
pub fn conclude(row: &Row, checks: &[Subject]) -> Result<Finding> {
    let mut verdict = Verdict::Confirmed;
    let (mut remarks, mut values) = (Vec::new(), Vec::new());
    for (subject, columns, check) in checks {
        match check() {
            Ok(shown) => {
                remarks.extend(shown);
                values.extend(columns.iter().map(|&column| (column, row.cell(column))));
            }
            Err(Failure::Wrong(detail)) => return Ok(Finding::wrong(detail)),
            Err(Failure::Unfinished(Error::TooLarge(limit))) => {
                verdict = Verdict::TooLarge;
                remarks.push(format!("{subject} not checked ({limit})"));
            }
            Err(Failure::Unfinished(error)) => return Err(error),
        }
    }
    values.retain(|(_, cell)| !cell.is_empty());
    Ok(Finding { verdict, detail: remarks.join("; "), values })
}

/// Holds a cell against the value that was found. An empty cell claims nothing.
pub fn agree<T>(column: &str, cell: Option<&T>, found: &T) -> Result<(), Failure>
where
    T: PartialEq + Display,
{
    match cell {
        Some(cell) if cell != found => wrong!("{column} is {found}, not {cell}"),
        _ => Ok(()),
    }
}

/// The same for a mean, as far as the cell shows it: a spreadsheet may have rounded it.
pub fn means_agree(
    column: &str,
    cell: Option<&Decimal>,
    found: Option<Mean>,
) -> Result<(), Failure> {
    let Some(cell) = cell else { return Ok(()) };
    let Some(found) = found else { wrong!("there is no {column}, but it is given as {cell}") };
    let last_place = 0.1_f64.powi(cell.places().min(6) as i32);
    if (cell.to_f64() - found.to_f64()).abs() > last_place * 0.500_001 {
        wrong!("{column} is {found}, not {cell}");
    }
    Ok(())
}

/// Reads a cell that should hold a position.
pub fn position(layout: &Layout, column: &str, cell: &str) -> Result<Position, Failure> {
    layout.position(cell).or_else(|cause| wrong!("{column} is no position: {cause}"))
}
