//! Plans: finding them by four methods, and checking them by the rules alone.
//!
//! ```
//! use inglenook::plan::{Method, Outcome, solve};
//! let classic = inglenook::puzzle::Layout::classic();
//! let (start, goal) = (classic.position("||478|16235")?, classic.pattern("||???|45678")?);
//! let outcome = solve(&classic, &start, &[goal], Method::Optimal, &Default::default())?;
//! let Outcome::Solved(figure_2) = outcome else { panic!("the classic puzzle has a solution") };
//! assert_eq!(figure_2.plan.moves().len(), 17);
//! # Ok::<(), inglenook::Error>(())
//! ```

mod compare;
mod constructive;
mod deal;
mod deck;
mod game;
mod inversion;
mod list;
mod list_layouts;
mod method;
mod notation;
mod outcome;
mod piles;
mod planners;
mod problems;
mod renaming;
mod replay;
mod sample;
mod shaker;
mod solve;
mod tidy;

pub use compare::{Score, compare};
pub use deal::{deal, is_random, new_seed};
pub use deck::{Card, Dealing, Deck, MAX_DECK, parse_moves};
pub use game::draw_train;
pub use list::List;
pub use method::{MAX_PLANNED_WAGONS, Method};
pub use notation::{MAX_PLAN_BYTES, Plan};
pub use outcome::{Outcome, Solution};
pub use problems::{Problems, Verdict};
pub use replay::Derailment;
pub use solve::{Alternative, Solver, solve};
