//! The memory of a search: pages of partial chunks.
//!
//! A level writes its chunks to new pages, and the pages of the level before go back as soon as
//! their last reader is done. A page keeps its number for as long as it lives, but not its place: it
//! is in a *frame* of memory, or in a slot of the scratch file, or in both. Frames are taken from the
//! system as they are needed, and free ones are used again first. So a search holds only as much
//! memory as its partial chunks need at their most.
//!
//! A page is written by one [`Writer`], and never changes after that. What makes threads safe is
//! that it is read only while it is in a frame. Every call that takes a frame from a page is
//! therefore `unsafe`, or else borrows the pool mutably.

use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use memmap2::MmapRaw;

use super::index::Chunk;
use super::scratch::{ScratchFile, Slot};
use super::zeroed::zeroed_pages;
use crate::error::{Error, Result};

/// The most bytes that are mapped at a time.
const LARGEST_SLAB: u128 = 64 << 20;
/// The address of a page that is in no frame. Nothing is there, but it is aligned as a frame is.
const NOWHERE: *mut Chunk = std::ptr::without_provenance_mut(4096);

/// The place of a chunk is its page's number, and below that so many bits of its place in the page.
const PLACE_BITS: u32 = 16;

/// The number of the page that has the chunk at a place.
#[inline(always)]
pub fn page_of(place: usize) -> u32 {
    (place >> PLACE_BITS) as u32
}

/// The place of that chunk within its page.
#[inline(always)]
pub fn within_page(place: usize) -> usize {
    place % (1 << PLACE_BITS)
}

/// The address of the chunk at a place, given those of the pages.
#[inline(always)]
pub fn address(pages: &[AtomicPtr<Chunk>], place: usize) -> *const Chunk {
    pages[page_of(place) as usize].load(Relaxed).wrapping_add(within_page(place))
}

/// The right to give a page back.
pub struct Page {
    number: u32,
    /// No later batch reads it in the next level.
    pub last_reader: u32,
}

impl Page {
    pub fn number(&self) -> u32 {
        self.number
    }
}

pub struct Pool {
    /// How many chunks a page has.
    page: usize,
    /// For each page, its frame's address or [`NOWHERE`].
    addresses: Box<[AtomicPtr<Chunk>]>,
    table: Mutex<Table>,
    pub scratch: ScratchFile,
}

/// Where each page is, and what is free.
#[derive(Default)]
struct Table {
    homes: Vec<Home>,
    free_numbers: Vec<u32>,
    /// How many pages are in no frame.
    absent: usize,
    /// The mappings, each of which has `slab` bytes, cut into frames.
    slabs: Vec<MmapRaw>,
    slab: usize,
    /// How many frames may be used, how many have been, and those of them that are free again.
    limit: usize,
    used: usize,
    free_frames: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Home {
    frame: Option<u32>,
    slot: Option<Slot>,
}

impl Pool {
    /// A pool of up to so many `pages`, each of `page` chunks, which keeps in memory what `bytes` hold.
    pub fn new(pages: usize, page: usize, bytes: u128, scratch: ScratchFile) -> Self {
        // An even number keeps the frames on cache lines.
        assert!(page.is_multiple_of(2) && page < 1 << PLACE_BITS);
        let page_bytes = page * size_of::<Chunk>();
        // Memory goes back a slab at a time, so a slab is a small part of it.
        let slab = 1 << (bytes / 32).clamp(1, LARGEST_SLAB).ilog2();
        let table =
            Table { slab: slab.min(pages * page_bytes).max(page_bytes), ..Table::default() };
        let addresses = (0..pages).map(|_| AtomicPtr::new(NOWHERE)).collect();
        let mut pool = Self { page, addresses, table: table.into(), scratch };
        pool.table_mut().limit = pool.frames_within(bytes);
        pool
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().expect("no thread panics")
    }

    fn table_mut(&mut self) -> &mut Table {
        self.table.get_mut().expect("no thread panics")
    }

    /// How many chunks a page has.
    pub fn page(&self) -> usize {
        self.page
    }

    pub fn page_bytes(&self) -> usize {
        self.page * size_of::<Chunk>()
    }

    fn frames_within(&self, bytes: u128) -> usize {
        let (slab, page) = (self.table().slab as u128, self.page_bytes() as u128);
        let frames = bytes / slab * (slab / page) + bytes % slab / page;
        frames.min(self.addresses.len() as u128) as usize
    }

    /// The addresses of the pages, for [`address`].
    #[inline(always)]
    pub fn addresses(&self) -> &[AtomicPtr<Chunk>] {
        &self.addresses
    }

    /// How many frames it may use.
    pub fn frames(&self) -> usize {
        self.table().limit
    }

    /// How many of them hold no page.
    pub fn vacant(&self) -> usize {
        let table = self.table();
        table.limit - table.used + table.free_frames.len()
    }

