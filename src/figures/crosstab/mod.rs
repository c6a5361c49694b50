//! Tables for a paper: the largest value for each row and column.

mod write;

use std::collections::BTreeSet;

use super::Dataset;
use super::label::Label;
use super::pivot::{Category, Largest, Pivot, in_words};
use crate::Setting;
use crate::error::{Result, too_large};
use crate::formula::Rounding;

const MAX_CELLS: usize = 1_000_000;
const MAX_DIGITS: usize = 99;

/// The largest `value` for each row and each column.
///
/// Each table is a sweep's [`Table`](crate::sweep::Table), a [`Sheet`](crate::sheet::Sheet) or a
/// [`Dataset`], and comes with its name.
///
/// ```
/// use inglenook::report::Tabulation;
/// let experiment = inglenook::sweep::Experiment::parse("wagons = '2..5' \n piles = 'w,w,1'")?;
/// let table = experiment.run(&Default::default())?;
/// let crosstab = Tabulation::default().crosstab(&[("", &table)])?;
/// assert!(crosstab.markdown().ends_with("| diameter | 4 | 9 | 14 | 21 |\n"));
/// assert_eq!(crosstab.bfile()?.text, "2 4\n3 9\n4 14\n5 21\n");
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tabulation {
    /// The columns whose values give the rows. The word `table` gives a row for each table.
    pub rows: Vec<String>,
    /// The column whose values give the columns.
    pub columns: String,
    /// The column that fills the cells, or a formula in the columns and in w, h and s.
    pub value: String,
    /// The decimal places to round to. A lower bound is rounded down.
    pub digits: Option<usize>,
    /// Only the rows that meet all of these count. Each is `COLUMN=VALUE`.
    pub conditions: Vec<String>,
    /// A name for each row, or none at all.
    pub labels: Vec<String>,
}

impl Default for Tabulation {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            columns: "wagons".into(),
            value: "diameter".into(),
            digits: None,
            conditions: Vec::new(),
            labels: Vec::new(),
        }
    }
}

/// The largest value among the rows behind one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    /// No row has a value.
    Empty,
    /// The values of the rows have not been computed.
    Unknown,
    /// Some row may have a larger value than this.
    AtLeast(String),
    /// No row has a larger value.
    Exact(String),
}

/// A table for a paper, ready to be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crosstab {
    /// The headings of the columns that say which row is which. Rows with names have one, blank.
    stub: Vec<String>,
    /// What the other columns stand for, and the heading of each.
    across: String,
    headings: Vec<String>,
    rows: Vec<(Vec<String>, Vec<Cell>)>,
    /// The words that say which row is which, as LaTeX.
    latex_stubs: Vec<Vec<String>>,
    is_divided: bool,
    is_rounded: bool,
    remarks: Vec<String>,
}

pub use write::BFile;

impl Crosstab {
    /// The headings of the columns of values.
    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    /// For each row, the words that say which it is, and its values.
    pub fn rows(&self) -> &[(Vec<String>, Vec<Cell>)] {
        &self.rows
    }

    /// What the tables have that this one does not show, in sentences for the user.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }
}

impl Tabulation {
    /// Works out the cells.
    pub fn crosstab<'a>(
        &self,
        tables: &[(&str, impl Into<Dataset<'a>> + Copy)],
    ) -> Result<Crosstab> {
        if self.digits > Some(MAX_DIGITS) {
            too_large!("{}: the limit is {MAX_DIGITS} decimal places", Setting::Digits);
        }
        let pivot = Pivot {
            across: &self.columns,
            is_numeric: false,
            value: &self.value,
            by: &self.rows,
            conditions: &self.conditions,
            labels: &self.labels,
        };
        let summary = pivot.summarise(tables)?;
        let places: BTreeSet<&Category> =
            summary.groups.iter().flat_map(|group| group.places.keys()).collect();
        let cells = summary.groups.len() * places.len();
        if cells > MAX_CELLS {
            too_large!("{cells} cells are more than the limit of {MAX_CELLS}");
        }

        let has_names = self.rows.is_empty() || summary.groups[0].name.is_some();
        let own_name = match &summary.formula {
            Some(formula) => Label::formula(formula),
            None => Label::text(&in_words(&self.value)),
        };
        let (mut rows, mut latex_stubs) = (Vec::new(), Vec::new());
        for group in &summary.groups {
            let stub = if has_names {
                vec![group.name.as_ref().unwrap_or(&own_name).clone()]
            } else {
                group.values.iter().map(|value| Label::text(&value.text)).collect()
            };
            let cell = |place: &&Category| match group.places.get(place) {
                None => Cell::Empty,
                Some(largest) => match &largest.value {
                    None => Cell::Unknown,
                    Some(value) if largest.exact => {
                        Cell::Exact(value.text(self.digits, Rounding::Nearest))
                    }
                    Some(value) => Cell::AtLeast(value.text(self.digits, Rounding::Down)),
                },
            };
            let (stub, latex) = stub.into_iter().map(|label| (label.text, label.latex)).unzip();
            rows.push((stub, places.iter().map(cell).collect()));
            latex_stubs.push(latex);
        }
        let mut values = summary.groups.iter().flat_map(|group| group.places.values());
        let is_float = |largest: &Largest| largest.value.iter().any(|it| !it.number.is_exact());
        Ok(Crosstab {
            stub: if has_names { vec![String::new()] } else { self.rows.clone() },
            across: self.columns.clone(),
            headings: places.iter().map(|place| place.text.clone()).collect(),
            rows,
            latex_stubs,
            is_rounded: self.digits.is_some() || summary.formula.is_some() && values.any(is_float),
            is_divided: !self.rows.is_empty(),
            remarks: summary.remarks,
        })
    }
}
