//! Finding plans for the few suspects that Rule 2 has left. This affects speed alone.
//!
//! Most such suspects are just L apart, on paths that pass no anchor. In a large graph it costs far
//! less to find those paths than to search from their classes. The [`Proof`] replays each plan. Where
//! the guided search finds none, that is only a hint of where to search next.

use std::collections::HashMap;

use itertools::Itertools;

use super::graph::{Graph, Vertex};
use super::proof::{Proof, Uncleared};
use super::sources::{OpenPair, source_of};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::exhaustive::method::Labelling;
use crate::guided::Guide;
use crate::puzzle::Move;

/// In the time that the guided search takes to make its tables for a goal, an exhaustive search visits
/// about this many positions, times the square root of the size of the graph.
const POSITIONS_PER_GOAL: u64 = 60_000;
/// And so many in the time that it then takes for one suspect.
const POSITIONS_PER_LEFTOVER: u64 = 3_000_000;
/// And so many for each unit of its work, with the tables that it makes meanwhile.
const POSITIONS_PER_WORK: u64 = 800;
/// Where L is more than so many moves a wagon, the guided search is far slower than these figures.
const MOVES_A_WAGON: usize = 4;
/// About how many more searches the failed pairs would take, if they have so many goals or more.
const SEARCHES_SAVED: usize = 3;
/// The most suspects that are held at one time.
const MOST_LISTED: u64 = 1 << 16;

type Plans = HashMap<[Vertex; 2], Vec<Move>>;

pub struct Leftovers {
    lists: Vec<Uncleared>,
    /// Some classes, each with pairs whose first end is of that class. One guide serves them all.
    by_goal: Vec<(usize, Vec<[Vertex; 2]>)>,
    /// The work after which a guide gives up, since more searches would have been quicker.
    most_work: u64,
}

impl Leftovers {
    /// **Collective.** What Rule 2 leaves of the `failed` pairs, if plans for that would cost less
    /// than more searches, each of which costs as much as visiting `search` positions.
    pub fn list(proof: &Proof, failed: &[OpenPair], search: u64) -> Result<Option<Self>> {
        let graph = proof.rule_two().graph;
        let goal = POSITIONS_PER_GOAL * graph.volume().isqrt();
        let is_deep = usize::from(proof.longest().moves) > MOVES_A_WAGON * graph.layout().wagons();
        if failed.is_empty() || search < goal || is_deep {
            return Ok(None);
        }
        let mut room = (search / POSITIONS_PER_LEFTOVER).min(MOST_LISTED) as usize;
        let mut lists = Vec::new();
        for pair in failed {
            let Some(list) = proof.uncleared(pair.classes(), room)? else { return Ok(None) };
            room -= list.pairs().len();
            lists.push(list);
        }
        let by_goal = by_goal(graph, lists.iter().flat_map(Uncleared::pairs).copied().collect());
        let is_cheaper =
            by_goal.len() as u64 * goal <= by_goal.len().min(SEARCHES_SAVED) as u64 * search;
        let most_work = search / POSITIONS_PER_WORK;
        Ok(is_cheaper.then_some(Self { lists, by_goal, most_work }))
    }

    /// **Collective.** Closes the pairs of classes that it finds all the plans for, in so many `bytes`.
    /// It stops at a suspect that has none, and returns the class of its goal.
    pub fn close(self, proof: &mut Proof, bytes: u128, control: &Control) -> Result<Option<usize>> {
        // Each rank has its own guide, and does the same work.
        let alone = control.alone().with_memory(bytes as u64).with_watcher(|_| ());
        let mut plans = Plans::new();
        let found = match self.find_plans(proof, &mut plans, &alone) {
            Err(Error::TooLarge(_)) => None,
            found => Some(found?),
        };
        let failures = control.cluster().sum(found.is_none().into())?;
        let Some(far) = found.filter(|_| failures == 0) else { return Ok(None) };
        for list in &self.lists {
            proof.close_by_plans(list, |[x, y]| {
                plans.get(&[x, y]).or(plans.get(&[y, x])).cloned().unwrap_or_default()
            });
        }
        Ok(far.filter(|&class| proof.is_open(class)))
    }

    fn find_plans(
        &self,
        proof: &Proof,
        plans: &mut Plans,
        control: &Control,
    ) -> Result<Option<usize>> {
        let (graph, longest) = (proof.rule_two().graph, proof.longest().moves);
        for (class, pairs) in &self.by_goal {
            let goal = source_of(graph, *class, Labelling::Usual);
            let guide = Guide::new(graph.layout(), &[(&graph.position(goal)).into()], control)?;
            let mut guide = guide.with_most_work(self.most_work);
            for &[x, y] in pairs {
                let (start, tracks) = carried(graph, y, x, goal);
                let Some(plan) = guide.plan_within(&graph.position(start), longest.into())? else {
                    return Ok(Some(*class));
                };
                let track = |track: usize| usize::from(tracks[track]);
                let carried_back = plan.into_iter().map(|step| match step {
                    Move::Shunt { siding, hold } => Move::Shunt { siding: track(siding), hold },
                    Move::Card { from, to } => Move::Card { from: track(from), to: track(to) },
                });
                plans.insert([x, y], carried_back.collect());
            }
        }
        Ok(None)
    }
}

/// Shares the pairs among few goals: each time, the class that most have an end in takes those.
fn by_goal(graph: &Graph, mut pairs: Vec<[Vertex; 2]>) -> Vec<(usize, Vec<[Vertex; 2]>)> {
    // Ranks find them in another order than one process does.
    pairs.sort_by_cached_key(|ends| ends.map(|end| end.address().number(end.order.len())));
    let class_of = |vertex: &Vertex| graph.classes.of(vertex.shape);
    let mut by_goal = Vec::new();
    loop {
        let ends = pairs.iter().flatten().map(class_of).counts();
        let Some((_, class)) = ends.into_iter().map(|(class, ends)| (ends, class)).max() else {
            return by_goal;
        };
        let taken = pairs.extract_if(.., |ends| ends.iter().any(|end| class_of(end) == class));
        let turned = taken.map(|[x, y]| if class_of(&x) == class { [x, y] } else { [y, x] });
        by_goal.push((class, turned.collect()));
    }
}

/// The image of `vertex` under a symmetry that takes `from` to `to`, which is of the same class. And
/// for each track of the image, the track that it was.
fn carried(graph: &Graph, vertex: Vertex, from: Vertex, to: Vertex) -> (Vertex, Vec<u16>) {
    let shapes = &graph.space.shapes;
    let exchange = graph.classes.exchange(shapes, from.shape, to.shape);
    let (_, from_order) = shapes.exchanged(from.shape, &exchange, &from.order);
    let (shape, order) = shapes.exchanged(vertex.shape, &exchange, &vertex.order);
    (Vertex { shape, order: to.order.after(&from_order.inverse()).after(&order) }, exchange)
}
