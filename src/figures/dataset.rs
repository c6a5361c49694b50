//! The tables from which plots and tables for a paper are made.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::sheet::Sheet;
use crate::table::{Kind, Table};

/// A sweep's table, or any other. A reference to a [`Table`] or a [`Sheet`] converts to one.
#[derive(Clone, Debug)]
pub enum Dataset<'a> {
    /// Its rows are layouts, so that of two rows for one layout only the better counts.
    Sweep(Cow<'a, Table>),
    /// Its columns are taken as they are.
    Other(Cow<'a, Sheet>),
}

impl Dataset<'_> {
    /// Reads a CSV file, as [`parse`](Self::parse) reads its bytes.
    pub fn read(path: &Path, columns: &[&str]) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::file(path))?;
        Self::parse(&bytes, columns).map_err(|error| error.within(path.display()))
    }

    /// Reads some files, and names each by as little of its path as tells them apart.
    pub fn read_named(paths: &[PathBuf], columns: &[&str]) -> Result<Vec<(String, Self)>> {
        Table::check_files(paths)?;
        let stems_differ = paths.iter().map(|path| path.file_stem()).all_unique();
        let read = |path: &PathBuf| {
            let name = path.file_stem().filter(|_| stems_differ).unwrap_or(path.as_ref());
            Ok((name.to_string_lossy().into_owned(), Self::read(path, columns)?))
        };
        paths.iter().map(read).collect()
    }

    /// Unless this is a sweep's table, its header is the line with these `columns`, or failing that
    /// with the first of them, since the others may be formulas.
    pub fn parse(bytes: &[u8], columns: &[&str]) -> Result<Self> {
        if let Some(table) = Table::parse_if_any(bytes)? {
            return Ok(Self::Sweep(Cow::Owned(table)));
        }
        let first = &columns[..columns.len().min(1)];
        let sought = if Sheet::has_header(bytes, columns) { columns } else { first };
        Sheet::parse(bytes, sought).map(|sheet| Self::Other(Cow::Owned(sheet)))
    }

    /// The column that is shown unless another is asked for.
    pub fn main_value(&self) -> &'static str {
        match self.sweep().map(Table::kind) {
            Some(Kind::WorstCases) => "worst",
            _ => "diameter",
        }
    }

    /// For each kind of sweep's table, the union of those among `datasets`, in which their rows are
    /// held against each other.
    pub fn unions<'a>(datasets: impl IntoIterator<Item = &'a Self>) -> Result<Vec<Cow<'a, Table>>>
    where
        Self: 'a,
    {
        let sweeps = datasets.into_iter().filter_map(Self::sweep).collect_vec();
        let of_kind = |kind| sweeps.iter().copied().filter(|it| it.kind() == kind).collect_vec();
        [Kind::Diameters, Kind::WorstCases]
            .map(|it| Table::union_of(&of_kind(it)))
            .into_iter()
            .collect()
    }

    /// The table, if it is a sweep's.
    pub fn sweep(&self) -> Option<&Table> {
        match self {
            Self::Sweep(table) => Some(table),
            Self::Other(_) => None,
        }
    }
}

impl<'a> From<&'a Table> for Dataset<'a> {
    fn from(table: &'a Table) -> Self {
        Self::Sweep(Cow::Borrowed(table))
    }
}

impl<'a> From<&'a Sheet> for Dataset<'a> {
    fn from(sheet: &'a Sheet) -> Self {
        Self::Other(Cow::Borrowed(sheet))
    }
}

impl<'a> From<&'a Dataset<'_>> for Dataset<'a> {
    fn from(dataset: &'a Dataset) -> Self {
        match dataset {
            Dataset::Sweep(table) => Self::from(&**table),
            Dataset::Other(sheet) => Self::from(&**sheet),
        }
    }
}
