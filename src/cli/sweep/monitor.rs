//! What a sweep shows while it runs.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use inglenook::Result;
use inglenook::sweep::{Finished, Headway, Watcher};
use num_bigint::BigUint;

use crate::cli::output::note;
use crate::cli::progress::describe;
use crate::cli::tables::counted;

const STEPS: u64 = 1000;
/// A sweep that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
/// Off a terminal, lines come ever more seldom, from the first of these gaps up to the second.
const GAPS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(300)];

/// Shows a sweep's progress: a bar on a terminal, and elsewhere a line now and then.
pub struct Monitor {
    bar: ProgressBar,
    start: Instant,
    /// When progress is next shown, counted from the start.
    due: Duration,
    done_at_start: Option<usize>,
    /// The size of the smallest layout that met a limit, and what it met.
    smallest_refusal: Option<((bool, Option<BigUint>), String)>,
}

impl Monitor {
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("[{bar:20}] {wide_msg}").expect("a valid template");
        let bar = ProgressBar::new(STEPS)
            .with_style(style.progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        let due = if stderr().is_terminal() { PATIENCE } else { GAPS[0] };
        Self { bar, start: Instant::now(), due, done_at_start: None, smallest_refusal: None }
    }

    /// Clears the bar, and says what the rows themselves do not.
    pub fn finish(self) {
        self.bar.finish_and_clear();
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

    fn headway(&mut self, headway: &Headway) {
        self.done_at_start.get_or_insert(headway.done);
        let elapsed = self.start.elapsed();
        if elapsed < self.due {
            return;
        }
        let mut line = format!("{}/{} layouts", headway.done, headway.layouts);
        if let Some(left) = headway.left {
            line += &format!(", about {} left", HumanDuration(left));
        }
        if let Some((layout, search)) = &headway.current {
            line += &format!("; {layout}");
            line.extend(search.map(|at| format!(", {}", describe(at))));
        }
        if self.bar.is_hidden() {
            note(line);
            self.due = elapsed + elapsed.clamp(GAPS[0], GAPS[1]);
        } else {
            self.bar.set_position((headway.fraction * STEPS as f64) as u64);
            self.bar.set_message(line);
            self.due = elapsed + Duration::from_millis(100);
        }
    }
}
