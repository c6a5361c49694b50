//! Giving a job's threads many tasks, or a long text to make.

mod schedule;
mod writer;

pub use schedule::{SMALL, Scheduler};
pub use writer::OrderedWriter;
