//! The game of the paper's section 1.1, in which the wagons of the train are drawn from a bag.
//!
//! Renaming the wagons changes no plan. So a puzzle with a drawn train is a puzzle with the goal
//! `train`, whose wagons have been renamed so that its start is the one that is wanted. Such puzzles
//! are dealt as for any deck, however rare their difficulty. Where wagons are alike that renaming is
//! not allowed, and trains are simply drawn until one has the right difficulty.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::slice;

use fastrand::Rng;
use itertools::Itertools;

use super::deck::Dealing;
use super::method::Method;
use super::notation::Plan;
use super::renaming::Renaming;
use super::sample::{Sampler, below};
use super::solve::Solver;
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Position, Set, Wagon, Word};

/// The deck ends when this many draws in a row have given no new card.
const MISSES: usize = 20_000;
/// The most searches that are kept, where alike wagons make trains of several sorts.
const SOLVERS: usize = 32;

/// The goal `train`, with its wagons drawn at random and in order. The seed fixes it, and it is
/// independent of the start that [`deal`](super::deal()) gives for that seed.
///
/// ```
/// let classic = inglenook::puzzle::Layout::classic();
/// let goal = inglenook::plan::draw_train(&classic, 1979);
/// assert!(goal.to_string().starts_with("| | ? ? ? |") && goal.named().count() == 5);
/// ```
pub fn draw_train(layout: &Layout, seed: u64) -> Pattern {
    drawn_train(layout, &mut Rng::with_seed(seed).fork())
}

fn drawn_train(layout: &Layout, dice: &mut Rng) -> Pattern {
    let mut bag = (0..layout.wagons() as Wagon).collect_vec();
    let drawn = (0..bag.len()).map(|_| bag.swap_remove(below(bag.len(), dice))).collect_vec();
    train_of(layout, &drawn)
}

/// The goal `train`, with `images[i]` in the place of wagon i.
fn train_of(layout: &Layout, images: &[Wagon]) -> Pattern {
    let first = layout.wagons() - layout.room(layout.longest_track());
    Pattern::of_words(&layout.longest_filled(), |wagon| match usize::from(wagon) {
        spare if spare < first => Word::Any,
        place => Word::naming(layout, images[place]),
    })
}

/// The positions that have the shape of one in `pattern`.
fn in_any_order(pattern: &Pattern) -> Pattern {
    let blur = |&word: &Word| if word == Word::Run { word } else { Word::Any };
    let stacks = pattern.stacks().iter().map(|words| words.iter().map(blur).collect());
    Pattern::new(pattern.layout(), stacks.collect()).expect("it has the pattern's own positions")
}

/// What tells a card from another: its goal, and where the wagons of the train stand.
fn essence(start: &Position, goal: &Pattern) -> (Pattern, Pattern) {
    let in_train: HashSet<&Word> = goal.stacks().iter().flatten().collect();
    let word = |wagon| Some(Word::naming(goal.layout(), wagon)).filter(|it| in_train.contains(it));
    (Pattern::of_words(start, |wagon| word(wagon).unwrap_or(Word::Any)), goal.clone())
}

/// A start, and the moves that it needs.
type Graded = (Position, usize);

pub(super) struct Game<'a> {
    layout: &'a Layout,
    dealing: &'a Dealing,
    control: &'a Control,
    dice: Rng,
    sampler: Sampler<'a>,
    /// For each set of shapes, puzzles with the goal `train`, and how many have been asked for.
    stocks: HashMap<Vec<Pattern>, (Vec<Graded>, usize)>,
    /// One for each sort of train, in its standard form.
    solvers: HashMap<Pattern, Solver>,
}

impl<'a> Game<'a> {
    pub fn new(layout: &'a Layout, dealing: &'a Dealing, control: &'a Control) -> Result<Self> {
        let sampler = Sampler::new(layout, &dealing.starts, control)?;
        let dice = Rng::with_seed(dealing.seed);
        let (stocks, solvers) = Default::default();
        Ok(Self { layout, dealing, control, dice, sampler, stocks, solvers })
    }

