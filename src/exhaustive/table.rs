//! Every position's distance from a set of goals, kept for lookups.

use std::collections::VecDeque;

use itertools::Itertools;

use super::from_goals::{FromGoals, Question, needs};
use super::labels::Labels;
use super::space::Space;
use crate::answers::{Distances, HARDEST};
use crate::control::Control;
use crate::engine::{Address, Newest, PERIOD, Planes, Reading};
use crate::error::Result;
use crate::graph::Shapes;
use crate::puzzle::{Layout, Move, Pattern, Position, Wagon};

/// How many positions a run of lookups asks the memory for before it reads the first.
const LOOKUPS_AHEAD: usize = 8;

/// The result of one search, from which any position's distance to the goals is a lookup.
///
/// It keeps 5.4 bits for each position, where those that differ only in wagons that no goal names
/// count as one. While it is being made, it needs the memory of a search as well.
///
/// ```
/// use inglenook::{Control, puzzle::Layout, search::DistanceTable};
/// let classic = Layout::classic();
/// let table = DistanceTable::new(&classic, &[classic.pattern("||???|45678")?], &Control::default())?;
/// let start = classic.position("||478|16235")?;
/// assert_eq!(table.distance(&start), Some(17));
/// assert_eq!(table.plan(&start).map(|moves| moves.len()), Some(17));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub struct DistanceTable {
    space: Space,
    labels: Labels,
    planes: Planes,
    goals: Vec<Pattern>,
    summary: Distances,
}

impl DistanceTable {
    /// The most bytes that [`new`](Self::new) uses, worked out without allocating them.
    pub fn memory_needed(layout: &Layout, goals: &[Pattern]) -> Result<u128> {
        let needs = needs(layout, goals)?;
        Ok(needs.bytes + Planes::bytes(needs.size))
    }

    /// The bytes that the finished table keeps.
    pub fn memory_kept(layout: &Layout, goals: &[Pattern]) -> Result<u128> {
        let needs = needs(layout, goals)?;
        Ok(needs.graph_bytes + Planes::bytes(needs.size))
    }

    /// Searches from the goals, in this process alone.
    pub fn new(layout: &Layout, goals: &[Pattern], control: &Control) -> Result<Self> {
        control.check_alone("a distance table")?;
        control.check_memory(Self::memory_needed(layout, goals)?, "the search")?;
        let control = &control.in_memory();
        control.install(|| {
            let besides = Planes::bytes(needs(layout, goals)?.size);
            let anywhere = [Pattern::anywhere(layout)];
            let question = Question::new(layout, &anywhere, goals)?;
            let mut search = FromGoals::new(question, Newest::First(HARDEST), besides, control)?;
            let mut planes = Planes::new(search.ball.tiling().clone())?;
            let (summary, _) = search.histogram(usize::MAX, control, |ball| planes.record(ball))?;
            let FromGoals { space, labels, .. } = search;
            Ok(Self { space, labels, planes, goals: goals.to_vec(), summary })
        })
    }

    /// The layout that was searched.
    pub fn layout(&self) -> &Layout {
        self.space.shapes.layout()
    }

    /// Its shapes, as [`lookup`](Self::lookup) numbers them.
    pub fn shapes(&self) -> &Shapes {
        &self.space.shapes
    }

    /// The goals.
    pub fn goals(&self) -> &[Pattern] {
        &self.goals
    }

    /// How many positions need each number of moves.
    pub fn summary(&self) -> &Distances {
        &self.summary
    }

    /// The fewest moves from a position of the layout to a goal, if there is a way. A position of
    /// another layout has none.
    pub fn distance(&self, position: &Position) -> Option<usize> {
        self.layout().check_position(position).ok()?;
        let (shape, order) = self.space.shapes.split(position);
        self.lookup(shape, &order)
    }

    /// The same for the position that [`Shapes::split`] gives as `shape` and `order`.
    #[inline]
    pub fn lookup(&self, shape: usize, order: &[Wagon]) -> Option<usize> {
        self.read(shape, order, self.space.address(&self.labels, shape, order))
    }

    /// What [`lookup`](Self::lookup) gives for each shape and order. This is quicker in a large
    /// table, since it waits for the memory of several positions at once.
    pub fn lookup_all<'a>(
        &self,
        positions: impl IntoIterator<Item = (usize, &'a [Wagon])>,
    ) -> impl Iterator<Item = Option<usize>> {
        let mut asked_for = positions.into_iter().fuse().map(|(shape, order)| {
            let address = self.space.address(&self.labels, shape, order);
            self.planes.prefetch(address);
            (shape, order, address)
        });
        let mut waiting: VecDeque<_> = asked_for.by_ref().take(LOOKUPS_AHEAD).collect();
        std::iter::from_fn(move || {
            let (shape, order, address) = waiting.pop_front()?;
            waiting.extend(asked_for.next());
            Some(self.read(shape, order, address))
        })
    }

    #[inline(always)]
    fn read(&self, shape: usize, order: &[Wagon], address: Address) -> Option<usize> {
        match self.planes.read(address) {
            Reading::Distance(moves) => Some(moves),
            Reading::Unreached => None,
            Reading::Remainder(remainder) => self.walk_down(shape, order, remainder),
        }
    }

    /// The same, and never slow, for a position that has a neighbour at the distance `beside`.
    #[inline]
    pub(crate) fn lookup_beside(&self, shape: usize, order: &[Wagon], beside: usize) -> usize {
        self.planes.read_beside(self.space.address(&self.labels, shape, order), beside)
    }

    /// Finds a distance of which only the remainder is known, by walking towards the goals. The
    /// positions that were never reached all read alike, so none of them has a nearer neighbour.
    #[cold]
    fn walk_down(&self, mut shape: usize, order: &[Wagon], remainder: usize) -> Option<usize> {
        let mut order = order.to_vec();
        let mut walked = 0;
        'walk: loop {
            let nearer = (remainder + PERIOD - (walked + 1) % PERIOD) % PERIOD;
            for (next, swap) in self.space.shapes.moves(shape) {
                swap.apply(&mut order);
                match self.planes.read(self.space.address(&self.labels, next, &order)) {
                    Reading::Distance(moves) if moves % PERIOD == nearer => {
                        return Some(walked + 1 + moves);
                    }
                    Reading::Remainder(found) if found == nearer => {
                        shape = next;
                        walked += 1;
                        continue 'walk;
                    }
                    _ => swap.inverse().apply(&mut order),
                }
            }
            let position = self.space.shapes.join(shape, &order);
            return self.goals.iter().any(|goal| goal.matches(&position)).then_some(walked);
        }
    }

    /// The first move, in the order of [`Paths::each`](crate::guided::Paths::each), that leads nearer to a goal. There is
    /// none at a goal, or where there is no way.
    pub fn step(&self, position: &Position) -> Option<Move> {
        let nearer = self.distance(position)?.checked_sub(1)?;
        let neighbours = self.layout().neighbours(position);
        let mut neighbours = neighbours.sorted_by_key(|(step, _)| step.precedence(position));
        neighbours.find(|(_, next)| self.distance(next) == Some(nearer)).map(|(step, _)| step)
    }

    /// The first of the shortest plans from a position, if there is a way.
    pub fn plan(&self, position: &Position) -> Option<Vec<Move>> {
        let mut plan = Vec::with_capacity(self.distance(position)?);
        let mut position = position.clone();
        while let Some(step) = self.step(&position) {
            self.layout().play(&mut position, step).expect("a step is a legal move");
            plan.push(step);
        }
        Some(plan)
    }
}
