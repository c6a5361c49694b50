//! A puzzle as the engine sees it, with only some of the wagons told apart.
//!
//! Wagons that no pattern names are *spare*: exchanging two of them changes no distance. Which
//! places they take is made part of the shape. A move is then still a swap of adjacent runs, of
//! the k named wagons, and the engine searches w!/(w − k)! vertices for each shape in place of w!.

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::engine::{Address, Arrow, MAX_LABELS, Order, Size, SwapGraph, Tiling};
use crate::control::Control;
use crate::error::Result;
use crate::graph::{Counts, Shapes, Swap, factorial};
use crate::puzzle::{Layout, Position, Puzzle, Wagon};

/// The places of the named wagons, ascending.
pub type Places = [u16; MAX_LABELS];

/// The graph of shapes for k named wagons. Its shape `s × C(w, k) + n` is the layout's shape s,
/// with the named wagons in the nth set of places.
pub struct Space {
    pub shapes: Shapes,
    size: Size,
    moves: Vec<Vec<Arrow>>,
    /// The sets of places, in colexicographic order.
    subsets: Vec<Places>,
    /// `binomials[i][n]` is C(n, i + 1).
    binomials: Vec<Vec<usize>>,
    /// For each track and height: the number of that slot, counted from the hardest to reach.
    slots: Vec<Vec<u8>>,
}

/// Which wagon each label stands for, and the other way round.
pub struct Labels {
    wagons: Vec<Wagon>,
    spare: Vec<Wagon>,
    labels: Vec<Option<u8>>,
}

impl Space {
    /// The size of the space with so many `labels`, and the bytes of this description of it.
    pub fn measure(layout: &Layout, labels: usize) -> Result<(Size, u128)> {
        let (shapes, w) = (Shapes::count(layout)? as u128, layout.wagons());
        let moves =
            (Counts::of(layout)?.edges * 2_u8 / factorial(w)).to_u128().unwrap_or(u128::MAX);
        let subsets = (factorial(w) / factorial(labels) / factorial(w - labels))
            .to_u128()
            .unwrap_or(u128::MAX);
        let size = Size {
            labels,
            shapes: shapes.saturating_mul(subsets),
            moves: moves.saturating_mul(subsets),
        };
        let bytes =
            shapes * (40 + 2 * layout.tracks() as u128) + size_of::<Arrow>() as u128 * moves;
        Ok((size, bytes.saturating_add(subsets.saturating_mul(size_of::<Places>() as u128))))
    }

    /// Builds the space and its tiles, if they fit beside the `bytes` that the caller will need.
    /// Returns too how many bytes all of it takes.
    pub fn tiled(
        layout: &Layout,
        size: Size,
        bytes: u128,
        control: &Control,
    ) -> Result<(Self, Arc<Tiling>, u128)> {
        let bytes = bytes.saturating_add(size.tiling_bytes(control.cluster().size()));
        size.check()?;
        control.check_memory(bytes, "the search")?;
        let space = Self::new(layout, size)?;
        let tiling = Tiling::new(&space, control)?;
        let bytes = bytes + tiling.buffer_bytes();
        control.check_memory(bytes, "the search, with its messages,")?;
        Ok((space, Arc::new(tiling), bytes))
    }

    fn new(layout: &Layout, size: Size) -> Result<Self> {
        let (shapes, w, k) = (Shapes::new(layout)?, layout.wagons(), size.labels);
        let arrows = |shape| arrows(&shapes, shape);
        let moves = (0..shapes.len()).into_par_iter().with_min_len(256).map(arrows).collect();

        let mut binomials = vec![(0..w).collect_vec()];
        for i in 1..k {
            let sums = binomials[i - 1]
                .iter()
                .scan(0_usize, |sum, &term| Some(std::mem::replace(sum, sum.saturating_add(term))));
            binomials.push(sums.collect());
        }
        let subsets = vec![Places::default(); size.shapes as usize / shapes.len()];
        let mut space = Self { slots: slots(layout), shapes, size, moves, subsets, binomials };
        for places in (0..w as u16).combinations(k) {
            let number = space.subset(&places);
            space.subsets[number][..k].copy_from_slice(&places);
        }
        Ok(space)
    }

    /// The layout's shapes that are one move from one of them.
    pub fn neighbours(&self, shape: usize) -> impl Iterator<Item = usize> {
        self.moves[shape].iter().map(|arrow| arrow.shape)
    }

    fn subset(&self, places: &[u16]) -> usize {
        places
            .iter()
            .zip(&self.binomials)
            .map(|(&place, binomials)| binomials[usize::from(place)])
            .sum()
    }

    /// The layout's shape that one of this space's shapes belongs to, and its named places.
    #[inline]
    pub fn split(&self, shape: usize) -> (usize, &[u16]) {
        (shape / self.subsets.len(), &self.subsets[shape % self.subsets.len()][..self.size.labels])
    }

    /// The address of a shape of the layout and an order of its wagons.
    #[inline]
    pub fn address(&self, labels: &Labels, shape: usize, wagons: &[Wagon]) -> Address {
        let mut places = Places::default();
        let named =
            (0..).zip(wagons).filter_map(|(place, &wagon)| Some((place, labels.of(wagon)?)));
        let order: Order = named
            .zip(&mut places)
            .map(|((place, label), slot)| {
                *slot = place;
                label
            })
            .collect();
        Address::of(shape * self.subsets.len() + self.subset(&places[..order.len()]), &order)
    }

