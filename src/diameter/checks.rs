//! What every search must satisfy. A failure means a fault in the program or in the machine.

use super::graph::Graph;
use super::search::Search;
use crate::error::Result;

/// Fails with an internal error about the graph, unless something `holds`.
fn ensure(holds: bool, graph: &Graph, fault: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(graph.fault(fault())) }
}

fn lengths(graph: &Graph, class: usize) -> &[u16] {
    graph.space.shapes.lengths(graph.classes.leader(class))
}

/// So many vertices of each class are those that the loop group gives a component.
fn check_volume(graph: &Graph, reached: &[u64]) -> Result<()> {
    for (class, &reached) in reached.iter().enumerate() {
        let volume = graph.volume_of(class);
        ensure(reached == volume, graph, || {
            format!(
                "a search reached {reached} positions of the shape {:?} and its like, where the loop group gives {volume}",
                lengths(graph, class)
            )
        })?;
    }
    Ok(())
}

/// The levels of an exhaustive search make up the component, and so does each fringe with the levels
/// inside it. Its depths and its farthest vertex are those of its levels.
pub fn check_levels(graph: &Graph, search: &Search) -> Result<()> {
    let Some(levels) = &search.levels else { return Ok(()) };
    let add =
        |a: &[u64], b: &[u64]| a.iter().zip(b).map(|(a, &b)| a.wrapping_add(b)).collect::<Vec<_>>();
    let mut reached = vec![0; graph.classes.len()];
    let mut depths = vec![0; graph.classes.len()];
    for (radius, level) in (0_u16..).zip(levels) {
        reached = add(&reached, level);
        depths
            .iter_mut()
            .zip(level)
            .filter(|(_, count)| **count > 0)
            .for_each(|(it, _)| *it = radius);
        let kept =
            radius.checked_sub(search.first_radius).and_then(|it| search.fringes.get(it.into()));
        kept.map_or(Ok(()), |beyond| check_volume(graph, &add(&reached, &beyond.counts)))?;
    }
    check_volume(graph, &reached)?;
    let agree = depths == search.depths && depths.iter().max() == Some(&search.farthest.moves);
    ensure(agree, graph, || "the depths of a search are not those of its levels".into())
}

/// Counts the pairs of positions of two classes that are d moves apart, from either end. All the
/// positions of a class are alike, so each count is the size of one class times a level of its search.
pub fn check_symmetry(graph: &Graph, first: &Search, second: &Search) -> Result<()> {
    let (Some(from_a), Some(from_c)) = (&first.levels, &second.levels) else { return Ok(()) };
    let [a, c] = [first, second].map(|search| graph.classes.of(search.source.shape));
    let pairs = |levels: &[Vec<u64>], from: usize, to: usize, moves: usize| {
        let reached = levels.get(moves).map_or(0, |level| level[to]);
        graph.classes.members[from].len() as u128 * u128::from(reached)
    };
    for moves in 0..from_a.len().max(from_c.len()) {
        ensure(pairs(from_a, a, c, moves) == pairs(from_c, c, a, moves), graph, || {
            format!(
                "the searches from the shapes {:?} and {:?} disagree on the pairs that are {moves} moves apart",
                lengths(graph, a),
                lengths(graph, c)
            )
        })?;
    }
    Ok(())
}
