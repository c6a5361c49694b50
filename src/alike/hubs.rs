//! The moves between shapes, gathered into cliques.
//!
//! All the ways to split one train between the headshunt and one siding are a move apart. So are
//! all the piles on which one lifted card can be put. Such a clique is a *hub*, and every edge lies
//! in just one. A search goes from vertices to their hubs and back, which takes 2k steps for a hub
//! of k members, where its edges would take k(k − 1).
//!
//! Like a vertex, a hub has a shape and a word. Its word is that of its first member.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use crate::control::Control;
use crate::error::Result;
use crate::graph::{Shapes, Swap};
use crate::puzzle::Puzzle;

/// The number of the swap that changes no word.
pub const IDENTITY: u32 = 0;

/// What leads from the vertices of one shape to their hubs of one shape, or the other way.
#[derive(Clone, Copy)]
pub struct Link {
    /// The shape at the far end.
    pub shape: u32,
    /// The number of the swap that takes a word there.
    pub there: u32,
    /// The number of its inverse.
    pub back: u32,
}

/// The links in both directions.
pub struct Hubs {
    /// For each shape of vertices, the links to its hubs.
    pub of_shape: Vec<Vec<Link>>,
    /// For each shape of hubs, the links to its members.
    pub members: Vec<Vec<Link>>,
    /// The swaps, by their numbers.
    pub swaps: IndexSet<Swap, FixedState>,
}

impl Hubs {
    pub fn new(shapes: &Shapes, control: &Control) -> Result<Self> {
        let mut hubs = Self {
            of_shape: vec![Vec::new(); shapes.len()],
            members: Vec::new(),
            swaps: [Swap::IDENTITY].into_iter().collect(),
        };
        each_hub(shapes, control, |members| hubs.add(members))?;
        Ok(hubs)
    }

    fn add(&mut self, members: &[(usize, Swap)]) {
        let hub = self.members.len() as u32;
        let links = members.iter().map(|&(shape, swap)| {
            let [there, back] =
                [swap, swap.inverse()].map(|it| self.swaps.insert_full(it).0 as u32);
            self.of_shape[shape].push(Link { shape: hub, there: back, back: there });
            Link { shape: shape as u32, there, back }
        });
        self.members.push(links.collect());
    }
}

/// Visits each shape of hubs, as its members: each one's shape, and the swap that gives its word.
pub fn each_hub(
    shapes: &Shapes,
    control: &Control,
    mut visit: impl FnMut(&[(usize, Swap)]),
) -> Result<()> {
    let (mut moves, mut members) = (Vec::new(), Vec::new());
    for shape in 0..shapes.len() {
        control.check()?;
        moves.clear();
        shapes.each_move(usize::MAX, shape, |[from, to], next, swap| {
            let clique = match shapes.layout().puzzle() {
                Puzzle::Inglenook => from.max(to),
                Puzzle::Cards => from,
            };
            moves.push((clique, next, swap));
        });
        moves.sort_by_key(|&(clique, ..)| clique);
        for clique in moves.chunk_by(|a, b| a.0 == b.0) {
            if clique.iter().all(|&(_, next, _)| shape < next) {
                members.clear();
                members.push((shape, Swap::IDENTITY));
                members.extend(clique.iter().map(|&(_, next, swap)| (next, swap)));
                visit(&members);
            }
        }
    }
    Ok(())
}
