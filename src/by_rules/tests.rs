//! Keys of every width, against the rules.

use itertools::Itertools;

use super::keys::Key;
use super::{Kinds, Packing};
use crate::puzzle::{Layout, Position, Puzzle};

/// Holds every move of a random walk against [`Layout::neighbours`].
fn walk<K: Key + std::fmt::Debug>(layout: &Layout, random: &mut fastrand::Rng) -> bool {
    let kinds = Kinds::told_apart_by(layout, &[layout.default_goal()]);
    let Some(packing) = Packing::<K>::new(layout, &kinds) else { return false };
    let mut position: Position = layout.sorted();
    for _ in 0..30 {
        let key = packing.pack(&position);
        assert_eq!(packing.unpack(&key), position, "{layout}");
        let mut packed = Vec::new();
        packing.each_move(&key, |step| packed.push(packing.unpack(&packing.after(&key, step))));
        let neighbours = layout.neighbours(&position).map(|(_, next)| next);
        assert_eq!(packed, neighbours.collect_vec(), "{layout}");
        position = random.choice(packed).unwrap_or(position);
    }
    true
}

#[test]
fn keys_of_every_width_move_as_positions_do() {
    let mut random = fastrand::Rng::with_seed(1979);
    // These two fill every bit of their integers.
    assert!(walk::<u64>(&Layout::inglenook(13, 4, &[4, 5, 6]).unwrap(), &mut random));
    assert!(walk::<u128>(&Layout::cards(15, &[1; 18]).unwrap(), &mut random));
    for _ in 0..200 {
        let puzzle = if random.bool() { Puzzle::Inglenook } else { Puzzle::Cards };
        let capacities = (0..random.usize(2..7)).map(|_| random.usize(1..12)).collect();
        if let Ok(layout) = Layout::new(puzzle, random.usize(1..26), capacities) {
            walk::<u64>(&layout, &mut random);
            walk::<u128>(&layout, &mut random);
            assert!(walk::<Box<[u16]>>(&layout, &mut random));
        }
    }
}
