//! Whether a goal fits a shape in which each wagon must stand on a place of its own colour.
//!
//! Wagons of one colour can be put in any order. So a word that names one wagon needs only a place
//! of that wagon's colour. A repeated name may take any colour, but no more often than there are
//! wagons of that name and colour. Wildcards take the wagons that are left over.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::control::Control;
use crate::error::{Result, too_large};
use crate::puzzle::{Pattern, Wagon, Word};

/// The most ways of sharing out alike wagons that are followed at one time.
const MAX_WAYS: usize = 100_000;

/// An orbit of the loop group, called by its least wagon.
pub type Colour = Wagon;

/// How many wagons are left of each name and colour that could run out.
type Stock = Vec<u16>;

/// A goal, with the colours that its wagons have.
pub struct ColouredGoal<'a> {
    goal: &'a Pattern,
    colour: &'a [Colour],
    /// For each repeated name and each colour that it has: its index in a [`Stock`], if it is scarce.
    supplies: BTreeMap<(Wagon, Colour), Option<usize>>,
    stock: Stock,
}

impl<'a> ColouredGoal<'a> {
    /// `colour` has an entry for each wagon.
    pub fn new(goal: &'a Pattern, colour: &'a [Colour]) -> Self {
        let places = colour.iter().copied().counts();
        let mut supplies = BTreeMap::new();
        let mut stock = Vec::new();
        let words = goal.stacks().iter().flatten();
        for (kind, times) in words.filter_map(|word| word.kind()).counts() {
            let alike = goal.layout().alike(kind);
            for (colour, wagons) in alike.map(|wagon| colour[usize::from(wagon)]).counts() {
                let is_scarce = wagons < times.min(places[&colour]);
                supplies.insert((kind, colour), is_scarce.then_some(stock.len()));
                stock.extend(is_scarce.then_some(wagons as u16));
            }
        }
        Self { goal, colour, supplies, stock }
    }

    /// Whether the goal matches some position whose places have the colours in `tracks`.
    pub fn fits(&self, tracks: &[Vec<Colour>], control: &Control) -> Result<bool> {
        let tracks = || self.goal.stacks().iter().zip(tracks);
        if !tracks()
            .all(|(words, places)| Word::lengths(words, places.len()).contains(&places.len()))
        {
            return Ok(false);
        }
        // Each stock that may be left, with the lowest place on this track at which to go on.
        let mut ways = BTreeMap::from([(self.stock.clone(), 0)]);
        for (words, places) in tracks() {
            ways.values_mut().for_each(|height| *height = 0);
            let stretches = words.split(|&word| word == Word::Run).collect_vec();
            for (index, stretch) in stretches.iter().enumerate() {
                let top = places.len() - stretch.len();
                let lowest = if index + 1 == stretches.len() { top } else { 0 };
                let highest = if index == 0 { 0 } else { top };
                let mut next = BTreeMap::new();
                for (stock, height) in ways {
                    control.check()?;
                    for start in height.max(lowest)..=highest {
                        let Some(left) = self.lay(stretch, &places[start..], &stock) else {
                            continue;
                        };
                        // If that used nothing scarce, no higher place can be better.
                        let is_best = left == stock;
                        let end = next.entry(left).or_insert(usize::MAX);
                        *end = (start + stretch.len()).min(*end);
                        if is_best {
                            break;
                        }
                    }
                    if next.len() > MAX_WAYS {
                        too_large!(
                            "the goal's repeated names can be placed in more than {MAX_WAYS} ways; give it fewer stars"
                        );
                    }
                }
                if next.is_empty() {
                    return Ok(false);
                }
                ways = next;
            }
        }
        Ok(true)
    }

    /// What is left of `stock` once `stretch` lies on the first of `places`, if it can.
    fn lay(&self, stretch: &[Word], places: &[Colour], stock: &Stock) -> Option<Stock> {
        let mut stock = stock.clone();
        for (&word, &place) in stretch.iter().zip(places) {
            match word {
                Word::Wagon(wagon) if self.colour[usize::from(wagon)] != place => return None,
                Word::Alike(kind) => {
                    if let Some(scarce) = *self.supplies.get(&(kind, place))? {
                        stock[scarce] = stock[scarce].checked_sub(1)?;
                    }
                }
                Word::Wagon(_) | Word::Any | Word::Run => {}
            }
        }
        Some(stock)
    }
}
