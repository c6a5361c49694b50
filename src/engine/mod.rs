//! The fast engine: a bit-parallel breadth-first search that knows nothing of railways.
//!
//! It is given a [`SwapGraph`], and searches the graph whose vertices are a shape and an order of
//! the labels. It keeps the [`BitBall`] of everything within d moves of the sources, and each level
//! replaces the ball by its neighbourhood. `docs/maths/how-it-works.md` is the guide. In reading
//! order:
//!
//! | Files | What they say |
//! | --- | --- |
//! | `graph`, `index`, `tile` | What is searched, which bit stands for which vertex, and how a set is stored |
//! | `routes`, `kernel` | What a swap does to the bits |
//! | `tiling`, `batch` | Which tiles are neighbours |
//! | `sources`, `steps`, `work`, `level`, `writing`, `ball` | One level of the search |
//! | `blocks` | The same, with five labels or fewer |
//! | `zeroed`, `pool`, `room`, `workers`, `cache` | Memory and threads |
//! | `paging`, `waiters`, `scratch`, `reader` | What does not fit in memory |
//! | `switches` | Turning optimisations off |
//! | `region`, `census`, `piece`, `listing`, `fringe`, `planes` | Getting sets in, and answers out |
//! | `halo` | Ranks. One process has no halo |
//!
//! A call that is marked **collective** must be made by all the ranks of a cluster, in the same
//! order. For one process the mark means nothing.

#![expect(unsafe_code)]

mod ball;
mod batch;
mod blocks;
mod cache;
mod census;
mod fringe;
mod graph;
mod halo;
mod index;
mod kernel;
mod level;
mod listing;
mod paging;
mod piece;
mod planes;
mod pool;
mod reader;
mod region;
mod room;
mod routes;
mod scratch;
mod sources;
mod state;
mod steps;
mod switches;
mod tile;
mod tiling;
mod waiters;
mod work;
mod workers;
mod writing;
mod zeroed;

pub use ball::{BitBall, Newest};
pub use fringe::Fringe;
pub use graph::{Arrow, Size, SwapGraph};
pub use index::{Address, LOW, MAX_LABELS, Order};
pub use piece::Piece;
pub use planes::{PERIOD, Planes, Reading};
pub use region::{FREE, Pins, Region};
pub use room::Room;
#[cfg(test)]
pub use switches::Fault;
pub use switches::{Switches, natively};
pub use tiling::Tiling;
