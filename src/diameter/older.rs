//! What the checkpoints of version 0.2.0 hold beside exhaustive searches.
//!
//! **A search in parts** has the form of any other, but no `levels`. It gave each vertex y of the
//! component a number b(y). Its depths are the greatest of those in each class, and its fringe of
//! radius r has every y with b(y) > r, in each class that is complete from r on.
//!
//! Those are upper bounds: d(s, y) ≤ b(y), where s is the source. For that search grew balls around s
//! that were now and then cut down, but a vertex joined one at level d only as a neighbour of one that
//! had joined by level d − 1. So some path of d moves leads to it, and b(y) was such a level, or was
//! unknown, or was one more than the bound of a neighbour. Rule 1 asks only for depths that no
//! distance exceeds, and Rule 2 only that a vertex outside a fringe is within its radius. So both hold.
//! Its farthest vertex never raises L.
//!
//! **A distance** is the guided search's word, and is taken only as a hint of where to search next.
//!
//! **A part** of an unfinished search is left as it is.

use super::record;
use super::saved::Saved;
use crate::error::Result;

/// Classes from which some vertex is said to be so many moves away. **Collective.**
pub fn hints(saved: &Saved) -> Result<Vec<(u16, usize)>> {
    let mut hints = Vec::new();
    for name in saved.checkpoint.names() {
        let (end, said) = match (&name["distance"][0], &name["source"]) {
            (end, _) if end.is_array() => (end, ""),
            (_, source) if name["track"].is_u64() => (source, "/farthest/1"),
            _ => continue,
        };
        let record = saved.checkpoint.load(name, saved.control)?;
        let moves = record.and_then(|record| record.facts.pointer(said)?.as_u64());
        // Ranks must agree, whatever each can read.
        let moves = saved.control.cluster().gather(vec![moves.unwrap_or(0) as u16])?[0];
        if let Some(end) = record::read_vertex(end, saved.graph) {
            hints.push((moves, saved.graph.classes.of(end.shape)));
        }
    }
    Ok(hints)
}
