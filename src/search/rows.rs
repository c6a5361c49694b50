//! Turning a long list of vertices into text, on all threads and in order.

use itertools::Itertools;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::{Cost, Forecast, count_positions};
use crate::answers::check_rows;
use crate::control::Control;
use crate::engine::Address;
use crate::error::Result;
use crate::exhaustive::from_goals::Question;
use crate::exhaustive::labels::Labels;
use crate::exhaustive::space::Space;
use crate::parallel::OrderedWriter;
use crate::puzzle::{Layout, Pattern, Position, Wagon};

/// About how many wagons are written in one piece of text.
const WAGONS_A_PIECE: usize = 1 << 15;
/// How many pieces are made at a time.
const PIECES: usize = 16;
/// One task takes every order of at most this many spare wagons.
const TAIL: usize = 4;

/// About how many rows one thread formats and writes in a second.
const ROWS_A_SECOND: f64 = 2e7;

impl Forecast {
    /// For a listing of every start, by [`write_starts`](super::write_starts).
    pub fn of_listing(
        layout: &Layout,
        starts: &[Pattern],
        goals: &[Pattern],
        control: &Control,
    ) -> Result<Self> {
        let search = Self::of_search(
            Question::new(layout, starts, goals)?,
            Some(Rows::bytes(layout)),
            control,
        )?;
        let rows = check_rows(layout, &count_positions(layout, starts, control)?).ok();
        let cost = search.cost.zip(rows).map(|(cost, rows)| {
            let writing = rows.to_f64().unwrap_or_default() / ROWS_A_SECOND;
            Cost { seconds: cost.seconds + writing / control.threads() as f64, ..cost }
        });
        let fits = search.fits && cost.is_some();
        Ok(Self { fits, cost, ..search })
    }
}

/// Appends the row of a start, which needs these moves, to a text.
pub type Format<'a> = &'a (dyn Fn(&Position, Option<usize>, &mut String) + Sync);

/// Rows that are waiting to be formatted, and text that is waiting to be written.
///
/// A vertex stands for a row for each order of the spare wagons. A *task* is a vertex with the
/// first of those in place, which leaves the orders of the last few.
pub struct Rows<'a> {
    space: &'a Space,
    labels: &'a Labels,
    format: Format<'a>,
    writer: OrderedWriter<'a, String>,
    /// The orders of the last few spare wagons.
    tails: Vec<Vec<usize>>,
    tasks_a_piece: usize,
    /// About how long a row is.
    row_bytes: usize,
    tasks: Vec<(Address, Option<usize>)>,
    /// The spare wagons of each task, in the first of its orders.
    spares: Vec<Wagon>,
}

impl<'a> Rows<'a> {
    /// The most bytes that the rows of a layout take, as two lots of text and the tasks of one.
    pub fn bytes(layout: &Layout) -> u128 {
        let row = row_bytes(layout);
        let rows = PIECES * (WAGONS_A_PIECE / layout.wagons() + 24);
        (rows * (3 * row + size_of::<(Address, Option<usize>)>() + 2 * layout.wagons())) as u128
    }

    pub fn new(
        space: &'a Space,
        labels: &'a Labels,
        format: Format<'a>,
        writer: OrderedWriter<'a, String>,
    ) -> Self {
        let tail = labels.spare().len().min(TAIL);
        let tails = (0..tail).permutations(tail).collect_vec();
        let tasks_a_piece = WAGONS_A_PIECE.div_ceil(tails.len() * space.shapes.layout().wagons());
        Self {
            space,
            labels,
            format,
            writer,
            tails,
            tasks_a_piece,
            row_bytes: row_bytes(space.shapes.layout()),
            tasks: Vec::new(),
            spares: Vec::new(),
        }
    }

    /// Adds the rows of a vertex.
    #[inline]
    pub fn push(&mut self, address: Address, moves: Option<usize>) -> Result<()> {
        let spare = self.labels.spare();
        if spare.len() <= TAIL {
            return self.push_task(address, moves, spare);
        }
        for mut order in spare.iter().copied().permutations(spare.len() - TAIL) {
            let tail = spare.iter().filter(|wagon| !order.contains(wagon)).collect_vec();
            order.extend(tail);
            self.push_task(address, moves, &order)?;
        }
        Ok(())
    }

    #[inline]
    fn push_task(&mut self, address: Address, moves: Option<usize>, spare: &[Wagon]) -> Result<()> {
        self.tasks.push((address, moves));
        self.spares.extend(spare);
        if self.tasks.len() < PIECES * self.tasks_a_piece { Ok(()) } else { self.advance() }
    }

    /// Writes all the rows that are left.
    pub fn finish(mut self) -> Result<()> {
        self.advance()?;
        self.writer.finish()
    }

    /// Formats the tasks, while the text of the last ones is written.
    fn advance(&mut self) -> Result<()> {
        let Self { space, labels, format, writer, tails, tasks, spares, .. } = self;
        let (spare, tail) = (labels.spare().len(), tails[0].len());
        let piece = |first: usize| {
            let mut text = String::with_capacity(self.tasks_a_piece * tails.len() * self.row_bytes);
            let mut position = space.shapes.layout().sorted();
            let mut order = vec![0; spare];
            let mut wagons = Vec::new();
            for task in first..tasks.len().min(first + self.tasks_a_piece) {
                let (address, moves) = tasks[task];
                let first_order = &spares[task * spare..][..spare];
                order.copy_from_slice(first_order);
                for places in &*tails {
                    for (wagon, &place) in order[spare - tail..].iter_mut().zip(places) {
                        *wagon = first_order[spare - tail + place];
                    }
                    let shape = space.wagons(labels, address, &order, &mut wagons);
                    space.shapes.join_into(shape, &wagons, &mut position);
                    format(&position, moves, &mut text);
                }
            }
            text
        };
        let firsts = (0..tasks.len()).into_par_iter().step_by(self.tasks_a_piece);
        writer.add(|| firsts.map(piece).collect())?;
        tasks.clear();
        spares.clear();
        Ok(())
    }
}

fn row_bytes(layout: &Layout) -> usize {
    layout.show(&layout.sorted()).len() + 8
}
