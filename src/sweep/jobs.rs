//! The work of a sweep: its distinct graphs, what each costs, and how shards share them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::{io::Write, str::FromStr, time::Duration};

use itertools::Itertools;

use super::table::{io_error, key};
use super::{Grid, Row, Table};
use crate::analysis::{FIELDS, Status, Wanted};
use crate::control::Control;
use crate::error::{Error, Result, bad_input};
use crate::graph::{Counts, MAX_SHAPES, Shapes};
use crate::puzzle::Layout;
use crate::search;

/// The most parts into which a sweep may be split.
pub const MAX_SHARDS: usize = 1_000_000;
/// A search of more positions needs terabytes. Shards expect such a layout to be counted only.
const MAX_SEARCHED: u128 = 1 << 43;

/// One of several disjoint parts of a sweep, written `2/8`. The default is the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    part: usize,
    parts: usize,
}

impl Default for Shard {
    fn default() -> Self {
        Self { part: 1, parts: 1 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split('/').map(|number| number.trim().parse()).collect_tuple() {
            Some((Ok(part @ 1..), Ok(parts @ ..=MAX_SHARDS))) if part <= parts => {
                Ok(Self { part, parts })
            }
            _ => {
                bad_input!("{text:?} is not a shard such as 2/8: K/N with 1 ≤ K ≤ N ≤ {MAX_SHARDS}")
            }
        }
    }
}

/// One graph to analyse, and the layouts that have it.
#[derive(Clone, Debug)]
pub(super) struct Job {
    /// The layout with no track longer than w.
    pub graph: Layout,
    pub layouts: Vec<Layout>,
    pub wanted: Wanted,
    shapes: u128,
}

fn graph_of(layout: &Layout) -> Layout {
    let rooms = (0..layout.tracks()).map(|track| layout.room(track)).collect();
    Layout::new(layout.puzzle(), layout.wagons(), rooms).expect("a track of w holds every wagon")
}

impl Job {
    /// The positions that its searches cover, if they could be made anywhere.
    pub fn searched(&self) -> Option<u128> {
        let positions =
            (1..=self.graph.wagons() as u128).try_fold(self.shapes, u128::checked_mul)?;
        (self.wanted == Wanted::Diameter && positions <= MAX_SEARCHED).then_some(positions)
    }

    /// What it costs to count the graph, in the time that a search spends on one position.
    pub fn counting_cost(&self) -> u128 {
        20_000 + 50 * self.shapes * (self.graph.wagons() + self.graph.tracks()) as u128
    }

    /// What the whole job costs, in that unit. It depends on the layout alone, so that shards on
    /// different machines agree. The formula is fitted to timings: the searches that a diameter
    /// takes grow slowly with the shapes, and each shape has an overhead.
    pub fn cost(&self) -> u128 {
        let searches = 1 + self.shapes.isqrt();
        self.counting_cost()
            + self.searched().map_or(0, |positions| (positions + 3000 * self.shapes) * searches)
    }
}

/// The layouts of some grids, ready to run.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The cheapest first.
    jobs: Vec<Job>,
    skipped: usize,
    pub(super) time_limit: Option<Duration>,
}

impl Sweep {
    /// Lists one shard of the grids. Each layout will get `time_limit` to itself.
    pub fn new(grids: &[Grid], shard: Shard, time_limit: Option<Duration>) -> Result<Self> {
        Grid::check_size(grids)?;
        let (mut skipped, mut first_cause) = (0, None);
        let mut graphs: BTreeMap<(Layout, bool), Vec<Layout>> = BTreeMap::new();
        let mut wants_diameter: BTreeMap<Layout, bool> = BTreeMap::new();
        for grid in grids {
            let layouts = grid.layouts(|cause| {
                skipped += 1;
                first_cause.get_or_insert(cause);
            })?;
            for layout in layouts {
                *wants_diameter.entry(layout).or_default() |= grid.wanted() == Wanted::Diameter;
            }
        }
        match first_cause {
            _ if !wants_diameter.is_empty() => {}
            Some(cause) => {
                bad_input!("the grid has no layout; its first combination is no puzzle: {cause}")
            }
            None => bad_input!(
                "the grid has no layout: a range is empty, or --only or --sample keeps none"
            ),
        }
        for (layout, diameter) in wants_diameter {
            graphs.entry((graph_of(&layout), diameter)).or_default().push(layout);
        }
        let job = |((graph, diameter), layouts)| Job {
            shapes: Shapes::count(&graph).unwrap_or(MAX_SHAPES) as u128,
            wanted: if diameter { Wanted::Diameter } else { Wanted::Counts },
            graph,
            layouts,
        };
        let mut jobs = graphs.into_iter().map(job).collect_vec();
        jobs.sort_by_cached_key(Job::cost);
        Ok(Self { jobs: deal(jobs, shard), skipped, time_limit })
    }

