//! What a union of patterns comes to within one tile.

use std::ops::RangeInclusive;

use super::labels::Labels;
use super::space::Space;
use crate::engine::{FREE, LOW, MAX_LABELS, Pins};
use crate::puzzle::{Layout, Pattern, Word};

/// Matches patterns against tiles, in which the low labels have no fixed places.
pub struct Matcher<'a> {
    space: &'a Space,
    patterns: Vec<Needs>,
}

/// A pattern, as what it needs of each track and of each wagon that it names.
struct Needs {
    lengths: Vec<RangeInclusive<usize>>,
    /// Track by track, and from the closed end.
    wagons: Vec<Need>,
}

/// A word that is no wildcard.
struct Need {
    track: usize,
    /// A mask of the labels that it accepts.
    labels: u16,
    /// How many wagons may stand between it and the last such word, or the closed end.
    below: RangeInclusive<usize>,
    /// For the last on its track: how many may stand between it and the open end.
    above: Option<RangeInclusive<usize>>,
}

/// A labelled wagon of the order that stands for a tile. A low label there is also the number of
/// its place among the low places, since they ascend.
#[derive(Clone, Copy, Default)]
struct Occupant {
    track: usize,
    height: usize,
    label: usize,
}

impl Needs {
    fn new(layout: &Layout, labels: &Labels, pattern: &Pattern) -> Self {
        let mut wagons = Vec::new();
        for (track, words) in pattern.stacks().iter().enumerate() {
            let room = layout.room(track);
            let mut rest = &words[..];
            while let Some(next) = rest.iter().position(|word| !word.is_wildcard()) {
                let accepted = rest[next].wagons(layout).filter_map(|wagon| labels.of(wagon));
                let below = Word::lengths(&rest[..next], room);
                rest = &rest[next + 1..];
                let is_last = rest.iter().all(|word| word.is_wildcard());
                wagons.push(Need {
                    track,
                    labels: accepted.map(|label| 1 << label).sum(),
                    below,
                    above: is_last.then(|| Word::lengths(rest, room)),
                });
            }
        }
        let lengths = (0..layout.tracks()).map(|track| pattern.lengths(layout, track)).collect();
        Self { lengths, wagons }
    }
}

impl<'a> Matcher<'a> {
    pub fn new(space: &'a Space, labels: &Labels, patterns: &[Pattern]) -> Self {
        let needs = |pattern| Needs::new(space.shapes.layout(), labels, pattern);
        Self { space, patterns: patterns.iter().map(needs).collect() }
    }

    /// Lists each way for a pattern to match in the tile that has this shape and order.
    pub fn pins(&self, shape: usize, order: &[u8], found: &mut Vec<Pins>) {
        let (shape, places) = self.space.split(shape);
        let lengths = self.space.shapes.lengths(shape);
        let mut occupants = None;
        for needs in &self.patterns {
            let mut tracks = needs.lengths.iter().zip(lengths);
            if !tracks.all(|(allowed, &length)| allowed.contains(&length.into())) {
                continue;
            }
            let occupants = occupants.get_or_insert_with(|| {
                let mut occupants = [Occupant::default(); MAX_LABELS];
                for (index, (track, height)) in self.space.shapes.locate(shape, places).enumerate()
                {
                    occupants[index] = Occupant { track, height, label: order[index].into() };
                }
                occupants
            });
            extend(FREE, &needs.wagons, 0, &occupants[..order.len()], lengths, found);
        }
    }
}

/// Lists each way to add to `pins` those of the `needs`, the first of which is at height `floor` or more.
fn extend(
    pins: Pins,
    needs: &[Need],
    floor: usize,
    occupants: &[Occupant],
    lengths: &[u16],
    found: &mut Vec<Pins>,
) {
    let Some((need, later)) = needs.split_first() else { return found.push(pins) };
    for &Occupant { track, height, label } in occupants {
        if track != need.track || height < floor || !need.below.contains(&(height - floor)) {
            continue;
        }
        let above = usize::from(lengths[track]) - height - 1;
        let accepted = if label < LOW { need.labels & 0xff } else { need.labels & 1 << label };
        if accepted == 0 || need.above.as_ref().is_some_and(|allowed| !allowed.contains(&above)) {
            continue;
        }
        let mut pins = pins;
        if label < LOW {
            pins[label] = accepted as u8;
        }
        let floor = if need.above.is_some() { 0 } else { height + 1 };
        extend(pins, later, floor, occupants, lengths, found);
    }
}
