//! The summaries of sweeps' tables that count or name layouts, which `inglenook table` does not.
//!
//! ```sh
//! cargo run --release --example summarise -- largest results/up-to-nine.csv
//! ```

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use inglenook::analysis::Status;
use inglenook::puzzle::Layout;
use inglenook::sweep::{Kind, Row, Table};
use inglenook::theory::{max_wagons, predicted_connected};
use itertools::Itertools;

#[derive(Parser)]
struct Options {
    /// What to write
    summary: Summary,
    /// The tables, which are read as one
    #[arg(required = true)]
    tables: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Summary {
    /// For each puzzle, w and s: how often the components agree with Theorem 1 or Lemma 2
    Connectivity,
    /// For each puzzle, w, s and headshunt: the largest diameter or worst case, and its layouts
    Largest,
    /// For each w, s, headshunt and total length of siding: the least worst case, and its layouts
    Best,
    /// Each layout whose diameter goes up when one track gains one space
    MoreRoom,
}

type Csv = csv::Writer<std::io::Stdout>;

fn main() -> Result<(), Box<dyn Error>> {
    let Options { summary, tables } = Options::parse();
    let tables: Vec<Table> = tables.iter().map(|path| Table::read(path)).try_collect()?;
    let table = Table::union(tables)?;
    if let Some(disagreement) = table.disagreements().first() {
        return Err(disagreement.as_str().into());
    }
    // The largest or least among some of the layouts would pass for that of all.
    let is_open = |row: &&Row| row.status() != Status::Exact;
    if let Some(row) = table.rows().find(is_open).filter(|_| summary != Summary::Connectivity) {
        return Err(format!("the row of {row} is not exact").into());
    }
    let mut out = csv::Writer::from_writer(std::io::stdout());
    match summary {
        Summary::Connectivity => connectivity(&table, &mut out),
        Summary::Largest => largest(&table, &mut out),
        Summary::Best => best(&table, &mut out),
        Summary::MoreRoom => more_room(&table, &mut out),
    }?;
    Ok(out.flush()?)
}

/// The runs of rows that agree in some of the columns by which a table is sorted.
fn groups<'a, const N: usize>(
    rows: impl Iterator<Item = &'a Row>,
    fields: [&str; N],
) -> Vec<([String; N], Vec<&'a Row>)> {
    let runs = rows.chunk_by(|row| fields.map(|field| row.cell(field)));
    runs.into_iter().map(|(key, rows)| (key, rows.collect())).collect()
}

fn connectivity(table: &Table, out: &mut Csv) -> csv::Result<()> {
    type Test = fn(&Row) -> bool;
    let tests: [(&str, Test); 6] = [
        ("layouts", |_| true),
        ("connected", |row| row.connected() == Some(true)),
        ("disconnected", |row| row.connected() == Some(false)),
        ("at_the_limit", |row| row.layout().wagons() == max_wagons(row.layout())),
        ("one_past_the_limit", |row| row.layout().wagons() == max_wagons(row.layout()) + 1),
        ("as_predicted", |row| row.connected() == Some(predicted_connected(row.layout()))),
    ];
    let fields = ["puzzle", "wagons", "s"];
    out.write_record(fields.into_iter().chain(tests.map(|(heading, _)| heading)))?;
    for (key, rows) in groups(table.rows(), fields) {
        out.serialize((key, tests.map(|(_, test)| rows.iter().filter(|row| test(row)).count())))?;
    }
    Ok(())
}

/// The lengths of the sidings or piles of each row.
fn capacities(rows: &[&&Row]) -> String {
    rows.iter().map(|row| row.cell("capacities")).join("; ")
}

fn largest(table: &Table, out: &mut Csv) -> csv::Result<()> {
    let fields = ["puzzle", "wagons", "s", "headshunt"];
    let value = if table.kind() == Kind::WorstCases { "worst" } else { "diameter" };
    let heading = format!("largest_{value}");
    out.write_record(fields.into_iter().chain(["layouts", &heading, "capacities"]))?;
    for (key, rows) in groups(table.rows().filter(|row| row.count(value).is_some()), fields) {
        let hardest = rows.iter().max_set_by_key(|row| row.count(value));
        out.serialize((key, rows.len(), hardest[0].cell(value), capacities(&hardest)))?;
    }
    Ok(())
}

fn best(table: &Table, out: &mut Csv) -> csv::Result<()> {
    let fields = ["puzzle", "wagons", "s", "headshunt"];
    let headings = ["length", "layouts", "least_worst", "capacities"];
    out.write_record(fields.into_iter().chain(headings))?;
    let length = |row: &&Row| row.layout().sidings().iter().sum::<usize>();
    for (key, mut rows) in groups(table.rows().filter(|row| row.count("worst").is_some()), fields) {
        rows.sort_by_key(length);
        for rows in rows.chunk_by(|a, b| length(a) == length(b)) {
            let best = rows.iter().min_set_by_key(|row| row.count("worst"));
            let worst = best[0].cell("worst");
            out.serialize((&key, length(&rows[0]), rows.len(), worst, capacities(&best)))?;
        }
    }
    Ok(())
}

fn more_room(table: &Table, out: &mut Csv) -> csv::Result<()> {
    let fields = ["puzzle", "wagons", "s", "headshunt", "capacities", "diameter"];
    let then = ["headshunt", "capacities", "diameter"];
    let headings = then.map(|field| format!("then_{field}"));
    out.write_record(fields.into_iter().chain(headings.iter().map(String::as_str)))?;
    for row in table.rows().filter(|row| row.diameter().is_some()) {
        let roomier = roomier(row.layout()).filter_map(|layout| table.get(&layout));
        for harder in roomier.filter(|other| other.diameter() > row.diameter()) {
            out.serialize((fields.map(|f| row.cell(f)), then.map(|f| harder.cell(f))))?;
        }
    }
    Ok(())
}

/// The layouts that have one more space on one track, with their sidings or piles ascending.
fn roomier(layout: &Layout) -> impl Iterator<Item = Layout> {
    let first_siding = layout.tracks() - layout.sidings().len();
    let lengthened = move |track: usize| {
        let mut capacities = layout.capacities().to_vec();
        capacities[track] += 1;
        capacities[first_siding..].sort_unstable();
        Layout::new(layout.puzzle(), layout.wagons(), capacities).ok()
    };
    (0..layout.tracks()).filter_map(lengthened).unique()
}
