//! Random starts.

use super::sample::below;
use crate::puzzle::{Layout, Position, Puzzle, Wagon};

/// Whether `text` is the word that asks for a start or a goal to be drawn.
pub fn is_random(text: &str) -> bool {
    text.trim().eq_ignore_ascii_case("random")
}

/// A seed for one who has given none, short enough to be typed again.
pub fn new_seed() -> u64 {
    fastrand::u64(..1_000_000_000)
}

/// Shuffles the wagons, and deals each to a random siding or pile that has room. As at the start
/// of a game, the headshunt gets only those that fit nowhere else. A seed fixes the result.
///
/// ```
/// let classic = inglenook::puzzle::Layout::classic();
/// let start = inglenook::plan::deal(&classic, 1979);
/// assert!(classic.pattern("|*|*|*")?.matches(&start));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn deal(layout: &Layout, seed: u64) -> Position {
    let mut generator = fastrand::Rng::with_seed(seed);
    let mut below = |bound| below(bound, &mut generator);
    let mut wagons: Vec<Wagon> = (0..layout.wagons() as Wagon).collect();
    let first = usize::from(layout.puzzle() == Puzzle::Inglenook);
    let mut open: Vec<usize> = (first..layout.tracks()).collect();
    let mut stacks = vec![Vec::new(); layout.tracks()];
    while !wagons.is_empty() && !open.is_empty() {
        let choice = below(open.len());
        let track = open[choice];
        stacks[track].push(wagons.swap_remove(below(wagons.len())));
        if stacks[track].len() == layout.room(track) {
            open.swap_remove(choice);
        }
    }
    while !wagons.is_empty() {
        stacks[0].push(wagons.swap_remove(below(wagons.len())));
    }
    Position::from_valid(layout, stacks)
}
