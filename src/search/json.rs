//! The summary of a search for distances, as one JSON object.

use itertools::Itertools;
use serde_json::{Number, Value, json};

use super::within::Within;
use crate::answers::Distances;
use crate::puzzle::Pattern;

/// A bare number with all its digits.
pub(crate) fn number(value: &impl ToString) -> Number {
    value.to_string().parse().expect("digits are a JSON number")
}

fn texts(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

impl Distances {
    /// The object of the manual's `distances`, for the patterns that were searched.
    pub fn to_json(&self, starts: &[Pattern], goals: &[Pattern]) -> Value {
        Within::from(self.clone()).common_keys(starts, goals)
    }
}

impl Within {
    /// As [`Distances::to_json`], with the key `beyond`.
    pub fn to_json(&self, starts: &[Pattern], goals: &[Pattern]) -> Value {
        let mut object = self.common_keys(starts, goals);
        object["beyond"] = number(&self.beyond).into();
        object
    }

    fn common_keys(&self, starts: &[Pattern], goals: &[Pattern]) -> Value {
        let whole = self.finished.as_ref();
        let mut object = json!({
            "from": texts(starts),
            "to": texts(goals),
            "starts": number(&self.starts()),
            "unreachable": whole.map(|whole| number(&whole.unreachable)),
            "worst": whole.and_then(Distances::worst),
            "mean": whole.and_then(Distances::mean).as_ref().map(number),
            "histogram": self.histogram.iter().map(number).collect_vec(),
            "hardest": whole.map(|whole| texts(&whole.hardest)).unwrap_or_default(),
        });
        if starts.iter().any(|start| start.layout().has_alike()) {
            object["tells_alike_apart"] = true.into();
        }
        object
    }
}
