//! A search of the whole graph from one vertex.

use std::collections::VecDeque;
use std::ops::ControlFlow::Break;

use super::checks::{check_fringe, check_volume};
use super::graph::{Graph, Pair, Vertex};
use super::search::{Beyond, Search};
use crate::control::Control;
use crate::engine::{BitBall, Fringe};
use crate::error::Result;

/// A fringe is worth keeping once it has at most one vertex in so many.
const THINNESS: u64 = 32;

/// The vertex that the last level of `ball` added first, if it added any. **Collective.**
pub fn first_newest(ball: &BitBall, control: &Control) -> Result<Option<Vertex>> {
    let mut first = None;
    ball.list_newest(control, |address| {
        first = Some(Vertex::at(address, ball.tiling().size().labels));
        Ok(Break(()))
    })?;
    Ok(first)
}

/// **Collective.** Searches from `source`, and keeps up to `allowance` bytes of its last fringes.
/// `each_level` sees the ball after each level, with the farthest pair so far.
pub fn search(
    graph: &Graph,
    ball: &mut BitBall,
    source: Vertex,
    allowance: u64,
    control: &Control,
    mut each_level: impl FnMut(&mut BitBall, Pair),
) -> Result<Search> {
    let classes = &graph.classes;
    let component = match allowance {
        0 => None,
        _ => graph.component(source, ball.tiling(), control)?,
    };
    let (_, ragged_component) = ball.measure(component.as_ref(), control)?;
    let mut search = Search {
        source,
        farthest: Pair { moves: 0, ends: [source; 2] },
        depths: vec![0; classes.len()],
        levels: None,
        fringes: VecDeque::new(),
        first_radius: 0,
        complete_from: vec![0; classes.len()],
    };
    let mut levels = Vec::new();
    let mut reached = vec![0; classes.len()];

    ball.start_at(source.address(), control)?;
    loop {
        let radius = ball.radius() as u16;
        let counts = ball.counts_by(&classes.of_shape, classes.len(), control)?;
        let level: Vec<_> =
            counts.iter().zip(&reached).map(|(now, &before)| now.wrapping_sub(before)).collect();
        for class in (0..classes.len()).filter(|&class| level[class] > 0) {
            search.depths[class] = radius;
        }
        levels.push(level);
        reached = counts;
        if let Some(end) = first_newest(ball, control)? {
            search.farthest = Pair { moves: radius, ends: [source, end] };
        }

        let missing = graph.volume().saturating_sub(ball.count());
        let tiles = missing.min(graph.size().tiles() as u64);
        let bytes = Fringe::bytes(
            graph.size(),
            tiles,
            missing.min(ball.partial_chunks() + ragged_component),
        );
        if missing > 0 && missing <= graph.volume() / THINNESS && bytes <= allowance / 2 {
            while search.bytes() + bytes > allowance {
                search.forget();
            }
            let beyond = Beyond::new(ball.fringe(component.as_ref()), bytes, graph, control)?;
            check_fringe(graph, &reached, &beyond)?;
            search.fringes.push_back(beyond);
        } else if missing > 0 {
            search.fringes.clear();
            search.first_radius = radius + 1;
        }

        each_level(ball, search.farthest);
        if u128::from(ball.count()) == graph.size().vertices() || !ball.grow(control)? {
            break;
        }
    }
    check_volume(graph, &reached)?;
    Ok(Search { levels: Some(levels), ..search })
}
