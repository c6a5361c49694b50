//! How long each method's plans are, over a set of starts.

use rayon::prelude::*;

use super::{method::Method, outcome::Outcome, solve::solve};
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Position};
use crate::search;

/// The lengths of one method's plans over a set of starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The method.
    pub method: Method,
    /// How many starts have a plan.
    pub starts: usize,
    /// The mean number of moves.
    pub mean: f64,
    /// The most moves.
    pub longest: usize,
}

/// Scores each of `methods` over the positions that match `starts` and can reach `goals`.
///
/// ```
/// use inglenook::plan::{Method, compare};
/// let yard = inglenook::puzzle::Layout::inglenook(8, 3, &[5, 3, 3])?;
/// let (trains, goal) = (yard.pattern("|?????|67|8")?, yard.pattern("*|12345|*|*")?);
/// let methods = [Method::Optimal, Method::Inversion];
/// let scores = compare(&yard, &[trains], &[goal], &methods, &Default::default())?;
/// assert_eq!((scores[0].starts, scores[0].longest, scores[1].longest), (120, 12, 41));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn compare(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    methods: &[Method],
    control: &Control,
) -> Result<Vec<Score>> {
    // One search gives the optimum for every start.
    let mut solvable = Vec::new();
    search::each_start(layout, starts, goals, None, control, |start, fewest| {
        solvable.extend(fewest.map(|fewest| (start.clone(), fewest)));
        Ok(())
    })?;
    let score = |&method: &Method| {
        let length = |(start, fewest): &(Position, usize)| match method {
            Method::Optimal => Ok(*fewest),
            _ => solve(layout, start, goals, method, control).map(|outcome| match outcome {
                Outcome::Solved(solution) => solution.plan.moves().len(),
                Outcome::Impossible(_) => unreachable!("the search found a way"),
            }),
        };
        let lengths: Vec<usize> = control.install(|| solvable.par_iter().map(length).collect())?;
        let mean = lengths.iter().sum::<usize>() as f64 / lengths.len().max(1) as f64;
        let longest = lengths.iter().copied().fold(0, usize::max);
        Ok(Score { method, starts: lengths.len(), mean, longest })
    };
    methods.iter().map(score).collect()
}
