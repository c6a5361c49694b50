//! The loop group, and the obstacle that explains it.

use inglenook::analysis::{Status, Wanted, analyze};
use inglenook::graph::{LoopGroup, Shapes};
use inglenook::puzzle::{Layout, Pattern, Puzzle};
use inglenook::{Control, Error, search, theory};
use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::common::{assert_refused, json, layouts, patterns, positions, run, seeded};

/// Every layout of both puzzles within these bounds, with its tracks in every order.
fn grid(wagons: usize, tracks: usize, capacity: usize) -> impl Iterator<Item = Layout> {
    let lists =
        (2..=tracks).flat_map(|n| vec![1..=capacity; n].into_iter().multi_cartesian_product());
    iproduct!([Puzzle::Inglenook, Puzzle::Cards], 1..=wagons, lists.collect_vec())
        .filter_map(|(puzzle, w, capacities)| Layout::new(puzzle, w, capacities).ok())
}

/// The components that the obstacle makes: the ways to choose the wagons that it holds fast.
fn explained_components(layout: &Layout) -> BigUint {
    let w = layout.wagons();
    let stuck = match theory::obstacle(layout) {
        None => 0,
        Some(obstacle) if obstacle.order_is_fixed() => w,
        Some(obstacle) => obstacle.trapped().iter().map(|&(_, count)| count).sum(),
    };
    (w - stuck + 1..=w).map(BigUint::from).product()
}

#[test]
fn the_obstacle_accounts_for_every_component() {
    let control = Control::default();
    for layout in grid(14, 4, 5).chain(grid(9, 6, 2)) {
        let components = LoopGroup::new(&layout, &control).unwrap().components();
        assert_eq!(components, explained_components(&layout), "{layout}");
    }
}

#[test]
fn the_group_counts_what_a_search_counts_on_every_layout_of_up_to_seven_wagons() {
    let control = Control::default().with_threads(1);
    for layout in grid(7, 4, 4).filter(|layout| layout.sidings().is_sorted()) {
        let (all, goal) = (Pattern::anywhere(&layout), Pattern::from(&layout.sorted()));
        let found = search::distances(&layout, &[all], &[goal], &control).unwrap();
        let searched = found.starts() / found.histogram.iter().sum::<BigUint>();
        assert_eq!(LoopGroup::new(&layout, &control).unwrap().components(), searched, "{layout}");
    }
}

#[test]
fn the_known_counts_come_without_a_search() {
    for (layout, components) in [
        ("-w 1 -H 1 -m 1", 1_u64),
        ("-w 4 -H 3 -m 4", 24),
        ("-w 4 -H 1 -m 2,3", 24),
        ("-w 4 -H 1 -m 2,2,1", 12),
        ("-w 5 -H 4 -m 2,2", 5),
        ("-w 6 -H 2 -m 3,2,2", 6),
        ("-w 3 --piles 2,1", 6),
        ("-w 10 -H 3 -m 4,4,4", 1),
        ("-w 7 -H 1 -m 4,5", 5_040),
        ("-w 8 -H 2 -m 5,3,3", 8),
        ("-w 9 -H 3 -m 3,3,5", 9),
        ("-w 13 -H 4 -m 4,5,6", 13),
        ("-w 30 -H 5 -m 8,9,20", 5_191_778_592_000),
        ("-w 60 -H 10 -m 25,26,30", 1),
        ("-w 1000 --piles 999,999,1", 1),
    ] {
        let record = json(&format!("analyze {layout} --no-diameter"));
        assert_eq!(record["components"], components, "{layout}");
        assert_eq!(record["status"], "counted");
        assert_eq!(record["obstacle"].is_null(), components == 1, "{layout}");
    }
}

#[test]
fn a_count_beyond_any_machine_word_is_exact() {
    let record = json("analyze -w 25 -H 1 -m 20,20 --no-diameter");
    assert_eq!(record["components"].to_string(), "15511210043330985984000000");
}

#[test]
fn a_record_past_a_limit_still_has_its_components() {
    let layout = Layout::inglenook(9, 3, &[3, 3, 5]).unwrap();
    for (control, status) in [
        (Control::default().with_memory(1), Status::TooLarge),
        (Control::default().with_time_limit(std::time::Duration::ZERO), Status::TimedOut),
    ] {
        let record = analyze(&layout, Wanted::Diameter, &control).unwrap();
        assert_eq!((record.status, record.components), (status, Some(9_u8.into())));
    }
    let refused = run("analyze -w 30 -H 5 -m 8,9,20");
    assert_eq!(refused.code, 3);
    assert!(refused.stdout.contains("5191778592000"));
}

