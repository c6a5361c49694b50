//! A file that is shared with editors, which heed no lock.
//!
//! It is written only while it is as it was last read or written here. It is appended to, or
//! replaced whole by a rename, so at any moment it is complete but for a torn last line.
//!
//! On Windows a spreadsheet keeps others from writing a file for as long as it shows it. That
//! counts as an edit in progress.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use xxhash_rust::xxh64::Xxh64;

use crate::disk::{Draft, if_found};
use crate::system;

/// A file that has not changed for this long is taken to have been saved.
const STILL: Duration = Duration::from_millis(300);

/// A file's length and time, by which an edit is noticed cheaply. A missing file has none.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(metadata: io::Result<Metadata>) -> Stamp {
    let metadata = metadata.ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

pub(super) struct SharedFile {
    path: PathBuf,
    /// The stamps of the file and of `replaced` when they were last read or written here, unless
    /// the file is known to have changed since.
    seen: Option<[Stamp; 2]>,
    /// Of the file's bytes at that time. It shows the edits that a stamp misses.
    digest: Xxh64,
    /// The file that had the name before the last rename. An editor that had opened it by then
    /// goes on saving to it.
    replaced: Option<(File, Stamp)>,
    /// The stamps that an edit has left so far, and since when.
    changing: Option<([Stamp; 2], Instant)>,
    /// When the oldest bytes that a power cut could still lose were written.
    unsynced: Option<Instant>,
}

/// What an editor has left.
pub(super) enum Saved {
    Bytes(Vec<u8>),
    NoFile,
}

impl SharedFile {
    pub fn open(path: PathBuf) -> io::Result<(Self, Saved)> {
        let digest = Xxh64::new(0);
        let mut file =
            Self { path, seen: None, digest, replaced: None, changing: None, unsynced: None };
        let saved = file.read()?;
        Ok((file, saved))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn stamps(&self) -> [Stamp; 2] {
        let replaced = self.replaced.as_ref().and_then(|(file, _)| stamp(file.metadata()));
        [stamp(fs::metadata(&self.path)), replaced]
    }

    /// Whether an editor has written since the file was last read or written here.
    pub fn has_changed(&self) -> bool {
        self.seen != Some(self.stamps())
    }

    /// Does `work`, unless another program holds the file, which then counts as changed.
    fn unless_held<T: Default>(
        &mut self,
        work: impl FnOnce(&mut Self) -> io::Result<T>,
    ) -> io::Result<T> {
        match work(self) {
            Err(cause) if system::is_held(&cause) => {
                self.seen = None;
                Ok(T::default())
            }
            outcome => outcome,
        }
    }

    fn open_to_append(&self) -> io::Result<Option<File>> {
        if_found(File::options().read(true).append(true).open(&self.path))
    }

    /// Looks at every byte, after which [`has_changed`](Self::has_changed) is sure.
    pub fn compare(&mut self) -> io::Result<()> {
        self.unless_held(Self::compare_digests)
    }

    fn compare_digests(&mut self) -> io::Result<()> {
        let mut digest = Xxh64::new(0);
        if let Some(mut file) = if_found(File::open(&self.path))? {
            let mut part = vec![0; 1 << 16];
            while let length @ 1.. = file.read(&mut part)? {
                digest.update(&part[..length]);
            }
        }
        self.seen.take_if(|_| digest.digest() != self.digest.digest());
        Ok(())
    }

    /// What the editor has left, once it has stopped writing.
    pub fn read_when_still(&mut self) -> io::Result<Option<Saved>> {
        let stamps = self.stamps();
        self.changing.take_if(|(before, _)| *before != stamps);
        let (_, since) = self.changing.get_or_insert((stamps, Instant::now()));
        if since.elapsed() < STILL || self.open_to_append().is_err_and(|e| system::is_held(&e)) {
            return Ok(None);
        }
        self.changing = None;
        if let Some((file, read_at)) = self.replaced.as_mut().filter(|(_, at)| *at != stamps[1]) {
            let mut bytes = Vec::new();
            file.rewind()?;
            file.read_to_end(&mut bytes)?;
            *read_at = stamps[1];
            self.seen = self.seen.map(|[named, _]| [named, stamps[1]]);
            return Ok(Some(Saved::Bytes(bytes)));
        }
        self.unless_held(|file| file.read().map(Some))
    }

    fn read(&mut self) -> io::Result<Saved> {
        // The stamps come first, so that a write during the reading counts as a new edit.
        self.seen = Some(self.stamps());
        let bytes = if_found(fs::read(&self.path))?;
        self.digest.reset(0);
        self.digest.update(bytes.as_deref().unwrap_or_default());
        Ok(bytes.map_or(Saved::NoFile, Saved::Bytes))
    }

    /// Adds bytes at the end, unless the file has changed. Returns whether it did.
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<bool> {
        let Some(mut file) = self.unless_held(|file| file.open_to_append())? else {
            return Ok(false);
        };
        let Some([Some((length, _)), replaced]) = self.seen.filter(|_| !self.has_changed()) else {
            return Ok(false);
        };
        file.write_all(bytes)?;
        self.digest.update(bytes);
        let after = stamp(file.metadata()).filter(|&(now, _)| now == length + bytes.len() as u64);
        self.seen = after.map(|after| [Some(after), replaced]);
        self.unsynced.get_or_insert_with(Instant::now);
        Ok(true)
    }

    /// Sends to the disk what has been appended, if it has waited for as long as `after`.
    pub fn sync(&mut self, after: Duration) -> io::Result<()> {
        if self.unsynced.take_if(|oldest| oldest.elapsed() >= after).is_some()
            && let Some(file) = self.unless_held(|file| file.open_to_append())?
        {
            system::sync(&file)?;
        }
        Ok(())
    }

    /// Makes `bytes` the file, unless it has changed. Returns whether it did.
    pub fn replace(&mut self, bytes: &[u8]) -> io::Result<bool> {
        let mut digest = Xxh64::new(0);
        digest.update(bytes);
        if digest.digest() == self.digest.digest() {
            self.sync(Duration::ZERO)?;
            return Ok(!self.has_changed());
        }
        let is_replaced = self.unless_held(|file| file.rename_over(bytes))?;
        if is_replaced {
            self.digest = digest;
        }
        Ok(is_replaced)
    }

    fn rename_over(&mut self, bytes: &[u8]) -> io::Result<bool> {
        let mut draft = Draft::named(&self.path, &self.path.with_added_extension("sorting"))?;
        draft.write_all(bytes)?;
        let old = if_found(system::watch_writers(&self.path))?.flatten();
        let mut written = None;
        let is_replaced = draft.finish_if(|draft| {
            written = stamp(fs::metadata(draft));
            self.compare().map(|()| !self.has_changed())
        })?;
        if let Some([before, _]) = self.seen.filter(|_| is_replaced) {
            self.replaced = old.map(|old| (old, before));
            self.seen = Some([written, self.replaced.as_ref().and(before)]);
            self.unsynced = None;
        }
        Ok(is_replaced)
    }
}
