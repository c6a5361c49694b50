//! Putting the parts of a search together, in one labelling.
//!
//! The far vertices of all parts are few, and go into one list for each shape, each with the level
//! at which its funnel reached it. A short shape is in no part. But a vertex is at most one move
//! farther than any neighbour, so its list follows from those of the shapes next to it.

use std::collections::VecDeque;

use itertools::Itertools;
use rayon::prelude::*;

use super::funnel::Funnel;
use super::graph::{Graph, Pair, Vertex};
use super::part::Part;
use super::record;
use super::search::{Beyond, Search, UNKNOWN};
use crate::control::Control;
use crate::engine::{Address, Fringe, Order, Piece};
use crate::error::Result;

/// The bytes that a far vertex may take while the lists are made.
pub const BYTES_A_VERTEX: u64 = 3 * size_of::<Entry>() as u64;

/// A vertex's number, and below it a bound on its distance. Entries sort by the vertex.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    fn new(number: u64, bound: u16) -> Self {
        Self(number << 16 | u64::from(bound))
    }

    fn number(self) -> u64 {
        self.0 >> 16
    }

    fn bound(self) -> u16 {
        self.0 as u16
    }
}

/// A bound on the distance of every vertex of the component.
struct FarLists<'a> {
    graph: &'a Graph,
    /// For each shape, the bound of the vertices that are not in its list.
    thresholds: Vec<u16>,
    lists: Vec<Vec<Entry>>,
}

/// Makes a search from all the `parts`, which have fringes from `radius` on, and keeps up to
/// `allowance` bytes of them.
pub fn assemble(
    graph: &Graph,
    funnel: &Funnel,
    parts: Vec<(Order, Part)>,
    radius: u16,
    farthest: Pair,
    allowance: u64,
    control: &Control,
) -> Result<Search> {
    let thresholds = funnel.shortfalls.iter().map(|shortfall| radius + shortfall).collect();
    let mut far = FarLists { graph, thresholds, lists: lists(graph, parts, radius, control)? };
    let short = (0..graph.space.shapes.len()).filter(|&shape| funnel.shortfalls[shape] > 0);
    for shape in short.sorted_by_key(|&shape| funnel.shortfalls[shape]) {
        control.check()?;
        far.lists[shape] = far.derive(shape);
    }

    let classes = &graph.classes;
    let by_class = |of_shape: &dyn Fn(usize) -> u16| -> Vec<u16> {
        let most = |shapes: &Vec<usize>| shapes.iter().map(|&shape| of_shape(shape)).max();
        classes.members.iter().filter_map(most).collect()
    };
    let bounds = |shape: usize| far.lists[shape].iter().map(|entry| entry.bound());
    let finite = (0..far.lists.len()).flat_map(bounds).filter(|&bound| bound != UNKNOWN);
    let last = finite.chain(far.thresholds.iter().copied()).fold(radius, u16::max);
    let mut search = Search {
        source: farthest.ends[0],
        farthest,
        depths: by_class(&|shape| bounds(shape).fold(far.thresholds[shape], u16::max)),
        levels: None,
        fringes: VecDeque::new(),
        first_radius: last + 1,
        complete_from: by_class(&|shape| far.thresholds[shape]),
    };
    for radius in (radius..=last).rev() {
        control.check()?;
        let (tiles, chunks) = far.pieces(radius).fold((0, 0), {
            let mut last_tile = None;
            move |(tiles, chunks), piece| {
                let is_new = last_tile.replace(piece.tile()) != Some(piece.tile());
                (tiles + u64::from(is_new), chunks + 1)
            }
        });
        let bytes = Fringe::bytes(graph.size(), tiles, chunks);
        if search.bytes() + bytes > allowance {
            break;
        }
        let fringe = Fringe::of(graph.size(), far.pieces(radius));
        search.fringes.push_front(Beyond::new(fringe, bytes, graph, control)?);
        search.first_radius = radius;
    }
    Ok(search)
}

