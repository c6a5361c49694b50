//! Results in the forms that people read and publish.

mod claims;
mod crosstab;
mod dataset;
mod export;
#[cfg(feature = "plot")]
mod figures;
#[cfg(feature = "plot")]
mod folder;
mod label;
mod plan;
#[cfg(feature = "plot")]
mod plot;
#[cfg(feature = "plot")]
mod reproduce;
mod summary;
#[cfg(feature = "plot")]
mod typeset;

pub use claims::{Claim, Histogram, Ledger, Verdict};
pub use crosstab::{BFile, Cell, Crosstab, Tabulation};
pub use dataset::{Data, Dataset, View};
pub use export::{GraphFormat, export};
#[cfg(feature = "plot")]
pub use folder::Kept;
pub use plan::{Drawing, MAX_DRAWN_PLACES, MAX_DRAWN_WIDTH, write_cards};
#[cfg(feature = "plot")]
pub use plan::{MAX_PAGES, Paper, print_cards};
#[cfg(feature = "plot")]
pub use plot::{Curve, Figure, MAX_LINES, Picture, Plot, Point, Series, Size};
#[cfg(feature = "plot")]
pub use reproduce::{EXPERIMENTS, Reproduction, reproduce};
