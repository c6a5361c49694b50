//! Where every wagon stands (Definitions 1 and 4 of the paper).

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use super::layout::Layout;
use super::names::Wagon;
use crate::error::{Result, bad_input};

/// A valid position of the layout that made it: every wagon once, and no track over its capacity.
///
/// It knows that layout, and calls that are given another refuse it. It displays in the spaced form.
#[derive(Clone, Debug)]
pub struct Position {
    layout: Layout,
    pub(super) stacks: Vec<Vec<Wagon>>,
}

impl Position {
    /// Checks that `stacks`, each from its closed end to its open end, are a position of `layout`.
    pub fn new(layout: &Layout, stacks: Vec<Vec<Wagon>>) -> Result<Self> {
        layout.check_track_count(stacks.len())?;
        let placed = layout.placed(stacks.iter().flatten().copied())?;
        layout.check_lengths(stacks.iter().map(|stack| stack.len()..=stack.len()), &placed)?;
        Ok(Self::from_valid(layout, stacks))
    }

    /// For stacks that are a position by construction.
    pub(crate) fn from_valid(layout: &Layout, stacks: Vec<Vec<Wagon>>) -> Self {
        Self { layout: layout.clone(), stacks }
    }

    /// For changes that, taken together, leave a position.
    pub(crate) fn stack_mut(&mut self, track: usize) -> &mut Vec<Wagon> {
        &mut self.stacks[track]
    }

    /// The layout that this is a position of.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The wagons on each track, from its closed end to its open end.
    pub fn stacks(&self) -> &[Vec<Wagon>] {
        &self.stacks
    }

    /// The stacks, with each wagon's [kind](Layout::kind) in its place. Two positions have the same
    /// just if they are written alike.
    pub fn kinds(&self) -> Vec<Vec<Wagon>> {
        let kinds = |stack: &Vec<Wagon>| stack.iter().map(|&it| self.layout.kind(it)).collect();
        self.stacks.iter().map(kinds).collect()
    }

    /// The number of wagons on each track.
    pub fn shape(&self) -> Vec<usize> {
        self.stacks.iter().map(Vec::len).collect()
    }
}

impl Layout {
    /// The wagons in writing order, with the tracks filled from the right.
    pub fn sorted(&self) -> Position {
        self.filled((0..self.tracks()).rev())
    }

    /// Fills the tracks in this order, each with the last of the wagons that are left.
    pub(super) fn filled(&self, tracks: impl IntoIterator<Item = usize>) -> Position {
        let mut stacks = vec![Vec::new(); self.tracks()];
        let mut end = self.wagons();
        for track in tracks {
            let start = end.saturating_sub(self.room(track));
            stacks[track].extend(start as Wagon..end as Wagon);
            self.turn_for_writing(track, &mut stacks[track]);
            end = start;
        }
        Position::from_valid(self, stacks)
    }

    /// Refuses a position of another layout. The wagons' names make no difference.
    pub fn check_position(&self, position: &Position) -> Result<()> {
        if !self.has_graph_of(&position.layout) {
            bad_input!("the position belongs to the layout {}, not to {self}", position.layout);
        }
        Ok(())
    }

    pub(super) fn check_track_count(&self, found: usize) -> Result<()> {
        if found != self.tracks() {
            let tracks = self.tracks();
            bad_input!("the layout has {tracks} tracks, separated by |, but this has {found}");
        }
        Ok(())
    }

    /// Which of the layout's wagons are among `wagons`. None may come twice.
    pub(super) fn placed(&self, wagons: impl Iterator<Item = Wagon>) -> Result<Vec<bool>> {
        let mut placed = vec![false; self.wagons()];
        for wagon in wagons {
            match placed.get_mut(usize::from(wagon)) {
                None => bad_input!("there is no wagon {}", usize::from(wagon) + 1),
                Some(true) => bad_input!("wagon {} appears twice", self.name(wagon)),
                Some(seen) => *seen = true,
            }
        }
        Ok(placed)
    }

    /// Checks that tracks with lengths in these ranges can hold just the layout's wagons.
    pub(super) fn check_lengths(
        &self,
        lengths: impl Iterator<Item = RangeInclusive<usize>>,
        placed: &[bool],
    ) -> Result<()> {
        let wagons = self.wagons();
        let (mut fewest, mut most) = (0, 0);
        for (track, (lengths, &capacity)) in lengths.zip(self.capacities()).enumerate() {
            if *lengths.start() > capacity {
                let name = self.track_name(track);
                bad_input!("{name} holds {capacity}, but is given {} wagons", lengths.start());
            }
            fewest += lengths.start();
            most += lengths.end();
        }
        if fewest > wagons {
            bad_input!("this places {fewest} wagons, but the layout has {wagons}");
        }
        if most < wagons {
            let missing = placed.iter().position(|&seen| !seen).unwrap_or(0);
            let name = self.name(missing as Wagon);
            bad_input!(
                "this has room for {most} of the {wagons} wagons, so some, such as {name}, have no place"
            );
        }
        Ok(())
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.stacks == other.stacks && self.layout.has_graph_of(&other.layout)
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.stacks.hash(state);
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        self.stacks.cmp(&other.stacks).then_with(|| self.layout.graph().cmp(&other.layout.graph()))
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
