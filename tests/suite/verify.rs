//! `verify` confirms what a sweep wrote, and catches each way in which a row can be false.

use std::collections::HashMap;
use std::fs;

use inglenook::control::Progress;
use inglenook::puzzle::{Layout, Pattern};
use inglenook::search::{self, At};
use inglenook::sweep::Table;
use inglenook::verify::{Verdict, verify, verify_saving};
use inglenook::{Control, Error};
use itertools::Itertools;

use crate::common::{Run, assert_refused, run};

const CLASSIC: &str = "-w 8 -H 3 -m 3,3,5";

fn sweep(grid: &str) -> String {
    let sweep = run(&format!("sweep {grid}"));
    assert_eq!(sweep.code, 0, "{}", sweep.stderr);
    sweep.stdout
}

fn verified(table: &str, flags: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, table).unwrap();
    run(&format!("verify '{}' {flags}", file.path().display()))
}

fn verdicts(run: &Run) -> Vec<&str> {
    run.stdout.lines().skip(1).map(|row| row.split(',').nth(5).unwrap()).collect()
}

/// A table of one row, with some of its cells changed.
fn edited(table: &str, changes: &[(&str, &str)]) -> String {
    let (header, row) = table.lines().collect_tuple().unwrap();
    let mut cells = row.split(',').collect_vec();
    for &(column, cell) in changes {
        cells[header.split(',').position(|heading| heading == column).unwrap()] = cell;
    }
    format!("{header}\n{}\n", cells.join(","))
}

fn diameter(moves: &str) -> Vec<(&str, &str)> {
    ["diameter", "component_diameter", "diameter_at_least"].map(|column| (column, moves)).into()
}

fn assert_wrong(table: &str, changes: &[(&str, &str)], cause: &str) {
    let run = verified(&edited(table, changes), "");
    assert_eq!((run.code, verdicts(&run)), (1, vec!["wrong"]), "{changes:?}: {run:?}");
    assert!(run.stdout.contains(cause), "{changes:?}: {}", run.stdout);
}

fn assert_confirmed(table: &str, changes: &[(&str, &str)], detail: &str) {
    let run = verified(&edited(table, changes), "");
    assert_eq!((run.code, verdicts(&run)), (0, vec!["confirmed"]), "{changes:?}: {run:?}");
    assert!(run.stdout.contains(detail), "{changes:?}: {}", run.stdout);
}

/// A start that is so many moves from `goal` on the classic layout.
fn start_at(moves: usize, starts: &str, goal: &str) -> String {
    let layout = Layout::classic();
    let [starts, goals] = [starts, goal].map(|text| [layout.pattern(text).unwrap()]);
    let mut last = None;
    search::each_start(
        &layout,
        &starts,
        &goals,
        At::Moves(moves),
        &Control::default(),
        |start, _| {
            last = Some(start.clone());
            Ok(())
        },
    )
    .unwrap();
    Pattern::from(&last.unwrap()).to_string()
}

#[test]
fn every_row_of_a_sweep_is_confirmed_in_its_order_on_any_threads() {
    for grid in [
        "-w 1..5 -H 1..3 -s 1..3 -m 1..3",
        "-w 1..4 -s 1..3 --piles 1..5",
        "-w 2..5 -H 1..2 -s 2..3 -m 1..4 --from shuffled --to train:2",
    ] {
        let table = sweep(grid);
        let checked = verified(&table, "--threads 3");
        assert!(verdicts(&checked).iter().all(|&verdict| verdict == "confirmed"), "{checked:?}");
        let names =
            |text: &str| text.lines().map(|row| row.split(',').take(5).join(",")).collect_vec();
        assert_eq!(names(&checked.stdout), names(&table));
        assert_eq!(checked, verified(&table, "--threads 1"));
    }
}

#[test]
fn a_diameter_that_is_one_too_large_is_caught() {
    assert_wrong(&sweep(CLASSIC), &diameter("22"), "the witnesses are 21 moves apart, not 22");
}

#[test]
fn a_diameter_that_is_one_too_small_is_caught_although_its_witnesses_match() {
    let nearer = start_at(20, "shuffled", "sorted");
    let mut changes = diameter("20");
    changes.extend([("witness_from", &*nearer), ("witness_to", "| | 1 2 3 | 4 5 6 7 8")]);
    assert_wrong(&sweep(CLASSIC), &changes, "the diameter is 21, not 20");
}

