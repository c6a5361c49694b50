//! When to make a better bound, and with what memory.
//!
//! The work of the search is saved up. Once there is as much as the cheapest improvement costs,
//! that is made.

use super::balls::Balls;
use super::bounds::Bounds;
use super::tables::Offer;
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::Puzzle;

/// It does so much work before it thinks of any improvement.
const FIRST_PRICE: u64 = 2_000;
/// A table of the distances themselves is made at once, if that is its price or less
/// and there are no balls to be had.
const SMALL_GRAPH: u64 = 3 * FIRST_PRICE;

/// The work and the memory that the bounds may take.
pub struct Purse {
    /// The bytes for the bounds and the beams.
    memory: usize,
    /// Those of them that the caller has taken back.
    lent: usize,
    /// The work that has not yet been matched by any on the bounds.
    savings: u64,
    /// What to make next. If there is none, the next purchase only chooses one.
    wish: Option<Wish>,
    price: u64,
}

enum Wish {
    Table(Offer),
    Perimeter,
    Ball,
}

impl Purse {
    pub fn new(memory: usize, bounds: &mut Bounds) -> Self {
        bounds.memo.allow(memory / 4);
        let Bounds { layout, goals, tables, balls, .. } = bounds;
        *balls = Balls::new(layout, goals, memory / 3);
        let purse = Self { memory, lent: 0, savings: 0, wish: None, price: FIRST_PRICE };
        if balls.price().is_none()
            && let Some(offer) = tables.exact_offer(layout, goals, SMALL_GRAPH, memory / 2)
        {
            return Self { wish: Some(Wish::Table(offer)), price: 0, ..purse };
        }
        purse
    }

    pub fn memory(&self) -> usize {
        self.memory
    }

    /// The part of the memory that is kept free for beams.
    pub fn beam_bytes(&self) -> usize {
        self.memory / 16
    }

    /// The memory that nothing has taken yet.
    pub fn free_bytes(&self, bounds: &Bounds) -> usize {
        self.memory.saturating_sub(self.beam_bytes() + self.lent + bounds.bytes())
    }

    /// Leaves so many bytes to the caller. Nothing grows until the rest has been shared out again.
    pub fn lend(&mut self, bytes: usize, bounds: &mut Bounds) {
        self.lent = bytes;
        self.wish = None;
        self.price = 0;
        bounds.memo.allow(0);
    }

    /// From now on it buys nothing.
    pub fn close(&mut self) {
        self.wish = None;
        self.price = u64::MAX;
    }

    pub fn save(&mut self, work: u64) {
        self.savings += work;
    }

    /// The work that is still to be done before the next purchase.
    pub fn shortfall(&self) -> u64 {
        self.price.saturating_sub(self.savings)
    }

    /// Makes what it has saved up for, and chooses what to save up for next.
    pub fn buy(&mut self, bounds: &mut Bounds, control: &Control) -> Result<()> {
        let free = self.free_bytes(bounds);
        let Bounds { layout, goals, keys, tables, perimeter, balls, .. } = bounds;
        let unwatched = &control.clone().with_watcher(|_| {});
        let price = std::mem::take(&mut self.price);
        if let Some(wish) = self.wish.take() {
            self.savings -= price;
            match wish {
                Wish::Table(offer) => {
                    tables.make(layout, offer, unwatched)?;
                    if tables.is_exact() {
                        *balls = Balls::default();
                    }
                }
                Wish::Ball => control.install(|| balls.grow(layout, goals, free, unwatched))?,
                // While it grows, the threads hold copies of its parts.
                Wish::Perimeter => {
                    let bytes = usize::midpoint(perimeter.bytes(), free);
                    perimeter.grow(layout, goals, keys, bytes, control)?;
                }
            }
        }
        self.choose(bounds);
        Ok(())
    }

    /// Wishes for the cheapest of a ball, a table and a level of the perimeter, and lets the memo
    /// have the memory that this leaves. No table is made while there are balls to be had.
    fn choose(&mut self, bounds: &mut Bounds) {
        let free = self.free_bytes(bounds);
        let Bounds { layout, goals, keys, tables, perimeter, balls, memo, .. } = bounds;
        let rival = match balls.price() {
            Some(price) => Some((price, Wish::Ball)),
            None => tables
                .offer(layout, goals, tables.bytes() + free - free / 8)
                .map(|offer| (offer.price, Wish::Table(offer))),
        };
        let for_memo = match (&rival, perimeter.price()) {
            (Some(_), _) => free / 8,
            (None, Some(_)) => free / 3,
            (None, None) => free / 3 * 2,
        };
        memo.allow(memo.bytes() + for_memo);

        // Tables that name a good part of the wagons rule out most of what the perimeter would,
        // and on a small layout the first table comes soon, and names them all.
        let kinds = keys.kinds().len();
        let tables_serve = kinds > 5 && 4 * tables.strength() > kinds;
        let is_near = rival.as_ref().is_some_and(|&(price, _)| price < 5 * FIRST_PRICE);
        let surcharge = if tables_serve || is_near { 30 } else { 1 };
        // The first balls take in all of the perimeter.
        let level = perimeter.price().filter(|_| !balls.covers(0));
        let level = level.map(|price| (surcharge * price, Wish::Perimeter));
        let Some((price, wish)) = rival.into_iter().chain(level).min_by_key(|&(price, _)| price)
        else {
            return self.close();
        };
        // Among many piles the counting bound is better than any of them.
        let many_piles = layout.puzzle() == Puzzle::Cards && layout.tracks() > 5;
        self.price = if many_piles { 8 * price } else { price };
        self.wish = Some(wish);
    }
}
