//! The keys of a grid, which flags, experiment files and Python all set from text.

use std::fmt::Display;
use std::str::FromStr;

use super::Filter;
use crate::error::{Error, Result, bad_input};
use crate::formula::Ranges;

/// Declares [`Grid`] from a list of its keys, each with its field and the function that reads it.
macro_rules! keys {
    ($($(#[$doc:meta])* $key:literal => $field:ident: $type:ty = $read:expr,)*) => {
        /// Every combination of some ranges. What is left out keeps its classic value.
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct Grid {
            $($(#[$doc])* pub $field: Option<$type>,)*
        }

        impl Grid {
            /// Its keys, as an experiment file has them.
            pub const KEYS: &[&str] = &[$($key,)*];

            /// Sets one of the [`KEYS`](Self::KEYS), from the text that would follow its flag.
            pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
                match key {
                    $($key => self.$field = Some($read(text)?),)*
                    _ => bad_input!("a grid has no key {key}"),
                }
                Ok(())
            }

            pub(super) fn filled_from(self, other: Self) -> Self {
                Self { $($field: self.$field.or(other.$field),)* }
            }
        }
    };
}

keys! {
    /// How many wagons or cards.
    "wagons" => wagons: Ranges = str::parse,
    /// The headshunts.
    "headshunt" => headshunt: Ranges = str::parse,
    /// Takes every choice of s sidings, or of s + 1 piles, from one range.
    "s" => s: Ranges = str::parse,
    /// The sidings: one range with `s`, or else an entry for each.
    "sidings" => sidings: Ranges = str::parse,
    /// Plays Cards in Piles, with piles that are given as the sidings are.
    "piles" => piles: Ranges = str::parse,
    /// Among how many [colours](crate::puzzle::Layout::with_colours) the wagons are shared. With w
    /// or more, as without any, all wagons differ and have no names.
    "colours" => colours: Ranges = str::parse,
    /// Keeps only the layouts that are of all these kinds.
    "only" => only: Vec<Filter> = filters,
    /// Keeps only this many layouts, drawn evenly. A larger sample contains a smaller one.
    "sample" => sample: usize = parse,
    /// Draws another sample.
    "seed" => seed: u64 = parse,
    /// Asks for the counts and the connectivity alone, which need no search.
    "no-diameter" => no_diameter: bool = parse,
    /// Asks for the radius and the mean distance as well.
    "by-shape" => by_shape: bool = parse,
    /// Asks for the worst case from these starts, in place of the diameter. It is `anywhere` if
    /// only `to` is given.
    "from" => from: String = parse,
    /// Asks for the worst case to these goals. It is `sorted` if only `from` is given.
    "to" => to: String = parse,
}

/// Reads a value whose faults are not this library's errors.
pub fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.parse().map_err(|cause: T::Err| Error::BadInput(cause.to_string()))
}

fn filters(text: &str) -> Result<Vec<Filter>> {
    text.split(',').map(str::parse).collect()
}
