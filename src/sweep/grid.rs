//! A grid of layouts, as flags or an experiment file give it.

use std::ops::RangeInclusive;

use itertools::{Either, Itertools};
use xxhash_rust::xxh64::xxh64;

use super::range::Ranges;
use crate::analysis::Wanted;
use crate::error::{Error, Result, bad_input, too_large};
use crate::puzzle::{Layout, MAX_CAPACITY, MAX_TRACKS, MAX_WAGONS, Puzzle};
use crate::theory;

/// The most combinations that the grids of one sweep may have, puzzles or not.
pub const MAX_COMBINATIONS: usize = 5_000_000;
/// The most tracks in all of those combinations together.
const MAX_TRACKS_IN_ALL: usize = 50_000_000;

/// Every combination of some ranges. What is left out keeps its classic value.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Grid")]
pub struct Grid {
    /// How many wagons or cards, such as 2..9 or 4,6,8 (default: 8)
    #[arg(short, long, value_name = "RANGES")]
    pub wagons: Option<Ranges>,
    /// The headshunts, such as 1..4 or 1..w (default: 3)
    #[arg(short = 'H', long, value_name = "RANGES")]
    pub headshunt: Option<Ranges>,
    /// Take every choice of s sidings, or of s + 1 piles, from one range
    #[arg(short, long, value_name = "RANGES")]
    pub s: Option<Ranges>,
    /// The sidings: one range with -s, or else an entry for each (default: 3,3,5)
    #[arg(short = 'm', long, value_name = "RANGES")]
    pub sidings: Option<Ranges>,
    /// Play Cards in Piles: one range with -s, or else an entry for each pile, such as w-1,w-1,1
    #[arg(long, value_name = "RANGES", conflicts_with_all = ["headshunt", "sidings"])]
    pub piles: Option<Ranges>,
    /// Keep only the layouts of these kinds
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    pub only: Option<Vec<Filter>>,
    /// Keep only N layouts of each grid, drawn evenly. A larger sample contains a smaller one
    #[arg(long, value_name = "N")]
    pub sample: Option<usize>,
    /// Draw another sample (default: 0)
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Give the counts and the connectivity alone, which need no search
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub no_diameter: Option<bool>,
}

