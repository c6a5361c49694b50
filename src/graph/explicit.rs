//! The whole graph, vertex by vertex, from the rules alone. It assumes no symmetry.

use std::collections::HashMap;

use itertools::Itertools;
use petgraph::graph::UnGraph;

use super::{counts::Counts, shapes::Shapes};
use crate::error::{Result, too_large};
use crate::puzzle::{Layout, Position, Wagon};

/// The most positions that [`explicit_graph`] builds.
pub const MAX_EXPLICIT_POSITIONS: usize = 2_500_000;

impl Shapes {
    /// Every position of the layout, shape by shape.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let w = self.layout().wagons();
        (0..self.len()).flat_map(move |shape| {
            (0..w as Wagon).permutations(w).map(move |order| self.join(shape, &order))
        })
    }
}

/// Definitions 3 and 6 of the paper, as a petgraph graph.
///
/// ```
/// let tower_of_london = inglenook::puzzle::Layout::cards(3, &[1, 2, 3])?;
/// let graph = inglenook::graph::explicit_graph(&tower_of_london)?;
/// assert_eq!((graph.node_count(), graph.edge_count()), (36, 54));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn explicit_graph(layout: &Layout) -> Result<UnGraph<Position, ()>> {
    let positions = Counts::of(layout)?.positions;
    if positions > MAX_EXPLICIT_POSITIONS.into() {
        too_large!(
            "the graph has {positions} positions, and at most {MAX_EXPLICIT_POSITIONS} are built one by one"
        );
    }
    let mut graph = UnGraph::default();
    let vertex: HashMap<_, _> = Shapes::new(layout)?
        .positions()
        .map(|position| (position.clone(), graph.add_node(position)))
        .collect();
    for from in graph.node_indices() {
        let neighbours = layout.neighbours(&graph[from]).map(|(_, position)| vertex[&position]);
        for to in neighbours.filter(|&to| from < to).collect_vec() {
            graph.add_edge(from, to, ());
        }
    }
    Ok(graph)
}
