//! The time that each graph took. It is kept out of the table, whose bytes never vary.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Finished, LAYOUT_FIELDS, Watcher};
use crate::error::{Error, Result, bad_input};
use crate::setting::Setting;

/// A [`Watcher`] that appends a line to a CSV file for each graph that is analysed.
pub struct Timings {
    path: PathBuf,
    file: File,
}

impl Timings {
    /// Opens a file of timings, or starts one. Any other file is left untouched.
    pub fn open(path: &Path) -> Result<Self> {
        let header =
            format!("{},positions,status,searches,threads,seconds", LAYOUT_FIELDS.join(","));
        let open = || {
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            let mut found = Vec::new();
            if file.metadata()?.is_file() {
                file.read_to_end(&mut found)?;
            }
            if found.is_empty() {
                writeln!(file, "{header}")?;
            } else if !found.starts_with(header.as_bytes()) {
                return Ok(None);
            } else if !found.ends_with(b"\n") {
                writeln!(file)?;
            }
            io::Result::Ok(Some(file))
        };
        match open().map_err(Error::file(path))? {
            Some(file) => Ok(Self { path: path.into(), file }),
            None => bad_input!("{}: {} is not a file of timings", Setting::Timings, path.display()),
        }
    }
}

impl Watcher for Timings {
    fn finished(&mut self, finished: &Finished) -> Result<()> {
        let Finished { row, searches, threads, .. } = finished;
        let layout = LAYOUT_FIELDS.iter().map(|field| row.cell(field)).format(",");
        let positions = finished.positions.iter().format("");
        let status = row.status().word();
        let seconds = finished.time.as_secs_f64();
        let line = format!("{layout},{positions},{status},{searches},{threads},{seconds:.6}\n");
        self.file.write_all(line.as_bytes()).map_err(Error::file(&self.path))
    }
}
