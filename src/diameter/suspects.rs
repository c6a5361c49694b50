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
use crate::engine::{Address, Fringe, Order, Tiling, natively};
use crate::error::Result;

/// A search, and its anchors of each class.
pub struct Anchored {
    pub search: Search,
    pub anchors: Vec<Vec<Anchor>>,
}

impl Anchored {
    pub fn bytes(&self) -> u64 {
        let anchors =
            self.anchors.iter().map(|anchors| size_of_val(anchors) + size_of_val(&anchors[..]));
        self.search.bytes() + anchors.sum::<usize>() as u64
    }

    /// Forgets the largest fringe, and the anchors with the last.
    pub fn forget(&mut self) {
        self.search.forget();
        if self.search.fringes.is_empty() {
            self.anchors = Vec::new();
        }
    }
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

impl<'a> RuleTwo<'a> {
    /// What the first of some `anchors` of a search leaves in `class`, if that is known.
    #[inline]
    fn left_by(
        &self,
        search: &'a Search,
        anchors: &'a [Anchor],
        class: usize,
    ) -> Option<Suspects<'a>> {
        let anchor = anchors.first()?;
        let far = search.far(class, self.longest.checked_sub(anchor.moves)?);
        Some(Suspects { anchor, class, far, count: far.count(class)? })
    }

    /// The fewest suspects that an anchor of either class leaves in the other.
    pub fn fewest(&self, b: usize, c: usize) -> Option<Suspects<'a>> {
        let mut fewest: Option<Suspects> = None;
        for Anchored { search, anchors } in self.searches.iter().filter(|it| !it.anchors.is_empty())
        {
            for (near, far) in [(b, c), (c, b)] {
                let left = self.left_by(search, &anchors[near], far);
                fewest =
                    left.filter(|it| fewest.is_none_or(|best| it.count < best.count)).or(fewest);
            }
        }
        fewest
    }

    /// **Collective.** The suspects that no anchor clears, unless they are more than `most`.
    pub fn uncleared(&self, suspects: Suspects<'a>, most: usize) -> Result<Option<Vec<Vertex>>> {
        let beyond = match suspects.far {
            Far::Nothing => return Ok(Some(Vec::new())),
            Far::Within(beyond) => beyond,
            Far::Unknown => return Ok(None),
        };
        let labels = self.graph.size().labels;
        let mut tests = Tests::new(self, suspects);
        let mut left = Vec::new();
        for &shape in &self.graph.classes.members[suspects.class] {
            self.control.check()?;
            tests.turn_to(shape);
            let first = left.len();
            natively(
                #[inline(always)]
                || {
                    beyond.fringe.all(
                        shape,
                        #[inline(always)]
                        |address| {
                            let y = Vertex::at(address, labels);
                            if !tests.clear(&y.order) {
                                left.push(y);
                            }
                            left.len() <= most || self.shared.is_some()
                        },
                    )
                },
            );
            if self.shared.is_some() {
                let own = left.split_off(first);
                left.extend(self.uncleared_by_all_ranks(own, &mut tests)?);
            }
            if left.len() > most {
                return Ok(None);
            }
        }
        Ok(Some(left))
    }

    /// **Collective.** A rank can look only in its own tiles. So each tries what the others have left.
    fn uncleared_by_all_ranks(&self, own: Vec<Vertex>, tests: &mut Tests) -> Result<Vec<Vertex>> {
        let (cluster, labels) = (self.control.cluster(), self.graph.size().labels);
        let numbers = cluster.gather(own.iter().map(|y| y.address().number(labels)).collect())?;
        if numbers.is_empty() {
            return Ok(Vec::new());
        }
        let all = numbers.iter().map(|&it| Vertex::at(Address::numbered(it, labels), labels));
        let clearances =
            cluster.sums(all.clone().map(|y| tests.clear(&y.order).into()).collect())?;
        Ok(all.zip(clearances).filter(|&(_, ranks)| ranks == 0).map(|(y, _)| y).collect())
    }
}

