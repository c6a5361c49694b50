//! Which wagons get the small labels. This affects speed alone.
//!
//! The orders in a chunk differ by a renaming of the six smallest labels. If those wagons are easy
//! to rearrange at the source, the chunk's orders are all at much the same distance, and the chunk
//! is partial, and so costs work, for few levels.

use itertools::Itertools;

use crate::puzzle::{Layout, Pattern, Puzzle, Wagon, Word};

/// The wagons that `source` names, from the easiest to move to the hardest.
pub fn easiest_first(layout: &Layout, source: &Pattern) -> Vec<Wagon> {
    let k: Vec<i64> = std::env::var("K")
        .map_or(vec![10, 0, 100, 0, 0], |k| k.split(',').map(|x| x.parse().unwrap()).collect());
    let k = &k;
    let wagons = source.stacks().iter().enumerate().flat_map(|(track, words)| {
        let words = words.iter().filter(|&&word| word != Word::Run).collect_vec();
        let length = words.len();
        words.into_iter().enumerate().filter_map(move |(height, word)| {
            let head = layout.puzzle() == Puzzle::Inglenook && track == 0;
            let (room, above) =
                ((layout.room(track) - height) as i64, (length - 1 - height) as i64);
            Some((
                k[0] * room + k[1] * above - k[2] * head as i64 - k[3] * height as i64
                    + k[4] * (height == 0) as i64,
                -(height as i64),
                word.wagon()?,
            ))
        })
    });
    wagons.sorted().map(|(_, _, wagon)| wagon).collect()
}
