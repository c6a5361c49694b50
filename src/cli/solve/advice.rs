//! What `solve` says of a search that did not finish.

use inglenook::Error;
use inglenook::plan::{Alternative, Solver};
use inglenook::report::Drawing;

use super::{Args, Problem};
use crate::cli::output::note;
use crate::cli::tables::counted;

impl Args {
    /// Adds to the error of a search what it has proved, and what else would give a plan.
    pub(super) fn unfinished(&self, error: Error, solver: Solver, problem: &Problem) -> Error {
        let proved = match solver.proved() {
            0 => String::new(),
            moves => format!("Any plan has at least {}. ", counted(moves, "move")),
        };
        match error {
            Error::Interrupted if !proved.is_empty() => note(proved.trim_end()),
            Error::TooLarge(_) | Error::TimedOut(_) => {
                let advice =
                    solver.alternative(&problem.start).map(|other| self.advice(other, problem));
                let message = format!("{error}. {proved}{}", advice.unwrap_or_default());
                return Error::TooLarge(message.trim_end().into());
            }
            _ => {}
        }
        error
    }

    fn advice(
        &self,
        Alternative { method, moves, tried }: Alternative,
        problem: &Problem,
    ) -> String {
        let too_long = self.draws() && Drawing::check_size(&problem.layout, moves).is_err();
        let format = if too_long { " --format plan" } else { "" };
        let at_most = if tried { "" } else { "at most " };
        format!(
            "--method {method}{format} gives a plan of {at_most}{} with no search.",
            counted(moves, "move")
        )
    }
}
