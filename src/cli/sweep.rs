//! `inglenook sweep`.

use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use inglenook::analysis::Record;
use inglenook::sweep::{
    Experiment, Finished, Grid, Headway, Shard, Store, Sweep, Table, TableFile, Timings, Watcher,
};
use inglenook::{Error, Result};
use num_bigint::BigUint;

use super::options::SearchArgs;
use super::output::note;
use super::tables::{self, counted};
use super::{Answer, Out};

/// Analyse a grid of layouts into a table. Run again, it goes on where it stopped
///
/// A range includes both ends. Each end of a headshunt's or a capacity's range is a number, w,
/// w+K, w-K or w/K (rounded down).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  inglenook sweep -w 2..9 -H 1..4 -s 2..4 -m 1..5 --out grid.csv
  inglenook sweep -w 2..11 --piles w-1,w-1,1 --out lemma5.csv
  inglenook sweep experiment.toml --shard 2/8 --out part-2.csv")]
pub struct Args {
    /// Grids and settings, under the names of these flags. Flags given beside it win
    #[arg(value_name = "EXPERIMENT.toml")]
    experiment: Option<PathBuf>,
    /// The table. Rows and columns that it has already are kept [default: -, standard output]
    #[arg(short, long, value_name = "TABLE.csv")]
    out: Option<PathBuf>,
    /// The time that each layout may take, such as 90s or 10m
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
    /// Compute only part K of N disjoint parts, of about equal cost
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Append the time that each graph takes to this CSV file
    #[arg(long, value_name = "FILE")]
    timings: Option<PathBuf>,
    /// List the layouts, with the positions and the bytes of memory of each, and compute nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    grid: Grid,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    /// The experiment file, with the flags laid over it.
    fn experiment(self) -> Result<Experiment> {
        let mut file = match &self.experiment {
            Some(path) => Experiment::read(path)?,
            None => Experiment { grids: vec![Grid::default()], ..Experiment::default() },
        };
        file.overrule(&self.grid)?;
        Ok(Experiment {
            grids: file.grids,
            out: self.out.or(file.out).filter(|path| path.as_os_str() != "-"),
            timings: self.timings.or(file.timings),
            shard: self.shard.or(file.shard),
            time_limit: self.time_limit.or(file.time_limit),
            memory: self.search.memory.or(file.memory),
            threads: self.search.threads.or(file.threads),
            engine: self.search.engine.or(file.engine),
        })
    }

    pub fn run(self, out: Out) -> Result<Answer> {
        let dry_run = self.dry_run;
        let experiment = self.experiment()?;
        let Experiment { threads, memory, engine, .. } = experiment;
        let sweep = experiment.sweep()?;
        if sweep.skipped() > 0 {
            note(format_args!(
                "Skipped as no puzzle: {}.",
                counted(sweep.skipped(), "combination")
            ));
        }
        let mut file =
            experiment.out.filter(|_| !dry_run).map(|path| TableFile::open(&path)).transpose()?;
        // Up to here there is nothing to save, and a signal ends the process at once.
        let control = SearchArgs { threads, memory, engine }.control();
        if dry_run {
            sweep.write_sizes(&control, out)?;
            note(format_args!("{}.", counted(sweep.layouts().count(), "layout")));
            return Ok(Answer::Yes);
        }
        if let Some(file) = &mut file {
            if tables::report_faults(file.table()) {
                note(
                    "The table was left as it is. Delete the rows that are wrong, and sweep again.",
                );
                return Ok(Answer::No);
            }
            tables::report_left_out(file.table());
            file.save()?;
        }
        let mut watcher =
            Monitor::new(experiment.timings.map(|path| Timings::open(&path)).transpose()?);
        match &mut file {
            Some(file) => {
                let outcome = sweep.run(file, &control, &mut watcher);
                watcher.bar.finish_and_clear();
                if let Err(Error::Interrupted) = outcome {
                    note("Every finished row is saved. The same command goes on from here.");
                }
                outcome?;
                file.save()?;
                Ok(summarise(&sweep, file.table(), &watcher))
            }
            None => {
                let mut table = Table::default();
                let outcome = sweep.run(&mut table, &control, &mut watcher);
                watcher.bar.finish_and_clear();
                table.write(out)?;
                outcome.map(|()| summarise(&sweep, &table, &watcher))
            }
        }
    }
}

fn summarise(sweep: &Sweep, table: &Table, watcher: &Monitor) -> Answer {
    if let Some(kept @ 1..) = watcher.done_at_start {
        note(format_args!("Already known: {}.", counted(kept, "layout")));
    }
    if let Some((_, limit)) = &watcher.smallest_refusal {
        note(format_args!("The smallest layout past a limit was {limit}."));
    }
    tables::summarise(table, sweep.layouts().filter_map(|layout| table.get(layout)))
}

const STEPS: u64 = 1000;
/// A sweep that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
/// Off a terminal, lines come ever more seldom, from the first of these gaps up to the second.
const GAPS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(300)];

/// Shows a sweep's progress: a bar on a terminal, and elsewhere a line now and then.
struct Monitor {
    bar: ProgressBar,
    timings: Option<Timings>,
    start: Instant,
    /// When progress is next shown, counted from the start.
    due: Duration,
    done_at_start: Option<usize>,
    /// The size of the smallest layout that met a limit, and what it met.
    smallest_refusal: Option<((bool, Option<BigUint>), String)>,
}

impl Monitor {
    fn new(timings: Option<Timings>) -> Self {
        let style =
            ProgressStyle::with_template("[{bar:20}] {wide_msg}").expect("a valid template");
        let bar = ProgressBar::new(STEPS)
            .with_style(style.progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        let due = if stderr().is_terminal() { PATIENCE } else { GAPS[0] };
        Self {
            bar,
            timings,
            start: Instant::now(),
            due,
            done_at_start: None,
            smallest_refusal: None,
        }
    }
}

impl Watcher for Monitor {
    fn finished(&mut self, finished: &Finished) -> Result<()> {
        let Record { layout, positions, limit, .. } = &finished.record;
        if let Some(limit) = limit {
            // A graph that is too large even to count comes last.
            let refusal = ((positions.is_none(), positions.clone()), format!("{layout}: {limit}"));
            self.smallest_refusal = self.smallest_refusal.take().into_iter().chain([refusal]).min();
        }
        self.timings.as_mut().map_or(Ok(()), |timings| timings.finished(finished))
    }

    fn headway(&mut self, headway: &Headway) {
        self.done_at_start.get_or_insert(headway.done);
        let elapsed = self.start.elapsed();
        if elapsed < self.due {
            return;
        }
        let mut line = format!("{}/{} layouts", headway.done, headway.layouts);
        if let Some(left) = headway.left {
            line += &format!(", about {} left", HumanDuration(left));
        }
        if let Some((layout, search)) = &headway.current {
            line += &format!("; {layout}");
            line.extend(search.map(|at| format!(", search {}, level {}", at.search, at.level)));
        }
        if self.bar.is_hidden() {
            note(line);
            self.due = elapsed + elapsed.clamp(GAPS[0], GAPS[1]);
        } else {
            self.bar.set_position((headway.fraction * STEPS as f64) as u64);
            self.bar.set_message(line);
            self.due = elapsed + Duration::from_millis(100);
        }
    }
}
