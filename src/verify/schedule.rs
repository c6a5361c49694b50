//! Checking many rows: identical ones once, small ones side by side, large ones on all the threads.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;

use super::check::{Finding, Verdict};
use super::row::verify_row_saving;
use crate::analysis::Status;
use crate::control::Control;
use crate::error::Result;
use crate::graph::{Counts, factorial};
use crate::puzzle::Pattern;
use crate::sweep::Row;

/// Up to so many vertices, threads do more for a row each than for one row together.
const SMALL: u64 = 50_000_000;
/// With so much memory a row takes the routes that it would take alone.
const AMPLE_BYTES_A_VERTEX: u64 = 32;
/// How many rows ahead each thread may work. The findings are reported in order.
const AHEAD: usize = 64;

/// Checks each exact row among `rows`, and reports the findings in their order, as they come.
pub fn verify<'a>(
    rows: impl IntoIterator<Item = &'a Row>,
    control: &Control,
    report: impl FnMut(&'a Row, &Finding) -> Result<()>,
) -> Result<()> {
    verify_saving(rows, None, control, report)
}

/// The same, with a folder in which the searches for large diameters are saved as they finish, and
/// from which they are taken up again.
pub fn verify_saving<'a>(
    rows: impl IntoIterator<Item = &'a Row>,
    checkpoint: Option<&Path>,
    control: &Control,
    mut report: impl FnMut(&'a Row, &Finding) -> Result<()>,
) -> Result<()> {
    let rows = rows.into_iter().filter(|row| row.status() == Status::Exact).collect_vec();
    let originals = originals(&rows);
    let workers = workers(control, rows.len());
    let mut findings: Vec<Option<Finding>> = vec![None; rows.len()];
    let window = AHEAD * workers.len();
    for (number, &row) in rows.iter().enumerate() {
        if number.is_multiple_of(window) && workers.len() > 1 {
            let ahead = number..rows.len().min(number + window);
            let small =
                ahead.filter(|&next| originals[next] == next && is_small(rows[next], &workers[0]));
            for (next, finding) in
                side_by_side(&rows, &small.collect_vec(), checkpoint, &workers, control)?
            {
                // A row that is too large for a share of the memory may still fit into all of it.
                findings[next] = Some(finding).filter(|found| found.verdict != Verdict::TooLarge);
            }
        }
        let finding = match &mut findings[originals[number]] {
            Some(finding) => finding,
            unchecked => unchecked.insert(verify_row_saving(row, checkpoint, control)?),
        };
        report(row, finding)?;
    }
    Ok(())
}

/// For each row, the first that says the same of the same graph. No track holds more than all the
/// wagons, so layouts that differ only in longer tracks have one graph.
fn originals(rows: &[&Row]) -> Vec<usize> {
    let mut rows_of_question = HashMap::<_, Vec<usize>>::new();
    let mut originals = Vec::new();
    for (number, row) in rows.iter().enumerate() {
        let layout = row.layout();
        let rooms = (0..layout.tracks()).map(|track| layout.room(track)).collect_vec();
        let sets = patterns(row).iter().map(Pattern::to_string).collect_vec();
        let earlier = rows_of_question.entry((row.cell("puzzle"), layout.wagons(), rooms, sets));
        let earlier = earlier.or_default();
        let says = |number: usize| (rows[number].answer(), rows[number].misquotation());
        match earlier.iter().find(|&&other| says(other) == says(number)) {
            Some(&original) => originals.push(original),
            None => {
                earlier.push(number);
                originals.push(number);
            }
        }
    }
    originals
}

/// The starts and the goals of a worst case, if they can be read.
fn patterns(row: &Row) -> Vec<Pattern> {
    row.patterns().and_then(Result::ok).map(Vec::from).unwrap_or_default()
}

fn is_small(row: &Row, worker: &Control) -> bool {
    let vertices = SMALL.min(worker.memory() / AMPLE_BYTES_A_VERTEX);
    let spare = match &patterns(row)[..] {
        [] => 0,
        sets => row.layout().wagons() - sets.iter().flat_map(Pattern::named).unique().count(),
    };
    Counts::of(row.layout()).is_ok_and(|counts| counts.positions <= factorial(spare) * vertices)
}

/// The means of each worker: one thread, and an equal share of the memory.
fn workers(control: &Control, rows: usize) -> Vec<Control> {
    let count = control.threads().min(rows);
    let worker = |_| {
        let share = control.memory() / count as u64;
        control.in_memory().with_memory(share).with_threads(1).with_watcher(|_| {})
    };
    (0..count).map(worker).collect()
}

/// Checks the rows with these `numbers`. Each worker takes the next one that is left.
fn side_by_side(
    rows: &[&Row],
    numbers: &[usize],
    checkpoint: Option<&Path>,
    workers: &[Control],
    control: &Control,
) -> Result<Vec<(usize, Finding)>> {
    let taken = AtomicUsize::new(0);
    let work = |worker: &Control| {
        worker.install(|| {
            let mut findings = Vec::new();
            while let Some(&number) = numbers.get(taken.fetch_add(1, Relaxed)) {
                findings.push((number, verify_row_saving(rows[number], checkpoint, worker)?));
            }
            Ok(findings)
        })
    };
    let each: Vec<_> =
        control.install(|| workers.par_iter().with_max_len(1).map(work).collect())?;
    Ok(each.concat())
}
