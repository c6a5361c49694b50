//! Theorem 1, Lemma 2 and Theorem 3: which puzzles can always be solved.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Claim, FEW_WAGONS, searched, states};
use crate::control::Control;
use crate::error::Result;
use crate::graph::Shapes;
use crate::puzzle::{Layout, Pattern, Puzzle, Word};
use crate::search;
use crate::table::Row;

/// The paper's w, s and h, and whether the criterion on trial is met. Cards have an h of 0.
type Parameters = (usize, usize, usize, bool);

/// One case of a statement: its words, whether it is connected, and which layouts fall under it.
type Case = (&'static str, bool, fn(Parameters) -> bool);

const THEOREM_1: [Case; 6] = [
    ("One wagon", true, |(w, ..)| w == 1),
    ("w > 1 and one siding", false, |(w, s, ..)| w > 1 && s == 1),
    ("w > 1, two sidings and h = 1", false, |(w, s, h, _)| w > 1 && s == 2 && h == 1),
    ("w > 1, s > 1, h > 1 and inequality (2) is met", true, |(w, s, h, met)| {
        w > 1 && s > 1 && h > 1 && met
    }),
    ("w > 1, s > 2, h = 1 and inequality (2) is met", true, |(w, s, h, met)| {
        w > 1 && s > 2 && h == 1 && met
    }),
    ("Either of those, but inequality (2) is not met", false, |(w, s, h, met)| {
        w > 1 && (s > 2 || s == 2 && h > 1) && !met
    }),
];

const LEMMA_2: [Case; 4] = [
    ("One card", true, |(w, ..)| w == 1),
    ("w > 1 and two piles", false, |(w, s, ..)| w > 1 && s == 1),
    ("w > 1, s > 1 and the inequality is met", true, |(w, s, _, met)| w > 1 && s > 1 && met),
    ("w > 1, s > 1 and the inequality is not met", false, |(w, s, _, met)| w > 1 && s > 1 && !met),
];

pub fn claims(
    rows: &[&Row],
    solvable: fn(&Layout) -> bool,
    control: &Control,
) -> Result<Vec<Claim>> {
    let parameters = |layout: &Layout| -> Parameters {
        (layout.wagons(), layout.tracks() - 1, layout.headshunt().unwrap_or(0), solvable(layout))
    };
    let of_puzzle =
        |puzzle| rows.iter().copied().filter(move |row| row.layout().puzzle() == puzzle);
    let each_case = |source, puzzle, cases: &[Case]| {
        let claim = |&(words, connected, applies): &Case| {
            let within = of_puzzle(puzzle).filter(|row| applies(parameters(row.layout())));
            let stated = if connected { "connected" } else { "disconnected" };
            connectivity(source, words, stated, within, |_| connected)
        };
        cases.iter().map(claim).collect_vec()
    };
    let three_sidings =
        of_puzzle(Puzzle::Inglenook).filter(|row| row.layout().sidings().len() == 3);
    let by_search = |puzzle, agrees: &dyn Fn(&Layout) -> Result<bool>| -> Result<Vec<_>> {
        let layouts = searched(rows, puzzle, FEW_WAGONS).map(Row::layout);
        layouts.map(|layout| Ok((layout, agrees(layout)?))).collect()
    };

    let mut claims = vec![connectivity(
        "Section 1.1",
        "With three sidings, inequality (1) decides",
        "connected just if it is met",
        three_sidings,
        solvable,
    )];
    claims.extend(each_case("Theorem 1", Puzzle::Inglenook, &THEOREM_1));
    // More starts or fewer goals never make a puzzle easier, so the extremes settle all the rest.
    let natural = by_search(Puzzle::Inglenook, &|layout| {
        if solvable(layout) {
            hardest_is_solvable(layout, control)
        } else {
            easiest_are_unsolvable(layout, control)
        }
    })?;
    claims.push(states("Theorem 1", "Every natural choice of starts and goals").always(
        "can always be solved just if the criterion is met",
        &natural,
        "search of the hardest and the easiest natural puzzles, which settle the others",
    ));
    claims.extend(each_case("Lemma 2", Puzzle::Cards, &LEMMA_2));
    let cards = by_search(Puzzle::Cards, &|layout| {
        Ok(hardest_is_solvable(layout, control)? == solvable(layout))
    })?;
    claims.push(
        states("Theorem 3", "Cards in Piles, from every state to one finishing state").always(
            "can always be solved but for the two exceptions",
            &cards,
            "search",
        ),
    );
    Ok(claims)
}

fn connectivity<'a>(
    source: &'static str,
    words: &str,
    stated: &str,
    rows: impl Iterator<Item = &'a Row> + Clone,
    connected: impl Fn(&Layout) -> bool,
) -> Claim {
    // A layout that is in two tables was counted in two ways, and both counts must bear it out.
    let by_layout =
        rows.clone().into_group_map_by(|row| row.layout()).into_iter().sorted_by_key(|it| it.0);
    let cases = by_layout.map(|(layout, rows)| {
        (layout, rows.iter().all(|row| row.connected() == Some(connected(layout))))
    });
    let by_search = rows.clone().filter(|row| row.component_diameter().is_some()).count();
    let means = format!("loop group for {}, search for {by_search}", rows.count() - by_search);
    states(source, words).always(stated, &cases.collect_vec(), &means)
}

/// Whether every position can reach one given position.
fn hardest_is_solvable(layout: &Layout, control: &Control) -> Result<bool> {
    let (all, goal) = (Pattern::anywhere(layout), Pattern::from(&layout.sorted()));
    Ok(search::distances(layout, &[all], &[goal], control)?.unreachable == 0_u8.into())
}

/// The easiest natural puzzles start from one shape, and ask only for one wagon at one buffer stop.
/// This says whether each of them has a start that cannot be solved.
fn easiest_are_unsolvable(layout: &Layout, control: &Control) -> Result<bool> {
    for siding in 1..layout.tracks() {
        let mut goal = vec![vec![Word::Run]; layout.tracks()];
        goal[siding].insert(0, Word::Wagon(0));
        let (all, goal) = (Pattern::anywhere(layout), Pattern::new(layout, goal)?);
        let mut spoilt = HashSet::new();
        search::each_start(layout, &[all], &[goal], None, control, |start, moves| {
            spoilt.extend(moves.is_none().then(|| start.shape()));
            Ok(())
        })?;
        if spoilt.len() < Shapes::count(layout)? {
            return Ok(false);
        }
    }
    Ok(true)
}
