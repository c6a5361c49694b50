//! What a search finds.

use num_bigint::BigUint;

use super::mean::Mean;
use crate::error::Error;
use crate::puzzle::Position;

/// How many of the hardest starts are kept.
pub const HARDEST: usize = 10;

/// The fewest moves from each start to the nearest goal. Counts tell all wagons apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Distances {
    /// Entry d is the number of starts that need d moves. The last entry is not zero.
    pub histogram: Vec<BigUint>,
    /// How many starts can reach no goal.
    pub unreachable: BigUint,
    /// Up to [`HARDEST`] starts that need the most moves.
    pub hardest: Vec<Position>,
}

impl Distances {
    /// How many starts there are.
    pub fn starts(&self) -> BigUint {
        self.histogram.iter().sum::<BigUint>() + &self.unreachable
    }

    /// The most moves that a solvable start needs, if there is one.
    pub fn worst(&self) -> Option<usize> {
        self.histogram.len().checked_sub(1)
    }

    /// The mean moves of the starts that can be solved, if there are any.
    pub fn mean(&self) -> Option<Mean> {
        Mean::of(&self.histogram)
    }
}

/// Which starts are listed. An `Option<usize>` converts to `Every` or `Moves`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    /// All of them: the nearest first, and those with no way last.
    Every,
    /// Those that need so many moves.
    Moves(usize),
    /// Those that need the most moves. This takes two searches.
    Worst,
}

impl From<Option<usize>> for At {
    fn from(moves: Option<usize>) -> Self {
        moves.map_or(Self::Every, Self::Moves)
    }
}

/// The longest distance within a component. All components are alike.
#[derive(Debug)]
pub struct Diameter {
    /// The diameter, or a lower bound on it if the job was [`cut_short`](Self::cut_short).
    pub at_least: usize,
    /// Two positions that are `at_least` moves apart.
    pub witnesses: [Position; 2],
    /// How many components the graph has, once one search has finished.
    pub components: Option<u64>,
    /// How many searches finished.
    pub searches: usize,
    /// [`Error::TimedOut`], if time ran out before the value was proved.
    pub cut_short: Option<Error>,
}
