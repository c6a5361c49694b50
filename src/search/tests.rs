//! Small graphs, taken down every path that large ones use.

use std::ops::RangeInclusive;

use super::distances::{distances_up_to, each_start};
use super::reference;
use crate::answers::{At, Distances};
use crate::control::Control;
use crate::engine::{Fault, Switches};
use crate::error::{Error, Result};
use crate::exhaustive::from_goals::Question;
use crate::exhaustive::method::{Labelling, Method};
use crate::graph::{Counts, Shapes};
use crate::puzzle::{Layout, Pattern, Position, Puzzle, Wagon, Word};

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

/// Switches that leave room for so few pages that a graph of nine wagons goes through the disk.
pub fn cramped(random: &mut fastrand::Rng, fault: Option<Fault>) -> Switches {
    let batch = Some(1 << random.usize(..=1));
    Switches {
        batch,
        page: 128,
        frames: Some(random.usize(80..100)),
        fault,
        ..Switches::random(random)
    }
}

/// A position with `hidden` of its wagons behind wildcards.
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

fn search(question: Question, control: &Control) -> Result<Distances> {
    control.install(|| Ok(distances_up_to(question, usize::MAX, control)?.0))
}

#[test]
fn a_search_on_disk_is_the_search_in_memory() {
    let mut random = fastrand::Rng::with_seed(23);
    let mut on_disk = 0;
    for (wagons, hidden, shapes) in
        [(9, 0, 45..=70), (10, 2, 30..=50), (10, 3, 30..=60), (10, 4, 60..=90)]
            .into_iter()
            .cycle()
            .take(12)
    {
        let layout = random_layout(&mut random, wagons..=wagons, shapes);
        let goals = [random_pattern(&mut random, &layout, hidden)];
        let starts = [Pattern::anywhere(&layout)];
        let mut question = Question::new(&layout, &starts, &goals).unwrap();
        let expected = search(question, &Control::default()).unwrap();
        let fault = random.bool().then_some(Fault::ShortWrites);
        question.method.switches = cramped(&mut random, fault);
        let control = Control::default().with_threads(random.usize(1..=3));
        assert_eq!(search(question, &control).unwrap(), expected, "{question:?}");
        on_disk += usize::from(control.written() > 0);
    }
    assert!(on_disk >= 5, "only {on_disk} used the disk");
}

/// The classic puzzle is small enough for the reference, and with single tiles for batches it spills.
#[test]
fn a_search_and_its_rows_on_disk_are_the_references() {
    let classic = Layout::classic();
    let (starts, goals) = ([classic.pattern("||???|?????").unwrap()], [classic.default_goal()]);
    let mut question = Question::new(&classic, &starts, &goals).unwrap();
    let rows = |question, control: &Control| {
        let mut rows = Vec::new();
        let mut keep = |start: &Position, moves| {
            rows.push((start.clone(), moves));
            Ok(())
        };
        control
            .install(|| each_start(question, At::Every, control, &mut keep))
            .map(|()| rows)
            .unwrap()
    };
    let in_memory = rows(question, &Control::default());
    question.method.switches =
        Switches { batch: Some(1), page: 128, frames: Some(30), ..Switches::default() };
    let control = Control::default().with_threads(1);
    let expected = reference::distances(&classic, &starts, &goals, &control).unwrap();
    assert_eq!(search(question, &control).unwrap().histogram, expected.histogram);
    let written = control.written();
    assert_eq!(rows(question, &control), in_memory);
    assert!(0 < written && written < control.written());
}

#[test]
fn a_faulty_disk_never_gives_an_answer() {
    let layout = Layout::inglenook(9, 3, &[3, 4, 5]).unwrap();
    let (starts, goals) = ([Pattern::anywhere(&layout)], [layout.default_goal()]);
    let mut random = fastrand::Rng::with_seed(4);
    let mut failure = |fault, control: Control| {
        let mut question = Question::new(&layout, &starts, &goals).unwrap();
        question.method.switches = cramped(&mut random, fault);
        search(question, &control.with_threads(2)).unwrap_err()
    };
    for slot in [0, 7, 60] {
        let changed = failure(Some(Fault::FlipsBits(slot)), Control::default());
        assert!(
            matches!(&changed, Error::Internal(text) if text.contains("came back changed")),
            "{changed}"
        );
        let full = failure(Some(Fault::Full(slot)), Control::default());
        assert!(matches!(&full, Error::TooLarge(text) if text.contains("is full")), "{full}");
    }
    let none = failure(None, Control::default().in_memory());
    assert!(matches!(&none, Error::TooLarge(text) if text.contains("no `scratch`")), "{none}");
}
