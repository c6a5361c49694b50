//! What `sweep`, `merge` and `plot` say about a table.

use std::fmt::Display;

use inglenook::analysis::Status;
use inglenook::sweep::{Answer, Row, Table};
use itertools::Itertools;

use super::Reply;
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

/// Names the rows that cannot both be true, and says whether there are any.
pub fn report_disagreements(table: &Table) -> bool {
    list("error", table.disagreements())
}

/// The same, with the rows whose own cells do not fit together.
pub fn report_faults(table: &Table) -> bool {
    list("error", &table.faults())
}

/// Names the rows that go against the paper, and says whether there are any.
pub fn report_contradictions(table: &Table) -> bool {
    let contradictions = table.contradictions();
    let any = list("contradiction", &contradictions);
    if any {
        note(format_args!(
            "The paper is contradicted by {}.",
            counted(contradictions.len(), "row")
        ));
    }
    any
}

/// Counts each status among `rows`, and holds the whole table against the paper.
pub fn summarise<'a>(table: &Table, rows: impl Iterator<Item = &'a Row>) -> Reply {
    let statuses = rows.map(Row::status).counts();
    let each = Status::ALL
        .iter()
        .rev()
        .map(|status| format!("{} {}", statuses.get(status).unwrap_or(&0), status.word()));
    note(format_args!("{}: {}.", counted(statuses.values().sum(), "layout"), each.format(", ")));
    let lacks_count = |row: &&Row| match row.answer() {
        Answer::WorstCase(case) => row.status() == Status::Exact && case.unreachable.is_none(),
        Answer::Graph(_) => false,
    };
    if let rounded @ 1.. = table.rows().filter(lacks_count).count() {
        note(format_args!(
            "The unreachable starts are rounded or missing in {}. A sweep counts them again.",
            counted(rounded, "row")
        ));
    }
    let faulty = report_faults(table);
    if report_contradictions(table) {
        return Reply::No;
    }
    note("No row contradicts Theorem 1, Lemma 2 or a bound.");
    if faulty { Reply::No } else { Reply::Yes }
}
