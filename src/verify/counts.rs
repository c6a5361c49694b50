//! The counts of a row.
//!
//! A sweep takes the positions and edges from generating functions, and here the shapes and their
//! moves are listed. The loop group gives the components to both, so here it only finds a false
//! cell early. They are confirmed by the number of positions that a search reaches.

use num_bigint::BigUint;

use super::check::{Check, agree};
use crate::control::Control;
use crate::error::Error;
use crate::graph::{LoopGroup, Shapes, arrangements};
use crate::puzzle::Layout;
use crate::table::Graph;

pub fn check(layout: &Layout, graph: &Graph, control: &Control) -> Check {
    let bytes = Shapes::count(layout)? * layout.tracks() * size_of::<u16>();
    control.check_memory(bytes as u128, "the list of shapes")?;
    let shapes = Shapes::new(layout)?;
    let mut moves = 0_u128;
    for shape in 0..shapes.len() {
        control.check()?;
        let lengths = shapes.lengths(shape);
        moves += layout.moves_of_shape(|track| lengths[track].into()).count() as u128;
    }
    let orders = arrangements(&layout.colour_sizes());
    agree("positions", graph.positions.as_ref(), &(&orders * shapes.len()))?;
    agree("edges", graph.edges.as_ref(), &(orders * BigUint::from(moves / 2)))?;
    drop(shapes);

    match LoopGroup::new(layout, control).and_then(|group| group.components_by_names()) {
        Ok(components) => agree("components", graph.components.as_ref(), &components)?,
        Err(Error::TooLarge(_)) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(Some("counts recomputed".into()))
}
