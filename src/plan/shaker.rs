//! A planner that needs only w²/2 + O(w) card moves. `docs/maths/shaker.md` has the argument, whose
//! three stages and letters this follows.

use std::cmp::{Ordering, Reverse};

use itertools::{Itertools, chain};

use super::constructive::settle;
use super::piles::{Face, Piles};
use crate::control::Control;
use crate::error::Result;

/// Makes two sets of piles agree, in at most w(w + 13)/2 moves. Lemma 2's conditions must hold.
pub fn shaker(start: &mut Piles, goal: &mut Piles, control: &Control) -> Result<()> {
    let w: usize = start.shape().iter().sum();
    if w == 1 {
        start.reshape(&goal.shape());
        return Ok(());
    }
    let capacities = start.capacities();
    let by_size = (0..capacities.len()).sorted_by_key(|&t| Reverse(capacities[t])).collect_vec();
    let (left, right, others) = (by_size[0], by_size[1], &by_size[2..]);
    let a = capacities[right].min(w - 1);

    // Stage 1: a places in each long pile and w − a in the others, all full but the right pile.
    let mut places = vec![0; capacities.len()];
    let mut unplaced = w - a;
    for &pile in others {
        places[pile] = capacities[pile].min(unplaced);
        unplaced -= places[pile];
    }
    places[left] = a;
    let standard = places.clone();
    places[right] = a;
    for piles in [&mut *start, &mut *goal] {
        piles.reshape(&standard);
        piles.confine(&places);
    }

    // Stage 2: settle all those other places but one.
    let mut to_settle =
        others.iter().flat_map(|&pile| std::iter::repeat_n(pile, places[pile])).collect_vec();
    let short = to_settle.pop().expect("w − a is 1 or more");
    for pile in to_settle {
        control.check()?;
        settle(start, goal, pile);
    }

    // Stage 3: sort the a + 1 cards that are left.
    let goal = Line::new(goal, left, right, short);
    Line::new(start, left, right, short).sort_like(&goal, control)
}

/// Two long piles read as one line, up the left and down the right, and an empty pile of one.
/// A move between the long piles shifts the gap between them, and leaves the line as it is.
struct Line<'a> {
    piles: &'a mut Piles,
    left: usize,
    right: usize,
    short: usize,
}

impl<'a> Line<'a> {
    fn new(piles: &'a mut Piles, left: usize, right: usize, short: usize) -> Self {
        piles.dig(short, 0, |_| 0);
        Self { piles, left, right, short }
    }

    fn cards(&self) -> Vec<Face> {
        let piles = self.piles.cards();
        chain(&piles[self.left], piles[self.right].iter().rev()).copied().collect()
    }

    /// How many cards lie before the gap.
    fn gap(&self) -> usize {
        self.piles.cards()[self.left].len()
    }

    fn slide_to(&mut self, gap: usize) {
        loop {
            match self.gap().cmp(&gap) {
                Ordering::Less => self.piles.transfer(self.right, self.left),
                Ordering::Greater => self.piles.transfer(self.left, self.right),
                Ordering::Equal => return,
            }
        }
    }

    /// Carries the card at place `from` to place `to`, by way of the short pile. The gap ends
    /// next to the card, on the side that it came from.
    fn trip(&mut self, from: usize, to: usize) {
        let (gap, pile) =
            if self.gap() <= from { (from, self.right) } else { (from + 1, self.left) };
        self.slide_to(gap);
        self.piles.transfer(pile, self.short);
        self.slide_to(to);
        self.piles.transfer(self.short, if from < to { self.right } else { self.left });
    }

    /// Sweeps to and fro. Each sweep takes along the card that belongs at its far end.
    fn sort_like(mut self, goal: &Self, control: &Control) -> Result<()> {
        let wanted = goal.cards();
        for leftwards in [true, false].into_iter().cycle() {
            control.check()?;
            let cards = self.cards();
            let wrong = (0..cards.len()).filter(|&place| cards[place] != wanted[place]);
            let Some((low, high)) = wrong.minmax().into_option() else { break };
            let to = if leftwards { low } else { high };
            let copies = (low..=high).filter(|&place| cards[place] == wanted[to]);
            let from = copies.min_by_key(|place| place.abs_diff(to));
            self.trip(from.expect("both lines have the same cards"), to);
        }
        self.slide_to(goal.gap());
        Ok(())
    }
}
