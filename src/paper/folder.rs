//! Writing results into a folder in which the user may have files of their own.
//!
//! A list of checksums in the folder tells which files are as the program left them. Only those
//! are replaced.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh64::xxh64;

use crate::disk;
use crate::error::{Error, Result};
use crate::table::{Store, Table, TableFile};

const LIST: &str = ".inglenook-checksums";

/// What was done about a file that the user has written or changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kept {
    /// It is a table, and now has the fresh rows together with all of its own rows and notes.
    Merged(PathBuf),
    /// It was left alone.
    Beside {
        /// The user's file.
        own: PathBuf,
        /// Where the fresh one went.
        fresh: PathBuf,
    },
}

/// A file's line in the list. Git may have changed its line ends, which is no edit.
fn entry(name: &str, contents: &[u8]) -> String {
    let text: Vec<u8> = contents.iter().copied().filter(|&byte| byte != b'\r').collect();
    format!("{:016x}  {name}", xxh64(&text, 0))
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    disk::if_found(std::fs::read(path)).map_err(Error::file(path))
}

/// `claims.md`, then `claims.new.md`, `claims.new2.md` and so on.
fn name_on_attempt(name: &str, attempt: usize) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    match attempt {
        0 => name.to_owned(),
        1 => format!("{stem}.new.{extension}"),
        _ => format!("{stem}.new{attempt}.{extension}"),
    }
}

/// Merges `fresh` into the file, if both are sweeps' tables and no rows disagree.
fn merge_into(path: &Path, fresh: &[u8]) -> Result<bool> {
    let Ok(Some(fresh)) = Table::parse_if_any(fresh) else { return Ok(false) };
    let Ok(mut file) = TableFile::open(path) else { return Ok(false) };
    if file.merge(fresh).is_err() || !file.table().disagreements().is_empty() {
        return Ok(false);
    }
    file.save()?;
    Ok(true)
}

/// Writes each of `files`, which are names and contents, and says which of the user's it met.
pub fn write(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<Vec<Kept>> {
    std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
    let list = folder.join(LIST);
    let old_list = read_if_there(&list)?.unwrap_or_default();
    let old_list = String::from_utf8_lossy(&old_list);
    let is_listed = |entry: &str| old_list.lines().any(|line| line == entry);

    let mut new_list = String::new();
    let mut kept = Vec::new();
    for (name, contents) in files {
        for attempt in 0.. {
            let new_name = name_on_attempt(name, attempt);
            let path = folder.join(&new_name);
            let fresh = entry(&new_name, contents);
            let found = read_if_there(&path)?.map(|found| entry(&new_name, &found));
            if found.is_none_or(|found| found == fresh || is_listed(&found)) {
                disk::write(&path, contents)?;
                new_list += &(fresh + "\n");
                if attempt > 0 {
                    kept.push(Kept::Beside { own: folder.join(name), fresh: path });
                }
                break;
            }
            if attempt == 0 && merge_into(&path, contents)? {
                kept.push(Kept::Merged(path));
                break;
            }
        }
    }
    disk::write(&list, new_list.as_bytes())?;
    Ok(kept)
}
