//! Plots of tables.

mod axis;
mod curve;
mod draw;
mod legend;
mod overlays;
mod pen;
mod picture;
mod svg;
mod text;

use std::path::Path;

pub use curve::Curve;
use overlays::Overlay;
pub use pen::MAX_LINES;
pub use picture::{Picture, Size};

use super::Dataset;
use super::pivot::{Group, Pivot, Summary, in_words, is_column};
use crate::Setting;
use crate::disk;
use crate::error::{Result, bad_input, too_large};
use crate::puzzle::Puzzle;
use crate::table::{Holds, Table, columns_holding};

/// The greatest value that is drawn.
const MAX_VALUE: f64 = 1e300;
const MAX_POINTS: usize = 100_000;

/// The largest `y` for each `x`, with a line for each value of `by`.
///
/// Each table is a sweep's [`Table`], a [`Sheet`](crate::sheet::Sheet) or a
/// [`Dataset`], and comes with its name.
///
/// ```
/// use inglenook::report::{Picture, Plot};
/// let experiment = inglenook::sweep::Experiment::parse("wagons = '2..5' \n piles = 'w,w,1'")?;
/// let table = experiment.run(&Default::default())?;
/// let plot = Plot { bounds: true, curves: vec!["w^2/2".parse()?], ..Plot::default() };
/// let tables = [("piles w, w, 1", &table)];
/// assert_eq!(plot.series(&tables)?[0].points[3].y, 21.0);
/// assert!(plot.draw(&tables, Picture::Svg)?.starts_with(b"<svg"));
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    /// The column along the bottom.
    pub x: String,
    /// The column up the side, or a formula in the columns and in w, h and s.
    pub y: String,
    /// The columns whose values give the lines. The word `table` gives a line for each table.
    pub by: Vec<String>,
    /// Only the rows that meet all of these count. Each is `COLUMN=VALUE`.
    pub conditions: Vec<String>,
    /// Whether to add the paper's upper and lower bounds on the largest diameter.
    pub bounds: bool,
    /// Formulas to add.
    pub curves: Vec<Curve>,
    /// Whether the scale up the side is logarithmic.
    pub log_y: bool,
    /// A line above the plot.
    pub title: Option<String>,
    /// What to write along the bottom, in place of the column's name.
    pub x_label: Option<String>,
    /// What to write up the side.
    pub y_label: Option<String>,
    /// A name for each line in the legend, or none at all.
    pub labels: Vec<String>,
    /// Without one the picture is 12 by 8 cm, and taller by a legend that has to stand underneath.
    pub size: Option<Size>,
}

impl Default for Plot {
    fn default() -> Self {
        Self {
            x: "wagons".into(),
            y: "diameter".into(),
            by: Vec::new(),
            conditions: Vec::new(),
            bounds: false,
            curves: Vec::new(),
            log_y: false,
            title: None,
            x_label: None,
            y_label: None,
            labels: Vec::new(),
            size: None,
        }
    }
}

/// The largest value at one x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Along the bottom.
    pub x: f64,
    /// Up the side.
    pub y: f64,
    /// False if `y` is only a lower bound, because the value of some row at this x is not known.
    pub exact: bool,
}

/// One line of a plot.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Its entry in the legend.
    pub label: String,
    /// Its points, from left to right.
    pub points: Vec<Point>,
}

/// A plot of particular tables, ready to be drawn.
#[derive(Clone, Debug)]
pub struct Figure {
    /// There is a line, and each has a point.
    series: Vec<Series>,
    overlays: Vec<Overlay>,
    remarks: Vec<String>,
    /// A single line needs no entry in the legend.
    names_its_lines: bool,
    title: String,
    x_label: String,
    y_label: String,
    log_y: bool,
    size: Option<Size>,
}

impl Figure {
    /// The lines, apart from bounds and curves.
    pub fn series(&self) -> &[Series] {
        &self.series
    }

    /// What the tables have that the picture does not show, in sentences for the user.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// The bytes of the picture.
    pub fn draw(&self, picture: Picture) -> Result<Vec<u8>> {
        picture.convert(self.svg()?)
    }

    /// Writes the picture to a file whose name ends in `.pdf`, `.svg` or `.png`.
    pub fn save(&self, path: &Path) -> Result<()> {
        Table::refuse_to_replace(path)?;
        disk::write(path, &self.draw(Picture::of(path)?)?)
    }
}

