//! The searches of [`crate::alike`], in the puzzle's terms. They work in one process, keep
//! everything in memory, and save no work.

mod diameter;
mod distances;
mod reference;

pub use diameter::{cost, diameter, forecast};
pub use distances::ByKinds;
