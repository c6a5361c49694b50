//! What a search finds, and what it takes.

mod by_shape;
mod cost;
mod listing;
mod mean;

use std::ops::RangeInclusive;
use std::str::FromStr;

use num_bigint::BigUint;

pub use self::by_shape::{ByShape, Eccentricity};
pub use self::cost::Cost;
pub use self::listing::{MAX_ROWS, Visit, check_rows};
pub use self::mean::Mean;
use crate::Setting;
use crate::error::{Error, Result, bad_input};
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
    /// Those that need this many moves.
    Moves(usize),
    /// Those that need the most moves. This takes two searches.
    Worst,
}

impl At {
    /// The moves of these starts, for a search that stops after `most`.
    pub fn within(self, most: usize) -> Result<RangeInclusive<usize>> {
        match self {
            Self::Every => Ok(0..=most),
            Self::Moves(moves) if moves <= most => Ok(moves..=moves),
            Self::Moves(_) | Self::Worst => {
                bad_input!(
                    "{}: with {} {most}, give a number up to {most}",
                    Setting::At,
                    Setting::Within
                )
            }
        }
    }
}

impl FromStr for At {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().parse() {
            Ok(moves) => Ok(Self::Moves(moves)),
            Err(_) if text.trim().eq_ignore_ascii_case("worst") => Ok(Self::Worst),
            Err(_) => bad_input!("give a number of moves, or the word worst"),
        }
    }
}

impl From<Option<usize>> for At {
    fn from(moves: Option<usize>) -> Self {
        moves.map_or(Self::Every, Self::Moves)
    }
}

/// The longest distance within a component, proved. All components are alike, unless wagons are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diameter {
    /// The diameter.
    pub moves: usize,
    /// Two positions that are that far apart.
    pub witnesses: [Position; 2],
    /// How many components the graph has.
    pub components: u64,
    /// The searches that prove it, in order. Those of alike wagons are too many to keep.
    pub evidence: Vec<Evidence>,
    /// The distances between all pairs, if they were asked for.
    pub by_shape: Option<ByShape>,
}

/// The longest distance that a job had found when it met a limit.
#[derive(Debug)]
pub struct LowerBound {
    /// The diameter is no less than this.
    pub at_least: usize,
    /// Two positions that are that far apart.
    pub witnesses: [Position; 2],
    /// The searches that had finished.
    pub evidence: Vec<Evidence>,
    /// The limit: [`Error::TimedOut`], or [`Error::TooLarge`].
    pub limit: Error,
}

/// How far a job that has begun to search for a diameter has got.
#[derive(Debug)]
pub enum Finding {
    /// To the end.
    Exact(Diameter),
    /// To a limit.
    AtLeast(LowerBound),
}

impl Finding {
    /// The diameter, or else the limit that was met.
    pub fn exact(self) -> Result<Diameter, Error> {
        match self {
            Self::Exact(diameter) => Ok(diameter),
            Self::AtLeast(bound) => Err(bound.limit),
        }
    }
}

/// One search of a diameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    /// The position that it started from.
    pub source: Position,
    /// How far the farthest position is from there.
    pub reach: Reach,
    /// The classes that were closed once it had finished, each as one of its shapes.
    pub closed: Vec<Vec<usize>>,
}

/// What a search shows of its source's eccentricity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// An exhaustive search gives it exactly.
    Exactly(usize),
    /// A search in parts, which version 0.2.0 saved in a checkpoint, gives an upper bound or nothing.
    AtMost(Option<usize>),
}
