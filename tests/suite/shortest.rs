//! `solve --method optimal`, and puzzles that have no plan.

use inglenook::plan::{Method, Outcome, solve};
use inglenook::puzzle::{Layout, Pattern, Position};
use inglenook::{Control, Engine, search};
use proptest::prelude::*;

use crate::common::{assert_refused, json, layouts, patterns, positions, run, seeded};

fn puzzles(
    wagons: std::ops::RangeInclusive<usize>,
    size: usize,
) -> impl Strategy<Value = (Layout, Position, Vec<Pattern>)> {
    layouts(wagons, size).prop_flat_map(|layout| {
        (Just(layout.clone()), positions(&layout), prop::collection::vec(patterns(&layout), 1..3))
    })
}

fn shortest(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    control: &Control,
) -> Option<usize> {
    let Outcome::Solved(found) = solve(layout, start, goals, Method::Optimal, control).unwrap()
    else {
        return None;
    };
    let end = found.plan.replay(layout, start).unwrap();
    assert!(found.optimal && end == found.end && goals.iter().any(|goal| goal.matches(&end)));
    Some(found.plan.moves().len())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn plans_are_as_short_as_the_reference_search_says((layout, start, goals) in puzzles(1..=6, 8_000)) {
        let fast = Control::default().with_threads(1).with_memory(1 << 30);
        let reference = fast.clone().with_engine(Engine::Reference);
        let distance = search::distances(&layout, &[(&start).into()], &goals, &reference).unwrap().worst();
        for control in [fast, reference] {
            prop_assert_eq!(shortest(&layout, &start, &goals, &control), distance);
            // Here the loop group does not rule out a plan beforehand.
            let path = search::shortest_path(&layout, &start, &goals, &control).unwrap();
            prop_assert_eq!(path.map(|moves| moves.len()), distance);
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn plans_too_long_for_the_spheres_alone_are_shortest((layout, start, goals) in puzzles(7..=9, 30_000_000)) {
        let control = Control::default().with_memory(1 << 30);
        let exact = [Pattern::from(&layout.sorted())];
        for goals in [&goals[..], &exact] {
            let distances = search::distances(&layout, &[(&start).into()], goals, &control).unwrap();
            let path = search::shortest_path(&layout, &start, goals, &control).unwrap();
            prop_assert_eq!(path.map(|moves| moves.len()), distances.worst());
            prop_assert_eq!(shortest(&layout, &start, goals, &control), distances.worst());
        }
    }
}

#[test]
fn the_papers_figures_need_their_moves_under_each_reading_of_the_goal() {
    let starts = ["||478|16235", "16|47|358|2", "||618|54723"];
    let moves =
        |start: &str, to: &str| json(&format!("solve --from '{start}' {to}"))["moves"].clone();
    assert_eq!(moves(starts[0], "--to '||???|45678'"), 17);
    assert_eq!(moves(starts[1], "--to '||???|45678'"), 18);
    assert_eq!(moves(starts[2], ""), 20);
    let either_siding = "--to '||???|45678' --to '|???||45678'";
    assert_eq!(starts.map(|start| moves(start, either_siding)), [16, 17, 14]);
    assert_eq!(starts.map(|start| moves(start, "--to '*|*|*|45678'")), [15, 16, 14]);
}

#[test]
fn the_plan_depends_on_neither_threads_nor_memory() {
    let call = "solve -w 9 -m 4,4,4 --from random --seed 3 --format json";
    let plan = run(&format!("{call} --threads 1"));
    assert_eq!(plan.code, 0);
    assert_eq!(run(&format!("{call} --threads 5")), plan);
    assert_eq!(run(&format!("{call} --memory 64M")), plan);
}

#[test]
fn an_easy_start_is_solved_on_a_layout_that_no_search_could_cover() {
    for (wagons, tracks, scramble) in [
        (20, [4, 9, 9, 9], "m3 p3 m1 p1 m2 p4 m1 p2 m3 p0 m2 p3 m1 p0"),
        (300, [3, 200, 200, 200], "m3 p3 m1 p1 m2 p3 m1 p2 m3 p0"),
    ] {
        let layout = Layout::inglenook(wagons, tracks[0], &tracks[1..]).unwrap();
        let scramble: inglenook::plan::Plan = scramble.parse().unwrap();
        let start = scramble.replay(&layout, &layout.sorted()).unwrap();
        let moves = shortest(&layout, &start, &[(&layout.sorted()).into()], &Control::default());
        assert!((4..=scramble.moves().len()).contains(&moves.unwrap()));
    }
}

#[test]
fn a_goal_with_too_many_positions_to_list_is_still_found() {
    let layout = Layout::inglenook(200, 2, &[150, 150, 150, 150]).unwrap();
    let goal = layout.pattern("*|* 52 *|*|*|*").unwrap();
    // Wagon 52 is second in siding 4, so one move fetches it and one more leaves it.
    assert_eq!(shortest(&layout, &layout.sorted(), &[goal], &Control::default()), Some(2));
}

#[test]
fn a_search_that_cannot_fit_is_refused_in_favour_of_the_shaker() {
    assert_refused("solve -w 40 -H 4 -m 30,30,30 --from random --seed 1", 3, "--method shaker");
    assert_refused("solve --from '||618|54723' --memory 1K", 3, "--memory");
    assert_refused("solve --from '||618|54723' --memory 1K --engine reference", 3, "shaker");
}

#[test]
fn where_there_is_no_plan_every_method_names_the_obstacle() {
    for method in ["optimal", "constructive", "shaker", "inversion"] {
        let call = format!("solve -w 9 --from '|9|234|56781' --method {method} --memory 1M");
        assert_refused(&call, 1, "wagon 1 can never get from siding 3");
    }
    assert_refused("solve -w 3 --piles 3,3 --from '213|'", 1, "order can never change");
    assert_refused("solve -w 30 -H 5 -m 8,9,20 --from random --seed 1", 1, "too little free space");
    let refusal = run("solve -w 3 --piles 3,3 --from '213|' --format json");
    let object: serde_json::Value = serde_json::from_str(&refusal.stdout).unwrap();
    assert!(refusal.code == 1 && object["plan"].is_null() && object["obstacle"].is_string());
}

#[test]
fn a_seed_fixes_the_random_start() {
    let start = |seed| json(&format!("solve --from random --seed {seed}"))["from"].clone();
    assert_eq!(start(7), start(7));
    assert_ne!(start(7), start(8));
    let unseeded = run("solve --from random");
    let seed = unseeded.stderr.split_whitespace().nth(1).unwrap();
    assert_eq!(run(&format!("solve --from random --seed {seed}")).stdout, unseeded.stdout);
    assert_refused("solve --from '||478|16235' --seed 1", 2, "--from random");
    assert_refused("solve --from '||478|*'", 2, "--from");
}
