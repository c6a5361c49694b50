//! A hash table from positions to small numbers, which all threads share.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard};

use foldhash::quality::FixedState;
use memmap2::MmapMut;

use super::keys::{VALUE_MASK, Value};

/// The table is cut into so many parts, each of which is locked, and grows, by itself.
const SHARDS: usize = 64;
/// The entries that a part has room for at first.
const FIRST_ROOM: usize = 16;
/// Fewer words than this are not worth a call to the system.
const FEWEST_MAPPED: usize = 512;

/// An entry is a key with its value in the bits that the key leaves free. No key is all zeros.
pub struct Store {
    /// The length of an entry, in words.
    words: usize,
    shards: Vec<Mutex<Shard>>,
    /// The most entries that a shard may have room for.
    most_room: usize,
}

/// Open addressing with linear probing, never more than three quarters full.
#[derive(Default)]
#[repr(align(64))]
struct Shard {
    /// The entries while they are few. Later they are in `pages`, which go back to the system when
    /// they are outgrown.
    heap: Vec<u64>,
    pages: Option<MmapMut>,
    room: usize,
    len: usize,
}

impl Store {
    /// An empty store for keys of so many `words`, which may not grow yet.
    pub fn new(words: usize) -> Self {
        Self { words, shards: (0..SHARDS).map(|_| Mutex::default()).collect(), most_room: 0 }
    }

    /// Lets it grow to about so many bytes in all. It never shrinks.
    pub fn allow(&mut self, bytes: usize) {
        self.most_room = bytes / SHARDS / (self.words * size_of::<u64>());
    }

    /// The memory that it takes now.
    pub fn bytes(&self) -> usize {
        let room: usize = self.shards.iter().map(|shard| lock(shard).room).sum();
        room * self.words * size_of::<u64>()
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| lock(shard).len).sum()
    }

    pub fn get(&self, key: &[u64]) -> Option<Value> {
        let (shard, hash) = self.shard(key);
        let place = shard.find(key, hash).ok()?;
        Some((shard.entries()[place * self.words] & VALUE_MASK) as Value)
    }

    /// Adds a key, unless it is there. Says whether it was new, or nothing if there is no room.
    pub fn add(&self, key: &[u64], value: Value) -> Option<bool> {
        let (mut shard, hash) = self.shard(key);
        if shard.find(key, hash).is_ok() {
            return Some(false);
        }
        shard.make_room(self.words, self.most_room).then(|| {
            shard.push(key, hash, value);
            true
        })
    }

    /// Raises the value of a key to `value`. Where there is no room for a new key, it takes the
    /// place of the entry with the least value among those that it collides with, if any.
    pub fn raise(&self, key: &[u64], value: Value) {
        let (mut shard, hash) = self.shard(key);
        let value_at = |shard: &Shard, place| shard.entries()[place * self.words] & VALUE_MASK;
        match shard.find(key, hash) {
            Ok(place) if value_at(&shard, place) < u64::from(value) => {
                shard.write(place, key, value)
            }
            Ok(_) => {}
            Err(_) if shard.make_room(self.words, self.most_room) => shard.push(key, hash, value),
            Err(vacancy) => {
                let rivals = shard.probes(hash).take_while(|&place| place != vacancy);
                if let Some(place) = rivals.min_by_key(|&place| value_at(&shard, place)) {
                    shard.write(place, key, value);
                }
            }
        }
    }

    /// How many parts there are.
    pub fn parts(&self) -> usize {
        SHARDS
    }

    /// The keys that have this value in one part, end to end.
    pub fn keys_with(&self, value: Value, part: usize) -> Vec<u64> {
        let shard = lock(&self.shards[part]);
        let mut keys = Vec::new();
        for entry in shard.entries().chunks_exact(self.words) {
            if entry[0] != 0 && entry[0] & VALUE_MASK == u64::from(value) {
                keys.push(entry[0] & !VALUE_MASK);
                keys.extend(&entry[1..]);
            }
        }
        keys
    }

    fn shard(&self, key: &[u64]) -> (MutexGuard<'_, Shard>, u64) {
        let hash = hash(key);
        (lock(&self.shards[hash as usize % SHARDS]), hash)
    }
}

fn lock(shard: &Mutex<Shard>) -> MutexGuard<'_, Shard> {
    shard.lock().expect("no thread panics with a shard in hand")
}

