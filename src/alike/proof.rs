//! The largest diameter of a component, from as few searches as can be proved enough.
//!
//! Let L be the longest distance found. Some vertices are *open*, and the invariant is that **two
//! vertices of one component that are more than L apart are both open**. At first all are. When
//! none is, L is the diameter.
//!
//! The *reach* of a source s is its distance from the farthest open vertex of its component. If
//! reach(s) + d(s, u) ≤ L, then u is within L of every open vertex there, and so can be closed. The
//! open vertices only get fewer, so a reach stays an upper bound. A symmetry takes open vertices to
//! open ones, so all of an orbit have one reach.

use itertools::Itertools;

use super::balls::{Balls, LANES, Lanes, each_lane};
use super::graph::{Graph, Size, Vertex};
use super::levels::{Levels, UNREACHED};
use super::symmetry::Orbits;
use crate::control::{Control, Progress, Stage};
use crate::error::Result;

/// Some draws fall in an orbit that already has a lane.
const DRAWS_A_LANE: usize = 4;

/// How far the diameter has come.
pub struct Proof<'a> {
    graph: &'a Graph,
    /// L.
    pub longest: u32,
    /// Two vertices that are L apart.
    pub ends: [Vertex; 2],
    /// How many searches have finished.
    pub searches: usize,
    orbits: Orbits<'a>,
    random: fastrand::Rng,
}

/// A component that still has open vertices.
struct Component {
    open: Vec<Vertex>,
    /// One for each lane in use.
    searches: Vec<Search>,
    /// The lanes that have not yet reached every open vertex.
    running: Lanes,
}

struct Search {
    /// The source, and then the rest of its orbit.
    orbit: Vec<Vertex>,
    /// The first open vertex that is outside the ball, or once there is none, that last was.
    farthest: Vertex,
    reach: u32,
}

impl<'a> Proof<'a> {
    /// The most bytes that a proof takes beside its graph, which are also enough for all pairs.
    pub fn bytes(size: Size, components: usize) -> usize {
        let searches = size.vertices.min(components * LANES);
        // A vertex is in a list of open ones, and perhaps in an orbit, which has room to grow.
        let lists = size.vertices * 3 * size_of::<Vertex>() + size.vertices / 8;
        Balls::bytes(size) + Levels::bytes(size) + lists + 128 * (components + searches)
    }

    /// An `audit` takes another route: other sources, and no exchange of tracks.
    pub fn new(graph: &'a Graph, audit: bool) -> Self {
        let orbits = Orbits::new(graph, audit);
        let random = fastrand::Rng::with_seed(audit.into());
        Self { graph, longest: 0, ends: [0; 2], searches: 0, orbits, random }
    }

    /// Searches until no vertex is open. The loop group gives the number of `components`.
    pub fn complete(&mut self, components: usize, control: &Control) -> Result<()> {
        let components = self.graph.components(components, control)?.into_iter();
        let mut components = components
            .map(|open| Component { open, searches: Vec::new(), running: 0 })
            .collect_vec();
        let mut balls = Balls::new(self.graph);
        // For each vertex u, the least of reach(s) + d(s, u).
        let mut bounds = Levels::new(self.graph);
        while !components.is_empty() {
            for component in &mut components {
                self.choose_sources(component);
            }
            self.search(&mut components, &mut balls, control)?;
            let searches = components.iter().flat_map(|component| &component.searches);
            let seeds = searches
                .sorted_by_key(|search| search.reach)
                .flat_map(|search| search.orbit.iter().map(|&vertex| (search.reach, vertex)));
            bounds.add(seeds, control, |_, _| ())?;
            components.retain_mut(|component| {
                component
                    .open
                    .retain(|&vertex| bounds.of_vertices()[vertex as usize] > self.longest);
                !component.open.is_empty()
            });
        }
        drop((balls, bounds));
        self.check_ends(control)
    }

