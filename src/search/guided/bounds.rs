//! All that is known of the distances to the goals, and the moves that it leaves open.

use super::balls::Balls;
use super::counting::{self, Counting};
use super::keys::{Keys, VALUE_MASK, Value};
use super::perimeter::Perimeter;
use super::steps::{make, merges};
use super::store::Store;
use super::tables::{Readings, Tables};
use crate::puzzle::{Layout, Move, Pattern, Position, Wagon};
use crate::search::hashed::Kinds;

/// The lower bounds for one set of goals.
pub struct Bounds {
    pub layout: Layout,
    pub goals: Vec<Pattern>,
    pub keys: Keys,
    pub tables: Tables,
    pub perimeter: Perimeter,
    pub balls: Balls,
    counting: Counting,
    /// What searches have proved, as [`Known`]. It forgets when it is full.
    pub memo: Store,
}

/// What has been proved of one position.
#[derive(Clone, Copy, Default)]
pub struct Known {
    pub at_least: usize,
    /// Whether that many moves are also enough.
    pub exact: bool,
}

/// A move that no bound rules out.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub step: Move,
    /// What the tables say of the position after it.
    pub readings: Readings,
    /// The sum of that position's bounds. The less it is, the nearer the position is likely to be.
    pub estimate: usize,
    /// Its place in the list of all the moves.
    index: usize,
}

/// Which moves are wanted.
#[derive(Clone, Copy)]
pub enum Wanted {
    /// All that may begin a shortest plan.
    Every,
    /// Enough to find one shortest plan, after the move that this one takes back.
    Enough(Option<Move>),
}

/// The memory that one thread works in.
#[derive(Default)]
pub struct Scratch {
    pub key: Vec<u64>,
    /// How many moves have been looked at.
    pub tried: u64,
    moves: Vec<Move>,
    shapes: Vec<usize>,
    orders: Vec<Wagon>,
    counting: counting::Scratch,
}

impl Bounds {
    pub fn new(layout: &Layout, goals: &[Pattern]) -> Self {
        let keys = Keys::new(layout, Kinds::told_apart_by(layout, goals));
        Self {
            layout: layout.clone(),
            goals: goals.to_vec(),
            tables: Tables::new(layout, goals, keys.kinds()),
            perimeter: Perimeter::new(&keys),
            balls: Balls::default(),
            counting: Counting::new(layout, goals),
            memo: Store::new(keys.words()),
            keys,
        }
    }

    /// The memory that they have taken so far.
    pub fn bytes(&self) -> usize {
        self.tables.bytes() + self.perimeter.bytes() + self.balls.bytes() + self.memo.bytes()
    }

    /// Whether they know of every position whether it is within so many moves.
    pub fn cover(&self, moves: usize) -> bool {
        self.perimeter.covers(moves) || self.balls.covers(moves)
    }

    pub fn is_goal(&self, position: &Position) -> bool {
        self.goals.iter().any(|goal| goal.matches(position))
    }

    /// The best of the bounds on one position, unless one of them knows that it has no way.
    pub fn known(&self, position: &Position) -> Option<Known> {
        let tabled = self.tables.read(position)?.into_iter().max().unwrap_or(0).into();
        if self.tables.is_exact() || self.is_goal(position) {
            return Some(Known { at_least: tabled, exact: true });
        }
        let outside = self.balls.at_least(position)?;
        if self.balls.covers(outside) {
            return Some(Known { at_least: outside, exact: true });
        }
        let key = self.keys.of(position);
        if let Some(distance) = self.perimeter.distance(&key) {
            return Some(Known { at_least: distance, exact: true });
        }
        let recalled = self.recall(&key);
        if recalled.exact {
            return Some(recalled);
        }
        let scratch = &mut Default::default();
        let counted = self.counting.at_least(&self.layout, position, usize::MAX, scratch);
        let bounds = [1, tabled, outside, self.perimeter.beyond()?, recalled.at_least, counted];
        Some(Known { at_least: bounds.into_iter().fold(0, usize::max), exact: false })
    }

    pub fn recall(&self, key: &[u64]) -> Known {
        let value = self.memo.get(key).unwrap_or(0) as usize;
        Known { at_least: value / 2, exact: value % 2 == 1 }
    }

    pub fn remember(&self, key: &[u64], known: Known) {
        let value = 2 * known.at_least + usize::from(known.exact);
        self.memo.raise(key, value.min(VALUE_MASK as usize - 1) as Value);
    }

    /// Lists the moves from `position`, which has these `readings`, after which no bound is over
    /// `budget`. If the bounds cover the budget, each of them does lead to a goal within it.
    pub fn candidates(
        &self,
        position: &mut Position,
        readings: Readings,
        budget: usize,
        wanted: Wanted,
        scratch: &mut Scratch,
        candidates: &mut Vec<Candidate>,
    ) {
        let layout = &self.layout;
        self.list_moves(position, budget, wanted, scratch);
        scratch.tried += 1 + scratch.moves.len() as u64;
        let moves = scratch.moves.iter().enumerate();
        candidates.clear();
        candidates.extend(moves.map(|(index, &step)| Candidate {
            step,
            readings,
            estimate: 0,
            index,
        }));
        self.consult_tables(position, budget, scratch, candidates);
        if self.tables.is_exact() {
            return;
        }
        candidates.retain_mut(|candidate| {
            let back = make(layout, position, candidate.step);
            let bound = if self.balls.covers(budget) {
                budget + usize::from(!self.balls.is_within(position, budget, &mut scratch.orders))
            } else if self.perimeter.covers(budget) {
                self.keys.write(position, &mut scratch.key);
                self.perimeter.distance(&scratch.key).unwrap_or(usize::MAX)
            } else {
                self.counting.at_least(layout, position, budget, &mut scratch.counting)
            };
            make(layout, position, back);
            candidate.estimate = candidate.estimate.saturating_add(bound);
            bound <= budget
        });
    }

    fn list_moves(
        &self,
        position: &Position,
        budget: usize,
        wanted: Wanted,
        scratch: &mut Scratch,
    ) {
        let Scratch { moves, counting, .. } = scratch;
        moves.clear();
        if let Wanted::Enough(_) = wanted {
            moves.extend(self.counting.safe_move(&self.layout, position));
        }
        if moves.is_empty() {
            self.counting.moves(&self.layout, position, budget, counting, moves);
        }
        if let Wanted::Enough(Some(back)) = wanted {
            moves.retain(|&step| !merges(back, step));
        }
    }

    /// Each table is asked about all the moves in a row, so that its cache misses overlap.
    fn consult_tables(
        &self,
        position: &mut Position,
        budget: usize,
        scratch: &mut Scratch,
        candidates: &mut Vec<Candidate>,
    ) {
        if self.tables.len() == 0 {
            return;
        }
        let Scratch { moves, shapes, orders, .. } = scratch;
        shapes.clear();
        orders.clear();
        for &step in &*moves {
            let back = make(&self.layout, position, step);
            shapes.push(self.tables.split(position, orders));
            make(&self.layout, position, back);
        }
        let wagons = self.layout.wagons();
        for table in 0..self.tables.len() {
            for Candidate { readings, estimate, index, .. } in candidates.iter_mut() {
                let order = &orders[*index * wagons..][..wagons];
                readings[table] =
                    self.tables.read_beside(table, shapes[*index], order, readings[table]);
                *estimate += usize::from(readings[table]);
            }
            candidates.retain(|candidate| usize::from(candidate.readings[table]) <= budget);
        }
    }
}
