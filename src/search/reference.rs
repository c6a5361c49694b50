//! The textbook search, which the fast engine is tested against.
//!
//! It plays the moves of [`crate::puzzle`] on whole positions, one at a time, and numbers them by
//! their shape and the Lehmer code of their wagons. It knows nothing of swaps, and prunes nothing.

use fixedbitset::FixedBitSet;
use num_traits::ToPrimitive;

use super::from_each_shape::Tallies;
use crate::answers::{At, Distances, HARDEST, Visit};
use crate::by_rules::Kinds;
use crate::control::{Control, Progress};
use crate::error::Result;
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

pub fn check_memory(layout: &Layout, control: &Control) -> Result<()> {
    control.check_memory(memory_needed(layout)?, "the reference search")
}

impl Numbering {
    fn new(layout: &Layout, control: &Control) -> Result<Self> {
        check_memory(layout, control)?;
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
        mut level: FixedBitSet,
        search: usize,
        control: &Control,
        mut visit: impl FnMut(&Position, usize) -> Result<()>,
    ) -> Result<FixedBitSet> {
        let mut reached = level.clone();
        let mut distance = 0;
        while !level.is_clear() {
            let mut next = FixedBitSet::with_capacity(self.len());
            for position in level.ones().map(|number| self.position(number)) {
                control.check()?;
                visit(&position, distance)?;
                for (_, neighbour) in self.shapes.layout().neighbours(&position) {
                    let number = self.number(&neighbour);
                    if !reached.put(number) {
                        next.insert(number);
                    }
                }
            }
            let fraction = reached.count_ones(..) as f64 / self.len() as f64;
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
    visit: Visit,
) -> Result<()> {
    let numbering = Numbering::new(layout, control)?;
    let among =
        |set: &[Pattern], position: &Position| set.iter().any(|pattern| pattern.matches(position));
    let mut visit = |position: &Position, moves| {
        if among(starts, position) { visit(position, moves) } else { Ok(()) }
    };
    let mut first = FixedBitSet::with_capacity(numbering.len());
    for number in 0..numbering.len() {
        control.check()?;
        first.set(number, among(goals, &numbering.position(number)));
    }
    let reached =
        numbering.search(first, 1, control, |position, moves| visit(position, Some(moves)))?;
    reached.zeroes().try_for_each(|number| {
        control.check()?;
        visit(&numbering.position(number), None)
    })
}

/// Visits those of them that are wanted, and of those that are written alike only one.
pub fn starts_at(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    at: At,
    control: &Control,
    visit: Visit,
) -> Result<()> {
    let kinds = Kinds::by_names(layout, starts, goals);
    let mut visit = |start: &Position, moves| {
        if kinds.ascend(start.stacks().iter().flatten()) { visit(start, moves) } else { Ok(()) }
    };
    let wanted = match at {
        At::Every => return each_start(layout, starts, goals, control, &mut visit),
        At::Moves(moves) => Some(moves),
        At::Worst => distances(layout, starts, goals, control)?.worst(),
    };
    each_start(layout, starts, goals, control, &mut |start, moves| {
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
    each_start(layout, starts, goals, control, &mut |start, moves| {
        let Some(moves) = moves else {
            found.unreachable += 1_u8;
            return Ok(());
        };
        if moves >= found.histogram.len() {
            found.histogram.resize(moves + 1, 0_u8.into());
            found.hardest.clear();
        }
        found.histogram[moves] += 1_u8;
        let is_new = || found.hardest.iter().all(|other| other.kinds() != start.kinds());
        if found.hardest.len() < HARDEST && is_new() {
            found.hardest.push(start.clone());
        }
        Ok(())
    })?;
    Ok(found)
}

/// Searches from one position of each shape, and gives the number of components.
pub fn search_from_each_shape(
    layout: &Layout,
    levels: &mut Tallies,
    control: &Control,
) -> Result<usize> {
    let numbering = Numbering::new(layout, control)?;
    let source = |shape| numbering.position(shape * numbering.orders);
    let mut components = 0;
    for shape in 0..numbering.shapes.len() {
        let mut first = FixedBitSet::with_capacity(numbering.len());
        first.insert(shape * numbering.orders);
        let reached = numbering.search(first, shape + 1, control, |position, distance| {
            levels.add(shape, distance, u64::from(distance > 0));
            levels.note_pair(distance, || [source(shape), position.clone()]);
            Ok(())
        })?;
        levels.finish(shape + 1, source);
        components = numbering.len() / reached.count_ones(..);
    }
    Ok(components)
}
