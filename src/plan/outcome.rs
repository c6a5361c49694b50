//! The answer to a puzzle, and its form for programs.

use num_bigint::BigUint;
use serde::Serialize;

use super::method::Method;
use super::notation::Plan;
use crate::puzzle::{Pattern, Position};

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

#[derive(Serialize)]
struct Json<'a> {
    method: &'static str,
    from: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<String>,
    end: Option<String>,
    moves: Option<usize>,
    plan: Option<&'a Plan>,
    optimal: bool,
    obstacle: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plans: Option<serde_json::Number>,
}

impl Outcome {
    /// The solution, if there is one.
    pub fn solution(&self) -> Option<&Solution> {
        match self {
            Self::Solved(solution) => Some(solution),
            Self::Impossible(_) => None,
        }
    }

    /// The JSON object of `solve`, with the number of shortest `plans` if they were counted. It
    /// borrows the plan, so writing it takes no memory however long that is.
    pub fn record<'a>(
        &'a self,
        method: Method,
        start: &Position,
        plans: Option<&BigUint>,
    ) -> impl Serialize + use<'a> {
        self.record_with_goal(method, start, None, plans)
    }

    /// The same, with the key `to` for a `goal` that was drawn at random.
    pub fn record_with_goal<'a>(
        &'a self,
        method: Method,
        start: &Position,
        goal: Option<&Pattern>,
        plans: Option<&BigUint>,
    ) -> impl Serialize + use<'a> {
        let solution = self.solution();
        Json {
            method: method.name(),
            from: start.to_string(),
            to: goal.map(Pattern::to_string),
            end: solution.map(|solution| solution.end.to_string()),
            moves: solution.map(|solution| solution.plan.moves().len()),
            plan: solution.map(|solution| &solution.plan),
            optimal: solution.is_some_and(|solution| solution.optimal),
            obstacle: if let Self::Impossible(obstacle) = self { Some(obstacle) } else { None },
            plans: plans.map(|plans| plans.to_string().parse().expect("digits are a JSON number")),
        }
    }
}
