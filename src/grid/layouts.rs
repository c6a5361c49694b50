//! The layouts of a grid: counting them, listing them, and drawing a sample.

use std::iter::once;
use std::ops::RangeInclusive;

use itertools::Itertools;
use xxhash_rust::xxh64::xxh64;

use super::Grid;
use super::slice::Slice;
use crate::error::{Error, Result, bad_input, too_large};
use crate::formula::Ranges;
use crate::puzzle::{Layout, MAX_CAPACITY, MAX_TRACKS, MAX_WAGONS, Puzzle};
use crate::setting::Setting::{self, Headshunt, Piles, SidingCount, Sidings, Wagons};
use crate::table::{Sets, coloured};

/// The most combinations that the grids of one sweep may have, puzzles or not.
pub const MAX_COMBINATIONS: usize = 5_000_000;
/// The most tracks in all of those combinations together.
const MAX_TRACKS_IN_ALL: usize = 50_000_000;

/// What one combination of a grid comes to.
pub(crate) enum Combination {
    /// A layout, with its sidings or piles ascending.
    Layout(Layout),
    /// It is no puzzle, for this reason.
    NoPuzzle(Error),
    /// It has no starts or no goals, for this reason.
    EmptySet(Error),
}

impl Grid {
    /// Refuses `grids` if they are too large to list, without listing them.
    pub(crate) fn check_size(grids: &[Self]) -> Result<()> {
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
    pub(crate) fn each_combination(
        &self,
        mut visit: impl FnMut(Combination) -> Result<()>,
    ) -> Result<Option<Vec<usize>>> {
        let request = self.request()?;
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
                    if request.sets().is_some_and(Sets::name_tracks) {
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
                    if let Some(sets) = request.sets()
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
    pub(crate) fn lot(&self, layout: &Layout) -> u64 {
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
