//! What Blackburn's paper says. No code that computes a graph imports this module.

mod advice;
mod bounds;
mod connectivity;
mod contradiction;
mod design;
mod obstacle;
mod worst_case;

pub use advice::Advice;
pub use bounds::{lower_bound, promised_moves, upper_bound};
pub use connectivity::{max_wagons, predicted_connected, prediction};
pub use contradiction::{Findings, contradiction};
pub use design::{MAX_DESIGN_ENTRIES, minimal_piles, minimal_sidings};
pub use obstacle::{Obstacle, obstacle};
pub use worst_case::{WorstCaseFindings, worst_case_contradiction};
