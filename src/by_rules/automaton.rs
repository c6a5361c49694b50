//! Reads a key place by place, and counts the ways to make it a position that matches a pattern.
//!
//! A key gives each place a *class*, which is a kind of its packing. The patterns may tell more
//! wagons apart than that, and so split the classes into finer kinds. After each place, the ways to
//! fill the places so far are grouped by all that matters to the rest: how far each pattern has
//! come, and how many are used of each kind that is still to be named. Every way is in just one
//! group, so a position that matches several patterns, or one in several ways, counts once.

use itertools::Itertools;
use num_bigint::BigUint;

use super::kinds::{Kind, Kinds};
use crate::answers::HARDEST;
use crate::puzzle::{Layout, Pattern, Wagon, Word};

/// A union of patterns, laid end to end as one list of steps.
pub struct Automaton<'a> {
    layout: &'a Layout,
    kinds: Kinds,
    kinds_of_class: Vec<Vec<Kind>>,
    steps: Vec<Symbol>,
    /// For each kind, the steps whose words name a wagon of it, ascending.
    named_at: Vec<Vec<usize>>,
    /// Those of them that no other kind matches.
    needed_at: Vec<Vec<usize>>,
}

/// A word of a pattern or the end of one of its tracks, with what the pattern asks from there on.
struct Symbol {
    word: Option<Word>,
    /// The first step of the next pattern.
    pattern_end: usize,
    fewest_on_track: usize,
    has_star_on_track: bool,
    fewest_on_later_tracks: usize,
    most_on_later_tracks: usize,
}

/// The first places of a key, and the ways to fill them. There is at least one.
pub struct Prefix {
    pub depth: Depth,
    groups: Vec<(State, Ways)>,
}

/// How far a prefix goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth {
    pub track: usize,
    /// How many more wagons this track can get.
    free: usize,
    /// How many wagons have no place yet.
    pub unplaced: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct State {
    /// Each step that a pattern may have come to, ascending.
    cursors: Vec<usize>,
    /// The kinds of the wagons that are placed, ascending, but only those that are still named.
    used: Vec<Kind>,
}

#[derive(Clone, Default)]
struct Ways {
    count: BigUint,
    /// A few of them: each has the wagons that are placed, in turn, and then the others.
    examples: Vec<Vec<Wagon>>,
}

impl<'a> Automaton<'a> {
    pub fn new(layout: &'a Layout, patterns: &[Pattern], classes: &Kinds) -> Self {
        let kinds = classes.split_by(layout, patterns);
        let mut kinds_of_class = vec![Vec::new(); classes.len()];
        for kind in 0..kinds.len() as Kind {
            kinds_of_class[usize::from(classes.of(kinds.wagons(kind)[0]))].push(kind);
        }
        let mut steps = Vec::with_capacity(patterns.iter().map(count_steps).sum());
        for pattern in patterns {
            append_steps(layout, pattern, &mut steps);
        }
        let mut named_at = vec![Vec::new(); kinds.len()];
        let mut needed_at = named_at.clone();
        for (number, step) in steps.iter().enumerate() {
            let wagons = step.word.into_iter().flat_map(|word| word.wagons(layout));
            let mut named: Vec<_> = wagons.map(|wagon| usize::from(kinds.of(wagon))).collect();
            named.sort_unstable();
            named.dedup();
            for &kind in &named {
                named_at[kind].push(number);
            }
            if let [only] = named[..] {
                needed_at[only].push(number);
            }
        }
        Self { layout, kinds, kinds_of_class, steps, named_at, needed_at }
    }

    /// The most memory that `patterns` take, with a automaton of them and its prefixes.
    pub fn bytes(patterns: &[Pattern]) -> usize {
        // A step is in two lists of numbers, which grow by doubling, and may have a cursor.
        let a_step = size_of::<Symbol>() + 5 * size_of::<usize>();
        patterns
            .iter()
            .map(|pattern| (count_steps(pattern) + pattern.stacks().len()) * a_step)
            .sum()
    }

    /// No places yet. There is no such prefix if there are no patterns.
    pub fn start(&self, with_examples: bool) -> Option<Prefix> {
        let is_first = |&step: &usize| step == 0 || self.steps[step - 1].pattern_end == step;
        let cursors = (0..self.steps.len()).filter(is_first).collect();
        let wagons = self.layout.wagons();
        let depth = Depth { track: 0, free: self.layout.room(0), unplaced: wagons };
        let examples = with_examples.then(|| (0..wagons as Wagon).collect()).into_iter().collect();
        let state = self.state(cursors, Vec::new(), depth)?;
        Prefix::new(depth, vec![(state, Ways { count: 1_u8.into(), examples })])
    }

