//! The range of an axis and its ticks.

use itertools::Itertools;

use super::text::{self, SMALL};
use crate::formula::SUPERSCRIPTS;

/// The part of an axis that is left free beyond the values, at each end.
const MARGIN: f64 = 0.04;
const MAX_TICKS: f64 = 15.0;

#[derive(Clone)]
pub struct Tick {
    pub value: f64,
    pub label: String,
}

impl Tick {
    /// The tick at `digits` × 10^`power`, on an axis whose largest value is `top`.
    fn new(digits: i64, power: i32, top: f64) -> Self {
        let value = decimal(digits, power);
        let label = if digits == 0 {
            "0".into()
        } else if (1e-3..1e6).contains(&top) && value.abs() >= 1e-6 {
            format!("{value:.*}", (-power).max(0) as usize)
        } else {
            let plain = format!("{value:e}");
            match plain.split_once('e').expect("an exponent") {
                ("1", exponent) => format!("10{}", superscript(exponent)),
                (mantissa, exponent) => format!("{mantissa}×10{}", superscript(exponent)),
            }
        };
        Self { value, label: label.replace('-', "−") }
    }
}

/// The float that is nearest to `digits` × 10^`power`, on every machine.
fn decimal(digits: i64, power: i32) -> f64 {
    format!("{digits}e{power}").parse().expect("a float")
}

/// A whole number, raised.
fn superscript(number: &str) -> String {
    let raised = |c: char| c.to_digit(10).map_or('⁻', |digit| SUPERSCRIPTS[digit as usize]);
    number.chars().map(raised).collect()
}

/// 1, 2 and 5 times each power of ten from `power` up.
fn round_numbers(power: i32) -> impl Iterator<Item = (i64, i32)> {
    (power..).flat_map(|power| [1, 2, 5].map(|digit| (digit, power)))
}

/// The least and the greatest of some values.
#[derive(Clone, Copy)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
    /// Whether ticks belong at whole numbers only.
    pub whole: bool,
}

pub struct Axis {
    low: f64,
    high: f64,
    logarithmic: bool,
    pub ticks: Vec<Tick>,
}

impl Axis {
    /// The axis along the bottom, of this length.
    pub fn across(Extent { low, high, whole }: Extent, length: i32) -> Self {
        let is_one_value = high - low <= (1e-9 * high.abs()).max(1e-290);
        let margin =
            if is_one_value { (MARGIN * high.abs()).max(0.5) } else { MARGIN * (high - low) };
        let room = |axis: &Self| axis.widest_label() + SMALL;
        Self::linear(Extent { low: low - margin, high: high + margin, whole }, length, room)
    }

    /// A linear axis up the side, which takes in zero.
    pub fn upwards(Extent { low, high, whole }: Extent, length: i32) -> Self {
        let span = high.max(0.0) - low.min(0.0);
        let margin = if span > 1e-290 { MARGIN * span } else { 1.0 };
        let low = low.min(0.0) - margin / 2.0;
        let high = high.max(0.0) + margin;
        Self::linear(Extent { low, high, whole }, length, |_| 5 * SMALL / 2)
    }

    /// The axis with the least round step that leaves each tick the `room` that it needs.
    fn linear(Extent { low, high, whole }: Extent, length: i32, room: fn(&Self) -> i32) -> Self {
        let finest = ((high - low) / MAX_TICKS).log10().floor() as i32;
        let mut axis = Self { low, high, logarithmic: false, ticks: Vec::new() };
        for (digit, power) in round_numbers(if whole { finest.max(0) } else { finest }) {
            let step = decimal(digit, power);
            let steps = (high - low) / step;
            let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
            axis.ticks = multiples.map(|k| Tick::new(k * digit, power, high.max(-low))).collect();
            let fits = steps <= MAX_TICKS && steps * f64::from(room(&axis)) <= f64::from(length);
            if fits || axis.ticks.len() <= 2 {
                break;
            }
        }
        axis
    }

    /// A logarithmic axis up the side, between round numbers. The values are positive.
    pub fn logarithmic(Extent { low, high, .. }: Extent, length: i32) -> Self {
        let top = if low < 1e-3 { 0.0 } else { high };
        let ticks = round_numbers(low.log10().floor() as i32 - 1)
            .map(|(digit, power)| (digit, power, Tick::new(digit, power, top)))
            .take_while_inclusive(|(.., tick)| tick.value <= high)
            .collect_vec();
        let first = ticks.iter().rposition(|(.., tick)| tick.value < low).unwrap_or(0);
        let ticks = &ticks[first..];
        let most = (length / (2 * SMALL)).max(4) as usize;
        let decades_apart = ticks.len().div_ceil(3 * most) as i32;
        let shown = ticks.iter().filter(|&&(digit, power, _)| {
            ticks.len() <= most || digit == 1 && power % decades_apart == 0
        });
        Self {
            low: ticks[0].2.value,
            high: ticks[ticks.len() - 1].2.value,
            logarithmic: true,
            ticks: shown.map(|(.., tick)| tick.clone()).collect(),
        }
    }

    pub fn widest_label(&self) -> i32 {
        self.ticks.iter().map(|tick| text::width(&tick.label, SMALL)).max().unwrap_or(0)
    }

    /// Where a value is, if the axis runs from `start` to `end`.
    pub fn place(&self, value: f64, start: i32, end: i32) -> i32 {
        let scaled = |value: f64| if self.logarithmic { value.ln() } else { value };
        let part = (scaled(value) - scaled(self.low)) / (scaled(self.high) - scaled(self.low));
        start + (part * f64::from(end - start)).round() as i32
    }
}
