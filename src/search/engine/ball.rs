//! The level loop.

use std::sync::Arc;

use rayon::prelude::*;

use super::index::{Address, Chunk};
use super::level::Level;
use super::region::Region;
use super::state::{State, Totals};
use super::store::Store;
use super::tile::Tile;
use super::tiling::{GRAIN, Size, Tiling};
use crate::control::Control;
use crate::error::Result;

/// The vertices within some number of moves of the sources. Each rank holds its own tiles.
pub struct Ball {
    pub(super) tiling: Arc<Tiling>,
    store: Store,
    states: Vec<State>,
    /// The states one level earlier, whose slots are still intact.
    previous: Vec<State>,
    pub(super) counted: Option<Region>,
    radius: usize,
    pub(super) totals: Totals,
}

impl Ball {
    /// The bytes that a ball takes on each of so many ranks.
    pub fn bytes(size: Size, ranks: usize) -> u128 {
        size.set_bytes(2, size_of::<State>(), ranks)
    }

    /// An empty ball, which will keep count of the vertices that it has in `counted`.
    pub fn new(tiling: Arc<Tiling>, counted: Option<Region>) -> Result<Self> {
        let store = Store::new(tiling.len(), tiling.extent.len())?;
        Ok(Self {
            tiling,
            store,
            states: Vec::new(),
            previous: Vec::new(),
            counted,
            radius: 0,
            totals: Totals::default(),
        })
    }

    /// Starts again, with the vertices of `sources`.
    pub fn start(&mut self, sources: &Region, control: &Control) -> Result<()> {
        self.seed(|tile| sources.tile(tile), control)
    }

    /// Starts again, with one vertex.
    pub fn start_at(&mut self, source: Address, control: &Control) -> Result<()> {
        let (home, mut packed) = (self.tiling.find(source), [Chunk::EMPTY]);
        packed[0].insert(source.bit);
        let source = match packed[0] == self.tiling.extent.full {
            true => Tile { full: 1 << source.chunk, ..Tile::default() },
            false => Tile { full: 0, partial: 1 << source.chunk, packed: &packed },
        };
        self.seed(|tile| if home == Some(tile) { source } else { Tile::default() }, control)
    }

