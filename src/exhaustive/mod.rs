//! A puzzle on the engine: one exhaustive search from a set of goals.
//!
//! | Files | What they say |
//! | --- | --- |
//! | `labels`, `mobility`, `method` | Which wagons are told apart, and by which labels |
//! | `subsets`, `space` | The graph of shapes that the engine is given |
//! | `pins`, `from_goals` | Patterns in, and counts out |
//! | `probes` | How each level is tested by the rules |
//! | `estimate` | What a search will take |
//! | `table` | Keeping every distance |

pub mod estimate;
pub mod from_goals;
pub mod labels;
pub mod method;
pub mod mobility;
mod pins;
pub mod probes;
pub mod space;
mod subsets;
mod table;

pub use table::DistanceTable;
