//! One goal pattern, in the form that the counting bounds read.

use crate::puzzle::{Layout, Pattern, Wagon, Word};

/// What a pattern asks of each track and of each wagon.
pub struct Target {
    pub tracks: Vec<Track>,
    /// For each wagon that the pattern names by itself: where it belongs.
    pub homes: Vec<Option<Home>>,
}

pub struct Track {
    /// The words before the first star, whose heights are fixed.
    pub fixed: Vec<Word>,
    /// Whether there is a star.
    pub open: bool,
    /// The fewest wagons that match.
    pub fewest: usize,
    /// The wagons that belong here, from the closed end.
    pub named: Vec<Wagon>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Home {
    pub track: usize,
    /// The height, unless a star lies beneath.
    pub height: Option<usize>,
}

impl Target {
    pub fn new(layout: &Layout, goal: &Pattern) -> Self {
        let mut homes = vec![None; layout.wagons()];
        let mut tracks = Vec::new();
        for (track, words) in goal.stacks().iter().enumerate() {
            let fixed: Vec<Word> = words.iter().copied().take_while(|&w| w != Word::Run).collect();
            let mut named = Vec::new();
            for (height, &word) in words.iter().enumerate() {
                if let Word::Wagon(wagon) = word {
                    let height = (height < fixed.len()).then_some(height);
                    homes[usize::from(wagon)] = Some(Home { track, height });
                    named.push(wagon);
                }
            }
            let open = fixed.len() < words.len();
            tracks.push(Track { fixed, open, fewest: *goal.lengths(layout, track).start(), named });
        }
        Self { tracks, homes }
    }

    pub fn home(&self, wagon: Wagon) -> Option<Home> {
        self.homes[usize::from(wagon)]
    }

    /// How many wagons at the closed end of a track might stay there. The next one cannot be where
    /// it is in any goal, so it must leave the track, and so must all those after it.
    #[inline]
    pub fn settled(&self, layout: &Layout, track: usize, stack: &[Wagon]) -> usize {
        let asked = &self.tracks[track];
        let may_stay = |&(height, &wagon): &(usize, &Wagon)| {
            let wanted = match asked.fixed.get(height) {
                Some(word) => word.accepts(layout, wagon),
                None => asked.open,
            };
            let belongs =
                |home: Home| home.track == track && home.height.is_none_or(|h| h == height);
            wanted && self.home(wagon).is_none_or(belongs)
        };
        stack.iter().enumerate().take_while(may_stay).count()
    }

    /// The fewest wagons that must come to a track, on which these are settled.
    #[inline]
    pub fn arrivals(&self, track: usize, settled: &[Wagon]) -> usize {
        let asked = &self.tracks[track];
        let at_home = settled.iter().filter(|&&wagon| self.home(wagon).is_some()).count();
        asked.fewest.saturating_sub(settled.len()).max(asked.named.len() - at_home)
    }
}
