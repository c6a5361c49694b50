//! The rules, the notation, and the graph of shapes.

use inglenook::graph::{Counts, Shapes, explicit_graph};
use inglenook::puzzle::{Layout, Move, Wagon, Word};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::{assert_refused, json, layouts, patterns, positions, seeded};

#[test]
fn every_spelling_of_a_position_reads_alike() {
    let classic = Layout::classic();
    for text in [
        "1 6 - | - - - | 4 7 8 | - - 2 3 5",
        "16||478|235",
        "1,6||4, 7, 8|\t2 35 ",
        "16–||478|−−235",
    ] {
        assert_eq!(classic.show(&classic.position(text).unwrap()), "1 6 | | 4 7 8 | 2 3 5");
    }
    assert_eq!(classic.show(&classic.sorted()), "| | 1 2 3 | 4 5 6 7 8");
    let piles = Layout::cards(12, &[9, 9, 1]).unwrap();
    assert_eq!(piles.show(&piles.sorted()), "1 2 | 3 4 5 6 7 8 9 10 11 | 12");
}

#[test]
fn names_of_any_script_match_in_any_case() {
    let layout =
        Layout::cards(3, &[2, 2, 1]).unwrap().with_names(&["Straße", "ΒΑΓΌΝΙΣ", "डिब्बा"]).unwrap();
    let position = layout.position("STRASSE βαγόνις||डिब्बा").unwrap();
    assert_eq!(layout.show(&position), "Straße ΒΑΓΌΝΙΣ | | डिब्बा");
}

#[test]
fn an_illegal_move_gives_its_reason_and_changes_nothing() {
    let classic = Layout::classic();
    let start = classic.position("1||478|6235").unwrap();
    for (siding, hold, reason) in [
        (4, 0, "no siding 4"),
        (0, 0, "no siding 0"),
        (1, 1, "nothing"),
        (1, 2, "has 0"),
        (2, 0, "room for 0"),
        (3, 4, "room for 2"),
    ] {
        let mut position = start.clone();
        let error = classic.play(&mut position, Move::Shunt { siding, hold }).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
        assert_eq!(position, start);
    }
}

#[test]
fn malformed_input_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("analyze -w 0", "--wagons"),
        ("analyze -w -1", "--wagons"),
        ("reproduce --out Cargo.toml", "Cargo.toml"),
        ("analyze -w 14", "one must stay free"),
        ("analyze -m 3,0,5", "--sidings"),
        ("analyze --piles 9", "two piles"),
        ("analyze --piles 4,4,4 -H 2", "--headshunt"),
        ("analyze --names a,A", "twice"),
        ("analyze --names a,b -w 3", "2 names for 3"),
        ("analyze --names a,=b", "letters, digits"),
        ("analyze --memory lots", "8G"),
        ("distances --to '||123|45679'", "1 to 8"),
        ("distances --to '||123|45677'", "twice"),
        ("distances --to '|123|45678'", "4 tracks"),
        ("distances --to '||1234|5678'", "siding 2 holds 3"),
        ("distances --from '||*|1234'", "no place"),
        ("distances --from '?|???|???|??'", "places 9"),
    ] {
        assert_refused(arguments, 2, cause);
    }
    assert_eq!(json("analyze -w 2 -m '1, 1000'")["capacities"], serde_json::json!([1, 1000]));
}

fn matches_by_definition(words: &[Word], wagons: &[Wagon]) -> bool {
    match (words, wagons) {
        ([], _) => wagons.is_empty(),
        ([Word::Run, rest @ ..], _) => {
            (0..=wagons.len()).any(|run| matches_by_definition(rest, &wagons[run..]))
        }
        ([word, words @ ..], [wagon, wagons @ ..]) => {
            [Word::Any, Word::Wagon(*wagon)].contains(word) && matches_by_definition(words, wagons)
        }
        (_, []) => false,
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn swaps_between_shapes_are_the_moves_of_the_rules(
        (layout, position) in layouts(1..=12, usize::MAX).prop_flat_map(|layout| (Just(layout.clone()), positions(&layout)))
    ) {
        let shapes = Shapes::new(&layout).unwrap();
        let (shape, order) = shapes.split(&position);
        let by_swaps = shapes.moves(shape).into_iter().map(|(next, swap)| {
            let mut order = order.clone();
            swap.apply(&mut order);
            shapes.join(next, &order)
        });
        let by_rules = layout.neighbours(&position).map(|(_, next)| next);
        prop_assert_eq!(by_swaps.sorted().collect_vec(), by_rules.sorted().collect_vec());
        prop_assert_eq!(layout.position(&layout.show(&position)).unwrap(), position);
    }

    #[test]
    fn the_counts_are_those_of_the_explicit_graph(layout in layouts(1..=5, 3000)) {
        let (counts, graph) = (Counts::of(&layout).unwrap(), explicit_graph(&layout).unwrap());
        prop_assert_eq!((counts.positions, counts.edges), (graph.node_count().into(), graph.edge_count().into()));
    }

    #[test]
    fn wildcards_match_as_defined(
        (layout, pattern) in layouts(1..=5, 3000).prop_flat_map(|layout| (Just(layout.clone()), patterns(&layout)))
    ) {
        for position in Shapes::new(&layout).unwrap().positions() {
            let expected = pattern.stacks().iter().zip(position.stacks()).all(|(words, wagons)| matches_by_definition(words, wagons));
            prop_assert_eq!(pattern.matches(&position), expected);
        }
    }
}
