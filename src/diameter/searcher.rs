//! An exhaustive search from one vertex.

use std::collections::VecDeque;
use std::ops::ControlFlow::Break;
use std::sync::Arc;

use super::graph::{Graph, Pair, Vertex};
use super::search::{Beyond, Search};
use crate::control::Control;
use crate::engine::{BitBall, Fringe, Newest, Room, Switches, Tiling};
use crate::error::Result;
use crate::exhaustive::labels::Labels;
use crate::exhaustive::probes;

/// A fringe is worth keeping once it has at most one vertex in so many.
const THINNESS: u64 = 32;

/// The bytes of fringes that one search may keep, and that earlier ones hold, on all ranks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    pub own: u64,
    pub held: u64,
}

/// The ball that every search of one graph uses.
pub struct Searcher<'a> {
    graph: &'a Graph,
    ball: BitBall,
    control: &'a Control,
    /// What a test does to the ball after each level.
    #[cfg(test)]
    pub fault: Box<dyn FnMut(&mut BitBall) + Send + Sync>,
}

impl<'a> Searcher<'a> {
    /// **Collective.** It will be asked to lend no more of its `room` than `most_lent`.
    pub fn new(
        graph: &'a Graph,
        switches: Switches,
        room: Room,
        most_lent: u128,
        control: &'a Control,
    ) -> Result<Self> {
        let tiling = Tiling::new(&graph.space, switches, room.less(most_lent), control)?;
        let ball = BitBall::new(tiling, None, Newest::First(1), room, most_lent, control)?;
        Ok(Self {
            graph,
            ball,
            control,
            #[cfg(test)]
            fault: Box::new(|_| ()),
        })
    }

    /// The tiling, if each rank has only its own part of each fringe.
    pub fn shared(&self) -> Option<Arc<Tiling>> {
        (self.control.cluster().size() > 1).then(|| self.ball.tiling().clone())
    }

    /// Leaves so many bytes of its room to others, until the next search.
    pub fn lend(&mut self, bytes: u128) -> Result<()> {
        self.ball.clear();
        self.ball.lend(bytes)
    }

    /// **Collective.** Searches from `source`, and keeps its last fringes. After each level,
    /// `each_level` gets the source with a vertex of that level, and how much of the graph is covered.
    pub fn search(
        &mut self,
        source: Vertex,
        allowance: Allowance,
        mut each_level: impl FnMut(Pair, f64),
    ) -> Result<Search> {
        let Self { graph, control, .. } = *self;
        let (classes, labels) = (&graph.classes, Labels::in_order(graph.layout()));
        let of_a_rank = |bytes: u64| u128::from(bytes) / control.cluster().size() as u128;
        control.cluster().agree((source.address(), allowance))?;
        self.lend(of_a_rank(allowance.held))?;
        self.ball.start_at(source.address(), control)?;
        // From here on the source is what the ball has, whatever it was given.
        let source = self.first_newest()?;
        let component = match allowance.own {
            0 => None,
            _ => graph.component(source, self.ball.tiling(), control)?,
        };
        let ragged_component = self.ball.ragged_chunks(component.as_ref(), control)?;
        let mut search = Search {
            source,
            farthest: Pair { moves: 0, ends: [source; 2] },
            depths: vec![0; classes.len()],
            levels: None,
            fringes: VecDeque::new(),
            first_radius: 0,
            complete_from: vec![0; classes.len()],
        };
        let mut levels = Vec::new();
        let mut reached = vec![0; classes.len()];

        loop {
            let radius = self.ball.radius() as u16;
            let counts = self.ball.counts_by(&classes.of_shape, classes.len(), control)?;
            let level: Vec<_> = counts
                .iter()
                .zip(&reached)
                .map(|(now, &before)| now.wrapping_sub(before))
                .collect();
            for class in (0..classes.len()).filter(|&class| level[class] > 0) {
                search.depths[class] = radius;
            }
            levels.push(level);
            reached = counts;
            search.farthest = Pair { moves: radius, ends: [source, self.first_newest()?] };

            let missing = graph.volume().saturating_sub(self.ball.count());
            let tiles = missing.min(graph.size().tiles() as u64);
            let chunks = missing.min(self.ball.partial_chunks() + ragged_component);
            let bytes = Fringe::bytes(graph.size(), tiles, chunks);
            if missing > 0 && missing <= graph.volume() / THINNESS && bytes <= allowance.own / 2 {
                while search.bytes() + bytes > allowance.own {
                    search.forget();
                }
                self.ball.lend(of_a_rank(allowance.held + search.bytes() + bytes))?;
                let fringe = self.ball.fringe(component.as_ref(), control)?;
                search.fringes.push_back(Beyond::new(fringe, bytes, graph, control)?);
            } else if missing > 0 {
                search.fringes.clear();
                search.first_radius = radius + 1;
            }

            each_level(search.farthest, self.ball.coverage());
            if u128::from(self.ball.count()) == graph.size().vertices() || !self.grow(&labels)? {
                break;
            }
        }
        Ok(Search { levels: Some(levels), ..search })
    }

    /// **Collective.** Adds a level, and tests it by the rules. Returns whether it had any vertex.
    fn grow(&mut self, labels: &Labels) -> Result<bool> {
        let Self { graph, ball, control, .. } = self;
        let probes = probes::choose(ball, &graph.space, labels, control)?;
        let grew = ball.grow(control)?;
        #[cfg(test)]
        (self.fault)(ball);
        probes.check(ball, &graph.space, labels, control).map(|()| grew)
    }

    /// **Collective.** The vertex that the last level added first.
    fn first_newest(&self) -> Result<Vertex> {
        let mut first = None;
        self.ball.list_newest(self.control, |address| {
            first = Some(Vertex::at(address, self.graph.size().labels));
            Ok(Break(()))
        })?;
        first.ok_or_else(|| self.graph.fault("a level that has changed has no new position"))
    }
}
