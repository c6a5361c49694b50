//! Checks the exact rows of a table by a second route.
//!
//! A row's counts are worked out again from the list of shapes. The distance between its witnesses
//! comes from a search by the rules alone. That nothing is farther comes from searches with another
//! labelling and fewer shortcuts. With the reference engine it comes from the referee. The paper
//! is consulted only for the two cells that quote it.
//!
//! ```
//! use inglenook::sweep::Experiment;
//! use inglenook::verify::{Verdict, verify_row};
//! let table = Experiment::parse("wagons = 5 \n piles = '4, 4, 1'")?.run(&Default::default())?;
//! for row in table.rows() {
//!     assert_eq!(verify_row(row, &Default::default())?.verdict, Verdict::Confirmed);
//! }
//! # Ok::<(), inglenook::Error>(())
//! ```

mod by_shape;
mod check;
mod counts;
mod diameter;
mod dry_run;
mod routes;
mod row;
mod schedule;
mod verdicts;
mod worst_case;

pub use check::{Finding, Verdict};
pub use dry_run::write_forecasts;
pub use row::verify_row;
pub use schedule::{verify, verify_saving};
pub use verdicts::Verdicts;
