//! The table of a dry run, which has a forecast for each row that would be worked on.

use std::io::Write;

use serde_json::Value;

use super::{LAYOUT_FIELDS, Sets, layout_cell};
use crate::error::Result;
use crate::puzzle::Layout;
use crate::search::Forecast;
use crate::sheet::io_error;

/// A CSV table with the columns that name a layout, perhaps two sets, and the keys of a forecast.
pub struct Forecasts<W: Write>(csv::Writer<W>);

impl<W: Write> Forecasts<W> {
    /// Writes the header.
    pub fn new(out: W, has_sets: bool) -> Result<Self> {
        let sets: &[&str] = if has_sets { &["from", "to"] } else { &[] };
        let mut out = csv::Writer::from_writer(out);
        out.write_record([&LAYOUT_FIELDS, sets, &Forecast::KEYS].concat()).map_err(io_error)?;
        Ok(Self(out))
    }

    /// Writes a row. The `forecast` is [an object](Forecast::to_json), and may lack some keys.
    pub fn add(&mut self, layout: &Layout, sets: Option<&Sets>, forecast: &Value) -> Result<()> {
        let mut cells = LAYOUT_FIELDS.map(|field| layout_cell(layout, field)).to_vec();
        cells.extend(sets.into_iter().flat_map(|sets| [sets.from.clone(), sets.to.clone()]));
        for value in Forecast::KEYS.map(|key| &forecast[key]) {
            cells.push(if value.is_null() { String::new() } else { value.to_string() });
        }
        Ok(self.0.write_record(cells).map_err(io_error)?)
    }

    pub fn finish(mut self) -> Result<()> {
        Ok(self.0.flush()?)
    }
}
