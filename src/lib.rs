//! Exact connectivity, distances and diameters of inglenook shunting puzzles and Cards in Piles.
//!
//! The puzzles are those of Simon R. Blackburn, "Inglenook Shunting Puzzles", Electronic Journal
//! of Combinatorics 26(2), 2019, #P2.8. The library never prints. `CONTRIBUTING.md` has the map of the code.

pub mod analysis;
pub mod cluster;
pub mod control;
pub mod disk;
pub mod graph;
pub mod plan;
pub mod puzzle;
pub mod report;
pub mod search;
pub mod sheet;
pub mod sweep;
pub mod theory;
pub mod verify;

mod alike;
mod answers;
mod by_rules;
mod diameter;
mod drawing;
mod engine;
mod error;
mod exhaustive;
mod export;
mod figures;
mod formula;
mod grid;
mod guided;
mod paper;
mod parallel;
mod referee;
mod setting;
mod system;
mod table;
#[cfg(feature = "plot")]
mod typeset;

pub use control::{Control, Engine};
pub use error::{Error, Result};
pub use setting::Setting;
