//! What each swap does to a tile, tabulated once by following single orders through it.

use std::sync::LazyLock;

use super::index::{Address, LOW, Order};
use crate::graph::Swap;

/// Room for the 36 swaps of six places. A power of two lets an index be masked, and not checked.
pub const SHUFFLES: usize = 64;

/// Every route, by [`number`].
pub static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(|| swaps(LOW).map(Route::new).collect());

/// What a swap of eight places does to the chunks of a tile.
pub struct Route {
    /// A mask of chunks is an 8 × 8 board, with label 7's place as the row and label 6's as the
    /// column. The swap acts on the rows and on the columns.
    sweeps: [Sweep; 2],
    /// The chunks of the image whose [`Shuffle`] is not the identity.
    pub shuffled: u64,
    /// Where each chunk of the image comes from.
    pub origins: [Origin; 64],
}

#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub chunk: u8,
    /// The [`number`] of the swap that the chunk's six labels undergo.
    pub shuffle: u8,
}

/// The exchange of two runs of rows, or of columns.
struct Sweep {
    rising: u64,
    falling: u64,
    rise: u8,
    fall: u8,
}

/// What a swap of six places does to the bytes of a chunk. A block's bytes stay together.
pub struct Shuffle {
    /// For each byte of the image, the byte that it comes from.
    pub sources: [u8; 96],
    /// For each byte of the image, how far its even bits turn to the left. Its odd bits turn as far
    /// to the right. These are the eight symmetries of the square.
    pub turns: [u8; 96],
}

/// The identity, and then the swaps within so many places, in the order of [`number`].
fn swaps(places: usize) -> impl Iterator<Item = Swap> {
    let mut swaps = vec![Swap::IDENTITY];
    for end in 2..=places {
        for middle in 1..end {
            swaps.extend((0..middle).map(|start| Swap::new(start, middle - start, end - middle)));
        }
    }
    swaps.into_iter()
}

/// A swap is three cuts between places, which the combinatorial number system numbers.
#[inline]
pub fn number(swap: Swap) -> u8 {
    let (start, first, second) = swap.runs();
    let middle = start + first;
    let end = middle + second;
    let cuts = start
        + middle * middle.saturating_sub(1) / 2
        + end * end.saturating_sub(1) * end.saturating_sub(2) / 6;
    (usize::from(first > 0) + cuts) as u8
}

impl Route {
    fn new(swap: Swap) -> Self {
        let mut origins = [Origin::default(); 64];
        let mut shuffled = 0;
        for chunk in (0..64).filter(|chunk| chunk / 8 != chunk % 8) {
            let (seven, six) = (chunk / 8, chunk % 8);
            let (_, without_seven) = swap.peel(seven);
            let (_, without_both) = without_seven.peel(six - usize::from(six > seven));
            let image = 8 * swap.image(seven) + swap.image(six);
            origins[image] = Origin { chunk: chunk as u8, shuffle: number(without_both) };
            shuffled |= u64::from(without_both != Swap::IDENTITY) << image;
        }
        let rows = Sweep::new(swap, 0xff, 8);
        let columns = Sweep::new(swap, 0x0101_0101_0101_0101, 1);
        Self { sweeps: [rows, columns], shuffled, origins }
    }

    /// Where the chunks in `mask` go.
    #[inline(always)]
    pub fn image(&self, mut mask: u64) -> u64 {
        for Sweep { rising, falling, rise, fall } in &self.sweeps {
            mask = mask & !(rising | falling) | (mask & rising) << rise | (mask & falling) >> fall;
        }
        mask
    }
}

impl Sweep {
    fn new(swap: Swap, first_line: u64, stride: usize) -> Self {
        let (start, first, second) = swap.runs();
        let lines = |from: usize, count| {
            (from..from + count).map(|line| first_line << (stride * line)).sum()
        };
        Self {
            rising: lines(start, first),
            falling: lines(start + first, second),
            rise: (stride * second) as u8,
            fall: (stride * first) as u8,
        }
    }
}

impl Shuffle {
    /// Every shuffle, by [`number`], in the form that `prepare` gives it.
    pub fn table<T>(prepare: impl Fn(Self) -> T) -> [T; SHUFFLES] {
        let mut swaps = swaps(6);
        let identity = || Self { sources: std::array::from_fn(|byte| byte as u8), turns: [0; 96] };
        std::array::from_fn(|_| prepare(swaps.next().map_or_else(identity, Self::new)))
    }

    /// Where a byte's first bit goes tells where the byte goes, and how it turns.
    fn new(swap: Swap) -> Self {
        let mut shuffle = Self { sources: [0; 96], turns: [0; 96] };
        for from in (0..96).filter(|byte| byte % 16 < 15) {
            let mut order = Order::in_chunk(8 * from);
            swap.apply(&mut order);
            let bit = Address::of(0, &order).bit;
            shuffle.sources[bit / 8] = from as u8;
            shuffle.turns[bit / 8] = (bit % 8) as u8;
            // The last byte of a block is always zero, and goes with its block.
            shuffle.sources[(bit / 8) | 15] = from as u8 | 15;
        }
        shuffle
    }
}

#[cfg(test)]
mod tests {
    use super::super::index::{Chunk, ones};
    use super::super::kernel::{Sum, with_lanes};
    use super::super::switches::Switches;
    use super::super::tile::{Extent, Tile};
    use super::*;

    #[test]
    fn swaps_are_numbered_in_the_order_in_which_they_are_listed() {
        assert!(swaps(LOW).map(number).eq(0..85));
    }

    /// Each vertex of a random set is also taken through the swap by itself.
    #[test]
    fn every_route_takes_each_order_to_its_image_on_every_instruction_set() {
        let extent = Extent::of(LOW);
        let mut random = fastrand::Rng::with_seed(85);
        for (swap, route) in swaps(LOW).zip(&*ROUTES) {
            let partial = extent.chunks & (random.u64(..) | random.u64(..));
            let mut packed = Vec::new();
            let mut images = [Chunk::EMPTY; 64];
            for chunk in ones(partial) {
                let orders = Chunk(std::array::from_fn(|_| random.u64(..))) & extent.full;
                for bit in orders.bits() {
                    let (_, mut order) = Address { tile: 0, chunk, bit }.vertex(LOW);
                    swap.apply(&mut order);
                    let image = Address::of(0, &order);
                    images[image.chunk].insert(image.bit);
                }
                packed.push(orders);
            }
            let reached = route.image(partial);
            let expected: Vec<_> = images.into_iter().filter(|&it| it != Chunk::EMPTY).collect();
            assert_eq!(ones(reached).map(|chunk| images[chunk]).collect::<Vec<_>>(), expected);

            for vectors in Switches::instruction_sets() {
                let mut sum = Sum::new();
                let mut found = vec![Chunk::EMPTY; expected.len()];
                let source = Tile::new(0, partial, &packed);
                let ahead = packed.as_ptr().into();
                with_lanes!(vectors, lanes => {
                    // SAFETY: `reached` is the image of the source's partial chunks.
                    unsafe { sum.add(lanes, source, route, reached, ahead) };
                    sum.pack(lanes, reached, &mut found, ahead);
                });
                assert!(found == expected, "{swap:?} on {vectors:?}");
            }
        }
    }
}
