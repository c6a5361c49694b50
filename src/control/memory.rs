//! Sizes in bytes: how they are typed, and what the process needs beside its job.

use bytesize::ByteSize;

use crate::error::{Result, bad_input, too_large};

/// The program itself, its buffers and its first threads.
const BASE: u64 = 16 << 20;
/// The part of [`BASE`] that is for threads.
const BASE_FOR_THREADS: u64 = 4 << 20;
/// The pages that a thread touches in its stack and its allocator's arena.
const BYTES_A_THREAD: u64 = 128 << 10;
/// One part in this many of a limit is for more threads, and for the allocator's gaps.
const SLACK: u64 = 64;

/// What a process that is held to `limit` has for its job. It does not depend on the threads, since
/// the way in which a job is done may depend on it.
pub fn left_for_job(limit: u64) -> u64 {
    (limit - limit / SLACK).saturating_sub(BASE)
}

/// A limit on the process that leaves `bytes` for its job.
pub fn limit_for_job(bytes: u128) -> u128 {
    let bytes = bytes.saturating_add(BASE.into());
    bytes.saturating_add(bytes.div_ceil(u128::from(SLACK) - 1))
}

/// The most threads that `limit` has room for.
pub fn threads_within(limit: u64) -> usize {
    usize::try_from((BASE_FOR_THREADS + limit / SLACK) / BYTES_A_THREAD).unwrap_or(usize::MAX)
}

/// A size that is rounded up, so that it is enough when it is typed back.
pub fn rounded_up(bytes: u128) -> String {
    let Ok(bytes) = u64::try_from(bytes) else { return format!("over {}", ByteSize(u64::MAX)) };
    let unit = 1_u128 << (bytes.max(1).ilog2() / 10 * 10);
    let tenths = (10 * u128::from(bytes)).div_ceil(unit);
    ByteSize(u64::try_from(tenths * unit / 10).unwrap_or(u64::MAX)).to_string()
}

/// For a `job` that is no search, and has no limit of its own: refuses it if the machine, its
/// control groups, Slurm or `ulimit` do not leave the `bytes` that it needs.
pub fn check_free_memory(bytes: u128, job: &str) -> Result<()> {
    // Asking would take longer than a small job does.
    if bytes > (BASE / 8).into() {
        let free = left_for_job(super::machine::memory_at_hand());
        if bytes > free.into() {
            let need = rounded_up(bytes);
            too_large!("{job} needs {need} of memory, and only {} is free", ByteSize(free));
        }
    }
    Ok(())
}

/// Reads a size such as `8G`, `512MiB` or `1.5 GB`. A lone letter is binary, as it is for Slurm.
///
/// A bare number is bytes. One too small to run the program in is refused, since Slurm would read
/// it as megabytes.
pub fn parse_memory(text: &str) -> Result<u64> {
    let text = text.trim();
    let binary = text.ends_with(['k', 'm', 'g', 't', 'K', 'M', 'G', 'T']);
    let Ok(ByteSize(bytes)) = format!("{text}{}", if binary { "iB" } else { "" }).parse() else {
        bad_input!("{text:?} is not a size such as 8G or 512M");
    };
    if bytes < BASE && !text.ends_with(char::is_alphabetic) {
        bad_input!(
            "a bare {text} would be bytes; give the units, as in {text}M for megabytes or {text}G for gigabytes"
        );
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stated_need_is_enough_and_little_more() {
        let mut random = fastrand::Rng::with_seed(1979);
        for _ in 0..10_000 {
            let bytes = random.u64(..) >> random.u32(14..64);
            let typed = parse_memory(&rounded_up(limit_for_job(bytes.into()))).unwrap();
            assert!((bytes..=bytes + (bytes + BASE) / 9).contains(&left_for_job(typed)), "{bytes}");
        }
    }
}
