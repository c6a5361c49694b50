//! Results in the forms that people read and publish: drawings of plans, tables and plots for a
//! paper, whole graphs, and the ledger of the paper's claims.

pub use crate::drawing::{Drawing, MAX_DRAWN_PLACES, MAX_DRAWN_WIDTH, write_cards};
#[cfg(feature = "plot")]
pub use crate::drawing::{MAX_PAGES, Paper, print_cards};
pub use crate::export::{GraphFormat, export};
pub use crate::figures::{BFile, Cell, Crosstab, Dataset, Tabulation};
#[cfg(feature = "plot")]
pub use crate::figures::{Curve, Figure, MAX_LINES, Picture, Plot, Point, Series, Size};
pub use crate::paper::{Claim, Histogram, Ledger, Verdict};
#[cfg(feature = "plot")]
pub use crate::paper::{EXPERIMENTS, Kept, Reproduction, reproduce};
