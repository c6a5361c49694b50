//! The name of a family of layouts, such as "piles w − 1, w − 1, 1".

use itertools::Itertools;

use crate::error::counted;
use crate::figures::label::Label;
use crate::formula::Formula;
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

    fn label(self) -> Label {
        let text = match self {
            Self::WagonsPlus(0) => "w".into(),
            Self::WagonsPlus(more) => format!("w{more:+}"),
            Self::Fixed(capacity) => capacity.to_string(),
        };
        Label::formula(&Formula::parse(&text, &["w"]).expect("it is a formula"))
    }
}

/// The family, if there are three layouts or more, and each track is fixed or keeps step with w.
/// The layouts' sidings or piles ascend.
pub fn family(layouts: &[&Layout]) -> Option<Label> {
    let by_size = layouts.iter().unique().sorted_by_key(|layout| layout.wagons()).collect_vec();
    let [_, .., before, last] = by_size[..] else { return None };
    let tracks = last.capacities().iter().zip(before.capacities());
    let lengths = tracks.map(|(&now, &then)| Length::guess(last.wagons(), now, then)).collect_vec();
    let (headshunt, sidings) = lengths.split_at_checked(last.tracks() - last.sidings().len())?;

    let colours = last.has_alike().then(|| last.colours().len());
    let has_the_colours = |layout: &Layout| {
        layout.colours().len() == colours.unwrap_or(usize::MAX).min(layout.wagons())
    };
    let belongs = |layout: &&Layout| {
        let at = |length: &Length| length.at(layout.wagons());
        let expected = headshunt.iter().map(at).chain(sidings.iter().map(at).sorted());
        let capacities = layout.capacities().iter().map(|&capacity| capacity as isize);
        layout.puzzle() == last.puzzle() && has_the_colours(layout) && expected.eq(capacities)
    };
    let sidings = Label::join(sidings.iter().sorted().map(|length| length.label()), ", ");
    let tracks = match headshunt {
        [headshunt] => Label::join([headshunt.label().equated_to("h"), sidings], ", sidings "),
        _ => Label::join([Label::text("piles"), sidings], " "),
    };
    let colours = colours.map(|n| Label::text(&counted(n, "colour")));
    layouts.iter().all(belongs).then(|| Label::join([tracks].into_iter().chain(colours), ", "))
}
