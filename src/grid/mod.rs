//! A grid of layouts, and what is asked of them.

mod keys;
mod layouts;
mod request;
mod slice;

use std::str::FromStr;
use std::sync::Arc;

use itertools::Itertools;

pub use self::keys::Grid;
pub(crate) use self::keys::parse;
pub(crate) use self::layouts::Combination;
pub use self::layouts::MAX_COMBINATIONS;
pub(crate) use self::request::Request;
use crate::error::{Error, Result, bad_input};
use crate::puzzle::Layout;
use crate::setting::Setting::{self, ByShape, NoDiameter};
use crate::table::Sets;
use crate::theory;

/// A kind of layout. The paper's theorems choose the layouts here, but fill in no computed cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// Connected, by Theorem 1 or Lemma 2.
    Connected,
    /// Not connected, by the same.
    Disconnected,
    /// Connected, but not with any one siding or pile shortened.
    Tightest,
    /// With all its sidings or piles of one length.
    Equal,
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match &*text.trim().to_lowercase() {
            "connected" => Self::Connected,
            "disconnected" => Self::Disconnected,
            "tightest" => Self::Tightest,
            "equal" => Self::Equal,
            _ => bad_input!("{text:?} is not one of connected, disconnected, tightest, equal"),
        })
    }
}

impl Filter {
    fn admits(self, layout: &Layout) -> bool {
        let works_shortened = |track: usize| {
            let mut capacities = layout.capacities().to_vec();
            capacities[track] -= 1;
            Layout::new(layout.puzzle(), layout.wagons(), capacities)
                .is_ok_and(|shorter| theory::predicted_connected(&shorter))
        };
        match self {
            Self::Connected => theory::predicted_connected(layout),
            Self::Disconnected => !theory::predicted_connected(layout),
            Self::Tightest => {
                let mut sidings = layout.tracks() - layout.sidings().len()..layout.tracks();
                theory::predicted_connected(layout) && !sidings.any(works_shortened)
            }
            Self::Equal => layout.sidings().iter().all_equal(),
        }
    }
}

impl Grid {
    /// This grid, with whatever it leaves out taken from `defaults`.
    #[must_use]
    pub fn or(&self, defaults: &Self) -> Self {
        let mut defaults = defaults.clone();
        if let Some(tracks) = self.sidings.as_ref().or(self.piles.as_ref()) {
            (defaults.sidings, defaults.piles) = (None, None);
            defaults.s.take_if(|_| tracks.entries().len() > 1);
        }
        if self.no_diameter == Some(true) || self.by_shape == Some(true) {
            (defaults.no_diameter, defaults.by_shape) = (None, None);
        }
        let mut grid = self.clone().filled_from(defaults);
        grid.headshunt.take_if(|_| grid.piles.is_some());
        grid
    }

    /// Refuses a grid that has the tracks of both puzzles.
    pub fn check_one_puzzle(&self) -> Result<()> {
        if self.piles.is_some() && (self.headshunt.is_some() || self.sidings.is_some()) {
            bad_input!("a grid has piles, or a headshunt and sidings, but not both");
        }
        Ok(())
    }

    pub(crate) fn request(&self) -> Result<Request> {
        let asks_worst_case = self.from.is_some() || self.to.is_some();
        Ok(match (self.no_diameter == Some(true), self.by_shape == Some(true)) {
            (true, true) => bad_input!("{ByShape} needs the searches that {NoDiameter} leaves out"),
            (false, false) if asks_worst_case => {
                let from = self.from.as_deref().unwrap_or("anywhere");
                Request::WorstCase(Arc::new(Sets::new(
                    from,
                    self.to.as_deref().unwrap_or("sorted"),
                )))
            }
            (_, by_shape) if asks_worst_case => bad_input!(
                "{} is for a table of diameters, but {} or {} makes one of worst cases",
                if by_shape { ByShape } else { NoDiameter },
                Setting::From,
                Setting::To
            ),
            (true, false) => Request::Counts,
            (false, false) => Request::Diameter,
            (false, true) => Request::ByShape,
        })
    }
}
