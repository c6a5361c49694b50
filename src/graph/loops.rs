//! The loop group, which counts components without a search.
//!
//! Number the wagons along the first shape, and carry that order to every other shape along a
//! spanning tree. Each edge outside the tree brings a second order to a shape that has one, and so
//! gives a renaming of the wagons. These renamings generate a group G. The component of the first
//! position holds, in each shape, the tree's order renamed by G and nothing else. Any shape can be
//! shunted into any other, so there are w!/|G| components.
//!
//! A move of k wagons does what k moves of one wagon do, so only those are followed.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;
use num_bigint::BigUint;

use super::arrangements::partial_arrangements;
use super::colouring::ColouredGoal;
use super::{counts::factorial, exchanges::Exchanges, shapes::Shapes};
use crate::control::Control;
use crate::error::{Result, too_large};
use crate::puzzle::{Layout, Pattern, Position, Puzzle, Wagon};

/// The most [`work`](LoopGroup::work) that is taken on.
pub const MAX_LOOP_WORK: u64 = 50_000_000_000;
/// Work that takes well under a second.
const QUICK_WORK: u64 = 1_000_000_000;
/// The most loops that may wait for their explanation at one time.
const MAX_UNEXPLAINED: usize = 10_000;

/// The renamings of the wagons that shunting can bring about.
///
/// ```
/// use inglenook::{graph::LoopGroup, puzzle::Layout};
/// let crowded = Layout::inglenook(9, 3, &[3, 3, 5])?;
/// let group = LoopGroup::new(&crowded, &Default::default())?;
/// assert_eq!(group.components(), 9_u8.into());
/// let start = crowded.position("|1|234|56789")?;
/// assert!(group.can_reach(&start, &[crowded.pattern("*|*|*|43219")?])?);
/// assert!(!group.can_reach(&start, &[crowded.pattern("*|*|*|12345")?])?);
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone)]
pub struct LoopGroup {
    shapes: Shapes,
    /// For each wagon of the first position, the least of its orbit. G is proved to be the product
    /// of the symmetric groups on the orbits.
    orbit: Vec<Wagon>,
    control: Control,
}

impl LoopGroup {
    /// Finds the group, with a proof. It refuses, and never guesses, if the proof does not close.
    pub fn new(layout: &Layout, control: &Control) -> Result<Self> {
        let work = Self::work(layout)?;
        if work > MAX_LOOP_WORK {
            too_large!(
                "counting the components takes {work} steps (shapes × moves × wagons), and the limit is {MAX_LOOP_WORK}"
            );
        }
        control.check_memory(Self::bytes(layout)?, "counting the components")?;

        let shapes = Shapes::new(layout)?;
        let mut exchanges = Exchanges::new(layout.wagons());
        let each_loop = |known: &[Wagon], arriving: &[Wagon]| {
            exchanges.add(known, arriving);
            let decided = exchanges.is_everything() || exchanges.unexplained() > MAX_UNEXPLAINED;
            if decided { Break(()) } else { Continue(()) }
        };
        walk(&shapes, control, |_, _| Ok(false), each_loop)?;
        match exchanges.proved() {
            Some(orbit) => Ok(Self { shapes, orbit, control: control.clone() }),
            None => too_large!(
                "components are counted where the loop group is proved to be a product of symmetric groups, and that of {layout} is not"
            ),
        }
    }

    /// At most how many steps [`new`](Self::new) takes: for each move from each shape, a step for
    /// each wagon and a few for each track. Refuses a layout with too many shapes.
    pub fn work(layout: &Layout) -> Result<u64> {
        let (w, tracks) = (layout.wagons(), layout.tracks());
        let spaces = layout.capacities().iter().sum::<usize>() - w;
        let moves = match layout.puzzle() {
            Puzzle::Inglenook => 2 * w.min(spaces).min(tracks - 1),
            Puzzle::Cards => w.min(tracks) * spaces.clamp(1, tracks - 1),
        };
        Ok(Shapes::count(layout)? as u64 * moves as u64 * (w + 8 * tracks + 100) as u64)
    }

    /// The bytes that [`new`](Self::new) takes.
    pub(crate) fn bytes(layout: &Layout) -> Result<u128> {
        let bytes_a_shape = 2 * (layout.wagons() + layout.tracks()) + 48;
        Ok(Shapes::count(layout)? as u128 * bytes_a_shape as u128)
    }

    /// Whether [`new`](Self::new) is sure to take well under a second.
    pub(crate) fn is_quick(layout: &Layout) -> bool {
        Self::work(layout).is_ok_and(|work| work <= QUICK_WORK)
    }

    /// The number of renamings: the positions that one component has in each shape.
    pub fn order(&self) -> BigUint {
        self.orbit.iter().counts().into_values().map(factorial).product()
    }

    /// The number of components of the layout's graph, with all wagons told apart.
    pub fn components(&self) -> BigUint {
        factorial(self.orbit.len()) / self.order()
    }

