//! The guided search: exact distances where no whole search fits.
//!
//! It is IDA* ([`ida_star`]) with a transposition table, under lower bounds of three kinds:
//! [`counting`] bounds, which are free; pattern [`databases`], which name some of the wagons; and a
//! [`perimeter`] or [`balls`] around the goals. It begins with the first alone, and [`upgrades`] the
//! others whenever it has done as much work as that takes. So the bounds cost about what the search does,
//! however hard the problems turn out to be. `docs/maths/guided-search.md` proves that each bound
//! holds.

mod balls;
mod beam;
mod bounds;
mod counting;
mod databases;
mod ida_star;
mod paths;
mod perimeter;
mod position_map;
mod steps;
#[cfg(test)]
mod tests;
mod upgrades;

use itertools::Itertools;

use self::balls::Balls;
use self::bounds::{Bounds, Known, Scratch, Wanted};
use self::ida_star::Iteration;
pub use self::paths::{Paths, shortest_path};
pub(super) use self::steps::make;
use self::upgrades::Upgrades;
use crate::by_rules::Packing;
use crate::control::{Control, Progress};
use crate::error::{Error, Result, too_large};
use crate::graph::{LoopGroup, Shapes};
use crate::puzzle::{Layout, Move, Pattern, Position, Puzzle};
use crate::setting::Setting::{Memory, TimeLimit};

/// The least work between two looks at what else might help.
const SHORTEST_ROUND: u64 = 2_000;
/// After so much work on one position, some seconds, it asks whether there is any hope.
const PATIENCE: u64 = 20_000_000;
/// There is, if the graph has at most so many positions for each byte of memory,
const POSITIONS_A_BYTE: f64 = 1e9;
/// or if some plan is found that is at most so much longer than the bound.
const GAP: usize = 6;

/// Where the search for a start's distance stands.
enum State {
    Open,
    /// The start needs just the moves that it has been proved to need.
    Solved,
    /// It has no plan within the moves that were asked for.
    Refuted,
}

/// The distances to one set of goals, found as they are asked for.
///
/// It learns as it goes, within the memory of its [`Control`], so ask one guide about many
/// positions. Its answers are exact, and depend on neither the threads nor the memory.
///
/// ```
/// use inglenook::{Control, puzzle::Layout, search::Guide};
/// let classic = Layout::classic();
/// let mut guide = Guide::new(&classic, &[classic.pattern("||???|45678")?], &Control::default())?;
/// assert_eq!(guide.distance(&classic.position("||478|16235")?)?, Some(17));
/// assert!(!guide.is_within(&classic.position("16|47|358|2")?, 17)?);
/// # Ok::<(), inglenook::Error>(())
/// ```
pub struct Guide {
    bounds: Bounds,
    control: Control,
    upgrades: Upgrades,
    /// The work on the position in hand, and the moves that it has been proved to need.
    spent: u64,
    proved: usize,
    /// The work on it after which the prospects are looked at.
    patience: u64,
    /// The work that it may still do, on all positions together.
    work_left: u64,
    /// The loop group, if it has been asked for, and was within its limits.
    group: Option<Option<LoopGroup>>,
}

impl Guide {
    /// A guide that knows nothing yet. It works in this process alone.
    pub fn new(layout: &Layout, goals: &[Pattern], control: &Control) -> Result<Self> {
        control.check_alone("the guided search")?;
        layout.check_patterns(goals)?;
        let fixed = fixed_bytes(layout, goals.len(), control.threads());
        control.check_memory(fixed, "the search")?;
        let memory = usize::try_from(u128::from(control.memory()) - fixed).unwrap_or(usize::MAX);
        let mut bounds = Bounds::new(layout, goals);
        let upgrades = Upgrades::new(memory, &mut bounds);
        let control = control.clone();
        Ok(Self {
            bounds,
            control,
            upgrades,
            spent: 0,
            proved: 0,
            patience: 0,
            work_left: u64::MAX,
            group: None,
        })
    }

    /// Makes it give up, as on a problem that is too large, after so much `work` in all.
    pub(crate) fn with_most_work(self, work: u64) -> Self {
        Self { work_left: work, ..self }
    }

    /// Chooses other wagons for its databases, so that it can check a guide that does not. It is slower.
    #[must_use]
    pub fn with_other_tables(mut self) -> Self {
        self.bounds.databases.prefer_others();
        self.bounds.balls = Balls::default();
        self
    }

    /// The fewest moves from `start` to a goal, if there is a way.
    ///
    /// Each lower bound on the way is reported as a [`Progress::level`]. Unless there is a time
    /// limit, it gives up after some seconds on a search that has no prospect of ending.
    pub fn distance(&mut self, start: &Position) -> Result<Option<usize>> {
        self.begin(start)?;
        loop {
            match self.deepen(start, usize::MAX)? {
                State::Open => {}
                State::Solved => return Ok(Some(self.proved)),
                State::Refuted => return Ok(None),
            }
        }
    }

