//! The level loop.

use std::ops::Range;
use std::sync::Arc;

use super::blocks::has_blocks;
use super::crew::{Crew, Room};
use super::graph::Size;
use super::index::{Address, Block, Chunk};
use super::piece::Piece;
use super::pool::Zeroed;
use super::region::Region;
use super::state::{State, Totals};
use super::tile::{Masks, Tile};
use super::tiling::Tiling;
use super::work::{Job, Level};
use crate::control::Control;
use crate::error::Result;

/// How much a ball knows of the vertices that its last level added.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Newest {
    /// All of them, since it keeps the ball before.
    All,
    /// At least the first so many. The ball before is given back while it grows.
    First(usize),
}

/// The vertices within some number of moves of the sources, as a bit for each vertex.
///
/// A ball whose growth has failed must be started again before it is used.
pub struct BitBall {
    pub(super) tiling: Arc<Tiling>,
    pub(super) counted: Option<Region>,
    pub(super) newest: Newest,
    crew: Crew,
    /// A state for each tile, and then for each ghost of another rank's.
    states: Zeroed<State>,
    /// The states one level earlier. The next level writes over them.
    previous: Zeroed<State>,
    /// A block for each tile, now and one level earlier, if it [has those](has_blocks).
    blocks: [Zeroed<Block>; 2],
    pub(super) summaries: Vec<Summary>,
    /// How many tiles, from the first, it is confined to.
    confines: usize,
    radius: usize,
    pub(super) totals: Totals,
}

/// What the last level left in one batch.
#[derive(Clone)]
pub(super) struct Summary {
    pub totals: Totals,
    pub sample: Vec<Piece>,
    /// For how many levels it has not changed, up to 2. After two, both lists of states agree on it.
    still_for: u8,
}

impl Summary {
    fn is_empty(&self) -> bool {
        self.totals.full == 0 && self.totals.partial == 0
    }
}

/// The states and the blocks of each batch, where there may be no blocks.
fn in_batches<'a>(
    states: &'a mut [State],
    blocks: &'a mut [Block],
    batch: usize,
) -> impl Iterator<Item = (&'a mut [State], &'a mut [Block])> {
    let mut blocks = blocks.chunks_mut(batch);
    states.chunks_mut(batch).map(move |states| (states, blocks.next().unwrap_or_default()))
}

impl BitBall {
    /// The bytes that a ball takes on each of so many ranks, beside its [`Room`].
    pub fn bytes(size: Size, ranks: usize) -> u128 {
        let block = if has_blocks(size, ranks) { size_of::<Block>() } else { 0 };
        size.tiles().div_ceil(ranks as u128) * (2 * (size_of::<State>() + block) as u128 + 1)
    }

    /// An empty ball, which counts the vertices that it has in `counted`, or else all that it has.
    /// `spare` bytes may go on more workers.
    pub fn new(
        tiling: Arc<Tiling>,
        counted: Option<Region>,
        newest: Newest,
        room: Room,
        spare: u128,
        control: &Control,
    ) -> Result<Self> {
        let states = tiling.len() + tiling.halo.as_ref().map_or(0, |halo| halo.ghosts());
        let blocks = if has_blocks(tiling.size, control.cluster().size()) { states } else { 0 };
        let empty = Summary { totals: Totals::default(), sample: Vec::new(), still_for: 2 };
        Ok(Self {
            crew: Crew::new(&tiling, room, spare, control)?,
            states: Zeroed::new(states)?,
            previous: Zeroed::new(states)?,
            blocks: [Zeroed::new(blocks)?, Zeroed::new(blocks)?],
            summaries: vec![empty; tiling.batches.len()],
            confines: tiling.len(),
            tiling,
            counted,
            newest,
            radius: 0,
            totals: Totals::default(),
        })
    }

    /// **Collective.** Starts again, with the vertices of `sources`.
    pub fn start(&mut self, sources: &Region, control: &Control) -> Result<()> {
        self.seed(0..self.tiling.len(), |tile| sources.tile(tile), control)
    }

    /// **Collective.** Starts again, with one vertex.
    pub fn start_at(&mut self, source: Address, control: &Control) -> Result<()> {
        let mut orders = Chunk::EMPTY;
        orders.insert(source.bit);
        let (mut masks, mut packed) = (Masks::default(), Vec::new());
        masks.push(source.chunk, orders, self.tiling.extent, &mut packed);
        let home = self.tiling.find(source.tile).map_or(0..0, |tile| tile..tile + 1);
        self.seed(home, |_| masks.with(&packed), control)
    }

