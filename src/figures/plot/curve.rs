//! The formulas that a plot draws beside its data.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::formula::{Formula, Number};

/// A formula in w, such as `ceil(w^2/2) + 2w - 2`.
///
/// ```
/// let curve: inglenook::report::Curve = "ceil(w^2/2)+2w-2".parse()?;
/// assert_eq!((curve.at(5.0), curve.label()), (21.0, "⌈w²/2⌉ + 2w − 2"));
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    label: String,
    formula: Formula,
}

impl Curve {
    /// The value at `w`, which is not finite where the formula has none.
    pub fn at(&self, w: f64) -> f64 {
        let is_whole = w == w as i64 as f64;
        let w = if is_whole { Some(Number::whole(w as i64)) } else { Number::float(w) };
        self.formula.value(&|_| w.clone()).map_or(f64::NAN, |value| value.to_f64())
    }

    /// The formula as a legend shows it.
    pub fn label(&self) -> &str {
        &self.label
    }
}

impl FromStr for Curve {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let formula = Formula::parse(text, &["w"])?;
        Ok(Self { label: formula.to_string(), formula })
    }
}
