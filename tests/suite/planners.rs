//! The constructive, shaker and inversion planners, and the bounds of `docs/maths/shaker.md`.

use std::sync::LazyLock;

use inglenook::plan::{Method, Outcome, Plan, deal, solve};
use inglenook::puzzle::{Layout, Move, Pattern, Position, Puzzle, Wagon};
use inglenook::theory::predicted_connected;
use inglenook::{Control, search};
use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use crate::common::{assert_refused, json, patterns, positions, seeded};

const GENERAL: [Method; 2] = [Method::Constructive, Method::Shaker];

static CONTROL: LazyLock<Control> = LazyLock::new(|| Control::default().with_memory(1 << 30));

/// A plan that is legal, meets a goal, has nothing to merge, and keeps to its method's bound.
fn checked_plan(layout: &Layout, start: &Position, goals: &[Pattern], method: Method) -> Plan {
    let Outcome::Solved(found) = solve(layout, start, goals, method, &CONTROL).unwrap() else {
        panic!("{layout} is connected");
    };
    let end = found.plan.replay(layout, start).unwrap();
    assert!(goals.iter().any(|goal| goal.matches(&end)));
    for pair in found.plan.moves().windows(2) {
        match *pair {
            [Move::Shunt { siding: a, .. }, Move::Shunt { siding: b, .. }]
            | [Move::Card { to: a, .. }, Move::Card { from: b, .. }] => assert_ne!(a, b),
            _ => panic!("{pair:?} mixes the puzzles"),
        }
    }
    let (moves, bound) = (found.plan.moves().len(), method.most_moves(layout));
    assert!(bound.is_none_or(|bound| moves <= bound), "{method} takes {moves} on {layout}");
    found.plan
}

