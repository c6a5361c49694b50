//! Closing a class without a search, by ruling out its far positions one at a time.
//!
//! Let v be the standard vertex of a class, and L the longest distance found. If a symmetry g
//! takes v to an anchor, j moves from a search's source, and takes y into that search's ball of
//! radius L − j, then d(v, y) = d(gv, gy) ≤ j + (L − j) = L. So one anchor leaves few *suspects*
//! y that may be more than L from v, and the other anchors, of either end's class, acquit most.

use itertools::Itertools;
use rayon::prelude::*;

use super::bounds::Bounds;
use super::classes::{Classes, Symmetry, Vertex};
use super::survey::{Kept, Survey};
use crate::control::Control;
use crate::error::Result;
use crate::search::engine::Address;

/// A search visits about this many positions in the time that it takes to try one suspect.
const POSITIONS_PER_SUSPECT: u64 = 600;
/// A class that is left with more suspects than this probably has a position that is too far.
const MOST_KEPT: usize = 256;
/// How many suspects are listed at a time, if that takes no more than `MOST_KEPT` passes.
const SLICE: u64 = 1 << 14;

/// An anchor with the ball of radius L − j of its search.
struct Alibi<'a> {
    from_standard: &'a Symmetry,
    within: &'a Kept,
    component: &'a Kept,
}

impl Alibi<'_> {
    fn suspects(&self) -> u64 {
        self.component.volume - self.within.volume
    }
}

/// For each class that has one, a list of all the vertices that may be too far from its standard one.
pub struct Suspects(Vec<Option<Vec<Vertex>>>);

struct Trial<'a> {
    classes: &'a Classes<'a>,
    /// For each class, the alibis that leave fewest suspects first.
    alibis: Vec<Vec<Alibi<'a>>>,
    best: u16,
    control: &'a Control,
}

impl Suspects {
    pub fn new(classes: usize) -> Self {
        Self(vec![None; classes])
    }

    /// Lowers to `best` every bound that the `surveys` can bring down to it with little work.
    pub fn acquit(
        &mut self,
        classes: &Classes,
        surveys: &[Survey],
        best: u16,
        bounds: &mut Bounds,
        control: &Control,
    ) -> Result<()> {
        let alibis = (0..classes.len()).map(|class| alibis(surveys, class, best, bounds)).collect();
        let trial = Trial { classes, alibis, best, control };
        let search = surveys[0].volume / POSITIONS_PER_SUSPECT;
        // First the bargains, which together cost a tenth of a search. The other classes are tried
        // only if that may close them all for less than the search that is otherwise due.
        for (mut budget, all_or_none) in [(search / 10, false), (search, true)] {
            let open = (0..classes.len()).filter(|&class| bounds.open_partners(class, best) > 0);
            let costs = open
                .map(|class| (self.cost(&trial, class, bounds).unwrap_or(search / 2), class))
                .sorted()
                .collect_vec();
            if all_or_none && costs.iter().map(|&(cost, _)| cost).sum::<u64>() > budget {
                break;
            }
            for (_, class) in costs {
                if let Some(left) =
                    self.cost(&trial, class, bounds).and_then(|cost| budget.checked_sub(cost))
                {
                    budget = left;
                    self.try_class(&trial, class, bounds)?;
                }
            }
        }
        Ok(())
    }

    /// About how many suspects must be rounded up for an open class, if it has an alibi.
    fn cost(&self, trial: &Trial, class: usize, bounds: &Bounds) -> Option<u64> {
        let open = bounds.open_partners(class, trial.best) as u64;
        let alibi = trial.alibis[class].first().filter(|_| open > 0)?;
        Some(if self.0[class].is_some() {
            0
        } else {
            alibi.suspects() * open / trial.classes.len() as u64
        })
    }

    fn try_class(&mut self, trial: &Trial, class: usize, bounds: &mut Bounds) -> Result<()> {
        let Trial { classes, best, .. } = *trial;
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
            list.iter().for_each(|vertex| suspected[classes.of(vertex.0)] = true);
            (0..classes.len())
                .filter(|&other| !suspected[other])
                .for_each(|other| bounds.lower(class, other, best));
        }
        Ok(())
    }
}

fn alibis<'a>(surveys: &'a [Survey], class: usize, best: u16, bounds: &Bounds) -> Vec<Alibi<'a>> {
    if bounds.open_partners(class, best) == 0 {
        return Vec::new();
    }
    let alibis = surveys.iter().flat_map(|survey| {
        survey.anchors[class].iter().map_while(move |anchor| {
            let within = survey.ball(best.checked_sub(anchor.moves)?)?;
            Some(Alibi {
                from_standard: &anchor.from_standard,
                within,
                component: survey.kept.back()?,
            })
        })
    });
    alibis.sorted_by_key(Alibi::suspects).collect()
}

impl Trial<'_> {
    /// The suspects that the class's best alibi leaves in the open shapes, less those that the
    /// other alibis acquit. Gives up as soon as it seems that too many will remain.
    fn round_up(
        &self,
        class: usize,
        is_open: impl Fn(usize) -> bool + Sync,
    ) -> Result<Option<Vec<Vertex>>> {
        let alibi = &self.alibis[class][0];
        let (to_standard, labels) =
            (alibi.from_standard.inverse(), self.classes.standard(class).1.len());
        let slices = MOST_KEPT.min(alibi.suspects().div_ceil(SLICE) as usize);
        let mut remaining = Vec::new();
        for slice in 0..slices {
            let tiles = |tile: usize, shape| tile % slices == slice && is_open(shape);
            let own =
                alibi.component.ball.beyond(&alibi.within.ball, tiles).map(|address| {
                    [address.tile, address.chunk, address.bit].map(|part| part as u32)
                });
            let suspects = self
                .control
                .cluster()
                .gather(own.collect())?
                .into_par_iter()
                .with_min_len(1024)
                .map(|parts| {
                    let [tile, chunk, bit] = parts.map(|part| part as usize);
                    self.classes.apply(&to_standard, Address { tile, chunk, bit }.vertex(labels))
                });
            remaining.extend(self.hear(class, suspects.collect(), 1)?);
            if remaining.len() > MOST_KEPT * (slice + 1).max(slices / 8) / slices {
                return Ok(None);
            }
        }
        Ok(Some(remaining))
    }

    /// The suspects that no alibi acquits on any rank. The first few are known not to.
    fn hear(&self, class: usize, suspects: Vec<Vertex>, tried: usize) -> Result<Vec<Vertex>> {
        self.control.check()?;
        let verdicts = suspects.par_iter().with_min_len(64).map(|&suspect| {
            let seen_from_suspect = || {
                self.classes.apply(&self.classes.standardise(suspect), self.classes.standard(class))
            };
            u8::from(
                self.acquits(&self.alibis[class][tried..], suspect)
                    || self.acquits(&self.alibis[self.classes.of(suspect.0)], seen_from_suspect()),
            )
        });
        let verdicts = self.control.cluster().gather(verdicts.collect())?;
        let acquitted = |index: usize| {
            verdicts[index..].iter().step_by(suspects.len()).any(|&verdict| verdict == 1)
        };
        Ok(suspects
            .iter()
            .enumerate()
            .filter(|&(index, _)| !acquitted(index))
            .map(|(_, &suspect)| suspect)
            .collect())
    }

    fn acquits(&self, alibis: &[Alibi], suspect: Vertex) -> bool {
        alibis.iter().any(|alibi| {
            let (shape, order) = self.classes.apply(alibi.from_standard, suspect);
            alibi.within.ball.contains(Address::of(shape, &order))
        })
    }
}
