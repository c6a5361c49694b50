//! The wagons that a search tells apart, and the labels that it gives them.

use itertools::Itertools;
use num_bigint::BigUint;

use super::method::Labelling;
use super::mobility::easiest_first;
use crate::graph::factorial;
use crate::puzzle::{Layout, Pattern, Wagon};

/// Which wagon each label stands for, and the other way round.
pub struct Labels {
    wagons: Vec<Wagon>,
    spare: Vec<Wagon>,
    labels: Vec<Option<u8>>,
}

impl Labels {
    /// Labels the wagons that the patterns name. Those that only the starts name come first:
    /// renaming them among themselves changes no distance at all.
    pub fn new(
        layout: &Layout,
        starts: &[Pattern],
        goals: &[Pattern],
        labelling: Labelling,
    ) -> Self {
        let patterns = goals.iter().chain(starts);
        let hardest_first = patterns.flat_map(|it| easiest_first(layout, it).into_iter().rev());
        let mut wagons = hardest_first.unique().collect_vec();
        let all = 0..layout.wagons() as Wagon;
        if wagons.len() + 1 == layout.wagons() {
            // One spare wagon saves nothing, and tiles are fuller with a label for it.
            wagons.extend(all.clone().find(|wagon| !wagons.contains(wagon)));
        }
        wagons.reverse();
        labelling.arrange(&mut wagons);

        let mut labels = vec![None; layout.wagons()];
        for (label, &wagon) in wagons.iter().enumerate() {
            labels[usize::from(wagon)] = Some(label as u8);
        }
        let spare = all.filter(|&wagon| labels[usize::from(wagon)].is_none()).collect();
        Self { wagons, spare, labels }
    }

    /// Every wagon, under its own number.
    pub fn in_order(layout: &Layout) -> Self {
        let all = 0..layout.wagons() as Wagon;
        let labels = all.clone().map(|wagon| Some(wagon as u8)).collect();
        Self { wagons: all.collect(), spare: Vec::new(), labels }
    }

    /// How many there are. A search refuses more than it can number, before it uses any.
    pub fn len(&self) -> usize {
        self.wagons.len()
    }

    #[inline]
    pub fn of(&self, wagon: Wagon) -> Option<u8> {
        self.labels[usize::from(wagon)]
    }

    #[inline]
    pub fn wagon(&self, label: u8) -> Wagon {
        self.wagons[usize::from(label)]
    }

    /// The wagons that have no label, ascending.
    pub fn spare(&self) -> &[Wagon] {
        &self.spare
    }

    /// How many positions each vertex stands for.
    pub fn multiplicity(&self) -> BigUint {
        factorial(self.spare.len())
    }
}
