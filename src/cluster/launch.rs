//! What `mpirun`, `mpiexec` or `srun` tells a process about the others that it started.

use std::env;

/// This process's place among those that a launcher started together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    /// Its number, from 0.
    pub rank: usize,
    /// How many there are, if the launcher says.
    pub size: Option<usize>,
    /// How many are on this machine, itself included.
    pub on_this_machine: usize,
    /// Whether the launcher is Slurm's `srun`, which starts separate tasks as readily as ranks.
    pub by_slurm: bool,
    /// Whether the launcher offers MPI a way to find the others.
    pub offers_mpi: bool,
}

/// The variables in which each MPI's own launcher gives the rank, the size, and the local size.
const MPI_LAUNCHERS: [[&str; 3]; 4] = [
    ["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"],
    ["MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE"],
    ["PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"],
    ["PALS_RANKID", "PMI_SIZE", "PALS_LOCAL_SIZE"],
];

impl Launch {
    /// Reads the environment. It gives `None` for a process that no known launcher started.
    pub fn detect() -> Option<Self> {
        // An MPI's launcher comes first, since it may itself have been started by srun.
        let slurm_tasks = number("SLURM_STEP_NUM_TASKS");
        for [rank, size, local] in MPI_LAUNCHERS {
            // srun sets PMI_RANK and PMI_SIZE too.
            let may_be_srun = size == "PMI_SIZE" && slurm_tasks.is_some();
            if number(local).is_some() || (number(size).is_some() && !may_be_srun) {
                return Some(Self {
                    rank: number(rank).unwrap_or(0),
                    size: number(size),
                    on_this_machine: number(local).unwrap_or(1).max(1),
                    by_slurm: false,
                    offers_mpi: true,
                });
            }
        }
        let mpi_rank = number("PMIX_RANK").or(number("PMI_RANK"));
        (slurm_tasks.is_some() || mpi_rank.is_some()).then(|| Self {
            rank: mpi_rank.or(number("SLURM_PROCID")).unwrap_or(0),
            size: slurm_tasks,
            on_this_machine: slurm_tasks_here().unwrap_or(1).max(1),
            by_slurm: slurm_tasks.is_some(),
            offers_mpi: mpi_rank.is_some(),
        })
    }
}

/// The whole number in an environment variable.
pub(crate) fn number(variable: &str) -> Option<usize> {
    env::var(variable).ok()?.trim().parse().ok()
}

/// This node's entry in a list such as `2(x3),1`, which stands for 2, 2, 2, 1.
fn slurm_tasks_here() -> Option<usize> {
    let mut node = number("SLURM_NODEID").unwrap_or(0);
    for entry in env::var("SLURM_STEP_TASKS_PER_NODE").ok()?.split(',') {
        let (tasks, nodes) = entry.trim_end_matches(')').split_once("(x").unwrap_or((entry, "1"));
        match node.checked_sub(nodes.parse().ok()?) {
            Some(later) => node = later,
            None => return tasks.parse().ok(),
        }
    }
    None
}
