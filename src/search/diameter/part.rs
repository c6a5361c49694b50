//! The search of one part, through a funnel.
//!
//! The ball starts as wide as the graph. Once it has too many partial chunks outside the part, it
//! loses its outer rings, and from then on one more at each level, down to a collar around the
//! part. A ball that has lost vertices reaches the others late or never, but never too soon. So its
//! levels are upper bounds on the distances.

use serde::{Deserialize, Serialize};

use super::checks::ensure;
use super::graph::{Graph, Vertex};
use super::record::{self, Stored};
use super::whole::first_newest;
use crate::control::Control;
use crate::engine::{BitBall, Fringe, Room, outgrown};
use crate::error::{Error, Result};

/// How many rings around the part are never given up, if memory allows.
const COLLAR: usize = 1;

/// What limits the search of a part.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub room: Room,
    /// The ball narrows when it has more partial chunks than this outside the collar.
    pub outside: u64,
    /// The most vertices, and the most bytes, that the fringes of all parts may have together.
    pub vertices: u64,
    pub bytes: u64,
}

/// What the search of a part has found, in its own labels.
#[derive(Serialize, Deserialize)]
pub struct Part {
    /// A vertex that was reached before the ball narrowed, and its distance.
    pub exact: (Stored, u16),
    /// The radius of the first fringe. The last serves for all larger radii too.
    pub first_radius: u16,
    /// How many vertices each fringe has.
    pub counts: Vec<u64>,
    /// The fringes, as they are stored. There are none if even the last was too large.
    #[serde(skip)]
    pub fringes: Vec<Vec<u8>>,
}

impl Part {
    /// The vertices and the bytes of its fringes.
    pub fn weight(&self) -> (u64, u64) {
        (self.counts.iter().sum(), self.fringes.iter().map(|fringe| fringe.len() as u64).sum())
    }

    /// Forgets the fringes of the radii below `radius`.
    pub fn forget_below(&mut self, radius: u16) {
        let below = usize::from(radius.saturating_sub(self.first_radius));
        let below = below.min(self.fringes.len().saturating_sub(1));
        self.counts.drain(..below);
        self.fringes.drain(..below);
        self.first_radius = self.first_radius.max(radius);
    }
}

/// The search of one part in one process.
pub struct PartSearch<'a> {
    pub graph: &'a Graph,
    /// The source, in the labels of the part.
    pub source: Vertex,
    /// No fringe of a smaller radius is of use.
    pub least_radius: u16,
    pub limits: Limits,
    pub control: &'a Control,
}

impl PartSearch<'_> {
    /// Searches through ever narrower funnels, until one fits its room. That depends on counts of
    /// chunks alone, and so not on the threads.
    pub fn run(
        &self,
        ball: &mut BitBall,
        mut each_level: impl FnMut(&mut BitBall, f64),
    ) -> Result<Part> {
        let mut outside = self.limits.outside;
        let mut collar = COLLAR;
        loop {
            match self.through(ball, outside, collar, &mut each_level) {
                Err(Error::TooLarge(_)) if outside > 0 => outside /= 3,
                outcome => return outcome,
            }
            if outside < self.limits.outside / 4 {
                collar = 0;
            }
        }
    }

    fn through(
        &self,
        ball: &mut BitBall,
        outside: u64,
        collar: usize,
        each_level: &mut impl FnMut(&mut BitBall, f64),
    ) -> Result<Part> {
        let Self { graph, source, limits, control, .. } = *self;
        let size = graph.size();
        let component = graph.component(source, ball.tiling(), control)?;
        let (volume, ragged_component) = ball.measure(component.as_ref(), control)?;
        let exact = (Stored::of(graph, source), 0);
        let mut part = Part { exact, first_radius: 0, counts: Vec::new(), fringes: Vec::new() };
        let one_group = vec![0; graph.space.shapes.len()];
        let mut width = None;

        ball.start_at(source.address(), control)?;
        // A part that is not in the source's component has nothing to reach.
        let mut has_grown = volume > 0;
        loop {
            let radius = ball.radius() as u16;
            let reached = ball.counts_by(&one_group, 1, control)?[0];
            let missing = volume.saturating_sub(reached);
            let is_last = missing == 0 || !has_grown;
            let partial = missing.min(ball.partial_chunks_within(0) + ragged_component);
            let bytes = Fringe::bytes(size, missing.min(size.tiles() as u64), partial);
            let is_small = missing <= limits.vertices / 2 && bytes <= limits.bytes / 2;
            let is_wanted = is_last || radius >= self.least_radius;
            // A level that adds nothing leaves the radius as it was, and its fringe may be there.
            let is_new = usize::from(part.first_radius) + part.fringes.len() == usize::from(radius);
            if is_small && is_wanted && (is_new || part.fringes.is_empty()) {
                let fringe = ball.fringe(component.as_ref());
                let shapes = 0..graph.space.shapes.len();
                let (stored, count) = record::set(shapes.flat_map(|it| fringe.pieces(it)), size);
                ensure(reached + count == volume, graph, || {
                    format!(
                        "a part has {reached} positions reached and {count} missing, where the loop group gives {volume}"
                    )
                })?;
                if part.fringes.is_empty() {
                    part.first_radius = radius;
                }
                part.counts.push(count);
                part.fringes.push(stored);
                while part.fringes.len() > 1 && part.weight().1 > limits.bytes / 2 {
                    part.forget_below(part.first_radius + 1);
                }
            } else if !is_small {
                part.counts.clear();
                part.fringes.clear();
            }
            if is_last {
                return Ok(part);
            }

            if width.is_none()
                && let Some(vertex) = first_newest(ball, control)?
            {
                part.exact = (Stored::of(graph, vertex), radius);
            }
            width = next_width(ball, width, outside, collar);
            ball.confine(width.unwrap_or(usize::MAX));
            let (chunks, tiles) = (ball.partial_chunks(), ball.ragged_tiles());
            has_grown = ball.grow(control)?;
            if chunks + ball.partial_chunks() > limits.room.chunks(tiles + ball.ragged_tiles()) {
                return Err(outgrown());
            }
            each_level(ball, reached as f64 / volume as f64);
        }
    }
}

/// The outermost ring of the next level, where `None` is the whole graph.
fn next_width(ball: &BitBall, width: Option<usize>, outside: u64, collar: usize) -> Option<usize> {
    let inside = ball.partial_chunks_within(collar);
    let mut ring = width.unwrap_or(ball.tiling().outermost());
    let mut is_narrowing = width.is_some();
    while ring > collar
        && ball.partial_chunks_within(ring) - inside > outside
        && ball.partial_chunks_within(ring - 1) > 0
    {
        ring -= 1;
        is_narrowing = true;
    }
    is_narrowing.then_some(ring.saturating_sub(1).max(collar))
}
