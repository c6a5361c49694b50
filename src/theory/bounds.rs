//! Lemmas 4 and 5 and Theorem 7: how many moves are needed.

use itertools::Itertools;

use super::connectivity::predicted_connected;
use crate::puzzle::{Layout, Puzzle};

/// The moves that are enough for any solvable puzzle of `w` ≥ 1 wagons, by Theorem 7 or Lemma 4.
///
/// ```
/// assert_eq!(inglenook::theory::promised_moves(inglenook::puzzle::Puzzle::Inglenook, 8), 214);
/// ```
pub fn promised_moves(puzzle: Puzzle, w: usize) -> usize {
    match puzzle {
        Puzzle::Inglenook => 2 * w * w + 12 * w - 10,
        Puzzle::Cards => w * w + 6 * w - 6,
    }
}

/// The bound of Theorem 7 or Lemma 4 on the diameter, for a layout predicted to be connected.
pub fn upper_bound(layout: &Layout) -> Option<usize> {
    predicted_connected(layout).then(|| promised_moves(layout.puzzle(), layout.wagons()))
}

/// The least diameter that Lemma 5 allows the piles w − 1, w − 1, 1, or that Theorem 7 allows those
/// sidings with a headshunt of 1. The paper gives none for other layouts, or for alike wagons.
///
/// ```
/// let layout = inglenook::puzzle::Layout::cards(6, &[5, 5, 1])?;
/// assert_eq!(inglenook::theory::lower_bound(&layout), Some(9)); // (6² − 1)/4, rounded up
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn lower_bound(layout: &Layout) -> Option<usize> {
    let w = layout.wagons();
    let in_family = !layout.has_alike() && layout.sidings().iter().sorted().eq(&[1, w - 1, w - 1]);
    match layout.headshunt() {
        None if in_family => Some((w * w - 1).div_ceil(4)),
        Some(1) if in_family => Some((w * w - 1).div_ceil(2)),
        _ => None,
    }
}
