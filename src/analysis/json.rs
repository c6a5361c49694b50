//! A record as one JSON object.

use serde_json::{Value, json};

use super::Record;
use crate::search::json::number;
use crate::search::{ByShape, Evidence, Reach};
use crate::theory::{self, Obstacle};

impl Record {
    /// The object of the manual's `analyze`.
    pub fn to_json(&self) -> Value {
        let layout = &self.layout;
        let witness = |end: usize| self.longest.as_ref().map(|(_, ends)| layout.show(&ends[end]));
        let connected = self.connected().or(theory::prediction(layout));
        let obstacle = theory::obstacle(layout).filter(|_| connected == Some(false));
        let mut object = json!({
            "puzzle": layout.puzzle().to_string(),
            "wagons": layout.wagons(),
            "s": layout.tracks() - 1,
            "headshunt": layout.headshunt(),
            "capacities": layout.sidings(),
            "positions": self.positions.as_ref().map(number),
            "edges": self.edges.as_ref().map(number),
            "components": self.components.as_ref().map(number),
            "predicted_connected": theory::prediction(layout),
            "diameter": self.diameter(),
            "component_diameter": self.component_diameter(),
            "diameter_at_least": self.longest.as_ref().map(|&(moves, _)| moves),
            "upper_bound": theory::upper_bound(layout),
            "witness_from": witness(0),
            "witness_to": witness(1),
            "status": self.status.word(),
            "obstacle": obstacle.as_ref().map(Obstacle::to_string),
            "cure": obstacle.as_ref().map(Obstacle::cure),
            "searches": self.searches,
        });
        if let Some(by_shape) = &self.by_shape {
            add_by_shape(&mut object, by_shape);
        }
        object["evidence"] = self.evidence.iter().map(evidence).collect();
        object["version"] = env!("CARGO_PKG_VERSION").into();
        object
    }
}

fn add_by_shape(object: &mut Value, by_shape: &ByShape) {
    object["radius"] = by_shape.radius.into();
    object["mean_distance"] = json!(by_shape.mean_distance().as_ref().map(number));
    object["pairs"] = by_shape.pairs.iter().map(number).collect();
    let shapes = by_shape.shapes.iter().map(|it| {
        json!({ "shape": it.shape, "eccentricity": it.eccentricity, "antipodes": it.antipodes })
    });
    object["shapes"] = shapes.collect();
}

fn evidence(search: &Evidence) -> Value {
    let (key, moves) = match search.reach {
        Reach::Exactly(moves) => ("eccentricity", Some(moves)),
        Reach::AtMost(moves) => ("eccentricity_at_most", moves),
    };
    json!({ "source": search.source.to_string(), key: moves, "closed": search.closed })
}
