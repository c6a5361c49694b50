//! The graph of shapes, whose edges carry swaps.

use std::cmp::Reverse;

use super::swap::Swap;
use crate::error::{Result, too_large};
use crate::puzzle::{Layout, Position, Puzzle, Wagon};

/// The most shapes that are ever listed.
pub const MAX_SHAPES: usize = 2_000_000;
/// The most track lengths that are stored, over all the shapes.
const MAX_LENGTHS: usize = 50_000_000;

/// The shapes of a layout, numbered in lexicographic order, and the moves between them.
///
/// ```
/// use inglenook::{graph::Shapes, puzzle::Layout};
/// let classic = Layout::classic();
/// let shapes = Shapes::new(&classic)?;
/// let (shape, mut order) = shapes.split(&classic.position("||478|16235")?);
/// let (next, swap) = shapes.moves(shape)[0];
/// swap.apply(&mut order);
/// assert_eq!(classic.show(&shapes.join(next, &order)), "4 | | 7 8 | 1 6 2 3 5");
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shapes {
    layout: Layout,
    /// The tracks as they are laid end to end, and whether each is read towards its open end.
    line: Vec<(usize, bool)>,
    /// `fewer[t][n]`: the ways to put fewer than n wagons on the tracks after t, modulo 2^64.
    fewer: Vec<Vec<usize>>,
    lengths: Vec<u16>,
}

impl Shapes {
    /// How many shapes `layout` has. Refuses quickly if they are too many to list.
    pub fn count(layout: &Layout) -> Result<usize> {
        let limit = MAX_SHAPES.min(MAX_LENGTHS / layout.tracks());
        let mut ways = vec![0; layout.wagons() + 1];
        ways[0] = 1;
        for track in 0..layout.tracks() {
            let fewer = partial_sums(&ways);
            for (n, ways) in ways.iter_mut().enumerate() {
                *ways = (fewer[n + 1] - fewer[n.saturating_sub(layout.room(track))]).min(limit + 1);
            }
        }
        match ways[layout.wagons()] {
            count if count <= limit => Ok(count),
            _ => too_large!(
                "the layout has more shapes (ways to share the wagons among the tracks) than the limit of {limit}"
            ),
        }
    }

    /// Lists the shapes.
    pub fn new(layout: &Layout) -> Result<Self> {
        let (count, tracks, w) = (Self::count(layout)?, layout.tracks(), layout.wagons());
        let mut fewer =
            vec![partial_sums(&(0..=w).map(|n| usize::from(n == 0)).collect::<Vec<_>>())];
        for track in (1..tracks).rev() {
            let after = &fewer[fewer.len() - 1];
            let ways = (0..=w)
                .map(|n| after[n + 1].wrapping_sub(after[n.saturating_sub(layout.room(track))]));
            fewer.push(partial_sums(&ways.collect::<Vec<_>>()));
        }
        fewer.reverse();

        let mut lengths = Vec::with_capacity(count * tracks);
        let (mut shape, mut track, mut loose) = (vec![0; tracks], 0, w);
        loop {
            // The least shape that agrees before `track` has its other wagons as far right as they go.
            for track in (track..tracks).rev() {
                shape[track] = loose.min(layout.room(track));
                loose -= shape[track];
            }
            lengths.extend(shape.iter().map(|&length| length as u16));
            let grows = (0..tracks).rev().find(|&track| {
                let can_grow = loose > 0 && shape[track] < layout.room(track);
                loose += if can_grow { 0 } else { shape[track] };
                can_grow
            });
            let Some(grows) = grows else { break };
            shape[grows] += 1;
            (track, loose) = (grows + 1, loose - 1);
        }
        Ok(Self { layout: layout.clone(), line: line(layout), fewer, lengths })
    }

