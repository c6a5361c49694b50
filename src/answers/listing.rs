//! How many rows a listing may have.

use num_bigint::BigUint;

use crate::error::{Result, too_large};
use crate::graph::exchanges_of_alike;
use crate::puzzle::{Layout, Position};
use crate::setting::Setting;

/// The most starts, or edges, that are listed. They take some 50 GB.
pub const MAX_ROWS: u64 = 2_000_000_000;

/// Takes each start of a listing, with the moves that it needs if it can be solved.
pub type Visit<'a> = &'a mut (dyn FnMut(&Position, Option<usize>) -> Result<()> + Send);

/// Refuses a listing of too many `starts`, and gives its rows: those written alike have one.
pub fn check_rows(layout: &Layout, starts: &BigUint) -> Result<BigUint> {
    let rows = starts / exchanges_of_alike(layout);
    if rows > MAX_ROWS.into() {
        too_large!(
            "the listing has {rows} rows, and the limit is {MAX_ROWS}; {}, {} or {} picks fewer",
            Setting::From,
            Setting::At,
            Setting::Within
        );
    }
    Ok(rows)
}
