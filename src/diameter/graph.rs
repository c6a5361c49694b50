//! A layout's graph as the diameter sees it: every wagon has a label.

use std::fmt::Display;

use num_traits::ToPrimitive;

use super::classes::Classes;
use crate::control::Control;
use crate::engine::{Address, FREE, LOW, Order, Region, Size, SwapGraph, Tiling};
use crate::error::{Error, Result};
use crate::exhaustive::space::Space;
use crate::graph::LoopGroup;
use crate::puzzle::{Layout, Position, Wagon};

/// A shape, and the label at each of its places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vertex {
    pub shape: usize,
    pub order: Order,
}

/// Two vertices, and the distance between them.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub moves: u16,
    pub ends: [Vertex; 2],
}

pub struct Graph {
    pub space: Space,
    pub classes: Classes,
    /// How many vertices a component has in each shape, by the loop group.
    pub orders: u64,
    /// For a disconnected graph, the colour of each place of each shape. A component is the
    /// vertices in which each label stands on a place of the colour that it started on.
    colours: Option<Vec<Vec<Wagon>>>,
}

impl Vertex {
    #[inline(always)]
    pub fn at(address: Address, labels: usize) -> Self {
        let (shape, order) = address.vertex(labels);
        Self { shape, order }
    }

    #[inline]
    pub fn address(&self) -> Address {
        Address::of(self.shape, &self.order)
    }
}

impl Graph {
    pub fn new(layout: &Layout, control: &Control) -> Result<Self> {
        let (size, _) = Space::measure(layout, layout.wagons())?;
        let space = Space::new(layout, size, control)?;
        let group = LoopGroup::new(layout, control)?;
        let is_connected = group.components() == 1_u8.into();
        Ok(Self {
            classes: Classes::new(&space),
            space,
            orders: group.order().to_u64().expect("the engine takes at most 16 wagons"),
            colours: if is_connected { None } else { Some(group.colours()?) },
        })
    }

    pub fn layout(&self) -> &Layout {
        self.space.shapes.layout()
    }

    pub fn size(&self) -> Size {
        self.space.size()
    }

    /// How many vertices a component has.
    pub fn volume(&self) -> u64 {
        self.orders * self.space.shapes.len() as u64
    }

    /// How many of them are in a class.
    pub fn volume_of(&self, class: usize) -> u64 {
        self.orders * self.classes.members[class].len() as u64
    }

    /// The position in which label l is wagon l.
    pub fn position(&self, vertex: Vertex) -> Position {
        let wagons: Vec<_> = vertex.order.iter().map(|&label| Wagon::from(label)).collect();
        self.space.shapes.join(vertex.shape, &wagons)
    }

    /// The error of a self-check.
    pub fn fault(&self, fault: impl Display) -> Error {
        Error::Internal(format!("{}: {fault}", self.layout()))
    }

    /// The component of `source` by the loop group, unless it is the whole graph. Its memory has
    /// been allowed for.
    pub fn component(
        &self,
        source: Vertex,
        tiling: &Tiling,
        control: &Control,
    ) -> Result<Option<Region>> {
        let Some(colours) = &self.colours else { return Ok(None) };
        let places = source.order.inverse();
        let colour_of = |label: u8| colours[source.shape][usize::from(places[usize::from(label)])];
        let low_labels = 0..LOW.min(places.len()) as u8;
        let region = Region::new(tiling, 0, control, |shape, order, found| {
            let mut pins = FREE;
            for (&label, &colour) in order.iter().zip(&colours[shape]) {
                if low_labels.contains(&label) {
                    let strangers = low_labels.clone().filter(|&low| colour_of(low) != colour);
                    pins[usize::from(label)] = !strangers.map(|low| 1 << low).sum::<u8>();
                } else if colour_of(label) != colour {
                    return;
                }
            }
            found.push(pins);
        });
        region.map(Some)
    }
}
