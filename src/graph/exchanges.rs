//! A proof that some permutations generate a product of symmetric groups.
//!
//! Call two wagons *exchangeable* if the group G holds their transposition. This is an equivalence,
//! since (a c) = (a b)(b c)(a b), so G contains the product N of the symmetric groups on the classes.
//! Two rules find exchangeable wagons:
//!
//! 1. A generator may itself be a transposition.
//! 2. If a and b are exchangeable and g is a generator, so are g(a) and g(b), by conjugation.
//!
//! A generator that keeps every wagon in its class lies in N. Once all of them do, G = N.

use itertools::Itertools;

use crate::puzzle::Wagon;

/// The wagons that the generators so far are known to exchange.
pub struct Exchanges {
    /// For each wagon, the least wagon of its class.
    class: Vec<Wagon>,
    classes: usize,
    /// The generators that are not yet known to lie in N, each as the image of every wagon.
    unexplained: Vec<Vec<Wagon>>,
}

impl Exchanges {
    /// The trivial group.
    pub fn new(wagons: usize) -> Self {
        Self { class: (0..wagons as Wagon).collect(), classes: wagons, unexplained: Vec::new() }
    }

    /// Whether G is the whole symmetric group, so that no further generator can matter.
    pub fn is_everything(&self) -> bool {
        self.classes == 1
    }

    /// How many generators are not known to lie in N.
    pub fn unexplained(&self) -> usize {
        self.unexplained.len()
    }

    /// For each wagon the least of its class, if it is proved that G = N.
    pub fn proved(self) -> Option<Vec<Wagon>> {
        self.unexplained.is_empty().then_some(self.class)
    }

    /// Adds the generator that renames the order `before` into `after`.
    pub fn add(&mut self, before: &[Wagon], after: &[Wagon]) {
        let pairs = || before.iter().copied().zip(after.iter().copied());
        if before == after || pairs().all(|(a, b)| self.exchangeable(a, b)) {
            return;
        }
        let mut classes = self.classes;
        if let Some([(a, b), _]) = pairs().filter(|(a, b)| a != b).collect_array() {
            self.unite(a, b);
        } else {
            let mut generator = vec![0; before.len()];
            pairs().for_each(|(a, b)| generator[usize::from(a)] = b);
            self.conjugate(&generator);
            self.unexplained.push(generator);
        }
        // Larger classes give rule 2 more to work on, and may explain earlier generators.
        while self.classes < classes {
            classes = self.classes;
            for generator in std::mem::take(&mut self.unexplained) {
                self.conjugate(&generator);
                if !(0..).zip(&generator).all(|(a, &b)| self.exchangeable(a, b)) {
                    self.unexplained.push(generator);
                }
            }
        }
    }

    fn exchangeable(&self, a: Wagon, b: Wagon) -> bool {
        self.class[usize::from(a)] == self.class[usize::from(b)]
    }

    /// Rule 2, for each wagon and the least of its class.
    fn conjugate(&mut self, generator: &[Wagon]) {
        for (wagon, &image) in generator.iter().enumerate() {
            self.unite(image, generator[usize::from(self.class[wagon])]);
        }
    }

    fn unite(&mut self, a: Wagon, b: Wagon) {
        let (a, b) = (self.class[usize::from(a)], self.class[usize::from(b)]);
        if a != b {
            let (kept, lost) = (a.min(b), a.max(b));
            self.class.iter_mut().filter(|class| **class == lost).for_each(|class| *class = kept);
            self.classes -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generated(generators: &[[Wagon; 5]]) -> Option<Vec<Wagon>> {
        let mut exchanges = Exchanges::new(5);
        generators.iter().for_each(|generator| exchanges.add(&[0, 1, 2, 3, 4], generator));
        exchanges.proved()
    }

    #[test]
    fn a_cycle_and_a_transposition_generate_a_symmetric_group_in_either_order() {
        let (cycle, transposition) = ([1, 2, 3, 0, 4], [1, 0, 2, 3, 4]);
        assert_eq!(generated(&[cycle, transposition]), Some(vec![0, 0, 0, 0, 4]));
        assert_eq!(generated(&[transposition, cycle]), Some(vec![0, 0, 0, 0, 4]));
    }

    #[test]
    fn disjoint_transpositions_generate_a_product() {
        assert_eq!(generated(&[[1, 0, 2, 3, 4], [0, 1, 2, 4, 3]]), Some(vec![0, 0, 2, 3, 3]));
    }

    #[test]
    fn no_other_kind_of_group_is_ever_taken_for_a_product_of_symmetric_groups() {
        let alternating = [[1, 2, 0, 3, 4], [1, 2, 3, 4, 0]];
        let dihedral = [[1, 2, 3, 0, 4], [2, 1, 0, 3, 4]];
        let diagonal = [[1, 0, 3, 2, 4]];
        for generators in [&alternating[..], &dihedral, &diagonal] {
            assert_eq!(generated(generators), None);
        }
    }
}
