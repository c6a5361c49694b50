//! Which bit stands for which order.
//!
//! The *digit* of a label is its place among itself and the smaller labels. The digits, the largest
//! label's first, number the orders without gaps. With three labels:
//!
//! ```text
//! order    2 1 0   2 0 1   1 2 0   0 2 1   1 0 2   0 1 2
//! digits   0,0     0,1     1,0     1,1     2,0     2,1
//! ```
//!
//! A swap changes the first digit and leaves a swap of the other labels ([`Swap::peel`]), whatever
//! their order is. Exchanging the first two places, say, exchanges the first pair of columns above
//! with the second, and acts within the third. So a swap maps runs of bits to runs of bits, at
//! every scale, and a search never has to number a single order.
//!
//! | Unit | Its orders differ in the places of | Stored as |
//! | --- | --- | --- |
//! | byte | labels 0 to 3, by the eight symmetries of a square with those corners | 8 bits |
//! | block | labels 0 to 4 | 15 bytes in 16 |
//! | chunk | labels 0 to 5 | 6 blocks |
//! | tile | labels 0 to 7 | 56 chunks |
//!
//! Renaming labels commutes with swapping places, which is why bytes too map to bytes. With fewer
//! than eight labels, the missing ones stand still at the end, and part of the tile goes unused.
//!
//! [`Swap::peel`]: crate::graph::Swap::peel

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, Deref, DerefMut};
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

/// The most labels: with one more, a single shape would take 95 terabytes.
pub const MAX_LABELS: usize = 16;
/// The labels below this one move about within a tile.
pub const LOW: usize = 8;

const FACTORIALS: [usize; LOW + 1] = [1, 1, 2, 6, 24, 120, 720, 5040, 40320];

/// The label at each place.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Order {
    /// Those past `len` mean nothing.
    labels: [u8; MAX_LABELS],
    len: u8,
}

/// A set of the orders of six labels.
#[derive(Clone, Copy, Debug, Default, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Chunk(pub [u64; 12]);

/// A set of the orders of five labels. With no more labels than that, it is the last sixth of a
/// tile's only chunk, and the rest is unused.
pub type Block = u128;

/// Where a vertex's bit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    /// The shape and the digits of the labels from 8 up, as one number.
    pub tile: usize,
    /// 8 × the place of label 7 + the place of label 6, both among the labels 0 to 7.
    pub chunk: usize,
    /// 128 × the digit of label 5 + the bit within that block.
    pub bit: usize,
}

/// The 120 orders of five labels, numbered by their digits, and their bits in a block.
struct Blocks {
    bit: [u8; 120],
    order: [Order; 128],
    number: [u8; 128],
}

static BLOCKS: LazyLock<Blocks> = LazyLock::new(|| {
    let mut blocks = Blocks { bit: [0; 120], order: [Order::default(); 128], number: [0; 128] };
    for number in 0..120 {
        let order = Order::default().with_digits(number, 5).0;
        let bit = bit_in_block(&order);
        blocks.bit[number] = bit as u8;
        blocks.order[bit] = order;
        blocks.number[bit] = number as u8;
    }
    blocks
});

/// Labels 0 to 3 are the corners of a square, in turn. The byte says what no symmetry of the square
/// changes: the place of label 4, and that of the corner opposite the first. The bit is twice the
/// first corner, plus one if the corner before it comes sooner than the corner after it.
fn bit_in_block(order: &[u8]) -> usize {
    let place = |label| order.iter().position(|&found| found == label).expect("five labels");
    let first = order[usize::from(order[0] == 4)];
    let [after, opposite, before] = [1, 2, 3].map(|turn| place((first + turn) % 4));
    let byte = 3 * place(4) + opposite - usize::from(place(4) < opposite) - 1;
    8 * byte + 2 * usize::from(first) + usize::from(before < after)
}

impl Order {
    /// The labels 0, 1, 2 and so on.
    pub fn ascending(len: usize) -> Self {
        (0..len as u8).collect()
    }

    /// As permutations, `self` after `other`: entry i is `self[other[i]]`.
    #[inline]
    #[must_use]
    pub fn after(&self, other: &Self) -> Self {
        Self { labels: other.labels.map(|place| self.at(place)), len: other.len }
    }

