//! Sets of positions, given by wildcards.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::layout::Layout;
use super::names::Wagon;
use super::position::Position;
use crate::error::{Result, bad_input};

/// One word of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    /// This wagon.
    Wagon(Wagon),
    /// Any one of the wagons that share this one's name.
    Alike(Wagon),
    /// `?`: any one wagon.
    Any,
    /// `*`: any run of wagons, or none.
    Run,
}

/// A set of positions that is not empty.
///
/// It knows its layout, and calls that are given another refuse it. It displays in the spaced form.
///
/// ```
/// let classic = inglenook::puzzle::Layout::classic();
/// let goal = classic.pattern("*|*|*|4..8")?;
/// assert_eq!(goal.to_string(), "* | * | * | 4 5 6 7 8");
/// assert!(goal.matches(&classic.position("2||31|45678")?));
/// assert!(!goal.matches(&classic.position("||478|16235")?));
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    layout: Layout,
    /// A [`Word::Alike`] holds the first of two or more wagons, and no [`Word::Wagon`] is one of
    /// them. No two runs are adjacent.
    stacks: Vec<Vec<Word>>,
}

impl Pattern {
    /// Every position.
    pub fn anywhere(layout: &Layout) -> Self {
        Self { layout: layout.clone(), stacks: vec![vec![Word::Run]; layout.tracks()] }
    }

    /// Checks that `stacks`, each from its closed end, match some position of `layout`.
    pub fn new(layout: &Layout, mut stacks: Vec<Vec<Word>>) -> Result<Self> {
        layout.check_track_count(stacks.len())?;
        for stack in &mut stacks {
            stack.dedup_by(|a, b| (*a, *b) == (Word::Run, Word::Run));
        }
        for word in stacks.iter_mut().flatten() {
            if let Word::Alike(wagon) = *word {
                layout.placed([wagon].into_iter())?;
                *word = Word::naming(layout, wagon);
            }
        }
        let pattern = Self { layout: layout.clone(), stacks };
        let placed = pattern.placed()?;
        let lengths = (0..layout.tracks()).map(|track| pattern.lengths(layout, track));
        layout.check_lengths(lengths, &placed)?;
        Ok(pattern)
    }

    /// The positions that are written as this one is: wagons that are alike may change places.
    /// `Pattern::from` gives the one position alone.
    pub fn like(position: &Position) -> Self {
        Self::of_words(position, |wagon| Word::naming(position.layout(), wagon))
    }

    /// Puts a word, which must accept it, in the place of each wagon.
    pub(crate) fn of_words(position: &Position, word: impl Fn(Wagon) -> Word) -> Self {
        let words = |stack: &Vec<Wagon>| stack.iter().copied().map(&word).collect();
        let stacks = position.stacks().iter().map(words).collect();
        Self { layout: position.layout().clone(), stacks }
    }

    /// Which wagons have a place, if each repeated name stands for the first that bear it.
    fn placed(&self) -> Result<Vec<bool>> {
        let layout = &self.layout;
        let mut placed = layout.placed(self.words().filter_map(Word::wagon))?;
        let times = self.words().filter_map(Word::kind).counts();
        for (kind, times) in times.into_iter().sorted() {
            let name = layout.name(kind);
            let alike = layout.alike(kind).map(usize::from).collect_vec();
            if alike.iter().any(|&wagon| placed[wagon]) {
                bad_input!("a pattern cannot ask both for any {name} and for a particular one");
            }
            if times > alike.len() {
                bad_input!(
                    "{name} appears {times} times, but {} wagons have that name",
                    alike.len()
                );
            }
            alike[..times].iter().for_each(|&wagon| placed[wagon] = true);
        }
        Ok(placed)
    }

    /// The layout whose positions these are.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The words of each track, from its closed end to its open end.
    pub fn stacks(&self) -> &[Vec<Word>] {
        &self.stacks
    }

    pub(super) fn words(&self) -> impl Iterator<Item = Word> {
        self.stacks.iter().flatten().copied()
    }

    /// The wagons that the pattern names, each once. A repeated name counts for all that bear it.
    pub fn named(&self) -> impl Iterator<Item = Wagon> {
        let kinds = self.words().filter_map(Word::kind).unique();
        self.words().filter_map(Word::wagon).chain(kinds.flat_map(|kind| self.layout.alike(kind)))
    }

    /// The numbers of wagons that the words of one track can match.
    pub fn lengths(&self, layout: &Layout, track: usize) -> RangeInclusive<usize> {
        Word::lengths(&self.stacks[track], layout.room(track))
    }

    /// Whether the words of each track can match the number of wagons that `shape` gives it.
    pub(crate) fn allows(&self, shape: &[impl Copy + Into<usize>]) -> bool {
        let mut lengths = shape.iter().enumerate();
        lengths.all(|(track, &length)| self.lengths(&self.layout, track).contains(&length.into()))
    }

