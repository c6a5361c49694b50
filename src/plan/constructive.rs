//! The proof of Lemma 2 as an algorithm: put the right card at the bottom of a pile, freeze it,
//! and go on with one card fewer.

use itertools::Itertools;

use super::piles::{Face, Piles};
use crate::control::Control;
use crate::error::Result;

/// Makes two sets of piles agree, in at most w² + 6w − 6 moves. Lemma 2's conditions must hold.
pub fn constructive(start: &mut Piles, goal: &mut Piles, control: &Control) -> Result<()> {
    while start.cards() != goal.cards() {
        control.check()?;
        if goal.shape().iter().sum::<usize>() == 1 {
            start.reshape(&goal.shape());
            break;
        }
        let pile = next_pile(start, goal);
        if goal.cards()[pile].is_empty() {
            let donor = goal.cards().iter().position(|cards| !cards.is_empty());
            goal.transfer(donor.expect("some card is not frozen"), pile);
        }
        settle(start, goal, pile);
    }
    Ok(())
}

/// While some pile has two places, the induction must take such a pile, so that three piles stay
/// in play. Once none has, no card lies under another and any pile will do. Within that rule, the
/// best pile is one that is right already, and the worst is one that the goal leaves empty.
fn next_pile(start: &Piles, goal: &Piles) -> usize {
    let merit = |pile: usize| {
        let (capacity, wanted) = (start.capacities()[pile], goal.cards()[pile].first());
        (capacity >= 2, wanted.is_some(), wanted == start.cards()[pile].first(), capacity)
    };
    (0..start.cards().len()).max_by_key(|&pile| merit(pile)).expect("a layout has tracks")
}

/// The step of Lemma 2: brings the card that `goal` has at the bottom of `pile` there in `start`
/// too, and freezes it in both. The free space must be no less than any pile's capacity.
///
/// With c the capacity of `pile` and d that of the pile which has the card, it takes at most
/// c + d + 4 moves. Among piles of one it takes at most two: the paper's swap, less the last move.
pub fn settle(start: &mut Piles, goal: &mut Piles, pile: usize) {
    let card = goal.cards()[pile][0];
    if start.cards()[pile].first() != Some(&card) {
        let height = fetch(start, card, pile);
        if height > 0 {
            sink(start, pile, height);
        }
    }
    start.freeze(pile);
    goal.freeze(pile);
}

/// The paper's first stage: gets `card` into `pile`. Gives its height there.
fn fetch(piles: &mut Piles, card: Face, pile: usize) -> usize {
    let highest = |cards: &[Face]| cards.iter().rposition(|&other| other == card);
    if let Some(height) = highest(&piles.cards()[pile]) {
        return height;
    }
    let copies = piles.cards().iter().enumerate().filter_map(|(source, cards)| {
        highest(cards).map(|height| (cards.len() - height, source, height))
    });
    let (_, source, height) = copies.min().expect("the start has the goal's cards");
    // Each dig buries the other of the two piles only if it must.
    let only = |spared: usize, space: usize| move |other| if other == spared { space } else { 0 };
    let one_space = piles.capacities()[pile] - 1;
    piles.dig(pile, one_space, only(source, usize::MAX));
    piles.dig(pile, one_space, only(source, 0));
    piles.dig(source, height + 1, only(pile, usize::MAX));
    piles.dig(source, height + 1, only(pile, 1));
    piles.transfer(source, pile);
    piles.cards()[pile].len() - 1
}

/// The other three stages: gets the card at `height` in `pile` to its bottom.
///
/// The other piles have space for all of this pile's cards, by the paper's inequality (5).
fn sink(piles: &mut Piles, pile: usize, height: usize) {
    let others = (0..piles.cards().len()).filter(|&t| t != pile && piles.capacities()[t] > 0);
    let by_space = others.k_largest_by_key(2, |&other| piles.space(other));
    let (v, u) = by_space.collect_tuple().expect("three piles are in play");
    if piles.space(u) == 0 {
        piles.transfer(u, v);
    }
    piles.dig(pile, height + 1, |other| usize::from(other == u || other == v));
    piles.transfer(pile, u);
    // The card must stay on top, so it hops from u to v if only u has space for the rest.
    piles.dig(pile, 0, |other| if other == u { usize::MAX } else { usize::from(other == v) });
    let perch = match piles.cards()[pile].len() {
        0 => u,
        1 => {
            piles.transfer(pile, v);
            u
        }
        _ => {
            piles.transfer(u, v);
            piles.dig(pile, 0, |_| 0);
            v
        }
    };
    piles.transfer(perch, pile);
}
