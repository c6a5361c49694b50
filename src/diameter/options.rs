//! The private choices of a diameter. None of them changes its value.

use std::path::PathBuf;

use crate::exhaustive::method::Method;

pub struct Options {
    pub method: Method,
    pub rule_two: bool,
    /// Whether every class is searched, and its levels are kept.
    pub by_shape: bool,
    pub checkpoint: Option<PathBuf>,
    /// What a search is taken to cost beside the guided search, in place of the true estimate.
    pub search_cost: Option<u64>,
}

impl Default for Options {
    fn default() -> Self {
        let method = Method::default();
        Self { method, rule_two: true, by_shape: false, checkpoint: None, search_cost: None }
    }
}

impl Options {
    /// Another route to the same diameter.
    pub fn audit() -> Self {
        Self { method: Method::audit(), rule_two: false, ..Self::default() }
    }
}
