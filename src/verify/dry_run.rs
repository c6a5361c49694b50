//! What the checks of each row would take.

use std::io::Write;

use super::{by_shape, routes};
use crate::analysis::Status;
use crate::control::Control;
use crate::error::Result;
use crate::search::Forecast;
use crate::table::{Answer, Forecasts, Row};

/// Writes a CSV table with the forecast of each exact row's exhaustive searches, and makes none.
/// The search by the rules is left out, since its size cannot be known beforehand.
pub fn write_forecasts<'a>(
    rows: impl IntoIterator<Item = &'a Row>,
    control: &Control,
    out: impl Write,
) -> Result<()> {
    let mut table = Forecasts::new(out, false)?;
    for row in rows.into_iter().filter(|row| row.status() == Status::Exact) {
        control.check()?;
        table.add(row.layout(), None, &forecast(row, control)?.to_json(control))?;
    }
    table.finish()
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
