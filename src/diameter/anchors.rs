//! Vertices near the source of a search, for Rule 2.

use super::graph::{Graph, Vertex};

/// How many anchors a shape gets, and a class.
const MOST: usize = 32;

#[derive(Clone, Copy)]
pub struct Anchor {
    pub vertex: Vertex,
    /// The length of some path from the source to it.
    pub moves: u16,
}

/// For each class, its anchors within `radius` moves of `source`, the nearest first.
///
/// This is a breadth-first search that passes over a shape once it has enough anchors. So the first
/// anchor of each shape is as near as that shape comes.
pub fn anchors(graph: &Graph, source: Vertex, radius: u16) -> Vec<Vec<Anchor>> {
    let mut orders = vec![Vec::new(); graph.space.shapes.len()];
    orders[source.shape].push(source.order);
    let mut queue = vec![Anchor { vertex: source, moves: 0 }];
    let mut next = 0;
    while let Some(&Anchor { vertex, moves }) = queue.get(next).filter(|it| it.moves < radius) {
        for arrow in graph.space.arrows(vertex.shape) {
            let shape = arrow.shape as usize;
            if orders[shape].len() == MOST {
                continue;
            }
            let mut order = vertex.order;
            arrow.swap.apply(&mut order);
            if !orders[shape].contains(&order) {
                orders[shape].push(order);
                queue.push(Anchor { vertex: Vertex { shape, order }, moves: moves + 1 });
            }
        }
        next += 1;
    }
    let mut by_class = vec![Vec::new(); graph.classes.len()];
    for anchor in queue {
        let anchors = &mut by_class[graph.classes.of(anchor.vertex.shape)];
        if anchors.len() < MOST {
            anchors.push(anchor);
        }
    }
    by_class.iter_mut().for_each(Vec::shrink_to_fit);
    by_class
}

/// The most bytes that [`anchors`] takes while it works, with so many shapes.
pub fn bytes(shapes: u128) -> u128 {
    shapes * (4 * MOST * size_of::<Anchor>()) as u128
}
