//! The distances between all pairs, from a search for each orbit of the symmetries.

use itertools::Itertools;

use super::balls::{Balls, LANES};
use super::graph::{Graph, Vertex};
use super::symmetry::Orbits;
use crate::control::{Control, Progress};
use crate::error::Result;

/// All of it is taken within components.
pub struct Pairs {
    /// The least eccentricity.
    pub radius: usize,
    /// Entry d counts the ordered pairs of vertices that are d moves apart.
    pub at: Vec<u64>,
    /// For each shape: the greatest eccentricity of its vertices, and the most antipodes that a
    /// vertex with that eccentricity has.
    pub of_shape: Vec<(usize, u64)>,
    /// How many searches it took.
    pub searches: usize,
}

struct Component {
    vertices: Vec<Vertex>,
    /// How many of them have been offered a lane.
    offered: usize,
    /// For each lane in use: its source's orbit, and how many vertices it has reached.
    searches: Vec<(Vec<Vertex>, u64)>,
}

impl Pairs {
    /// The loop group gives the number of `components`. An `audit` exchanges no tracks.
    pub fn new(graph: &Graph, components: usize, audit: bool, control: &Control) -> Result<Self> {
        let components = graph.components(components, control)?.into_iter();
        let mut components = components
            .map(|vertices| Component { vertices, offered: 0, searches: Vec::new() })
            .collect_vec();
        let all: u64 = components.iter().map(|it| (it.vertices.len() as u64).pow(2)).sum();
        let of_shape = vec![(0, 0); graph.shapes.len()];
        let mut pairs = Self { radius: usize::MAX, at: Vec::new(), of_shape, searches: 0 };
        let mut orbits = Orbits::new(graph, audit);
        let mut balls = Balls::new(graph);
        loop {
            components.retain_mut(|component| component.choose_sources(&mut orbits));
            if components.is_empty() {
                break;
            }
            let lanes = components.iter().flat_map(|it| it.searches.iter().enumerate());
            balls.restart(lanes.map(|(lane, (orbit, _))| (lane, orbit[0])));
            let mut radius = 0;
            while pairs.count(graph, &mut components, &balls, radius) {
                balls.grow(control)?;
                radius += 1;
                let fraction = pairs.at[0] as f64 / graph.len() as f64;
                control.report(Progress::new(pairs.searches + 1, radius, fraction));
            }
        }
        let counted: u64 = pairs.at.iter().sum();
        graph.ensure(counted == all, || format!("the searches met {counted} of {all} pairs"))?;
        Ok(pairs)
    }

    /// Counts the vertices that the balls of this radius have gained. Returns whether they may gain more.
    fn count(
        &mut self,
        graph: &Graph,
        components: &mut [Component],
        balls: &Balls,
        radius: usize,
    ) -> bool {
        self.at.resize(self.at.len().max(radius + 1), 0);
        let mut may_grow = false;
        for Component { vertices, searches, .. } in components {
            for ((orbit, before), reached) in searches.iter_mut().zip(balls.count(vertices)) {
                let gained = reached - std::mem::replace(before, reached);
                self.at[radius] += gained * orbit.len() as u64;
                if gained > 0 && reached < vertices.len() as u64 {
                    may_grow = true;
                } else if gained > 0 {
                    self.searches += 1;
                    self.radius = self.radius.min(radius);
                    for &source in &*orbit {
                        let farthest = &mut self.of_shape[graph.split(source).0];
                        *farthest = (radius, gained).max(*farthest);
                    }
                }
            }
        }
        may_grow
    }
}

impl Component {
    /// Gives the lanes to the next orbits. Returns whether there were any.
    fn choose_sources(&mut self, orbits: &mut Orbits) -> bool {
        self.searches.clear();
        while self.searches.len() < LANES && self.offered < self.vertices.len() {
            self.searches.extend(orbits.take(self.vertices[self.offered]).map(|orbit| (orbit, 0)));
            self.offered += 1;
        }
        !self.searches.is_empty()
    }
}
