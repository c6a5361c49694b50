//! The memory of a search: pages of partial chunks.
//!
//! A page is free, or is being written by one thread, or is being read by any. A level writes its
//! chunks to free pages, and the pages of the level before go back as soon as their last reader is
//! done. The system supplies a page when it is first written, and free pages are used again first,
//! so a search holds only as much memory as its partial chunks need at their most.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use bytemuck::Pod;
use memmap2::{MmapMut, MmapOptions, MmapRaw};

use super::index::Chunk;
use crate::error::{Error, Result, too_large};
use crate::setting::Setting::Memory;

/// Below this size, asking the system for pages costs more than clearing a list.
const SHORT: usize = 1 << 16;
/// Below this size, clearing a huge page costs more than it saves.
#[cfg(target_os = "linux")]
const HUGE: usize = 2 << 20;

/// A list of zeros. A long one costs no memory until it is written.
pub enum Zeroed<T> {
    Short(Vec<T>),
    Long(MmapMut),
}

fn zeroed_pages(bytes: usize) -> Result<MmapMut> {
    let memory = match MmapOptions::new().len(bytes).map_anon() {
        Ok(memory) => memory,
        Err(cause) => too_large!(
            "the system refused {} of memory ({cause}); lower {Memory}",
            bytesize::ByteSize(bytes as u64)
        ),
    };
    #[cfg(target_os = "linux")]
    if bytes >= HUGE {
        // Only advice: a system without huge pages is slower, and no less right.
        let _ = memory.advise(memmap2::Advice::HugePage);
    }
    Ok(memory)
}

impl<T: Pod> Zeroed<T> {
    pub fn new(len: usize) -> Result<Self> {
        match len * size_of::<T>() {
            ..SHORT => Ok(Self::Short(vec![T::zeroed(); len])),
            bytes => zeroed_pages(bytes).map(Self::Long),
        }
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Short(list) => list,
            Self::Long(memory) => bytemuck::cast_slice(memory),
        }
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Short(list) => list,
            Self::Long(memory) => bytemuck::cast_slice_mut(memory),
        }
    }
}

/// The right to a page. There is one of these for each page that has been used.
pub struct Page {
    number: u32,
    /// The last batch that reads it in the next level.
    pub last_reader: u32,
}

pub struct Pool {
    memory: MmapRaw,
    /// How many chunks a page has. The number is even, so that pages start on cache lines.
    page: usize,
    free: Mutex<Free>,
}

struct Free {
    used_before: Vec<Page>,
    never_used: std::ops::Range<u32>,
}

impl Pool {
    pub fn new(pages: usize, page: usize) -> Result<Self> {
        assert!(page.is_multiple_of(2));
        let memory = zeroed_pages(pages * page * size_of::<Chunk>())?;
        let free = Free { used_before: Vec::new(), never_used: 0..pages as u32 };
        Ok(Self { memory: memory.into(), page, free: free.into() })
    }

    fn take(&self) -> Option<Page> {
        let mut free = self.free.lock().expect("no thread panics");
        let unused = free.used_before.pop();
        unused.or_else(|| Some(Page { number: free.never_used.next()?, last_reader: 0 }))
    }

    /// Frees pages. The `unsafe` reads of the pool each promise that their pages are not freed yet.
    pub fn give_back(&self, pages: impl IntoIterator<Item = Page>) {
        self.free.lock().expect("no thread panics").used_before.extend(pages);
    }

    /// The chunk with this number. It is for the caller to know that there is one.
    #[inline(always)]
    pub fn pointer(&self, chunk: usize) -> *const Chunk {
        debug_assert!(chunk * size_of::<Chunk>() <= self.memory.len());
        self.memory.as_ptr().cast::<Chunk>().wrapping_add(chunk)
    }

    /// So many chunks from `start` on.
    ///
    /// # Safety
    ///
    /// They were kept by a [`Writer`] of this pool, and nothing writes to them while the result lives.
    #[inline(always)]
    pub unsafe fn read(&self, start: usize, len: usize) -> &[Chunk] {
        debug_assert!((start + len) * size_of::<Chunk>() <= self.memory.len());
        // SAFETY: a writer keeps only chunks of the mapping, which is aligned and starts as zeros.
        unsafe { std::slice::from_raw_parts(self.pointer(start), len) }
    }
}

/// The error of a level that has more partial chunks than there is room for.
pub fn outgrown() -> Error {
    Error::TooLarge(format!("a level of the search has outgrown its memory; raise {Memory}"))
}

/// Fills pages of one pool, one tile after another.
#[derive(Default)]
pub struct Writer {
    pages: Vec<Page>,
    /// The chunks of the last page that have not been kept.
    room: std::ops::Range<usize>,
}

impl Writer {
    /// Room for a tile of up to `len` chunks, which batches up to `last_reader` will read.
    ///
    /// # Safety
    ///
    /// This writer is used with no other pool, and nothing reads a page after giving it back.
    #[inline(always)]
    pub unsafe fn room(
        &mut self,
        pool: &Pool,
        len: usize,
        last_reader: u32,
    ) -> Result<&mut [Chunk]> {
        if self.room.len() < len {
            self.turn_page(pool, len)?;
        }
        if let Some(page) = self.pages.last_mut() {
            page.last_reader = page.last_reader.max(last_reader);
        }
        // SAFETY: the chunks are in this writer's page, and no tile has been given them yet.
        Ok(unsafe { std::slice::from_raw_parts_mut(pool.pointer(self.room.start).cast_mut(), len) })
    }

    #[cold]
    fn turn_page(&mut self, pool: &Pool, len: usize) -> Result<()> {
        assert!(len <= pool.page);
        let page = pool.take().ok_or_else(outgrown)?;
        let start = page.number as usize * pool.page;
        self.room = start..start + pool.page;
        self.pages.push(Page { last_reader: 0, ..page });
        Ok(())
    }

    /// Keeps the first `len` chunks of the last room. Returns where they start.
    #[inline(always)]
    pub fn keep(&mut self, len: usize) -> usize {
        assert!(len <= self.room.len());
        self.room.start += len;
        self.room.start - len
    }

    /// Hands over the pages that it has written.
    pub fn finish(&mut self) -> Vec<Page> {
        std::mem::take(self).pages
    }
}
