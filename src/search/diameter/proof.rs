//! Searching from class after class until none is open.

use rayon::prelude::*;

use super::anchors::anchors;
use super::bounds::Bounds;
use super::checks::check_symmetry;
use super::graph::Graph;
use super::options::Options;
use super::plan::Plan;
use super::search::{Search, UNKNOWN};
use super::searcher::Searcher;
use super::sources::{OpenPair, likely_sources, next_source};
use super::suspects::{Anchored, RuleTwo};
use crate::control::Control;
use crate::error::Result;

/// A search visits about this many positions in the time that Rule 2 takes for one suspect.
const POSITIONS_PER_SUSPECT: u64 = 160;
/// What each shape of a pair costs Rule 2 beside its suspects, in suspects.
const SUSPECTS_PER_SHAPE: u64 = 20;

/// What is known so far.
pub struct Proof<'a> {
    pub graph: &'a Graph,
    plan: Plan,
    pub options: &'a Options,
    pub control: &'a Control,
    pub searcher: Searcher<'a>,
    pub bounds: Bounds,
    pub searches: Vec<Anchored>,
    /// For each class that is closed, the search after which it was.
    pub closed_by: Vec<Option<usize>>,
}

impl<'a> Proof<'a> {
    pub fn new(
        graph: &'a Graph,
        plan: Plan,
        options: &'a Options,
        searcher: Searcher<'a>,
        control: &'a Control,
    ) -> Self {
        let classes = graph.classes.len();
        let (bounds, closed_by) = (Bounds::new(classes), vec![None; classes]);
        Self { graph, plan, options, control, searcher, bounds, searches: Vec::new(), closed_by }
    }

    /// L, the longest distance found.
    pub fn longest(&self) -> u16 {
        self.searcher.longest.moves
    }

    /// **Collective.** Closes every class, after which the longest distance found is the diameter.
    pub fn complete(&mut self) -> Result<()> {
        let classes = self.graph.classes.len();
        let mut next = Some(likely_sources(self.graph)[0]);
        while let Some(class) = next {
            self.search_from(class)?;
            next = if self.options.by_shape {
                // Every class in turn, round to the first.
                Some((class + 1) % classes).filter(|_| self.searches.len() < classes)
            } else {
                self.close_pairs()?
            };
            for class in 0..classes {
                if self.closed_by[class].is_none() && !self.bounds.is_open(class, self.longest()) {
                    self.closed_by[class] = Some(self.searches.len() - 1);
                    self.searcher.open -= 1;
                }
            }
        }
        Ok(())
    }

    /// **Collective.** Searches from a class, which closes it, and applies Rule 1.
    pub fn search_from(&mut self, class: usize) -> Result<()> {
        let source = self.graph.source(class, self.options.method.labelling);
        match self.plan.parts {
            None => {
                self.make_room();
                let search = self.searcher.whole(source)?;
                self.add(search)?;
            }
            Some(plan) => self.search_in_parts(source, plan)?,
        }
        let depths = &self.searches[self.searches.len() - 1].search.depths;
        self.bounds.learn(self.graph.classes.distances(class), depths);
        Ok(())
    }

    pub fn add(&mut self, search: Search) -> Result<()> {
        for earlier in &self.searches {
            check_symmetry(self.graph, &earlier.search, &search)?;
        }
        // An anchor is of use as far out as the fringes reach in, and L may yet grow by one.
        let deepest = search
            .depths
            .iter()
            .filter(|&&depth| depth != UNKNOWN)
            .fold(self.longest(), |a, &b| a.max(b));
        let is_anchored = self.options.rule_two && !search.fringes.is_empty();
        let radius =
            if is_anchored { (deepest + 1).saturating_sub(search.first_radius) } else { 0 };
        let anchors = anchors(self.graph, search.source, radius);
        self.searches.push(Anchored { search, anchors });
        self.searcher.finished += 1;
        Ok(())
    }

