//! The time that each graph took. It is kept out of the table, whose bytes never vary.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Finished, LAYOUT_FIELDS, SweepProgress, Watcher};
use crate::error::{Error, Result, bad_input};
use crate::setting::Setting;

/// A [`Watcher`] that appends a line to a CSV file for each job, and passes all on to another.
pub struct Timed<'a> {
    watcher: &'a mut dyn Watcher,
    timings: Option<(PathBuf, File)>,
}

impl<'a> Timed<'a> {
    /// Opens or starts the file of `timings`, if there is one. Any other file is left untouched.
    pub fn new(watcher: &'a mut dyn Watcher, timings: Option<&Path>) -> Result<Self> {
        let Some(path) = timings else { return Ok(Self { watcher, timings: None }) };
        match open(path).map_err(Error::file(path))? {
            Some(file) => Ok(Self { watcher, timings: Some((path.into(), file)) }),
            None => bad_input!("{}: {} is not a file of timings", Setting::Timings, path.display()),
        }
    }
}

/// The file, ready for its next line, unless it has another header.
fn open(path: &Path) -> io::Result<Option<File>> {
    let header = format!("{},positions,status,searches,threads,seconds", LAYOUT_FIELDS.join(","));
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
    Ok(Some(file))
}

impl Watcher for Timed<'_> {
    fn finished(&mut self, finished: &Finished) -> Result<()> {
        if let Some((path, file)) = &mut self.timings {
            let Finished { row, searches, threads, .. } = finished;
            let layout = LAYOUT_FIELDS.iter().map(|field| row.cell(field)).format(",");
            let positions = finished.positions.iter().format("");
            let status = row.status().word();
            let seconds = finished.time.as_secs_f64();
            let line = format!("{layout},{positions},{status},{searches},{threads},{seconds:.6}\n");
            file.write_all(line.as_bytes()).map_err(Error::file(&*path))?;
        }
        self.watcher.finished(finished)
    }

    fn progress(&mut self, progress: &SweepProgress) {
        self.watcher.progress(progress);
    }
}
