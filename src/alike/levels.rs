//! Breadth-first search from a set of vertices, each of which may have a head start.

use rayon::prelude::*;

use super::graph::{Graph, Size, Vertex};
use super::hubs::Link;
use crate::control::Control;
use crate::error::Result;

/// The level of a vertex that no seed leads to.
pub const UNREACHED: u32 = u32::MAX;

/// A thread takes shapes with at least this many words in all, which pays for waking it.
const WORDS_A_TASK: usize = 1 << 15;

/// For each vertex, the least that a seed's level plus its distance from that seed comes to.
pub struct Levels<'a> {
    graph: &'a Graph,
    of_vertex: Vec<u32>,
    /// The least level of each hub's members.
    of_hub: Vec<u32>,
}

/// For each shape, the words that have just been given a level.
type Frontier = Vec<Vec<u32>>;

impl<'a> Levels<'a> {
    /// The most bytes that it takes: a level, and a place in a growing frontier.
    pub fn bytes(size: Size) -> usize {
        (size.vertices + size.hubs) * 3 * size_of::<u32>()
    }

    /// No seeds yet.
    pub fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            of_vertex: vec![UNREACHED; graph.len()],
            of_hub: vec![UNREACHED; graph.hubs()],
        }
    }

    /// The level of each vertex.
    pub fn of_vertices(&self) -> &[u32] {
        &self.of_vertex
    }

    /// The same, to keep.
    pub fn into_vertices(self) -> Vec<u32> {
        self.of_vertex
    }

    /// Adds seeds with their levels, which must ascend. It visits only the vertices whose levels
    /// fall, and tells `watch` each level with the number of those.
    pub fn add(
        &mut self,
        seeds: impl IntoIterator<Item = (u32, Vertex)>,
        control: &Control,
        mut watch: impl FnMut(u32, usize),
    ) -> Result<()> {
        let Self { graph, of_vertex, of_hub } = self;
        let mut seeds = seeds.into_iter().peekable();
        let mut level = seeds.peek().map_or(0, |&(level, _)| level);
        let mut frontier = vec![Vec::new(); graph.shapes.len()];
        loop {
            control.check()?;
            while let Some((_, seed)) = seeds.next_if(|seed| seed.0 == level) {
                if level < of_vertex[seed as usize] {
                    of_vertex[seed as usize] = level;
                    let (shape, word) = graph.split(seed);
                    frontier[shape].push(word);
                }
            }
            let fallen = frontier.iter().map(Vec::len).sum();
            if fallen == 0 && seeds.peek().is_none() {
                return Ok(());
            }
            watch(level, fallen);
            let hubs = lower(graph, frontier, &graph.hubs.members, of_hub, level);
            level += 1;
            frontier = lower(graph, hubs, &graph.hubs.of_shape, of_vertex, level);
        }
    }
}

/// Lowers to `level` the `levels` of all that have `links` to `frontier`, and returns those that fell.
fn lower(
    graph: &Graph,
    frontier: Frontier,
    links: &[Vec<Link>],
    levels: &mut [u32],
    level: u32,
) -> Frontier {
    let shapes = levels.par_chunks_mut(graph.words.len()).zip(links);
    let fallen =
        shapes.with_min_len(WORDS_A_TASK.div_ceil(graph.words.len())).map(|(levels, links)| {
            let mut fallen = Vec::new();
            for link in links {
                let table = graph.table(link.back);
                for &word in &frontier[link.shape as usize] {
                    let word = table.map_or(word, |table| table[word as usize]);
                    if level < levels[word as usize] {
                        levels[word as usize] = level;
                        fallen.push(word);
                    }
                }
            }
            fallen
        });
    fallen.collect()
}
