//! The choices of a search that change its speed and not its answer.

use crate::engine::Switches;

/// The default is the fastest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Method {
    pub switches: Switches,
    pub labelling: Labelling,
}

/// Which wagon gets which label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Labelling {
    /// The easier a wagon is to move, the smaller its label.
    #[default]
    Usual,
    /// The same wagons get the six smallest labels, which keeps most of the speed. But those
    /// labels are turned round by one, and so are the others, so the bits all lie elsewhere.
    Other,
}

impl Method {
    /// Another route to the same numbers.
    pub fn audit() -> Self {
        let switches = Switches { hubs: false, ..Switches::default() };
        Self { switches, labelling: Labelling::Other }
    }
}

impl Labelling {
    /// Takes wagons from the easiest to move to the hardest, and puts them in the order of their labels.
    pub fn arrange<T>(self, wagons: &mut [T]) {
        if self == Self::Other {
            let (small, large) = wagons.split_at_mut(wagons.len().min(6));
            small.rotate_left(small.len().min(1));
            large.rotate_left(large.len().min(1));
        }
    }
}
