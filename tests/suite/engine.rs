//! The fast engine, held to the reference search and to the explicit graph.

use std::collections::BTreeMap;

use inglenook::graph::{Shapes, explicit_graph};
use inglenook::puzzle::{Layout, Pattern, Position, Wagon};
use inglenook::search::{HARDEST, diameter, distances, each_start};
use inglenook::{Control, Engine};
use petgraph::algo::{connected_components, dijkstra};
use proptest::prelude::*;

use crate::common::{layouts, patterns, positions, seeded};

fn reference() -> Control {
    Control::default().with_engine(Engine::Reference)
}

pub type Problem = (Layout, Vec<Pattern>, Vec<Pattern>);

pub fn problems(layouts: impl Strategy<Value = Layout>) -> impl Strategy<Value = Problem> {
    layouts.prop_flat_map(|layout| {
        let union = || prop::collection::vec(patterns(&layout), 1..=3);
        let starts = prop_oneof![1 => Just(vec![Pattern::anywhere(&layout)]), 2 => union()];
        (Just(layout.clone()), starts, union())
    })
}

fn table(
    (layout, starts, goals): &Problem,
    at: Option<usize>,
    control: &Control,
) -> BTreeMap<Position, Option<usize>> {
    let mut table = BTreeMap::new();
    let note = |start: &Position, moves| {
        assert_eq!(table.insert(start.clone(), moves), None, "a start is listed once");
        Ok(())
    };
    each_start(layout, starts, goals, at, control, note).unwrap();
    table
}

fn distance(layout: &Layout, [from, to]: &[Position; 2], control: &Control) -> Option<usize> {
    distances(layout, &[from.into()], &[to.into()], control).unwrap().worst()
}

fn agrees_with_the_reference(problem @ (layout, starts, goals): &Problem, threads: usize) {
    let expected = distances(layout, starts, goals, &reference()).unwrap();
    let first = distances(layout, starts, goals, &Control::default().with_threads(1)).unwrap();
    assert_eq!(
        (&first.histogram, &first.unreachable),
        (&expected.histogram, &expected.unreachable)
    );
    assert_eq!(first.hardest.len(), expected.hardest.len());
    assert!(first.hardest.len() <= HARDEST);
    let hardest = table(problem, first.worst(), &Control::default());
    assert!(first.hardest.iter().all(|start| hardest[start] == first.worst()));
    let control = Control::default().with_threads(threads);
    assert_eq!(distances(layout, starts, goals, &control).unwrap(), first);
}

/// The greatest distance from any shape, with no class skipped.
fn diameter_from_every_shape(layout: &Layout) -> usize {
    let (shapes, order) =
        (Shapes::new(layout).unwrap(), (0..layout.wagons() as Wagon).collect::<Vec<_>>());
    let (anywhere, control) = ([Pattern::anywhere(layout)], Control::default().with_threads(1));
    let farthest = |shape| {
        distances(layout, &anywhere, &[(&shapes.join(shape, &order)).into()], &control)
            .unwrap()
            .worst()
            .unwrap()
    };
    (0..shapes.len()).map(farthest).max().unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn small_searches_agree_with_the_reference(problem in problems(layouts(1..=7, 25_000)), threads in 1..=5_usize) {
        agrees_with_the_reference(&problem, threads);
    }

    #[test]
    fn each_start_has_the_distance_that_the_reference_gives(problem in problems(layouts(1..=7, 11_000)), at in prop::option::of(0..8_usize)) {
        prop_assert_eq!(table(&problem, at, &Control::default()), table(&problem, at, &reference()));
    }

    #[test]
    fn the_pruned_diameter_is_that_of_all_pairs(layout in layouts(1..=5, 500)) {
        let graph = explicit_graph(&layout).unwrap();
        let all_pairs = graph.node_indices().flat_map(|from| dijkstra(&graph, from, None, |_| 1).into_values()).max();
        for control in [Control::default(), reference()] {
            let found = diameter(&layout, &control).unwrap();
            prop_assert_eq!(Some(found.moves), all_pairs);
            prop_assert_eq!(found.components, connected_components(&graph) as u64);
            prop_assert_eq!(distance(&layout, &found.witnesses, &reference()), all_pairs);
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn the_pruned_diameter_is_that_of_a_search_from_every_shape(layout in layouts(6..=9, 4_000_000), threads in 2..=5_usize) {
        let [alone, together] = [1, threads].map(|threads| diameter(&layout, &Control::default().with_threads(threads)).unwrap());
        prop_assert_eq!(alone.moves, diameter_from_every_shape(&layout));
        prop_assert_eq!(distance(&layout, &alone.witnesses, &Control::default()), Some(alone.moves));
        prop_assert_eq!(alone, together);
    }

    /// The reference is too slow here, but the distance from a to b must be that from b to a,
    /// although the two searches label the wagons differently.
    #[test]
    fn distances_are_symmetric_in_graphs_of_many_tiles(
        (layout, a, b) in layouts(9..=10, 60_000_000).prop_flat_map(|layout| (Just(layout.clone()), patterns(&layout), positions(&layout)))
    ) {
        let (a, b, control) = ([a], [Pattern::from(&b)], Control::default());
        let nearest = distances(&layout, &a, &b, &control).unwrap().histogram.iter().position(|count| count.bits() > 0);
        prop_assert_eq!(distances(&layout, &b, &a, &control).unwrap().worst(), nearest);
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn searches_of_whole_tiles_agree_with_the_reference(problem in problems(layouts(8..=9, 1_100_000)), threads in 2..=5_usize) {
        agrees_with_the_reference(&problem, threads);
    }
}
