//! The private choices of a diameter. None of them changes its value.

use std::path::PathBuf;

use super::plan::Plan;
use crate::engine::BitBall;
use crate::search::method::Method;

pub struct Options {
    pub method: Method,
    pub rule_two: bool,
    /// Whether every class is searched, whole, and its levels are kept.
    pub by_shape: bool,
    /// Whether a search in parts prefers the second track, and the guided search other tables.
    pub other_track: bool,
    pub checkpoint: Option<PathBuf>,
    /// A plan in place of the one that the memory gives.
    pub plan: Option<Plan>,
    /// What a search is taken to cost beside the guided search, in place of the true estimate.
    pub search_cost: Option<u64>,
    /// The most suspects that are held at one time.
    pub most_listed: usize,
    /// The search, from 0, and the radius at which a bit is flipped, with a seed that says which.
    #[cfg(test)]
    pub fault: Option<(usize, usize, u64)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::default(),
            rule_two: true,
            by_shape: false,
            other_track: false,
            checkpoint: None,
            plan: None,
            search_cost: None,
            most_listed: 1 << 18,
            #[cfg(test)]
            fault: None,
        }
    }
}

impl Options {
    /// Another route to the same diameter.
    pub fn audit() -> Self {
        Self { method: Method::audit(), rule_two: false, other_track: true, ..Self::default() }
    }

    /// Lets a test flip its bit.
    #[cfg_attr(not(test), expect(unused_variables))]
    pub fn strike(&self, search: usize, ball: &mut BitBall) {
        #[cfg(test)]
        if let Some((_, _, seed)) = self.fault.filter(|it| (it.0, it.1) == (search, ball.radius()))
        {
            ball.flip_a_bit(&mut fastrand::Rng::with_seed(seed));
        }
    }
}
