//! Findings as a CSV table.

use std::io::Write;

use itertools::Itertools;

use super::check::Finding;
use crate::error::Result;
use crate::sheet::io_error;
use crate::table::{LAYOUT_FIELDS, Row};

/// Writes the columns that name a layout, `verdict`, `detail`, the `values` that were confirmed,
/// and the `version` of this library. Each row goes out at once.
pub struct Verdicts<W: Write>(csv::Writer<W>);

impl<W: Write> Verdicts<W> {
    /// Writes the header.
    pub fn new(out: W) -> Result<Self> {
        let mut verdicts = Self(csv::Writer::from_writer(out));
        verdicts
            .write(LAYOUT_FIELDS.into_iter().chain(["verdict", "detail", "values", "version"]))?;
        Ok(verdicts)
    }

    /// Writes what was found of a row.
    pub fn add(&mut self, row: &Row, finding: &Finding) -> Result<()> {
        let names = LAYOUT_FIELDS.map(|field| row.cell(field));
        let mut values = finding.values.iter().map(|(column, cell)| format!("{column}={cell}"));
        let version = env!("CARGO_PKG_VERSION").into();
        let found =
            [finding.verdict.to_string(), finding.detail.clone(), values.join(" "), version];
        self.write(names.iter().chain(&found))
    }

    fn write(&mut self, cells: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<()> {
        self.0.write_record(cells).map_err(io_error)?;
        Ok(self.0.flush()?)
    }
}
