//! The exact distances of the positions near the goals.
//!
//! Any other position is farther than the radius. That makes the search one from both ends, which
//! serves where tables do not: on very large layouts, and among wagons that are alike.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::keys::{Keys, Value};
use super::steps::{make, weight};
use super::store::Store;
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Position};
use crate::search::hashed::{Set, with_packing};

/// What it is first allowed to spend on listing the goals.
const FIRST_PRICE: u64 = 2_000;

/// A hashed ball around the goals.
pub struct Perimeter {
    distances: Store,
    /// It has every position within this distance. None until the goals have been listed.
    radius: Option<usize>,
    /// The work that one more level would take, unless there can be none.
    price: Option<u64>,
    /// Whether it has every position that can reach a goal.
    complete: bool,
    /// How many positions are within the radius. An interrupted level leaves others in the store.
    within: usize,
}

impl Perimeter {
    pub fn new(keys: &Keys) -> Self {
        let distances = Store::new(keys.words());
        Self { distances, radius: None, price: Some(FIRST_PRICE), complete: false, within: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.distances.bytes()
    }

    pub fn price(&self) -> Option<u64> {
        self.price
    }

    /// Whether a position that it lacks is sure to need more than so many moves.
    pub fn covers(&self, moves: usize) -> bool {
        self.radius.is_some_and(|radius| moves <= radius)
    }

    /// The distance of the position with this key, if it is in the ball.
    pub fn distance(&self, key: &[u64]) -> Option<usize> {
        self.distances.get(key).map(|distance| distance as usize)
    }

    /// The fewest moves that a position outside the ball can need. None if it has no way at all.
    pub fn beyond(&self) -> Option<usize> {
        (!self.complete).then(|| self.radius.map_or(0, |radius| radius + 1))
    }

    /// Adds a level, if that can be done within so many bytes in all.
    pub fn grow(
        &mut self,
        layout: &Layout,
        goals: &[Pattern],
        keys: &Keys,
        bytes: usize,
        control: &Control,
    ) -> Result<()> {
        self.distances.allow(bytes);
        match self.radius {
            None => with_packing!(layout, keys.kinds(), |packing| {
                let goals = Set::new(packing, goals);
                self.list_goals(layout, keys, goals.keys().map(|goal| packing.unpack(&goal)));
            }),
            Some(radius) => control.install(|| self.add_level(layout, keys, radius, control))?,
        }
        Ok(())
    }

    fn list_goals(&mut self, layout: &Layout, keys: &Keys, goals: impl Iterator<Item = Position>) {
        let Some(price) = self.price.take() else { return };
        let mut spent = 0;
        let mut moves = 0;
        for goal in goals {
            spent += 4 * weight(layout);
            if spent > price {
                self.price = Some(4 * price);
                return;
            }
            if self.distances.add(&keys.of(&goal), 0).is_none() {
                return;
            }
            moves += layout.moves(&goal).count() as u64;
        }
        self.radius = Some(0);
        self.within = self.distances.len();
        self.price = Some(moves * weight(layout));
    }

    fn add_level(
        &mut self,
        layout: &Layout,
        keys: &Keys,
        radius: usize,
        control: &Control,
    ) -> Result<()> {
        let full = AtomicBool::new(false);
        let [expanded, tried] = [0; 2].map(AtomicU64::new);
        (0..self.distances.parts()).into_par_iter().try_for_each(|part| {
            let mut position = layout.sorted();
            let mut key = Vec::new();
            let mut steps = Vec::new();
            for known in self.distances.keys_with(radius as Value, part).chunks(keys.words()) {
                control.check()?;
                keys.read(known, &mut position);
                steps.clear();
                steps.extend(layout.moves(&position));
                for &step in &steps {
                    let back = make(layout, &mut position, step);
                    keys.write(&position, &mut key);
                    make(layout, &mut position, back);
                    if self.distances.add(&key, radius as Value + 1).is_none() {
                        full.store(true, Relaxed);
                        return Ok(());
                    }
                }
                expanded.fetch_add(1, Relaxed);
                tried.fetch_add(steps.len() as u64, Relaxed);
            }
            Result::<()>::Ok(())
        })?;
        self.price = None;
        // A level that did not fit leaves some true distances behind, and the radius as it was.
        if !full.into_inner() {
            let degree = tried.into_inner().div_ceil(expanded.into_inner().max(1));
            let added = (self.distances.len() - self.within) as u64;
            self.within = self.distances.len();
            self.radius = Some(radius + 1);
            self.complete = added == 0;
            self.price = (added > 0).then(|| 2 * added * degree * weight(layout));
        }
        Ok(())
    }
}

#[test]
fn a_level_that_is_interrupted_after_its_last_new_position_is_not_the_last() {
    let layout = Layout::classic();
    let goals = [layout.default_goal()];
    let keys = Keys::new(&layout, crate::search::hashed::Kinds::told_apart_by(&layout, &goals));
    let mut perimeter = Perimeter::new(&keys);
    let grow = |it: &mut Perimeter| it.grow(&layout, &goals, &keys, 1 << 20, &Control::default());
    grow(&mut perimeter).unwrap();
    // This is what such an attempt leaves behind.
    for (_, next) in layout.neighbours(&layout.sorted()) {
        perimeter.distances.add(&keys.of(&next), 1);
    }
    grow(&mut perimeter).unwrap();
    assert_eq!(perimeter.beyond(), Some(2));
    assert!(perimeter.price().is_some());
}
