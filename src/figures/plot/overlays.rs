//! The curves that results are held against: the paper's bounds, and the user's formulas.

use itertools::Itertools;

use super::{MAX_LINES, MAX_VALUE, Plot, Series};
use crate::Setting;
use crate::error::{Result, bad_input, too_large};
use crate::puzzle::{MAX_WAGONS, Puzzle};
use crate::theory::promised_moves;

/// The most steps in which a curve is drawn.
const STEPS: u16 = 200;

/// A curve as it is drawn.
#[derive(Clone, Debug)]
pub struct Overlay {
    pub label: String,
    /// It is broken where it has no value that the axis can show.
    pub pieces: Vec<Vec<(f64, f64)>>,
}

impl Overlay {
    fn last_height(&self) -> f64 {
        self.pieces.iter().flatten().next_back().map_or(0.0, |&(_, y)| y)
    }
}

/// Where curves are evaluated. If the data stand at whole w then so do these, since a formula with
/// a `ceil` or a `mod` says nothing of what lies between.
fn samples(series: &[Series]) -> Vec<f64> {
    let data = || series.iter().flat_map(|series| &series.points).map(|point| point.x);
    let (mut least, mut most) = data().minmax().into_option().expect("a figure has a point");
    if least == most {
        // A curve needs two points to be seen.
        least -= if least == 1.0 { 0.0 } else { 1.0 };
        most += 1.0;
    }
    let whole = data().all(|x| x.fract() == 0.0);
    let even = (0..=STEPS).map(|n| least + (most - least) * f64::from(n) / f64::from(STEPS));
    even.map(|x| if whole { x.round() } else { x }).dedup().collect()
}

impl Plot {
    /// The bounds for these puzzles and the curves that were asked for, the highest first. A lower
    /// bound is drawn only for a puzzle that has distinct wagons, as its flag says.
    pub(super) fn overlays(
        &self,
        series: &[Series],
        puzzles: &[(Puzzle, bool)],
    ) -> Result<Vec<Overlay>> {
        if self.curves.len() > MAX_LINES {
            let curves = self.curves.len();
            too_large!(
                "{}: {curves} curves are more than the limit of {MAX_LINES}",
                Setting::Curve
            );
        }
        let samples = samples(series);
        let can_be_shown = |y: f64| y.abs() <= MAX_VALUE && (y >= 1.0 / MAX_VALUE || !self.log_y);
        let overlay = |label: &str, at: &dyn Fn(f64) -> f64| {
            let points = samples.iter().map(|&w| (w, at(w))).collect_vec();
            let pieces = points.split(|&(_, y)| !can_be_shown(y)).filter(|piece| piece.len() > 1);
            let pieces = pieces.map(Vec::from).collect_vec();
            if pieces.is_empty() {
                let (least, most) = (samples[0], samples[samples.len() - 1]);
                bad_input!("{label} has no stretch that can be drawn for w from {least} to {most}");
            }
            Ok(Overlay { label: label.to_owned(), pieces })
        };

        let mut overlays = Vec::new();
        for curve in &self.curves {
            overlays.push(overlay(curve.label(), &|w| curve.at(w))?);
        }
        for &(puzzle, has_distinct) in puzzles {
            let (upper, lower, divisor) = match puzzle {
                Puzzle::Inglenook => {
                    ("Theorem 7: all ≤ 2w² + 12w − 10", "Theorem 7: some ≥ (w² − 1)/2", 2.0)
                }
                Puzzle::Cards => ("Lemma 4: all ≤ w² + 6w − 6", "Lemma 5: some ≥ (w² − 1)/4", 4.0),
            };
            let promised = |w: f64| {
                let is_a_puzzle = w.fract() == 0.0 && (1.0..=MAX_WAGONS as f64).contains(&w);
                if is_a_puzzle { promised_moves(puzzle, w as usize) as f64 } else { f64::NAN }
            };
            overlays.push(overlay(upper, &promised)?);
            if has_distinct {
                overlays.push(overlay(lower, &|w| (w * w - 1.0) / divisor)?);
            }
        }
        overlays.sort_by(|a, b| b.last_height().total_cmp(&a.last_height()));
        Ok(overlays)
    }
}
