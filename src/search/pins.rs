//! What a union of patterns comes to within one tile.

use itertools::Itertools;

use super::engine::{LOW, Pins};
use super::space::{Labels, Space};
use crate::puzzle::{Pattern, Word};

/// Matches patterns against tiles, in which the low labels have no fixed places.
pub struct Matcher<'a> {
    space: &'a Space,
    labels: &'a Labels,
    patterns: &'a [Pattern],
}

/// What stands at one height of one track, throughout a tile.
#[derive(Clone, Copy, PartialEq)]
enum Occupant {
    Spare,
    /// Some low label: this is the nth of their places.
    Low(u8),
    High(u8),
}

impl<'a> Matcher<'a> {
    pub fn new(space: &'a Space, labels: &'a Labels, patterns: &'a [Pattern]) -> Self {
        Self { space, labels, patterns }
    }

    /// Lists each way for a pattern to match in the tile that has this shape and order.
    pub fn pins(&self, shape: usize, order: &[u8], found: &mut Vec<Pins>) {
        let (shape, places) = self.space.split(shape);
        let (layout, lengths) = (self.space.shapes.layout(), self.space.shapes.lengths(shape));
        let fits = |pattern: &&Pattern| {
            (0..layout.tracks())
                .all(|track| pattern.lengths(layout, track).contains(&lengths[track].into()))
        };
        let mut stacks = None;
        for pattern in self.patterns.iter().filter(fits) {
            if pattern.named().next().is_none() {
                return found.push(Pins::default());
            }
            let stacks = stacks.get_or_insert_with(|| self.occupants(shape, places, order));
            let mut ways = vec![Pins::default()];
            for (words, stack) in pattern.stacks().iter().zip(stacks) {
                if words.iter().any(|word| word.wagon().is_some()) {
                    std::mem::take(&mut ways)
                        .into_iter()
                        .for_each(|pins| self.extend(pins, words, stack, &mut ways));
                }
            }
            found.append(&mut ways);
        }
    }

    fn occupants(&self, shape: usize, places: &[u16], order: &[u8]) -> Vec<Vec<Occupant>> {
        let shapes = &self.space.shapes;
        let mut stacks = shapes
            .lengths(shape)
            .iter()
            .map(|&length| vec![Occupant::Spare; length.into()])
            .collect_vec();
        let named =
            shapes.places(shape).enumerate().filter(|&(place, _)| places.contains(&(place as u16)));
        for ((_, (track, height)), &label) in named.zip(order) {
            // In the order that stands for a tile, the low labels ascend.
            stacks[track][height] =
                if usize::from(label) < LOW { Occupant::Low(label) } else { Occupant::High(label) };
        }
        stacks
    }

    /// Lists each way to add the pins of one track, whose wagons are enough for its words.
    fn extend(&self, mut pins: Pins, words: &[Word], stack: &[Occupant], ways: &mut Vec<Pins>) {
        let Some(next) = words.iter().position(|word| word.wagon().is_some()) else {
            if Word::lengths(words, stack.len()).contains(&stack.len()) {
                ways.push(pins);
            }
            return;
        };
        let label = words[next]
            .wagon()
            .and_then(|wagon| self.labels.of(wagon))
            .expect("a named wagon has a label");
        for height in Word::lengths(&words[..next], stack.len()) {
            match stack.get(height) {
                Some(&Occupant::Low(place)) if usize::from(label) < LOW => {
                    pins[usize::from(label)] = Some(place)
                }
                Some(&Occupant::High(found)) if found == label => {}
                _ => continue,
            }
            self.extend(pins, &words[next + 1..], &stack[height + 1..], ways);
        }
    }
}