    /// The layouts, the cheapest first.
    pub fn layouts(&self) -> impl Iterator<Item = &Layout> {
        self.jobs.iter().flat_map(|job| &job.layouts)
    }

    /// How many combinations of the whole grids are no puzzle.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// Writes a CSV table of the layouts, with the positions of each and the bytes that its search
    /// needs. Those are empty if no search is asked for, or if none could be made.
    pub fn write_sizes(&self, control: &Control, out: impl Write) -> Result<()> {
        let mut out = csv::Writer::from_writer(out);
        let named = FIELDS.iter().take_while(|&&field| field != "positions").count();
        out.write_record(FIELDS[..named].iter().chain(&["positions", "memory"]))
            .map_err(io_error)?;
        let layouts =
            self.jobs.iter().flat_map(|job| job.layouts.iter().map(move |layout| (layout, job)));
        for (layout, job) in layouts.sorted_by_cached_key(|(layout, _)| key(layout)) {
            control.check()?;
            let positions = Counts::of(layout).ok().map(|counts| counts.positions.to_string());
            let memory = (job.wanted == Wanted::Diameter)
                .then(|| search::diameter_memory(&job.graph, control));
            let memory = memory.and_then(|bytes| u64::try_from(bytes.ok()?).ok());
            let sizes =
                [positions, memory.map(|bytes| bytes.to_string())].map(Option::unwrap_or_default);
            let row = Row::blank(layout, Status::Counted);
            out.write_record(row.cells().take(named).chain(sizes.iter().map(String::as_str)))
                .map_err(io_error)?;
        }
        Ok(out.flush()?)
    }

    /// What `table` lacks: rows that follow from those of the same graph, and jobs for the rest.
    pub(super) fn missing_from(&self, table: &Table) -> (Vec<Row>, Vec<Job>) {
        let answers = |row: &Row, wanted| {
            let searched = row.status() == Status::Exact && row.diameter_at_least().is_some();
            row.is_counted() && (searched || wanted == Wanted::Counts)
        };
        let mut jobs = Vec::new();
        for job in &self.jobs {
            let lacks =
                |layout: &&Layout| !table.get(layout).is_some_and(|row| answers(row, job.wanted));
            let layouts = job.layouts.iter().filter(lacks).cloned().collect_vec();
            if !layouts.is_empty() {
                jobs.push(Job { layouts, graph: job.graph.clone(), ..*job });
            }
        }
        let exact = table
            .rows()
            .filter(|row| !jobs.is_empty() && row.status() == Status::Exact && row.is_coherent());
        let searched: HashMap<Layout, &Row> =
            exact.map(|row| (graph_of(row.layout()), row)).collect();
        let mut rows = Vec::new();
        jobs.retain_mut(|job| match searched.get(&job.graph) {
            Some(twin) if job.wanted == Wanted::Diameter => {
                rows.extend(job.layouts.iter().map(|layout| twin.for_twin(layout)));
                // A spreadsheet may have rounded the counts, but that costs no second search.
                job.wanted = Wanted::Counts;
                !twin.is_counted()
            }
            _ => true,
        });
        (rows, jobs)
    }
}

/// Deals the jobs out, the dearest first, each to the shard that has least so far.
fn deal(mut jobs: Vec<Job>, shard: Shard) -> Vec<Job> {
    let mut loads: BinaryHeap<_> = (1..=shard.parts).map(|part| Reverse((0, part))).collect();
    jobs.reverse();
    jobs.retain(|job| {
        let Reverse((load, part)) = &mut *loads.peek_mut().expect("there is a shard");
        *load += job.cost();
        *part == shard.part
    });
    jobs.reverse();
    jobs
}
