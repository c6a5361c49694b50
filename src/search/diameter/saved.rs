//! A finished search, to and from a checkpoint.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::checkpoint::Checkpoint;
use super::graph::{Graph, Pair, Vertex};
use super::record::{self, Stored};
use super::search::{Beyond, Search};
use crate::control::Control;
use crate::engine::{Fringe, Tiling};
use crate::error::Result;

/// All of a [`Search`] but its fringes, which are the sets of its record.
#[derive(Serialize, Deserialize)]
struct Facts {
    farthest: (Stored, u16),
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
    pub checkpoint: &'a Checkpoint,
    /// The tiling, if each rank has only its own part of each fringe.
    pub shared: Option<&'a Tiling>,
    pub control: &'a Control,
}

impl Saved<'_> {
    /// The control of the ranks among which a fringe is shared.
    fn holders(&self) -> Control {
        if self.shared.is_some() { self.control.clone() } else { self.control.alone() }
    }

    /// **Collective.** The search with this name, if every rank can read it. It may have been saved
    /// with more memory, so only its last `allowance` bytes of fringes are read.
    pub fn load(&self, name: &Value, source: Vertex, allowance: u64) -> Result<Option<Search>> {
        let Self { graph, checkpoint, shared, control } = *self;
        if !checkpoint.is_kept() {
            return Ok(None);
        }
        let record = checkpoint.load(name);
        let lacking = control.cluster().sum(record.is_none().into())?;
        let Some(record) = record.filter(|_| lacking == 0) else { return Ok(None) };

        let (facts, sets): (Facts, _) = record::split(&record)?;
        let too_large = |&first: &usize| facts.bytes[first..].iter().sum::<u64>() > allowance;
        let skipped = (0..facts.bytes.len()).take_while(too_large).count();
        let fringes = sets.iter().zip(facts.bytes).skip(skipped).map(|(set, bytes)| {
            control.check()?;
            let pieces = record::read_set(set, graph.size());
            let own = pieces.filter(|piece| shared.is_none_or(|tiling| tiling.owns(piece.tile())));
            Beyond::new(Fringe::of(graph.size(), own), bytes, graph, &self.holders())
        });
        let (end, moves) = facts.farthest;
        Ok(Some(Search {
            source,
            farthest: Pair { moves, ends: [source, end.vertex(graph)?] },
            fringes: fringes.collect::<Result<_>>()?,
            depths: facts.depths,
            levels: facts.levels,
            first_radius: facts.first_radius + skipped as u16,
            complete_from: facts.complete_from,
        }))
    }

    /// **Collective.** Rank 0 writes the search, a shape at a time.
    pub fn save(&self, name: &Value, search: &Search) -> Result<()> {
        let Self { graph, checkpoint, control, .. } = *self;
        if !checkpoint.is_kept() {
            return Ok(());
        }
        let holders = self.holders();
        let mut file =
            if control.cluster().rank() == 0 { checkpoint.begin(name, 0)? } else { None };
        let mut save = |bytes: &[u8]| file.as_mut().map_or(Ok(()), |file| file.save(bytes));
        let facts = Facts {
            farthest: (Stored::of(graph, search.farthest.ends[1]), search.farthest.moves),
            depths: search.depths.clone(),
            levels: search.levels.clone(),
            first_radius: search.first_radius,
            complete_from: search.complete_from.clone(),
            bytes: search.fringes.iter().map(|beyond| beyond.bytes).collect(),
        };
        save(&record::join(&facts, &[]))?;
        for Beyond { fringe, .. } in &search.fringes {
            let mut written = 0;
            for shape in 0..graph.space.shapes.len() {
                let mut pieces = holders.cluster().gather(fringe.pieces(shape).collect())?;
                pieces.sort_unstable();
                let (set, _) = record::set(pieces.into_iter(), graph.size());
                save(&set)?;
                written += set.len();
            }
            save(&record::end_of_set(written))?;
        }
        file.map_or(Ok(()), |file| file.finish())?;
        // No rank goes on, and discards what this record replaces, before it is on the disk.
        control.cluster().sum(0).map(drop)
    }
}
