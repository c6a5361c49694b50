//! The fast engine's search from a set of goals, in the puzzle's terms.

use std::ops::ControlFlow::{Break, Continue};

use super::estimate::admit;
use super::labels::Labels;
use super::method::Method;
use super::pins::Matcher;
use super::probes;
use super::space::Space;
use crate::answers::{Distances, HARDEST};
use crate::control::{Control, Progress};
use crate::engine::{BitBall, Newest, Region, Room, Size, Tiling};
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Word};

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
    ranks: usize,
    /// The bytes that describe the graph.
    pub graph_bytes: u128,
    /// All that one rank needs beside its [`Room`].
    pub fixed: u128,
    /// Those, and a room in which the search never uses the disk.
    pub bytes: u128,
}

impl Needs {
    /// The least memory in which the search can be done.
    pub fn least(&self) -> u128 {
        self.fixed + Room::least(self.size, self.ranks)
    }

    /// The room that so much `memory` leaves.
    pub fn room(&self, memory: u64) -> Room {
        let bytes = u128::from(memory).saturating_sub(self.fixed);
        Room { size: self.size, ranks: self.ranks, bytes, enough: self.bytes }
    }

    /// The same, with so many bytes more beside the room.
    pub fn with(self, more: u128) -> Self {
        Self { fixed: self.fixed + more, bytes: self.bytes + more, ..self }
    }
}

impl<'a> Question<'a> {
    pub fn new(layout: &'a Layout, starts: &'a [Pattern], goals: &'a [Pattern]) -> Result<Self> {
        layout.check_patterns(starts)?;
        layout.check_patterns(goals)?;
        Ok(Self { layout, starts, goals, method: Method::default() })
    }

    /// Refuses a search that surely cannot fit. How large it grows is sure only if it spreads from
    /// one position, and must reach every order of some shape.
    pub fn admit(&self, needs: &Needs, control: &Control) -> Result<()> {
        let is_one_goal = self.goals.len() == 1 && needs.size.labels == self.layout.wagons();
        let is_exhaustive = is_one_goal
            && self.goals[0].stacks().iter().flatten().all(|word| matches!(word, Word::Wagon(_)))
            && self.starts.iter().any(|starts| starts.named().next().is_none());
        admit(self.layout, needs.least(), needs.room(control.memory()), is_exhaustive, control)
    }

    fn labels(&self) -> Labels {
        Labels::new(self.layout, self.starts, self.goals, self.method.labelling)
    }

    /// What the search takes on so many ranks, worked out without allocating it. Patterns with
    /// many stars take a little more.
    pub fn needs(&self, ranks: usize) -> Result<Needs> {
        let (size, description) = Space::measure(self.layout, self.labels().len())?;
        let graph_bytes = description + Tiling::bytes(size, ranks);
        let regions = 2 * Region::usual_bytes(size, ranks, self.starts.len() + self.goals.len());
        let fixed = graph_bytes + BitBall::bytes(size, ranks) + regions;
        Ok(Needs { size, ranks, graph_bytes, fixed, bytes: fixed + Room::whole(size, ranks) })
    }
}

/// What a search from the goals to everywhere takes, in one process.
pub fn needs(layout: &Layout, goals: &[Pattern]) -> Result<Needs> {
    Question::new(layout, &[Pattern::anywhere(layout)], goals)?.needs(1)
}

impl FromGoals {
    /// **Collective.** The goals themselves, unless the search surely cannot fit with so many bytes
    /// `besides`.
    pub fn new(
        question: Question,
        newest: Newest,
        besides: u128,
        control: &Control,
    ) -> Result<Self> {
        let Question { layout, starts, goals, method } = question;
        let ranks = control.cluster().size();
        let needs = question.needs(ranks)?.with(besides);
        question.admit(&needs, control)?;
        let space = Space::new(layout, needs.size, control)?;
        let tiling = Tiling::new(&space, method.switches, needs.room(control.memory()), control)?;

        let labels = question.labels();
        let usual = 2 * Region::usual_bytes(needs.size, ranks, starts.len() + goals.len());
        let mut regions = 0;
        let mut region = |patterns| {
            let matcher = Matcher::new(&space, &labels, patterns);
            let in_use = needs.least() - usual + regions;
            let region = Region::new(&tiling, in_use, control, |shape, order, found| {
                matcher.pins(shape, order, found);
            });
            region.inspect(|region| regions += region.bytes())
        };
        let sources = region(goals)?;
        let is_everything = starts.contains(&Pattern::anywhere(layout));
        let counted = if is_everything { None } else { Some(region(starts)?) };

        let room = needs.with(regions.saturating_sub(usual)).room(control.memory());
        let mut ball = BitBall::new(tiling, counted, newest, room, 0, control)?;
        ball.start(&sources, control)?;
        Ok(Self { space, labels, ball })
    }

    /// **Collective.** Adds the positions that are one move further. Returns whether there were any.
    pub fn grow(&mut self, control: &Control) -> Result<bool> {
        let Self { space, labels, ball } = self;
        let probes = probes::choose(ball, space, labels, control)?;
        let grew = ball.grow(control)?;
        probes.check(ball, space, labels, control)?;
        control.report(Progress::new(1, ball.radius(), ball.coverage()));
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
                        if found.hardest.iter().all(|other| other.kinds() != start.kinds()) {
                            found.hardest.push(start.clone());
                        }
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
