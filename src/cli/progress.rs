//! The progress of a job: a bar on a terminal, and now and then a line in a log.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use inglenook::Control;
use inglenook::control::Progress;

use super::output::note;

/// A job that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const MINUTE: Duration = Duration::from_secs(60);
const STEPS: u64 = 1000;

/// Clones share one bar, which is cleared when the last is dropped.
#[derive(Clone)]
pub struct Bar {
    bar: ProgressBar,
    /// A log's lines come ever more seldom, from the first of these gaps up to the second.
    gaps: [Duration; 2],
    /// When the next is due, counted from the start.
    due: Arc<Mutex<Duration>>,
}

impl Bar {
    /// For a job that knows what part of it is done. A log gets a line each minute.
    pub fn new() -> Self {
        Self::with_template("[{bar:20}] {elapsed} {wide_msg}")
    }

    /// For a job that does not.
    pub fn without_end() -> Self {
        Self::with_template("{elapsed} {wide_msg}")
    }

    fn with_template(template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("a valid template");
        let bar = ProgressBar::new(STEPS)
            .with_style(style.progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        Self { bar, gaps: [MINUTE; 2], due: Arc::new(MINUTE.into()) }
    }

    pub fn with_gaps(self, gaps: [Duration; 2]) -> Self {
        Self { gaps, due: Arc::new(gaps[0].into()), ..self }
    }

    pub fn show(&self, fraction: f64, message: impl FnOnce() -> String) {
        let elapsed = self.bar.elapsed();
        if elapsed < PATIENCE || super::ranks::is_silent() {
            return;
        }
        let mut due = self.due.lock().expect("no thread panics");
        if !self.bar.is_hidden() {
            self.bar.set_message(message());
            self.bar.set_position((fraction * STEPS as f64) as u64);
        } else if elapsed >= *due {
            *due = elapsed + elapsed.clamp(self.gaps[0], self.gaps[1]);
            note(format_args!("{} s: {}", elapsed.as_secs(), message()));
        }
    }

    /// Takes the bar off the terminal while `print` writes to it.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

/// Runs `job` with a bar that follows its searches, and clears the bar afterwards.
pub fn with_bar<T>(control: Control, job: impl FnOnce(&Control) -> T) -> T {
    let bar = Bar::new();
    job(&control.with_watcher(move |progress| bar.show(progress.fraction, || describe(progress))))
}

pub fn describe(Progress { search, level, diameter, .. }: Progress) -> String {
    let Some(stage) = diameter else { return format!("search {search}, level {level}") };
    format!(
        "search {search}, level {level}; {} classes open, diameter at least {}",
        stage.open, stage.at_least
    )
}
