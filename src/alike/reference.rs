//! The textbook diameter with alike wagons: a search from every vertex of the explicit graph.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use petgraph::algo::connected_components;
use petgraph::graph::{NodeIndex, UnGraph};

use crate::answers::{ByShape, Cost, Diameter, Eccentricity, Finding, LowerBound};
use crate::control::{Control, Progress};
use crate::error::{Error, Result, too_large};
use crate::graph::{Counts, MAX_EXPLICIT_POSITIONS, explicit_graph};
use crate::puzzle::{Layout, Position};

/// About how many edges it follows in a second.
const EDGES_A_SECOND: f64 = 1e8;

pub fn cost(layout: &Layout) -> Result<Cost> {
    let counts = Counts::by_names(layout)?;
    let small = counts.positions.to_usize().filter(|&it| it <= MAX_EXPLICIT_POSITIONS);
    let Some((positions, edges)) = small.zip(counts.edges.to_usize()) else {
        too_large!(
            "the graph has {} positions, and the reference search of alike wagons takes at most {MAX_EXPLICIT_POSITIONS}",
            counts.positions
        );
    };
    let memory = positions * (300 + 120 * layout.tracks() + 4 * layout.wagons()) + 32 * edges;
    let seconds = positions as f64 * 2.0 * edges as f64 / EDGES_A_SECOND;
    Ok(Cost::in_memory(memory as u128, seconds))
}

/// The finding, and how many searches it took.
pub fn diameter(layout: &Layout, by_shape: bool, control: &Control) -> Result<(Finding, usize)> {
    control.check_memory(cost(layout)?.memory, "the reference search")?;
    let graph = explicit_graph(layout)?;
    let (mut moves, mut witnesses) = (0, [0, 0].map(|it| graph[NodeIndex::new(it)].clone()));
    let mut radius = usize::MAX;
    let mut pairs: Vec<BigUint> = Vec::new();
    let mut of_shape = BTreeMap::new();
    for (searches, source) in graph.node_indices().enumerate() {
        match control.check() {
            Err(limit @ Error::TimedOut(_)) => {
                let bound = LowerBound { at_least: moves, witnesses, evidence: Vec::new(), limit };
                return Ok((Finding::AtLeast(bound), searches));
            }
            outcome => outcome?,
        }
        let levels = levels(&graph, source);
        let eccentricity = levels.len() - 1;
        if eccentricity > moves {
            moves = eccentricity;
            witnesses = [source, levels[moves][0]].map(|end| graph[end].clone());
        }
        radius = radius.min(eccentricity);
        pairs.resize(moves + 1, BigUint::ZERO);
        pairs.iter_mut().zip(&levels).for_each(|(pairs, level)| *pairs += level.len());
        let farthest = of_shape.entry(graph[source].shape()).or_insert((0, 0));
        *farthest = (eccentricity, levels[eccentricity].len() as u64).max(*farthest);
        let fraction = searches as f64 / graph.node_count() as f64;
        control.report(Progress::new(searches + 1, eccentricity, fraction));
    }
    let shapes = of_shape.into_iter().map(|(shape, (eccentricity, antipodes))| Eccentricity {
        shape,
        eccentricity,
        antipodes,
    });
    let by_shape = by_shape.then(|| ByShape { radius, pairs, shapes: shapes.collect() });
    let components = connected_components(&graph) as u64;
    let found = Diameter { moves, witnesses, components, evidence: Vec::new(), by_shape };
    Ok((Finding::Exact(found), graph.node_count()))
}

/// The vertices at each distance from `source`.
fn levels(graph: &UnGraph<Position, ()>, source: NodeIndex) -> Vec<Vec<NodeIndex>> {
    let mut is_reached = vec![false; graph.node_count()];
    is_reached[source.index()] = true;
    let next = |level: &Vec<NodeIndex>| {
        let neighbours = level.iter().flat_map(|&vertex| graph.neighbors(vertex));
        let new = neighbours.filter(|it| !std::mem::replace(&mut is_reached[it.index()], true));
        Some(new.collect::<Vec<_>>()).filter(|level| !level.is_empty())
    };
    std::iter::successors(Some(vec![source]), next).collect()
}
