//! Corollary 6 and Theorem 7: the moves from a set of starts to a set of goals.

use super::bounds::{lower_bound, promised_moves};
use super::connectivity::predicted_connected;
use crate::puzzle::{Layout, Pattern, Puzzle, Word};

/// What a search from some starts to some goals has found. A value that is not known is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WorstCaseFindings {
    /// Whether every start can reach a goal.
    pub always_solvable: Option<bool>,
    /// The most moves that a start needs, of those that can.
    pub worst: Option<usize>,
}

/// How the findings contradict Corollary 6 or Theorem 7, or the connectivity of Lemma 2 or
/// Theorem 1, if they do.
///
/// ```
/// use inglenook::theory::{WorstCaseFindings, worst_case_contradiction};
/// let classic = inglenook::puzzle::Layout::classic();
/// let (starts, goals) = (classic.pattern("||???|?????")?, classic.pattern("||???|45678")?);
/// let found = |moves| WorstCaseFindings { always_solvable: Some(true), worst: Some(moves) };
/// assert_eq!(worst_case_contradiction(&classic, &starts, &goals, found(214)), None);
/// assert!(worst_case_contradiction(&classic, &starts, &goals, found(215)).is_some());
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn worst_case_contradiction(
    layout: &Layout,
    starts: &Pattern,
    goals: &Pattern,
    findings: WorstCaseFindings,
) -> Option<String> {
    let [on_connectivity, on_moves] = match layout.puzzle() {
        Puzzle::Inglenook => ["Theorem 1", "Theorem 7"],
        Puzzle::Cards => ["Lemma 2", "Corollary 6"],
    };
    let connected = predicted_connected(layout);
    if connected && findings.always_solvable == Some(false) {
        return Some(format!("some starts can reach no goal, against {on_connectivity}"));
    }
    let worst = findings.worst?;
    let most = promised_moves(layout.puzzle(), layout.wagons());
    let is_promised =
        connected || findings.always_solvable == Some(true) && are_natural(layout, starts, goals);
    if is_promised && worst > most {
        return Some(format!("a worst case of {worst} is above the {most} of {on_moves}"));
    }
    let least = lower_bound(layout).filter(|_| include_a_reversal(layout, starts, goals))?;
    (worst < least).then(|| format!("a worst case of {worst} is below the {least} of {on_moves}"))
}

/// The paper's natural sets: the starts have the wagons in any order, and the goals all have one
/// wagon at the closed end of one siding or pile.
fn are_natural(layout: &Layout, starts: &Pattern, goals: &Pattern) -> bool {
    let sidings = &goals.stacks()[layout.tracks() - layout.sidings().len()..];
    starts.named().next().is_none()
        && sidings.iter().any(|words| matches!(words.first(), Some(Word::Wagon(_))))
}

/// The lower bound is proved, in Lemma 5, for a position that uses only the two long tracks and
/// for its reverse. So it holds if that position is the one goal, and all its orders are starts.
fn include_a_reversal(layout: &Layout, starts: &Pattern, goals: &Pattern) -> bool {
    let Some(goal) = goals.as_position() else { return false };
    let first_siding = layout.tracks() - layout.sidings().len();
    let is_long = |track| track >= first_siding && layout.room(track) == layout.wagons() - 1;
    let mut used = (0..layout.tracks()).filter(|&track| !goal.stacks()[track].is_empty());
    used.all(is_long) && starts.named().next().is_none() && starts.matches(&goal)
}