    /// Any choice is sound. The farthest vertices of the last searches come first, since they are the
    /// likeliest to raise L, and closing them lowers every later reach. The rest are drawn at random.
    fn choose_sources(&mut self, component: &mut Component) {
        let Component { open, searches, running } = component;
        let farthest = searches.iter().map(|search| search.farthest);
        let farthest = farthest.filter(|vertex| open.binary_search(vertex).is_ok()).collect_vec();
        let draws = 0..DRAWS_A_LANE * open.len().min(LANES);
        let drawn = draws.map(|_| open[self.random.usize(..open.len())]);
        let orbits =
            farthest.into_iter().chain(drawn).filter_map(|vertex| self.orbits.take(vertex));
        *searches =
            orbits.take(LANES).map(|orbit| Search { orbit, farthest: open[0], reach: 0 }).collect();
        *running = (0..searches.len()).map(|lane| 1 << lane).sum();
    }

    /// Finds the reach of every source.
    fn search(
        &mut self,
        components: &mut [Component],
        balls: &mut Balls,
        control: &Control,
    ) -> Result<()> {
        let open = components.iter().map(|component| component.open.len()).sum();
        balls.restart(components.iter().flat_map(|component| component.sources().enumerate()));
        for radius in 0.. {
            for component in components.iter_mut().filter(|component| component.running != 0) {
                self.graph.ensure(component.is_symmetric(balls), || {
                    "two searches disagree on the distance between their sources".into()
                })?;
                for lane in each_lane(component.look(balls)) {
                    let search = &mut component.searches[lane];
                    search.reach = radius;
                    self.searches += 1;
                    if radius > self.longest {
                        (self.longest, self.ends) = (radius, [search.orbit[0], search.farthest]);
                    }
                }
            }
            if components.iter().all(|component| component.running == 0) {
                break;
            }
            self.graph.ensure((radius as usize) < self.graph.len(), || {
                "a search does not reach all of its component".into()
            })?;
            balls.grow(control)?;
            let fraction = 1.0 - open as f64 / self.graph.len() as f64;
            let stage = Stage { open, at_least: self.longest as usize };
            let progress = Progress::new(self.searches + 1, radius as usize + 1, fraction);
            control.report(Progress { diameter: Some(stage), ..progress });
        }
        Ok(())
    }

    /// Checks by a plain search that one end is L from the other, and no farther from any vertex.
    fn check_ends(&self, control: &Control) -> Result<()> {
        let mut levels = Levels::new(self.graph);
        levels.add([(0, self.ends[0])], control, |_, _| ())?;
        let levels = levels.of_vertices();
        let most = levels.iter().filter(|&&level| level != UNREACHED).max();
        let agrees = most == Some(&self.longest) && levels[self.ends[1] as usize] == self.longest;
        self.graph
            .ensure(agrees, || format!("a plain search does not confirm {} moves", self.longest))
    }
}

impl Component {
    fn sources(&self) -> impl Iterator<Item = Vertex> {
        self.searches.iter().map(|search| search.orbit[0])
    }

    /// Whether each source is in the balls of just those sources that are in its own.
    fn is_symmetric(&self, balls: &Balls) -> bool {
        let lanes = self.sources().map(|source| balls.of_vertices()[source as usize]).collect_vec();
        let mut pairs =
            lanes.iter().enumerate().flat_map(|(a, &set)| each_lane(set).map(move |b| (a, b)));
        pairs.all(|(a, b)| lanes.get(b).is_some_and(|set| set >> a & 1 == 1))
    }

    /// Finds for each running lane the first open vertex outside its ball. Stops the lanes that have
    /// none, and returns them.
    fn look(&mut self, balls: &Balls) -> Lanes {
        let reached = |vertex: Vertex| balls.of_vertices()[vertex as usize];
        // Balls only grow, so each lane goes on from where it was, and most stay there.
        let mut seeking: Lanes = 0;
        let mut first = Vertex::MAX;
        for lane in each_lane(self.running) {
            let farthest = self.searches[lane].farthest;
            if reached(farthest) >> lane & 1 == 1 {
                seeking |= 1 << lane;
                first = first.min(farthest);
            }
        }
        for &vertex in &self.open[self.open.partition_point(|&vertex| vertex < first)..] {
            let outside = seeking & !reached(vertex);
            each_lane(outside).for_each(|lane| self.searches[lane].farthest = vertex);
            seeking &= !outside;
            if seeking == 0 {
                break;
            }
        }
        self.running &= !seeking;
        seeking
    }
}
