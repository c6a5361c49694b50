//! What to do next, until the [`Proof`] is complete. This affects speed alone.

use rayon::prelude::*;

use super::budget::Budget;
use super::graph::Graph;
use super::leftovers::Leftovers;
use super::options::Options;
use super::proof::Proof;
use super::saved::SavedSearch;
use super::searcher::Allowance;
use super::sources::{OpenPair, first_source, next_source, source_of};
use super::suspects::Anchored;
use crate::control::{Control, Progress, Stage};
use crate::engine::Room;
use crate::error::Result;

/// A search visits about this many positions in the time that Rule 2 takes for one suspect.
const POSITIONS_PER_SUSPECT: u64 = 160;
/// What each shape of a pair costs Rule 2 beside its suspects, in suspects.
const SUSPECTS_PER_SHAPE: u64 = 20;
/// A search that is mostly on disk takes about so many times as long as one in memory.
const COST_OF_THE_DISK: u64 = 5;

pub struct Strategy<'a> {
    graph: &'a Graph,
    budget: Budget,
    options: &'a Options,
    control: &'a Control,
    /// The searches in the checkpoint that have not been taken up.
    waiting: Vec<SavedSearch>,
    /// For each class that is closed, the search after which it was.
    pub closed_by: Vec<Option<usize>>,
}

impl<'a> Strategy<'a> {
    pub fn new(
        graph: &'a Graph,
        budget: Budget,
        options: &'a Options,
        waiting: Vec<SavedSearch>,
        control: &'a Control,
    ) -> Self {
        let closed_by = vec![None; graph.classes.len()];
        Self { graph, budget, options, control, waiting, closed_by }
    }

    /// **Collective.** Closes every class.
    pub fn complete(&mut self, proof: &mut Proof) -> Result<()> {
        let classes = self.graph.classes.len();
        let mut next = Some(first_source(self.graph));
        while let Some(class) = next {
            self.add_search(proof, class)?;
            next = if self.options.by_shape {
                // Every class in turn, round to the first.
                (proof.searches().len() < classes).then_some((class + 1) % classes)
            } else {
                self.close_pairs(proof)?
            };
            for (class, closed_by) in self.closed_by.iter_mut().enumerate() {
                if closed_by.is_none() && !proof.is_open(class) {
                    *closed_by = Some(proof.searches().len() - 1);
                }
            }
        }
        Ok(())
    }

    /// **Collective.** Adds the search from a class, unless the checkpoint has a better idea.
    fn add_search(&mut self, proof: &mut Proof, mut class: usize) -> Result<()> {
        let allowance = self.make_room(proof);
        while let Some(search) = self.next_saved(class) {
            proof.lend(self.budget.of_a_rank(allowance.held + allowance.own))?;
            if proof.take_up(&search, allowance.own)? {
                return Ok(());
            }
        }
        if self.options.rule_two {
            let is_news = |&(moves, class): &(u16, usize)| {
                moves > proof.longest().moves && proof.is_open(class)
            };
            class = proof.hints()?.into_iter().filter(is_news).max().map_or(class, |it| it.1);
        }

        let source = source_of(self.graph, class, self.options.method.labelling);
        let number = proof.searches().len() + 1;
        let open = self.closed_by.iter().filter(|closed_by| closed_by.is_none()).count();
        proof.search(source, allowance, |level, coverage, longest| {
            let progress = Progress::new(number, level.into(), coverage);
            let diameter = Some(Stage { open, at_least: longest.into() });
            self.control.report(Progress { diameter, ..progress });
        })
    }

    /// The saved search from a class, so that a run that is taken up again goes as an unbroken one.
    /// Failing that, any other saved search comes before a new one. But an audit must not lean on
    /// the work that it checks, and the counts by shape need the class itself.
    fn next_saved(&mut self, class: usize) -> Option<SavedSearch> {
        let source = source_of(self.graph, class, self.options.method.labelling);
        let is_wanted = |search: &SavedSearch| search.is_from(source);
        let own = self.waiting.iter().position(is_wanted);
        let any = (self.options.rule_two && !self.waiting.is_empty()).then_some(0);
        own.or(any).map(|index| self.waiting.remove(index))
    }

