//! What a search finds.

use num_bigint::BigUint;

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
