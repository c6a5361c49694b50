//! The distances of a set of starts, by the fast engine: counted, or listed. All calls are collective.

use std::ops::ControlFlow::Continue;

use super::answers::{At, Distances, HARDEST};
use super::from_goals::{FromGoals, Question};
use super::labels::Labels;
use super::rows::{Rows, check_rows};
use crate::control::Control;
use crate::engine::{Address, BitBall, Newest};
use crate::error::Result;
use crate::puzzle::Position;

/// The starts that need at most `most` moves, and whether no other start can be solved. All the
/// other starts count as unreachable.
pub fn distances_up_to(
    question: Question,
    most: usize,
    control: &Control,
) -> Result<(Distances, bool)> {
    FromGoals::new(question, Newest::First(HARDEST), 0, control)?.histogram(most, control, |_| ())
}

pub fn each_start(
    question: Question,
    at: At,
    control: &Control,
    mut visit: impl FnMut(&Position, Option<usize>) -> Result<()>,
) -> Result<()> {
    let Some(at) = level_wanted(question, at, control)? else { return Ok(()) };
    let FromGoals { space, labels, mut ball } = FromGoals::new(question, Newest::All, 0, control)?;
    list(&mut ball, &labels, at, control, |address, moves| {
        let visited = space.each_position(&labels, address, |start| {
            control.check()?;
            visit(start, moves).map(Continue)
        });
        visited.map(drop)
    })
}

pub fn write_starts(
    question: Question,
    at: At,
    control: &Control,
    format: impl Fn(&Position, Option<usize>, &mut String) + Sync,
    mut write: impl FnMut(&str) -> Result<()> + Send,
) -> Result<()> {
    let Some(at) = level_wanted(question, at, control)? else { return Ok(()) };
    let FromGoals { space, labels, mut ball } =
        FromGoals::new(question, Newest::All, Rows::bytes(question.layout), control)?;
    let write = |text: &str| control.check().and_then(|()| write(text));
    let mut rows = Rows::new(&space, &labels, &format, write);
    list(&mut ball, &labels, at, control, |address, moves| rows.push(address, moves))?;
    rows.finish()
}

/// Turns [`At::Worst`] into a number of moves, by a search of its own, unless no start has a way.
fn level_wanted(question: Question, at: At, control: &Control) -> Result<Option<At>> {
    if at != At::Worst {
        return Ok(Some(at));
    }
    let (found, _) = distances_up_to(question, usize::MAX, control)?;
    Ok(found.worst().map(At::Moves))
}

/// Visits the counted vertices with their distances, nearest first, and those with no way last.
fn list(
    ball: &mut BitBall,
    labels: &Labels,
    at: At,
    control: &Control,
    mut visit: impl FnMut(Address, Option<usize>) -> Result<()>,
) -> Result<()> {
    let starts = ball.countable(control)?;
    if at == At::Every {
        check_rows(&(labels.multiplicity() * starts))?;
    }
    let mut nearer = 0;
    loop {
        let moves = ball.radius();
        if at == At::Moves(moves) {
            check_rows(&(labels.multiplicity() * (ball.count() - nearer)))?;
        }
        nearer = ball.count();
        if at == At::Every || at == At::Moves(moves) {
            ball.list_newest(control, |address| visit(address, Some(moves)).map(Continue))?;
        }
        if at == At::Moves(moves) || ball.count() == starts || !ball.grow(control)? {
            break;
        }
    }
    if at == At::Every {
        ball.list_outside(control, |address| visit(address, None).map(Continue))?;
    }
    Ok(())
}
