//! This process's share of the machine, which is what a job gets unless it is told otherwise.

use sysinfo::{CpuRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::groups::Groups;
use crate::cluster::{Launch, number};
use crate::system;

/// The address space that a thread can take without using it: its stack, and its allocator's arena.
const ADDRESSES_A_THREAD: u64 = 66 << 20;

/// How many copies of the program a launcher has started on this machine.
fn copies() -> usize {
    Launch::detect().map_or(1, |launch| launch.on_this_machine)
}

/// The cores that this process may run on, but no more than Slurm gave its task, or than its share
/// of those that all the copies have here.
pub fn cores() -> usize {
    let given = |variable| number(variable).filter(|&cpus| cpus > 0);
    let own = std::thread::available_parallelism().map_or(1, usize::from);
    let copies = copies();
    let mut allocated = vec![given("SLURM_CPUS_ON_NODE")];
    // A copy's own cores may be its share, if it is bound, or else those of all.
    if copies > 1 {
        allocated.extend([Groups::of_this_process().cores(), cores_of_machine()]);
    }
    let shares = allocated.into_iter().flatten().map(|cores| cores / copies);
    shares.chain(given("SLURM_CPUS_PER_TASK")).fold(own, usize::min).max(1)
}

fn cores_of_machine() -> Option<usize> {
    let mut system = System::new().ok()?;
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    Some(system.cpus().len())
}

/// This process's share of what the machine has free, or its control groups, or its Slurm job,
/// whichever is least. At least the `ranks` share it. A system that does not tell sets no limit.
pub fn free_memory(ranks: usize) -> u64 {
    let copies = copies().max(ranks) as u64;
    let free = [system::available_memory(), Groups::of_this_process().free_memory()];
    let free = free.into_iter().flatten().min().unwrap_or(u64::MAX);
    (free / copies).min(slurm_memory(copies).unwrap_or(u64::MAX))
}

/// What can be had at this moment by a thread that is running already.
pub fn memory_at_hand() -> u64 {
    free_memory(1).min(Addresses::left().map_or(u64::MAX, |Addresses(left)| left))
}

/// The share of one of the `copies`. Slurm counts in MiB, and 0 means the whole node.
fn slurm_memory(copies: u64) -> Option<u64> {
    let given = |variable| number(variable).filter(|&value| value > 0).map(|value| value as u64);
    let of_node = given("SLURM_MEM_PER_NODE").map(|mebibytes| mebibytes / copies);
    let of_cpus = given("SLURM_MEM_PER_CPU").map(|mebibytes| {
        let on_node =
            given("SLURM_CPUS_ON_NODE").map(|cpus| mebibytes.saturating_mul(cpus) / copies);
        let for_task = given("SLURM_CPUS_PER_TASK").map(|cpus| mebibytes.saturating_mul(cpus));
        on_node.into_iter().chain(for_task).min().unwrap_or(mebibytes)
    });
    Some(of_node.into_iter().chain(of_cpus).min()?.saturating_mul(1 << 20))
}

fn addresses_in_use() -> Option<u64> {
    let mut system = System::new().ok()?;
    let pid = sysinfo::get_current_pid().ok()?;
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    system.process(pid).map(Process::virtual_memory)
}

/// The bytes of address space that `ulimit -v` or `ulimit -d` leaves. Past them an allocation fails,
/// and that ends the process.
#[derive(Clone, Copy)]
pub struct Addresses(u64);

impl Addresses {
    /// What is left now, if there is such a limit.
    pub fn left() -> Option<Self> {
        let limit = system::address_limit()?;
        Some(Self(limit.saturating_sub(addresses_in_use().unwrap_or(0))))
    }

    /// The most threads that leave half of them for the job. A sweep has two for each worker.
    pub fn threads(self) -> usize {
        ((self.0 / 2 / ADDRESSES_A_THREAD).saturating_sub(1) / 2).max(1) as usize
    }

    /// The memory that a job with `threads` threads can count on. A list that grows takes addresses
    /// before it fills them, so a quarter is kept back.
    pub fn memory(self, threads: usize) -> u64 {
        let for_threads = ((2 * threads as u64 + 1) * ADDRESSES_A_THREAD).min(self.0 / 2);
        (self.0 - for_threads) / 4 * 3
    }
}
