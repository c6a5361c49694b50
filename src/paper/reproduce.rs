//! The paper's results, computed afresh, and the files that hold them.

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::claims::{Histogram, Ledger};
use super::folder::{self, Kept};
use super::plans::{figures, planners};
use crate::Setting;
use crate::analysis::Status;
use crate::control::Control;
use crate::error::{Result, too_large};
use crate::figures::{Picture, Plot};
use crate::search;
use crate::sweep::Experiment;
use crate::table::Table;

/// The grids on which the theorems are verified: the name and the text of each experiment file.
pub const EXPERIMENTS: [(&str, &str); 5] = [
    ("theorem1", include_str!("../../experiments/theorem1.toml")),
    ("lemma2", include_str!("../../experiments/lemma2.toml")),
    ("lemma4", include_str!("../../experiments/lemma4.toml")),
    ("lemma5", include_str!("../../experiments/lemma5.toml")),
    ("theorem7", include_str!("../../experiments/theorem7.toml")),
];

/// Everything that [`reproduce`] finds.
#[derive(Clone, Debug)]
pub struct Reproduction {
    /// The verdicts.
    pub ledger: Ledger,
    /// The name and the contents of each file.
    pub files: Vec<(String, Vec<u8>)>,
}

/// Checks every claim of the paper, and lays out the tables. It writes nothing.
///
/// ```no_run
/// let results = inglenook::report::reproduce(&Default::default())?;
/// assert_eq!(results.ledger.surprises().count(), 0);
/// results.write("results/paper".as_ref())?;
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn reproduce(control: &Control) -> Result<Reproduction> {
    let tables: Vec<Table> =
        EXPERIMENTS.iter().map(|(_, text)| whole_table(text, control)).try_collect()?;
    let rows = tables.iter().flat_map(Table::rows).collect_vec();
    let ledger = Ledger::check(&rows, control)?;
    let mut files = vec![
        ("claims.csv".into(), csv(&ledger.claims)?),
        ("claims.md".into(), markdown(&ledger).into_bytes()),
        ("histograms.csv".into(), histograms(&ledger.histograms)?),
        ("growth.svg".into(), growth(&tables)?),
        ("planners.csv".into(), csv(planners(control)?)?),
    ];
    files.extend(figures(control)?);
    for ((name, _), table) in EXPERIMENTS.iter().zip(&tables) {
        let mut text = Vec::new();
        table.write(&mut text)?;
        files.push((format!("verify-{name}.csv"), text));
    }
    Ok(Reproduction { ledger, files })
}

impl Reproduction {
    /// Writes the files into `folder`, which is made if need be. It replaces only what it wrote
    /// there before, and returns what it did about each file that the user has written or changed.
    pub fn write(&self, folder: &Path) -> Result<Vec<Kept>> {
        folder::write(folder, &self.files)
    }
}

/// A sweep goes on past a layout that it cannot finish, but a verdict must not rest on the others.
fn whole_table(experiment: &str, control: &Control) -> Result<Table> {
    let table = Experiment::parse(experiment)?.run(control)?;
    control.check()?;
    if let Some(row) = table.rows().find(|row| row.status() == Status::TooLarge) {
        let layout = row.layout();
        control.check_memory(
            search::diameter_memory(layout, control)?,
            &format!("searching {layout}"),
        )?;
        too_large!("{layout} does not fit into memory; {} sets the limit", Setting::Memory);
    }
    Ok(table)
}

fn csv(rows: impl IntoIterator<Item: Serialize>) -> Result<Vec<u8>> {
    let mut out = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| out.serialize(row)).map_err(std::io::Error::from)?;
    Ok(out.into_inner().map_err(|error| error.into_error())?)
}

fn histograms(histograms: &[Histogram]) -> Result<Vec<u8>> {
    let rows = histograms.iter().flat_map(|histogram| {
        histogram.found.histogram.iter().enumerate().map(|(moves, starts)| {
            [histogram.from.into(), histogram.goals(), moves.to_string(), starts.to_string()]
        })
    });
    csv([["from", "to", "moves", "starts"].map(String::from)].into_iter().chain(rows))
}

fn growth(tables: &[Table]) -> Result<Vec<u8>> {
    let plot = Plot {
        by: vec!["puzzle".into()],
        conditions: vec!["status=exact".into()],
        bounds: true,
        y_label: Some("largest diameter found (moves)".into()),
        ..Plot::default()
    };
    let named = EXPERIMENTS.iter().map(|&(name, _)| name).zip(tables).collect_vec();
    plot.draw(&named, Picture::Svg)
}

fn markdown(ledger: &Ledger) -> String {
    let mut text = String::from(
        "# The paper's claims\n\n\
         `inglenook reproduce` writes this page and `claims.csv`. The paper is Simon R. Blackburn,\n\
         \"Inglenook Shunting Puzzles\", Electronic Journal of Combinatorics 26(2), 2019, #P2.8.\n\
         A verdict speaks for the range beside it, and no further.\n\n\
         | Source | Claim | Stated | Computed | Verdict | Range |\n\
         | --- | --- | --- | --- | --- | --- |\n",
    );
    for claim in &ledger.claims {
        let (stated, computed, verdict) = (&claim.stated, &claim.computed, claim.verdict.word());
        let cells = [claim.source, &claim.claim, stated, computed, verdict, &claim.range];
        text += &format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    }
    text
}