#[test]
fn wrong_counts_and_witnesses_are_caught() {
    let table = sweep("-w 6 -H 2 -m 2,2,3");
    assert_wrong(&table, &[("positions", "12241")], "positions is 12240, not 12241");
    assert_wrong(&table, &[("edges", "720")], "edges is ");
    assert_wrong(&table, &[("components", "3")], "components is 6, not 3");
    assert_wrong(&table, &[("diameter", "16")], "the graph has 6 components");
    assert_wrong(&table, &[("diameter_at_least", "15")], "component_diameter as 16");
    assert_wrong(&table, &[("component_diameter", "")], "component_diameter is empty");
    assert_wrong(&table, &[("witness_to", "| 1 2 | 3 4 | 5 5")], "witness_to is no position");
    let apart = [("witness_from", "| 1 | 2 3 | 4 5 6"), ("witness_to", "| 1 | 2 3 | 4 6 5")];
    assert_wrong(&table, &apart, "different components");
    assert_wrong(&table, &[("predicted_connected", "TRUE")], "connected is false, not true");
    assert_wrong(&table, &[("upper_bound", "134")], "upper_bound is empty, not 134");
    assert_confirmed(&table, &[("predicted_connected", "FALSCH")], "counts recomputed");
    assert_confirmed(&table, &[("witness_from", ""), ("witness_to", "")], "new witnesses 16 apart");
}

#[test]
fn the_radius_and_the_mean_distance_are_checked_as_far_as_their_cells_show_them() {
    let (header, row) = sweep(CLASSIC).lines().map(String::from).collect_tuple().unwrap();
    let table = format!("{header},radius,mean_distance\n{row},20,14.115677\n");
    assert_confirmed(&table, &[], "radius and mean");
    assert_confirmed(&table, &[("mean_distance", "14.12")], "radius and mean");
    assert_wrong(&table, &[("mean_distance", "14.115678")], "mean_distance is 14.115677");
    assert_wrong(&table, &[("radius", "21")], "radius is 20, not 21");
}

#[test]
fn each_false_cell_of_a_worst_case_is_caught() {
    let table = sweep(&format!("{CLASSIC} --from shuffled --to train"));
    assert_confirmed(&table, &[], "from shuffled to train: ");
    assert_confirmed(&table, &[("hardest", "")], "new hardest needs 17");
    assert_wrong(&table, &[("worst", "18")], "hardest needs 17 moves, not 18");
    let easier = start_at(16, "shuffled", "train");
    assert_wrong(&table, &[("worst", "16"), ("hardest", &easier)], "worst is 17, not 16");
    assert_wrong(&table, &[("hardest", "1 6 | 4 7 | 3 5 8 | 2")], "not one of the starts");
    assert_wrong(&table, &[("starts", "40321")], "starts is 40320");
    assert_wrong(&table, &[("unreachable", "6")], "unreachable is 0");
    assert_wrong(&table, &[("mean", "12.877531")], "mean is 12.877530");
}

#[test]
fn a_row_past_the_memory_is_too_large_unless_a_check_that_fits_finds_it_wrong() {
    let table = sweep(CLASSIC);
    let run = verified(&table, "--memory 16700K");
    assert_eq!((run.code, verdicts(&run)), (0, vec!["too_large"]));
    for remark in ["counts recomputed", "upper bound not checked", "--memory"] {
        assert!(run.stdout.contains(remark), "{}", run.stdout);
    }
    let run = verified(&edited(&table, &[("edges", "6854401")]), "--memory 16700K");
    assert_eq!((run.code, verdicts(&run)), (1, vec!["wrong"]));
    assert_refused("verify results/eleven.csv --time-limit 20ms", 3, "--time-limit");
}

#[test]
fn in_little_memory_another_route_is_taken_and_named() {
    let table = sweep(CLASSIC);
    let guided = verified(&table, "--memory 18M").stdout;
    assert!(guided.contains("witnesses 21 apart by a guided search"), "{guided}");
    let guided = verified(&edited(&table, &diameter("22")), "--memory 18M");
    assert_eq!(verdicts(&guided), ["wrong"]);
}

#[test]
fn only_the_exact_rows_that_are_asked_for_are_checked() {
    let counted = sweep("-w 5 --piles 4,4,1 --no-diameter");
    let table = sweep("-w 2..4 --piles w-1,w-1,1") + counted.split_once('\n').unwrap().1;
    let all = verified(&table, "");
    assert_eq!(verdicts(&all), ["confirmed"; 3]);
    assert!(all.stderr.contains("not checked: 1 row"), "{}", all.stderr);
    let one = verified(&table, "--where wagons=3 --where puzzle=cards");
    assert_eq!(one.stdout.lines().skip(1).collect_vec(), [all.stdout.lines().nth(2).unwrap()]);
    assert_eq!(verified(&table, "--where wagon=3").code, 2);
}

