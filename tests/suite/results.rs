//! The tables in `results/`, against the files in `experiments/` that they come from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use inglenook::analysis::{Status, Wanted, analyze};
use inglenook::control::{Control, Engine};
use inglenook::report::EXPERIMENTS;
use inglenook::sweep::{Experiment, Row, Table};
use itertools::Itertools;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// Each experiment that has a table. `reproduce` runs some others, and `forty` has only a summary.
fn published() -> Vec<(String, Experiment, Table)> {
    let files = std::fs::read_dir(path("experiments")).unwrap().map(|file| file.unwrap().path());
    let read = |file: PathBuf| {
        let name = file.file_stem()?.to_str()?.to_owned();
        let has_table = name != "forty" && EXPERIMENTS.iter().all(|&(other, _)| other != name);
        let table = has_table.then(|| Table::read(&path(&format!("results/{name}.csv"))))?;
        Some((name, Experiment::read(&file).unwrap(), table.unwrap()))
    };
    files.sorted().filter_map(read).collect()
}

#[test]
fn each_table_is_sorted_and_has_every_answer_that_its_experiment_asks_for() {
    for (name, mut experiment, table) in published() {
        let mut sorted = Vec::new();
        table.write(&mut sorted).unwrap();
        let committed = std::fs::read(path(&format!("results/{name}.csv"))).unwrap();
        assert!(sorted == committed, "{name}.csv is not as a finished sweep leaves it");

        let layouts = experiment.sweep().unwrap();
        assert_eq!(table.rows().len(), layouts.layouts().count(), "{name}");
        for layout in layouts.layouts() {
            assert!(table.get(layout).and_then(Row::connected).is_some(), "{name}: {layout}");
        }
        experiment.grids.retain(|grid| grid.no_diameter != Some(true));
        for layout in experiment.sweep().unwrap().layouts() {
            assert_eq!(table.get(layout).map(Row::status), Some(Status::Exact), "{name}: {layout}");
        }
    }
}

#[test]
fn the_tables_agree_with_each_other_and_with_the_paper() {
    let all = Table::union(published().into_iter().map(|(_, _, table)| table)).unwrap();
    assert_eq!(all.disagreements(), [""; 0]);
    assert_eq!(all.contradictions(), [""; 0]);
    assert_eq!(all.incoherent().count(), 0);
}

#[test]
fn the_reference_search_finds_the_same_diameters_in_a_sample_of_small_rows() {
    let control = Control::default().with_engine(Engine::Reference);
    let mut dice = fastrand::Rng::with_seed(1979);
    let mut checked = 0;
    for (name, _, table) in published() {
        let is_small = |row: &&Row| row.count("positions") <= Some(10_000_u32.into());
        for row in dice.choose_multiple(table.rows().filter(is_small), 12) {
            let layout = row.layout();
            let fresh = analyze(layout, Wanted::Diameter, &control).unwrap();
            assert_eq!(fresh.component_diameter(), row.component_diameter(), "{name}: {layout}");
            assert_eq!(fresh.components, row.count("components"), "{name}: {layout}");
            checked += 1;
        }
    }
    assert!(checked >= 60, "only {checked} rows are small");
}

#[test]
fn the_summary_to_forty_wagons_agrees_with_the_paper_on_both_sides_of_the_limit() {
    let reader = csv::Reader::from_path(path("results/forty-summary.csv")).unwrap();
    let lines: Vec<BTreeMap<String, String>> = reader.into_deserialize().try_collect().unwrap();
    assert!(lines.iter().all(|line| line["as_predicted"] == line["layouts"]));
    for (puzzle, w) in ["inglenook", "cards"].into_iter().cartesian_product(2..=40) {
        let own = lines.iter().filter(|line| line["puzzle"] == puzzle);
        let own = own.filter(|line| line["wagons"] == w.to_string());
        for side in ["at_the_limit", "one_past_the_limit"] {
            assert!(own.clone().any(|line| line[side] != "0"), "{puzzle}, w = {w}: {side}");
        }
    }
}
