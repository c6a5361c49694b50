//! Running a sweep: small layouts side by side, and then large ones on all the threads.
//!
//! Workers only compute. The calling thread stores each row as it arrives and tells the watcher.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::jobs::Job;
use super::pace::Pace;
use super::{Row, Sweep, Table};
use crate::analysis::{Record, Status, Wanted, analyze};
use crate::control::{Control, Progress};
use crate::error::{Error, Result};
use crate::puzzle::Layout;
use crate::search;

/// Up to this many positions, threads do more for a layout each than for one layout together.
const SMALL: u128 = 50_000_000;
/// How often the calling thread looks for a request to stop.
const TICK: Duration = Duration::from_millis(50);

/// Where a sweep puts its rows: a [`Table`] in memory, or a [`TableFile`](super::TableFile).
pub trait Store {
    /// The rows so far.
    fn table(&self) -> &Table;
    /// Keeps some more. A sweep calls this at its start and often afterwards, even with none.
    fn add(&mut self, rows: Vec<Row>) -> Result<()>;
}

impl Store for Table {
    fn table(&self) -> &Table {
        self
    }

    fn add(&mut self, rows: Vec<Row>) -> Result<()> {
        rows.into_iter().for_each(|row| self.insert(row));
        Ok(())
    }
}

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

/// One analysis, which serves every layout that has its graph.
#[derive(Debug)]
pub struct Finished {
    /// What was found, for the layout with no track longer than w.
    pub record: Record,
    /// How long it took.
    pub time: Duration,
    /// On how many threads.
    pub threads: usize,
}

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
        let fits = || {
            search::diameter_memory(&job.graph, control)
                .is_ok_and(|bytes| bytes <= control.memory().into())
        };
        let hopeless = job.wanted == Wanted::Diameter
            && job.searched().is_none_or(|positions| positions > SMALL)
            && !fits();
        Self { cost: if hopeless { job.counting_cost() } else { job.cost() } as f64, job, hopeless }
    }

    fn is_small(&self) -> bool {
        self.hopeless
            || self.job.wanted == Wanted::Counts
            || self.job.searched().is_some_and(|positions| positions <= SMALL)
    }
}

type Current = Option<(Layout, Option<Progress>)>;
/// A task's cost, what was found, and its rows.
type Message = Result<(f64, Finished, Vec<Row>)>;

/// What the workers share.
struct Crew {
    control: Control,
    time_limit: Option<Duration>,
    current: Arc<Mutex<Current>>,
}

impl Crew {
    fn work(&self, tasks: &[Task], post: &Sender<Message>) -> Result<()> {
        let (small, large): (Vec<_>, Vec<_>) = tasks.iter().partition(|task| task.is_small());
        let cramped = self.side_by_side(&small, post)?;
        let current = self.current.clone();
        let control = self.control.clone().with_watcher(move |progress| {
            current
                .lock()
                .expect("no holder panics")
                .iter_mut()
                .for_each(|current| current.1 = Some(progress));
        });
        for task in cramped.into_iter().chain(large) {
            send(post, task, self.analyze(task, &control)?)?;
        }
        Ok(())
    }

    /// Gives each thread an equal share of the memory. Returns the tasks that need more.
    fn side_by_side<'a>(
        &self,
        tasks: &[&'a Task],
        post: &Sender<Message>,
    ) -> Result<Vec<&'a Task>> {
        let workers = self.control.threads().min(tasks.len());
        let next = AtomicUsize::new(0);
        let worker = || {
            let share = self.control.memory() / workers as u64;
            let alone = self.control.clone().with_threads(1);
            let control = alone.clone().with_memory(share);
            let mut cramped = Vec::new();
            let worked = control.install(|| {
                while let Some(&task) = tasks.get(next.fetch_add(1, Relaxed)) {
                    // A hopeless task takes no memory, and its refusal must name the real limit.
                    let finished =
                        self.analyze(task, if task.hopeless { &alone } else { &control })?;
                    if finished.record.status != Status::TooLarge || task.hopeless || workers == 1 {
                        send(post, task, finished)?
                    } else {
                        cramped.push(task)
                    }
                }
                Ok(())
            });
            worked.map(|()| cramped)
        };
        std::thread::scope(|scope| {
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, worker);
            let handles: Vec<_> = (0..workers).map(start).try_collect().map_err(|cause| {
                next.store(tasks.len(), Relaxed);
                Error::TooLarge(format!(
                    "cannot start {workers} threads ({cause}); lower --threads"
                ))
            })?;
            handles
                .into_iter()
                .map(|handle| handle.join().expect("no worker panics"))
                .flatten_ok()
                .collect()
        })
    }

    fn analyze(&self, task: &Task, control: &Control) -> Result<Finished> {
        control.check()?;
        *self.current.lock().expect("no holder panics") = Some((task.job.graph.clone(), None));
        let control = self.time_limit.into_iter().fold(control.clone(), Control::with_time_limit);
        let start = Instant::now();
        let record = analyze(&task.job.graph, task.job.wanted, &control)?;
        Ok(Finished { record, time: start.elapsed(), threads: control.threads() })
    }
}

