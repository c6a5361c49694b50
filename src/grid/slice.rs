//! Counting and listing the choices of tracks, for one number of wagons and of tracks.

use std::ops::RangeInclusive;

use crate::error::Result;

/// The combinations with one w and one s.
pub(super) struct Slice {
    pub wagons: usize,
    pub tracks: usize,
    /// Cards have none.
    pub headshunts: Option<Vec<RangeInclusive<usize>>>,
    /// One range for all the sidings or piles, or one for each.
    pub sidings: Vec<RangeInclusive<usize>>,
}

impl Slice {
    fn siding_count(&self) -> usize {
        self.tracks - usize::from(self.headshunts.is_some())
    }

    /// How many combinations there are, or some number past the limit.
    pub fn len(&self) -> usize {
        let width = |range: &RangeInclusive<usize>| range.size_hint().0;
        let headshunts = self.headshunts.as_ref().map_or(1, |list| list.iter().map(width).sum());
        headshunts.saturating_mul(match &self.sidings[..] {
            // The multisets of k from n number C(n + k − 1, k).
            [range] => (0..self.siding_count())
                .try_fold(1_usize, |ways, k| Some(ways.checked_mul(width(range) + k)? / (k + 1)))
                .unwrap_or(usize::MAX),
            ranges => ranges.iter().map(width).fold(1, usize::saturating_mul),
        })
    }

    /// Visits the capacities of all the tracks for each combination, with the sidings or piles in
    /// the order in which they were given. It takes no memory but that of one combination.
    pub fn each(&self, mut visit: impl FnMut(Vec<usize>) -> Result<()>) -> Result<()> {
        let is_multiset = self.sidings.len() == 1;
        let range = |siding: usize| &self.sidings[if is_multiset { 0 } else { siding }];
        let count = self.siding_count();
        let mut sidings: Vec<usize> = (0..count).map(|siding| *range(siding).start()).collect();
        loop {
            match &self.headshunts {
                None => visit(sidings.clone())?,
                Some(headshunts) => {
                    for headshunt in headshunts.iter().cloned().flatten() {
                        visit([&[headshunt], &sidings[..]].concat())?;
                    }
                }
            }
            // As on an odometer: the last siding that can grow does, and those after it start over.
            let can_grow = |&siding: &usize| sidings[siding] < *range(siding).end();
            let Some(grows) = (0..count).rfind(can_grow) else { return Ok(()) };
            sidings[grows] += 1;
            for later in grows + 1..count {
                sidings[later] = if is_multiset { sidings[grows] } else { *range(later).start() };
            }
        }
    }
}
