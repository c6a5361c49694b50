//! Reading the tiles of a ball between levels, wherever their pages are.

use memmap2::MmapMut;

use super::batch::READERSHIPS;
use super::pool::{Pool, page_of, within_page};
use super::state::State;
use super::tile::Tile;
use super::zeroed::zeroed_pages;
use crate::error::Result;

/// Tiles that are read in storage order cost one transfer for each page that is on disk.
pub struct Reader<'a> {
    states: &'a [State],
    pool: &'a Pool,
    /// Copies of the last few such pages, the latest first.
    copies: Vec<(u32, MmapMut)>,
}

impl<'a> Reader<'a> {
    /// # Safety
    ///
    /// The partial chunks of each state that it is asked for are in `pool`, and no page of theirs
    /// moves or goes back while it lives.
    pub unsafe fn new(states: &'a [State], pool: &'a Pool) -> Self {
        Self { states, pool, copies: Vec::new() }
    }

    #[inline(always)]
    pub fn tile(&mut self, tile: usize) -> Result<Tile<'_>> {
        let state = &self.states[tile];
        let page = page_of(state.start());
        if state.partial == 0 || self.pool.has(page) {
            // SAFETY: the page is in memory, and stays there.
            return Ok(unsafe { state.tile(self.pool) });
        }
        let chunks = bytemuck::cast_slice(self.copy(page)?);
        Ok(Tile::new(state.full, state.partial, &chunks[within_page(state.start())..]))
    }

    #[cold]
    fn copy(&mut self, page: u32) -> Result<&[u8]> {
        let copy = match self.copies.iter().position(|&(copied, _)| copied == page) {
            Some(index) => self.copies.remove(index),
            None => {
                let mut buffer = match self.copies.len() {
                    READERSHIPS => self.copies.remove(READERSHIPS - 1).1,
                    _ => zeroed_pages(self.pool.page_bytes())?,
                };
                self.pool.read_absent(page, &mut buffer)?;
                (page, buffer)
            }
        };
        self.copies.insert(0, copy);
        Ok(&self.copies[0].1)
    }
}
