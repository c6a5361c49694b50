//! The memory and the work of a search whose size cannot be known beforehand.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::control::Control;
use crate::error::{Result, too_large};

/// Finding a key of a set takes about as long as making this many by moves.
const WORK_AN_ITEM: usize = 50;

/// Keeps count of the bytes that the threads of a search hold, and is asked before each allocation.
pub struct Budget<'a> {
    control: &'a Control,
    held: AtomicU64,
    /// The work done so far. Unlike the bytes held, it never depends on the timing.
    spent: AtomicU64,
    allowance: u64,
}

/// Bytes that count as held until this is dropped.
pub struct Lease<'a> {
    held: &'a AtomicU64,
    bytes: u64,
}

impl<'a> Budget<'a> {
    /// All the memory of `control`, for any amount of work.
    pub fn new(control: &'a Control) -> Self {
        Self::with_allowance(control, u64::MAX)
    }

    /// The same, for an `allowance` of work: each unit makes one key, and sorts it among the others.
    pub fn with_allowance(control: &'a Control, allowance: u64) -> Self {
        Self { control, held: 0.into(), spent: 0.into(), allowance }
    }

    pub fn control(&self) -> &'a Control {
        self.control
    }

    /// Fails if the bytes cannot be had, or the job is stopped or out of time.
    pub fn lease(&self, bytes: usize) -> Result<Lease<'_>> {
        self.control.check()?;
        let lease = Lease { held: &self.held, bytes: bytes as u64 };
        let held = self.held.fetch_add(lease.bytes, Relaxed) + lease.bytes;
        // An eighth is left for the gaps between the allocator's blocks.
        if held + held / 8 > self.control.memory() {
            too_large!("the search outgrows its memory: {}", self.control.describe_memory_limit());
        }
        Ok(lease)
    }

    /// Fails if that much more `work` is past the allowance, or the job is stopped or out of time.
    pub fn spend(&self, work: usize) -> Result<()> {
        if self.spent.fetch_add(work as u64, Relaxed) + work as u64 > self.allowance {
            too_large!("the search by the rules has used up its allowance");
        }
        self.control.check()
    }
}

impl Lease<'_> {
    /// Returns all but `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        let excess = self.bytes.saturating_sub(bytes as u64);
        self.held.fetch_sub(excess, Relaxed);
        self.bytes -= excess;
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

/// A list that asks the budget as it grows.
pub struct Listed<'a, T> {
    items: Vec<T>,
    item_bytes: usize,
    budget: &'a Budget<'a>,
    lease: Option<Lease<'a>>,
}

impl<'a, T> Listed<'a, T> {
    pub fn new(item_bytes: usize, budget: &'a Budget) -> Self {
        Self { items: Vec::new(), item_bytes, budget, lease: None }
    }

    pub fn push(&mut self, item: T) -> Result<()> {
        self.budget.spend(WORK_AN_ITEM)?;
        if self.items.len() == self.items.capacity() {
            let more = self.items.len() + 1;
            self.lease = Some(self.budget.lease((self.items.len() + more) * self.item_bytes)?);
            self.items.reserve_exact(more);
        }
        self.items.push(item);
        Ok(())
    }
}

impl<T> Deref for Listed<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}
