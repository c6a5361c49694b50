//! The file that takes a command's results in place of standard output.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use inglenook::disk::{self, Draft};
use inglenook::sweep::Table;
use inglenook::{Error, Result};

/// What is there already stays until [`close`](Self::close), so a job that fails loses nothing.
pub struct Destination {
    path: PathBuf,
    /// It waits for the first bytes, so that a search that is killed leaves nothing behind.
    draft: Option<Draft>,
}

impl Destination {
    /// Tries the path before the job, so that a bad one costs no search.
    pub fn open(path: &Path) -> Result<Self> {
        Table::refuse_to_replace(path)?;
        let trial = Draft::new(path).map_err(Error::file(path))?;
        // The reader of a pipe would take its closing for the end.
        let is_stream = path.exists() && !path.is_file();
        Ok(Self { path: path.into(), draft: is_stream.then_some(trial) })
    }

    /// Puts what has been written, if anything, in the file's place.
    pub fn close(self) -> Result<()> {
        // A sweep may have begun there meanwhile.
        Table::refuse_to_replace(&self.path)?;
        self.draft.map_or(Ok(()), Draft::finish).map_err(Error::file(&self.path))
    }

    fn draft(&mut self) -> io::Result<&mut Draft> {
        let draft = self.draft.take().map_or_else(|| Draft::new(&self.path), Ok)?;
        Ok(self.draft.insert(draft))
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.draft().and_then(|draft| draft.write(bytes));
        written.map_err(|cause| {
            io::Error::new(cause.kind(), format!("{}: {cause}", self.path.display()))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether the file has anything in it but the answer of a dry run, which alone says what `fits`.
pub fn holds_a_result(path: &Path) -> bool {
    let head = disk::head(path);
    let text = String::from_utf8_lossy(&head);
    let is_forecast = text.contains("\"fits\":") || text.lines().any(|it| it.starts_with("fits  "));
    !text.is_empty() && !is_forecast
}
