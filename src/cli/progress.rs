//! The progress of a search: a bar on a terminal, and now and then a line in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use inglenook::Control;
use inglenook::control::Progress;

use super::output;

/// A job that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
/// How often a log gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(60);
const STEPS: u64 = 1000;

/// Runs `job` with a bar that follows its searches, and clears the bar afterwards.
pub fn with_bar<T>(control: Control, job: impl FnOnce(&Control) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent:>3}% {elapsed}")
        .expect("a valid template");
    let bar = ProgressBar::new(STEPS)
        .with_style(style.progress_chars("=> "))
        .with_finish(ProgressFinish::AndClear);
    let last_line = Mutex::new(Instant::now());
    job(&control.with_watcher(move |progress| {
        if bar.elapsed() < PATIENCE || super::ranks::is_silent() {
            return;
        }
        if bar.is_hidden() {
            let mut last_line = last_line.lock().expect("no thread panics");
            if last_line.elapsed() >= LOG_INTERVAL {
                *last_line = Instant::now();
                output::note(format_args!("{} s: {}", bar.elapsed().as_secs(), describe(progress)));
            }
        } else {
            bar.set_message(describe(progress));
            bar.set_position((progress.fraction * STEPS as f64) as u64);
        }
    }))
}

pub fn describe(Progress { search, level, diameter, .. }: Progress) -> String {
    let Some(stage) = diameter else { return format!("search {search}, level {level}") };
    format!(
        "search {search}, level {level}; {} classes open, diameter at least {}",
        stage.open, stage.at_least
    )
}