    /// Whether some plan from `start` has at most `moves`. Where one has, this is quicker than
    /// [`distance`](Self::distance), for it need not rule out the shorter ones.
    pub fn is_within(&mut self, start: &Position, moves: usize) -> Result<bool> {
        Ok(self.opening_within(start, moves)?.is_some())
    }

    /// One such plan, if there is any. It need not be a shortest, and which it is depends on the
    /// threads, the memory and what was asked before.
    pub fn plan_within(&mut self, start: &Position, moves: usize) -> Result<Option<Vec<Move>>> {
        let Some(mut plan) = self.opening_within(start, moves)? else { return Ok(None) };
        let layout = self.bounds.layout.clone();
        let mut position = start.clone();
        for &step in &plan {
            make(&layout, &mut position, step);
        }
        let lost = || Error::Internal(format!("the plan that was found from {start} is lost"));
        for left in (0..self.distance(&position)?.ok_or_else(lost)?).rev() {
            let neighbours = layout.neighbours(&position).collect_vec();
            // The plan that was found is most likely still known, and then needs no search.
            let is_known = |next| self.bounds.known(next).is_some_and(|known| known.exact);
            let (known, others): (Vec<_>, Vec<_>) =
                neighbours.iter().partition(|(_, next)| is_known(next));
            let mut neighbours = known.into_iter().chain(others);
            loop {
                let (step, next) = neighbours.next().ok_or_else(lost)?;
                if self.is_just(next, left)? {
                    plan.push(*step);
                    position = next.clone();
                    break;
                }
            }
        }
        Ok(Some(plan))
    }

    /// The first moves of a plan of at most `moves`, up to a position whose distance is known.
    fn opening_within(&mut self, start: &Position, moves: usize) -> Result<Option<Vec<Move>>> {
        let mut width = 8;
        self.begin(start)?;
        loop {
            match self.deepen(start, moves)? {
                State::Open => {}
                State::Solved => return Ok(Some(Vec::new())),
                State::Refuted => return Ok(None),
            }
            // Each beam is twice as wide as the last, and waits until the proof has had its share.
            if self.spent / 8 / width as u64 >= moves as u64 {
                if let Some(opening) = self.beam(start, moves, width)? {
                    return Ok(Some(opening));
                }
                width *= 2;
            }
        }
    }

    /// The moves that the last position asked about has been proved to need, even if the search
    /// was cut short.
    pub fn proved(&self) -> usize {
        self.proved
    }

    /// Whether so many moves are enough for a position that is known to need no fewer.
    pub(super) fn is_just(&mut self, position: &Position, moves: usize) -> Result<bool> {
        loop {
            match self.bounds.known(position) {
                Some(Known { at_least, exact: false }) if at_least <= moves => {}
                known => return Ok(known.is_some_and(|known| known.at_least == moves)),
            }
            if let Some(answer) = self.iterate(position, moves)? {
                return Ok(answer);
            }
        }
    }

    /// The moves that may begin a shortest plan, from a position that needs `moves`, one or more.
    pub(super) fn candidates(&self, position: &Position, moves: usize) -> Vec<Move> {
        if self.bounds.databases.is_exact() {
            // Each lookup is a cache miss, so they wait until a move's turn comes, if it does.
            return self.bounds.layout.moves(position).collect();
        }
        let readings = self.bounds.databases.read(position).expect("the position has a way");
        let mut candidates = Vec::new();
        let position = &mut position.clone();
        let scratch = &mut Scratch::default();
        self.bounds.candidates(
            position,
            readings,
            moves - 1,
            Wanted::Every,
            scratch,
            &mut candidates,
        );
        candidates.into_iter().map(|candidate| candidate.step).collect()
    }