    /// The label at a place, which is not checked.
    #[inline(always)]
    pub fn at(&self, place: u8) -> u8 {
        self.labels[usize::from(place) % MAX_LABELS]
    }

    /// The place of each label.
    #[inline]
    #[must_use]
    pub fn inverse(&self) -> Self {
        let mut places = *self;
        for (place, &label) in (0..).zip(self.iter()) {
            places.labels[usize::from(label) % MAX_LABELS] = place;
        }
        places
    }

    /// Adds the next label at `place`.
    #[inline]
    #[must_use]
    fn with_label_at(self, place: usize) -> Self {
        let (labels, before) = (u128::from_le_bytes(self.labels), (1 << (8 * place)) - 1);
        let labels =
            labels & before | u128::from(self.len) << (8 * place) | (labels & !before) << 8;
        Self { labels: labels.to_le_bytes(), len: self.len + 1 }
    }

    /// Adds labels until there are `len`, with the last digits of `number`. Returns the rest of it.
    #[inline]
    fn with_digits(mut self, mut number: usize, len: usize) -> (Self, usize) {
        for places in self.len() + 1..=len {
            self = self.with_label_at(number % places);
            number /= places;
        }
        (self, number)
    }

    /// The order of six labels that a bit of a chunk stands for.
    #[inline]
    pub fn in_chunk(bit: usize) -> Self {
        BLOCKS.order[bit % 128].with_label_at(bit / 128)
    }
}

impl Address {
    /// The address of `order` in `shape`.
    #[inline]
    pub fn of(shape: usize, order: &[u8]) -> Self {
        Self::of_labels(shape, order.iter().copied())
    }

    /// The same for an order that is given label by label.
    #[inline(always)]
    pub fn of_labels(shape: usize, order: impl ExactSizeIterator<Item = u8>) -> Self {
        let len = order.len();
        // Nibble n of `smaller` counts the labels so far that are smaller than n. When label n
        // comes, that is its digit.
        let (mut digits, mut smaller) = (0_u64, 0_u64);
        for label in order {
            digits |= smaller & 15 << (4 * label);
            smaller += 0x1111_1111_1111_1110 << (4 * label);
        }
        // The missing labels stand at the end.
        digits |= 0x7654_3210 & u64::MAX << (4 * len.min(LOW));
        let digit = |label: usize| (digits >> (4 * label) & 15) as usize;
        let number = |first, labels: std::ops::Range<usize>| {
            labels.rev().fold(first, |number, label| number * (label + 1) + digit(label))
        };
        Self {
            tile: number(shape, LOW..len),
            chunk: 8 * digit(7) + digit(6) + usize::from(digit(6) >= digit(7)),
            bit: 128 * digit(5) + usize::from(BLOCKS.bit[number(0, 1..5)]),
        }
    }

    /// The shape and the order of so many `labels` that this is the address of.
    #[inline(always)]
    pub fn vertex(self, labels: usize) -> (usize, Order) {
        let (seven, six) = (self.chunk / 8, self.chunk % 8);
        let low = Order::in_chunk(self.bit)
            .with_label_at(six - usize::from(six > seven))
            .with_label_at(seven);
        let (order, shape) = low.with_digits(self.tile, labels);
        (shape, Order { len: labels as u8, ..order })
    }

    /// The number whose digits are the shape and then the digits of so many `labels`. It does not
    /// depend on how the bits are laid out.
    #[inline]
    pub fn number(self, labels: usize) -> u64 {
        let (seven, six) = (self.chunk / 8, self.chunk % 8);
        let chunk = 7 * seven + six - usize::from(six > seven);
        let in_tile =
            720 * chunk + 120 * (self.bit / 128) + usize::from(BLOCKS.number[self.bit % 128]);
        // Missing labels have the greatest digits, so the last orders of a tile are the ones in use.
        let orders = FACTORIALS[labels.min(LOW)];
        self.tile as u64 * orders as u64 + (in_tile + orders - FACTORIALS[LOW]) as u64
    }

