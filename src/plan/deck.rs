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

use super::game::Game;
use super::notation::Plan;
use super::problems::{Problems, Verdict};
use super::sample::Sampler;
use crate::Setting;
use crate::by_rules::{KeySet, Kinds, with_packing};
use crate::control::Control;
use crate::error::{Error, Result, bad_input, counted, too_large};
use crate::puzzle::{self, Layout, Pattern, Position};
use crate::search::{self, At, Guide};

/// The most puzzles in a deck.
pub const MAX_DECK: usize = 1_000_000;
/// With no more starts than this, it goes through them all at once.
const FEW: u32 = 20_000;
/// Drawing is given up when it has missed this many times for each hit, and a few times more.
const MISSES: usize = 100;

/// Puzzles, each with the fewest moves that it needs. They are different: it is not enough that
/// wagons which are alike, or which no pattern names, have changed places.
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
    /// One for every puzzle, or none at all.
    drawn_goals: Vec<Pattern>,
    plans: Option<Vec<Plan>>,
    remark: Option<String>,
}

/// One puzzle of a deck.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    /// Where the wagons stand.
    pub start: Position,
    /// Where they are to go.
    pub goal: Pattern,
    /// The fewest moves that it takes.
    pub moves: usize,
    /// The first of the shortest plans, if the answers were asked for.
    pub plan: Option<Plan>,
}

/// What deck is wanted.
///
/// ```
/// let classic = inglenook::puzzle::Layout::classic();
/// let starts = vec![classic.pattern("shuffled")?];
/// let evening = inglenook::plan::Dealing {
///     starts, goal: None, moves: 12..=17, count: 2, seed: 1, chain: true, answers: true,
/// };
/// let deck = evening.deal(&classic, &Default::default())?;
/// assert!(deck.card(0).goal.matches(&deck.card(1).start));
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dealing {
    /// The starts to draw from.
    pub starts: Vec<Pattern>,
    /// The goal. Without one, each card [draws its own train](super::draw_train).
    pub goal: Option<Pattern>,
    /// The moves that a shortest plan must have.
    pub moves: RangeInclusive<usize>,
    /// How many puzzles to deal.
    pub count: usize,
    /// Which deck to deal.
    pub seed: u64,
    /// Whether each card starts where the plan of the one before ends. It takes no `goal`.
    pub chain: bool,
    /// Whether each card gets its plan.
    pub answers: bool,
}

/// Reads the moves that are wanted: `15`, `12..17`, `12..` or `..17`.
pub fn parse_moves(text: &str) -> Result<RangeInclusive<usize>> {
    let end = |text: &str, default| match text.trim() {
        "" => Some(default),
        number => number.parse().ok(),
    };
    let (fewest, most) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    match (end(fewest, 1), end(most, usize::MAX)) {
        (Some(fewest), Some(most)) if fewest <= most => Ok(fewest..=most),
        (Some(_), Some(_)) => bad_input!("the smaller number comes first"),
        _ => bad_input!("give a number, or a range such as 12..17"),
    }
}

impl Dealing {
    /// Draws the puzzles evenly from those of the right difficulty. There may be fewer than `count`.
    pub fn deal(&self, layout: &Layout, control: &Control) -> Result<Deck> {
        let Self { count, chain, .. } = *self;
        layout.check_patterns(&self.starts)?;
        layout.check_patterns(self.goal.as_slice())?;
        if chain && self.goal.is_some() {
            bad_input!(
                "{}: with one goal the second card would start at it, so {} must be random",
                Setting::Chain,
                Setting::To
            );
        }
        if count > MAX_DECK {
            too_large!("{}: {count} puzzles are more than the limit of {MAX_DECK}", Setting::Count);
        }
        // A drawn goal brings a model of its card, and two patterns by which to know it again.
        let copies = if self.goal.is_some() { 1 } else { 4 } + usize::from(self.answers);
        let own =
            (count * copies) as u128 * (400 + 64 * layout.tracks() + 8 * layout.wagons()) as u128;
        control.check_memory(own, "the deck")?;
        let control = &control.alone().with_memory(control.memory() - own as u64);

        let (puzzles, drawn_goals) = match &self.goal {
            Some(goal) => (self.starts_for(layout, goal, control)?, Vec::new()),
            None => Game::new(layout, self, control)?.deal()?.into_iter().unzip(),
        };
        let goal = self.goal.clone().map_or_else(|| puzzle::Set::Train.pattern(layout), Ok)?;
        let remark = self.shortfall(puzzles.len());
        let mut deck = Deck { goal, puzzles, drawn_goals, plans: None, remark };
        if self.answers {
            let mut problems = Problems::new(layout);
            deck.cards().try_for_each(|card| problems.push(&card.start, &[card.goal]))?;
            let plans = deck.plans.insert(Vec::new());
            problems.solve(false, control, |_, verdict| {
                if let Verdict::Solved { plan, .. } = verdict {
                    plans.push(plan);
                }
                Ok(())
            })?;
        }
        Ok(deck)
    }

