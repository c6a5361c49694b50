//! Which wagons a question tells apart.

use std::collections::HashMap;

use itertools::Itertools;
use num_bigint::BigUint;

use crate::graph::{factorial, orders};
use crate::puzzle::{Layout, Pattern, Position, Wagon};

/// The number of a kind, from 0.
pub type Kind = u16;

/// The wagons, sorted into kinds. Exchanging two of one kind takes no position into or out of any
/// of the patterns that the kinds were made for, and so changes no distance from those patterns.
#[derive(Clone, Debug)]
pub struct Kinds {
    of_wagon: Vec<Kind>,
    wagons: Vec<Vec<Wagon>>,
}

impl Kinds {
    /// The fewest kinds for `patterns`: wagons are of one kind if the same words match them.
    pub fn told_apart_by(layout: &Layout, patterns: &[Pattern]) -> Self {
        let wagons = (0..layout.wagons() as Wagon).collect();
        Self { of_wagon: vec![0; layout.wagons()], wagons: vec![wagons] }.split_by(layout, patterns)
    }

    /// The kinds within which an exchange changes neither how a position is written, nor whether it
    /// is one of `starts` or `goals`.
    pub fn by_names(layout: &Layout, starts: &[Pattern], goals: &[Pattern]) -> Self {
        let wagons = layout.colours();
        let mut of_wagon = vec![0; layout.wagons()];
        for (kind, wagons) in (0..).zip(&wagons) {
            wagons.iter().for_each(|&wagon| of_wagon[usize::from(wagon)] = kind);
        }
        Self { of_wagon, wagons }.split_by(layout, starts).split_by(layout, goals)
    }

    /// These kinds, split as far as it takes to serve `patterns` too.
    pub fn split_by(&self, layout: &Layout, patterns: &[Pattern]) -> Self {
        let mut words_of_wagon = vec![Vec::new(); self.of_wagon.len()];
        let words = patterns.iter().flat_map(|pattern| pattern.stacks().iter().flatten());
        for &word in words.unique() {
            for wagon in word.wagons(layout) {
                words_of_wagon[usize::from(wagon)].push(word);
            }
        }
        let mut split = Self { of_wagon: Vec::new(), wagons: Vec::new() };
        let mut numbers = HashMap::new();
        for (wagon, words) in (0..).zip(words_of_wagon) {
            let kind = *numbers.entry((self.of(wagon), words)).or_insert(split.wagons.len());
            if kind == split.wagons.len() {
                split.wagons.push(Vec::new());
            }
            split.wagons[kind].push(wagon);
            split.of_wagon.push(kind as Kind);
        }
        split
    }

    /// How many kinds there are. They are numbered in the order of their first wagons.
    pub fn len(&self) -> usize {
        self.wagons.len()
    }

    /// The kind of a wagon.
    pub fn of(&self, wagon: Wagon) -> Kind {
        self.of_wagon[usize::from(wagon)]
    }

    /// The wagons of a kind, ascending.
    pub fn wagons(&self, kind: Kind) -> &[Wagon] {
        &self.wagons[usize::from(kind)]
    }

    /// The wagons of every kind.
    pub fn all(&self) -> &[Vec<Wagon>] {
        &self.wagons
    }

    /// Whether those of `wagons` that are of one kind ascend. Of the orders that differ by exchanges
    /// within kinds, that picks one.
    pub fn ascend<'a>(&self, wagons: impl Iterator<Item = &'a Wagon>) -> bool {
        let mut last = vec![None; self.len()];
        wagons.copied().all(|it| last[usize::from(self.of(it))].replace(it) < Some(it))
    }

    /// What exchanges within kinds make of `position`: one position for each way to write them.
    pub fn variants(&self, position: Position) -> impl Iterator<Item = Position> {
        let orders = self.wagons.iter().map(|wagons| orders(position.layout(), wagons.clone()));
        orders.multi_cartesian_product().map(move |orders| {
            let mut unused = orders.into_iter().map(Vec::into_iter).collect_vec();
            let mut variant = position.clone();
            for track in 0..position.stacks().len() {
                for wagon in variant.stack_mut(track) {
                    *wagon = unused[usize::from(self.of(*wagon))].next().expect("one is left");
                }
            }
            variant
        })
    }

    /// How many wagons there are of each kind.
    pub fn sizes(&self) -> Vec<usize> {
        self.wagons.iter().map(Vec::len).collect()
    }

    /// How many ways there are to exchange wagons within their kinds.
    pub fn exchanges(&self) -> BigUint {
        self.sizes().into_iter().map(factorial).product()
    }

    /// The same for just the wagons that the patterns name, if these kinds were made for them.
    pub fn exchanges_of_named(&self, starts: &[Pattern], goals: &[Pattern]) -> BigUint {
        let named = starts.iter().chain(goals).flat_map(Pattern::named).map(|it| self.of(it));
        named.unique().map(|kind| factorial(self.wagons(kind).len())).product()
    }
}
