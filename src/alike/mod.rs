//! The graph in which alike wagons are not told apart, and the searches on it.
//!
//! A vertex is a shape and a *word*: the colour of the wagon at each place. Renaming wagons no
//! longer takes a vertex to every other of its shape, so eccentricities differ within a shape, and
//! components differ from each other. But the graph is small enough for some bytes a vertex.
//! `docs/maths/alike.md` has the proofs.
//!
//! | File | What it says |
//! | --- | --- |
//! | `words` | How words are numbered |
//! | `hubs`, `graph` | The edges, as cliques |
//! | `levels` | A plain breadth-first search |
//! | `balls` | Many searches at once, with a bit for each |
//! | `symmetry` | Which vertices lie alike in the graph |
//! | `diameter` | The diameter, from few searches |
//! | `pairs` | The distances between all pairs |

mod balls;
mod diameter;
mod graph;
mod hubs;
mod levels;
mod pairs;
mod symmetry;
mod words;

pub use balls::LANES;
pub use diameter::Proof;
pub use graph::{Graph, Size, Vertex};
pub use levels::{Levels, UNREACHED};
pub use pairs::Pairs;
pub use symmetry::symmetries;
