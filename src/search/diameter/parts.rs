//! One search in parts. Each rank of a cluster takes some of the parts, and all assemble them.

use std::sync::Arc;

use serde_json::json;

use super::assemble::assemble;
use super::checkpoint::Checkpoint;
use super::funnel::{self, Funnel};
use super::graph::{Graph, Pair, Vertex};
use super::part::{Limits, Part, PartSearch};
use super::record::{self, Stored};
use super::search::Search;
use crate::control::Control;
use crate::engine::{BitBall, Newest, Switches, Tiling};
use crate::error::Result;

/// The tiles of a graph, stored ring by ring around the parts of one track.
pub struct Parts {
    pub funnel: Funnel,
    tiling: Arc<Tiling>,
}

/// What one search in parts is to do.
pub struct Task<'a> {
    pub graph: &'a Graph,
    pub source: Vertex,
    pub limits: Limits,
    /// The bytes that may go on more workers.
    pub spare: u128,
    pub checkpoint: &'a Checkpoint,
    /// What the checkpoint calls the search.
    pub name: &'a serde_json::Value,
}

/// How far a search in parts has come.
pub struct Step {
    /// The part, from 0, and how many there are.
    pub part: (usize, usize),
    /// What share of that part has been reached.
    pub fraction: f64,
}

impl Parts {
    pub fn new(
        graph: &Graph,
        track: usize,
        fixed: usize,
        switches: Switches,
        control: &Control,
    ) -> Result<Self> {
        let funnel = Funnel::new(graph, track, fixed);
        let ring = |shape, order: &[u8]| funnel.ring(shape, order);
        let tiling = Tiling::new(&graph.space, ring, switches, &control.alone())?;
        Ok(Self { funnel, tiling: Arc::new(tiling) })
    }

    /// **Collective.** The search, unless its funnels miss more vertices than can be listed.
    /// `each_exact` sees pairs whose distance is known, as they are found.
    pub fn search(
        &self,
        task: &Task,
        control: &Control,
        mut each_level: impl FnMut(&mut BitBall, Step),
        mut each_exact: impl FnMut(Pair),
    ) -> Result<Option<Search>> {
        let Task { graph, source, limits, checkpoint, .. } = *task;
        let (cluster, alone) = (control.cluster(), &control.alone());
        let all = funnel::parts(graph.size().labels, self.funnel.fixed);
        let tiling = self.tiling.clone();
        let mut ball =
            BitBall::new(tiling, None, Newest::First(1), limits.room, task.spare, alone)?;
        let mut done: Vec<(_, Part)> = Vec::new();
        let mut radius = 0;
        let mut farthest = Pair { moves: 0, ends: [source; 2] };

        while done.len() < all.len() {
            let own = done.len() + cluster.rank();
            let mut stored = Vec::new();
            if let Some(part) = all.get(own) {
                stored =
                    checkpoint.remember(&name_of_part(part, task.name), cluster.rank(), || {
                        let source = source.renamed(&self.funnel.usual_labels(part).inverse());
                        let search = PartSearch {
                            graph,
                            source,
                            least_radius: radius,
                            limits,
                            control: alone,
                        };
                        let part = search.run(&mut ball, |ball, fraction| {
                            each_level(ball, Step { part: (own, all.len()), fraction });
                        })?;
                        Ok(record::join(&part, &part.fringes))
                    })?;
            }
            for stored in cluster.exchange(&vec![stored; cluster.size()])? {
                let Some(part) = all.get(done.len()) else { break };
                let usual_labels = self.funnel.usual_labels(part);
                let (part, fringes): (Part, _) = record::split(&stored)?;
                if fringes.is_empty() {
                    return Ok(None);
                }
                let (end, moves): &(Stored, u16) = &part.exact;
                if *moves > farthest.moves {
                    let end = end.vertex(graph)?.renamed(&usual_labels);
                    farthest = Pair { moves: *moves, ends: [source, end] };
                    each_exact(farthest);
                }
                radius = radius.max(part.first_radius);
                let fringes = fringes.into_iter().map(<[u8]>::to_vec).collect();
                done.push((usual_labels, Part { fringes, ..part }));
                let Some(enough) = thin_out(&mut done, radius, limits) else { return Ok(None) };
                radius = enough;
            }
        }
        drop(ball);
        assemble(graph, &self.funnel, done, radius, farthest, limits.bytes, alone).map(Some)
    }
}

/// Forgets the fringes below the least radius, from `radius` on, at which the rest are within the
/// limits. Returns that radius, if there is one.
fn thin_out<T>(parts: &mut [(T, Part)], mut radius: u16, limits: Limits) -> Option<u16> {
    loop {
        let (mut vertices, mut bytes) = (0, 0);
        for (_, part) in &mut *parts {
            part.forget_below(radius);
            vertices += part.weight().0;
            bytes += part.weight().1;
        }
        if vertices <= limits.vertices && bytes <= limits.bytes / 2 {
            return Some(radius);
        }
        if parts.iter().all(|(_, part)| part.fringes.len() == 1) {
            return None;
        }
        radius += 1;
    }
}

/// What a checkpoint calls a part of the search with this name.
pub fn name_of_part(part: &[u8], search: &serde_json::Value) -> serde_json::Value {
    json!({ "part": part, "of": search })
}