#[test]
fn a_false_row_does_not_hide_behind_a_true_one_for_its_layout() {
    let table = sweep("-w 3 --piles 1,2,3");
    let both = table.clone() + edited(&table, &diameter("7")).split_once('\n').unwrap().1;
    let run = verified(&both, "");
    assert!(run.code == 1 && run.stderr.contains("disagree"), "{run:?}");
}

#[test]
fn rows_that_say_the_same_of_one_graph_are_checked_once() {
    let searches = |grid: &str| {
        let table = Table::parse(sweep(grid).as_bytes()).unwrap();
        let (sender, levels) = std::sync::mpsc::channel();
        let control = Control::default().with_threads(1);
        let control = control.with_watcher(move |progress| sender.send(progress.level).unwrap());
        let mut confirmed = 0;
        verify(table.rows(), &control, |_, finding| {
            confirmed += usize::from(finding.verdict == Verdict::Confirmed);
            Ok::<_, Error>(())
        })
        .unwrap();
        (confirmed, levels.try_iter().count())
    };
    let (rows, levels) = searches("-w 4 --piles 4,4,4");
    assert!(rows == 1 && levels > 0);
    assert_eq!(searches("-w 4 -s 2 --piles 4..6"), (10, levels));
}

#[test]
fn a_misquoted_bound_is_wrong_even_if_the_row_of_its_twin_is_true() {
    let table = sweep("-w 3 --piles 1,3,3..4");
    let (first, second) = table.rsplit_once(",21,").unwrap();
    let run = verified(&format!("{first},5,{second}"), "");
    assert_eq!((run.code, verdicts(&run)), (1, vec!["confirmed", "wrong"]));
    assert!(run.stdout.contains("upper_bound is 21, not 5"), "{}", run.stdout);
}

#[test]
fn a_verdict_names_the_values_that_were_confirmed_and_the_version() {
    let table = sweep(CLASSIC);
    let assert_named = |table: &str, flags, values: &str| {
        let verdict = verified(table, flags).stdout;
        let end = format!(",{values},{}\n", env!("CARGO_PKG_VERSION"));
        assert!(verdict.ends_with(&end), "{verdict}");
    };
    let counts = "positions=2136960 edges=6854400";
    assert_named(&table, "", &format!("{counts} components=1 diameter=21 component_diameter=21"));
    assert_named(&table, "--memory 16700K", counts);
    assert_named(&edited(&table, &diameter("22")), "", "");
    let worst_case = sweep(&format!("{CLASSIC} --from shuffled --to train"));
    assert_named(&edited(&worst_case, &[("mean", "")]), "", "starts=40320 unreachable=0 worst=17");
}

#[test]
fn the_referee_confirms_a_row_without_the_engine() {
    let table = sweep("-w 6 -H 2 -m 2,2,3 --by-shape");
    let run = verified(&table, "--engine reference");
    assert_eq!(verdicts(&run), ["confirmed"]);
    assert!(run.stdout.contains("by the rules; none farther by the referee; radius"), "{run:?}");
    for cell in [("radius", "1"), ("mean_distance", "1.5")] {
        assert_eq!(verdicts(&verified(&edited(&table, &[cell]), "--engine reference")), ["wrong"]);
    }
}

#[test]
fn a_dry_run_forecasts_each_row_and_judges_none() {
    let false_row = edited(&sweep(CLASSIC), &diameter("22"));
    let run = verified(&false_row, "--dry-run");
    let row: HashMap<String, String> =
        csv::Reader::from_reader(run.stdout.as_bytes()).deserialize().next().unwrap().unwrap();
    assert_eq!((run.code, &*row["positions"], &*row["fits"]), (0, "2136960", "true"));
    assert!(row["seconds"].parse::<f64>().unwrap() > 0.0 && !row.contains_key("verdict"));
}

#[test]
fn a_checkpoint_spares_the_searches_that_it_holds_but_not_those_of_a_sweep() {
    let folder = tempfile::tempdir().unwrap();
    let table = Table::parse(sweep(CLASSIC).as_bytes()).unwrap();
    let levels = |checkpoint| {
        let (sender, stages) = std::sync::mpsc::channel();
        let watcher = move |progress: Progress| sender.send(progress.diameter).unwrap();
        let control = Control::default().with_watcher(watcher);
        verify_saving(table.rows(), checkpoint, &control, |_, finding| {
            assert_eq!(finding.verdict, Verdict::Confirmed);
            Ok(())
        })
        .unwrap();
        stages.try_iter().flatten().count()
    };
    assert_eq!(run(&format!("analyze --checkpoint '{}'", folder.path().display())).code, 0);
    let unsaved = levels(None);
    assert_eq!(levels(Some(folder.path())), unsaved);
    assert!(levels(Some(folder.path())) < unsaved / 4);
}
