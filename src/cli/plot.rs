//! `inglenook plot`.

use std::path::PathBuf;

use inglenook::Result;
use inglenook::report::Plot;
use inglenook::sweep::Table;
use itertools::Itertools;

use super::{Answer, tables};

/// Draw the largest value of one column of sweep tables against another
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  inglenook plot grid.csv --by headshunt --bounds --out growth.svg"
)]
pub struct Args {
    /// The tables
    #[arg(value_name = "TABLE.csv", required = true)]
    tables: Vec<PathBuf>,
    /// The picture, whose name ends in .svg or .png
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    plot: Plot,
}

impl Args {
    pub fn run(self) -> Result<Answer> {
        let read: Vec<Table> = self.tables.iter().map(|path| Table::read(path)).try_collect()?;
        if tables::report_faults(&Table::union(read.clone())?) {
            return Ok(Answer::No);
        }
        let stems_differ = self.tables.iter().map(|path| path.file_stem()).all_unique();
        let names = self
            .tables
            .iter()
            .map(|path| path.file_stem().filter(|_| stems_differ).unwrap_or(path.as_ref()));
        let names = names.map(|name| name.to_string_lossy()).collect_vec();
        self.plot.save(&names.iter().map(AsRef::as_ref).zip(&read).collect_vec(), &self.out)?;
        Ok(Answer::Yes)
    }
}
