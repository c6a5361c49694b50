//! What a job will take, worked out without doing it.

use num_bigint::BigUint;

use super::{refereed, reference};
use crate::alike::ByKinds;
use crate::answers::Cost;
use crate::control::{Control, Engine};
use crate::diameter::{self, Options};
use crate::engine::Room;
use crate::error::{Error, Result};
use crate::exhaustive::estimate::{Estimate, admit};
use crate::exhaustive::from_goals::Question;
use crate::graph::Counts;
use crate::puzzle::{Layout, Pattern};

/// About how many edges the reference search follows in a second.
const REFERENCE_EDGES_A_SECOND: f64 = 5e6;

/// The size and the cost of a job.
#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// The positions of the layout.
    pub positions: BigUint,
    /// Whether the job is within all its limits, with a margin where its need can only be estimated.
    pub fits: bool,
    /// What it takes, or would take with more memory. A job past a limit that no memory lifts has none.
    pub cost: Option<Cost>,
}

impl Forecast {
    /// The keys of [`to_json`](Self::to_json).
    pub const KEYS: [&str; 7] =
        ["positions", "memory", "fits", "parts", "seconds", "scratch", "written"];

    /// For the diameter, or for a search from every class of shapes.
    pub(super) fn of_diameter(
        layout: &Layout,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let counts = Counts::of(layout)?;
        let cost = || {
            if control.engine() == Engine::Reference {
                let Some(memory) = refereed::memory_needed(layout, control) else {
                    return reference_cost(layout, &counts, to_f64(&counts.shapes));
                };
                return Ok(Cost::in_memory(memory, refereed::seconds(layout, &counts)));
            }
            let ranks = control.cluster().size();
            let budget_for = |memory| diameter::budget(layout, options, memory, ranks);
            let (graph, budget) = budget_for(control.memory())?;
            let estimate = Estimate::new(&graph, budget.room.size, control)?;
            let searches = match options.by_shape {
                true => budget.classes as f64,
                false => estimate.searches(&graph, budget.classes),
            };
            let room_for = |memory| {
                // The fringes of the earlier searches stay in memory.
                let (_, budget) = budget_for(memory)?;
                Ok(budget.room.less(budget.of_a_rank(budget.fringe_bytes / 2)))
            };
            let cost_in = |room| estimate.cost(searches, budget.classes, room, control);
            let cost = spilling_cost(budget.least(), &estimate, room_for, cost_in, control)?;
            Ok(Cost {
                is_tried: admit(&graph, budget.least(), budget.room, true, control).is_ok(),
                ..cost
            })
        };
        Self::new(counts.positions.clone(), cost(), control)
    }

    /// For [`distances`](super::distances).
    pub fn of_distances(
        layout: &Layout,
        starts: &[Pattern],
        goals: &[Pattern],
        control: &Control,
    ) -> Result<Self> {
        Self::of_search(Question::new(layout, starts, goals)?, None, control)
    }

    /// For one search, and a `listing` of its levels that takes the bytes given.
    pub(super) fn of_search(
        question: Question,
        listing: Option<u128>,
        control: &Control,
    ) -> Result<Self> {
        let (layout, ranks) = (question.layout, control.cluster().size());
        let counts = Counts::of(layout)?;
        let cost = || {
            if control.engine() == Engine::Reference {
                return reference_cost(layout, &counts, 1.0);
            }
            if let Some(search) =
                ByKinds::if_cheaper(layout, question.starts, question.goals, control)?
            {
                return Ok(search.cost(control));
            }
            let needs = question.needs(ranks)?.with(listing.unwrap_or(0));
            let estimate = Estimate::new(layout, needs.size, control)?;
            let estimate = if listing.is_some() { estimate.keeping_two_levels() } else { estimate };
            let room_for = |memory| Ok(needs.room(memory));
            let cost_in = |room| estimate.cost(1.0, 0, room, control);
            let cost = spilling_cost(needs.least(), &estimate, room_for, cost_in, control)?;
            Ok(Cost { is_tried: question.admit(&needs, control).is_ok(), ..cost })
        };
        Self::new(Counts::by_names(layout)?.positions, cost(), control)
    }

    /// Whether the job is started. One that does not surely fit is, unless it surely does not.
    pub fn is_started(&self) -> bool {
        self.fits || self.cost.is_some_and(|cost| cost.is_tried)
    }

    /// A job whose `cost` is too large to work out has none.
    pub(crate) fn new(positions: BigUint, cost: Result<Cost>, control: &Control) -> Result<Self> {
        let cost = match cost {
            Ok(cost) => Some(cost),
            Err(Error::TooLarge(_)) => None,
            Err(error) => return Err(error),
        };
        let fits = cost.is_some_and(|cost| cost.memory <= control.memory().into());
        Ok(Self { positions, fits, cost })
    }

    /// An object with the [`KEYS`](Self::KEYS). The memory is a limit for `control` that is enough.
    pub fn to_json(&self, control: &Control) -> serde_json::Value {
        serde_json::json!({
            "positions": super::json::number(&self.positions),
            "memory": self.cost.map(|cost| super::json::number(&control.limit_for(cost.memory))),
            "fits": self.fits,
            "parts": self.cost.map(|cost| cost.parts),
            "seconds": self.cost.map(|cost| to_two_figures(cost.seconds)),
            "scratch": self.cost.map(|cost| to_two_figures(cost.scratch as f64) as u64),
            "written": self.cost.map(|cost| to_two_figures(cost.written as f64) as u64),
        })
    }
}

fn to_f64(count: &BigUint) -> f64 {
    num_traits::ToPrimitive::to_f64(count).unwrap_or(f64::INFINITY)
}

/// The cost of a job that can use the disk, and cannot do with less memory than `least`. If it does
/// not fit, its memory is the least in which it would with this disk. The rest then says what it
/// would take with a larger disk.
fn spilling_cost(
    least: u128,
    estimate: &Estimate,
    room_for: impl Fn(u64) -> Result<Room>,
    cost_in: impl Fn(Room) -> Cost,
    control: &Control,
) -> Result<Cost> {
    let given = room_for(control.memory())?;
    let disk = if given.is_whole() { None } else { control.disk()? };
    let fits = |memory: u64| {
        let room = room_for(memory)?;
        let is_allowed = control.check_written(cost_in(room).written).is_ok();
        Ok::<_, Error>(
            u128::from(memory) >= least && is_allowed && estimate.fits(room, disk.as_ref()),
        )
    };
    let enough = u64::try_from(given.enough).unwrap_or(u64::MAX);
    let mut memory = control.memory().min(enough);
    if !fits(memory)? {
        let (mut too_little, mut plenty) = (memory, enough);
        while plenty - too_little > 1 {
            let middle = too_little.midpoint(plenty);
            *(if fits(middle)? { &mut plenty } else { &mut too_little }) = middle;
        }
        // The free space on a disk is never quite the same twice.
        memory = enough.min(plenty.saturating_add(plenty / 64));
    }
    let room = room_for(control.memory().max(u64::try_from(least).unwrap_or(u64::MAX)))?;
    Ok(Cost { memory: memory.into(), ..cost_in(room) })
}

fn reference_cost(layout: &Layout, counts: &Counts, searches: f64) -> Result<Cost> {
    let seconds = searches * 2.0 * to_f64(&counts.edges) / REFERENCE_EDGES_A_SECOND;
    Ok(Cost::in_memory(reference::memory_needed(layout)?, seconds))
}

fn to_two_figures(estimate: f64) -> f64 {
    format!("{estimate:.1e}").parse().unwrap_or(estimate)
}
