//! The counting bound for Cards in Piles: the cards that must move, and those that must move twice.
//!
//! Card a *blocks* card b if a's first move comes before b's last in every plan. That is so if a
//! must leave the pile where b belongs. It is also so if some card t that must move lies under a
//! now, and under b in the goal; t may be either of the two. If each card of a cycle of blocks moved
//! once, each would move before itself. So the cards that move twice meet every cycle.

use super::target::Target;
use crate::puzzle::{Layout, Position, Wagon};

/// A set of the first 64 cards that must move. Cycles through later ones go unseen.
type Cards = u64;

/// For each such card, those that block it.
type Blockers = [Cards; Cards::BITS as usize];

/// The search for the fewest cards that meet every cycle makes at most so many choices in a row.
const CHOICES: usize = 10;

/// The memory that the bound works in.
#[derive(Default)]
pub struct Scratch {
    /// For each wagon: itself, if it has a bit, and the cards on top of it.
    cards: Vec<(Cards, Cards)>,
    /// For each pile, the cards that must leave it.
    leaving: Vec<Cards>,
}

/// A lower bound on the moves from `position`, which may stop short once it is past `enough`. The
/// top card of the pile `lifted` is left out of account.
pub fn moves(
    layout: &Layout,
    target: &Target,
    position: &Position,
    lifted: Option<usize>,
    enough: usize,
    scratch: &mut Scratch,
) -> usize {
    scratch.cards.clear();
    scratch.cards.resize(layout.wagons(), (0, 0));
    scratch.leaving.clear();
    let mut moving = 0;
    let mut arriving = 0;
    let mut returning = 0;
    for (pile, stack) in position.stacks().iter().enumerate() {
        let stack = &stack[..stack.len() - usize::from(lifted == Some(pile))];
        let (settled, leaving) = stack.split_at(target.settled(layout, pile, stack));
        arriving += target.arrivals(pile, settled);
        let mut above = 0;
        for &card in leaving.iter().rev() {
            let bit = Cards::checked_shl(1, moving as u32).unwrap_or(0);
            scratch.cards[usize::from(card)] = (bit, above);
            above |= bit;
            moving += 1;
            // A card that must leave its own pile blocks itself. With a bit, it is counted below.
            returning += usize::from(bit == 0 && belongs(target, card, pile));
        }
        scratch.leaving.push(above);
    }
    let arriving = arriving.saturating_sub(usize::from(lifted.is_some()));
    let counted = moving + returning;
    if counted.max(arriving) > enough {
        return counted.max(arriving);
    }

    let mut blockers = [0; _];
    let mut named = 0;
    for (pile, asked) in target.tracks.iter().enumerate() {
        let mut before = scratch.leaving[pile];
        for &card in &asked.named {
            let (bit, above) = scratch.cards[usize::from(card)];
            before |= above;
            if bit != 0 {
                blockers[bit.ilog2() as usize] = before;
                named |= bit;
            }
            before |= bit;
        }
    }
    let past = (enough - counted).saturating_add(1);
    arriving.max(counted + fewest_to_meet_cycles(&mut blockers, named, past, CHOICES))
}

fn belongs(target: &Target, card: Wagon, pile: usize) -> bool {
    target.home(card).is_some_and(|home| home.track == pile)
}

fn members(mut cards: Cards) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(cards)?.trailing_zeros();
        cards &= cards - 1;
        Some(lowest as usize)
    })
}

/// A lower bound on the cards that it takes to meet every cycle among `cards`. It is exact if it is
/// less than `enough`, unless it runs out of `choices`.
fn fewest_to_meet_cycles(
    blockers: &mut Blockers,
    mut cards: Cards,
    enough: usize,
    choices: usize,
) -> usize {
    let mut taken = 0;
    loop {
        let before = cards;
        for card in members(before) {
            let others = blockers[card] & cards;
            if others >> card & 1 == 1 {
                cards &= !(1 << card);
                taken += 1;
            } else if others.count_ones() <= 1 {
                // Every cycle through it goes through its one blocker, which will do as well.
                spare(blockers, &mut cards, card);
            }
        }
        cards &= members(cards).fold(0, |blocking, card| blocking | blockers[card]);
        if cards == before {
            break;
        }
    }
    let Some(card) = members(cards).max_by_key(|&card| (blockers[card] & cards).count_ones())
    else {
        return taken;
    };
    // Each card that is left has a blocker, so there is a cycle.
    if taken + 1 >= enough || choices == 0 {
        return taken + 1;
    }
    let rest = cards & !(1 << card);
    let with =
        1 + fewest_to_meet_cycles(&mut blockers.clone(), rest, enough - taken - 1, choices - 1);
    spare(blockers, &mut cards, card);
    let without = fewest_to_meet_cycles(blockers, cards, with.min(enough - taken), choices - 1);
    taken + with.min(without)
}

/// Decides not to take a card: whatever it blocks is then blocked by its blockers.
fn spare(blockers: &mut Blockers, cards: &mut Cards, card: usize) {
    *cards &= !(1 << card);
    let inherited = blockers[card];
    for other in members(*cards) {
        if blockers[other] >> card & 1 == 1 {
            blockers[other] |= inherited;
        }
    }
}
