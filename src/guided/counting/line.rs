//! Bounds for the narrowest layouts, in which wagons pass each other only two at a time.
//!
//! Read the wagons as one line: up the left track, through the short ones, and down the right. Each
//! pair that is out of order must then be exchanged. `docs/maths/guided-search.md` has the proofs.

use crate::puzzle::{Layout, Position, Puzzle, Wagon};

/// The bound for one goal.
pub enum Line {
    /// Three piles, of which one holds a single card.
    Cards(ThreePiles),
    /// The same as sidings, with a headshunt of 1. The piles are those of the goal or, if it has
    /// a wagon in the headshunt, of each position before it.
    OneAtATime { goal: Position, ends: Vec<ThreePiles> },
    /// Two sidings, and a headshunt of 2.
    TwoSidings { places: Places, ends_with_two: bool },
}

/// The place of each wagon in the goal's line.
pub struct Places(Vec<u32>);

/// How far a line is from the goal's.
struct Disorder {
    /// The pairs that are out of order.
    pairs: usize,
    /// The most wagons that must cross one point of the line in one direction.
    crossings: usize,
}

/// Which tracks are the three piles, and what a goal has on them.
pub struct ThreePiles {
    left: usize,
    short: usize,
    right: usize,
    places: Places,
    /// The card in the short pile.
    held: Option<Wagon>,
}

impl Line {
    /// None unless the layout is of such a kind, with at most 64 wagons.
    pub fn new(layout: &Layout, goal: &Position) -> Option<Self> {
        let stacks = goal.stacks();
        match (layout.puzzle(), layout.room(0), layout.tracks()) {
            _ if layout.wagons() > 64 => None,
            (Puzzle::Cards, _, 3) => ThreePiles::new(layout, 0, goal).map(Self::Cards),
            (Puzzle::Inglenook, 1, 4) => {
                let ends = match stacks[0].is_empty() {
                    true => vec![goal.clone()],
                    false => layout.neighbours(goal).map(|(_, before)| before).collect(),
                };
                let ends = ends.iter().map(|end| ThreePiles::new(layout, 1, end));
                Some(Self::OneAtATime { goal: goal.clone(), ends: ends.collect::<Option<_>>()? })
            }
            (Puzzle::Inglenook, 2, 3) => {
                let mut places = Places::new(line(&stacks[1], &stacks[0], &stacks[2]));
                if let [a, b] = stacks[0][..] {
                    places.0[usize::from(b)] = places.of(a);
                }
                Some(Self::TwoSidings { places, ends_with_two: stacks[0].len() == 2 })
            }
            _ => None,
        }
    }

    /// A lower bound on the moves from `position`.
    pub fn moves(&self, position: &Position) -> usize {
        let stacks = position.stacks();
        match self {
            Self::Cards(piles) => piles.moves(stacks),
            Self::OneAtATime { goal, .. } if goal.stacks() == stacks => 0,
            Self::OneAtATime { goal, ends } => {
                let card_moves = |end: &ThreePiles| match stacks[0][..] {
                    [wagon] => end.moves_after_placing(wagon, stacks),
                    _ => end.moves(stacks),
                };
                let fewest = ends.iter().map(card_moves).min().unwrap_or(0);
                stacks[0].len() + 2 * fewest + goal.stacks()[0].len()
            }
            Self::TwoSidings { places, ends_with_two } => {
                let held = match stacks[0][..] {
                    [a, b] if places.of(a) > places.of(b) => &[b, a],
                    _ => &stacks[0][..],
                };
                let Disorder { pairs, crossings } =
                    places.disorder(line(&stacks[1], held, &stacks[2]));
                let ends = usize::from(held.len() == 2) + usize::from(*ends_with_two);
                if pairs == 0 { 0 } else { 2 * pairs + 2 * (crossings - 1) + ends }
            }
        }
    }
}

fn line<'a>(
    left: &'a [Wagon],
    middle: &'a [Wagon],
    right: &'a [Wagon],
) -> impl Iterator<Item = Wagon> + Clone {
    left.iter().chain(middle).chain(right.iter().rev()).copied()
}

impl Places {
    fn new(line: impl Iterator<Item = Wagon> + Clone) -> Self {
        let mut places = vec![0; line.clone().count()];
        for (place, wagon) in (0..).zip(line) {
            places[usize::from(wagon)] = place;
        }
        Self(places)
    }

    fn of(&self, wagon: Wagon) -> u32 {
        self.0[usize::from(wagon)]
    }

    /// Two wagons may share a place, and leave the next one free. They are then in order either way.
    #[inline]
    fn disorder(&self, line: impl Iterator<Item = Wagon>) -> Disorder {
        let mut seen = 0_u64;
        let mut disorder = Disorder { pairs: 0, crossings: 0 };
        line.enumerate().for_each(|(index, wagon)| {
            let mut place = self.of(wagon);
            place += (seen >> place & 1) as u32;
            disorder.pairs += (seen >> place).count_ones() as usize;
            seen |= 1 << place;
            disorder.crossings = disorder.crossings.max((seen >> index >> 1).count_ones() as usize);
        });
        disorder
    }
}

impl ThreePiles {
    /// The piles are three tracks from the `first` on. None unless one holds a single card.
    fn new(layout: &Layout, first: usize, goal: &Position) -> Option<Self> {
        let short = layout.capacities()[first..].iter().position(|&capacity| capacity == 1)?;
        let [short, left, right] = [0, 1, 2].map(|turn| first + (short + turn) % 3);
        let piles = goal.stacks();
        let places = Places::new(line(&piles[left], &piles[short], &piles[right]));
        Some(Self { left, short, right, places, held: piles[short].first().copied() })
    }

    fn moves(&self, piles: &[Vec<Wagon>]) -> usize {
        self.moves_with(piles, &piles[self.short], piles[self.short].first().copied())
    }

    /// The least bound once one more card has been put on some pile.
    fn moves_after_placing(&self, card: Wagon, piles: &[Vec<Wagon>]) -> usize {
        let moves = |middle, held| self.moves_with(piles, middle, held);
        match piles[self.short][..] {
            [held] => moves(&[card, held], Some(held)).min(moves(&[held, card], Some(held))),
            _ => moves(&[card], None).min(moves(&[card], Some(card))),
        }
    }

    /// A move for each pair that is out of order, and two for each visit to the short pile. The
    /// `middle` of the line has the card that is `held` there, if any.
    fn moves_with(&self, piles: &[Vec<Wagon>], middle: &[Wagon], held: Option<Wagon>) -> usize {
        let line = line(&piles[self.left], middle, &piles[self.right]);
        // Patience sorting: the nth bit that is set is the least end of a rising sequence of n.
        let mut ends = 0_u64;
        let mut visitors = 0;
        line.clone().filter(|&card| Some(card) != held && Some(card) != self.held).for_each(
            |card| {
                let place = self.places.of(card);
                let later = ends & u64::MAX << place;
                visitors += usize::from(later != 0);
                ends = ends & !later.isolate_lowest_one() | 1 << place;
            },
        );
        // The cards that are held now and at the end each make half a visit, unless they are one.
        let halves = match held == self.held {
            true => 0,
            false => usize::from(held.is_some()) + usize::from(self.held.is_some()),
        };
        self.places.disorder(line).pairs + 2 * visitors + halves
    }
}
