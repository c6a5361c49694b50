//! Joining the other processes of an `mpirun`.

use std::sync::OnceLock;

use inglenook::Result;
use inglenook::cluster::Cluster;

static CLUSTER: OnceLock<Cluster> = OnceLock::new();

/// The ranks that this process has joined, or itself alone.
pub fn cluster() -> Cluster {
    CLUSTER.get().cloned().unwrap_or_default()
}

/// Only one rank prints.
pub fn is_silent() -> bool {
    cluster().rank() > 0
}

/// Runs `job` as one of the ranks that a launcher started, if one did. Starting MPI without a
/// launcher would cost every small job a good part of a second.
#[cfg(feature = "mpi")]
pub fn together<T>(job: impl FnOnce() -> T) -> Result<T> {
    use std::env::{var, var_os};
    use std::mem::ManuallyDrop;

    use inglenook::cluster::{LONGEST_MESSAGE, World};

    if ["OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"]
        .iter()
        .all(|set_by_launcher| var_os(set_by_launcher).is_none())
    {
        return Ok(job());
    }
    let longest =
        var("INGLENOOK_MPI_MESSAGE_BYTES").map_or(Ok(LONGEST_MESSAGE), |bytes| bytes.parse());
    let longest = longest.map_err(|cause| {
        inglenook::Error::BadInput(format!("INGLENOOK_MPI_MESSAGE_BYTES: {cause}"))
    })?;
    // A panic must end this process, and so the job, and not wait for ranks that wait for it.
    let world = ManuallyDrop::new(World::start(longest)?);
    CLUSTER.get_or_init(|| world.cluster().clone());
    let outcome = job();
    drop(ManuallyDrop::into_inner(world));
    Ok(outcome)
}

#[cfg(not(feature = "mpi"))]
pub fn together<T>(job: impl FnOnce() -> T) -> Result<T> {
    Ok(job())
}
