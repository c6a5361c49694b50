//! What `distances` prints.

use std::time::Duration;

use inglenook::puzzle::{Layout, Pattern};
use inglenook::search::{audit_distances, distances, distances_within};
use inglenook::{Control, Error};
use itertools::Itertools;
use serde_json::json;

use crate::common::{assert_refused, json, run};

#[test]
fn the_summary_shows_the_patterns_as_they_were_read_and_the_mean() {
    let found = json("distances --from '||???|?????' --to train --to '*|*|*|8..4'");
    assert_eq!(found["from"], json!(["| | ? ? ? | ? ? ? ? ?"]));
    assert_eq!(found["to"], json!(["| | ? ? ? | 4 5 6 7 8", "* | * | * | 8 7 6 5 4"]));
    assert_eq!(json("distances --from shuffled --to train")["mean"].to_string(), "12.877530");
    let text = run("distances --from shuffled --to train").stdout;
    assert!(text.starts_with("from         | | ? ? ? | ? ? ? ? ?\nto           | | ? ? ? | 4 5"));
    assert!(text.contains("worst        17\nmean         12.877530\n"), "{text}");

    let hopeless = json("distances -w 2 -H 1 -m 2 --from '|2 1'");
    assert_eq!([&hopeless["unreachable"], &hopeless["mean"]], [&json!(1), &json!(null)]);
}

#[test]
fn the_rows_at_the_worst_are_those_of_the_last_level() {
    let worst = run("distances --from shuffled --at worst");
    assert_eq!(worst.stdout.lines().count(), 1 + 8);
    assert_eq!(worst, run("distances --from shuffled --at 20"));
    assert_eq!(run("distances -w 2 -H 1 -m 2 --from '|2 1' --at worst").stdout, "start,moves\n");
    assert_refused("distances --at best", 2, "the word worst");
}

#[test]
fn the_first_levels_claim_no_worst_case_until_the_search_finishes() {
    let first = json("distances --from shuffled --to train --within 3");
    assert_eq!([&first["histogram"], &first["beyond"]], [&json!([6, 0, 0, 0]), &json!(40314)]);
    for key in ["worst", "mean", "unreachable"] {
        assert!(first[key].is_null(), "{key}");
    }
    let mut whole = json("distances --from shuffled --to train");
    whole["beyond"] = json!(0);
    assert_eq!(json("distances --from shuffled --to train --within 17"), whole);
}

#[test]
fn the_first_levels_of_the_star_graph_are_found_at_any_size() {
    let star = |cards: usize| format!("distances -w {cards} --piles 1{}", ",1".repeat(cards));
    let levels = json(&format!("{} --within 4", star(6)));
    assert_eq!(levels["histogram"], json!([1, 6, 30, 135, 460]));
    // With w cards, the levels 1 and 2 have w and w(w − 1) positions.
    let levels = json(&format!("{} --within 2", star(60)));
    assert_eq!(levels["histogram"], json!([1, 60, 60 * 59]));
    let beyond = inglenook::graph::factorial(61) - (1_u32 + 60 + 60 * 59);
    assert_eq!(levels["beyond"].to_string(), beyond.to_string());
}

#[test]
fn the_rows_of_the_first_levels_are_listed_on_a_layout_of_any_size() {
    let rows = run("distances -w 20 --piles 20,20,20 --within 2 --each").stdout;
    let moves = rows.lines().map(|row| row.split_once(',').unwrap().1);
    assert_eq!(moves.collect_vec(), ["moves", "0", "1", "1", "2", "2", "2", "2"]);
    let last = run("distances -w 20 --piles 20,20,20 --within 2 --at 2").stdout;
    assert!(rows.ends_with(last.strip_prefix("start,moves\n").unwrap()));
    assert_refused("distances --within 2 --at worst", 2, "a number up to 2");
}

#[test]
fn the_first_levels_keep_to_the_limits() {
    let huge = "distances -w 16 --piles 16,16,16 --within 200";
    assert_refused(&format!("{huge} --memory 40M"), 3, "--memory");
    assert_refused(&format!("{huge} --time-limit 50ms"), 3, "--time-limit");
    let unlistable = format!("{huge} --to sorted --to '*|*|1 *'");
    assert_refused(&unlistable, 3, "both the goals and the starts are too many");
    assert_refused("distances -w 11 -H 4 -m 4,4,5 --time-limit 1ms", 3, "--time-limit");

    let layout = Layout::cards(2000, &[1000, 1000, 1000]).unwrap();
    let starts = [layout.pattern("* 1 *|*|*").unwrap()];
    let control = Control::default().with_time_limit(Duration::from_millis(20));
    let counting = distances_within(&layout, &starts, &[Pattern::anywhere(&layout)], 0, &control);
    assert!(matches!(counting, Err(Error::TimedOut(_))));
}

#[test]
fn a_wagon_or_two_among_many_are_as_far_by_either_route() {
    let control = &Control::default();
    let cases = [
        (Layout::inglenook(20, 3, &[9, 9, 8]), ["*|*|*|*", "*|*|*|* 1"]),
        (Layout::inglenook(21, 2, &[12, 13]), ["*|* 2 ?|*", "*|1 *|* 2"]),
        (Layout::inglenook(22, 1, &[11, 11]), ["*|*|*", "*|? 1 *|*"]),
        (Layout::cards(20, &[20, 10, 2]), ["*|*|*", "* 1 2|*|"]),
    ];
    for (layout, ends) in cases {
        let layout = &layout.unwrap();
        let [starts, goals] = &ends.map(|end| [layout.pattern(end).unwrap()]);
        let found = distances(layout, starts, goals, control).unwrap();
        let audited = audit_distances(layout, starts, goals, control).unwrap();
        assert_eq!(found.histogram, audited.histogram, "{layout}");
        assert_eq!(found.unreachable, audited.unreachable, "{layout}");
        assert!(found.hardest.iter().all(|start| starts[0].matches(start)), "{layout}");
    }
}
