//! Decks of puzzles of a chosen difficulty.
//!
//! Where many starts are of that difficulty, it draws starts until it has enough. Otherwise it goes
//! through them all, and keeps those with the least hashes under the seed. Either way each has the
//! same chance, and the deck depends on the seed alone.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use itertools::{Itertools, chain};
use num_bigint::BigUint;
use xxhash_rust::xxh64::xxh64;

use super::sample::Sampler;
use crate::Setting;
use crate::control::Control;
use crate::error::{Error, Result, too_large};
use crate::puzzle::{Layout, Pattern, Position};
use crate::search::hashed::{Kinds, Set, with_packing};
use crate::search::{self, At, Guide};

/// The most puzzles in a deck.
pub const MAX_DECK: usize = 1_000_000;
/// With no more starts than this, it goes through them all at once.
const FEW: u32 = 20_000;
/// Drawing is given up when it has missed so many times for each hit, and a few times more.
const MISSES: usize = 100;

/// Different starts for one goal, each with the fewest moves that it needs. Starts are not
/// different if only wagons that are alike, or that no pattern names, have changed places.
///
/// ```
/// let classic = inglenook::puzzle::Layout::classic();
/// let (starts, goal) = ([classic.pattern("shuffled")?], classic.pattern("train")?);
/// let deck = inglenook::plan::Deck::deal(&classic, &starts, &goal, 17..=17, 20, 1, &Default::default())?;
/// assert_eq!(deck.puzzles().len(), 13);
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deck {
    goal: Pattern,
    puzzles: Vec<(Position, usize)>,
}

impl Deck {
    /// Draws `count` puzzles evenly from those that need so many `moves`, or all if there are fewer.
    pub fn deal(
        layout: &Layout,
        starts: &[Pattern],
        goal: &Pattern,
        moves: RangeInclusive<usize>,
        count: usize,
        seed: u64,
        control: &Control,
    ) -> Result<Self> {
        let goals = std::slice::from_ref(goal);
        layout.check_patterns(starts)?;
        layout.check_patterns(goals)?;
        if count > MAX_DECK {
            too_large!("{}: {count} puzzles are more than the limit of {MAX_DECK}", Setting::Count);
        }
        let own = count as u128 * (400 + 64 * layout.tracks() + 8 * layout.wagons()) as u128;
        control.check_memory(own, "the deck")?;
        let control = &control.alone().with_memory(control.memory() - own as u64);
        let kinds = Kinds::told_apart_by(layout, &[starts, goals].concat());
        let dealer = Dealer { layout, starts, goals, kinds, moves, count, seed, control };
        Ok(Self { goal: goal.clone(), puzzles: dealer.deal()? })
    }

    /// The goal of every puzzle.
    pub fn goal(&self) -> &Pattern {
        &self.goal
    }

    /// Each start, and its moves.
    pub fn puzzles(&self) -> &[(Position, usize)] {
        &self.puzzles
    }

    /// Writes a CSV table with the columns `from`, `to` and `moves`.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        // No name can hold a comma or a quote, so no cell needs quoting.
        writeln!(out, "from,to,moves")?;
        for (start, moves) in &self.puzzles {
            writeln!(out, "{start},{},{moves}", self.goal)?;
        }
        Ok(())
    }
}

struct Dealer<'a> {
    layout: &'a Layout,
    starts: &'a [Pattern],
    goals: &'a [Pattern],
    kinds: Kinds,
    moves: RangeInclusive<usize>,
    count: usize,
    seed: u64,
    control: &'a Control,
}

/// A start's hash under the seed, and then the kinds of its wagons, which tell it from the others.
type Rank = (u64, Vec<u16>);

/// The puzzles of the least ranks so far.
type Hand = BTreeMap<Rank, (Position, usize)>;

