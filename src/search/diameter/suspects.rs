//! Rule 2: showing that two classes are not far apart, from the fringes that searches have kept.
//!
//! Let a be an anchor that is j moves from a search's source. If a symmetry g takes x to a, and takes
//! y to within L − j moves of the source, then d(x, y) = d(gx, gy) ≤ j + (L − j) = L. The anchor then
//! *clears* the pair (x, y).
//!
//! Every pair of classes B and C is, up to symmetry, one anchor of B and some y of class C. That anchor
//! clears all but the y in one fringe, which are the *suspects*. Each suspect is tried against the
//! other anchors of B and, with x and y exchanged, against those of C.

use super::anchors::Anchor;
use super::graph::{Graph, Vertex};
use super::search::{Far, Search};
use crate::control::Control;
use crate::engine::{Address, Fringe, Order, Tiling};
use crate::error::Result;

/// The most anchors that a suspect is tried against.
const MOST_TESTS: usize = 512;

/// A search, and its anchors of each class.
pub struct Anchored {
    pub search: Search,
    pub anchors: Vec<Vec<Anchor>>,
}

pub struct RuleTwo<'a> {
    pub graph: &'a Graph,
    pub searches: &'a [Anchored],
    /// L.
    pub longest: u16,
    /// The tiling, if each rank has only its own part of each fringe.
    pub shared: Option<&'a Tiling>,
    pub control: &'a Control,
}

/// An anchor of one class, and the vertices of the other class that it does not clear.
#[derive(Clone, Copy)]
pub struct Suspects<'a> {
    pub anchor: &'a Anchor,
    pub class: usize,
    pub far: Far<'a>,
    pub count: u64,
}

/// One anchor, as it tests the pairs (x, y) of two given shapes.
///
/// Such a pair is, up to renaming, a permutation: for each place of y, the place that its wagon
/// has in x. The symmetry takes y to the order `labels ∘ pair ∘ places`, in `shape`.
struct Test<'a> {
    /// The vertices that the anchor does not clear, if there are any.
    fringe: Option<&'a Fringe>,
    /// Whether x and y are exchanged, which inverts the permutation.
    is_reversed: bool,
    shape: usize,
    labels: Order,
    places: Order,
}

impl<'a> RuleTwo<'a> {
    /// What each search's anchors of class `b` leave in class `c`, the nearest anchors first.
    fn leftovers(
        &self,
        b: usize,
        c: usize,
    ) -> impl Iterator<Item = impl Iterator<Item = Suspects<'a>>> {
        let longest = self.longest;
        self.searches.iter().map(move |Anchored { search, anchors }| {
            anchors[b].iter().map_while(move |anchor| {
                let far = search.far(c, longest.checked_sub(anchor.moves)?);
                Some(Suspects { anchor, class: c, far, count: far.count(c)? })
            })
        })
    }

    /// The fewest suspects that an anchor of either class leaves in the other.
    pub fn fewest(&self, b: usize, c: usize) -> Option<Suspects<'a>> {
        let nearest = |b, c| self.leftovers(b, c).filter_map(|mut anchors| anchors.next());
        nearest(b, c).chain(nearest(c, b)).min_by_key(|suspects| suspects.count)
    }

    /// **Collective.** The suspects that no anchor clears, or `None` if there are more than `most`.
    pub fn uncleared(&self, suspects: Suspects<'a>, most: usize) -> Result<Option<Vec<Vertex>>> {
        let Far::Within(beyond) = suspects.far else { return Ok(Some(Vec::new())) };
        let x = suspects.anchor.vertex;
        let places_in_x = x.order.inverse();
        let anchors = self.other_anchors(suspects);
        let mut left = Vec::new();
        for &shape in &self.graph.classes.members[suspects.class] {
            let mut tests =
                Tests { rule: self, anchors: &anchors, x: x.shape, y: shape, made: Vec::new() };
            let mut is_cleared = |y: &Vertex| tests.clear(&places_in_x.after(&y.order));
            let first = left.len();
            for piece in beyond.fringe.pieces(shape) {
                self.control.check()?;
                let vertices = piece.addresses().map(|address| Vertex::at(address, x.order.len()));
                left.extend(vertices.filter(|y| !is_cleared(y)));
                if self.shared.is_none() && left.len() > most {
                    return Ok(None);
                }
            }
            if self.shared.is_some() {
                let own = left.split_off(first);
                left.extend(self.uncleared_by_all_ranks(own, is_cleared)?);
            }
        }
        Ok((left.len() <= most).then_some(left))
    }

    /// **Collective.** A rank can look only in its own tiles. So each tries what the others have left.
    fn uncleared_by_all_ranks(
        &self,
        own: Vec<Vertex>,
        mut is_cleared: impl FnMut(&Vertex) -> bool,
    ) -> Result<Vec<Vertex>> {
        let (cluster, labels) = (self.control.cluster(), self.graph.size().labels);
        let numbers = cluster.gather(own.iter().map(|y| y.address().number(labels)).collect())?;
        if numbers.is_empty() {
            return Ok(Vec::new());
        }
        let all = numbers.iter().map(|&it| Vertex::at(Address::numbered(it, labels), labels));
        let clearances = cluster.sums(all.clone().map(|y| is_cleared(&y).into()).collect())?;
        Ok(all.zip(clearances).filter(|&(_, ranks)| ranks == 0).map(|(y, _)| y).collect())
    }

    /// The anchors to try, with whether each is of y's class. Those that leave least come first.
    fn other_anchors(&self, suspects: Suspects<'a>) -> Vec<(Suspects<'a>, bool)> {
        let b = self.graph.classes.of(suspects.anchor.vertex.shape);
        let c = suspects.class;
        let of_x = self.leftovers(b, c).flatten();
        let of_x = of_x.filter(|other| !std::ptr::eq(other.anchor, suspects.anchor));
        let of_y = self.leftovers(c, b).flatten();
        let mut anchors: Vec<_> = of_x.map(|it| (it, false)).collect();
        anchors.extend(of_y.map(|it| (it, true)));
        // Each count is divided by the size of its own class, or multiplied by that of the other.
        let sizes = [b, c].map(|class| self.graph.classes.members[class].len() as u128);
        anchors.sort_by_key(|&(it, is_reversed)| {
            u128::from(it.count) * sizes[usize::from(is_reversed)]
        });
        anchors.truncate(crate::knob("MT", MOST_TESTS));
        anchors
    }
}

