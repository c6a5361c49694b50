//! The checks that each kind of row gets, the cheapest first.

use super::check::{Finding, Verdict, conclude};
use super::worst_case::Claim;
use super::{by_shape, counts, diameter};
use crate::analysis::Status;
use crate::control::Control;
use crate::error::{Error, Result, bad_input};
use crate::sweep::{Answer, Row};

/// Checks one row, which must be exact. A limit of size or memory is a verdict, and not an error.
pub fn verify_row(row: &Row, control: &Control) -> Result<Finding> {
    control.check_alone("a verification")?;
    if row.status() != Status::Exact {
        bad_input!("the row of {row} is {}, and only exact rows are checked", row.status().word());
    }
    let layout = row.layout();
    match row.answer() {
        Answer::Graph(graph) => conclude(&[
            ("cells", &|| diameter::claimed(graph).map(|_| None)),
            ("counts", &|| counts::check(layout, graph, control)),
            ("witnesses", &|| diameter::check_witnesses(layout, graph, control)),
            ("upper bound", &|| diameter::check_upper_bound(layout, graph, control)),
            ("radius and mean", &|| by_shape::check(layout, graph, control)),
        ]),
        Answer::WorstCase(cells) => {
            let mut finding = match row.patterns().expect("a worst case has sets") {
                Ok([starts, goals]) => {
                    let claim = Claim { cells, starts, goals };
                    conclude(&[
                        ("starts", &|| claim.check_starts(control)),
                        ("hardest", &|| claim.check_hardest(control)),
                        ("worst and mean", &|| claim.check_upper_bound(control)),
                    ])?
                }
                Err(Error::BadInput(detail)) => Finding { verdict: Verdict::Wrong, detail },
                Err(error) => return Err(error),
            };
            // A layout may have several rows, which only their sets tell apart.
            finding.detail = format!("from {} to {}: {}", cells.from, cells.to, finding.detail);
            Ok(finding)
        }
    }
}