impl Plot {
    /// Works out all that is to be drawn.
    pub fn figure<'a>(&self, tables: &[(&str, impl Into<Dataset<'a>> + Copy)]) -> Result<Figure> {
        let pivot = Pivot {
            across: &self.x,
            is_numeric: true,
            value: &self.y,
            by: &self.by,
            conditions: &self.conditions,
            labels: &self.labels,
        };
        let mut summary = pivot.summarise(tables)?;
        let mut series = Vec::new();
        for group in &summary.groups {
            let label = match (&group.name, &summary.formula) {
                (Some(name), _) => name.text.clone(),
                (None, Some(formula)) if self.by.is_empty() => formula.to_string(),
                (None, _) => pivot.label(&group.values),
            };
            series.push(Series { label, points: self.points(group)? });
        }
        if self.log_y {
            summary.remarks.extend(keep_positive(&mut series)?);
        }
        check_size(&series)?;
        let overlays = self.overlays(&series, &self.puzzles_to_bound(&summary)?)?;

        let is_largest =
            summary.groups.iter().flat_map(|group| group.places.values()).any(|at| at.rows > 1);
        let value = summary.formula.map_or_else(|| axis_label(&self.y), |it| it.to_string());
        let y_label = format!("{}{value}", if is_largest { "largest " } else { "" });
        Ok(Figure {
            names_its_lines: !(self.by.is_empty() && self.labels.is_empty() && overlays.is_empty()),
            series,
            overlays,
            remarks: summary.remarks,
            title: self.title.clone().unwrap_or_default(),
            x_label: self.x_label.clone().unwrap_or_else(|| axis_label(&self.x)),
            y_label: self.y_label.clone().unwrap_or(y_label),
            log_y: self.log_y,
            size: self.size,
        })
    }

    /// The lines of the [`figure`](Self::figure).
    pub fn series<'a>(
        &self,
        tables: &[(&str, impl Into<Dataset<'a>> + Copy)],
    ) -> Result<Vec<Series>> {
        Ok(self.figure(tables)?.series)
    }

    /// The bytes of its picture.
    pub fn draw<'a>(
        &self,
        tables: &[(&str, impl Into<Dataset<'a>> + Copy)],
        picture: Picture,
    ) -> Result<Vec<u8>> {
        self.figure(tables)?.draw(picture)
    }

    /// Writes its picture to a file whose name ends in `.pdf`, `.svg` or `.png`.
    pub fn save<'a>(
        &self,
        tables: &[(&str, impl Into<Dataset<'a>> + Copy)],
        path: &Path,
    ) -> Result<()> {
        self.figure(tables)?.save(path)
    }

    fn points(&self, group: &Group) -> Result<Vec<Point>> {
        let mut points = Vec::new();
        for (x, largest) in &group.places {
            let Some(y) = &largest.value else { continue };
            let point = Point { x: x.float(), y: y.number.to_f64(), exact: largest.exact };
            for (column, value) in [(&self.x, point.x), (&self.y, point.y)] {
                if value.abs() > MAX_VALUE {
                    too_large!("a value of {column} is past the limit of {MAX_VALUE:e}");
                }
            }
            points.push(point);
        }
        Ok(points)
    }

    /// The puzzles whose bounds are to be drawn, and whether each has rows of distinct wagons. It
    /// also sees that the curves have their w.
    fn puzzles_to_bound(&self, summary: &Summary) -> Result<Vec<(Puzzle, bool)>> {
        let has_overlays = self.bounds || !self.curves.is_empty();
        if has_overlays && summary.has_wagons && !is_column(&self.x, "wagons") {
            bad_input!("bounds and curves are functions of w, so they need {} wagons", Setting::X);
        }
        if !self.bounds {
            return Ok(Vec::new());
        }
        let known = [(Puzzle::Inglenook, "inglenook"), (Puzzle::Cards, "cards")].into_iter();
        let is_present = |word| summary.puzzles.iter().any(|it| it.split(':').next() == Some(word));
        let present = known.filter(|&(_, word)| is_present(word));
        let puzzles: Vec<_> =
            present.map(|(puzzle, word)| (puzzle, summary.puzzles.contains(word))).collect();
        if puzzles.is_empty() {
            bad_input!("the bounds need a column \"puzzle\" that says inglenook or cards");
        }
        Ok(puzzles)
    }
}

/// Takes out what a logarithmic scale cannot show, and says so.
fn keep_positive(series: &mut Vec<Series>) -> Result<Option<String>> {
    let before = count_points(series);
    series.iter_mut().for_each(|series| series.points.retain(|point| point.y >= 1.0 / MAX_VALUE));
    series.retain(|series| !series.points.is_empty());
    if series.is_empty() {
        bad_input!("there is nothing to show on a logarithmic scale: no value is above 0");
    }
    let lost = before - count_points(series);
    Ok((lost > 0).then(|| {
        format!("{lost} of {before} points left out: a logarithmic scale shows only values above 0")
    }))
}

fn count_points(series: &[Series]) -> usize {
    series.iter().map(|series| series.points.len()).sum()
}

fn check_size(series: &[Series]) -> Result<()> {
    let advice = format!("{} keeps fewer", Setting::Where);
    if series.len() > MAX_LINES {
        too_large!("{} lines are more than the limit of {MAX_LINES}; {advice}", series.len());
    }
    let points = count_points(series);
    if points > MAX_POINTS {
        too_large!("{points} points are more than the limit of {MAX_POINTS}; {advice}");
    }
    Ok(())
}

fn axis_label(column: &str) -> String {
    if is_column(column, "wagons") {
        "wagons, w".into()
    } else if is_column(column, "worst") {
        "worst case (moves)".into()
    } else if columns_holding(&[Holds::Distance, Holds::Moves, Holds::Bound])
        .any(|name| is_column(column, name))
    {
        format!("{} (moves)", in_words(column))
    } else {
        in_words(column)
    }
}
