//! One iteration of IDA*: a position needs at least n moves, and are n enough?
//!
//! Every position that the search meets g moves from the start then needs at least n − g, its
//! *budget*. So whichever way the search from there ends, it has proved something that is worth
//! remembering: the position needs just its budget, or more. And a move that merges with the last
//! can be skipped, for it leads to a neighbour of the position before, which needs too many.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::bounds::{Bounds, Candidate, Known, Scratch, Wanted};
use super::databases::Readings;
use super::steps::{make, weight};
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Move, Position};

/// One thread works alone for so long, before the others are called.
const ALONE: u64 = 5_000;
/// The search is then cut into at least so many subtrees for each thread.
const SUBTREES: usize = 200;
/// A thread tells the others what it has spent, and looks at the clock, this often.
const STRIDE: u64 = 1_000;

/// The question, and what the threads share.
pub struct Iteration<'a> {
    bounds: &'a Bounds,
    start: &'a Position,
    readings: Readings,
    budget: usize,
    control: &'a Control,
    spent: AtomicU64,
    found: AtomicBool,
}

/// A thread's place in the search.
struct Walker<'a> {
    iteration: &'a Iteration<'a>,
    position: Position,
    /// What takes back each of the moves from the start.
    way_back: Vec<Move>,
    scratch: Scratch,
    candidates: Vec<Candidate>,
}

/// A position, as the moves that lead to it and what the databases say of it.
type Subtree = (Vec<Move>, Readings);

/// How the search of a subtree ended.
enum Ending {
    Found,
    Failed,
    /// It ran out of work, or another thread has the answer.
    Paused,
}

impl<'a> Iteration<'a> {
    /// `start` needs at least `budget` moves, and no database knows that it has no way.
    pub fn new(
        bounds: &'a Bounds,
        start: &'a Position,
        budget: usize,
        control: &'a Control,
    ) -> Self {
        let readings = bounds.databases.read(start).expect("the databases have a way");
        Self { bounds, start, readings, budget, control, spent: 0.into(), found: false.into() }
    }

    /// The work so far.
    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// Whether the budget is enough, unless that takes more work than the `allowance` to find out.
    /// The transposition table then keeps what has been done.
    pub fn run(&self, allowance: u64) -> Result<Option<bool>> {
        let alone = if self.control.threads() == 1 { allowance } else { allowance.min(ALONE) };
        let ending = match Walker::new(self).search(&(Vec::new(), self.readings), alone)? {
            Ending::Paused if alone < allowance => self.together(allowance)?,
            ending => ending,
        };
        Ok(match ending {
            Ending::Found => Some(true),
            Ending::Failed => Some(false),
            Ending::Paused => None,
        })
    }

    fn together(&self, allowance: u64) -> Result<Ending> {
        let subtrees = self.subtrees()?;
        let paused = AtomicBool::new(false);
        let search = |walker: &mut Walker, subtree| {
            let is_over = self.found.load(Relaxed) || paused.load(Relaxed);
            if !is_over && let Ending::Paused = walker.search(subtree, allowance)? {
                paused.store(true, Relaxed);
            }
            Ok(())
        };
        // Unlike a parallel iterator's, a bridge's subtrees are taken up in order, the likeliest first.
        self.control.install(|| {
            subtrees.iter().par_bridge().try_for_each_init(|| Walker::new(self), search)
        })?;
        Ok(match (self.found.load(Relaxed), paused.into_inner()) {
            (true, _) => Ending::Found,
            (false, true) => Ending::Paused,
            (false, false) => Ending::Failed,
        })
    }

    /// The open positions at the first depth that has enough of them for all the threads.
    fn subtrees(&self) -> Result<Vec<Subtree>> {
        let mut walker = Walker::new(self);
        let mut subtrees = vec![(Vec::new(), self.readings)];
        for _ in 1..self.budget.min(SUBTREES) {
            if subtrees.len() >= SUBTREES * self.control.threads() {
                break;
            }
            let mut seen = HashSet::new();
            let mut deeper = Vec::new();
            for (path, readings) in &subtrees {
                self.control.check()?;
                walker.go_to(path);
                if !seen.insert(self.bounds.packing().pack(&walker.position)) {
                    continue;
                }
                if walker.look(*readings) {
                    walker.succeed();
                    return Ok(Vec::new());
                }
                let onwards = |next: &Candidate| ([path, &[next.step][..]].concat(), next.readings);
                deeper.extend(walker.candidates.iter().map(onwards));
            }
            subtrees = deeper;
        }
        walker.report()?;
        Ok(subtrees)
    }
}

