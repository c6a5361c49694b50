//! `solve --problems`.

use std::io::Write;
use std::process::Stdio;

use inglenook::Control;
use inglenook::plan::{Method, Outcome, Problems, Verdict, solve};
use proptest::prelude::*;

use crate::common::{Run, assert_refused, command, layouts, patterns, positions, run, seeded};

fn solve_list(flags: &str, table: impl AsRef<[u8]>) -> Run {
    let mut call = command(&format!("solve {flags} --problems -"));
    let piped = call.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    child.stdin.take().unwrap().write_all(table.as_ref()).unwrap();
    child.wait_with_output().unwrap().into()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_list_gets_in_order_the_plans_that_its_problems_get_alone(
        (layout, puzzles) in (layouts(2..=4, 3_000), any::<bool>()).prop_flat_map(|(layout, twins)| {
            let names = &["a", "b", "a", "b"][..layout.wagons()];
            let layout = if twins { layout.with_names(names).unwrap() } else { layout };
            let goal = prop_oneof![patterns(&layout), positions(&layout).prop_map(|end| inglenook::puzzle::Pattern::like(&end))];
            (Just(layout.clone()), prop::collection::vec((positions(&layout), goal), 12))
        })
    ) {
        let control = Control::default().with_threads(1).with_memory(1 << 30);
        let mut problems = Problems::new(&layout);
        let mut alone = Vec::new();
        for (start, goal) in puzzles {
            let goals = [goal];
            problems.push(&start, &goals).unwrap();
            alone.push((alone.len(), match solve(&layout, &start, &goals, Method::Optimal, &control).unwrap() {
                Outcome::Solved(found) => Verdict::Solved { plan: found.plan, plans: None },
                Outcome::Impossible(_) => Verdict::Impossible,
            }));
        }
        let mut together = Vec::new();
        problems.solve(false, &control, |number, verdict| {
            together.push((number, verdict));
            Ok(())
        }).unwrap();
        prop_assert_eq!(together, alone);
    }
}

#[test]
fn a_list_keeps_its_columns_however_a_spreadsheet_saved_it() {
    let clean = "item,from,to,note\n1,RGB||,RBG||,\"easy, really\"\n2,R|B|G,B|R|G,\n";
    let found = solve_list("--piles 3,2,1 --count", clean);
    let rows: Vec<_> = found.stdout.lines().collect();
    assert_eq!(rows[0], "item,from,to,note,shortest,plan,plans");
    assert!(rows[1].starts_with("1,RGB||,RBG||,\"easy, really\",4,0>") && rows[1].ends_with(",2"));
    assert!(rows[2].starts_with("2,R|B|G,B|R|G,,8,") && rows[2].ends_with(",8"));
    assert!(found.code == 0 && rows.len() == 3 && found.stderr.contains("3 cards"));

    let saved = "Tower of London\r\n\r\nitem;from;to;note\r\n1;RGB||;RBG||;easy, really\r\n;;;\r\n2;R|B|G;B|R|G\r\n";
    assert_eq!(solve_list("--piles 3,2,1 --count", saved), found);
    let utf_16: Vec<u8> =
        format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        solve_list("--piles 3,2,1 --count", utf_16).stdout,
        format!("\u{feff}{}", found.stdout)
    );
}

#[test]
fn a_row_without_a_goal_takes_that_of_the_flag_and_one_without_a_plan_is_left_empty() {
    let found = solve_list("--piles 3,3 --to '12|3'", "From,To\n123|,\n213|,\n213|,21|3\n");
    assert_eq!(found.stdout, "From,To,shortest,plan\n123|,,1,0>1\n213|,,,\n213|,21|3,1,0>1\n");
    assert!(found.code == 0 && found.stderr.contains("2 solved, 1 with no plan"));
    assert_eq!(solve_list("", "from\n").stdout, "from,shortest,plan\n");
}

