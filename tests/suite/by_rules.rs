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
    let names = prop::option::weighted(0.3, prop::collection::vec("[abc]", 6));
    (layouts(1..=6, positions), names).prop_flat_map(|(layout, names)| {
        let named = match names {
            Some(names) => layout.clone().with_names(&names[..layout.wagons()]).unwrap(),
            None => layout,
        };
        // Read back from its text, a pattern names kinds in place of single wagons.
        let pattern = || {
            (patterns(&named), prop::bool::weighted(0.8)).prop_map(|(pattern, is_read)| {
                if is_read {
                    pattern.layout().pattern(&pattern.to_string()).unwrap()
                } else {
                    pattern
                }
            })
        };
        let union = || prop::collection::vec(pattern(), 1..=3);
        (Just(named.clone()), union(), union())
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
    assert!(finished.hardest.iter().map(Position::kinds).all_unique());
    if !whole.hardest.iter().any(|start| start.layout().has_alike()) {
        assert_eq!(finished.hardest.len(), whole.hardest.len());
    }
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
    fn the_rows_of_the_first_levels_are_those_of_the_reference(
        (layout, starts, goals) in questions(3000),
        (fewest, more) in (0..4_usize, 0..6_usize),
    ) {
        let moves = fewest..=fewest + more;
        let mut expected = Vec::new();
        search::each_start(&layout, &starts, &goals, None, &reference(), |start, needed| {
            expected.extend(needed.filter(|needed| moves.contains(needed)).map(|needed| (needed, start.kinds())));
            Ok(())
        }).unwrap();
        let mut rows = Vec::new();
        search::each_start_within(&layout, &starts, &goals, moves, &Control::default(), |start, needed| {
            rows.push((needed, start.kinds()));
            Ok(())
        }).unwrap();
        prop_assert!(rows.is_sorted_by_key(|(needed, _)| needed));
        prop_assert!(rows.iter().sorted().eq(expected.iter().sorted()));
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
        assert_eq!(found.moves, diameter, "{layout}");
        let components = Counts::of(&layout).unwrap().positions / component;
        assert_eq!(BigUint::from(found.components), components, "{layout}");
        let [from, to] = &found.witnesses;
        assert_eq!(distance_by_rules(&layout, from, &[to.into()], &fast).unwrap(), Some(diameter));
    }
}

#[test]
fn a_few_starts_find_goals_that_are_too_many_to_list() {
    // Card 1 must get to the bottom of the last pile, and the others may stand anywhere.
    let layout = Layout::cards(30, &[30; 9]).unwrap();
    let goals = [layout.pattern("*|*|*|*|*|*|*|*|1 *").unwrap()];
    let starts = ["4..30 1 ? ?||||||||", "2..30 1||||||||", "|||||||1..30|"];
    let starts = starts.map(|text| layout.pattern(text).unwrap());
    let found = distances_within(&layout, &starts, &goals, 4, &Control::default()).unwrap();
    assert_eq!(found.histogram, [0_u8, 1, 0, 2, 0].map(BigUint::from));
    assert_eq!((found.beyond, found.finished), (1_u8.into(), None));
}

#[test]
fn a_search_from_each_start_agrees_with_the_reference_on_a_disconnected_layout() {
    let layout = Layout::inglenook(7, 2, &[2, 2, 4]).unwrap();
    // The second goal names every wagon, so the first stands for many keys.
    let goals = ["*|*|*|2 1", "|1|2 3|4 5 6 7"].map(|text| layout.pattern(text).unwrap());
    let goals = [&goals[..], &[layout.pattern("*|*|*|* 3 2 1").unwrap()]].concat();
    let starts = [layout.pattern("|4|5 6|7 ? ? ?").unwrap()];
    let whole = search::distances(&layout, &starts, &goals, &reference()).unwrap();
    assert!(whole.unreachable > BigUint::ZERO && whole.worst().is_some());
    for most in [0, 3, usize::MAX] {
        let found = distances_within(&layout, &starts, &goals, most, &reference()).unwrap();
        assert_begins(&found, &whole, most);
        assert_eq!(found.finished.is_some(), most == usize::MAX);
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
