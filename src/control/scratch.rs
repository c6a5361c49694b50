//! Where a search keeps what does not fit in its memory.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Once};

use bytesize::ByteSize;

use super::{Control, memory};
use crate::error::{Error, Result, bad_input, too_large};
use crate::setting::Setting;
use crate::system;

/// The most that is written to a disk that nobody has named, to spare the drive.
const MOST_WRITTEN_UNASKED: u64 = 4_000_000_000_000;

/// The scratch space of a search. The text `none` parses as [`Scratch::None`], and any other as a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Scratch {
    /// The system's folder for large temporary files, to which at most 4 TB are written.
    #[default]
    Usual,
    /// The disk is never used.
    None,
    /// This folder, which must exist and be on a disk.
    Folder(PathBuf),
}

impl FromStr for Scratch {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(if text.eq_ignore_ascii_case("none") { Self::None } else { Self::Folder(text.into()) })
    }
}

/// A folder for scratch space.
#[derive(Clone, Debug)]
pub(crate) struct Disk {
    pub folder: PathBuf,
    /// How many bytes this process may keep there.
    pub room: u64,
}

impl Disk {
    /// The free space that gives `bytes` of room, as a user is told it.
    pub fn need(bytes: u128) -> String {
        memory::rounded_up(bytes.div_ceil(9) * 10)
    }
}

/// What the clones of a control share.
#[derive(Clone, Default)]
pub(super) struct Usage {
    scratch: Scratch,
    written: Arc<AtomicU64>,
    watcher: Option<Arc<(Once, Watcher)>>,
}

type Watcher = Box<dyn Fn(&Path) + Send + Sync>;

impl Control {
    /// Keeps there what does not fit in the memory. Refuses a folder that will not do.
    pub fn with_scratch(mut self, scratch: Scratch) -> Result<Self> {
        if let Scratch::Folder(folder) = &scratch {
            let (setting, shown) = (Setting::Scratch, folder.display());
            if !folder.is_dir() {
                bad_input!("{setting}: {shown} is not a folder");
            }
            if system::is_in_memory(folder) {
                bad_input!("{setting}: {shown} lives in memory; name a folder on a disk");
            }
            system::scratch_file(folder).map_err(Error::file(folder))?;
        }
        self.usage.scratch = scratch;
        Ok(self)
    }

    /// The same means, with no scratch space.
    #[must_use]
    pub fn in_memory(&self) -> Self {
        let mut control = self.clone();
        control.usage.scratch = Scratch::None;
        control
    }

    /// Tells `watcher` the folder, the first time that a search uses the disk.
    #[must_use]
    pub fn with_disk_watcher(mut self, watcher: impl Fn(&Path) + Send + Sync + 'static) -> Self {
        self.usage.watcher = Some(Arc::new((Once::new(), Box::new(watcher))));
        self
    }

    /// The scratch space, if there is any. A tenth of what is free is left, and ranks share the rest.
    pub(crate) fn disk(&self) -> Result<Option<Disk>> {
        let is_disk = |folder: &PathBuf| folder.is_dir() && !system::is_in_memory(folder);
        let folder = match &self.usage.scratch {
            Scratch::Usual => system::temporary_folders().into_iter().find(is_disk),
            Scratch::None => None,
            Scratch::Folder(folder) => Some(folder.clone()),
        };
        let Some(folder) = folder else { return Ok(None) };
        let free = fs4::available_space(&folder).map_err(Error::file(&folder))?;
        Ok(Some(Disk { folder, room: free / 10 * 9 / self.cluster.on_this_machine() as u64 }))
    }

    /// How many of the `wanted` threads may be started, if they only wait. Each takes address space.
    pub(crate) fn idle_threads(&self, wanted: usize) -> usize {
        if self.addresses.is_some() { wanted.min(self.threads()) } else { wanted }
    }

    pub(crate) fn report_disk(&self, disk: &Disk) {
        if let Some((once, watcher)) = self.usage.watcher.as_deref() {
            once.call_once(|| watcher(&disk.folder));
        }
    }

    /// Refuses to write `bytes` more to a disk that nobody has named.
    pub(crate) fn check_written(&self, bytes: u128) -> Result<()> {
        let total = bytes + u128::from(self.usage.written.load(Relaxed));
        if self.usage.scratch == Scratch::Usual && total > MOST_WRITTEN_UNASKED.into() {
            too_large!(
                "the search would write more than {} to disk, which wears a drive; to allow that, name a folder with {}",
                ByteSize(MOST_WRITTEN_UNASKED).display().si(),
                Setting::Scratch
            );
        }
        Ok(())
    }

    /// The same, and counts them.
    pub(crate) fn count_written(&self, bytes: u64) -> Result<()> {
        self.check_written(bytes.into())?;
        self.usage.written.fetch_add(bytes, Relaxed);
        Ok(())
    }

    /// How many bytes this control and its clones have written to scratch space.
    pub fn written(&self) -> u64 {
        self.usage.written.load(Relaxed)
    }
}

#[test]
fn only_a_named_folder_takes_more_than_four_terabytes() {
    let control = Control::default();
    control.clone().count_written(MOST_WRITTEN_UNASKED - 1).unwrap();
    assert!(
        matches!(control.count_written(2), Err(Error::TooLarge(text)) if text.contains("`scratch`"))
    );
    let named = control.with_scratch(Scratch::Folder(env!("CARGO_MANIFEST_DIR").into())).unwrap();
    named.count_written(2).unwrap();
}
