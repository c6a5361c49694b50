//! The radius and the mean distance in a table.

use inglenook::analysis::{Wanted, analyze};
use inglenook::sweep::Experiment;
use inglenook::{Control, Engine};
use itertools::Itertools;

use super::{Folder, column, edited};

const LONDON: &str = "sweep -w 3 --piles 1,2,3";

#[test]
fn each_row_is_what_the_reference_search_finds_for_its_own_layout() {
    let grids = "wagons = '1..4' \n s = '1..2' \n headshunt = '1,2,5' \n by-shape = true \n [[grid]] \n sidings = '1..5' \n [[grid]] \n piles = '1..5'";
    let table = Experiment::parse(grids).unwrap().run(&Control::default()).unwrap();
    assert!(table.rows().any(|row| row.connected() == Some(false)));
    assert_eq!(table.incoherent().count(), 0);
    let reference = Control::default().with_engine(Engine::Reference);
    for row in table.rows() {
        let found = analyze(row.layout(), Wanted::ByShape, &reference).unwrap().by_shape.unwrap();
        assert_eq!(row.cell("radius"), found.radius.to_string(), "{row}");
        assert_eq!(row.cell("mean_distance"), found.mean_distance().iter().join(""), "{row}");
    }
}

#[test]
fn a_table_gains_the_columns_and_keeps_its_other_rows_and_notes() {
    let folder = Folder::new();
    let plain = folder.run("sweep -w 2,3,6 --piles 1,2,3");
    folder.write("t.csv", plain.replace("status", "status,note").replace("exact", "exact,mine"));
    let by_shape = "sweep -w 3,6 --piles 1,2,3 --by-shape --out t.csv";
    folder.run(by_shape);
    folder.expect(by_shape, 0, "Already known: 2 layouts");
    folder.run("sweep -w 1 --piles 1,2,3 --out t.csv");
    let table = folder.read("t.csv");
    assert!(table.contains(",status,radius,mean_distance,note\n"));
    assert_eq!(column(&table, "radius"), ["", "", "8", "0"]);
    assert_eq!(column(&table, "mean_distance"), ["", "", "4.357143", ""]);
    assert_eq!(column(&table, "note"), ["", "mine", "mine", "mine"]);
}

#[test]
fn a_line_torn_after_its_status_or_a_shortened_mean_is_finished() {
    let folder = Folder::new();
    let sweep = "sweep -w 5 --piles 4,4,1 --by-shape";
    let whole = folder.run(sweep);
    let mean = column(&whole, "mean_distance")[0];
    let in_the_radius = whole.len() - mean.len() - 3;
    let shortened = edited(&whole, &[("mean_distance", &mean[..4])]);
    for text in [&whole[..in_the_radius], &whole[..whole.len() - 4], &shortened] {
        folder.write("t.csv", text);
        folder.run(&format!("{sweep} --out t.csv"));
        assert_eq!(folder.read("t.csv"), whole);
    }
}

#[test]
fn merge_takes_the_columns_from_either_table_and_compares_them() {
    let folder = Folder::new();
    let by_shape = folder.run(&format!("{LONDON} --by-shape"));
    folder.write("plain.csv", folder.run(LONDON));
    folder.write("shapes.csv", &by_shape);
    let union = folder.run("merge plain.csv shapes.csv");
    assert_eq!(column(&union, "mean_distance"), ["4.357143"]);
    assert_eq!(folder.run("merge shapes.csv plain.csv"), union);
    folder.write("wrong.csv", edited(&by_shape, &[("radius", "7")]));
    folder.expect("merge shapes.csv wrong.csv", 1, "radius is 8 and 7");
}
