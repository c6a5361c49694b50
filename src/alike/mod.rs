//! The graph in which alike wagons are not told apart, and the searches on it.
//!
//! A vertex is a shape and a *word*: the colour of the wagon at each place. Renaming wagons no
//! longer takes a vertex to every other of its shape, so eccentricities differ within a shape, and
//! components differ from each other. But the graph is small enough for some bytes a vertex.
//! The searches work in one process, keep everything in memory, and save no work.
//! `docs/maths/alike.md` has the proofs.
//!
//! | File | What it says |
//! | --- | --- |
//! | `words` | How words are numbered |
//! | `hubs`, `graph` | The edges, as cliques |
//! | `levels` | A plain breadth-first search |
//! | `balls` | Many searches at once, with a bit for each |
//! | `symmetry` | Which vertices lie alike in the graph |
//! | `proof` | The diameter, from few searches |
//! | `pairs` | The distances between all pairs |
//! | `diameter`, `distances` | Those searches in the puzzle's terms, with what they cost |
//! | `reference` | The textbook diameter, which they are tested against |

mod balls;
mod diameter;
mod distances;
mod graph;
mod hubs;
mod levels;
mod pairs;
mod proof;
mod reference;
mod symmetry;
mod words;

pub use diameter::{cost, diameter};
pub use distances::ByKinds;
