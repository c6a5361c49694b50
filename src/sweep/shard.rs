//! Splitting a sweep into parts that need no contact with each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;

use itertools::Itertools;

use super::job::Job;
use crate::error::{Error, Result, bad_input};

/// The most parts into which a sweep may be split.
pub const MAX_SHARDS: usize = 1_000_000;

/// One of several disjoint parts of a sweep, written `2/8`. The default is the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    part: usize,
    parts: usize,
}

impl Default for Shard {
    fn default() -> Self {
        Self { part: 1, parts: 1 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split('/').map(|number| number.trim().parse()).collect_tuple() {
            Some((Ok(part @ 1..), Ok(parts @ ..=MAX_SHARDS))) if part <= parts => {
                Ok(Self { part, parts })
            }
            _ => {
                bad_input!("{text:?} is not a shard such as 2/8: K/N with 1 ≤ K ≤ N ≤ {MAX_SHARDS}")
            }
        }
    }
}

impl Shard {
    /// Keeps this part of `jobs`, which have the cheapest first. They are dealt out from the
    /// dearest down, each to the part that has least so far.
    pub(super) fn keep(self, jobs: &mut Vec<Job>) {
        // Parts beyond the number of jobs get none.
        let parts = 1..=self.parts.min(jobs.len());
        let mut loads: BinaryHeap<_> = parts.map(|part| Reverse((0, part))).collect();
        jobs.reverse();
        jobs.retain(|job| {
            let Reverse((load, part)) = &mut *loads.peek_mut().expect("there is a shard");
            *load += job.cost();
            *part == self.part
        });
        jobs.reverse();
    }
}
