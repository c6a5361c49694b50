//! Closing classes without a search, where a [`Trial`] of their suspects is the cheaper way.

use itertools::Itertools;

use super::bounds::Bounds;
use super::classes::Vertex;
use super::trial::Trial;
use crate::error::Result;

/// A search visits about this many positions in the time that it takes to try one suspect.
const POSITIONS_PER_SUSPECT: u64 = 600;

/// For each class that has one, a list of all the vertices that may be too far from its standard one.
pub struct Suspects(Vec<Option<Vec<Vertex>>>);

impl Suspects {
    pub fn new(classes: usize) -> Self {
        Self(vec![None; classes])
    }

    /// Closes what the trial can close with little work, in a component of this `volume`.
    pub fn acquit(&mut self, trial: &Trial, volume: u64, bounds: &mut Bounds) -> Result<()> {
        let (Trial { classes, best, .. }, search) = (trial, volume / POSITIONS_PER_SUSPECT);
        // First the bargains, which together cost a tenth of a search. The other classes are tried
        // only if that may close them all for less than the search that is otherwise due.
        for (mut budget, all_or_none) in [(search / 10, false), (search, true)] {
            let open = (0..classes.len()).filter(|&class| bounds.open_partners(class, *best) > 0);
            let costs = open
                .map(|class| (self.cost(trial, class, bounds).unwrap_or(search / 2), class))
                .sorted()
                .collect_vec();
            if all_or_none && costs.iter().map(|&(cost, _)| cost).sum::<u64>() > budget {
                break;
            }
            for (_, class) in costs {
                if let Some(left) =
                    self.cost(trial, class, bounds).and_then(|cost| budget.checked_sub(cost))
                {
                    budget = left;
                    self.try_class(trial, class, bounds)?;
                }
            }
        }
        Ok(())
    }

    /// About how many suspects must be rounded up for an open class, if it has an alibi.
    fn cost(&self, trial: &Trial, class: usize, bounds: &Bounds) -> Option<u64> {
        let open = bounds.open_partners(class, trial.best) as u64;
        let suspects = trial.fewest_suspects(class).filter(|_| open > 0)?;
        Some(if self.0[class].is_some() { 0 } else { suspects * open / trial.classes.len() as u64 })
    }

    fn try_class(&mut self, trial: &Trial, class: usize, bounds: &mut Bounds) -> Result<()> {
        let Trial { classes, best, control, .. } = *trial;
        let is_open = |shape| bounds.is_open(class, classes.of(shape), best);
        self.0[class] = match self.0[class].take() {
            Some(list) => Some(trial.hear(
                class,
                list.into_iter().filter(|vertex| is_open(vertex.0)).collect(),
                0,
            )?),
            None => trial.round_up(class, is_open)?,
        };
        if let Some(list) = &self.0[class] {
            let mut suspected = vec![false; classes.len()];
            let shapes = control.cluster().gather(list.iter().map(|vertex| vertex.0).collect())?;
            shapes.into_iter().for_each(|shape| suspected[classes.of(shape)] = true);
            (0..classes.len())
                .filter(|&other| !suspected[other])
                .for_each(|other| bounds.lower(class, other, best));
        }
        Ok(())
    }
}
