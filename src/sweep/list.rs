//! The list of a sweep's jobs: making it within the memory, and leaving out what a table has.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use serde_json::json;

use super::Experiment;
use super::job::{Job, graph_of};
use crate::analysis::Status;
use crate::control::Control;
use crate::error::{Error, Result, bad_input};
use crate::graph::Counts;
use crate::grid::{Combination, Grid, Request};
use crate::puzzle::Layout;
use crate::search::Cost;
use crate::search::json::number;
use crate::setting::Setting::{self, Checkpoint, Only, Sample};
use crate::table::{Columns, Forecasts, Kind, Row, Sets, Table, TableFile, memory_of_rows, row_id};

/// The layouts of some grids, ready to run.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The cheapest first.
    jobs: Vec<Job>,
    pub(super) columns: Columns,
    pub(super) time_limit: Option<Duration>,
    pub(super) checkpoint: Option<PathBuf>,
    no_puzzles: usize,
    empty_sets: usize,
    reordered: Option<Vec<usize>>,
    /// The bytes that it took to list all the shards.
    listing_memory: u128,
}

/// The bytes of a layout's entries in the lists of layouts, jobs and tasks.
fn memory_of_listing(layout: &Layout) -> u128 {
    700 + 24 * layout.tracks() as u128 + memory_of_names(layout)
}

/// The bytes of the names of a layout with colours, and of a copy of them.
fn memory_of_names(layout: &Layout) -> u128 {
    if layout.has_names() { 1500 + 400 * layout.wagons() as u128 } else { 0 }
}

/// The bytes of a layout's row. With n wagons and tracks in all, each of its three counts has
/// about the digits of n!. Only small layouts have witnesses too.
fn memory_of_row(layout: &Layout) -> u128 {
    let n = (layout.wagons() + layout.tracks()) as f64;
    let text = 60.0 + 3.0 * n * n.log10() + 6.0 * n.min(20.0);
    memory_of_rows(1, text as u64) + memory_of_names(layout)
}

/// A short list and table are among the buffers that any process is allowed.
fn beyond_the_base(bytes: u128) -> u128 {
    bytes.saturating_sub(2 << 20)
}

/// The layouts that the grids have named so far.
struct Listing<'a> {
    control: &'a Control,
    /// Each layout with each question that it is asked.
    asked: BTreeSet<(Layout, Request)>,
    no_puzzles: usize,
    empty_sets: usize,
    /// Why the first of each of those was skipped.
    causes: [Option<Error>; 2],
    reordered: Option<Vec<usize>>,
    /// Once these bytes are past the limit no more layouts are kept, but they are still reckoned,
    /// so that the refusal can state a need that is enough.
    memory: u128,
    memory_of_rows: u128,
}

impl Listing<'_> {
    fn add(&mut self, grid: &Grid) -> Result<()> {
        let request = grid.request()?;
        let mut sample = BTreeSet::new();
        let mut drawn = 0;
        let reordered = grid.each_combination(|combination| {
            match (combination, grid.sample) {
                (Combination::NoPuzzle(cause), _) => {
                    self.no_puzzles += 1;
                    self.causes[0].get_or_insert(cause);
                }
                (Combination::EmptySet(cause), _) => {
                    self.empty_sets += 1;
                    self.causes[1].get_or_insert(cause);
                }
                (Combination::Layout(layout), None) => {
                    let entry = (layout, request.clone());
                    if !self.asked.contains(&entry) && self.make_room(&entry.0) {
                        self.asked.insert(entry);
                    }
                }
                (Combination::Layout(layout), Some(size)) => {
                    let entry = (grid.lot(&layout), layout);
                    if drawn < size && !sample.contains(&entry) {
                        drawn += 1;
                        if self.make_room(&entry.1) {
                            sample.insert(entry);
                        }
                    } else if sample.last().is_some_and(|last| entry < *last)
                        && sample.insert(entry)
                    {
                        sample.pop_last();
                    }
                }
            }
            self.control.check()
        })?;
        self.asked.extend(sample.into_iter().map(|(_, layout)| (layout, request.clone())));
        if request != Request::Counts {
            self.reordered = self.reordered.take().or(reordered);
        }
        Ok(())
    }

    /// Reckons with one more layout, and says whether there is room to keep it.
    fn make_room(&mut self, layout: &Layout) -> bool {
        self.memory += memory_of_listing(layout);
        self.memory_of_rows += memory_of_row(layout);
        self.fits()
    }

    fn fits(&self) -> bool {
        beyond_the_base(self.memory) <= self.control.memory().into()
    }

    fn check(&self) -> Result<()> {
        if !self.fits() {
            self.control.check_memory(self.memory + self.memory_of_rows, "the table")?;
        }
        match &self.causes {
            _ if !self.asked.is_empty() => Ok(()),
            [_, Some(cause)] => bad_input!("no layout of the grid has both sets: {cause}"),
            [Some(cause), _] => {
                bad_input!("the grid has no layout; its first combination is no puzzle: {cause}")
            }
            _ => bad_input!(
                "the grid has no layout: a range is empty, or {Only} or {Sample} keeps none"
            ),
        }
    }
}

