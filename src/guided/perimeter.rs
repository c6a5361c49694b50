//! The exact distances of the positions near the goals.
//!
//! Any other position is farther than the radius. That makes the search one from both ends, which
//! serves where no pattern database fits. With two colours of nine wagons, on two sidings and a
//! headshunt of 2, the search took at least eight times as long without it.

use super::position_map::{PositionMap, position_map};
use super::steps::weight;
use crate::by_rules::{KeySet, Kinds, with_packing};
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Position};

/// What it is first allowed to spend on listing the goals.
const FIRST_COST: u64 = 2_000;

/// A ball around the goals.
pub struct Perimeter {
    distances: Box<dyn PositionMap>,
    /// How many positions are at each distance up to the radius. It is empty until the goals have
    /// been listed. A level that is cut short leaves some true distances beyond the radius.
    levels: Vec<usize>,
    /// The work that one more level would take, unless there can be none.
    cost: Option<u64>,
}

impl Perimeter {
    pub fn new(layout: &Layout, kinds: &Kinds) -> Self {
        Self { distances: position_map(layout, kinds), levels: Vec::new(), cost: Some(FIRST_COST) }
    }

    pub fn bytes(&self) -> usize {
        self.distances.bytes()
    }

    pub fn cost(&self) -> Option<u64> {
        self.cost
    }

    /// Whether a position that it lacks is sure to need more than `moves`.
    pub fn covers(&self, moves: usize) -> bool {
        moves < self.levels.len()
    }

    /// The distance of a position, if it is in the ball.
    pub fn distance(&self, position: &Position) -> Option<usize> {
        self.distances.get(position).map(|distance| distance as usize)
    }

    /// The fewest moves that a position outside the ball can need. None if it has no way at all.
    pub fn beyond(&self) -> Option<usize> {
        (self.levels.last() != Some(&0)).then_some(self.levels.len())
    }

    /// Adds a level, if that can be done within `bytes` in all.
    pub fn grow(
        &mut self,
        layout: &Layout,
        goals: &[Pattern],
        kinds: &Kinds,
        bytes: usize,
        control: &Control,
    ) -> Result<()> {
        self.distances.allow(bytes);
        let Some(radius) = self.levels.len().checked_sub(1) else {
            with_packing!(layout, kinds, |packing| {
                let goals = KeySet::new(packing, goals);
                self.list_goals(layout, goals.keys().map(|goal| packing.unpack(&goal)));
            });
            return Ok(());
        };
        let moves = self.distances.add_neighbours(radius as u32, control)?;
        self.cost = None;
        if let Some(moves) = moves {
            let added = self.distances.len() - self.levels.iter().sum::<usize>();
            let degree = moves.div_ceil(self.levels[radius].max(1) as u64);
            self.levels.push(added);
            self.cost = (added > 0).then(|| 2 * added as u64 * degree * weight(layout));
        }
        Ok(())
    }

    fn list_goals(&mut self, layout: &Layout, goals: impl Iterator<Item = Position>) {
        let Some(cost) = self.cost.take() else { return };
        let (mut spent, mut moves) = (0, 0);
        for goal in goals {
            spent += 4 * weight(layout);
            if spent > cost {
                self.cost = Some(4 * cost);
                return;
            }
            if !self.distances.add(&goal, 0) {
                return;
            }
            moves += layout.moves(&goal).count() as u64;
        }
        self.levels.push(self.distances.len());
        self.cost = Some(moves * weight(layout));
    }
}

#[test]
fn a_level_that_is_interrupted_after_its_last_new_position_is_not_the_last() {
    let layout = Layout::classic();
    let goals = [layout.default_goal()];
    let kinds = Kinds::told_apart_by(&layout, &goals);
    let mut perimeter = Perimeter::new(&layout, &kinds);
    let grow = |it: &mut Perimeter| it.grow(&layout, &goals, &kinds, 1 << 20, &Control::default());
    grow(&mut perimeter).unwrap();
    // This is what such an attempt leaves behind.
    for (_, next) in layout.neighbours(&layout.sorted()) {
        perimeter.distances.add(&next, 1);
    }
    grow(&mut perimeter).unwrap();
    assert_eq!(perimeter.beyond(), Some(2));
    assert!(perimeter.cost().is_some());
}
