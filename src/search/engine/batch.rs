//! The tiles that one thread grows in one go, and where each of them gets its news from.
//!
//! Moves come in cliques: the splits of one train, or the piles that can take one card. Each of n
//! members pulling from all the others takes n(n − 1) steps. Gathering all of them once into a
//! temporary *hub*, from which each then pulls, takes 2n.

/// What making a hub costs beside its pulls, in pulls.
const PACKING: usize = 2;

/// A neighbour of a tile.
#[derive(Clone, Copy)]
pub struct Edge {
    /// One of this rank's tiles or, past their end, a ghost of another rank's. Or else a hub.
    pub tile: u32,
    /// The number of the swap that brings the neighbour's orders here.
    pub route: u8,
    pub is_hub: bool,
    /// A tile's edges in one clique come together, and have the same mark.
    pub clique: u16,
}

/// What a list of edges is gathered into.
#[derive(Clone, Copy)]
pub enum Target {
    /// This tile of the batch.
    Tile(u16),
    /// This slot for a hub, which is free until then.
    Hub(u16),
}

/// Lists of edges, in the order in which they are to be gathered.
#[derive(Default)]
pub struct Batch {
    /// Each target, and where its edges end.
    targets: Vec<(Target, u32)>,
    pub edges: Vec<Edge>,
    /// How many slots its hubs use.
    pub hubs: usize,
}

/// A hub that a tile is to pull from.
#[derive(Clone)]
struct Membership {
    slot: u16,
    /// The first member in the batch. The hub holds its orders as that tile would.
    founder: u32,
    /// Whether the slot is free once this tile is done.
    is_last: bool,
}

impl Batch {
    /// How many tiles a batch has, in a rank's share of so many. Larger batches hold more whole
    /// cliques, and smaller ones spread better over the threads.
    pub fn size(tiles: usize) -> usize {
        (tiles / 64).next_power_of_two().clamp(32, 1024)
    }

    /// Gives the edges that were pushed since the last call to `target`.
    pub fn close(&mut self, target: Target) {
        self.targets.push((target, self.edges.len() as u32));
    }

    #[inline(always)]
    pub fn lists(&self) -> impl Iterator<Item = (Target, &[Edge])> {
        self.targets.iter().scan(0, |start, &(target, end)| {
            Some((target, &self.edges[std::mem::replace(start, end as usize)..end as usize]))
        })
    }

    /// The same batch with a hub for each clique that gains by one. Its tiles count from `first`.
    pub fn with_hubs(&self, first: u32) -> Self {
        let end = first + self.targets.len() as u32;
        let (mut batch, mut own_edges, mut free) = (Self::default(), Vec::new(), Vec::new());
        let mut waiting: Vec<Vec<Membership>> = vec![Vec::new(); self.targets.len()];
        for (tile, (target, edges)) in (first..).zip(self.lists()) {
            let joined = std::mem::take(&mut waiting[(tile - first) as usize]);
            for clique in edges.chunk_by(|a, b| a.clique == b.clique) {
                let hub = clique.iter().find_map(|edge| {
                    Some((edge, joined.iter().find(|hub| hub.founder == edge.tile)?.slot))
                });
                let later =
                    clique.iter().map(|edge| edge.tile).filter(|other| (tile..end).contains(other));
                let (members, users) = (clique.len() + 1, later.clone().count() + 1);
                if let Some((edge, slot)) = hub {
                    own_edges.push(Edge { tile: slot.into(), is_hub: true, ..*edge });
                } else if users * (members - 1) >= members + users + PACKING
                    && batch.hubs < u16::MAX.into()
                {
                    let slot = free.pop().unwrap_or(batch.hubs as u16);
                    batch.hubs = batch.hubs.max(usize::from(slot) + 1);
                    let last = later.clone().max();
                    later.for_each(|other| {
                        waiting[(other - first) as usize].push(Membership {
                            slot,
                            founder: tile,
                            is_last: Some(other) == last,
                        })
                    });
                    let itself = Edge { tile, route: 0, is_hub: false, clique: 0 };
                    batch.edges.extend(clique.iter().chain([&itself]));
                    batch.close(Target::Hub(slot));
                    own_edges.push(Edge { tile: slot.into(), is_hub: true, ..itself });
                } else {
                    own_edges.extend(clique);
                }
            }
            batch.edges.append(&mut own_edges);
            batch.close(target);
            free.extend(joined.iter().filter(|hub| hub.is_last).map(|hub| hub.slot));
        }
        batch.edges.shrink_to_fit();
        batch
    }
}