#[test]
fn the_group_refuses_past_its_limits() {
    assert_refused("analyze -w 300 -H 300 -m 300,300,300 --no-diameter", 3, "more shapes");
    assert_refused("analyze -w 10000 -H 9 -m 9,9999,9999 --no-diameter", 3, "steps");
    assert_refused("analyze -w 200 -H 200 -m 200,200,200 --no-diameter --memory 1M", 3, "--memory");
    let stopped = Control::default().with_stop_flag(std::sync::Arc::new(true.into()));
    assert!(matches!(LoopGroup::new(&Layout::classic(), &stopped), Err(Error::Interrupted)));
}

#[test]
fn the_wagons_that_the_obstacle_names_are_those_that_cannot_reach_every_track() {
    let control = Control::default();
    let names = ["W", "X", "Y", "Z"];
    for layout in grid(4, 4, 3).filter(|layout| layout.wagons() == names.len()) {
        let layout = layout.with_names(&names).unwrap();
        let Some(obstacle) = theory::obstacle(&layout).filter(|it| !it.order_is_fixed()) else {
            continue;
        };
        let (group, shapes) = (LoopGroup::new(&layout, &control), Shapes::new(&layout));
        let group = group.unwrap();
        for position in shapes.unwrap().positions().step_by(23) {
            for name in names {
                // A wagon is free if it can get to two sidings or piles.
                let first = layout.tracks() - layout.sidings().len();
                let reached = (first..layout.tracks()).filter(|&track| {
                    let mut goal = vec!["*".to_owned(); layout.tracks()];
                    goal[track] = format!("* {name} *");
                    let goal = layout.pattern(&goal.join("|")).unwrap();
                    group.can_reach(&position, &[goal]).unwrap()
                });
                let words = obstacle.at(&position);
                let context = format!("{layout}, {}: {words}", layout.show(&position));
                assert_eq!(words.contains(name), reached.count() < 2, "{name} in {context}");
            }
        }
    }
}

#[test]
fn the_cure_works_and_no_fewer_spaces_would() {
    let control = Control::default();
    for layout in grid(9, 4, 4).filter(|layout| layout.sidings().is_sorted()) {
        let Some(obstacle) = theory::obstacle(&layout) else { continue };
        let works = |capacities: Vec<usize>| {
            Layout::new(layout.puzzle(), layout.wagons(), capacities).is_ok_and(|layout| {
                LoopGroup::new(&layout, &control).unwrap().components() == 1_u8.into()
            })
        };
        let cured = obstacle.longer_tracks();
        let mut old = layout.capacities().to_vec();
        old.resize(cured.len(), 0);
        assert!(old.iter().zip(&cured).all(|(old, new)| old <= new), "{layout}");
        let added = cured.iter().sum::<usize>() - old.iter().sum::<usize>();
        for tracks in (0..cured.len()).combinations_with_replacement(added - 1) {
            let mut thriftier = old.clone();
            tracks.into_iter().for_each(|track| thriftier[track] += 1);
            assert!(!works(thriftier), "{layout}");
        }
        assert!(works(cured), "{layout}");
    }
}

#[test]
fn analyze_words_each_kind_of_obstacle() {
    for (layout, obstacle, cure) in [
        ("-w 9", "the wagon at the buffer stop can never get from siding 3", "at most 8 wagons"),
        ("-w 6 -H 5 -m 2,2", "the 2 wagons next to the engine can never leave", "siding 1 to 4"),
        ("-w 4 --piles 1,2,4", "the card at the bottom can never leave pile 2", "pile 0 to 2"),
        ("-w 4 -H 3 -m 4", "The order can never change: with one siding", "Add a siding of 2."),
        ("-w 4 -H 1 -m 3,3", "two sidings and a headshunt of 1", "Lengthen the headshunt to 2."),
        ("-w 3 --piles 2,2", "with two piles", "Add a pile of 1."),
    ] {
        let record = json(&format!("analyze {layout} --no-diameter"));
        let says = |field: &str, words| record[field].as_str().unwrap().contains(words);
        assert!(says("obstacle", obstacle) && says("cure", cure), "{record}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_proof_closes_on_large_and_lopsided_layouts(
        puzzle in prop_oneof![Just(Puzzle::Inglenook), Just(Puzzle::Cards)],
        capacities in prop::collection::vec(prop_oneof![1..=3_usize, 1..=30_usize], 2..=7),
        spaces in 1..=30_usize,
    ) {
        let w = capacities.iter().sum::<usize>().saturating_sub(spaces).max(1);
        let layout = Layout::new(puzzle, w, capacities)?;
        prop_assume!(Shapes::count(&layout).is_ok_and(|shapes| shapes < 10_000));
        let group = LoopGroup::new(&layout, &Control::default().with_memory(1 << 30))?;
        prop_assert_eq!(group.components(), explained_components(&layout));
    }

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
