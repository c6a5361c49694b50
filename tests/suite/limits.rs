//! Jobs past a limit are refused before anything large is allocated, and the binary ends cleanly.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use inglenook::graph::explicit_graph;
use inglenook::puzzle::Layout;

use crate::common::{Run, assert_refused, command, json, run};

#[test]
fn each_limit_is_refused_by_name() {
    let piles = |count: usize| format!("--piles 1{}", ",1".repeat(count - 1));
    for (arguments, cause) in [
        ("distances -w 10001 -m 9000,9000".into(), "limit of 10000"),
        (format!("distances -w 2 {}", piles(10_001)), "limit of 10000"),
        ("distances -m 3,1000000001".into(), "limit of 1000000000"),
        (format!("distances -w 15 {}", piles(40)), "more shapes"),
        (format!("analyze -w 2000 {}", piles(2001)), "wagons × tracks"),
        ("distances -w 14 -H 5 -m 6,6,6".into(), "--memory sets it"),
        ("distances -w 300 -m 200,200,200".into(), "16 named wagons"),
        ("distances -w 15 -H 5 -m 6,6,6 --engine reference".into(), "--memory"),
        ("distances --memory 100k".into(), "the limit is 100.0 KiB"),
        ("distances -w 17 --piles 17,1 --memory 1000000T".into(), "16 named wagons"),
        ("distances -w 15 -H 5 -m 6,6,6 --memory 1000000T".into(), "too many positions"),
    ] {
        assert_refused(&arguments, 3, cause);
    }
    assert_refused("analyze --threads 4097", 2, "--threads");
    assert!(explicit_graph(&Layout::inglenook(9, 3, &[4, 4, 4]).unwrap()).is_err());
}

#[test]
fn a_refused_layout_still_gets_its_counts() {
    let run = run("analyze -w 13 -H 4 -m 4,5,6 --memory 20M --format json");
    let record: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        (run.code, &record["status"], &record["components"]),
        (3, &"too_large".into(), &13.into())
    );
    assert!(record["diameter"].is_null() && record["component_diameter"].is_null());
}

#[test]
fn a_search_that_runs_out_of_time_claims_no_diameter() {
    for engine in ["fast", "reference"] {
        let run = run(&format!(
            "analyze -w 11 -H 4 -m 4,4,5 --time-limit 100ms --engine {engine} --format json"
        ));
        let record: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!((run.code, &record["status"]), (3, &"timed_out".into()));
        assert!(record["diameter"].is_null() && record["component_diameter"].is_null());
    }
}

#[test]
fn spare_wagons_cost_no_memory_and_are_still_told_apart() {
    let found = json("distances -w 24 -H 5 -m 10,10,10 --to '*|*|*|1 2 *' --memory 200M");
    assert_eq!(found["starts"], json("analyze -w 24 -H 5 -m 10,10,10 --no-diameter")["positions"]);
    assert_eq!(found["unreachable"], 0);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child =
        command("distances --each").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first: Vec<_> =
        BufReader::new(child.stdout.take().unwrap()).lines().take(2).map(Result::unwrap).collect();
    assert_eq!(first, ["start,moves", "| | 1 2 3 | 4 5 6 7 8,0"]);
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_any_long_command_with_130() {
    let long_plan =
        "solve -w 700 -H 1 -m 700,700,1 --from random --seed 1 --method shaker --format plan";
    for arguments in ["distances --each", "export", long_plan] {
        let mut child =
            command(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        // The first output shows that it is under way, and the full pipe keeps it from finishing.
        BufReader::new(child.stdout.as_mut().unwrap()).fill_buf().unwrap();
        let kill =
            std::process::Command::new("kill").args(["-TERM", &child.id().to_string()]).status();
        assert!(kill.unwrap().success());
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130), "{arguments}");
    }
}

#[test]
fn a_sweep_names_the_smallest_layout_that_it_had_to_leave() {
    let run = run("sweep -w 12..14 -H 4 -m 6,6,6 --memory 24M --out -");
    assert_eq!((run.code, run.stdout.matches("too_large").count()), (0, 3));
    assert!(run.stderr.contains("smallest layout past a limit was -w 12 "), "{}", run.stderr);
}

#[test]
fn a_listing_has_a_limit_of_rows_which_a_level_may_be_under() {
    let job = "distances -w 14 -H 4 -m 5,6,6 --to train:3";
    for rows in ["--each", "--at 5", "--each --within 2"] {
        // Nobody reads the pipe, so a listing that did start would end at once.
        let mut job = command(&format!("{job} {rows}"));
        let run = Run::from(job.stdout(std::io::pipe().unwrap().1).output().unwrap());
        assert!(run.code == 3 && run.stderr.contains("the limit is 2000000000"), "{run:?}");
    }
    let fits = |job: &str| run(&format!("{job} --dry-run")).stdout.contains("true");
    assert!(fits(job) && !fits(&format!("{job} --each")) && fits("distances --each"));
    // Over 2,000,000,000 starts, of which few are near.
    for rows in ["--at 1", "--at 1 --within 1"] {
        let near = run(&format!("distances -w 12 --piles 12,12,12 --to '||5..12 ????' {rows}"));
        assert_eq!((near.code, near.stdout.lines().count()), (0, 1 + 2 * 24), "{rows}");
    }
}

#[test]
fn a_planner_that_is_out_of_time_gives_no_plan() {
    let job = "solve -w 5000 -H 1 -m 5000,5000,1 --from random --seed 1 --method shaker";
    assert_refused(&format!("{job} --format plan --time-limit 100ms"), 3, "--time-limit");
}

#[test]
fn a_users_text_is_echoed_as_it_was_typed() {
    assert_refused("solve --from random --to '`memory`'", 2, "--to: \"`memory`\"");
    assert_refused("merge '`out`'", 2, "error: `out`: ");
}
