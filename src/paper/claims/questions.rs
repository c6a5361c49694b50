//! The modeller's questions of Section 1.1, answered from the graphs and not from Theorem 1.

use itertools::Itertools;

use super::{Claim, figure, states};
use crate::control::Control;
use crate::error::Result;
use crate::graph::LoopGroup;
use crate::puzzle::{Layout, Pattern};
use crate::search;
use crate::theory;

pub fn claims(control: &Control) -> Result<Vec<Claim>> {
    let mut claims = vec![
        most_wagons("The classic tracks take at most this many wagons", 8, 3, &[3, 3, 5], control)?,
        most_wagons(
            "Answer (a): sidings of 4, 5 and 6 with a headshunt of 4 take this many wagons",
            12,
            4,
            &[4, 5, 6],
            control,
        )?,
        shortest_longest_siding(control)?,
    ];
    for sidings in [[4, 4, 5], [3, 5, 5]] {
        let layout = question_b(&sidings)?;
        let components = LoopGroup::new(&layout, control)?.components().try_into().ok();
        let sidings = sidings.iter().format(", ");
        let claim =
            format!("Answer (b): the components with sidings of {sidings}, which it says work");
        let range = format!("{layout}; loop group");
        claims.push(states("Section 1.1", claim).exactly(1, components, range));
    }
    Ok(claims)
}

fn question_b(sidings: &[usize]) -> Result<Layout> {
    Layout::inglenook(10, 3, sidings)
}

fn first_connected(
    layouts: impl IntoIterator<Item = Layout>,
    control: &Control,
) -> Result<Option<Layout>> {
    for layout in layouts {
        if LoopGroup::new(&layout, control)?.components() == 1_u8.into() {
            return Ok(Some(layout));
        }
    }
    Ok(None)
}

fn most_wagons(
    claim: &str,
    stated: usize,
    headshunt: usize,
    sidings: &[usize],
    control: &Control,
) -> Result<Claim> {
    let fitting = (1..).map_while(|w| Layout::inglenook(w, headshunt, sidings).ok()).collect_vec();
    let range = format!("every number of wagons that fits, 1..{}; loop group", fitting.len());
    let fullest = first_connected(fitting.into_iter().rev(), control)?;
    Ok(states("Section 1.1", claim).exactly(stated, fullest.map(|layout| layout.wagons()), range))
}

/// The one answer that the paper's own theorem improves on. Three means show it.
fn shortest_longest_siding(control: &Control) -> Result<Claim> {
    const STATED: usize = 5;
    let longest = |layout: &Layout| layout.sidings().iter().copied().max();
    let lists = (1..=STATED).combinations_with_replacement(3);
    let layouts = lists.filter_map(|sidings| question_b(&sidings).ok()).sorted_by_key(longest);
    let best = first_connected(layouts, control)?;
    let mut range = format!("every three sidings of 1..{STATED}; loop group");
    if let Some(layout) = &best {
        let (all, goal) = (Pattern::anywhere(layout), Pattern::from(&layout.sorted()));
        let found = search::distances(layout, &[all], &[goal], control)?;
        let theorem = if theory::predicted_connected(layout) { "agrees" } else { "disagrees" };
        range += &format!(
            ". Sidings of {} are already enough, and the paper's own Theorem 1 {theorem}. A search solves {} of their {} positions, in at most {} moves",
            layout.sidings().iter().format(", "),
            found.starts() - &found.unreachable,
            found.starts(),
            figure(found.worst()),
        );
    }
    let claim = "Answer (b): 10 wagons with a headshunt of 3 need a siding at least this long";
    let claim =
        states("Section 1.1", claim).exactly(STATED, best.as_ref().and_then(longest), range);
    Ok(Claim { known_slip: true, ..claim })
}
