//! A finished search, to and from a checkpoint.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::checkpoint::Checkpoint;
use super::graph::{Graph, Pair, Vertex};
use super::record;
use super::search::{Beyond, Search};
use crate::control::Control;
use crate::engine::{Fringe, Tiling};
use crate::error::{Error, Result};

/// All of a [`Search`] but its source, which is in its name, and its fringes, which follow.
#[derive(Serialize, Deserialize)]
struct Facts {
    farthest: (Value, u16),
    depths: Vec<u16>,
    levels: Option<Vec<Vec<u64>>>,
    first_radius: u16,
    complete_from: Vec<u16>,
    /// The bytes that were allowed for each fringe.
    bytes: Vec<u64>,
}

/// The searches of one diameter in one checkpoint.
pub struct Saved<'a> {
    pub graph: &'a Graph,
    pub checkpoint: Checkpoint,
    /// The tiling, if each rank has only its own part of each fringe.
    pub shared: Option<Arc<Tiling>>,
    pub control: &'a Control,
}

/// A search that a checkpoint seems to have.
pub struct SavedSearch {
    name: Value,
    source: Vertex,
}

impl SavedSearch {
    /// Whether its name says that it is an exhaustive search from this `source`.
    pub fn is_from(&self, source: Vertex) -> bool {
        self.source == source && self.name["fringes"].is_boolean()
    }
}

impl Saved<'_> {
    /// The searches that were there when the checkpoint was opened, those with fringes first. A search
    /// with or without the idle tracks is not taken for the other, since its source has other tracks.
    pub fn searches(&self) -> Vec<SavedSearch> {
        let search = |name: &Value| {
            Some(SavedSearch {
                name: name.clone(),
                source: record::read_vertex(&name["source"], self.graph)?,
            })
        };
        let mut searches: Vec<_> = self.checkpoint.names().iter().filter_map(search).collect();
        searches.sort_by_key(|search| search.name["fringes"] != true);
        searches
    }

    /// **Collective.** A search, if every rank can read it. It may have been saved with more memory,
    /// so only its last `allowance` bytes of fringes are read.
    pub fn load(&self, which: &SavedSearch, allowance: u64) -> Result<Option<Search>> {
        let Self { graph, checkpoint, shared, control } = self;
        let record = checkpoint.load(&which.name, control)?;
        let lacking = control.cluster().sum(record.is_none().into())?;
        let Some(mut record) = record.filter(|_| lacking == 0) else { return Ok(None) };

        control.cluster().agree((&which.name, allowance, &record.facts, &record.rest))?;
        let unreadable = || graph.fault("the record of a search cannot be read back");
        let facts: Facts = serde_json::from_value(record.facts.take()).map_err(|_| unreadable())?;
        let sets =
            record::sets(&mut record.file, record.rest).map_err(Error::file(&record.path))?;
        let classes = graph.classes.len();
        if (sets.len(), facts.depths.len()) != (facts.bytes.len(), classes) {
            return Err(unreadable());
        }
        let too_large = |&first: &usize| facts.bytes[first..].iter().sum::<u64>() > allowance;
        let skipped = (0..facts.bytes.len()).take_while(too_large).count();
        let fringes = sets.into_iter().zip(facts.bytes).skip(skipped).map(|(set, bytes)| {
            let pieces = record::read_set(&mut record.file, set, graph.size());
            let pieces =
                pieces.map(|piece| control.check().and(piece.map_err(Error::file(&record.path))));
            let is_own = |tile| shared.as_ref().is_none_or(|tiling| tiling.owns(tile));
            let own = pieces.filter(|piece| piece.as_ref().map_or(true, |it| is_own(it.tile())));
            Beyond::new(Fringe::of(graph.size(), bytes, own)?, bytes, graph, control)
        });
        let (end, moves) = &facts.farthest;
        let ends = [which.source, record::read_vertex(end, graph).ok_or_else(unreadable)?];
        Ok(Some(Search {
            source: which.source,
            farthest: Pair { moves: *moves, ends },
            fringes: fringes.collect::<Result<_>>()?,
            depths: facts.depths,
            levels: facts.levels,
            first_radius: facts.first_radius + skipped as u16,
            complete_from: facts.complete_from,
        }))
    }

    /// **Collective.** Rank 0 writes the search, a shape at a time. Its name says whether it was
    /// allowed any `fringes`.
    pub fn save(&self, search: &Search, fringes: bool) -> Result<()> {
        let Self { graph, checkpoint, control, .. } = self;
        if !checkpoint.is_kept() {
            return Ok(());
        }
        let name = json!({ "source": record::vertex(search.source, graph), "fringes": fringes });
        let facts = Facts {
            farthest: (record::vertex(search.farthest.ends[1], graph), search.farthest.moves),
            depths: search.depths.clone(),
            levels: search.levels.clone(),
            first_radius: search.first_radius,
            complete_from: search.complete_from.clone(),
            bytes: search.fringes.iter().map(|beyond| beyond.bytes).collect(),
        };
        let is_writer = control.cluster().rank() == 0;
        let mut file = is_writer.then(|| checkpoint.begin(&name, &json!(facts))).transpose()?;
        let mut save = |bytes: &[u8]| file.as_mut().map_or(Ok(()), |file| file.save(bytes));
        for Beyond { fringe, .. } in &search.fringes {
            let mut written = 0_u64;
            for shape in 0..graph.space.shapes.len() {
                control.check()?;
                let mut pieces = control.cluster().gather(fringe.pieces(shape).collect())?;
                pieces.sort_unstable();
                let set = record::set(&pieces, graph.size());
                save(&set)?;
                written += set.len() as u64;
            }
            save(&written.to_le_bytes())?;
        }
        file.map_or(Ok(()), |file| file.finish())
    }
}
