//! The distances of a set of starts, by the fast engine: counted, or listed.

use std::ops::ControlFlow::Continue;

use super::answers::{At, Distances};
use super::ball::Ball;
use super::engine::Address;
use super::rows::Rows;
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Position};

/// The starts that need at most `most` moves, and whether no other start can be solved. All the
/// other starts count as unreachable.
pub fn distances_up_to(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    most: usize,
    control: &Control,
) -> Result<(Distances, bool)> {
    Ball::counting(layout, Some(starts), goals, 0, control)?.histogram(most, |_| ())
}

pub fn each_start(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    at: At,
    control: &Control,
    mut visit: impl FnMut(&Position, Option<usize>) -> Result<()>,
) -> Result<()> {
    let Some(at) = level_wanted(layout, starts, goals, at, control)? else { return Ok(()) };
    let Ball { space, labels, mut bits, .. } =
        Ball::counting(layout, Some(starts), goals, 0, control)?;
    list(&mut bits, at, control, |address, moves| {
        let visited = space.each_position(&labels, address, |start| {
            control.check()?;
            visit(start, moves).map(Continue)
        });
        visited.map(drop)
    })
}

pub fn write_starts(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    at: At,
    control: &Control,
    format: impl Fn(&Position, Option<usize>, &mut String) + Sync,
    mut write: impl FnMut(&str) -> Result<()> + Send,
) -> Result<()> {
    let Some(at) = level_wanted(layout, starts, goals, at, control)? else { return Ok(()) };
    let Ball { space, labels, mut bits, .. } =
        Ball::counting(layout, Some(starts), goals, Rows::BYTES, control)?;
    let write = |text: &str| control.check().and_then(|()| write(text));
    let mut rows = Rows::new(&space, &labels, &format, write);
    list(&mut bits, at, control, |address, moves| rows.push(address, moves))?;
    rows.finish()
}

/// Turns [`At::Worst`] into a number of moves, by a search of its own, unless no start has a way.
fn level_wanted(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    at: At,
    control: &Control,
) -> Result<Option<At>> {
    if at != At::Worst {
        return Ok(Some(at));
    }
    let (found, _) = distances_up_to(layout, starts, goals, usize::MAX, control)?;
    Ok(found.worst().map(At::Moves))
}

/// Visits the counted vertices with their distances, nearest first, and those with no way last.
fn list(
    ball: &mut super::engine::Ball,
    at: At,
    control: &Control,
    mut visit: impl FnMut(Address, Option<usize>) -> Result<()>,
) -> Result<()> {
    let starts = ball.countable(control)?;
    loop {
        let moves = ball.radius();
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
