//! True distances from one vertex, by the guided search.

use std::time::{Duration, Instant};

use serde_json::json;

use super::checkpoint::Checkpoint;
use super::checks::ensure;
use super::graph::{Graph, Pair, Vertex};
use super::record::{self, Stored};
use crate::control::Control;
use crate::error::Result;
use crate::search::Guide;

/// An answer that comes sooner than this is found again more quickly than it is saved.
const WORTH_SAVING: Duration = Duration::from_millis(20);

pub struct Exact<'a> {
    graph: &'a Graph,
    source: Vertex,
    guide: Guide,
    rank: usize,
}

impl<'a> Exact<'a> {
    /// The guided search may use so many `bytes`. Each rank has its own, and does the same work.
    pub fn new(
        graph: &'a Graph,
        source: Vertex,
        bytes: u128,
        other_tables: bool,
        control: &Control,
    ) -> Result<Self> {
        let rank = control.cluster().rank();
        let control = control.alone().with_memory(bytes as u64).with_watcher(|_| ());
        let guide = Guide::new(graph.layout(), &[(&graph.position(source)).into()], &control)?;
        let guide = if other_tables { guide.with_other_tables() } else { guide };
        Ok(Self { graph, source, guide, rank })
    }

    /// The distance of a vertex of the source's component, if it is more than `moves`. It is known
    /// to be at most `bound`.
    pub fn beyond(
        &mut self,
        vertex: Vertex,
        moves: u16,
        bound: u16,
        checkpoint: &Checkpoint,
    ) -> Result<Option<u16>> {
        let ends = [self.source, vertex].map(|end| Stored::of(self.graph, end));
        let name = json!({ "distance": ends, "unless_at_most": moves });
        if let Some(record) = checkpoint.load(&name) {
            return Ok(record::split(&record)?.0);
        }

        let started = Instant::now();
        let position = self.graph.position(vertex);
        let mut distance = usize::from(moves);
        while !self.guide.is_within(&position, distance)? {
            distance = self.guide.proved().max(distance + 1);
            ensure(distance <= bound.into(), self.graph, || {
                format!("{position} was reached in {bound} moves, but the guided search cannot")
            })?;
        }
        let distance = Some(distance as u16).filter(|&distance| distance > moves);
        if started.elapsed() >= WORTH_SAVING {
            checkpoint.remember(&name, self.rank, || Ok(record::join(&distance, &[])))?;
        }
        Ok(distance)
    }

    /// Checks a distance from the source that a funnel found while it was still as wide as the graph.
    pub fn check(&mut self, Pair { moves, ends: [_, end] }: Pair) -> Result<()> {
        let position = self.graph.position(end);
        let moves = usize::from(moves);
        let is_right = self.guide.is_within(&position, moves)?
            && (moves == 0 || !self.guide.is_within(&position, moves - 1)?);
        ensure(is_right, self.graph, || {
            format!(
                "a search in parts has {position} at {moves} moves, and the guided search has not"
            )
        })
    }
}
