//! A table on disk, which loses no finished row.
//!
//! The file is only ever appended to, or replaced whole by a rename. So at any moment it is a
//! table, with at worst its last line torn. The lock is on the file itself, and each new file is
//! locked before it takes the old one's name.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use same_file::Handle;

use super::{Row, Store, Table};
use crate::error::{Error, Result, bad_input};

/// A row outlives the process as soon as it is written, and a power cut after this long.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// A table, and the sole right to write its file.
///
/// ```
/// use inglenook::sweep::{Experiment, Table, TableFile};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("grid.csv");
/// let mut file = TableFile::open(&path)?;
/// assert!(TableFile::open(&path).is_err());
/// Experiment::parse("wagons = '1..4'")?.sweep()?.run(&mut file, &Default::default(), &mut ())?;
/// file.save()?;
/// assert_eq!(Table::read(&path)?.rows().len(), 4);
/// # Ok::<(), inglenook::Error>(())
/// ```
pub struct TableFile {
    /// With links followed, so that a rename replaces the file and not a link to it.
    path: PathBuf,
    file: Handle,
    table: Table,
    /// The bytes that were found in the file, until it is first saved.
    found: Option<Vec<u8>>,
    /// The file's length and time after the last write, by which another's edit is noticed.
    stamp: (u64, SystemTime),
    /// When the oldest row that a power cut could still lose was written.
    unsynced: Option<Instant>,
    sorted: bool,
}

impl TableFile {
    /// Locks and reads the table at `path`, or starts one. Anything else is left untouched.
    pub fn open(path: &Path) -> Result<Self> {
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            bad_input!("{}: a table must be an ordinary file", path.display());
        }
        let Some(file) = open_locked(path).map_err(Error::file(path))? else {
            bad_input!(
                "{}: another sweep or merge is writing this table, and holds its lock",
                path.display()
            );
        };
        Self::load(path, file)
    }

    fn load(path: &Path, file: Handle) -> Result<Self> {
        let mut found = Vec::new();
        file.as_file().read_to_end(&mut found).map_err(Error::file(path))?;
        Ok(Self {
            table: Table::parse(&found).map_err(|error| error.within(path.display()))?,
            path: fs::canonicalize(path).map_err(Error::file(path))?,
            stamp: stamp(path).map_err(Error::file(path))?,
            file,
            found: Some(found),
            unsynced: None,
            sorted: false,
        })
    }

    /// Adds another table's rows and columns. They reach the disk at the next [`save`](Self::save).
    pub fn merge(&mut self, other: Table) {
        self.table.merge(other);
        self.sorted = false;
    }

    /// Replaces the file, atomically, with the sorted table.
    pub fn save(&mut self) -> Result<()> {
        self.follow_edits(&[])?;
        if !self.sorted {
            let mut bytes = Vec::new();
            self.table.write(&mut bytes)?;
            if self.found.as_ref() != Some(&bytes) {
                self.replace(&bytes).map_err(Error::file(&self.path))?;
            }
            (self.found, self.sorted) = (None, true);
        }
        Ok(())
    }

    fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        // Under the lock one name is enough, and the next run clears up after one that was killed.
        let draft = self.path.with_added_extension("sorting");
        let _ = fs::remove_file(&draft);
        let mut file = File::options().read(true).append(true).create_new(true).open(&draft)?;
        let written = (|| {
            try_lock(&file)?;
            file.write_all(bytes)?;
            // Some file systems have no permissions to copy.
            let _ = file.set_permissions(self.file.as_file().metadata()?.permissions());
            file.sync_all()?;
            fs::rename(&draft, &self.path)
        })();
        written.inspect_err(|_| drop(fs::remove_file(&draft)))?;
        // This makes the new name durable, on the systems that can open a folder.
        let _ = self.path.parent().map(|folder| File::open(folder)?.sync_all());
        (self.file, self.stamp, self.unsynced) =
            (Handle::from_file(file)?, stamp(&self.path)?, None);
        Ok(())
    }

    /// An editor heeds no lock. If one has saved the file meanwhile, its notes and the rows of both
    /// are kept. If what it saved is no table, the rows go to a file beside it.
    fn follow_edits(&mut self, waiting: &[Row]) -> Result<()> {
        if stamp(&self.path).is_ok_and(|stamp| stamp == self.stamp) {
            return Ok(());
        }
        let _ = self.file.as_file().unlock();
        match Self::open(&self.path) {
            Ok(edited) => {
                let own = std::mem::replace(self, edited);
                self.merge(own.table.without_notes());
                Ok(())
            }
            Err(cause) => {
                let rescue = self.path.with_extension("rescued.csv");
                let mut file = Self::open(&rescue)?;
                file.merge(self.table.clone());
                file.table.add(waiting.to_vec())?;
                file.save()?;
                bad_input!(
                    "the table was changed during the sweep, so its rows are now in {}: {cause}",
                    rescue.display()
                )
            }
        }
    }

    fn append(&mut self, rows: &[Row]) -> io::Result<()> {
        if !rows.is_empty() {
            self.table.write_rows(rows, csv::Writer::from_writer(self.file.as_file()))?;
            (self.stamp, self.sorted) = (stamp(&self.path)?, false);
            self.unsynced.get_or_insert_with(Instant::now);
        }
        match self.unsynced.take_if(|oldest| oldest.elapsed() >= SYNC_INTERVAL) {
            Some(_) => self.file.as_file().sync_data(),
            None => Ok(()),
        }
    }
}

impl Store for TableFile {
    fn table(&self) -> &Table {
        &self.table
    }

    fn add(&mut self, rows: Vec<Row>) -> Result<()> {
        if !rows.is_empty() {
            self.follow_edits(&rows)?;
        }
        // Rows can be appended only to a file in this program's own form.
        if self.found.is_some() {
            self.save()?;
        }
        self.append(&rows).map_err(Error::file(&self.path))?;
        self.table.add(rows)
    }
}

fn stamp(path: &Path) -> io::Result<(u64, SystemTime)> {
    let metadata = fs::metadata(path)?;
    Ok((metadata.len(), metadata.modified()?))
}

/// Whether the lock was free. Some clusters' file systems have no locks, and must do without.
fn try_lock(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(cause)) if cause.kind() != io::ErrorKind::Unsupported => Err(cause),
        _ => Ok(true),
    }
}

fn open_locked(path: &Path) -> io::Result<Option<Handle>> {
    loop {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        if !try_lock(&file)? {
            return Ok(None);
        }
        // The last holder may have replaced the file between the opening and the locking.
        let file = Handle::from_file(file)?;
        if file == Handle::from_path(path)? {
            return Ok(Some(file));
        }
    }
}