    /// Forgets the largest fringes, which clear least, until there is room for another search's.
    pub fn make_room(&mut self) {
        while self.searches.iter().map(Anchored::bytes).sum::<u64>() > self.plan.fringe_bytes / 2 {
            let largest =
                |it: &&mut Anchored| (it.search.fringes.front().map(|it| it.bytes), it.bytes());
            self.searches.iter_mut().max_by_key(largest).expect("something is kept").forget();
        }
    }

    pub fn is_in_parts(&self) -> bool {
        self.plan.parts.is_some()
    }

    /// The bytes that are free between searches, for the guided search. A ball in parts has gone.
    pub fn guide_bytes(&self) -> u128 {
        let kept = self.searches.iter().map(Anchored::bytes).sum::<u64>();
        let unused = u128::from(self.plan.fringe_bytes.saturating_sub(kept));
        let spare = u128::from(self.control.memory()).saturating_sub(self.plan.bytes);
        match self.plan.parts {
            Some(parts) => unused + parts.ball_bytes + spare / 2,
            None => unused / self.control.cluster().size() as u128 + spare / 2,
        }
    }

    pub fn rule_two(&self, longest: u16) -> RuleTwo<'_> {
        let shared = self.searcher.shared();
        RuleTwo {
            graph: self.graph,
            searches: &self.searches,
            longest,
            shared,
            control: self.control,
        }
    }

    /// **Collective.** Closes pairs by Rule 2, once that may close them all for less than a search.
    /// Until then each further search only makes it cheaper. Returns the next class to search from,
    /// unless none is open.
    fn close_pairs(&mut self) -> Result<Option<usize>> {
        let budget = self.graph.volume() / POSITIONS_PER_SUSPECT;
        let mut open = self.open_pairs();
        let cost = open.iter().map(|pair| u64::from(pair.suspects)).sum::<u64>();
        let is_known = open.iter().all(|pair| pair.suspects < u32::MAX);
        if is_known && cost <= budget {
            open = self.try_pairs(open)?;
        }
        if open.iter().any(|pair| pair.has_failed) && self.close_leftovers(&open)? {
            return Ok(None);
        }
        let rule = self.rule_two(self.longest());
        Ok((!open.is_empty()).then(|| next_source(&rule, &open, budget)))
    }

    pub fn open_pairs(&self) -> Vec<OpenPair> {
        let rule = &self.rule_two(self.longest());
        let classes = &self.graph.classes;
        let rows = (0..classes.len()).into_par_iter().with_min_len(16);
        let pairs = rows.flat_map_iter(|b| {
            let partners = self.bounds.open_partners(b, self.longest()).filter(move |&c| c >= b);
            partners.map(move |c| {
                let fewest = rule.fewest(b, c).filter(|_| self.options.rule_two);
                let cost = fewest.map(|it| {
                    it.count + SUSPECTS_PER_SHAPE * classes.members[it.class].len() as u64
                });
                let suspects = cost.and_then(|cost| cost.try_into().ok()).unwrap_or(u32::MAX);
                OpenPair { classes: [b as u32, c as u32], suspects, has_failed: false }
            })
        });
        pairs.collect()
    }

    /// **Collective.** Closes the pairs whose suspects are all cleared, and returns the others.
    pub fn try_pairs(&mut self, pairs: Vec<OpenPair>) -> Result<Vec<OpenPair>> {
        let longest = self.longest();
        let rule = self.rule_two(longest);
        let attempt = |pair: &OpenPair| {
            let [b, c] = pair.classes();
            let Some(suspects) = rule.fewest(b, c) else { return Ok(false) };
            Ok(rule.uncleared(suspects, 0)?.is_empty())
        };
        // Ranks that share the fringes must take the pairs in step.
        let cleared: Vec<bool> = match rule.shared {
            Some(_) => pairs.iter().map(attempt).collect::<Result<_>>()?,
            None => pairs.par_iter().with_max_len(4).map(attempt).collect::<Result<_>>()?,
        };
        let mut failed = Vec::new();
        for (pair, is_cleared) in pairs.into_iter().zip(cleared) {
            if is_cleared {
                self.bounds.lower(pair.classes(), longest);
            } else {
                failed.push(OpenPair { has_failed: true, ..pair });
            }
        }
        Ok(failed)
    }
}
