//! The memory of a search whose size cannot be known beforehand.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytesize::ByteSize;

use crate::control::Control;
use crate::error::{Result, too_large};
use crate::setting::Setting::Memory;

/// Keeps count of the bytes that the threads of a search hold, and is asked before each allocation.
pub struct Budget<'a> {
    control: &'a Control,
    held: AtomicU64,
    /// The bytes of all leases so far, returned or not. They measure the work done.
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

    /// The same, until the leases add up to `allowance` bytes.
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
        let spent = self.spent.fetch_add(lease.bytes, Relaxed) + lease.bytes;
        // An eighth is left for the gaps between the allocator's blocks.
        let fits = self.control.check_memory((held + held / 8).into(), "the search").is_ok();
        if !fits || spent > self.allowance {
            let limit = ByteSize(self.control.memory());
            too_large!("the search outgrows the limit of {limit} of memory; {Memory} sets it");
        }
        Ok(lease)
    }
}

impl Lease<'_> {
    /// Returns all but so many bytes.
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
        self.budget.control.check()?;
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
