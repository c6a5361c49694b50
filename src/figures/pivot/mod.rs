//! The largest value for each line and each place along it: what plots and tables both show.

mod category;
mod family;

mod reading;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, chain};

use super::Dataset;
use super::label::Label;
use crate::Setting;
use crate::error::{Result, bad_input, counted};
use crate::formula::Formula;
use crate::puzzle::Layout;
use crate::sheet::{Line, Sheet, is_heading};
use crate::table::{LAYOUT_FIELDS, Table};
pub use category::Category;
use reading::{Measure, Reading, Value};

/// The word that stands, among columns, for the table that a row is in.
const TABLE: &str = "table";

/// What is to be shown: the rows, the columns and the value of a pivot table.
pub struct Pivot<'a> {
    /// The column that gives the place along a line.
    pub across: &'a str,
    /// Whether those places must be numbers.
    pub is_numeric: bool,
    /// A column, or a formula in the columns.
    pub value: &'a str,
    /// The columns that give the line.
    pub by: &'a [String],
    pub conditions: &'a [String],
    /// The user's names for the lines, if any.
    pub labels: &'a [String],
}

/// The largest value among some rows.
#[derive(Clone, Debug)]
pub struct Largest {
    /// `None` if no row has a value yet.
    pub value: Option<Value>,
    /// False if a row might have a larger one.
    pub exact: bool,
    pub rows: usize,
}

/// The rows that agree in the columns `by`: a line of a plot, or a row of a table.
#[derive(Clone, Debug)]
pub struct Group {
    /// Its values in those columns.
    pub values: Vec<Category>,
    /// A name that says it better: the user's, or that of a family of layouts.
    pub name: Option<Label>,
    pub places: BTreeMap<Category, Largest>,
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub groups: Vec<Group>,
    /// What was left out or is not known, in sentences for the user.
    pub remarks: Vec<String>,
    /// What the rows that have a value say in a column `puzzle`, in lower case.
    pub puzzles: BTreeSet<String>,
    /// Whether some table has a column `wagons`.
    pub has_wagons: bool,
    /// The value as a formula, unless it is a column.
    pub formula: Option<Formula>,
}

pub fn is_column(name: &str, column: &str) -> bool {
    is_heading(name.as_bytes(), column)
}

/// A column's name as it is printed.
pub fn in_words(column: &str) -> String {
    column.trim().replace('_', " ")
}

/// A table, with the layout of each row if it is a sweep's.
struct Source<'a> {
    name: &'a str,
    sheet: Cow<'a, Sheet>,
    layouts: Vec<Layout>,
}

/// What has been gathered for one group.
#[derive(Default)]
struct Gathered<'a> {
    places: BTreeMap<Category, Largest>,
    layouts: Vec<&'a Layout>,
}

#[derive(Default)]
struct Tally<'a> {
    groups: BTreeMap<Vec<Category>, Gathered<'a>>,
    /// For each remark, the rows that it is true of.
    remarks: BTreeMap<String, usize>,
    puzzles: BTreeSet<String>,
    formula: Option<Formula>,
}

impl Tally<'_> {
    fn remark(&mut self, remark: String) {
        *self.remarks.entry(remark).or_default() += 1;
    }
}

