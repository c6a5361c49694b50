//! `inglenook merge`.

use std::path::PathBuf;

use inglenook::Result;
use inglenook::disk::expand_wildcards;
use inglenook::sweep::{Store, Table, TableFile};
use itertools::Itertools;

use super::output::note;
use super::{Out, Reply, tables};

/// Join sweep tables. Of two rows for a layout, the better stays
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inglenook merge part-1.csv part-2.csv --out all.csv")]
pub struct Args {
    /// The tables
    #[arg(value_name = "TABLE.csv", required = true)]
    tables: Vec<PathBuf>,
    /// The joined table. Rows that it has already are kept [default: -, standard output]
    #[arg(short, long, value_name = "TABLE.csv")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Reply> {
        let refuse = || {
            note("Nothing was written.");
            Ok(Reply::No)
        };
        let paths = expand_wildcards(&self.tables);
        Table::check_files(&paths.iter().chain(&self.out).collect_vec())?;
        let mut union = Table::default();
        let mut titles = Vec::new();
        for path in &paths {
            let table = Table::read(path)?;
            titles.extend_from_slice(table.titles());
            union.merge(table).map_err(|error| error.within(path.display()))?;
        }
        if tables::report_disagreements(&union) {
            return refuse();
        }
        let Some(path) = self.out.filter(|path| path.as_os_str() != "-") else {
            union.write(out)?;
            return Ok(summarise(&union, &titles));
        };
        let mut file = TableFile::open(&path)?;
        file.merge(union)?;
        if tables::report_disagreements(file.table()) {
            return refuse();
        }
        file.save()?;
        Ok(summarise(file.table(), &titles))
    }
}

/// A title speaks of its own file, and so stays there.
fn summarise(union: &Table, titles: &[Vec<u8>]) -> Reply {
    for title in titles.iter().unique().filter(|title| !union.titles().contains(title)) {
        note(format_args!("not copied: the title {:?}", String::from_utf8_lossy(title)));
    }
    tables::report_left_out(union);
    tables::summarise(union, union.rows())
}
