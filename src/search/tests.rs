//! Small graphs, taken down every path that large ones use.

use std::ops::RangeInclusive;

use super::distances::distances_up_to;
use super::from_goals::Question;
use super::method::{Labelling, Method};
use super::reference;
use crate::control::Control;
use crate::engine::Switches;
use crate::graph::{Counts, Shapes};
use crate::puzzle::{Layout, Pattern, Puzzle, Wagon, Word};

/// A layout of either puzzle, connected or not. It has few different capacities, so that equal
/// tracks are common.
pub fn random_layout(
    random: &mut fastrand::Rng,
    wagons: RangeInclusive<usize>,
    shapes: RangeInclusive<usize>,
) -> Layout {
    loop {
        let puzzle = if random.bool() { Puzzle::Inglenook } else { Puzzle::Cards };
        let capacities = (0..random.usize(3..=5)).map(|_| random.usize(1..=5)).collect();
        if let Ok(layout) = Layout::new(puzzle, random.usize(wagons.clone()), capacities)
            && shapes.contains(&Shapes::count(&layout).unwrap())
        {
            return layout;
        }
    }
}

pub fn random_method(random: &mut fastrand::Rng) -> Method {
    let labelling = if random.bool() { Labelling::Usual } else { Labelling::Other };
    Method { switches: Switches::random(random), labelling }
}

/// A position with so many of its wagons hidden behind wildcards.
fn random_pattern(random: &mut fastrand::Rng, layout: &Layout, hidden: Wagon) -> Pattern {
    let shapes = Shapes::new(layout).unwrap();
    let mut order: Vec<_> = (0..layout.wagons() as Wagon).collect();
    random.shuffle(&mut order);
    let position = shapes.join(random.usize(..shapes.len()), &order);
    let mut word = |&wagon: &Wagon| match wagon < hidden {
        false => Word::Wagon(wagon),
        true if random.bool() => Word::Any,
        true => Word::Run,
    };
    let stacks = position.stacks().iter().map(|stack| stack.iter().map(&mut word).collect());
    Pattern::new(layout, stacks.collect()).unwrap()
}

#[test]
fn no_switch_changes_a_distance() {
    let mut random = fastrand::Rng::with_seed(12);
    let sizes = [(30, 3..=6, 1..=40), (6, 7..=7, 5..=20), (3, 8..=8, 6..=10), (1, 9..=9, 4..=4)];
    for (layouts, wagons, shapes) in sizes {
        for _ in 0..layouts {
            let layout = random_layout(&mut random, wagons.clone(), shapes.clone());
            let hidden = [0, 0, 2, 4][random.usize(..4)];
            let goals = [random_pattern(&mut random, &layout, hidden)];
            let starts = match random.bool() {
                true => [Pattern::anywhere(&layout)],
                false => [random_pattern(&mut random, &layout, layout.wagons() as Wagon - 2)],
            };
            let expected =
                reference::distances(&layout, &starts, &goals, &Control::default()).unwrap();
            for vectors in Switches::instruction_sets().repeat(2) {
                let mut method = random_method(&mut random);
                method.switches.vectors = vectors;
                let question = Question { layout: &layout, starts: &starts, goals: &goals, method };
                let control = Control::default().with_threads(random.usize(1..=4));
                let (found, _) =
                    control.install(|| distances_up_to(question, usize::MAX, &control)).unwrap();
                assert_eq!(found.histogram, expected.histogram, "{question:?}");
                assert_eq!(found.unreachable, expected.unreachable, "{question:?}");
            }
        }
    }
}

/// Here there are thousands of tiles, and pages go back in the middle of a level.
#[test]
fn every_switch_gives_the_same_levels_in_graphs_of_many_tiles() {
    let mut random = fastrand::Rng::with_seed(13);
    for hidden in [0, 0, 0, 2, 3, 5] {
        let layout = random_layout(&mut random, 10..=10, 10..=20);
        let goals = [random_pattern(&mut random, &layout, hidden)];
        let starts = [Pattern::anywhere(&layout)];
        let mut search = || {
            let method = random_method(&mut random);
            let question = Question { layout: &layout, starts: &starts, goals: &goals, method };
            let control = Control::default().with_threads(random.usize(1..=4));
            control.install(|| distances_up_to(question, usize::MAX, &control)).unwrap().0
        };
        let (first, second) = (search(), search());
        assert_eq!(first.histogram, second.histogram, "{layout}");
        assert_eq!(first.starts(), Counts::of(&layout).unwrap().positions);
    }
}
