//! Positions drawn evenly from a union of patterns, however many it has.

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Position, Wagon, Word};
use crate::search::count_positions;

/// It proposes positions, each of the union's as often as any other.
pub struct Sampler<'a> {
    layout: &'a Layout,
    patterns: &'a [Pattern],
    /// In proportion to the positions of each pattern.
    sizes: Vec<f64>,
    /// For each pattern, track t and number n: in proportion to the ways to give lengths to the
    /// tracks after t, with n wagons in all.
    ways: Vec<Vec<Vec<f64>>>,
}

impl<'a> Sampler<'a> {
    pub fn new(layout: &'a Layout, patterns: &'a [Pattern], control: &Control) -> Result<Self> {
        let cells = patterns.len() * layout.tracks() * (layout.wagons() + 1);
        control.check_memory((cells * size_of::<f64>()) as u128, "drawing the starts")?;
        let sizes = patterns.chunks(1).map(|pattern| count_positions(layout, pattern, control));
        let sizes: Vec<BigUint> = sizes.try_collect()?;
        let excess = sizes.iter().map(|size| size.bits().saturating_sub(64)).fold(0, u64::max);
        let sizes = sizes.iter().filter_map(|size| (size >> excess).to_f64()).collect();
        let ways = patterns.iter().map(|pattern| ways(layout, pattern, control)).try_collect()?;
        Ok(Self { layout, patterns, sizes, ways })
    }

    pub fn draw(&self, dice: &mut Rng, control: &Control) -> Result<Position> {
        loop {
            let chosen = weighted(&self.sizes, dice);
            let position = self.matching(chosen, None, dice, control)?;
            // A position that matches several patterns belongs to the first.
            if !self.patterns[..chosen].iter().any(|earlier| earlier.matches(&position)) {
                return Ok(position);
            }
        }
    }

    /// A position of this shape, which one of the patterns must allow.
    pub fn draw_in(&self, shape: &[usize], dice: &mut Rng, control: &Control) -> Result<Position> {
        let allowing = self.patterns.iter().positions(|it| it.allows(shape)).collect_vec();
        self.matching(allowing[below(allowing.len(), dice)], Some(shape), dice, control)
    }

    /// A position of the `chosen` pattern, and of `shape` if that is given.
    fn matching(
        &self,
        chosen: usize,
        shape: Option<&[usize]>,
        dice: &mut Rng,
        control: &Control,
    ) -> Result<Position> {
        loop {
            control.check()?;
            let shape = shape.map_or_else(|| self.shape(chosen, dice), Vec::from);
            let position = self.fill(&self.patterns[chosen], shape, dice);
            if self.patterns[chosen].matches(&position) {
                return Ok(position);
            }
        }
    }

    /// Draws a shape of the `chosen` pattern evenly.
    fn shape(&self, chosen: usize, dice: &mut Rng) -> Vec<usize> {
        let mut left = self.layout.wagons();
        let mut shape = Vec::new();
        for (track, ways) in self.ways[chosen].iter().enumerate() {
            let lengths = self.patterns[chosen].lengths(self.layout, track);
            let lengths = lengths.filter(|&length| length <= left).collect_vec();
            let weights = lengths.iter().map(|length| ways[left - length]).collect_vec();
            shape.push(lengths[weighted(&weights, dice)]);
            left -= shape[track];
        }
        shape
    }

    /// Fills a shape so that the words before a track's first star and after its last are met.
    /// Every shape has as many such fillings.
    fn fill(&self, pattern: &Pattern, shape: Vec<usize>, dice: &mut Rng) -> Position {
        let Self { layout, .. } = *self;
        let mut asked = Vec::new();
        for (words, length) in pattern.stacks().iter().zip(shape) {
            let mut stretches = words.split(|&word| word == Word::Run);
            let mut stack = stretches.next().unwrap_or_default().to_vec();
            let last = stretches.next_back().unwrap_or_default();
            stack.resize(length - last.len(), Word::Any);
            stack.extend(last);
            asked.push(stack);
        }
        let mut unused = (0..layout.wagons() as Wagon).collect_vec();
        let mut stacks = asked.iter().map(|words| vec![0; words.len()]).collect_vec();
        for wildcards in [false, true] {
            for (word, place) in asked.iter().flatten().zip(stacks.iter_mut().flatten()) {
                if word.is_wildcard() == wildcards {
                    let fitting = unused.iter().positions(|&wagon| word.accepts(layout, wagon));
                    let fitting = fitting.collect_vec();
                    *place = unused.swap_remove(fitting[below(fitting.len(), dice)]);
                }
            }
        }
        Position::from_valid(layout, stacks)
    }
}

fn ways(layout: &Layout, pattern: &Pattern, control: &Control) -> Result<Vec<Vec<f64>>> {
    let mut after = vec![0.0; layout.wagons() + 1];
    after[0] = 1.0;
    let mut ways = Vec::new();
    for track in (0..layout.tracks()).rev() {
        control.check()?;
        let with_track = |wagons: usize| -> f64 {
            let lengths = pattern.lengths(layout, track);
            lengths.filter_map(|length| Some(after[wagons.checked_sub(length)?])).sum()
        };
        let mut row = (0..=layout.wagons()).map(with_track).collect_vec();
        let largest = row.iter().copied().fold(0.0, f64::max);
        row.iter_mut().for_each(|ways| *ways /= largest);
        ways.push(std::mem::replace(&mut after, row));
    }
    ways.reverse();
    Ok(ways)
}

/// A number from 0 to `bound` − 1. Drawing a `usize` would give others on a 32-bit machine.
pub fn below(bound: usize, dice: &mut Rng) -> usize {
    dice.u64(..bound as u64) as usize
}

/// An index, with a chance in proportion to its weight.
fn weighted(weights: &[f64], dice: &mut Rng) -> usize {
    let mut mark = dice.f64() * weights.iter().sum::<f64>();
    let mut last = 0;
    for (index, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
        last = index;
        mark -= weight;
        if mark < 0.0 {
            break;
        }
    }
    last
}
