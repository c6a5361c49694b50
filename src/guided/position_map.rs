//! A hash table from positions to small numbers, which all threads share.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard};

use foldhash::quality::FixedState;
use hashbrown::HashTable;
use itertools::Itertools;
use rayon::prelude::*;

use crate::by_rules::{Key, Kinds, Packing, with_packing};
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Position};

/// The table is cut into so many parts, each of which is locked, and grows, by itself.
const SHARDS: usize = 64;

/// It does not tell apart positions that differ only by exchanges within kinds. The trait hides
/// the width of the keys, so that the search is compiled once.
pub trait PositionMap: Send + Sync {
    fn len(&self) -> usize;

    fn bytes(&self) -> usize;

    /// Lets it grow to about this many `bytes` in all. It never shrinks.
    fn allow(&mut self, bytes: usize);

    fn get(&self, position: &Position) -> Option<u32>;

    /// Adds a position, unless it is there. Says whether there was room.
    fn add(&self, position: &Position, value: u32) -> bool;

    /// Raises a position's value to `value`. If it is full, it forgets the lesser half of the values.
    fn raise(&self, position: &Position, value: u32);

    /// Adds the neighbours of the positions that have `value`, with the next value. Gives the
    /// number of moves that it made, or none if there was no room.
    fn add_neighbours(&self, value: u32, control: &Control) -> Result<Option<u64>>;
}

/// An empty map, which may not grow yet.
pub fn position_map(layout: &Layout, kinds: &Kinds) -> Box<dyn PositionMap> {
    fn boxed<K: Key + 'static>(packing: &Packing<K>) -> Box<dyn PositionMap> {
        Box::new(Shards::<K> {
            layout: packing.layout().clone(),
            kinds: packing.kinds().clone(),
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            most_bytes: 0,
        })
    }
    with_packing!(layout, kinds, |packing| boxed(packing))
}

type Shard<K> = HashTable<(K, u32)>;

struct Shards<K> {
    layout: Layout,
    kinds: Kinds,
    shards: Vec<Mutex<Shard<K>>>,
    /// What each shard may take.
    most_bytes: usize,
}

fn hash<K: Key>(key: &K) -> u64 {
    FixedState::default().hash_one(key)
}

fn lock<K>(shard: &Mutex<Shard<K>>) -> MutexGuard<'_, Shard<K>> {
    shard.lock().expect("no thread panics with a shard in hand")
}

fn insert<K: Key>(shard: &mut Shard<K>, entry: (K, u32)) {
    shard.insert_unique(hash(&entry.0), entry, |(key, _)| hash(key));
}

impl<K: Key> Shards<K> {
    fn packing(&self) -> Packing<'_, K> {
        Packing::new(&self.layout, &self.kinds).expect("the keys were chosen to fit")
    }

    /// A table uses the lowest and the highest bits of a hash, so middle ones choose the shard.
    fn shard(&self, key: &K) -> MutexGuard<'_, Shard<K>> {
        lock(&self.shards[(hash(key) >> 40) as usize % SHARDS])
    }

    /// With what its keys will have on the heap once it is full.
    fn bytes_of(&self, shard: &Shard<K>) -> usize {
        shard.allocation_size() + shard.capacity() * (self.packing().key_bytes() - size_of::<K>())
    }

    /// A full table doubles.
    fn has_room(&self, shard: &Shard<K>) -> bool {
        shard.len() < shard.capacity() || 2 * self.bytes_of(shard) < self.most_bytes
    }

    fn add_key(&self, key: K, value: u32) -> bool {
        let mut shard = self.shard(&key);
        if shard.find(hash(&key), |entry| entry.0 == key).is_some() {
            return true;
        }
        self.has_room(&shard).then(|| insert(&mut shard, (key, value))).is_some()
    }
}

impl<K: Key> PositionMap for Shards<K> {
    fn len(&self) -> usize {
        self.shards.iter().map(|shard| lock(shard).len()).sum()
    }

    fn bytes(&self) -> usize {
        self.shards.iter().map(|shard| self.bytes_of(&lock(shard))).sum()
    }

    fn allow(&mut self, bytes: usize) {
        self.most_bytes = bytes / SHARDS;
    }

    fn get(&self, position: &Position) -> Option<u32> {
        let key = self.packing().pack(position);
        self.shard(&key).find(hash(&key), |entry| entry.0 == key).map(|&(_, value)| value)
    }

    fn add(&self, position: &Position, value: u32) -> bool {
        self.add_key(self.packing().pack(position), value)
    }

    fn raise(&self, position: &Position, value: u32) {
        let key = self.packing().pack(position);
        let mut shard = self.shard(&key);
        if let Some((_, old)) = shard.find_mut(hash(&key), |entry| entry.0 == key) {
            *old = value.max(*old);
            return;
        }
        if !self.has_room(&shard) {
            // Removing entries one by one would leave tombstones, and make the table double.
            let mut entries = shard.drain().collect_vec();
            entries.sort_unstable_by_key(|&(_, value)| value);
            entries.drain(entries.len().div_ceil(2)..).for_each(|entry| insert(&mut shard, entry));
        }
        if self.has_room(&shard) {
            insert(&mut shard, (key, value));
        }
    }

    fn add_neighbours(&self, value: u32, control: &Control) -> Result<Option<u64>> {
        let packing = self.packing();
        let expand = |shard: &Mutex<Shard<K>>| {
            let has_value = |(key, own): &(K, u32)| (*own == value).then(|| key.clone());
            let keys = lock(shard).iter().filter_map(has_value).collect_vec();
            let (mut moves, mut has_room) = (0, true);
            for key in keys {
                control.check()?;
                packing.each_move(&key, |transfer| {
                    moves += 1;
                    has_room &= self.add_key(packing.after(&key, transfer), value + 1);
                });
                if !has_room {
                    return Ok(None);
                }
            }
            Ok(Some(moves))
        };
        control.install(|| self.shards.par_iter().map(expand).sum())
    }
}

#[test]
fn a_full_map_forgets_but_never_confuses() {
    let layout = Layout::cards(7, &[7, 1]).unwrap();
    let mut map = position_map(&layout, &Kinds::told_apart_by(&layout, &[layout.default_goal()]));
    let position = |order| Position::new(&layout, vec![order, Vec::new()]).unwrap();
    let positions = (0..7).permutations(7).map(position).collect_vec();
    for (bytes, least_kept) in [(1 << 16, 1_000), (1 << 20, positions.len())] {
        map.allow(bytes);
        for (value, position) in (0..).zip(&positions) {
            map.raise(position, value);
            map.raise(position, 0);
        }
        assert!(map.len() >= least_kept && map.bytes() <= bytes, "{}", map.len());
        assert!((0..).zip(&positions).all(|(n, it)| map.get(it).is_none_or(|value| value == n)));
    }
}
