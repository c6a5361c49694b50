//! The first levels of a search, by whichever route costs less.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::distances::distances_up_to;
use super::{distances_memory, engine_for};
use crate::alike::ByKinds;
use crate::answers::Distances;
use crate::by_rules;
use crate::control::{Control, Engine};
use crate::error::{Error, Result};
use crate::exhaustive::from_goals::Question;
use crate::graph::{Counts, factorial};
use crate::puzzle::{Layout, Pattern};

/// The fast engine follows this many edges while the search by the rules follows one. The figure is
/// high, since the engine's first levels are far cheaper than its whole search.
const ENGINE_EDGES_A_MOVE: u32 = 500;

/// The starts that are within some number of moves of a goal. Counts tell all wagons apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Within {
    /// Entry d is the number of starts that need d moves. It has every level that was asked for,
    /// unless the search finished sooner.
    pub histogram: Vec<BigUint>,
    /// How many other starts there are.
    pub beyond: BigUint,
    /// The whole answer, if those levels were enough for it.
    pub finished: Option<Distances>,
}

impl Within {
    /// How many starts there are.
    pub fn starts(&self) -> BigUint {
        self.histogram.iter().sum::<BigUint>() + &self.beyond
    }
}

impl From<Distances> for Within {
    /// The levels of a search that has finished.
    fn from(whole: Distances) -> Self {
        let histogram = whole.histogram.clone();
        Self { histogram, beyond: whole.unreachable.clone(), finished: Some(whole) }
    }
}

/// The first levels of [`distances`](super::distances), up to `most` moves, on a layout of any size.
///
/// It costs what those levels cost. It plays the moves by the rules, and hands over to the fast
/// engine once a search of the whole graph is the cheaper. With [`Engine::Reference`] it never does.
///
/// ```
/// use inglenook::puzzle::{Layout, Pattern};
/// let cards = Layout::cards(20, &[20, 20, 20])?;
/// let (starts, goals) = ([Pattern::anywhere(&cards)], [Pattern::from(&cards.sorted())]);
/// let found = inglenook::search::distances_within(&cards, &starts, &goals, 3, &Default::default())?;
/// assert_eq!(found.histogram, [1_u8, 2, 4, 12].map(Into::into));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn distances_within(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    most: usize,
    control: &Control,
) -> Result<Within> {
    let question = Question::new(layout, starts, goals)?;
    let allowance = match engine_for((layout, starts, goals, most), control)? {
        // The search by the rules does not tell alike wagons apart either.
        Engine::Fast
            if layout.has_alike()
                && ByKinds::if_cheaper(layout, starts, goals, control)?.is_some() =>
        {
            None
        }
        Engine::Fast => engine_work(layout, starts, goals, control),
        Engine::Reference => None,
    };
    // Each rank plays the moves by itself, but they take up the engine together or not at all.
    let on_any_rank = |holds: bool| control.cluster().sum(holds.into()).map(|ranks| ranks > 0);
    let engine_fits = !on_any_rank(allowance.is_none())?;
    let allowance = allowance.filter(|_| engine_fits).unwrap_or(u64::MAX);
    let mut levels = by_rules::distances_up_to(layout, starts, goals, most, allowance, control);
    if engine_fits && on_any_rank(matches!(levels, Err(Error::TooLarge(_))))? {
        levels = control.install(|| distances_up_to(question, most, control));
    }
    let (found, is_finished) = levels?;
    if is_finished {
        return Ok(found.into());
    }
    let mut histogram = found.histogram;
    histogram.resize(most + 1, BigUint::ZERO);
    Ok(Within { histogram, beyond: found.unreachable, finished: None })
}

/// Roughly what the fast engine costs, in moves by the rules, unless it does not fit.
fn engine_work(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    control: &Control,
) -> Option<u64> {
    if distances_memory(layout, starts, goals, control).ok()? > control.memory().into() {
        return None;
    }
    let counts = Counts::of(layout).ok()?;
    let spare_orders = factorial(layout.spare_wagons(starts.iter().chain(goals)));
    // Before it starts, it lists the moves of every shape.
    let set_up = &counts.edges / factorial(layout.wagons());
    (set_up + counts.edges / spare_orders / ENGINE_EDGES_A_MOVE).to_u64()
}