    /// Ends the track.
    pub fn after_gap(&self, prefix: &Prefix) -> Option<Prefix> {
        let track = prefix.depth.track + 1;
        if track == self.layout.tracks() {
            return None;
        }
        let unplaced = prefix.depth.unplaced;
        let depth = Depth { track, free: self.layout.room(track).min(unplaced), unplaced };
        let mut groups = Vec::new();
        for (state, ways) in &prefix.groups {
            let steps = state.cursors.iter().map(|&cursor| self.past_stars(cursor));
            let ends = steps.filter(|&step| self.steps[step].word.is_none());
            let next = self.state(ends.map(|end| end + 1).collect(), state.used.clone(), depth);
            groups.extend(next.map(|next| (next, ways.clone())));
        }
        Prefix::new(depth, groups)
    }

    /// Adds a wagon of a `class`, of which `left` are still unplaced.
    pub fn after_wagon(&self, prefix: &Prefix, class: Kind, left: usize) -> Option<Prefix> {
        let Depth { track, free, unplaced } = prefix.depth;
        let depth = Depth { track, free: free.checked_sub(1)?, unplaced: unplaced - 1 };
        let place = self.layout.wagons() - unplaced;
        let kinds = &self.kinds_of_class[usize::from(class)];
        let mut groups = Vec::new();
        for (state, ways) in &prefix.groups {
            let is_named = |kind: Kind| self.is_named(&state.cursors, kind);
            let mut unnamed = left;
            for &kind in kinds.iter().filter(|&&kind| is_named(kind)) {
                let choices = self.left(&state.used, kind);
                unnamed -= choices;
                if choices > 0
                    && let Some(next) = self.advance(state, Some(kind), depth)
                {
                    let is_choice = |wagon| self.kinds.of(wagon) == kind;
                    groups.push((next, ways.times(self.layout, choices, place, is_choice)));
                }
            }
            if unnamed > 0
                && let Some(next) = self.advance(state, None, depth)
            {
                let is_choice = |wagon| {
                    let kind = self.kinds.of(wagon);
                    kinds.binary_search(&kind).is_ok() && !is_named(kind)
                };
                groups.push((next, ways.times(self.layout, unnamed, place, is_choice)));
            }
        }
        Prefix::new(depth, groups)
    }

    /// The state after a wagon of a kind that is still named, or of any other.
    fn advance(&self, state: &State, kind: Option<Kind>, depth: Depth) -> Option<State> {
        let left = kind.map_or(0, |kind| self.left(&state.used, kind) - 1);
        let is_supplied = |cursor: usize| {
            kind.is_none_or(|kind| self.ahead(&self.needed_at[usize::from(kind)], cursor) <= left)
        };
        let mut cursors = Vec::new();
        for &cursor in &state.cursors {
            let step = self.past_stars(cursor);
            if step > cursor && is_supplied(cursor) {
                cursors.push(cursor);
            }
            let matches = match (self.steps[step].word, kind) {
                (Some(Word::Any), _) => true,
                (_, Some(kind)) => self.named_at[usize::from(kind)].binary_search(&step).is_ok(),
                (_, None) => false,
            };
            if matches && is_supplied(step + 1) {
                cursors.push(step + 1);
            }
        }
        if cursors.is_empty() {
            return None;
        }
        let mut used = state.used.clone();
        used.extend(kind.filter(|&kind| self.is_named(&cursors, kind)));
        self.state(cursors, used, depth)
    }

    /// Drops the cursors for whose words the wagons or the room cannot come out right. So once
    /// every wagon is placed, a cursor that is left has matched its pattern.
    fn state(&self, mut cursors: Vec<usize>, mut used: Vec<Kind>, depth: Depth) -> Option<State> {
        cursors.retain(|&cursor| {
            let step = &self.steps[cursor];
            let most_here = if step.has_star_on_track { depth.free } else { step.fewest_on_track };
            let fewest = step.fewest_on_track + step.fewest_on_later_tracks;
            let most = most_here + step.most_on_later_tracks;
            step.fewest_on_track <= depth.free && (fewest..=most).contains(&depth.unplaced)
        });
        cursors.sort_unstable();
        cursors.dedup();
        used.retain(|&kind| self.is_named(&cursors, kind));
        used.sort_unstable();
        (!cursors.is_empty()).then_some(State { cursors, used })
    }

