//! `solve --method optimal`, and puzzles that have no plan.

use std::collections::HashMap;

use inglenook::plan::{Method, Outcome, Solver, deal, solve};
use inglenook::puzzle::{Layout, Pattern, Position};
use inglenook::{Control, Engine, search};
use itertools::Itertools;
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
    fn plans_long_enough_to_need_tables_are_shortest((layout, start, goals) in puzzles(7..=9, 30_000_000)) {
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

/// How many shortest plans each position has, from the reference search's distances.
fn plans_by_reference(layout: &Layout, goals: &[Pattern]) -> HashMap<Position, (usize, u64)> {
    let reference = Control::default().with_engine(Engine::Reference).with_memory(1 << 30);
    let mut known = HashMap::new();
    let anywhere = [Pattern::anywhere(layout)];
    search::each_start(layout, &anywhere, goals, search::At::Every, &reference, |start, moves| {
        let Some(moves) = moves else { return Ok(()) };
        let neighbours = layout.neighbours(start).filter_map(|(_, next)| known.get(&next).copied());
        let onwards = neighbours.filter(|&(nearer, _)| nearer < moves).map(|(_, plans)| plans);
        let plans = if moves == 0 { 1 } else { onwards.sum() };
        known.insert(start.clone(), (moves, plans));
        Ok(())
    })
    .unwrap();
    known
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn counts_and_lists_of_plans_are_those_of_the_reference((layout, start, goals) in puzzles(3..=6, 6_000)) {
        let (moves, plans) = plans_by_reference(&layout, &goals).get(&start).copied().unwrap_or_default();
        let control = Control::default().with_threads(2).with_memory(1 << 30);
        let mut solver = Solver::new(&layout, &goals, &control).unwrap();
        prop_assert_eq!(solver.count(&start).unwrap(), plans.into());
        prop_assume!(plans < 1_000);
        let mut listed = Vec::new();
        solver.each(&start, |plan| {
            listed.push(plan.clone());
            Ok(())
        }).unwrap();
        prop_assert!(listed.len() as u64 == plans && listed.iter().map(|plan| plan.moves()).all_unique());
        for plan in &listed {
            let end = plan.replay(&layout, &start).unwrap();
            prop_assert!(plan.moves().len() == moves && goals.iter().any(|goal| goal.matches(&end)));
        }
        for engine in [Engine::Fast, Engine::Reference] {
            let first = solve(&layout, &start, &goals, Method::Optimal, &control.clone().with_engine(engine));
            prop_assert_eq!(first.as_ref().unwrap().solution().map(|found| &found.plan), listed.first());
        }
    }
}

#[test]
fn known_puzzles_have_their_moves_and_plans() {
    let piles = "--piles 10,10,10,10,10,10,10,10,10,10";
    for (puzzle, moves, plans) in [
        ("--from '||478|16235' --to train".into(), 17, Some(28)),
        ("-m 5,3,3 --from '|?4321|??5|' --to '|54321|*|*'".into(), 5, None),
        ("-H 2 -m 3,2,2 --from '|B T V|V T|' --to '*|T V B|*|*'".into(), 7, None),
        ("--piles 1,2,3 --from 'R|G|B' --to '|GB|R'".into(), 2, None),
        ("--piles 3,2,1 --from '123||' --to '132||'".into(), 4, Some(2)),
        ("--piles 3,2,1 --from '1|3|2' --to '3|1|2'".into(), 8, Some(8)),
        (format!("{piles} --from 'A|B|C|D|E|F|G|H|I|J' --to 'ABCDEFG|||||||H|I|J'"), 6, Some(1)),
        (format!("{piles} --from 'D|I|H||E|B|F|AG|J|C' --to 'A|H|||F|EJD||B|GCI|'"), 11, None),
        ("--piles 11,11,1 --from '|1..11|' --to '1..11||'".into(), 81, None),
    ] {
        let found =
            json(&format!("solve {puzzle} {}", if plans.is_some() { "--count" } else { "" }));
        assert_eq!(
            (found["moves"].as_u64(), found["plans"].as_u64()),
            (Some(moves), plans),
            "{puzzle}"
        );
    }
}

#[test]
fn a_count_is_exact_past_any_machine_word() {
    // Each of three piles is turned over onto an empty one, in any interleaving: 45! / 15!³.
    let call = "solve --piles 15,15,15,15,15,15 --from '1..15|16..30|31..45|||' --to '|||15..1|30..16|45..31'";
    assert_eq!(json(&format!("{call} --count"))["plans"].to_string(), "53494979785374631680");
}

#[test]
fn all_prints_each_plan_once_and_the_first_is_the_one_that_solve_gives() {
    let call = "solve --from '||478|16235' --to train";
    let all = run(&format!("{call} --all")).stdout;
    assert!(all.lines().count() == 28 && all.lines().all_unique());
    assert!(all.starts_with(&run(&format!("{call} --format plan")).stdout));
    assert_eq!(run(&format!("{call} --all --threads 3 --memory 20M")).stdout, all);
    assert!(run(&format!("{call} --count")).stdout.ends_with("28 shortest plans\n"));
    assert_refused(&format!("{call} --all --method shaker"), 2, "--method shaker");
    assert_refused(&format!("{call} --all --format svg"), 2, "--format");
    assert_refused("solve -w 9 --from '|9|234|56781' --all", 1, "There is no plan");
}

#[test]
fn plans_are_those_of_the_first_release() {
    for (puzzle, plan) in [
        (
            "-w 9 -m 4,4,4",
            "m2 p2 m3 p3 m2 p2 m3 p1 m1 p2 m2 p0 m3 p2 m1 p3 m3 p1 m1 p3 m3 p1 m1 p0",
        ),
        ("-w 6 --piles 4,4,2,3", "2>1 2>1 0>2 3>2 1>3 0>3 0>3"),
    ] {
        let found = json(&format!("solve {puzzle} --from random --seed 1"));
        assert_eq!(found["plan"].as_str().unwrap().replace(" home", ""), plan);
    }
}

#[test]
fn twenty_cards_in_ten_piles_need_as_many_moves_either_way() {
    let layout = Layout::cards(20, &[20; 10]).unwrap();
    let control = Control::default().with_memory(1 << 26);
    for seed in 0..5 {
        let (one, other) = (deal(&layout, seed), deal(&layout, !seed));
        let there = shortest(&layout, &one, &[(&other).into()], &control);
        assert!(there > Some(15) && there == shortest(&layout, &other, &[(&one).into()], &control));
    }
}

#[test]
fn wagons_that_are_alike_are_not_told_apart() {
    let puzzle = "solve -H 5 -m 6,6,6 --from '|r g b y r r|g g b b|y y r g b y' --to '|r r r r g g|g g b b b b|y y y y'";
    let (fast, reference) = (json(puzzle), json(&format!("{puzzle} --engine reference")));
    assert!(fast == reference && fast["moves"].as_u64() > Some(8), "{fast}");
    for method in ["constructive", "shaker"] {
        assert_eq!(json(&format!("{puzzle} --method {method}"))["end"], fast["end"]);
    }
    let twins = "--from '||a b c|d d e e f' --to '*|*|*|e d a d b' --method inversion";
    assert!(json(&format!("solve {twins}"))["end"].as_str().unwrap().ends_with("e d a d b"));
}

#[test]
fn a_question_of_another_layout_is_refused() {
    let (classic, other) = (Layout::classic(), Layout::inglenook(8, 3, &[5, 3, 3]).unwrap());
    for (start, goal) in [(&classic, &other), (&other, &classic)] {
        let goals = [goal.default_goal()];
        let path = search::shortest_path(&classic, &start.sorted(), &goals, &Control::default());
        assert!(matches!(path, Err(inglenook::Error::BadInput(_))));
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
    assert_eq!(run(&format!("{call} --memory 19M")), plan);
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
fn a_search_that_cannot_finish_gives_its_bound_and_the_planner_that_is_shorter() {
    let mut advised = Vec::new();
    for (puzzle, limit) in
        [("-w 40 -H 4 -m 30,30,30", "--memory 20M"), ("-w 40 --piles 39,39,1", "--time-limit 50ms")]
    {
        let call = format!("solve {puzzle} --from random --seed 1");
        let moves = |method| json(&format!("{call} --method {method}"))["moves"].as_u64().unwrap();
        let (moves, method) =
            ["constructive", "shaker"].map(|by| (moves(by), by)).into_iter().min().unwrap();
        let refusal = run(&format!("{call} {limit}"));
        let advice = format!("--method {method} gives a plan of {moves} moves");
        assert!(refusal.code == 3 && refusal.stderr.contains(&advice), "{refusal:?}");
        let bound = refusal.stderr.split_once("at least ").unwrap().1.split(' ').next().unwrap();
        assert!((40..=moves).contains(&bound.parse().unwrap()), "{refusal:?}");
        advised.push(method);
    }
    assert_eq!(advised, ["constructive", "shaker"]);
}

#[test]
fn advice_is_given_only_where_it_can_be_followed() {
    let message = |call: &str| {
        let refusal = run(&format!("solve --from random --seed 1 {call}"));
        assert_eq!(refusal.code, 3, "{refusal:?}");
        refusal.stderr
    };
    assert!(!message("-w 10000 -m 10000,10000,10000 --time-limit 10ms").contains("--method"));
    assert!(
        !message("-w 3000 -m 3000,3000,3000 --time-limit 10ms --memory 100M").contains("--method")
    );
    assert!(message("-w 400 -m 400,400,400 --time-limit 10ms").contains("--format plan gives"));
    assert!(!message("--memory 1K").contains("--method"));
    let reference = "-w 11 -H 4 -m 4,4,5 --engine reference";
    assert!(message(&format!("{reference} --memory 17500K")).contains("--memory"));
    assert_eq!(run(&format!("solve --from random --seed 1 {reference} --memory 1G")).code, 0);
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_says_what_it_has_proved() {
    let mut call = crate::common::command("solve -w 17 -H 5 -m 7,7,7 --from random");
    let mut search = call.stderr(std::process::Stdio::piped()).spawn().unwrap();
    // The seed is shown once the signals are set up, and a bound is proved before they are heeded.
    std::io::Read::read_exact(search.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    let pid = search.id().to_string();
    assert!(std::process::Command::new("kill").args(["-INT", &pid]).status().unwrap().success());
    let ended = crate::common::Run::from(search.wait_with_output().unwrap());
    assert!(ended.code == 130 && ended.stderr.contains("Any plan has at least"), "{ended:?}");
}

#[test]
fn where_there_is_no_plan_every_method_names_the_obstacle() {
    for method in ["optimal", "constructive", "shaker", "inversion"] {
        let call = format!("solve -w 9 --from '|9|234|56781' --method {method} --memory 18M");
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
