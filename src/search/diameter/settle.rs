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
const POSITIONS_PER_GUIDED_SUSPECT: u64 = 10_000_000;
/// The most suspects that it is given at one radius, where there is no other way.
const MOST_GUIDED_SUSPECTS: usize = 1 << 16;

impl Proof<'_> {
    /// **Collective.** Searches in parts, in one way after another, until one is settled.
    pub fn search_in_parts(&mut self, source: Vertex, plan: PartsPlan) -> Result<()> {
        let few =
            (self.graph.volume() / POSITIONS_PER_GUIDED_SUSPECT) as usize + crate::knob("FEW", 100);
        let first = self.searches.len();
        for attempt in self.searcher.attempts(plan) {
            self.make_room();
            if let Some(search) = self.searcher.in_parts(source, plan, attempt)? {
                self.add(search)?;
                if self.settle(first, plan, few)? {
                    return Ok(());
                }
            }
        }
        if self.searches.len() > first && self.settle(first, plan, MOST_GUIDED_SUSPECTS)? {
            return Ok(());
        }
        too_large!(
            "in this memory, the funnels of a search in parts leave too many positions unsettled; raise {Memory}"
        )
    }

    /// Shows that no vertex is more than L from the source of the searches from `first` on, and
    /// raises L where one is. It works inwards from the last fringe, so that L is right early.
    /// Gives up if Rule 2 leaves more than `most` suspects for the guided search.
    fn settle(&mut self, first: usize, plan: PartsPlan, most: usize) -> Result<bool> {
        let last = &self.searches[self.searches.len() - 1].search;
        let Pair { moves, ends: [source, sample] } = last.farthest;
        let mut radius = (last.first_radius + last.fringes.len() as u16).max(self.longest());
        let mut exact = Exact::new(
            self.graph,
            source,
            plan.ball_bytes,
            self.options.other_track,
            self.control,
        )?;
        exact.check(sample, moves)?;

        let mut settled = HashSet::new();
        let mut bound = UNKNOWN;
        while radius >= self.longest() {
            let Some(suspects) = self.beyond(first, radius, most + settled.len())? else {
                return Ok(false);
            };
            if crate::knob("V", 0) > 0 {
                eprintln!("  settle radius {radius} suspects {}", suspects.len());
            }
            for suspect in suspects {
                if radius < self.longest() || !settled.insert(suspect) {
                    continue;
                }
                let checkpoint = &self.searcher.checkpoint;
                let t = std::time::Instant::now();
                if let Some(moves) = exact.beyond(suspect, self.longest(), bound, checkpoint)? {
                    self.searcher.note(Pair { moves, ends: [source, suspect] });
                    if crate::knob("V", 0) > 0 {
                        eprintln!("  exact {moves} in {:?}", t.elapsed());
                    }
                }
            }
            bound = radius;
            let Some(smaller) = radius.checked_sub(1) else { break };
            radius = smaller;
        }
        let longest = self.longest();
        for Anchored { search, .. } in &mut self.searches[first..] {
            search.depths.iter_mut().for_each(|depth| *depth = longest.min(*depth));
        }
        Ok(true)
    }

    /// The vertices that may be beyond `radius` from the source of the searches from `first` on,
    /// unless there are more than `most`, or some class's fringes do not reach in so far.
    fn beyond(&self, first: usize, radius: u16, most: usize) -> Result<Option<Vec<Vertex>>> {
        let searches = &self.searches[first..];
        let source = self.graph.classes.of(searches[0].search.source.shape);
        // Without Rule 2, only the same source's other searches clear a suspect.
        let trusted = if self.options.rule_two { &self.searches[..] } else { searches };
        let rule = RuleTwo { searches: trusted, ..self.rule_two(radius) };
        let each_class =
            (0..self.graph.classes.len()).into_par_iter().with_max_len(1).map(|class| {
                let known = searches.iter().filter_map(|Anchored { search, anchors }| {
                    let far = search.far(class, radius);
                    Some(Suspects {
                        anchor: anchors.get(source)?.first()?,
                        class,
                        far,
                        count: far.count(class)?,
                    })
                });
                known
                    .min_by_key(|suspects| suspects.count)
                    .map_or(Ok(None), |it| rule.uncleared(it, most))
            });
        let by_class: Option<Vec<_>> = each_class.collect::<Result<_>>()?;
        Ok(by_class.map(|lists| lists.concat()).filter(|suspects| suspects.len() <= most))
    }
}
