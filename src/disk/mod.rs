//! Writing files so that a failure leaves the old ones, and finding and locking them.

mod lock;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use tempfile::TempPath;

pub(crate) use self::lock::Lock;
use crate::error::{Error, Result};
use crate::system;

/// Makes `bytes` the file at `path`, or else leaves that as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let mut draft = Draft::new(path)?;
        draft.write_all(bytes)?;
        draft.finish()
    };
    write().map_err(Error::file(path))
}

/// `paths`, with each that names no file replaced by the files that its `*` and `?` match, if any.
/// Windows' shells leave that to the program.
pub fn expand_wildcards(paths: &[PathBuf]) -> Vec<PathBuf> {
    let options = glob::MatchOptions {
        case_sensitive: !system::IGNORES_CASE,
        require_literal_leading_dot: true,
        ..Default::default()
    };
    let expand = |path: &PathBuf| {
        let pattern = path.to_str().filter(|_| !path.exists())?.replace('[', "[[]");
        let matches: Vec<_> = glob::glob_with(&pattern, options).ok()?.try_collect().ok()?;
        (!matches.is_empty()).then_some(matches)
    };
    paths.iter().flat_map(|path| expand(path).unwrap_or_else(|| vec![path.clone()])).collect()
}

/// Enough of the file at `path` to tell its kind by. It is empty if no ordinary file can be read.
pub fn head(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(1 << 20).read_to_end(&mut head));
    }
    head
}

/// A file's next contents. They are written beside it, and take its name and its permissions only
/// once they are whole. A draft that is dropped is deleted. A device or a pipe is written directly.
///
/// ```
/// use std::io::Write;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("result.txt");
/// inglenook::disk::write(&path, b"old")?;
/// let mut draft = inglenook::disk::Draft::new(&path)?;
/// draft.write_all(b"new")?;
/// assert_eq!(std::fs::read(&path)?, b"old");
/// draft.finish()?;
/// assert_eq!(std::fs::read(&path)?, b"new");
/// # Ok::<(), inglenook::Error>(())
/// ```
pub struct Draft {
    file: File,
    /// Its name now, and the one that it is to take.
    names: Option<(TempPath, PathBuf)>,
}

impl Draft {
    /// Starts a draft of `path`, under a name that nothing else has.
    pub fn new(path: &Path) -> io::Result<Self> {
        Self::start(path, |folder| {
            let mut names = tempfile::Builder::new();
            names.prefix("inglenook-").suffix(".unfinished");
            Ok(names.make_in(folder, |name| File::create_new(name))?.into_parts())
        })
    }

    /// The same for the holder of a lock, to whom one `name` is enough. So it clears up after a
    /// run that was killed.
    pub(crate) fn named(path: &Path, name: &Path) -> io::Result<Self> {
        Self::start(path, |_| {
            if_found(fs::remove_file(name))?;
            Ok((File::create_new(name)?, TempPath::try_from_path(name)?))
        })
    }

    fn start(
        path: &Path,
        create_in: impl FnOnce(&Path) -> io::Result<(File, TempPath)>,
    ) -> io::Result<Self> {
        // A rename needs no right to write the file, so that is asked for here.
        let permissions = match if_found(File::options().write(true).open(path))? {
            Some(file) if !file.metadata().is_ok_and(|old| old.is_file()) => {
                return Ok(Self { file, names: None });
            }
            Some(old) => Some(old.metadata()?.permissions()),
            None => None,
        };
        let path = without_links(path)?;
        let (file, name) = create_in(path.parent().unwrap_or(&path))?;
        if let Some(permissions) = permissions {
            // Some file systems have none to copy.
            let _ = file.set_permissions(permissions);
        }
        Ok(Self { file, names: Some((name, path)) })
    }

    /// Puts it on the disk, and only then under its name.
    pub fn finish(self) -> io::Result<()> {
        self.finish_if(|_| Ok(true)).map(drop)
    }

    /// The same, if `is_wanted` still says so when it is shown the stored draft.
    pub(crate) fn finish_if(
        self,
        is_wanted: impl FnOnce(&Path) -> io::Result<bool>,
    ) -> io::Result<bool> {
        let Some((mut name, path)) = self.names else { return Ok(true) };
        let synced = system::sync(&self.file);
        drop(self.file);
        synced?;
        if !is_wanted(&name)? {
            return Ok(false);
        }
        system::rename(&name, &path)?;
        name.disable_cleanup(true);
        // This makes the new name durable, on the systems that can open a folder.
        let _ = path.parent().map(|folder| system::sync(&File::open(folder)?));
        Ok(true)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The path of the file itself, which need not exist, so that a rename replaces it and not a link.
pub(crate) fn without_links(path: &Path) -> io::Result<PathBuf> {
    if let Some(real) = if_found(fs::canonicalize(path))? {
        return Ok(real);
    }
    match fs::read_link(path) {
        Ok(target) => without_links(&path.with_file_name(target)),
        Err(_) => std::path::absolute(path),
    }
}

/// `None` in place of the error that there is no such file.
pub(crate) fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
