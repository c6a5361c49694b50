//! Memory that comes straight from the system, and goes straight back.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::{MmapMut, MmapOptions};

use crate::error::{Result, too_large};
use crate::setting::Setting::Memory;

/// Below this size, asking the system for pages costs more than clearing a list.
const SHORT: usize = 1 << 16;
/// Below this size, clearing a huge page costs more than it saves.
#[cfg(target_os = "linux")]
const HUGE: usize = 2 << 20;

/// A list of zeros. A long one costs no memory until it is written.
pub enum Zeroed<T> {
    Short(Vec<T>),
    /// A mapping, and how many items it has.
    Long(MmapMut, usize),
}

pub fn zeroed_pages(bytes: usize) -> Result<MmapMut> {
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
            bytes => Ok(Self::Long(zeroed_pages(bytes)?, len)),
        }
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Short(list) => list,
            // SAFETY: the mapping starts on a page and has room for them, and any bytes are a `T`.
            Self::Long(memory, len) => unsafe {
                std::slice::from_raw_parts(memory.as_ptr().cast(), *len)
            },
        }
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Short(list) => list,
            Self::Long(memory, _) => bytemuck::cast_slice_mut(memory),
        }
    }
}