impl Dealer<'_> {
    fn deal(&self) -> Result<Vec<(Position, usize)>> {
        let different = search::count_positions(self.layout, self.starts, self.control)?
            / self.kinds.exchanges();
        let hand = if different <= FEW.into() {
            self.try_each()?
        } else if let Some(drawn) = self.draw()? {
            return Ok(drawn);
        } else {
            self.list(&different)?
        };
        Ok(hand.into_values().collect())
    }

    fn rank(&self, start: &Position) -> Rank {
        let kinds = |stack: &Vec<_>| stack.iter().map(|&wagon| self.kinds.of(wagon)).collect_vec();
        let stacks = start.stacks().iter().flat_map(|stack| chain(kinds(stack), [u16::MAX]));
        let string = stacks.collect_vec();
        let bytes = string.iter().flat_map(|kind| kind.to_le_bytes()).collect_vec();
        (xxh64(&bytes, self.seed), string)
    }

    /// The moves that a start needs, if they are among those that are wanted.
    fn grade(&self, guide: &mut Guide, start: &Position) -> Result<Option<usize>> {
        let (fewest, most) = (*self.moves.start(), *self.moves.end());
        if most < usize::MAX && !guide.is_within(start, most)?
            || fewest > 0 && guide.is_within(start, fewest - 1)?
        {
            return Ok(None);
        }
        guide.distance(start)
    }

    /// Draws starts until it has enough, unless too few of them will do.
    fn draw(&self) -> Result<Option<Vec<(Position, usize)>>> {
        let sampler = Sampler::new(self.layout, self.starts, self.control)?;
        let mut guide = Guide::new(self.layout, self.goals, self.control)?;
        let mut dice = fastrand::Rng::with_seed(self.seed);
        let mut drawn = IndexMap::new();
        let mut draws = 0;
        while drawn.len() < self.count {
            draws += 1;
            if draws > MISSES * (drawn.len() + 20) {
                return Ok(None);
            }
            let start = sampler.draw(&mut dice, self.control)?;
            if let Some(moves) = self.grade(&mut guide, &start)? {
                drawn.entry(self.rank(&start)).or_insert((start, moves));
            }
        }
        Ok(Some(drawn.into_values().collect()))
    }

    /// Takes a start into the hand if its rank is low enough, and `grade` then gives its moves.
    fn offer(
        &self,
        hand: &mut Hand,
        start: &Position,
        grade: impl FnOnce() -> Result<Option<usize>>,
    ) -> Result<()> {
        let rank = self.rank(start);
        let is_full = hand.len() == self.count;
        if is_full && hand.last_key_value().is_none_or(|(last, _)| *last < rank) {
            return Ok(());
        }
        let Some(moves) = grade()? else { return Ok(()) };
        // Of the starts that are the same, it keeps the least, in whatever order they come.
        let (kept, _) = hand.entry(rank).or_insert_with(|| (start.clone(), moves));
        if start < kept {
            kept.clone_from(start);
        }
        if hand.len() > self.count {
            hand.pop_last();
        }
        Ok(())
    }

    /// Goes through all the different starts.
    fn try_each(&self) -> Result<Hand> {
        let mut guide = Guide::new(self.layout, self.goals, self.control)?;
        let mut hand = Hand::new();
        with_packing!(self.layout, &self.kinds, |packing| {
            for key in Set::new(packing, self.starts).keys() {
                self.control.check()?;
                let start = packing.unpack(&key);
                self.offer(&mut hand, &start, || self.grade(&mut guide, &start))?;
            }
        });
        Ok(hand)
    }

    /// Goes through the starts that a whole search finds to need so many moves, unless they are
    /// more than all the `different` ones.
    fn list(&self, different: &BigUint) -> Result<Hand> {
        let Self { layout, starts, goals, control, .. } = *self;
        let found = search::distances_within(layout, starts, goals, *self.moves.end(), control)?;
        let levels = found.histogram.iter().enumerate().skip(*self.moves.start());
        let levels = levels.filter(|(_, starts)| **starts > BigUint::ZERO).collect_vec();
        if levels.iter().map(|&(_, starts)| starts).sum::<BigUint>() > *different {
            return self.try_each();
        }
        let mut hand = Hand::new();
        for (level, _) in levels {
            let mut offer = |start: &Position| self.offer(&mut hand, start, || Ok(Some(level)));
            match search::each_start(
                layout,
                starts,
                goals,
                At::Moves(level),
                control,
                |start, _| offer(start),
            ) {
                Err(Error::TooLarge(_)) => {
                    search::each_start_within(
                        layout,
                        starts,
                        goals,
                        level..=level,
                        control,
                        |start, _| offer(start),
                    )?;
                }
                listed => listed?,
            }
        }
        Ok(hand)
    }
}