#[test]
fn a_bad_row_is_named_by_its_line_before_any_is_solved() {
    for (table, cause) in [
        ("from\n||123|45678\n\n||123|45679\n", "standard input: line 4: from:"),
        ("from,to\n||123|45678,sorted\n||123|45678,*|*\n", "line 3: to:"),
        ("from,to\n||123|45678,sorted\n,sorted\n", "line 3: from:"),
        ("from\n||123|4567\n", "line 2: from:"),
        ("begin,goal\n||123|45678,sorted\n", "\"from\""),
        ("from,wagons\n||123|45678,8\n||123|45678,all\n", "line 3: wagons:"),
        ("from,wagons\n||123|45678,7.5\n", "line 2: wagons:"),
        ("from,piles\n123||,three\n", "line 2: piles:"),
        ("from,piles\n123||,3 0 1\n", "line 2: "),
        ("from,puzzle\n||123|45678,no. 7\n", "line 2: puzzle:"),
        ("from,puzzle\n123||,cards\n", "line 2: cards need"),
        ("from,piles,headshunt\n123||,3 2 1,2\n", "line 2: piles:"),
        ("from,piles,capacities\n123||,3 2 1,3 3 3\n", "line 2: capacities:"),
    ] {
        let refusal = solve_list("", table);
        assert!(
            refusal.code == 2 && refusal.stderr.contains(cause) && refusal.stdout.is_empty(),
            "{refusal:?}"
        );
    }
    assert_refused("solve --problems no-such-list.csv", 2, "no-such-list.csv");
    assert_refused("solve --problems - --method shaker", 2, "--problems");
    assert_refused("solve", 2, "--from");
}

#[test]
fn a_row_that_is_too_hard_gets_a_bound_and_costs_no_other_its_plan() {
    let table = "from\n|40..21|20..1|\n11|1..10|12..40|\n";
    let found = solve_list("-H 4 -m 30,30,30 --to '|1..10|11..40|' --memory 20M", table);
    let rows: Vec<_> = found.stdout.lines().collect();
    assert!(rows[1].contains(",>=") && rows[2].ends_with(",1,m2 p0 home"), "{found:?}");
    assert!(found.code == 3 && found.stderr.contains("the first on line 2"), "{found:?}");
}

#[test]
fn a_list_that_does_not_fit_is_refused() {
    let refusal = solve_list("--memory 20M", format!("from\n{}", "||123|45678\n".repeat(5_000)));
    assert!(refusal.code == 3 && refusal.stderr.contains("--memory"), "{refusal:?}");
}

/// The fewest moves of each row.
fn shortest(found: &Run) -> Vec<&str> {
    assert_eq!(found.code, 0, "{found:?}");
    found.stdout.lines().skip(1).map(|row| row.rsplit(',').nth(1).unwrap()).collect()
}

#[test]
fn start_and_goal_stand_for_from_and_to_where_those_are_missing() {
    for header in ["from,goal", "start,to", "Start,Goal"] {
        assert_eq!(shortest(&solve_list("", format!("{header}\n||478|16235,train\n"))), ["17"]);
    }
    let both = "start,from,goal,to\n9:00,||478|16235,win,train\n";
    assert_eq!(shortest(&solve_list("", both)), ["17"]);
    assert_eq!(shortest(&solve_list("", run("distances --at worst").stdout)), ["21"; 11]);
}

#[test]
fn a_rows_own_layout_counts_and_is_told_where_it_differs_from_the_flags() {
    let table = "piles,from,to\n3 2 1,1|3|2,3|1|2\n\"3,3,3\",1|3|2,3|1|2\n,1|3|2,3|1|2\n";
    let found = solve_list("--piles 3,3,3", table);
    assert_eq!(shortest(&found), ["8", "3", "3"]);
    assert!(found.stderr.contains("first on line 2: -w 3 --piles 3,2,1"), "{found:?}");
    assert!(!solve_list("--piles 3,2,1", "piles,from\n3 2 1,123||\n").stderr.contains("differs"));

    let mixed = r#"puzzle;wagons;headshunt;capacities;start;goal
        inglenook;8;3;3 3 5;||478|16235;
        cards;3;;3,2,1;[["b"],["r"],["g"]];[["r"],["b"],["g"]]
        inglenook;2;1;1 1 2;|2|1|;
        cards:2;3;;3 2 1;aab||;aa|b|
        ;;;;||478|16235;"#;
    let found = solve_list("--to train", mixed);
    let alone = crate::common::json("solve -w 2 -H 1 -m 1,1,2 --from '|2|1|' --to train");
    assert_eq!(shortest(&found), ["17", "8", &alone["moves"].to_string(), "1", "17"]);
}
