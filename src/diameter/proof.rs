//! What has been proved of a diameter: L, and a bound for each pair of classes.
//!
//! This type alone can change either, and it keeps two invariants.
//!
//! 1. The two ends of `longest` are just L moves apart. L rises only in [`raise`], by a level
//!    of an exhaustive search that was made now or saved. It alone makes and saves those.
//! 2. No two positions of a component are farther apart than the bound of their classes. A bound falls
//!    only by Rule 1, by Rule 2, or by Rule 2 together with plans that the rules have replayed.
//!
//! So once no bound exceeds L, it is the diameter. Whoever calls these methods may choose any sources,
//! budgets and plans, in any order. A bad choice costs time, and cannot make an answer wrong.
//! Ranks that choose differently are stopped.

use rayon::prelude::*;

use super::anchors::anchors;
use super::bounds::Bounds;
use super::checkpoint::Checkpoint;
use super::checks::{check_levels, check_symmetry};
use super::graph::{Graph, Pair, Vertex};
use super::older::hints;
use super::saved::{Saved, SavedSearch};
use super::search::{Search, UNKNOWN};
use super::searcher::{Allowance, Searcher};
use super::suspects::{Anchored, RuleTwo};
use crate::control::Control;
use crate::engine::{Room, Switches};
use crate::error::Result;
use crate::puzzle::Move;

pub struct Proof<'a> {
    graph: &'a Graph,
    searcher: Searcher<'a>,
    saved: Saved<'a>,
    control: &'a Control,
    longest: Pair,
    bounds: Bounds,
    searches: Vec<Anchored>,
}

/// Up to symmetry, all the pairs of positions of two classes that Rule 2 cannot show to be within
/// `moves`. Only a [`Proof`] makes one.
pub struct Uncleared {
    classes: [usize; 2],
    moves: u16,
    pairs: Vec<[Vertex; 2]>,
}

impl Uncleared {
    pub fn pairs(&self) -> &[[Vertex; 2]] {
        &self.pairs
    }
}

/// Takes the source of an exhaustive search and a vertex of one of its levels as the longest, if they are.
fn raise(longest: &mut Pair, level: Pair) {
    if level.moves > longest.moves {
        *longest = level;
    }
}

impl<'a> Proof<'a> {
    /// **Collective.** At first, all that is known is that some `vertex` is no moves from itself. The
    /// searches have a `room`, of which the fringes will take no more than `most_lent`.
    pub fn new(
        graph: &'a Graph,
        vertex: Vertex,
        switches: Switches,
        room: Room,
        most_lent: u128,
        checkpoint: Checkpoint,
        control: &'a Control,
    ) -> Result<Self> {
        let searcher = Searcher::new(graph, switches, room, most_lent, control)?;
        Ok(Self {
            graph,
            saved: Saved { graph, checkpoint, shared: searcher.shared(), control },
            searcher,
            control,
            longest: Pair { moves: 0, ends: [vertex; 2] },
            bounds: Bounds::new(graph.classes.len()),
            searches: Vec::new(),
        })
    }

    /// The searches that the checkpoint had when it was opened.
    pub fn saved(&self) -> Vec<SavedSearch> {
        self.saved.searches()
    }

    /// **Collective.** What else the checkpoint says, [which is not believed](hints).
    pub fn hints(&self) -> Result<Vec<(u16, usize)>> {
        hints(&self.saved)
    }

    /// Leaves so many bytes of the searches' room to the caller, until the next search.
    pub fn lend(&mut self, bytes: u128) -> Result<()> {
        self.searcher.lend(bytes)
    }

