//! Where every wagon stands (Definitions 1 and 4 of the paper).

use super::layout::{Layout, Puzzle};
use super::pattern::{Pattern, Word};
use crate::error::Result;

/// A wagon or a card. They count from 0 in code, and from 1 in the notation.
pub type Wagon = u16;

/// A valid position of the layout that made it: every wagon once, and no track over its capacity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub(super) stacks: Vec<Vec<Wagon>>,
}

impl Position {
    /// Checks that `stacks`, each from its closed end to its open end, are a position of `layout`.
    pub fn new(layout: &Layout, stacks: Vec<Vec<Wagon>>) -> Result<Self> {
        let words = |stack: &Vec<Wagon>| stack.iter().copied().map(Word::Wagon).collect();
        Pattern::new(layout, stacks.iter().map(words).collect())?;
        Ok(Self { stacks })
    }

    /// For stacks that are a position by construction.
    pub(crate) fn from_valid(stacks: Vec<Vec<Wagon>>) -> Self {
        Self { stacks }
    }

    /// For changes that, taken together, leave a position.
    pub(crate) fn stack_mut(&mut self, track: usize) -> &mut Vec<Wagon> {
        &mut self.stacks[track]
    }

    /// The wagons on each track, from its closed end to its open end.
    pub fn stacks(&self) -> &[Vec<Wagon>] {
        &self.stacks
    }

    /// The number of wagons on each track.
    pub fn shape(&self) -> Vec<usize> {
        self.stacks.iter().map(Vec::len).collect()
    }
}

impl Layout {
    /// The default goal: the wagons in writing order, with the tracks filled from the right.
    pub fn sorted(&self) -> Position {
        let mut stacks = vec![Vec::new(); self.tracks()];
        let mut end = self.wagons();
        for (track, stack) in stacks.iter_mut().enumerate().rev() {
            let start = end.saturating_sub(self.room(track));
            stack.extend(start as Wagon..end as Wagon);
            self.turn_for_writing(track, stack);
            end = start;
        }
        Position { stacks }
    }

    /// Turns a stack into the order in which its track is written, or back again.
    pub fn turn_for_writing<T>(&self, track: usize, stack: &mut [T]) {
        if self.written_from_open_end(track) {
            stack.reverse();
        }
    }

    /// Sidings are written from the points, but the headshunt and piles from their closed ends.
    pub fn written_from_open_end(&self, track: usize) -> bool {
        self.puzzle() == Puzzle::Inglenook && track > 0
    }
}
