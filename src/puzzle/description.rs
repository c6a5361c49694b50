//! A layout as people give it: by what differs from the classic one.

use itertools::Itertools;

use super::layout::{Layout, Puzzle};
use super::names::Wagon;
use super::sets::Set;
use crate::error::{Error, Result, bad_input, counted};
use crate::setting::Setting::{Colours, Headshunt, Names, Piles, Sidings, Wagons};

/// The parts of a layout. One that is left out keeps its classic value.
///
/// ```
/// use inglenook::puzzle::Description;
/// let longer = Description { headshunt: Some(4), ..Description::default() };
/// assert_eq!(longer.layout()?.to_string(), "-w 8 -H 4 -m 3,3,5");
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Description {
    /// How many wagons or cards there are. Names give this too.
    pub wagons: Option<usize>,
    /// How many wagons the headshunt holds.
    pub headshunt: Option<usize>,
    /// How many each siding holds.
    pub sidings: Option<Vec<usize>>,
    /// How many cards each pile holds, which makes it Cards in Piles.
    pub piles: Option<Vec<usize>>,
    /// A name for each wagon.
    pub names: Option<Vec<String>>,
    /// In place of names: among how many [colours](Layout::with_colours) the wagons are shared.
    pub colours: Option<usize>,
}

impl From<&Layout> for Description {
    fn from(layout: &Layout) -> Self {
        let tracks = Some(layout.sidings().to_vec());
        let (sidings, piles) =
            if layout.headshunt().is_some() { (tracks, None) } else { (None, tracks) };
        let names = (0..layout.wagons() as Wagon).map(|wagon| layout.name(wagon).to_string());
        Self {
            wagons: Some(layout.wagons()),
            headshunt: layout.headshunt(),
            sidings,
            piles,
            names: layout.has_names().then(|| names.collect()),
            ..Self::default()
        }
    }
}

impl Description {
    /// The layout.
    pub fn layout(&self) -> Result<Layout> {
        if let Some(colours) = self.colours {
            if self.names.is_some() {
                bad_input!("give {Names} or {Colours}, but not both");
            }
            return Self { colours: None, ..self.clone() }.layout()?.with_colours(colours);
        }
        let Some(wagons) = self.wagons.or(self.names.as_ref().map(Vec::len)) else {
            // Faults of the tracks come first, so that what is left is the default's.
            self.with_wagons(1)?;
            let classic = Layout::classic().wagons();
            return self.with_wagons(classic).map_err(|error| {
                Error::BadInput(format!("{error}; {classic} is the default, so give {Wagons}"))
            });
        };
        let layout = self.with_wagons(wagons)?;
        match &self.names {
            Some(names) => layout.with_names(names),
            None => Ok(layout),
        }
    }

    /// The layout. Unless the wagons are given, `start` may [name them](Layout::for_start).
    pub fn layout_for_start(&self, start: &str) -> Result<Layout> {
        if !self.leaves_wagons_to(start) {
            return self.layout();
        }
        let tracks = self.with_wagons(1)?;
        Layout::for_start(tracks.puzzle(), tracks.capacities(), start)
    }

    /// What to tell a user of the `layout` whose wagons a start has named, unless they are the classic.
    pub fn of_wagons_named(layout: &Layout) -> Option<String> {
        let wagons = layout.wagons();
        let noun = if layout.puzzle() == Puzzle::Cards { "card" } else { "wagon" };
        let read = format!("the start is read as {}", counted(wagons, noun));
        if layout.has_names() {
            let names = (0..wagons as Wagon).map(|wagon| layout.name(wagon)).format(", ");
            return Some(format!("{read}, in this order: {names}"));
        }
        (wagons != Layout::classic().wagons()).then(|| format!("{read}, numbered 1 to {wagons}"))
    }

    /// Whether it is for `start` to say which wagons there are.
    pub fn leaves_wagons_to(&self, start: &str) -> bool {
        self.wagons.is_none()
            && self.names.is_none()
            && self.colours.is_none()
            && !matches!(Set::named(start), Ok(Some(_)))
    }

    /// These tracks, with `wagons` wagons that have no names.
    pub fn with_wagons(&self, wagons: usize) -> Result<Layout> {
        let classic = Layout::classic();
        let Some(piles) = &self.piles else {
            let headshunt = self.headshunt.unwrap_or(classic.capacities()[0]);
            let sidings = self.sidings.as_deref().unwrap_or(classic.sidings());
            return Layout::inglenook(wagons, headshunt, sidings);
        };
        self.check_one_puzzle()?;
        Layout::new(Puzzle::Cards, wagons, piles.clone())
    }

    pub(crate) fn check_one_puzzle(&self) -> Result<()> {
        if self.piles.is_some() && (self.headshunt.is_some() || self.sidings.is_some()) {
            bad_input!("a layout has {Piles}, or {Headshunt} and {Sidings}, but not both");
        }
        Ok(())
    }
}
