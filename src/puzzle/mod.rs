//! The rules of both puzzles, and their notation.
//!
//! Every track is a stack, with a closed end (the engine, a buffer stop, the table) and an open
//! end (the points, the top of a pile). A move of either puzzle pops wagons from one stack and
//! pushes them on another. Only the notation knows that sidings are written the other way round.
//!
//! ```
//! use inglenook::puzzle::{Layout, Move};
//! let classic = Layout::classic();
//! let mut position = classic.position("||478|16235")?;
//! classic.play(&mut position, Move::Shunt { siding: 3, hold: 2 })?;
//! assert_eq!(classic.show(&position), "1 6 | | 4 7 8 | 2 3 5");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each imports only from those before it.
mod names;

mod layout;

mod position;

mod moves;
mod pattern;

mod sets;
mod tokens;
mod writing;

mod reading;

mod naming;

mod description;

pub use description::Description;
pub use layout::{Layout, MAX_CAPACITY, MAX_TRACKS, MAX_WAGONS, Puzzle};
pub use moves::{IllegalMove, Move};
pub use names::Wagon;
pub use pattern::{Pattern, Word};
pub use position::Position;
pub use sets::Set;
pub(crate) use tokens::names_tracks;
pub use tokens::parse_capacities;
