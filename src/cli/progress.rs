//! The progress bar of a search. indicatif draws it on a terminal only.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use inglenook::Control;

/// A job that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const STEPS: u64 = 1000;

/// Runs `job` with a bar that follows its searches, and clears the bar afterwards.
pub fn with_bar<T>(control: Control, job: impl FnOnce(&Control) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent:>3}% {elapsed}")
        .expect("a valid template");
    let bar = ProgressBar::new(STEPS)
        .with_style(style.progress_chars("=> "))
        .with_finish(ProgressFinish::AndClear);
    job(&control.with_watcher(move |progress| {
        if bar.elapsed() > PATIENCE && !super::ranks::is_silent() {
            bar.set_message(format!("search {}, level {}", progress.search, progress.level));
            bar.set_position((progress.fraction * STEPS as f64) as u64);
        }
    }))
}
