//! `design`, held against the loop group.

use inglenook::Control;
use inglenook::graph::LoopGroup;
use inglenook::puzzle::Layout;
use inglenook::theory::{minimal_piles, minimal_sidings};
use itertools::{Itertools, iproduct};
use serde_json::json;

use crate::common::{assert_refused, json, run};

/// Tries every list of `count` capacities up to `w + 1`, and never asks the theorem.
fn minimal_by_trial(
    w: usize,
    count: usize,
    layout: impl Fn(&[usize]) -> inglenook::Result<Layout>,
) -> Vec<Vec<usize>> {
    let control = Control::default().with_memory(1 << 30);
    let works = |list: &[usize]| {
        let group = layout(list).map(|layout| LoopGroup::new(&layout, &control).unwrap());
        group.is_ok_and(|group| group.components() == 1_u8.into())
    };
    let can_shorten = |list: &Vec<usize>| {
        (0..count).any(|track| {
            let mut shorter = list.clone();
            shorter[track] -= 1;
            works(&shorter)
        })
    };
    let lists = (1..=w + 1).combinations_with_replacement(count);
    lists.filter(|list| works(list) && !can_shorten(list)).collect()
}

#[test]
fn the_minimal_designs_are_those_that_trial_finds() {
    for (w, h, s) in iproduct!(1..=7, 1..=6, 1..=4) {
        let tried = minimal_by_trial(w, s, |sidings| Layout::inglenook(w, h, sidings));
        assert_eq!(minimal_sidings(w, h, s).unwrap(), tried, "-w {w} -H {h} -s {s}");
    }
    for (w, count) in iproduct!(1..=7, 2..=5) {
        let tried = minimal_by_trial(w, count, |piles| Layout::cards(w, piles));
        assert_eq!(minimal_piles(w, count).unwrap(), tried, "{w} cards, {count} piles");
    }
}

#[test]
fn design_answers_the_questions_of_the_introduction() {
    assert_eq!(json("design -H 4 -m 4,5,6"), json!({"max_wagons": 12}));
    assert_eq!(
        json("design -w 10 -H 3 -s 3"),
        json!({"minimal_sidings": [[1, 7, 7], [2, 6, 6], [3, 5, 5], [4, 4, 4]]})
    );
}

#[test]
fn a_flag_left_out_keeps_its_classic_value() {
    assert_eq!(json("design"), json!({"max_wagons": 8}));
    assert_eq!(json("design -w 10"), json("design -w 10 -H 3 -s 3"));
    assert_eq!(json("design -s 2"), json("design -w 8 -H 3 -s 2"));
}

#[test]
fn piles_are_designed_too() {
    assert_eq!(json("design --piles 3,3,2"), json!({"max_wagons": 5}));
    assert_eq!(json("design --piles 9,9"), json!({"max_wagons": 1}));
    assert_eq!(json("design -w 4 -s 2 --piles"), json!({"minimal_piles": [[1, 3, 3], [2, 2, 2]]}));
}

#[test]
fn given_both_wagons_and_tracks_it_says_whether_they_work() {
    assert_eq!(json("design -w 8 -m 3,3,5")["works"], true);
    let crowded = json("design -w 9 -m 3,3,5");
    assert_eq!(crowded["works"], false);
    assert_eq!(crowded["cure"], "Use at most 8 wagons, or lengthen the headshunt to 4.");
}

#[test]
fn where_no_lengths_work_the_list_is_empty_and_the_reason_is_given() {
    assert_eq!(json("design -w 5 -H 1 -s 2"), json!({"minimal_sidings": []}));
    assert!(run("design -w 5 -s 1").stderr.contains("No lengths work"));
}

#[test]
fn a_list_too_long_to_print_is_refused() {
    assert_refused("design -w 1000 -s 10", 3, "limit is 1000000");
    assert_refused("design -w 10000 -s 5000 --piles", 3, "limit is 1000000");
    assert_refused("design -s 4000000000", 3, "limit of 10000");
    assert_refused("design -w 10001", 3, "limit of 10000");
}

#[test]
fn bad_input_names_the_flag() {
    assert_refused("design -w 0", 2, "--wagons");
    assert_refused("design -w 5 -H 0", 2, "--headshunt");
    assert_refused("design -s 0", 2, "-s");
    assert_refused("design -s 3 -m 3,3,5", 2, "-s");
    assert_refused("design -s 2 --piles 3,3,2", 2, "-s");
    assert_refused("design --piles 3", 2, "two piles");
}
