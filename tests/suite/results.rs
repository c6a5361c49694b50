//! The tables in `results/`, against the files in `experiments/` that they come from.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use inglenook::analysis::{Status, Wanted, analyze};
use inglenook::control::{Control, Engine};
use inglenook::report::EXPERIMENTS;
use inglenook::sweep::{Experiment, Grid, Kind, LAYOUT_FIELDS, Row, Table};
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
    std::fs::read_to_string(path("docs/maths/findings.md")).unwrap()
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

type Line = BTreeMap<String, String>;

fn lines(name: &str) -> Vec<Line> {
    let reader = csv::Reader::from_path(path(&format!("results/{name}.csv"))).unwrap();
    reader.into_deserialize().try_collect().unwrap()
}

fn by_layout(name: &str) -> BTreeMap<[String; 5], Line> {
    let layout = |line: &Line| LAYOUT_FIELDS.map(|field| line[field].clone());
    lines(name).into_iter().map(|line| (layout(&line), line)).collect()
}

#[test]
fn each_verdict_names_the_values_of_its_row_and_each_row_of_up_to_nine_wagons_has_one() {
    let [diameters, worst_cases, radii] =
        ["verified-diameters", "verified-worst-cases", "verified-radii"].map(by_layout);
    for (name, _, table) in published() {
        let (verdicts, chief_value) = match name.as_str() {
            "worst-cases" => (&worst_cases, "worst"),
            "radii" => (&radii, "radius"),
            _ => (&diameters, "component_diameter"),
        };
        for row in table.rows().filter(|row| row.status() == Status::Exact) {
            let Some(verdict) = verdicts.get(&LAYOUT_FIELDS.map(|field| row.cell(field))) else {
                assert!(row.layout().wagons() > 9, "{name}: {row}");
                continue;
            };
            assert!(verdict["verdict"] == "confirmed" && !verdict["version"].is_empty(), "{row}");
            let values: BTreeMap<_, _> =
                verdict["values"].split(' ').map(|value| value.split_once('=').unwrap()).collect();
            for &column in values.keys().chain([&chief_value]) {
                assert_eq!(values.get(column).unwrap_or(&""), &row.cell(column), "{name}: {row}");
            }
        }
    }
}

#[test]
fn the_referee_has_found_every_diameter_of_up_to_seven_wagons() {
    let refereed = by_layout("refereed");
    let of_paper = ["lemma4", "lemma5", "theorem7"]
        .map(|name| Table::read(&path(&format!("results/paper/verify-{name}.csv"))).unwrap());
    for table in published().into_iter().map(|(_, _, table)| table).chain(of_paper) {
        // The referee knows no colours.
        let is_small = |row: &&Row| row.layout().wagons() <= 7 && !row.layout().has_alike();
        for row in table.rows().filter(is_small).filter(|row| row.component_diameter().is_some()) {
            let found = &refereed[&LAYOUT_FIELDS.map(|field| row.cell(field))];
            for column in ["component_diameter", "components"] {
                assert_eq!(found[column], row.cell(column), "{row}");
            }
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
fn the_referee_finds_the_same_diameters_in_a_sample_of_small_rows() {
    let control = Control::default().with_engine(Engine::Reference);
    let mut dice = fastrand::Rng::with_seed(1979);
    let mut checked = 0;
    for (name, _, table) in published() {
        let is_small = |row: &&Row| {
            // With alike wagons, the reference searches from every position.
            let most: u32 = if row.layout().has_alike() { 2_000 } else { 100_000 };
            row.count("positions").is_some_and(|positions| positions <= most.into())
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
    let lines = lines("forty-summary");
    assert!(lines.iter().all(|line| line["as_predicted"] == line["layouts"]));
    for (puzzle, w) in ["inglenook", "cards"].into_iter().cartesian_product(2..=40) {
        let own = lines.iter().filter(|line| line["puzzle"] == puzzle);
        let own = own.filter(|line| line["wagons"] == w.to_string());
        for side in ["at_the_limit", "one_past_the_limit"] {
            assert!(own.clone().any(|line| line[side] != "0"), "{puzzle}, w = {w}: {side}");
        }
    }
}

#[test]
fn a_sweep_gives_the_lines_of_that_summary_again_for_some_numbers_of_wagons() {
    let mut experiment = Experiment::read(&path("experiments/forty.toml")).unwrap();
    let wagons = Some("3,40".parse().unwrap());
    experiment.overrule(&Grid { wagons, ..Grid::default() }).unwrap();
    let table = experiment.run(&Control::default()).unwrap();
    let key = ["puzzle", "wagons", "s"];
    let mut groups = table.rows().into_group_map_by(|row| key.map(|field| row.cell(field)));
    for line in lines("forty-summary").iter().filter(|line| ["3", "40"].contains(&&*line["wagons"]))
    {
        let rows = groups.remove(&key.map(|field| line[field].clone())).unwrap();
        let count =
            |test: fn(&Row) -> bool| rows.iter().filter(|row| test(row)).count().to_string();
        assert_eq!(count(|_| true), line["layouts"], "{line:?}");
        assert_eq!(count(|row| row.connected() == Some(true)), line["connected"], "{line:?}");
        assert_eq!(count(|row| row.contradiction().is_none()), line["as_predicted"], "{line:?}");
    }
    assert!(groups.is_empty());
}