    #[cfg(test)]
    pub fn searcher(&mut self) -> &mut Searcher<'a> {
        &mut self.searcher
    }

    /// Two vertices that are L apart.
    pub fn longest(&self) -> Pair {
        self.longest
    }

    pub fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    pub fn searches(&self) -> &[Anchored] {
        &self.searches
    }

    /// Whether some position of a class may be more than L from another.
    pub fn is_open(&self, class: usize) -> bool {
        self.bounds.open_partners(class, self.longest.moves).next().is_some()
    }

    /// Whether L is the diameter.
    pub fn is_complete(&self) -> bool {
        !(0..self.graph.classes.len()).any(|class| self.is_open(class))
    }

    /// **Collective.** Searches from `source`, and saves that. `watch` is told each level, what part
    /// of the graph it covers, and L.
    pub fn search(
        &mut self,
        source: Vertex,
        allowance: Allowance,
        watch: impl Fn(u16, f64, u16),
    ) -> Result<()> {
        let search = self.searcher.search(source, allowance, |farthest, coverage| {
            raise(&mut self.longest, farthest);
            watch(farthest.moves, coverage, self.longest.moves);
        })?;
        self.learn(search)?;
        self.saved.save(&self.searches[self.searches.len() - 1].search, allowance.own > 0)
    }

    /// **Collective.** Takes up a saved search, with some of its fringes. Says whether it could be read.
    pub fn take_up(&mut self, which: &SavedSearch, fringe_bytes: u64) -> Result<bool> {
        let Some(search) = self.saved.load(which, fringe_bytes)? else { return Ok(false) };
        // Only an exhaustive search has levels.
        if search.levels.is_some() {
            raise(&mut self.longest, search.farthest);
        }
        self.learn(search).map(|()| true)
    }

    /// Checks a search, alone and against the earlier ones, applies Rule 1, and keeps it for Rule 2.
    fn learn(&mut self, search: Search) -> Result<()> {
        check_levels(self.graph, &search)?;
        for earlier in &self.searches {
            check_symmetry(self.graph, &earlier.search, &search)?;
        }
        let classes = &self.graph.classes;
        self.bounds.learn(classes.distances(classes.of(search.source.shape)), &search.depths);

        // An anchor is of use as far out as the fringes reach in, and L may yet grow by one.
        let depths = search.depths.iter().copied().filter(|&depth| depth != UNKNOWN);
        let last_radius = search.first_radius + search.fringes.len() as u16;
        let deepest = depths.fold(self.longest.moves.max(last_radius), u16::max);
        let radius = if search.fringes.is_empty() { 0 } else { deepest + 1 - search.first_radius };
        let anchors = anchors(self.graph, search.source, radius);
        self.searches.push(Anchored { search, anchors });
        Ok(())
    }

    /// Forgets the largest fringe of one search. Rule 2 then clears less.
    pub fn forget(&mut self, search: usize) {
        self.searches[search].forget();
    }

    /// Rule 2, for L.
    pub fn rule_two(&self) -> RuleTwo<'_> {
        RuleTwo {
            graph: self.graph,
            searches: &self.searches,
            longest: self.longest.moves,
            shared: self.saved.shared.as_deref(),
            control: self.control,
        }
    }

    /// **Collective.** What Rule 2 leaves of two classes, unless that is more than `most` pairs.
    pub fn uncleared(&self, classes: [usize; 2], most: usize) -> Result<Option<Uncleared>> {
        let rule = self.rule_two();
        let suspects = rule.fewest(classes[0], classes[1]);
        let chosen =
            suspects.map(|it| (it.anchor.vertex.address(), it.anchor.moves, it.class, it.count));
        self.control.cluster().agree((classes, most, rule.longest, chosen))?;
        let Some(suspects) = suspects else { return Ok(None) };
        let Some(left) = rule.uncleared(suspects, most)? else { return Ok(None) };
        let pairs = left.into_iter().map(|y| [suspects.anchor.vertex, y]).collect();
        Ok(Some(Uncleared { classes, moves: rule.longest, pairs }))
    }

    /// **Collective.** Closes each of these pairs of classes that Rule 2 leaves nothing of. Says
    /// which it closed.
    pub fn close_by_rule_two(&mut self, pairs: &[[usize; 2]]) -> Result<Vec<bool>> {
        let attempt = |&classes: &[usize; 2]| Ok(self.uncleared(classes, 0)?.is_some());
        // Ranks that share the fringes must take the pairs in step.
        let cleared: Vec<bool> = match self.saved.shared {
            Some(_) => pairs.iter().map(attempt).collect::<Result<_>>()?,
            None => pairs.par_iter().with_max_len(4).map(attempt).collect::<Result<_>>()?,
        };
        for (&classes, _) in pairs.iter().zip(&cleared).filter(|&(_, &is_cleared)| is_cleared) {
            self.bounds.lower(classes, self.longest.moves);
        }
        Ok(cleared)
    }

    /// Closes a pair of classes, if each pair that is `left` of them has a short enough plan from one
    /// end to the other. Says whether it did.
    pub fn close_by_plans(
        &mut self,
        left: &Uncleared,
        plan_for: impl Fn([Vertex; 2]) -> Vec<Move>,
    ) -> bool {
        let is_joined = |&[x, y]: &[Vertex; 2]| {
            let plan = plan_for([x, y]);
            plan.len() <= left.moves.into() && (self.leads(&plan, x, y) || self.leads(&plan, y, x))
        };
        let is_closed = left.pairs.iter().all(is_joined);
        if is_closed {
            self.bounds.lower(left.classes, left.moves);
        }
        is_closed
    }

    /// Whether the rules allow a `plan`, and it leads from one vertex to the other.
    fn leads(&self, plan: &[Move], from: Vertex, to: Vertex) -> bool {
        let mut position = self.graph.position(from);
        plan.iter().all(|&step| self.graph.layout().play(&mut position, step).is_ok())
            && position == self.graph.position(to)
    }
}
