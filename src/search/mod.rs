//! Every search: distances between sets of positions, diameters and shortest plans.
//!
//! Each exhaustive job has two implementations that share nothing but the rules: the fast
//! engine, and the reference search that it is tested against. [`Control::with_engine`] chooses.
//!
//! Every search here is *collective*, unless it says that it works in one process: all the ranks of
//! a cluster must make the same call, and all get the same answer.

mod distances;
mod forecast;
mod from_each_shape;
pub(crate) mod json;
mod refereed;
mod reference;
mod rows;
#[cfg(test)]
pub(crate) mod tests;
mod within;

pub use crate::answers::{
    At, ByShape, Cost, Diameter, Distances, Eccentricity, Evidence, Finding, HARDEST, LowerBound,
    MAX_ROWS, Mean, Reach,
};
pub use crate::by_rules::{count_positions, distance_by_rules, each_start_within};
pub(crate) use crate::diameter::remove_checkpoint;
pub use crate::exhaustive::DistanceTable;
pub use crate::guided::{Guide, Paths, shortest_path};
pub use forecast::Forecast;
pub use within::{Within, distances_within};

use std::path::PathBuf;

use crate::alike::{self, ByKinds};
use crate::by_rules;
use crate::control::{Control, Engine};
use crate::diameter;
use crate::error::Result;
use crate::exhaustive::from_goals::Question;
use crate::exhaustive::method::Method;
use crate::graph::Counts;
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
    let question = Question::new(layout, starts, goals)?;
    match engine_for((layout, starts, goals), control)? {
        Engine::Fast => {
            control.install(|| match ByKinds::if_cheaper(layout, starts, goals, control)? {
                Some(search) => search.distances(control),
                None => Ok(distances::distances_up_to(question, usize::MAX, control)?.0),
            })
        }
        Engine::Reference => reference::distances(layout, starts, goals, control),
    }
}

/// Visits each start with the moves that it needs, nearest first and those with no way last, or
/// only the starts that need `at` moves. Of starts that are written alike it visits one.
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
    mut visit: impl FnMut(&Position, Option<usize>) -> Result<()> + Send,
) -> Result<()> {
    let at = at.into();
    let question = Question::new(layout, starts, goals)?;
    match engine_for((layout, starts, goals, at), control)? {
        Engine::Fast => {
            control.install(|| distances::each_start(question, at, control, &mut visit))
        }
        Engine::Reference => reference::starts_at(layout, starts, goals, at, control, &mut visit),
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
    let question = Question::new(layout, starts, goals)?;
    let is_by_kinds = ByKinds::if_cheaper(layout, starts, goals, control)?.is_some();
    if control.engine() == Engine::Reference || layout.has_alike() || is_by_kinds {
        let mut row = String::new();
        let format = &format;
        return each_start(layout, starts, goals, at, control, move |start, moves| {
            row.clear();
            format(start, moves, &mut row);
            write(&row)
        });
    }
    control.cluster().agree((layout, starts, goals, at))?;
    control.install(|| distances::write_starts(question, at, control, &format, &mut write))
}

/// What [`distances`] gives, by another route through the fast engine: other labels, and no hubs.
/// Where many wagons are alike it plays the moves by the rules. The hardest starts may be others.
pub fn audit_distances(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    control: &Control,
) -> Result<Distances> {
    let question = Question { method: Method::audit(), ..Question::new(layout, starts, goals)? };
    control.cluster().agree(question)?;
    if layout.has_alike() && ByKinds::if_cheaper(layout, starts, goals, control)?.is_some() {
        return Ok(by_rules::distances_up_to(
            layout,
            starts,
            goals,
            usize::MAX,
            u64::MAX,
            control,
        )?
        .0);
    }
    control.install(|| Ok(distances::distances_up_to(question, usize::MAX, control)?.0))
}

/// The diameter of a component, with two witnesses. A job that meets a limit is an error:
/// [`find_diameter`] tells how far it got.
///
/// ```
/// let found = inglenook::search::diameter(&inglenook::puzzle::Layout::classic(), &Default::default())?;
/// assert_eq!((found.moves, found.components), (21, 1));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn diameter(layout: &Layout, control: &Control) -> Result<Diameter> {
    find_diameter(layout, &DiameterJob::default(), control)?.exact()
}

