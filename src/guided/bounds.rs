//! All that is known of the distances to the goals, and the moves that it leaves open.

use super::balls::Balls;
use super::counting::{self, Counting};
use super::databases::{Databases, Readings};
use super::perimeter::Perimeter;
use super::position_map::{PositionMap, position_map};
use super::steps::{make, merges};
use crate::by_rules::{Kinds, Packing};
use crate::puzzle::{Layout, Move, Pattern, Position, Wagon};

/// The lower bounds for one set of goals.
pub struct Bounds {
    pub layout: Layout,
    pub goals: Vec<Pattern>,
    pub kinds: Kinds,
    pub databases: Databases,
    pub perimeter: Perimeter,
    pub balls: Balls,
    counting: Counting,
    /// The transposition table: what searches have proved, as [`Known`]. It forgets when it is full.
    pub transpositions: Box<dyn PositionMap>,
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
    /// What the databases say of the position after it.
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
    /// How many moves have been looked at.
    pub tried: u64,
    moves: Vec<Move>,
    shapes: Vec<usize>,
    orders: Vec<Wagon>,
    counting: counting::Scratch,
}

impl Bounds {
    pub fn new(layout: &Layout, goals: &[Pattern]) -> Self {
        let kinds = Kinds::told_apart_by(layout, goals);
        Self {
            layout: layout.clone(),
            goals: goals.to_vec(),
            databases: Databases::new(layout, goals, &kinds),
            perimeter: Perimeter::new(layout, &kinds),
            balls: Balls::default(),
            counting: Counting::new(layout, goals),
            transpositions: position_map(layout, &kinds),
            kinds,
        }
    }

    /// Keys of any length, which tell apart the positions that the goals do.
    pub fn packing(&self) -> Packing<'_, Box<[u16]>> {
        Packing::new(&self.layout, &self.kinds).expect("any length fits")
    }

    /// The memory that they have taken so far.
    pub fn bytes(&self) -> usize {
        self.databases.bytes()
            + self.perimeter.bytes()
            + self.balls.bytes()
            + self.transpositions.bytes()
    }

    /// Whether they know of every position whether it is within so many `moves`.
    pub fn cover(&self, moves: usize) -> bool {
        self.perimeter.covers(moves) || self.balls.covers(moves)
    }

    pub fn is_goal(&self, position: &Position) -> bool {
        self.goals.iter().any(|goal| goal.matches(position))
    }

    /// The best of the bounds on one position, unless one of them knows that it has no way.
    pub fn known(&self, position: &Position) -> Option<Known> {
        let looked_up = self.databases.read(position)?.into_iter().max().unwrap_or(0).into();
        if self.databases.is_exact() || self.is_goal(position) {
            return Some(Known { at_least: looked_up, exact: true });
        }
        let outside = self.balls.at_least(position)?;
        if self.balls.covers(outside) {
            return Some(Known { at_least: outside, exact: true });
        }
        if let Some(distance) = self.perimeter.distance(position) {
            return Some(Known { at_least: distance, exact: true });
        }
        let recalled = self.recall(position);
        if recalled.exact {
            return Some(recalled);
        }
        let scratch = &mut Default::default();
        let counted = self.counting.at_least(&self.layout, position, usize::MAX, scratch);
        let bounds = [1, looked_up, outside, self.perimeter.beyond()?, recalled.at_least, counted];
        Some(Known { at_least: bounds.into_iter().fold(0, usize::max), exact: false })
    }

    pub fn recall(&self, position: &Position) -> Known {
        let value = self.transpositions.get(position).unwrap_or(0) as usize;
        Known { at_least: value / 2, exact: value % 2 == 1 }
    }

    pub fn remember(&self, position: &Position, known: Known) {
        let value = 2 * known.at_least + usize::from(known.exact);
        self.transpositions.raise(position, value as u32);
    }

    /// Lists the moves from `position`, which has these `readings`, after which no bound is over
    /// `budget`. If they [`cover`](Self::cover) the budget, each of them does lead to a goal within it.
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
        self.consult_databases(position, budget, scratch, candidates);
        if self.databases.is_exact() {
            return;
        }
        candidates.retain_mut(|candidate| {
            let back = make(layout, position, candidate.step);
            let bound = if self.balls.covers(budget) {
                budget + usize::from(!self.balls.is_within(position, budget, &mut scratch.orders))
            } else if self.perimeter.covers(budget) {
                self.perimeter.distance(position).unwrap_or(usize::MAX)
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

    /// Each database is asked about all the moves in a row, so that its cache misses overlap.
    fn consult_databases(
        &self,
        position: &mut Position,
        budget: usize,
        scratch: &mut Scratch,
        candidates: &mut Vec<Candidate>,
    ) {
        if self.databases.len() == 0 {
            return;
        }
        let Scratch { moves, shapes, orders, .. } = scratch;
        shapes.clear();
        orders.clear();
        for &step in &*moves {
            let back = make(&self.layout, position, step);
            shapes.push(self.databases.split(position, orders));
            make(&self.layout, position, back);
        }
        let wagons = self.layout.wagons();
        for database in 0..self.databases.len() {
            for Candidate { readings, estimate, index, .. } in candidates.iter_mut() {
                let order = &orders[*index * wagons..][..wagons];
                readings[database] =
                    self.databases.read_beside(database, shapes[*index], order, readings[database]);
                *estimate += usize::from(readings[database]);
            }
            candidates.retain(|candidate| usize::from(candidate.readings[database]) <= budget);
        }
    }
}
