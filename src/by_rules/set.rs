//! A union of patterns as keys: how many positions it has, which keys, and how many to a key.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::automaton::{Automaton, Depth, Prefix};
use super::budget::{Budget, Listed};
use super::keys::Key;
use super::kinds::{Kind, Kinds};
use super::packing::Packing;
use crate::control::Control;
use crate::error::{Result, too_large};
use crate::graph::Counts;
use crate::puzzle::{Layout, Pattern, Position};

/// A list of keys that gets this long is worth the time that it takes to foresee its length.
pub const LONG_LIST: usize = 1 << 16;

/// The positions that match one of some patterns, which may name any wagons.
pub struct KeySet<'a, K> {
    packing: &'a Packing<'a, K>,
    patterns: &'a [Pattern],
    automaton: Automaton<'a>,
    positions_a_key: BigUint,
}

/// The part of a set that some keys stand for.
pub struct Share<K> {
    pub positions: BigUint,
    /// The first of the keys that stand for any, as many as were to be kept.
    pub first_keys: Vec<K>,
}

/// How many positions match one of `patterns`. It lists none of them.
///
/// ```
/// let classic = inglenook::puzzle::Layout::classic();
/// let trains = [classic.pattern("*|*|*|45678")?];
/// let count = inglenook::search::count_positions(&classic, &trains, &Default::default())?;
/// assert_eq!(count, 60_u8.into());
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn count_positions(
    layout: &Layout,
    patterns: &[Pattern],
    control: &Control,
) -> Result<BigUint> {
    layout.check_patterns(patterns)?;
    if patterns.contains(&Pattern::anywhere(layout))
        && let Ok(counts) = Counts::of(layout)
    {
        return Ok(counts.positions);
    }
    // With one class, prefixes differ only in where their gaps are, and those of one depth are joined.
    let budget = Budget::new(control);
    let _automaton = budget.lease(Automaton::bytes(patterns))?;
    let automaton = Automaton::new(layout, patterns, &Kinds::told_apart_by(layout, &[]));
    let add = |layer: &mut BTreeMap<Depth, Prefix>, prefix: Option<Prefix>| {
        let Some(mut prefix) = prefix else { return };
        if let Some(other) = layer.remove(&prefix.depth) {
            prefix = prefix.join(other);
        }
        layer.insert(prefix.depth, prefix);
    };
    let mut layer = BTreeMap::new();
    add(&mut layer, automaton.start(false));
    for unplaced in (1..=layout.wagons()).rev() {
        let mut next = BTreeMap::new();
        let mut leases = Vec::new();
        while let Some((_, prefix)) = layer.pop_first() {
            // For itself and the two that it makes.
            leases.push(budget.lease(3 * prefix.bytes())?);
            add(&mut layer, automaton.after_gap(&prefix));
            add(&mut next, automaton.after_wagon(&prefix, 0, unplaced));
        }
        layer = next;
    }
    Ok(layer.values().map(Prefix::count).sum())
}

impl<'a, K: Key> KeySet<'a, K> {
    pub fn new(packing: &'a Packing<K>, patterns: &'a [Pattern]) -> Self {
        let automaton = Automaton::new(packing.layout(), patterns, packing.kinds());
        Self { packing, patterns, automaton, positions_a_key: packing.kinds().exchanges() }
    }

    /// Each key that stands for a position of the set, once, in ascending order. They are found as
    /// they are asked for, so the set may be of any size.
    pub fn keys(&self) -> impl Iterator<Item = K> {
        let layout = self.packing.layout();
        let mut walk = Walk::new(self, false);
        // The digit to try next: 0 for a gap, or a class plus one.
        let mut digit = 0;
        std::iter::from_fn(move || {
            loop {
                let depth = walk.prefixes.last()?.depth;
                if depth.unplaced > 0 && digit <= self.packing.kinds().len() as Kind {
                    digit = if walk.push(digit.checked_sub(1)) { 0 } else { digit + 1 };
                    continue;
                }
                let gaps = std::iter::repeat_n(None, layout.tracks() - 1 - depth.track);
                let places = walk.places.iter().copied().chain(gaps);
                let key = (depth.unplaced == 0).then(|| self.packing.key(places));
                digit = walk.pop().map_or(1, |class| class + 2);
                if key.is_some() {
                    return key;
                }
            }
        })
    }

    /// Whether a list of the keys may fit. None stands for more positions than there are exchanges.
    pub fn may_be_listed(&self, control: &Control) -> Result<bool> {
        let positions = count_positions(self.packing.layout(), self.patterns, control)?;
        Ok(positions / &self.positions_a_key * self.packing.key_bytes() <= control.memory().into())
    }

