//! Puts a layout before the [`referee`], and notes its witnesses and levels as they pass.

use num_traits::ToPrimitive;

use super::from_each_shape::Tallies;
use crate::control::{Control, Progress};
use crate::error::Result;
use crate::graph::{Counts, Shapes};
use crate::puzzle::{Layout, Position, Puzzle, Wagon};
use crate::referee::{self, News};

/// The referee lists its shapes before it can be stopped, which is slow with more tracks.
const MAX_TRACKS: usize = 32;

/// The bytes that the referee needs, if the layout is within its limits and those of `control`.
pub fn memory_needed(layout: &Layout, control: &Control) -> Option<u128> {
    let (w, tracks) = (layout.wagons() as u128, layout.tracks() as u128);
    if layout.wagons() > referee::MAX_WAGONS || layout.tracks() > MAX_TRACKS {
        return None;
    }
    let (shapes, orders) = (Shapes::count(layout).ok()? as u128, (1..=w).product::<u128>());
    // A move takes one block of places past another. In an inglenook, the headshunt's lengths
    // before and after it give the first block.
    let held = layout.room(0) as u128;
    let tables = w * layout.headshunt().map_or(w, |_| held * (held + 1));
    let bytes = shapes * (16 * orders + 24 * tracks + 200) + orders * (2 * w + 4 * tables);
    (bytes <= control.memory().into()).then_some(bytes)
}

/// About how long it takes: a word crosses each edge, both ways, at each of some 3w levels.
pub fn seconds(layout: &Layout, counts: &Counts) -> f64 {
    const WORDS_A_SECOND: f64 = 1e9;
    let [shapes, edges] = [&counts.shapes, &counts.edges].map(|n| n.to_f64().unwrap_or(f64::MAX));
    let rounds = (shapes / referee::SOURCES as f64).ceil();
    rounds * 3.0 * layout.wagons() as f64 * 2.0 * edges / WORDS_A_SECOND
}

/// The diameter and the components. Where the positions are not `counted`, a level has only its place
/// in `levels`.
pub fn search(
    layout: &Layout,
    counted: bool,
    levels: &mut Tallies,
    control: &Control,
) -> Result<(usize, usize)> {
    let rules = match layout.puzzle() {
        Puzzle::Inglenook => referee::inglenook,
        Puzzle::Cards => referee::cards,
    };
    let shapes = Shapes::new(layout)?;
    let source = |shape: usize| {
        let lengths: Vec<usize> = shapes.lengths(shape).iter().map(|&n| n.into()).collect();
        position(layout, &lengths, 0)
    };
    let mut level = (0, 0);
    referee::judge(rules, layout.wagons(), layout.capacities(), |news| {
        let News { first_source, distance, shape, words } = news;
        if level != (first_source, distance) {
            level = (first_source, distance);
            levels.finish(first_source, source);
            let fraction = first_source as f64 / shapes.len() as f64;
            control.report(Progress::new(first_source + 1, distance - 1, fraction));
        }
        if let Some(rank) = words.iter().position(|&word| word != 0) {
            let first = first_source + words[rank].trailing_zeros() as usize;
            levels.note_pair(distance, || [source(first), position(layout, shape, rank)]);
        }
        let mut count = |mut word: u64, positions| {
            while word != 0 {
                levels.add(first_source + word.trailing_zeros() as usize, distance, positions);
                word &= word - 1;
            }
        };
        if counted {
            words.iter().for_each(|&word| count(word, 1));
        } else {
            count(words.iter().fold(0, |all, word| all | word), 0);
        }
        control.check()
    })
    .inspect(|_| levels.finish(shapes.len(), source))
}

/// The referee reads each track as it is written.
fn position(layout: &Layout, shape: &[usize], rank: usize) -> Position {
    let tracks = referee::position(shape, &referee::unrank(layout.wagons(), rank));
    let mut stacks: Vec<Vec<Wagon>> =
        tracks.iter().map(|track| track.iter().map(|&wagon| wagon.into()).collect()).collect();
    for (track, stack) in stacks.iter_mut().enumerate() {
        layout.turn_for_writing(track, stack);
    }
    Position::from_valid(layout, stacks)
}
