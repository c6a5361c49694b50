//! Words for sets of positions that fit any layout.

use std::cmp::Reverse;
use std::fmt;

use super::layout::Layout;
use super::names::Wagon;
use super::pattern::{Pattern, Word};
use super::position::Position;
use crate::error::{Result, bad_input};
use crate::formula::Formula;

/// A set that has a word. They fill the longest siding or pile first, and of equal ones the last,
/// so that the order in which the tracks are given changes no distance.
///
/// ```
/// use inglenook::puzzle::{Layout, Set};
/// let layout = Layout::inglenook(8, 3, &[5, 3, 3])?;
/// assert_eq!(Set::Train.pattern(&layout)?.to_string(), "| 4 5 6 7 8 | | ? ? ?");
/// assert!(Set::TrainOf(6).pattern(&layout).is_err());
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    /// `anywhere`: every position.
    Anywhere,
    /// `sorted`: the wagons in order.
    Sorted,
    /// `reversed`: the shape of `sorted`, with the wagons in the opposite order.
    Reversed,
    /// `shuffled`: the shape of `sorted`, in any order.
    Shuffled,
    /// `train`: the shape of `sorted`, with only the longest track's wagons named.
    Train,
    /// `train:K`: the longest track holds just the wagons 1 to K, in order.
    TrainOf(usize),
}

impl Set {
    /// The set that `text` names, in any letter case, or `None` if it is no such word.
    pub fn named(text: &str) -> Result<Option<Self>> {
        Self::named_with(text, &[])
    }

    /// The same, where the K of `train:K` may be a formula in the w, h and s of `layout`.
    pub fn named_on(text: &str, layout: &Layout) -> Result<Option<Self>> {
        let mut sizes = vec![("w", layout.wagons()), ("s", layout.tracks() - 1)];
        sizes.extend(layout.headshunt().map(|h| ("h", h)));
        Self::named_with(text, &sizes)
    }

    fn named_with(text: &str, sizes: &[(&str, usize)]) -> Result<Option<Self>> {
        if let Some(length) = Self::train_length(text) {
            return Ok(Some(Self::TrainOf(length?.count(sizes)?)));
        }
        let plain = [Self::Anywhere, Self::Sorted, Self::Reversed, Self::Shuffled, Self::Train];
        Ok(plain.into_iter().find(|set| text.trim().eq_ignore_ascii_case(&set.to_string())))
    }

    /// K, if `text` is `train:K`.
    pub(crate) fn train_length(text: &str) -> Option<Result<Formula>> {
        let (word, length) = text.split_once(':')?;
        let advice = "train: takes a number of wagons, as in train:5 or train:w-3";
        let length = || Formula::parse_count(length).map_err(|error| error.within(advice));
        word.trim().eq_ignore_ascii_case("train").then(length)
    }

    /// The set on this layout. It fails only if that is empty, as `train:K` can be.
    pub fn pattern(self, layout: &Layout) -> Result<Pattern> {
        let sorted = layout.longest_filled();
        let longest = layout.longest_track();
        match self {
            Self::Anywhere => Ok(Pattern::anywhere(layout)),
            Self::Sorted => Ok(Pattern::like(&sorted)),
            Self::Reversed => {
                let last = (layout.wagons() - 1) as Wagon;
                Ok(Pattern::of_words(&sorted, |wagon| Word::naming(layout, last - wagon)))
            }
            Self::Shuffled => Ok(Pattern::of_words(&sorted, |_| Word::Any)),
            Self::Train => {
                let first = (layout.wagons() - layout.room(longest)) as Wagon;
                let word =
                    |wagon| if wagon < first { Word::Any } else { Word::naming(layout, wagon) };
                Ok(Pattern::of_words(&sorted, word))
            }
            Self::TrainOf(length) => {
                let room = layout.room(longest);
                if !(1..=room).contains(&length) {
                    let name = layout.track_name(longest);
                    bad_input!("a train in {name}, the longest, has 1 to {room} wagons");
                }
                let train = (0..length as Wagon).map(|wagon| Word::naming(layout, wagon));
                layout.train(train.collect())
            }
        }
    }
}

impl Layout {
    /// The longest siding or pile, and of equal ones the last.
    pub fn longest_track(&self) -> usize {
        self.longest_first()[0]
    }

    /// The tracks in the order in which they are filled. The headshunt comes last.
    fn longest_first(&self) -> Vec<usize> {
        let first_siding = self.tracks() - self.sidings().len();
        let mut tracks: Vec<usize> = (0..self.tracks()).rev().collect();
        tracks.sort_by_key(|&track| (track < first_siding, Reverse(self.capacities()[track])));
        tracks
    }

    /// The wagons in order, with the longest tracks filled first.
    pub(crate) fn longest_filled(&self) -> Position {
        self.filled(self.longest_first())
    }

    /// The longest track holds just `train`, in writing order, and the other wagons are anywhere.
    pub(super) fn train(&self, mut train: Vec<Word>) -> Result<Pattern> {
        let longest = self.longest_track();
        self.turn_for_writing(longest, &mut train);
        let mut stacks = vec![vec![Word::Run]; self.tracks()];
        stacks[longest] = train;
        Pattern::new(self, stacks)
    }
}

impl fmt::Display for Set {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Anywhere => out.write_str("anywhere"),
            Self::Sorted => out.write_str("sorted"),
            Self::Reversed => out.write_str("reversed"),
            Self::Shuffled => out.write_str("shuffled"),
            Self::Train => out.write_str("train"),
            Self::TrainOf(length) => write!(out, "train:{length}"),
        }
    }
}
