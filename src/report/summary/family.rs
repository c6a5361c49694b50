//! The name of a family of layouts, such as "piles w − 1, w − 1, 1".

use itertools::Itertools;

use crate::puzzle::Layout;

/// A capacity, as a function of w.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Length {
    WagonsPlus(isize),
    Fixed(isize),
}

impl Length {
    /// The length that is `capacity` for `w` wagons, and was `before` for fewer.
    fn guess(w: usize, capacity: usize, before: usize) -> Self {
        let capacity = capacity as isize;
        if capacity == before as isize {
            Self::Fixed(capacity)
        } else {
            Self::WagonsPlus(capacity - w as isize)
        }
    }

    fn at(self, w: usize) -> isize {
        match self {
            Self::WagonsPlus(more) => w as isize + more,
            Self::Fixed(capacity) => capacity,
        }
    }

    fn text(self) -> String {
        match self {
            Self::WagonsPlus(0) => "w".into(),
            Self::WagonsPlus(more @ 1..) => format!("w + {more}"),
            Self::WagonsPlus(less) => format!("w − {}", -less),
            Self::Fixed(capacity) => capacity.to_string(),
        }
    }
}

/// The family, if there are three layouts or more, and each track is fixed or keeps step with w.
/// The layouts' sidings or piles ascend.
pub fn family(layouts: &[&Layout]) -> Option<String> {
    let by_size = layouts.iter().unique().sorted_by_key(|layout| layout.wagons()).collect_vec();
    let [_, .., before, last] = by_size[..] else { return None };
    let tracks = last.capacities().iter().zip(before.capacities());
    let lengths = tracks.map(|(&now, &then)| Length::guess(last.wagons(), now, then)).collect_vec();
    let (headshunt, sidings) = lengths.split_at_checked(last.tracks() - last.sidings().len())?;

    let belongs = |layout: &&Layout| {
        let at = |length: &Length| length.at(layout.wagons());
        let expected = headshunt.iter().map(at).chain(sidings.iter().map(at).sorted());
        let capacities = layout.capacities().iter().map(|&capacity| capacity as isize);
        layout.puzzle() == last.puzzle() && expected.eq(capacities)
    };
    let sidings = sidings.iter().sorted().map(|length| length.text()).join(", ");
    layouts.iter().all(belongs).then(|| match headshunt {
        [headshunt] => format!("h = {}, sidings {sidings}", headshunt.text()),
        _ => format!("piles {sidings}"),
    })
}
