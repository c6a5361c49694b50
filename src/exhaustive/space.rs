//! A puzzle as the engine sees it, with only some of the wagons told apart.
//!
//! Wagons that no pattern names are *spare*: exchanging two of them changes no distance. Which
//! places they take is made part of the shape. A move is then still a swap of adjacent runs, of
//! the k named wagons, and the engine searches w!/(w − k)! vertices for each shape in place of w!.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use itertools::Itertools;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::labels::Labels;
use super::subsets::{Places, Subsets};
use crate::control::Control;
use crate::engine::{Address, Arrow, MAX_LABELS, Order, Size, SwapGraph};
use crate::error::Result;
use crate::graph::{Counts, Shapes, Swap, factorial, orders};
use crate::puzzle::{Layout, Position, Puzzle, Wagon};

/// The graph of shapes for k named wagons. Its shape `s × C(w, k) + n` is the layout's shape s,
/// with the named wagons in the nth set of places.
pub struct Space {
    pub shapes: Shapes,
    size: Size,
    subsets: Subsets,
    /// The moves from each of the layout's shapes.
    arrows: Vec<Vec<Arrow>>,
    /// For each track and height: the number of that berth, counted from the hardest to reach.
    berths: Vec<Vec<u16>>,
}

impl Space {
    /// The size of the space with so many `labels`, and the bytes of this description of it.
    /// Refuses a space that the engine cannot number.
    pub fn measure(layout: &Layout, labels: usize) -> Result<(Size, u128)> {
        let shapes = Shapes::count(layout)? as u128;
        let ends_of_edges = Counts::of(layout)?.edges * 2_u8 / factorial(layout.wagons());
        let moves = ends_of_edges.to_u128().unwrap_or(u128::MAX);
        let subsets = Subsets::count(layout.wagons(), labels);
        let size = Size {
            labels,
            shapes: shapes.saturating_mul(subsets),
            moves: moves.saturating_mul(subsets),
        };
        size.check()?;
        let bytes = shapes * (48 + 2 * layout.tracks() as u128)
            + moves * size_of::<Arrow>() as u128
            + subsets * size_of::<Places>() as u128;
        Ok((size, bytes))
    }

    /// The space that [`measure`](Self::measure) gave this size.
    pub fn new(layout: &Layout, size: Size, control: &Control) -> Result<Self> {
        let shapes = Shapes::new(layout)?;
        let each_shape = (0..shapes.len()).into_par_iter().with_min_len(256);
        let arrows = each_shape.map(|shape| control.check().map(|()| arrows(&shapes, shape)));
        Ok(Self {
            arrows: arrows.collect::<Result<_>>()?,
            subsets: Subsets::new(layout.wagons(), size.labels, control)?,
            berths: berths(layout),
            shapes,
            size,
        })
    }

    /// The moves from one of the layout's shapes, as they act on all the wagons.
    pub fn arrows(&self, shape: usize) -> &[Arrow] {
        &self.arrows[shape]
    }

    /// The layout's shape that one of this space's shapes belongs to, and its named places.
    #[inline]
    pub fn split(&self, shape: usize) -> (usize, &[u16]) {
        // The engine's numbers are small, and so the division is quick.
        let (shape, subsets) = (shape as u32, self.subsets.len() as u32);
        ((shape / subsets) as usize, self.subsets.get((shape % subsets) as usize))
    }

    /// The address of a shape of the layout and an order of its wagons.
    #[inline(always)]
    pub fn address(&self, labels: &Labels, shape: usize, wagons: &[Wagon]) -> Address {
        if labels.spare().is_empty() {
            let order = wagons.iter().map(|&wagon| labels.of(wagon).unwrap_or(0));
            return Address::of_labels(shape, order);
        }
        // A spare wagon is written too, and then written over, which saves a branch.
        let mut places = [0; MAX_LABELS + 1];
        let mut order = [0; MAX_LABELS + 1];
        let mut named = 0;
        for (place, &wagon) in (0..).zip(wagons) {
            places[named] = place;
            order[named] = labels.of(wagon).unwrap_or(0);
            named += usize::from(labels.of(wagon).is_some());
        }
        let subset = self.subsets.number(&places[..named]);
        Address::of(shape * self.subsets.len() + subset, &order[..named])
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
        let (shape, order): (usize, Order) = address.vertex(self.size.labels);
        let (shape, places) = self.split(shape);
        let mut spare = spare.iter();
        wagons.clear();
        for (&place, &label) in places.iter().zip(order.iter()) {
            while wagons.len() < place.into() {
                wagons.push(*spare.next().expect("a wagon for each place"));
            }
            wagons.push(labels.wagon(label));
        }
        wagons.extend(spare);
        shape
    }

