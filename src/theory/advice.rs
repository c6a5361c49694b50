//! Answers to a designer, who gives some parts of a layout and asks for the rest.

use serde_json::{Value, json};

use super::connectivity::{max_wagons, predicted_connected};
use super::design::{minimal_piles, minimal_sidings};
use super::obstacle::{Obstacle, obstacle};
use crate::error::{Result, bad_input};
use crate::puzzle::{Description, Layout, Puzzle};
use crate::setting::Setting::{Piles, SidingCount, Sidings};

/// What Theorem 1 and Lemma 2 say of a design.
#[derive(Debug)]
pub enum Advice {
    /// No lengths were given. These are the minimal ones, of the sidings or of the piles.
    Lengths(Puzzle, Vec<Vec<usize>>),
    /// Tracks were given, and no wagons. They work for at most this many.
    MostWagons(usize),
    /// The whole layout was given.
    Verdict(Layout),
}

impl Advice {
    /// Finds the lengths of `s` sidings or `s + 1` piles, if `given` has wagons or `s` but no lengths.
    /// An empty list of piles asks for theirs. Otherwise it judges the tracks.
    ///
    /// ```
    /// use inglenook::{puzzle::Description, theory::Advice};
    /// assert_eq!(Advice::on(&Description::default(), None)?.to_json()["max_wagons"], 8);
    /// # Ok::<(), inglenook::Error>(())
    /// ```
    pub fn on(given: &Description, s: Option<usize>) -> Result<Self> {
        given.check_one_puzzle()?;
        let classic = Layout::classic();
        let wagons = given.wagons.unwrap_or(classic.wagons());
        let count = s.unwrap_or(classic.sidings().len());
        match (&given.piles, &given.sidings) {
            _ if count == 0 => bad_input!("{SidingCount}: it must be 1 or more"),
            (Some(piles), _) if piles.is_empty() => {
                Ok(Self::Lengths(Puzzle::Cards, minimal_piles(wagons, count.saturating_add(1))?))
            }
            (Some(_), _) if s.is_some() => {
                bad_input!(
                    "{SidingCount} asks for capacities to be found, so give {Piles} without any"
                )
            }
            (_, Some(_)) if s.is_some() => {
                bad_input!("{SidingCount} asks for capacities to be found, so leave out {Sidings}")
            }
            (None, None) if given.wagons.is_some() || s.is_some() => {
                let headshunt = given.headshunt.unwrap_or(classic.capacities()[0]);
                Ok(Self::Lengths(Puzzle::Inglenook, minimal_sidings(wagons, headshunt, count)?))
            }
            _ if given.wagons.is_some() => Ok(Self::Verdict(given.with_wagons(wagons)?)),
            _ => Ok(Self::MostWagons(max_wagons(&given.with_wagons(1)?))),
        }
    }

    /// The object that `design` prints.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Lengths(Puzzle::Cards, designs) => json!({ "minimal_piles": designs }),
            Self::Lengths(Puzzle::Inglenook, designs) => json!({ "minimal_sidings": designs }),
            Self::MostWagons(most) => json!({ "max_wagons": most }),
            Self::Verdict(layout) => {
                let obstacle = obstacle(layout);
                json!({
                    "max_wagons": max_wagons(layout),
                    "works": predicted_connected(layout),
                    "obstacle": obstacle.as_ref().map(Obstacle::to_string),
                    "cure": obstacle.as_ref().map(Obstacle::cure),
                })
            }
        }
    }
}
