//! Running a long call on other threads, while Python's own waits for Ctrl-C and shows progress.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use inglenook::control::{MAX_THREADS, Progress, parse_memory};
use inglenook::{Control, Engine};
use itertools::Itertools;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::{Value, json};

use crate::arguments::{Any, number, text};
use crate::errors::{OrRaise, value_error};
use crate::results::from_json;

/// How often Python looks for a signal.
const TICK: Duration = Duration::from_millis(50);
/// The least time between two lines of progress.
const LINE_GAP: Duration = Duration::from_millis(200);
/// The stack that a program's first thread has.
const STACK_BYTES: usize = 8 << 20;

/// The means and limits of one call.
#[derive(Default)]
pub struct Job {
    control: Control,
    audience: Audience,
}

/// Who is told of progress.
#[derive(Default)]
enum Audience {
    #[default]
    Nobody,
    /// Standard error, where one line is written over and over.
    Terminal {
        shown: Option<Instant>,
        width: usize,
    },
    Function(Py<PyAny>),
}

enum Event {
    Progress(Value),
    /// A search has begun to use the disk at this folder.
    Disk(PathBuf),
    Finished,
}

/// The way from the work to its audience.
pub struct Reporter(Sender<Event>);

impl Reporter {
    pub fn tell(&self, progress: Value) {
        let _ = self.0.send(Event::Progress(progress));
    }
}

impl Drop for Reporter {
    /// The work has ended, with an answer or with a panic.
    fn drop(&mut self) {
        let _ = self.0.send(Event::Finished);
    }
}

impl Job {
    /// Reads the keywords that every search takes.
    pub fn new(limits: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let mut job = Self::default();
        for (key, value) in limits.into_iter().flatten() {
            let key: String = key.extract()?;
            if !["threads", "memory", "scratch", "time_limit", "progress", "engine"]
                .contains(&key.as_str())
            {
                return Err(PyTypeError::new_err(format!("unexpected keyword argument '{key}'")));
            }
            if !value.is_none() {
                job = job.with(&key, &value)?;
            }
        }
        Ok(job)
    }

    /// Sets one of those keywords.
    pub fn with(mut self, key: &str, value: &Any) -> PyResult<Self> {
        match key {
            "threads" => match number(value, key)? {
                threads @ 1..=MAX_THREADS => self.control = self.control.with_threads(threads),
                threads => value_error!("threads: {threads} is not from 1 to {MAX_THREADS}"),
            },
            "memory" => {
                let bytes = parse_memory(value.str()?.to_str()?).map_err(|error| error.within(key));
                self.control = self.control.with_memory(bytes.or_raise()?);
            }
            "scratch" => {
                let folder: PathBuf = value.extract()?;
                let Ok(scratch) = folder.to_string_lossy().parse();
                self.control = self.control.with_scratch(scratch).or_raise()?;
            }
            "time_limit" => self.control = self.control.with_time_limit(duration(value)?),
            "engine" => {
                let engine = value.extract::<String>()?.parse::<Engine>();
                let engine = engine.map_err(|error| error.within(key)).or_raise()?;
                self.control = self.control.with_engine(engine);
            }
            _ if value.is_callable() => self.audience = Audience::Function(value.clone().unbind()),
            _ if value.is_truthy()? => self.audience = Audience::Terminal { shown: None, width: 0 },
            _ => {}
        }
        Ok(self)
    }

    /// Runs `work` without the GIL, and tells the audience of each level of its searches.
    pub fn run<T: Send>(
        self,
        py: Python,
        work: impl FnOnce(&Control) -> inglenook::Result<T> + Send,
    ) -> PyResult<T> {
        self.run_reporting(py, |control, reporter| {
            let events = reporter.0.clone();
            work(&control.with_watcher(move |Progress { search, level, fraction, .. }| {
                let progress = json!({ "search": search, "level": level, "fraction": fraction });
                let _ = events.send(Event::Progress(progress));
            }))
        })
    }

    /// The same for work that reports its own progress. An exception from a signal's handler or from
    /// the audience stops the work, and is raised once its threads have ended.
    pub fn run_reporting<T: Send>(
        self,
        py: Python,
        work: impl FnOnce(Control, &Reporter) -> inglenook::Result<T> + Send,
    ) -> PyResult<T> {
        let stop = Arc::new(AtomicBool::new(false));
        let mut audience = self.audience;
        let (sender, events) = mpsc::channel();
        let told = sender.clone();
        let control = self.control.with_stop_flag(stop.clone()).with_disk_watcher(move |folder| {
            let _ = told.send(Event::Disk(folder.into()));
        });
        let outcome = py.detach(|| {
            thread::scope(|scope| {
                let reporter = Reporter(sender);
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                let worker = builder.spawn_scoped(scope, move || work(control, &reporter))?;
                let waited = audience.wait(events);
                stop.store(waited.is_err(), Ordering::Relaxed);
                let answer = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                waited.map(|()| answer)
            })
        });
        audience.finish(py)?;
        outcome?.or_raise()
    }
}

impl Audience {
    fn wait(&mut self, events: Receiver<Event>) -> PyResult<()> {
        let mut looked = Instant::now();
        loop {
            match events.recv_timeout(TICK) {
                Ok(Event::Progress(progress)) => self.tell(&progress)?,
                Ok(Event::Disk(folder)) => {
                    let note = format!("The search is using the disk at {}.\n", folder.display());
                    Python::attach(|py| write_error(py, &note))?;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Ok(Event::Finished) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            if looked.elapsed() >= TICK {
                Python::attach(|py| py.check_signals())?;
                looked = Instant::now();
            }
        }
    }

    fn tell(&mut self, progress: &Value) -> PyResult<()> {
        match self {
            Self::Function(function) => {
                Python::attach(|py| function.call1(py, (from_json(py, progress)?,)).map(drop))
            }
            Self::Terminal { shown, width } if shown.is_none_or(|at| at.elapsed() >= LINE_GAP) => {
                let parts = progress.as_object().into_iter().flatten().map(|(key, value)| {
                    match value.as_f64().filter(|_| key == "fraction") {
                        Some(fraction) => format!("{:.0}%", 100.0 * fraction),
                        None => format!("{key} {value}"),
                    }
                });
                let line = parts.format(", ").to_string();
                *shown = Some(Instant::now());
                *width = line.len().max(*width);
                Python::attach(|py| write_error(py, &format!("\r{line:width$}")))
            }
            Self::Terminal { .. } | Self::Nobody => Ok(()),
        }
    }

    /// Clears the line of progress.
    fn finish(&self, py: Python) -> PyResult<()> {
        match *self {
            Self::Terminal { shown: Some(_), width } => {
                write_error(py, &format!("\r{:width$}\r", ""))
            }
            _ => Ok(()),
        }
    }
}

/// Writes to Python's standard error, which in a notebook is not the process's.
fn write_error(py: Python, text: &str) -> PyResult<()> {
    let stream = py.import("sys")?.getattr("stderr")?;
    stream.call_method1("write", (text,))?;
    stream.call_method0("flush").map(drop)
}

/// A time in seconds, as text such as `10m`, or as a `timedelta`.
pub fn duration(value: &Any) -> PyResult<Duration> {
    let time = if let Some(text) = text(value)? {
        humantime::parse_duration(text).map_err(|cause| cause.to_string())
    } else {
        let is_delta = value.hasattr("total_seconds")?;
        let seconds = if is_delta { &value.call_method0("total_seconds")? } else { value };
        Duration::try_from_secs_f64(seconds.extract()?).map_err(|cause| cause.to_string())
    };
    time.or_else(|cause| value_error!("time_limit: {cause}"))
}
