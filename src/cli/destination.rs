//! The file that takes a command's results in place of standard output.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use inglenook::{Error, Result};

/// It is opened before the job, so that a bad path costs no search, and emptied only when there is
/// something to write, so that a refused job loses nothing.
pub struct Destination {
    file: File,
    path: PathBuf,
    is_new: bool,
    is_written: bool,
}

impl Destination {
    pub fn open(path: &Path) -> Result<Self> {
        let is_new = path.symlink_metadata().is_err();
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = file.map_err(Error::file(path))?;
        Ok(Self { file, path: path.into(), is_new, is_written: false })
    }

    /// Waits until the bytes are stored, since a network's disk may only then refuse them.
    pub fn close(self) -> Result<()> {
        if self.is_plain_file() {
            self.file.sync_data().map_err(Error::file(&self.path))?;
        }
        Ok(())
    }

    /// Whether it is no device or pipe.
    fn is_plain_file(&self) -> bool {
        self.file.metadata().is_ok_and(|metadata| metadata.is_file())
    }

    fn blame(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), format!("{}: {cause}", self.path.display()))
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_written && self.is_plain_file() {
            self.file.set_len(0).map_err(|cause| self.blame(cause))?;
        }
        self.is_written = true;
        self.file.write(bytes).map_err(|cause| self.blame(cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        if self.is_new && !self.is_written {
            let _ = fs::remove_file(&self.path);
        }
    }
}
