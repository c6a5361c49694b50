//! Playing a plan. This shares nothing with the solvers but the rules.

use super::notation::Plan;
use crate::puzzle::{IllegalMove, Layout, Move, Position};

/// The first move of a plan that breaks the rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number}, {step}, is illegal: {reason}")]
pub struct Derailment {
    /// Which move it is, from 1.
    pub number: usize,
    /// The move.
    pub step: Move,
    /// What is wrong with it.
    pub reason: IllegalMove,
    /// The position that the moves before it led to.
    pub reached: Position,
}

impl Plan {
    /// The JSON object of `replay`, for a plan that led to `end`.
    pub fn record(&self, end: &Position) -> serde_json::Value {
        serde_json::json!({ "moves": self.moves().len(), "end": end.to_string() })
    }

    /// Plays every move from `start`, and gives the position at the end.
    ///
    /// ```
    /// use inglenook::{plan::Plan, puzzle::Layout};
    /// let classic = Layout::classic();
    /// let start = classic.position("||478|16235")?;
    /// let end = "m3 p2 m2 p3".parse::<Plan>()?.replay(&classic, &start)?;
    /// assert_eq!(classic.show(&end), "1 6 4 | | 7 8 | 2 3 5");
    /// let too_long = "m3 p2 m2 p4".parse::<Plan>()?.replay(&classic, &start);
    /// assert_eq!(too_long.unwrap_err().number, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn replay(&self, layout: &Layout, start: &Position) -> Result<Position, Box<Derailment>> {
        let mut reached = start.clone();
        for (number, &step) in (1..).zip(self.moves()) {
            if let Err(reason) = layout.play(&mut reached, step) {
                return Err(Box::new(Derailment { number, step, reason, reached }));
            }
        }
        Ok(reached)
    }
}
