//! Which layouts the flags and the experiment files name.

use std::collections::BTreeSet;
use std::path::Path;

use inglenook::sweep::Experiment;
use itertools::Itertools;

use super::{Folder, as_editors_save, column};
use crate::common::{assert_refused, run};

fn layouts(experiment: &str) -> BTreeSet<String> {
    let sweep = Experiment::parse(experiment).unwrap().sweep().unwrap();
    sweep.layouts().map(ToString::to_string).collect()
}

fn capacities(flags: &str) -> Vec<String> {
    let table = Folder::new().run(&format!("sweep {flags} --dry-run"));
    column(&table, "capacities").into_iter().map(String::from).collect()
}

#[test]
fn one_range_with_s_gives_every_choice_of_capacities() {
    assert_eq!(capacities("-w 2 -H 2 -s 1..2 -m 1..2"), ["1", "2", "1 1", "1 2", "2 2"]);
    assert_eq!(capacities("-w 2 -s 1 --piles 1..w"), ["1 1", "1 2", "2 2"]);
    assert_eq!(capacities("-w 3 -s w --piles 1"), ["1 1 1 1"]);
}

#[test]
fn layouts_that_differ_only_in_the_order_of_their_sidings_share_a_row() {
    assert_eq!(capacities("-w 2 -m 2..3,2..3,1"), ["1 2 2", "1 2 3", "1 3 3"]);
    assert_eq!(capacities(""), ["3 3 5"]);
}

#[test]
fn capacities_may_depend_on_w() {
    assert_eq!(capacities("-w 7 -m 'w, W+2, w - 1, w/2, (w+1)/2, w/2-1'"), ["2 3 4 6 7 9"]);
    assert_eq!(capacities("-w 7 -m 'min(w,2*max(w-3,1)), 2w/3, ⌈w/3⌉, w+1/2'"), ["3 4 7 7"]);
}

#[test]
fn capacities_may_depend_on_h_and_s() {
    assert_eq!(capacities("-w 5 -H 1..3 -m w-h+1,w-h+1"), ["5 5", "4 4", "3 3"]);
    assert_eq!(capacities("-w 6 -H s-1 -s 2..3 -m w/s+h"), ["4 4", "4 4 4"]);
    assert_eq!(capacities("-w 4 -s 1..2 --piles w/s"), ["4 4", "2 2 2"]);
}

#[test]
fn whole_numbers_are_exact_where_floats_would_fall_short() {
    let formulas =
        "1/49*49, (0.1+0.7)*10, 64^(1/3), log10(1000), (2^70+w) mod 2^70, sqrt(10^40-1)/10^19-1/2";
    assert_eq!(capacities(&format!("-w 2 -m '{formulas}'")), ["1 2 3 4 8 9"]);
}

#[test]
fn combinations_that_are_no_puzzle_are_skipped_and_counted() {
    let run = Folder::new().expect("sweep -w 1..6 -H 1 -m w-1,1..2 --dry-run", 0, "2 combinations");
    assert_eq!(column(&run.stdout, "wagons").len(), 10);
}

#[test]
fn a_dry_run_gives_sizes_and_touches_no_file() {
    let folder = Folder::new();
    let sizes = folder.run("sweep -w 8,40 -m 3,3,5..50 -H 3 --dry-run --out t.csv");
    assert_eq!(column(&sizes, "positions")[0], "2136960");
    assert!(column(&sizes, "memory")[0].parse::<u64>().unwrap() > 2_136_960 / 8);
    assert_eq!(column(&sizes, "memory").last(), Some(&""));
    let ends = |heading| [column(&sizes, heading)[0], column(&sizes, heading).pop().unwrap()];
    assert_eq!([ends("fits"), ends("parts")], [["true", "false"], ["1", ""]]);
    assert!(ends("seconds")[0].parse::<f64>().unwrap() > 0.0);
    assert!(!folder.path("t.csv").exists());
}

#[test]
fn the_tightest_layouts_are_those_that_design_finds() {
    let designed = run("design -w 10 -H 3 -s 3 --format json").stdout;
    let swept = capacities("-w 10 -H 3 -s 3 -m 1..w --only tightest");
    assert!(
        designed
            .contains(&swept.iter().map(|list| format!("[{}]", list.replace(' ', ","))).join(","))
    );
    assert_eq!(swept.len(), 4);
    assert_eq!(capacities("-w 10 -H 3 -s 3 -m 1..5 --only equal,connected"), ["4 4 4", "5 5 5"]);
    assert_eq!(capacities("-w 10 -H 3 -s 3 -m 1..5 --only equal,disconnected"), ["3 3 3"]);
}

#[test]
fn a_larger_sample_contains_a_smaller_one_and_another_seed_draws_another() {
    let sample = |size, seed| {
        layouts(&format!("wagons = 10\ns = 3\nsidings = '1..w'\nsample = {size}\nseed = {seed}"))
    };
    assert_eq!(sample(20, 0).len(), 20);
    assert!(sample(20, 0).is_subset(&sample(50, 0)));
    assert_ne!(sample(20, 0), sample(20, 1));
}

