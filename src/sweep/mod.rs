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

mod cell;
mod experiment;
mod file;
mod grid;
mod jobs;
mod pace;
mod range;
mod read;
mod row;
mod schedule;
mod table;
mod timings;

pub use experiment::Experiment;
pub use file::TableFile;
pub use grid::{Filter, Grid, MAX_COMBINATIONS};
pub use jobs::{MAX_SHARDS, Shard, Sweep};
pub use range::Ranges;
pub use row::Row;
pub use schedule::{Finished, Headway, Store, Watcher};
pub use table::Table;
pub use timings::Timings;
