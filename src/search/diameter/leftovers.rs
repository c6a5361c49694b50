//! Closing the pairs of classes in which Rule 2 has left a few suspects, by the guided search.
//!
//! Most such suspects are just L apart, on paths that pass no anchor. In a large graph it costs far
//! less to find those paths than to search from their classes.

use itertools::Itertools;

use super::exact::Exact;
use super::graph::{Pair, Vertex};
use super::proof::Proof;
use super::search::UNKNOWN;
use super::sources::OpenPair;
use crate::error::Result;

/// In the time that the guided search takes to make its tables for a goal, a whole search visits
/// about this many positions, times the square root of the size of the graph.
const POSITIONS_PER_GOAL: u64 = 60_000;
/// And so many in the time that it then takes for one suspect.
const POSITIONS_PER_LEFTOVER: u64 = 3_000_000;
/// About how many more searches the failed pairs would take, if they have so many goals or more.
const SEARCHES_SAVED: usize = 3;
/// How many whole searches one in parts costs, with the more that it takes since it keeps less.
const COST_OF_PARTS: u64 = 4;

/// Suspects that are all seen from one vertex.
struct Leftovers {
    goal: Vertex,
    others: Vec<Vertex>,
}

impl Proof<'_> {
    /// **Collective.** Closes all the `failed` pairs, if that costs less than more searches. Says
    /// whether it did.
    pub fn close_leftovers(&mut self, failed: &[OpenPair]) -> Result<bool> {
        let volume = self.graph.volume();
        let search = if self.is_in_parts() { COST_OF_PARTS * volume } else { volume };
        let search = self.options.search_cost.unwrap_or(search);
        let goal = POSITIONS_PER_GOAL * volume.isqrt();
        if search < goal {
            return Ok(false);
        }
        let Some(pairs) = self.uncleared(failed, (search / POSITIONS_PER_LEFTOVER) as usize)?
        else {
            return Ok(false);
        };
        let by_goal = self.by_goal(pairs);
        if by_goal.len() as u64 * goal > by_goal.len().min(SEARCHES_SAVED) as u64 * search {
            return Ok(false);
        }

        self.make_room();
        for Leftovers { goal, others } in by_goal {
            let mut exact = Exact::new(self.graph, goal, self.guide_bytes(), false, self.control)?;
            for other in others {
                let checkpoint = &self.searcher.checkpoint;
                if let Some(moves) = exact.beyond(other, self.longest(), UNKNOWN, checkpoint)? {
                    self.searcher.note(Pair { moves, ends: [goal, other] });
                }
            }
        }
        for pair in failed {
            self.bounds.lower(pair.classes(), self.longest());
        }
        Ok(true)
    }

    /// **Collective.** The pairs of vertices that Rule 2 does not clear, unless there are over `most`.
    fn uncleared(&self, failed: &[OpenPair], most: usize) -> Result<Option<Vec<[Vertex; 2]>>> {
        let most = most.min(self.options.most_listed);
        let rule = self.rule_two(self.longest());
        let mut pairs = Vec::new();
        for pair in failed {
            let [b, c] = pair.classes();
            let Some(suspects) = rule.fewest(b, c) else { return Ok(None) };
            let left = rule.uncleared(suspects, most - pairs.len())?;
            pairs.extend(left.into_iter().map(|y| [suspects.anchor.vertex, y]));
            if pairs.len() > most {
                return Ok(None);
            }
        }
        // Ranks find them in another order than one process does.
        pairs.sort_by_cached_key(|ends| ends.map(|end| end.address().number(end.order.len())));
        Ok(Some(pairs))
    }

    /// Shares the pairs among few goals: each time, the class that most have an end in takes those.
    fn by_goal(&self, mut pairs: Vec<[Vertex; 2]>) -> Vec<Leftovers> {
        let graph = self.graph;
        let class_of = |vertex: &Vertex| graph.classes.of(vertex.shape);
        let mut by_goal = Vec::new();
        while let Some((_, class)) = pairs
            .iter()
            .flatten()
            .map(class_of)
            .counts()
            .into_iter()
            .map(|(class, ends)| (ends, class))
            .max()
        {
            let goal = graph.source(class, self.options.method.labelling);
            let taken = pairs.extract_if(.., |ends| ends.iter().any(|end| class_of(end) == class));
            let others = taken.map(|[x, y]| match class_of(&x) == class {
                true => graph.carried(y, x, goal),
                false => graph.carried(x, y, goal),
            });
            by_goal.push(Leftovers { goal, others: others.collect() });
        }
        by_goal
    }
}