    /// Whether every page is in memory.
    pub fn is_present(&self) -> bool {
        self.table().absent == 0
    }

    /// Whether one page is.
    #[inline(always)]
    pub fn has(&self, page: u32) -> bool {
        self.addresses[page as usize].load(Relaxed) != NOWHERE
    }

    /// So many chunks from a `place` on.
    ///
    /// # Safety
    ///
    /// A [`Writer`] of this pool kept them. Their page is in memory, unless there are none, and stays
    /// there while the result lives.
    #[inline(always)]
    pub unsafe fn read(&self, place: usize, len: usize) -> &[Chunk] {
        debug_assert!(
            len == 0 || self.has(page_of(place)) && within_page(place) + len <= self.page
        );
        // SAFETY: a writer keeps only chunks of its frame, and writes to them no more.
        unsafe { std::slice::from_raw_parts(address(&self.addresses, place), len) }
    }

    /// Copies a page that is not in memory to `buffer`.
    pub fn read_absent(&self, page: u32, buffer: &mut [u8]) -> Result<()> {
        let slot = self.table().homes[page as usize].slot;
        self.scratch.read(slot.expect("a page is in a frame or in a slot"), buffer)
    }

    /// A frame that holds no page, unless all that are allowed do.
    fn take_frame(&self, table: &mut Table) -> Result<Option<u32>> {
        if let Some(frame) = table.free_frames.pop() {
            return Ok(Some(frame));
        }
        if table.used == table.limit {
            return Ok(None);
        }
        if table.used == table.slabs.len() * (table.slab / self.page_bytes()) {
            table.slabs.push(zeroed_pages(table.slab)?.into());
        }
        table.used += 1;
        Ok(Some(table.used as u32 - 1))
    }

    fn take_promised_frame(&self, table: &mut Table) -> Result<u32> {
        let broken = || Error::Internal("a search has used more pages than it set aside".into());
        self.take_frame(table)?.ok_or_else(broken)
    }

    fn address_of(&self, table: &Table, frame: u32) -> *mut Chunk {
        let frames = table.slab / self.page_bytes();
        let slab = table.slabs[frame as usize / frames].as_mut_ptr();
        slab.cast::<Chunk>().wrapping_add(frame as usize % frames * self.page)
    }

    fn settle(&self, table: &mut Table, page: u32, frame: u32) {
        table.homes[page as usize].frame = Some(frame);
        self.addresses[page as usize].store(self.address_of(table, frame), Relaxed);
    }

    /// A new page, in memory.
    fn take(&self) -> Result<u32> {
        let table = &mut *self.table();
        let frame = self.take_promised_frame(table)?;
        let page = table.free_numbers.pop().unwrap_or_else(|| {
            table.homes.push(Home::default());
            table.homes.len() as u32 - 1
        });
        self.settle(table, page, frame);
        Ok(page)
    }

    /// Frees a page's frame. Says whether it had one.
    ///
    /// # Safety
    ///
    /// Nothing is reading or writing the page.
    unsafe fn vacate(&self, table: &mut Table, page: u32) -> bool {
        let Some(frame) = table.homes[page as usize].frame.take() else { return false };
        let address = self.addresses[page as usize].swap(NOWHERE, Relaxed);
        if cfg!(debug_assertions) {
            // A reader that comes too late then gets nonsense, and not what it hoped for.
            // SAFETY: this is the page's frame, and by the caller's promise nothing else uses it.
            unsafe { address.write_bytes(0xa5, self.page) };
        }
        table.free_frames.push(frame);
        true
    }

    /// Frees pages.
    ///
    /// # Safety
    ///
    /// They are this pool's. Nothing is reading them, and nothing will.
    pub unsafe fn give_back(&self, pages: impl IntoIterator<Item = Page>) {
        let table = &mut *self.table();
        for Page { number, .. } in pages {
            // SAFETY: nothing is reading the page, and its writer has handed it over.
            table.absent -= usize::from(!unsafe { self.vacate(table, number) });
            if let Some(slot) = table.homes[number as usize].slot.take() {
                self.scratch.free(slot);
            }
            table.free_numbers.push(number);
        }
    }

    /// Frees every page.
    pub fn clear(&mut self) {
        let table = self.table_mut();
        let pages = std::mem::take(&mut table.homes).len();
        table.free_frames = (0..table.used as u32).rev().collect();
        table.free_numbers.clear();
        table.absent = 0;
        self.addresses[..pages].fill_with(|| AtomicPtr::new(NOWHERE));
        self.scratch.clear();
    }

