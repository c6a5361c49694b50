//! Renaming the wagons changes no plan, so goals that differ only in their names can share a search.

use std::collections::HashMap;

use itertools::Itertools;

use crate::puzzle::{Layout, Pattern, Position, Wagon, Word};

/// A new number for each wagon. Those that are alike stay alike.
pub struct Renaming(Vec<Wagon>);

impl Renaming {
    /// The renaming that numbers the wagons as they first appear in `goals`. Goals that differ only
    /// by a renaming are the same after it.
    pub fn standard(layout: &Layout, goals: &[Pattern]) -> Self {
        let wagons = 0..layout.wagons() as Wagon;
        // Wagons that are alike can only take the numbers of as many others that are.
        let mut unused: HashMap<usize, Vec<Wagon>> = HashMap::new();
        for kind in wagons.clone().rev().filter(|&wagon| layout.kind(wagon) == wagon) {
            unused.entry(layout.alike(kind).len()).or_default().push(kind);
        }
        let words = goals.iter().flat_map(|goal| goal.stacks().iter().flatten());
        let appearing = words.filter_map(|word| word.wagon().or(word.kind()));
        let mut images = vec![0; layout.wagons()];
        for kind in appearing.chain(wagons).map(|wagon| layout.kind(wagon)).unique() {
            let image = unused.get_mut(&layout.alike(kind).len()).and_then(Vec::pop);
            let image = image.expect("as many kinds of each size as before");
            for (wagon, image) in layout.alike(kind).zip(layout.alike(image)) {
                images[usize::from(wagon)] = image;
            }
        }
        Self(images)
    }

    fn wagon(&self, wagon: Wagon) -> Wagon {
        self.0[usize::from(wagon)]
    }

    pub fn position(&self, position: &Position) -> Position {
        let renamed = |stack: &Vec<Wagon>| stack.iter().map(|&wagon| self.wagon(wagon)).collect();
        Position::from_valid(position.layout(), position.stacks().iter().map(renamed).collect())
    }

    pub fn pattern(&self, pattern: &Pattern) -> Pattern {
        let word = |&word: &Word| match word {
            Word::Wagon(wagon) => Word::Wagon(self.wagon(wagon)),
            Word::Alike(wagon) => Word::Alike(self.wagon(wagon)),
            Word::Any | Word::Run => word,
        };
        let stacks = pattern.stacks().iter().map(|words| words.iter().map(word).collect());
        Pattern::new(pattern.layout(), stacks.collect()).expect("a renamed pattern is as valid")
    }
}
