//! The distance from one position to the goals, by a search from both ends.

use super::automaton::Automaton;
use super::ball::{Ball, Growth};
use super::budget::Budget;
use super::keys::Key;
use super::kinds::Kinds;
use super::packing::{Packing, with_packing};
use super::set::KeySet;
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Position};

/// The fewest moves from `start` to a position that matches one of `goals`, if there is a way.
/// It plays the moves by the rules, and shares no code with the fast engine. Its need of memory
/// cannot be known beforehand, so it uses all that it may before it refuses.
///
/// ```
/// let classic = inglenook::puzzle::Layout::classic();
/// let (start, goal) = (classic.position("||478|16235")?, classic.pattern("||???|45678")?);
/// let moves = inglenook::search::distance_by_rules(&classic, &start, &[goal], &Default::default())?;
/// assert_eq!(moves, Some(17));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn distance_by_rules(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    control: &Control,
) -> Result<Option<usize>> {
    layout.check_position(start)?;
    layout.check_patterns(goals)?;
    let kinds = Kinds::told_apart_by(layout, goals);
    let budget = Budget::new(control);
    control
        .install(|| with_packing!(layout, &kinds, |packing| meet(packing, start, goals, &budget)))
}

/// While the two balls have not met, every path is longer than the sum of their radii. A path that
/// is one move longer than that has a position on one's rim and in the other's next level.
fn meet<K: Key>(
    packing: &Packing<K>,
    start: &Position,
    goals: &[Pattern],
    budget: &Budget,
) -> Result<Option<usize>> {
    let _automata = budget.lease(2 * Automaton::bytes(goals))?;
    let goal_keys = KeySet::new(packing, goals).list("the goals", budget)?;
    let mut thinner = Ball::new(packing, &[packing.pack(start)], budget)?;
    let mut thicker = Ball::new(packing, &goal_keys, budget)?;
    drop(goal_keys);
    if thicker.rim_meets(&thinner.rim()[0]) {
        return Ok(Some(0));
    }
    loop {
        if thinner.rim_len() > thicker.rim_len() {
            std::mem::swap(&mut thinner, &mut thicker);
        }
        match thinner.grow(&|list| Ok(thicker.rim_meets(list)))? {
            Growth::Grown => {}
            Growth::Found => return Ok(Some(thinner.radius() + 1 + thicker.radius())),
            Growth::Complete => return Ok(None),
        }
    }
}
