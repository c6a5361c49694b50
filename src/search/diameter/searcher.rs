//! Running the searches of one diameter, whole or in parts, unless a checkpoint has them.

use std::cell::Cell;
use std::sync::Arc;

use serde_json::{Value, json};

use super::checkpoint::Checkpoint;
use super::funnel;
use super::graph::{Graph, Pair, Vertex};
use super::options::Options;
use super::parts::{Parts, Step, Task, name_of_part};
use super::plan::{PartsPlan, Plan, tracks_for_parts};
use super::record::Stored;
use super::saved::Saved;
use super::search::Search;
use super::whole;
use crate::control::{Control, Progress, Stage};
use crate::engine::{BitBall, Newest, Room, Tiling};
use crate::error::Result;

pub struct Searcher<'a> {
    graph: &'a Graph,
    plan: Plan,
    options: &'a Options,
    pub checkpoint: Checkpoint,
    control: &'a Control,
    /// The ball of a whole search.
    ball: Option<BitBall>,
    /// The parts that were searched last.
    parts: Option<Parts>,
    /// The two farthest vertices that are known.
    pub longest: Pair,
    /// How many searches have finished, and how many classes are open, for the watcher.
    pub finished: usize,
    pub open: usize,
}

/// One way to search in parts.
#[derive(Clone, Copy)]
pub struct Attempt {
    track: usize,
    /// Whether the funnels are as wide as their room could ever allow.
    is_wide: bool,
}

impl<'a> Searcher<'a> {
    /// **Collective.**
    pub fn new(
        graph: &'a Graph,
        plan: Plan,
        options: &'a Options,
        checkpoint: Checkpoint,
        control: &'a Control,
    ) -> Result<Self> {
        let mut ball = None;
        if plan.parts.is_none() {
            let tiling = Tiling::new(&graph.space, |_, _| 0, options.method.switches, control)?;
            let bytes = plan.bytes + tiling.message_bytes();
            control.check_memory(bytes, "the search, with its messages,")?;
            let room = Room::whole(plan.size, control.cluster().size());
            let spare = u128::from(control.memory()) - bytes;
            ball =
                Some(BitBall::new(Arc::new(tiling), None, Newest::First(1), room, spare, control)?);
        }
        let longest = Pair { moves: 0, ends: [graph.source(0, options.method.labelling); 2] };
        let open = graph.classes.len();
        Ok(Self {
            graph,
            plan,
            options,
            checkpoint,
            control,
            ball,
            parts: None,
            longest,
            finished: 0,
            open,
        })
    }

    /// The tiling, if each rank has only its own part of each fringe.
    pub fn shared(&self) -> Option<&Tiling> {
        let ball = self.ball.as_ref().filter(|_| self.control.cluster().size() > 1);
        ball.map(|ball| &**ball.tiling())
    }

    /// Takes a pair as the longest, if it is longer.
    pub fn note(&mut self, pair: Pair) {
        self.longest = self.longest.or_longer(pair);
    }

    fn saved(&self) -> Saved<'_> {
        Saved {
            graph: self.graph,
            checkpoint: &self.checkpoint,
            shared: self.shared(),
            control: self.control,
        }
    }

    fn load(&mut self, name: &Value, source: Vertex) -> Result<Option<Search>> {
        let search = self.saved().load(name, source, self.plan.fringe_bytes / 2)?;
        search.iter().for_each(|search| self.note(search.farthest));
        Ok(search)
    }

    /// **Collective.** A whole search, in a plan that has no parts.
    pub fn whole(&mut self, source: Vertex) -> Result<Search> {
        let allowance = if self.options.rule_two { self.plan.fringe_bytes / 2 } else { 0 };
        let name = json!({ "source": Stored::of(self.graph, source), "fringes": allowance > 0 });
        if let Some(search) = self.load(&name, source)? {
            return Ok(search);
        }
        let Self { graph, options, control, ball, longest, finished, open, .. } = self;
        let ball = ball.as_mut().expect("the plan has no parts");
        let search = whole::search(graph, ball, source, allowance, control, |ball, farthest| {
            options.strike(*finished, ball);
            *longest = longest.or_longer(farthest);
            let stage = Stage { part: 1, parts: 1, open: *open, at_least: longest.moves.into() };
            let progress = Progress::new(*finished + 1, ball.radius(), ball.coverage());
            control.report(Progress { diameter: Some(stage), ..progress });
        })?;
        self.saved().save(&name, &search)?;
        Ok(search)
    }

    /// The ways to search in parts, in the order in which they are tried.
    pub fn attempts(&self, plan: PartsPlan) -> Vec<Attempt> {
        let mut tracks = tracks_for_parts(self.graph.layout(), plan.fixed);
        if self.options.other_track {
            tracks.rotate_left(1);
        }
        let attempts = |track| [false, true].map(|is_wide| Attempt { track, is_wide });
        tracks.into_iter().take(2).flat_map(attempts).collect()
    }

    /// **Collective.** A search in parts, unless its funnels miss more vertices than can be listed.
    pub fn in_parts(
        &mut self,
        source: Vertex,
        plan: PartsPlan,
        attempt: Attempt,
    ) -> Result<Option<Search>> {
        let Attempt { track, is_wide } = attempt;
        let name = self.name_in_parts(source, plan, attempt);
        if let Some(search) = self.load(&name, source)? {
            return Ok(Some(search));
        }
        let Self { graph, options, checkpoint, control, parts, longest, finished, open, .. } = self;
        // The tiling of another track must go before this one is made.
        parts.take_if(|parts| parts.funnel.track != track);
        if parts.is_none() {
            *parts = Some(Parts::new(graph, track, plan.fixed, options.method.switches, control)?);
        }
        let parts = parts.as_ref().expect("they have just been made");

        let mut limits = plan.limits;
        if is_wide {
            limits.outside = limits.room.chunks(0) / 3;
        }
        let spare = u128::from(control.memory()).saturating_sub(self.plan.bytes);
        let task = Task { graph, source, limits, spare, checkpoint, name: &name };
        let longest = Cell::from_mut(longest);
        let each_level = |ball: &mut BitBall, step: Step| {
            options.strike(*finished, ball);
            let (part, parts) = step.part;
            let stage =
                Stage { part: part + 1, parts, open: *open, at_least: longest.get().moves.into() };
            let fraction = (part as f64 + step.fraction) / parts as f64;
            let progress = Progress::new(*finished + 1, ball.radius(), fraction);
            control.report(Progress { diameter: Some(stage), ..progress });
        };
        let Some(search) = parts.search(&task, control, each_level, |pair| {
            longest.set(longest.get().or_longer(pair))
        })?
        else {
            return Ok(None);
        };
        self.saved().save(&name, &search)?;
        self.discard_parts(&name, plan);
        Ok(Some(search))
    }

    fn name_in_parts(&self, source: Vertex, plan: PartsPlan, attempt: Attempt) -> Value {
        let source = Stored::of(self.graph, source);
        json!({ "source": source, "track": attempt.track, "fixed": plan.fixed, "wide": attempt.is_wide })
    }

    fn discard_parts(&self, search: &Value, plan: PartsPlan) {
        for part in funnel::parts(self.plan.size.labels, plan.fixed) {
            self.checkpoint.discard(&name_of_part(&part, search));
        }
    }

    /// Takes all the searches in parts from `source` out of the checkpoint.
    pub fn discard_attempts(&self, source: Vertex, plan: PartsPlan) {
        for attempt in self.attempts(plan) {
            let name = self.name_in_parts(source, plan, attempt);
            self.checkpoint.discard(&name);
            self.discard_parts(&name, plan);
        }
    }
}
