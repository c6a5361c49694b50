//! When to make a better bound, and with what memory.
//!
//! Once the search has done as much work as the cheapest upgrade takes, that is made.

use super::balls::Balls;
use super::bounds::Bounds;
use super::databases::Proposal;
use crate::control::Control;
use crate::error::Result;

/// The work that is done before any upgrade is thought of.
const FIRST_COST: u64 = 2_000;
/// A table of the distances themselves is made at once if it costs no more. That saved 30% on
/// single problems of six wagons.
const SMALL_GRAPH: u64 = 3 * FIRST_COST;

/// The work and the memory that the bounds may take.
pub struct Upgrades {
    /// The bytes for the bounds and the beams.
    memory: usize,
    /// Those of them that the caller has taken back.
    lent: usize,
    /// The search's work that has not yet been matched by any on the bounds.
    unmatched: u64,
    /// What to make next. If there is none, one is chosen once `cost` has been reached.
    next: Option<Upgrade>,
    cost: u64,
}

enum Upgrade {
    Database(Proposal),
    Perimeter,
    Ball,
}

impl Upgrades {
    pub fn new(memory: usize, bounds: &mut Bounds) -> Self {
        bounds.transpositions.allow(memory / 4);
        let Bounds { layout, goals, databases, balls, .. } = bounds;
        *balls = Balls::new(layout, goals, memory / 3);
        let exact = databases.propose_exact(layout, goals, SMALL_GRAPH, memory / 2);
        let exact = exact.filter(|_| balls.cost().is_none());
        let cost = if exact.is_some() { 0 } else { FIRST_COST };
        Self { memory, lent: 0, unmatched: 0, next: exact.map(Upgrade::Database), cost }
    }

    pub fn memory(&self) -> usize {
        self.memory
    }

    /// The part of the memory that is kept free for beams.
    pub fn beam_bytes(&self) -> usize {
        self.memory / 16
    }

    /// The memory that nothing has taken yet.
    pub fn free_bytes(&self, bounds: &Bounds) -> usize {
        self.memory.saturating_sub(self.beam_bytes() + self.lent + bounds.bytes())
    }

    /// Leaves `bytes` to the caller. Nothing grows until the rest has been shared out again.
    pub fn lend(&mut self, bytes: usize, bounds: &mut Bounds) {
        (self.lent, self.next, self.cost) = (bytes, None, 0);
        bounds.transpositions.allow(0);
    }

    /// From now on it makes nothing.
    pub fn stop(&mut self) {
        (self.next, self.cost) = (None, u64::MAX);
    }

    pub fn count_work(&mut self, work: u64) {
        self.unmatched += work;
    }

    /// The work that is still to be done before the next upgrade.
    pub fn work_to_go(&self) -> u64 {
        self.cost.saturating_sub(self.unmatched)
    }

    /// Makes the upgrade that is due, and chooses the next.
    pub fn make(&mut self, bounds: &mut Bounds, control: &Control) -> Result<()> {
        let free = self.free_bytes(bounds);
        let Bounds { layout, goals, kinds, databases, perimeter, balls, .. } = bounds;
        let unwatched = &control.clone().with_watcher(|_| {});
        let cost = std::mem::take(&mut self.cost);
        if let Some(upgrade) = self.next.take() {
            self.unmatched -= cost;
            match upgrade {
                Upgrade::Database(proposal) => {
                    databases.make(layout, proposal, unwatched)?;
                    if databases.is_exact() {
                        *balls = Balls::default();
                    }
                }
                Upgrade::Ball => control.install(|| balls.grow(layout, goals, free, unwatched))?,
                // While it grows, the threads hold copies of its parts.
                Upgrade::Perimeter => {
                    let bytes = usize::midpoint(perimeter.bytes(), free);
                    perimeter.grow(layout, goals, kinds, bytes, control)?;
                }
            }
        }
        self.choose(bounds);
        Ok(())
    }

    /// Chooses the cheapest of a ball, a pattern database and a level of the perimeter, and lets the
    /// transposition table have a share of the memory that is left. Balls come before any database.
    fn choose(&mut self, bounds: &mut Bounds) {
        let free = self.free_bytes(bounds);
        let Bounds { layout, goals, kinds, databases, perimeter, balls, transpositions, .. } =
            bounds;
        let rival = match balls.cost() {
            Some(cost) => Some((cost, Upgrade::Ball)),
            None => {
                // Beside the balls, only the exact distances help. Making each smaller database
                // first took over twice as long on long lists of problems.
                let bytes = databases.bytes() + free - free / 8;
                let most = if balls.covers(0) { u64::MAX } else { 0 };
                let exact = databases.propose_exact(layout, goals, most, bytes);
                let proposal = exact.or_else(|| databases.propose(layout, goals, bytes));
                proposal.map(|proposal| (proposal.cost, Upgrade::Database(proposal)))
            }
        };
        let share = match (&rival, perimeter.cost()) {
            (Some(_), _) => free / 8,
            (None, Some(_)) => free / 3,
            (None, None) => free / 3 * 2,
        };
        transpositions.allow(transpositions.bytes() + share);

        // Databases that name a good part of the wagons rule out most of what the perimeter would.
        // Holding it back then saved up to 14% on problems of 13 wagons.
        let is_held_back = kinds.len() > 5 && 4 * databases.strength() > kinds.len();
        let factor = if is_held_back || balls.cost().is_some_and(|cost| cost < 5 * FIRST_COST) {
            30
        } else {
            1
        };
        // The first balls take in all of the perimeter.
        let level = perimeter
            .cost()
            .filter(|_| !balls.covers(0))
            .map(|cost| (factor * cost, Upgrade::Perimeter));
        match rival.into_iter().chain(level).min_by_key(|&(cost, _)| cost) {
            Some((cost, upgrade)) => (self.next, self.cost) = (Some(upgrade), cost),
            None => self.stop(),
        }
    }
}
