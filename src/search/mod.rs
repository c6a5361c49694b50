//! Exhaustive searches: distances between sets of positions, and diameters.
//!
//! Each job has two implementations that share nothing but the rules: the fast engine, and the
//! reference search that it is tested against. [`Control::with_engine`] chooses.

mod answers;
mod ball;
mod diameter;
mod distances;
mod engine;
mod guided;
pub(crate) mod hashed;
mod json;
mod mean;
mod mobility;
mod path;
mod pins;
mod reference;
mod rows;
mod space;
mod table;
mod within;

pub use answers::{At, Diameter, Distances, HARDEST};
pub use ball::Ball;
pub use guided::Guide;
pub use hashed::{count_positions, distance_by_rules, each_start_within};
pub use mean::Mean;
pub use path::{Paths, shortest_path};
pub use table::DistanceTable;
pub use within::{Within, distances_within};

use crate::control::{Control, Engine};
use crate::error::{Result, bad_input};
use crate::puzzle::{Layout, Pattern, Position};

/// The fewest moves from each position that matches one of `starts` to the nearest goal.
///
/// ```
/// let classic = inglenook::puzzle::Layout::classic();
/// let (starts, goals) = (classic.pattern("||???|?????")?, classic.pattern("||???|45678")?);
/// let found = inglenook::search::distances(&classic, &[starts], &[goals], &Default::default())?;
/// assert_eq!(found.worst(), Some(17));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn distances(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    control: &Control,
) -> Result<Distances> {
    match engine_for((layout, starts, goals), control)? {
        Engine::Fast => control.install(|| {
            Ok(distances::distances_up_to(layout, starts, goals, usize::MAX, control)?.0)
        }),
        Engine::Reference => reference::distances(layout, starts, goals, control),
    }
}

/// Visits each start with the moves that it needs, nearest first and those with no way last, or
/// only the starts that need `at` moves.
///
/// ```
/// use inglenook::puzzle::{Layout, Pattern};
/// let classic = Layout::classic();
/// let (starts, goals) = ([Pattern::anywhere(&classic)], [Pattern::from(&classic.sorted())]);
/// let mut hardest = Vec::new();
/// inglenook::search::each_start(&classic, &starts, &goals, Some(21), &Default::default(), |start, _| {
///     Ok(hardest.push(classic.show(start)))
/// })?;
/// assert_eq!(hardest.len(), 11);
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn each_start(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    at: impl Into<At>,
    control: &Control,
    visit: impl FnMut(&Position, Option<usize>) -> Result<()> + Send,
) -> Result<()> {
    let at = at.into();
    match engine_for((layout, starts, goals, at), control)? {
        Engine::Fast => {
            control.install(|| distances::each_start(layout, starts, goals, at, control, visit))
        }
        Engine::Reference => reference::starts_at(layout, starts, goals, at, control, visit),
    }
}

/// Makes a text of the starts that [`each_start`] visits, and in the same order. All threads call
/// `format`, which appends one start's row. `write` gets the text, some whole rows at a time.
pub fn write_starts(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    at: At,
    control: &Control,
    format: impl Fn(&Position, Option<usize>, &mut String) + Sync,
    mut write: impl FnMut(&str) -> Result<()> + Send,
) -> Result<()> {
    match engine_for((layout, starts, goals, at), control)? {
        Engine::Fast => control.install(|| {
            distances::write_starts(layout, starts, goals, at, control, &format, write)
        }),
        Engine::Reference => {
            reference::starts_at(layout, starts, goals, at, control, |start, moves| {
                let mut row = String::new();
                format(start, moves, &mut row);
                write(&row)
            })
        }
    }
}

/// The diameter of a component, with two witnesses.
///
/// ```
/// let found = inglenook::search::diameter(&inglenook::puzzle::Layout::classic(), &Default::default())?;
/// assert_eq!((found.at_least, found.components), (21, Some(1)));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn diameter(layout: &Layout, control: &Control) -> Result<Diameter> {
    match engine_for(layout, control)? {
        Engine::Fast => control.install(|| diameter::diameter(layout, control)),
        Engine::Reference => reference::diameter(layout, control),
    }
}

/// The bytes that [`diameter`] needs, worked out without allocating them.
pub fn diameter_memory(layout: &Layout, control: &Control) -> Result<u128> {
    match control.engine() {
        Engine::Fast => diameter::memory_needed(layout, control),
        Engine::Reference => reference::memory_needed(layout),
    }
}

/// The engine to use, once all ranks are known to have the same `job`.
fn engine_for(job: impl std::fmt::Debug, control: &Control) -> Result<Engine> {
    if control.engine() == Engine::Reference && control.cluster().size() > 1 {
        bad_input!("--engine reference runs in one process, and cannot be shared among ranks");
    }
    control.cluster().agree(job).map(|()| control.engine())
}
