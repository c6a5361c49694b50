//! A line that says how far `solve` has come.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// indicatif draws it on a terminal only.
pub fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} ({elapsed})").expect("a valid template");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

/// A job that ends at once shows nothing.
pub fn show(bar: &ProgressBar, message: impl FnOnce() -> String) {
    if !bar.is_hidden() && bar.elapsed() > Duration::from_millis(300) {
        bar.set_message(message());
    }
}
