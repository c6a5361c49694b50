//! The ways to find a plan, and what is known of them beforehand.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::error::{Error, Result, bad_input};
use crate::puzzle::{Layout, Move, Puzzle};
use crate::setting::Setting;
use crate::theory;

/// The most wagons that the constructive and shaker planners take.
pub const MAX_PLANNED_WAGONS: usize = 5_000;

/// How a plan is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// A shortest plan, by search.
    #[default]
    Optimal,
    /// The proof of the paper's Lemma 2, on any connected layout.
    Constructive,
    /// A planner with half that worst case, on any connected layout.
    Shaker,
    /// Rossini's bubble sort, for a train of five in the classic puzzle.
    Inversion,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 4] = [Self::Optimal, Self::Constructive, Self::Shaker, Self::Inversion];

    /// What it is called, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Constructive => "constructive",
            Self::Shaker => "shaker",
            Self::Inversion => "inversion",
        }
    }

    /// The most moves in a plan of a general planner, where the layout is connected.
    ///
    /// ```
    /// use inglenook::{plan::Method, puzzle::Layout};
    /// assert_eq!(Method::Constructive.most_moves(&Layout::classic()), Some(214));
    /// assert_eq!(Method::Shaker.most_moves(&Layout::classic()), Some(170));
    /// ```
    pub fn most_moves(self, layout: &Layout) -> Option<usize> {
        let w = layout.wagons();
        let papers = theory::upper_bound(layout)?;
        match (self, layout.puzzle()) {
            (Self::Constructive, _) => Some(papers),
            (Self::Shaker, Puzzle::Cards) => Some(w * (w + 13) / 2),
            (Self::Shaker, Puzzle::Inglenook) => Some(w * (w + 13) + 2),
            (Self::Optimal | Self::Inversion, _) => None,
        }
    }

    /// The most bytes that a general planner takes, for a union of `goals` patterns.
    pub fn memory_needed(self, layout: &Layout, goals: usize) -> Option<u128> {
        // A card move is logged in a list that may have doubled, and then becomes a `Move`.
        let making = 2 * size_of::<[u16; 2]>() + size_of::<Move>();
        // The best plan so far is kept while the next is made.
        let kept = if goals > 1 { size_of::<Move>() } else { 0 };
        Some(self.most_moves(layout)? as u128 * (making + kept) as u128)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Self::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(text.trim())) {
            Some(method) => Ok(method),
            None => bad_input!(
                "{}: {text:?} is none of {}",
                Setting::Method,
                Self::ALL.iter().format(", ")
            ),
        }
    }
}
