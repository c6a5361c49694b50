//! What one search has shown. One that [an older version](super::older) saved may show less.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::graph::{Graph, Pair, Vertex};
use crate::control::Control;
use crate::engine::Fringe;
use crate::error::Result;

/// The depth of a class in which such a search has missed some vertex.
pub const UNKNOWN: u16 = u16::MAX;

pub struct Search {
    pub source: Vertex,
    /// The source, and a vertex of its last level.
    pub farthest: Pair,
    /// For each class, a distance from the source that none of its vertices exceeds.
    pub depths: Vec<u16>,
    /// For each distance, how many vertices each class has there. Only an exhaustive search knows.
    pub levels: Option<Vec<Vec<u64>>>,
    /// For the radii from `first_radius` on, the vertices that may be beyond them. The last also
    /// serves for all larger radii.
    pub fringes: VecDeque<Beyond>,
    pub first_radius: u16,
    /// For each class, the least radius whose fringe has all such vertices of that class.
    pub complete_from: Vec<u16>,
}

/// The vertices that may be beyond some radius.
pub struct Beyond {
    /// Those that lie in this rank's tiles.
    pub fringe: Fringe,
    /// How many each class has, on all ranks.
    pub counts: Vec<u64>,
    /// The most bytes that they take, on all ranks.
    pub bytes: u64,
}

/// The vertices of one class that may be beyond some radius.
#[derive(Clone, Copy)]
pub enum Far<'a> {
    Nothing,
    Within(&'a Beyond),
    /// The search has not kept them.
    Unknown,
}

impl Beyond {
    /// **Collective.**
    pub fn new(fringe: Fringe, bytes: u64, graph: &Graph, control: &Control) -> Result<Self> {
        let classes = graph.classes.members.par_iter().with_min_len(8);
        let own = classes.map(|shapes| shapes.iter().map(|&shape| fringe.count(shape)).sum());
        let counts = control.cluster().sums(own.collect())?;
        Ok(Self { fringe, counts, bytes })
    }
}

impl Search {
    #[inline]
    pub fn far(&self, class: usize, radius: u16) -> Far<'_> {
        if radius >= self.depths[class] {
            return Far::Nothing;
        }
        if radius < self.first_radius.max(self.complete_from[class]) {
            return Far::Unknown;
        }
        let kept = self.fringes.get(usize::from(radius - self.first_radius));
        kept.or(self.fringes.back()).map_or(Far::Unknown, Far::Within)
    }

    /// The bytes of its fringes.
    pub fn bytes(&self) -> u64 {
        self.fringes.iter().map(|beyond| beyond.bytes).sum()
    }

    /// Forgets the largest fringe.
    pub fn forget(&mut self) {
        self.fringes.pop_front();
        self.first_radius += 1;
    }
}

impl Far<'_> {
    /// How many there are in the class that was asked about, if that is known.
    #[inline]
    pub fn count(self, class: usize) -> Option<u64> {
        match self {
            Self::Nothing => Some(0),
            Self::Within(beyond) => Some(beyond.counts[class]),
            Self::Unknown => None,
        }
    }
}