/// The layout whose search gives the row of `layout`.
fn searched(layout: &Layout, sets: Option<&Sets>) -> Layout {
    if sets.is_some_and(Sets::depend_on_headshunt) { layout.clone() } else { graph_of(layout) }
}

/// A job for each graph and question, the cheapest first.
fn jobs(asked: BTreeSet<(Layout, Request)>, control: &Control) -> Result<Vec<Job>> {
    let mut graphs: BTreeMap<(Layout, Request), Vec<Layout>> = BTreeMap::new();
    let mut asked = asked.into_iter().peekable();
    while let Some((layout, request)) = asked.next() {
        // One row answers all the questions about a whole graph, and the last asks the most.
        if request.sets().is_some() || asked.peek().is_none_or(|(next, _)| *next != layout) {
            graphs.entry((searched(&layout, request.sets()), request)).or_default().push(layout);
        }
    }
    let mut jobs = Vec::with_capacity(graphs.len());
    for ((graph, request), layouts) in graphs {
        control.check()?;
        jobs.push(Job::new(graph, request, layouts));
    }
    jobs.sort_by_cached_key(Job::cost);
    Ok(jobs)
}

impl Sweep {
    /// Lists the experiment's shard of its grids, within the memory and the time of `control`.
    pub fn new(experiment: &Experiment, control: &Control) -> Result<Self> {
        let grids = &experiment.grids;
        let columns = columns(grids)?;
        if experiment.checkpoint.is_some() && columns.kind == Kind::WorstCases {
            bad_input!(
                "{Checkpoint} saves the searches of a diameter, and a worst case has only one"
            );
        }
        Grid::check_size(grids)?;
        let mut listing = Listing {
            control,
            asked: BTreeSet::new(),
            no_puzzles: 0,
            empty_sets: 0,
            causes: [None, None],
            reordered: None,
            memory: 0,
            memory_of_rows: 0,
        };
        for grid in grids {
            listing.add(grid)?;
        }
        listing.check()?;
        let mut jobs = jobs(listing.asked, control)?;
        experiment.shard.unwrap_or_default().keep(&mut jobs);
        Ok(Self {
            jobs,
            columns,
            time_limit: experiment.time_limit,
            checkpoint: experiment.checkpoint.clone(),
            no_puzzles: listing.no_puzzles,
            empty_sets: listing.empty_sets,
            reordered: listing.reordered,
            listing_memory: listing.memory,
        })
    }

    /// The layout of each row, the cheapest first.
    pub fn layouts(&self) -> impl Iterator<Item = &Layout> {
        self.jobs.iter().flat_map(|job| &job.layouts)
    }

    fn entries(&self) -> impl Iterator<Item = (&Layout, &Job)> {
        self.jobs.iter().flat_map(|job| job.layouts.iter().map(move |layout| (layout, job)))
    }

