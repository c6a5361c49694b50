//! The step from card moves to shunting moves, on which Theorems 1 and 7 rest.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Claim, FEW_WAGONS, searched, states};
use crate::control::Control;
use crate::error::Result;
use crate::graph::Shapes;
use crate::puzzle::{Layout, MAX_WAGONS, Move, Pattern, Position, Puzzle, Wagon};
use crate::search;
use crate::table::Row;

/// An inglenook, and the Cards in Piles whose states are its convertible positions.
struct Pair<'a> {
    row: &'a Row,
    inglenook: &'a Layout,
    cards: Layout,
    /// Whether the headshunt is a pile. One that holds a single wagon is not.
    has_pile_0: bool,
}

pub fn claims(rows: &[&Row], control: &Control) -> Result<Vec<Claim>> {
    let pairs = searched(rows, Puzzle::Inglenook, MAX_WAGONS).filter_map(Pair::new).collect_vec();
    // A check gives no verdict on a pair that it does not apply to.
    let cases = |check: &dyn Fn(&Pair) -> Result<Option<bool>>| -> Result<Vec<_>> {
        let cases = pairs.iter().map(|pair| Ok(check(pair)?.map(|holds| (pair.inglenook, holds))));
        cases.flatten_ok().collect()
    };
    let card_diameters: HashMap<_, _> = searched(rows, Puzzle::Cards, MAX_WAGONS)
        .filter_map(|row| Some((piles_in_order(row.layout()), row.diameter()?)))
        .collect();
    let each_shape = "the rules, from each shape";
    Ok(vec![
        states("Proof of Theorem 1", "A position with a full headshunt").always(
            "has a move, and every move makes it convertible",
            &cases(&|pair| pair.full_headshunts_are_relieved())?,
            each_shape,
        ),
        states("Proof of Theorem 1", "A card move, between convertible positions").always(
            "is one shunting move with pile 0, and otherwise two",
            &cases(&|pair| pair.card_moves_carry_over().map(Some))?,
            each_shape,
        ),
        states("Proof of Theorem 7", "The diameter of an inglenook whose cards have diameter d")
            .always(
                "at most 2d + 2",
                &cases(&|pair| {
                    let cards = card_diameters.get(&piles_in_order(&pair.cards));
                    Ok(cards.map(|d| pair.row.diameter().is_some_and(|moves| moves <= 2 * d + 2)))
                })?,
                "search",
            ),
        states("Proof of Theorem 7", "With h = 1, the distance between convertible positions")
            .always(
                "twice that between the cards",
                &cases(&|pair| {
                    let applies = !pair.has_pile_0 && pair.cards.wagons() <= FEW_WAGONS;
                    applies.then(|| pair.distances_double(control)).transpose()
                })?,
                "search from every state to the sorted one",
            ),
    ])
}

/// What fixes a Cards in Piles graph.
fn piles_in_order(cards: &Layout) -> (usize, Vec<usize>) {
    (cards.wagons(), cards.capacities().iter().copied().sorted().collect())
}

/// Renaming the wagons is a symmetry, so one position stands for its shape.
fn one_of_each_shape(layout: &Layout) -> Result<Vec<Position>> {
    let (shapes, order) = (Shapes::new(layout)?, (0..layout.wagons() as Wagon).collect_vec());
    Ok((0..shapes.len()).map(|shape| shapes.join(shape, &order)).collect())
}

impl<'a> Pair<'a> {
    fn new(row: &'a Row) -> Option<Self> {
        let inglenook = row.layout();
        let pile_0 = inglenook.headshunt().map(|h| h - 1).filter(|&pile| pile > 0);
        let piles = [pile_0.as_slice(), inglenook.sidings()].concat();
        let cards = Layout::cards(inglenook.wagons(), &piles).ok()?;
        Some(Self { row, inglenook, cards, has_pile_0: pile_0.is_some() })
    }

    fn convert(&self, state: &Position) -> Result<Position> {
        let empty_headshunt = (!self.has_pile_0).then(Vec::new);
        Position::new(self.inglenook, [empty_headshunt.as_slice(), state.stacks()].concat())
    }

    fn full_headshunts_are_relieved(&self) -> Result<Option<bool>> {
        let layout = self.inglenook;
        let is_full = |position: &Position| Some(position.stacks()[0].len()) == layout.headshunt();
        let relieved = one_of_each_shape(layout)?.into_iter().filter(is_full).map(|position| {
            let after = layout.neighbours(&position).collect_vec();
            !after.is_empty() && !after.iter().any(|(_, next)| is_full(next))
        });
        Ok(relieved.reduce(|a, b| a && b))
    }

    fn card_moves_carry_over(&self) -> Result<bool> {
        let neighbours = |position: &Position| {
            self.inglenook.neighbours(position).map(|(_, next)| next).collect_vec()
        };
        for state in one_of_each_shape(&self.cards)? {
            let near = neighbours(&self.convert(&state)?);
            for (step, next) in self.cards.neighbours(&state) {
                let end = self.convert(&next)?;
                let arrives = match step {
                    Move::Card { from: 0, .. } | Move::Card { to: 0, .. } if self.has_pile_0 => {
                        near.contains(&end)
                    }
                    _ => neighbours(&end).iter().any(|between| near.contains(between)),
                };
                if !arrives {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn distances_double(&self, control: &Control) -> Result<bool> {
        let distances = |layout: &Layout, goal: &Position| -> Result<HashMap<_, _>> {
            let (all, mut found) = (Pattern::anywhere(layout), HashMap::new());
            search::each_start(layout, &[all], &[goal.into()], None, control, |start, moves| {
                found.insert(start.clone(), moves);
                Ok(())
            })?;
            Ok(found)
        };
        let goal = self.cards.sorted();
        let shunting = distances(self.inglenook, &self.convert(&goal)?)?;
        let doubles = distances(&self.cards, &goal)?.into_iter().map(|(state, moves)| {
            Ok(shunting.get(&self.convert(&state)?) == Some(&moves.map(|moves| 2 * moves)))
        });
        doubles.process_results(|mut doubles| doubles.all(|double| double))
    }
}
