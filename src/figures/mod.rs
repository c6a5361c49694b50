//! Tables and plots for a paper. Each shows a pivot table of some datasets.

mod crosstab;
mod dataset;
mod label;
mod pivot;
#[cfg(feature = "plot")]
mod plot;

pub use crosstab::{BFile, Cell, Crosstab, Tabulation};
pub use dataset::Dataset;
#[cfg(feature = "plot")]
pub use plot::{Curve, Figure, MAX_LINES, Picture, Plot, Point, Series, Size};
