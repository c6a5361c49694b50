//! The level loop.

use std::ops::Range;
use std::sync::Arc;

use super::blocks::has_blocks;
use super::graph::Size;
use super::halo::Round;
use super::index::{Address, Block, Chunk};
use super::level::reads;
use super::paging::Demand;
use super::piece::Piece;
use super::pool::{Pool, page_of};
use super::reader::Reader;
use super::region::Region;
use super::room::Room;
use super::state::{State, Totals};
use super::tile::{Masks, Tile};
use super::tiling::Tiling;
use super::work::{Job, Level, Worker};
use super::workers::{Pass, Workers};
use super::zeroed::Zeroed;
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
    /// Its memory, of which its user may [borrow](Self::lend) some.
    room: Room,
    workers: Workers,
    /// A state for each tile, and then for each ghost of another rank's.
    states: Zeroed<State>,
    /// The states one level earlier. The next level writes over them.
    previous: Zeroed<State>,
    /// A block for each tile, now and one level earlier, if it [has those](has_blocks).
    blocks: [Zeroed<Block>; 2],
    pub(super) summaries: Vec<Summary>,
    /// Whether the pages that the states name have gone.
    is_cleared: bool,
    radius: usize,
    pub(super) totals: Totals,
}

/// What the last level left in one batch.
#[derive(Clone)]
pub(super) struct Summary {
    pub totals: Totals,
    pub sample: Vec<Piece>,
    /// For how many levels it has not changed, up to 2. After two, both lists of states agree on it,
    /// so a level may pass it over if it has no news, and no partial chunks to carry forward.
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
    /// While it grows, it will be asked to [`lend`](Self::lend) no more than `most_lent`.
    pub fn new(
        tiling: Tiling,
        counted: Option<Region>,
        newest: Newest,
        room: Room,
        most_lent: u128,
        control: &Control,
    ) -> Result<Self> {
        let (messages, besides) =
            (tiling.message_bytes(), u128::from(control.memory()).saturating_sub(room.bytes));
        let least = Room::least(room.size, room.ranks);
        control.check_memory(besides + least + messages, "the search, with its messages,")?;
        let room = Room { enough: room.enough + 2 * messages, ..room.less(messages) };
        let states = tiling.len() + tiling.halo.as_ref().map_or(0, |halo| halo.ghosts());
        let blocks = if has_blocks(tiling.size, control.cluster().size()) { states } else { 0 };
        let empty = Summary { totals: Totals::default(), sample: Vec::new(), still_for: 2 };
        Ok(Self {
            room,
            workers: Workers::new(&tiling, room, room.less(most_lent), control),
            states: Zeroed::new(states)?,
            previous: Zeroed::new(states)?,
            blocks: [Zeroed::new(blocks)?, Zeroed::new(blocks)?],
            summaries: vec![empty; tiling.batches.len()],
            tiling: Arc::new(tiling),
            counted,
            newest,
            is_cleared: false,
            radius: 0,
            totals: Totals::default(),
        })
    }

    /// Leaves so many bytes of its room to its user, until it is told otherwise.
    pub fn lend(&mut self, bytes: u128) -> Result<()> {
        let resized = self.workers.resize(self.room.less(bytes));
        resized.inspect_err(|_| self.abandon())
    }

    /// Frees its pages. It must be started again before it is used.
    pub fn clear(&mut self) {
        self.workers.forget_all();
        self.is_cleared = true;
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
        self.clear();
        let Self { tiling, counted, workers, states, blocks: [blocks, _], summaries, .. } = self;
        let (extent, size) = (tiling.extent, tiling.batch);
        let streams = workers.streams;
        let batches = in_batches(&mut states[..tiling.len()], blocks, size).zip(summaries);
        let jobs = batches.enumerate().filter_map(|(batch, (lists, summary))| {
            let has_sources = tiles.start < (batch + 1) * size && batch * size < tiles.end;
            let is_blank = summary.is_empty() && summary.still_for == 2;
            (has_sources || !is_blank).then_some((batch, (batch * size, lists, summary)))
        });
        let demand = |batch: usize| {
            let own = tiles.start.max(batch * size)..tiles.end.min((batch + 1) * size);
            let chunks = own.map(|tile| extent.padded(sources(tile).partial())).sum();
            Demand { reads: Vec::new(), chunks }
        };
        let pass =
            Pass { chunks: tiles.len() * extent.len(), demand: &demand, gives_back_before: None };
        type Lists<'a> = (&'a mut [State], &'a mut [Block]);
        let fill = |(first, (states, blocks), summary): (usize, Lists, &mut Summary),
                    pool: &Pool,
                    worker: &mut Worker| {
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
        };
        // SAFETY: the work reads no page.
        let seeded = unsafe { workers.run(jobs, pass, fill) };
        self.is_cleared = false;
        self.radius = 0;
        self.finish(seeded, control)
    }

