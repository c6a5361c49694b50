//! The one way in which a long computation is given threads, limited, stopped and watched.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use rayon::{ThreadPool, ThreadPoolBuilder};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::cluster::Cluster;
use crate::error::{Error, Result, bad_input, too_large};
use crate::setting::Setting::{Memory, Threads};

/// The most threads that a job may ask for.
pub const MAX_THREADS: usize = 4096;

/// Which search does the work. Both give the same numbers, though not the same witnesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// The bit-parallel search.
    #[default]
    Fast,
    /// The textbook search, written from the paper's definitions.
    Reference,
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
    vectors: fearless_simd::Level,
    threads: usize,
    pool: Arc<OnceLock<ThreadPool>>,
    memory: Arc<OnceLock<u64>>,
    time_limit: Option<(Instant, Duration)>,
    stop: Arc<AtomicBool>,
    watcher: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Default for Control {
    /// The fast engine on every core, with most of the free memory and no time limit.
    fn default() -> Self {
        Self {
            engine: Engine::Fast,
            cluster: Cluster::default(),
            vectors: fearless_simd::Level::new(),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            pool: Arc::default(),
            memory: Arc::default(),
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

    /// Runs the fast engine on this instruction set, not on the best that the processor has.
    #[must_use]
    pub fn with_vectors(self, vectors: fearless_simd::Level) -> Self {
        Self { vectors, ..self }
    }

    /// Works on a new pool of this many threads, from 1 to [`MAX_THREADS`].
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MAX_THREADS), pool: Arc::default(), ..self }
    }

    /// Refuses a job that needs more than this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Arc::new(bytes.into()), ..self }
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
    pub fn check_alone(&self, job: &str) -> Result<()> {
        if self.cluster.size() > 1 {
            bad_input!("{job} runs in one process, and cannot be shared among ranks");
        }
        Ok(())
    }

    /// The instruction set of the fast engine.
    pub fn vectors(&self) -> fearless_simd::Level {
        self.vectors
    }

    /// How many threads work on the job.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// How long the job was given, if it has a limit.
    pub fn time_limit(&self) -> Option<Duration> {
        self.time_limit.map(|(_, limit)| limit)
    }

    /// How many bytes the job may use.
    pub fn memory(&self) -> u64 {
        *self.memory.get_or_init(|| free_memory() / 10 * 9 / self.cluster.on_this_machine() as u64)
    }

    /// Refuses `job` if the `bytes` that it needs are more than it may use. It sets none aside.
    pub fn check_memory(&self, bytes: u128, job: &str) -> Result<()> {
        if bytes > self.memory().into() {
            let need = match u64::try_from(bytes) {
                Ok(bytes) => ByteSize(bytes).to_string(),
                Err(_) => format!("over {}", ByteSize(u64::MAX)),
            };
            let limit = ByteSize(self.memory());
            too_large!("{job} needs {need} of memory, and the limit is {limit}; {Memory} sets it");
        }
        Ok(())
    }

    pub(crate) fn reserve(&self, bytes: u128, job: &str) -> Result<()> {
        self.check_memory(bytes, job)
    }

    /// Fails if the job has been stopped or is out of time. Long loops call this often.
    pub fn check(&self) -> Result<()> {
        match self.time_limit {
            _ if self.stop.load(Ordering::Relaxed) => Err(Error::Interrupted),
            Some((start, limit)) if start.elapsed() >= limit => Err(Error::TimedOut(limit)),
            _ => Ok(()),
        }
    }

    /// Tells the watcher, if there is one.
    pub fn report(&self, progress: Progress) {
        if let Some(watcher) = &self.watcher {
            watcher(progress);
        }
    }

    /// Runs `work` so that rayon's parallel iterators inside it use this job's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        if let Some(pool) = self.pool.get() {
            return pool.install(work);
        }
        match ThreadPoolBuilder::new().num_threads(self.threads).build() {
            Ok(pool) => self.pool.get_or_init(|| pool).install(work),
            Err(cause) => {
                too_large!("cannot start {} threads ({cause}); lower {Threads}", self.threads)
            }
        }
    }
}

/// What the machine has free, or this process's control group if that has less. A system that
/// does not tell sets no limit.
fn free_memory() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    // A group's page cache gives way on demand, so only its resident set counts as used.
    let in_group = group.map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
    system.available_memory().min(in_group)
}

/// Reads a size such as `8G`, `512MiB` or `1.5 GB`. A lone letter is binary, as it is for Slurm.
pub fn parse_memory(text: &str) -> Result<u64> {
    let text = text.trim();
    let binary = text.ends_with(['k', 'm', 'g', 't', 'K', 'M', 'G', 'T']);
    let size = format!("{text}{}", if binary { "iB" } else { "" }).parse::<ByteSize>();
    size.map(|size| size.0)
        .map_err(|_| Error::BadInput(format!("{text:?} is not a size such as 8G or 512M")))
}
