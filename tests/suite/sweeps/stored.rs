//! Files that version 0.1.0 wrote or read. Those in `stored/` must never change.

use itertools::Itertools;

use super::{Folder, column};

const EXPERIMENT: &str = include_str!("stored/experiment.toml");
/// What that version made of the experiment.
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