    /// Fills the `tiles` from `sources`, and empties the others.
    fn seed<'a>(
        &mut self,
        tiles: Range<usize>,
        sources: impl Fn(usize) -> Tile<'a> + Sync,
        control: &Control,
    ) -> Result<()> {
        let Self { tiling, counted, crew, states, blocks: [blocks, _], summaries, .. } = self;
        let (extent, size) = (tiling.extent, tiling.batch);
        let streams = crew.streams;
        crew.forget(true);
        let batches = in_batches(&mut states[..tiling.len()], blocks, size).zip(summaries);
        let jobs = batches.enumerate().filter_map(|(batch, (lists, summary))| {
            let has_sources = tiles.start < (batch + 1) * size && batch * size < tiles.end;
            let is_blank = summary.is_empty() && summary.still_for == 2;
            (has_sources || !is_blank).then_some((batch, (batch * size, lists, summary)))
        });
        let seeded = crew.run(jobs, false, |(first, (states, blocks), summary), pool, worker| {
            control.check()?;
            for (tile, state) in (first..).zip(states.iter_mut()) {
                let source = if tiles.contains(&tile) { sources(tile) } else { Tile::default() };
                let len = source.packed().len();
                let padded = if streams { len + len % 2 } else { len };
                let writer = &mut worker.writers[0];
                // SAFETY: the worker is this pool's, and no state is read until all are written.
                let room = unsafe { writer.room(pool, padded, u32::MAX)? };
                room[..len].copy_from_slice(source.packed());
                let counted = counted.as_ref().map_or(extent.everything(), |set| set.tile(tile));
                let (full, partial) = (source.full(), source.partial());
                let count = source.count_in(counted, extent);
                *state = State::new(full, partial, full | partial, writer.keep(padded), count);
                if let Some(block) = blocks.get_mut(tile - first) {
                    *block = source.chunk(extent.chunks.ilog2() as usize, extent).last_block();
                }
            }
            *summary = Summary { totals: Totals::of(states), sample: Vec::new(), still_for: 0 };
            Ok(())
        });
        self.confines = self.tiling.len();
        self.radius = 0;
        self.finish(seeded, control)
    }

    /// From the next level on, keeps only the tiles of the rings up to `ring`.
    pub fn confine(&mut self, ring: usize) {
        assert!(self.blocks[0].is_empty(), "rings go by the high labels");
        self.confines = self.confines.min(self.tiling.tiles_within(ring));
    }

    /// **Collective.** Adds the vertices that are one move further. Returns whether there were any.
    pub fn grow(&mut self, control: &Control) -> Result<bool> {
        self.crew.forget(false);
        // One more entry stands for the other ranks, whose news is not known beforehand.
        let mut changed: Vec<_> = self.summaries.iter().map(|it| it.totals.changed > 0).collect();
        changed.push(true);

        let tiling = self.tiling.clone();
        let grown = match &tiling.halo {
            None => self.grow_batches(0..tiling.batches.len(), &changed, control),
            Some(halo) => halo.rounds().try_for_each(|round| {
                let (own, ghosts) = self.states.split_at_mut(tiling.len());
                // SAFETY: a tile that another rank reads keeps its page until the level is over.
                let pages =
                    unsafe { round.trade(own, ghosts, &self.crew.pool, control.cluster())? };
                let grown = self.grow_batches(round.batches(), &changed, control);
                self.crew.pool.give_back(pages);
                grown
            }),
        };
        std::mem::swap(&mut self.states, &mut self.previous);
        self.blocks.swap(0, 1);
        self.finish(grown, control)?;
        self.radius += usize::from(self.totals.changed > 0);
        Ok(self.totals.changed > 0)
    }

    /// Writes the next states of some batches over their previous ones.
    fn grow_batches(
        &mut self,
        batches: Range<usize>,
        changed: &[bool],
        control: &Control,
    ) -> Result<()> {
        let Self { tiling, counted, newest, crew, states, previous, summaries, confines, .. } =
            self;
        let [blocks, previous_blocks] = &mut self.blocks;
        let (tiling, states, blocks, confines) = (&**tiling, &**states, &**blocks, *confines);
        let next = in_batches(&mut previous[..tiling.len()], previous_blocks, tiling.batch);
        let all = tiling.batches.iter().zip(next).zip(summaries).enumerate();
        let some = all.take(batches.end).skip(batches.start);
        let jobs = some.filter_map(|(number, ((batch, (next, next_blocks)), summary))| {
            let first = number * tiling.batch;
            let is_full = summary.totals.full == (next.len() * tiling.extent.len()) as u64;
            let has_news = first < confines
                && !is_full
                && batch.neighbours.iter().any(|&other| changed[other as usize]);
            let is_dropped = first + next.len() > confines && !summary.is_empty();
            let is_idle =
                !has_news && !is_dropped && summary.still_for == 2 && summary.totals.partial == 0;
            let job = Job { batch, first, next, next_blocks, has_news, sample: Vec::new() };
            (!is_idle).then_some((number, (job, summary, is_dropped)))
        });

        let sample = if let Newest::First(count) = *newest { count } else { 0 };
        let streams = crew.streams;
        crew.run(jobs, *newest != Newest::All, |(mut job, summary, is_dropped), pool, worker| {
            control.check()?;
            let counted = counted.as_ref();
            let level = Level { tiling, states, pool, blocks, counted, confines, sample, streams };
            // SAFETY: the states and the worker are this pool's, and the crew gives a page back only
            // when the last batch that reads it is done.
            let totals = unsafe { level.grow(&mut job, worker)? };
            let is_still = totals.changed == 0 && !is_dropped;
            let still_for = if is_still { (summary.still_for + 1).min(2) } else { 0 };
            *summary = Summary { totals, sample: job.sample, still_for };
            Ok(())
        })
    }

    /// **Collective.** Ends a pass over the batches. One that failed leaves the ball empty.
    fn finish(&mut self, outcome: Result<()>, control: &Control) -> Result<()> {
        self.totals = Totals::default();
        if outcome.is_err() {
            self.crew.abandon_level();
            self.states.fill(State::default());
            self.previous.fill(State::default());
            self.blocks.iter_mut().for_each(|blocks| blocks.fill(0));
            self.summaries.fill(Summary { totals: self.totals, sample: Vec::new(), still_for: 2 });
            return outcome;
        }
        self.crew.finish_level();
        let mut own = Totals::default();
        self.summaries.iter().for_each(|summary| own += summary.totals);
        control.cluster().gather(vec![own])?.into_iter().for_each(|rank| self.totals += rank);
        Ok(())
    }

    pub fn tiling(&self) -> &Arc<Tiling> {
        &self.tiling
    }

    /// The distance of its farthest vertex from the sources.
    pub fn radius(&self) -> usize {
        self.radius
    }

    #[inline]
    pub(super) fn state(&self, tile: usize) -> &State {
        &self.states[tile]
    }

    #[inline]
    pub(super) fn tile(&self, tile: usize) -> Tile<'_> {
        // SAFETY: the states are this pool's, and only a mutable ball writes to it.
        unsafe { self.states[tile].tile(&self.crew.pool) }
    }

    /// A tile as it was before the last level, in a ball that knows all its newest vertices.
    pub(super) fn tile_before(&self, tile: usize) -> Tile<'_> {
        if self.radius == 0 {
            return Tile::default();
        }
        assert!(self.newest == Newest::All);
        // SAFETY: such a ball keeps the pages of the last level until it grows again.
        unsafe { self.previous[tile].tile(&self.crew.pool) }
    }

    /// Flips one bit of a partial chunk, as faulty memory would, unless there is none.
    #[cfg(test)]
    pub fn flip_a_bit(&mut self, random: &mut fastrand::Rng) {
        let ragged = (0..self.tiling.len()).filter(|&tile| self.states[tile].partial != 0);
        let Some(tile) = random.choice(ragged.collect::<Vec<_>>()) else { return };
        let bit = random.choice(self.tiling.extent.full.bits().collect::<Vec<_>>()).unwrap();
        let chunk = self.crew.pool.pointer(self.states[tile].start()).cast_mut();
        // SAFETY: this is the tile's first partial chunk, and the ball is borrowed mutably.
        unsafe { (*chunk).0[bit / 64] ^= 1 << (bit % 64) };
    }
}