impl<'a> Walker<'a> {
    fn new(iteration: &'a Iteration<'a>) -> Self {
        Self {
            iteration,
            position: iteration.start.clone(),
            way_back: Vec::new(),
            scratch: Scratch::default(),
            candidates: Vec::new(),
        }
    }

    /// Searches depth first from a subtree, until all the threads together have spent `allowance`.
    fn search(&mut self, (path, readings): &Subtree, allowance: u64) -> Result<Ending> {
        let weight = weight(&self.iteration.bounds.layout);
        // Each move that is tried may be held against every goal.
        let goals = self.iteration.bounds.goals.len() as u64;
        self.go_to(path);
        let mut readings = *readings;
        // Each with the number of moves before it. The likeliest is last.
        let mut untried: Vec<(usize, Candidate)> = Vec::new();
        let ending = loop {
            if self.look(readings) {
                self.succeed();
                break Ending::Found;
            }
            untried.extend(self.candidates.iter().rev().map(|&next| (self.way_back.len(), next)));
            let Some((depth, next)) = untried.pop() else {
                self.fail_back_to(path.len());
                self.remember(false);
                break Ending::Failed;
            };
            self.fail_back_to(depth);
            if self.scratch.tried * weight * goals >= STRIDE
                && (self.report()? >= allowance || self.iteration.found.load(Relaxed))
            {
                break Ending::Paused;
            }
            self.advance(next.step);
            readings = next.readings;
        };
        self.report()?;
        Ok(ending)
    }

    /// Says whether the budget is known to be enough here. If not, it lists the moves that are
    /// worth trying, the likeliest first.
    fn look(&mut self, readings: Readings) -> bool {
        let bounds = self.iteration.bounds;
        self.candidates.clear();
        let Some(left) = self.budget().checked_sub(1) else {
            return bounds.is_goal(&self.position);
        };
        let known = bounds.recall(&self.position);
        if known.at_least > self.budget() || known.exact {
            return known.at_least == self.budget();
        }
        let wanted = Wanted::Enough(self.way_back.last().copied());
        let Self { position, scratch, candidates, .. } = self;
        bounds.candidates(position, readings, left, wanted, scratch, candidates);
        candidates.sort_by_key(|candidate| candidate.estimate);
        bounds.cover(left) && !candidates.is_empty()
    }

    fn budget(&self) -> usize {
        self.iteration.budget - self.way_back.len()
    }

    fn advance(&mut self, step: Move) {
        self.way_back.push(make(&self.iteration.bounds.layout, &mut self.position, step));
    }

    /// Takes back a move, and says whether there was one.
    fn retreat(&mut self) -> bool {
        let back = self.way_back.pop();
        back.map(|back| make(&self.iteration.bounds.layout, &mut self.position, back)).is_some()
    }

    fn go_to(&mut self, path: &[Move]) {
        while self.retreat() {}
        path.iter().for_each(|&step| self.advance(step));
    }

    /// Notes whether the budget is enough here.
    fn remember(&mut self, enough: bool) {
        let bounds = self.iteration.bounds;
        let at_least = self.budget() + usize::from(!enough);
        bounds.remember(&self.position, Known { at_least, exact: enough });
    }

    /// Goes back to a depth, from positions whose moves have all failed.
    fn fail_back_to(&mut self, depth: usize) {
        while self.way_back.len() > depth {
            self.remember(false);
            self.retreat();
        }
    }

    /// Goes back to the start along a shortest plan.
    fn succeed(&mut self) {
        self.iteration.found.store(true, Relaxed);
        self.remember(true);
        while self.retreat() {
            self.remember(true);
        }
    }

    /// Adds its work to that of the other threads, and gives the sum.
    fn report(&mut self) -> Result<u64> {
        self.iteration.control.check()?;
        let work = std::mem::take(&mut self.scratch.tried) * weight(&self.iteration.bounds.layout);
        Ok(self.iteration.spent.fetch_add(work, Relaxed) + work)
    }
}
