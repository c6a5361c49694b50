//! Files that earlier versions wrote or read. Those in `stored/` and `tests/stored/` must never change.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Folder, column};

const EXPERIMENT: &str = include_str!("stored/experiment.toml");
/// What version 0.1.0 made of the experiment.
const TABLE: &str = include_str!("stored/table.csv");
const CUT_SHORT: &str = include_str!("stored/cut-short.csv");

#[test]
fn a_stored_table_opens_unchanged() {
    let folder = Folder::new();
    folder.write("experiment.toml", EXPERIMENT);
    folder.write("table.csv", TABLE);
    folder.expect("sweep experiment.toml", 0, "Already known: 11 layouts");
    assert_eq!(folder.read("table.csv"), TABLE);
    folder.write("t.csv", CUT_SHORT);
    assert_eq!(folder.run("merge t.csv"), CUT_SHORT);
}

#[test]
fn a_stored_experiment_names_the_same_layouts_and_finds_the_same_values() {
    let folder = Folder::new();
    folder.write("experiment.toml", EXPERIMENT);
    folder.run("sweep experiment.toml");
    let fresh = folder.read("table.csv");
    let headings = TABLE.lines().next().unwrap().split(',');
    for heading in headings.filter(|heading| !heading.starts_with("witness")) {
        assert_eq!(column(&fresh, heading), column(TABLE, heading), "{heading}");
    }
}

#[test]
fn stored_notes_under_names_that_are_now_computed_stay_notes() {
    let folder = Folder::new();
    let notes = ["radius,mean_distance,from"].into_iter().chain(std::iter::repeat("3,long,Jo"));
    let noted = TABLE.lines().zip(notes).map(|(line, notes)| format!("{line},{notes}\n")).join("");
    folder.write("t.csv", &noted);
    assert_eq!(folder.run("merge t.csv"), noted);
    folder.expect("sweep -w 2 --by-shape --out t.csv", 2, "is called radius");
    assert_eq!(folder.read("t.csv"), noted);
}

fn of_second_release(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/0.2.0").join(name)
}

#[test]
fn each_kind_of_table_of_the_second_release_keeps_its_rows_title_and_notes() {
    for (name, grid, known) in [
        ("diameters.csv", "-w 3..6 -H 2 -m 2,3..4", 8),
        ("by-shape.csv", "-w 3..5 --piles w-1,w-1,1 --by-shape", 3),
        ("worst-cases.csv", "-w 6..7 -m 3,3,4..5 --from shuffled --to train", 4),
    ] {
        let folder = Folder::new();
        let stored = std::fs::read_to_string(of_second_release(name)).unwrap();
        folder.write(name, &stored);
        let known = format!("Already known: {known} layouts");
        folder.expect(&format!("sweep {grid} --out {name}"), 0, &known);
        folder.run(&format!("verify {name}"));
        folder.run(&format!("sweep {grid} --out fresh.csv"));
        folder.run(&format!("merge fresh.csv --out {name}"));
        assert_eq!(folder.read(name), stored);
    }
}

#[test]
fn a_sweep_finds_the_checkpoints_of_the_second_release() {
    let folder = Folder::new();
    for layout in std::fs::read_dir(of_second_release("sweep")).unwrap().map(Result::unwrap) {
        let copy = folder.path("work").join(layout.file_name());
        std::fs::create_dir_all(&copy).unwrap();
        for file in std::fs::read_dir(layout.path()).unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), copy.join(file.file_name())).unwrap();
        }
    }
    std::fs::copy(of_second_release("sweep.csv"), folder.path("t.csv")).unwrap();
    // A folder goes only once the sweep has worked in it.
    for (grid, left) in [("-m 3,3,5", 1), ("-m 3,4,4 --by-shape", 0)] {
        folder.run(&format!("sweep -w 8 -H 3 {grid} --checkpoint work --out t.csv"));
        assert_eq!(folder.list("work").len(), left);
    }
    let fresh = folder.run("sweep -w 8 -H 3 -m 3,4,4 --by-shape");
    let table = folder.read("t.csv");
    assert_eq!(column(&table, "diameter"), ["21", column(&fresh, "diameter")[0]]);
    assert_eq!(column(&table, "mean_distance")[1], column(&fresh, "mean_distance")[0]);
}