/// The vertices of the parts' fringes, each with the first radius whose fringe lacks it.
fn lists(
    graph: &Graph,
    parts: Vec<(Order, Part)>,
    radius: u16,
    control: &Control,
) -> Result<Vec<Vec<Entry>>> {
    let labels = graph.size().labels;
    let total: u64 = parts.iter().map(|(_, part)| part.weight().0).sum();
    let mut entries = vec![Entry::default(); total as usize];
    let mut unfilled = &mut entries[..];
    let mut jobs = Vec::new();
    for (usual_labels, part) in &parts {
        for (index, (fringe, &count)) in part.fringes.iter().zip(&part.counts).enumerate() {
            let is_last = index + 1 == part.fringes.len();
            let bound = if is_last { UNKNOWN } else { radius + index as u16 + 1 };
            let entries = unfilled.split_off_mut(..count as usize).expect("they were counted");
            jobs.push((usual_labels, fringe, bound, entries));
        }
    }
    jobs.into_par_iter().try_for_each(|(usual_labels, fringe, bound, entries)| {
        let vertices = record::read_set(fringe, graph.size()).flat_map(|piece| piece.addresses());
        for (entry, address) in entries.iter_mut().zip(vertices) {
            let vertex = Vertex::at(address, labels).renamed(usual_labels);
            *entry = Entry::new(vertex.address().number(labels), bound);
        }
        control.check()
    })?;
    drop(parts);

    // A vertex is there once for each fringe that has it, and its last entry is the true bound.
    entries.par_sort_unstable();
    let orders = (graph.size().vertices() / graph.size().shapes) as u64;
    let mut lists = vec![Vec::new(); graph.space.shapes.len()];
    for same in entries.chunk_by(|a, b| a.number() == b.number()) {
        lists[(same[0].number() / orders) as usize].push(same[same.len() - 1]);
    }
    lists.iter_mut().for_each(Vec::shrink_to_fit);
    Ok(lists)
}

impl FarLists<'_> {
    fn bound(&self, vertex: Vertex) -> u16 {
        let number = vertex.address().number(vertex.order.len());
        let list = &self.lists[vertex.shape];
        match list.binary_search_by_key(&number, |entry| entry.number()) {
            Ok(index) => list[index].bound(),
            Err(_) => self.thresholds[vertex.shape],
        }
    }

    /// The list of a short shape, once the shapes that are less short have theirs. A vertex belongs
    /// in it only if its neighbours in those shapes are all in their lists, so one list names all
    /// the candidates.
    fn derive(&self, shape: usize) -> Vec<Entry> {
        let (graph, threshold) = (self.graph, self.thresholds[shape]);
        let labels = graph.size().labels;
        let is_nearer = |shape: usize| self.thresholds[shape] < threshold;
        let nearer = graph.space.arrows(shape).iter().filter(|it| is_nearer(it.shape as usize));
        let arrow = nearer.min_by_key(|arrow| self.lists[arrow.shape as usize].len());
        let arrow = arrow.expect("a short shape has a neighbour that is less short");
        let entries = self.lists[arrow.shape as usize].par_iter().filter_map(|entry| {
            let mut order = Vertex::at(Address::numbered(entry.number(), labels), labels).order;
            arrow.swap.inverse().apply(&mut order);
            let vertex = Vertex { shape, order };
            let mut bound = UNKNOWN;
            for neighbour in graph.neighbours(vertex).filter(|it| is_nearer(it.shape)) {
                bound = bound.min(self.bound(neighbour).saturating_add(1));
                if bound <= threshold {
                    return None;
                }
            }
            Some(Entry::new(vertex.address().number(labels), bound))
        });
        let mut entries: Vec<_> = entries.collect();
        entries.par_sort_unstable();
        entries
    }

    /// The listed vertices whose bounds are beyond `radius`, chunk by chunk.
    fn pieces(&self, radius: u16) -> impl Iterator<Item = Piece> {
        let labels = self.graph.size().labels;
        let beyond = self.lists.iter().flatten().filter(move |entry| entry.bound() > radius);
        Piece::gather(beyond.map(move |entry| Address::numbered(entry.number(), labels)))
    }
}
