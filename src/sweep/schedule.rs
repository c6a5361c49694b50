//! Running a sweep: small layouts side by side, and then large ones on all the threads.
//!
//! Workers only compute. The calling thread stores each row as it arrives and tells the watcher.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::job::{Finished, Job, Question};
use super::pace::Pace;
use super::{Store, Sweep, Table, TableFile};
use crate::analysis::Status;
use crate::control::{Control, Progress};
use crate::error::{Error, Result};
use crate::puzzle::Layout;
use crate::search::remove_checkpoint;
use crate::setting::Setting::Threads;

/// Up to this many vertices, threads do more for a layout each than for one layout together.
const SMALL: u128 = 50_000_000;
/// How often the calling thread looks for a request to stop.
const TICK: Duration = Duration::from_millis(50);
/// The most jobs whose rows are stored at a time.
const BATCH: usize = 1000;

/// Follows a sweep. `()` is a watcher that does nothing.
pub trait Watcher {
    /// A graph has been analysed, and its rows are stored. An error ends the sweep.
    fn finished(&mut self, _finished: &Finished) -> Result<()> {
        Ok(())
    }
    /// Called at the start, and then many times a second.
    fn headway(&mut self, _headway: &Headway) {}
}

impl Watcher for () {}

/// How far a sweep has come.
#[derive(Clone, Debug, Default)]
pub struct Headway {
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
        let is_large = job.vertices().is_none_or(|vertices| vertices > SMALL);
        let fits = || job.forecast(control).is_some_and(|forecast| forecast.is_started());
        let hopeless = job.question != Question::Counts && is_large && !fits();
        let cost = if hopeless { job.counting_cost() } else { job.searching_cost() };
        Self { job, cost: cost as f64, hopeless }
    }

    fn is_small(&self) -> bool {
        self.hopeless
            || self.job.question == Question::Counts
            || self.job.vertices().is_some_and(|vertices| vertices <= SMALL)
    }
}

type Current = Option<(Layout, Option<Progress>)>;
type Message<'a> = Result<(&'a Task, Finished)>;
/// What does a job: [`Job::run`], except in a test.
type Runner<'a> = &'a (dyn Fn(&Job, &Control) -> Result<Finished> + Sync);

/// What the workers share. An error that one of them posts ends the sweep.
struct Crew<'a> {
    runner: Runner<'a>,
    control: Control,
    time_limit: Option<Duration>,
    current: Arc<Mutex<Current>>,
    post: Sender<Message<'a>>,
}

impl<'a> Crew<'a> {
    fn work(&self, tasks: &'a [Task]) -> Result<()> {
        let (small, large): (Vec<_>, Vec<_>) = tasks.iter().partition(|task| task.is_small());
        let cramped = self.side_by_side(&small);
        let current = self.current.clone();
        let control = self.control.clone().with_watcher(move |progress| {
            if let Some((_, search)) = &mut *current.lock().expect("no holder panics") {
                *search = Some(progress);
            }
        });
        for task in cramped.into_iter().chain(large) {
            self.send(Ok((task, self.run(task, &control)?)));
        }
        Ok(())
    }

