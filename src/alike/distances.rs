//! Distances, with a vertex for all the positions that differ by exchanges within [`Kinds`].

use itertools::Itertools;
use rayon::prelude::*;

use super::graph::{Graph, Size, Vertex};
use super::levels::{Levels, UNREACHED};
use crate::answers::{At, Cost, Distances, HARDEST, Visit, check_rows};
use crate::by_rules::Kinds;
use crate::control::{Control, Progress};
use crate::error::{Error, Result};
use crate::puzzle::{Layout, Pattern};

/// The bit-parallel engine tells apart all the wagons that a pattern names, but a vertex costs it
/// about a hundredth of the time and the memory that it costs here.
const LEAST_SAVING: u32 = 100;
/// With no more named wagons than these, that engine's tiles hold next to nothing, and it looks at each
/// for dozens of levels. From so many wagons on, this search was the quicker.
const FEW_NAMED: usize = 2;
const MANY_WAGONS: usize = 20;
/// About how many links one thread follows in a second,
const LINKS_A_SECOND: f64 = 3e7;
/// and how many places it reads for the tables, where each entry takes a whole word.
const PLACES_A_SECOND: f64 = 5e8;

/// A search from the goals that tells only kinds of wagons apart.
pub struct ByKinds<'a> {
    layout: &'a Layout,
    starts: &'a [Pattern],
    goals: &'a [Pattern],
    kinds: Kinds,
    size: Size,
}

/// What it finds.
struct Found {
    graph: Graph,
    /// The distance of each vertex from the goals.
    levels: Vec<u32>,
    is_start: Vec<bool>,
}

impl<'a> ByKinds<'a> {
    /// The search, if it can be done and is cheaper than that of the bit-parallel engine.
    pub fn if_cheaper(
        layout: &'a Layout,
        starts: &'a [Pattern],
        goals: &'a [Pattern],
        control: &Control,
    ) -> Result<Option<Self>> {
        let named = starts.iter().chain(goals).flat_map(Pattern::named).unique().count();
        // Ranks then each do the whole search, so as to give what one process would.
        let is_sparse = named <= FEW_NAMED && layout.wagons() >= MANY_WAGONS;
        if !is_sparse && (!layout.has_alike() || control.cluster().size() > 1) {
            return Ok(None);
        }
        let kinds = Kinds::told_apart_by(layout, goals).split_by(layout, starts);
        if !is_sparse && kinds.exchanges_of_named(starts, goals) < LEAST_SAVING.into() {
            return Ok(None);
        }
        match Size::of(layout, &kinds.sizes(), control) {
            Err(Error::TooLarge(_)) => Ok(None),
            size => Ok(Some(Self { layout, starts, goals, kinds, size: size? })),
        }
    }

    pub fn cost(&self, control: &Control) -> Cost {
        let sets = 3 * self.size.vertices * size_of::<bool>();
        let places = self.size.entries as f64 * self.layout.wagons() as f64;
        let seconds = self.size.links as f64 / LINKS_A_SECOND + places / PLACES_A_SECOND;
        Cost::in_memory(
            (self.size.bytes + Levels::bytes(self.size) + sets) as u128,
            seconds / control.threads() as f64,
        )
    }

    fn search(&self, control: &Control) -> Result<Found> {
        control.check_memory(self.cost(control).memory, "the search")?;
        let graph = Graph::new(self.layout, self.kinds.all().to_vec(), control)?;
        let goals = graph.matching(self.goals, control)?.into_iter().positions(|is_goal| is_goal);
        let mut levels = Levels::new(&graph);
        let mut reached = 0;
        levels.add(goals.map(|goal| (0, goal as Vertex)), control, |level, vertices| {
            reached += vertices;
            control.report(Progress::new(1, level as usize, reached as f64 / graph.len() as f64));
        })?;
        let levels = levels.into_vertices();
        Ok(Found { is_start: graph.matching(self.starts, control)?, levels, graph })
    }

    /// The distances of all the starts.
    pub fn distances(&self, control: &Control) -> Result<Distances> {
        let found = self.search(control)?;
        let (mut histogram, mut unreachable) = (Vec::<u64>::new(), 0_u64);
        for (_, moves) in found.starts() {
            let Some(moves) = moves else {
                unreachable += 1;
                continue;
            };
            histogram.resize(histogram.len().max(moves + 1), 0);
            histogram[moves] += 1;
        }
        let worst = histogram.len().checked_sub(1);
        let hardest = found.starts().filter(|&(_, moves)| moves.is_some() && moves == worst);
        let hardest =
            hardest.flat_map(|(start, _)| self.kinds.variants(found.graph.position(start)));
        let each = self.kinds.exchanges();
        Ok(Distances {
            hardest: hardest.take(HARDEST).collect(),
            histogram: histogram.into_iter().map(|starts| &each * starts).collect(),
            unreachable: each * unreachable,
        })
    }

    /// Visits the starts that are wanted, nearest first, and those with no way last.
    pub fn each_start(&self, at: At, control: &Control, visit: Visit) -> Result<()> {
        let found = self.search(control)?;
        let wanted = match at {
            At::Every => None,
            At::Moves(moves) => Some(moves),
            At::Worst => Some(found.starts().filter_map(|(_, moves)| moves).max().unwrap_or(0)),
        };
        let starts = found.starts().filter(|&(_, moves)| wanted.is_none() || moves == wanted);
        let mut starts = starts.map(|(start, _)| start).collect_vec();
        check_rows(self.layout, &(self.kinds.exchanges() * starts.len()))?;
        starts.par_sort_unstable_by_key(|&start| (found.levels[start as usize], start));
        for start in starts {
            for position in self.kinds.variants(found.graph.position(start)) {
                control.check()?;
                visit(&position, found.moves(start))?;
            }
        }
        Ok(())
    }
}

impl Found {
    fn moves(&self, vertex: Vertex) -> Option<usize> {
        let level = self.levels[vertex as usize];
        (level != UNREACHED).then_some(level as usize)
    }

    fn starts(&self) -> impl Iterator<Item = (Vertex, Option<usize>)> {
        let starts = self.is_start.iter().positions(|&is_start| is_start);
        starts.map(|start| (start as Vertex, self.moves(start as Vertex)))
    }
}