    /// All the keys. If they are far too many it refuses at once, and says `what` they are.
    pub fn list<'b>(&self, what: &str, budget: &'b Budget) -> Result<Listed<'b, K>> {
        let mut keys = Listed::new(self.packing.key_bytes(), budget);
        for key in self.keys() {
            keys.push(key)?;
            if keys.len() == LONG_LIST && !self.may_be_listed(budget.control())? {
                let limit = budget.control().describe_memory_limit();
                too_large!("{what} are too many to list in memory: {limit}");
            }
        }
        Ok(keys)
    }

    /// The positions of the set that `keys` stand for. They must ascend, and be of one shape.
    pub fn share(&self, keys: &[K], keep: usize, control: &Control) -> Result<Share<K>> {
        let mut share = Share::default();
        let lengths = self.packing.lengths(&keys[0]);
        let fitting: Vec<_> = self.patterns.iter().filter(|it| it.allows(&lengths)).collect();
        if fitting.is_empty() {
            return Ok(share);
        }
        if fitting.into_iter().any(names_no_wagon) {
            let first_keys = keys.iter().take(keep).cloned().collect();
            return Ok(Share { positions: &self.positions_a_key * keys.len(), first_keys });
        }
        let mut walk = Walk::new(self, false);
        for batch in keys.chunks(1024) {
            control.check()?;
            for key in batch {
                let Some(whole) = walk.read(key) else { continue };
                share.positions += whole.count();
                if share.first_keys.len() < keep {
                    share.first_keys.push(key.clone());
                }
            }
        }
        Ok(share)
    }

    /// The positions of the set that a key stands for: all of them, or [`HARDEST`](crate::answers::HARDEST) at least.
    pub fn examples(&self, key: &K) -> Vec<Position> {
        let lengths = self.packing.lengths(key);
        let mut walk = Walk::new(self, true);
        let examples = walk.read(key).into_iter().flat_map(Prefix::examples);
        let positions = examples.map(|wagons| {
            let mut wagons = wagons.iter().copied();
            let stacks = lengths.iter().map(|&length| wagons.by_ref().take(length).collect());
            Position::from_valid(self.packing.layout(), stacks.collect())
        });
        positions.collect()
    }
}

fn names_no_wagon(pattern: &Pattern) -> bool {
    pattern.stacks().iter().flatten().all(|&word| word.is_wildcard())
}

impl<K> Default for Share<K> {
    fn default() -> Self {
        Self { positions: BigUint::ZERO, first_keys: Vec::new() }
    }
}

impl<K> Share<K> {
    /// Adds the share of some later keys.
    pub fn and(mut self, later: Self, keep: usize) -> Self {
        self.positions += later.positions;
        self.first_keys.extend(later.first_keys);
        self.first_keys.truncate(keep);
        self
    }
}

/// Some first places of a key, to which places are added and from which they are taken back.
struct Walk<'a, K> {
    set: &'a KeySet<'a, K>,
    places: Vec<Option<Kind>>,
    /// Entry n is for the first n places.
    prefixes: Vec<Prefix>,
    /// How many wagons of each class have no place yet.
    left: Vec<usize>,
}

impl<'a, K: Key> Walk<'a, K> {
    fn new(set: &'a KeySet<K>, with_examples: bool) -> Self {
        let prefixes = set.automaton.start(with_examples).into_iter().collect();
        Self { set, places: Vec::new(), prefixes, left: set.packing.kinds().sizes() }
    }

    /// Goes to a whole key, unless it stands for no position of the set. It reads only the places
    /// in which the key differs from the last, and in a sorted list those are few.
    fn read(&mut self, key: &K) -> Option<&Prefix> {
        let places = || self.set.packing.places(key);
        let shared = places().zip(&self.places).take_while(|(new, old)| new == *old).count();
        let rest = places().skip(shared);
        while self.places.len() > shared {
            self.pop();
        }
        for place in rest {
            if !self.push(place) {
                return None;
            }
        }
        self.prefixes.last()
    }

    /// Adds a place, unless no position of the set begins so.
    fn push(&mut self, place: Option<Kind>) -> bool {
        let Some(prefix) = self.prefixes.last() else { return false };
        let longer = match place {
            None => self.set.automaton.after_gap(prefix),
            Some(class) if self.left[usize::from(class)] == 0 => None,
            Some(class) => {
                self.set.automaton.after_wagon(prefix, class, self.left[usize::from(class)])
            }
        };
        let Some(longer) = longer else { return false };
        if let Some(class) = place {
            self.left[usize::from(class)] -= 1;
        }
        self.places.push(place);
        self.prefixes.push(longer);
        true
    }

    /// Takes back the last place, and gives its class.
    fn pop(&mut self) -> Option<Kind> {
        self.prefixes.pop();
        let class = self.places.pop()??;
        self.left[usize::from(class)] += 1;
        Some(class)
    }
}
