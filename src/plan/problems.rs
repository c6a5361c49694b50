//! Many puzzles, solved together.

use indexmap::IndexMap;
use num_bigint::BigUint;

use super::method::Method;
use super::notation::Plan;
use super::outcome::Outcome;
use super::renaming::Renaming;
use super::solve::Solver;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::puzzle::{Layout, Move, Pattern, Position};

/// A list of puzzles. Those whose goals are the same, or differ only in the names of the wagons,
/// share the tables of one search.
///
/// ```
/// use inglenook::plan::{Problems, Verdict};
/// let tower = inglenook::puzzle::Layout::cards(3, &[3, 2, 1])?;
/// let mut problems = Problems::new(&tower);
/// problems.push(&tower.position("123||")?, &[tower.pattern("132||")?])?;
/// problems.push(&tower.position("1|3|2")?, &[tower.pattern("3|1|2")?])?;
/// let mut lengths = Vec::new();
/// problems.solve(false, &Default::default(), |_, verdict| {
///     if let Verdict::Solved { plan, .. } = verdict {
///         lengths.push(plan.moves().len());
///     }
///     Ok(())
/// })?;
/// assert_eq!(lengths, [4, 8]);
/// # Ok::<(), inglenook::Error>(())
/// ```
pub struct Problems {
    layout: Layout,
    /// For each goal in its standard form, the number of each puzzle and its start, renamed alike.
    groups: IndexMap<Goals, Vec<(usize, Position)>>,
    len: usize,
    bytes: u128,
    /// The goals of the last puzzle, their renaming and their group.
    last: Option<(Vec<Pattern>, Renaming, usize)>,
}

/// A union of goals, with their layout.
type Goals = (Layout, Vec<Pattern>);

/// What became of one puzzle of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// There is a plan.
    Solved {
        /// The first of the shortest.
        plan: Plan,
        /// How many are as short, if they were counted.
        plans: Option<BigUint>,
    },
    /// There is none.
    Impossible,
    /// The search did not finish.
    Unsettled {
        /// The moves that any plan has been proved to need.
        at_least: usize,
    },
}

impl Problems {
    /// An empty list.
    pub fn new(layout: &Layout) -> Self {
        Self { layout: layout.clone(), groups: IndexMap::new(), len: 0, bytes: 0, last: None }
    }

    /// Adds a puzzle.
    pub fn push(&mut self, start: &Position, goals: &[Pattern]) -> Result<()> {
        self.push_on(&self.layout.clone(), start, goals)
    }

    /// Adds a puzzle that may be on another layout.
    pub fn push_on(&mut self, layout: &Layout, start: &Position, goals: &[Pattern]) -> Result<()> {
        layout.check_position(start)?;
        layout.check_patterns(goals)?;
        let last = self.last.take().filter(|(last, ..)| last == goals).unwrap_or_else(|| {
            let renaming = Renaming::standard(layout, goals);
            let renamed = goals.iter().map(|goal| renaming.pattern(goal)).collect();
            let entry = self.groups.entry((layout.clone(), renamed));
            let group = entry.index();
            entry.or_default();
            (goals.to_vec(), renaming, group)
        });
        let (_, renaming, group) = self.last.insert(last);
        self.groups[*group].push((self.len, renaming.position(start)));
        self.len += 1;
        self.bytes += Self::memory_needed(layout);
        Ok(())
    }

    /// The most memory that each puzzle of a list takes, beside the searches.
    pub(crate) fn memory_needed(layout: &Layout) -> u128 {
        let position = 64 + 48 * layout.tracks() + 4 * layout.wagons();
        // Each may have a goal of its own, and a plan that must wait for its turn.
        let plan = size_of::<Option<Verdict>>() + 4 * layout.wagons() * size_of::<Move>();
        (3 * position + plan) as u128
    }

    /// Finds each puzzle's shortest plan, and if asked counts them. It visits every puzzle once, in
    /// order and with its number from 0, as soon as it and all before it are done.
    ///
    /// One that is too large does not hold up the rest. Once time is up, or the job is stopped, the
    /// rest are [`Verdict::Unsettled`]. In either case the last such error is returned at the end.
    pub fn solve(
        self,
        count: bool,
        control: &Control,
        mut visit: impl FnMut(usize, Verdict) -> Result<()>,
    ) -> Result<()> {
        control.check_memory(self.bytes, "the list of problems")?;
        let control = control.clone().with_memory(control.memory() - self.bytes as u64);
        let mut verdicts = vec![None; self.len];
        let mut visited = 0;
        let mut failure = None;
        for ((layout, goals), puzzles) in &self.groups {
            let mut solver = None;
            for (number, start) in puzzles {
                let mut at_least = 0;
                let verdict = control.check().and_then(|()| {
                    let solver = match &mut solver {
                        Some(solver) => solver,
                        None => solver.insert(Solver::new(layout, goals, &control)?),
                    };
                    settle(solver, start, count).inspect_err(|_| at_least = solver.proved())
                });
                verdicts[*number] = Some(match verdict {
                    Ok(verdict) => verdict,
                    Err(limit @ (Error::TooLarge(_) | Error::TimedOut(_) | Error::Interrupted)) => {
                        failure = Some(limit);
                        Verdict::Unsettled { at_least }
                    }
                    Err(error) => return Err(error),
                });
                while let Some(verdict) = verdicts.get_mut(visited).and_then(Option::take) {
                    visit(visited, verdict)?;
                    visited += 1;
                }
            }
        }
        failure.map_or(Ok(()), Err)
    }
}

fn settle(solver: &mut Solver, start: &Position, count: bool) -> Result<Verdict> {
    let Outcome::Solved(solution) = solver.solve(start, Method::Optimal)? else {
        return Ok(Verdict::Impossible);
    };
    let plans = count.then(|| solver.count(start)).transpose()?;
    Ok(Verdict::Solved { plan: solution.plan, plans })
}
