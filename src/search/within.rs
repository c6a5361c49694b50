//! The first levels of a search, by whichever route costs less.

use num_bigint::BigUint;

use super::answers::Distances;
use super::hashed;
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern};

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

/// The first levels of [`distances`](super::distances), up to `most` moves, on a layout of any size.
///
/// It costs what those levels cost. It plays the moves by the rules, and hands over to the fast
/// engine once a search of the whole graph is the cheaper. With [`Engine::Reference`](crate::Engine) it never does.
///
/// ```
/// use inglenook::puzzle::{Layout, Pattern};
/// let cards = Layout::cards(20, &[20, 20, 20])?;
/// let (starts, goals) = ([Pattern::anywhere(&cards)], [Pattern::from(&cards.sorted())]);
/// let found = inglenook::search::distances_within(&cards, &starts, &goals, 3, &Default::default())?;
/// assert_eq!(found.histogram, [1_u8, 2, 4, 10].map(Into::into));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn distances_within(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    most: usize,
    control: &Control,
) -> Result<Within> {
    let (found, is_finished) =
        hashed::distances_up_to(layout, starts, goals, most, u64::MAX, control)?;
    let mut histogram = found.histogram.clone();
    if !is_finished {
        histogram.resize(most + 1, BigUint::ZERO);
    }
    Ok(Within {
        histogram,
        beyond: found.unreachable.clone(),
        finished: is_finished.then_some(found),
    })
}
