//! A bound for three piles, of which one holds a single card.
//!
//! Read the cards as one line: up the left pile, the card in the short pile, and down the right. A
//! move to or from the short pile leaves the line as it is, and any other exchanges at most two
//! neighbours. Cards that never visit the short pile keep their order.

use crate::puzzle::{Layout, Position, Wagon};

/// The goal's line.
pub struct Line {
    left: usize,
    short: usize,
    right: usize,
    /// The place of each card in the line.
    places: Vec<u32>,
    /// The card in the short pile.
    held: Option<Wagon>,
}

impl Line {
    /// None unless the layout is of this kind, with at most 64 cards.
    pub fn new(layout: &Layout, goal: &Position) -> Option<Self> {
        let short = layout.capacities().iter().position(|&capacity| capacity == 1)?;
        if layout.tracks() != 3 || layout.wagons() > 64 {
            return None;
        }
        let held = goal.stacks()[short].first().copied();
        let mut line =
            Self { left: (short + 1) % 3, short, right: (short + 2) % 3, places: Vec::new(), held };
        let mut places = vec![0; layout.wagons()];
        for (place, card) in (0..).zip(line.cards(goal)) {
            places[usize::from(card)] = place;
        }
        line.places = places;
        Some(line)
    }

    fn cards<'a>(&self, position: &'a Position) -> impl Iterator<Item = Wagon> + use<'a> {
        let piles = position.stacks();
        let right = piles[self.right].iter().rev();
        piles[self.left].iter().chain(&piles[self.short]).chain(right).copied()
    }

    /// A move for each pair that is out of order, and two for each visit to the short pile.
    pub fn moves(&self, position: &Position) -> usize {
        let held = position.stacks()[self.short].first().copied();
        let mut seen = 0_u64;
        let mut inversions = 0;
        // Patience sorting: the nth bit that is set is the least end of a rising sequence of n.
        let mut ends = 0_u64;
        let mut visitors = 0;
        for card in self.cards(position) {
            let place = self.places[usize::from(card)];
            inversions += (seen >> place).count_ones();
            seen |= 1 << place;
            if Some(card) != held && Some(card) != self.held {
                let later = ends & u64::MAX << place;
                visitors += u32::from(later != 0);
                ends = ends & !(later & later.wrapping_neg()) | 1 << place;
            }
        }
        // The cards that are held now and at the end each make half a visit, unless they are one.
        let halves = match held == self.held {
            true => 0,
            false => usize::from(held.is_some()) + usize::from(self.held.is_some()),
        };
        (inversions + 2 * visitors) as usize + halves
    }
}
