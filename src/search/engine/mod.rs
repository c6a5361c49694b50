//! The fast engine: a bit-parallel breadth-first search that knows nothing of railways.
//!
//! It is given a [`SwapGraph`], and searches the graph whose vertices are a shape and an order of
//! the labels. A set of vertices is a bitset ([`index`]), on which a swap acts a chunk of 720 at a
//! time ([`routes`], [`kernel`]). The search keeps the [`Ball`] of everything within d moves of
//! the sources, and each level replaces it by its neighbourhood.

mod ball;
mod batch;
mod cache;
mod halo;
mod index;
mod kernel;
mod level;
mod listing;
mod planes;
mod region;
mod routes;
mod snapshot;
mod state;
mod store;
mod tile;
mod tiling;

pub use ball::Ball;
pub use index::{Address, LOW, MAX_LABELS, Order};
pub use planes::{PERIOD, Planes, Reading};
pub use region::{Pins, Region};
pub use snapshot::{Question, Snapshot};
pub use tiling::{Arrow, Size, SwapGraph, Tiling};
