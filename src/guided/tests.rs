//! Every bound against the true distances, on every position of small layouts.

use itertools::Itertools;

use super::counting::Counting;
use super::*;
use crate::control::Engine;
use crate::exhaustive::from_goals::needs;
use crate::puzzle::Word;
use crate::search::{At, DistanceTable, each_start};

/// A small layout, perhaps with wagons that are alike, and one or two goals with any wildcards.
fn puzzle(seed: u64) -> (Layout, Vec<Pattern>) {
    let mut dice = fastrand::Rng::with_seed(seed);
    let layout = loop {
        let puzzle = if dice.bool() { Puzzle::Cards } else { Puzzle::Inglenook };
        let mut capacities = (0..dice.usize(2..=6)).map(|_| dice.usize(1..=6)).collect_vec();
        if seed.is_multiple_of(5) {
            capacities = vec![dice.usize(3..=6), 1, dice.usize(3..=6)];
        }
        let Ok(layout) = Layout::new(puzzle, dice.usize(3..=6), capacities) else { continue };
        if (1..=layout.wagons()).product::<usize>() * Shapes::count(&layout).unwrap() < 6_000 {
            break layout;
        }
    };
    let names = (0..layout.wagons()).map(|_| ["a", "b", "c", "d"][dice.usize(..4)]).collect_vec();
    let layout = if seed % 4 == 1 { layout.with_names(&names).unwrap() } else { layout };
    let shapes = Shapes::new(&layout).unwrap();
    let blur = if dice.bool() { 0 } else { dice.u8(..8) };
    let goals = (0..1 + seed % 3 / 2).map(|_| {
        let mut order = (0..layout.wagons() as u16).collect_vec();
        dice.shuffle(&mut order);
        let mut stacks =
            Pattern::like(&shapes.join(dice.usize(..shapes.len()), &order)).stacks().to_vec();
        for word in stacks.iter_mut().flatten() {
            if dice.u8(..10) < blur {
                *word = if dice.bool() { Word::Any } else { Word::Run };
            }
        }
        Pattern::new(&layout, stacks).unwrap()
    });
    let goals = goals.collect();
    (layout, goals)
}

fn distances(layout: &Layout, goals: &[Pattern]) -> Vec<(Position, Option<usize>)> {
    let reference = Control::default().with_engine(Engine::Reference).with_memory(1 << 30);
    let mut all = Vec::new();
    each_start(
        layout,
        &[Pattern::anywhere(layout)],
        goals,
        At::Every,
        &reference,
        |start, moves| {
            all.push((start.clone(), moves));
            Ok(())
        },
    )
    .unwrap();
    all
}

#[test]
fn the_line_bounds_hold_between_all_shapes_of_the_narrowest_inglenooks_and_are_strong() {
    let layouts =
        [(2, &[5, 5][..]), (2, &[3, 4]), (1, &[5, 1, 5]), (1, &[1, 4, 4]), (1, &[3, 1, 1])];
    for (headshunt, sidings) in layouts {
        let layout = Layout::inglenook(5, headshunt, sidings).unwrap();
        let shapes = Shapes::new(&layout).unwrap();
        let (mut bounds, mut moves) = (0, 0);
        for shape in 0..shapes.len() {
            let goals = [Pattern::from(&shapes.join(shape, &[0, 1, 2, 3, 4]))];
            let counting = Counting::new(&layout, &goals);
            for (position, distance) in distances(&layout, &goals) {
                let Some(distance) = distance else { continue };
                let bound = counting.at_least(&layout, &position, 99, &mut Default::default());
                assert!(bound <= distance, "{layout}: {position} to {}", goals[0]);
                (bounds, moves) = (bounds + bound, moves + distance);
            }
        }
        assert!(10 * bounds > 7 * moves, "{layout}: {bounds} of {moves}");
    }
}

#[test]
fn no_counting_bound_exceeds_the_distance_or_drops_a_right_move() {
    let mut tight = 0;
    for (layout, goals) in (0..200).map(puzzle) {
        let counting = Counting::new(&layout, &goals);
        let all = distances(&layout, &goals);
        // Of positions that differ only in alike wagons, one is listed, and all are shown alike.
        let distance_of: std::collections::HashMap<_, _> =
            all.iter().map(|(position, moves)| (layout.show(position), *moves)).collect();
        let scratch = &mut Default::default();
        for (position, distance) in &all {
            let &Some(distance) = distance else { continue };
            for enough in [0, distance, usize::MAX] {
                let bound = counting.at_least(&layout, position, enough, scratch);
                assert!(bound <= distance, "{layout}: {position} to {}", goals.iter().format(", "));
                tight += usize::from(bound == distance && distance > 5);
            }
            let Some(nearer) = distance.checked_sub(1) else { continue };
            let right = layout
                .neighbours(position)
                .filter(|(_, next)| distance_of[&layout.show(next)] == Some(nearer));
            let right = right.map(|(step, _)| step).collect_vec();
            let mut kept = Vec::new();
            counting.moves(&layout, position, nearer, scratch, &mut kept);
            assert!(right.iter().all(|step| kept.contains(step)), "{layout}: {position}");
            assert!(counting.safe_move(&layout, position).is_none_or(|step| right.contains(&step)));
        }
    }
    assert!(tight > 1_000, "{tight}");
}

/// Makes databases that leave some wagons out, and a perimeter, without waiting to need them.
fn equip(guide: &mut Guide, databases: usize, radius: usize) {
    let Guide {
        bounds: Bounds { layout, goals, kinds, databases: made, perimeter, .. },
        control,
        ..
    } = guide;
    for most in [2, 3, 2].into_iter().take(databases) {
        if let Some(proposal) = made.propose_of(layout, goals, most, 1 << 30) {
            made.make(layout, proposal, control).unwrap();
        }
    }
    for _ in 0..radius {
        perimeter.grow(layout, goals, kinds, 1 << 20, control).unwrap();
    }
}