/// A kind of layout. The paper's theorems choose the layouts here, but fill in no computed cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Filter {
    /// Connected, by Theorem 1 or Lemma 2
    Connected,
    /// Not connected, by the same
    Disconnected,
    /// Connected, but not with any one siding or pile shortened
    Tightest,
    /// With all its sidings or piles of one length
    Equal,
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
        let (own, mut defaults) = (self.clone(), defaults.clone());
        if let Some(tracks) = own.sidings.as_ref().or(own.piles.as_ref()) {
            (defaults.sidings, defaults.piles) = (None, None);
            defaults.s.take_if(|_| tracks.entries() > 1);
        }
        let piles = own.piles.or(defaults.piles);
        Self {
            wagons: own.wagons.or(defaults.wagons),
            headshunt: own.headshunt.or(defaults.headshunt).filter(|_| piles.is_none()),
            s: own.s.or(defaults.s),
            sidings: own.sidings.or(defaults.sidings),
            piles,
            only: own.only.or(defaults.only),
            sample: own.sample.or(defaults.sample),
            seed: own.seed.or(defaults.seed),
            no_diameter: own.no_diameter.or(defaults.no_diameter),
        }
    }

    pub(super) fn wanted(&self) -> Wanted {
        if self.no_diameter == Some(true) { Wanted::Counts } else { Wanted::Diameter }
    }

    /// Refuses `grids` if they are too large to list, without listing them.
    pub(super) fn check_size(grids: &[Self]) -> Result<()> {
        let (mut combinations, mut tracks) = (0_usize, 0_usize);
        for grid in grids {
            grid.each_slice(|slice| {
                combinations = combinations.saturating_add(slice.len());
                tracks = tracks.saturating_add(slice.len().saturating_mul(slice.tracks));
                if combinations > MAX_COMBINATIONS || tracks > MAX_TRACKS_IN_ALL {
                    too_large!(
                        "the grid has more than the limit of {MAX_COMBINATIONS} combinations, or of {MAX_TRACKS_IN_ALL} tracks in all; narrow -w, -H, -s or the capacities"
                    );
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// The layouts, with their sidings or piles ascending, and why each other combination is none.
    pub(super) fn layouts(&self, mut skip: impl FnMut(Error)) -> Result<Vec<Layout>> {
        let puzzle = if self.piles.is_some() { Puzzle::Cards } else { Puzzle::Inglenook };
        let mut layouts = Vec::new();
        self.each_slice(|slice| {
            for capacities in slice.combinations() {
                match Layout::new(puzzle, slice.wagons, capacities) {
                    Ok(layout) if self.only.iter().flatten().all(|kind| kind.admits(&layout)) => {
                        layouts.push(layout);
                    }
                    Ok(_) => {}
                    Err(cause @ Error::BadInput(_)) => skip(cause),
                    Err(limit) => return Err(limit),
                }
            }
            Ok(())
        })?;
        layouts.sort_unstable();
        layouts.dedup();
        if let Some(size) = self.sample {
            // A published hash, so that a file names the same sample in every version.
            let lot =
                |layout: &Layout| xxh64(layout.to_string().as_bytes(), self.seed.unwrap_or(0));
            layouts.sort_by_cached_key(lot);
            layouts.truncate(size);
        }
        Ok(layouts)
    }

    /// Visits the combinations for each w and s that has any.
    fn each_slice(&self, mut visit: impl FnMut(&Slice) -> Result<()>) -> Result<()> {
        let classic = Layout::classic();
        let given = |ranges: &Option<Ranges>, classic: &[usize]| {
            ranges.clone().unwrap_or_else(|| Ranges::of(classic))
        };
        let wagons = given(&self.wagons, &[classic.wagons()]);
        let headshunt = given(&self.headshunt, &classic.capacities()[..1]);
        let sidings = self.piles.clone().unwrap_or_else(|| given(&self.sidings, classic.sidings()));
        let listed_s = sidings.entries() - usize::from(self.piles.is_some());
        let s = given(&self.s, &[listed_s]);
        if wagons.depends_on_wagons() {
            bad_input!("--wagons: the number of wagons cannot depend on w");
        }
        if sidings.entries() > 1 && s != Ranges::of(&[listed_s]) {
            bad_input!(
                "-s: the capacities have an entry for each track, so s is {listed_s}; for every choice of s capacities give one range, such as 1..5"
            );
        }
        if wagons.at(0).iter().any(|range| *range.end() > MAX_WAGONS) {
            too_large!("--wagons: the grid goes past the limit of {MAX_WAGONS} wagons");
        }
        for w in wagons.at(0).into_iter().flatten() {
            let headshunts = self.piles.is_none().then(|| headshunt.at(w));
            let mut slice = Slice { wagons: w, tracks: 1, headshunts, sidings: sidings.at(w) };
            if slice.sidings.iter().any(RangeInclusive::is_empty) || slice.len() == 0 {
                continue;
            }
            let tracks = slice.sidings.iter().chain(slice.headshunts.iter().flatten());
            if { tracks }.any(|range| *range.end() > MAX_CAPACITY) {
                too_large!("the grid goes past the limit of {MAX_CAPACITY} on a track's capacity");
            }
            if s.at(w).iter().any(|range| *range.end() >= MAX_TRACKS) {
                too_large!("-s: the grid goes past the limit of {MAX_TRACKS} tracks");
            }
            for s in s.at(w).into_iter().flatten() {
                slice.tracks = s + 1;
                visit(&slice)?;
            }
        }
        Ok(())
    }
}

/// The combinations with one w and one s.
struct Slice {
    wagons: usize,
    tracks: usize,
    /// Cards have none.
    headshunts: Option<Vec<RangeInclusive<usize>>>,
    /// One range for all the sidings or piles, or one for each.
    sidings: Vec<RangeInclusive<usize>>,
}

impl Slice {
    fn siding_count(&self) -> usize {
        self.tracks - usize::from(self.headshunts.is_some())
    }

    /// How many combinations there are, or some number past the limit.
    fn len(&self) -> usize {
        let width = |range: &RangeInclusive<usize>| range.size_hint().0;
        let headshunts = self.headshunts.as_ref().map_or(1, |list| list.iter().map(width).sum());
        headshunts.saturating_mul(match &self.sidings[..] {
            // The multisets of k from n number C(n + k − 1, k).
            [range] => (0..self.siding_count())
                .try_fold(1_usize, |ways, k| Some(ways.checked_mul(width(range) + k)? / (k + 1)))
                .unwrap_or(usize::MAX),
            ranges => ranges.iter().map(width).fold(1, usize::saturating_mul),
        })
    }

    /// The capacities of all the tracks, for each combination.
    fn combinations(&self) -> impl Iterator<Item = Vec<usize>> {
        let choices = match &self.sidings[..] {
            [range] => {
                Either::Left(range.clone().combinations_with_replacement(self.siding_count()))
            }
            ranges => Either::Right(ranges.iter().cloned().multi_cartesian_product()),
        };
        let headshunts: Vec<Vec<usize>> = match &self.headshunts {
            Some(list) => list.iter().cloned().flatten().map(|h| vec![h]).collect(),
            None => vec![vec![]],
        };
        choices.update(|sidings| sidings.sort_unstable()).flat_map(move |sidings| {
            headshunts.iter().map(|headshunt| [&headshunt[..], &sidings].concat()).collect_vec()
        })
    }
}
