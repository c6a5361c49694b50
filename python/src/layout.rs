//! The class `Layout`, whose methods are the commands.

use std::path::PathBuf;

use inglenook::Error;
use inglenook::analysis::{self, Wanted};
use inglenook::graph::Shapes;
use inglenook::plan::{self, Dealing, Method, Plan, Solver};
use inglenook::puzzle::{self, Pattern, Puzzle, Wagon};
use inglenook::report::Drawing;
use inglenook::search::{self, At, Forecast};
use inglenook::theory::Advice;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use serde_json::json;

use crate::arguments::{self, Any};
use crate::errors::{OrRaise, exception, value_error};
use crate::graph::Listing;
use crate::job::Job;
use crate::printing::Printout;
use crate::results::{self, from_json, make_room};
use crate::rows;
use crate::table::DistanceTable;

/// A puzzle: so many wagons, on tracks of given lengths.
///
/// What is left out keeps its classic value: 8 wagons, a headshunt of 3, and sidings of 3, 3 and 5.
/// piles, in place of a headshunt and sidings, makes it Cards in Piles. names has a name for each
/// wagon, and wagons with one name are alike. colours, in place of names, shares the wagons evenly
/// among the names a, b and so on. Without wagons, names and colours, a start such as "R|G|B" may
/// say which wagons there are.
#[pyclass(frozen, eq, hash, module = "inglenook")]
#[derive(PartialEq, Hash)]
pub struct Layout(pub puzzle::Layout);

impl From<puzzle::Layout> for Layout {
    fn from(layout: puzzle::Layout) -> Self {
        Self(layout)
    }
}

#[pymethods]
impl Layout {
    #[new]
    #[pyo3(signature = (wagons=None, headshunt=None, sidings=None, piles=None, names=None, start=None, *, colours=None))]
    fn new(
        wagons: Option<Any>,
        headshunt: Option<Any>,
        sidings: Option<Any>,
        piles: Option<Any>,
        names: Option<Any>,
        start: Option<Any>,
        colours: Option<Any>,
    ) -> PyResult<Self> {
        let mut description = arguments::description(wagons, headshunt, sidings, piles, names)?;
        description.colours = colours.map(|it| arguments::number(&it, "colours")).transpose()?;
        let layout = match start {
            Some(start) => description.layout_for_start(&arguments::notation(&start)?),
            None => description.layout(),
        };
        layout.map(Self).or_raise()
    }

    /// "inglenook" or "cards".
    #[getter]
    fn puzzle(&self) -> String {
        self.0.puzzle().to_string()
    }

    /// How many wagons or cards there are.
    #[getter]
    fn wagons(&self) -> usize {
        self.0.wagons()
    }

    /// How many wagons the headshunt holds, or None for cards.
    #[getter]
    fn headshunt(&self) -> Option<usize> {
        self.0.headshunt()
    }

    /// How many wagons each siding or pile holds.
    #[getter]
    fn capacities(&self) -> Vec<usize> {
        self.0.sidings().to_vec()
    }

    /// The names of wagons 1, 2, 3 and so on, if they have any.
    #[getter]
    fn names(&self) -> Option<Vec<String>> {
        let names = (0..self.0.wagons() as Wagon).map(|wagon| self.0.name(wagon).to_string());
        self.0.has_names().then(|| names.collect())
    }