/// Connected layouts, of which about half have as many wagons as they can.
fn connected_layouts() -> impl Strategy<Value = Layout> {
    let puzzle = prop_oneof![Just(Puzzle::Inglenook), Just(Puzzle::Cards)];
    let tracks = (1..=14_usize).prop_flat_map(|most| prop::collection::vec(1..=most, 2..=6));
    (puzzle, tracks, 1..=30_usize).prop_filter_map("connected", |(puzzle, tracks, most)| {
        let fuller_first = (1..=most).rev().flat_map(|w| Layout::new(puzzle, w, tracks.clone()));
        fuller_first.into_iter().find(predicted_connected)
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn general_planners_meet_any_goal_within_their_bounds(
        (layout, start, exact, goals) in connected_layouts().prop_flat_map(|layout| {
            let goals = prop::collection::vec(patterns(&layout), 1..3);
            (Just(layout.clone()), positions(&layout), positions(&layout), goals)
        })
    ) {
        for method in GENERAL {
            checked_plan(&layout, &start, &goals, method);
            checked_plan(&layout, &start, &[(&exact).into()], method);
            prop_assert_eq!(checked_plan(&layout, &start, &[(&start).into()], method), Plan::default());
        }
    }
}

#[test]
fn general_planners_join_every_pair_of_positions_of_tiny_layouts() {
    let tracks = (2..=4).flat_map(|count| (0..count).map(|_| 1..=3).multi_cartesian_product());
    for (tracks, puzzle, w) in iproduct!(tracks, [Puzzle::Inglenook, Puzzle::Cards], 1..=3) {
        let Some(layout) = Layout::new(puzzle, w, tracks).ok().filter(predicted_connected) else {
            continue;
        };
        // Renaming the wagons is a symmetry, so one goal of each shape stands for all.
        let all = inglenook::graph::Shapes::new(&layout).unwrap().positions().collect_vec();
        for (start, goal, method) in iproduct!(&all, all.iter().unique_by(|p| p.shape()), GENERAL) {
            checked_plan(&layout, start, &[goal.into()], method);
        }
    }
}

/// The longest plan that a hill-climb finds, by exchanging two wagons of the start at a time.
fn longest_found(layout: &Layout, method: Method, seed: u64, steps: usize) -> usize {
    let mut dice = fastrand::Rng::with_seed(seed);
    let (mut start, goal) = (deal(layout, seed), [Pattern::from(&deal(layout, !seed))]);
    let mut longest = 0;
    for _ in 0..steps {
        let [a, b] = [(); 2].map(|()| dice.u16(..layout.wagons() as Wagon));
        let exchange = |&wagon| {
            if wagon == a {
                b
            } else if wagon == b {
                a
            } else {
                wagon
            }
        };
        let stacks = start.stacks().iter().map(|stack| stack.iter().map(exchange).collect());
        let next = Position::new(layout, stacks.collect()).unwrap();
        let moves = checked_plan(layout, &next, &goal, method).moves().len();
        if moves >= longest {
            (start, longest) = (next, moves);
        }
    }
    longest
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn starts_chosen_to_hurt_keep_to_the_bounds(layout in connected_layouts(), seed: u64) {
        for method in GENERAL {
            prop_assert!(Some(longest_found(&layout, method, seed, 300)) <= method.most_moves(&layout));
        }
    }
}

#[test]
fn the_hill_climb_does_hurt_the_shaker() {
    for piles in [[19, 19, 1], [10, 10, 10]] {
        let layout = Layout::cards(20, &piles).unwrap();
        assert!(longest_found(&layout, Method::Shaker, 1, 2_000) > 20 * 20 / 2, "{layout}");
    }
}

/// The piles w − 1, w − 1, 1 as cards or as sidings, with a line of wagons and its reverse.
fn reversal(puzzle: Puzzle, w: usize) -> (Layout, Position, Pattern) {
    let headshunt = usize::from(puzzle == Puzzle::Inglenook);
    let layout = Layout::new(puzzle, w, [&[1][..headshunt], &[w - 1, w - 1, 1]].concat()).unwrap();
    let lay = |mut line: Vec<Wagon>| {
        let last = line.split_off(w - 1);
        Position::new(&layout, [vec![vec![]; headshunt], vec![line, last, vec![]]].concat())
            .unwrap()
    };
    let (start, goal) = (lay((0..w as Wagon).collect()), lay((0..w as Wagon).rev().collect()));
    (layout, start, (&goal).into())
}

#[test]
fn reversing_the_line_takes_no_fewer_moves_than_the_lower_bound() {
    for w in 2..=8 {
        let bound = (w - 1) * (w + 4) / 2;
        let [cards, inglenook] = [Puzzle::Cards, Puzzle::Inglenook].map(|puzzle| {
            let (layout, start, goal) = reversal(puzzle, w);
            let moves = checked_plan(&layout, &start, &[goal], Method::Optimal).moves().len();
            (moves, search::diameter(&layout, &CONTROL).unwrap().moves)
        });
        assert!(bound <= cards.0 && cards.0 <= cards.1, "{w}: {cards:?}");
        assert!(2 * cards.0 == inglenook.0 && inglenook.0 <= inglenook.1, "{w}: {inglenook:?}");
        assert_eq!(cards.1, [3, 8, 13, 20, 27, 36, 45][w - 2]);
    }
}

#[test]
fn the_shaker_reverses_a_long_line_within_a_few_percent_of_the_lower_bound() {
    let w = 200;
    let (layout, start, goal) = reversal(Puzzle::Inglenook, w);
    let moves = checked_plan(&layout, &start, &[goal], Method::Shaker).moves().len();
    let bound = (w - 1) * (w + 4);
    assert!((bound..bound * 103 / 100).contains(&moves), "{moves}");
}

#[test]
fn a_thousand_wagons_are_planned() {
    for method in GENERAL {
        let call = "solve -w 1000 -H 20 -m 500,500,481 --from random --seed 1";
        let found = json(&format!("{call} --method {method}"));
        let layout = Layout::inglenook(1000, 20, &[500, 500, 481]).unwrap();
        let start = layout.position(found["from"].as_str().unwrap()).unwrap();
        let plan: Plan = found["plan"].as_str().unwrap().parse().unwrap();
        assert_eq!(plan.replay(&layout, &start).unwrap(), layout.sorted());
        assert!(found["moves"] == plan.moves().len() && found["optimal"] == false);
    }
}

#[test]
fn general_planners_refuse_what_they_cannot_do() {
    for method in GENERAL {
        let call = format!("solve --method {method} --format plan");
        assert_refused(&format!("{call} -w 9 --from '|1|243|56789'"), 2, "--method optimal");
        assert_refused(&format!("{call} -w 5001 -m 6000,6000 --from random"), 3, "limit of 5000");
        assert_refused(
            &format!("{call} -w 900 -m 900,900 --from random --memory 1M"),
            3,
            "--memory",
        );
    }
}

/// The most memory that a run has had, as seen while its long output is read. The code is left
/// out, since that of a test build is larger.
#[cfg(target_os = "linux")]
fn peak_kib(call: &str) -> u64 {
    use std::{io::Read, process::Stdio};
    let mut child =
        crate::common::command(call).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while child.stdout.as_mut().unwrap().read(&mut [0; 1 << 16]).unwrap() > 0 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let kib = |key| {
            let number =
                status.split_once(key).and_then(|(_, rest)| rest.split_whitespace().next());
            number.map_or(0, |kib| kib.parse::<u64>().unwrap())
        };
        peak = peak.max(kib("VmHWM:") - kib("RssFile:"));
    }
    assert!(child.wait().unwrap().success(), "{call}");
    peak
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_that_a_planner_asks_for_is_enough_in_every_format() {
    let long = "-w 2000 -H 1 -m 2000,2000,1 --method shaker";
    let drawn = "-w 80 -H 1 -m 80,80,1 --method constructive";
    for (puzzle, format) in [(long, "json"), (drawn, "text"), (drawn, "latex")] {
        let call = format!("solve {puzzle} --from random --seed 1 --format {format}");
        let refusal = crate::common::run(&format!("{call} --memory 1M")).stderr;
        let need = refusal.split_once("needs ").unwrap().1.split_once(" MiB").unwrap().0;
        let peak = peak_kib(&format!("{call} --memory {need}M")) as f64 / 1024.0;
        assert!(0.0 < peak && peak <= need.parse().unwrap(), "{call}: {peak} of {need}");
    }
}

#[test]
fn inversion_gives_the_plan_of_rossinis_test() {
    let found = json("solve -m 5,3,3 --from '|21345|67|8' --to '*|12345|*|*' --method inversion");
    assert_eq!(found["plan"], "m1 p1 home m2 p0 home m1 p1 home m2 p2 home m1 p0 home");
}

#[test]
fn inversion_sorts_the_120_trains_in_at_most_41_moves() {
    let layout = Layout::inglenook(8, 3, &[5, 3, 3]).unwrap();
    let goal = [layout.pattern("*|12345|*|*").unwrap()];
    let moves = (1..=5).permutations(5).map(|train| {
        let start = layout.position(&format!("|{}|67|8", train.iter().join(""))).unwrap();
        checked_plan(&layout, &start, &goal, Method::Inversion).moves().len()
    });
    let moves = moves.collect_vec();
    let mean = moves.iter().sum::<usize>() as f64 / 120.0;
    assert_eq!((moves.iter().max(), format!("{mean:.1}")), (Some(&41), "22.7".into()));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn inversion_takes_any_start_with_the_sidings_in_any_order(
        (layout, start, end) in Just(vec![3, 3, 5]).prop_shuffle().prop_flat_map(|sidings| {
            let layout = Layout::inglenook(8, 3, &sidings).unwrap();
            (Just(layout.clone()), positions(&layout), positions(&layout))
        }),
        spares in prop::sample::select(vec![["*"; 3], ["", "", "???"], ["???", "", ""], ["?", "?*", "*"]]),
    ) {
        let train = end.stacks().iter().flatten().take(5).map(|&wagon| layout.name(wagon)).join("");
        let mut tracks = spares.to_vec();
        tracks.insert(layout.capacities().iter().position(|&room| room == 5).unwrap(), &train);
        checked_plan(&layout, &start, &[layout.pattern(&tracks.join("|")).unwrap()], Method::Inversion);
    }
}

#[test]
fn inversion_says_what_it_needs() {
    let call = "solve --method inversion --from random --seed 1";
    assert_refused(call, 2, "--to '*|*|*|4 5 6 7 8'");
    assert_refused(&format!("{call} -m 3,4,5"), 2, "sidings of 3, 3 and 5");
    assert_refused(&format!("{call} -w 3 --piles 3,3,3"), 2, "--method optimal");
    let union = json(&format!("{call} --to '||123|45678' --to '*|*|*|12345'"));
    assert!(union["end"].as_str().unwrap().ends_with("1 2 3 4 5"));
}
