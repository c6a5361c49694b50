//! How many shapes, positions and edges a graph has, by generating functions.

use num_bigint::BigUint;

use super::arrangements::exchanges_of_alike;
use crate::error::{Result, too_large};
use crate::puzzle::{Layout, Puzzle};

/// The most work that counting may take, in wagons times tracks.
const MAX_WAGONS_TIMES_TRACKS: usize = 1_000_000;

/// The size of a layout's graph.
///
/// ```
/// let counts = inglenook::graph::Counts::of(&inglenook::puzzle::Layout::classic())?;
/// assert_eq!(counts.positions, 2_136_960_u32.into());
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    /// The ways to choose the length of each track.
    pub shapes: BigUint,
    /// The vertices.
    pub positions: BigUint,
    /// The edges, each counted once.
    pub edges: BigUint,
}

/// n!
pub fn factorial(n: usize) -> BigUint {
    (1..=n).map(BigUint::from).product()
}

/// A power series in x, cut off after x^w. The exponent counts wagons.
#[derive(Clone)]
struct Series(Vec<BigUint>);

impl Series {
    /// Multiplies by 1 + x + … + x^(terms − 1): one more track, with that many possible lengths.
    fn with_track(&self, terms: usize) -> Self {
        let mut window = BigUint::ZERO;
        let sums = self.0.iter().enumerate().map(|(n, entering)| {
            window += entering;
            if let Some(leaving) = n.checked_sub(terms) {
                window -= &self.0[leaving];
            }
            window.clone()
        });
        Self(sums.collect())
    }

    fn plus(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, term)| *sum += term);
        self
    }
}

impl Counts {
    /// Counts without listing any shape, and tells all wagons apart.
    ///
    /// A move of k wagons between two tracks is a shape of the other w − k wagons in which both
    /// tracks have k spaces free. Cards move one at a time, between any two piles. An inglenook
    /// moves any number, between the headshunt and a siding.
    pub fn of(layout: &Layout) -> Result<Self> {
        let (w, tracks) = (layout.wagons(), layout.tracks());
        if w * tracks > MAX_WAGONS_TIMES_TRACKS {
            too_large!(
                "counting takes wagons × tracks up to {MAX_WAGONS_TIMES_TRACKS}, and this layout has {w} × {tracks}"
            );
        }
        let zero = Series(vec![BigUint::ZERO; w + 1]);
        let mut all = zero.clone();
        all.0[0] = 1_u8.into();
        let moves: BigUint = match layout.puzzle() {
            Puzzle::Cards => {
                // The shapes with one and with two piles marked as having a space free.
                let (mut one, mut two) = (zero.clone(), zero);
                for room in (0..tracks).map(|track| layout.room(track)) {
                    two = two.with_track(room + 1).plus(&one.with_track(room));
                    one = one.with_track(room + 1).plus(&all.with_track(room));
                    all = all.with_track(room + 1);
                }
                two.0[w - 1].clone()
            }
            Puzzle::Inglenook => {
                for track in 1..tracks {
                    all = all.with_track(layout.room(track) + 1);
                }
                let moves = (1..tracks)
                    .map(|siding| shunting_moves(&all, layout.room(0), layout.room(siding)));
                let moves = moves.sum();
                all = all.with_track(layout.room(0) + 1);
                moves
            }
        };
        let (shapes, orders) = (all.0[w].clone(), factorial(w));
        Ok(Self { positions: &shapes * &orders, edges: moves * orders, shapes })
    }

    /// The same for the graph in which alike wagons are not told apart. Every move changes the shape,
    /// so an exchange of alike wagons keeps no edge in place, as it keeps no position.
    pub fn by_names(layout: &Layout) -> Result<Self> {
        let Self { shapes, positions, edges } = Self::of(layout)?;
        let exchanges = exchanges_of_alike(layout);
        Ok(Self { shapes, positions: positions / &exchanges, edges: edges / exchanges })
    }
}

/// The edges between shapes that use one siding: every two ways to split one train between it and
/// the headshunt. `sidings` counts the shapes of all the sidings, this one included.
fn shunting_moves(sidings: &Series, headshunt: usize, room: usize) -> BigUint {
    // Divide this siding's factor (1 − x^(room + 1)) / (1 − x) out again.
    let mut others: Vec<BigUint> = Vec::with_capacity(sidings.0.len());
    for (n, shapes) in sidings.0.iter().enumerate() {
        let mut term = shapes.clone();
        if n > room {
            term += &others[n - room - 1];
        }
        if n > 0 {
            term -= &sidings.0[n - 1];
        }
        others.push(term);
    }
    let edges =
        others.iter().rev().enumerate().take(headshunt + room + 1).map(|(train, shapes)| {
            let splits = train.min(headshunt) - train.saturating_sub(room) + 1;
            shapes * (splits * (splits - 1) / 2)
        });
    edges.sum()
}
