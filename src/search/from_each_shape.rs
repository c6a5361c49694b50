//! A diameter without the engine: from the referee if it fits, and else from the reference search.
//!
//! Renaming the wagons is a symmetry, so one search from each shape meets every distance.

use super::{refereed, reference};
use crate::answers::{ByShape, Diameter, Evidence, Finding, LowerBound, Reach};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::graph::Shapes;
use crate::puzzle::{Layout, Position};

/// What the searches have found so far. A source has the number of its shape.
pub struct Tallies {
    /// For each source, how many positions lie at each distance.
    counts: Vec<Vec<u64>>,
    longest: usize,
    witnesses: [Position; 2],
    evidence: Vec<Evidence>,
}

impl Tallies {
    /// Counts more `positions` at a `distance` from a source, which is itself counted already.
    pub fn add(&mut self, source: usize, distance: usize, positions: u64) {
        let counts = &mut self.counts[source];
        counts.resize(distance + 1, 0);
        counts[distance] += positions;
    }

    /// Takes two positions as the witnesses, if none are known to be as far apart.
    pub fn note_pair(&mut self, distance: usize, pair: impl FnOnce() -> [Position; 2]) {
        if distance > self.longest {
            (self.longest, self.witnesses) = (distance, pair());
        }
    }

    /// Says that the searches from all the shapes before `end` have finished.
    pub fn finish(&mut self, end: usize, source: impl Fn(usize) -> Position) {
        for shape in self.evidence.len()..end {
            let (source, reach) = (source(shape), Reach::Exactly(self.counts[shape].len() - 1));
            self.evidence.push(Evidence { closed: vec![source.shape()], source, reach });
        }
    }
}

pub fn diameter(layout: &Layout, by_shape: bool, control: &Control) -> Result<Finding> {
    let is_refereed = refereed::memory_needed(layout, control).is_some();
    if !is_refereed {
        reference::check_memory(layout, control)?;
    }
    let mut levels = Tallies {
        counts: vec![vec![1]; Shapes::count(layout)?],
        longest: 0,
        witnesses: [layout.sorted(), layout.sorted()],
        evidence: Vec::new(),
    };
    let searched = if is_refereed {
        refereed::search(layout, by_shape, &mut levels, control)
    } else {
        reference::search_from_each_shape(layout, &mut levels, control)
            .map(|components| (levels.longest, components))
    };
    let Tallies { counts, longest, witnesses, evidence } = levels;
    let (moves, components) = match searched {
        Err(limit @ Error::TimedOut(_)) => {
            let bound = LowerBound { at_least: longest, witnesses, evidence, limit };
            return Ok(Finding::AtLeast(bound));
        }
        searched => searched?,
    };
    let shapes = Shapes::new(layout)?;
    let by_shape = by_shape.then(|| ByShape::new(&shapes, |shape| &counts[shape]));
    let components = components as u64;
    Ok(Finding::Exact(Diameter { moves, witnesses, components, evidence, by_shape }))
}
