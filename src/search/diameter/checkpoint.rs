//! A folder of finished work. `docs/large.md` defines its files.
//!
//! Each file holds one fact about the graph, under a name that says which. A diameter makes the same
//! choices on every run, so a run that is taken up again asks for the same facts, and finds them.
//! A file that is torn or damaged fails its checksum, and its fact is worked out anew.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh64::{Xxh64, xxh64};

use crate::error::{Error, Result, bad_input};
use crate::puzzle::Layout;

const FORMAT: u64 = 1;
const EXTENSION: &str = "inglenook";

/// The first line of each file.
#[derive(Serialize, Deserialize, PartialEq)]
struct Heading {
    format: u64,
    layout: String,
    #[serde(default)]
    name: Value,
}

/// Where facts are kept, if anywhere.
pub struct Checkpoint {
    folder: Option<PathBuf>,
    layout: String,
}

/// A file that is being written, with the checksum of what it has so far.
pub struct Saving {
    file: BufWriter<File>,
    checksum: Xxh64,
    unfinished: PathBuf,
    path: PathBuf,
}

impl Checkpoint {
    /// Makes the folder if there is none. Refuses one that holds another job's work.
    pub fn open(folder: Option<&Path>, layout: &Layout) -> Result<Self> {
        let checkpoint = Self { folder: folder.map(Path::to_owned), layout: layout.to_string() };
        let Some(folder) = folder else { return Ok(checkpoint) };
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
        for entry in fs::read_dir(folder).map_err(Error::file(folder))? {
            let path = entry.map_err(Error::file(folder))?.path();
            if path.extension().is_some_and(|extension| extension == EXTENSION) {
                checkpoint.refuse_if_foreign(&path)?;
            }
        }
        Ok(checkpoint)
    }

    fn refuse_if_foreign(&self, path: &Path) -> Result<()> {
        let mut line = Vec::new();
        let read = File::open(path)
            .and_then(|file| BufReader::new(file.take(1 << 20)).read_until(b'\n', &mut line));
        let Some(heading) = read.ok().and_then(|_| serde_json::from_slice::<Heading>(&line).ok())
        else {
            return Ok(());
        };
        let is_own = heading.format == FORMAT && heading.layout == self.layout;
        // A heading that only seems foreign, since it is damaged, is no reason to refuse.
        if is_own || read_whole(path).is_none() {
            return Ok(());
        }
        if heading.format != FORMAT {
            bad_input!(
                "{} has format {}, which a later version wrote; this one reads format {FORMAT}",
                path.display(),
                heading.format
            );
        }
        bad_input!(
            "{} holds the work of another job, {}, and not of {}",
            path.parent().unwrap_or(path).display(),
            heading.layout,
            self.layout
        )
    }

    pub fn is_kept(&self) -> bool {
        self.folder.is_some()
    }

    fn heading(&self, name: &Value) -> Vec<u8> {
        let heading = Heading { format: FORMAT, layout: self.layout.clone(), name: name.clone() };
        let mut line = serde_json::to_vec(&heading).expect("a heading is JSON");
        line.push(b'\n');
        line
    }

    fn path(&self, name: &Value) -> Option<PathBuf> {
        let file = format!("{:016x}.{EXTENSION}", xxh64(&self.heading(name), 0));
        Some(self.folder.as_ref()?.join(file))
    }

    /// The record with this name, if it is there and whole.
    pub fn load(&self, name: &Value) -> Option<Vec<u8>> {
        let mut bytes = read_whole(&self.path(name)?)?;
        let heading = self.heading(name);
        bytes.starts_with(&heading).then(|| {
            bytes.drain(..heading.len());
            bytes
        })
    }

    /// Begins to save a record, if there is a folder.
    pub fn begin(&self, name: &Value, writer: usize) -> Result<Option<Saving>> {
        let Some(path) = self.path(name) else { return Ok(None) };
        let unfinished = path.with_extension(format!("unfinished-{writer}"));
        let file = BufWriter::new(File::create(&unfinished).map_err(Error::file(&unfinished))?);
        let mut saving = Saving { file, checksum: Xxh64::new(0), unfinished, path };
        saving.save(&self.heading(name))?;
        Ok(Some(saving))
    }

    /// The record with this name: from the folder, or else from `work`, and then saved there.
    pub fn remember(
        &self,
        name: &Value,
        writer: usize,
        work: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        if let Some(record) = self.load(name) {
            return Ok(record);
        }
        let record = work()?;
        if let Some(mut saving) = self.begin(name, writer)? {
            saving.save(&record)?;
            saving.finish()?;
        }
        Ok(record)
    }

    /// Deletes a record that a later one has made needless. If that fails, it only takes up space.
    pub fn discard(&self, name: &Value) {
        if let Some(path) = self.path(name) {
            let _ = fs::remove_file(path);
        }
    }
}

/// Deletes a checkpoint's own files, and then its folder, unless the user keeps something there.
/// What cannot be deleted only takes up space.
pub fn remove_checkpoint(folder: &Path) {
    let is_own = |name: &str| {
        let Some((stem, extension)) = name.split_once('.') else { return false };
        let writer = extension.strip_prefix("unfinished-");
        stem.len() == 16
            && stem.bytes().all(|digit| digit.is_ascii_hexdigit())
            && (extension == EXTENSION || writer.is_some_and(|it| it.parse::<usize>().is_ok()))
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_own) {
            let _ = fs::remove_file(entry.path());
        }
    }
    let _ = fs::remove_dir(folder);
}

/// A file without its checksum, if that is right.
fn read_whole(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = fs::read(path).ok()?;
    let (contents, &checksum) = bytes.split_last_chunk()?;
    if xxh64(contents, 0) != u64::from_le_bytes(checksum) {
        return None;
    }
    bytes.truncate(contents.len());
    Some(bytes)
}

impl Saving {
    pub fn save(&mut self, bytes: &[u8]) -> Result<()> {
        self.checksum.update(bytes);
        self.file.write_all(bytes).map_err(Error::file(&self.unfinished))
    }

    /// Puts the file on the disk, and only then under its name.
    pub fn finish(mut self) -> Result<()> {
        let mut finish = || -> io::Result<()> {
            self.file.write_all(&self.checksum.digest().to_le_bytes())?;
            self.file.flush()?;
            crate::system::sync(self.file.get_ref())?;
            fs::rename(&self.unfinished, &self.path)
        };
        finish().map_err(Error::file(&self.path))
    }
}