impl Pivot<'_> {
    pub fn summarise<'a>(
        &self,
        tables: &[(&str, impl Into<Dataset<'a>> + Copy)],
    ) -> Result<Summary> {
        self.summary(&tables.iter().map(|&(name, table)| (name, table.into())).collect_vec())
    }

    fn summary(&self, tables: &[(&str, Dataset)]) -> Result<Summary> {
        let mut summary = Summary::default();
        let sources = self.sources(tables, &mut summary.remarks)?;
        let mut tally = Tally::default();
        for (place, source) in sources.iter().enumerate() {
            let gathered = self.gather(source, place, &mut tally);
            gathered.map_err(|error| {
                if source.name.is_empty() { error } else { error.within(source.name) }
            })?;
            summary.has_wagons |= source.sheet.find("wagons")?.is_some();
        }
        let of_rows = |(remark, rows)| format!("{} {remark}", counted(rows, "row"));
        summary.remarks.extend(tally.remarks.into_iter().map(of_rows));
        summary.puzzles = tally.puzzles;
        summary.formula = tally.formula;

        tally
            .groups
            .retain(|_, group| group.places.values().any(|largest| largest.value.is_some()));
        if tally.groups.is_empty() {
            let kept = match self.conditions {
                [] => String::new(),
                _ => format!("that {} keeps ", Setting::Where),
            };
            bad_input!(
                "there is nothing to show: no row {kept}has a value for both {} and {}",
                self.across,
                self.value
            );
        }
        let mut names = self.names(&tally.groups)?.into_iter();
        for (values, gathered) in tally.groups {
            summary.groups.push(Group { values, name: names.next(), places: gathered.places });
        }
        Ok(summary)
    }

    fn is_by_table(&self) -> bool {
        self.by.iter().any(|column| is_column(column, TABLE))
    }

    /// Unless each has a line of its own, sweeps' tables are merged, so that a layout counts once.
    fn sources<'a>(
        &self,
        tables: &'a [(&str, Dataset)],
        remarks: &mut Vec<String>,
    ) -> Result<Vec<Source<'a>>> {
        let of_sweep = |name, table: &Table| {
            let layouts = table.rows().map(|row| row.layout().clone()).collect();
            Source { name, sheet: Cow::Owned(table.excerpt(|field| self.reads(field))), layouts }
        };
        let mut sources = Vec::new();
        let mut to_merge = Vec::new();
        for (name, table) in tables {
            let titles = match table {
                Dataset::Sweep(table) => table.titles(),
                Dataset::Other(sheet) => sheet.titles(),
            };
            for title in titles {
                remarks.push(format!("{:?} is taken for a title", String::from_utf8_lossy(title)));
            }
            match table {
                Dataset::Sweep(table) if self.is_by_table() => sources.push(of_sweep(name, table)),
                Dataset::Sweep(table) => to_merge.push(&**table),
                Dataset::Other(sheet) => {
                    sources.push(Source { name, sheet: Cow::Borrowed(sheet), layouts: Vec::new() });
                }
            }
        }
        if !to_merge.is_empty() {
            sources.push(of_sweep("", &*Table::union_of(&to_merge)?));
        }
        Ok(sources)
    }

    /// Whether the answer may depend on the cells of a column.
    fn reads(&self, column: &str) -> bool {
        let tested = self.conditions.iter().filter_map(|it| Some(it.split_once('=')?.0));
        let named = self.by.iter().map(String::as_str).chain(tested);
        let mut read = named.chain([self.across, "puzzle", "wagons", "headshunt", "s"]);
        read.any(|name| is_column(name, column)) || Measure::may_read(self.value, column)
    }

    fn gather<'a>(&self, source: &'a Source, place: usize, tally: &mut Tally<'a>) -> Result<()> {
        let sheet = &source.sheet;
        let across = sheet.column(self.across)?;
        let measure = Measure::new(sheet, self.value)?;
        if let Measure::Formula(formula, _) = &measure {
            tally.formula = Some(formula.clone());
        }
        let puzzle = sheet.find("puzzle")?;
        let by = |name: &String| (!is_column(name, TABLE)).then(|| sheet.column(name)).transpose();
        let by: Vec<Option<usize>> = self.by.iter().map(by).try_collect()?;

        for n in sheet.select(self.conditions)? {
            let row = &sheet.rows()[n];
            let is_named = across == 0 || by.contains(&Some(0));
            if n + 1 == sheet.rows().len() && !is_named && is_totals(sheet, row) {
                bad_input!("line {} looks like a row of totals; delete it", row.number());
            }
            let Some(key) = self.place_along(sheet, row, across)? else {
                tally.remark(format!("with no {} left out", self.across));
                continue;
            };
            let (value, exact) = match measure.read(row)? {
                Reading::Exact(value) => (Some(value), true),
                Reading::AtLeast(bound) => (Some(bound), false),
                Reading::Unknown => (None, false),
                Reading::Disconnected => {
                    tally.remark("with a disconnected graph, and so no diameter, left out".into());
                    continue;
                }
                Reading::Blank => {
                    tally.remark(format!("with no {} left out", self.value));
                    continue;
                }
            };
            if !exact {
                tally.remark(format!(
                    "with no exact {}, so the largest there is not known",
                    self.value
                ));
            }
            if let (Some(puzzle), Some(_)) = (puzzle, &value) {
                tally.puzzles.insert(row.text(puzzle).to_lowercase());
            }
            let line = by.iter().map(|column| match *column {
                Some(column) => Category::of(sheet, row, column),
                None => Category::table(place, source.name),
            });
            let group = tally.groups.entry(line.collect()).or_default();
            group.layouts.extend(source.layouts.get(n));
            let largest =
                group.places.entry(key).or_insert(Largest { value: None, exact: true, rows: 0 });
            largest.value =
                chain(largest.value.take(), value).max_by(|a, b| a.number.cmp(&b.number));
            largest.exact &= exact;
            largest.rows += 1;
        }
        Ok(())
    }

    fn place_along(&self, sheet: &Sheet, row: &Line, column: usize) -> Result<Option<Category>> {
        if self.is_numeric {
            return Ok(sheet.decimal(row, column)?.as_ref().map(Category::value));
        }
        Ok((!row.text(column).is_empty()).then(|| Category::of(sheet, row, column)))
    }

    /// A name for every group, or for none.
    fn names(&self, groups: &BTreeMap<Vec<Category>, Gathered>) -> Result<Vec<Label>> {
        if !self.labels.is_empty() {
            if self.labels.len() != groups.len() {
                let own =
                    groups.keys().map(|values| format!("{:?}", self.label(values))).join(", ");
                bad_input!("{}: give one for each of {own}, in that order", Setting::Label);
            }
            return Ok(self.labels.iter().map(|label| Label::text(label)).collect());
        }
        // A file's name seldom belongs in print. The layouts in it may have a better one.
        let family = |(values, group): (&Vec<Category>, &Gathered)| {
            let is_told = |column: &str| {
                is_column(column, TABLE)
                    || LAYOUT_FIELDS.iter().any(|field| is_column(column, field))
            };
            let untold = self.by.iter().zip(values).filter(|(column, _)| !is_told(column));
            let untold = untold.map(|it| Label::text(&part(it)));
            Some(Label::join(chain([family::family(&group.layouts)?], untold), "; "))
        };
        let families: Option<Vec<Label>> = groups.iter().map(family).collect();
        Ok(families
            .filter(|names| self.is_by_table() && names.iter().all_unique())
            .unwrap_or_default())
    }

    /// What a group with these values is called, if it has no name.
    pub fn label(&self, values: &[Category]) -> String {
        match self.by {
            [] => in_words(self.value),
            _ => self.by.iter().zip(values).map(part).join(", "),
        }
    }
}

/// Whether a row alone starts with such a word. Unless that is shown, its sums would pass for data.
fn is_totals(sheet: &Sheet, row: &Line) -> bool {
    let word = row.text(0);
    let is_alone = || sheet.rows().iter().filter(|other| other.text(0) == word).count() == 1;
    ["total", "totals", "grand total", "sum"].contains(&word.to_lowercase().trim_end_matches(':'))
        && is_alone()
}

fn part((column, value): (&String, &Category)) -> String {
    match &*value.text {
        "" => format!("no {}", in_words(column)),
        value if is_column(column, TABLE) || is_column(column, "puzzle") => value.into(),
        value => format!("{} = {value}", in_words(column)),
    }
}
