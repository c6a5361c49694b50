//! The second routes to a distance and to an upper bound, each with its name in a finding.

use crate::control::{Control, Engine};
use crate::error::{Error, Result};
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

/// The diameter, in parts if a whole search does not fit.
pub fn diameter(layout: &Layout, control: &Control) -> Result<Routed<Diameter>> {
    let audit = DiameterJob { audit: true, ..DiameterJob::default() };
    let found = search::find_diameter(layout, &audit, control)?.exact()?;
    let route = match (control.engine(), found.parts) {
        (Engine::Reference, _) => REFERENCE.into(),
        (Engine::Fast, 1) => WHOLE.into(),
        (Engine::Fast, parts) => format!("searches in {parts} parts of another track"),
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