    /// The layout that these are the shapes of.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// How many shapes there are: always one or more.
    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.lengths.len() / self.layout.tracks()
    }

    /// The number of wagons on each track of a shape.
    pub fn lengths(&self, shape: usize) -> &[u16] {
        &self.lengths[shape * self.layout.tracks()..][..self.layout.tracks()]
    }

    /// The number of the shape with these lengths, which must be a shape of the layout.
    pub fn number(&self, lengths: impl IntoIterator<Item = usize>) -> usize {
        let mut left = self.layout.wagons();
        lengths.into_iter().enumerate().map(|(track, it)| self.term(track, it, &mut left)).sum()
    }

    /// What a track's length adds to the number of a shape, in which `left` wagons are left for
    /// it and the later tracks. An empty track adds nothing.
    #[inline(always)]
    fn term(&self, track: usize, length: usize, left: &mut usize) -> usize {
        let (fewer, before) = (&self.fewer[track], *left);
        *left -= length;
        fewer[before + 1].wrapping_sub(fewer[*left + 1])
    }

    /// The number of the shape that results if k wagons go from one track to another, where only
    /// the `occupied` tracks have any.
    #[inline(always)]
    fn number_after(
        &self,
        lengths: &[u16],
        occupied: &[usize],
        [from, to]: [usize; 2],
        k: usize,
    ) -> usize {
        let mut left = self.layout.wagons();
        let mut number = 0;
        let mut is_to_come = lengths[to] == 0;
        for &track in occupied {
            if is_to_come && to < track {
                number += self.term(to, k, &mut left);
                is_to_come = false;
            }
            let length = usize::from(lengths[track]) + k * usize::from(track == to);
            number += self.term(track, length - k * usize::from(track == from), &mut left);
        }
        number + if is_to_come { self.term(to, k, &mut left) } else { 0 }
    }

    /// For each place of a shape's orders: its track, and its height above the closed end.
    pub fn places(&self, shape: usize) -> impl Iterator<Item = (usize, usize)> {
        self.line.iter().flat_map(move |&(track, upwards)| {
            let length = usize::from(self.lengths(shape)[track]);
            (0..length).map(move |i| (track, if upwards { i } else { length - 1 - i }))
        })
    }

    /// A position's shape and order.
    pub fn split(&self, position: &Position) -> (usize, Vec<Wagon>) {
        let mut order = Vec::with_capacity(self.layout.wagons());
        (self.split_into(position, &mut order), order)
    }

    /// The same, but it appends the order to a list.
    #[inline]
    pub(crate) fn split_into(&self, position: &Position, order: &mut Vec<Wagon>) -> usize {
        for &(track, upwards) in &self.line {
            let stack = &position.stacks()[track];
            if upwards {
                order.extend(stack);
            } else {
                order.extend(stack.iter().rev());
            }
        }
        self.number(position.stacks().iter().map(Vec::len))
    }

    /// The position with this shape and order, which must hold every wagon once.
    pub fn join(&self, shape: usize, order: &[Wagon]) -> Position {
        let mut position = Position::from_valid(self.layout(), vec![Vec::new(); self.line.len()]);
        self.join_into(shape, order, &mut position);
        position
    }

    /// The same, in the memory of another position of the layout.
    pub(crate) fn join_into(&self, shape: usize, mut order: &[Wagon], position: &mut Position) {
        for &(track, upwards) in &self.line {
            let length = usize::from(self.lengths(shape)[track]);
            let wagons = order.split_off(..length).expect("a place for each wagon");
            let stack = position.stack_mut(track);
            stack.clear();
            if upwards {
                stack.extend(wagons);
            } else {
                stack.extend(wagons.iter().rev());
            }
        }
    }

    /// The tracks and heights of some places of a shape, which ascend.
    #[inline]
    pub(crate) fn locate(
        &self,
        shape: usize,
        places: &[u16],
    ) -> impl Iterator<Item = (usize, usize)> {
        let lengths = self.lengths(shape);
        let (mut turn, mut start) = (0, 0);
        places.iter().map(move |&place| {
            while start + lengths[self.line[turn].0] <= place {
                start += lengths[self.line[turn].0];
                turn += 1;
            }
            let (track, upwards) = self.line[turn];
            let height = if upwards { place - start } else { start + lengths[track] - 1 - place };
            (track, height.into())
        })
    }

    /// The shape and the order that result if each track t takes the wagons of track `sources[t]`.
    pub(crate) fn exchanged<T: Copy, O: Copy + std::ops::DerefMut<Target = [T]>>(
        &self,
        shape: usize,
        sources: &[u16],
        order: &O,
    ) -> (usize, O) {
        let lengths = self.lengths(shape);
        let mut image = *order;
        let mut place = 0;
        for &(track, upwards) in &self.line {
            let source = usize::from(sources[track]);
            let length = usize::from(lengths[source]);
            if length == 0 {
                continue;
            }
            let turn = self.line.iter().position(|&(other, _)| other == source).expect("a track");
            let start = self.line[..turn].iter().map(|&(it, _)| usize::from(lengths[it])).sum();
            image[place..place + length].copy_from_slice(&order[start..start + length]);
            if upwards != self.line[turn].1 {
                image[place..place + length].reverse();
            }
            place += length;
        }
        (self.number(sources.iter().map(|&source| lengths[usize::from(source)].into())), image)
    }

    /// Each move from a shape: the shape that it leads to, and what it does to the order.
    pub fn moves(&self, shape: usize) -> Vec<(usize, Swap)> {
        self.moves_of_at_most(usize::MAX, shape)
    }

    /// Those of the [`moves`](Self::moves) that shift no more than `wagons` wagons.
    pub(crate) fn moves_of_at_most(&self, wagons: usize, shape: usize) -> Vec<(usize, Swap)> {
        let mut moves = Vec::with_capacity(2 * self.line.len());
        self.each_move(wagons, shape, |_, next, swap| moves.push((next, swap)));
        moves
    }

    /// Visits the same, each with the track that it takes from and the track that it adds to. A
    /// move costs nothing for the tracks that are empty, of which there may be thousands.
    pub(crate) fn each_move(
        &self,
        wagons: usize,
        shape: usize,
        mut visit: impl FnMut([usize; 2], usize, Swap),
    ) {
        let tracks = self.line.len();
        let lengths = self.lengths(shape);
        let length = |track: usize| usize::from(lengths[track]);
        let room = |track: usize| self.layout.room(track) - length(track);
        let mut occupied = Vec::with_capacity(tracks);
        occupied.extend((0..tracks).filter(|&track| length(track) > 0));
        // The gap in the order at which each track's open end lies, and whether the track is before it.
        let mut open_end = vec![(0, false); tracks];
        let mut start = 0;
        for &(track, upwards) in &self.line {
            open_end[track] = (if upwards { start + length(track) } else { start }, upwards);
            start += length(track);
        }

        let mut add = |from: usize, to: usize, most: usize| {
            let ((gap, upwards), (target, _)) = (open_end[from], open_end[to]);
            for k in 1..=most.min(length(from)).min(room(to)) {
                let first = if upwards { gap - k } else { gap };
                let swap = match target.checked_sub(first + k) {
                    Some(passed) => Swap::new(first, k, passed),
                    None => Swap::new(target, first - target, k),
                };
                visit([from, to], self.number_after(lengths, &occupied, [from, to], k), swap);
            }
        };
        if self.layout.puzzle() == Puzzle::Inglenook {
            for siding in 1..tracks {
                add(0, siding, wagons);
                add(siding, 0, wagons);
            }
            return;
        }
        let roomy: Vec<_> = (0..tracks).filter(|&track| room(track) > 0).collect();
        let all: Vec<_> = (0..tracks).collect();
        for later in 1..tracks {
            let partners = match (length(later), room(later)) {
                (0, _) => &occupied,
                (_, 0) => &roomy,
                _ => &all,
            };
            for &earlier in partners.iter().take_while(|&&earlier| earlier < later) {
                add(earlier, later, 1);
                add(later, earlier, 1);
            }
        }
    }
}

/// Lays the tracks end to end. A move between two tracks whose open ends meet leaves the order as
/// it is, which is cheap to search, so the longest and busiest tracks are the ones that meet.
fn line(layout: &Layout) -> Vec<(usize, bool)> {
    let inglenook = layout.puzzle() == Puzzle::Inglenook;
    let mut tracks: Vec<usize> = (0..layout.tracks()).collect();
    tracks[usize::from(inglenook)..].sort_by_key(|&track| Reverse(layout.room(track)));
    // A train keeps its order only if every siding faces the headshunt. Single cards need not care.
    let upwards = |turn: usize| if inglenook { turn == 0 } else { turn.is_multiple_of(2) };
    tracks.into_iter().enumerate().map(|(turn, track)| (track, upwards(turn))).collect()
}

/// Entry n is the sum of the first n terms, modulo 2^64.
fn partial_sums(terms: &[usize]) -> Vec<usize> {
    let mut sums = vec![0_usize; terms.len() + 1];
    for (n, &term) in terms.iter().enumerate() {
        sums[n + 1] = sums[n].wrapping_add(term);
    }
    sums
}
