//! The loop group, and the obstacle that explains it.

use inglenook::Control;
use inglenook::graph::LoopGroup;
use inglenook::puzzle::{Layout, Pattern, Puzzle};
use inglenook::{search, theory};
use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::common::{layouts, patterns, positions, seeded};

/// Every layout of both puzzles within these bounds, with its tracks in every order.
fn grid(wagons: usize, tracks: usize, capacity: usize) -> impl Iterator<Item = Layout> {
    let lists =
        (2..=tracks).flat_map(|n| vec![1..=capacity; n].into_iter().multi_cartesian_product());
    iproduct!([Puzzle::Inglenook, Puzzle::Cards], 1..=wagons, lists.collect_vec())
        .filter_map(|(puzzle, w, capacities)| Layout::new(puzzle, w, capacities).ok())
}

#[test]
fn the_obstacle_accounts_for_every_component() {
    let control = Control::default();
    for layout in grid(14, 4, 5).chain(grid(9, 6, 2)) {
        let w = layout.wagons();
        let stuck = match theory::obstacle(&layout) {
            None => 0,
            Some(obstacle) if obstacle.order_is_fixed() => w,
            Some(obstacle) => obstacle.trapped().iter().map(|&(_, count)| count).sum(),
        };
        let ways: BigUint = (w - stuck + 1..=w).map(BigUint::from).product();
        assert_eq!(LoopGroup::new(&layout, &control).unwrap().components(), ways, "{layout}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_group_and_the_search_agree_on_what_can_be_reached(
        (layout, start, goals) in layouts(2..=6, 3_000).prop_flat_map(|layout| {
            let goals = prop::collection::vec(patterns(&layout), 1..=2);
            (Just(layout.clone()), positions(&layout), goals)
        })
    ) {
        let control = Control::default().with_threads(1).with_memory(1 << 30);
        let found = search::distances(&layout, &[Pattern::from(&start)], &goals, &control)?;
        let reached = LoopGroup::new(&layout, &control)?.can_reach(&start, &goals)?;
        prop_assert_eq!(reached, found.worst().is_some());
    }
}
