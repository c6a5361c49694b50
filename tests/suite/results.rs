//! The tables in `results/`, against the files in `experiments/` that they come from.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use inglenook::analysis::{Status, Wanted, analyze};
use inglenook::control::{Control, Engine};
use inglenook::report::EXPERIMENTS;
use inglenook::sweep::{Experiment, Kind, LAYOUT_FIELDS, Row, Table};
use itertools::Itertools;

use crate::common::{Run, command};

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

fn findings() -> String {
    std::fs::read_to_string(path("docs/findings.md")).unwrap()
}

#[test]
fn each_table_is_sorted_and_the_findings_say_how_much_of_its_experiment_it_has() {
    let findings = findings();
    for (name, experiment, table) in published() {
        let mut sorted = Vec::new();
        table.write(&mut sorted).unwrap();
        let committed = std::fs::read(path(&format!("results/{name}.csv"))).unwrap();
        assert!(sorted == committed, "{name}.csv is not as a finished sweep leaves it");

        let sweep = experiment.sweep().unwrap();
        let asked: HashSet<_> = sweep.layouts().collect();
        assert!(table.rows().all(|row| asked.contains(row.layout())), "{name}");
        let exact = table.rows().filter(|row| row.status() == Status::Exact).count();
        let listed = findings.lines().find(|line| line.starts_with(&format!("| [`{name}`]")));
        let listed = listed.unwrap().replace(',', "");
        assert!(listed.contains(&format!("| {} | {exact} |", asked.len())), "{exact}: {listed}");
    }
}

#[test]
fn the_tables_in_the_findings_are_what_their_commands_print() {
    let findings = findings();
    let generated = findings.split("<!-- inglenook ").skip(1).collect_vec();
    assert!(generated.len() >= 5);
    for text in generated {
        let (arguments, below) = text.split_once(" -->\n").unwrap();
        let run = Run::from(command(arguments).current_dir(path("results")).output().unwrap());
        assert_eq!(run.code, 0, "{arguments}: {}", run.stderr);
        let shown = below.split("\n\n").next().unwrap().trim_end();
        assert_eq!(shown, run.stdout.trim_end(), "run `scripts/results.sh reports`");
    }
}

#[test]
fn the_tables_agree_with_each_other_and_with_the_paper() {
    let tables = published().into_iter().map(|(_, _, table)| table);
    let (diameters, worst_cases): (Vec<_>, _) =
        tables.partition(|table| table.kind() == Kind::Diameters);
    for all in [diameters, worst_cases].map(|tables| Table::union(tables).unwrap()) {
        assert_eq!(all.disagreements(), [""; 0]);
        assert_eq!(all.contradictions(), [""; 0]);
        assert_eq!(all.incoherent().count(), 0);
    }
}

#[test]
fn every_exact_row_of_up_to_nine_wagons_has_been_confirmed() {
    let confirmed = |name: &str| -> HashSet<Vec<String>> {
        let reader = csv::Reader::from_path(path(&format!("results/verified-{name}.csv"))).unwrap();
        let verdicts: Vec<Vec<String>> = reader.into_deserialize().try_collect().unwrap();
        assert!(verdicts.iter().all(|cells| cells[5] == "confirmed"), "{name}");
        verdicts.into_iter().map(|cells| cells[..5].to_vec()).collect()
    };
    let [diameters, worst_cases, radii] = ["diameters", "worst-cases", "radii"].map(confirmed);
    for (name, _, table) in published() {
        let verdicts = match name.as_str() {
            "worst-cases" => &worst_cases,
            "radii" => &radii,
            _ => &diameters,
        };
        let small = table.rows().filter(|row| row.layout().wagons() <= 9);
        for row in small.filter(|row| row.status() == Status::Exact) {
            assert!(verdicts.contains(&LAYOUT_FIELDS.map(|it| row.cell(it))[..]), "{name}: {row}");
        }
    }
}

#[test]
fn the_piles_w_w_1_and_their_kin_have_the_diameters_that_were_proved() {
    let tables = ["w-w-1", "lemma5"].map(|name| path(&format!("results/growth-{name}.csv")));
    let table = Table::union(tables.map(|table| Table::read(&table).unwrap())).unwrap();
    let mut checked = 0;
    for row in table.rows() {
        let (layout, w) = (row.layout(), row.layout().wagons());
        let d = (w * w).div_ceil(2) + 2 * w - 2;
        let allowed = match (layout.headshunt(), layout.sidings() == [1, w, w]) {
            (None, true) => d..=d,
            (None, false) => d - 2..=d,
            (Some(1), true) => 2 * d..=2 * d + 2,
            _ => continue,
        };
        if let Some(diameter) = row.diameter() {
            assert!(allowed.contains(&diameter), "{layout}");
            checked += 1;
        }
    }
    assert!(checked >= 32);
}

#[test]
fn the_reference_search_finds_the_same_diameters_in_a_sample_of_small_rows() {
    let control = Control::default().with_engine(Engine::Reference);
    let mut dice = fastrand::Rng::with_seed(1979);
    let mut checked = 0;
    for (name, _, table) in published() {
        let is_small = |row: &&Row| {
            row.count("positions").is_some_and(|positions| positions <= 10_000_u32.into())
        };
        for row in dice.choose_multiple(table.rows().filter(is_small), 10) {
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
