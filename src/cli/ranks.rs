//! Joining the other processes that a launcher started, or refusing to go on without them.

use std::sync::OnceLock;

use inglenook::cluster::{Cluster, Launch};
use inglenook::{Error, Result};

static CLUSTER: OnceLock<Cluster> = OnceLock::new();

/// What the processes of a launcher are meant to do.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Ranks {
    /// Share one search, or fail
    Join,
    /// Do a job each
    Separate,
}

/// The ranks that this process has joined, or itself alone.
pub fn cluster() -> Cluster {
    CLUSTER.get().cloned().unwrap_or_default()
}

/// Only one rank prints.
pub fn is_silent() -> bool {
    cluster().rank() > 0
}

/// Runs `job` as one of the ranks that a launcher started, if they are meant to join. Starting MPI
/// without a launcher would cost every small job a good part of a second.
pub fn together<T>(ranks: Option<Ranks>, job: impl FnOnce() -> T) -> Result<T> {
    let launch = Launch::detect();
    let has_mpi = cfg!(feature = "mpi");
    let is_meant = match ranks {
        Some(ranks) => ranks == Ranks::Join,
        None => {
            launch.is_some_and(|launch| launch.size != Some(1) && (has_mpi || !launch.by_slurm))
        }
    };
    match launch {
        _ if !is_meant => Ok(job()),
        #[cfg(feature = "mpi")]
        Some(launch) if launch.offers_mpi => join(launch, job),
        _ if !has_mpi => Err(apart("this binary was built without `--features mpi`")),
        Some(_) => Err(apart("srun offers them no MPI, which its option --mpi=pmix would")),
        None => Err(apart("no MPI launcher started this process")),
    }
}

fn apart(cause: &str) -> Error {
    Error::BadInput(format!(
        "the ranks cannot join in one search: {cause}. For a separate job in each, give --ranks separate"
    ))
}

#[cfg(feature = "mpi")]
fn join<T>(launch: Launch, job: impl FnOnce() -> T) -> Result<T> {
    use std::mem::ManuallyDrop;

    use inglenook::cluster::{LONGEST_MESSAGE, World};

    const VARIABLE: &str = "INGLENOOK_MPI_MESSAGE_BYTES";
    let longest = std::env::var(VARIABLE).map_or(Ok(LONGEST_MESSAGE), |bytes| bytes.parse());
    let longest = longest.map_err(|cause| Error::BadInput(format!("{VARIABLE}: {cause}")))?;
    let world = World::start(longest)?;
    let joined = world.cluster().size();
    let started = launch.size.unwrap_or(joined.max(launch.rank + 1));
    if joined != started {
        return Err(apart(&format!(
            "the launcher started {started} and MPI found {joined}, so it is not the launcher of the MPI that this binary was built with"
        )));
    }
    // A panic must end this process, and so the job, and not wait for ranks that wait for it.
    let world = ManuallyDrop::new(world);
    CLUSTER.get_or_init(|| world.cluster().clone());
    let outcome = job();
    drop(ManuallyDrop::into_inner(world));
    Ok(outcome)
}
