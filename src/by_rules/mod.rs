//! Searches that play the moves by the rules, on positions that are packed into keys.
//!
//! They cost what the positions that they meet cost, whatever the size of the graph. They share
//! nothing with the bit-parallel engine, and so can check it where the reference is too slow.

mod automaton;
mod ball;
mod between;
mod budget;
mod keys;
mod kinds;
mod packing;
mod set;
#[cfg(test)]
mod tests;
mod within;

pub use between::distance_by_rules;
pub(crate) use keys::Key;
pub(crate) use kinds::Kinds;
pub(crate) use packing::{Packing, with_packing};
pub(crate) use set::KeySet;
pub use set::count_positions;
pub use within::{distances_up_to, each_start_within};
