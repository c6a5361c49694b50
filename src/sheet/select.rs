//! Keeping only the rows that have some values.

use super::{Decimal, Line, Sheet};
use crate::Setting;
use crate::error::{Result, bad_input};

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
            bad_input!(
                "{}: {condition:?} is not a column and a value, such as s=3",
                Setting::Where
            );
        };
        let text = value.trim().to_lowercase();
        let number = text.replace(',', ".").parse().ok().map(|number: Decimal| number.to_f64());
        Ok(Self {
            column: sheet.column(name)?,
            list: text.replace(", ", ",").replace(',', " "),
            number: number.filter(|number| number.abs() < 1e15 && !text.contains(' ')),
            text,
        })
    }

    fn admits(&self, sheet: &Sheet, row: &Line) -> bool {
        let cell = row.text(self.column).to_lowercase();
        let is_equal = |number| sheet.real(row, self.column).is_ok_and(|own| own == Some(number));
        cell == self.text || cell == self.list || self.number.is_some_and(is_equal)
    }
}

impl Sheet {
    /// The places among the [`rows`](Self::rows) of those that meet every condition.
    ///
    /// ```
    /// let sheet = inglenook::sheet::Sheet::parse(b"s,capacities\n2,3 5\n3.0,3 3 5\n", &["s"])?;
    /// assert_eq!(sheet.select(&["S=3".into(), "capacities=3,3,5".into()])?, [1]);
    /// # Ok::<(), inglenook::Error>(())
    /// ```
    pub fn select(&self, conditions: &[String]) -> Result<Vec<usize>> {
        let mut places: Vec<usize> = (0..self.rows().len()).collect();
        for condition in conditions {
            let condition = Condition::new(self, condition)?;
            places.retain(|&place| condition.admits(self, &self.rows()[place]));
        }
        Ok(places)
    }
}
