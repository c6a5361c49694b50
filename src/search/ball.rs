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
use crate::puzzle::{Layout, Pattern, Position, Wagon};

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
    space: Space,
    labels: Labels,
    bits: engine::Ball,
    control: Control,
}

impl Ball {
    /// The goals themselves. The memory for the largest ball is set aside, but not yet touched.
    pub fn new(layout: &Layout, goals: &[Pattern], control: &Control) -> Result<Self> {
        control.install(|| Self::counting(layout, None, goals, control))
    }

    fn counting(
        layout: &Layout,
        starts: Option<&[Pattern]>,
        goals: &[Pattern],
        control: &Control,
    ) -> Result<Self> {
        let named = named_wagons(layout, starts.unwrap_or_default(), goals);
        let (size, description) = Space::measure(layout, named.len())?;
        let bytes = engine::Ball::bytes(size, control.cluster().size()).saturating_add(description);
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

pub fn distances(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    control: &Control,
) -> Result<Distances> {
    let mut ball = Ball::counting(layout, Some(starts), goals, control)?;
    let (starts, each) = (ball.bits.countable(control)?, ball.labels.multiplicity());
    let (mut found, mut solved) = (Distances::default(), 0);
    loop {
        if ball.bits.count() > solved {
            found.histogram.resize(ball.radius(), 0_u8.into());
            found.histogram.push(&each * (ball.bits.count() - solved));
            solved = ball.bits.count();
            found.hardest.clear();
            let keep = ball.space.expander(&ball.labels, |start| {
                found.hardest.push(start.clone());
                Ok(if found.hardest.len() < HARDEST { Continue(()) } else { Break(()) })
            });
            ball.bits.list_newest(control, keep)?;
        }
        if solved == starts || !ball.grow()? {
            return Ok(Distances { unreachable: each * (starts - solved), ..found });
        }
    }
}

pub fn each_start(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    at: Option<usize>,
    control: &Control,
    mut visit: impl FnMut(&Position, Option<usize>) -> Result<()>,
) -> Result<()> {
    let mut ball = Ball::counting(layout, Some(starts), goals, control)?;
    let starts = ball.bits.countable(control)?;
    let mut visit =
        |start: &Position, moves| control.check().and_then(|()| visit(start, moves)).map(Continue);
    loop {
        let moves = Some(ball.radius());
        if at.is_none() || at == moves {
            ball.bits.list_newest(
                control,
                ball.space.expander(&ball.labels, |start| visit(start, moves)),
            )?;
        }
        if at == moves || ball.bits.count() == starts || !ball.grow()? {
            break;
        }
    }
    match at {
        None => ball
            .bits
            .list_outside(control, ball.space.expander(&ball.labels, |start| visit(start, None))),
        Some(_) => Ok(()),
    }
}