    /// The positions, edges and components of the graph, and its exact diameter with witnesses.
    ///
    /// by_shape adds the radius, the mean distance, the pairs at each distance and each shape's
    /// eccentricity. no_diameter gives the counts alone, with no search. checkpoint is a folder in
    /// which the work is saved, and from which it is taken up again. Past a limit, the record
    /// attribute of TooLarge has what was found. dry_run says what the job would take instead.
    #[pyo3(signature = (*, by_shape=false, no_diameter=false, checkpoint=None, dry_run=false, **limits))]
    fn analyze<'py>(
        &self,
        py: Python<'py>,
        by_shape: bool,
        no_diameter: bool,
        checkpoint: Option<PathBuf>,
        dry_run: bool,
        limits: Option<&Bound<PyDict>>,
    ) -> PyResult<Any<'py>> {
        let wanted = match (by_shape, no_diameter) {
            (true, true) => value_error!("by_shape needs the searches that no_diameter leaves out"),
            (true, false) => Wanted::ByShape,
            (false, true) => Wanted::Counts,
            (false, false) => Wanted::Diameter,
        };
        if dry_run {
            let forecast = Job::new(limits)?.run(py, |control| {
                Ok(analysis::forecast(&self.0, wanted, control)?.to_json(control))
            })?;
            return from_json(py, &forecast);
        }
        let record = Job::new(limits)?.run(py, |control| {
            analysis::analyze_saving(&self.0, wanted, checkpoint.as_deref(), control)
        })?;
        let answer = from_json(py, &record.to_json())?;
        if let Some(contradiction) = record.contradiction() {
            results::warn(py, [format!("This contradicts the paper: {contradiction}.")])?;
        }
        let Some(limit) = record.limit else { return Ok(answer) };
        let error = exception(limit);
        error.value(py).setattr("record", answer)?;
        Err(error)
    }

    /// The fewest moves from each start to the nearest goal: their histogram, worst case and mean.
    ///
    /// starts and goals are each a pattern, a word such as "shuffled" or "train", or a list of these
    /// for a union. By default they are every position, and the wagons in order. within stops the
    /// search after so many moves, on a layout of any size. dry_run says what a whole search would
    /// take instead.
    #[pyo3(signature = (starts=None, goals=None, *, within=None, dry_run=false, **limits))]
    fn distances<'py>(
        &self,
        py: Python<'py>,
        starts: Option<&Any>,
        goals: Option<&Any>,
        within: Option<&Any>,
        dry_run: bool,
        limits: Option<&Bound<PyDict>>,
    ) -> PyResult<Any<'py>> {
        let layout = &self.0;
        let starts = &arguments::starts(layout, starts, "anywhere")?;
        let goals = &arguments::goals(layout, goals)?;
        let within = within.map(|most| arguments::number(most, "within")).transpose()?;
        if dry_run && within.is_some() {
            value_error!(
                "dry_run: what a search within so many moves takes is not known beforehand"
            );
        }
        let answer = Job::new(limits)?.run(py, |control| {
            Ok(match within {
                _ if dry_run => {
                    Forecast::of_distances(layout, starts, goals, control)?.to_json(control)
                }
                Some(most) => search::distances_within(layout, starts, goals, most, control)?
                    .to_json(starts, goals),
                None => search::distances(layout, starts, goals, control)?.to_json(starts, goals),
            })
        })?;
        from_json(py, &answer)
    }

    /// A dict of start and moves for each start, nearest first. moves is None where there is no way.
    ///
    /// at keeps only those that need so many moves, or with "worst" the hardest. The rest is as for
    /// distances.
    #[pyo3(signature = (starts=None, goals=None, *, at=None, within=None, **limits))]
    fn each<'py>(
        &self,
        py: Python<'py>,
        starts: Option<&Any>,
        goals: Option<&Any>,
        at: Option<&Any>,
        within: Option<&Any>,
        limits: Option<&Bound<PyDict>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let layout = &self.0;
        let starts = &arguments::starts(layout, starts, "anywhere")?;
        let goals = &arguments::goals(layout, goals)?;
        let at = at.map_or(Ok(At::Every), |at| at.to_string().parse());
        let at = at.map_err(|error| error.within("at")).or_raise()?;
        let within = within.map(|most| arguments::number(most, "within")).transpose()?;
        let (mut found, mut bytes) = (Vec::new(), 0);
        Job::new(limits)?.run(py, |control| {
            let mut keep = |start: &puzzle::Position, moves| {
                let start = start.to_string();
                make_room(&mut bytes, &start, control, "ask for fewer with `at`, or use table")?;
                found.push((start, moves));
                Ok(())
            };
            let Some(most) = within else {
                return search::each_start(layout, starts, goals, at, control, keep);
            };
            let keep = |start: &puzzle::Position, moves| keep(start, Some(moves));
            search::each_start_within(layout, starts, goals, at.within(most)?, control, keep)
        })?;
        let rows = PyList::empty(py);
        for (start, moves) in found {
            py.check_signals()?;
            let row = PyDict::new(py);
            row.set_item(intern!(py, "start"), start)?;
            row.set_item(intern!(py, "moves"), moves)?;
            rows.append(row)?;
        }
        Ok(rows)
    }

    /// Searches once from the goals, so that every position's distance is then a lookup.
    #[pyo3(signature = (goals=None, **limits))]
    fn table<'py>(
        &self,
        py: Python<'py>,
        goals: Option<&Any>,
        limits: Option<&Bound<PyDict>>,
    ) -> PyResult<Bound<'py, DistanceTable>> {
        let goals = arguments::goals(&self.0, goals)?;
        let table = Job::new(limits)?.run(py, |control| {
            Ok(DistanceTable::new(search::DistanceTable::new(&self.0, &goals, control)?, control))
        })?;
        table.register(py)
    }

    /// A plan from start to one of the goals. Its keys moves and plan are None if there is none.
    ///
    /// The method "optimal" gives a shortest plan, and count adds how many there are. "constructive",
    /// "shaker" and "inversion" need no search. In a notebook the answer draws itself.
    #[pyo3(signature = (start, goals=None, *, method="optimal", count=false, **limits))]
    fn solve<'py>(
        this: &Bound<'py, Self>,
        start: &Any<'py>,
        goals: Option<&Any>,
        method: &str,
        count: bool,
        limits: Option<&Bound<PyDict>>,
    ) -> PyResult<Any<'py>> {
        let py = this.py();
        let layout = &this.get().0;
        let patterns = arguments::goals(layout, goals)?;
        let from = arguments::start(layout, start, &patterns)?;
        let method: Method = method.parse().or_raise()?;
        if count && method != Method::Optimal {
            value_error!("count is for shortest plans, so it needs the method \"optimal\"");
        }
        let answer = Job::new(limits)?.run(py, |control| {
            let mut solver = Solver::new(layout, &patterns, control)?;
            let outcome = solver.solve(&from, method)?;
            let plans = count.then(|| solver.count(&from)).transpose()?;
            Ok(json!(outcome.record(method, &from, plans.as_ref())))
        })?;
        let answer = from_json(py, &answer)?;
        let plan = answer.get_item("plan")?;
        let mut draw = None;
        if !plan.is_none() {
            let goals = patterns.iter().map(Pattern::to_string).collect::<Vec<_>>();
            let call = (this.getattr("draw")?, results::tracks(py, &from)?, plan, goals);
            draw = Some(py.import("functools")?.call_method1("partial", call)?);
        }
        py.import("inglenook._results")?.call_method1("Solution", (answer, draw))
    }

    /// Every shortest plan from start to one of the goals, or the first limit of them.
    #[pyo3(signature = (start, goals=None, *, limit=None, **limits))]
    fn plans(
        &self,
        start: &Any,
        goals: Option<&Any>,
        limit: Option<&Any>,
        limits: Option<&Bound<PyDict>>,
    ) -> PyResult<Vec<String>> {
        let goals = arguments::goals(&self.0, goals)?;
        let from = arguments::start(&self.0, start, &goals)?;
        let limit = limit.map_or(Ok(usize::MAX), |limit| arguments::number(limit, "limit"))?;
        let (mut plans, mut bytes) = (Vec::new(), 0);
        Job::new(limits)?.run(start.py(), |control| {
            let listed = Solver::new(&self.0, &goals, control)?.each(&from, |plan| {
                plans.push(plan.to_string());
                make_room(&mut bytes, &plans[plans.len() - 1], control, "give a `limit`")?;
                if plans.len() < limit { Ok(()) } else { Err(Error::Interrupted) }
            });
            if plans.len() < limit { listed } else { Ok(()) }
        })?;
        plans.truncate(limit);
        Ok(plans)
    }

    /// A deck of different puzzles, as a list of dicts of from, to and moves.
    ///
    /// goals is one pattern, or "random" for a train that each card draws for itself. moves is a number,
    /// a range, or text such as "12..17". With chain, each card starts where the plan of the one
    /// before ends. answers adds each plan. Without a seed the deck is a new one, and its attribute
    /// seed deals it again. out is a file that ends in .pdf, .svg or .csv, and paper is "a4" or
    /// "letter".
    #[pyo3(signature = (
        starts=None, goals=None, *, moves=None, count=10, seed=None, chain=false, answers=false,
        out=None, paper="a4", **limits
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn deal<'py>(
        &self,
        py: Python<'py>,
        starts: Option<&Any>,
        goals: Option<&Any>,
        moves: Option<&Any>,
        count: i64,
        seed: Option<&Any>,
        chain: bool,
        answers: bool,
        out: Option<PathBuf>,
        paper: &str,
        limits: Option<&Bound<PyDict>>,
    ) -> PyResult<Any<'py>> {
        let layout = &self.0;
        let goal = match goals {
            Some(goal) if arguments::text(goal)?.is_some_and(plan::is_random) => None,
            Some(goal) => match &arguments::patterns(layout, goal, "goals")?[..] {
                [goal] => Some(goal.clone()),
                _ => value_error!("goals: a deck has only one"),
            },
            None => Some(puzzle::Set::Train.pattern(layout).or_raise()?),
        };
        let Ok(count @ 1..) = usize::try_from(count) else {
            value_error!("count: it is 1 or more")
        };
        let seed = seed.map(|seed| arguments::number(seed, "seed")).transpose()?;
        let seed = seed.map_or_else(plan::new_seed, |seed| seed as u64);
        let starts = arguments::starts(layout, starts, "shuffled")?;
        let moves = moves.map_or(Ok(1..=usize::MAX), arguments::moves)?;
        let dealing = Dealing { starts, goal, moves, count, seed, chain, answers };
        let printout =
            out.as_deref().map(|path| Printout::new(path, &["pdf", "svg", "csv"], paper));
        let printout = printout.transpose().or_raise()?;
        let deck = Job::new(limits)?.run(py, |control| {
            let deck = dealing.deal(layout, control)?;
            printout.iter().try_for_each(|printout| printout.deck(&deck, control))?;
            Ok(deck)
        })?;
        results::warn(py, deck.remark())?;
        let mut text = Vec::new();
        deck.write_csv(&mut text).or_raise()?;
        py.import("inglenook._results")?.call_method1("Deck", (rows::from_csv(py, &text)?, seed))
    }

    /// Plays a plan by the rules alone, and gives its moves and its end.
    ///
    /// An illegal move raises ValueError. With goals, the key reached says whether the end is one.
    #[pyo3(signature = (start, plan, goals=None))]
    fn replay<'py>(&self, start: &Any<'py>, plan: &str, goals: Option<&Any>) -> PyResult<Any<'py>> {
        let patterns =
            goals.map(|goals| arguments::patterns(&self.0, goals, "goals")).transpose()?;
        let from = arguments::start(&self.0, start, patterns.as_deref().unwrap_or_default())?;
        let plan: Plan = plan.parse().or_raise()?;
        let end = match plan.replay(&self.0, &from) {
            Ok(end) => end,
            Err(derailment) => {
                value_error!("{derailment}; the position before it is {}", derailment.reached)
            }
        };
        let mut answer = plan.record(&end);
        if let Some(patterns) = patterns {
            answer["reached"] = patterns.iter().any(|goal| goal.matches(&end)).into();
        }
        from_json(start.py(), &answer)
    }

    /// The tracks at the start and after each move of a plan, as SVG text that draws itself in a
    /// notebook.
    ///
    /// out is a file that ends in .pdf, .svg or .tex, and paper is "a4" or "letter".
    #[pyo3(signature = (start, plan="", goals=None, *, out=None, paper="a4"))]
    fn draw<'py>(
        &self,
        start: &Any<'py>,
        plan: &str,
        goals: Option<&Any>,
        out: Option<PathBuf>,
        paper: &str,
    ) -> PyResult<Any<'py>> {
        let goals = goals.map(|goals| arguments::patterns(&self.0, goals, "goals")).transpose()?;
        let goals = goals.unwrap_or_default();
        let from = arguments::start(&self.0, start, &goals)?;
        let mut svg = Vec::new();
        Job::default().run(start.py(), |control| {
            let drawing = Drawing::new(&self.0, &from, &plan.parse()?)?.with_goal(&goals)?;
            if let Some(path) = &out {
                Printout::new(path, &["pdf", "svg", "tex"], paper)?.plan(&drawing, control)?;
            }
            drawing.write_svg(&mut svg)
        })?;
        start.py().import("inglenook._results")?.call_method1("Svg", (String::from_utf8(svg)?,))
    }

    /// The start that the command line draws with this seed.
    fn random(&self, seed: &Any) -> PyResult<String> {
        Ok(plan::deal(&self.0, arguments::number(seed, "seed")? as u64).to_string())
    }

    /// The goal that the command line draws with this seed: a train whose wagons come from a bag.
    fn random_train(&self, seed: &Any) -> PyResult<String> {
        Ok(plan::draw_train(&self.0, arguments::number(seed, "seed")? as u64).to_string())
    }

    /// A position in the spaced form, such as "1 6 | | 4 7 8 | 2 3 5".
    fn show(&self, position: &Any) -> PyResult<String> {
        Ok(arguments::position(&self.0, position)?.to_string())
    }

    /// A position as a tuple for each track, of its wagons' numbers in writing order.
    fn tracks<'py>(&self, position: &Any<'py>) -> PyResult<Bound<'py, PyTuple>> {
        results::tracks(position.py(), &arguments::position(&self.0, position)?)
    }

    /// The number of wagons on each track of a position.
    fn shape<'py>(&self, position: &Any<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(position.py(), arguments::position(&self.0, position)?.shape())
    }

    /// Whether a position matches a pattern, or any of a list of them.
    fn matches(&self, position: &Any, patterns: &Any) -> PyResult<bool> {
        let position = arguments::position(&self.0, position)?;
        let patterns = arguments::patterns(&self.0, patterns, "patterns")?;
        Ok(patterns.iter().any(|pattern| pattern.matches(&position)))
    }

    /// Every legal move from a position, with the position that it leads to.
    fn moves<'py>(&self, position: &Any<'py>) -> PyResult<Bound<'py, PyDict>> {
        let py = position.py();
        let position = arguments::position(&self.0, position)?;
        let written = self.0.moves(&position).count() * (self.0.wagons() + self.0.tracks());
        results::check_size(written, "the neighbours")?;
        let moves = PyDict::new(py);
        for (step, next) in self.0.neighbours(&position) {
            py.check_signals()?;
            moves.set_item(step.to_string(), next.to_string())?;
        }
        Ok(moves)
    }

    /// The positions that are one move away, in the spaced form.
    fn neighbours<'py>(&self, position: &Any<'py>) -> PyResult<Bound<'py, PyList>> {
        Ok(self.moves(position)?.values())
    }

    /// Every way to share the wagons among the tracks, in lexicographic order.
    fn shapes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let shapes = py.detach(|| Shapes::new(&self.0)).or_raise()?;
        let list = PyList::empty(py);
        for shape in 0..shapes.len() {
            py.check_signals()?;
            list.append(PyTuple::new(py, shapes.lengths(shape))?)?;
        }
        Ok(list)
    }

    /// An iterator over every position, in the spaced form.
    fn positions(&self) -> PyResult<Listing> {
        Listing::positions(&self.0)
    }

    /// An iterator over each pair of positions that a move joins, as networkx.Graph takes them.
    fn edges(&self) -> PyResult<Listing> {
        Listing::edges(&self.0)
    }

    /// For pickle and copy.
    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        Ok((PyTuple::empty(py), self.keywords(py)?))
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let mut keywords = Vec::new();
        for (key, value) in self.keywords(py)? {
            keywords.push(format!("{key}={}", value.repr()?));
        }
        Ok(format!("Layout({})", keywords.join(", ")))
    }
}