/// The tests for the pairs of the shapes `x` and `y`. Few are needed, so each is made when it is.
struct Tests<'a, 'b> {
    rule: &'b RuleTwo<'a>,
    anchors: &'b [(Suspects<'a>, bool)],
    x: usize,
    y: usize,
    made: Vec<Test<'a>>,
}

impl<'a> Tests<'a, '_> {
    /// Whether some anchor clears a pair, as far as this rank can tell.
    #[inline]
    fn clear(&mut self, pair: &Order) -> bool {
        let reversed = pair.inverse();
        for index in 0..self.anchors.len() {
            if index == self.made.len() {
                self.made.push(self.make(index));
            }
            let test = &self.made[index];
            let Some(fringe) = test.fringe else { return true };
            let pair = if test.is_reversed { &reversed } else { pair };
            let image = Address::of(test.shape, &test.labels.after(&pair.after(&test.places)));
            let is_known = self.rule.shared.is_none_or(|tiling| tiling.owns(image.tile));
            if is_known && !fringe.contains(image) {
                // Neighbouring suspects tend to be cleared by the same anchor.
                self.made.swap(index, index / 2);
                return true;
            }
        }
        false
    }

    #[cold]
    fn make(&self, index: usize) -> Test<'a> {
        let (Suspects { anchor, far, .. }, is_reversed) = self.anchors[index];
        let (anchored, other) = if is_reversed { (self.y, self.x) } else { (self.x, self.y) };
        let fringe = match far {
            Far::Within(beyond) => Some(&beyond.fringe),
            Far::Nothing => None,
            Far::Unknown => unreachable!("such an anchor leaves no known count"),
        };
        let Vertex { shape, order } = anchor.vertex;
        let ascending = Order::ascending(order.len());
        if shape == anchored {
            return Test { fringe, is_reversed, shape: other, labels: order, places: ascending };
        }
        // For each place after the exchange of tracks, where its wagon stood before.
        let Graph { space, classes, .. } = self.rule.graph;
        let exchange = classes.exchange(&space.shapes, anchored, shape);
        let (_, old_places) = space.shapes.exchanged(anchored, &exchange, &ascending);
        let (shape, places) = space.shapes.exchanged(other, &exchange, &ascending);
        Test { fringe, is_reversed, shape, labels: order.after(&old_places.inverse()), places }
    }
}
