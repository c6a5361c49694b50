//! Running a sweep: each row is stored as it arrives, and the watcher is told.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::Sweep;
use super::job::{Finished, Job};
use super::pace::Pace;
use crate::analysis::Status;
use crate::control::{Control, Progress};
use crate::error::{Error, Result};
use crate::grid::Request;
use crate::parallel::{SMALL, Scheduler};
use crate::puzzle::Layout;
use crate::search::remove_checkpoint;
use crate::table::{Store, Table, TableFile};

/// Follows a sweep. `()` is a watcher that does nothing.
pub trait Watcher {
    /// A graph has been analysed, and its rows are stored. An error ends the sweep.
    fn finished(&mut self, _finished: &Finished) -> Result<()> {
        Ok(())
    }
    /// Called at the start, and then many times a second.
    fn progress(&mut self, _progress: &SweepProgress) {}
}

impl Watcher for () {}

/// How far a sweep has come.
#[derive(Clone, Debug, Default)]
pub struct SweepProgress {
    /// How many layouts the sweep has.
    pub layouts: usize,
    /// How many of them need no more work from this run.
    pub done: usize,
    /// The part of this run's estimated cost that is behind it, from 0 to 1.
    pub fraction: f64,
    /// How much longer the run should take, once there is anything to judge by.
    pub left: Option<Duration>,
    /// The layout that was started last, and how far its search has come if it is a large one.
    pub current: Option<(Layout, Option<Progress>)>,
}

/// A job, as this run's memory limit makes it look.
struct Task {
    job: Job,
    cost: f64,
    /// Its search cannot fit, so it will only be counted.
    hopeless: bool,
}

impl Task {
    fn new(job: Job, control: &Control) -> Self {
        let fits = || job.forecast(control).is_some_and(|forecast| forecast.is_started());
        let hopeless = !is_small(&job) && !fits();
        let cost = if hopeless { job.counting_cost() } else { job.searching_cost() };
        Self { job, cost: cost as f64, hopeless }
    }

    /// Runs it if it is small, and fits whole into a `share` of the memory. Its row must not depend
    /// on how many threads share that, so any other waits until it can have all.
    fn beside_others(
        &self,
        runner: Runner,
        control: &Control,
        share: u64,
    ) -> Result<Option<Finished>> {
        // A hopeless task takes no memory, and its refusal must name the real limit.
        if self.hopeless {
            return runner(&self.job, control).map(Some);
        }
        let share = control.in_memory().with_memory(share);
        if !is_small(&self.job) || !self.job.is_unhindered(&share) {
            return Ok(None);
        }
        let finished = runner(&self.job, &share)?;
        Ok((finished.row.status() != Status::TooLarge).then_some(finished))
    }
}

fn is_small(job: &Job) -> bool {
    job.request == Request::Counts || job.vertices().is_some_and(|vertices| vertices <= SMALL)
}

/// What does a job: [`Job::run`], except in a test.
type Runner<'a> = &'a (dyn Fn(&Job, &Control) -> Result<Finished> + Sync);

impl Sweep {
    /// Computes the rows that `store` lacks, or has in a lesser form than is asked for.
    ///
    /// The memory of `control` is for the table and all the searches together, and its time limit
    /// for the whole sweep. When it stops the sweep, every finished row is stored before the error
    /// is returned.
    pub fn run(
        &self,
        store: &mut impl Store,
        control: &Control,
        watcher: &mut impl Watcher,
    ) -> Result<()> {
        let runner = |job: &Job, control: &Control| job.run(self.checkpoint.as_deref(), control);
        self.run_with(&runner, store, control, watcher)
    }