    /// Takes a page out of memory. It is written to a slot, unless it has been before.
    ///
    /// # Safety
    ///
    /// It is in memory, and its writer has handed it over. Nothing else uses it until this returns,
    /// and nothing reads it until it is [fetched](Self::fetch).
    pub unsafe fn evict(&self, page: u32) -> Result<()> {
        let slot = self.table().homes[page as usize].slot;
        let slot = match slot {
            Some(slot) => slot,
            None => {
                // SAFETY: the page is in memory, and only this thread could take it out.
                let chunks = unsafe { self.read((page as usize) << PLACE_BITS, self.page) };
                self.scratch.write(bytemuck::cast_slice(chunks))?
            }
        };
        let table = &mut *self.table();
        table.homes[page as usize].slot = Some(slot);
        // SAFETY: nothing else uses the page.
        table.absent += usize::from(unsafe { self.vacate(table, page) });
        Ok(())
    }

    /// Brings a page into a vacant frame. With `keeps_slot`, it need not be written again.
    pub fn fetch(&self, page: u32, keeps_slot: bool) -> Result<()> {
        let (frame, address) = {
            let table = &mut *self.table();
            let frame = self.take_promised_frame(table)?;
            (frame, self.address_of(table, frame))
        };
        // SAFETY: the frame is this thread's alone until the page has its address.
        let chunks = unsafe { std::slice::from_raw_parts_mut(address, self.page) };
        self.read_absent(page, bytemuck::cast_slice_mut(chunks))?;
        let table = &mut *self.table();
        self.settle(table, page, frame);
        table.absent -= 1;
        if let Some(slot) = table.homes[page as usize].slot.take_if(|_| !keeps_slot) {
            self.scratch.free(slot);
        }
        Ok(())
    }

    /// Keeps in memory what so many `bytes` hold from now on, and returns any more to the system.
    /// After a failure, it must be [cleared](Self::clear).
    pub fn resize(&mut self, bytes: u128) -> Result<()> {
        let (limit, page_bytes) = (self.frames_within(bytes), self.page_bytes());
        let table = self.table_mut();
        if limit >= table.used {
            table.limit = limit;
            return Ok(());
        }
        let slabs = limit / (table.slab / page_bytes);
        let kept = slabs * (table.slab / page_bytes);
        let is_homeless = |home: &Home| home.frame.is_some_and(|frame| frame as usize >= kept);
        let homeless: Vec<_> =
            (0..).zip(&table.homes).filter(|(_, home)| is_homeless(home)).map(|it| it.0).collect();
        table.free_frames.retain(|&frame| (frame as usize) < kept);
        let mut vacant = std::mem::take(&mut table.free_frames);
        for page in homeless {
            let from = self.addresses[page as usize].load(Relaxed);
            match vacant.pop() {
                Some(frame) => {
                    let table = &mut *self.table();
                    // SAFETY: these are two frames of a pool that is borrowed mutably.
                    unsafe { from.copy_to(self.address_of(table, frame), self.page) };
                    self.settle(table, page, frame);
                }
                // SAFETY: the page is in memory, and the pool is borrowed mutably.
                None => unsafe { self.evict(page)? },
            }
        }
        let table = self.table_mut();
        table.slabs.truncate(slabs);
        (table.limit, table.used, table.free_frames) = (limit, kept, vacant);
        Ok(())
    }
}

/// Fills pages of one pool, one tile after another.
#[derive(Default)]
pub struct Writer {
    pages: Vec<Page>,
    /// The places in the last page that have not been kept.
    room: std::ops::Range<usize>,
}

impl Writer {
    /// Room for a tile of up to `len` chunks, which batches up to `last_reader` will read.
    ///
    /// # Safety
    ///
    /// Its pages are this pool's, and the pool has not been cleared or resized since it took them.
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
        let room = address(&pool.addresses, self.room.start).cast_mut();
        // SAFETY: the chunks are in this writer's page, and no tile has been given them yet.
        Ok(unsafe { std::slice::from_raw_parts_mut(room, len) })
    }

    #[cold]
    fn turn_page(&mut self, pool: &Pool, len: usize) -> Result<()> {
        assert!(len <= pool.page);
        let number = pool.take()?;
        let start = (number as usize) << PLACE_BITS;
        self.room = start..start + pool.page;
        self.pages.push(Page { number, last_reader: 0 });
        Ok(())
    }

    /// Keeps the first `len` chunks of the last room. Returns their place.
    #[inline(always)]
    pub fn keep(&mut self, len: usize) -> usize {
        assert!(len <= self.room.len());
        self.room.start += len;
        self.room.start - len
    }

    /// Hands over the pages that it has filled.
    pub fn filled(&mut self) -> impl Iterator<Item = Page> {
        self.pages.drain(..self.pages.len().saturating_sub(1))
    }

    /// Hands over all its pages.
    pub fn finish(&mut self) -> Vec<Page> {
        std::mem::take(self).pages
    }
}
