//! One search from one position, and what is kept of it: its first levels and its last.

use std::collections::VecDeque;
use std::ops::ControlFlow::{Break, Continue};

use super::classes::{Classes, Symmetry, Vertex, invert};
use crate::control::{Control, Progress};
use crate::error::Result;
use crate::puzzle::{Pattern, Wagon};
use crate::search::engine::{Address, Ball, Snapshot};
use crate::search::mobility::easiest_first;
use crate::search::space::Space;

/// A search keeps one anchor for so many chunks of the graph, up to [`MOST_ANCHORS`].
const CHUNKS_PER_ANCHOR: u64 = 100;
const MOST_ANCHORS: u64 = 10_000;
/// A ball is worth a copy once no more than this part of its chunks is partial.
const RAGGEDNESS: f64 = 0.35;

/// A position near the source.
pub struct Anchor {
    /// Its distance from the source.
    pub moves: u16,
    /// The symmetry that takes the standard vertex of its class to it.
    pub from_standard: Symmetry,
}

/// One of the last balls of a search.
pub struct Kept {
    pub radius: u16,
    pub ball: Snapshot,
    pub volume: u64,
    pub bytes: u64,
}

pub struct Survey {
    /// For each class, its anchors, the nearest first.
    pub anchors: Vec<Vec<Anchor>>,
    /// Balls of consecutive radii. The last, if there is any, is the whole component.
    pub kept: VecDeque<Kept>,
    /// For each class, the distance of its farthest position.
    pub depths: Vec<u16>,
    /// The size of the component.
    pub volume: u64,
}

/// The two farthest positions seen so far.
pub struct Longest {
    pub moves: u16,
    pub ends: [Vertex; 2],
}

/// What the searches of one diameter share.
pub struct Surveyor<'a> {
    pub space: &'a Space,
    pub classes: &'a Classes<'a>,
    pub ball: Ball,
    /// The most bytes that one search may keep.
    pub allowance: u64,
    pub control: &'a Control,
}

impl Surveyor<'_> {
    /// Searches from a class. `longest` is kept up to date even if the search is cut short.
    pub fn survey(&mut self, class: usize, search: usize, longest: &mut Longest) -> Result<Survey> {
        let (source, classes, control) = (self.source(class), self.classes, self.control);
        let (ball, labels) = (&mut self.ball, source.1.len());
        let mut anchors: Vec<Vec<Anchor>> = (0..classes.len()).map(|_| Vec::new()).collect();
        let (mut kept, mut anchors_wanted) =
            (VecDeque::new(), MOST_ANCHORS.min(ball.chunks() / CHUNKS_PER_ANCHOR));
        let has_anchors = anchors_wanted > 0;
        ball.start_at(Address::of(source.0, &source.1), control)?;
        while !ball.is_everything() && ball.grow(control)? {
            let moves = ball.radius() as u16;
            control.report(Progress { search, level: ball.radius(), fraction: ball.coverage() });
            if anchors_wanted > 0 || moves > longest.moves {
                ball.list_newest(control, |address| {
                    let vertex = address.vertex(labels);
                    if moves > longest.moves {
                        *longest = Longest { moves, ends: [source, vertex] };
                    }
                    let Some(fewer) = anchors_wanted.checked_sub(1) else { return Ok(Break(())) };
                    anchors_wanted = fewer;
                    anchors[classes.of(vertex.0)].push(Anchor {
                        moves,
                        from_standard: classes.standardise(vertex).inverse(),
                    });
                    Ok(Continue(()))
                })?;
            }
            let bytes = ball.snapshot_bytes();
            if has_anchors && ball.raggedness() <= RAGGEDNESS && bytes <= self.allowance / 2 {
                while bytes + kept.iter().map(|kept: &Kept| kept.bytes).sum::<u64>()
                    > self.allowance
                {
                    kept.pop_front();
                }
                kept.push_back(Kept {
                    radius: moves,
                    ball: ball.snapshot(),
                    volume: ball.volume(control)?,
                    bytes,
                });
            } else {
                kept.clear();
            }
        }
        let mut depths = vec![0; classes.len()];
        for (shape, depth) in ball.depths(control)?.into_iter().enumerate() {
            depths[classes.of(shape)] = depths[classes.of(shape)].max(depth as u16);
        }
        Ok(Survey { anchors, kept, depths, volume: ball.volume(control)? })
    }

    /// The class's leader, with the smallest labels on the wagons that are easiest to move.
    fn source(&self, class: usize) -> Vertex {
        let (shapes, shape) = (&self.space.shapes, self.classes.leaders[class]);
        let by_place =
            shapes.join(shape, &(0..shapes.layout().wagons() as Wagon).collect::<Vec<_>>());
        let places = easiest_first(shapes.layout(), &Pattern::from(&by_place));
        (shape, invert(&places.into_iter().map(|place| place as u8).collect()))
    }
}