    /// The same for a table's file, which is sorted at the end unless a new row disagrees with an
    /// old one. If the sweep is stopped, the file has every finished row, or else the error says
    /// where they are.
    pub fn fill(
        &self,
        file: &mut TableFile,
        control: &Control,
        watcher: &mut impl Watcher,
    ) -> Result<()> {
        match self.run(file, control, watcher) {
            Ok(()) if file.table().disagreements().is_empty() => file.save(),
            Ok(()) => file.flush(),
            Err(error @ Error::File { .. }) => Err(error),
            Err(fault @ Error::Internal(_)) => {
                let _ = file.flush();
                Err(fault)
            }
            Err(error) => file.flush().and(Err(error)),
        }
    }

    fn run_with(
        &self,
        runner: Runner,
        store: &mut dyn Store,
        control: &Control,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        let control = &self.left_for_searches(store.table(), control)?;
        let (twins, jobs) = self.missing_from(store.table());
        store.add(Table::new(self.columns, twins))?;
        let task = |job| control.check().map(|()| Task::new(job, control));
        let mut tasks: Vec<Task> = jobs.into_iter().map(task).try_collect()?;
        tasks.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut pace = Pace::new(tasks.iter().map(|task| task.cost).collect(), self.time_limit);
        let layouts = self.layouts().count();
        let done = layouts - tasks.iter().map(|task| task.job.layouts.len()).sum::<usize>();
        let mut progress = SweepProgress { layouts, done, ..SweepProgress::default() };
        watcher.progress(&progress);

        let current = Arc::new(Mutex::new(None));
        let control = &control.clone().with_watcher({
            let current = current.clone();
            move |level| {
                if let Some((_, search)) = &mut *current.lock().expect("no holder panics") {
                    *search = Some(level);
                }
            }
        });
        let timed = |job: &Job, control: &Control| {
            *current.lock().expect("no holder panics") = Some((job.graph.clone(), None));
            runner(job, &control.clone().with_time_limit(self.time_limit.unwrap_or(Duration::MAX)))
        };
        let scheduler = Scheduler {
            beside_others: &|task, control, share| {
                tasks[task].beside_others(&timed, control, share)
            },
            alone: &|task, control| timed(&tasks[task].job, control),
        };
        let start = Instant::now();
        scheduler.run(tasks.len(), control, &mut |results| {
            let results = results.iter().map(|(task, finished)| (&tasks[*task], finished));
            self.keep(results.clone(), store)?;
            for (task, finished) in results {
                progress.done += task.job.layouts.len();
                pace.finish(task.cost, start.elapsed());
                watcher.finished(finished)?;
            }
            (progress.fraction, progress.left) = pace.estimate(start.elapsed());
            progress.current.clone_from(&current.lock().expect("no holder panics"));
            watcher.progress(&progress);
            Ok(())
        })
    }

    /// Stores the rows of finished tasks, and only then deletes the work that was saved for them.
    fn keep<'a>(
        &self,
        results: impl Iterator<Item = (&'a Task, &'a Finished)> + Clone,
        store: &mut dyn Store,
    ) -> Result<()> {
        let rows = results.clone().flat_map(|(task, finished)| {
            task.job.layouts.iter().map(|layout| finished.row.for_twin(layout))
        });
        store.add(Table::new(self.columns, rows))?;
        for (task, finished) in results {
            if let Some(folder) = task.job.folder(self.checkpoint.as_deref())
                && finished.row.status() == Status::Exact
            {
                store.sync()?;
                remove_checkpoint(&folder);
            }
        }
        Ok(())
    }
}

#[test]
fn a_failed_self_check_ends_the_sweep_and_is_never_a_row() {
    let sweep = super::Experiment::parse("wagons = '2..5'").unwrap().sweep().unwrap();
    let faulty = |job: &Job, control: &Control| match job.graph.wagons() {
        4 => Err(Error::Internal("a bit has flipped".into())),
        _ => job.run(None, control),
    };
    let mut table = Table::default();
    let outcome = sweep.run_with(&faulty, &mut table, &Control::default().with_threads(1), &mut ());
    assert!(matches!(outcome, Err(Error::Internal(_))));
    assert_eq!(table.rows().map(|row| row.layout().wagons()).collect_vec(), [2, 3]);
}
