//! One layout's record: what its graph is like, beside what the paper predicts.

mod json;

use std::path::Path;
use std::time::Duration;

use num_bigint::BigUint;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::graph::{Counts, LoopGroup, MAX_LOOP_WORK};
use crate::puzzle::{Layout, Position};
use crate::search::{self, ByShape, Cost, DiameterJob, Evidence, Finding, Forecast};
use crate::theory;

/// About how many steps of [`LoopGroup::work`] are done in a second.
const LOOP_STEPS_A_SECOND: f64 = 5e9;

/// How much of a record is known. A later variant is a better one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    /// No diameter was asked for.
    Counted,
    /// The layout is past a limit of size or memory.
    TooLarge,
    /// Time ran out.
    TimedOut,
    /// The diameter of a component is proved.
    Exact,
}

impl Status {
    /// Every status, from the least to the best.
    pub const ALL: [Self; 4] = [Self::Counted, Self::TooLarge, Self::TimedOut, Self::Exact];

    /// The word that stands for it in tables.
    pub fn word(self) -> &'static str {
        match self {
            Self::Counted => "counted",
            Self::TooLarge => "too_large",
            Self::TimedOut => "timed_out",
            Self::Exact => "exact",
        }
    }
}

/// What to compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// Positions, edges and components, with no search.
    Counts,
    /// The counts and the diameter.
    Diameter,
    /// Those, and the distances between all pairs, from a search for each class of shapes.
    ByShape,
}

impl Wanted {
    fn job(self, checkpoint: Option<&Path>) -> Option<DiameterJob> {
        let checkpoint = checkpoint.map(Path::to_owned);
        let job = DiameterJob { by_shape: self == Self::ByShape, checkpoint, audit: false };
        (self != Self::Counts).then_some(job)
    }
}

/// What is known of one layout. A value that could not be had is `None`.
#[derive(Debug)]
pub struct Record {
    /// The layout.
    pub layout: Layout,
    /// The vertices of its graph.
    pub positions: Option<BigUint>,
    /// The edges.
    pub edges: Option<BigUint>,
    /// The components.
    pub components: Option<BigUint>,
    /// The longest distance found, with two positions that are so far apart.
    pub longest: Option<(usize, [Position; 2])>,
    /// How much is known.
    pub status: Status,
    /// The limit that was met, if the status is `TooLarge` or `TimedOut`.
    pub limit: Option<Error>,
    /// How many searches it took.
    pub searches: usize,
    /// Those searches, unless some wagons are alike.
    pub evidence: Vec<Evidence>,
    /// The distances between all pairs.
    pub by_shape: Option<ByShape>,
}

impl Record {
    /// The record of a layout of which nothing has been computed yet.
    pub(crate) fn blank(layout: &Layout) -> Self {
        Self {
            layout: layout.clone(),
            positions: None,
            edges: None,
            components: None,
            longest: None,
            status: Status::Counted,
            limit: None,
            searches: 0,
            evidence: Vec::new(),
            by_shape: None,
        }
    }

    /// The exact diameter of a component, or with alike wagons, the largest of them.
    pub fn component_diameter(&self) -> Option<usize> {
        self.longest.as_ref().filter(|_| self.status == Status::Exact).map(|&(moves, _)| moves)
    }

    /// Whether the graph is connected, as computed.
    pub fn connected(&self) -> Option<bool> {
        self.components.as_ref().map(|components| *components == BigUint::from(1_u8))
    }

    /// The exact diameter of a connected graph.
    pub fn diameter(&self) -> Option<usize> {
        self.component_diameter().filter(|_| self.connected() == Some(true))
    }

    /// What the record has found that the paper says cannot be, if anything.
    pub fn contradiction(&self) -> Option<String> {
        let findings = theory::Findings {
            connected: self.connected(),
            diameter_at_least: self.longest.as_ref().map(|&(moves, _)| moves),
            diameter: self.diameter(),
        };
        theory::contradiction(&self.layout, findings)
    }
}

/// Analyses a layout, whose alike wagons are not told apart. One past a limit still gets its record, with what is quick to get.
///
/// ```
/// use inglenook::analysis::{Wanted, analyze};
/// let layout = inglenook::puzzle::Layout::cards(3, &[1, 2, 3])?;
/// let record = analyze(&layout, Wanted::Diameter, &Default::default())?;
/// assert_eq!(record.diameter(), Some(8));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn analyze(layout: &Layout, wanted: Wanted, control: &Control) -> Result<Record> {
    analyze_saving(layout, wanted, None, control)
}

/// The same, with a folder in which the work is saved as it goes, and from which it is taken up again.
pub fn analyze_saving(
    layout: &Layout,
    wanted: Wanted,
    checkpoint: Option<&Path>,
    control: &Control,
) -> Result<Record> {
    let mut record = Record::blank(layout);
    if let Err(error) = fill(&mut record, wanted.job(checkpoint), control) {
        record.status = match error {
            Error::TooLarge(_) => Status::TooLarge,
            Error::TimedOut(_) => Status::TimedOut,
            _ => return Err(error),
        };
        record.limit = Some(error);
    }
    Ok(record)
}

/// What [`analyze`] will take, worked out without doing it.
pub fn forecast(layout: &Layout, wanted: Wanted, control: &Control) -> Result<Forecast> {
    if let Some(job) = wanted.job(None) {
        return job.forecast(layout, control);
    }
    let work = LoopGroup::work(layout).ok().filter(|&work| work <= MAX_LOOP_WORK);
    let cost = work
        .zip(LoopGroup::bytes(layout).ok())
        .map(|(work, memory)| Cost::in_memory(memory, work as f64 / LOOP_STEPS_A_SECOND));
    let fits = cost.is_some_and(|cost| cost.memory <= control.memory().into());
    Ok(Forecast { positions: Counts::by_names(layout)?.positions, fits, cost })
}

fn fill(record: &mut Record, job: Option<DiameterJob>, control: &Control) -> Result<()> {
    let counts = Counts::by_names(&record.layout)?;
    (record.positions, record.edges) = (Some(counts.positions), Some(counts.edges));
    let searched = job.map_or(Ok(()), |job| measure(record, &job, control));
    if record.components.is_none() {
        if LoopGroup::is_quick(&record.layout) {
            // The limits that stopped a search do not cost the record so cheap a count.
            let unhurried = control.clone().with_memory(u64::MAX).with_time_limit(Duration::MAX);
            record.components = Some(components(&record.layout, &unhurried)?);
        } else if searched.is_ok() {
            record.components = Some(components(&record.layout, control)?);
        }
    }
    searched
}

fn components(layout: &Layout, control: &Control) -> Result<BigUint> {
    LoopGroup::new(layout, control)?.components_by_names()
}

/// Searches for the diameter, which also counts the components.
fn measure(record: &mut Record, job: &DiameterJob, control: &Control) -> Result<()> {
    let finding;
    (finding, record.searches) = search::find_diameter_counting(&record.layout, job, control)?;
    match finding {
        Finding::Exact(found) => {
            record.status = Status::Exact;
            record.components = Some(found.components.into());
            record.longest = Some((found.moves, found.witnesses));
            record.evidence = found.evidence;
            record.by_shape = found.by_shape;
            Ok(())
        }
        Finding::AtLeast(found) => {
            record.longest = Some((found.at_least, found.witnesses));
            record.evidence = found.evidence;
            Err(found.limit)
        }
    }
}