    /// The same where alike wagons are not told apart. Shunting puts the wagons of an orbit in any
    /// order, so a component says only how many of each name each orbit has. Where at most one orbit
    /// has several wagons, that is a name for each of the other orbits.
    pub fn components_by_names(&self) -> Result<BigUint> {
        let layout = self.shapes.layout();
        if !layout.has_alike() {
            return Ok(self.components());
        }
        let sizes = self.orbit.iter().counts().into_values().collect_vec();
        let fixed = sizes.iter().filter(|&&size| size == 1).count();
        if sizes.len() > fixed + 1 {
            too_large!(
                "components of alike wagons are counted where at most one orbit has several wagons, and {layout} has more"
            );
        }
        partial_arrangements(&layout.colour_sizes(), fixed, &self.control)
    }

    /// Whether some moves lead from `start` to a position that matches one of `goals`.
    ///
    /// Colour each place of each shape by the orbit of the wagon that the tree puts there. A
    /// position can be reached just if each wagon stands on a place of the colour that it started
    /// on. So a goal can be reached just if it fits the colours of some shape.
    pub fn can_reach(&self, start: &Position, goals: &[Pattern]) -> Result<bool> {
        self.shapes.layout().check_position(start)?;
        self.shapes.layout().check_patterns(goals)?;
        if self.orbit.iter().all_equal() {
            return Ok(!goals.is_empty());
        }
        let (home, wagons) = self.shapes.split(start);
        let mut colour = vec![0; wagons.len()];
        self.any_shape(|shape, order| {
            if shape == home {
                for (&wagon, &marker) in wagons.iter().zip(order) {
                    colour[usize::from(wagon)] = self.orbit[usize::from(marker)];
                }
            }
            Ok(shape == home)
        })?;

        let goals = goals.iter().map(|goal| ColouredGoal::new(goal, &colour)).collect_vec();
        let mut tracks = vec![Vec::new(); self.shapes.layout().tracks()];
        self.any_shape(|shape, order| {
            for (track, &length) in tracks.iter_mut().zip(self.shapes.lengths(shape)) {
                track.resize(length.into(), 0);
            }
            for ((track, height), &marker) in self.shapes.places(shape).zip(order) {
                tracks[track][height] = self.orbit[usize::from(marker)];
            }
            for goal in &goals {
                if goal.fits(&tracks, &self.control)? {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    /// For each shape, the colour of each place in its order, as [`can_reach`](Self::can_reach)
    /// reckons them.
    pub(crate) fn colours(&self) -> Result<Vec<Vec<Wagon>>> {
        let mut colours = vec![Vec::new(); self.shapes.len()];
        self.any_shape(|shape, order| {
            colours[shape] = order.iter().map(|&marker| self.orbit[usize::from(marker)]).collect();
            Ok(false)
        })?;
        Ok(colours)
    }

    /// Whether some shape, with the tree's order, passes `test`.
    fn any_shape(&self, test: impl FnMut(usize, &[Wagon]) -> Result<bool>) -> Result<bool> {
        walk(&self.shapes, &self.control, test, |_, _| Continue(()))
    }
}

/// Grows the spanning tree breadth first, and says whether a visitor stopped it.
///
/// `each_shape` sees each shape with the tree's order, and says whether to stop. `each_loop` sees each other edge once, as
/// the tree's order at its far end and the order that arrives there along the edge.
fn walk(
    shapes: &Shapes,
    control: &Control,
    mut each_shape: impl FnMut(usize, &[Wagon]) -> Result<bool>,
    mut each_loop: impl FnMut(&[Wagon], &[Wagon]) -> ControlFlow<()>,
) -> Result<bool> {
    let mut arriving = (0..shapes.layout().wagons() as Wagon).collect_vec();
    // Only a shape in the queue needs its order. One that has left it keeps an empty one.
    let mut orders: Vec<Option<Box<[Wagon]>>> = vec![None; shapes.len()];
    orders[0] = Some(arriving.as_slice().into());
    let mut queue = VecDeque::from([0]);
    while let Some(shape) = queue.pop_front() {
        control.check()?;
        let order = orders[shape].replace(Box::default()).expect("a queued shape has its order");
        if each_shape(shape, &order)? {
            return Ok(true);
        }
        for (index, (next, swap)) in shapes.moves_of_at_most(1, shape).into_iter().enumerate() {
            // One shape of a wide layout has millions of moves.
            if index % 1024 == 1023 {
                control.check()?;
            }
            if orders[next].as_ref().is_some_and(|order| order.is_empty()) {
                continue;
            }
            arriving.copy_from_slice(&order);
            swap.apply(&mut arriving);
            match &orders[next] {
                Some(known) if each_loop(known, &arriving).is_break() => return Ok(true),
                Some(_) => {}
                None => {
                    orders[next] = Some(arriving.as_slice().into());
                    queue.push_back(next);
                }
            }
        }
    }
    assert!(orders.iter().all(Option::is_some), "any shape can be shunted into any other");
    Ok(false)
}
