//! The memory of a search: two slots for each tile, of which one is read while the other is written.

use memmap2::{MmapMut, MmapOptions, MmapRaw};

use super::index::Chunk;
use crate::error::{Result, too_large};

/// Below this size, clearing a huge page costs more than it saves.
#[cfg(target_os = "linux")]
const HUGE: usize = 2 << 20;

/// The size from which writes bypass the caches.
const LARGE: usize = 8 << 20;

/// Pages cost nothing until they are first written.
pub struct Store {
    pages: MmapRaw,
    tiles: usize,
    slot: usize,
}

impl Store {
    /// Two slots of `slot` chunks for each of the `tiles`.
    pub fn new(tiles: usize, slot: usize) -> Result<Self> {
        let bytes = 2 * tiles * slot * size_of::<Chunk>();
        Ok(Self { pages: zeroed_pages(bytes)?.into(), tiles, slot })
    }

    /// Whether what one level writes will have left the caches before the next level reads it.
    /// If so, the slots are whole cache lines too.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.pages.len() >= LARGE && self.slot.is_multiple_of(2)
    }

    /// Where a slot starts.
    #[inline(always)]
    pub fn start(&self, tile: usize, side: bool) -> *mut Chunk {
        assert!(tile < self.tiles);
        self.pages
            .as_mut_ptr()
            .cast::<Chunk>()
            .wrapping_add((usize::from(side) * self.tiles + tile) * self.slot)
    }

    /// The first `len` chunks of a slot.
    #[inline(always)]
    pub fn read(&self, tile: usize, side: bool, len: usize) -> &[Chunk] {
        // SAFETY: the slot is within the mapping, which is aligned and starts as zeros, and the
        // contract of `write` keeps writers away from it.
        unsafe { std::slice::from_raw_parts(self.start(tile, side), len.min(self.slot)) }
    }

    /// A whole slot.
    ///
    /// # Safety
    ///
    /// Nothing else reads or writes this slot while the result lives.
    #[inline(always)]
    #[expect(clippy::mut_from_ref)]
    pub unsafe fn write(&self, tile: usize, side: bool) -> &mut [Chunk] {
        // SAFETY: the slot is within the mapping, and the caller has it to itself.
        unsafe { std::slice::from_raw_parts_mut(self.start(tile, side), self.slot) }
    }
}

pub fn zeroed_pages(bytes: usize) -> Result<MmapMut> {
    let pages = match MmapOptions::new().len(bytes).map_anon() {
        Ok(pages) => pages,
        Err(cause) => too_large!(
            "the system refused {} of memory ({cause}); lower {}",
            bytesize::ByteSize(bytes as u64),
            crate::Setting::Memory
        ),
    };
    #[cfg(target_os = "linux")]
    if bytes >= HUGE {
        // Only advice: a system without huge pages is slower, and no less right.
        let _ = pages.advise(memmap2::Advice::HugePage);
    }
    Ok(pages)
}
