//! The tiles that one thread grows in one go, and where each of them gets its news from.
//!
//! Moves come in cliques: the splits of one train, or the piles that can take one card. If each of
//! n members pulls from all the others, that takes n(n − 1) steps. Gathering all of them once into
//! a temporary *hub*, from which each then pulls, takes 2n. A hub serves the members in its batch.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::graph::{Arrow, SwapGraph};
use super::index::{LOW, MAX_LABELS, ones};
use super::routes;
use super::tile::Extent;

/// What making a hub costs beside its pulls, in pulls.
const PACKING: usize = 2;
/// The most chunks that a batch's hubs hold at one time.
pub const HUB_CHUNKS: usize = 1 << 13;

/// A tile's *readership* says which distant batches read it: later ones, earlier ones, both or none.
/// Each has pages of its own. So most pages go back soon, and few are fetched from afar.
pub const READERSHIPS: usize = 4;
pub const READ_LATER: u8 = 1;
const READ_EARLIER: u8 = 2;

/// A neighbour of a tile, and the way from there.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Edge {
    /// A tile, or else the complement of the number of a hub.
    source: i32,
    /// The number of the swap that brings the neighbour's orders here.
    pub route: u8,
}

#[derive(Clone, Copy)]
pub enum Source {
    Tile(usize),
    Hub(usize),
}

impl Edge {
    pub fn new(source: Source, route: u8) -> Self {
        match source {
            Source::Tile(tile) => Self { source: tile as i32, route },
            Source::Hub(hub) => Self { source: !(hub as i32), route },
        }
    }

    /// The tile, or tile 0 in place of a hub, with no branch.
    #[inline(always)]
    pub fn tile_or_first(self) -> usize {
        { self.source }.max(0) as usize
    }

    /// Which of these two has the source, and the source's number there, with no branch.
    #[inline(always)]
    pub fn choose<T>(self, of_tiles: T, of_hubs: T) -> (T, usize) {
        let source = self.source;
        (select_unpredictable(source < 0, of_hubs, of_tiles), source.max(!source) as usize)
    }

    #[inline(always)]
    pub fn source(self) -> Source {
        match usize::try_from(self.source) {
            Ok(tile) => Source::Tile(tile),
            Err(_) => Source::Hub(!self.source as usize),
        }
    }
}

/// What a list of edges is gathered into.
#[derive(Clone, Copy)]
pub enum Target {
    /// The batch's next tile.
    Tile { readership: u8 },
    /// The hub with this number. Any earlier hub of that number has served its last member.
    Hub(u16),
}

/// Lists of edges, in the order in which they are to be gathered.
#[derive(Default)]
pub struct Batch {
    /// Each target, and how many edges it has.
    targets: Vec<(Target, u32)>,
    pub edges: Vec<Edge>,
    /// How many numbers its hubs use.
    pub hubs: usize,
    /// The batches that it reads.
    pub neighbours: Vec<u32>,
    /// No batch after the first of these reads one of its tiles, unless that is [`READ_LATER`], and
    /// none after the second at all.
    pub last_readers: [u32; 2],
}

impl Batch {
    /// The most bytes that batches take, with so many tiles and edges between them.
    pub fn bytes(tiles: u128, edges: u128) -> u128 {
        // A hub stands for more edges than it has, by more than the size of its target.
        tiles * size_of::<(Target, u32)>() as u128 + edges * size_of::<Edge>() as u128
    }

    /// The last batch that may read one of its tiles of this readership.
    #[inline(always)]
    pub fn last_reader(&self, readership: u8) -> u32 {
        self.last_readers[usize::from(readership & READ_LATER)]
    }

    /// Gives its tiles their `readerships`, once every batch has been made.
    pub fn set_readerships(&mut self, readerships: &[AtomicU8]) {
        let mut readerships = readerships.iter();
        for (target, _) in &mut self.targets {
            if let Target::Tile { readership } = target {
                *readership = readerships.next().expect("one for each tile").load(Relaxed);
            }
        }
    }

    /// Each target, and which of the edges are its own.
    #[inline(always)]
    pub fn lists(&self) -> impl Iterator<Item = (Target, Range<usize>)> {
        let mut end = 0;
        self.targets.iter().map(move |&(target, len)| {
            end += len as usize;
            (target, end - len as usize..end)
        })
    }
}

/// A hub that a tile is to pull from.
#[derive(Clone, Copy)]
struct Membership {
    /// The clique's mark at that tile.
    clique: u16,
    edge: Edge,
    /// Whether the hub is free once this tile is done.
    is_last: bool,
}

/// A move between tiles.
#[derive(Clone, Copy)]
struct Neighbour {
    /// Where the other tile is stored.
    place: usize,
    /// The move, with its swap cut down to the low labels.
    arrow: Arrow,
}

/// What the batches of one graph are made from.
pub struct Batches<'a, G> {
    pub graph: &'a G,
    /// Where each tile is in the storage order, by its number.
    pub stored_at: &'a [u32],
    /// The stretch of that order that the batches cover.
    pub own: Range<usize>,
    /// How many tiles a batch has: a power of two.
    pub size: usize,
    pub has_hubs: bool,
    /// Whether pages may go to disk. If not, it does not matter which earlier batches read them.
    pub may_spill: bool,
    /// The readership of each own tile, which each batch adds to as it is made.
    pub readerships: &'a [AtomicU8],
}

/// The lists that making a batch needs, which are used again for the next.
#[derive(Default)]
pub struct Workspace {
    arrows: Vec<Arrow>,
    neighbours: Vec<Neighbour>,
    /// For each tile of the batch, the hubs that earlier tiles have founded for it.
    memberships: Vec<Vec<Membership>>,
    free_hubs: Vec<u16>,
    own_edges: Vec<Edge>,
}

