//! The distances of a set of starts, by the fast engine: counted, or listed. All calls are collective.

use std::ops::ControlFlow::{Break, Continue};

use super::rows::{Format, Rows};
use crate::alike::ByKinds;
use crate::answers::{At, Distances, HARDEST, Visit, check_rows};
use crate::by_rules::Kinds;
use crate::control::Control;
use crate::engine::{Address, BitBall, Newest};
use crate::error::Result;
use crate::exhaustive::from_goals::{FromGoals, Question};
use crate::exhaustive::labels::Labels;
use crate::parallel::OrderedWriter;
use crate::puzzle::Layout;

/// The most vertices that are kept for each of the hardest starts.
const MOST_ALIKE: usize = 100;

/// The starts that need at most `most` moves, and whether no other start can be solved. All the
/// other starts count as unreachable.
pub fn distances_up_to(
    question: Question,
    most: usize,
    control: &Control,
) -> Result<(Distances, bool)> {
    // Several vertices may be written alike, and then it takes more of them to find ten that differ.
    let Question { layout, starts, goals, .. } = question;
    let alike = Kinds::by_names(layout, starts, goals).exchanges_of_named(starts, goals);
    let kept = HARDEST * usize::try_from(alike).map_or(MOST_ALIKE, |alike| alike.min(MOST_ALIKE));
    FromGoals::new(question, Newest::First(kept), 0, control)?.histogram(most, control, |_| ())
}

pub fn each_start(question: Question, at: At, control: &Control, visit: Visit) -> Result<()> {
    let Question { layout, starts, goals, .. } = question;
    if let Some(search) = ByKinds::if_cheaper(layout, starts, goals, control)? {
        return search.each_start(at, control, visit);
    }
    let Some(at) = level_wanted(question, at, control)? else { return Ok(()) };
    let FromGoals { space, labels, mut ball } = FromGoals::new(question, Newest::All, 0, control)?;
    let kinds = layout.has_alike().then(|| Kinds::by_names(layout, starts, goals));
    list(&mut ball, layout, &labels, at, control, |address, moves| {
        let visited = space.each_position(&labels, address, |start| {
            control.check()?;
            // Of the vertices that are written alike, only one is listed.
            let named = start.stacks().iter().flatten().filter(|&&it| labels.of(it).is_some());
            if kinds.as_ref().is_some_and(|kinds| !kinds.ascend(named)) {
                return Ok(Break(()));
            }
            visit(start, moves).map(Continue)
        });
        visited.map(drop)
    })
}

pub fn write_starts(
    question: Question,
    at: At,
    control: &Control,
    format: Format,
    write: &mut dyn FnMut(&str) -> Result<()>,
) -> Result<()> {
    let Some(at) = level_wanted(question, at, control)? else { return Ok(()) };
    let FromGoals { space, labels, mut ball } =
        FromGoals::new(question, Newest::All, Rows::bytes(question.layout), control)?;
    let mut write = |text: &String| write(text);
    let mut rows = Rows::new(&space, &labels, format, OrderedWriter::new(control, &mut write));
    list(&mut ball, question.layout, &labels, at, control, |address, moves| {
        rows.push(address, moves)
    })?;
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
    layout: &Layout,
    labels: &Labels,
    at: At,
    control: &Control,
    mut visit: impl FnMut(Address, Option<usize>) -> Result<()>,
) -> Result<()> {
    let starts = ball.countable(control)?;
    if at == At::Every {
        check_rows(layout, &(labels.multiplicity() * starts))?;
    }
    let mut nearer = 0;
    loop {
        let moves = ball.radius();
        if at == At::Moves(moves) {
            check_rows(layout, &(labels.multiplicity() * (ball.count() - nearer)))?;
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
