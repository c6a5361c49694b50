//! The sets of k places among w, numbered by the combinatorial number system.

use crate::control::Control;
use crate::engine::MAX_LABELS;
use crate::error::Result;

/// Places, ascending, of which the first k count.
pub type Places = [u16; MAX_LABELS];

/// The places p₀ < p₁ < … have the number C(p₀, 1) + C(p₁, 2) + …
pub struct Subsets {
    k: usize,
    in_order: Vec<Places>,
    /// `binomials[n][i]` is C(n, i + 1), or as much of it as fits.
    binomials: Vec<[u32; MAX_LABELS]>,
}

impl Subsets {
    /// C(w, k), or as much of it as fits.
    pub fn count(w: usize, k: usize) -> u128 {
        let mut count = 1_u128;
        for i in 0..k.min(w - k) {
            let Some(product) = count.checked_mul((w - i) as u128) else { return u128::MAX };
            count = product / (i as u128 + 1);
        }
        count
    }

    pub fn new(w: usize, k: usize, control: &Control) -> Result<Self> {
        let mut binomials = vec![[0_u32; MAX_LABELS]; w];
        for n in 1..w {
            let above = binomials[n - 1];
            binomials[n][0] = n as u32;
            for i in 1..MAX_LABELS {
                binomials[n][i] = above[i].saturating_add(above[i - 1]);
            }
        }

        let mut in_order = Vec::with_capacity(Self::count(w, k) as usize);
        let mut places: Places = std::array::from_fn(|i| i as u16);
        loop {
            if in_order.len() % 4096 == 0 {
                control.check()?;
            }
            in_order.push(places);
            // The lowest place that can move up does so, and those below it go back to the start.
            let next = |i: usize| if i + 1 < k { places[i + 1] } else { w as u16 };
            let Some(moving) = (0..k).find(|&i| places[i] + 1 < next(i)) else { break };
            places[moving] += 1;
            (0..moving).for_each(|i| places[i] = i as u16);
        }
        Ok(Self { k, in_order, binomials })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.in_order.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &[u16] {
        &self.in_order[number][..self.k]
    }

    /// What it adds to a set's number that its place with this `index` is `place`.
    #[inline]
    pub fn term(&self, index: usize, place: usize) -> usize {
        self.binomials[place][index % MAX_LABELS] as usize
    }

    #[inline]
    pub fn number(&self, places: &[u16]) -> usize {
        places.iter().enumerate().map(|(index, &place)| self.term(index, place.into())).sum()
    }
}
