//! Which wagons get the small labels. This affects speed alone.
//!
//! The orders in a chunk differ by a renaming of the six smallest labels. If those wagons are easy
//! to rearrange at the source, the chunk's orders are all at much the same distance, and the chunk
//! is partial, and so costs work, for few levels.

use itertools::Itertools;

use crate::puzzle::{Layout, Pattern, Puzzle, Wagon, Word};

/// The wagons that `source` names, from the easiest to move to the hardest. Alike wagons come
/// together, as early as the easiest of them.
pub fn easiest_first(layout: &Layout, source: &Pattern) -> Vec<Wagon> {
    let mut ranked = Vec::new();
    for (track, words) in source.stacks().iter().enumerate() {
        let words = words.iter().filter(|&&word| word != Word::Run).collect_vec();
        // The weights are fitted to the work that each labelling takes on random layouts.
        let is_headshunt = layout.puzzle() == Puzzle::Inglenook && track == 0;
        let bottom =
            (layout.room(track) + 2 * words.len()) as isize - if is_headshunt { 8 } else { 0 };
        for (height, word) in (0..).zip(words).filter(|(_, word)| !word.is_wildcard()) {
            ranked.extend(word.wagons(layout).map(|wagon| (bottom - 6 * height, -height, wagon)));
        }
    }
    ranked.into_iter().sorted().map(|(_, _, wagon)| wagon).unique().collect()
}