    /// Gives each thread an equal share of the memory. Returns the tasks that need more.
    fn side_by_side(&self, tasks: &[&'a Task]) -> Vec<&'a Task> {
        let workers = self.control.threads().min(tasks.len());
        let next = AtomicUsize::new(0);
        let cramped = Mutex::new(Vec::new());
        let work = || {
            let alone = self.control.clone().with_threads(1);
            let share = alone.clone().with_memory(self.control.memory() / workers as u64);
            alone.install(|| {
                while let Some(&task) = tasks.get(next.fetch_add(1, Relaxed)) {
                    // A hopeless task takes no memory, and its refusal must name the real limit.
                    if task.hopeless || workers == 1 {
                        self.send(Ok((task, self.run(task, &alone)?)));
                    } else if let Some(finished) = self.run_in_share(task, &share)? {
                        self.send(Ok((task, finished)));
                    } else {
                        cramped.lock().expect("no holder panics").push(task);
                    }
                }
                Ok(())
            })
        };
        std::thread::scope(|scope| {
            for _ in 0..workers {
                let worker = || work().unwrap_or_else(|error| self.send(Err(error)));
                if let Err(cause) = std::thread::Builder::new().spawn_scoped(scope, worker) {
                    let message =
                        format!("cannot start {workers} threads ({cause}); lower {Threads}");
                    return self.send(Err(Error::TooLarge(message)));
                }
            }
        });
        cramped.into_inner().expect("no holder panics")
    }

    /// Runs a task if it fits whole into a share of the memory. Its row must not depend on how
    /// many threads share that, so any other waits until it can have all.
    fn run_in_share(&self, task: &Task, share: &Control) -> Result<Option<Finished>> {
        if !task.job.is_unhindered(share) {
            return Ok(None);
        }
        let finished = self.run(task, &share.in_memory())?;
        Ok((finished.row.status() != Status::TooLarge).then_some(finished))
    }

    fn run(&self, task: &Task, control: &Control) -> Result<Finished> {
        control.check()?;
        *self.current.lock().expect("no holder panics") = Some((task.job.graph.clone(), None));
        match self.time_limit {
            Some(limit) => (self.runner)(&task.job, &control.clone().with_time_limit(limit)),
            None => (self.runner)(&task.job, control),
        }
    }

    /// If nobody listens, the crew has been told to halt.
    fn send(&self, message: Message<'a>) {
        let _ = self.post.send(message);
    }
}

/// The calling thread's part: it keeps what the crew sends, and halts the crew at an error.
struct Clerk<'a, S, W> {
    sweep: &'a Sweep,
    store: &'a mut S,
    watcher: &'a mut W,
    control: &'a Control,
    halt: &'a AtomicBool,
    current: &'a Mutex<Current>,
    pace: Pace,
    headway: Headway,
    start: Instant,
}

impl<S: Store, W: Watcher> Clerk<'_, S, W> {
    /// Goes on until the crew has gone, so that even after an error every finished row is kept.
    fn collect(&mut self, inbox: Receiver<Message>) -> Result<()> {
        let mut outcome = Ok(());
        loop {
            let first = match inbox.recv_timeout(TICK) {
                Err(RecvTimeoutError::Disconnected) => return outcome,
                first => first.ok(),
            };
            let mut arrivals = Vec::new();
            for message in first.into_iter().chain(inbox.try_iter().take(BATCH)) {
                match message {
                    Ok(arrival) => arrivals.push(arrival),
                    // A failed self-check must be heard, even while the sweep is being stopped.
                    Err(fault @ Error::Internal(_)) => outcome = Err(fault),
                    Err(error) => outcome = outcome.and(Err(error)),
                }
            }
            outcome = outcome.and(self.control.check());
            self.halt.fetch_or(outcome.is_err(), Relaxed);
            self.keep(&arrivals)?;
        }
    }

    fn keep(&mut self, arrivals: &[(&Task, Finished)]) -> Result<()> {
        let mut rows = Vec::new();
        for (task, finished) in arrivals {
            rows.extend(task.job.layouts.iter().map(|layout| finished.row.for_twin(layout)));
        }
        self.headway.done += rows.len();
        self.store.add(Table::new(self.sweep.columns, rows))?;
        for (task, finished) in arrivals {
            if let Some(folder) = task.job.folder(self.sweep.checkpoint.as_deref())
                && finished.row.status() == Status::Exact
            {
                self.store.sync()?;
                remove_checkpoint(&folder);
            }
            self.pace.finish(task.cost, self.start.elapsed());
            self.watcher.finished(finished)?;
        }
        (self.headway.fraction, self.headway.left) = self.pace.estimate(self.start.elapsed());
        self.headway.current.clone_from(&self.current.lock().expect("no holder panics"));
        self.watcher.headway(&self.headway);
        Ok(())
    }
}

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
        store: &mut impl Store,
        control: &Control,
        watcher: &mut impl Watcher,
    ) -> Result<()> {
        let control = &self.left_for_searches(store.table(), control)?;
        let (twins, jobs) = self.missing_from(store.table());
        store.add(Table::new(self.columns, twins))?;
        let task = |job| control.check().map(|()| Task::new(job, control));
        let mut tasks: Vec<Task> = jobs.into_iter().map(task).try_collect()?;
        tasks.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let pace = Pace::new(tasks.iter().map(|task| task.cost).collect(), self.time_limit);
        let layouts = self.layouts().count();
        let done = layouts - tasks.iter().map(|task| task.job.layouts.len()).sum::<usize>();
        let headway = Headway { layouts, done, ..Headway::default() };
        watcher.headway(&headway);

        // A flag of the crew's own, so that a full disk stops it as a signal does.
        let halt = &Arc::new(AtomicBool::new(false));
        let current = &Arc::<Mutex<Current>>::default();
        let (post, inbox) = mpsc::channel();
        let crew = Crew {
            runner,
            control: control.clone().with_time_limit(Duration::MAX).with_stop_flag(halt.clone()),
            time_limit: self.time_limit,
            current: current.clone(),
            post,
        };
        let start = Instant::now();
        let mut clerk =
            Clerk { sweep: self, store, watcher, control, halt, current, pace, headway, start };
        std::thread::scope(|scope| {
            let tasks = &tasks;
            scope.spawn(move || crew.work(tasks).unwrap_or_else(|error| crew.send(Err(error))));
            clerk.collect(inbox).inspect_err(|_| halt.store(true, Relaxed))
        })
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
