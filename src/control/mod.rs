//! The one way in which a long computation is given threads, limited, stopped and watched.

mod groups;
mod machine;
mod memory;
mod scratch;

use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::machine::Addresses;
pub(crate) use self::memory::check_free_memory;
pub use self::memory::parse_memory;
pub(crate) use self::scratch::Disk;
pub use self::scratch::Scratch;
use self::scratch::Usage;
use crate::cluster::Cluster;
use crate::error::{Error, Result, bad_input, too_large};
use crate::setting::Setting::{Memory, Threads};

/// The most threads that a job may ask for.
pub const MAX_THREADS: usize = 4096;

/// Which search does the work. Both give the same numbers, though not the same witnesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// The bit-parallel search.
    #[default]
    Fast,
    /// The textbook search, written from the paper's definitions.
    Reference,
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match &*text.to_lowercase() {
            "fast" => Self::Fast,
            "reference" => Self::Reference,
            _ => bad_input!("{text:?} is not fast or reference"),
        })
    }
}

/// How far a search has come, reported after each level.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Which search of the job this is, from 1. A diameter takes several.
    pub search: usize,
    /// The distance that the search has just finished.
    pub level: usize,
    /// Roughly what part of the graph it has covered, from 0 to 1.
    pub fraction: f64,
    /// How far the diameter has come, if the search is one of a diameter's.
    pub diameter: Option<Stage>,
}

/// How far a diameter has come.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    /// How many classes of shapes are still open.
    pub open: usize,
    /// The longest distance found, which is a lower bound on the diameter.
    pub at_least: usize,
}

impl Progress {
    pub(crate) fn new(search: usize, level: usize, fraction: f64) -> Self {
        Self { search, level, fraction, diameter: None }
    }
}

/// The means and limits of a job. Clones share their threads and their stop flag.
///
/// ```
/// use std::time::Duration;
/// let control = inglenook::Control::default()
///     .with_threads(2)
///     .with_memory(1 << 30)
///     .with_time_limit(Duration::from_secs(60));
/// assert!(control.check_memory(2 << 30, "this job").is_err());
/// ```
#[derive(Clone)]
pub struct Control {
    engine: Engine,
    cluster: Cluster,
    threads: usize,
    pool: Arc<OnceLock<ThreadPool>>,
    /// The limit on memory. Finding the default takes a while, so that waits until it is needed.
    limit: Arc<OnceLock<u64>>,
    scope: Scope,
    addresses: Option<Addresses>,
    usage: Usage,
    time_limit: Option<(Instant, Duration)>,
    stop: Arc<AtomicBool>,
    watcher: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// What the limit on memory applies to.
#[derive(Clone, Copy)]
enum Scope {
    Job,
    Process,
    /// The process, of which this job has a part, and other jobs the rest.
    Part {
        bytes: u64,
        rest: u64,
    },
}

impl Default for Control {
    /// The fast engine with no time limit, on this process's share of the cores and of the free
    /// memory. That heeds its control group, `ulimit`, Slurm, and a launcher's other processes.
    fn default() -> Self {
        Self {
            engine: Engine::Fast,
            cluster: Cluster::default(),
            threads: machine::cores().min(MAX_THREADS),
            pool: Arc::default(),
            limit: Arc::default(),
            scope: Scope::Job,
            addresses: Addresses::left(),
            usage: Usage::default(),
            time_limit: None,
            stop: Arc::default(),
            watcher: None,
        }
    }
}

impl Control {
    /// Searches with this engine.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Shares the fast engine's tiles among these ranks, each of which must make the same calls,
    /// and end with [`Cluster::finish`]. Threads and memory are for each rank.
    #[must_use]
    pub fn with_cluster(self, cluster: Cluster) -> Self {
        Self { cluster, ..self }
    }

