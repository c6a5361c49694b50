//! Many breadth-first searches at once.
//!
//! Each search has a *lane*: one bit at every vertex, which says that the vertex is within the
//! radius of the lane's source. One OR then follows a link for all the lanes. No search leaves its
//! component, so each component has all the lanes to itself.

use rayon::prelude::*;

use super::graph::{Graph, Size, Vertex};
use super::hubs::Link;
use crate::control::Control;
use crate::error::Result;

/// A bit for each lane.
pub type Lanes = u64;
/// How many searches are done at once in a component.
pub const LANES: usize = Lanes::BITS as usize;

/// So many words are worked on at a time, which stay in the nearest cache.
const BLOCK: usize = 2048;
/// A thread takes at least this many words, which pays for waking it.
const WORDS_A_TASK: usize = 1 << 14;

/// The balls of one radius about some sources.
pub struct Balls<'a> {
    graph: &'a Graph,
    of_vertex: Vec<Lanes>,
    of_hub: Vec<Lanes>,
}

/// The lanes that are in a set, ascending.
pub fn each_lane(mut lanes: Lanes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

impl<'a> Balls<'a> {
    pub fn bytes(size: Size) -> usize {
        (size.vertices + size.hubs) * size_of::<Lanes>()
    }

    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, of_vertex: vec![0; graph.len()], of_hub: vec![0; graph.hubs()] }
    }

    /// Starts again at radius 0, with these lanes and their sources.
    pub fn restart(&mut self, sources: impl IntoIterator<Item = (usize, Vertex)>) {
        rayon::join(|| self.of_vertex.fill(0), || self.of_hub.fill(0));
        for (lane, source) in sources {
            self.of_vertex[source as usize] |= 1 << lane;
        }
    }

    /// The lanes that have reached each vertex.
    pub fn of_vertices(&self) -> &[Lanes] {
        &self.of_vertex
    }

    /// How many of `vertices` each lane has reached.
    pub fn count(&self, vertices: &[Vertex]) -> [u64; LANES] {
        // Byte j of `sums[i]` counts the lane 8j + i, and has room for 255.
        let add = |mut counts: [u64; LANES], vertices: &[Vertex]| {
            let mut sums: [Lanes; 8] = [0; 8];
            for lanes in vertices.iter().map(|&vertex| self.of_vertex[vertex as usize]) {
                for (i, sum) in sums.iter_mut().enumerate() {
                    *sum += (lanes >> i) & (Lanes::MAX / 255);
                }
            }
            for (lane, count) in counts.iter_mut().enumerate() {
                *count += u64::from(sums[lane % 8].to_le_bytes()[lane / 8]);
            }
            counts
        };
        let tasks =
            vertices.par_chunks(WORDS_A_TASK).map(|task| task.chunks(255).fold([0; LANES], add));
        tasks.reduce(|| [0; LANES], |a, b| std::array::from_fn(|lane| a[lane] + b[lane]))
    }

    /// Adds one to the radius.
    pub fn grow(&mut self, control: &Control) -> Result<()> {
        control.check()?;
        let graph = self.graph;
        gather(graph, &self.of_vertex, &graph.hubs.members, &mut self.of_hub);
        gather(graph, &self.of_hub, &graph.hubs.of_shape, &mut self.of_vertex);
        Ok(())
    }
}

/// Adds to each of `near` the lanes of all in `far` that it has `links` to.
fn gather(graph: &Graph, far: &[Lanes], links: &[Vec<Link>], near: &mut [Lanes]) {
    let words = graph.words.len();
    let shapes = near.par_chunks_mut(words).zip(links).with_min_len(WORDS_A_TASK.div_ceil(words));
    shapes.for_each(|(near, links)| {
        let blocks = near.par_chunks_mut(BLOCK).enumerate().with_min_len(WORDS_A_TASK / BLOCK);
        blocks.for_each(|(block, near)| {
            for link in links {
                let far = &far[link.shape as usize * words..][..words];
                match graph.table(link.there) {
                    None => {
                        for (near, far) in near.iter_mut().zip(&far[block * BLOCK..]) {
                            *near |= far;
                        }
                    }
                    Some(table) => {
                        for (near, &image) in near.iter_mut().zip(&table[block * BLOCK..]) {
                            *near |= far[image as usize];
                        }
                    }
                }
            }
        });
    });
}
