//! The row of a worst case: one start needs that many moves, and none needs more.

use std::slice;

use super::check::{Check, agree, means_agree, position, wrong};
use super::routes::{self, Routed};
use crate::control::Control;
use crate::puzzle::{Pattern, Position};
use crate::search;
use crate::table::WorstCase;

/// A row's cells, and its sets on its layout.
pub struct WorstCaseRow<'a> {
    pub cells: &'a WorstCase,
    pub starts: Pattern,
    pub goals: Pattern,
}

impl WorstCaseRow<'_> {
    /// Counts the starts from their pattern, with no search.
    pub fn check_starts(&self, control: &Control) -> Check {
        let starts = slice::from_ref(&self.starts);
        let count = search::count_positions(self.starts.layout(), starts, control)?;
        agree("starts", self.cells.starts.as_ref(), &count)?;
        Ok(Some("starts recounted".into()))
    }

    /// The row's hardest start needs as many moves as it says.
    pub fn check_hardest(&self, control: &Control) -> Check {
        if self.cells.hardest.is_empty() {
            return Ok(None);
        }
        self.check_needs(&position(self.starts.layout(), "hardest", &self.cells.hardest)?, control)
    }

    fn check_needs(&self, hardest: &Position, control: &Control) -> Check {
        let Some(worst) = self.cells.worst else { wrong!("hardest is given, but worst is empty") };
        if !self.starts.matches(hardest) {
            wrong!("hardest is not one of the starts");
        }
        let Routed { found, route } = routes::distance(hardest, &self.goals, control)?;
        match found {
            None => wrong!("hardest can reach no goal"),
            Some(moves) if moves != worst => wrong!("hardest needs {moves} moves, not {worst}"),
            Some(moves) => Ok(Some(format!("hardest needs {moves} by {route}"))),
        }
    }

    /// No start needs more, and the other figures are those of a search of all the starts.
    pub fn check_upper_bound(&self, control: &Control) -> Check {
        let Routed { found, route } = routes::distances(&self.starts, &self.goals, control)?;
        agree("unreachable", self.cells.unreachable.as_ref(), &found.unreachable)?;
        match (found.worst(), self.cells.worst) {
            (None, Some(cell)) => wrong!("no start can be solved, but worst is given as {cell}"),
            (Some(worst), None) => wrong!("worst is {worst}, but its cell is empty"),
            (Some(worst), Some(cell)) if worst != cell => {
                wrong!("worst is {worst}, not {cell}: from {}", found.hardest[0])
            }
            _ => {}
        }
        means_agree("mean", self.cells.mean.as_ref(), found.mean())?;
        let shown = format!("worst and mean by {route}");
        match found.hardest.first().filter(|_| self.cells.hardest.is_empty()) {
            None => Ok(Some(shown)),
            Some(hardest) => {
                Ok(self.check_needs(hardest, control)?.map(|needs| format!("new {needs}; {shown}")))
            }
        }
    }
}
