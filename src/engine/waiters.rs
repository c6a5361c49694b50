//! The threads that move pages to and from the disk while a level grows.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{Builder, Scope};

use itertools::{EitherOrBoth, Itertools};

use super::paging::Transfers;
use super::pool::Pool;
use crate::error::{Result, too_large};

/// How many pages are on their way at one time. With 8 a search took a fifth longer.
pub const QUEUE_DEPTH: usize = 32;

/// A page to evict, and then one to fetch. So a fetch never waits for another thread's frame.
type Transfer = EitherOrBoth<u32, (u32, bool)>;

/// They mostly wait, so they are none of the job's own threads. Each is started when it is needed.
pub struct Waiters<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    pool: &'env Pool,
    most: usize,
    started: Vec<Waiter>,
}

struct Waiter {
    orders: Sender<Vec<Transfer>>,
    outcomes: Receiver<Result<()>>,
}

impl<'scope, 'env> Waiters<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, pool: &'env Pool, most: usize) -> Self {
        Self { scope, pool, most, started: Vec::new() }
    }

    /// Makes the `transfers`, while this thread does `work`.
    ///
    /// # Safety
    ///
    /// The pages to be evicted are in memory, and their writers have handed them over. The work uses
    /// none of the pages that move.
    pub unsafe fn during(
        &mut self,
        transfers: Transfers,
        work: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let transfers = transfers.evict.into_iter().zip_longest(transfers.fetch).collect_vec();
        let needed = self.most.min(transfers.len());
        while self.started.len() < needed {
            self.started.push(self.start()?);
        }
        let busy = &self.started[..needed];
        for (index, waiter) in busy.iter().enumerate() {
            let share = transfers[index..].iter().step_by(needed).cloned().collect();
            waiter.orders.send(share).expect("no thread panics");
        }
        let worked = work();
        let outcomes = busy.iter().map(|waiter| waiter.outcomes.recv().expect("no thread panics"));
        // A changed block must be heard of, even if the work was stopped meanwhile.
        outcomes.fold(Ok(()), Result::and).and(worked)
    }

    fn start(&self) -> Result<Waiter> {
        let ((orders, inbox), (outbox, outcomes)) = (channel::<Vec<Transfer>>(), channel());
        let pool = self.pool;
        let transfer = move |transfer: Transfer| {
            let (evict, fetch) = transfer.left_and_right();
            // SAFETY: only `during` gives orders, and it lists each page once.
            evict.map_or(Ok(()), |page| unsafe { pool.evict(page) })?;
            fetch.map_or(Ok(()), |(page, keeps_slot)| pool.fetch(page, keeps_slot))
        };
        let serve = move || {
            inbox.iter().try_for_each(|share| outbox.send(share.into_iter().try_for_each(transfer)))
        };
        match Builder::new().spawn_scoped(self.scope, serve) {
            Ok(_) => Ok(Waiter { orders, outcomes }),
            Err(cause) => too_large!("cannot start a thread to wait for the disk ({cause})"),
        }
    }
}
