//! The curves that results are held against: the paper's bounds, and the user's polynomials.

use std::str::FromStr;

use itertools::Itertools;

use super::Plot;
use super::series::{MAX_LINES, Series, column_is};
use crate::error::{Error, Result, bad_input, too_large};
use crate::puzzle::Puzzle;
use crate::theory::promised_moves;

/// A polynomial in w, written as in `w^2/2 + 2w - 3`.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    label: String,
    /// Each coefficient, with its power of w.
    terms: Vec<(f64, i32)>,
}

impl FromStr for Curve {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text
            .to_lowercase()
            .replace(' ', "")
            .replace('²', "^2")
            .replace('³', "^3")
            .replace('−', "-");
        let signed = text.replace('-', "+-");
        let Some(terms) =
            signed.strip_prefix('+').unwrap_or(&signed).split('+').map(term).collect()
        else {
            bad_input!("{text:?} is not a polynomial such as w^2/2+2w-3, with powers up to 9");
        };
        let label = text.replace("^2", "²").replace("^3", "³").replace('*', "");
        Ok(Self { label: label.replace('+', " + ").replace('-', " − ").trim().into(), terms })
    }
}

/// Reads `3`, `-w`, `2w`, `0.5*w^2` or `w^2/2`.
fn term(text: &str) -> Option<(f64, i32)> {
    let (text, divisor) = text.split_once('/').unwrap_or((text, "1"));
    let (factor, power) = match text.split_once('w') {
        None => (text, 0),
        Some((factor, "")) => (factor, 1),
        Some((factor, power)) => {
            (factor, power.strip_prefix('^')?.parse().ok().filter(|&power| power < 10)?)
        }
    };
    let factor = match factor.trim_end_matches('*') {
        "" if power > 0 => 1.0,
        "-" if power > 0 => -1.0,
        digits => digits.parse().ok()?,
    };
    Some((factor / divisor.parse::<f64>().ok()?, power)).filter(|term| term.0.abs() < 1e100)
}

impl Curve {
    /// The value at `w`.
    pub fn at(&self, w: f64) -> f64 {
        self.terms.iter().map(|&(factor, power)| factor * w.powi(power)).sum()
    }
}

/// A curve at each whole w of the plot, with its label.
pub(super) type Guide = (String, Vec<(f64, f64)>);

impl Plot {
    /// The bounds and curves that were asked for, the highest first.
    pub(super) fn guides(&self, series: &[Series]) -> Result<Vec<Guide>> {
        if !self.bounds && self.curves.is_empty() {
            return Ok(Vec::new());
        }
        if !column_is(&self.x, "wagons") {
            bad_input!("--x: bounds and curves are functions of w, so they need --x wagons");
        }
        if self.curves.len() > MAX_LINES {
            too_large!(
                "--curve: {} curves are more than the limit of {MAX_LINES}",
                self.curves.len()
            );
        }
        let wagons = series.iter().flat_map(|series| &series.points).map(|point| point.x as usize);
        let (least, most) = wagons.minmax().into_option().unwrap_or((1, 1));
        // A curve needs two points to be seen.
        let wagons = if least == most { least.max(2) - 1..=most + 1 } else { least..=most };
        let guide = |label: &str, at: &dyn Fn(usize) -> f64| {
            (label.to_owned(), wagons.clone().map(|w| (w as f64, at(w))).collect_vec())
        };
        let mut guides = self
            .curves
            .iter()
            .map(|curve| guide(&curve.label, &|w| curve.at(w as f64)))
            .collect_vec();
        let puzzles = series.iter().flat_map(|series| &series.puzzles).unique();
        for &puzzle in puzzles.filter(|_| self.bounds) {
            let (upper, lower, divisor) = match puzzle {
                Puzzle::Inglenook => {
                    ("Theorem 7: all ≤ 2w² + 12w − 10", "Theorem 7: some ≥ (w² − 1)/2", 2.0)
                }
                Puzzle::Cards => ("Lemma 4: all ≤ w² + 6w − 6", "Lemma 5: some ≥ (w² − 1)/4", 4.0),
            };
            guides.push(guide(upper, &|w| promised_moves(puzzle, w) as f64));
            guides.push(guide(lower, &|w| (w * w - 1) as f64 / divisor));
        }
        let height = |guide: &Guide| guide.1.last().map_or(0.0, |point| point.1);
        guides.sort_by(|a, b| height(b).total_cmp(&height(a)));
        Ok(guides)
    }
}
