//! Which wagons get the small labels. This affects speed alone.
//!
//! The orders in a chunk differ by a renaming of the six smallest labels. If those wagons are easy
//! to rearrange at the source, the chunk's orders are all at much the same distance, and the chunk
//! is partial, and so costs work, for few levels.

use itertools::Itertools;

use crate::puzzle::{Layout, Pattern, Puzzle, Wagon, Word};

/// The wagons that `source` names, from the easiest to move to the hardest.
pub fn easiest_first(layout: &Layout, source: &Pattern) -> Vec<Wagon> {
    let wagons = source.stacks().iter().enumerate().flat_map(|(track, words)| {
        let words = words.iter().filter(|&&word| word != Word::Run).collect_vec();
        // The weights are fitted to the work that each labelling takes on random layouts.
        let headshunt = layout.puzzle() == Puzzle::Inglenook && track == 0;
        let bottom =
            (layout.room(track) + 2 * words.len()) as isize - if headshunt { 8 } else { 0 };
        (0..)
            .zip(words)
            .filter_map(move |(height, word)| Some((bottom - 6 * height, -height, word.wagon()?)))
    });
    wagons.sorted().map(|(_, _, wagon)| wagon).collect()
}
