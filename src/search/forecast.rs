//! What a job will take, worked out without doing it.

use num_bigint::BigUint;

use super::diameter::{self, Options};
use super::from_goals::Question;
use super::{refereed, reference};
use crate::control::{Control, Engine};
use crate::engine::Size;
use crate::error::{Error, Result};
use crate::graph::Counts;
use crate::puzzle::{Layout, Pattern};

/// About how many edges one thread follows in a second, in either engine.
const EDGES_A_SECOND: f64 = 3e10;
const REFERENCE_EDGES_A_SECOND: f64 = 5e6;
/// About how long one thread takes for each edge between tiles, beside their bits.
const SECONDS_A_TILE_EDGE: f64 = 1e-7;
/// About how many whole searches' work a diameter takes: whole, and with one and two fixed wagons.
const SEARCHES: [f64; 3] = [6.0, 14.0, 25.0];

/// The size and the cost of a job.
#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// The positions of the layout.
    pub positions: BigUint,
    /// Whether the job is within all its limits.
    pub fits: bool,
    /// What it takes, or would take with more memory. A job past a limit that no memory lifts has none.
    pub cost: Option<Cost>,
}

/// What a job takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// The most bytes that it uses on each rank, beside those of the process itself.
    pub memory: u128,
    /// In how many parts each search is done: 1 for a whole search.
    pub parts: usize,
    /// A rough estimate of its time, which may be out by a factor of three.
    pub seconds: f64,
}

impl Forecast {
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
                return Ok(Cost { memory, parts: 1, seconds: refereed::seconds(layout, &counts) });
            }
            let plan = diameter::plan(layout, options, control.memory(), control.cluster().size())?;
            let searches = match plan.parts {
                _ if options.by_shape => plan.classes as f64,
                parts => SEARCHES[parts.map_or(0, |parts| parts.fixed)].min(plan.classes as f64),
            };
            let seconds = searches * seconds(plan.size, control);
            Ok(Cost { memory: plan.bytes, parts: plan.count(), seconds })
        };
        Self::new(&counts, cost(), control)
    }

    /// For [`distances`](super::distances).
    pub fn of_distances(
        layout: &Layout,
        starts: &[Pattern],
        goals: &[Pattern],
        control: &Control,
    ) -> Result<Self> {
        let question = Question::new(layout, starts, goals)?;
        let counts = Counts::of(layout)?;
        let cost = match control.engine() {
            Engine::Reference => reference_cost(layout, &counts, 1.0),
            Engine::Fast => question.needs(control.cluster().size()).map(|needs| Cost {
                memory: needs.bytes,
                parts: 1,
                seconds: seconds(needs.size, control),
            }),
        };
        Self::new(&counts, cost, control)
    }

    fn new(counts: &Counts, cost: Result<Cost>, control: &Control) -> Result<Self> {
        let cost = match cost {
            Ok(cost) => Some(cost),
            Err(Error::TooLarge(_)) => None,
            Err(error) => return Err(error),
        };
        let fits = cost.is_some_and(|cost| cost.memory <= control.memory().into());
        Ok(Self { positions: counts.positions.clone(), fits, cost })
    }

    /// The keys `positions`, `memory`, `fits`, `parts` and `seconds`. The memory is a limit for
    /// `control` that would be enough.
    pub fn to_json(&self, control: &Control) -> serde_json::Value {
        serde_json::json!({
            "positions": super::json::number(&self.positions),
            "memory": self.cost.map(|cost| super::json::number(&control.limit_for(cost.memory))),
            "fits": self.fits,
            "parts": self.cost.map(|cost| cost.parts),
            "seconds": self.cost.map(|cost| to_two_figures(cost.seconds)),
        })
    }
}

fn to_f64(count: &BigUint) -> f64 {
    num_traits::ToPrimitive::to_f64(count).unwrap_or(f64::INFINITY)
}

/// The time of one whole search.
fn seconds(size: Size, control: &Control) -> f64 {
    let tile_edges = size.moves as f64 * size.tiles_per_shape() as f64;
    let edges = tile_edges * size.vertices() as f64 / size.tiles() as f64;
    let threads = control.threads() * control.cluster().size();
    (edges / EDGES_A_SECOND + tile_edges * SECONDS_A_TILE_EDGE) / threads as f64
}

fn reference_cost(layout: &Layout, counts: &Counts, searches: f64) -> Result<Cost> {
    let seconds = searches * 2.0 * to_f64(&counts.edges) / REFERENCE_EDGES_A_SECOND;
    Ok(Cost { memory: reference::memory_needed(layout)?, parts: 1, seconds })
}

fn to_two_figures(estimate: f64) -> f64 {
    format!("{estimate:.1e}").parse().unwrap_or(estimate)
}
