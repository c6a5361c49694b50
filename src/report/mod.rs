//! Results in the forms that people read and publish.

mod export;
mod plan;
mod plot;

pub use export::{GraphFormat, export};
pub use plan::{Drawing, MAX_DRAWN_PLACES, MAX_DRAWN_WIDTH};
pub use plot::{Curve, MAX_LINES, Picture, Plot, Point, Series};
