//! A breadth-first search that remembers its paths.

use std::ops::Range;

use indexmap::IndexMap;

use super::vertices::Vertices;
use crate::control::Control;
use crate::error::Result;

/// The positions within some distance of a centre, which may be a set.
///
/// Entries are numbered as they are found. So each level is a range of entries, sorted by the
/// first path to each in the order of the moves.
pub struct Sphere<'a, V: Vertices> {
    vertices: &'a V,
    /// Each position, and the entry from which it was found.
    entries: IndexMap<V::Node, usize, foldhash::fast::FixedState>,
    /// The first entry of each level.
    levels: Vec<usize>,
    work: usize,
}

impl<'a, V: Vertices> Sphere<'a, V> {
    pub fn new(vertices: &'a V, centre: impl IntoIterator<Item = V::Node>) -> Self {
        let entries = centre.into_iter().map(|node| (node, 0)).collect();
        Self { vertices, entries, levels: vec![0], work: 0 }
    }

    pub fn radius(&self) -> usize {
        self.levels.len() - 1
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The first entry that is at least `distance` from the centre.
    pub fn first_at(&self, distance: usize) -> usize {
        self.levels.get(distance).copied().unwrap_or(self.len())
    }

    /// The entries of the last level.
    pub fn rim(&self) -> Range<usize> {
        self.levels[self.radius()]..self.entries.len()
    }

    pub fn node(&self, entry: usize) -> &V::Node {
        self.entries.get_index(entry).expect("an entry of this sphere").0
    }

    pub fn contains(&self, node: &V::Node) -> bool {
        self.entries.contains_key(node)
    }

    /// Whether one more level is likely to keep the work done so far within `allowance`.
    pub fn can_afford(&self, allowance: usize) -> bool {
        let expanded = self.rim().start;
        let each = self.work.checked_div(expanded).unwrap_or_else(|| {
            let degree = |entry| self.vertices.degree(self.node(entry));
            self.rim().take(1).map(degree).sum::<usize>().saturating_mul(self.vertices.cost())
        });
        each.saturating_mul(self.entries.len()) <= allowance
    }

    /// Adds a level, and says whether it has anything in it.
    pub fn grow(&mut self, control: &Control) -> Result<bool> {
        let (rim, cost) = (self.rim(), self.vertices.cost());
        self.levels.push(rim.end);
        for entry in rim {
            control.check()?;
            self.vertices.each_neighbour(&self.node(entry).clone(), |next| {
                self.entries.entry(next).or_insert(entry);
                self.work = self.work.saturating_add(cost);
            });
        }
        Ok(!self.rim().is_empty())
    }

    /// The first shortest path from the centre to an entry, with both its ends.
    pub fn path_to(&self, entry: usize) -> Vec<V::Node> {
        let back = std::iter::successors(Some(entry), |&entry| Some(self.entries[entry]));
        let mut path: Vec<_> = back
            .take(self.levels.partition_point(|&level| level <= entry))
            .map(|entry| self.node(entry).clone())
            .collect();
        path.reverse();
        path
    }

    /// The first shortest path from `node`, which is in the sphere and is left out, to the centre.
    pub fn path_in_from(&self, node: &V::Node) -> Vec<V::Node> {
        let mut entry = self.entries.get_index_of(node).expect("a position in this sphere");
        let mut path = Vec::new();
        for &level in self.levels[1..].iter().rev() {
            if entry < level {
                continue;
            }
            let mut nearer = None;
            self.vertices.each_neighbour(self.node(entry), |next| {
                nearer = nearer.or(self.entries.get_index_of(&next).filter(|&next| next < level));
            });
            entry = nearer.expect("a level is next to the one before it");
            path.push(self.node(entry).clone());
        }
        path
    }
}
