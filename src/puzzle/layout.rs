//! Which puzzle is played, with how many wagons, on which tracks.

use std::{fmt, sync::Arc};

use itertools::{Either, Itertools};

use super::names::{Names, Wagon, letters};
use crate::error::{Result, bad_input, too_large};
use crate::setting::Setting::{self, Headshunt, Piles, Sidings, Wagons};

/// The most wagons that a layout may have.
pub const MAX_WAGONS: usize = 10_000;
/// The most tracks, the headshunt included.
pub const MAX_TRACKS: usize = 10_000;
/// The greatest capacity of a track.
pub const MAX_CAPACITY: usize = 1_000_000_000;

/// The two puzzles of Blackburn's paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Puzzle {
    /// Any number of wagons move at once, between the headshunt and a siding.
    Inglenook,
    /// One card moves at a time, between any two piles.
    Cards,
}

/// A valid puzzle. Track 0 is the headshunt or pile 0, and tracks 1 to s are the rest.
///
/// It displays as the flags that give it:
///
/// ```
/// use inglenook::puzzle::Layout;
/// assert_eq!(Layout::inglenook(8, 3, &[3, 3, 5])?.to_string(), "-w 8 -H 3 -m 3,3,5");
/// assert!(Layout::cards(4, &[2, 1]).is_err());
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layout(Arc<Parts>);

/// Every position holds its layout, so a copy must be small and quick.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Parts {
    puzzle: Puzzle,
    wagons: usize,
    capacities: Vec<usize>,
    names: Option<Arc<Names>>,
}

impl Layout {
    /// Eight wagons, a headshunt of 3, and sidings of 3, 3 and 5.
    pub fn classic() -> Self {
        Self::inglenook(8, 3, &[3, 3, 5]).expect("the classic puzzle is valid")
    }

    /// An inglenook. The wagons must leave at least one space free.
    pub fn inglenook(wagons: usize, headshunt: usize, sidings: &[usize]) -> Result<Self> {
        Self::new(Puzzle::Inglenook, wagons, [&[headshunt], sidings].concat())
    }

    /// Cards in Piles. The cards must fit, in two piles or more.
    pub fn cards(cards: usize, piles: &[usize]) -> Result<Self> {
        Self::new(Puzzle::Cards, cards, piles.to_vec())
    }

    /// Either puzzle, from the capacities of all its tracks.
    pub fn new(puzzle: Puzzle, wagons: usize, capacities: Vec<usize>) -> Result<Self> {
        let setting = |track| match puzzle {
            Puzzle::Cards => Piles,
            Puzzle::Inglenook if track == 0 => Headshunt,
            Puzzle::Inglenook => Sidings,
        };
        if wagons == 0 {
            bad_input!("{Wagons}: a puzzle needs at least one wagon");
        }
        if wagons > MAX_WAGONS {
            too_large!("{Wagons}: {wagons} wagons are more than the limit of {MAX_WAGONS}");
        }
        match (capacities.len(), puzzle) {
            (..2, Puzzle::Inglenook) => bad_input!("{Sidings}: an inglenook needs a siding"),
            (..2, Puzzle::Cards) => bad_input!("{Piles}: Cards in Piles needs two piles or more"),
            (tracks, _) if tracks > MAX_TRACKS => {
                too_large!(
                    "{}: {tracks} tracks are more than the limit of {MAX_TRACKS}",
                    setting(1)
                )
            }
            _ => {}
        }
        for (track, &capacity) in capacities.iter().enumerate() {
            if capacity == 0 {
                bad_input!("{}: a capacity must be 1 or more, not 0", setting(track));
            }
            if capacity > MAX_CAPACITY {
                too_large!(
                    "{}: a capacity of {capacity} is more than the limit of {MAX_CAPACITY}",
                    setting(track)
                );
            }
        }
        let room: usize = capacities.iter().sum();
        match puzzle {
            Puzzle::Inglenook if wagons >= room => bad_input!(
                "{Wagons}: the tracks have {room} spaces and one must stay free, so {wagons} wagons are too many"
            ),
            Puzzle::Cards if wagons > room => {
                bad_input!("{Wagons}: the piles have {room} spaces, so {wagons} cards are too many")
            }
            _ => Ok(Self(Arc::new(Parts { puzzle, wagons, capacities, names: None }))),
        }
    }

    /// Calls the wagons by these names, one for each, in place of 1, 2, 3. Wagons with one name
    /// are alike: in a pattern, the name matches any of them. A wagon called `?` has no name.
    pub fn with_names(self, names: &[impl AsRef<str>]) -> Result<Self> {
        if names.len() != self.0.wagons {
            bad_input!(
                "{}: there are {} names for {} wagons",
                Setting::Names,
                names.len(),
                self.0.wagons
            );
        }
        let names = Names::new(names).map_err(|error| error.within(Setting::Names))?;
        Ok(self.named(names))
    }

