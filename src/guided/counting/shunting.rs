//! Two counting bounds for inglenooks.

use super::target::Target;
use crate::puzzle::{Layout, Pattern, Position, Wagon, Word};

/// What a wagon is coupled to on the side of the closed end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Beneath {
    EndOf(usize),
    Wagon(Wagon),
}

/// The couplings that every match of a pattern has.
pub struct Couplings {
    beneath: Vec<Option<Beneath>>,
    count: usize,
}

impl Couplings {
    pub fn new(layout: &Layout, goal: &Pattern) -> Self {
        let mut beneath = vec![None; layout.wagons()];
        for (track, words) in goal.stacks().iter().enumerate() {
            let mut last = Some(Beneath::EndOf(track));
            for &word in words {
                last = match word {
                    Word::Wagon(wagon) => {
                        beneath[usize::from(wagon)] = last;
                        Some(Beneath::Wagon(wagon))
                    }
                    _ => None,
                };
            }
        }
        Self { count: beneath.iter().flatten().count(), beneath }
    }

    /// How many of them a position lacks. A move makes just one new coupling.
    pub fn missing(&self, position: &Position) -> usize {
        let asks = |wagon: Wagon, beneath| self.beneath[usize::from(wagon)] == Some(beneath);
        let mut present = 0;
        for (track, stack) in position.stacks().iter().enumerate() {
            present += stack.first().is_some_and(|&end| asks(end, Beneath::EndOf(track))) as usize;
            for pair in stack.windows(2) {
                // In the headshunt a train stands the other way round.
                let either_way =
                    asks(pair[0], Beneath::Wagon(pair[1])) | asks(pair[1], Beneath::Wagon(pair[0]));
                present += usize::from(either_way);
            }
        }
        self.count - present
    }
}

/// The visits that the sidings need. A move visits one siding, and either collects or leaves at
/// most a headshunt of wagons.
pub fn visits(layout: &Layout, target: &Target, position: &Position) -> usize {
    let load = layout.room(0);
    let mut visits = 0;
    for (siding, stack) in position.stacks().iter().enumerate().skip(1) {
        let (settled, leaving) = stack.split_at(target.settled(layout, siding, stack));
        visits += leaving.len().div_ceil(load) + target.arrivals(siding, settled).div_ceil(load);
    }
    visits
}
