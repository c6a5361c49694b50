//! Strings of digits, in one integer if they fit.

use std::hash::Hash;

/// One digit of a [`Key`].
pub type Digit = u16;

/// A move as it acts on a string: the last `count` digits before the place `from` go, one at a
/// time, to just before the place `to`. So they arrive in reverse order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub from: u16,
    pub to: u16,
    pub count: u16,
}

/// A string of digits of `bits` bits each. Strings of one length sort as in a dictionary.
pub trait Key: Clone + Ord + Hash + Send + Sync {
    /// The bytes that such a string takes, or none if it does not fit.
    fn bytes(digits: usize, bits: u32) -> Option<usize>;

    fn from_digits(digits: impl Iterator<Item = Digit>, bits: u32) -> Self;

    fn digit(&self, place: usize, bits: u32) -> Digit;

    fn after(&self, transfer: Transfer, bits: u32) -> Self;
}

/// The first digit has the highest bits, and the bits below the last are zero.
macro_rules! integer_key {
    ($integer:ty) => {
        impl Key for $integer {
            fn bytes(digits: usize, bits: u32) -> Option<usize> {
                (digits * bits as usize <= Self::BITS as usize).then_some(size_of::<Self>())
            }

            fn from_digits(digits: impl Iterator<Item = Digit>, bits: u32) -> Self {
                let mut key = 0;
                let mut shift = Self::BITS;
                digits.for_each(|digit| {
                    shift -= bits;
                    key |= Self::from(digit) << shift;
                });
                key
            }

            #[inline]
            fn digit(&self, place: usize, bits: u32) -> Digit {
                (self << (place as u32 * bits) >> (Self::BITS - bits)) as Digit
            }

            #[inline]
            fn after(&self, transfer: Transfer, bits: u32) -> Self {
                // Turns the places `first..end` round, so that `turn` of them go from front to back.
                let rotate = |key: Self, first: u32, end: u32, turn: u32| {
                    let mask =
                        (Self::MAX >> (first * bits)) & (Self::MAX << (Self::BITS - end * bits));
                    let run = key & mask;
                    let turned = (run << (turn * bits)) | (run >> ((end - first - turn) * bits));
                    (key & !mask) | (turned & mask)
                };
                let from = u32::from(transfer.from);
                let to = u32::from(transfer.to);
                let mut key = *self;
                for moved in 0..u32::from(transfer.count) {
                    key = if from < to {
                        rotate(key, from - moved - 1, to, 1)
                    } else {
                        rotate(key, to + moved, from, from - to - moved - 1)
                    };
                }
                key
            }
        }
    };
}

integer_key!(u64);
integer_key!(u128);

/// A string of any length.
impl Key for Box<[Digit]> {
    fn bytes(digits: usize, _: u32) -> Option<usize> {
        /// The allocator's header, and its rounding.
        const OVERHEAD: usize = 24;
        Some(size_of::<Self>() + digits * size_of::<Digit>() + OVERHEAD)
    }

    fn from_digits(digits: impl Iterator<Item = Digit>, _: u32) -> Self {
        digits.collect()
    }

    #[inline]
    fn digit(&self, place: usize, _: u32) -> Digit {
        self[place]
    }

    fn after(&self, transfer: Transfer, _: u32) -> Self {
        let from = usize::from(transfer.from);
        let to = usize::from(transfer.to);
        let count = usize::from(transfer.count);
        let mut digits = self.clone();
        digits[from - count..from].reverse();
        if from < to {
            digits[from - count..to].rotate_left(count);
        } else {
            digits[to..from].rotate_right(count);
        }
        digits
    }
}
