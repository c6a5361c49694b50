//! `replay`, and the notation of plans.

use std::fs::{self, File};
use std::io::{self, Read};

use inglenook::Error;
use inglenook::plan::Plan;
use proptest::prelude::*;

use crate::common::{Run, assert_refused, command, json, run, seeded};

/// The moves of the paper's Figure 2.
const FIGURE_2: &str = "m3 p2 m2 p3 m1 p0 m2 p2 m3 p3 m2 p2 m3 p3 m2 p2 m3 p3 m2 p2 m3 p0 m1 p2 \
                        m3 p1 m1 p2 m2 p3 m3 p1 m2 p0";
const START: &str = "replay --from '||478|16235'";

#[test]
fn the_papers_figure_2_replays_to_its_finish() {
    let found = json(&format!("{START} --plan '{FIGURE_2}' --to '||???|45678'"));
    assert_eq!(found, serde_json::json!({"moves": 17, "end": "| | 1 3 2 | 4 5 6 7 8"}));
    assert_refused(
        &format!("{START} --plan '{FIGURE_2}' --to '||123|45678'"),
        1,
        "misses the goal",
    );
    assert_eq!(json(&format!("{START} --plan ''"))["moves"], 0);
}

#[test]
fn plans_read_as_people_type_them() {
    let read = |text: &str| text.parse::<Plan>().unwrap().to_string();
    for text in [
        "m3 p2 m2 p3",
        "M3 P2 HOME, M2 P3 Home.",
        "m3 p2 mh; m2, p3, MH",
        "m3p2\r\n\r\nm2p3\r\n",
        "\"m3\u{a0}p2 home m2\tp3 home\"",
        "# to the van\n1. m3 p2\n2) m 2 p 3 # got it",
    ] {
        assert_eq!(read(text), "m3 p2 home m2 p3 home", "{text:?}");
    }
    assert_eq!(read("1. 0>2, 1 > 0\n10->2 2→1."), "0>2 1>0 10>2 2>1");
}

#[test]
fn text_that_is_no_plan_is_named_by_its_line() {
    for (plan, cause) in [
        ("m3 p2\nm2 x3", "--plan: line 2, move 2"),
        ("m3", "found \"m3\""),
        ("m3 p2 p1", "found \"p1\""),
        ("m3 p-1", "move 1"),
        ("m3 p99999999999999999999999", "move 1"),
        ("0>1>2", "move 2"),
    ] {
        assert_refused(&format!("{START} --plan '{plan}'"), 2, cause);
    }
    assert_refused(START, 2, "--plan");
    assert_refused(&format!("{START} --plan-file no-such-plan"), 2, "no-such-plan");
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn whatever_is_read_can_be_written_and_read_again(text in "(m|p|[0-9]|home|mh|>|-|#|é|→|[ ,.\n]){0,12}") {
        if let Ok(plan) = text.parse::<Plan>() {
            prop_assert_eq!(plan.to_string().parse::<Plan>().unwrap(), plan);
        }
    }
}

#[test]
fn an_illegal_move_is_named_by_its_number_and_reason() {
    for (plan, cause) in [
        ("m3 p2 m2 p4", "move 2, m2 p4 home, is illegal: it puts 2 in the headshunt"),
        ("m1 p1", "move 1, m1 p1 home, is illegal: it takes 1 from siding 1, which has 0"),
        ("m3 p2 m2 p0", "it puts 2 in siding 2"),
        ("m3 p2 m1 p2", "it moves nothing"),
        ("m4 p1", "there is no siding 4"),
        ("3>1", "the other puzzle"),
    ] {
        assert_refused(&format!("{START} --plan '{plan}'"), 1, cause);
    }
}

#[test]
fn what_solve_prints_replays_from_a_file_or_standard_input_in_any_unicode_encoding() {
    let puzzle = "--names a,b,c,d --piles 3,3,1 --from 'dcb|a|' --to 'abc|d|'";
    let plan = run(&format!("solve {puzzle} --format plan")).stdout;
    let marked = format!("\u{feff}{}", plan.replace(' ', "\r\n"));
    let utf_16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plan.txt");
    let expected = run(&format!("replay {puzzle} --plan '{plan}'"));
    assert!(expected.code == 0 && expected.stdout.ends_with("a b c | d |\n"), "{expected:?}");
    for bytes in [plan.into_bytes(), marked.into_bytes(), utf_16] {
        fs::write(&path, bytes).unwrap();
        let replay = || command(&format!("replay {puzzle} --plan-file"));
        let piped = replay().arg("-").stdin(File::open(&path).unwrap()).output();
        assert_eq!(Run::from(piped.unwrap()), expected);
        assert_eq!(Run::from(replay().arg(&path).output().unwrap()), expected);
    }
}

#[test]
fn an_endless_plan_is_refused() {
    let endless = b"m3 p2".chain(io::repeat(b' '));
    assert!(matches!(Plan::read(endless, "endless".as_ref()), Err(Error::TooLarge(_))));
}
