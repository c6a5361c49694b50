//! Closing a class by a search in parts, whose levels are only upper bounds.
//!
//! A vertex that no funnel reaches within L moves is a suspect. Rule 2 clears most. The guided search
//! finds the true distance of the others, and one that is indeed farther becomes the new witness.

use std::collections::HashSet;

use rayon::prelude::*;

use super::exact::Exact;
use super::graph::{Pair, Vertex};
use super::plan::PartsPlan;
use super::proof::Proof;
use super::search::UNKNOWN;
use super::suspects::{Anchored, RuleTwo, Suspects};
use crate::error::{Result, too_large};
use crate::setting::Setting::Memory;

/// The guided search is given one suspect for so many positions, before another way to search in
/// parts is tried.
const POSITIONS_PER_GUIDED_SUSPECT: u64 = 1_000_000;
/// So many of a list that is too long to hold are tried. One that is as far as its bound allows
/// raises L to that bound, and so clears all the others.
const SAMPLE: usize = 16;

impl Proof<'_> {
    /// **Collective.** Searches in parts, in one way after another, until one is settled.
    pub fn search_in_parts(&mut self, source: Vertex, plan: PartsPlan) -> Result<()> {
        let few = (self.graph.volume() / POSITIONS_PER_GUIDED_SUSPECT) as usize + 16;
        let first = self.searches.len();
        for attempt in self.searcher.attempts(plan) {
            self.make_room();
            if let Some(search) = self.searcher.in_parts(source, plan, attempt)? {
                self.add(search)?;
                if self.settle(first, few)? {
                    return Ok(());
                }
            }
        }
        if self.searches.len() > first && self.settle(first, usize::MAX)? {
            return Ok(());
        }
        // A run with more memory must not take up these attempts, and fail as they did.
        self.searcher.discard_attempts(source, plan);
        too_large!(
            "in this memory, the funnels of a search in parts leave too many positions unsettled; raise {Memory}"
        )
    }

    /// Shows that no vertex is more than L from the source of the searches from `first` on, and
    /// raises L where one is. It works inwards from the last fringe, so that L is right early.
    /// Gives up if Rule 2 leaves more than `most` suspects for the guided search.
    fn settle(&mut self, first: usize, most: usize) -> Result<bool> {
        let last = &self.searches[self.searches.len() - 1].search;
        let source = last.source;
        let outermost = (last.first_radius + last.fringes.len() as u16).max(self.longest());
        let mut exact = Exact::new(
            self.graph,
            source,
            self.guide_bytes(),
            self.options.other_track,
            self.control,
        )?;
        exact.check(last.farthest)?;
        // An attempt that was given up may have left its own witness.
        if self.searcher.longest.ends[0] == source && self.longest() > last.farthest.moves {
            exact.check(self.searcher.longest)?;
        }

        let mut radius = outermost;
        let mut settled = HashSet::new();
        // Each vertex of a class whose fringes reach in so far is within this, or else within L.
        let mut bound = UNKNOWN;
        while bound > self.longest() {
            let (suspects, is_sample) = self.beyond(first, radius)?;
            for suspect in suspects {
                if bound <= self.longest() || !settled.insert(suspect) {
                    continue;
                }
                if settled.len() > most {
                    return Ok(false);
                }
                let checkpoint = &self.searcher.checkpoint;
                if let Some(moves) = exact.beyond(suspect, self.longest(), bound, checkpoint)? {
                    self.searcher.note(Pair { moves, ends: [source, suspect] });
                }
            }
            if is_sample && bound > self.longest() {
                return Ok(false);
            }
            bound = radius;
            radius = radius.saturating_sub(1);
        }
        // Every class must have been in the round that reached L, or in the first if L is beyond it.
        let longest = self.longest();
        let is_listed = |class| self.listed(first, class, longest.min(outermost)).is_some();
        if !(0..self.graph.classes.len()).all(is_listed) {
            return Ok(false);
        }
        for Anchored { search, .. } in &mut self.searches[first..] {
            search.depths.iter_mut().for_each(|depth| *depth = longest.min(*depth));
        }
        Ok(true)
    }

    /// The shortest list that the searches from `first` on have of the vertices of a class that may
    /// be beyond `radius`, if their fringes reach in so far.
    fn listed(&self, first: usize, class: usize, radius: u16) -> Option<Suspects<'_>> {
        let lists = self.searches[first..].iter().filter_map(|Anchored { search, anchors }| {
            let source = anchors.get(self.graph.classes.of(search.source.shape))?.first()?;
            let far = search.far(class, radius);
            Some(Suspects { anchor: source, class, far, count: far.count(class)? })
        });
        lists.min_by_key(|suspects| suspects.count)
    }

    /// The vertices of those lists that Rule 2 does not clear, and whether they were too many to
    /// hold, so that these are only a sample.
    fn beyond(&self, first: usize, radius: u16) -> Result<(Vec<Vertex>, bool)> {
        // Without Rule 2, only the same source's other searches clear a suspect.
        let searches = &self.searches[if self.options.rule_two { 0 } else { first }..];
        let rule = RuleTwo { searches, ..self.rule_two(radius) };
        let most = self.options.most_listed / self.graph.classes.len().min(8);
        let classes = (0..self.graph.classes.len()).into_par_iter().with_max_len(1);
        let lists = classes.filter_map(|class| self.listed(first, class, radius));
        let lists: Vec<_> = lists.map(|list| rule.uncleared(list, most)).collect::<Result<_>>()?;
        Ok(match lists.iter().find(|list| list.len() > most) {
            Some(long) => (long.iter().take(SAMPLE).copied().collect(), true),
            None => (lists.concat(), false),
        })
    }
}
