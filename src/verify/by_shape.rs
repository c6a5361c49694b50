//! The radius and the mean distance of a row.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;

use super::check::{Check, agree, means_agree};
use super::routes;
use crate::control::Control;
use crate::error::Result;
use crate::graph::Shapes;
use crate::puzzle::{Layout, Pattern, Wagon};
use crate::search::{self, DiameterJob, Mean};
use crate::table::Graph;

pub fn is_claimed(graph: &Graph) -> bool {
    graph.radius.is_some() || graph.mean_distance.is_some()
}

pub fn check(layout: &Layout, graph: &Graph, control: &Control) -> Check {
    if !is_claimed(graph) {
        return Ok(None);
    }
    let (radius, mean) = if layout.has_alike() || search::is_refereed(layout, control) {
        let job = DiameterJob { by_shape: true, ..routes::audit(None) };
        let found = search::find_diameter(layout, &job, control)?.exact()?.by_shape;
        found.map(|found| (found.radius, found.mean_distance())).expect("it was asked for")
    } else {
        radius_and_mean(layout, control)?
    };
    agree("radius", graph.radius.as_ref(), &radius)?;
    means_agree("mean_distance", graph.mean_distance.as_ref(), mean)?;
    Ok(Some("radius and mean by a search from each shape".into()))
}

/// Renaming the wagons is a symmetry, so one search from each shape meets every pair.
fn radius_and_mean(layout: &Layout, control: &Control) -> Result<(usize, Option<Mean>)> {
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
    Ok((radius, Mean::of(&pairs)))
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
