//! Results in the forms that people read and publish.

mod export;
mod plot;

pub use export::{GraphFormat, export};
pub use plot::{Curve, MAX_LINES, Picture, Plot, Point, Series};
