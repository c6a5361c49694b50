//! The tables that `plot` and `table` read.

use std::path::PathBuf;

use inglenook::Result;
use inglenook::disk::expand_wildcards;
use inglenook::report::Dataset;
use inglenook::sweep::{Kind, Table};
use itertools::Itertools;

use super::output::note;
use super::{Answer, tables};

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
    names: Vec<String>,
    tables: Vec<Dataset>,
    /// The column whose values are shown.
    pub value: String,
}

impl DatasetArgs {
    /// Reads the tables for the column `across`, and for `value` or else their main result.
    pub fn read(&self, across: &str, value: Option<&str>) -> Result<Datasets> {
        let columns = [across, value.unwrap_or("diameter")];
        let paths = expand_wildcards(&self.tables);
        Table::check_files(&paths)?;
        let tables: Vec<Dataset> =
            paths.iter().map(|path| Dataset::read(path, &columns)).try_collect()?;
        let is_of_worst_cases = |table: &Table| table.kind() == Kind::WorstCases;
        let main =
            if tables[0].sweep().is_some_and(is_of_worst_cases) { "worst" } else { "diameter" };

        let stems_differ = paths.iter().map(|path| path.file_stem()).all_unique();
        let name = |path: &PathBuf| {
            let stem = path.file_stem().filter(|_| stems_differ);
            stem.unwrap_or(path.as_ref()).to_string_lossy().into_owned()
        };
        let names = paths.iter().map(name).collect();
        Ok(Datasets { names, tables, value: value.unwrap_or(main).into() })
    }
}

impl Datasets {
    /// Holds the sweeps' rows against each other, and only if they agree calls `show`, which returns
    /// its remarks. A row that contradicts the paper is shown and named, since it may be right.
    pub fn show(
        &self,
        show: impl FnOnce(&[(&str, &Dataset)]) -> Result<Vec<String>>,
    ) -> Result<Answer> {
        let sweeps = self.tables.iter().filter_map(Dataset::sweep);
        let mut unions = Vec::new();
        for kind in [Kind::Diameters, Kind::WorstCases] {
            let of_kind = sweeps.clone().filter(|table| table.kind() == kind);
            unions.push(Table::union_of(&of_kind.collect_vec())?);
        }
        unions.iter().for_each(|table| tables::report_left_out(table));
        if unions.iter().any(|table| tables::report_faults(table)) {
            return Ok(Answer::No);
        }
        let named = self.names.iter().map(String::as_str).zip(&self.tables).collect_vec();
        show(&named)?.iter().for_each(|remark| note(format_args!("note: {remark}")));
        let contradicting = unions.iter().filter(|table| tables::report_contradictions(table));
        Ok(if contradicting.count() == 0 { Answer::Yes } else { Answer::No })
    }
}
