//! The distance table, and lookups for whole arrays of positions.

use inglenook::Control;
use inglenook::puzzle::{Pattern, Position, Wagon};
use inglenook::{plan::Plan, search};
use itertools::Itertools;
use numpy::{
    PyArray1, PyArray2, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyTuple};
use rayon::prelude::*;

use crate::arguments::{self, Any};
use crate::errors::{OrRaise, value_error};
use crate::layout::Layout;
use crate::results::{integer, tracks};

/// How many wagons are looked up between two looks for Ctrl-C.
const WAGONS_AT_ONCE: usize = 1 << 19;
/// The fewest rows that are worth handing to another thread.
const ROWS_A_TASK: usize = 2048;

type Orders<'py> = Bound<'py, PyArray2<i8>>;
type Distances<'py> = Bound<'py, PyArray1<i32>>;

/// Every position's distance from a set of goals, made by Layout.table.
///
/// table[position] is the fewest moves to a goal, or None where there is no way.
///
/// A pickle holds only the layout and the goals. A process that lacks the table searches again,
/// once for all the pickles of it that come in a row.
#[pyclass(frozen, mapping, weakref, module = "inglenook")]
pub struct DistanceTable {
    table: search::DistanceTable,
    /// The threads and the memory that the table was made with.
    threads: usize,
    memory: u64,
}

/// A shape, as the table reads its orders.
struct Shape {
    number: usize,
    /// For each place in the table's order, its column in writing order.
    columns: Vec<Wagon>,
}

#[pymethods]
impl DistanceTable {
    /// The layout that was searched.
    #[getter]
    fn layout(&self) -> Layout {
        Layout::from(self.table.layout().clone())
    }

    /// The goals, in the spaced form.
    #[getter]
    fn goals(&self) -> Vec<String> {
        self.table.goals().iter().map(Pattern::to_string).collect()
    }

    /// Entry d is the number of positions that need d moves.
    #[getter]
    fn histogram<'py>(&self, py: Python<'py>) -> PyResult<Vec<Any<'py>>> {
        self.table.summary().histogram.iter().map(|count| integer(py, count)).collect()
    }

    fn __getitem__(&self, position: &Any) -> PyResult<Option<usize>> {
        Ok(self.table.distance(&self.start(position)?))
    }

    /// A move that leads nearer to a goal. It is None at a goal, and where there is no way.
    fn step(&self, position: &Any) -> PyResult<Option<String>> {
        Ok(self.table.step(&self.start(position)?).map(|step| step.to_string()))
    }

    /// A shortest plan, or None where there is no way.
    fn plan(&self, position: &Any) -> PyResult<Option<String>> {
        let moves = self.table.plan(&self.start(position)?);
        Ok(moves.map(|moves| Plan::from(moves).to_string()))
    }

    /// The distances of n positions that have one shape, with -1 where there is no way.
    ///
    /// shape has the length of each track. orders is an n × w array of integers, and each of its rows
    /// has the wagons 1 to w in writing order.
    fn lookup<'py>(&self, shape: &Any, orders: &Any<'py>) -> PyResult<Distances<'py>> {
        let py = orders.py();
        let w = self.table.layout().wagons();
        let shape = self.shape(shape)?;
        let numpy = py.import("numpy")?;
        let orders = numpy.call_method1("asarray", (orders,))?.cast_into::<PyUntypedArray>()?;
        let rows = match *orders.shape() {
            [rows, columns] if columns == w && b"iu".contains(&orders.dtype().kind()) => rows,
            ref sizes => value_error!(
                "orders: it must be an n × {w} array of integers, but is {} of {}",
                sizes.iter().join(" × "),
                orders.dtype()
            ),
        };
        // NumPy raises MemoryError where Rust would end the process.
        let distances =
            numpy.call_method1("empty", (rows, "int32"))?.cast_into::<PyArray1<i32>>()?;
        let mut found = distances.readwrite();
        let control = self.control();
        let rows_at_once = WAGONS_AT_ONCE / w;
        for (block, found) in found.as_slice_mut()?.chunks_mut(rows_at_once).enumerate() {
            py.check_signals()?;
            let first = block * rows_at_once;
            let part = PySlice::new(py, first as isize, (first + found.len()) as isize, 1);
            // No other thread can reach a copy, and so none can change it once the GIL is released.
            let copy = orders.get_item(part)?.call_method1("astype", ("int64", "C"))?;
            let copy = copy.cast_into::<PyArray2<i64>>()?.readonly();
            let numbers = copy.as_slice()?;
            let flawed = py.detach(|| self.look_up(&shape, numbers, found, &control)).or_raise()?;
            if let Some(row) = flawed {
                value_error!(
                    "orders: row {} does not have each of the wagons 1 to {w}",
                    first + row
                );
            }
        }
        drop(found);
        Ok(distances)
    }

    /// Every position of one shape, as a pair (orders, distances).
    ///
    /// orders is a w! × w array of the wagons in writing order, with its rows in lexicographic order.
    /// distances has the moves that each row needs, or -1 where there is no way.
    fn of_shape<'py>(&self, shape: &Any<'py>) -> PyResult<(Orders<'py>, Distances<'py>)> {
        let py = shape.py();
        let w = self.table.layout().wagons();
        let lengths = arguments::numbers(shape, "shape")?.into_pyobject(py)?;
        self.shape(&lengths)?;
        let rows = (1..=w as u128).fold(1, u128::saturating_mul);
        let bytes = rows.saturating_mul((w + size_of::<i32>()) as u128);
        let limit = self.memory.min(Control::default().memory());
        let control = Control::default().with_memory(limit);
        control.check_memory(bytes, "listing the orders of a shape").or_raise()?;

        let orders = py.import("numpy")?.call_method1("empty", ((rows, w), "int8"))?;
        let orders = orders.cast_into::<PyArray2<i8>>()?;
        let mut permutations = (1..=w as i8).permutations(w);
        for block in orders.readwrite().as_slice_mut()?.chunks_mut(WAGONS_AT_ONCE / w * w) {
            py.check_signals()?;
            py.detach(|| {
                for (row, order) in block.chunks_mut(w).zip(&mut permutations) {
                    row.copy_from_slice(&order);
                }
            });
        }
        let distances = self.lookup(&lengths, orders.as_any())?;
        Ok((orders, distances))
    }

    /// For pickle and copy.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, (Any<'py>, usize))> {
        let find = py.import("inglenook._results")?.getattr("find_table")?;
        Ok((find, (self.question(py)?, self.threads)))
    }

    fn __repr__(&self) -> String {
        format!("<inglenook.DistanceTable of {} to {:?}>", self.table.layout(), self.goals())
    }
}

