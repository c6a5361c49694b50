//! The sole right to write a table.
//!
//! The lock is on an empty file beside the table, and not on the table, which others may read and
//! which is now and then replaced.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

pub(super) struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Lock {
    /// The lock of `table`, unless another process has it.
    pub fn take(table: &Path) -> io::Result<Option<Self>> {
        let name = table.file_name().unwrap_or_default().display();
        let path = table.with_file_name(format!(".{name}.sweep-lock"));
        loop {
            let file = File::options().append(true).read(true).create(true).open(&path)?;
            if is_anothers(file.try_lock()) {
                return Ok(None);
            }
            // The last holder may have removed the file between the opening and the locking.
            let file = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|named| named == file) {
                return Ok(Some(Self { path, _file: file }));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Any other failure means that the file system has no locks, and a sweep must do without.
fn is_anothers(attempt: Result<(), TryLockError>) -> bool {
    matches!(attempt, Err(TryLockError::WouldBlock))
}

#[test]
fn a_file_system_with_no_locks_does_not_stop_a_sweep() {
    const ENOLCK: i32 = 37;
    assert!(!is_anothers(Err(TryLockError::Error(io::Error::from_raw_os_error(ENOLCK)))));
    assert!(is_anothers(Err(TryLockError::WouldBlock)));
}
