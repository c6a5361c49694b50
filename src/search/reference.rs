//! The textbook search, which the fast engine is tested against.
//!
//! It plays the moves of [`crate::puzzle`] on whole positions, one at a time, and numbers them by
//! their shape and the Lehmer code of their wagons. It knows nothing of swaps, and prunes nothing.

use bitvec::prelude::*;
use num_traits::ToPrimitive;

use super::answers::{At, Diameter, Distances, Evidence, Finding, HARDEST, LowerBound, Reach};
use super::by_shape::ByShape;
use crate::control::{Control, Progress};
use crate::error::{Error, Result};
use crate::graph::{Counts, Shapes};
use crate::puzzle::{Layout, Pattern, Position, Wagon};

/// A minimal perfect hash of a layout's positions.
struct Numbering {
    shapes: Shapes,
    orders: usize,
}

/// The bytes that a search needs: a bit a position for each of three sets.
pub fn memory_needed(layout: &Layout) -> Result<u128> {
    Shapes::count(layout)?;
    Ok((Counts::of(layout)?.positions * 3_u8 / 8_u8).to_u128().unwrap_or(u128::MAX))
}

impl Numbering {
    fn new(layout: &Layout, control: &Control) -> Result<Self> {
        control.check_memory(memory_needed(layout)?, "the reference search")?;
        Ok(Self { shapes: Shapes::new(layout)?, orders: (1..=layout.wagons()).product() })
    }

    fn len(&self) -> usize {
        self.shapes.len() * self.orders
    }

    fn number(&self, position: &Position) -> usize {
        let (shape, order) = self.shapes.split(position);
        (0..order.len()).fold(shape, |number, place| {
            let smaller_to_come =
                order[place..].iter().filter(|&&wagon| wagon < order[place]).count();
            number * (order.len() - place) + smaller_to_come
        })
    }

    fn position(&self, number: usize) -> Position {
        let mut unused: Vec<Wagon> = (0..self.shapes.layout().wagons() as Wagon).collect();
        let (mut order, mut weight) = (Vec::new(), self.orders);
        while !unused.is_empty() {
            let digit = number % weight / (weight / unused.len());
            weight /= unused.len();
            order.push(unused.remove(digit));
        }
        self.shapes.join(number / self.orders, &order)
    }

    /// Breadth-first search from the positions in `level`. Returns the positions that it reached.
    fn search(
        &self,
        mut level: BitVec,
        search: usize,
        control: &Control,
        mut visit: impl FnMut(&Position, usize) -> Result<()>,
    ) -> Result<BitVec> {
        let mut reached = level.clone();
        let mut distance = 0;
        while level.any() {
            let mut next = bitvec![0; self.len()];
            for position in level.iter_ones().map(|number| self.position(number)) {
                control.check()?;
                visit(&position, distance)?;
                for (_, neighbour) in self.shapes.layout().neighbours(&position) {
                    let number = self.number(&neighbour);
                    if !reached.replace(number, true) {
                        next.set(number, true);
                    }
                }
            }
            let fraction = reached.count_ones() as f64 / self.len() as f64;
            control.report(Progress::new(search, distance, fraction));
            (level, distance) = (next, distance + 1);
        }
        Ok(reached)
    }
}

/// Visits each start with its distance, nearest first, and those that reach no goal last.
fn each_start(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    control: &Control,
    mut visit: impl FnMut(&Position, Option<usize>) -> Result<()>,
) -> Result<()> {
    let numbering = Numbering::new(layout, control)?;
    let among =
        |set: &[Pattern], position: &Position| set.iter().any(|pattern| pattern.matches(position));
    let mut visit = |position: &Position, moves| {
        if among(starts, position) { visit(position, moves) } else { Ok(()) }
    };
    let is_goal = |number| control.check().map(|()| among(goals, &numbering.position(number)));
    let goals = (0..numbering.len()).map(is_goal).collect::<Result<_>>()?;
    let reached =
        numbering.search(goals, 1, control, |position, moves| visit(position, Some(moves)))?;
    reached.iter_zeros().try_for_each(|number| {
        control.check()?;
        visit(&numbering.position(number), None)
    })
}

/// Visits those of them that are wanted.
pub fn starts_at(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    at: At,
    control: &Control,
    mut visit: impl FnMut(&Position, Option<usize>) -> Result<()>,
) -> Result<()> {
    let wanted = match at {
        At::Every => return each_start(layout, starts, goals, control, visit),
        At::Moves(moves) => Some(moves),
        At::Worst => distances(layout, starts, goals, control)?.worst(),
    };
    each_start(layout, starts, goals, control, |start, moves| {
        if moves.is_some() && moves == wanted { visit(start, moves) } else { Ok(()) }
    })
}

pub fn distances(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    control: &Control,
) -> Result<Distances> {
    let mut found = Distances::default();
    each_start(layout, starts, goals, control, |start, moves| {
        let Some(moves) = moves else {
            found.unreachable += 1_u8;
            return Ok(());
        };
        if moves >= found.histogram.len() {
            found.histogram.resize(moves + 1, 0_u8.into());
            found.hardest.clear();
        }
        found.histogram[moves] += 1_u8;
        if found.hardest.len() < HARDEST {
            found.hardest.push(start.clone());
        }
        Ok(())
    })?;
    Ok(found)
}

/// Renaming the wagons is a symmetry, so one search from each shape meets every distance.
pub fn diameter(layout: &Layout, by_shape: bool, control: &Control) -> Result<Finding> {
    let numbering = Numbering::new(layout, control)?;
    let mut longest = 0;
    let mut witnesses = [numbering.position(0), numbering.position(0)];
    let mut evidence = Vec::new();
    let mut levels_by_shape = Vec::new();
    for number in (0..numbering.len()).step_by(numbering.orders) {
        let source = numbering.position(number);
        let mut first = bitvec![0; numbering.len()];
        first.set(number, true);
        let mut levels: Vec<u64> = Vec::new();
        let searched =
            numbering.search(first, evidence.len() + 1, control, |position, distance| {
                levels.resize(distance + 1, 0);
                levels[distance] += 1;
                if distance > longest {
                    longest = distance;
                    witnesses = [source.clone(), position.clone()];
                }
                Ok(())
            });
        if let Err(limit @ Error::TimedOut(_)) = searched {
            return Ok(Finding::AtLeast(LowerBound {
                at_least: longest,
                witnesses,
                evidence,
                limit,
            }));
        }
        searched?;
        let closed = vec![source.shape()];
        evidence.push(Evidence { source, reach: Reach::Exactly(levels.len() - 1), closed });
        levels_by_shape.push(levels);
    }
    Ok(Finding::Exact(Diameter {
        moves: longest,
        witnesses,
        components: numbering.len() as u64 / levels_by_shape[0].iter().sum::<u64>(),
        evidence,
        parts: 1,
        by_shape: by_shape
            .then(|| ByShape::new(&numbering.shapes, |shape| &levels_by_shape[shape])),
    }))
}
