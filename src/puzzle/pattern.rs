//! Sets of positions, given by wildcards.

use super::layout::Layout;
use super::position::{Position, Wagon};
use crate::error::{Result, bad_input};

/// One word of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    /// This wagon.
    Wagon(Wagon),
    /// `?`: any one wagon.
    Any,
    /// `*`: any run of wagons, or none.
    Run,
}

/// A set of positions that is not empty.
///
/// ```
/// let classic = inglenook::puzzle::Layout::classic();
/// let goal = classic.pattern("*|*|*|45678")?;
/// assert!(goal.matches(&classic.position("2||31|45678")?));
/// assert!(!goal.matches(&classic.position("||478|16235")?));
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    stacks: Vec<Vec<Word>>,
}

impl Pattern {
    /// Every position.
    pub fn anywhere(layout: &Layout) -> Self {
        Self { stacks: vec![vec![Word::Run]; layout.tracks()] }
    }

    /// Checks that `stacks`, each from its closed end, match some position of `layout`.
    pub fn new(layout: &Layout, mut stacks: Vec<Vec<Word>>) -> Result<Self> {
        if stacks.len() != layout.tracks() {
            let (found, tracks) = (stacks.len(), layout.tracks());
            bad_input!("the layout has {tracks} tracks, separated by |, but this has {found}");
        }
        for stack in &mut stacks {
            stack.dedup_by(|a, b| (*a, *b) == (Word::Run, Word::Run));
        }
        let pattern = Self { stacks };
        let wagons = layout.wagons();
        let mut named = vec![false; wagons];
        for wagon in pattern.named() {
            match named.get_mut(usize::from(wagon)) {
                None => bad_input!("there is no wagon {}", usize::from(wagon) + 1),
                Some(true) => bad_input!("wagon {} appears twice", layout.name(wagon)),
                Some(seen) => *seen = true,
            }
        }
        let (mut fewest, mut most) = (0, 0);
        for (track, &capacity) in layout.capacities().iter().enumerate() {
            let lengths = pattern.lengths(layout, track);
            if *lengths.start() > capacity {
                let (name, length) = (layout.track_name(track), lengths.start());
                bad_input!("{name} holds {capacity}, but is given {length} wagons");
            }
            fewest += lengths.start();
            most += lengths.end();
        }
        if fewest > wagons {
            bad_input!("this places {fewest} wagons, but the layout has {wagons}");
        }
        if most < wagons {
            let missing = named.iter().position(|&seen| !seen).unwrap_or(0);
            let name = layout.name(missing as Wagon);
            bad_input!(
                "this has room for {most} of the {wagons} wagons, so some, such as {name}, have no place"
            );
        }
        Ok(pattern)
    }

    /// The words of each track, from its closed end to its open end.
    pub fn stacks(&self) -> &[Vec<Word>] {
        &self.stacks
    }

    /// The wagons that the pattern names.
    pub fn named(&self) -> impl Iterator<Item = Wagon> {
        self.stacks.iter().flatten().filter_map(|word| word.wagon())
    }

    /// The numbers of wagons that the words of one track can match.
    pub fn lengths(&self, layout: &Layout, track: usize) -> std::ops::RangeInclusive<usize> {
        Word::lengths(&self.stacks[track], layout.room(track))
    }

    /// The position that this is, if it has no wildcard.
    pub fn as_position(&self) -> Option<Position> {
        let wagons = |words: &Vec<Word>| words.iter().map(|word| word.wagon()).collect();
        Some(Position { stacks: self.stacks.iter().map(wagons).collect::<Option<_>>()? })
    }

    /// Whether `position` is in the set.
    pub fn matches(&self, position: &Position) -> bool {
        self.stacks
            .iter()
            .zip(position.stacks())
            .all(|(words, wagons)| track_matches(words, wagons))
    }
}

impl From<&Position> for Pattern {
    fn from(position: &Position) -> Self {
        let words = |stack: &Vec<Wagon>| stack.iter().copied().map(Word::Wagon).collect();
        Self { stacks: position.stacks().iter().map(words).collect() }
    }
}

impl Word {
    /// The numbers of wagons that `words` can match, where there is room for so many.
    pub(crate) fn lengths(words: &[Self], room: usize) -> std::ops::RangeInclusive<usize> {
        let fewest = words.iter().filter(|&&word| word != Self::Run).count();
        fewest..=if fewest < words.len() { room } else { fewest }
    }

    /// The wagon that this word names, unless it is a wildcard.
    pub fn wagon(self) -> Option<Wagon> {
        match self {
            Self::Wagon(wagon) => Some(wagon),
            Self::Any | Self::Run => None,
        }
    }
}

/// The stretches between stars match from the left, each as early as it can; the first and the
/// last are tied to the ends of the track.
pub(crate) fn track_matches(words: &[Word], wagons: &[Wagon]) -> bool {
    let fits = |stretch: &[Word], wagons: &[Wagon]| {
        stretch.len() == wagons.len()
            && stretch
                .iter()
                .zip(wagons)
                .all(|(word, &wagon)| word.wagon().is_none_or(|named| named == wagon))
    };
    let mut stretches = words.split(|&word| word == Word::Run);
    let first = stretches.next().unwrap_or_default();
    let Some(last) = stretches.next_back() else { return fits(first, wagons) };
    let Some(between) = wagons.len().checked_sub(first.len() + last.len()) else { return false };
    let (head, rest) = wagons.split_at(first.len());
    let (middle, tail) = rest.split_at(between);
    let find = |rest: &'_ [Wagon], stretch: &[Word]| {
        rest.windows(stretch.len()).position(|run| fits(stretch, run))
    };
    fits(first, head)
        && fits(last, tail)
        && stretches
            .try_fold(middle, |rest, stretch| Some(&rest[find(rest, stretch)? + stretch.len()..]))
            .is_some()
}
