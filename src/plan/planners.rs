//! The methods that need no search, for any union of goals.

use itertools::{Itertools, process_results};

use super::inversion::Yard;
use super::method::{MAX_PLANNED_WAGONS, Method};
use super::notation::Plan;
use super::piles::{Piles, plan_on_piles};
use super::{constructive::constructive, shaker::shaker, tidy::tidy};
use crate::Setting;
use crate::control::Control;
use crate::error::{Error, Result, bad_input, too_large};
use crate::puzzle::{Layout, Move, Pattern, Position};

/// The tidied plan of any method but [`Method::Optimal`].
pub fn plan_by(
    method: Method,
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    control: &Control,
) -> Result<Plan> {
    let moves = match method {
        Method::Constructive => on_piles(layout, start, goals, method, constructive, control),
        Method::Shaker => on_piles(layout, start, goals, method, shaker, control),
        Method::Inversion => by_inversion(layout, start, goals, control),
        Method::Optimal => unreachable!("a shortest plan takes a search"),
    };
    let moves = moves.map_err(|error| {
        let Error::BadInput(need) = error else { return error };
        let setting = Setting::Method;
        Error::BadInput(format!("{setting} {method}: {need}; {setting} optimal has no such need"))
    })?;
    tidy(layout, start, goals, moves, control)
}

fn on_piles(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    method: Method,
    planner: fn(&mut Piles, &mut Piles, &Control) -> Result<()>,
    control: &Control,
) -> Result<Vec<Move>> {
    let Some(bytes) = method.memory_needed(layout, goals.len()) else {
        bad_input!(
            "it needs a layout on which every puzzle can be solved, and {layout} is not one"
        );
    };
    if layout.wagons() > MAX_PLANNED_WAGONS {
        too_large!(
            "{}: {} wagons are more than a planner's limit of {MAX_PLANNED_WAGONS}",
            Setting::Wagons,
            layout.wagons()
        );
    }
    control.check_memory(bytes, "the plan")?;
    shortest_of(layout, start, goals, control, |goal| {
        plan_on_piles(layout, start, goal, control, |start, goal| planner(start, goal, control))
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
    shortest_of(layout, start, goals, control, |goal| yard.plan(start, goal, control))
}

/// Plans for each goal of a union, and keeps the plan that is shortest once tidied.
fn shortest_of(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    control: &Control,
    plan_for: impl Fn(&Pattern) -> Result<Vec<Move>>,
) -> Result<Vec<Move>> {
    let tidied =
        |goal| Ok(tidy(layout, start, std::slice::from_ref(goal), plan_for(goal)?, control)?.0);
    match goals {
        [only] => plan_for(only),
        _ => process_results(goals.iter().map(tidied), |plans| {
            plans.min_by_key(Vec::len).unwrap_or_default()
        }),
    }
}
