//! Showing that a pair of positions is not far apart, from the levels that searches have kept.
//!
//! Let v be the standard vertex of a class, and L the longest distance found. If a symmetry g
//! takes v to an anchor, j moves from a search's source, and takes y into that search's ball of
//! radius L − j, then d(v, y) = d(gv, gy) ≤ j + (L − j) = L. So one anchor leaves few *suspects*
//! y that may be more than L from v, and the other anchors, of either end's class, acquit most.
//! Each rank holds the suspects that it found in its own tiles.

use itertools::Itertools;
use rayon::prelude::*;

use super::classes::{Classes, Symmetry, Vertex};
use super::survey::Survey;
use crate::control::Control;
use crate::error::Result;
use crate::search::engine::{Address, Question, Snapshot};

/// A class that is left with more suspects than this probably has a position that is too far.
const MOST_KEPT: u64 = 256;
/// How many suspects are listed at a time, if that takes no more than `MOST_KEPT` passes.
const SLICE: u64 = 1 << 15;

/// An anchor, with two of its search's balls, by their numbers in the trial.
struct Alibi<'a> {
    from_standard: &'a Symmetry,
    /// The ball of radius L − j.
    within: usize,
    /// The whole component.
    component: usize,
    /// How many vertices are in the second and not in the first.
    suspects: u64,
}

/// The evidence of all the searches so far.
pub struct Trial<'a> {
    pub classes: &'a Classes<'a>,
    /// L.
    pub best: u16,
    balls: Vec<&'a Snapshot>,
    /// For each class, the alibis that leave fewest suspects first.
    alibis: Vec<Vec<Alibi<'a>>>,
    pub control: &'a Control,
}

/// A suspect, and its pair seen from one end: that end's class, and where the other end then is.
#[derive(Clone, Copy)]
struct Case {
    suspect: Vertex,
    class: usize,
    other_end: Vertex,
}

impl<'a> Trial<'a> {
    pub fn new(
        classes: &'a Classes,
        surveys: &'a [Survey],
        best: u16,
        control: &'a Control,
    ) -> Self {
        let (mut balls, mut alibis) =
            (Vec::new(), (0..classes.len()).map(|_| Vec::new()).collect_vec());
        for Survey { anchors, kept, volume, .. } in surveys {
            let (Some(smallest), first) = (kept.front(), balls.len()) else { continue };
            balls.extend(kept.iter().map(|kept| &kept.ball));
            for (anchors, alibis) in anchors.iter().zip(&mut alibis) {
                alibis.extend(anchors.iter().map_while(|anchor| {
                    let index = usize::from(best.checked_sub(anchor.moves + smallest.radius)?)
                        .min(kept.len() - 1);
                    let suspects = volume - kept[index].volume;
                    Some(Alibi {
                        from_standard: &anchor.from_standard,
                        within: first + index,
                        component: balls.len() - 1,
                        suspects,
                    })
                }));
            }
        }
        alibis.iter_mut().for_each(|alibis| alibis.sort_by_key(|alibi| alibi.suspects));
        Self { classes, best, balls, alibis, control }
    }

    /// How many suspects the class's best alibi leaves, if it has one.
    pub fn fewest_suspects(&self, class: usize) -> Option<u64> {
        Some(self.alibis[class].first()?.suspects)
    }

    /// The suspects that the class's best alibi leaves in the open shapes, less those that the
    /// other alibis acquit. Gives up as soon as it seems that too many will remain.
    pub fn round_up(
        &self,
        class: usize,
        is_open: impl Fn(usize) -> bool + Sync,
    ) -> Result<Option<Vec<Vertex>>> {
        let alibi = &self.alibis[class][0];
        let (to_standard, labels) =
            (alibi.from_standard.inverse(), self.classes.standard(class).1.len());
        let slices = MOST_KEPT.min(alibi.suspects.div_ceil(SLICE));
        let mut remaining = Vec::new();
        for slice in 0..slices {
            let tiles = |tile: usize, shape| tile as u64 % slices == slice && is_open(shape);
            let suspects = self.balls[alibi.component].beyond(self.balls[alibi.within], tiles);
            let suspects =
                suspects.map(|address| self.classes.apply(&to_standard, address.vertex(labels)));
            remaining.extend(self.hear(class, suspects.collect(), 1)?);
            if self.control.cluster().sum(remaining.len() as u64)?
                > MOST_KEPT * (slice + 1).max(slices / 8) / slices
            {
                return Ok(None);
            }
        }
        Ok(Some(remaining))
    }

    /// The suspects that no alibi acquits. The class's first few are known not to.
    pub fn hear(&self, class: usize, suspects: Vec<Vertex>, tried: usize) -> Result<Vec<Vertex>> {
        let cases = suspects.into_iter().map(|suspect| Case { suspect, class, other_end: suspect });
        let from_the_other_end =
            self.sift(cases.collect(), tried)?.into_par_iter().with_min_len(256).map(
                |Case { suspect, .. }| {
                    let other_end = self
                        .classes
                        .apply(&self.classes.standardise(suspect), self.classes.standard(class));
                    Case { suspect, class: self.classes.of(suspect.0), other_end }
                },
            );
        Ok(self
            .sift(from_the_other_end.collect(), 0)?
            .into_iter()
            .map(|case| case.suspect)
            .collect())
    }

    /// Drops the cases that an alibi acquits. As the cases thin out, each gets more alibis at a time.
    fn sift(&self, mut cases: Vec<Case>, mut tried: usize) -> Result<Vec<Case>> {
        let cluster = self.control.cluster();
        loop {
            self.control.check()?;
            let next = |case: &Case| self.alibis[case.class].iter().skip(tried).take(1 + tried / 2);
            let questions = cases.par_iter().with_min_len(256).flat_map_iter(|case| {
                next(case).map(|alibi| {
                    let (shape, order) = self.classes.apply(alibi.from_standard, case.other_end);
                    Question::new(alibi.within, Address::of(shape, &order))
                })
            });
            let questions: Vec<_> = questions.collect();
            if cluster.sum(questions.len() as u64)? == 0 {
                return Ok(cases);
            }
            let mut answers = Snapshot::contain(&self.balls, &questions, cluster)?;
            cases.retain(|case| {
                answers.by_ref().take(next(case).len()).filter(|&acquits| acquits).count() == 0
            });
            tried += 1 + tried / 2;
        }
    }
}
