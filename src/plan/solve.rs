//! From a puzzle and a method to a checked plan.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::method::{MAX_PLANNED_WAGONS, Method};
use super::notation::Plan;
use super::outcome::{Outcome, Solution};
use super::planners::plan_by;
use crate::control::Control;
use crate::error::{Error, Result, bad_input};
use crate::graph::LoopGroup;
use crate::puzzle::{Layout, Pattern, Position};
use crate::search::Paths;
use crate::setting::Setting;
use crate::theory;

/// With up to this many wagons and one goal, a planner is quick enough to be tried for the sake of advice.
const TRIED_WAGONS: usize = 1_000;

/// Finds a plan from `start` to a position that matches one of `goals`.
///
/// A method that does not apply is [`Error::BadInput`]. A shortest plan that cannot be found is
/// [`Error::TooLarge`] or [`Error::TimedOut`], and never a longer plan.
///
/// ```
/// use inglenook::plan::{Method, Outcome, solve};
/// let crowded = inglenook::puzzle::Layout::inglenook(9, 3, &[3, 3, 5])?;
/// let (start, goal) = (crowded.position("|1|234|56789")?, crowded.pattern("*|*|*|12345")?);
/// let outcome = solve(&crowded, &start, &[goal], Method::Optimal, &Default::default())?;
/// assert!(matches!(outcome, Outcome::Impossible(why) if why.contains("wagon 9")));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn solve(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    method: Method,
    control: &Control,
) -> Result<Outcome> {
    Solver::new(layout, goals, control)?.solve(start, method)
}

/// Plans for one set of goals. What its search learns from one start serves for the next.
///
/// ```
/// use inglenook::plan::{Method, Solver};
/// let classic = inglenook::puzzle::Layout::classic();
/// let mut solver = Solver::new(&classic, &[classic.pattern("train")?], &Default::default())?;
/// let figure_2 = classic.position("||478|16235")?;
/// assert!(solver.solve(&figure_2, Method::Optimal)?.solution().is_some());
/// assert_eq!(solver.count(&figure_2)?, 28_u8.into());
/// # Ok::<(), inglenook::Error>(())
/// ```
pub struct Solver {
    layout: Layout,
    goals: Vec<Pattern>,
    control: Control,
    obstacle: Option<theory::Obstacle>,
    /// That of a disconnected layout, if it is within its limits.
    group: Option<LoopGroup>,
    paths: Option<Paths>,
}

/// A planner that does serve a start for which the search did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alternative {
    /// Of two that were tried, the one with the shorter plan.
    pub method: Method,
    /// The length of its plan, or if it was not tried the most that it can be.
    pub moves: usize,
    /// Whether it was tried. With thousands of wagons or goals that would take too long.
    pub tried: bool,
}

impl Solver {
    /// A solver that has searched nothing yet. On a cluster, each rank works by itself.
    pub fn new(layout: &Layout, goals: &[Pattern], control: &Control) -> Result<Self> {
        if goals.is_empty() {
            bad_input!("{}: a plan needs a goal", Setting::To);
        }
        layout.check_patterns(goals)?;
        let control = control.alone();
        let obstacle = theory::obstacle(layout);
        let group = match obstacle.as_ref().map(|_| LoopGroup::new(layout, &control)) {
            Some(Err(Error::TooLarge(_))) => None,
            group => group.transpose()?,
        };
        let goals = goals.to_vec();
        Ok(Self { layout: layout.clone(), goals, control, obstacle, group, paths: None })
    }

    /// As [`solve`].
    pub fn solve(&mut self, start: &Position, method: Method) -> Result<Outcome> {
        let plan = match method {
            _ if self.is_out_of_reach(start)? => None,
            Method::Optimal => self.search(|paths| paths.first(start))?.map(Plan),
            _ => Some(plan_by(method, &self.layout, start, &self.goals, &self.control)?),
        };
        let Some(plan) = plan else {
            let Some(why) = &self.obstacle else {
                return Err(Error::Internal("a connected layout has a puzzle with no plan".into()));
            };
            return Ok(Outcome::Impossible(format!("{} {}", why.at(start), why.cure())));
        };
        let mut end = start.clone();
        let mut is_legal = true;
        for (number, &step) in plan.moves().iter().enumerate() {
            // A short plan that has been found is not given up.
            self.control.check_at(number + 1)?;
            is_legal &= self.layout.play(&mut end, step).is_ok();
        }
        if !is_legal || !self.goals.iter().any(|goal| goal.matches(&end)) {
            return Err(Error::Internal(format!("the {method} plan does not lead to the goal")));
        }
        let optimal = method == Method::Optimal || plan.moves().is_empty();
        Ok(Outcome::Solved(Solution { plan, end, optimal }))
    }

    /// How many shortest plans there are from `start`, to any goal.
    pub fn count(&mut self, start: &Position) -> Result<BigUint> {
        if self.is_out_of_reach(start)? {
            return Ok(BigUint::ZERO);
        }
        self.search(|paths| paths.count(start))
    }

    /// Visits each shortest plan from `start` as it is found, in the order of [`Paths::each`].
    pub fn each(
        &mut self,
        start: &Position,
        mut visit: impl FnMut(&Plan) -> Result<()>,
    ) -> Result<()> {
        if self.is_out_of_reach(start)? {
            return Ok(());
        }
        self.search(|paths| paths.each(start, |moves| visit(&Plan(moves.into())).map(Continue)))
    }

    /// The moves that the start of the last search has been proved to need, even if that search
    /// was cut short.
    pub fn proved(&self) -> usize {
        self.paths.as_ref().map_or(0, Paths::proved)
    }

    /// Ends the search, and says which planner could serve in its place, within the same memory.
    pub fn alternative(mut self, start: &Position) -> Option<Alternative> {
        self.paths = None;
        let Self { layout, goals, .. } = &self;
        let untimed =
            self.control.clone().with_time_limit(Duration::MAX).with_stop_flag(Arc::default());
        let by = |method: Method| {
            // Each goal is planned for, and then held against each position of the best plan.
            if layout.wagons().pow(2) * goals.len() <= TRIED_WAGONS.pow(2) {
                let moves = plan_by(method, layout, start, goals, &untimed).ok()?.moves().len();
                return Some(Alternative { method, moves, tried: true });
            }
            let fits = method.memory_needed(layout, goals.len())? <= untimed.memory().into();
            let moves = method.most_moves(layout)?;
            (fits && layout.wagons() <= MAX_PLANNED_WAGONS).then_some(Alternative {
                method,
                moves,
                tried: false,
            })
        };
        let served = [Method::Constructive, Method::Shaker].into_iter().filter_map(by);
        served.min_by_key(|alternative| alternative.moves)
    }

    /// Whether the loop group shows that no goal can be reached.
    fn is_out_of_reach(&self, start: &Position) -> Result<bool> {
        self.layout.check_position(start)?;
        match &self.group {
            Some(group) => Ok(!group.can_reach(start, &self.goals)?),
            None => Ok(false),
        }
    }

    fn search<T>(&mut self, job: impl FnOnce(&mut Paths) -> Result<T>) -> Result<T> {
        match &mut self.paths {
            Some(paths) => job(paths),
            None => job(self.paths.insert(Paths::new(&self.layout, &self.goals, &self.control)?)),
        }
    }
}
