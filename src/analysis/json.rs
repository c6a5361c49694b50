//! A record as one JSON object.

use serde_json::{Map, Value as Json, json};

use super::{FIELDS, Record, Value};
use crate::search::json::number;
use crate::search::{ByShape, Evidence, Reach};
use crate::theory::{self, Obstacle};

impl Record {
    /// The object of the manual's `analyze`.
    pub fn to_json(&self) -> Json {
        let mut object = Map::new();
        for (field, value) in FIELDS.into_iter().zip(self.values()) {
            let value = match value {
                Value::Null => Json::Null,
                Value::Flag(flag) => flag.into(),
                Value::Count(count) => number(&count).into(),
                Value::List(list) => list.into(),
                Value::Text(text) => text.into(),
            };
            object.insert(field.into(), value);
        }
        let mut object = Json::Object(object);
        let connected = self.connected().or(theory::prediction(&self.layout));
        let obstacle = theory::obstacle(&self.layout).filter(|_| connected == Some(false));
        object["obstacle"] = json!(obstacle.as_ref().map(Obstacle::to_string));
        object["cure"] = json!(obstacle.as_ref().map(Obstacle::cure));
        object["searches"] = self.searches.into();
        if let Some(by_shape) = &self.by_shape {
            add_by_shape(&mut object, by_shape);
        }
        object["evidence"] = self.evidence.iter().map(evidence).collect();
        object["version"] = env!("CARGO_PKG_VERSION").into();
        object
    }
}

fn add_by_shape(object: &mut Json, by_shape: &ByShape) {
    object["radius"] = by_shape.radius.into();
    object["mean_distance"] = json!(by_shape.mean_distance().as_ref().map(number));
    object["pairs"] = by_shape.pairs.iter().map(number).collect();
    let shapes = by_shape.shapes.iter().map(|it| {
        json!({ "shape": it.shape, "eccentricity": it.eccentricity, "antipodes": it.antipodes })
    });
    object["shapes"] = shapes.collect();
}

fn evidence(search: &Evidence) -> Json {
    let (key, moves) = match search.reach {
        Reach::Exactly(moves) => ("eccentricity", Some(moves)),
        Reach::AtMost(moves) => ("eccentricity_at_most", moves),
    };
    json!({ "source": search.source.to_string(), key: moves, "closed": search.closed })
}
