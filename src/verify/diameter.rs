//! The diameter of a row: two positions are that far apart, and none are farther.

use std::path::Path;

use num_bigint::BigUint;

use super::check::{Check, Failure, agree, position, wrong};
use super::routes::{self, Routed};
use crate::control::Control;
use crate::puzzle::{Layout, Pattern, Position};
use crate::table::Graph;

/// The diameter of a component, which an exact row gives in two or three cells.
pub fn claimed(graph: &Graph) -> Result<usize, Failure> {
    let Some(moves) = graph.component_diameter else { wrong!("component_diameter is empty") };
    let others = [("diameter", graph.diameter), ("diameter_at_least", graph.diameter_at_least)];
    for (column, cell) in others {
        if let Some(other) = cell.filter(|&other| other != moves) {
            wrong!("{column} is given as {other}, but component_diameter as {moves}");
        }
    }
    Ok(moves)
}

fn has_witnesses(graph: &Graph) -> bool {
    graph.witnesses.iter().any(|witness| !witness.is_empty())
}

/// The row's witnesses are as far apart as it says.
pub fn check_witnesses(layout: &Layout, graph: &Graph, control: &Control) -> Check {
    if !has_witnesses(graph) {
        return Ok(None);
    }
    let from = position(layout, "witness_from", &graph.witnesses[0])?;
    let to = position(layout, "witness_to", &graph.witnesses[1])?;
    check_apart(&[from, to], claimed(graph)?, control)
}

fn check_apart([from, to]: &[Position; 2], claimed: usize, control: &Control) -> Check {
    let Routed { found, route } = routes::distance(from, &Pattern::like(to), control)?;
    match found {
        None => wrong!("the witnesses are in different components"),
        Some(moves) if moves != claimed => {
            wrong!("the witnesses are {moves} moves apart, not {claimed}")
        }
        Some(moves) => Ok(Some(format!("witnesses {moves} apart by {route}"))),
    }
}

/// No two positions of a component are farther apart than the row says.
pub fn check_upper_bound(
    layout: &Layout,
    graph: &Graph,
    checkpoint: Option<&Path>,
    control: &Control,
) -> Check {
    let claimed = claimed(graph)?;
    let Routed { found, route } = routes::diameter(layout, checkpoint, control)?;
    let moves = found.moves;
    if moves != claimed {
        let [from, to] = &found.witnesses;
        wrong!("the diameter is {moves}, not {claimed}: from {from} to {to}");
    }
    let components = BigUint::from(found.components);
    agree("components", graph.components.as_ref(), &components)?;
    if graph.diameter.is_some() && found.components > 1 {
        wrong!("a diameter is given, but the graph has {components} components");
    }
    let shown = format!("none farther by {route}");
    if has_witnesses(graph) {
        return Ok(Some(shown));
    }
    let apart = check_apart(&found.witnesses, claimed, control)?;
    Ok(apart.map(|apart| format!("new {apart}; {shown}")))
}
