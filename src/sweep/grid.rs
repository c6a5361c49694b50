//! A grid of layouts, and what is asked of them.

use std::iter::once;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use itertools::Itertools;
use xxhash_rust::xxh64::xxh64;

use super::job::Question;
use super::row::coloured;
use super::sets::Sets;
use super::slice::Slice;
use crate::error::{Error, Result, bad_input, too_large};
use crate::formula::Ranges;
use crate::puzzle::{Layout, MAX_CAPACITY, MAX_TRACKS, MAX_WAGONS, Puzzle};
use crate::setting::Setting::{
    self, ByShape, Headshunt, NoDiameter, Piles, SidingCount, Sidings, Wagons,
};
use crate::theory;

/// The most combinations that the grids of one sweep may have, puzzles or not.
pub const MAX_COMBINATIONS: usize = 5_000_000;
/// The most tracks in all of those combinations together.
const MAX_TRACKS_IN_ALL: usize = 50_000_000;

/// Every combination of some ranges. What is left out keeps its classic value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    /// How many wagons or cards.
    pub wagons: Option<Ranges>,
    /// The headshunts.
    pub headshunt: Option<Ranges>,
    /// Takes every choice of s sidings, or of s + 1 piles, from one range.
    pub s: Option<Ranges>,
    /// The sidings: one range with `s`, or else an entry for each.
    pub sidings: Option<Ranges>,
    /// Plays Cards in Piles, with piles that are given as the sidings are.
    pub piles: Option<Ranges>,
    /// Among how many [colours](Layout::with_colours) the wagons are shared. With w or more, as
    /// without any, all wagons differ and have no names.
    pub colours: Option<Ranges>,
    /// Keeps only the layouts that are of all these kinds.
    pub only: Option<Vec<Filter>>,
    /// Keeps only so many layouts, drawn evenly. A larger sample contains a smaller one.
    pub sample: Option<usize>,
    /// Draws another sample.
    pub seed: Option<u64>,
    /// Asks for the counts and the connectivity alone, which need no search.
    pub no_diameter: Option<bool>,
    /// Asks for the radius and the mean distance as well.
    pub by_shape: Option<bool>,
    /// Asks for the worst case from these starts, in place of the diameter. It is `anywhere` if
    /// only `to` is given.
    pub from: Option<String>,
    /// Asks for the worst case to these goals. It is `sorted` if only `from` is given.
    pub to: Option<String>,
}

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

/// What one combination of a grid comes to.
pub(super) enum Combination {
    /// A layout, with its sidings or piles ascending.
    Layout(Layout),
    /// It is no puzzle, for this reason.
    NoPuzzle(Error),
    /// It has no starts or no goals, for this reason.
    EmptySet(Error),
}

impl Grid {
    /// This grid, with whatever it leaves out taken from `defaults`.
    #[must_use]
    pub fn or(&self, defaults: &Self) -> Self {
        let own = self.clone();
        let mut defaults = defaults.clone();
        if let Some(tracks) = own.sidings.as_ref().or(own.piles.as_ref()) {
            (defaults.sidings, defaults.piles) = (None, None);
            defaults.s.take_if(|_| tracks.entries().len() > 1);
        }
        if own.no_diameter == Some(true) || own.by_shape == Some(true) {
            (defaults.no_diameter, defaults.by_shape) = (None, None);
        }
        let piles = own.piles.or(defaults.piles);
        Self {
            wagons: own.wagons.or(defaults.wagons),
            headshunt: own.headshunt.or(defaults.headshunt).filter(|_| piles.is_none()),
            s: own.s.or(defaults.s),
            sidings: own.sidings.or(defaults.sidings),
            piles,
            colours: own.colours.or(defaults.colours),
            only: own.only.or(defaults.only),
            sample: own.sample.or(defaults.sample),
            seed: own.seed.or(defaults.seed),
            no_diameter: own.no_diameter.or(defaults.no_diameter),
            by_shape: own.by_shape.or(defaults.by_shape),
            from: own.from.or(defaults.from),
            to: own.to.or(defaults.to),
        }
    }

