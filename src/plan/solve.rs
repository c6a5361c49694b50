//! From a puzzle and a method to a checked plan.

use std::fmt;

use clap::ValueEnum;
use itertools::{Itertools, process_results};

use super::inversion::Yard;
use super::notation::Plan;
use super::piles::{Piles, plan_on_piles};
use super::{constructive::constructive, shaker::shaker, tidy::tidy};
use crate::control::Control;
use crate::error::{Error, Result, bad_input, too_large};
use crate::graph::LoopGroup;
use crate::puzzle::{Layout, Move, Pattern, Position, Puzzle};
use crate::{search, theory};

/// The most wagons that the constructive and shaker planners take.
pub const MAX_PLANNED_WAGONS: usize = 5_000;

/// How a plan is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Method {
    /// A shortest plan, by search
    #[default]
    Optimal,
    /// The proof of the paper's Lemma 2, on any connected layout
    Constructive,
    /// A planner with half that worst case, on any connected layout
    Shaker,
    /// Rossini's bubble sort, for a train of five in the classic puzzle
    Inversion,
}

/// The answer to a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// There is a plan.
    Solved(Solution),
    /// There is none. This says what stands in the way.
    Impossible(String),
}

/// A plan that has been replayed by the rules, and meets the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The moves.
    pub plan: Plan,
    /// The position that they lead to.
    pub end: Position,
    /// Whether it is proved that no plan is shorter.
    pub optimal: bool,
}

impl Method {
    /// The most moves in a plan of a general planner, where the layout is connected.
    ///
    /// ```
    /// use inglenook::{plan::Method, puzzle::Layout};
    /// assert_eq!(Method::Constructive.most_moves(&Layout::classic()), Some(214));
    /// assert_eq!(Method::Shaker.most_moves(&Layout::classic()), Some(170));
    /// ```
    pub fn most_moves(self, layout: &Layout) -> Option<usize> {
        let (w, papers) = (layout.wagons(), theory::upper_bound(layout)?);
        match (self, layout.puzzle()) {
            (Self::Constructive, _) => Some(papers),
            (Self::Shaker, Puzzle::Cards) => Some(w * (w + 13) / 2),
            (Self::Shaker, Puzzle::Inglenook) => Some(w * (w + 13) + 2),
            (Self::Optimal | Self::Inversion, _) => None,
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.to_possible_value().expect("no method is hidden").get_name())
    }
}

/// Finds a plan from `start` to a position that matches one of `goals`.
///
/// A method that does not apply is [`Error::BadInput`]. A shortest plan that cannot be found in
/// the memory allowed is [`Error::TooLarge`], and never a longer plan.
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
    if goals.is_empty() {
        bad_input!("--to: a plan needs a goal");
    }
    let obstacle = theory::obstacle(layout);
    let impossible = || {
        let why = obstacle.as_ref().expect("a connected layout has a plan for every puzzle");
        Outcome::Impossible(format!("{} {}", why.at(start), why.cure()))
    };
    if obstacle.is_some() && out_of_reach(layout, start, goals, control)? {
        return Ok(impossible());
    }
    let moves = match method {
        Method::Optimal => match search::shortest_path(layout, start, goals, control) {
            Ok(Some(moves)) => moves,
            Ok(None) => return Ok(impossible()),
            Err(Error::TooLarge(need)) if obstacle.is_none() => {
                too_large!("{need}. --method shaker gives a longer plan at once")
            }
            Err(Error::TooLarge(need)) => too_large!(
                "{need}. --method shaker needs no search, but only serves a connected layout"
            ),
            Err(error) => return Err(error),
        },
        Method::Constructive => on_piles(layout, start, goals, method, constructive, control)?,
        Method::Shaker => on_piles(layout, start, goals, method, shaker, control)?,
        Method::Inversion => by_inversion(layout, start, goals, control).map_err(|error| {
            let Error::BadInput(need) = error else { return error };
            Error::BadInput(format!(
                "--method inversion: {need}; --method optimal has no such need"
            ))
        })?,
    };
    let plan = tidy(layout, start, goals, moves);
    let end = plan.replay(layout, start).expect("every method makes legal moves");
    assert!(goals.iter().any(|goal| goal.matches(&end)), "every method meets the goal");
    let optimal = method == Method::Optimal || plan.moves().is_empty();
    Ok(Outcome::Solved(Solution { plan, end, optimal }))
}

/// Whether the loop group, within its limits, shows that no goal can be reached.
fn out_of_reach(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    control: &Control,
) -> Result<bool> {
    match LoopGroup::new(layout, control) {
        Ok(group) => Ok(!group.can_reach(start, goals)?),
        Err(Error::TooLarge(_)) => Ok(false),
        Err(error) => Err(error),
    }
}

fn on_piles(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    method: Method,
    planner: fn(&mut Piles, &mut Piles, &Control) -> Result<()>,
    control: &Control,
) -> Result<Vec<Move>> {
    let Some(most_moves) = method.most_moves(layout) else {
        bad_input!(
            "--method {method}: it needs a layout on which every puzzle can be solved, and {layout} is not one; --method optimal has no such need"
        );
    };
    if layout.wagons() > MAX_PLANNED_WAGONS {
        let wagons = layout.wagons();
        too_large!(
            "--wagons: {wagons} wagons are more than a planner's limit of {MAX_PLANNED_WAGONS}"
        );
    }
    // The best plan so far is kept while the next is made.
    let bytes = goals.len().min(2) * (size_of::<Move>() + size_of::<[u16; 2]>());
    control.check_memory(most_moves as u128 * bytes as u128, "the plan")?;
    shortest_of(layout, start, goals, |goal| {
        plan_on_piles(layout, start, goal, |start, goal| planner(start, goal, control))
    })
}

fn by_inversion(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    control: &Control,
) -> Result<Vec<Move>> {
    let yard = Yard::new(layout)?;
    let fitting = goals.iter().filter(|goal| yard.train(goal).is_ok()).cloned().collect_vec();
    // If no goal fits, the first says what is needed.
    let goals = if fitting.is_empty() { goals } else { &fitting };
    shortest_of(layout, start, goals, |goal| yard.plan(start, goal, control))
}

/// Plans for each goal of a union, and keeps the plan that is shortest once tidied.
fn shortest_of(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    plan_for: impl Fn(&Pattern) -> Result<Vec<Move>>,
) -> Result<Vec<Move>> {
    let tidied = |goal| Ok(tidy(layout, start, std::slice::from_ref(goal), plan_for(goal)?).0);
    match goals {
        [only] => plan_for(only),
        _ => process_results(goals.iter().map(tidied), |plans| {
            plans.min_by_key(Vec::len).unwrap_or_default()
        }),
    }
}
