//! What the checks of each row would take.

use std::io::Write;

use serde_json::Value;

use super::{by_shape, routes};
use crate::analysis::Status;
use crate::control::Control;
use crate::error::Result;
use crate::search::Forecast;
use crate::sheet::io_error;
use crate::sweep::{Answer, LAYOUT_FIELDS, Row};

/// Writes a CSV table with the forecast of each exact row's exhaustive searches, and makes none.
/// The search by the rules is left out, since its size cannot be known beforehand.
pub fn write_forecasts<'a>(
    rows: impl IntoIterator<Item = &'a Row>,
    control: &Control,
    out: impl Write,
) -> Result<()> {
    let mut out = csv::Writer::from_writer(out);
    out.write_record([&LAYOUT_FIELDS[..], &Forecast::KEYS].concat()).map_err(io_error)?;
    for row in rows.into_iter().filter(|row| row.status() == Status::Exact) {
        control.check()?;
        let forecast = forecast(row, control)?.to_json(control);
        let text = |value: &Value| if value.is_null() { String::new() } else { value.to_string() };
        let names = LAYOUT_FIELDS.map(|field| row.cell(field));
        let cells = names.into_iter().chain(Forecast::KEYS.map(|key| text(&forecast[key])));
        out.write_record(cells).map_err(io_error)?;
    }
    Ok(out.flush()?)
}

fn forecast(row: &Row, control: &Control) -> Result<Forecast> {
    let layout = row.layout();
    let Answer::Graph(graph) = row.answer() else {
        let [starts, goals] = row.patterns().expect("a worst case has sets")?;
        return Forecast::of_distances(layout, &[starts], &[goals], control);
    };
    let mut job = routes::audit(None);
    let mut forecast = job.forecast(layout, control)?;
    if by_shape::is_claimed(graph) {
        job.by_shape = true;
        let more = job.forecast(layout, control)?;
        forecast.fits &= more.fits;
        forecast.cost = forecast.cost.zip(more.cost).map(|(cost, more)| cost.then(more));
    }
    Ok(forecast)
}