    /// Visits the positions that a vertex stands for: one for each way to write the spare wagons.
    pub fn each_position(
        &self,
        labels: &Labels,
        address: Address,
        mut visit: impl FnMut(&Position) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let mut wagons = Vec::new();
        for spare in orders(self.shapes.layout(), labels.spare().to_vec()) {
            let shape = self.wagons(labels, address, &spare, &mut wagons);
            if visit(&self.shapes.join(shape, &wagons))?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// What a swap of all the wagons does to the named ones at `places`: the number of their new
    /// places, and the swap of their order.
    #[inline]
    fn follow(&self, swap: Swap, places: &[u16]) -> (usize, Swap) {
        let (start, first, second) = swap.runs();
        let (mut before, mut middle, mut end) = (0, 0, 0);
        for place in places.iter().map(|&place| usize::from(place)) {
            before += usize::from(place < start);
            middle += usize::from(place < start + first);
            end += usize::from(place < start + first + second);
        }
        let named = Swap::new(before, middle - before, end - middle);
        let mut number = 0;
        for (index, &place) in places.iter().enumerate() {
            number += self.subsets.term(named.image(index), swap.image(place.into()));
        }
        (number, named)
    }
}

impl SwapGraph for Space {
    #[inline]
    fn size(&self) -> Size {
        self.size
    }

    #[inline]
    fn moves(&self, shape: usize, wanted: impl Fn(u16) -> bool, moves: &mut Vec<Arrow>) {
        let (shape, places) = self.split(shape);
        let arrows = self.arrows[shape].iter().filter(|arrow| wanted(arrow.clique));
        if places.len() == self.shapes.layout().wagons() {
            return moves.extend(arrows);
        }
        moves.extend(arrows.map(|arrow| {
            let (subset, swap) = self.follow(arrow.swap, places);
            Arrow { shape: arrow.shape * self.subsets.len() as u32 + subset as u32, swap, ..*arrow }
        }));
    }

    fn berths(&self, shape: usize) -> [u16; MAX_LABELS] {
        let (shape, places) = self.split(shape);
        let mut berths = [0; MAX_LABELS];
        for (berth, (track, height)) in berths.iter_mut().zip(self.shapes.locate(shape, places)) {
            *berth = self.berths[track][height];
        }
        berths
    }
}

/// The moves from a shape. Those with one siding make a clique, and so do those of one card.
fn arrows(shapes: &Shapes, shape: usize) -> Vec<Arrow> {
    let mut arrows = Vec::new();
    shapes.each_move(usize::MAX, shape, |[from, to], next, swap| {
        let (clique, clique_there) = match shapes.layout().puzzle() {
            Puzzle::Inglenook => (from.max(to) as u16, from.max(to) as u16),
            Puzzle::Cards => (from as u16, to as u16),
        };
        arrows.push(Arrow { shape: next as u32, swap, clique, clique_there });
    });
    arrows.sort_by_key(|arrow| arrow.clique);
    arrows.shrink_to_fit();
    arrows
}

/// Numbers the berths by how much room there is above them, with the headshunt's last.
fn berths(layout: &Layout) -> Vec<Vec<u16>> {
    let tracks = 0..layout.tracks();
    let mut berths = tracks.clone().map(|track| vec![0; layout.room(track)]).collect_vec();
    let all = tracks.flat_map(|track| (0..layout.room(track)).map(move |height| (track, height)));
    let ranked = all.sorted_by_key(|&(track, height)| {
        let is_headshunt = layout.puzzle() == Puzzle::Inglenook && track == 0;
        (is_headshunt, Reverse(layout.room(track) - height), height)
    });
    for (number, (track, height)) in ranked.enumerate() {
        berths[track][height] = u16::try_from(number).unwrap_or(u16::MAX);
    }
    berths
}
