//! The diameter, from as few searches as can be proved enough.
//!
//! Renaming wagons and exchanging equal tracks are symmetries, so one search from each class of
//! shapes would meet every distance. Far fewer are needed. A class is *open* while one of its
//! positions may be farther from some other than the longest distance found. Each search closes
//! its own class and, through Rules 1 and 2, many others. When no class is open, the longest
//! distance found is the diameter. `docs/how-it-works.md` and `docs/large.md` have the proofs.
//!
//! | Files | What they say |
//! | --- | --- |
//! | `graph`, `classes`, `idle` | The graph and its symmetries |
//! | `search`, `whole`, `checks` | One search, and how it checks itself |
//! | `bounds`, `anchors`, `suspects` | Rule 1 and Rule 2 |
//! | `proof`, `sources`, `searcher` | One search after another |
//! | `plan`, `funnel`, `part`, `parts`, `assemble`, `settle` | A search in parts |
//! | `exact`, `leftovers` | What is left to the guided search |
//! | `record`, `checkpoint`, `saved` | Stopping and going on |

mod anchors;
mod assemble;
mod bounds;
mod checkpoint;
mod checks;
mod classes;
mod exact;
mod funnel;
mod graph;
mod idle;
mod leftovers;
mod options;
mod part;
mod parts;
mod plan;
mod proof;
mod record;
mod saved;
mod search;
mod searcher;
mod settle;
mod sources;
mod suspects;
#[cfg(test)]
mod tests;
mod whole;

use self::checkpoint::Checkpoint;
pub use self::checkpoint::remove_checkpoint;
use self::graph::Graph;
use self::idle::Trimmed;
pub use self::options::Options;
pub use self::plan::Plan;
use self::proof::Proof;
use self::searcher::Searcher;
use super::answers::{Diameter, Evidence, Finding, LowerBound, Reach};
use super::by_shape::ByShape;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::puzzle::Layout;

fn trimmed<'a>(layout: &'a Layout, options: &Options) -> Result<Trimmed<'a>> {
    // The counts by shape are of every shape, so they need every track.
    Trimmed::new(layout, if options.by_shape { usize::MAX } else { 3 * layout.wagons() })
}

/// How the diameter would be found in so much `memory` on each rank. It may need more than that.
pub fn plan(layout: &Layout, options: &Options, memory: u64, ranks: usize) -> Result<Plan> {
    let layout = trimmed(layout, options)?.layout;
    if options.by_shape {
        Plan::by_shape(&layout, ranks)
    } else {
        Plan::new(&layout, memory, ranks)
    }
}

/// **Collective.**
pub fn diameter(layout: &Layout, options: &Options, control: &Control) -> Result<Finding> {
    let cluster = control.cluster();
    let memory = cluster.gather(vec![control.memory()])?.into_iter().fold(u64::MAX, u64::min);
    let plan = options.plan.map_or_else(|| plan(layout, options, memory, cluster.size()), Ok)?;
    control.check_memory(plan.bytes, "the search")?;
    let checkpoint = Checkpoint::open(options.checkpoint.as_deref(), layout)?;
    let trimmed = trimmed(layout, options)?;
    let graph = Graph::new(&trimmed.layout, plan.size, control)?;
    let searcher = Searcher::new(&graph, plan, options, checkpoint, control)?;
    let mut proof = Proof::new(&graph, plan, options, searcher, control);

    let outcome = proof.complete();
    let longest = proof.searcher.longest;
    let moves = longest.moves.into();
    let witnesses = longest.ends.map(|end| trimmed.position(&graph.position(end)));
    let evidence = evidence(&graph, &trimmed, &proof);
    match outcome {
        Ok(()) => Ok(Finding::Exact(Diameter {
            moves,
            witnesses,
            components: plan.size.vertices() as u64 / graph.volume(),
            evidence,
            parts: plan.count(),
            by_shape: options.by_shape.then(|| by_shape(&graph, &proof)),
        })),
        Err(limit @ (Error::TimedOut(_) | Error::TooLarge(_))) => {
            Ok(Finding::AtLeast(LowerBound { at_least: moves, witnesses, evidence, limit }))
        }
        Err(error) => Err(error),
    }
}

fn evidence(graph: &Graph, trimmed: &Trimmed, proof: &Proof) -> Vec<Evidence> {
    let searches = proof.searches.iter().map(|anchored| &anchored.search);
    let mut evidence: Vec<_> = searches
        .map(|search| Evidence {
            source: trimmed.position(&graph.position(search.source)),
            reach: match (&search.levels, search.depths.iter().fold(0, |a, &b| a.max(b))) {
                (Some(_), depth) => Reach::Exactly(depth.into()),
                (None, depth) => Reach::AtMost((depth != search::UNKNOWN).then_some(depth.into())),
            },
            closed: Vec::new(),
        })
        .collect();
    for (class, closed_by) in proof.closed_by.iter().enumerate() {
        if let Some(search) = *closed_by {
            let lengths = trimmed.widen(graph.space.shapes.lengths(graph.classes.leader(class)));
            evidence[search].closed.push(lengths.into_iter().map(usize::from).collect());
        }
    }
    evidence
}

fn by_shape(graph: &Graph, proof: &Proof) -> ByShape {
    let mut by_class = vec![Vec::new(); graph.classes.len()];
    for anchored in &proof.searches {
        let levels = anchored.search.levels.iter().flatten();
        by_class[graph.classes.of(anchored.search.source.shape)] =
            levels.map(|level| level.iter().sum()).collect();
    }
    ByShape::new(&graph.space.shapes, |shape| &by_class[graph.classes.of(shape)])
}
