//! Lemmas 4 and 5, Corollary 6 and Theorem 7: how many moves are needed.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Claim, Statement, extent, searched, states};
use crate::puzzle::{MAX_WAGONS, Puzzle};
use crate::table::Row;
use crate::theory;

pub fn claims(rows: &[&Row]) -> Vec<Claim> {
    let connected = |puzzle| {
        let rows = searched(rows, puzzle, MAX_WAGONS).filter(|row| row.diameter().is_some());
        rows.unique_by(|row| row.layout()).collect_vec()
    };
    let (cards, inglenooks) = (connected(Puzzle::Cards), connected(Puzzle::Inglenook));
    let one_card = cards.iter().filter(|row| row.layout().wagons() == 1);
    let (most, least) = ("at most w² + 6w − 6", "at least (w² − 1)/4");
    vec![
        upper(states("Lemma 4", "The diameter of a connected Cards in Piles graph"), most, &cards),
        states("Lemma 4", "The largest diameter with one card, f(1)").exactly(
            1,
            one_card.clone().filter_map(|row| row.diameter()).max(),
            format!("{}; search", extent(one_card.map(|row| row.layout()))),
        ),
        lower(states("Lemma 5", "The diameter of the piles w − 1, w − 1, 1"), least, &cards),
        // The start and the finish may be any states, so the worst puzzle needs the diameter.
        upper(states("Corollary 6", "The moves that a solvable card puzzle needs"), most, &cards),
        lower(states("Corollary 6", "The moves that some card puzzles need"), least, &cards),
        upper(
            states("Theorem 7", "The moves that a solvable natural inglenook puzzle needs"),
            "at most 2w² + 12w − 10",
            &inglenooks,
        ),
        lower(
            states(
                "Theorem 7",
                "The moves that some starts need, with h = 1 and sidings w − 1, w − 1, 1",
            ),
            "at least (w² − 1)/2",
            &inglenooks,
        ),
    ]
}

fn upper(statement: Statement, stated: &str, rows: &[&Row]) -> Claim {
    against_bound(statement, stated, rows, |row| {
        let bound = theory::promised_moves(row.layout().puzzle(), row.layout().wagons());
        Some(row.diameter()? <= bound)
    })
}

fn lower(statement: Statement, stated: &str, rows: &[&Row]) -> Claim {
    against_bound(statement, stated, rows, |row| {
        Some(row.diameter()? >= theory::lower_bound(row.layout())?)
    })
}

/// `obeys` gives no verdict on a row that the bound does not speak of.
fn against_bound(
    statement: Statement,
    stated: &str,
    rows: &[&Row],
    obeys: impl Fn(&Row) -> Option<bool>,
) -> Claim {
    let (mut cases, mut largest) = (Vec::new(), BTreeMap::new());
    for row in rows {
        if let Some(obeys) = obeys(row) {
            cases.push((row.layout(), obeys));
            let most = largest.entry(row.layout().wagons()).or_default();
            *most = row.diameter().max(*most);
        }
    }
    let diameters = largest.values().flatten().format(", ");
    statement.always(
        stated,
        &cases,
        &format!("search. The largest diameter for each w: {diameters}"),
    )
}