impl DistanceTable {
    pub fn new(table: search::DistanceTable, control: &Control) -> Self {
        Self { table, threads: control.threads(), memory: control.memory() }
    }

    /// Hands the table to Python, where a pickle of it can find it, even after a fork.
    pub fn register(self, py: Python) -> PyResult<Bound<Self>> {
        let question = self.question(py)?;
        let table = Bound::new(py, self)?;
        py.import("inglenook._results")?.getattr("tables")?.set_item(question, &table)?;
        Ok(table)
    }

    /// The layout and the goals. A position goes as numbers, which tell even alike wagons apart.
    fn question<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let goal = |goal: &Pattern| match goal.as_position() {
            Some(position) => Ok(tracks(py, &position)?.into_any()),
            None => goal.to_string().into_bound_py_any(py),
        };
        let goals: Vec<Any> = self.table.goals().iter().map(goal).try_collect()?;
        (self.layout(), PyTuple::new(py, goals)?).into_bound_py_any(py)
    }

    /// A new pool for each call, since threads do not survive a fork.
    fn control(&self) -> Control {
        Control::default().with_threads(self.threads)
    }

    fn start(&self, position: &Any) -> PyResult<Position> {
        arguments::start(self.table.layout(), position, self.table.goals())
    }

    fn shape(&self, lengths: &Any) -> PyResult<Shape> {
        let layout = self.table.layout();
        let lengths = arguments::numbers(lengths, "shape")?;
        if lengths.iter().fold(0, |sum: usize, &length| sum.saturating_add(length))
            != layout.wagons()
        {
            value_error!("shape: the lengths must add up to the {} wagons", layout.wagons());
        }
        // Each wagon of this position is the number of its own column.
        let mut columns = 0..;
        let mut stacks = Vec::new();
        for (track, length) in lengths.into_iter().enumerate() {
            let mut stack: Vec<Wagon> = columns.by_ref().take(length).collect();
            layout.turn_for_writing(track, &mut stack);
            stacks.push(stack);
        }
        let position = Position::new(layout, stacks).map_err(|error| error.within("shape"));
        let (number, columns) = self.table.shapes().split(&position.or_raise()?);
        Ok(Shape { number, columns })
    }

    /// Fills `found` from the rows of `numbers`. Returns the first row that is no order, if any.
    fn look_up(
        &self,
        shape: &Shape,
        numbers: &[i64],
        found: &mut [i32],
        control: &Control,
    ) -> inglenook::Result<Option<usize>> {
        let w = shape.columns.len();
        if found.len() <= ROWS_A_TASK {
            return Ok(self.look_up_rows(shape, numbers, found));
        }
        control.install(|| {
            let tasks = numbers.par_chunks(ROWS_A_TASK * w).zip(found.par_chunks_mut(ROWS_A_TASK));
            let flawed = tasks.enumerate().filter_map(|(task, (numbers, found))| {
                Some(task * ROWS_A_TASK + self.look_up_rows(shape, numbers, found)?)
            });
            Ok(flawed.min())
        })
    }

    /// The same on one thread.
    fn look_up_rows(&self, shape: &Shape, numbers: &[i64], found: &mut [i32]) -> Option<usize> {
        let w = shape.columns.len();
        let mut orders = Vec::with_capacity(numbers.len());
        let mut last_row_of = vec![usize::MAX; w];
        for (row, numbers) in numbers.chunks(w).enumerate() {
            for &column in &shape.columns {
                let wagon = numbers[usize::from(column)].wrapping_sub(1) as u64;
                if wagon >= w as u64 || last_row_of[wagon as usize] == row {
                    return Some(row);
                }
                last_row_of[wagon as usize] = row;
                orders.push(wagon as Wagon);
            }
        }
        let distances = self.table.lookup_all(orders.chunks(w).map(|order| (shape.number, order)));
        for (found, moves) in found.iter_mut().zip(distances) {
            *found = moves.map_or(-1, |moves| moves as i32);
        }
        None
    }
}
