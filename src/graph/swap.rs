//! The permutation of places that a move makes.

/// The exchange of two adjacent runs of an order: `a` wagons from place `p`, and the `b` after them.
///
/// ```
/// let mut order = ['v', 'w', 'x', 'y', 'z'];
/// inglenook::graph::Swap::new(1, 1, 2).apply(&mut order);
/// assert_eq!(order, ['v', 'x', 'y', 'w', 'z']);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Swap {
    p: u16,
    a: u16,
    b: u16,
}

impl Swap {
    /// The swap that changes nothing. Every swap with an empty run equals it.
    pub const IDENTITY: Self = Self { p: 0, a: 0, b: 0 };

    /// Exchanges the places `p..p + a` with `p + a..p + a + b`.
    #[inline]
    pub fn new(p: usize, a: usize, b: usize) -> Self {
        if a == 0 || b == 0 {
            Self::IDENTITY
        } else {
            Self { p: p as u16, a: a as u16, b: b as u16 }
        }
    }

    /// `(p, a, b)`.
    #[inline]
    pub fn runs(self) -> (usize, usize, usize) {
        (self.p.into(), self.a.into(), self.b.into())
    }

    /// The swap that undoes this one.
    #[inline]
    #[must_use]
    pub fn inverse(self) -> Self {
        Self { p: self.p, a: self.b, b: self.a }
    }

    /// Rearranges an order.
    #[inline]
    pub fn apply<T>(self, order: &mut [T]) {
        let (p, a, b) = self.runs();
        order[p..p + a + b].rotate_left(a);
    }

    /// Where the wagon at `place` goes.
    #[inline]
    pub fn image(self, place: usize) -> usize {
        self.peel(place).0
    }

    /// Where the wagon at `place` goes, and the swap that the others undergo once it is left out.
    #[inline]
    pub fn peel(self, place: usize) -> (usize, Self) {
        let (p, a, b) = self.runs();
        if place < p {
            (place, Self::new(p - 1, a, b))
        } else if place < p + a {
            (place + b, Self::new(p, a - 1, b))
        } else if place < p + a + b {
            (place - a, Self::new(p, a, b - 1))
        } else {
            (place, self)
        }
    }
}
