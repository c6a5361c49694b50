//! Results in the forms that people read and publish.

mod claims;
mod export;
mod figures;
mod plan;
mod plot;
mod reproduce;

pub use claims::{Claim, Histogram, Ledger, Verdict};
pub use export::{GraphFormat, export};
pub use plan::{Drawing, MAX_DRAWN_PLACES, MAX_DRAWN_WIDTH, write_cards};
pub use plot::{Curve, MAX_LINES, Picture, Plot, Point, Series};
pub use reproduce::{EXPERIMENTS, Reproduction, reproduce};
