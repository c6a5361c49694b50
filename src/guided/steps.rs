//! Making and taking back moves.

use crate::puzzle::{Layout, Move, Position};

/// Makes a legal move, and gives the move that takes it back.
#[inline]
pub fn make(layout: &Layout, position: &mut Position, step: Move) -> Move {
    let back = match step {
        Move::Shunt { siding, .. } => Move::Shunt { siding, hold: position.stacks()[0].len() },
        Move::Card { from, to } => Move::Card { from: to, to: from },
    };
    layout.play(position, step).expect("the search makes legal moves");
    back
}

/// Whether `step` could be merged with the move before it, which `back` takes back: they visit one
/// siding, or move one card. No shortest plan has such a pair.
#[inline]
pub fn merges(back: Move, step: Move) -> bool {
    match (back, step) {
        (Move::Shunt { siding: last, .. }, Move::Shunt { siding, .. }) => last == siding,
        (Move::Card { from: last, .. }, Move::Card { from, .. }) => last == from,
        _ => false,
    }
}

/// The work of looking at one position of a layout. The unit is a position of a small one, which
/// takes about a fifth of a microsecond.
pub fn weight(layout: &Layout) -> u64 {
    1 + (layout.wagons() + 2 * layout.tracks()) as u64 / 32
}