    /// Those of its rows that `table` has.
    pub fn rows_in<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = &'a Row> {
        self.entries().filter_map(|(layout, job)| table.find(layout, job.request.sets()))
    }

    /// How many combinations of the whole grids are no puzzle.
    pub fn skipped(&self) -> usize {
        self.no_puzzles
    }

    /// How many of the others have no starts or no goals.
    pub fn skipped_as_empty(&self) -> usize {
        self.empty_sets
    }

    /// Some sidings or piles that were given in another order than the ascending one, in which
    /// the rows have them and the tracks of their positions.
    pub fn reordered(&self) -> Option<&[usize]> {
        self.reordered.as_deref()
    }

    /// Opens the table at `path` and gives it this sweep's columns, if it fits into the memory.
    pub fn open(&self, path: &Path, control: &Control) -> Result<TableFile> {
        let stored = Table::memory_of_file(path)?;
        if beyond_the_base(self.memory().max(self.listing_memory + stored))
            > control.memory().into()
        {
            // Unread, the stored rows may all be others than this sweep's, and shorter than most.
            control.check_memory(self.memory() + 2 * stored, "the table")?;
        }
        let mut file = TableFile::open(path)?;
        file.merge(Table::new(self.columns, []))?;
        Ok(file)
    }

    /// The bytes that the list and its rows take.
    fn memory(&self) -> u128 {
        self.listing_memory + self.layouts().map(memory_of_row).sum::<u128>()
    }

    /// `control`, less the memory that the list and `table` take once that has every row.
    pub(super) fn left_for_searches(&self, table: &Table, control: &Control) -> Result<Control> {
        let memory = |row: &Row| {
            let notes: usize = row.notes.iter().map(Vec::len).sum();
            memory_of_row(row.layout()) + memory_of_rows(0, notes as u64)
        };
        let own = self.rows_in(table).map(|row| memory_of_row(row.layout())).sum::<u128>();
        let held = self.memory() + table.rows().map(memory).sum::<u128>().saturating_sub(own);
        control.check_memory(beyond_the_base(held), "the table")?;
        Ok(control.clone().with_memory(control.memory() - beyond_the_base(held) as u64))
    }

    /// Writes a CSV table of the layouts, with the positions of each and the forecast of its
    /// searches. That is empty if no search is asked for. Returns the cost of all that fit, and how
    /// many do not.
    pub fn write_sizes(&self, control: &Control, out: impl Write) -> Result<(Cost, usize)> {
        let (mut total, mut unfit) = (Cost::default(), 0);
        let control = &self.left_for_searches(&Table::default(), control)?;
        let mut table = Forecasts::new(out, self.columns.kind == Kind::WorstCases)?;
        let place = |(layout, job): &(&Layout, &Job)| row_id(layout, job.request.sets());
        for (layout, job) in self.entries().sorted_by_cached_key(place) {
            control.check()?;
            let forecast = job.forecast(control);
            match forecast.as_ref().and_then(|it| it.cost.filter(|_| it.fits)) {
                // Layouts with one graph share its searches.
                Some(cost) if *layout == job.layouts[0] => total = total.then(cost),
                None if job.request != Request::Counts => unfit += 1,
                _ => {}
            }
            let mut forecast = match forecast {
                Some(forecast) => forecast.to_json(control),
                None if job.request == Request::Counts => json!({}),
                None => json!({ "fits": false }),
            };
            forecast["positions"] =
                json!(Counts::by_names(layout).ok().map(|it| number(&it.positions)));
            table.add(layout, job.request.sets(), &forecast)?;
        }
        table.finish()?;
        Ok((total, unfit))
    }

    /// What `table` lacks: rows that follow from those of the same graph, and jobs for the rest.
    pub(super) fn missing_from(&self, table: &Table) -> (Vec<Row>, Vec<Job>) {
        let mut jobs = Vec::new();
        for job @ Job { request, layouts, .. } in &self.jobs {
            let is_answered = |row: &Row| request.is_answered_in(row);
            let is_missing =
                |layout: &&Layout| !table.find(layout, request.sets()).is_some_and(is_answered);
            let layouts = layouts.iter().filter(is_missing).cloned().collect_vec();
            if !layouts.is_empty() {
                jobs.push(job.for_only(layouts));
            }
        }
        if jobs.is_empty() {
            return (Vec::new(), jobs);
        }
        let exact = table.rows().filter(|row| row.status() == Status::Exact && row.is_coherent());
        let exact = exact
            .into_group_map_by(|row| (searched(row.layout(), row.sets().as_ref()), row.sets()));
        let mut twins = Vec::new();
        jobs.retain_mut(|Job { graph, request, layouts, .. }| {
            let rows = exact.get(&(graph.clone(), request.sets().cloned()));
            let twin = rows.into_iter().flatten().find(|row| request.is_searched_in(row));
            let Some(twin) = twin.filter(|_| *request != Request::Counts) else { return true };
            twins.extend(layouts.iter().map(|layout| twin.for_twin(layout)));
            // A count that has been deleted costs no second search.
            let lacks_a_count = !request.is_answered_in(twin);
            *request = Request::Counts;
            lacks_a_count
        });
        (twins, jobs)
    }
}

/// The columns that the rows of all the grids need.
fn columns(grids: &[Grid]) -> Result<Columns> {
    let each: Vec<Columns> =
        grids.iter().map(|grid| Ok::<_, Error>(grid.request()?.columns())).try_collect()?;
    if !each.iter().map(|columns| columns.kind).all_equal() {
        bad_input!(
            "one table holds diameters or worst cases, so every grid must have {} or {}, or none",
            Setting::From,
            Setting::To
        );
    }
    Ok(each.into_iter().max_by_key(|columns| columns.by_shape).unwrap_or_default())
}
