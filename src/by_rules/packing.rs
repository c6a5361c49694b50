//! Positions as keys, and the moves on them.

use itertools::Itertools;

use super::keys::{Digit, Key, Transfer};
use super::kinds::{Kind, Kinds};
use crate::puzzle::{Layout, Position};

/// The digit that stands between two tracks. A wagon's digit is its kind plus one.
const GAP: Digit = 0;

/// Writes each position of a layout as a [`Key`]: the tracks in turn, each from its closed end,
/// with a gap between two. A key has only the kind of each wagon, and so stands for every position
/// that differs from one by exchanges within kinds.
pub struct Packing<'a, K> {
    layout: &'a Layout,
    kinds: &'a Kinds,
    bits: u32,
    key_bytes: usize,
    key: std::marker::PhantomData<K>,
}

/// Evaluates `$body` with `$packing` bound to the narrowest [`Packing`] that serves.
macro_rules! with_packing {
    ($layout:expr, $kinds:expr, |$packing:ident| $body:expr) => {{
        use $crate::by_rules::Packing;
        if let Some($packing) = &Packing::<u64>::new($layout, $kinds) {
            $body
        } else if let Some($packing) = &Packing::<u128>::new($layout, $kinds) {
            $body
        } else {
            let $packing = &Packing::<Box<[u16]>>::new($layout, $kinds).expect("any length fits");
            $body
        }
    }};
}

pub(crate) use with_packing;

impl<'a, K: Key> Packing<'a, K> {
    /// None if the positions do not fit into a `K`.
    pub fn new(layout: &'a Layout, kinds: &'a Kinds) -> Option<Self> {
        let bits = kinds.len().ilog2() + 1;
        let key_bytes = K::bytes(layout.wagons() + layout.tracks() - 1, bits)?;
        Some(Self { layout, kinds, bits, key_bytes, key: std::marker::PhantomData })
    }

    pub fn layout(&self) -> &'a Layout {
        self.layout
    }

    pub fn kinds(&self) -> &'a Kinds {
        self.kinds
    }

    /// The memory that one key takes, with what it has on the heap.
    pub fn key_bytes(&self) -> usize {
        self.key_bytes
    }

    /// The places of a key in turn: the kind of a wagon, or none between two tracks.
    #[inline]
    pub fn places(&self, key: &K) -> impl Iterator<Item = Option<Kind>> {
        let places = 0..self.layout.wagons() + self.layout.tracks() - 1;
        places.map(|place| key.digit(place, self.bits).checked_sub(1))
    }

    /// The key that has these [`places`](Self::places).
    pub fn key(&self, places: impl Iterator<Item = Option<Kind>>) -> K {
        K::from_digits(places.map(|place| place.map_or(GAP, |kind| kind + 1)), self.bits)
    }

    pub fn pack(&self, position: &Position) -> K {
        let tracks = position.stacks().iter().flat_map(|stack| {
            std::iter::once(None).chain(stack.iter().map(|&wagon| Some(self.kinds.of(wagon))))
        });
        self.key(tracks.skip(1))
    }

    /// One of the positions that a key stands for.
    pub fn unpack(&self, key: &K) -> Position {
        let mut unused = self.kinds.all().iter().map(|it| it.iter().copied()).collect_vec();
        let mut stacks = vec![Vec::new(); self.layout.tracks()];
        let mut track = 0;
        for place in self.places(key) {
            match place {
                Some(kind) => stacks[track].extend(unused[usize::from(kind)].next()),
                None => track += 1,
            }
        }
        Position::from_valid(self.layout, stacks)
    }

    /// The key with every wagon of the first kind. Two keys have the same shape if their tracks
    /// have the same lengths.
    pub fn shape(&self, key: &K) -> K {
        self.key(self.places(key).map(|place| place.map(|_| 0)))
    }

    /// The number of wagons on each track.
    pub fn lengths(&self, key: &K) -> Vec<usize> {
        let mut lengths = vec![0; self.layout.tracks()];
        let mut track = 0;
        for place in self.places(key) {
            match place {
                Some(_) => lengths[track] += 1,
                None => track += 1,
            }
        }
        lengths
    }

    /// Visits each legal move, as what it does to `key` and to every other key of that shape.
    #[inline]
    pub fn each_move(&self, key: &K, mut visit: impl FnMut(Transfer)) {
        // Track t lies between the places `starts[t]` and `starts[t + 1] - 1`.
        let mut starts = Vec::with_capacity(self.layout.tracks() + 1);
        starts.push(0);
        starts.extend(self.places(key).positions(|place| place.is_none()).map(|gap| gap + 1));
        starts.push(self.layout.wagons() + self.layout.tracks());
        let end = |track: usize| starts[track + 1] - 1;
        let length = |track: usize| end(track) - starts[track];
        self.layout.moves_of_shape(length).for_each(|step| {
            let (from, to, count) = step.carries(length(0));
            visit(Transfer { from: end(from) as u16, to: end(to) as u16, count: count as u16 });
        });
    }

    /// The key after one of [its moves](Self::each_move).
    #[inline]
    pub fn after(&self, key: &K, transfer: Transfer) -> K {
        key.after(transfer, self.bits)
    }
}
