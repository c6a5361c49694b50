//! Checking many rows, and identical ones only once.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::check::{Finding, Verdict};
use super::row::verify_row_saving;
use crate::analysis::Status;
use crate::control::Control;
use crate::error::Result;
use crate::graph::{Counts, factorial};
use crate::parallel::{SMALL, Scheduler};
use crate::puzzle::Pattern;
use crate::table::Row;

/// With this much memory a row takes the routes that it would take alone.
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
    let distinct = (0..rows.len()).filter(|&number| originals[number] == number).collect_vec();
    let mut findings: Vec<Option<Finding>> = vec![None; rows.len()];
    let mut reported = 0;
    for window in distinct.chunks(AHEAD * control.threads()) {
        let alone = |task: usize, control: &Control| {
            verify_row_saving(rows[window[task]], checkpoint, control)
        };
        let beside_others = |task: usize, control: &Control, share| {
            if !is_small(rows[window[task]], share) {
                return Ok(None);
            }
            // A row that is too large for a share of the memory may still fit into all of it.
            let finding = alone(task, &control.in_memory().with_memory(share))?;
            Ok((finding.verdict != Verdict::TooLarge).then_some(finding))
        };
        control.check()?;
        let scheduler = Scheduler { beside_others: &beside_others, alone: &alone };
        scheduler.run(window.len(), control, &mut |finished| {
            for (task, finding) in finished {
                findings[window[task]] = Some(finding);
            }
            while let Some(finding) = originals.get(reported).and_then(|&it| findings[it].as_ref())
            {
                report(rows[reported], finding)?;
                reported += 1;
            }
            Ok(())
        })?;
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

fn is_small(row: &Row, memory: u64) -> bool {
    let most = SMALL.min((memory / AMPLE_BYTES_A_VERTEX).into());
    let layout = row.layout();
    let spare = match &patterns(row)[..] {
        [] => 0,
        sets => layout.spare_wagons(sets),
    };
    Counts::of(layout).is_ok_and(|counts| counts.positions <= factorial(spare) * most)
}
