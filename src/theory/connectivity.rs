//! Theorem 1 and Lemma 2: which layouts can always be solved.

use crate::puzzle::{Layout, Puzzle};

/// The spaces of a track that must be kept clear for working: one in the headshunt.
pub(super) fn kept_clear(puzzle: Puzzle, track: usize) -> usize {
    usize::from(puzzle == Puzzle::Inglenook && track == 0)
}

/// The tracks as piles, as in the proof of Theorem 1: the headshunt is a pile of h − 1, perhaps 0.
pub(super) fn piles(layout: &Layout) -> Vec<usize> {
    let pile = |(track, capacity)| capacity - kept_clear(layout.puzzle(), track);
    layout.capacities().iter().enumerate().map(pile).collect()
}

/// Whether there are the three piles that it takes to change the order of two cards.
pub(super) fn can_reorder(piles: &[usize]) -> bool {
    piles.iter().filter(|&&pile| pile > 0).count() > 2
}

/// The most wagons for which every puzzle on the tracks of `layout` can be solved. The layout's own
/// number of wagons plays no part.
///
/// ```
/// let tracks = inglenook::puzzle::Layout::inglenook(1, 4, &[4, 5, 6])?;
/// assert_eq!(inglenook::theory::max_wagons(&tracks), 12);
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn max_wagons(layout: &Layout) -> usize {
    let piles = piles(layout);
    let longest = piles.iter().max().expect("a layout has tracks");
    if can_reorder(&piles) { piles.iter().sum::<usize>() - longest } else { 1 }
}

/// What the paper says of the graph in which alike wagons are not told apart. That is connected if
/// the graph of distinct wagons is, and otherwise may or may not be.
pub fn prediction(layout: &Layout) -> Option<bool> {
    Some(predicted_connected(layout)).filter(|&connected| connected || !layout.has_alike())
}

/// Whether Theorem 1 or Lemma 2 says that the graph of distinct wagons is connected.
///
/// ```
/// assert!(inglenook::theory::predicted_connected(&inglenook::puzzle::Layout::classic()));
/// ```
pub fn predicted_connected(layout: &Layout) -> bool {
    layout.wagons() <= max_wagons(layout)
}
