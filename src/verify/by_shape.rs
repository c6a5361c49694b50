//! The radius and the mean distance of a row.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;

use super::check::{Check, agree, means_agree};
use super::routes;
use crate::control::Control;
use crate::graph::Shapes;
use crate::puzzle::{Layout, Pattern, Wagon};
use crate::search::Mean;
use crate::sweep::Graph;

/// Renaming the wagons is a symmetry, so one search from each shape meets every pair.
pub fn check(layout: &Layout, graph: &Graph, control: &Control) -> Check {
    if graph.radius.is_none() && graph.mean_distance.is_none() {
        return Ok(None);
    }
    let shapes = Shapes::new(layout)?;
    let order = (0..layout.wagons() as Wagon).collect_vec();
    let anywhere = Pattern::anywhere(layout);
    let mut radius = usize::MAX;
    let mut pairs: Vec<BigUint> = Vec::new();
    for alike in alike_shapes(&shapes) {
        let source = Pattern::from(&shapes.join(alike[0], &order));
        let levels = routes::distances(&anywhere, &source, control)?.found.histogram;
        radius = radius.min(levels.len() - 1);
        pairs.resize(pairs.len().max(levels.len()), BigUint::ZERO);
        for (sum, level) in pairs.iter_mut().zip(levels).skip(1) {
            *sum += level * alike.len();
        }
    }
    agree("radius", graph.radius.as_ref(), &radius)?;
    means_agree("mean_distance", graph.mean_distance.as_ref(), Mean::of(&pairs))?;
    Ok(Some("radius and mean by a search from each shape".into()))
}

/// Groups the shapes that become each other when sidings or piles of equal room are exchanged.
fn alike_shapes(shapes: &Shapes) -> impl Iterator<Item = Vec<usize>> {
    let layout = shapes.layout();
    let first_siding = layout.tracks() - layout.sidings().len();
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for shape in 0..shapes.len() {
        let lengths = shapes.lengths(shape);
        let sidings =
            (first_siding..layout.tracks()).map(|track| (layout.room(track), lengths[track]));
        groups.entry(sidings.sorted().collect_vec()).or_default().push(shape);
    }
    groups.into_values()
}