#[test]
fn malformed_grids_are_refused_with_the_cause() {
    for (flags, cause) in [
        ("-w 5..2", "runs backwards"),
        ("-w 2..", "is not a number"),
        ("-w 2..w", "cannot depend on w"),
        ("-H h", "cannot depend on h"),
        ("--piles w,w,h", "--piles: h cannot depend on h"),
        ("-m w/0", "w/0 has no value at w = 8"),
        ("-m 2x", "is not a number"),
        ("-m 'w w 1'", "write w,w,1 for a list"),
        ("-m sqrt(3)^2", "too near a whole number"),
        ("-w 2.9", "a range is written 2..9"),
        ("-m 5-3-3", "a dash subtracts"),
        ("-w 2-9", "2..9 for a range"),
        ("--by-shape --no-diameter", "--by-shape needs the searches"),
        ("--to train --by-shape", "is for a table of diameters"),
        ("--to trian", "--to: \"trian\""),
        ("--to train:9", "no layout of the grid has both sets"),
        ("-m 5,3,3 --to '*|12345|*|*'", "ascending order"),
        ("-s 2 -m 1,2,3", "s is 3"),
        ("--piles 1..w", "two piles"),
        ("--piles 2,2 -H 1", "cannot be used with"),
        ("-w 20", "too many"),
        ("-w 2 -m 3..w", "no layout"),
        ("--shard 0/2", "not a shard"),
        ("--shard 3/2", "not a shard"),
        ("--shard 1/1000001", "not a shard"),
    ] {
        assert_refused(&format!("sweep {flags}"), 2, cause);
    }
}

#[test]
fn grids_past_a_limit_are_refused_without_being_listed() {
    for (flags, cause) in [
        ("-w 2..100 -H 1..100 -s 2..20 -m 1..100", "5000000 combinations"),
        ("-w 2 -H 1..1000000000", "5000000 combinations"),
        ("-w 2 -m 1..999999999,1..999999999,1..999999999", "5000000 combinations"),
        ("-w 1..10000 -s 1..9999 -m 1", "50000000 tracks"),
        ("-w 1..10000 -H 1..w -m w-h..0", "5000000 combinations"),
        ("-m 9^(9^9)", "1000000000"),
        ("-w 1..10001", "10000 wagons"),
        ("-w 1..99999999999999999999999", "10000 wagons"),
        ("-s 10000 -m 1", "10000 tracks"),
        ("-m 1000000001", "1000000000"),
    ] {
        assert_refused(&format!("sweep {flags}"), 3, cause);
    }
}

const EXPERIMENT: &str = "# Two grids, with a défaut.
wagons = [2, '3..4']
time_limit = '1h'
out = 'table.csv'

[[grid]]
headshunt = 2
sidings = [2, 'w']

[[grid]]
wagons = 5
piles = 'w,w,1'
no-diameter = true
";

#[test]
fn an_experiment_file_runs_its_grids_however_an_editor_saved_it() {
    let folder = Folder::new();
    folder.write("e.toml", EXPERIMENT);
    folder.run("sweep e.toml");
    let table = folder.read("table.csv");
    assert_eq!(column(&table, "capacities"), ["2 2", "2 3", "2 4", "1 5 5"]);
    assert_eq!(column(&table, "status"), ["exact", "exact", "exact", "counted"]);

    let latin_1 = EXPERIMENT.chars().map(|c| c as u8).collect();
    for bytes in as_editors_save(EXPERIMENT).into_iter().chain([latin_1]) {
        folder.write("saved.toml", bytes);
        let read = Experiment::read(&folder.path("saved.toml")).unwrap();
        assert_eq!(read, Experiment::parse(EXPERIMENT).unwrap());
    }
}

#[test]
fn flags_beside_an_experiment_file_win() {
    let folder = Folder::new();
    folder.write("e.toml", EXPERIMENT);
    folder.run("sweep e.toml -w 3 -H 1 --no-diameter --out other.csv");
    let table = folder.read("other.csv");
    assert_eq!(column(&table, "capacities"), ["2 3", "1 3 3"]);
    assert_eq!(column(&table, "headshunt"), ["1", ""]);
    assert_eq!(column(&table, "status"), ["counted", "counted"]);
    assert!(!folder.path("table.csv").exists());
    let piles = folder.run("sweep e.toml -w 3 --piles 2,2,2 --dry-run");
    assert_eq!(column(&piles, "puzzle"), ["cards"]);
}

#[test]
fn a_fault_in_an_experiment_file_is_named_by_its_line() {
    for (text, cause) in [
        ("wagons = 3\n\nsidngs = 2", "line 3: sidngs: unknown key"),
        ("[[grid]]\r\nwagons = 3\r\n[[grid]]\r\nwagon = 3", "line 4: wagon: unknown key"),
        ("[[grids]]\nwagons = 3", "line 1: grids: unknown key"),
        ("[[grid]]\nout = 'a.csv'", "line 2: out: it is for the whole sweep"),
        ("\nwagons = 2..9", "line 2: this is not TOML"),
        ("wagons = 2.5", "line 1: wagons: a value is text"),
        ("piles = '2,2'\nheadshunt = 1", "line 2: headshunt: a grid has piles"),
        ("wagons = 3\nthreads = 0", "line 2: threads"),
        ("wagons = 3\ntime-limit = 10", "line 2: time-limit"),
        ("only = 'loose'", "not one of connected"),
        ("grid = 3", "the heading [[grid]]"),
        ("engine = 'slow'", "line 1: engine"),
        ("colours = 2\ncolors = 3", "line 2: colors: colours is given twice"),
        ("wagons = -3", "line 1: wagons: a value is text"),
        ("# Nothing yet.", "there is no grid"),
    ] {
        let message = Experiment::parse(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn there_are_6592_layouts_with_up_to_nine_wagons() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("experiments/up-to-nine.toml");
    assert_eq!(Experiment::read(&path).unwrap().sweep().unwrap().layouts().count(), 6592);
}
