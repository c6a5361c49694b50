//! Cells, in the order in which a measure expects them.

use std::cmp::Ordering;

use itertools::Itertools;
use unicase::UniCase;

use crate::sheet::{Decimal, Line, Sheet};

/// A cell that sorts as a number, or a list of numbers, if it is one, and otherwise as text.
/// Cells that differ only in letter case or in spacing are one category.
#[derive(Clone, Debug)]
pub struct Category {
    /// None is NaN.
    numbers: Vec<f64>,
    pub text: String,
}

impl Category {
    /// A number without needless digits, so that 3 and 3.0 are one category.
    pub fn value(number: &Decimal) -> Self {
        let value = number.to_f64();
        if value.abs() < 1e15 {
            return Self { numbers: vec![value], text: value.to_string() };
        }
        // Whole numbers that one float stands for are told apart by their length and then their text.
        let text = number.to_string();
        Self { numbers: vec![value, text.len() as f64], text }
    }

    /// The place of one of several tables.
    pub fn table(place: usize, name: &str) -> Self {
        Self { numbers: vec![place as f64], text: name.into() }
    }

    /// Any cell. Spaces make it a list, as in the capacities `3 100`.
    pub fn of(sheet: &Sheet, row: &Line, column: usize) -> Self {
        let text = row.text(column).split_whitespace().join(" ");
        match sheet.decimal(row, column) {
            Ok(Some(number)) if !text.contains(' ') => Self::value(&number),
            _ => {
                let numbers = text.split(' ').map_while(|word| word.parse::<u32>().ok());
                Self { numbers: numbers.map(f64::from).collect(), text }
            }
        }
    }

    /// The nearest float, for a category that was made of a number.
    #[cfg(feature = "plot")]
    pub fn float(&self) -> f64 {
        self.numbers[0]
    }
}

impl PartialEq for Category {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Category {}

impl Ord for Category {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_numbers = self.numbers.partial_cmp(&other.numbers).expect("none is NaN");
        by_numbers.then_with(|| UniCase::new(&self.text).cmp(&UniCase::new(&other.text)))
    }
}

impl PartialOrd for Category {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
