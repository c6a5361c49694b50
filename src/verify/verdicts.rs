//! Findings as a CSV table.

use std::io::Write;

use super::check::Finding;
use crate::error::Result;
use crate::sheet::io_error;
use crate::sweep::{LAYOUT_FIELDS, Row};

/// Writes the columns that name a layout, `verdict` and `detail`. Each row goes out at once.
pub struct Verdicts<W: Write>(csv::Writer<W>);

impl<W: Write> Verdicts<W> {
    /// Writes the header.
    pub fn new(out: W) -> Result<Self> {
        let mut verdicts = Self(csv::Writer::from_writer(out));
        verdicts.write(LAYOUT_FIELDS.into_iter().chain(["verdict", "detail"]))?;
        Ok(verdicts)
    }

    /// Writes what was found of a row.
    pub fn add(&mut self, row: &Row, finding: &Finding) -> Result<()> {
        let names = LAYOUT_FIELDS.map(|field| row.cell(field));
        self.write(names.iter().chain([&finding.verdict.to_string(), &finding.detail]))
    }

    fn write(&mut self, cells: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<()> {
        self.0.write_record(cells).map_err(io_error)?;
        Ok(self.0.flush()?)
    }
}
