//! Exhaustive searches: distances between sets of positions, and diameters.

mod answers;
mod reference;

pub use answers::{Diameter, Distances, HARDEST};

use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Position};

/// The fewest moves from each position that matches one of `starts` to the nearest goal.
pub fn distances(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    control: &Control,
) -> Result<Distances> {
    reference::distances(layout, starts, goals, control)
}

/// Visits each start with the moves that it needs, or only those that need `at` moves.
pub fn each_start(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    at: Option<usize>,
    control: &Control,
    mut visit: impl FnMut(&Position, Option<usize>) -> Result<()> + Send,
) -> Result<()> {
    reference::each_start(layout, starts, goals, control, |start, moves| {
        if at.is_none() || at == moves { visit(start, moves) } else { Ok(()) }
    })
}

/// The diameter of a component, with two witnesses.
pub fn diameter(layout: &Layout, control: &Control) -> Result<Diameter> {
    reference::diameter(layout, control)
}

/// The bytes that [`diameter`] needs, worked out without allocating them.
pub fn diameter_memory(layout: &Layout, _control: &Control) -> Result<u128> {
    reference::memory_needed(layout)
}