    fn past_stars(&self, mut cursor: usize) -> usize {
        while self.steps[cursor].word == Some(Word::Run) {
            cursor += 1;
        }
        cursor
    }

    /// How many of `steps` lie between a cursor and the end of its pattern.
    fn ahead(&self, steps: &[usize], cursor: usize) -> usize {
        let end = self.steps[cursor].pattern_end;
        steps.partition_point(|&step| step < end) - steps.partition_point(|&step| step < cursor)
    }

    fn is_named(&self, cursors: &[usize], kind: Kind) -> bool {
        cursors.iter().any(|&cursor| self.ahead(&self.named_at[usize::from(kind)], cursor) > 0)
    }

    /// How many are unplaced of a kind that is still named.
    fn left(&self, used: &[Kind], kind: Kind) -> usize {
        self.kinds.wagons(kind).len() - used.iter().filter(|&&placed| placed == kind).count()
    }
}

fn count_steps(pattern: &Pattern) -> usize {
    pattern.stacks().iter().map(|words| words.len() + 1).sum()
}

fn append_steps(layout: &Layout, pattern: &Pattern, steps: &mut Vec<Symbol>) {
    let first = steps.len();
    let pattern_end = first + count_steps(pattern);
    let mut fewest_on_later_tracks = 0;
    let mut most_on_later_tracks = 0;
    for (track, words) in pattern.stacks().iter().enumerate().rev() {
        let mut fewest_on_track = 0;
        let mut has_star_on_track = false;
        for word in words.iter().copied().map(Some).chain([None]).rev() {
            match word {
                Some(Word::Run) => has_star_on_track = true,
                Some(_) => fewest_on_track += 1,
                None => {}
            }
            steps.push(Symbol {
                word,
                pattern_end,
                fewest_on_track,
                has_star_on_track,
                fewest_on_later_tracks,
                most_on_later_tracks,
            });
        }
        fewest_on_later_tracks += fewest_on_track;
        most_on_later_tracks +=
            if has_star_on_track { layout.room(track) } else { fewest_on_track };
    }
    steps[first..].reverse();
}

impl Prefix {
    /// Joins the groups that have the same state.
    fn new(depth: Depth, mut groups: Vec<(State, Ways)>) -> Option<Self> {
        groups.sort_by(|a, b| a.0.cmp(&b.0));
        groups.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            if is_same {
                kept.1.count += &later.1.count;
                kept.1.examples.append(&mut later.1.examples);
                kept.1.examples.truncate(HARDEST);
            }
            is_same
        });
        (!groups.is_empty()).then_some(Self { depth, groups })
    }

    /// The ways of two prefixes that have the same depth.
    pub fn join(mut self, mut other: Self) -> Self {
        self.groups.append(&mut other.groups);
        Self::new(self.depth, self.groups).expect("a prefix has a group")
    }

    /// How many ways there are.
    pub fn count(&self) -> BigUint {
        self.groups.iter().map(|(_, ways)| &ways.count).sum()
    }

    /// All of the ways, or [`HARDEST`] at least: the wagons of the places in turn.
    pub fn examples(&self) -> impl Iterator<Item = &[Wagon]> {
        self.groups.iter().flat_map(|(_, ways)| &ways.examples).map(Vec::as_slice)
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let bytes = |(state, ways): &(State, Ways)| {
            let lists = size_of_val(&state.cursors[..]) + size_of_val(&state.used[..]);
            3 * size_of::<(State, Ways)>() + lists + ways.count.bits() as usize / 8
        };
        self.groups.iter().map(bytes).sum()
    }
}

impl Ways {
    /// Each way, with one of its `choices` of a wagon for its next `place`. The examples take
    /// only one wagon of each name, so that no two are written alike.
    fn times(
        &self,
        layout: &Layout,
        choices: usize,
        place: usize,
        is_choice: impl Fn(Wagon) -> bool,
    ) -> Self {
        let mut examples = Vec::new();
        for example in &self.examples {
            let chosen = (place..example.len()).filter(|&other| is_choice(example[other]));
            let chosen = chosen.unique_by(|&other| layout.kind(example[other]));
            for other in chosen.take(HARDEST - examples.len()) {
                let mut longer = example.clone();
                longer[place..=other].rotate_right(1);
                examples.push(longer);
            }
        }
        Self { count: &self.count * choices, examples }
    }
}
