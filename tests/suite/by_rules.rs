//! The searches by the rules: against the reference, and as a check on the fast engine where the
//! reference cannot follow.

use inglenook::graph::{Counts, Shapes, factorial};
use inglenook::puzzle::{Layout, Pattern, Position, Wagon};
use inglenook::search::{self, Distances, HARDEST, Within, distance_by_rules, distances_within};
use inglenook::{Control, Engine};
use itertools::Itertools;
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::common::{layouts, patterns, positions, seeded};

fn reference() -> Control {
    Control::default().with_engine(Engine::Reference)
}

/// A layout, its starts and its goals.
fn questions(positions: usize) -> impl Strategy<Value = (Layout, Vec<Pattern>, Vec<Pattern>)> {
    layouts(1..=6, positions).prop_flat_map(|layout| {
        let union = || prop::collection::vec(patterns(&layout), 1..=3);
        (Just(layout.clone()), union(), union())
    })
}

fn moves_of(layout: &Layout, start: &Position, goals: &[Pattern]) -> Option<usize> {
    search::distances(layout, &[start.into()], goals, &reference()).unwrap().worst()
}

/// Asserts that `found` is the first levels of `whole`, and claims no more than is true.
fn assert_begins(found: &Within, whole: &Distances, most: usize) {
    assert_eq!(found.starts(), whole.starts());
    let Some(finished) = &found.finished else {
        let levels = whole.histogram.iter().cloned().pad_using(most + 1, |_| BigUint::ZERO);
        assert_eq!(found.histogram, levels.take(most + 1).collect_vec());
        assert_ne!(found.beyond, BigUint::ZERO);
        return;
    };
    assert_eq!(found.histogram, whole.histogram);
    assert_eq!(finished.histogram, whole.histogram);
    assert_eq!(finished.unreachable, whole.unreachable);
    assert_eq!(finished.hardest.iter().unique().count(), whole.hardest.len());
    assert!(finished.hardest.len() <= HARDEST);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_first_levels_are_those_of_the_reference(
        (layout, starts, goals) in questions(6000),
        most in 0..12_usize,
    ) {
        let whole = search::distances(&layout, &starts, &goals, &reference()).unwrap();
        for control in [reference(), Control::default()] {
            let found = distances_within(&layout, &starts, &goals, most, &control).unwrap();
            assert_begins(&found, &whole, most);
        }
        let found = distances_within(&layout, &starts, &goals, usize::MAX, &reference()).unwrap();
        assert_begins(&found, &whole, usize::MAX);
        for start in &found.finished.unwrap().hardest {
            prop_assert!(starts.iter().any(|pattern| pattern.matches(start)));
            prop_assert_eq!(distance_by_rules(&layout, start, &goals, &reference()).unwrap(), whole.worst());
        }
    }

    #[test]
    fn the_search_from_both_ends_finds_the_distance_of_the_reference(
        (layout, start, goals) in questions(6000).prop_flat_map(|(layout, _, goals)| {
            (Just(layout.clone()), positions(&layout), Just(goals))
        })
    ) {
        let moves = distance_by_rules(&layout, &start, &goals, &Control::default()).unwrap();
        prop_assert_eq!(moves, moves_of(&layout, &start, &goals));
    }
}

/// Their graphs have up to 37 billion positions, but their components are small.
#[test]
fn the_fast_engine_agrees_with_the_rules_on_tight_layouts_of_11_to_13_wagons() {
    let tight = [
        Layout::inglenook(11, 1, &[3, 5, 5]),
        Layout::cards(11, &[4, 5, 5]),
        Layout::inglenook(12, 2, &[3, 4, 5]),
        Layout::cards(12, &[2, 6, 6]),
        Layout::cards(13, &[2, 6, 7]),
    ];
    // The engine touches only the memory of the tiles that it reaches.
    let fast = Control::default().with_memory(u64::MAX);
    let mut random = fastrand::Rng::with_seed(1979);
    for layout in tight.map(Result::unwrap) {
        let shapes = Shapes::new(&layout).unwrap();
        let anywhere = [Pattern::anywhere(&layout)];
        let mut order = (0..layout.wagons() as Wagon).collect_vec();
        let mut diameter = 0;
        let mut component = BigUint::ZERO;
        for shape in 0..shapes.len() {
            random.shuffle(&mut order);
            let goal = [Pattern::from(&shapes.join(shape, &order))];
            let by_rules = distances_within(&layout, &anywhere, &goal, usize::MAX, &reference());
            let by_rules = by_rules.unwrap().finished.unwrap();
            if shape == shapes.len() / 2 {
                let found = search::distances(&layout, &anywhere, &goal, &fast).unwrap();
                assert_eq!(found.histogram, by_rules.histogram, "{layout}");
                assert_eq!(found.unreachable, by_rules.unreachable, "{layout}");
            }
            diameter = diameter.max(by_rules.worst().unwrap());
            component = by_rules.histogram.iter().sum();
        }
        let found = search::diameter(&layout, &fast).unwrap();
        assert_eq!(found.at_least, diameter, "{layout}");
        let components = Counts::of(&layout).unwrap().positions / component;
        assert_eq!(found.components.map(BigUint::from), Some(components), "{layout}");
        let [from, to] = &found.witnesses;
        assert_eq!(distance_by_rules(&layout, from, &[to.into()], &fast).unwrap(), Some(diameter));
    }
}

#[test]
fn sets_too_large_to_list_are_counted_exactly() {
    // Wagon 1 is at the bottom of the last pile, or wagon 2 is, or wagon 2 is at that of the first.
    let layout = Layout::cards(40, &[40, 40, 40]).unwrap();
    let starts = ["*|*|1 *", "*|*|2 *", "2 *|*|*"].map(|text| layout.pattern(text).unwrap());
    let goals = [Pattern::from(&layout.sorted())];
    let found = distances_within(&layout, &starts, &goals, 2, &Control::default()).unwrap();
    // n cards stand on three piles in (n + 2)!/2 ways.
    assert_eq!(found.starts(), (factorial(41) * 3_u8 - factorial(40)) / 2_u8);
    assert_eq!(found.histogram, [1_u8, 2, 4].map(BigUint::from));
}