/// What more is asked of a diameter.
#[derive(Clone, Debug, Default)]
pub struct DiameterJob {
    /// Search from every class of shapes, for [`Diameter::by_shape`].
    pub by_shape: bool,
    /// A folder in which the fast engine saves its work as it goes, and from which it takes it up again.
    /// A job with alike wagons leaves it alone.
    pub checkpoint: Option<PathBuf>,
    /// Take another route through the fast engine: other labels, no hubs and no Rule 2.
    pub audit: bool,
}

impl DiameterJob {
    /// Searches of fewer positions take less time than saving them would.
    pub(crate) const MIN_SAVED: u128 = 1_000_000;

    fn options(&self) -> diameter::Options {
        let mut options = if self.audit { diameter::Options::audit() } else { Default::default() };
        options.rule_two &= !self.by_shape;
        options.by_shape = self.by_shape;
        options.checkpoint.clone_from(&self.checkpoint);
        options
    }

    /// What the job will take, worked out without doing it.
    pub fn forecast(&self, layout: &Layout, control: &Control) -> Result<Forecast> {
        if layout.has_alike() {
            let cost = alike::cost(layout, self.by_shape, control);
            return Forecast::new(Counts::by_names(layout)?.positions, cost, control);
        }
        Forecast::of_diameter(layout, &self.options(), control)
    }
}

/// The diameter, or a lower bound on it if the job meets a limit once it has begun to search.
/// Alike wagons are not told apart.
pub fn find_diameter(layout: &Layout, job: &DiameterJob, control: &Control) -> Result<Finding> {
    if layout.has_alike() {
        return Ok(alike::diameter(layout, job.by_shape, job.audit, control)?.0);
    }
    let described = (layout, job.by_shape, job.audit, job.checkpoint.is_some());
    match engine_for(described, control)? {
        Engine::Fast => control.install(|| diameter::diameter(layout, &job.options(), control)),
        Engine::Reference => from_each_shape::diameter(layout, job.by_shape, control),
    }
}

/// The same, with the number of searches that it took.
pub(crate) fn find_diameter_counting(
    layout: &Layout,
    job: &DiameterJob,
    control: &Control,
) -> Result<(Finding, usize)> {
    if layout.has_alike() {
        return alike::diameter(layout, job.by_shape, job.audit, control);
    }
    let finding = find_diameter(layout, job, control)?;
    let searches = match &finding {
        Finding::Exact(found) => found.evidence.len(),
        Finding::AtLeast(found) => found.evidence.len(),
    };
    Ok((finding, searches))
}

/// The bytes with which [`diameter`] surely needs no disk, and gives what it would with any more.
pub(crate) fn diameter_memory(layout: &Layout, control: &Control) -> Result<u128> {
    if layout.has_alike() {
        return Ok(alike::cost(layout, false, control)?.memory);
    }
    let ranks = control.cluster().size();
    match control.engine() {
        Engine::Fast => Ok(diameter::budget(layout, &Default::default(), control.memory(), ranks)?
            .1
            .room
            .enough),
        Engine::Reference => refereed::memory_needed(layout, control)
            .map_or_else(|| reference::memory_needed(layout), Ok),
    }
}

/// Whether the layout's diameter would come from the referee, which [`Engine::Reference`] prefers.
pub(crate) fn is_refereed(layout: &Layout, control: &Control) -> bool {
    control.engine() == Engine::Reference
        && !layout.has_alike()
        && refereed::memory_needed(layout, control).is_some()
}

/// The same for [`distances`].
pub(crate) fn distances_memory(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    control: &Control,
) -> Result<u128> {
    match control.engine() {
        Engine::Fast if let Some(search) = ByKinds::if_cheaper(layout, starts, goals, control)? => {
            Ok(search.cost(control).memory)
        }
        Engine::Fast => {
            Ok(Question::new(layout, starts, goals)?.needs(control.cluster().size())?.bytes)
        }
        Engine::Reference => reference::memory_needed(layout),
    }
}

/// The engine to use, once all ranks are known to have the same `job`.
fn engine_for(job: impl std::fmt::Debug, control: &Control) -> Result<Engine> {
    if control.engine() == Engine::Reference {
        control.check_alone("the reference search")?;
    }
    control.cluster().agree(job).map(|()| control.engine())
}