    /// Different starts for one `goal`, each with its moves.
    pub(super) fn starts_for(
        &self,
        layout: &Layout,
        goal: &Pattern,
        control: &Control,
    ) -> Result<Vec<(Position, usize)>> {
        let Self { ref starts, count, seed, .. } = *self;
        let goals = std::slice::from_ref(goal);
        let kinds = Kinds::told_apart_by(layout, &[starts, goals].concat());
        let moves = self.moves.clone();
        Dealer { layout, starts, goals, kinds, moves, count, seed, control }.deal()
    }

    fn shortfall(&self, dealt: usize) -> Option<String> {
        let count = self.count;
        (dealt < count).then(|| match self.goal {
            Some(_) if dealt == 0 => {
                "no start needs that number of moves; `distances` says what they need".into()
            }
            Some(_) => format!("too few: that is all of them, {} and not {count}", counted(dealt, "start")),
            None => format!(
                "too few: {} and not {count}, since no other was found that needs that number of moves", counted(dealt, "card")
            ),
        })
    }
}

impl Deck {
    /// The deck of a [`Dealing`] with one goal, and no answers.
    pub fn deal(
        layout: &Layout,
        starts: &[Pattern],
        goal: &Pattern,
        moves: RangeInclusive<usize>,
        count: usize,
        seed: u64,
        control: &Control,
    ) -> Result<Self> {
        let (starts, goal) = (starts.to_vec(), Some(goal.clone()));
        Dealing { starts, goal, moves, count, seed, chain: false, answers: false }
            .deal(layout, control)
    }

    /// The goal of every puzzle. It is `train` if each has drawn other wagons for it.
    pub fn goal(&self) -> &Pattern {
        &self.goal
    }

    /// Each start, and its moves.
    pub fn puzzles(&self) -> &[(Position, usize)] {
        &self.puzzles
    }

    /// The puzzle with this `number`, from 0, which must be in the deck.
    pub fn card(&self, number: usize) -> Card {
        let (start, moves) = self.puzzles[number].clone();
        let goal = self.drawn_goals.get(number).unwrap_or(&self.goal).clone();
        Card { start, goal, moves, plan: self.plans.as_ref().map(|plans| plans[number].clone()) }
    }

    /// Each puzzle in turn.
    pub fn cards(&self) -> impl Iterator<Item = Card> {
        (0..self.puzzles.len()).map(|number| self.card(number))
    }

    /// Why there are fewer puzzles than were wanted, if there are.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    /// Writes a CSV table with the columns `from`, `to` and `moves`, and with the answers `plan`.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        // No name or move can hold a comma or a quote, so no cell needs quoting.
        writeln!(out, "from,to,moves{}", if self.plans.is_some() { ",plan" } else { "" })?;
        for Card { start, goal, moves, plan } in self.cards() {
            let plan = plan.map_or(String::new(), |plan| format!(",{plan}"));
            writeln!(out, "{start},{goal},{moves}{plan}")?;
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
            for key in KeySet::new(packing, self.starts).keys() {
                self.control.check()?;
                let start = packing.unpack(&key);
                self.offer(&mut hand, &start, || self.grade(&mut guide, &start))?;
            }
        });
        Ok(hand)
    }

    /// Goes through the starts that a whole search finds to need the `moves`, unless they are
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
