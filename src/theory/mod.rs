//! What Blackburn's paper says. No code that computes a graph imports this module.

use crate::puzzle::{Layout, Puzzle};

/// Whether Theorem 1 or Lemma 2 says that the graph is connected.
pub fn predicted_connected(layout: &Layout) -> bool {
    let spare_headshunt = layout.headshunt().map(|h| h - 1).filter(|&room| room > 0);
    let piles: Vec<usize> =
        spare_headshunt.into_iter().chain(layout.sidings().iter().copied()).collect();
    let (total, longest) = (piles.iter().sum::<usize>(), piles.iter().max().copied().unwrap_or(0));
    layout.wagons() == 1 || piles.len() > 2 && total >= layout.wagons() + longest
}

/// The bound of Theorem 7 or Lemma 4 on the diameter, for a layout predicted to be connected.
pub fn upper_bound(layout: &Layout) -> Option<usize> {
    let w = layout.wagons();
    predicted_connected(layout).then(|| match layout.puzzle() {
        Puzzle::Inglenook => 2 * w * w + 12 * w - 10,
        Puzzle::Cards => w * w + 6 * w - 6,
    })
}
