//! The method of Janet Rossini, "Shunt Something" (2025): a bubble sort of the train.
//!
//! Her standard form has the train of five in the long siding, two spare wagons in the first short
//! siding, and one in the second. That leaves one place to set a wagon aside, and two to park in.

use itertools::Itertools;

use super::constructive::constructive;
use super::notation::Plan;
use super::piles::{as_cards, join, lay_out};
use crate::Setting;
use crate::control::Control;
use crate::error::{Result, bad_input};
use crate::puzzle::{Layout, Move, Pattern, Position, Wagon};

/// The classic layout, by the part that each siding plays.
pub struct Yard<'a> {
    layout: &'a Layout,
    long: usize,
    aside: usize,
    park: usize,
}

impl<'a> Yard<'a> {
    pub fn new(layout: &'a Layout) -> Result<Self> {
        let capacity = |&siding: &usize| layout.capacities()[siding];
        let sidings = (1..layout.tracks()).sorted_by_key(capacity).collect_vec();
        let lengths = sidings.iter().map(capacity).collect_vec();
        if (layout.wagons(), layout.headshunt(), &lengths[..]) != (8, Some(3), &[3, 3, 5]) {
            bad_input!(
                "it needs 8 wagons, a headshunt of 3, and sidings of 3, 3 and 5 in any order"
            );
        }
        Ok(Self { layout, aside: sidings[0], park: sidings[1], long: sidings[2] })
    }

    /// The train that `goal` asks for, from the points.
    pub fn train(&self, goal: &Pattern) -> Result<Vec<Wagon>> {
        let words = goal.stacks()[self.long].iter().rev();
        let mut train = Vec::new();
        for word in words {
            train.extend(word.wagons(self.layout).find(|wagon| !train.contains(wagon)));
        }
        let named = goal.stacks().iter().flatten().filter(|word| !word.is_wildcard());
        if train.len() != 5 || named.count() != 5 {
            let tracks = (0..self.layout.tracks()).map(|track| match track == self.long {
                true => (3..8).map(|wagon| self.layout.name(wagon)).join(" "),
                false => "*".into(),
            });
            bad_input!(
                "it needs a goal that names five wagons in siding {} and no others, such as {} '{}'",
                self.long,
                Setting::To,
                tracks.format("|")
            );
        }
        Ok(train)
    }

    pub fn plan(&self, start: &Position, goal: &Pattern, control: &Control) -> Result<Vec<Move>> {
        let (layout, train) = (self.layout, self.train(goal)?);

        // To reach the standard form, it matters only which wagons are in the train.
        const IN_TRAIN: Wagon = 0;
        let mut standard = vec![Vec::new(); layout.tracks()];
        standard[self.long] = vec![Some(IN_TRAIN); 5];
        standard[self.aside] = vec![None; 2];
        standard[self.park] = vec![None; 1];
        let cards = as_cards(start, |wagon| train.contains(&wagon).then_some(IN_TRAIN));
        let opening = Plan(join(layout, cards, standard.clone(), control, |start, standard| {
            constructive(start, standard, control)
        })?);
        let ready = opening.replay(layout, start).expect("planners make legal moves");
        let Plan(mut moves) = opening;

        let standing = ready.stacks()[self.long].iter().rev();
        let mut ranks = standing.map(|wagon| train.iter().position(|w| w == wagon)).collect_vec();
        while let Some(place) = ranks.windows(2).position(|pair| pair[0] > pair[1]) {
            ranks.swap(place, place + 1);
            moves.extend(self.swap(place + 1));
        }

        // The goal may say how many of the spare wagons stand on each track.
        moves.extend(join(
            layout,
            standard,
            lay_out(layout, goal, &ready),
            control,
            |sorted, goal| {
                sorted.reshape(&goal.shape());
                Ok(())
            },
        )?);
        Ok(moves)
    }

    /// Exchanges wagons `i` and `i + 1` of the train, counted from 1 at the points.
    fn swap(&self, i: usize) -> Vec<Move> {
        let Self { long, aside, park, .. } = *self;
        let shunt = |(siding, hold)| Move::Shunt { siding, hold };
        if i <= 2 {
            [(long, i), (aside, i - 1), (long, i), (aside, i + 1), (long, 0)].map(shunt).into()
        } else {
            let (park_two, fetch_them) = ([(long, 2), (park, 0)], [(park, 2), (long, 0)]);
            [&park_two.map(shunt), &self.swap(i - 2)[..], &fetch_them.map(shunt)].concat()
        }
    }
}
