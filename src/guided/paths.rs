//! Shortest paths from a position to a set of goals: the first, how many there are, and each.
//!
//! All three follow from one question, which the guided search answers, or under the reference
//! engine a search by the rules: does this neighbour need one move fewer? The paths are taken in a
//! fixed order of the moves, so no choice that a search makes can change them.

use std::ops::ControlFlow::{self, Break};

use indexmap::IndexMap;
use itertools::Itertools;
use num_bigint::BigUint;

use crate::by_rules::distance_by_rules;
use crate::control::{Control, Engine};
use crate::error::{Error, Result};
use crate::guided::{Guide, make};
use crate::puzzle::{Layout, Move, Pattern, Position};

/// The moves of the first shortest path from `start` to a position that matches one of `goals`, if
/// there is a path.
///
/// ```
/// let tower = inglenook::puzzle::Layout::cards(3, &[1, 2, 3])?;
/// let (start, goal) = (tower.position("||123")?, tower.pattern("||321")?);
/// let path = inglenook::search::shortest_path(&tower, &start, &[goal], &Default::default())?;
/// assert_eq!(path.map(|moves| moves.len()), Some(7));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn shortest_path(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    control: &Control,
) -> Result<Option<Vec<Move>>> {
    Paths::new(layout, goals, control)?.first(start)
}

/// The shortest paths to one set of goals. What it learns from one start serves for the next.
///
/// ```
/// let tower = inglenook::puzzle::Layout::cards(3, &[3, 2, 1])?;
/// let goal = tower.pattern("3|1|2")?;
/// let mut paths = inglenook::search::Paths::new(&tower, &[goal], &Default::default())?;
/// assert_eq!(paths.count(&tower.position("1|3|2")?)?, 8_u8.into());
/// # Ok::<(), inglenook::Error>(())
/// ```
pub struct Paths {
    layout: Layout,
    goals: Vec<Pattern>,
    /// This rank's own, with no others to keep in step with.
    control: Control,
    guide: Guide,
    /// The moves that the last start is known to need.
    proved: usize,
}

impl Paths {
    /// Prepares nothing until it is asked. On a cluster, each rank works by itself.
    pub fn new(layout: &Layout, goals: &[Pattern], control: &Control) -> Result<Self> {
        let control = control.alone();
        let guide = Guide::new(layout, goals, &control)?;
        Ok(Self { layout: layout.clone(), goals: goals.to_vec(), control, guide, proved: 0 })
    }

    /// The moves that the last start has been proved to need, even if its search was cut short.
    pub fn proved(&self) -> usize {
        self.proved
    }

    /// The first shortest path from `start`, if there is one.
    pub fn first(&mut self, start: &Position) -> Result<Option<Vec<Move>>> {
        let mut first = None;
        self.each(start, |path| {
            first = Some(path.to_vec());
            Ok(Break(()))
        })?;
        Ok(first)
    }

    /// Visits the shortest paths from `start` in order, as they are found, until `visit` breaks off.
    ///
    /// Of two moves in an inglenook, the first has the lower siding; then it leaves wagons, where
    /// the other collects them; then it moves fewer. Of two card moves, the first has the lower of
    /// the higher piles; then of the lower piles; and then it goes to the higher pile.
    pub fn each(
        &mut self,
        start: &Position,
        mut visit: impl FnMut(&[Move]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Some(distance) = self.distance(start)? else { return Ok(()) };
        let mut position = start.clone();
        let mut path = Vec::with_capacity(distance);
        let mut way_back = Vec::with_capacity(distance);
        // Each with the number of moves before it. The first is last.
        let mut untried = Vec::new();
        let mut is_on_a_path = true;
        let mut arrived = false;
        loop {
            self.control.check()?;
            if is_on_a_path && path.len() == distance {
                arrived = true;
                if visit(&path)?.is_break() {
                    break;
                }
            } else if is_on_a_path {
                let steps = self.candidates(&position, distance - path.len());
                untried.extend(steps.into_iter().rev().map(|step| (path.len(), step)));
            }
            let Some((depth, step)) = untried.pop() else { break };
            path.truncate(depth);
            for back in way_back.drain(depth..).rev() {
                make(&self.layout, &mut position, back);
            }
            path.push(step);
            way_back.push(make(&self.layout, &mut position, step));
            is_on_a_path = self.is_just(&position, distance - path.len())?;
        }
        if !arrived {
            return Err(Error::Internal(format!("no path has the distance of {distance} moves")));
        }
        Ok(())
    }

    /// How many shortest paths there are from `start`, to any goal.
    pub fn count(&mut self, start: &Position) -> Result<BigUint> {
        let Some(distance) = self.distance(start)? else { return Ok(BigUint::ZERO) };
        // The positions that are so many moves along a shortest path, and the paths to each.
        let mut level = vec![(self.guide.packing().pack(start), BigUint::from(1_u8))];
        let bytes_an_entry = 200 + 2 * level[0].0.len() + 2 * distance;
        let mut room = 0;
        for left in (0..distance).rev() {
            // A position that turns out to be on no shortest path stays, with no count.
            let mut next = IndexMap::<_, Option<BigUint>, foldhash::fast::FixedState>::default();
            for (key, paths) in &level {
                self.control.check()?;
                let mut position = self.guide.packing().unpack(key);
                for step in self.candidates(&position, left + 1) {
                    if level.len() + next.len() > room + 1000 {
                        room = (level.len() + next.len()) * 5 / 4;
                        self.guide.lend((room + 1000) * bytes_an_entry, "counting the plans")?;
                    }
                    let back = make(&self.layout, &mut position, step);
                    let sum = match next.entry(self.guide.packing().pack(&position)) {
                        indexmap::map::Entry::Occupied(known) => known.into_mut(),
                        indexmap::map::Entry::Vacant(new) => {
                            new.insert(self.is_just(&position, left)?.then_some(BigUint::ZERO))
                        }
                    };
                    if let Some(sum) = sum {
                        *sum += paths;
                    }
                    make(&self.layout, &mut position, back);
                }
            }
            level = next.into_iter().filter_map(|(key, paths)| Some((key, paths?))).collect();
        }
        Ok(level.into_iter().map(|(_, paths)| paths).sum())
    }

    fn distance(&mut self, start: &Position) -> Result<Option<usize>> {
        let distance = match self.control.engine() {
            Engine::Fast => self.guide.distance(start),
            Engine::Reference => distance_by_rules(&self.layout, start, &self.goals, &self.control),
        };
        self.proved = if let Ok(Some(moves)) = distance { moves } else { self.guide.proved() };
        distance
    }

    /// In order, the moves that may begin a shortest path from a position that needs so many.
    fn candidates(&self, position: &Position, moves: usize) -> Vec<Move> {
        let mut steps = match self.control.engine() {
            Engine::Fast => self.guide.candidates(position, moves),
            Engine::Reference => self.layout.moves(position).collect_vec(),
        };
        steps.sort_unstable_by_key(|step| step.precedence(position));
        steps
    }

    /// Whether so many moves are enough after one of the [`candidates`](Self::candidates).
    fn is_just(&mut self, position: &Position, moves: usize) -> Result<bool> {
        match self.control.engine() {
            Engine::Fast => self.guide.is_just(position, moves),
            Engine::Reference => {
                Ok(distance_by_rules(&self.layout, position, &self.goals, &self.control)?
                    == Some(moves))
            }
        }
    }
}
