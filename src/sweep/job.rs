//! One question about one graph: what it costs, what memory it needs, and how it is answered.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use itertools::Itertools;
use num_bigint::BigUint;
use xxhash_rust::xxh64::xxh64;

use crate::analysis::{Status, Wanted, analyze_saving, forecast};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::graph::{Counts, MAX_SHAPES, Shapes, factorial};
use crate::grid::Request;
use crate::puzzle::Layout;
use crate::search::{self, DiameterJob, Forecast};
use crate::table::{Answer, Graph, Row, Sets, WorstCase, coloured, decimal};

/// Few machines can search more vertices. Shards expect such a layout to be counted only.
const MAX_SEARCHED: u128 = 1 << 43;
/// A vertex of a graph of alike wagons takes about as long as this many of the bit-parallel engine's.
const COST_OF_AN_ALIKE_VERTEX: u32 = 200;

/// One job's outcome, which serves every layout that has its graph.
#[derive(Debug)]
pub struct Finished {
    /// What was found, for the layout with no track longer than w.
    pub row: Row,
    /// The positions of the graph, unless it is too large even to count.
    pub positions: Option<BigUint>,
    /// The limit that was met, if the row is `TooLarge` or `TimedOut`.
    pub limit: Option<Error>,
    /// How many searches finished.
    pub searches: usize,
    /// How long it took.
    pub time: Duration,
    /// On how many threads.
    pub threads: usize,
}

/// A question about one graph, and the layouts that have that graph.
#[derive(Clone, Debug)]
pub(super) struct Job {
    /// The layout with no track longer than w.
    pub graph: Layout,
    pub request: Request,
    pub layouts: Vec<Layout>,
    shapes: usize,
    vertices: Option<u128>,
}

pub(super) fn graph_of(layout: &Layout) -> Layout {
    if layout.capacities().iter().all(|&capacity| capacity <= layout.wagons()) {
        return layout.clone();
    }
    let rooms = (0..layout.tracks()).map(|track| layout.room(track)).collect();
    let graph = Layout::new(layout.puzzle(), layout.wagons(), rooms);
    graph
        .and_then(|graph| coloured(graph, layout.colours().len()))
        .expect("a track of w holds every wagon")
}

/// The vertices that a search covers: the positions, but for the order of the wagons that no
/// pattern names. One of a graph of alike wagons counts for as many as it costs.
fn vertices(graph: &Layout, request: &Request) -> Option<u128> {
    if graph.has_alike() && *request != Request::Counts {
        let vertices = Counts::by_names(graph).ok()?.positions * COST_OF_AN_ALIKE_VERTEX;
        return u128::try_from(vertices).ok().filter(|&vertices| vertices <= MAX_SEARCHED);
    }
    let named = match request {
        Request::Counts => return None,
        Request::Diameter | Request::ByShape => graph.wagons(),
        Request::WorstCase(sets) => graph.wagons() - graph.spare_wagons(&sets.on(graph).ok()?),
    };
    // Each named wagon but one at least doubles the count, so there is no need to go on.
    if named > MAX_SEARCHED.ilog2() as usize + 1 {
        return None;
    }
    let vertices = Counts::of(graph).ok()?.positions / factorial(graph.wagons() - named);
    u128::try_from(vertices).ok().filter(|&vertices| vertices <= MAX_SEARCHED)
}

impl Job {
    pub fn new(graph: Layout, request: Request, layouts: Vec<Layout>) -> Self {
        let shapes = Shapes::count(&graph).ok();
        let vertices = shapes.and_then(|_| vertices(&graph, &request));
        Self { shapes: shapes.unwrap_or(MAX_SHAPES), vertices, graph, request, layouts }
    }

    /// The same job, for some of its layouts.
    pub fn for_only(&self, layouts: Vec<Layout>) -> Self {
        Self { graph: self.graph.clone(), request: self.request.clone(), layouts, ..*self }
    }

    /// The vertices that each of its searches covers, if it has any that could be made anywhere.
    pub fn vertices(&self) -> Option<u128> {
        self.vertices.filter(|_| self.request != Request::Counts)
    }

    /// What it costs to count the graph, in the time that a search spends on one vertex.
    pub fn counting_cost(&self) -> u128 {
        20_000 + 50 * self.shapes as u128 * (self.graph.wagons() + self.graph.tracks()) as u128
    }

    /// What a shard expects the whole job to cost, in that unit. Unlike a [`Forecast`] it depends on
    /// the layout alone, so that shards on different machines agree. It is also quick enough to be
    /// worked out for every job: forecasts would make resuming a finished sweep ten times slower.
    pub fn cost(&self) -> u128 {
        if self.vertices().is_some() { self.searching_cost() } else { self.counting_cost() }
    }

