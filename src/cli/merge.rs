//! `inglenook merge`.

use std::path::PathBuf;

use inglenook::Result;
use inglenook::sweep::{Store, Table, TableFile};
use itertools::Itertools;

use super::output::note;
use super::{Answer, Out, tables};

/// Join sweep tables. Of two rows for a layout, the better stays
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inglenook merge part-1.csv part-2.csv --out all.csv")]
pub struct Args {
    /// The tables
    #[arg(value_name = "TABLE.csv", required = true)]
    tables: Vec<PathBuf>,
    /// The joined table. Rows that it has already are kept [default: standard output]
    #[arg(short, long, value_name = "TABLE.csv")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Answer> {
        let refuse = || {
            note("Nothing was written.");
            Ok(Answer::No)
        };
        let union: Table = self.tables.iter().map(|path| Table::read(path)).try_collect()?;
        if tables::report_faults(&union) {
            return refuse();
        }
        let Some(path) = self.out else {
            union.write(out)?;
            return Ok(tables::summarise(&union, union.rows()));
        };
        let mut file = TableFile::open(&path)?;
        file.merge(union);
        if tables::report_faults(file.table()) {
            return refuse();
        }
        tables::report_left_out(file.table());
        file.save()?;
        Ok(tables::summarise(file.table(), file.table().rows()))
    }
}
