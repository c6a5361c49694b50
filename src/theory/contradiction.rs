//! Holding what was computed against what the paper says.

use super::bounds::{lower_bound, upper_bound};
use super::connectivity::prediction;
use crate::puzzle::{Layout, Puzzle};

/// What has been computed about a layout. A value that is not known is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    /// Whether the graph is connected.
    pub connected: Option<bool>,
    /// The longest distance found.
    pub diameter_at_least: Option<usize>,
    /// The exact diameter.
    pub diameter: Option<usize>,
}

/// How the findings contradict Theorem 1, Lemma 2 or a bound, if they do.
///
/// ```
/// use inglenook::theory::{Findings, contradiction};
/// let classic = inglenook::puzzle::Layout::classic();
/// let far = |moves| Findings { diameter_at_least: Some(moves), ..Findings::default() };
/// assert_eq!(contradiction(&classic, far(214)), None);
/// assert!(contradiction(&classic, far(215)).unwrap().contains("Theorem 7"));
/// ```
pub fn contradiction(layout: &Layout, findings: Findings) -> Option<String> {
    let [on_connectivity, on_most, on_least] = match layout.puzzle() {
        Puzzle::Inglenook => ["Theorem 1", "Theorem 7", "Theorem 7"],
        Puzzle::Cards => ["Lemma 2", "Lemma 4", "Lemma 5"],
    };
    if let Some(connected) = findings.connected
        && prediction(layout) == Some(!connected)
    {
        let found = if connected { "connected" } else { "disconnected" };
        return Some(format!("the graph is {found}, against {on_connectivity}"));
    }
    if let (Some(moves), Some(most)) = (findings.diameter_at_least, upper_bound(layout))
        && moves > most
    {
        return Some(format!("a distance of {moves} is above the {most} of {on_most}"));
    }
    let (diameter, least) = (findings.diameter?, lower_bound(layout)?);
    (diameter < least)
        .then(|| format!("a diameter of {diameter} is below the {least} of {on_least}"))
}
