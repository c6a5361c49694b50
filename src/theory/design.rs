//! The shortest tracks that work for a given number of wagons, by Theorem 1 and Lemma 2.

use std::iter::successors;

use itertools::Itertools;

use super::connectivity::{can_reorder, piles, predicted_connected};
use crate::error::{Result, too_large};
use crate::puzzle::{Layout, MAX_TRACKS, Puzzle};
use crate::setting::Setting::{SidingCount, Wagons};

/// The most capacities that a list of designs may hold in all.
pub const MAX_DESIGN_ENTRIES: usize = 1_000_000;

/// Every ascending list of `count` sidings on which all puzzles can be solved, but not once any one
/// siding is shortened. The lists are in lexicographic order. There are none if no lengths work.
///
/// ```
/// let designs = inglenook::theory::minimal_sidings(10, 3, 3)?;
/// assert_eq!(designs, [[1, 7, 7], [2, 6, 6], [3, 5, 5], [4, 4, 4]]);
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn minimal_sidings(wagons: usize, headshunt: usize, count: usize) -> Result<Vec<Vec<usize>>> {
    minimal(wagons, count, |sidings| Layout::inglenook(wagons, headshunt, sidings))
}

/// What [`minimal_sidings`] gives, for Cards in Piles with `count` piles.
///
/// ```
/// assert_eq!(inglenook::theory::minimal_piles(4, 3)?, [[1, 3, 3], [2, 2, 2]]);
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn minimal_piles(cards: usize, count: usize) -> Result<Vec<Vec<usize>>> {
    minimal(cards, count, |piles| Layout::cards(cards, piles))
}

/// The piles other than the longest must hold w. Unless every siding is 1, a design is minimal just
/// if they hold exactly w and no siding is the one longest pile. So either the headshunt is longest
/// and the sidings are a partition of w, or the two longest sidings are equal.
fn minimal(
    w: usize,
    count: usize,
    layout: impl Fn(&[usize]) -> Result<Layout>,
) -> Result<Vec<Vec<usize>>> {
    if count > MAX_TRACKS {
        too_large!("{SidingCount}: there are more tracks than the limit of {MAX_TRACKS}");
    }
    let roomy = layout(&vec![w; count])?;
    let ones = vec![1; count];
    if layout(&ones).is_ok_and(|layout| predicted_connected(&layout)) {
        return Ok(vec![ones]);
    }
    if !can_reorder(&piles(&roomy)) {
        return Ok(Vec::new());
    }
    let headshunt = if roomy.puzzle() == Puzzle::Inglenook { piles(&roomy)[0] } else { 0 };
    let headshunt_longest = partitions(w, count, headshunt);
    let two_longest = partitions(w.saturating_sub(headshunt), count - 1, w)
        .take_while(|parts| parts[0] > headshunt)
        .update(|parts| parts.insert(0, parts[0]));
    let most = MAX_DESIGN_ENTRIES / count;
    let designs = headshunt_longest.chain(two_longest).update(|parts| parts.reverse());
    let designs = designs.take(most + 1).sorted().collect_vec();
    if designs.len() > most {
        too_large!(
            "there are more than {most} minimal designs, and the limit is {MAX_DESIGN_ENTRIES} capacities in all; lower {SidingCount} or {Wagons}"
        );
    }
    Ok(designs)
}

/// The descending lists of `count` ≥ 1 numbers from 1 to `most` that sum to `total`, greatest first.
fn partitions(total: usize, count: usize, most: usize) -> impl Iterator<Item = Vec<usize>> {
    // Completes `parts` as greedily as it can, if it can.
    let complete = move |parts: &[usize], mut rest: usize, most: usize| {
        let missing = count - parts.len();
        (missing..=missing * most).contains(&rest).then(|| {
            let greedy = (0..missing).rev().map(|later| {
                let part = most.min(rest - later);
                rest -= part;
                part
            });
            parts.iter().copied().chain(greedy).collect_vec()
        })
    };
    successors(complete(&[], total, most), move |parts| {
        let mut rest = 0;
        (0..count).rev().find_map(|lowered| {
            rest += parts[lowered];
            complete(&parts[..lowered], rest, parts[lowered] - 1)
        })
    })
}
