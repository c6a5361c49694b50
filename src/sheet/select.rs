//! Keeping only the rows that have some values.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Decimal, Line, Sheet, is_heading};
use crate::Setting::Where;
use crate::error::{Result, bad_input};
use crate::formula::{Formula, Number, Ranges, Rounding, SIZES};

/// `COLUMN=VALUE`, with the value in each form that a cell may give it.
struct Condition {
    column: usize,
    /// In lower case.
    text: String,
    /// With spaces for its commas, as a table writes capacities.
    list: String,
    /// If it is a number that a float holds exactly enough.
    number: Option<f64>,
}

impl Condition {
    fn new(sheet: &Sheet, condition: &str) -> Result<Self> {
        let Some((name, value)) = condition.split_once('=') else {
            bad_input!("{Where}: {condition:?} is not a column and a value, such as s=3");
        };
        let text = value.trim().to_lowercase();
        let number = text.replace(',', ".").parse().ok().map(|number: Decimal| number.to_f64());
        Ok(Self {
            column: sheet.variable(name)?.map_or_else(|| sheet.column(name), Ok)?,
            list: text.replace(", ", ",").replace(',', " "),
            number: number.filter(|number| number.abs() < 1e15 && !text.contains(' ')),
            text,
        })
    }

    /// Whether the cell is the value itself.
    fn is_spelt_in(&self, sheet: &Sheet, row: &Line) -> bool {
        let cell = row.text(self.column).to_lowercase();
        let is_equal = |number| sheet.real(row, self.column).is_ok_and(|own| own == Some(number));
        cell == self.text || cell == self.list || self.number.is_some_and(is_equal)
    }

    /// Whether each row meets the condition. The value is read as formulas only if no cell has it.
    fn verdicts(&self, sheet: &Sheet) -> Result<Vec<bool>> {
        let as_spelt = sheet.rows().iter().map(|row| self.is_spelt_in(sheet, row)).collect_vec();
        if as_spelt.contains(&true) {
            return Ok(as_spelt);
        }
        let has_lengths =
            |row: &Line| row.text(self.column).chars().all(|c| c.is_ascii_digit() || c == ' ');
        let is_list = is_heading(&sheet.headings()[self.column], "capacities")
            && sheet.rows().iter().all(has_lengths);
        let mut ranges = self.text.parse::<Ranges>();
        if is_list && ranges.is_err() && !self.text.contains(',') {
            ranges = self.text.split_whitespace().join(",").parse();
        }
        let ranges = match ranges {
            Ok(ranges) => ranges,
            Err(error) if is_list || self.text.contains("..") && !self.text.contains('|') => {
                return Err(error.within(Where));
            }
            Err(_) => return Ok(as_spelt),
        };
        let number = |row: &Line, column| Some(sheet.decimal(row, column).ok()??.to_number());
        let mut cells = sheet.rows().iter().filter_map(|row| number(row, self.column));
        let is_whole = is_list || cells.all(|cell| cell.to_whole().is_some());
        if !is_whole && self.number.is_some() {
            // It has a decimal comma, and is no list.
            return Ok(as_spelt);
        }
        let columns: Vec<_> = SIZES.iter().map(|name| sheet.variable(name)).try_collect()?;
        let admits = |row: &Line| {
            let size = |name: &str| number(row, columns[SIZES.iter().position(|it| *it == name)?]?);
            let end = |end: &Formula| {
                end.value(&size).map(|it| if is_whole { it.round(Rounding::Down) } else { it })
            };
            let ranges = ranges.entries().map(|[from, to]| Some(end(from)?..=end(to)?));
            let ranges: Vec<_> = ranges.collect::<Option<_>>()?;
            if is_list {
                let text = row.text(self.column);
                let lengths = text.split_whitespace().map(|it| it.parse::<usize>().ok());
                return Some(can_pair(lengths.collect::<Option<_>>()?, ranges));
            }
            let cell = number(row, self.column)?;
            Some(ranges.iter().any(|range| range.contains(&cell)))
        };
        Ok(sheet.rows().iter().map(|row| admits(row) == Some(true)).collect())
    }
}

/// Whether each of `lengths` can have one of `ranges` to itself, with none left over. The shortest
/// length loses nothing by taking the range that ends first.
fn can_pair(lengths: Vec<usize>, mut ranges: Vec<RangeInclusive<Number>>) -> bool {
    ranges.sort_by(|a, b| a.end().cmp(b.end()));
    lengths.len() == ranges.len()
        && lengths.into_iter().sorted().all(|length| {
            let place = ranges.iter().position(|range| range.contains(&length.into()));
            place.map(|place| ranges.remove(place)).is_some()
        })
}

impl Sheet {
    /// The places among the [`rows`](Self::rows) of those that meet every condition. A value
    /// may be ranges of formulas in the row's w, h and s, and `capacities` match in any order.
    ///
    /// ```
    /// let sheet = inglenook::sheet::Sheet::parse(b"s,capacities\n2,3 5\n3.0,3 3 5\n", &["s"])?;
    /// assert_eq!(sheet.select(&["S=3".into(), "capacities=3,3,5".into()])?, [1]);
    /// assert_eq!(sheet.select(&["capacities=4..9,s+1".into()])?, [0]);
    /// # Ok::<(), inglenook::Error>(())
    /// ```
    pub fn select(&self, conditions: &[String]) -> Result<Vec<usize>> {
        let mut places: Vec<usize> = (0..self.rows().len()).collect();
        for condition in conditions {
            let verdicts = Condition::new(self, condition)?.verdicts(self)?;
            places.retain(|&place| verdicts[place]);
        }
        Ok(places)
    }
}
