//! A mean number of moves.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::error::{Error, Result, bad_input};

const MILLION: u64 = 1_000_000;

/// A mean, worked out exactly and then rounded to six decimal places.
///
/// ```
/// use inglenook::search::Mean;
/// let histogram = [1_u8, 0, 2].map(Into::into);
/// assert_eq!(Mean::of(&histogram).unwrap().to_string(), "1.333333");
/// assert_eq!(Mean::of(&histogram), "1.333333".parse().ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mean {
    millionths: u64,
}

impl Mean {
    /// The mean of a histogram whose entry d counts the cases of d moves, unless it has none.
    pub fn of(histogram: &[BigUint]) -> Option<Self> {
        let cases: BigUint = histogram.iter().sum();
        let moves: BigUint = histogram.iter().enumerate().map(|(moves, cases)| cases * moves).sum();
        if cases == BigUint::ZERO {
            return None;
        }
        let rounded = (moves * (2 * MILLION) + &cases) / (cases * 2_u8);
        Some(Self { millionths: rounded.to_u64()? })
    }

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        self.millionths as f64 / MILLION as f64
    }
}

impl fmt::Display for Mean {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{:06}", self.millionths / MILLION, self.millionths % MILLION)
    }
}

impl FromStr for Mean {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse::<f64>() {
            Ok(mean) if (0.0..1e9).contains(&mean) => {
                Ok(Self { millionths: (mean * MILLION as f64).round() as u64 })
            }
            _ => bad_input!("{text:?} is not a mean number of moves"),
        }
    }
}
