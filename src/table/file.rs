//! A table on disk, which loses no finished row and no note.
//!
//! The file is the user's, who may save over it at any time. Rows are appended to it as they come,
//! except from the first sign of an edit until that edit has been read in whole. Meanwhile all the
//! rows are kept in a journal beside it, which the next run takes up if this one cannot.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::shared::{Saved, SharedFile};
use super::{Store, Table};
use crate::disk::{Lock, if_found, without_links};
use crate::error::{Error, Result, bad_input};
use crate::system;

/// A row outlives the process as soon as it is written, and a power cut after this long.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);
/// How long to wait at the end for an editor to finish saving, and how often to look.
const PATIENCE: Duration = Duration::from_secs(3);
const GLANCE: Duration = Duration::from_millis(20);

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
    /// As it was given, for messages.
    name: PathBuf,
    file: SharedFile,
    table: Table,
    freshness: Freshness,
    /// While this is open, it has every row.
    journal: Option<File>,
    _lock: Lock,
}

/// How the file stands to the table in memory.
#[derive(PartialEq)]
enum Freshness {
    /// It is the table, byte for byte.
    Sorted,
    /// It has every row, under the table's own header.
    Appended,
    /// It has nothing that the table lacks, and is to be written afresh.
    Behind,
    /// It must be left alone until it is saved again, for this reason.
    Unreadable(String),
}

impl TableFile {
    /// Locks and reads the table at `path`, or starts one. It writes nothing to it yet.
    pub fn open(path: &Path) -> Result<Self> {
        let within = |error: Error| error.within(path.display());
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            bad_input!("{}: a table must be an ordinary file", path.display());
        }
        let real = without_links(path).map_err(Error::file(path))?;
        let name = real.file_name().unwrap_or_default().display();
        let lock = real.with_file_name(format!(".{name}.sweep-lock"));
        let Some(lock) = Lock::take(lock).map_err(Error::file(path))? else {
            bad_input!(
                "{}: another sweep or merge is writing this table, and holds its lock",
                path.display()
            );
        };
        let journal = journal_of(&real);
        let (file, saved) = SharedFile::open(real).map_err(Error::file(path))?;
        let mut table = match saved {
            Saved::Bytes(bytes) => Table::parse(&bytes).map_err(within)?,
            Saved::NoFile => Table::default(),
        };
        if journal.exists() {
            table.merge(Table::read(&journal)?).map_err(|error| error.within(journal.display()))?;
        }
        Ok(Self {
            name: path.into(),
            file,
            table,
            freshness: Freshness::Behind,
            journal: None,
            _lock: lock,
        })
    }

    /// Adds another table's rows and columns. They reach the disk at the next [`save`](Self::save).
    pub fn merge(&mut self, other: Table) -> Result<()> {
        self.table.merge(other).map_err(|error| error.within(self.name.display()))?;
        self.fall_behind();
        Ok(())
    }

    /// Gives up the lock.
    pub fn into_table(self) -> Table {
        self.table
    }

    /// Replaces the file, atomically, with the sorted table. If two rows disagree it refuses, since
    /// the sorted table would have only one of them.
    pub fn save(&mut self) -> Result<()> {
        if let Some(first) = self.table.disagreements().first() {
            bad_input!("{}: {first}; delete the one that is wrong", self.name.display());
        }
        if self.freshness == Freshness::Appended {
            self.fall_behind();
        }
        self.flush()
    }

    /// Makes sure that the file has every row, in any order. If the user has saved something there
    /// that cannot be read, it stays, and the error says where the rows are.
    pub fn flush(&mut self) -> Result<()> {
        self.file.compare().map_err(Error::file(&self.name))?;
        let start = Instant::now();
        while !self.catch_up()? {
            if start.elapsed() > PATIENCE {
                let cause = match &self.freshness {
                    Freshness::Unreadable(cause) => cause,
                    _ => "another program has it open",
                };
                bad_input!(
                    "{} is being edited, and is left as it is: {cause}. Every row is in {}, which the next sweep or merge into the table takes up",
                    self.name.display(),
                    journal_of(self.file.path()).display()
                );
            }
            std::thread::sleep(GLANCE);
        }
        Ok(())
    }

    /// Notes that the file lacks something, and so does the journal.
    fn fall_behind(&mut self) {
        if !matches!(self.freshness, Freshness::Unreadable(_)) {
            self.freshness = Freshness::Behind;
        }
        self.journal = None;
    }

    /// Takes in any edit, and writes the file if it is behind. Returns whether it has every row.
    /// If it has not, the journal has.
    fn catch_up(&mut self) -> Result<bool> {
        if self.file.has_changed() {
            self.start_journal()?;
            match self.file.read_when_still().map_err(Error::file(&self.name))? {
                Some(saved) => self.take_in(saved),
                None => return Ok(false),
            }
        }
        if self.freshness == Freshness::Behind {
            let mut bytes = Vec::new();
            self.table.write(&mut bytes)?;
            if self.file.replace(&bytes).map_err(Error::file(&self.name))? {
                self.freshness = Freshness::Sorted;
                self.journal = None;
                let journal = journal_of(self.file.path());
                if_found(fs::remove_file(&journal)).map_err(Error::file(journal))?;
            }
        }
        let is_whole = matches!(self.freshness, Freshness::Sorted | Freshness::Appended)
            && !self.file.has_changed();
        if !is_whole {
            self.start_journal()?;
        }
        Ok(is_whole)
    }

    fn take_in(&mut self, saved: Saved) {
        let adopted = match saved {
            Saved::NoFile => Ok(()),
            Saved::Bytes(bytes) => Table::parse(&bytes).and_then(|edited| {
                // An editor empties a file before it writes, and may take its time.
                if edited.columns.is_none() || !edited.left_out.is_empty() {
                    bad_input!("it is empty or half written");
                }
                self.table.adopt(edited)
            }),
        };
        self.freshness = match adopted {
            Ok(()) => Freshness::Behind,
            Err(cause) => Freshness::Unreadable(cause.to_string()),
        };
    }

    /// A journal that is there already is added to, since tables may be joined end to end.
    fn start_journal(&mut self) -> Result<()> {
        if self.journal.is_none() {
            let path = journal_of(self.file.path());
            let journal = File::options().append(true).create(true).open(&path);
            self.journal = Some(journal.map_err(Error::file(path))?);
            let mut bytes = Vec::new();
            self.table.write(&mut bytes)?;
            self.add_to_journal(&bytes)?;
        }
        Ok(())
    }

    fn add_to_journal(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        let written = journal.write_all(bytes).and_then(|()| system::sync(journal));
        written.map_err(Error::file(journal_of(self.file.path())))
    }
}

