//! The checks that each kind of row gets, the cheapest first.

use std::path::Path;

use super::check::{Finding, Subject, conclude};
use super::worst_case::WorstCaseRow;
use super::{by_shape, counts, diameter};
use crate::analysis::Status;
use crate::control::Control;
use crate::error::{Error, Result, bad_input};
use crate::table::{Answer, Row};

/// Checks one row, which must be exact. A limit of size or memory is a verdict, and not an error.
pub fn verify_row(row: &Row, control: &Control) -> Result<Finding> {
    verify_row_saving(row, None, control)
}

/// The same, with a folder in which the searches for a diameter are saved.
pub fn verify_row_saving(
    row: &Row,
    checkpoint: Option<&Path>,
    control: &Control,
) -> Result<Finding> {
    control.check_alone("a verification")?;
    if row.status() != Status::Exact {
        bad_input!("the row of {row} is {}, and only exact rows are checked", row.status().word());
    }
    if let Some(misquotation) = row.misquotation() {
        return Ok(Finding::wrong(misquotation.into()));
    }
    let layout = row.layout();
    match row.answer() {
        Answer::Graph(graph) => {
            let cells = || diameter::claimed(graph).map(|_| None);
            let counts = || counts::check(layout, graph, control);
            let witnesses = || diameter::check_witnesses(layout, graph, control);
            let upper_bound = || diameter::check_upper_bound(layout, graph, checkpoint, control);
            let by_shape = || by_shape::check(layout, graph, control);
            let checks: [Subject; _] = [
                ("cells", &[], &cells),
                ("counts", &["positions", "edges"], &counts),
                ("witnesses", &[], &witnesses),
                ("upper bound", &["components", "diameter", "component_diameter"], &upper_bound),
                ("radius and mean", &["radius", "mean_distance"], &by_shape),
            ];
            conclude(row, &checks)
        }
        Answer::WorstCase(cells) => {
            let mut finding = match row.patterns().expect("a worst case has sets") {
                Ok([starts, goals]) => {
                    let claim = WorstCaseRow { cells, starts, goals };
                    let upper_bound = || claim.check_upper_bound(control);
                    let checks: [Subject; _] = [
                        ("starts", &["starts"], &|| claim.check_starts(control)),
                        ("hardest", &[], &|| claim.check_hardest(control)),
                        ("worst and mean", &["unreachable", "worst", "mean"], &upper_bound),
                    ];
                    conclude(row, &checks)?
                }
                Err(Error::BadInput(detail)) => Finding::wrong(detail),
                Err(error) => return Err(error),
            };
            // A layout may have several rows, which only their sets tell apart.
            finding.detail = format!("from {} to {}: {}", cells.from, cells.to, finding.detail);
            Ok(finding)
        }
    }
}