/// The hash of a key, or of an entry's key.
fn hash(key: &[u64]) -> u64 {
    let first = FixedState::default().hash_one(key[0] & !VALUE_MASK);
    key[1..].iter().fold(first, |hash, &word| FixedState::default().hash_one((hash, word)))
}

impl Shard {
    fn entries(&self) -> &[u64] {
        self.pages.as_deref().map_or(&self.heap, bytemuck::cast_slice)
    }

    /// The places at which to look for a key, in turn.
    fn probes(&self, hash: u64) -> impl Iterator<Item = usize> + use<> {
        let first = ((u128::from(hash) * self.room as u128) >> 64) as usize;
        (first..self.room).chain(0..first)
    }

    /// The place of a key, or else the vacancy where it belongs.
    fn find(&self, key: &[u64], hash: u64) -> Result<usize, usize> {
        let entries = self.entries();
        for place in self.probes(hash) {
            let entry = &entries[place * key.len()..][..key.len()];
            if entry[0] == 0 {
                return Err(place);
            }
            if (entry[0] ^ key[0]) & !VALUE_MASK == 0 && entry[1..] == key[1..] {
                return Ok(place);
            }
        }
        Err(0)
    }

    fn write(&mut self, place: usize, key: &[u64], value: Value) {
        let entries =
            self.pages.as_deref_mut().map_or(&mut self.heap[..], bytemuck::cast_slice_mut);
        let entry = &mut entries[place * key.len()..][..key.len()];
        entry.copy_from_slice(key);
        entry[0] |= u64::from(value);
    }

    /// Adds a key that is not there, and for which there is room.
    fn push(&mut self, key: &[u64], hash: u64, value: Value) {
        let vacancy = self.find(key, hash).expect_err("a new key");
        self.write(vacancy, key, value);
        self.len += 1;
    }

    /// Grows if it must and may, and says whether there is room for one more entry.
    fn make_room(&mut self, words: usize, most_room: usize) -> bool {
        if self.len < self.room / 4 * 3 {
            return true;
        }
        let room = (3 * self.room).max(FIRST_ROOM).min(most_room);
        if room < self.room + self.room / 4 + 4 {
            return false;
        }
        let mut larger = Self { room, ..Self::default() };
        if room * words < FEWEST_MAPPED {
            larger.heap = vec![0; room * words];
        } else {
            let Ok(pages) = MmapMut::map_anon(room * words * size_of::<u64>()) else {
                return false;
            };
            // Only advice: a system without huge pages is slower, and no less right.
            #[cfg(target_os = "linux")]
            let _ = pages.advise(memmap2::Advice::HugePage);
            larger.pages = Some(pages);
        }
        let old = std::mem::replace(self, larger);
        for entry in old.entries().chunks_exact(words).filter(|entry| entry[0] != 0) {
            self.push(entry, hash(entry), 0);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u64) -> [u64; 2] {
        [(number / 7 + 1) << 32, number % 7]
    }

    #[test]
    fn a_store_with_room_loses_nothing() {
        let mut store = Store::new(2);
        store.allow(1 << 24);
        for number in 0..50_000 {
            assert_eq!(store.add(&key(number), number as Value), Some(true));
        }
        assert_eq!(store.add(&key(9), 0), Some(false));
        assert!((0..50_000).all(|number| store.get(&key(number)) == Some(number as Value)));
        assert_eq!(store.get(&key(50_000)), None);
        let nines: Vec<u64> =
            (0..store.parts()).flat_map(|part| store.keys_with(9, part)).collect();
        assert_eq!(nines, key(9));
    }

    #[test]
    fn a_full_store_forgets_but_never_confuses() {
        let mut store = Store::new(2);
        store.allow(1 << 16);
        for number in 0..50_000 {
            store.raise(&key(number), number as Value);
            store.raise(&key(number), 0);
        }
        let kept = (0..50_000).filter_map(|number| Some((number, store.get(&key(number))?)));
        let kept: Vec<_> = kept.collect();
        assert!(
            kept.len() > 2_000 && kept.iter().all(|&(number, value)| number == u64::from(value))
        );
        assert!(store.bytes() <= 1 << 16 && store.add(&key(50_000), 0).is_none());
    }
}
