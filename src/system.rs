//! What differs between Linux, macOS and Windows.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Windows' codes for "access denied", and for a file of which another program has claimed the
/// whole, or a part.
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const LOCK_VIOLATION: i32 = 33;

/// Whether a wildcard's letters match a file's name in any case.
pub const IGNORES_CASE: bool = cfg!(windows);

/// Whether a file was refused only because another program has it open, as a spreadsheet does.
pub fn is_held(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}

/// A handle by which to see what others go on writing to a file after it has been replaced. Windows
/// may not replace an open file, so there it gives none, but fails if anybody is writing.
pub fn watch_writers(path: &Path) -> io::Result<Option<File>> {
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
        File::options().read(true).share_mode(SHARE_READ_AND_DELETE).open(path).map(|_| None)
    }
    #[cfg(not(windows))]
    File::open(path).map(Some)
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

/// The folders in which large temporary files belong, the best first. On Unix that is not `/tmp`,
/// which is often small, or in memory.
pub fn temporary_folders() -> Vec<PathBuf> {
    let last = if cfg!(windows) { std::env::temp_dir() } else { "/var/tmp".into() };
    std::env::var_os("TMPDIR").map(PathBuf::from).into_iter().chain([last]).collect()
}

/// Whether a folder's file system lives in memory. Only Linux has such as a rule, and tells.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn is_in_memory(folder: &Path) -> bool {
    #[cfg(target_os = "linux")]
    {
        const TMPFS: u32 = 0x0102_1994;
        const RAMFS: u32 = 0x8584_58f6;
        rustix::fs::statfs(folder).is_ok_and(|it| matches!(it.f_type as u32, TMPFS | RAMFS))
    }
    #[cfg(not(target_os = "linux"))]
    false
}

/// A file in `folder` that goes with the process, however that ends. It bypasses the system's cache
/// where the volume allows, so it must be used in whole blocks of 4,096 bytes, from memory that
/// starts on one.
pub fn scratch_file(folder: &Path) -> io::Result<File> {
    #[cfg(unix)]
    {
        let file = tempfile::tempfile_in(folder)?;
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::DIRECT);
        #[cfg(target_vendor = "apple")]
        let _ = rustix::fs::fcntl_nocache(&file, true);
        Ok(file)
    }
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        const DELETE_ON_CLOSE: u32 = 0x0400_0000;
        const NO_BUFFERING: u32 = 0x2000_0000;
        let mut options = File::options();
        options
            .read(true)
            .write(true)
            .create_new(true)
            .custom_flags(DELETE_ON_CLOSE | NO_BUFFERING);
        let file =
            tempfile::Builder::new().disable_cleanup(true).make_in(folder, |it| options.open(it));
        Ok(file?.into_file())
    }
}

/// Reads some bytes from a place in a file. Threads may do so side by side.
pub fn read_at(file: &File, bytes: &mut [u8], place: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, bytes, place);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, bytes, place);
}

/// The same for writing.
pub fn write_at(file: &File, bytes: &[u8], place: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::write_at(file, bytes, place);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_write(file, bytes, place);
}

#[cfg(unix)]
#[test]
fn what_cannot_be_synced_is_no_failure() {
    let (_, pipe) = io::pipe().unwrap();
    let pipe = File::from(std::os::fd::OwnedFd::from(pipe));
    assert!(pipe.sync_all().is_err() && sync(&pipe).is_ok());
    assert!(!is_unsupported(&rustix::io::Errno::NOSPC.into()));
}