    fn seed<'a>(
        &mut self,
        sources: impl Fn(usize) -> Tile<'a> + Sync,
        control: &Control,
    ) -> Result<()> {
        let tiles = (0..self.tiling.len()).into_par_iter().with_min_len(GRAIN);
        let states = tiles.clone().map(|tile| {
            let source = sources(tile);
            // SAFETY: the ball is borrowed mutably, and each tile comes up once.
            let slot = unsafe { self.store.write(tile, false) };
            slot[..source.packed.len()].copy_from_slice(source.packed);
            let count = self
                .counted
                .as_ref()
                .map_or(0, |counted| source.count_in(counted.tile(tile), self.tiling.extent));
            State {
                full: source.full,
                partial: source.partial,
                changed: source.full | source.partial,
                count,
                ..State::default()
            }
        });
        states.collect_into_vec(&mut self.states);
        tiles.map(|_| State::default()).collect_into_vec(&mut self.previous);
        self.radius = 0;
        self.total(
            self.states.par_chunks(GRAIN).map(Totals::of).reduce(Totals::default, Totals::plus),
            control,
        )
    }

    /// Adds the vertices that are one move further. Returns whether there were any.
    pub fn grow(&mut self, control: &Control) -> Result<bool> {
        let Self { tiling, store, states, previous: next, .. } = self;
        let (halo, mut totals) = (&tiling.halo, Totals::default());
        for (number, round) in halo.rounds.iter().enumerate() {
            let messages =
                halo.trade(round, |tile| (states[tile].tile(tile, store), states[tile].changed))?;
            let ghosts = &round.ghosts(&messages);
            let level = Level {
                number: self.radius as u32 + 1,
                extent: tiling.extent,
                store,
                states,
                ghosts,
                counted: self.counted.as_ref(),
            };
            let Some(window) = next.chunks_mut(halo.window).nth(number) else { continue };
            let first_batch = number * halo.window / halo.batch;
            let batches = window.par_chunks_mut(halo.batch).zip(first_batch..tiling.batches.len());
            let grown = batches.with_max_len(1).map(|(next, batch)| {
                control.check()?;
                // SAFETY: each batch comes up once, and the ball is borrowed mutably.
                Ok(unsafe {
                    level.grow(control.vectors(), batch * halo.batch, &tiling.batches[batch], next)
                })
            });
            totals =
                totals.plus(grown.try_reduce(Totals::default, |a, b| Result::<_>::Ok(a.plus(b)))?);
        }
        std::mem::swap(states, next);
        self.total(totals, control)?;
        self.radius += usize::from(self.totals.changed > 0);
        Ok(self.totals.changed > 0)
    }

    fn total(&mut self, own: Totals, control: &Control) -> Result<()> {
        self.totals =
            control.cluster().gather(vec![own])?.into_iter().fold(Totals::default(), Totals::plus);
        Ok(())
    }

    pub fn tiling(&self) -> Arc<Tiling> {
        self.tiling.clone()
    }

    pub(super) fn changed(&self, tile: usize) -> u64 {
        self.states[tile].changed
    }

    /// The distance of its farthest vertex from the sources.
    pub fn radius(&self) -> usize {
        self.radius
    }

    /// How many of the counted vertices it has.
    pub fn count(&self) -> u64 {
        self.totals.count
    }

    /// How many vertices are counted, inside it or not.
    pub fn countable(&self, control: &Control) -> Result<u64> {
        let own = self.counted.as_ref().map_or(0, |counted| counted.count(self.tiling.extent));
        control.cluster().sum(own)
    }

    /// How many vertices it has.
    pub fn volume(&self, control: &Control) -> Result<u64> {
        let tiles = (0..self.states.len()).into_par_iter().with_min_len(GRAIN);
        let own =
            tiles.map(|tile| u64::from(self.tile(tile).count(self.tiling.extent))).sum::<u64>();
        control.cluster().sum(own)
    }

    /// How many chunks the graph has.
    pub fn chunks(&self) -> u64 {
        (self.tiling.all_tiles() * self.tiling.extent.len()) as u64
    }

    /// Roughly what part of the graph it covers.
    pub fn coverage(&self) -> f64 {
        (self.totals.full as f64 + self.totals.partial as f64 / 2.0) / self.chunks() as f64
    }

    /// Whether it has every vertex of the graph.
    pub fn is_everything(&self) -> bool {
        self.totals.full == self.chunks()
    }

    /// For each shape, the distance of its farthest vertex in the ball.
    pub fn depths(&self, control: &Control) -> Result<Vec<u32>> {
        let shapes = self.tiling.all_tiles() / self.tiling.tiles_per_shape;
        let mut depths = vec![0; shapes];
        for (state, &number) in self.states.iter().zip(&self.tiling.numbers) {
            let depth = &mut depths[number as usize / self.tiling.tiles_per_shape];
            *depth = state.level.max(*depth);
        }
        let by_rank = control.cluster().gather(depths)?;
        Ok((0..shapes)
            .map(|shape| {
                by_rank[shape..].iter().step_by(shapes).fold(0, |most, &depth| depth.max(most))
            })
            .collect())
    }

    /// Whether a vertex is in this rank's part of the ball.
    #[inline]
    pub fn contains(&self, address: Address) -> bool {
        self.tiling
            .find(address)
            .is_some_and(|tile| self.tile(tile).contains(address, self.tiling.extent))
    }

    #[inline]
    pub(super) fn tile(&self, tile: usize) -> Tile<'_> {
        self.states[tile].tile(tile, &self.store)
    }

    /// The chunks of a tile that the last level changed, and the tile as it was before.
    pub(super) fn change(&self, tile: usize) -> (u64, Tile<'_>) {
        let (now, before) = (&self.states[tile], &self.previous[tile]);
        let counts = self.counted.is_none() || now.count != before.count;
        (if counts { now.changed } else { 0 }, before.tile(tile, &self.store))
    }
}