    /// The puzzles, each with its goal.
    pub fn deal(mut self) -> Result<Vec<(Graded, Pattern)>> {
        let mut cards = Vec::new();
        let mut seen = HashSet::new();
        let mut end = None;
        let mut misses = 0;
        while cards.len() < self.dealing.count && misses < MISSES {
            self.control.check()?;
            misses += 1;
            let (start, goal, moves) = if self.are_distinct() {
                let Some(((start, moves), goal)) = self.rename_one(end.as_ref())? else { break };
                (start, goal, Some(moves))
            } else {
                let draw = || self.sampler.draw(&mut self.dice, self.control);
                (end.clone().map_or_else(draw, Ok)?, drawn_train(self.layout, &mut self.dice), None)
            };
            if !seen.insert(essence(&start, &goal)) {
                continue;
            }
            let needs_plan = self.dealing.chain || moves.is_none();
            let plan = if needs_plan { self.solve(&start, &goal)? } else { None };
            let moves = moves.or(plan.as_ref().map(|plan| plan.moves().len()));
            let Some(moves) = moves.filter(|moves| self.dealing.moves.contains(moves)) else {
                continue;
            };
            if self.dealing.chain {
                // A chain may have to come round to a card again.
                seen.clear();
                end = plan.and_then(|plan| plan.replay(self.layout, &start).ok());
            }
            cards.push(((start, moves), goal));
            misses = 0;
        }
        Ok(cards)
    }

    fn are_distinct(&self) -> bool {
        let mut wagons = 0..self.layout.wagons() as Wagon;
        wagons.all(|wagon| Word::naming(self.layout, wagon) == Word::Wagon(wagon))
    }

    /// A puzzle of the right difficulty, from `start` or else from any of the starts, if there is one.
    fn rename_one(&mut self, start: Option<&Position>) -> Result<Option<(Graded, Pattern)>> {
        let shapes = match start {
            Some(start) => vec![in_any_order(&start.into())],
            None => self.dealing.starts.iter().map(in_any_order).collect(),
        };
        let (stock, asked) = match self.stocks.entry(shapes) {
            Entry::Occupied(stock) => stock.into_mut(),
            Entry::Vacant(place) => {
                // A search for plans may be holding the other half.
                let control = self.control.clone().with_memory(self.control.memory() / 2);
                let (starts, seed) = (place.key().clone(), self.dice.u64(..));
                let dealing = Dealing { starts, seed, ..self.dealing.clone() };
                let train = Set::Train.pattern(self.layout)?;
                place.insert((dealing.starts_for(self.layout, &train, &control)?, 0))
            }
        };
        if stock.is_empty() {
            return Ok(None);
        }
        // Each serves once, before any serves again under other names.
        let turn = if *asked < stock.len() { *asked } else { below(stock.len(), &mut self.dice) };
        *asked += 1;
        let (model, moves) = &stock[turn];
        let start = match start {
            Some(start) => start.clone(),
            None => self.sampler.draw_in(&model.shape(), &mut self.dice, self.control)?,
        };
        let mut images = vec![0; self.layout.wagons()];
        for (&wagon, &image) in model.stacks().concat().iter().zip(&start.stacks().concat()) {
            images[usize::from(wagon)] = image;
        }
        Ok(Some(((start, *moves), train_of(self.layout, &images))))
    }

    /// The first of the shortest plans.
    fn solve(&mut self, start: &Position, goal: &Pattern) -> Result<Option<Plan>> {
        let renaming = Renaming::standard(self.layout, slice::from_ref(goal));
        let standard = renaming.pattern(goal);
        if !self.solvers.contains_key(&standard) {
            if self.solvers.len() == SOLVERS {
                self.solvers.clear();
            }
            let shares = if self.are_distinct() { 2 } else { SOLVERS as u64 };
            let control = self.control.clone().with_memory(self.control.memory() / shares);
            let solver = Solver::new(self.layout, slice::from_ref(&standard), &control)?;
            self.solvers.insert(standard.clone(), solver);
        }
        let solver = self.solvers.get_mut(&standard).expect("it has been made");
        let outcome = solver.solve(&renaming.position(start), Method::Optimal)?;
        Ok(outcome.solution().map(|solution| solution.plan.clone()))
    }
}