    /// Works on a new pool of this many threads, from 1 to [`MAX_THREADS`].
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MAX_THREADS), pool: Arc::default(), ..self }
    }

    /// Holds a job to this many bytes of its own. A search keeps the rest in [`Scratch`] space.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        if !matches!(self.scope, Scope::Job) && bytes <= self.memory() {
            // This is a part of a larger job, so a refusal must still state the need of the whole.
            let rest = self.held_by_others() + (self.memory() - bytes);
            return Self { scope: Scope::Part { bytes, rest }, ..self };
        }
        Self { limit: Arc::new(bytes.into()), scope: Scope::Job, ..self }
    }

    /// For a program that does nothing else: holds the whole process to this many bytes, or to the
    /// default. The job gets what the program and its threads leave.
    #[must_use]
    pub fn with_process_memory(self, bytes: Option<u64>) -> Self {
        let limit = Arc::new(bytes.map_or_else(OnceLock::new, OnceLock::from));
        Self { limit, scope: Scope::Process, ..self }
    }

    /// Gives up when this much time has passed, counted from now.
    #[must_use]
    pub fn with_time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some((Instant::now(), limit)), ..self }
    }

    /// Gives up once `stop` is set, by a signal handler or another thread.
    #[must_use]
    pub fn with_stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Calls `watcher` after each level of each search.
    #[must_use]
    pub fn with_watcher(self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// The engine that searches.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The ranks that share the job.
    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// The same means for a job that this rank does by itself. It keeps its share of the memory.
    #[must_use]
    pub fn alone(&self) -> Self {
        self.clone().with_memory(self.memory()).with_cluster(Cluster::default())
    }

    /// Refuses a `job` that cannot be shared, if there are ranks to share it with.
    pub(crate) fn check_alone(&self, job: &str) -> Result<()> {
        if self.cluster.size() > 1 {
            bad_input!("{job} runs in one process, and cannot be shared among ranks");
        }
        Ok(())
    }

    /// How many threads work on the job: those that were asked for, if the memory has room for them.
    pub fn threads(&self) -> usize {
        let mut threads = self.threads;
        if let Some(addresses) = self.addresses {
            threads = threads.min(addresses.threads());
        }
        if !matches!(self.scope, Scope::Job) && threads > memory::threads_within(0) {
            threads = threads.min(memory::threads_within(self.given_limit()));
        }
        threads
    }

    /// How long the job was given, if it has a limit.
    pub fn time_limit(&self) -> Option<Duration> {
        self.time_limit.map(|(_, limit)| limit)
    }

    /// How many bytes the job may allocate.
    pub fn memory(&self) -> u64 {
        match self.scope {
            Scope::Job => self.memory_limit(),
            Scope::Process => {
                memory::left_for_job(self.memory_limit()).saturating_sub(self.held_by_others())
            }
            Scope::Part { bytes, .. } => bytes,
        }
    }

    /// The bytes of the process that are neither its base nor this job's.
    fn held_by_others(&self) -> u64 {
        match self.scope {
            Scope::Job => 0,
            Scope::Process => self.cluster.bytes_for_link(),
            Scope::Part { rest, .. } => rest,
        }
    }

    /// The limit as its user knows it, which may cover more than the job.
    pub(crate) fn memory_limit(&self) -> u64 {
        let allowed = self.addresses.map_or(u64::MAX, |left| left.memory(self.threads()));
        self.given_limit().min(allowed)
    }

    fn given_limit(&self) -> u64 {
        *self.limit.get_or_init(|| machine::free_memory(self.cluster.on_this_machine()) / 10 * 9)
    }

    /// The limit that would let the job allocate `bytes`. This is the need to tell a user.
    pub(crate) fn limit_for(&self, bytes: u128) -> u128 {
        match self.scope {
            Scope::Job => bytes,
            _ => memory::limit_for_job(bytes.saturating_add(self.held_by_others().into())),
        }
    }

    /// The same, as it is written in a refusal.
    pub(crate) fn need(&self, bytes: u128) -> String {
        memory::rounded_up(self.limit_for(bytes))
    }

    /// The limit on memory and how to lift it, for the end of a refusal.
    pub(crate) fn describe_memory_limit(&self) -> String {
        let limit = ByteSize(self.memory_limit());
        if limit.0 < self.given_limit() {
            format!("the limit is {limit}, which is what ulimit leaves")
        } else {
            format!("the limit is {limit}; {Memory} sets it")
        }
    }

    /// Refuses `job` if the `bytes` that it needs are more than it may use. It sets none aside.
    pub fn check_memory(&self, bytes: u128, job: &str) -> Result<()> {
        if bytes > self.memory().into() {
            let need = self.need(bytes);
            too_large!("{job} needs {need} of memory, and {}", self.describe_memory_limit());
        }
        Ok(())
    }

    /// Fails if the job has been stopped or is out of time. Long loops call this often.
    pub fn check(&self) -> Result<()> {
        match self.time_limit {
            _ if self.stop.load(Ordering::Relaxed) => Err(Error::Interrupted),
            Some((start, limit)) if start.elapsed() >= limit => Err(Error::TimedOut(limit)),
            _ => Ok(()),
        }
    }

    /// The same for step `number` of a loop whose steps are too short to look at the clock in each.
    #[inline]
    pub(crate) fn check_at(&self, number: usize) -> Result<()> {
        if number.is_multiple_of(1 << 12) { self.check() } else { Ok(()) }
    }

    /// Tells the watcher, if there is one.
    pub(crate) fn report(&self, progress: Progress) {
        if let Some(watcher) = &self.watcher {
            watcher(progress);
        }
    }

    /// Runs `work` so that rayon's parallel iterators inside it use this job's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        // Behind `dyn`, the pool's machinery is compiled once, and not for every caller.
        let (mut work, mut outcome) = (Some(work), None);
        let once: &mut (dyn FnMut() + Send) = &mut || outcome = work.take().map(|work| work());
        self.pool()?.install(once);
        outcome.expect("the work has been done")
    }

    /// The job's threads, which are started when they are first needed.
    pub(crate) fn pool(&self) -> Result<&ThreadPool> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        match ThreadPoolBuilder::new().num_threads(self.threads()).build() {
            Ok(pool) => Ok(self.pool.get_or_init(|| pool)),
            Err(cause) => Err(cannot_start(self.threads(), cause)),
        }
    }
}

/// The refusal of a job for which the system will not start that many `threads`.
pub(crate) fn cannot_start(threads: usize, cause: impl std::fmt::Display) -> Error {
    Error::TooLarge(format!("cannot start {threads} threads ({cause}); lower {Threads}"))
}