    /// Forgets the largest fringes, which clear least, until there is room for another search's.
    fn make_room(&self, proof: &mut Proof) -> Allowance {
        let own = self.budget.fringe_bytes / 2;
        loop {
            let held = proof.searches().iter().map(Anchored::bytes).sum();
            if held <= own {
                return Allowance { own, held };
            }
            let largest = |&index: &usize| {
                let anchored = &proof.searches()[index];
                (anchored.search.fringes.front().map(|beyond| beyond.bytes), anchored.bytes())
            };
            proof.forget((0..proof.searches().len()).max_by_key(largest).expect("one holds them"));
        }
    }

    /// **Collective.** Closes pairs by Rule 2, once that may close them all for less than a search.
    /// Until then each further search only makes it cheaper. Returns the next class to search from,
    /// unless none is open.
    fn close_pairs(&mut self, proof: &mut Proof) -> Result<Option<usize>> {
        let budget = self.graph.volume() / POSITIONS_PER_SUSPECT;
        let mut open = open_pairs(proof, self.options.rule_two);
        let cost = open.iter().map(|pair| u64::from(pair.suspects)).sum::<u64>();
        let is_known = open.iter().all(|pair| pair.suspects < u32::MAX);
        if is_known && cost <= budget * self.dearness() {
            let pairs: Vec<_> = open.iter().map(OpenPair::classes).collect();
            let mut cleared = proof.close_by_rule_two(&pairs)?.into_iter();
            open.retain(|_| cleared.next() == Some(false));
            open.iter_mut().for_each(|pair| pair.has_failed = true);
            if let Some(class) = self.close_leftovers(proof, &mut open)? {
                return Ok(Some(class));
            }
        }
        Ok((!open.is_empty()).then(|| next_source(&proof.rule_two(), &open, budget)))
    }

    /// How many times a search costs what it would in memory. Where it is not 1, the fringes have
    /// too little room, and so the witnesses may depend on the memory anyway.
    fn dearness(&self) -> u64 {
        if self.budget.is_cramped && self.budget.room.bytes < Room::copy(self.graph.size()) / 2 {
            COST_OF_THE_DISK
        } else {
            1
        }
    }

    /// **Collective.** Closes the `failed` pairs by plans, if that costs less than more searches.
    /// Returns a class that seems to have a position beyond L, if it meets one.
    fn close_leftovers(
        &mut self,
        proof: &mut Proof,
        failed: &mut Vec<OpenPair>,
    ) -> Result<Option<usize>> {
        let search = self.options.search_cost.unwrap_or(self.dearness() * self.graph.volume());
        let Some(leftovers) = Leftovers::list(proof, failed, search)? else { return Ok(None) };
        let held = self.budget.of_a_rank(proof.searches().iter().map(Anchored::bytes).sum());
        let for_guide = self.budget.room.bytes.saturating_sub(held) / 3 * 2;
        proof.lend(held + for_guide)?;
        let far = leftovers.close(proof, for_guide, self.control)?;
        failed.retain(|pair| proof.bounds().of(pair.classes()) > proof.longest().moves);
        Ok(far)
    }
}

/// The pairs of classes that are open, each with what Rule 2 would cost if it `is_allowed`.
pub fn open_pairs(proof: &Proof, is_allowed: bool) -> Vec<OpenPair> {
    let rule = &proof.rule_two();
    let classes = &rule.graph.classes;
    let rows = (0..classes.len()).into_par_iter().with_min_len(16);
    let pairs = rows.flat_map_iter(|b| {
        let partners = proof.bounds().open_partners(b, rule.longest).filter(move |&c| c >= b);
        partners.map(move |c| {
            let fewest = rule.fewest(b, c).filter(|_| is_allowed);
            let cost = fewest
                .map(|it| it.count + SUSPECTS_PER_SHAPE * classes.members[it.class].len() as u64);
            let suspects = cost.and_then(|cost| cost.try_into().ok()).unwrap_or(u32::MAX);
            OpenPair { classes: [b as u32, c as u32], suspects, has_failed: false }
        })
    });
    pairs.collect()
}
