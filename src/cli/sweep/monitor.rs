//! What a sweep shows while it runs.

use std::time::Duration;

use indicatif::HumanDuration;
use inglenook::Result;
use inglenook::sweep::{Finished, SweepProgress, Watcher};
use num_bigint::BigUint;

use crate::cli::output::note;
use crate::cli::progress::{Bar, describe};
use crate::cli::tables::counted;

/// The least and the most time between two lines of a log.
const GAPS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(300)];

/// Shows a sweep's progress: a bar on a terminal, and elsewhere a line now and then.
pub struct Monitor {
    bar: Bar,
    done_at_start: Option<usize>,
    /// The size of the smallest layout that met a limit, and what it met.
    smallest_refusal: Option<((bool, Option<BigUint>), String)>,
}

impl Monitor {
    pub fn new() -> Self {
        Self { bar: Bar::new().with_gaps(GAPS), done_at_start: None, smallest_refusal: None }
    }

    /// Clears the bar, and says what the rows themselves do not.
    pub fn finish(self) {
        self.bar.clear();
        if let Some(kept @ 1..) = self.done_at_start {
            note(format_args!("Already known: {}.", counted(kept, "layout")));
        }
        if let Some((_, limit)) = &self.smallest_refusal {
            note(format_args!("The smallest layout past a limit was {limit}."));
        }
    }
}

impl Watcher for Monitor {
    fn finished(&mut self, finished: &Finished) -> Result<()> {
        let Finished { row, positions, limit, .. } = finished;
        if let Some(limit) = limit {
            // A graph that is too large even to count comes last.
            let refusal = ((positions.is_none(), positions.clone()), format!("{row}: {limit}"));
            self.smallest_refusal = self.smallest_refusal.take().into_iter().chain([refusal]).min();
        }
        Ok(())
    }

    fn progress(&mut self, progress: &SweepProgress) {
        self.done_at_start.get_or_insert(progress.done);
        self.bar.show(progress.fraction, || {
            let mut line = format!("{}/{} layouts", progress.done, progress.layouts);
            if let Some(left) = progress.left {
                line += &format!(", about {} left", HumanDuration(left));
            }
            if let Some((layout, search)) = &progress.current {
                line += &format!("; {layout}");
                line.extend(search.map(|at| format!(", {}", describe(at))));
            }
            line
        });
    }
}