fn send(post: &Sender<Message>, task: &Task, finished: Finished) -> Result<()> {
    let row = Row::new(&finished.record);
    let rows = task.job.layouts.iter().map(|layout| row.for_twin(layout)).collect();
    post.send(Ok((task.cost, finished, rows))).map_err(|_| Error::Interrupted)
}

impl Sweep {
    /// Computes the rows that `store` lacks, or has in a lesser form than is asked for.
    ///
    /// The memory of `control` is for all the searches together, and its time limit for the whole
    /// sweep. When it stops the sweep, every finished row is stored before the error is returned.
    pub fn run(
        &self,
        store: &mut impl Store,
        control: &Control,
        watcher: &mut impl Watcher,
    ) -> Result<()> {
        let (twins, jobs) = self.missing_from(store.table());
        store.add(twins)?;
        let one_thread = control.clone().with_threads(1);
        let task = |job| control.check().map(|()| Task::new(job, &one_thread));
        let mut tasks: Vec<Task> = jobs.into_iter().map(task).try_collect()?;
        tasks.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut pace = Pace::new(tasks.iter().map(|task| task.cost).collect(), self.time_limit);
        let layouts = self.layouts().count();
        let done = layouts - tasks.iter().map(|task| task.job.layouts.len()).sum::<usize>();
        let mut headway = Headway { layouts, done, ..Headway::default() };
        watcher.headway(&headway);

        // A flag of the crew's own, so that a full disk stops it as a signal does.
        let halt = Arc::new(AtomicBool::new(false));
        let crew = Crew {
            control: control.clone().with_time_limit(Duration::MAX).with_stop_flag(halt.clone()),
            time_limit: self.time_limit,
            current: Arc::default(),
        };
        let (post, inbox) = mpsc::channel::<Message>();
        let start = Instant::now();
        let mut collect = || {
            let mut outcome = Ok(());
            loop {
                let first = match inbox.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Disconnected) => return outcome,
                    first => first.ok(),
                };
                let (mut arrivals, mut rows) = (Vec::new(), Vec::new());
                for message in first.into_iter().chain(inbox.try_iter().take(1000)) {
                    match message {
                        Ok((cost, finished, more)) => {
                            arrivals.push((cost, finished));
                            rows.extend(more);
                        }
                        Err(error) => outcome = outcome.and(Err(error)),
                    }
                }
                headway.done += rows.len();
                store.add(rows)?;
                for (cost, finished) in arrivals {
                    pace.finish(cost, start.elapsed());
                    watcher.finished(&finished)?;
                }
                (headway.fraction, headway.left) = pace.estimate(start.elapsed());
                headway.current.clone_from(&crew.current.lock().expect("no holder panics"));
                watcher.headway(&headway);
                outcome = outcome.and(control.check());
                halt.fetch_or(outcome.is_err(), Relaxed);
            }
        };
        std::thread::scope(|scope| {
            let (crew, tasks) = (&crew, &tasks);
            scope.spawn(move || {
                crew.work(tasks, &post).map_err(|error| drop(post.send(Err(error))))
            });
            collect().inspect_err(|_| halt.store(true, Relaxed))
        })
    }
}
