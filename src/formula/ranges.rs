//! Lists of ranges, whose ends are formulas in w, h and s.

use std::{ops::RangeInclusive, str::FromStr};

use itertools::Itertools;

use super::{Formula, Number, SIZES};
use crate::error::{Error, Result, bad_input};

/// A list such as `2..5, 8` or `1..w, 2w/3, w-h+1`. A range includes both of its ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranges(Vec<(Formula, Option<Formula>)>);

impl Ranges {
    pub(crate) fn of(numbers: &[usize]) -> Self {
        let constant = |&number: &usize| Formula::Constant(number.to_string(), number.into());
        Self(numbers.iter().map(|number| (constant(number), None)).collect())
    }

    /// The two ends of each entry, which are the same for a single value.
    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = [&Formula; 2]> {
        self.0.iter().map(|(from, to)| [from, to.as_ref().unwrap_or(from)])
    }

    pub(crate) fn depends_on(&self, name: &str) -> bool {
        self.entries().flatten().any(|end| end.variables().contains(&name))
    }

    /// The entries, with their ends as [counts](Formula::count).
    pub(crate) fn at(&self, sizes: &[(&str, usize)]) -> Result<Vec<RangeInclusive<usize>>> {
        let entry = |(from, to): &(Formula, Option<Formula>)| {
            let from = from.count(sizes)?;
            Ok(from..=to.as_ref().map_or(Ok(from), |to| to.count(sizes))?)
        };
        self.0.iter().map(entry).collect()
    }
}

impl Formula {
    /// Reads a formula in w, h and s for a count. It refuses what is likelier to be a mistyped list.
    pub fn parse_count(text: &str) -> Result<Self> {
        let text = text.trim();
        let numbers = text.split(['-', '–', '−']).map(str::trim).collect_vec();
        if numbers.len() > 1 && numbers.iter().all(|number| number.parse::<u64>().is_ok()) {
            let range = match numbers[..] {
                [from, to] => format!(", or {from}..{to} for a range"),
                _ => String::new(),
            };
            bad_input!(
                "here a dash subtracts, as in w-1, so {text:?} is no list; write {}{range}",
                numbers.join(",")
            );
        }
        let parts = text.split_whitespace().collect_vec();
        let stands_alone = |part: &&str| {
            !part.starts_with(['+', '-', '−', '–']) && Self::parse(part, &SIZES).is_ok()
        };
        if parts.len() > 1 && parts.iter().all(stands_alone) {
            bad_input!(
                "write {} for a list, or {} for a product",
                parts.join(","),
                parts.join("*")
            );
        }
        Self::parse(text, &SIZES)
    }
}

impl FromStr for Ranges {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let entry = |entry: &str| {
            let Some((from, to)) = entry.split_once("..") else {
                return match Formula::parse_count(entry)? {
                    Formula::Constant(text, number) if number.to_whole().is_none() => {
                        bad_input!("{text:?} is not a whole number; a range is written 2..9")
                    }
                    only => Ok((only, None)),
                };
            };
            let from = Formula::parse_count(from)?;
            let to = Formula::parse_count(to.strip_prefix('=').unwrap_or(to))?;
            let fixed = |end: &Formula| end.value(&|_| None::<Number>);
            if fixed(&from).zip(fixed(&to)).is_some_and(|(from, to)| from > to) {
                bad_input!("the range {from}..{to} runs backwards");
            }
            Ok((from, Some(to)))
        };
        // The commas of `min(w, 3)` do not end an entry.
        let mut depth = 0;
        let ends_entry = |c: char| {
            depth += i32::from("(⌈⌊".contains(c)) - i32::from(")⌉⌋".contains(c));
            c == ',' && depth == 0
        };
        text.split(ends_entry).map(entry).try_collect().map(Self)
    }
}
