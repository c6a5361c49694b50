//! Distance tables and listings, held to the reference search.

use inglenook::puzzle::{Layout, Pattern, Position};
use inglenook::search::{At, DistanceTable, distances, each_start, write_starts};
use inglenook::{Control, Engine};
use proptest::prelude::*;

use crate::common::{layouts, seeded};
use crate::engine::problems;

fn reference() -> Control {
    Control::default().with_engine(Engine::Reference)
}

fn holds_every_distance(layout: &Layout, goals: &[Pattern]) {
    let table = DistanceTable::new(layout, goals, &Control::default()).unwrap();
    let anywhere = [Pattern::anywhere(layout)];
    let mut paths = inglenook::search::Paths::new(layout, goals, &Control::default()).unwrap();
    let mut seen = 0;
    let (mut split, mut expected) = (Vec::new(), Vec::new());
    let check = |start: &Position, moves| {
        split.push(table.shapes().split(start));
        expected.push(moves);
        assert_eq!(table.distance(start), moves, "{layout}: {}", layout.show(start));
        seen += 1;
        if seen % 97 == 1 {
            let plan = table.plan(start);
            assert_eq!(plan.as_ref().map(Vec::len), moves);
            // The guided search is slow to find the long plans of narrow layouts.
            if moves < Some(25) {
                assert_eq!(plan, paths.first(start).unwrap(), "both give the first shortest plan");
            }
            let mut end = start.clone();
            plan.iter().flatten().for_each(|&step| layout.play(&mut end, step).unwrap());
            assert_eq!(goals.iter().any(|goal| goal.matches(&end)), moves.is_some());
        }
        Ok(())
    };
    each_start(layout, &anywhere, goals, None, &reference(), check).unwrap();
    assert_eq!(table.summary().starts(), (seen as u64).into());
    for len in [0, seen.min(3), seen] {
        let positions = split[..len].iter().map(|(shape, order)| (*shape, &order[..]));
        assert_eq!(table.lookup_all(positions).collect::<Vec<_>>(), expected[..len], "{layout}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_table_has_the_distances_of_the_reference((layout, _, goals) in problems(layouts(1..=7, 20_000))) {
        holds_every_distance(&layout, &goals);
    }

    #[test]
    fn written_rows_are_the_starts_that_are_visited(
        (layout, starts, goals) in problems(layouts(1..=8, 90_000)),
        at in prop_oneof![Just(At::Every), Just(At::Worst), (0..6_usize).prop_map(At::Moves)],
    ) {
        let row = |start: &Position, moves: Option<usize>, text: &mut String| {
            text.push_str(&format!("{},{moves:?}\n", layout.show(start)));
        };
        let (mut visited, mut written) = (String::new(), String::new());
        each_start(&layout, &starts, &goals, at, &Control::default(), |start, moves| {
            row(start, moves, &mut visited);
            Ok(())
        }).unwrap();
        write_starts(&layout, &starts, &goals, at, &Control::default().with_threads(3), row, |text| {
            written.push_str(text);
            Ok(())
        }).unwrap();
        prop_assert!(written == visited);
        if at == At::Worst {
            let found = distances(&layout, &starts, &goals, &Control::default()).unwrap();
            prop_assert_eq!(found.histogram.last().cloned().unwrap_or_default(), written.lines().count().into());
        }
    }
}

/// Here the six wagons of a chunk take more than 32 moves to rearrange.
#[test]
fn a_table_is_exact_where_its_bits_wrap_round() {
    for (wagons, sidings) in [(6, &[5, 5, 1][..]), (7, &[6, 6, 1]), (7, &[7, 5, 1])] {
        let layout = Layout::inglenook(wagons, 1, sidings).unwrap();
        holds_every_distance(&layout, &[Pattern::from(&layout.sorted())]);
    }
}

#[test]
fn a_table_states_its_memory_and_keeps_to_the_limit() {
    let layout = Layout::inglenook(11, 4, &[4, 4, 5]).unwrap();
    let goals = [Pattern::from(&layout.sorted())];
    let needed = DistanceTable::memory_needed(&layout, &goals).unwrap();
    assert!(needed <= 2_834_092_800, "at most eight bits a position, not {needed} bytes");
    let short = Control::default().with_memory(needed as u64 - 1);
    assert!(matches!(
        DistanceTable::new(&layout, &goals, &short),
        Err(inglenook::Error::TooLarge(_))
    ));
}