impl Store for TableFile {
    fn table(&self) -> &Table {
        &self.table
    }

    fn add(&mut self, rows: Table) -> Result<()> {
        let columns = self.table.columns_with(&rows).ok();
        if columns != Some(self.table.columns) || !rows.note_columns.is_empty() {
            self.merge(rows)?;
        } else if rows.rows().len() > 0 {
            let mut lines = Vec::new();
            self.table.write_rows(rows.rows(), &mut lines)?;
            self.table.merge(rows)?;
            self.add_to_journal(&lines)?;
            if matches!(self.freshness, Freshness::Sorted | Freshness::Appended) {
                let is_appended = self.file.append(&lines).map_err(Error::file(&self.name))?;
                self.freshness = if is_appended { Freshness::Appended } else { Freshness::Behind };
            }
        }
        self.catch_up()?;
        self.file.sync(SYNC_INTERVAL).map_err(Error::file(&self.name))
    }

    fn sync(&mut self) -> Result<()> {
        self.file.sync(Duration::ZERO).map_err(Error::file(&self.name))
    }
}

/// `grid.rescued.csv` for `grid.csv`.
fn journal_of(table: &Path) -> PathBuf {
    if table.extension().is_some_and(|extension| extension == "csv") {
        table.with_extension("rescued.csv")
    } else {
        table.with_added_extension("rescued.csv")
    }
}
