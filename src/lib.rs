//! Exact connectivity, distances and diameters of inglenook shunting puzzles and Cards in Piles.
//!
//! The puzzles are those of Simon R. Blackburn, "Inglenook Shunting Puzzles", Electronic Journal
//! of Combinatorics 26(2), 2019, #P2.8. The library never prints. Each module imports only from
//! those that are declared before it.

mod referee;

mod setting;

mod error;

mod system;

pub mod disk;

mod formula;

pub mod sheet;

pub mod cluster;

pub mod control;

pub mod puzzle;

pub mod graph;

mod engine;

mod alike;

mod answers;

mod by_rules;

mod exhaustive;

mod guided;

mod diameter;

pub mod search;

pub mod theory;

pub mod analysis;

pub mod plan;

pub mod sweep;

pub mod verify;

pub mod report;

pub use control::{Control, Engine};
pub use error::{Error, Result};
pub use setting::Setting;