    /// Puts into `wagons` the order that a vertex has with these `spare` wagons. Returns its shape.
    #[inline]
    pub fn wagons(
        &self,
        labels: &Labels,
        address: Address,
        spare: &[Wagon],
        wagons: &mut Vec<Wagon>,
    ) -> usize {
        let (shape, order) = address.vertex(self.size.labels);
        let (shape, places) = self.split(shape);
        wagons.clear();
        wagons.extend(spare);
        for (&place, &label) in places.iter().zip(order.iter()) {
            wagons.insert(place.into(), labels.wagons[usize::from(label)]);
        }
        shape
    }

    /// Visits the positions that a vertex stands for: one for each order of the spare wagons.
    pub fn each_position(
        &self,
        labels: &Labels,
        address: Address,
        mut visit: impl FnMut(&Position) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let mut wagons = Vec::new();
        for spare in labels.spare.iter().copied().permutations(labels.spare.len()) {
            let shape = self.wagons(labels, address, &spare, &mut wagons);
            if visit(&self.shapes.join(shape, &wagons))?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl SwapGraph for Space {
    fn size(&self) -> Size {
        self.size
    }

    fn moves(&self, shape: usize, moves: &mut Vec<Arrow>) {
        let (shape, places) = self.split(shape);
        moves.extend(self.moves[shape].iter().map(|&arrow @ Arrow { shape, swap, clique }| {
            if self.subsets.len() == 1 && !places.is_empty() {
                return arrow;
            }
            let (p, a, b) = swap.runs();
            let [before, first, second] = [p, p + a, p + a + b]
                .map(|cut| places.iter().filter(|&&place| usize::from(place) < cut).count());
            let named = Swap::new(before, first - before, second - first);
            let mut images = Places::default();
            for (index, &place) in places.iter().enumerate() {
                images[named.image(index)] = swap.image(place.into()) as u16;
            }
            Arrow {
                shape: shape * self.subsets.len() + self.subset(&images[..places.len()]),
                swap: named,
                clique,
            }
        }));
    }

    fn slots(&self, shape: usize) -> [u8; MAX_LABELS] {
        let (shape, places) = self.split(shape);
        let (mut slots, mut named) = ([0; MAX_LABELS], 0);
        for (place, (track, height)) in self.shapes.places(shape).enumerate() {
            if places.get(named) == Some(&(place as u16)) {
                slots[named] = self.slots[track][height];
                named += 1;
            }
        }
        slots
    }
}

/// The moves from a shape. Those with one siding make a clique, and so do those of one card.
fn arrows(shapes: &Shapes, shape: usize) -> Vec<Arrow> {
    let arrows = shapes.moves(shape).into_iter().map(|(next, swap)| {
        let mut changes = shapes.lengths(shape).iter().zip(shapes.lengths(next));
        let track = match shapes.layout().puzzle() {
            Puzzle::Inglenook => changes.rposition(|(before, after)| before != after),
            Puzzle::Cards => changes.position(|(before, after)| before > after),
        };
        Arrow { shape: next, swap, clique: track.expect("a move changes the shape") as u16 }
    });
    arrows.sorted_by_key(|arrow| arrow.clique).collect()
}

/// Numbers the slots by how much room there is above them, with the headshunt's last.
fn slots(layout: &Layout) -> Vec<Vec<u8>> {
    let mut slots = (0..layout.tracks()).map(|track| vec![0; layout.room(track)]).collect_vec();
    let all = (0..layout.tracks())
        .flat_map(|track| (0..layout.room(track)).map(move |height| (track, height)));
    let ranked = all.sorted_by_key(|&(track, height)| {
        (
            layout.puzzle() == Puzzle::Inglenook && track == 0,
            std::cmp::Reverse(layout.room(track) - height),
            height,
        )
    });
    for (number, (track, height)) in ranked.enumerate() {
        slots[track][height] = u8::try_from(number).unwrap_or(u8::MAX);
    }
    slots
}

impl Labels {
    /// Gives the labels 0, 1, 2 and so on to `wagons`. The layout's other wagons are spare.
    pub fn new(layout: &Layout, wagons: Vec<Wagon>) -> Self {
        let mut labels = vec![None; layout.wagons()];
        (0..).zip(&wagons).for_each(|(label, &wagon)| labels[usize::from(wagon)] = Some(label));
        let spare = (0..layout.wagons() as Wagon)
            .filter(|&wagon| labels[usize::from(wagon)].is_none())
            .collect();
        Self { wagons, spare, labels }
    }

    #[inline]
    pub fn of(&self, wagon: Wagon) -> Option<u8> {
        self.labels[usize::from(wagon)]
    }

    /// The wagons that have no label, ascending.
    pub fn spare(&self) -> &[Wagon] {
        &self.spare
    }

    /// How many positions each vertex stands for.
    pub fn multiplicity(&self) -> num_bigint::BigUint {
        factorial(self.spare.len())
    }
}
