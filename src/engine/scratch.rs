//! The scratch file: slots for the pages that do not fit in memory.
//!
//! It is made when the first page is written. It has no name, so it goes with the process however
//! that ends. Each slot's checksum stays in memory, and so a page that comes back is the one that went.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use bytesize::ByteSize;
use fs4::FileExt;

use super::switches::Fault;
use crate::control::{Control, Disk};
use crate::error::{Error, Result};
use crate::setting::Setting::{Memory, Scratch};
use crate::system;

/// The file grows by an eighth at a time, and by at most so many bytes. Writes to space that it has
/// already can go side by side.
const LARGEST_STEP: u64 = 256 << 20;

#[derive(Clone, Copy)]
pub struct Slot {
    number: u32,
    checksum: u32,
}

/// What would surely be enough for a search, for its refusal to state.
#[derive(Clone, Copy)]
pub struct Enough {
    /// The job's memory, with no disk.
    pub memory: u128,
    /// The disk, with the memory that it has.
    pub disk: u128,
}

pub struct ScratchFile {
    control: Control,
    enough: Enough,
    fault: Option<Fault>,
    slots: Mutex<Slots>,
}

#[derive(Default)]
struct Slots {
    opened: Option<Arc<(File, Disk)>>,
    /// The bytes that the file has.
    len: u64,
    /// How many slots have been used, and those that are free again.
    used: u32,
    free: BinaryHeap<Reverse<u32>>,
}

impl ScratchFile {
    pub fn new(enough: Enough, fault: Option<Fault>, control: &Control) -> Self {
        Self { control: control.clone(), enough, fault, slots: Mutex::default() }
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock().expect("no thread panics")
    }

    /// Writes a page to a free slot.
    pub fn write(&self, page: &[u8]) -> Result<Slot> {
        self.control.check()?;
        let (opened, number) = self.take_slot(page.len() as u64)?;
        let (file, disk) = &*opened;
        self.control.count_written(page.len() as u64)?;
        let start = u64::from(number) * page.len() as u64;
        let written = repeat(page.len(), |done| {
            let write = |bytes: &[u8]| system::write_at(file, bytes, start + done as u64);
            Fault::write(self.fault, &page[done..], number, write)
        });
        written.map_err(|cause| self.failure(cause, disk))?;
        Ok(Slot { number, checksum: crc32fast::hash(page) })
    }

    /// Reads a page back.
    pub fn read(&self, slot: Slot, page: &mut [u8]) -> Result<()> {
        self.control.check()?;
        let opened = self.slots().opened.clone().expect("a slot has been written");
        let (file, disk) = &*opened;
        let start = u64::from(slot.number) * page.len() as u64;
        let read = repeat(page.len(), |done| {
            system::read_at(file, &mut page[done..], start + done as u64)
        });
        read.map_err(|cause| self.failure(cause, disk))?;
        if crc32fast::hash(page) != slot.checksum {
            let folder = disk.folder.display();
            return Err(Error::Internal(format!(
                "a block of scratch space in {folder} came back changed"
            )));
        }
        Ok(())
    }

    pub fn free(&self, slot: Slot) {
        self.slots().free.push(Reverse(slot.number));
    }

    /// Frees every slot.
    pub fn clear(&mut self) {
        let slots = &mut *self.slots();
        slots.free.clear();
        slots.used = 0;
    }

    /// The first free slot, for a page of so many `bytes`.
    fn take_slot(&self, bytes: u64) -> Result<(Arc<(File, Disk)>, u32)> {
        let slots = &mut *self.slots();
        let opened = match &slots.opened {
            Some(opened) => opened.clone(),
            None => slots.opened.insert(Arc::new(self.open()?)).clone(),
        };
        if let Some(Reverse(number)) = slots.free.pop() {
            return Ok((opened, number));
        }
        let (file, disk) = &*opened;
        let end = u64::from(slots.used + 1) * bytes;
        if end > disk.room {
            return Err(self.outgrown(Some(disk)));
        }
        if end > slots.len {
            slots.len = disk.room.min(end + LARGEST_STEP.min(end / 8));
            // This is only for speed. If the space is not there, a write will say so.
            let _ = file.allocate(slots.len);
        }
        slots.used += 1;
        Ok((opened.clone(), slots.used - 1))
    }

    fn open(&self) -> Result<(File, Disk)> {
        let disk = self.control.disk()?.ok_or_else(|| self.outgrown(None))?;
        let file =
            system::scratch_file(&disk.folder).map_err(|cause| self.failure(cause, &disk))?;
        self.control.report_disk(&disk);
        Ok((file, disk))
    }

    fn failure(&self, cause: io::Error, disk: &Disk) -> Error {
        match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                self.outgrown(Some(&Disk { room: 0, ..disk.clone() }))
            }
            _ => Error::File { path: PathBuf::from(&disk.folder), source: cause },
        }
    }

    fn outgrown(&self, disk: Option<&Disk>) -> Error {
        self.enough.refusal("the search has outgrown", disk, &self.control)
    }
}

impl Enough {
    /// Says that something, such as "the search has outgrown", its memory and its `disk`.
    pub fn refusal(self, fate: &str, disk: Option<&Disk>, control: &Control) -> Error {
        let scratch = match disk {
            None => format!("it has no {Scratch} space"),
            Some(Disk { folder, room: 0 }) => format!("the disk at {} is full", folder.display()),
            Some(Disk { folder, room }) => {
                format!("{} has {} of {Scratch} space", folder.display(), ByteSize(*room))
            }
        };
        let (memory, disk) = (control.need(self.memory), Disk::need(self.disk));
        Error::TooLarge(format!(
            "{fate} its memory, and {scratch}. At most it needs {memory} of memory, and {}. \
             Without more {Memory}, {disk} free on a disk would do",
            control.describe_memory_limit()
        ))
    }
}

/// Calls `transfer` with how many bytes are done, until it has done `len`.
fn repeat(len: usize, mut transfer: impl FnMut(usize) -> io::Result<usize>) -> io::Result<()> {
    let mut done = 0;
    while done < len {
        match transfer(done) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Ok(more) => done += more,
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
    }
    Ok(())
}
