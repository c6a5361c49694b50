//! The tables that `plot` and `table` read.

use std::path::PathBuf;

use inglenook::Result;
use inglenook::disk::expand_wildcards;
use inglenook::report::Dataset;
use itertools::Itertools;

use super::output::note;
use super::{Reply, tables};

#[derive(clap::Args)]
pub struct DatasetArgs {
    /// Sweeps' tables, or any CSV tables that have the columns
    #[arg(value_name = "TABLE.csv", required = true)]
    tables: Vec<PathBuf>,
    /// Keep only the rows with this value, such as s=3, wagons=5..9 or capacities=w,w,1. It may be
    /// repeated
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    pub conditions: Vec<String>,
}

pub struct Datasets {
    tables: Vec<(String, Dataset<'static>)>,
    /// The column whose values are shown.
    pub value: String,
}

impl DatasetArgs {
    /// Reads the tables for the column `across`, and for `value` or else their main result.
    pub fn read(&self, across: &str, value: Option<&str>) -> Result<Datasets> {
        let columns = [across, value.unwrap_or("diameter")];
        let tables = Dataset::read_named(&expand_wildcards(&self.tables), &columns)?;
        Ok(Datasets { value: value.unwrap_or(tables[0].1.main_value()).into(), tables })
    }
}

impl Datasets {
    /// Holds the sweeps' rows against each other, and only if they agree calls `show`, which returns
    /// its remarks. A row that contradicts the paper is shown and named, since it may be right.
    pub fn show(
        &self,
        show: impl FnOnce(&[(&str, &Dataset)]) -> Result<Vec<String>>,
    ) -> Result<Reply> {
        let unions = Dataset::unions(self.tables.iter().map(|(_, table)| table))?;
        unions.iter().for_each(|table| tables::report_left_out(table));
        if unions.iter().any(|table| tables::report_faults(table)) {
            return Ok(Reply::No);
        }
        let named = self.tables.iter().map(|(name, table)| (name.as_str(), table)).collect_vec();
        show(&named)?.iter().for_each(|remark| note(format_args!("note: {remark}")));
        let contradicting = unions.iter().filter(|table| tables::report_contradictions(table));
        Ok(if contradicting.count() == 0 { Reply::Yes } else { Reply::No })
    }
}