    pub(super) fn question(&self) -> Result<Question> {
        let asks_worst_case = self.from.is_some() || self.to.is_some();
        Ok(match (self.no_diameter == Some(true), self.by_shape == Some(true)) {
            (true, true) => bad_input!("{ByShape} needs the searches that {NoDiameter} leaves out"),
            (false, false) if asks_worst_case => {
                let from = self.from.as_deref().unwrap_or("anywhere");
                Question::WorstCase(Arc::new(Sets::new(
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
            (true, false) => Question::Counts,
            (false, false) => Question::Diameter,
            (false, true) => Question::ByShape,
        })
    }

    /// Refuses `grids` if they are too large to list, without listing them.
    pub(super) fn check_size(grids: &[Self]) -> Result<()> {
        let mut combinations = 0_usize;
        let mut tracks = 0_usize;
        for grid in grids {
            grid.each_slice(|slice| {
                let layouts = slice.len().saturating_mul(grid.colours(slice.wagons)?.len());
                combinations = combinations.saturating_add(layouts);
                tracks = tracks.saturating_add(layouts.saturating_mul(slice.tracks));
                let fits = combinations <= MAX_COMBINATIONS && tracks <= MAX_TRACKS_IN_ALL;
                if fits { Ok(()) } else { Err(too_many()) }
            })?;
        }
        Ok(())
    }

    /// Visits each combination that `only` does not rule out. A layout may come more than once.
    /// Returns the first sidings or piles that had to be put in ascending order, as they were given.
    pub(super) fn each_combination(
        &self,
        mut visit: impl FnMut(Combination) -> Result<()>,
    ) -> Result<Option<Vec<usize>>> {
        let question = self.question()?;
        let puzzle = if self.piles.is_some() { Puzzle::Cards } else { Puzzle::Inglenook };
        let mut reordered = None;
        self.each_slice(|slice| {
            let colours = self.colours(slice.wagons)?;
            slice.each(|mut capacities| {
                let sidings = &mut capacities[usize::from(puzzle == Puzzle::Inglenook)..];
                let given = (reordered.is_none() && !sidings.is_sorted()).then(|| sidings.to_vec());
                sidings.sort_unstable();
                let layout = match Layout::new(puzzle, slice.wagons, capacities) {
                    Ok(layout) => layout,
                    Err(cause @ Error::BadInput(_)) => return visit(Combination::NoPuzzle(cause)),
                    Err(limit) => return Err(limit),
                };
                if !self.only.iter().flatten().all(|kind| kind.admits(&layout)) {
                    return Ok(());
                }
                if let Some(given) = given {
                    if question.sets().is_some_and(Sets::name_tracks) {
                        bad_input!(
                            "a table has the sidings or piles in ascending order; give them so, and not as {}, and write the patterns to match",
                            given.iter().join(",")
                        );
                    }
                    reordered = Some(given);
                }
                colours.iter().try_for_each(|&colours| {
                    let layout = match coloured(layout.clone(), colours) {
                        Ok(layout) => layout,
                        Err(cause) => return visit(Combination::NoPuzzle(cause)),
                    };
                    if let Some(sets) = question.sets()
                        && let Err(cause) = sets.on(&layout)
                        && !sets.are_on(&layout)?
                    {
                        return visit(Combination::EmptySet(cause));
                    }
                    visit(Combination::Layout(layout))
                })
            })
        })?;
        Ok(reordered)
    }

    /// The numbers of colours for `w` wagons, each once. w stands for all from there up.
    fn colours(&self, w: usize) -> Result<Vec<usize>> {
        let Some(colours) = &self.colours else { return Ok(vec![w]) };
        let ranges = colours.at(&[("w", w)]).map_err(|error| error.within(Setting::Colours))?;
        let ranges = ranges.into_iter().filter(|range| !range.is_empty());
        Ok(ranges.flat_map(|range| w.min(*range.start())..=w.min(*range.end())).unique().collect())
    }

    /// A sample is the layouts with the lowest lots. The hash is a published one, and the text
    /// must never change, so that a file names the same sample in every version. Colours play no
    /// part, so that a sample has the same tracks with any number of them.
    pub(super) fn lot(&self, layout: &Layout) -> u64 {
        let tracks = match layout.headshunt() {
            Some(headshunt) => format!("-H {headshunt} -m"),
            None => "--piles".into(),
        };
        let text =
            format!("-w {} {tracks} {}", layout.wagons(), layout.sidings().iter().format(","));
        xxh64(text.as_bytes(), self.seed.unwrap_or(0))
    }

    /// The sidings or the piles.
    fn tracks(&self) -> Ranges {
        let given = self.piles.as_ref().or(self.sidings.as_ref());
        given.cloned().unwrap_or_else(|| Ranges::of(Layout::classic().sidings()))
    }

    /// Visits the combinations for each w and s that has any, and for each h if they depend on it.
    fn each_slice(&self, mut visit: impl FnMut(&Slice) -> Result<()>) -> Result<()> {
        let tracks = self.tracks();
        let is_by_headshunt = self.piles.is_none() && tracks.depends_on("h");
        // Formulas take their time even where they leave no combination, so count the cases first.
        let mut cases = 0;
        self.each_case(|_, _, headshunts| {
            let headshunts = headshunts.iter().flatten().filter(|_| is_by_headshunt);
            cases += headshunts.map(|range| range.size_hint().0).sum::<usize>().max(1);
            if cases > MAX_COMBINATIONS { Err(too_many()) } else { Ok(()) }
        })?;

        self.each_case(|w, counts, headshunts| {
            let mut visit_with = |headshunts, sizes: &[(&str, usize)]| {
                let setting = if self.piles.is_some() { Piles } else { Sidings };
                let sidings = tracks.at(sizes).map_err(|error| error.within(setting))?;
                let mut slice = Slice { wagons: w, tracks: 1, headshunts, sidings };
                if slice.sidings.iter().any(RangeInclusive::is_empty) || slice.len() == 0 {
                    return Ok(());
                }
                let mut tracks = slice.sidings.iter().chain(slice.headshunts.iter().flatten());
                if tracks.any(|range| *range.end() > MAX_CAPACITY) {
                    too_large!(
                        "the grid goes past the limit of {MAX_CAPACITY} on a track's capacity"
                    );
                }
                for s in counts.clone() {
                    slice.tracks = s + 1;
                    visit(&slice)?;
                }
                Ok(())
            };
            let s = *counts.start();
            match headshunts {
                Some(headshunts) if is_by_headshunt => (headshunts.into_iter().flatten())
                    .try_for_each(|h| {
                        visit_with(Some(once(h..=h).collect()), &[("w", w), ("h", h), ("s", s)])
                    }),
                _ => visit_with(headshunts, &[("w", w), ("s", s)]),
            }
        })
    }

    /// Visits each w with each range of s, and with the headshunts of an inglenook. Where a
    /// capacity depends on s, each value of s is a range of its own.
    fn each_case(
        &self,
        mut visit: impl FnMut(usize, Span, Option<Vec<Span>>) -> Result<()>,
    ) -> Result<()> {
        let classic = Layout::classic();
        let given = |ranges: &Option<Ranges>, classic: usize| {
            ranges.clone().unwrap_or_else(|| Ranges::of(&[classic]))
        };
        let tracks = self.tracks();
        let listed_s = tracks.entries().len() - usize::from(self.piles.is_some());
        let wagons = given(&self.wagons, classic.wagons());
        let headshunt = given(&self.headshunt, classic.capacities()[0]);
        let siding_counts = given(&self.s, listed_s);
        let is_by_s = tracks.depends_on("s") || headshunt.depends_on("s");

        let wagons = wagons.at(&[]).map_err(|error| error.within(Wagons))?;
        if wagons.iter().any(|range| *range.end() > MAX_WAGONS) {
            too_large!("{Wagons}: the grid goes past the limit of {MAX_WAGONS} wagons");
        }
        for w in wagons.into_iter().flatten() {
            let mut counts = siding_counts.at(&[("w", w)]).map_err(|it| it.within(SidingCount))?;
            if tracks.entries().len() > 1 && !counts.iter().eq(once(&(listed_s..=listed_s))) {
                bad_input!(
                    "{SidingCount}: the capacities have an entry for each track, so s is {listed_s}; for every choice of s capacities give one range, such as 1..5"
                );
            }
            if counts.iter().any(|range| *range.end() >= MAX_TRACKS) {
                too_large!("{SidingCount}: the grid goes past the limit of {MAX_TRACKS} tracks");
            }
            if is_by_s {
                counts = counts.into_iter().flatten().map(|s| s..=s).collect();
            }
            for counts in counts {
                let sizes = [("w", w), ("s", *counts.start())];
                let headshunts = self.piles.is_none().then(|| headshunt.at(&sizes)).transpose();
                visit(w, counts, headshunts.map_err(|error| error.within(Headshunt))?)?;
            }
        }
        Ok(())
    }
}

type Span = RangeInclusive<usize>;

fn too_many() -> Error {
    Error::TooLarge(format!(
        "the grid has more than the limit of {MAX_COMBINATIONS} combinations, or of {MAX_TRACKS_IN_ALL} tracks in all; narrow {Wagons}, {Headshunt}, {SidingCount} or the capacities"
    ))
}