    /// The keys that tell apart the positions that the goals do.
    pub(super) fn packing(&self) -> Packing<'_, Box<[u16]>> {
        self.bounds.packing()
    }

    /// Leaves so many bytes to the caller from now on, or refuses the `job` that they are for.
    pub(super) fn lend(&mut self, bytes: usize, job: &str) -> Result<()> {
        let fixed = self.control.memory() as usize - self.upgrades.memory();
        self.control.check_memory((fixed + self.bounds.bytes() + bytes) as u128, job)?;
        self.upgrades.lend(bytes, &mut self.bounds);
        Ok(())
    }

    fn begin(&mut self, start: &Position) -> Result<()> {
        self.spent = 0;
        self.proved = 0;
        self.patience = PATIENCE.min(self.upgrades.memory() as u64 / 8);
        self.bounds.layout.check_position(start)
    }

    /// Does one round of work on `start`, for a plan of no more than `most` moves.
    fn deepen(&mut self, start: &Position, most: usize) -> Result<State> {
        let Some(known) = self.bounds.known(start) else { return Ok(State::Refuted) };
        self.proved = self.proved.max(known.at_least);
        if self.proved > most || self.is_cut_off(start)? {
            return Ok(State::Refuted);
        }
        if known.exact {
            return Ok(State::Solved);
        }
        if self.spent > self.patience {
            self.patience = u64::MAX;
            self.check_prospects(start, most)?;
        }
        self.control.report(Progress::new(1, self.proved, 0.0));
        let enough = self.iterate(start, self.proved)?;
        self.proved += usize::from(enough == Some(false));
        Ok(if enough == Some(true) { State::Solved } else { State::Open })
    }

    /// Whether `budget` moves are enough for a position that needs no fewer, unless it is time for
    /// an upgrade first, or the work on the position in hand has grown by half.
    fn iterate(&mut self, position: &Position, budget: usize) -> Result<Option<bool>> {
        if self.work_left == 0 {
            too_large!("the guided search has done all the work that it was allowed");
        }
        if self.upgrades.work_to_go() == 0 {
            self.upgrades.make(&mut self.bounds, &self.control)?;
            return Ok(None);
        }
        let allowance =
            self.upgrades.work_to_go().min(self.spent / 2).min(self.work_left).max(SHORTEST_ROUND);
        let iteration = Iteration::new(&self.bounds, position, budget, &self.control);
        let enough = iteration.run(allowance)?;
        self.count_work(iteration.spent());
        Ok(enough)
    }

    fn beam(&mut self, start: &Position, moves: usize, width: usize) -> Result<Option<Vec<Move>>> {
        let widest =
            self.upgrades.beam_bytes() / beam::bytes_a_position(&self.bounds.layout, moves);
        let mut work = 0;
        let found = match width.min(widest) {
            0 => None,
            width => beam::search(&self.bounds, start, moves, width, &mut work, &self.control)?,
        };
        self.count_work(work);
        Ok(found)
    }

    fn count_work(&mut self, work: u64) {
        self.spent += work;
        self.work_left = self.work_left.saturating_sub(work);
        self.upgrades.count_work(work);
    }

    /// Whether the loop group shows that no goal can be reached. It is not asked until the search
    /// has taken as long as it would.
    fn is_cut_off(&mut self, start: &Position) -> Result<bool> {
        let Bounds { layout, goals, .. } = &self.bounds;
        if self.spent < 10 * SHORTEST_ROUND {
            return Ok(false);
        }
        if self.group.is_none() && LoopGroup::work(layout).is_ok_and(|work| work / 100 < self.spent)
        {
            let control =
                self.control.clone().with_memory(self.upgrades.free_bytes(&self.bounds) as u64);
            self.group = match LoopGroup::new(layout, &control) {
                Err(Error::TooLarge(_)) => Some(None),
                group => Some(Some(group?)),
            };
        }
        match &self.group {
            Some(Some(group)) => Ok(!group.can_reach(start, goals)?),
            _ => Ok(false),
        }
    }

    /// Refuses to go on if the graph is far too large for databases, and no short plan is in sight.
    fn check_prospects(&mut self, start: &Position, most: usize) -> Result<()> {
        let Bounds { layout, kinds, .. } = &self.bounds;
        let mut positions = Shapes::count(layout).map_or(f64::INFINITY, |shapes| shapes as f64);
        let alike = kinds.sizes().into_iter().flat_map(|size| 1..=size);
        for (placed, alike) in (1..).zip(alike) {
            positions *= f64::from(placed) / alike as f64;
        }
        let moves = self.proved + GAP;
        let width = self.spent as usize / (50 * moves) / steps::weight(layout) as usize;
        if self.control.time_limit().is_some()
            || most <= moves
            || positions < POSITIONS_A_BYTE * self.upgrades.memory() as f64
            || self.beam(start, moves, width.max(1))?.is_some()
        {
            return Ok(());
        }
        too_large!(
            "the search has no prospect of ending within this {Memory}, and goes on only if it has a {TimeLimit}"
        )
    }
}

/// What a search takes without any database: the goals, and each thread's positions and moves.
fn fixed_bytes(layout: &Layout, goals: usize, threads: usize) -> u128 {
    let position = 64 * (layout.wagons() + 2 * layout.tracks());
    let moves = match layout.puzzle() {
        Puzzle::Inglenook => 2 * layout.tracks() * layout.room(0).min(layout.wagons()),
        Puzzle::Cards => layout.tracks() * layout.tracks().min(layout.wagons()),
    };
    let a_thread = position + 4 * moves * size_of::<bounds::Candidate>() + (1 << 17);
    // Of a union, there are the callers' copies, the counting bounds' and the databases' blurred ones.
    let a_goal = 3 * position;
    (goals * a_goal + threads * a_thread + (1 << 19)) as u128
}
