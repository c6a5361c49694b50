//! The structure of a puzzle's graph: its shapes, the swaps between them, and its counts.
//!
//! A position is a *shape* (the length of each track) and an *order* (the wagons, read along the
//! tracks laid end to end). Each move takes one shape to another and exchanges two adjacent runs
//! of the order, in a way that depends on the shape alone. So a small graph of shapes, whose edges
//! carry swaps, describes the whole graph, which is w! times larger.

mod arrangements;
mod colouring;
mod counts;
mod exchanges;
mod explicit;
mod loops;
mod shapes;
mod swap;

pub(crate) use arrangements::{arrangements, exchanges_of_alike, next_arrangement, orders};
pub use counts::{Counts, factorial};
pub use explicit::{MAX_EXPLICIT_POSITIONS, explicit_graph};
pub use loops::{LoopGroup, MAX_LOOP_WORK};
pub use shapes::{MAX_SHAPES, Shapes};
pub use swap::Swap;