    /// **Collective.** Adds the vertices that are one move further. Returns whether there were any.
    pub fn grow(&mut self, control: &Control) -> Result<bool> {
        assert!(!self.is_cleared);
        self.workers.forget_previous();
        // One more entry stands for the other ranks, whose news is not known beforehand.
        let mut changed: Vec<_> = self.summaries.iter().map(|it| it.totals.changed > 0).collect();
        changed.push(true);

        let tiling = self.tiling.clone();
        let grown = match &tiling.halo {
            None => self.grow_batches(0..tiling.batches.len(), &changed, control),
            Some(halo) => {
                halo.rounds().try_for_each(|round| self.grow_round(round, &changed, control))
            }
        };
        std::mem::swap(&mut self.states, &mut self.previous);
        self.blocks.swap(0, 1);
        self.finish(grown, control)?;
        self.radius += usize::from(self.totals.changed > 0);
        Ok(self.totals.changed > 0)
    }

    /// **Collective.** Grows the batches of one round, with the ghosts that they read.
    fn grow_round(&mut self, round: &Round, changed: &[bool], control: &Control) -> Result<()> {
        // The ghosts need frames. A pass that asks for those, and writes nothing, leaves them vacant.
        let chunks = round.ghosts() * self.tiling.extent.len();
        let demand = &|_| Demand { reads: Vec::new(), chunks };
        let pass = Pass { chunks, demand, gives_back_before: None };
        // SAFETY: the work reads no page.
        unsafe { self.workers.run(std::iter::once((0, ())), pass, |(), _, _| Ok(()))? };

        let (own, ghosts) = self.states.split_at_mut(self.tiling.len());
        // SAFETY: a tile that another rank reads keeps its page until the level is over.
        let pages = unsafe { round.trade(own, ghosts, &self.workers.pool, control.cluster())? };
        self.grow_batches(round.batches(), changed, control)?;
        // SAFETY: only this round's batches read these ghosts.
        unsafe { self.workers.pool.give_back(pages) };
        Ok(())
    }

    /// Writes the next states of some batches over their previous ones.
    fn grow_batches(
        &mut self,
        batches: Range<usize>,
        changed: &[bool],
        control: &Control,
    ) -> Result<()> {
        let Self { tiling, counted, newest, workers, states, previous, summaries, .. } = self;
        let [blocks, previous_blocks] = &mut self.blocks;
        let (tiling, states, blocks) = (&**tiling, &**states, &**blocks);
        let tiles_of =
            |batch: usize| batch * tiling.batch..tiling.len().min((batch + 1) * tiling.batch);
        let is_unfinished = |batch: usize, summary: &Summary| {
            summary.totals.full < (tiles_of(batch).len() * tiling.extent.len()) as u64
        };
        let has_news = |batch: usize| {
            tiling.batches[batch].neighbours.iter().any(|&other| changed[other as usize])
        };

        let demand = |batch: usize| {
            let own = &states[tiles_of(batch)];
            let has_news = has_news(batch) && own.iter().any(|it| it.full != tiling.extent.chunks);
            let open = |state: &State| {
                if has_news { tiling.extent.chunks & !state.full } else { state.partial }
            };
            Demand {
                reads: reads(states, tiles_of(batch), &tiling.batches[batch], has_news),
                chunks: own.iter().map(|state| tiling.extent.padded(open(state))).sum(),
            }
        };
        let most_chunks = |batch| {
            let tiles = tiles_of(batch).len();
            tiles * (tiling.extent.len() + 1) - summaries[batch].totals.full as usize
        };
        let pass = Pass {
            chunks: batches.clone().map(most_chunks).sum(),
            demand: &demand,
            gives_back_before: (*newest != Newest::All).then_some(batches.end),
        };

        let next = in_batches(&mut previous[..tiling.len()], previous_blocks, tiling.batch);
        let all = tiling.batches.iter().zip(next).zip(summaries).enumerate();
        let some = all.take(batches.end).skip(batches.start);
        let jobs = some.filter_map(|(number, ((batch, (next, next_blocks)), summary))| {
            let has_news = is_unfinished(number, summary) && has_news(number);
            let is_idle = !has_news && summary.still_for == 2 && summary.totals.partial == 0;
            let first = number * tiling.batch;
            let job = Job { batch, first, next, next_blocks, has_news, sample: Vec::new() };
            (!is_idle).then_some((number, (job, summary)))
        });
        let sample = if let Newest::First(count) = *newest { count } else { 0 };
        let (counted, streams) = (counted.as_ref(), workers.streams);
        let grow = |(mut job, summary): (Job, &mut Summary), pool: &Pool, worker: &mut Worker| {
            control.check()?;
            let level = Level { tiling, states, pool, blocks, counted, sample, streams };
            // SAFETY: the states and the worker are this pool's, and the pages of the batch's
            // demand are in memory.
            let totals = unsafe { level.grow(&mut job, worker)? };
            let still_for = if totals.changed == 0 { (summary.still_for + 1).min(2) } else { 0 };
            *summary = Summary { totals, sample: job.sample, still_for };
            Ok(())
        };
        // SAFETY: a batch reads the tiles that its edges name, and its own. Its demand and the last
        // readers of the pages were both worked out from those edges.
        unsafe { workers.run(jobs, pass, grow) }
    }

