//! The goals of a path, up to the wagons that they do not tell apart.

use std::iter::repeat_n;

use itertools::Itertools;

use crate::graph::Shapes;
use crate::puzzle::{Layout, Pattern, Position, Wagon, Word};

/// A union of patterns. The wagons that none of them names are *spare*, and interchangeable.
pub struct Goals<'a> {
    layout: &'a Layout,
    patterns: &'a [Pattern],
    /// Ascending.
    named: Vec<Wagon>,
    /// The wagon that stands for every spare one.
    spare: Option<Wagon>,
}

/// A position with holes, which are for the wagons that a pattern leaves open.
type Stencil = Vec<Vec<Option<Wagon>>>;

impl<'a> Goals<'a> {
    pub fn new(layout: &'a Layout, patterns: &'a [Pattern]) -> Self {
        let named = patterns.iter().flat_map(Pattern::named).sorted().dedup().collect_vec();
        let spare = (0..layout.wagons() as Wagon).find(|wagon| named.binary_search(wagon).is_err());
        Self { layout, patterns, named, spare }
    }

    pub fn layout(&self) -> &'a Layout {
        self.layout
    }

    pub fn patterns(&self) -> &'a [Pattern] {
        self.patterns
    }

    pub fn contains(&self, position: &Position) -> bool {
        self.patterns.iter().any(|pattern| pattern.matches(position))
    }

    /// The wagons of a blurred position, ascending.
    pub fn told_apart(&self) -> Vec<Wagon> {
        self.named.iter().copied().merge(self.spare).collect()
    }

    /// Puts one spare wagon in the place of all. Moves and goals treat the result as a position.
    pub fn blur(&self, position: &Position) -> Position {
        let blur = |wagon: &Wagon| match (self.named.binary_search(wagon), self.spare) {
            (Err(_), Some(spare)) => spare,
            _ => *wagon,
        };
        let stacks = position.stacks().iter().map(|stack| stack.iter().map(blur).collect());
        Position::from_valid(self.layout, stacks.collect())
    }

    /// Roughly how many blurred positions the layout has.
    pub fn positions(&self) -> f64 {
        let shapes = Shapes::count(self.layout).map_or(f64::INFINITY, |count| count as f64);
        let choices = (1..=self.layout.wagons()).rev().take(self.named.len());
        choices.fold(shapes, |positions, places| positions * places as f64)
    }

    /// Every blurred goal, some perhaps twice, unless that makes more than `most`.
    pub fn list(&self, most: usize) -> Option<Vec<Position>> {
        let mut list = Vec::new();
        for pattern in self.patterns {
            let own = pattern.named().sorted().collect_vec();
            let others = self.named.iter().filter(|wagon| own.binary_search(wagon).is_err());
            for stencil in self.stencils(pattern, most)? {
                let holes = self.layout.wagons() - own.len();
                for choice in (0..holes).permutations(self.named.len() - own.len()) {
                    let mut fillings = vec![self.spare; holes];
                    for (hole, &wagon) in choice.into_iter().zip(others.clone()) {
                        fillings[hole] = Some(wagon);
                    }
                    let mut fillings = fillings.into_iter().flatten();
                    let stacks = stencil.iter().map(|stack| {
                        stack.iter().filter_map(|place| place.or_else(|| fillings.next())).collect()
                    });
                    list.push(Position::from_valid(self.layout, stacks.collect()));
                    if list.len() > most {
                        return None;
                    }
                }
            }
        }
        Some(list)
    }

    /// Each way to give lengths to the stars of a pattern, unless there are more than `most`.
    fn stencils(&self, pattern: &Pattern, most: usize) -> Option<Vec<Stencil>> {
        let lengths = |track| pattern.lengths(self.layout, track);
        let slack = |track| lengths(track).end() - lengths(track).start();
        let tracks = 0..self.layout.tracks();
        let fixed: usize = tracks.clone().map(|track| *lengths(track).start()).sum();
        let mut later_slack: usize = tracks.map(slack).sum();
        // Each can be finished, so their number never falls.
        let mut unfinished = vec![(Stencil::new(), self.layout.wagons() - fixed)];
        for (track, words) in pattern.stacks().iter().enumerate() {
            later_slack -= slack(track);
            let longer = unfinished.into_iter().flat_map(|(stencil, loose)| {
                let extras = loose.saturating_sub(later_slack)..=loose.min(slack(track));
                let stacks = extras.flat_map(move |extra| {
                    stretch(words, extra).map(move |stack| (stack, loose - extra))
                });
                let stacks = stacks.take(most + 1).collect_vec();
                // The last copy is a move, so a track with one choice costs nothing.
                repeat_n(stencil, stacks.len()).zip(stacks).map(|(mut stencil, (stack, loose))| {
                    stencil.push(stack);
                    (stencil, loose)
                })
            });
            unfinished = longer.take(most + 1).collect();
            if unfinished.len() > most {
                return None;
            }
        }
        Some(unfinished.into_iter().map(|(stencil, _)| stencil).collect())
    }
}

/// Each way to share `extra` holes among the stars of one track.
fn stretch(words: &[Word], extra: usize) -> impl Iterator<Item = Vec<Option<Wagon>>> {
    let stars = words.iter().positions(|&word| word == Word::Run);
    stars.combinations_with_replacement(extra).map(|chosen| {
        let mut counts = words.iter().map(|&word| usize::from(word != Word::Run)).collect_vec();
        for star in chosen {
            counts[star] += 1;
        }
        words.iter().zip(counts).flat_map(|(word, count)| repeat_n(word.wagon(), count)).collect()
    })
}
