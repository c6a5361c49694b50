//! Sweeps: many layouts, analysed into one table that survives whatever befalls the run.
//!
//! An [`Experiment`] holds [`Grid`]s. Their layouts make a [`Sweep`], which computes the [`Row`]s
//! that a [`Table`] lacks. A [`TableFile`] keeps a table on disk while it grows.
//!
//! ```
//! use inglenook::sweep::Experiment;
//! let lemma_5 = Experiment::parse("wagons = '2..5' \n piles = 'w-1, w-1, 1'")?;
//! let table = lemma_5.run(&Default::default())?;
//! let diameters: Vec<_> = table.rows().flat_map(|row| row.diameter()).collect();
//! assert_eq!(diameters, [3, 8, 13, 20]);
//! assert!(table.contradictions().is_empty());
//! table.write(std::io::sink())?;
//! # Ok::<(), inglenook::Error>(())
//! ```

mod experiment;
mod file;
mod job;
mod list;
mod pace;
mod run;
mod shard;
mod timings;

pub use crate::formula::Ranges;
pub use crate::grid::{Filter, Grid, MAX_COMBINATIONS};
pub use crate::table::{
    Answer, Graph, Kind, LAYOUT_FIELDS, Row, Store, Table, TableFile, WorstCase,
};
pub use experiment::Experiment;
pub use job::Finished;
pub use list::Sweep;
pub use run::{SweepProgress, Watcher};
pub use shard::{MAX_SHARDS, Shard};
pub use timings::Timed;