/// Grows the balls so many `times`, though the graph is too small to need them.
fn add_balls(guide: &mut Guide, times: usize) {
    let Guide { bounds: Bounds { layout, goals, balls, .. }, control, .. } = guide;
    *balls = Balls::proposed(needs(layout, goals).unwrap());
    for _ in 0..times {
        if balls.cost().is_some() {
            balls.grow(layout, goals, 1 << 30, control).unwrap();
        }
    }
}

fn solves(plan: &[Move], start: &Position, goals: &[Pattern]) -> bool {
    let mut position = start.clone();
    plan.iter().all(|&step| start.layout().play(&mut position, step).is_ok())
        && goals.iter().any(|goal| goal.matches(&position))
}

#[test]
fn whatever_the_guide_has_made_its_bounds_hold_and_its_answers_are_exact() {
    let control = Control::default().with_threads(2).with_memory(1 << 30);
    for (seed, (layout, goals)) in (1000..1080).map(puzzle).enumerate() {
        let all = distances(&layout, &goals);
        let mut guide = Guide::new(&layout, &goals, &control).unwrap();
        if seed % 2 == 1 {
            guide = guide.with_other_tables();
        }
        equip(&mut guide, seed % 4, seed % 5);
        add_balls(&mut guide, [0, 3, 100][seed % 3]);
        // It makes nothing more, or it would soon have every distance in one database.
        guide.upgrades.stop();
        for (position, distance) in all.iter().rev().step_by(all.len() / 12 + 1) {
            for moves in distance.iter().flat_map(|&moves| [moves.saturating_sub(1), moves + 2]) {
                let found = guide.beam(position, moves, 50).unwrap();
                assert!(found.is_none() || Some(moves) >= *distance);
                let plan = guide.plan_within(position, moves).unwrap();
                assert_eq!(plan.is_some(), Some(moves) >= *distance);
                assert!(
                    plan.is_none_or(|plan| solves(&plan, position, &goals) && plan.len() <= moves)
                );
                assert_eq!(guide.is_within(position, moves).unwrap(), Some(moves) >= *distance);
            }
            assert_eq!(guide.distance(position).unwrap(), *distance, "{layout}: {position}");
        }
        for (position, distance) in &all {
            let &Some(distance) = distance else { continue };
            let known = guide.bounds.known(position).unwrap();
            assert!(known.at_least <= distance && (!known.exact || known.at_least == distance));
        }
    }
}

#[test]
fn threads_that_share_a_transposition_table_too_small_for_the_search_find_the_distance() {
    let classic = Layout::classic();
    let goals = [classic.pattern("train").unwrap()];
    let control = Control::default().with_threads(3).with_memory(1 << 30);
    let mut guide = Guide::new(&classic, &goals, &control).unwrap();
    equip(&mut guide, 2, 0);
    guide.upgrades.stop();
    guide.bounds.transpositions.allow(1 << 14);
    assert_eq!(guide.distance(&classic.position("16|47|358|2").unwrap()).unwrap(), Some(18));
    assert!(
        guide.spent > 15_000 && guide.bounds.transpositions.bytes() <= 1 << 14,
        "{}",
        guide.spent
    );
}

#[test]
fn a_long_list_of_problems_is_solved_on_the_way_to_an_exact_table() {
    let control = Control::default().with_threads(2).with_memory(1 << 30);
    // The second is disconnected.
    for sidings in [[3, 4, 5], [3, 3, 5]] {
        let layout = Layout::inglenook(9, 3, &sidings).unwrap();
        let goals = [layout.default_goal()];
        let truth = DistanceTable::new(&layout, &goals, &control).unwrap();
        let mut guide = Guide::new(&layout, &goals, &control).unwrap();
        let mut dice = fastrand::Rng::with_seed(9);
        let mut order = (0..9).collect_vec();
        let mut had_balls_alone = false;
        for asked in 0..100_000 {
            // How soon the table is made depends on how the threads share the work.
            if asked >= 2_000 && (guide.bounds.databases.is_exact() || sidings == [3, 3, 5]) {
                break;
            }
            dice.shuffle(&mut order);
            let start = truth.shapes().join(dice.usize(..truth.shapes().len()), &order);
            if dice.bool() {
                assert_eq!(guide.distance(&start).unwrap(), truth.distance(&start), "{start}");
            } else {
                let is_near = truth.distance(&start).is_some_and(|moves| moves <= 18);
                let plan = guide.plan_within(&start, 18).unwrap();
                assert_eq!(plan.is_some(), is_near, "{start}");
                assert!(plan.is_none_or(|plan| solves(&plan, &start, &goals) && plan.len() <= 18));
            }
            had_balls_alone |= guide.bounds.balls.covers(8) && guide.bounds.databases.len() == 0;
        }
        assert!(had_balls_alone, "{layout}");
        assert!(guide.bounds.databases.is_exact() || sidings == [3, 3, 5]);
    }
}

#[test]
fn a_guide_gives_up_once_it_has_done_the_work_that_it_was_allowed() {
    let layout = Layout::inglenook(11, 1, &[9, 10, 2]).unwrap();
    let goals = [layout.pattern("||1..10|11").unwrap()];
    let start = layout.position("||10..1|11").unwrap();
    let mut guide = Guide::new(&layout, &goals, &Control::default()).unwrap().with_most_work(5_000);
    assert!(matches!(guide.distance(&start), Err(Error::TooLarge(_))));
}
