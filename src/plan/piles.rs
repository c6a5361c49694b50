//! The card table on which the planners work, and the way from it to an inglenook.
//!
//! A planner is given the start and the goal as two sets of [`Piles`], and moves cards in both
//! until they agree. Every move can be undone, so the plan is the start's moves and then the
//! goal's, backwards. As in the proof of Theorem 1, a headshunt is a pile of h − 1: the place
//! that is left over carries a wagon from one siding to another.

use itertools::{Itertools, chain};

use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Move, Pattern, Position, Puzzle, Wagon, Word};

/// A card's face. Wagons that the goal does not ask for are blank, and those that are alike have
/// one face. Of cards with one face, any will do for another.
pub type Face = Option<Wagon>;

/// Piles of cards, and the moves that have been made on them.
pub struct Piles {
    /// The cards that are not frozen, from the bottom.
    cards: Vec<Vec<Face>>,
    /// The places that are in use and not frozen.
    capacities: Vec<usize>,
    moves: Vec<[u16; 2]>,
}

/// A plan from `start` into `goal`, by a planner that makes two sets of piles agree.
pub fn plan_on_piles(
    layout: &Layout,
    start: &Position,
    goal: &Pattern,
    control: &Control,
    planner: impl FnOnce(&mut Piles, &mut Piles) -> Result<()>,
) -> Result<Vec<Move>> {
    let mut faces = vec![None; layout.wagons()];
    let mut dealt = vec![0; layout.wagons()];
    for &word in goal.stacks().iter().flatten() {
        let Some(face) = face(word) else { continue };
        let dealt = &mut dealt[usize::from(face)];
        let wagon = word.wagons(layout).nth(*dealt).expect("a wagon for each word");
        faces[usize::from(wagon)] = Some(face);
        *dealt += 1;
    }
    let start_cards = as_cards(start, |wagon| faces[usize::from(wagon)]);
    join(layout, start_cards, lay_out(layout, goal, start), control, planner)
}

/// The card that a word of a goal asks for.
pub fn face(word: Word) -> Face {
    word.wagon().or(word.kind())
}

/// A position, with a face for each wagon.
pub fn as_cards(position: &Position, face: impl Fn(Wagon) -> Face) -> Vec<Vec<Face>> {
    position.stacks().iter().map(|stack| stack.iter().map(|&wagon| face(wagon)).collect()).collect()
}

/// One way to meet `goal`, with about as many cards on each track as `near` has.
pub fn lay_out(layout: &Layout, goal: &Pattern, near: &Position) -> Vec<Vec<Face>> {
    let allowed = (0..layout.tracks()).map(|track| goal.lengths(layout, track)).collect_vec();
    let mut extras = vec![0; layout.tracks()];
    let mut loose = layout.wagons() - allowed.iter().map(|lengths| lengths.start()).sum::<usize>();
    for wishes in [near.shape(), layout.capacities().to_vec()] {
        // From the right, so that the headshunt is the last to fill.
        for (track, lengths) in allowed.iter().enumerate().rev() {
            let wished = wishes[track].min(*lengths.end());
            let more = wished.saturating_sub(lengths.start() + extras[track]).min(loose);
            extras[track] += more;
            loose -= more;
        }
    }
    let stacks = goal.stacks().iter().zip(extras).map(|(words, mut extra)| {
        let cards = words.iter().flat_map(|&word| {
            let count = if word == Word::Run { std::mem::take(&mut extra) } else { 1 };
            std::iter::repeat_n(face(word), count)
        });
        cards.collect()
    });
    stacks.collect()
}

/// The moves of `layout` that lead from one arrangement of cards to another.
pub fn join(
    layout: &Layout,
    start: Vec<Vec<Face>>,
    goal: Vec<Vec<Face>>,
    control: &Control,
    planner: impl FnOnce(&mut Piles, &mut Piles) -> Result<()>,
) -> Result<Vec<Move>> {
    let mut held = start[0].len();
    let (mut start, mut goal) = (Piles::new(layout, start), Piles::new(layout, goal));
    planner(&mut start, &mut goal)?;
    let undone = goal.moves.into_iter().rev().map(|[from, to]| [to, from]);
    let shunts = if layout.puzzle() == Puzzle::Cards { 1 } else { 2 };
    let mut moves = Vec::with_capacity(shunts * (start.moves.len() + undone.len()));
    for (number, piles) in chain(start.moves, undone).enumerate() {
        control.check_at(number)?;
        let [from, to] = piles.map(usize::from);
        if layout.puzzle() == Puzzle::Cards {
            moves.push(Move::Card { from, to });
            continue;
        }
        if from > 0 {
            held += 1;
            moves.push(Move::Shunt { siding: from, hold: held });
        }
        if to > 0 {
            held -= 1;
            moves.push(Move::Shunt { siding: to, hold: held });
        }
    }
    Ok(moves)
}

impl Piles {
    /// A full headshunt is relieved of one wagon at once.
    fn new(layout: &Layout, cards: Vec<Vec<Face>>) -> Self {
        let mut piles = Self { cards, capacities: layout.capacities().to_vec(), moves: Vec::new() };
        if let Some(headshunt) = layout.headshunt() {
            piles.dig(0, headshunt - 1, |_| 0);
            piles.capacities[0] = headshunt - 1;
        }
        piles
    }

    /// The cards of each pile that are not frozen.
    pub fn cards(&self) -> &[Vec<Face>] {
        &self.cards
    }

    /// The places of each pile that are not frozen.
    pub fn capacities(&self) -> &[usize] {
        &self.capacities
    }

    pub fn shape(&self) -> Vec<usize> {
        self.cards.iter().map(Vec::len).collect()
    }

    pub fn space(&self, pile: usize) -> usize {
        self.capacities[pile] - self.cards[pile].len()
    }

    /// Moves the top card of `from`.
    pub fn transfer(&mut self, from: usize, to: usize) {
        assert!(from != to && self.space(to) > 0, "pile {to} cannot take a card from pile {from}");
        let card = self.cards[from].pop().expect("a planner takes only cards that are there");
        self.cards[to].push(card);
        self.moves.push([from as u16, to as u16]);
    }

    /// Moves cards off `pile` until it is down to `height`, or until each other pile has only the
    /// space left that `keep` asks for.
    pub fn dig(&mut self, pile: usize, height: usize, keep: impl Fn(usize) -> usize) {
        for other in (0..self.cards.len()).rev().filter(|&other| other != pile) {
            if self.cards[pile].len() <= height {
                break;
            }
            while self.cards[pile].len() > height && self.space(other) > keep(other) {
                self.transfer(pile, other);
            }
        }
    }

    /// Brings the piles to these heights. No card moves twice.
    pub fn reshape(&mut self, heights: &[usize]) {
        let mut low = 0;
        for high in 0..heights.len() {
            while self.cards[high].len() > heights[high] {
                while self.cards[low].len() >= heights[low] {
                    low += 1;
                }
                self.transfer(high, low);
            }
        }
    }

    /// From now on, uses only this many places of each pile.
    pub fn confine(&mut self, capacities: &[usize]) {
        self.capacities = capacities.to_vec();
    }

    /// Takes the bottom card of a pile, and its place, out of the puzzle.
    pub fn freeze(&mut self, pile: usize) {
        self.cards[pile].remove(0);
        self.capacities[pile] -= 1;
    }
}