    /// The address that has this [`number`](Self::number).
    #[inline]
    pub fn numbered(number: u64, labels: usize) -> Self {
        let orders = FACTORIALS[labels.min(LOW)];
        let in_tile = (number % orders as u64) as usize + FACTORIALS[LOW] - orders;
        let (seven, six) = (in_tile / 5040, in_tile / 720 % 7);
        Self {
            tile: (number / orders as u64) as usize,
            chunk: 8 * seven + six + usize::from(six >= seven),
            bit: 128 * (in_tile / 120 % 6) + usize::from(BLOCKS.bit[in_tile % 120]),
        }
    }

    /// The vertex of a tile in which the labels 0 to 7 are in ascending order.
    pub fn first_in(tile: usize) -> Self {
        Self { tile, ..Self::of(0, &[]) }
    }
}

impl Chunk {
    pub const EMPTY: Self = Self([0; 12]);

    /// The orders of six labels that pass `test`.
    pub fn of(test: impl Fn(&[u8]) -> bool) -> Self {
        let mut chunk = Self::EMPTY;
        (0..768)
            .filter(|&bit| bit % 128 < 120 && test(&Order::in_chunk(bit)))
            .for_each(|bit| chunk.insert(bit));
        chunk
    }

    #[inline(always)]
    pub fn last_block(&self) -> Block {
        bytemuck::cast::<_, [Block; 6]>(*self)[5]
    }

    #[inline(always)]
    pub fn with_last_block(block: Block) -> Self {
        bytemuck::cast([0, 0, 0, 0, 0, block])
    }

    pub fn insert(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    #[inline]
    pub fn contains(&self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn zip(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }

    #[inline(always)]
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline]
    pub fn bits(self) -> impl Iterator<Item = usize> {
        (0..12).flat_map(move |word| ones(self.0[word]).map(move |bit| 64 * word + bit))
    }
}

impl PartialEq for Chunk {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.zip(other, |a, b| a ^ b).0.into_iter().fold(0, BitOr::bitor) == 0
    }
}

impl BitAnd for Chunk {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(&other, |a, b| a & b)
    }
}

impl BitOr for Chunk {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(&other, |a, b| a | b)
    }
}

/// The places of the ones in `mask`, from the lowest.
#[inline(always)]
pub fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(lowest as usize)
    })
}

impl FromIterator<u8> for Order {
    #[inline]
    fn from_iter<I: IntoIterator<Item = u8>>(labels: I) -> Self {
        labels.into_iter().fold(Self::default(), |mut order, label| {
            order.labels[usize::from(order.len)] = label;
            order.len += 1;
            order
        })
    }
}

impl PartialEq for Order {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let difference = u128::from_le_bytes(self.labels) ^ u128::from_le_bytes(other.labels);
        self.len == other.len && difference.trailing_zeros() >= 8 * u32::from(self.len)
    }
}

impl Hash for Order {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self[..].hash(state);
    }
}

impl Deref for Order {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.labels[..self.len.into()]
    }
}

impl DerefMut for Order {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.labels[..self.len.into()]
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// The digits of an order as the essay above defines them, after those of `shape`.
    fn number_by_definition(shape: usize, order: &[u8]) -> u64 {
        let mut number = shape as u64;
        for label in (0..order.len() as u8).rev() {
            let digit =
                order.iter().take_while(|&&it| it != label).filter(|&&it| it < label).count();
            number = number * (u64::from(label) + 1) + digit as u64;
        }
        number
    }

    fn check(shape: usize, order: &[u8]) {
        let address = Address::of(shape, order);
        assert!(address.chunk / 8 != address.chunk % 8 && address.bit % 128 < 120);
        assert_eq!(address.number(order.len()), number_by_definition(shape, order));
        assert_eq!(Address::numbered(address.number(order.len()), order.len()), address);
        let (found_shape, found_order) = address.vertex(order.len());
        assert_eq!((found_shape, &found_order[..]), (shape, order));
    }

    #[test]
    fn every_order_of_up_to_eight_labels_has_an_address_of_its_own() {
        for labels in 0..=LOW {
            (0..labels as u8).permutations(labels).for_each(|order| check(3, &order));
        }
    }

    #[test]
    fn random_orders_of_up_to_sixteen_labels_come_back_from_their_addresses() {
        let mut random = fastrand::Rng::with_seed(16);
        for _ in 0..20_000 {
            let mut order = (0..random.u8(9..=16)).collect_vec();
            random.shuffle(&mut order);
            check(random.usize(..1000), &order);
        }
    }
}
