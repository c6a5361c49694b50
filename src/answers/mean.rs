//! A mean number of moves.

use std::fmt;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

const MILLION: u64 = 1_000_000;

/// A mean, worked out exactly and then rounded to six decimal places.
///
/// ```
/// use inglenook::search::Mean;
/// let histogram = [1_u8, 0, 2].map(Into::into);
/// assert_eq!(Mean::of(&histogram).unwrap().to_string(), "1.333333");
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