    /// Leaves the ball empty, after a failure.
    fn abandon(&mut self) {
        self.workers.abandon_level();
        self.totals = Totals::default();
        self.states.fill(State::default());
        self.previous.fill(State::default());
        self.blocks.iter_mut().for_each(|blocks| blocks.fill(0));
        self.summaries.fill(Summary { totals: self.totals, sample: Vec::new(), still_for: 2 });
    }

    /// **Collective.** Ends a pass over the batches. One that failed leaves the ball empty.
    fn finish(&mut self, outcome: Result<()>, control: &Control) -> Result<()> {
        outcome.inspect_err(|_| self.abandon())?;
        self.workers.finish_level();
        self.totals = Totals::default();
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

    /// Reads its tiles.
    pub(super) fn reader(&self) -> Reader<'_> {
        assert!(!self.is_cleared);
        // SAFETY: the states are this pool's, and only a mutable ball moves a page.
        unsafe { Reader::new(&self.states[..self.tiling.len()], &self.workers.pool) }
    }

    /// Reads its tiles as they were before the last level, if there has been one. The ball must
    /// know all its newest vertices.
    pub(super) fn reader_before(&self) -> Option<Reader<'_>> {
        assert!(!self.is_cleared && (self.radius == 0 || self.newest == Newest::All));
        let states = &self.previous[..self.tiling.len()];
        // SAFETY: such a ball keeps the pages of the last level until it grows again.
        (self.radius > 0).then(|| unsafe { Reader::new(states, &self.workers.pool) })
    }

    /// A tile of a ball that has no page on disk.
    #[inline]
    pub(super) fn present_tile(&self, tile: usize) -> Tile<'_> {
        let (state, pool) = (&self.states[..self.tiling.len()][tile], &self.workers.pool);
        assert!(!self.is_cleared && (state.partial == 0 || pool.has(page_of(state.start()))));
        // SAFETY: its page is in memory, and only a mutable ball moves a page.
        unsafe { state.tile(pool) }
    }

    /// Whether some of it is on disk.
    pub fn has_spilled(&self) -> bool {
        !self.workers.pool.is_present()
    }
}

/// What a faulty machine or a faulty program would do, for the tests of the self-checks.
#[cfg(test)]
impl BitBall {
    /// Flips one bit of a partial chunk, unless there is none.
    pub fn flip_a_bit(&mut self, random: &mut fastrand::Rng) {
        let ragged = (0..self.tiling.len()).filter(|&tile| self.states[tile].partial != 0);
        let Some(tile) = random.choice(ragged.collect::<Vec<_>>()) else { return };
        let bit = random.choice(self.tiling.extent.full.bits().collect::<Vec<_>>()).unwrap();
        assert!(!self.has_spilled());
        let chunk = super::pool::address(self.workers.pool.addresses(), self.states[tile].start());
        // SAFETY: this is the tile's first partial chunk, and the ball is borrowed mutably.
        unsafe { (*chunk.cast_mut()).0[bit / 64] ^= 1 << (bit % 64) };
    }

    /// Forgets what the last level did to one of the tiles that it changed, and all before.
    pub fn lose_a_tile(&mut self, random: &mut fastrand::Rng) {
        let changed = (0..self.tiling.len()).filter(|&tile| self.states[tile].changed != 0);
        if let Some(tile) = random.choice(changed.collect::<Vec<_>>()) {
            self.states[tile] = State::default();
        }
    }

    /// Makes the edges of one route take another's.
    pub fn mistake_a_route(&mut self, random: &mut fastrand::Rng) {
        let batches = &mut Arc::get_mut(&mut self.tiling).unwrap().batches;
        let routes: Vec<_> =
            batches.iter().flat_map(|it| &it.edges).map(|edge| edge.route).collect();
        let right = routes[random.usize(..routes.len())];
        let wrong =
            random.choice(routes.iter().filter(|&&it| it != right).collect::<Vec<_>>()).unwrap();
        let edges = batches.iter_mut().flat_map(|batch| &mut batch.edges);
        edges.filter(|edge| edge.route == right).for_each(|edge| edge.route = *wrong);
    }
}
