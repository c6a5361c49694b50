//! The different orders of wagons of which some are alike.

use num_bigint::BigUint;

use super::counts::factorial;
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Wagon};

/// How many orders there are, with `sizes[c]` wagons of colour c: the multinomial coefficient.
pub fn arrangements(sizes: &[usize]) -> BigUint {
    factorial(sizes.iter().sum()) / sizes.iter().copied().map(factorial).product::<BigUint>()
}

/// How many positions are written alike: the ways to exchange wagons that have one name.
pub fn exchanges_of_alike(layout: &Layout) -> BigUint {
    layout.colour_sizes().into_iter().map(factorial).product()
}

/// How many orders there are of just `taken` of those wagons.
pub fn partial_arrangements(sizes: &[usize], taken: usize, control: &Control) -> Result<BigUint> {
    // Entry n counts the orders of n wagons of the colours so far.
    let mut ways = vec![BigUint::ZERO; taken + 1];
    ways[0] = 1_u8.into();
    let mut to_come: usize = sizes.iter().sum();
    for &size in sizes {
        let mut next = vec![BigUint::ZERO; taken + 1];
        for (n, mut term) in ways.into_iter().enumerate().skip(taken.saturating_sub(to_come)) {
            control.check()?;
            // k more wagons go in among n in C(n + k, k) ways.
            for k in 0..=size.min(taken - n) {
                next[n + k] += &term;
                term = term * (n + k + 1) / (k + 1);
            }
        }
        to_come -= size;
        ways = next;
    }
    Ok(ways.swap_remove(taken))
}

/// Steps to the next order of the items' keys, as in a dictionary. After the last it goes back to
/// the first, and returns false.
#[inline]
pub fn next_arrangement<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) -> bool {
    let Some(rising) = items.windows(2).rposition(|pair| key(&pair[0]) < key(&pair[1])) else {
        items.reverse();
        return false;
    };
    let larger = items.iter().rposition(|item| key(item) > key(&items[rising]));
    items.swap(rising, larger.expect("the next item is larger"));
    items[rising + 1..].reverse();
    true
}

/// An order of `wagons` for each way in which they can be written.
pub fn orders(
    layout: &Layout,
    mut wagons: Vec<Wagon>,
) -> impl Iterator<Item = Vec<Wagon>> + Clone + use<> {
    let layout = layout.clone();
    wagons.sort_by_key(|&wagon| layout.kind(wagon));
    std::iter::successors(Some(wagons), move |order| {
        let mut next = order.clone();
        next_arrangement(&mut next, |&wagon| layout.kind(wagon)).then_some(next)
    })
}
