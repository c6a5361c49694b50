//! The sole right to write a table or a folder.
//!
//! The lock is on an empty file of its own, since others may read what it guards, and that is now
//! and then replaced.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;

use same_file::Handle;

pub struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Lock {
    /// Makes and locks the file at `path`, unless another has its lock. It goes with the lock.
    pub fn take(path: PathBuf) -> io::Result<Option<Self>> {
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

/// Any other failure means that the file system has no locks, and a job must do without.
fn is_anothers(attempt: Result<(), TryLockError>) -> bool {
    matches!(attempt, Err(TryLockError::WouldBlock))
}

#[test]
fn a_file_system_with_no_locks_does_not_stop_a_sweep() {
    const ENOLCK: i32 = 37;
    assert!(!is_anothers(Err(TryLockError::Error(io::Error::from_raw_os_error(ENOLCK)))));
    assert!(is_anothers(Err(TryLockError::WouldBlock)));
}
