//! Positions as strings of bits, with room for a number beside them.

use crate::puzzle::{Layout, Position};
use crate::search::hashed::Kinds;

/// What a key may have beside it.
pub type Value = u32;

const VALUE_BITS: u32 = 24;
/// The bits of a key's first word that are left free for a [`Value`].
pub const VALUE_MASK: u64 = (1 << VALUE_BITS) - 1;

/// Writes a position as a one, and then for each track its length and the kinds of its wagons.
/// So positions that differ only by exchanges within kinds, which are equally far from the goals,
/// have one key.
pub struct Keys {
    kinds: Kinds,
    kind_bits: u32,
    /// The bits of each track's length.
    length_bits: Vec<u32>,
    words: usize,
}

impl Keys {
    pub fn new(layout: &Layout, kinds: Kinds) -> Self {
        let kind_bits = kinds.len().next_power_of_two().ilog2();
        let rooms = (0..layout.tracks()).map(|track| layout.room(track));
        let length_bits: Vec<u32> = rooms.map(|room| room.ilog2() + 1).collect();
        let bits = VALUE_BITS + 1 + length_bits.iter().sum::<u32>();
        let words = (bits as usize + layout.wagons() * kind_bits as usize).div_ceil(64);
        Self { kinds, kind_bits, length_bits, words }
    }

    pub fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    /// The length of every key.
    pub fn words(&self) -> usize {
        self.words
    }

    /// The key of a position.
    pub fn of(&self, position: &Position) -> Vec<u64> {
        let mut key = Vec::new();
        self.write(position, &mut key);
        key
    }

    /// The same, in the memory of another key.
    pub fn write(&self, position: &Position, key: &mut Vec<u64>) {
        key.clear();
        let mut word = 1 << VALUE_BITS;
        let mut used = VALUE_BITS + 1;
        let mut put = |number: u64, bits: u32| {
            word |= number << used;
            used += bits;
            if used >= 64 {
                key.push(word);
                used -= 64;
                word = number >> (bits - used);
            }
        };
        for (stack, &bits) in position.stacks().iter().zip(&self.length_bits) {
            put(stack.len() as u64, bits);
            for &wagon in stack {
                put(self.kinds.of(wagon).into(), self.kind_bits);
            }
        }
        key.resize(self.words, word);
    }

    /// Makes `position` one of those that have this key.
    pub fn read(&self, key: &[u64], position: &mut Position) {
        let mut used = VALUE_BITS as usize + 1;
        let mut take = |bits: u32| {
            let word = |index| u128::from(key.get(index).copied().unwrap_or(0));
            let window = (word(used / 64) | word(used / 64 + 1) << 64) >> (used % 64);
            used += bits as usize;
            window as usize & ((1 << bits) - 1)
        };
        let mut dealt = vec![0; self.kinds.len()];
        for (track, &bits) in self.length_bits.iter().enumerate() {
            let stack = position.stack_mut(track);
            stack.clear();
            for _ in 0..take(bits) {
                let kind = take(self.kind_bits);
                stack.push(self.kinds.wagons(kind as u16)[dealt[kind]]);
                dealt[kind] += 1;
            }
        }
    }
}
