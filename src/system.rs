//! What differs between Linux, macOS and Windows.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Windows' codes for "access denied", and for a file of which another program has claimed the
/// whole, or a part.
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const LOCK_VIOLATION: i32 = 33;

/// Whether a file may be replaced while it is open. On Windows that depends on the file system.
pub const REPLACES_OPEN_FILES: bool = cfg!(unix);

/// Whether a wildcard's letters match a file's name in any case.
pub const IGNORES_CASE: bool = cfg!(windows);

/// Whether a file was refused only because another program has it open, as a spreadsheet does.
pub fn is_held(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Renames `from` over `to`, which the caller has the right to write.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).map_err(|error| match error.raw_os_error() {
        // This is how Windows says that somebody has `to` open.
        Some(ACCESS_DENIED) if cfg!(windows) => io::Error::from_raw_os_error(SHARING_VIOLATION),
        _ => error,
    })
}

/// Waits until what has been written is stored, as surely as the volume allows.
pub fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // On macOS that is F_FULLFSYNC, which SMB and FUSE volumes refuse. Some have no fsync either.
    #[cfg(unix)]
    if synced.as_ref().is_err_and(is_unsupported) {
        let synced = rustix::fs::fsync(file).map_err(io::Error::from);
        return synced.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) });
    }
    synced
}

#[cfg(unix)]
fn is_unsupported(error: &io::Error) -> bool {
    use rustix::io::Errno;
    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::INVAL, Errno::NOSYS];
    Errno::from_io_error(error).is_some_and(|errno| refusals.contains(&errno))
}

/// The bytes that can be had without swapping, if the system tells.
pub fn available_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    // What macOS calls available includes the pages that other programs are using.
    Some(if cfg!(target_os = "macos") {
        system.total_memory().saturating_sub(system.used_memory())
    } else {
        system.available_memory()
    })
}

/// The bytes of address space that `ulimit -v` and `ulimit -d` allow. Only Linux enforces them.
pub fn address_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
    }
    #[cfg(not(target_os = "linux"))]
    None
}

#[cfg(unix)]
#[test]
fn what_cannot_be_synced_is_no_failure() {
    let (_, pipe) = io::pipe().unwrap();
    let pipe = File::from(std::os::fd::OwnedFd::from(pipe));
    assert!(pipe.sync_all().is_err() && sync(&pipe).is_ok());
    assert!(!is_unsupported(&rustix::io::Errno::NOSPC.into()));
}
