//! The starts and goals of a worst case, in words that fit many layouts.

use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Set, names_tracks};
use crate::setting::Setting;

/// Two patterns as they were typed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sets {
    pub from: String,
    pub to: String,
}

impl Sets {
    pub fn new(from: &str, to: &str) -> Self {
        Self { from: from.trim().into(), to: to.trim().into() }
    }

    /// The form in which two that differ only in the case of their letters are equal.
    pub fn caseless(&self) -> Self {
        Self { from: self.from.to_lowercase(), to: self.to.to_lowercase() }
    }

    /// The starts and the goals on one layout. A set that is empty there is bad input.
    pub fn on(&self, layout: &Layout) -> Result<[Pattern; 2]> {
        self.read(layout, Layout::pattern)
    }

    /// Whether both have positions on one layout. It fails if they would be wrong on any.
    pub fn are_on(&self, layout: &Layout) -> Result<bool> {
        Ok(self.read(layout, Layout::pattern_if_any)?.iter().all(Option::is_some))
    }

    fn read<T>(&self, layout: &Layout, read: fn(&Layout, &str) -> Result<T>) -> Result<[T; 2]> {
        let set =
            |text, setting: Setting| read(layout, text).map_err(|error| error.within(setting));
        Ok([set(&self.from, Setting::From)?, set(&self.to, Setting::To)?])
    }

    /// Whether one of them is written track by track, so that the order of the tracks matters.
    pub fn name_tracks(&self) -> bool {
        names_tracks(&self.from) || names_tracks(&self.to)
    }

    /// Whether the length of a train depends on h, so that a headshunt longer than w matters.
    pub fn depend_on_headshunt(&self) -> bool {
        let lengths = [&self.from, &self.to].into_iter().filter_map(|it| Set::train_length(it));
        lengths.flatten().any(|length| length.variables().contains(&"h"))
    }
}
