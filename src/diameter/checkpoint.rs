//! A folder of finished work. `docs/maths/formats.md` defines its files.
//!
//! Each file holds one record about the graph, under a name that says what it is. A file that is torn
//! or damaged fails its checksum, and is passed over.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh64::{Xxh64, xxh64};

use crate::control::Control;
use crate::disk::{Draft, Lock};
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

/// Where records are kept, if anywhere.
pub struct Checkpoint {
    folder: Option<PathBuf>,
    layout: String,
    /// The names that it had when it was opened.
    names: Vec<Value>,
    _lock: Option<Lock>,
}

/// A file whose checksum is right.
pub struct Record {
    pub path: PathBuf,
    /// Its second line.
    pub facts: Value,
    pub file: BufReader<File>,
    /// What follows that line, up to the checksum.
    pub rest: Range<u64>,
}

/// A file that is being written, with the checksum of what it has so far.
pub struct Saving {
    file: BufWriter<Draft>,
    checksum: Xxh64,
    path: PathBuf,
}

impl Checkpoint {
    /// **Collective.** Makes the folder if there is none. Refuses one that is in use, or that holds
    /// another job's work.
    pub fn open(folder: Option<&Path>, layout: &Layout, control: &Control) -> Result<Self> {
        let layout = layout.to_string();
        let Some(folder) = folder else {
            return Ok(Self { folder: None, layout, names: Vec::new(), _lock: None });
        };
        let (mut lock, mut names) = (None, Vec::new());
        if control.cluster().rank() == 0 {
            fs::create_dir_all(folder).map_err(Error::file(folder))?;
            lock = take_lock(folder)?;
            names = line(&names_in(folder, &layout, control)?);
        }
        let names = serde_json::from_slice(&control.cluster().gather(names)?);
        let names = names.expect("rank 0 has sent a list");
        Ok(Self { folder: Some(folder.to_owned()), layout, names, _lock: lock })
    }

    pub fn is_kept(&self) -> bool {
        self.folder.is_some()
    }

    pub fn names(&self) -> &[Value] {
        &self.names
    }

    /// The first line of the record with this name, and its file.
    fn find(&self, name: &Value) -> (Vec<u8>, PathBuf) {
        let heading =
            line(&Heading { format: FORMAT, layout: self.layout.clone(), name: name.clone() });
        let file = format!("{:016x}.{EXTENSION}", xxh64(&heading, 0));
        (heading, self.folder.as_ref().expect("it is kept").join(file))
    }

    /// The record with this name, if it is there and whole.
    pub fn load(&self, name: &Value, control: &Control) -> Result<Option<Record>> {
        let (heading, path) = self.find(name);
        let Some((mut file, end)) = open_whole(&path, control)? else { return Ok(None) };
        let (mut first, mut second) = (Vec::new(), Vec::new());
        let read =
            file.read_until(b'\n', &mut first).and_then(|_| file.read_until(b'\n', &mut second));
        read.map_err(Error::file(&path))?;
        let rest = (first.len() + second.len()) as u64..end;
        let facts = serde_json::from_slice(&second).ok().filter(|_| first == heading);
        Ok(facts.map(|facts| Record { path, facts, file, rest }))
    }

    /// Begins to save a record.
    pub fn begin(&self, name: &Value, facts: &Value) -> Result<Saving> {
        let (heading, path) = self.find(name);
        let draft = Draft::named(&path, &path.with_extension("unfinished-0"));
        let file = BufWriter::new(draft.map_err(Error::file(&path))?);
        let mut saving = Saving { file, checksum: Xxh64::new(0), path };
        saving.save(&[heading, line(facts)].concat())?;
        Ok(saving)
    }
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("it is JSON");
    line.push(b'\n');
    line
}

/// A folder that cannot be written needs no lock.
fn take_lock(folder: &Path) -> Result<Option<Lock>> {
    match Lock::take(folder.join("lock").with_extension(EXTENSION)) {
        Ok(None) => bad_input!("{} is in use by another run", folder.display()),
        Err(cause)
            if matches!(
                cause.kind(),
                ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem
            ) =>
        {
            Ok(None)
        }
        lock => lock.map_err(Error::file(folder)),
    }
}

/// The names of the records in a folder, in the order of their files. Refuses another job's.
fn names_in(folder: &Path, layout: &str, control: &Control) -> Result<Vec<Value>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut paths: Vec<_> =
        entries.map_err(Error::file(folder))?.iter().map(|it| it.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths.sort();
    let mut names = Vec::new();
    for path in paths {
        let mut line = Vec::new();
        let read = File::open(&path)
            .and_then(|file| BufReader::new(file.take(1 << 20)).read_until(b'\n', &mut line));
        let Some(heading) = read.ok().and_then(|_| serde_json::from_slice::<Heading>(&line).ok())
        else {
            continue;
        };
        if heading.format == FORMAT && heading.layout == layout {
            names.push(heading.name);
        } else if open_whole(&path, control)?.is_none() {
            // A heading that only seems foreign, since it is damaged, is no reason to refuse.
        } else if heading.format != FORMAT {
            bad_input!(
                "{} has format {}, which a later version wrote; this one reads format {FORMAT}",
                path.display(),
                heading.format
            );
        } else {
            bad_input!(
                "{} holds the work of another job, {}, and not of {layout}",
                folder.display(),
                heading.layout
            );
        }
    }
    Ok(names)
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
    // Another run may have taken the folder up meanwhile.
    let Ok(lock) = take_lock(folder) else { return };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_own) {
            let _ = fs::remove_file(entry.path());
        }
    }
    drop(lock);
    let _ = fs::remove_dir(folder);
}

/// A file and its length without its checksum, if that is right.
fn open_whole(path: &Path, control: &Control) -> Result<Option<(BufReader<File>, u64)>> {
    let open = || -> io::Result<_> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let len = file.get_ref().metadata()?.len().saturating_sub(8);
        let (mut contents, mut checksum) = (file.by_ref().take(len), Xxh64::new(0));
        while let bytes @ [_, ..] = contents.fill_buf()?
            && control.check().is_ok()
        {
            checksum.update(bytes);
            let len = bytes.len();
            contents.consume(len);
        }
        let mut stored = [0; 8];
        file.read_exact(&mut stored)?;
        file.rewind()?;
        Ok((checksum.digest() == u64::from_le_bytes(stored)).then_some((file, len)))
    };
    let opened = open().ok().flatten();
    control.check().map(|()| opened)
}

impl Saving {
    pub fn save(&mut self, bytes: &[u8]) -> Result<()> {
        self.checksum.update(bytes);
        self.file.write_all(bytes).map_err(Error::file(&self.path))
    }

    /// Puts the file on the disk, and only then under its name.
    pub fn finish(mut self) -> Result<()> {
        let finish = || {
            self.file.write_all(&self.checksum.digest().to_le_bytes())?;
            self.file.into_inner()?.finish()
        };
        finish().map_err(Error::file(&self.path))
    }
}