/// The tests for the pairs (x, y), where x is one anchor and y has a given shape. Few are needed,
/// so each is made when it is.
struct Tests<'a, 'b> {
    rule: &'b RuleTwo<'a>,
    x: &'a Anchor,
    places_in_x: Order,
    shape_of_y: usize,
    /// The anchors that have not come up yet: those of each search, for x's class and for y's.
    waiting: Vec<Queue<'a>>,
    /// Those that have, with whether each is of y's class.
    anchors: Vec<(Suspects<'a>, bool)>,
    made: Vec<Test<'a>>,
}

struct Queue<'a> {
    search: &'a Search,
    anchors: &'a [Anchor],
    /// The class of the other end.
    far_class: usize,
    is_reversed: bool,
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

impl<'a, 'b> Tests<'a, 'b> {
    fn new(rule: &'b RuleTwo<'a>, suspects: Suspects<'a>) -> Self {
        let x = suspects.anchor;
        let (b, c) = (rule.graph.classes.of(x.vertex.shape), suspects.class);
        let mut waiting = Vec::with_capacity(2 * rule.searches.len());
        for Anchored { search, anchors } in rule.searches.iter().filter(|it| !it.anchors.is_empty())
        {
            waiting.push(Queue { search, anchors: &anchors[b], far_class: c, is_reversed: false });
            waiting.push(Queue { search, anchors: &anchors[c], far_class: b, is_reversed: true });
        }
        let places_in_x = x.vertex.order.inverse();
        Self { rule, x, places_in_x, shape_of_y: 0, waiting, anchors: Vec::new(), made: Vec::new() }
    }

    fn turn_to(&mut self, shape_of_y: usize) {
        self.shape_of_y = shape_of_y;
        self.made.clear();
    }

    /// Whether some anchor clears x and the vertex with this order, as far as this rank can tell.
    #[inline(always)]
    fn clear(&mut self, y: &Order) -> bool {
        let mut pair = *y;
        let mut reversed = *y;
        for (place, &label) in (0..).zip(y.iter()) {
            let place_in_x = self.places_in_x.at(label);
            pair[usize::from(place)] = place_in_x;
            reversed[usize::from(place_in_x)] = place;
        }
        let mut index = 0;
        while index < self.made.len() || self.make_another() {
            let test = &self.made[index];
            let Some(fringe) = test.fringe else { return true };
            let pair = if test.is_reversed { &reversed } else { &pair };
            let image = test.places.iter().map(|&place| test.labels.at(pair.at(place)));
            let image = Address::of_labels(test.shape, image);
            if !fringe.contains(image) && self.rule.shared.is_none_or(|it| it.owns(image.tile)) {
                // Neighbouring suspects tend to be cleared by the same anchor.
                if index > 0 {
                    self.made.swap(index, index / 2);
                }
                return true;
            }
            index += 1;
        }
        false
    }

    /// The waiting anchor that leaves the smallest share of the other end's class.
    fn next_anchor(&mut self) -> Option<(Suspects<'a>, bool)> {
        let rule = self.rule;
        let heads = self.waiting.iter_mut().filter_map(|queue| {
            let left = rule.left_by(queue.search, queue.anchors, queue.far_class)?;
            let share = left.count / rule.graph.classes.members[left.class].len() as u64;
            Some((share, left, queue))
        });
        let (_, left, queue) = heads.min_by_key(|&(share, ..)| share)?;
        queue.anchors = &queue.anchors[1..];
        // x itself has cleared all that it can.
        let is_x = !queue.is_reversed && std::ptr::eq(left.anchor, self.x);
        if is_x { self.next_anchor() } else { Some((left, queue.is_reversed)) }
    }

    #[inline(never)]
    fn make_another(&mut self) -> bool {
        if self.made.len() == self.anchors.len() {
            let Some(next) = self.next_anchor() else { return false };
            self.anchors.push(next);
        }
        let (Suspects { anchor, far, .. }, is_reversed) = self.anchors[self.made.len()];
        let fringe = match far {
            Far::Within(beyond) => Some(&beyond.fringe),
            Far::Nothing => None,
            Far::Unknown => unreachable!("such an anchor leaves no known count"),
        };
        let (x, y) = (self.x.vertex.shape, self.shape_of_y);
        let (anchored, other) = if is_reversed { (y, x) } else { (x, y) };
        let Vertex { shape, order } = anchor.vertex;
        let ascending = Order::ascending(order.len());
        let mut test = Test { fringe, is_reversed, shape: other, labels: order, places: ascending };
        if shape != anchored {
            // For each place after the exchange of tracks, where its wagon stood before. The wagon
            // from `old_places[p]` must get the label `order[p]`, so `labels = order ∘ old_places⁻¹`.
            let Graph { space, classes, .. } = self.rule.graph;
            let exchange = classes.exchange(&space.shapes, anchored, shape);
            let (_, old_places) = space.shapes.exchanged(anchored, &exchange, &ascending);
            (test.shape, test.places) = space.shapes.exchanged(other, &exchange, &ascending);
            test.labels = order.after(&old_places.inverse());
        }
        self.made.push(test);
        true
    }
}