    /// Shares the wagons among the names `a`, `b` and so on, in runs and as evenly as can be. With
    /// as many `colours` as wagons, or more, all wagons differ. After `z` come `aa` and `ab`.
    ///
    /// ```
    /// let layout = inglenook::puzzle::Layout::cards(5, &[5, 5, 5])?.with_colours(2)?;
    /// assert_eq!(layout.show(&layout.sorted()), "| | a a a b b");
    /// # Ok::<(), inglenook::Error>(())
    /// ```
    pub fn with_colours(self, colours: usize) -> Result<Self> {
        if colours == 0 {
            bad_input!("{}: there must be 1 colour or more, not 0", Setting::Colours);
        }
        let (each, longer) = (self.wagons() / colours, self.wagons() % colours);
        let runs = (0..colours.min(self.wagons()))
            .flat_map(|colour| vec![letters(colour); each + usize::from(colour < longer)]);
        self.with_names(&runs.collect_vec())
    }

    pub(super) fn named(self, names: Names) -> Self {
        Self(Arc::new(Parts { names: Some(Arc::new(names)), ..Arc::unwrap_or_clone(self.0) }))
    }

    pub(super) fn names(&self) -> Option<&Names> {
        self.0.names.as_deref()
    }

    /// Whether the wagons have names, and not just numbers.
    pub fn has_names(&self) -> bool {
        self.names().is_some()
    }

    /// What a wagon is called: its given name, or its number from 1.
    pub fn name(&self, wagon: Wagon) -> impl fmt::Display {
        match self.names() {
            Some(names) => Either::Left(names.of(wagon)),
            None => Either::Right(usize::from(wagon) + 1),
        }
    }

    /// The first wagon that has the same name as this one.
    pub fn kind(&self, wagon: Wagon) -> Wagon {
        self.names().map_or(wagon, |names| names.kind(wagon))
    }

    /// All the wagons that have the same name as this one, itself included, in order.
    pub fn alike(&self, wagon: Wagon) -> impl ExactSizeIterator<Item = Wagon> + Clone {
        match self.names() {
            Some(names) => Either::Left(names.alike(wagon).iter().copied()),
            None => Either::Right(std::iter::once(wagon)),
        }
    }

    /// Whether some two wagons have one name.
    pub fn has_alike(&self) -> bool {
        self.has_names() && self.colours().len() < self.wagons()
    }

    /// The wagons of each name, in order.
    pub fn colours(&self) -> Vec<Vec<Wagon>> {
        let firsts = (0..self.wagons() as Wagon).filter(|&wagon| self.kind(wagon) == wagon);
        firsts.map(|first| self.alike(first).collect()).collect()
    }

    /// How many wagons have each name.
    pub fn colour_sizes(&self) -> Vec<usize> {
        self.colours().iter().map(Vec::len).collect()
    }

    /// What decides the positions and the moves: all but the names.
    pub(super) fn graph(&self) -> (Puzzle, usize, &[usize]) {
        (self.puzzle(), self.wagons(), self.capacities())
    }

    pub(super) fn has_graph_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.graph() == other.graph()
    }

    /// Which puzzle this is.
    pub fn puzzle(&self) -> Puzzle {
        self.0.puzzle
    }

    /// The paper's w.
    pub fn wagons(&self) -> usize {
        self.0.wagons
    }

    /// The number of tracks: the paper's s + 1.
    pub fn tracks(&self) -> usize {
        self.0.capacities.len()
    }

    /// The capacity of every track, the headshunt first.
    pub fn capacities(&self) -> &[usize] {
        &self.0.capacities
    }

    /// How many wagons a track can ever hold: its capacity, or w if that is less.
    pub fn room(&self, track: usize) -> usize {
        self.0.capacities[track].min(self.0.wagons)
    }

    /// The paper's h. Cards have none.
    pub fn headshunt(&self) -> Option<usize> {
        (self.0.puzzle == Puzzle::Inglenook).then(|| self.0.capacities[0])
    }

    /// The capacities of the sidings, or of all the piles: the tracks that the rules treat alike.
    pub fn sidings(&self) -> &[usize] {
        &self.0.capacities[usize::from(self.0.puzzle == Puzzle::Inglenook)..]
    }

    /// Turns a stack into the order in which its track is written, or back again.
    pub fn turn_for_writing<T>(&self, track: usize, stack: &mut [T]) {
        if self.written_from_open_end(track) {
            stack.reverse();
        }
    }

    /// Sidings are written from the points, but the headshunt and piles from their closed ends.
    pub fn written_from_open_end(&self, track: usize) -> bool {
        self.puzzle() == Puzzle::Inglenook && track > 0
    }

    /// "the headshunt", "siding 2" or "pile 0".
    pub fn track_name(&self, track: usize) -> String {
        match self.0.puzzle {
            Puzzle::Inglenook if track == 0 => "the headshunt".into(),
            Puzzle::Inglenook => format!("siding {track}"),
            Puzzle::Cards => format!("pile {track}"),
        }
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Inglenook => "inglenook",
            Self::Cards => "cards",
        })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let wagons = self.wagons();
        let list = self.sidings().iter().format(",");
        match self.headshunt() {
            Some(headshunt) => write!(out, "-w {wagons} -H {headshunt} -m {list}"),
            None => write!(out, "-w {wagons} --piles {list}"),
        }
    }
}
