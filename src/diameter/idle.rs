//! Leaving out tracks that no shortest plan needs.
//!
//! Of a group of equal tracks, two positions use at most 2w. A plan between them uses at most w more
//! at any time, and can use the same w over and over. So keeping 3w of the group changes no
//! distance, up to symmetry, and neither the diameter nor the number of components.

use super::classes::equal_tracks;
use crate::error::Result;
use crate::puzzle::{Layout, Position};

/// A layout, and the same without its idle tracks.
pub struct Trimmed<'a> {
    given: &'a Layout,
    pub layout: Layout,
    /// For each track that is kept, which it is in the given layout.
    kept: Vec<usize>,
}

impl<'a> Trimmed<'a> {
    /// Keeps at most `most` tracks of each group.
    pub fn new(given: &'a Layout, most: usize) -> Result<Self> {
        let groups = equal_tracks(given);
        let mut kept: Vec<_> =
            groups.iter().flat_map(|group| group.iter().rev().take(most)).copied().collect();
        kept.sort_unstable();
        let capacities = kept.iter().map(|&track| given.capacities()[track]).collect();
        Ok(Self { given, layout: Layout::new(given.puzzle(), given.wagons(), capacities)?, kept })
    }

    /// Something for each track of the given layout, with the default for the idle ones.
    pub fn widen<T: Clone + Default>(&self, of_kept: &[T]) -> Vec<T> {
        let mut of_all = vec![T::default(); self.given.tracks()];
        for (&track, value) in self.kept.iter().zip(of_kept) {
            of_all[track] = value.clone();
        }
        of_all
    }

    /// The same position in the given layout.
    pub fn position(&self, position: &Position) -> Position {
        Position::from_valid(self.given, self.widen(position.stacks()))
    }
}