impl<G: SwapGraph> Batches<'_, G> {
    fn count(&self) -> usize {
        self.own.len().div_ceil(self.size)
    }

    /// Two batches that are farther apart than this are distant.
    fn reach(&self) -> usize {
        1 + self.count() / 32
    }

    /// The batch of a place in the storage order. Another rank's tiles count as one more batch.
    #[inline]
    fn batch_of(&self, place: usize) -> u32 {
        if self.own.contains(&place) {
            ((place - self.own.start) >> self.size.ilog2()) as u32
        } else {
            self.count() as u32
        }
    }

    /// Makes a batch of the tiles with these `numbers`. Its edges give places in the storage order.
    pub fn make(&self, index: usize, numbers: &[u32], space: &mut Workspace) -> Batch {
        let first = self.own.start + index * self.size;
        let end = first + numbers.len();
        let most_hubs = HUB_CHUNKS / Extent::of(self.graph.size().labels).len();
        let near = (index + self.reach()).min(self.count() - 1) as u32;
        let mut batch = Batch { last_readers: [near; 2], ..Batch::default() };
        space.memberships.resize_with(self.size, Vec::new);
        space.free_hubs.clear();

        for (place, &number) in (first..).zip(numbers) {
            let mut joined = std::mem::take(&mut space.memberships[place - first]);
            let has_no_hub = |clique| joined.iter().all(|hub| hub.clique != clique);
            self.find_neighbours(number, has_no_hub, &mut space.arrows, &mut space.neighbours);
            space.own_edges.extend(joined.iter().map(|hub| hub.edge));

            for clique in space.neighbours.chunk_by(|a, b| a.arrow.clique == b.arrow.clique) {
                let pulls = clique.iter().map(|other| {
                    Edge::new(Source::Tile(other.place), routes::number(other.arrow.swap.inverse()))
                });
                let later = clique.iter().filter(|other| (place..end).contains(&other.place));
                let (members, users) = (clique.len() + 1, later.clone().count() + 1);
                let gains = users * (members - 1) >= members + users + PACKING;
                let has_room = batch.hubs < most_hubs || !space.free_hubs.is_empty();
                if !(self.has_hubs && gains && has_room) {
                    space.own_edges.extend(pulls);
                    continue;
                }

                // The hub holds the clique's orders as this tile would.
                let hub = space.free_hubs.pop().unwrap_or(batch.hubs as u16);
                batch.hubs = batch.hubs.max(usize::from(hub) + 1);
                batch.edges.extend(pulls);
                batch.edges.push(Edge::new(Source::Tile(place), 0));
                batch.targets.push((Target::Hub(hub), members as u32));
                space.own_edges.push(Edge::new(Source::Hub(hub.into()), 0));
                let last = later.clone().map(|other| other.place).max();
                for other in later {
                    space.memberships[other.place - first].push(Membership {
                        clique: other.arrow.clique_there,
                        edge: Edge::new(Source::Hub(hub.into()), routes::number(other.arrow.swap)),
                        is_last: Some(other.place) == last,
                    });
                }
            }

            batch.targets.push((Target::Tile { readership: 0 }, space.own_edges.len() as u32));
            batch.edges.append(&mut space.own_edges);
            for membership in joined.drain(..) {
                if let (true, Source::Hub(hub)) = (membership.is_last, membership.edge.source()) {
                    space.free_hubs.push(hub as u16);
                }
            }
            space.memberships[place - first] = joined;
        }
        batch.neighbours = self.note_reads(index, &batch.edges);
        batch.edges.shrink_to_fit();
        batch.targets.shrink_to_fit();
        batch
    }

    /// Lists the neighbours of the tile with this `number`, in the `wanted` cliques. Peeling the
    /// high labels off a swap gives their new digits, and leaves the swap of the low labels.
    #[inline]
    fn find_neighbours(
        &self,
        number: u32,
        wanted: impl Fn(u16) -> bool,
        arrows: &mut Vec<Arrow>,
        neighbours: &mut Vec<Neighbour>,
    ) {
        let high = LOW..self.graph.size().labels;
        let mut shape = number;
        let mut digits = [0; MAX_LABELS];
        for label in high.clone() {
            digits[label] = (shape % (label as u32 + 1)) as usize;
            shape /= label as u32 + 1;
        }
        self.graph.moves(shape as usize, wanted, arrows);
        neighbours.clear();
        for mut arrow in arrows.drain(..) {
            let mut number = arrow.shape as usize;
            for label in high.clone().rev() {
                let (digit, rest) = arrow.swap.peel(digits[label]);
                number = number * (label + 1) + digit;
                arrow.swap = rest;
            }
            neighbours.push(Neighbour { place: self.stored_at[number] as usize, arrow });
        }
    }

    /// Adds the batch with this `index` to the readership of the tiles that its `edges` read.
    /// Returns their batches.
    fn note_reads(&self, index: usize, edges: &[Edge]) -> Vec<u32> {
        let (count, reach) = (self.count(), self.reach());
        let mut is_read = vec![0_u64; count / 64 + 1];
        for edge in edges {
            let Source::Tile(place) = edge.source() else { continue };
            let batch = self.batch_of(place) as usize;
            is_read[batch / 64] |= 1 << (batch % 64);
            if batch + reach < index {
                self.readerships[place - self.own.start].fetch_or(READ_LATER, Relaxed);
            } else if self.may_spill && (index + reach + 1..count).contains(&batch) {
                self.readerships[place - self.own.start].fetch_or(READ_EARLIER, Relaxed);
            }
        }
        let mut batches = Vec::new();
        for (word, &mask) in is_read.iter().enumerate() {
            batches.extend(ones(mask).map(|bit| (64 * word + bit) as u32));
        }
        batches
    }
}
