//! Exchanging equal sidings or piles, or colours of equal size, changes no distance.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use num_bigint::BigUint;

use super::graph::{Graph, Vertex};
use super::words::Colour;
use crate::graph::factorial;
use crate::puzzle::Layout;

/// Hands out the orbits of the vertices under those exchanges, each at most once.
pub struct Orbits<'a> {
    graph: &'a Graph,
    /// Generators, each as the image of every track.
    of_tracks: Vec<Vec<usize>>,
    /// Generators, each as the image of every colour.
    of_colours: Vec<Vec<usize>>,
    taken: FixedBitSet,
}

impl<'a> Orbits<'a> {
    /// An `audit` exchanges no tracks, and so assumes only that renaming is a symmetry.
    pub fn new(graph: &'a Graph, audit: bool) -> Self {
        Self {
            graph,
            of_tracks: if audit { Vec::new() } else { generators(&track_keys(graph.layout())) },
            of_colours: generators(graph.words.sizes()),
            taken: FixedBitSet::with_capacity(graph.len()),
        }
    }

    /// The orbit of `vertex`, with that first, unless it has been taken before.
    pub fn take(&mut self, vertex: Vertex) -> Option<Vec<Vertex>> {
        if self.taken.put(vertex as usize) {
            return None;
        }
        let graph = self.graph;
        let mut orbit = vec![vertex];
        let mut done = 0;
        while let Some(&vertex) = orbit.get(done) {
            let (shape, word) = graph.split(vertex);
            let word = graph.words.word(word);
            let recoloured = self.of_colours.iter().map(|image| {
                let colours = word.iter().map(|&colour| image[usize::from(colour)] as Colour);
                graph.vertex(shape, graph.words.number(colours))
            });
            let moved = self.of_tracks.iter().map(|image| move_tracks(graph, shape, &word, image));
            let images = recoloured.chain(moved);
            orbit.extend(images.filter(|&image| !self.taken.put(image as usize)));
            done += 1;
        }
        Some(orbit)
    }
}

/// Tracks with the same key can be exchanged. The headshunt's is like no other.
fn track_keys(layout: &Layout) -> Vec<usize> {
    let is_headshunt = |track| track == 0 && layout.headshunt().is_some();
    (0..layout.tracks())
        .map(|track| if is_headshunt(track) { 0 } else { layout.room(track) })
        .collect()
}

/// How many such symmetries there are, with `sizes[c]` wagons of colour c.
pub fn symmetries(layout: &Layout, sizes: &[usize]) -> BigUint {
    let exchanges =
        |keys: &[usize]| keys.iter().counts().into_values().map(factorial).product::<BigUint>();
    exchanges(&track_keys(layout)) * exchanges(sizes)
}

/// The vertex in which each track t has the wagons that `word` has on track `sources[t]`.
fn move_tracks(graph: &Graph, shape: usize, word: &[Colour], sources: &[usize]) -> Vertex {
    let shapes = &graph.shapes;
    let mut starts = vec![0; sources.len() + 1];
    for (track, &length) in shapes.lengths(shape).iter().enumerate() {
        starts[track + 1] = starts[track] + usize::from(length);
    }
    let mut by_track = vec![0; word.len()];
    for ((track, height), &colour) in shapes.places(shape).zip(word) {
        by_track[starts[track] + height] = colour;
    }
    let image = shapes.number(sources.iter().map(|&track| starts[track + 1] - starts[track]));
    let colours =
        shapes.places(image).map(|(track, height)| by_track[starts[sources[track]] + height]);
    graph.vertex(image, graph.words.number(colours))
}

/// Generators of the permutations that keep `keys` as they are: for each set of equal keys, a cycle
/// of all and an exchange of two.
fn generators(keys: &[usize]) -> Vec<Vec<usize>> {
    let sorted = (0..keys.len()).sorted_by_key(|&index| keys[index]).collect_vec();
    let sets = sorted.chunk_by(|&a, &b| keys[a] == keys[b]).filter(|set| set.len() > 1);
    let cycles = sets.flat_map(|set| [set, &set[..2]]).dedup();
    let generators = cycles.map(|cycle| {
        let mut images = (0..keys.len()).collect_vec();
        cycle.iter().circular_tuple_windows().for_each(|(&from, &to)| images[from] = to);
        images
    });
    generators.collect()
}
