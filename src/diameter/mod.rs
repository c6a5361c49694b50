//! The diameter, from as few searches as can be proved enough.
//!
//! Renaming wagons and exchanging equal tracks are symmetries, so one search from each class of
//! shapes would meet every distance. Far fewer are needed. A class is *open* while one of its
//! positions may be farther from some other than the longest distance found. Each search closes
//! its own class and, through Rules 1 and 2, many others. When no class is open, the longest
//! distance found is the diameter. `docs/maths/how-it-works.md` has the proofs.
//!
//! | To be trusted | What they say |
//! | --- | --- |
//! | `graph`, `classes`, `idle` | The graph and its symmetries |
//! | `search`, `searcher` | One search |
//! | `bounds`, `anchors`, `suspects` | Rule 1 and Rule 2 |
//! | `proof`, and this file | L, the bounds, and the answer |
//! | `checkpoint`, `record`, `saved`, `older` | Stopping and going on |
//!
//! The others choose, and can be wrong without harm: `options`, `budget`, `strategy`, `sources` and
//! `leftovers`. And `checks` can only withhold an answer.

mod anchors;
mod bounds;
mod budget;
mod checkpoint;
mod checks;
mod classes;
mod graph;
mod idle;
mod leftovers;
mod older;
mod options;
mod proof;
mod record;
mod saved;
mod search;
mod searcher;
mod sources;
mod strategy;
mod suspects;
#[cfg(test)]
mod tests;

pub use self::budget::Budget;
use self::checkpoint::Checkpoint;
pub use self::checkpoint::remove_checkpoint;
use self::graph::Graph;
use self::idle::Trimmed;
pub use self::options::Options;
use self::proof::Proof;
use self::strategy::Strategy;
use crate::answers::ByShape;
use crate::answers::{Diameter, Evidence, Finding, LowerBound, Reach};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::exhaustive::estimate::admit;
use crate::exhaustive::method::Method;
use crate::puzzle::Layout;

fn trimmed<'a>(layout: &'a Layout, options: &Options) -> Result<Trimmed<'a>> {
    // The counts by shape are of every shape, so they need every track.
    Trimmed::new(layout, if options.by_shape { usize::MAX } else { 3 * layout.wagons() })
}

/// The graph that would be searched, and how so much `memory` on each rank would be shared out.
pub fn budget(
    layout: &Layout,
    options: &Options,
    memory: u64,
    ranks: usize,
) -> Result<(Layout, Budget)> {
    let layout = trimmed(layout, options)?.layout;
    Budget::new(&layout, options, memory, ranks).map(|budget| (layout, budget))
}

/// **Collective.**
pub fn diameter(layout: &Layout, options: &Options, control: &Control) -> Result<Finding> {
    let cluster = control.cluster();
    let memory = cluster.gather(vec![control.memory()])?.into_iter().fold(u64::MAX, u64::min);
    let trimmed = trimmed(layout, options)?;
    let budget = Budget::new(&trimmed.layout, options, memory, cluster.size())?;
    admit(&trimmed.layout, budget.least(), budget.room, true, control)?;
    let checkpoint = Checkpoint::open(options.checkpoint.as_deref(), layout, control)?;
    let graph = Graph::new(&trimmed.layout, control)?;
    let most_lent = budget.of_a_rank(budget.fringe_bytes);
    let Method { switches, labelling } = options.method;
    let vertex = sources::source_of(&graph, 0, labelling);
    let mut proof =
        Proof::new(&graph, vertex, switches, budget.room, most_lent, checkpoint, control)?;
    let mut strategy = Strategy::new(&graph, budget, options, proof.saved(), control);

    let outcome = strategy.complete(&mut proof);
    let moves = proof.longest().moves.into();
    let witnesses = proof.longest().ends.map(|end| trimmed.position(&graph.position(end)));
    let evidence = evidence(&graph, &trimmed, &proof, &strategy.closed_by);
    match outcome {
        Ok(()) if proof.is_complete() => Ok(Finding::Exact(Diameter {
            moves,
            witnesses,
            components: graph.size().vertices() as u64 / graph.volume(),
            evidence,
            by_shape: options.by_shape.then(|| by_shape(&graph, &proof)).transpose()?,
        })),
        Ok(()) => Err(graph.fault("the searches ended with a class still open")),
        Err(limit @ (Error::TimedOut(_) | Error::TooLarge(_))) => {
            Ok(Finding::AtLeast(LowerBound { at_least: moves, witnesses, evidence, limit }))
        }
        Err(error) => Err(error),
    }
}

fn evidence(
    graph: &Graph,
    trimmed: &Trimmed,
    proof: &Proof,
    closed_by: &[Option<usize>],
) -> Vec<Evidence> {
    let searches = proof.searches().iter().map(|anchored| &anchored.search);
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
    for (class, closed_by) in closed_by.iter().enumerate() {
        if let Some(search) = *closed_by {
            let lengths = trimmed.widen(graph.space.shapes.lengths(graph.classes.leader(class)));
            evidence[search].closed.push(lengths.into_iter().map(usize::from).collect());
        }
    }
    evidence
}

fn by_shape(graph: &Graph, proof: &Proof) -> Result<ByShape> {
    let mut by_class = vec![Vec::new(); graph.classes.len()];
    for anchored in proof.searches() {
        let levels = anchored.search.levels.iter().flatten();
        by_class[graph.classes.of(anchored.search.source.shape)] =
            levels.map(|level| level.iter().sum()).collect();
    }
    if by_class.iter().any(Vec::is_empty) {
        return Err(graph.fault("a class has not been searched"));
    }
    Ok(ByShape::new(&graph.space.shapes, |shape| &by_class[graph.classes.of(shape)]))
}
