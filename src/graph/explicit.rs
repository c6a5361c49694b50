//! The whole graph, vertex by vertex, from the rules alone. It assumes no symmetry.

use std::collections::HashMap;

use itertools::Itertools;
use petgraph::graph::UnGraph;

use super::{arrangements::orders, counts::Counts, shapes::Shapes};
use crate::error::{Result, too_large};
use crate::puzzle::{Layout, Position, Wagon};

/// The most positions that [`explicit_graph`] builds.
pub const MAX_EXPLICIT_POSITIONS: usize = 2_500_000;

impl Shapes {
    /// Every position of the layout, shape by shape. Of those that are written alike it has one.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        let shapes = self.clone();
        let orders = orders(self.layout(), (0..self.layout().wagons() as Wagon).collect());
        (0..self.len())
            .cartesian_product(orders)
            .map(move |(shape, order)| shapes.join(shape, &order))
    }
}

/// Definitions 3 and 6 of the paper, as a petgraph graph. Alike wagons are not told apart.
///
/// ```
/// let tower_of_london = inglenook::puzzle::Layout::cards(3, &[1, 2, 3])?;
/// let graph = inglenook::graph::explicit_graph(&tower_of_london)?;
/// assert_eq!((graph.node_count(), graph.edge_count()), (36, 54));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn explicit_graph(layout: &Layout) -> Result<UnGraph<Position, ()>> {
    let positions = Counts::by_names(layout)?.positions;
    if positions > MAX_EXPLICIT_POSITIONS.into() {
        too_large!(
            "the graph has {positions} positions, and at most {MAX_EXPLICIT_POSITIONS} are built one by one"
        );
    }
    let mut graph = UnGraph::default();
    let vertex: HashMap<_, _> = Shapes::new(layout)?
        .positions()
        .map(|position| (position.kinds(), graph.add_node(position)))
        .collect();
    for from in graph.node_indices() {
        let neighbours =
            layout.neighbours(&graph[from]).map(|(_, position)| vertex[&position.kinds()]);
        for to in neighbours.filter(|&to| from < to).collect_vec() {
            graph.add_edge(from, to, ());
        }
    }
    Ok(graph)
}