    /// What it costs if its searches are made. The formula is fitted to timings: the searches that
    /// a diameter takes grow slowly with the shapes, and each shape has an overhead.
    pub fn searching_cost(&self) -> u128 {
        let shapes = self.shapes as u128;
        let searches = match self.request {
            Request::Counts => 0,
            Request::Diameter => 1 + shapes.isqrt(),
            Request::ByShape => shapes,
            Request::WorstCase(_) => 1,
        };
        self.counting_cost() + searches * (self.vertices.unwrap_or(MAX_SEARCHED) + 3000 * shapes)
    }

    /// Its own folder within a sweep's `checkpoint`, if it has searches that are worth saving.
    pub fn folder(&self, checkpoint: Option<&Path>) -> Option<PathBuf> {
        // Stored checkpoints are found by these words, so they must never change.
        let request = match self.request {
            Request::Diameter => "Diameter",
            Request::ByShape => "ByShape",
            Request::Counts | Request::WorstCase(_) => return None,
        };
        // A folder's name has no colours, so it holds the work on distinct wagons.
        if self.graph.has_alike() || self.vertices.is_some_and(|few| few < DiameterJob::MIN_SAVED) {
            return None;
        }
        // The tracks may be too many for the name of a folder.
        let job = format!("[{}] {request}", self.graph.capacities().iter().format(", "));
        let (puzzle, w) = (self.graph.puzzle(), self.graph.wagons());
        Some(checkpoint?.join(format!("{puzzle}-{w}-{:016x}", xxh64(job.as_bytes(), 0))))
    }

    /// The memory and the time that its searches take, if it has any and can be counted.
    pub fn forecast(&self, control: &Control) -> Option<Forecast> {
        let forecast = match &self.request {
            Request::Counts => return None,
            Request::Diameter => forecast(&self.graph, Wanted::Diameter, control),
            Request::ByShape => forecast(&self.graph, Wanted::ByShape, control),
            Request::WorstCase(sets) => {
                let [starts, goals] = sets.on(&self.graph).ok()?;
                Forecast::of_distances(&self.graph, &[starts], &[goals], control)
            }
        };
        forecast.ok()
    }

    /// Whether more memory than `control` has could not change its row.
    pub fn is_unhindered(&self, control: &Control) -> bool {
        let is_short = |bytes: u128| bytes > control.memory().into();
        self.request != Request::Diameter
            || !search::diameter_memory(&self.graph, control).is_ok_and(is_short)
    }

    /// Answers the question. A job that meets a limit still has its row, but no other error has.
    pub fn run(&self, checkpoint: Option<&Path>, control: &Control) -> Result<Finished> {
        let start = Instant::now();
        let folder = self.folder(checkpoint);
        let analyze = |wanted| self.analyze(wanted, folder.as_deref(), control);
        let finished = match &self.request {
            Request::Counts => analyze(Wanted::Counts),
            Request::Diameter => analyze(Wanted::Diameter),
            Request::ByShape => analyze(Wanted::ByShape),
            Request::WorstCase(sets) => self.find_worst_case(sets, control),
        };
        Ok(Finished { time: start.elapsed(), ..finished? })
    }

    fn analyze(
        &self,
        wanted: Wanted,
        folder: Option<&Path>,
        control: &Control,
    ) -> Result<Finished> {
        let mut record = analyze_saving(&self.graph, wanted, folder, control)?;
        Ok(Finished {
            positions: record.positions.clone(),
            limit: record.limit.take(),
            searches: record.searches,
            time: Duration::ZERO,
            threads: control.threads(),
            row: Row::new(self.graph.clone(), record.status, Answer::Graph(Graph::new(record))),
        })
    }

    fn find_worst_case(&self, sets: &Sets, control: &Control) -> Result<Finished> {
        let [starts, goals] = sets.on(&self.graph)?.map(|pattern| [pattern]);
        let Sets { from, to } = sets.clone();
        let mut case = WorstCase { from, to, ..WorstCase::default() };
        let (status, limit) = match search::distances(&self.graph, &starts, &goals, control) {
            Ok(found) => {
                case.starts = Some(found.starts());
                case.worst = found.worst();
                case.mean = found.mean().map(decimal);
                case.hardest = found.hardest.iter().take(1).map(|at| self.graph.show(at)).collect();
                case.unreachable = Some(found.unreachable);
                (Status::Exact, None)
            }
            Err(limit @ Error::TooLarge(_)) => (Status::TooLarge, Some(limit)),
            Err(limit @ Error::TimedOut(_)) => (Status::TimedOut, Some(limit)),
            Err(error) => return Err(error),
        };
        let positions = Counts::by_names(&self.graph).ok().map(|counts| counts.positions);
        if limit.is_some() && positions.is_some() {
            // The limits that stopped the search do not cost the row so cheap a count.
            let unhurried = control.clone().with_memory(u64::MAX).with_time_limit(Duration::MAX);
            case.starts = search::count_positions(&self.graph, &starts, &unhurried).ok();
        }
        Ok(Finished {
            row: Row::new(self.graph.clone(), status, Answer::WorstCase(case)),
            positions,
            searches: usize::from(limit.is_none()),
            limit,
            time: Duration::ZERO,
            threads: control.threads(),
        })
    }
}
