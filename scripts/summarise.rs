//! Boils sweeps' tables down to the short CSV tables that `docs/findings.md` quotes.
//!
//! ```sh
//! cargo run --release --example summarise -- largest results/up-to-nine.csv
//! ```

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use inglenook::puzzle::Layout;
use inglenook::sweep::{Row, Table};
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Summary {
    /// For each puzzle, w and s: how often the components agree with Theorem 1 or Lemma 2
    Connectivity,
    /// For each puzzle, w, s and headshunt: the largest diameter, and the layouts that have it
    Largest,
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
    let mut out = csv::Writer::from_writer(std::io::stdout());
    match summary {
        Summary::Connectivity => connectivity(&table, &mut out),
        Summary::Largest => largest(&table, &mut out),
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

fn largest(table: &Table, out: &mut Csv) -> csv::Result<()> {
    let fields = ["puzzle", "wagons", "s", "headshunt"];
    out.write_record(fields.into_iter().chain(["layouts", "largest_diameter", "capacities"]))?;
    for (key, rows) in groups(table.rows().filter(|row| row.diameter().is_some()), fields) {
        let hardest = rows.iter().max_set_by_key(|row| row.diameter());
        let capacities = hardest.iter().map(|row| row.cell("capacities")).join("; ");
        out.serialize((key, rows.len(), hardest[0].diameter(), capacities))?;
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
