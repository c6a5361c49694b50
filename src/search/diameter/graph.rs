//! A layout's graph as the diameter sees it: every wagon has a label.

use num_traits::ToPrimitive;

use super::classes::Classes;
use crate::control::Control;
use crate::engine::{Address, FREE, LOW, Order, Region, Size, SwapGraph, Tiling};
use crate::error::Result;
use crate::graph::LoopGroup;
use crate::puzzle::{Layout, Pattern, Position, Wagon};
use crate::search::method::Labelling;
use crate::search::mobility::easiest_first;
use crate::search::space::Space;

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

impl Pair {
    /// This pair, unless the other is farther apart.
    pub fn or_longer(self, other: Self) -> Self {
        if other.moves > self.moves { other } else { self }
    }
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

    /// The same vertex with each label l called `names[l]`.
    #[inline]
    pub fn renamed(&self, names: &Order) -> Self {
        Self { shape: self.shape, order: names.after(&self.order) }
    }
}

impl Graph {
    pub fn new(layout: &Layout, size: Size, control: &Control) -> Result<Self> {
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

    /// The vertex from which a class is searched: its leader, with the labels of `labelling`.
    pub fn source(&self, class: usize, labelling: Labelling) -> Vertex {
        let shape = self.classes.leader(class);
        let by_place = self.position(Vertex { shape, order: Order::ascending(self.size().labels) });
        let mut places = easiest_first(self.layout(), &Pattern::from(&by_place));
        labelling.arrange(&mut places);
        Vertex {
            shape,
            order: places.iter().map(|&place| place as u8).collect::<Order>().inverse(),
        }
    }

    /// The vertices that are one move from `vertex`.
    pub fn neighbours(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        self.space.arrows(vertex.shape).iter().map(move |arrow| {
            let mut order = vertex.order;
            arrow.swap.apply(&mut order);
            Vertex { shape: arrow.shape as usize, order }
        })
    }

    /// The image of `vertex` under a symmetry that takes `from` to `to`, which is of the same class.
    pub fn carried(&self, vertex: Vertex, from: Vertex, to: Vertex) -> Vertex {
        let shapes = &self.space.shapes;
        let exchange = self.classes.exchange(shapes, from.shape, to.shape);
        let (_, from_order) = shapes.exchanged(from.shape, &exchange, &from.order);
        let (shape, order) = shapes.exchanged(vertex.shape, &exchange, &vertex.order);
        Vertex { shape, order }.renamed(&to.order.after(&from_order.inverse()))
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
