//! What `sweep`, `merge` and `plot` say about a table.

use std::fmt::Display;

use inglenook::analysis::Status;
use inglenook::sweep::{Row, Table};
use itertools::Itertools;

use super::Answer;
use super::output::note;

/// How many remarks of one kind are printed.
const SHOWN: usize = 10;

/// "1 row" or "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn list(kind: &str, remarks: &[impl Display]) -> bool {
    remarks.iter().take(SHOWN).for_each(|remark| note(format_args!("{kind}: {remark}")));
    if remarks.len() > SHOWN {
        note(format_args!("{kind}: and {} more", remarks.len() - SHOWN));
    }
    !remarks.is_empty()
}

pub fn report_left_out(table: &Table) {
    list("left out", &table.left_out().iter().unique().collect_vec());
}

/// Names the rows that cannot all be true, and says whether there are any.
pub fn report_faults(table: &Table) -> bool {
    list("error", table.disagreements())
}

/// Counts each status among `rows`, and holds the whole table against the paper.
pub fn summarise<'a>(table: &Table, rows: impl Iterator<Item = &'a Row>) -> Answer {
    let statuses = rows.map(Row::status).counts();
    let each = Status::ALL
        .iter()
        .rev()
        .map(|status| format!("{} {}", statuses.get(status).unwrap_or(&0), status.word()));
    note(format_args!("{}: {}.", counted(statuses.values().sum(), "layout"), each.format(", ")));
    if let rounded @ 1.. = table.rows().filter(|row| row.is_rounded()).count() {
        note(format_args!(
            "A spreadsheet has rounded the counts of {}. A sweep over those layouts restores them.",
            counted(rounded, "row")
        ));
    }
    let edited = table.incoherent().map(|row| {
        format!(
            "the row of {} disagrees with itself on the diameter; delete it and sweep again",
            row.layout()
        )
    });
    let contradictions = table.contradictions();
    let faulty = report_faults(table) | list("error", &edited.collect_vec());
    if list("contradiction", &contradictions) {
        note(format_args!(
            "The paper is contradicted by {}.",
            counted(contradictions.len(), "row")
        ));
        return Answer::No;
    }
    note("No row contradicts Theorem 1, Lemma 2 or a bound.");
    if faulty { Answer::No } else { Answer::Yes }
}
