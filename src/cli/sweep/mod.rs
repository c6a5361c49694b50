//! `inglenook sweep`.

mod grid;
mod monitor;

use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use inglenook::search::Cost;
use inglenook::sweep::{Experiment, Grid, Shard, Store, Sweep, Table, Timed};
use inglenook::{Error, Result};
use itertools::Itertools;

use self::grid::GridArgs;
use self::monitor::Monitor;
use super::options::{ScratchArgs, SearchArgs, TimeArgs};
use super::output::note;
use super::tables::{self, counted};
use super::{Out, Reply};

/// Analyse a grid of layouts into a table. Run again, it goes on where it stopped
///
/// A range includes both ends. Each end is a number or a formula, such as w-h+1 or 2w/3, which is
/// rounded down.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  inglenook sweep -w 2..9 -H 1..4 -s 2..4 -m 1..5 --out grid.csv
  inglenook sweep -w 2..11 --piles w-1,w-1,1 --out lemma5.csv
  inglenook sweep -w 2..9 -s 3 -m 1..6 --from shuffled --to train --out worst.csv
  inglenook sweep experiment.toml --shard 2/8 --out part-2.csv")]
#[command(mut_arg("time_limit", |arg| arg.help(
    "The time that each layout may take, such as 90s or 10m"
)))]
pub struct Args {
    /// Grids and settings, under the names of these flags. Flags given beside it win
    #[arg(value_name = "EXPERIMENT.toml")]
    experiment: Option<PathBuf>,
    /// The table. Rows and columns that it has already are kept [default: -, standard output]
    #[arg(short, long, value_name = "TABLE.csv")]
    out: Option<PathBuf>,
    #[command(flatten)]
    time: TimeArgs,
    /// Compute only part K of N disjoint parts, of about equal cost
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Append the time that each graph takes to this CSV file
    #[arg(long, value_name = "FILE")]
    timings: Option<PathBuf>,
    /// Save the work on each long layout in this folder as it goes, and take it up from there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// List the layouts, with about what memory, disk and time each takes, and compute nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    disk: ScratchArgs,
}

impl Args {
    /// The experiment file, with the flags laid over it.
    fn experiment(self) -> Result<Experiment> {
        let mut file = match &self.experiment {
            Some(path) => Experiment::read(path)?,
            None => Experiment { grids: vec![Grid::default()], ..Experiment::default() },
        };
        file.overrule(&self.grid.0)?;
        Ok(Experiment {
            grids: file.grids,
            out: self.out.or(file.out).filter(|path| path.as_os_str() != "-"),
            timings: self.timings.or(file.timings),
            checkpoint: self.checkpoint.or(file.checkpoint),
            shard: self.shard.or(file.shard),
            time_limit: self.time.time_limit.or(file.time_limit),
            memory: self.search.memory.or(file.memory),
            scratch: self.disk.scratch.or(file.scratch),
            threads: self.search.threads.or(file.threads),
            engine: self.search.engine.or(file.engine),
        })
    }

    pub fn run(self, out: Out) -> Result<Reply> {
        let dry_run = self.dry_run;
        let experiment = self.experiment()?;
        let Experiment { threads, memory, engine, .. } = experiment;
        let search = SearchArgs { threads, memory, engine };
        // Until the searches start there is nothing to save, and a signal ends the process at once.
        let control =
            search.plain_control().with_scratch(experiment.scratch.clone().unwrap_or_default())?;
        let sweep = Sweep::new(&experiment, &control)?;
        describe(&sweep);
        if dry_run {
            let (total, unfit) = sweep.write_sizes(&control, out)?;
            describe_totals(sweep.layouts().count(), total, unfit);
            return Ok(Reply::Yes);
        }
        let mut file = experiment.out.map(|path| sweep.open(&path, &control)).transpose()?;
        if let Some(file) = &mut file {
            if tables::report_disagreements(file.table()) {
                note(
                    "The table was left as it is. Delete the rows that are wrong, and sweep again.",
                );
                return Ok(Reply::No);
            }
            tables::report_left_out(file.table());
            file.save()?;
        }
        let control = control.with_stop_flag(super::signals::stop_flag());
        let mut monitor = Monitor::new();
        let mut watcher = Timed::new(&mut monitor, experiment.timings.as_deref())?;
        if let Some(mut file) = file {
            let outcome = sweep.fill(&mut file, &control, &mut watcher);
            monitor.finish();
            if let Err(Error::Interrupted) = outcome {
                note("Every finished row is saved. The same command goes on from here.");
            }
            outcome.map(|()| tables::summarise(file.table(), sweep.rows_in(file.table())))
        } else {
            let mut table = Table::default();
            let outcome = sweep.run(&mut table, &control, &mut watcher);
            monitor.finish();
            if outcome.is_ok() || table.rows().len() > 0 {
                table.write(out)?;
            }
            outcome.map(|()| tables::summarise(&table, table.rows()))
        }
    }
}

/// Says what a dry run's layouts come to, apart from those that are `unfit`.
fn describe_totals(layouts: usize, total: Cost, unfit: usize) {
    let time = humantime::format_duration(Duration::from_secs(total.seconds.ceil() as u64));
    let [scratch, written] = [total.scratch, total.written].map(|bytes| ByteSize(bytes as u64));
    note(format_args!("{}.", counted(layouts, "layout")));
    if unfit > 0 {
        note(format_args!(
            "May not fit, and left out of the totals: {}.",
            counted(unfit, "layout")
        ));
    }
    note(format_args!(
        "In all: about {time}, with {scratch} on disk at most, and {written} written."
    ));
}

/// Says how the layouts differ from what was typed.
fn describe(sweep: &Sweep) {
    if let skipped @ 1.. = sweep.skipped() {
        note(format_args!("Skipped as no puzzle: {}.", counted(skipped, "combination")));
    }
    if let skipped @ 1.. = sweep.skipped_as_empty() {
        note(format_args!("Skipped for an empty set: {}.", counted(skipped, "layout")));
    }
    if let Some(given) = sweep.reordered() {
        note(format_args!(
            "Rows and their positions have the tracks in ascending order: {} is written as {}.",
            given.iter().format(","),
            given.iter().sorted().format(",")
        ));
    }
}