impl Layout {
    /// The arguments that make this layout.
    fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let keywords = PyDict::new(py);
        keywords.set_item("wagons", self.wagons())?;
        if self.0.puzzle() == Puzzle::Cards {
            keywords.set_item("piles", self.capacities())?;
        } else {
            keywords.set_item("headshunt", self.headshunt())?;
            keywords.set_item("sidings", self.capacities())?;
        }
        if let Some(names) = self.names() {
            keywords.set_item("names", names)?;
        }
        Ok(keywords)
    }
}

/// The most wagons that some tracks allow, or the shortest tracks for some wagons.
///
/// With wagons or s and no lengths, it lists the minimal designs of s sidings, or with piles=[] of
/// s + 1 piles. Otherwise it gives the most wagons, and with wagons it says whether so many work.
#[pyfunction]
#[pyo3(signature = (wagons=None, headshunt=None, sidings=None, piles=None, s=None))]
pub fn design<'py>(
    py: Python<'py>,
    wagons: Option<Any>,
    headshunt: Option<Any>,
    sidings: Option<Any>,
    piles: Option<Any>,
    s: Option<Any>,
) -> PyResult<Any<'py>> {
    let given = arguments::description(wagons, headshunt, sidings, piles, None)?;
    let s = s.map(|s| arguments::number(&s, "s")).transpose()?;
    from_json(py, &py.detach(|| Advice::on(&given, s)).or_raise()?.to_json())
}
