//! The fast engine's search from a set of goals, in the puzzle's terms.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::answers::{Distances, HARDEST};
use super::labels::Labels;
use super::method::Method;
use super::pins::Matcher;
use super::space::Space;
use crate::control::{Control, Progress};
use crate::engine::{BitBall, Newest, Region, Room, Size, Tiling};
use crate::error::Result;
use crate::puzzle::{Layout, Pattern};

/// Which positions are to be how far from which.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    pub layout: &'a Layout,
    pub starts: &'a [Pattern],
    pub goals: &'a [Pattern],
    pub method: Method,
}

/// A ball around the goals, which counts the starts in it.
pub struct FromGoals {
    pub space: Space,
    pub labels: Labels,
    pub ball: BitBall,
}

/// What a search takes.
pub struct Needs {
    pub size: Size,
    /// The bytes that describe the graph.
    pub graph_bytes: u128,
    /// Those, and the bytes of the ball, on one rank.
    pub bytes: u128,
}

impl<'a> Question<'a> {
    pub fn new(layout: &'a Layout, starts: &'a [Pattern], goals: &'a [Pattern]) -> Result<Self> {
        layout.check_patterns(starts)?;
        layout.check_patterns(goals)?;
        Ok(Self { layout, starts, goals, method: Method::default() })
    }

    fn labels(&self) -> Labels {
        Labels::new(self.layout, self.starts, self.goals, self.method.labelling)
    }

    /// What the search takes on so many ranks, worked out without allocating it. Patterns with
    /// many stars take a little more.
    pub fn needs(&self, ranks: usize) -> Result<Needs> {
        let (size, description) = Space::measure(self.layout, self.labels().len())?;
        let graph_bytes = description + Tiling::bytes(size, ranks);
        let ball = BitBall::bytes(size, ranks) + Room::whole(size, ranks).bytes();
        let regions = 2 * Region::usual_bytes(size, ranks, self.starts.len() + self.goals.len());
        Ok(Needs { size, graph_bytes, bytes: graph_bytes + ball + regions })
    }
}

/// What a search from the goals to everywhere takes, in one process.
pub fn needs(layout: &Layout, goals: &[Pattern]) -> Result<Needs> {
    Question::new(layout, &[Pattern::anywhere(layout)], goals)?.needs(1)
}

impl FromGoals {
    /// **Collective.** The goals themselves, if the search fits in memory with so many bytes
    /// `besides`. The memory for the largest ball is set aside, but not yet touched.
    pub fn new(
        question: Question,
        newest: Newest,
        besides: u128,
        control: &Control,
    ) -> Result<Self> {
        let Question { layout, starts, goals, method } = question;
        let ranks = control.cluster().size();
        let Needs { size, bytes, .. } = question.needs(ranks)?;
        control.check_memory(bytes + besides, "the search")?;
        let space = Space::new(layout, size, control)?;
        let tiling = Tiling::new(&space, |_, _| 0, method.switches, control)?;
        let mut bytes = bytes + besides + tiling.message_bytes();
        control.check_memory(bytes, "the search, with its messages,")?;

        let labels = question.labels();
        bytes -= 2 * Region::usual_bytes(size, ranks, starts.len() + goals.len());
        let mut region = |patterns| {
            let matcher = Matcher::new(&space, &labels, patterns);
            let region = Region::new(&tiling, bytes, control, |shape, order, found| {
                matcher.pins(shape, order, found);
            });
            region.inspect(|region| bytes += region.bytes())
        };
        let sources = region(goals)?;
        let is_everything = starts.contains(&Pattern::anywhere(layout));
        let counted = if is_everything { None } else { Some(region(starts)?) };

        let spare = u128::from(control.memory()).saturating_sub(bytes);
        let room = Room::whole(size, ranks);
        let mut ball = BitBall::new(Arc::new(tiling), counted, newest, room, spare, control)?;
        ball.start(&sources, control)?;
        Ok(Self { space, labels, ball })
    }

    /// **Collective.** Adds the positions that are one move further. Returns whether there were any.
    pub fn grow(&mut self, control: &Control) -> Result<bool> {
        let grew = self.ball.grow(control)?;
        control.report(Progress::new(1, self.ball.radius(), self.ball.coverage()));
        Ok(grew)
    }

    /// **Collective.** Grows by at most `most` levels, and shows `each_level` every radius from 0.
    /// Says too whether every start that can be solved was reached.
    pub fn histogram(
        &mut self,
        most: usize,
        control: &Control,
        mut each_level: impl FnMut(&BitBall),
    ) -> Result<(Distances, bool)> {
        let starts = self.ball.countable(control)?;
        let each = self.labels.multiplicity();
        let mut found = Distances::default();
        let mut solved = 0;
        let finished = loop {
            each_level(&self.ball);
            if self.ball.count() > solved {
                found.histogram.resize(self.ball.radius(), 0_u8.into());
                found.histogram.push(&each * (self.ball.count() - solved));
                solved = self.ball.count();
                found.hardest.clear();
                self.ball.list_newest(control, |address| {
                    self.space.each_position(&self.labels, address, |start| {
                        found.hardest.push(start.clone());
                        Ok(if found.hardest.len() < HARDEST { Continue(()) } else { Break(()) })
                    })
                })?;
            }
            if solved == starts || self.ball.radius() == most {
                break solved == starts;
            }
            if !self.grow(control)? {
                break true;
            }
        };
        found.unreachable = each * (starts - solved);
        Ok((found, finished))
    }
}