    /// The position that this is, if it has no wildcard and no repeated name.
    pub fn as_position(&self) -> Option<Position> {
        let wagons = |words: &Vec<Word>| words.iter().map(|word| word.wagon()).collect();
        let stacks = self.stacks.iter().map(wagons).collect::<Option<_>>()?;
        Some(Position::from_valid(&self.layout, stacks))
    }

    /// Whether `position` is in the set. One of another layout is not.
    pub fn matches(&self, position: &Position) -> bool {
        let mut tracks = self.stacks.iter().zip(position.stacks());
        self.layout.has_graph_of(position.layout())
            && tracks.all(|(words, wagons)| track_matches(&self.layout, words, wagons))
    }
}

impl From<&Position> for Pattern {
    fn from(position: &Position) -> Self {
        Self::of_words(position, Word::Wagon)
    }
}

impl Layout {
    /// The goal that is meant if none is given: the positions [like](Pattern::like) the
    /// [sorted](Self::sorted) one.
    pub fn default_goal(&self) -> Pattern {
        Pattern::like(&self.sorted())
    }

    /// How many wagons none of `patterns` names. Their order plays no part in a search.
    pub(crate) fn spare_wagons<'a>(
        &self,
        patterns: impl IntoIterator<Item = &'a Pattern>,
    ) -> usize {
        self.wagons() - patterns.into_iter().flat_map(Pattern::named).unique().count()
    }

    /// Refuses a pattern of another layout. The wagons' names matter only if it repeats one.
    pub fn check_patterns(&self, patterns: &[Pattern]) -> Result<()> {
        for pattern in patterns {
            if !self.has_graph_of(&pattern.layout) {
                bad_input!("a pattern belongs to the layout {}, not to {self}", pattern.layout);
            }
            if *self != pattern.layout && pattern.words().any(|word| word.kind().is_some()) {
                bad_input!("a pattern belongs to a layout whose wagons have other names");
            }
        }
        Ok(())
    }
}

impl Word {
    /// What the name of `wagon` means in a pattern.
    pub(crate) fn naming(layout: &Layout, wagon: Wagon) -> Self {
        if layout.names().is_some_and(|names| names.is_nameless(wagon)) {
            Self::Any
        } else if layout.alike(wagon).len() > 1 {
            Self::Alike(layout.kind(wagon))
        } else {
            Self::Wagon(wagon)
        }
    }

    /// The numbers of wagons that `words` can match, on a track with this `room`.
    pub(crate) fn lengths(words: &[Self], room: usize) -> RangeInclusive<usize> {
        let fewest = words.iter().filter(|&&word| word != Self::Run).count();
        fewest..=if fewest < words.len() { room } else { fewest }
    }

    /// The wagon, if this word is a [`Word::Wagon`].
    pub fn wagon(self) -> Option<Wagon> {
        match self {
            Self::Wagon(wagon) => Some(wagon),
            Self::Alike(_) | Self::Any | Self::Run => None,
        }
    }

    /// The first wagon of its name, if this word is a [`Word::Alike`].
    pub fn kind(self) -> Option<Wagon> {
        match self {
            Self::Alike(kind) => Some(kind),
            Self::Wagon(_) | Self::Any | Self::Run => None,
        }
    }

    /// Whether this is `?` or `*`.
    pub fn is_wildcard(self) -> bool {
        matches!(self, Self::Any | Self::Run)
    }

    /// The wagons that this word names, in order. A wildcard names none.
    pub fn wagons(self, layout: &Layout) -> impl Iterator<Item = Wagon> {
        let alike = self.kind().into_iter().flat_map(|kind| layout.alike(kind));
        self.wagon().into_iter().chain(alike)
    }

    /// Whether `wagon` may stand where this word does.
    pub fn accepts(self, layout: &Layout, wagon: Wagon) -> bool {
        match self {
            Self::Wagon(named) => named == wagon,
            Self::Alike(other) => layout.kind(other) == layout.kind(wagon),
            Self::Any | Self::Run => true,
        }
    }
}

/// The stretches between stars match from the left, each as early as it can; the first and the
/// last are tied to the ends of the track.
fn track_matches(layout: &Layout, words: &[Word], wagons: &[Wagon]) -> bool {
    let fits = |stretch: &[Word], wagons: &[Wagon]| {
        stretch.len() == wagons.len()
            && stretch.iter().zip(wagons).all(|(word, &wagon)| word.accepts(layout, wagon))
    };
    let mut stretches = words.split(|&word| word == Word::Run);
    let first = stretches.next().unwrap_or_default();
    let Some(last) = stretches.next_back() else { return fits(first, wagons) };
    let Some(between) = wagons.len().checked_sub(first.len() + last.len()) else { return false };
    let (head, rest) = wagons.split_at(first.len());
    let (mut middle, tail) = rest.split_at(between);
    if !fits(first, head) || !fits(last, tail) {
        return false;
    }
    for stretch in stretches {
        match middle.windows(stretch.len()).position(|run| fits(stretch, run)) {
            Some(found) => middle = &middle[found + stretch.len()..],
            None => return false,
        }
    }
    true
}
