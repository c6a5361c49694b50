//! The fast engine's search from a set of goals, in the puzzle's terms.

use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;

use super::answers::{Distances, HARDEST};
use super::engine::{self, Region};
use super::mobility::easiest_first;
use super::pins::Matcher;
use super::space::{Labels, Space};
use crate::control::{Control, Progress};
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Wagon};

/// The positions within some number of moves of the goals.
///
/// ```
/// use inglenook::{Control, graph::Shapes, puzzle::Layout, search::Ball};
/// let classic = Layout::classic();
/// let (shape, order) = Shapes::new(&classic)?.split(&classic.position("||478|16235")?);
/// let mut ball = Ball::new(&classic, &[classic.pattern("||???|45678")?], &Control::default())?;
/// while !ball.contains(shape, &order) {
///     ball.grow()?;
/// }
/// assert_eq!(ball.radius(), 17);
/// # Ok::<(), inglenook::Error>(())
/// ```
pub struct Ball {
    pub(super) space: Space,
    pub(super) labels: Labels,
    pub(super) bits: engine::Ball,
    control: Control,
}

impl Ball {
    /// The goals themselves. The memory for the largest ball is set aside, but not yet touched.
    pub fn new(layout: &Layout, goals: &[Pattern], control: &Control) -> Result<Self> {
        control.install(|| Self::counting(layout, None, goals, 0, control))
    }

    /// The size of the graph that is searched, and the bytes that a rank needs for it.
    pub(super) fn measure(
        layout: &Layout,
        starts: &[Pattern],
        goals: &[Pattern],
        ranks: usize,
    ) -> Result<(engine::Size, u128)> {
        let (size, description) =
            Space::measure(layout, named_wagons(layout, starts, goals).len())?;
        size.check()?;
        Ok((size, engine::Ball::bytes(size, ranks) + description + size.tiling_bytes(ranks)))
    }

    /// Grows by at most `most` levels, and shows `each_level` every radius from 0. Says too whether
    /// every start that can be solved was reached.
    pub(super) fn histogram(
        &mut self,
        most: usize,
        mut each_level: impl FnMut(&engine::Ball),
    ) -> Result<(Distances, bool)> {
        let starts = self.bits.countable(&self.control)?;
        let each = self.labels.multiplicity();
        let mut found = Distances::default();
        let mut solved = 0;
        let finished = loop {
            each_level(&self.bits);
            if self.bits.count() > solved {
                found.histogram.resize(self.radius(), 0_u8.into());
                found.histogram.push(&each * (self.bits.count() - solved));
                solved = self.bits.count();
                found.hardest.clear();
                self.bits.list_newest(&self.control, |address| {
                    self.space.each_position(&self.labels, address, |start| {
                        found.hardest.push(start.clone());
                        Ok(if found.hardest.len() < HARDEST { Continue(()) } else { Break(()) })
                    })
                })?;
            }
            if solved == starts || self.radius() == most {
                break solved == starts;
            }
            if !self.grow()? {
                break true;
            }
        };
        found.unreachable = each * (starts - solved);
        Ok((found, finished))
    }

    pub(super) fn counting(
        layout: &Layout,
        starts: Option<&[Pattern]>,
        goals: &[Pattern],
        besides: u128,
        control: &Control,
    ) -> Result<Self> {
        let named = named_wagons(layout, starts.unwrap_or_default(), goals);
        let (size, description) = Space::measure(layout, named.len())?;
        let bytes = engine::Ball::bytes(size, control.cluster().size())
            .saturating_add(description)
            .saturating_add(besides);
        let (space, tiling, mut bytes) = Space::tiled(layout, size, bytes, control)?;
        let labels = Labels::new(layout, named);
        let mut region = |patterns| {
            let matcher = Matcher::new(&space, &labels, patterns);
            let region = Region::new(&tiling, bytes, control, |shape, order, found| {
                matcher.pins(shape, order, found)
            });
            region.inspect(|region| bytes += region.bytes())
        };
        let (sources, counted) = (region(goals)?, starts.map(region).transpose()?);
        let mut bits = engine::Ball::new(tiling, counted)?;
        bits.start(&sources, control)?;
        Ok(Self { space, labels, bits, control: control.clone() })
    }

    /// Adds the positions that are one move further. Returns whether there were any.
    pub fn grow(&mut self) -> Result<bool> {
        let grew = self.control.install(|| self.bits.grow(&self.control))?;
        self.control.report(Progress {
            search: 1,
            level: self.radius(),
            fraction: self.bits.coverage(),
        });
        Ok(grew)
    }

    /// The most moves that a position in the ball needs.
    pub fn radius(&self) -> usize {
        self.bits.radius()
    }

    /// Roughly what part of the graph the ball covers, from 0 to 1.
    pub fn coverage(&self) -> f64 {
        self.bits.coverage()
    }

    /// Whether the ball has the position that [`Shapes::split`](crate::graph::Shapes::split) gives
    /// as `shape` and `order`.
    #[inline]
    pub fn contains(&self, shape: usize, order: &[Wagon]) -> bool {
        self.bits.contains(self.space.address(&self.labels, shape, order))
    }
}

/// The wagons that need labels, in the order of their labels. Those that only the starts name come
/// first: renaming them among themselves changes no distance at all.
fn named_wagons(layout: &Layout, starts: &[Pattern], goals: &[Pattern]) -> Vec<Wagon> {
    let hardest_first = goals
        .iter()
        .chain(starts)
        .flat_map(|pattern| easiest_first(layout, pattern).into_iter().rev());
    let mut wagons = hardest_first.unique().collect_vec();
    if wagons.len() + 1 == layout.wagons() {
        // One spare wagon saves nothing, and tiles are fuller with a label for it.
        wagons.extend((0..layout.wagons() as Wagon).find(|wagon| !wagons.contains(wagon)));
    }
    wagons.reverse();
    wagons
}
