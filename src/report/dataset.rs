//! The tables from which plots and tables for a paper are made.

use std::path::Path;

use crate::error::{Error, Result};
use crate::sheet::Sheet;
use crate::sweep::Table;

/// A sweep's table, or any other.
#[derive(Clone, Debug)]
pub enum Dataset {
    /// Its rows are layouts, so that of two rows for one layout only the better counts.
    Sweep(Table),
    /// Its columns are taken as they are.
    Other(Sheet),
}

impl Dataset {
    /// Reads a CSV file. Unless it is a sweep's table, its header is the line with these `columns`,
    /// or failing that with the first of them, since the others may be formulas.
    pub fn read(path: &Path, columns: &[&str]) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::file(path))?;
        let read = Table::parse_if_any(&bytes).and_then(|table| match table {
            Some(table) => Ok(Self::Sweep(table)),
            None if Sheet::has_header(&bytes, columns) => {
                Sheet::parse(&bytes, columns).map(Self::Other)
            }
            None => Sheet::parse(&bytes, &columns[..columns.len().min(1)]).map(Self::Other),
        });
        read.map_err(|error| error.within(path.display()))
    }

    /// The table, if it is a sweep's.
    pub fn sweep(&self) -> Option<&Table> {
        match self {
            Self::Sweep(table) => Some(table),
            Self::Other(_) => None,
        }
    }
}

/// What can be shown: a [`Table`], a [`Sheet`] or a [`Dataset`].
pub trait Data {
    /// Its rows.
    fn view(&self) -> View<'_>;
}

/// A borrowed [`Dataset`].
#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    /// A sweep's table.
    Sweep(&'a Table),
    /// Any other.
    Other(&'a Sheet),
}

impl<'a> View<'a> {
    pub(super) fn titles(self) -> &'a [Vec<u8>] {
        match self {
            Self::Sweep(table) => table.titles(),
            Self::Other(sheet) => sheet.titles(),
        }
    }
}

impl Data for Table {
    fn view(&self) -> View<'_> {
        View::Sweep(self)
    }
}

impl Data for Sheet {
    fn view(&self) -> View<'_> {
        View::Other(self)
    }
}

impl Data for Dataset {
    fn view(&self) -> View<'_> {
        match self {
            Self::Sweep(table) => table.view(),
            Self::Other(sheet) => sheet.view(),
        }
    }
}
