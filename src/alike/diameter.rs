//! The diameter of the graph in which alike wagons are not told apart.

use num_traits::ToPrimitive;

use super::balls::LANES;
use super::graph::{Graph, Size};
use super::pairs::Pairs;
use super::proof::Proof;
use super::reference;
use super::symmetry::symmetries;
use crate::answers::{ByShape, Cost, Diameter, Eccentricity, Finding, LowerBound};
use crate::control::{Control, Engine};
use crate::error::{Error, Result};
use crate::graph::{Counts, LoopGroup};
use crate::puzzle::{Layout, Puzzle};

/// About how many links one thread follows in a second, for all the lanes at once.
const LINKS_A_SECOND: f64 = 2e9;

/// The finding, and how many searches it took. They are too many to be kept as evidence. An
/// `audit` takes another route.
pub fn diameter(
    layout: &Layout,
    by_shape: bool,
    audit: bool,
    control: &Control,
) -> Result<(Finding, usize)> {
    control.check_alone("a diameter of alike wagons")?;
    if control.engine() == Engine::Reference {
        return reference::diameter(layout, by_shape, control);
    }
    let (size, components) = measure(layout, control)?;
    control.check_memory(bytes(size, components), "the search")?;
    control.install(|| {
        let graph = Graph::new(layout, layout.colours(), control)?;
        let mut proof = Proof::new(&graph, audit);
        let outcome = proof.complete(components, control).and_then(|()| {
            let pairs = by_shape.then(|| Pairs::new(&graph, components, audit, control));
            pairs.transpose()
        });
        let (moves, witnesses) = (proof.longest as usize, proof.ends.map(|it| graph.position(it)));
        let evidence = Vec::new();
        let pairs = match outcome {
            Ok(pairs) => pairs,
            Err(limit @ Error::TimedOut(_)) => {
                let bound = LowerBound { at_least: moves, witnesses, evidence, limit };
                return Ok((Finding::AtLeast(bound), proof.searches));
            }
            Err(error) => return Err(error),
        };
        let searches = proof.searches + pairs.as_ref().map_or(0, |pairs| pairs.searches);
        let by_shape = pairs.map(|pairs| checked(&graph, pairs, moves)).transpose()?;
        let components = components as u64;
        let found = Diameter { moves, witnesses, components, evidence, by_shape };
        Ok((Finding::Exact(found), searches))
    })
}

/// The size of the graph, and the number of its components.
fn measure(layout: &Layout, control: &Control) -> Result<(Size, usize)> {
    let size = Size::of(layout, &layout.colour_sizes(), control)?;
    // The group takes less than the graph, whose need is the one to report.
    let group = LoopGroup::new(layout, &control.clone().with_memory(u64::MAX))?;
    Ok((size, group.components_by_names()?.to_usize().expect("each component has a vertex")))
}

fn bytes(size: Size, components: usize) -> u128 {
    (size.bytes + Proof::bytes(size, components)) as u128
}

/// Checks the pairs against the count of the edges and against the `diameter`.
fn checked(graph: &Graph, pairs: Pairs, diameter: usize) -> Result<ByShape> {
    let edges = Counts::by_names(graph.layout())?.edges;
    let neighbours = pairs.at.get(1).copied().unwrap_or(0);
    graph.ensure(edges * 2_u8 == neighbours.into() && pairs.at.len() == diameter + 1, || {
        "the distances of all pairs disagree with the edges or the diameter".into()
    })?;
    let shapes =
        pairs.of_shape.into_iter().enumerate().map(|(shape, (eccentricity, antipodes))| {
            let shape = graph.shapes().lengths(shape).iter().map(|&length| length.into()).collect();
            Eccentricity { shape, eccentricity, antipodes }
        });
    let shapes = shapes.collect();
    Ok(ByShape {
        radius: pairs.radius,
        pairs: pairs.at.into_iter().map(Into::into).collect(),
        shapes,
    })
}

/// What [`diameter`] will take.
pub fn cost(layout: &Layout, by_shape: bool, control: &Control) -> Result<Cost> {
    match control.engine() {
        Engine::Fast => measure(layout, control).map(|(size, components)| {
            Cost::in_memory(
                bytes(size, components),
                seconds(layout, size, components, by_shape) / control.threads() as f64,
            )
        }),
        Engine::Reference => reference::cost(layout),
    }
}

/// A fit to timings of 10 to 20 wagons in two to four colours, on one thread.
///
/// On three tracks the graph is long, and three rounds of searches close it. On more it is round,
/// and the rounds grow as the root of its size.
fn seconds(layout: &Layout, size: Size, components: usize, by_shape: bool) -> f64 {
    let vertices = size.vertices as f64 / components as f64;
    let symmetries = symmetries(layout, &layout.colour_sizes()).to_f64().unwrap_or(f64::MAX);
    let all_rounds = (vertices / symmetries / LANES as f64).ceil();
    let (mut levels, mut rounds) = (1.3 * vertices.log2(), vertices.sqrt() / symmetries / 6.0);
    if layout.tracks() == 3 {
        let shortest = (0..3).map(|track| layout.room(track)).min().expect("there are tracks");
        let share = if layout.puzzle() == Puzzle::Cards { 0.5 } else { 0.8 };
        let long = share * layout.wagons() as f64 * vertices.log2() / shortest as f64;
        if long > levels {
            (levels, rounds) = (long, 0.0);
        }
    }
    let rounds = rounds.max(3.0).min(all_rounds) + if by_shape { 1.5 * all_rounds } else { 0.0 };
    rounds * levels * 2.0 * size.links as f64 / LINKS_A_SECOND
}
