//! Breadth-first search on sorted lists of keys.
//!
//! Every move can be undone, so the neighbours of level d lie in the levels d − 1, d and d + 1, and
//! only the last two levels are kept. A level has one sorted list for each shape. To make a shape's
//! next list, play every move that leads to that shape, sort the results, and drop those that
//! are in the shape's last two lists. The shapes are independent, and the threads share them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::budget::{Budget, Lease};
use super::keys::{Key, Transfer};
use super::packing::Packing;
use crate::error::Result;

/// What it costs to move a list, beside the unit of work for each of its keys.
const WORK_AN_ARRIVAL: usize = 4;

/// The positions within some number of moves of a centre, of which it keeps the outermost.
pub struct Ball<'a, K> {
    packing: &'a Packing<'a, K>,
    budget: &'a Budget<'a>,
    radius: usize,
    /// The level `radius`, in the order of the shapes.
    rim: Vec<Bucket<'a, K>>,
    /// The level before it.
    inner: Vec<Bucket<'a, K>>,
}

/// The keys of one shape in one level.
pub struct Bucket<'a, K> {
    shape: K,
    /// Ascending, and not empty.
    pub keys: Box<[K]>,
    _lease: Lease<'a>,
}

/// A move that every key of a list makes.
struct Arrival<K> {
    /// The shape that it leads to.
    shape: K,
    /// The list, by its number in the rim.
    from: usize,
    transfer: Transfer,
}

/// Says whether a bucket has what a search is looking for.
type Sought<'a, K> = &'a (dyn Fn(&Bucket<K>) -> Result<bool> + Sync);

/// How a ball's growth by one level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// The ball has the new level.
    Grown,
    /// The new level has what was sought. The ball is as it was.
    Found,
    /// There is no new level: the ball is all that its centre can reach.
    Complete,
}

impl<'a, K: Key> Ball<'a, K> {
    /// A ball of radius 0.
    pub fn new(packing: &'a Packing<K>, centre: &[K], budget: &'a Budget) -> Result<Self> {
        let _sorting = budget.lease(2 * centre.len() * packing.key_bytes())?;
        let mut by_shape: Vec<_> = centre.iter().map(|key| (packing.shape(key), key)).collect();
        by_shape.par_sort_unstable();
        by_shape.dedup();
        let mut ball = Self { packing, budget, radius: 0, rim: Vec::new(), inner: Vec::new() };
        for run in by_shape.chunk_by(|a, b| a.0 == b.0) {
            let _lease = budget.lease(ball.list_bytes(run.len()))?;
            let keys = run.iter().map(|&(_, key)| key.clone()).collect();
            ball.rim.push(Bucket { shape: run[0].0.clone(), keys, _lease });
        }
        Ok(ball)
    }

    pub fn radius(&self) -> usize {
        self.radius
    }

    /// The positions that are exactly `radius` moves from the centre.
    pub fn rim(&self) -> &[Bucket<'a, K>] {
        &self.rim
    }

    /// How many keys the rim has.
    pub fn rim_len(&self) -> usize {
        self.rim.iter().map(|list| list.keys.len()).sum()
    }

    /// Whether one of the keys of `list` is on the rim.
    pub fn rim_meets(&self, list: &Bucket<K>) -> bool {
        let mut on_rim = finder(keys_of(&self.rim, &list.shape));
        list.keys.iter().any(&mut on_rim)
    }

    /// Adds a level, but gives up as soon as one of its lists is `sought`.
    pub fn grow(&mut self, sought: Sought<K>) -> Result<Growth> {
        let (arrivals, _lease) = self.arrivals()?;
        self.budget.spend(self.keys_moved(&arrivals) + WORK_AN_ARRIVAL * arrivals.len())?;
        let found = AtomicBool::new(false);
        let shapes = arrivals.par_chunk_by(|a, b| a.shape == b.shape);
        let lists = shapes.map(|arrivals| {
            if found.load(Relaxed) {
                return Ok(None);
            }
            let Some(list) = self.next_list(arrivals)? else { return Ok(None) };
            found.fetch_or(sought(&list)?, Relaxed);
            Ok(Some(list))
        });
        let next: Vec<_> = lists.filter_map(Result::transpose).collect::<Result<_>>()?;
        if found.into_inner() {
            return Ok(Growth::Found);
        }
        if next.is_empty() {
            return Ok(Growth::Complete);
        }
        self.inner = std::mem::replace(&mut self.rim, next);
        self.radius += 1;
        Ok(Growth::Grown)
    }

    /// Every move from every shape of the rim, in the order of the shapes that they lead to.
    fn arrivals(&self) -> Result<(Vec<Arrival<K>>, Lease<'a>)> {
        let degrees = self.rim.par_iter().map(|list| {
            let mut degree = 0;
            self.packing.each_move(&list.shape, |_| degree += 1);
            self.budget.control().check().map(|()| degree)
        });
        let count = degrees.sum::<Result<usize>>()?;
        let lease =
            self.budget.lease(count * (size_of::<Arrival<K>>() + self.packing.key_bytes()))?;
        let mut arrivals = Vec::with_capacity(count);
        for (from, list) in self.rim.iter().enumerate() {
            self.budget.control().check()?;
            self.packing.each_move(&list.shape, |transfer| {
                let shape = self.packing.after(&list.shape, transfer);
                arrivals.push(Arrival { shape, from, transfer });
            });
        }
        arrivals.par_sort_unstable_by(|a, b| a.shape.cmp(&b.shape));
        Ok((arrivals, lease))
    }

    /// The next level's list for the one shape that `arrivals` lead to, unless it is empty.
    fn next_list(&self, arrivals: &[Arrival<K>]) -> Result<Option<Bucket<'a, K>>> {
        let shape = &arrivals[0].shape;
        let count = self.keys_moved(arrivals);
        let mut lease = self.budget.lease(self.list_bytes(count))?;
        let mut keys = Vec::with_capacity(count);
        for arrival in arrivals {
            let before = self.rim[arrival.from].keys.iter();
            keys.extend(before.map(|key| self.packing.after(key, arrival.transfer)));
        }
        keys.sort_unstable();
        keys.dedup();
        for level in [&self.rim, &self.inner] {
            let mut is_old = finder(keys_of(level, shape));
            keys.retain(|key| !is_old(key));
        }
        if keys.is_empty() {
            return Ok(None);
        }
        let keys = keys.into_boxed_slice();
        lease.shrink_to(self.list_bytes(keys.len()));
        Ok(Some(Bucket { shape: shape.clone(), keys, _lease: lease }))
    }

    fn keys_moved(&self, arrivals: &[Arrival<K>]) -> usize {
        arrivals.iter().map(|arrival| self.rim[arrival.from].keys.len()).sum()
    }

    /// A list is there twice while the threads' lists are being joined into a level.
    fn list_bytes(&self, keys: usize) -> usize {
        2 * size_of::<Bucket<K>>() + (keys + 2) * self.packing.key_bytes()
    }
}

/// The keys that a level has in one shape.
fn keys_of<'a, K: Key>(level: &'a [Bucket<K>], shape: &K) -> &'a [K] {
    match level.binary_search_by(|list| list.shape.cmp(shape)) {
        Ok(number) => &level[number].keys,
        Err(_) => &[],
    }
}

/// Says whether keys, asked for in ascending order, are in a sorted list.
fn finder<K: Key>(list: &[K]) -> impl FnMut(&K) -> bool {
    let mut passed = 0;
    move |key| {
        while list.get(passed).is_some_and(|entry| entry < key) {
            passed += 1;
        }
        list.get(passed) == Some(key)
    }
}
