//! The second routes to a distance and to an upper bound, each with its name in a finding.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use xxhash_rust::xxh64::xxh64;

use crate::control::{Control, Engine};
use crate::error::{Error, Result};
use crate::graph::Counts;
use crate::puzzle::{Layout, Pattern, Position};
use crate::search::{self, Diameter, DiameterJob, Distances, Guide};

/// A result, and how it was had.
pub struct Routed<T> {
    pub found: T,
    pub route: String,
}

const WHOLE: &str = "whole searches with another labelling";
const REFERENCE: &str = "the reference search";

/// The fewest moves from `start` to `goal`: by the rules alone, if that fits in memory.
pub fn distance(
    start: &Position,
    goal: &Pattern,
    control: &Control,
) -> Result<Routed<Option<usize>>> {
    let layout = start.layout();
    let goals = std::slice::from_ref(goal);
    match search::distance_by_rules(layout, start, goals, control) {
        Err(Error::TooLarge(_)) if control.engine() == Engine::Fast => {
            let found = Guide::new(layout, goals, control)?.with_other_tables().distance(start)?;
            Ok(Routed { found, route: "a guided search with other tables".into() })
        }
        by_rules => Ok(Routed { found: by_rules?, route: "the rules".into() }),
    }
}

pub fn audit(checkpoint: Option<PathBuf>) -> DiameterJob {
    DiameterJob { audit: true, by_shape: false, checkpoint }
}

/// A layout's own folder. No sweep gives one such a name, so a sweep's searches are never taken up.
fn folder(layout: &Layout, checkpoint: &Path) -> PathBuf {
    // The tracks may be too many for the name of a folder.
    let tracks = xxh64(layout.capacities().iter().join(" ").as_bytes(), 0);
    checkpoint.join(format!("verify-{}-{}-{tracks:016x}", layout.puzzle(), layout.wagons()))
}

/// The diameter, whose searches are saved within `checkpoint` if they are large.
pub fn diameter(
    layout: &Layout,
    checkpoint: Option<&Path>,
    control: &Control,
) -> Result<Routed<Diameter>> {
    let is_large =
        !layout.has_alike() && Counts::of(layout)?.positions >= DiameterJob::MIN_SAVED.into();
    let job = audit(checkpoint.filter(|_| is_large).map(|checkpoint| folder(layout, checkpoint)));
    let found = search::find_diameter(layout, &job, control)?.exact()?;
    let route = match control.engine() {
        Engine::Fast if layout.has_alike() => "other searches, with no exchange of tracks".into(),
        Engine::Fast => WHOLE.into(),
        Engine::Reference if search::is_refereed(layout, control) => "the referee".into(),
        Engine::Reference => REFERENCE.into(),
    };
    Ok(Routed { found, route })
}

/// The distances from all of `starts` to `goals`.
pub fn distances(
    starts: &Pattern,
    goals: &Pattern,
    control: &Control,
) -> Result<Routed<Distances>> {
    let layout = starts.layout();
    let [starts, goals] = [starts, goals].map(std::slice::from_ref);
    let (found, route) = match control.engine() {
        Engine::Fast => (search::audit_distances(layout, starts, goals, control)?, WHOLE),
        Engine::Reference => (search::distances(layout, starts, goals, control)?, REFERENCE),
    };
    Ok(Routed { found, route: route.into() })
}
