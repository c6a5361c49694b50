//! The notation of grids: lists of ranges, whose ends may depend on w.

use std::{ops::RangeInclusive, str::FromStr};

use itertools::Itertools;

use crate::error::{Error, Result, bad_input};

/// A number, or ⌊(w + inner) / divisor⌋ + outer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Number(usize),
    OfWagons { inner: i64, divisor: i64, outer: i64 },
}

impl End {
    pub fn at(self, w: usize) -> i64 {
        match self {
            Self::Number(number) => number as i64,
            Self::OfWagons { inner, divisor, outer } => {
                (w as i64 + inner).div_euclid(divisor) + outer
            }
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let text = text.split_whitespace().join(" ").to_lowercase();
        if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
            // Every limit is far below this, so a longer number is refused by one of them.
            return Ok(Self::Number(text.parse().unwrap_or(u32::MAX) as usize));
        }
        let numbers = text.split(['-', '–']).map(str::trim).collect_vec();
        if numbers.len() > 1 && numbers.iter().all(|number| number.parse::<u32>().is_ok()) {
            let range = match numbers[..] {
                [from, to] => format!(", or {from}..{to} for a range"),
                _ => String::new(),
            };
            bad_input!(
                "in a sweep a dash subtracts, as in w-1, so {text:?} is no list; write {}{range}",
                numbers.join(",")
            );
        }
        match Self::of_wagons(&text) {
            Some(end) => Ok(end),
            None => bad_input!(
                "{text:?} is not a number, w, w+K, w-K, w/K, w/K+K or (w+K)/K; a range is written 2..9"
            ),
        }
    }

    fn of_wagons(text: &str) -> Option<Self> {
        let number = |digits: &str| digits.trim().parse::<u32>().ok().map(i64::from);
        let offset = |text: &str| match text.trim().split_at_checked(1) {
            Some(("+", digits)) => number(digits),
            Some(("-", digits)) => number(digits).map(|k| -k),
            _ => text.trim().is_empty().then_some(0),
        };
        let (inner, rest) = match text.strip_prefix('(') {
            Some(bracketed) => bracketed.trim().strip_prefix('w')?.split_once(')')?,
            None => ("", text.strip_prefix('w')?),
        };
        let (divisor, outer) = match rest.trim().strip_prefix('/') {
            Some(rest) => rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len())),
            None => ("1", rest),
        };
        let divisor = number(divisor).filter(|&divisor| divisor > 0)?;
        Some(Self::OfWagons { inner: offset(inner)?, divisor, outer: offset(outer)? })
    }
}

/// A list such as `2..5, 8` or `1..w, w/2, 1`. A range includes both of its ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranges(Vec<[End; 2]>);

impl Ranges {
    pub(super) fn of(numbers: &[usize]) -> Self {
        Self(numbers.iter().map(|&number| [End::Number(number); 2]).collect())
    }

    /// How many entries the list has.
    pub(super) fn entries(&self) -> usize {
        self.0.len()
    }

    pub(super) fn depends_on_wagons(&self) -> bool {
        self.0.iter().flatten().any(|end| matches!(end, End::OfWagons { .. }))
    }

    /// The entries for w wagons. Values below 0 become 0, which makes no puzzle either.
    pub(super) fn at(&self, w: usize) -> Vec<RangeInclusive<usize>> {
        let entry = |ends: &[End; 2]| {
            let [from, to] = ends.map(|end| usize::try_from(end.at(w)).unwrap_or(0));
            from..=to
        };
        self.0.iter().map(entry).collect()
    }
}

impl FromStr for Ranges {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let entry = |entry: &str| {
            let (from, to) = entry.split_once("..").unwrap_or((entry, entry));
            match [End::parse(from)?, End::parse(to.strip_prefix('=').unwrap_or(to))?] {
                [End::Number(from), End::Number(to)] if from > to => {
                    bad_input!("the range {from}..{to} runs backwards")
                }
                ends => Ok(ends),
            }
        };
        text.split(',').map(entry).try_collect().map(Self)
    }
}
