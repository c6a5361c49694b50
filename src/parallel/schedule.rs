//! Running many tasks: the small ones side by side, and then the others on all the threads.
//!
//! Workers only compute. The calling thread keeps their results, and halts them at an error.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::control::{Control, cannot_start};
use crate::error::{Error, Result};

/// Up to this many vertices, threads do more for a graph each than for one graph together.
pub const SMALL: u128 = 50_000_000;
/// How often the calling thread looks for a request to stop.
const TICK: Duration = Duration::from_millis(50);
/// The most results that are kept at a time.
const BATCH: usize = 1000;

/// The two ways to do a task, which is known by its number.
pub struct Scheduler<'a, R> {
    /// On one thread, with a share of the memory.
    pub beside_others: InShare<'a, R>,
    /// With all the threads and all the memory.
    pub alone: &'a (dyn Fn(usize, &Control) -> Result<R> + Sync),
}

/// Takes a task, a control of one thread, and the bytes of its share. It gives `None` for a task that
/// is not small, or whose result might be another with all the memory.
type InShare<'a, R> = &'a (dyn Fn(usize, &Control, u64) -> Result<Option<R>> + Sync);

/// A task's number and its result, or the error that ends the run.
type Message<R> = Result<(usize, R)>;

impl<R: Send> Scheduler<'_, R> {
    /// Does the first `tasks` tasks. It calls `keep` many times a second with those that have just
    /// finished, if any. When the run fails or is stopped, `keep` gets every result before the error
    /// is returned.
    pub fn run(
        &self,
        tasks: usize,
        control: &Control,
        keep: &mut dyn FnMut(Vec<(usize, R)>) -> Result<()>,
    ) -> Result<()> {
        // A flag of the workers' own, so that a full disk stops them as a signal does.
        let halt = Arc::new(AtomicBool::new(false));
        let own = control.clone().with_time_limit(Duration::MAX).with_stop_flag(halt.clone());
        let (sender, results) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(move || sending_any_error(&sender, || self.work(tasks, &own, &sender)));
            collect(results, control, &halt, keep).inspect_err(|_| halt.store(true, Relaxed))
        })
    }

    fn work(&self, tasks: usize, control: &Control, sender: &Sender<Message<R>>) -> Result<()> {
        let left = match control.threads().min(tasks) {
            ..=1 => (0..tasks).collect(),
            workers => self.side_by_side(tasks, workers, control, sender)?,
        };
        if left.is_empty() {
            return Ok(());
        }
        control.install(|| {
            for task in left {
                control.check()?;
                let _ = sender.send(Ok((task, (self.alone)(task, control)?)));
            }
            Ok(())
        })
    }

    /// Each worker takes the next task that is left. Returns those that must run alone, in order.
    fn side_by_side(
        &self,
        tasks: usize,
        workers: usize,
        control: &Control,
        sender: &Sender<Message<R>>,
    ) -> Result<Vec<usize>> {
        let share = control.memory() / workers as u64;
        let taken = AtomicUsize::new(0);
        let left = Mutex::new(Vec::new());
        let work = || {
            let control = control.clone().with_threads(1).with_watcher(|_| {});
            control.install(|| {
                while let task = taken.fetch_add(1, Relaxed)
                    && task < tasks
                {
                    control.check()?;
                    match (self.beside_others)(task, &control, share)? {
                        Some(result) => drop(sender.send(Ok((task, result)))),
                        None => left.lock().expect("no holder panics").push(task),
                    }
                }
                Ok(())
            })
        };
        std::thread::scope(|scope| {
            for _ in 0..workers {
                let worker = std::thread::Builder::new();
                let started = worker.spawn_scoped(scope, || sending_any_error(sender, work));
                started.map_err(|cause| cannot_start(workers, cause))?;
            }
            Ok::<_, Error>(())
        })?;
        let mut left = left.into_inner().expect("no holder panics");
        left.sort_unstable();
        Ok(left)
    }
}

/// A message that nobody takes is no loss, since the workers have then been told to halt.
fn sending_any_error<R>(sender: &Sender<Message<R>>, work: impl FnOnce() -> Result<()>) {
    if let Err(error) = work() {
        let _ = sender.send(Err(error));
    }
}

/// Goes on until the workers have gone, so that even after an error every result is kept.
fn collect<R>(
    results: Receiver<Message<R>>,
    control: &Control,
    halt: &AtomicBool,
    keep: &mut dyn FnMut(Vec<(usize, R)>) -> Result<()>,
) -> Result<()> {
    let mut outcome = Ok(());
    loop {
        let first = match results.recv_timeout(TICK) {
            Err(RecvTimeoutError::Disconnected) => return outcome,
            first => first.ok(),
        };
        let mut finished = Vec::new();
        for message in first.into_iter().chain(results.try_iter().take(BATCH)) {
            match message {
                Ok(result) => finished.push(result),
                // A failed self-check must be heard, even while the run is being stopped.
                Err(fault @ Error::Internal(_)) => outcome = Err(fault),
                Err(error) => outcome = outcome.and(Err(error)),
            }
        }
        outcome = outcome.and(control.check());
        halt.fetch_or(outcome.is_err(), Relaxed);
        keep(finished)?;
    }
}
