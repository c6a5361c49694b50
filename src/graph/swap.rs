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
        let swap = Self { p: p as u16, a: a as u16, b: b as u16 };
        std::hint::select_unpredictable((a == 0) | (b == 0), Self::IDENTITY, swap)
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
        let (p, a, b) = self.runs();
        let (in_first, in_second) = (place.wrapping_sub(p) < a, place.wrapping_sub(p + a) < b);
        place + b * usize::from(in_first) - a * usize::from(in_second)
    }

    /// Where the wagon at `place` goes, and the swap that the others undergo once it is left out.
    #[inline]
    pub fn peel(self, place: usize) -> (usize, Self) {
        let (p, a, b) = self.runs();
        let (in_first, in_second) = (place.wrapping_sub(p) < a, place.wrapping_sub(p + a) < b);
        let rest = Self::new(
            p - usize::from(place < p),
            a - usize::from(in_first),
            b - usize::from(in_second),
        );
        (self.image(place), rest)
    }
}
