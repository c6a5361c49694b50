//! `inglenook verify`.

use std::iter::once;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use inglenook::Result;
use inglenook::analysis::Status;
use inglenook::control::Progress;
use inglenook::disk::expand_wildcards;
use inglenook::sweep::{Row, Table};
use inglenook::verify::{Verdict, Verdicts, verify_saving, write_forecasts};
use itertools::Itertools;

use super::options::{ScratchArgs, SearchArgs, TimeArgs};
use super::output::note;
use super::progress::{Bar, describe};
use super::tables::{self, counted};
use super::{Out, Reply};

/// Check the exact rows of sweep tables by a second route
///
/// It prints a verdict for each row, and exits with 1 if any is wrong.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inglenook verify results/up-to-nine.csv --where wagons=8")]
pub struct Args {
    /// Tables of diameters or of worst cases
    #[arg(value_name = "TABLE.csv", required = true)]
    tables: Vec<PathBuf>,
    /// Check only the rows with this value, such as s=3. It may be repeated
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    conditions: Vec<String>,
    /// Save the searches for large diameters in this folder, and take them up again from there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// List the rows, with the memory and the rough seconds of each, and check nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    time: TimeArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    disk: ScratchArgs,
}

impl Args {
    pub fn run(mut self, out: Out) -> Result<Reply> {
        self.tables = expand_wildcards(&self.tables);
        let control = self.time.limit(self.disk.apply(self.search.control())?);
        let bytes =
            self.tables.iter().map(|path| Table::memory_of_file(path)).sum::<Result<_>>()?;
        control.check_memory(bytes, "reading the tables")?;
        let left = control.memory() - bytes as u64;
        let tables: Vec<Table> = self.tables.iter().map(|path| Table::read(path)).try_collect()?;
        let rows = self.selected(&tables)?;
        let control = control.with_memory(left);
        if self.dry_run {
            write_forecasts(rows, &control, out)?;
            return Ok(Reply::Yes);
        }
        let exact = rows.iter().filter(|row| row.status() == Status::Exact).count();

        let bar = Bar::new();
        let done = Arc::new(AtomicUsize::new(0));
        let show = {
            let (bar, done) = (bar.clone(), done.clone());
            move |search: Option<Progress>| {
                let done = done.load(Relaxed);
                let search = search.iter().map(|&progress| describe(progress));
                let message = || once(format!("{done}/{exact} rows")).chain(search).join("; ");
                bar.show(done as f64 / exact as f64, message);
            }
        };
        let watch = show.clone();
        let control = control.with_watcher(move |progress| watch(Some(progress)));
        let mut table = bar.suspend(|| Verdicts::new(out))?;
        let mut verdicts = Vec::new();
        let checkpoint = self.checkpoint.as_deref();
        let checked = verify_saving(rows.iter().copied(), checkpoint, &control, |row, finding| {
            verdicts.push(finding.verdict);
            done.store(verdicts.len(), Relaxed);
            show(None);
            bar.suspend(|| table.add(row, finding))
        });
        bar.clear();
        checked?;

        // Of two rows for one layout only the better was checked, so the other may be wrong.
        let disagreeing = tables.iter().filter(|table| tables::report_disagreements(table)).count();
        tables.iter().for_each(tables::report_left_out);
        summarise(&verdicts, rows.len() - exact);
        let is_wrong = verdicts.contains(&Verdict::Wrong) || disagreeing > 0;
        Ok(if is_wrong { Reply::No } else { Reply::Yes })
    }

    fn selected<'a>(&self, tables: &'a [Table]) -> Result<Vec<&'a Row>> {
        let mut selected = Vec::new();
        for (table, path) in tables.iter().zip(&self.tables) {
            let rows = table.select(&self.conditions);
            selected.extend(rows.map_err(|error| error.within(path.display()))?);
        }
        Ok(selected)
    }
}

fn summarise(verdicts: &[Verdict], not_exact: usize) {
    let each = [Verdict::Confirmed, Verdict::Wrong, Verdict::TooLarge].map(|verdict| {
        format!("{} {verdict}", verdicts.iter().filter(|&&found| found == verdict).count())
    });
    note(format_args!("{}: {}.", counted(verdicts.len(), "exact row"), each.join(", ")));
    if not_exact > 0 {
        note(format_args!("Not exact, and so not checked: {}.", counted(not_exact, "row")));
    }
}
