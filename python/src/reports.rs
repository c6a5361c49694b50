//! What is made of sweeps' tables: tables for a paper, plots, and verdicts.

use std::path::PathBuf;

use inglenook::report::{Dataset, Picture, Plot, Size, Tabulation};
use inglenook::sweep::Row;
use inglenook::verify::{Verdicts, verify_saving, write_forecasts};
use itertools::Itertools;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{self, Any, texts};
use crate::errors::{OrRaise, value_error};
use crate::job::Job;
use crate::results::warn;
use crate::rows;

/// Tables whose rows agree with each other, and the column or formula that is shown of them.
struct Shown {
    tables: Vec<(String, Dataset<'static>)>,
    value: String,
}

impl Shown {
    fn new(tables: &Any, across: &str, value: Option<&str>) -> PyResult<Self> {
        let py = tables.py();
        let tables = rows::datasets(tables, &[across, value.unwrap_or("diameter")])?;
        let Some((_, first)) = tables.first() else { value_error!("tables: there must be one") };
        let value = value.unwrap_or(first.main_value()).into();
        for union in Dataset::unions(tables.iter().map(|(_, table)| table)).or_raise()? {
            if let Some(fault) = union.faults().first() {
                value_error!("{fault}");
            }
            warn(py, union.left_out().iter().chain(&union.contradictions()))?;
        }
        Ok(Self { tables, value })
    }

    fn named(&self) -> Vec<(&str, &Dataset<'_>)> {
        self.tables.iter().map(|(name, table)| (name.as_str(), table)).collect()
    }
}

/// The names of columns, in a list or with commas between them.
fn column_names(value: Option<&Any>, name: &str) -> PyResult<Vec<String>> {
    Ok(texts(value, name)?.iter().flat_map(|names| names.split(',')).map(String::from).collect())
}

/// A table for a paper, as text, with the largest value for each row and column.
///
/// tables is a path, the rows of a sweep or a DataFrame, or a list or a dict of these. value is a
/// column, or a formula such as "diameter/w^2". rows has the columns whose values give the rows, or
/// "table". where has conditions such as "wagons=5..9". format is "markdown", "latex", "csv" or
/// "bfile".
#[pyfunction]
#[pyo3(signature = (
    tables, *, value=None, rows=None, columns="wagons", r#where=None, labels=None, digits=None,
    format="markdown"
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn table(
    tables: &Any,
    value: Option<&str>,
    rows: Option<&Any>,
    columns: &str,
    r#where: Option<&Any>,
    labels: Option<&Any>,
    digits: Option<&Any>,
    format: &str,
) -> PyResult<String> {
    let shown = Shown::new(tables, columns, value)?;
    let tabulation = Tabulation {
        rows: column_names(rows, "rows")?,
        columns: columns.into(),
        value: shown.value.clone(),
        digits: digits.map(|digits| arguments::number(digits, "digits")).transpose()?,
        conditions: texts(r#where, "where")?,
        labels: texts(labels, "labels")?,
    };
    let crosstab = tables.py().detach(|| tabulation.crosstab(&shown.named())).or_raise()?;
    warn(tables.py(), crosstab.remarks())?;
    Ok(match format {
        "markdown" => crosstab.markdown(),
        "latex" => crosstab.latex(),
        "csv" => crosstab.csv(),
        "bfile" => {
            let bfile = crosstab.bfile().or_raise()?;
            warn(tables.py(), bfile.remark(columns))?;
            bfile.text
        }
        _ => value_error!("format: {format:?} is not markdown, latex, csv or bfile"),
    })
}

/// A plot of the largest y for each x, as SVG text that draws itself in a notebook.
///
/// tables, where and labels are as for table, y is as its value, and by is as its rows. curves are
/// formulas in w, and bounds adds the paper's. size is in centimetres, as "12x8". out is a file
/// that ends in .pdf, .svg or .png.
#[pyfunction]
#[pyo3(signature = (
    tables, *, y=None, x="wagons", by=None, r#where=None, labels=None, curves=None, bounds=false,
    log_y=false, size=None, title=None, x_label=None, y_label=None, out=None
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn plot<'py>(
    tables: &Any<'py>,
    y: Option<&str>,
    x: &str,
    by: Option<&Any>,
    r#where: Option<&Any>,
    labels: Option<&Any>,
    curves: Option<&Any>,
    bounds: bool,
    log_y: bool,
    size: Option<&str>,
    title: Option<String>,
    x_label: Option<String>,
    y_label: Option<String>,
    out: Option<PathBuf>,
) -> PyResult<Any<'py>> {
    let py = tables.py();
    let shown = Shown::new(tables, x, y)?;
    let plot = Plot {
        x: x.into(),
        y: shown.value.clone(),
        by: column_names(by, "by")?,
        conditions: texts(r#where, "where")?,
        bounds,
        curves: texts(curves, "curves")?.iter().map(|it| it.parse()).try_collect().or_raise()?,
        log_y,
        title,
        x_label,
        y_label,
        labels: texts(labels, "labels")?,
        size: size.map(str::parse::<Size>).transpose().or_raise()?,
    };
    let draw = || {
        let figure = plot.figure(&shown.named())?;
        out.iter().try_for_each(|path| figure.save(path))?;
        Ok((figure.draw(Picture::Svg)?, figure))
    };
    let (svg, figure) = py.detach(draw).or_raise()?;
    warn(py, figure.remarks())?;
    py.import("inglenook._results")?.call_method1("Svg", (String::from_utf8(svg)?,))
}

/// Checks the exact rows of sweeps' tables by a second route, and gives a dict for each.
///
/// Its verdict is "confirmed", "wrong" or "too_large". tables and where are as for table.
/// checkpoint is a folder in which large searches are saved. dry_run says what each row would take.
#[pyfunction]
#[pyo3(signature = (tables, *, r#where=None, checkpoint=None, dry_run=false, **limits))]
pub fn verify<'py>(
    tables: &Any<'py>,
    r#where: Option<&Any>,
    checkpoint: Option<PathBuf>,
    dry_run: bool,
    limits: Option<&Bound<PyDict>>,
) -> PyResult<Any<'py>> {
    let py = tables.py();
    let conditions = texts(r#where, "where")?;
    let datasets = rows::datasets(tables, &["wagons"])?;
    let mut selected: Vec<&Row> = Vec::new();
    for (_, dataset) in &datasets {
        let Some(table) = dataset.sweep() else {
            value_error!("tables: each must have all the columns of a sweep's table");
        };
        // Of two rows for one layout only the better is checked, so the other may be wrong.
        if let Some(disagreement) = table.disagreements().first() {
            value_error!("{disagreement}");
        }
        warn(py, table.left_out())?;
        selected.extend(table.select(&conditions).or_raise()?);
    }
    let mut text = Vec::new();
    Job::new(limits)?.run(py, |control| {
        if dry_run {
            return write_forecasts(selected, control, &mut text);
        }
        let mut verdicts = Verdicts::new(&mut text)?;
        verify_saving(selected, checkpoint.as_deref(), control, |row, it| verdicts.add(row, it))
    })?;
    rows::from_csv(py, &text)
}
